"""Checks formatting, layering, clang-tidy, ruff and mypy; with --format, formats instead. Run it through `make`."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".deps/lint/bin"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "miva/clang-tidy"
LAYERS = ["base", "data", "game", "models", "vision", "infer", "eval", "train", "llm", "api", "cli"]
TORCH_LAYERS = ["models", "infer", "train"]


def cpp_files() -> list[Path]:
    return sorted(
        path
        for folder in ("src", "include", "examples", "bench", "tests")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".h", ".cpp")
    )


def run(tool: str, *arguments: str | Path) -> bool:
    return subprocess.run([TOOLS / tool, *arguments], cwd=ROOT, check=False).returncode == 0


def with_headers(path: Path) -> list[Path]:
    """The file and every header of ours that it includes, however indirectly."""
    found = [path]
    for file in found:
        for name in re.findall(r'#include "(.+)"', file.read_text()):
            places = (ROOT / "src" / name, ROOT / "tests" / name, ROOT / "include" / name)
            found += [place for place in places if place.exists() and place not in found]
    return found


def check_layers() -> bool:
    problems = []
    for path in (file for file in cpp_files() if file.parent.parent == ROOT / "src"):
        layer = path.parent.name
        for header in with_headers(path):
            if header.parent.name != "miva" and LAYERS.index(header.parent.name) > LAYERS.index(layer):
                problems.append(f"{path}: {layer} may not use {header.parent.name}")
            if layer not in TORCH_LAYERS and re.search(r"#include <(ATen|c10|torch)/", header.read_text()):
                problems.append(f"{path}: LibTorch's headers come in through {header.name}")
    print(*problems, sep="\n", end="\n" if problems else "")
    return not problems


def tidy(entry: dict[str, str]) -> bool:
    """Checks one unit of the build, which is a whole folder, so that the libraries' headers are parsed once for it.

    A clean result is remembered under all that decides it, so a fresh clone reuses it.
    """
    source = Path(entry["file"])
    inputs = [ROOT / ".clang-tidy", ROOT / "environment.yml", ROOT / "environment-lint.yml", *with_headers(source)]
    key = hashlib.sha256(entry["command"].replace(str(ROOT), "").encode())
    for path in inputs:
        key.update(path.read_bytes().replace(bytes(ROOT), b""))
    stamp = CACHE / key.hexdigest()
    if stamp.exists():
        return True

    # Clang takes the standard library from beside the compiler that the command names.
    compiler = Path(shlex.split(entry["command"])[0])
    sysroot = compiler.parents[1] / "x86_64-conda-linux-gnu/sysroot"
    extras = [
        f"--extra-arg={flag}" for flag in ("-w", f"--sysroot={sysroot}", f"--gcc-toolchain={compiler.parents[1]}")
    ]
    command = [
        str(TOOLS / "clang-tidy"),
        "--quiet",
        f"--config-file={ROOT}/.clang-tidy",
        "-p",
        str(ROOT / "build"),
        *extras,
        str(source),
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def check_tidy() -> bool:
    CACHE.mkdir(parents=True, exist_ok=True)
    entries = json.loads((ROOT / "build/compile_commands.json").read_text())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(tidy, entries)))


def main() -> int:
    if "--format" in sys.argv:
        return 0 if run("clang-format", "-i", *cpp_files()) and run("ruff", "format", "--quiet") else 1
    results = {
        "clang-format": run("clang-format", "--dry-run", "--Werror", *cpp_files()),
        "layers": check_layers(),
        "ruff": run("ruff", "check", "--quiet") and run("ruff", "format", "--quiet", "--check"),
        "mypy": run("mypy", "--no-error-summary"),
        "clang-tidy": check_tidy(),
    }
    for name, passed in results.items():
        print(f"{name}: {'ok' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
