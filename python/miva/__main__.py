"""The `miva` command."""

import os
import signal
import sys

from miva._native import core
from miva._screen import Screen


def main() -> int:
    # Python's handlers would wait for the C++ to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return core.main([b"miva", *map(os.fsencode, sys.argv[1:])], Screen.installed, Screen.certificates, Screen.python)


if __name__ == "__main__":
    sys.exit(main())
