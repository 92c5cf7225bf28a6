"""What one call into the C++ knows of Python: where the shipped files are, and how to show its notes and progress."""

import sys
from pathlib import Path
from typing import Any

import certifi
from tqdm import tqdm


class Screen:
    installed = Path(__file__).parent / "share"
    certificates = Path(certifi.where())

    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet
        self._bars: dict[int, Any] = {}

    def note(self, text: str) -> None:
        if not self._quiet:
            tqdm.write(text, file=sys.stderr)

    def show(self, number: int, label: str, done: float, detail: str) -> None:
        if self._quiet:
            return
        if number not in self._bars:
            is_watched = type(sys.stderr).__module__.startswith("ipykernel") or sys.stderr.isatty()
            pause = 0.1 if is_watched else 15
            self._bars[number] = tqdm(
                desc=label,
                total=1,
                bar_format="{l_bar}{bar:20}| {remaining} left{postfix}",
                leave=False,
                delay=0 if is_watched else pause,
                mininterval=pause,
                miniters=0,
            )
        bar = self._bars[number]
        bar.set_postfix_str(detail, refresh=False)
        bar.update(done - bar.n)

    def close(self, number: int) -> None:
        if number in self._bars:
            self._bars.pop(number).close()
