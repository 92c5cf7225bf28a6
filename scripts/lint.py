"""Checks formatting, layering, clang-tidy, ruff and mypy; with --format, formats instead. Run it through `make`."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".deps/lint/bin"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "miva/clang-tidy"
LAYERS = ["base", "hub", "data", "game", "eval", "report", "models", "media", "runs", "infer", "train", "llm"]
LAYERS += ["api", "cli", "python"]
# The only folders that may include each library's headers.
LIBRARIES = {"ATen|c10|torch": ["models", "runs", "infer", "train", "python"], "opencv2": ["media"], "curl": ["hub"]}
# A game's own rules, which all else reaches through the one file that lists them.
GAMES, LIST_OF_GAMES = ["game/one_night"], ROOT / "src/game/rules.cpp"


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


def layer_problems(path: Path) -> Iterator[str]:
    def folder_of(file: Path) -> str:
        return file.parent.relative_to(ROOT / "src").as_posix()

    folder = folder_of(path)
    layer = folder.split("/")[0]
    for header in (file for file in with_headers(path) if file.is_relative_to(ROOT / "src")):
        used = folder_of(header)
        is_above = LAYERS.index(used.split("/")[0]) <= LAYERS.index(layer)
        if not is_above or (used in GAMES and used != folder and path != LIST_OF_GAMES):
            yield f"{path}: {folder} may not use {used}"
        for library, layers in LIBRARIES.items():
            if layer not in layers and re.search(f"#include <({library})/", header.read_text()):
                yield f"{path}: {layer} may not include {library}, which comes in through {header.name}"


def check_layers() -> bool:
    sources = [path for path in cpp_files() if path.is_relative_to(ROOT / "src")]
    problems = [problem for path in sources for problem in layer_problems(path)]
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
        "actionlint": run("actionlint", *map(str, ROOT.glob(".github/workflows/*.yml"))),
        "clang-tidy": check_tidy(),
    }
    for name, passed in results.items():
        print(f"{name}: {'ok' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
