"""Loads the C++, which works only beside the PyTorch that it was compiled against."""

import torch

from miva._build import TORCH

if torch.__version__.split(".")[:2] != TORCH.split("."):
    raise ImportError(
        f"this miva was built for torch {TORCH}, and torch {torch.__version__} is installed. Install "
        f"'torch=={TORCH}.*', or build miva for yours: pip install --no-build-isolation --no-cache-dir "
        "--force-reinstall --no-deps PATH_TO_MIVA"
    )

from miva import _core as core  # noqa: E402
from miva._core import InputError  # noqa: E402

InputError.__module__ = "miva"
InputError.__doc__ = "A mistake in the input or the settings. Its message names the place and the cure."

__all__ = ["InputError", "core"]
