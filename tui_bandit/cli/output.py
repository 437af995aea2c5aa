"""Standard output for results; standard error for progress and notes."""

import io
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from rich.color import ColorSystem

from tui_bandit.core.text import printable, time_left
from tui_bandit.display.ascii import in_ascii
from tui_bandit.display.lines import Line, plain
from tui_bandit.display.look import look_of
from tui_bandit.display.palette import Palette


def needs_ascii() -> bool:
    """Whether the terminal cannot be trusted with UTF-8."""
    # In a locale such as C, Python writes UTF-8 anyway; that says nothing of the terminal.
    # It also sets LC_CTYPE to one of these, over any locale that is C or not installed.
    coerced = sys.flags.utf8_mode and os.environ.get("LC_CTYPE") in ("C.UTF-8", "C.utf8", "UTF-8")
    names = ("LC_ALL", "LANG") if coerced else ("LC_ALL", "LC_CTYPE", "LANG")
    locale = next(filter(None, map(os.environ.get, names)), "")
    refused = locale in ("C", "POSIX") or ("." in locale and "utf" not in locale.lower())
    return refused or "utf" not in (sys.stdout.encoding or "").lower()


class Output:
    def __init__(self, ascii: bool = False) -> None:
        self.file = sys.stdout
        self.ascii = ascii or needs_ascii()
        self.width = max(40, min(120, shutil.get_terminal_size().columns))
        coloured = (
            self.file.isatty()
            and not os.environ.get("NO_COLOR")
            and os.environ.get("TERM") != "dumb"
        )
        self.look = look_of(16 if coloured else 0, self.ascii)

    def lines(self, lines: Iterable[Line]) -> None:
        for line in lines:
            text = "".join(map(_painted, line)) if self.look.colour else plain(line)
            print(self._encodable(text.rstrip()), file=self.file)

    def table(self) -> TextIO:
        """Where CSV goes. It is for other programs, so it is UTF-8 whatever the locale."""
        if isinstance(self.file, io.TextIOWrapper):
            self.file.reconfigure(encoding="utf-8")
        return self.file

    def json(self, value: dict[str, Any]) -> None:
        import json

        print(json.dumps(value, allow_nan=False), file=self.file)

    def note(self, text: str) -> None:
        print(self._encodable("\n".join(map(printable, text.split("\n")))), file=sys.stderr)

    @contextmanager
    def progress(self) -> Iterator[Callable[[float], None]]:
        """A callback that shows the share done and the time left, once a job proves long."""
        live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        began = time.monotonic()
        due, shown = began + (0.5 if live else 2), False

        def report(done: float) -> None:
            nonlocal began, due, shown
            now = time.monotonic()
            if done <= 0:
                began, due = now, max(due, now + 1)
            elif now >= due:
                due, shown = now + (0.25 if live else 10), True
                text = f"{done:.0%} done, about {time_left(now - began, done)} left"
                print(
                    f"\r{text}\x1b[K" if live else text + "\n", end="", file=sys.stderr, flush=True
                )

        try:
            yield report
        finally:
            if live and shown:
                print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def _encodable(self, text: str) -> str:
        return in_ascii(text) if self.ascii else text


def _painted(span: tuple[str, str]) -> str:
    # The terminal's own 16 colours suit its background, whichever that is.
    text, name = span
    style = Palette(dark=False, colours=16, paper=False).style(name)
    return style.render(text, color_system=ColorSystem.STANDARD) if text.strip() else text
