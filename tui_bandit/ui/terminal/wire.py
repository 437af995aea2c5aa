"""Sending as few bytes as will do, and no faster than the link takes them."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from time import monotonic
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

Pen = tuple[str, str, str]  # attributes, foreground and background, as SGR parameters
Piece = tuple[int, int, str, str]  # row, column, SGR parameters and text

_FRAME_START = re.compile(r"\x1b\[\d+;\d+H")
_TOKEN = re.compile(r"\x1b\[(\d+);(\d+)H|(\n)|(?:\x1b\[([\d;]*)m)?([^\x1b\n]*)(?:\x1b\[0m)?")
_SGR_ITEM = re.compile(r"[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+")
# An emoji with a variation selector, a skin tone, tags, or others joined to it.
_COMPOUND = re.compile("(.)(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d.)+")
_VISIBLE_ON_SPACE = {"4", "7", "9"}  # underline, reverse and strike
_BOLD, _NOT_BOLD = "1", "22"
_JUMP_BYTES = 4
_SMALL_FRAME = 60  # changes, which any link delivers in a moment
_NOWHERE = (-9, -9)
_DOWN = "\x1bD"  # a line feed that keeps its column
_Cell = tuple[str, Pen] | None


class _Change(NamedTuple):
    pen: Pen
    x: int
    y: int
    text: str
    width: int  # 0 if terminals may disagree


class Mirror:
    """A copy of what the terminal shows, which cuts each frame down to the cells that differ.

    Textual resends a changed line from its widget's left edge, and restates every style in full.
    """

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._rows: dict[int, list[_Cell]] = {}
        self._pen: Pen | None = None

    def reduce(self, data: str) -> str:
        if not _FRAME_START.match(data):
            return data
        pieces: list[Piece] = []
        x = y = 0
        for row_number, column, newline, sgr, text in _TOKEN.findall(data):
            if newline or column:
                x, y = (0, y + 1) if newline else (int(column) - 1, int(row_number) - 1)
            if text:
                pieces.append((y, x, sgr, text))
                x += len(_cells(text, sgr))
        out = self.update(pieces)
        # Input methods open where the cursor rests.
        return out + _move(_NOWHERE, x, y) if out and (x, y) != (0, 0) else out

    def update(self, pieces: Iterable[Piece]) -> str:
        """What makes the terminal show `pieces`."""
        changes: list[_Change] = []
        for y, x, sgr, text in pieces:
            cells = _cells(text, sgr)
            row = self._rows.setdefault(y, [])
            end = x + len(cells)
            if row[x:end] != cells or None in cells[:1]:
                row += [None] * (end - len(row))
                changes += _changes(row[x:end], cells, text, _pen(sgr), x, y)
                row[x:end] = cells
        if all(a.width and (a.y, a.x + a.width) <= (b.y, b.x) for a, b in pairwise(changes)):
            changes = self._ordered(changes)  # since none covers another
        out, self._pen = self._encoded(changes)
        return out

    def _ordered(self, changes: list[_Change]) -> list[_Change]:
        """Moving mostly costs less than changing colour."""
        if len(changes) > _SMALL_FRAME:
            # The status line stays first, since it answers most keys.
            return sorted(changes, key=lambda change: (change.y > 0, change.pen[::-1]))
        by_pen: dict[Pen, list[_Change]] = {}
        for change in changes:
            by_pen.setdefault(change.pen, []).append(change)
        ordered, pen = [], self._pen
        while by_pen:
            pen = min(by_pen, key=partial(_switch_bytes, pen))
            ordered += by_pen.pop(pen)
        return ordered

    def _encoded(self, changes: list[_Change]) -> tuple[str, Pen | None]:
        out, cursor, pen = [], _NOWHERE, self._pen
        for wanted, x, y, text, width in changes:
            sgr, pen = _switch(pen, wanted, text.isspace())
            out += ["" if cursor == (x, y) else _move(cursor, x, y), sgr, text]
            # At the right edge, terminals disagree on where the cursor is.
            cursor = (x + width, y) if 0 < width < len(self._rows[y]) - x else _NOWHERE
        return "".join(out), pen


def _changes(
    old: list[_Cell], new: list[_Cell], text: str, pen: Pen, x: int, y: int
) -> Iterator[_Change]:
    """The runs of `text` that differ. A short gap costs less to write again than to jump."""
    if new[0] is None:
        # Wide and combining characters are sent whole, and never assumed to be there.
        yield _Change(pen, x, y, f"\x1b[{len(new)}X{_COMPOUND.sub(_simple, text)}", 0)
        return
    if not any(old):  # as all through the first frame
        yield _Change(pen, x, y, text, len(new))
        return
    differing = [at for at, (was, now) in enumerate(zip(old, new, strict=True)) if was != now]
    start = differing[0]
    for at, following in pairwise([*differing, -1]):
        if following < 0 or len(text[at + 1 : following].encode()) > _JUMP_BYTES:
            yield _Change(pen, x + start, y, text[start : at + 1], at + 1 - start)
            start = following


@lru_cache(4096)
def _switch(old: Pen | None, new: Pen, blank: bool) -> tuple[str, Pen]:
    """What changes one pen for the other, and the pen that results."""
    attributes, front, back = new
    if old and blank and not _VISIBLE_ON_SPACE.intersection(f"{old[0]};{attributes}".split(";")):
        attributes, front = old[:2]  # a plain space looks the same in any foreground
    if old and (attributes == old[0] or {attributes, old[0]} == {"", _BOLD}):
        changed = [] if attributes == old[0] else [attributes or _NOT_BOLD]
        changed += [now for now, was in ((front, old[1]), (back, old[2])) if now != was]
    else:
        changed = ["0", attributes, front, back]
    sgr = f"\x1b[{';'.join(filter(None, changed))}m" if changed else ""
    return sgr, (attributes, front, back)


@lru_cache(4096)
def _switch_bytes(old: Pen | None, new: Pen) -> int:
    return len(_switch(old, new, False)[0])


def _simple(compound: re.Match[str]) -> str:
    """Terminals disagree on how wide a compound emoji is, but not on its first part."""
    if compound[1].isalpha() or unicodedata.category(compound[1]).startswith("M"):
        return compound[0]  # a joiner within a word
    return set_cell_size(compound[1], cell_len(compound[0]))


@lru_cache(4096)
def _move(cursor: tuple[int, int], x: int, y: int) -> str:
    """The shortest way there."""
    ways = [f"\x1b[{y + 1};{x + 1}H"]
    if cursor != _NOWHERE:
        right, down = x - cursor[0], y - cursor[1]
        across = "\b" * -right if -4 < right <= 0 else _step(right, "C", "D")
        ways.append((_DOWN * down if 0 <= down < 2 else _step(down, "B", "A")) + across)
    return min(ways, key=len)


def _step(by: int, forward: str, back: str) -> str:
    return f"\x1b[{abs(by) if abs(by) > 1 else ''}{forward if by > 0 else back}"


@lru_cache(1024)
def _pen(sgr: str) -> Pen:
    attributes, front, back = [], "39", "49"
    for item in _SGR_ITEM.findall(sgr):
        code = int(item.partition(";")[0])
        if code // 10 in (3, 9):
            front = item
        elif code // 10 in (4, 10):
            back = item
        elif code:
            attributes.append(item)
    return ";".join(attributes), front, back


@lru_cache(2048)
def _cells(text: str, sgr: str) -> list[_Cell]:
    if not text.isascii() and any(cell_len(glyph) != 1 for glyph in set(text)):
        return [None] * cell_len(text)
    pen = _pen(sgr)
    blank = pen if _VISIBLE_ON_SPACE.intersection(pen[0].split(";")) else ("", "", pen[2])
    cells: dict[str, _Cell] = {
        glyph: (glyph, blank if glyph == " " else pen) for glyph in set(text)
    }
    return list(map(cells.__getitem__, text))


class Link:
    """How much output is still on its way to the screen.

    SSH and the kernel queue many seconds of output without pushing back. So a status request
    follows the output now and then, and the terminal's reply proves that all before it has
    arrived. A terminal that never replies is assumed to be on a slow link.
    """

    REQUEST, REPLY = "\x1b[5n", b"\x1b[0n"
    _WINDOW = 2000  # bytes: a quarter of a second on an 8 kB/s link
    _ASSUMED_RATE = 7000  # short of 8 kB/s, so that a queue which does build up drains again
    _REQUEST_EVERY = 600
    _GIVE_UP_S = 10

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._sent = self._requested = self._arrived = 0
        self._awaited: deque[tuple[int, float]] = deque()
        self._replies = False
        self._drained_at = 0.0

    def send(self, size: int) -> str:
        """Count `size` bytes as sent, and return what must follow them."""
        self._sent += size
        self._drained_at = max(self._drained_at, self._clock()) + size / self._ASSUMED_RATE
        if self._sent - self._requested < self._REQUEST_EVERY or (
            self._awaited and not self._replies
        ):
            return ""
        self._requested = self._sent
        self._awaited.append((self._sent, self._clock()))
        return self.REQUEST

    def replied(self) -> None:
        if self._awaited:
            self._arrived = self._awaited.popleft()[0]
            self._replies = True

    @property
    def awaiting(self) -> bool:
        return self._replies and bool(self._awaited)

    def congested(self, urgent: bool = False) -> bool:
        """Whether to drop a frame. One that answers a key is `urgent`, and may queue for longer."""
        # Replies take a round trip, so without them less output need be on its way.
        window = 2 * self._WINDOW if urgent else self._WINDOW / (1 if self._replies else 3)
        return self._in_flight() > window

    def _in_flight(self) -> float:
        if not self._replies:
            return max(0, self._drained_at - self._clock()) * self._ASSUMED_RATE
        oldest = next(iter(self._awaited.copy()), None)
        if oldest is None:
            return 0
        if self._clock() - oldest[1] > self._GIVE_UP_S:
            self.replied()  # a lost reply must not freeze the screen for good
        return self._sent - self._arrived
