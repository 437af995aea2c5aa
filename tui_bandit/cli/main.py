"""The `tui-bandit` command."""

import os
import sys
import threading
from collections.abc import Sequence
from typing import NoReturn

from tui_bandit.cli import startup
from tui_bandit.core.errors import InputError
from tui_bandit.core.text import printable

_BAD_INPUT, _INTERRUPTED = 2, 130


def console() -> NoReturn:
    status = main()
    sys.stderr.flush()
    # Python would wait for a thread that is still compiling, and ctrl+c would seem to do nothing.
    if threading.active_count() > 1:
        os._exit(status)
    sys.exit(status)


def main(words: Sequence[str] | None = None) -> int:
    # Python gives None for a stream that the shell has closed.
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    if sys.stdout is None:
        print("tui-bandit: standard output is closed", file=sys.stderr)
        return 1
    startup.trim()
    try:
        with startup.importing():
            from tui_bandit.cli import arguments, commands

        options = arguments.parse(sys.argv[1:] if words is None else words)
        status = commands.perform(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"tui-bandit: {printable(error.message)}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python flushes once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        print(f"tui-bandit: {error.strerror or error}", file=sys.stderr)
        return 1
    return status
