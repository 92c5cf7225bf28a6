"""Times two ranks against one, on the benchmark's model and games. usage: ranks.py DATA"""

import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import MIVA, ROOT, print_table, spread
from safetensors import safe_open
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

MPIRUN = [Path(sys.executable).with_name("mpirun"), "--allow-run-as-root", "--bind-to", "none"]
WARM_UP, STEPS, TURNS = 3, 8, 3
BATCH_LINES = 256


def measure(data: str, ranks: int, threads: int) -> tuple[float, float]:
    """Seconds a step, and megabytes of gradients."""
    with tempfile.TemporaryDirectory() as name:
        run = Path(name)
        settings = [
            f"train.threads={threads}",
            f"train.batch_lines={BATCH_LINES}",
            f"train.checkpoint_steps={WARM_UP + STEPS}",
        ]
        train = [MIVA, "train", ROOT / "configs/timing.json", "--data", data, "--device", "cpu", "--out", run]
        command = [*MPIRUN, "-n", ranks, *train, *(word for setting in settings for word in ("--set", setting))]
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as job:
            while not list(run.glob("checkpoints/step-*")):
                if job.poll() is not None:
                    sys.exit(job.communicate()[1].decode())
                time.sleep(0.2)
            job.send_signal(signal.SIGUSR1)
            job.communicate()
        times = [event.wall_time for event in EventAccumulator(str(run / "tensorboard")).Reload().Scalars("train/loss")]
        with safe_open(min(run.glob("checkpoints/step-*")), "np") as stored:
            names = stored.keys()
            size = sum(stored.get_tensor(key).nbytes for key in names if key.startswith("optimizer.means."))
    return (times[WARM_UP + STEPS - 1] - times[WARM_UP - 1]) / STEPS, size / 1e6


def main() -> None:
    layouts = [(1, 1), (2, 1), (1, 2)]
    turns = [[measure(sys.argv[1], *layout) for layout in layouts] for _ in range(TURNS)]
    seconds = [[turn[i][0] for turn in turns] for i in range(len(layouts))]
    print(f"Steps of {BATCH_LINES} lines, with {turns[0][0][1]:.0f} MB of gradients. Medians, with the range.\n")
    rows = [
        [str(ranks), str(threads), spread(own), f"{statistics.median(seconds[0]) / statistics.median(own):.2f}"]
        for (ranks, threads), own in zip(layouts, seconds, strict=True)
    ]
    print_table(["Ranks", "Threads in each", "Seconds a step", "Speed-up"], rows)


if __name__ == "__main__":
    main()
