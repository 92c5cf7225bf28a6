"""For scikit-build-core: a wheel needs the PyTorch that it was compiled against, and says which in its version."""

import importlib.metadata
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def dynamic_metadata(settings: Mapping[str, Any], project: Mapping[str, Any]) -> dict[str, Any]:
    try:
        series = ".".join(importlib.metadata.version("torch").split(".")[:2])
    except importlib.metadata.PackageNotFoundError:
        raise SystemExit("miva is built against your PyTorch, and there is none; pip install torch first") from None
    (version,) = re.findall(r"project\(miva VERSION (\S+)", Path("CMakeLists.txt").read_text())
    return {"version": f"{version}+torch{series}", "dependencies": [f"torch=={series}.*"]}
