"""What one call into the C++ knows of Python: the shipped files, where to show its progress, and when to stop."""

import atexit
import sys
import threading
import time
from pathlib import Path
from typing import Any

import certifi
from tqdm import tqdm

_busy: set[threading.Thread] = set()
_exiting = threading.Event()


@atexit.register
def _stop_daemon_threads() -> None:
    """Python would end them inside the C++, which aborts the process."""
    _exiting.set()
    while any(thread.daemon and thread.is_alive() for thread in _busy.copy()):
        time.sleep(0.01)


class Screen:
    installed = Path(__file__).parent / "share"
    certificates = Path(certifi.where())
    python = Path(sys.executable)

    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet
        self._bars: dict[int, Any] = {}
        self._thread = threading.current_thread()

    def enter(self) -> None:
        self.check()
        _busy.add(self._thread)

    def leave(self) -> None:
        _busy.discard(self._thread)

    def check(self) -> None:
        """Raises if the call should stop. Being in Python at all lets Ctrl-C raise."""
        if _exiting.is_set() and self._thread.daemon:
            raise SystemExit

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
