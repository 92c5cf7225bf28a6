"""Opens NCCL or Gloo for the command's ranks, on the store at which they have met. The C++ makes all calls on it."""

from datetime import timedelta

import torch
from torch import distributed


def open_group(host: str, port: int, prefix: str, rank: int, count: int, gpu: int | None, seconds: int) -> str:
    """Gives the name under which c10d has the group."""
    timeout = timedelta(seconds=seconds)
    distributed.init_process_group(
        "gloo" if gpu is None else "nccl",
        store=distributed.PrefixStore(f"{prefix}/collective", distributed.TCPStore(host, port, timeout=timeout)),
        rank=rank,
        world_size=count,
        timeout=timeout,
        device_id=None if gpu is None else torch.device("cuda", gpu),
    )
    name: str = distributed.group.WORLD.group_name
    return name


def close_group() -> None:
    distributed.destroy_process_group()
