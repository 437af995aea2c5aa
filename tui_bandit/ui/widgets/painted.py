"""A widget that shows lines of spans, and repaints only the lines that changed."""

from collections.abc import Iterator, Sequence
from typing import Protocol, cast

from rich.cells import cached_cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_bandit.display.lines import Line, plain
from tui_bandit.display.palette import Palette
from tui_bandit.display.segments import segments_of
from tui_bandit.ui.state.display_options import DisplayOptions
from tui_bandit.ui.terminal.wire import Piece
from tui_bandit.ui.terminal.wiring import sgr_of


class Host(Protocol):
    """What widgets need of the app."""

    options: DisplayOptions
    palette: Palette

    def congested(self, urgent: bool) -> bool: ...

    def colour_agents(self, colours: tuple[int, ...]) -> None: ...


class Painted(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, paper: str = "paper") -> None:
        super().__init__(id=id)
        self._paper = paper
        self._lines: Sequence[Line] = ()
        self._strips: dict[int, Strip] = {}
        self._made_for: object = None

    @property
    def text(self) -> str:
        return "\n".join(map(plain, self._lines))

    def paint(self, lines: Sequence[Line]) -> None:
        old, self._lines = self._lines, lines
        rows = range(max(len(old), len(lines)))
        if changed := [y for y in rows if old[y : y + 1] != lines[y : y + 1]]:
            for y in changed:
                self._strips.pop(y, None)
            self._repaint(changed, old)

    def _repaint(self, rows: list[int], old: Sequence[Line]) -> None:
        width = self.size.width
        self.refresh(*(Region(0, y, width, 1) for y in rows))

    def fit(self, lines: Sequence[Line]) -> None:
        """Paint `lines`, and take exactly their height."""
        if (height := self.styles.height) is None or height.cells != len(lines):
            self.styles.height = len(lines)
        self.paint(lines)

    def pieces(self, region: Region) -> Iterator[Piece]:
        """What fills `region` on the terminal, for before Textual has laid the widget out."""
        for y in range(region.height if region.width else 0):
            x = region.x
            for text, style, _ in self._segments(y, region.width):
                yield region.y + y, x, sgr_of(self.app, style), text
                x += cached_cell_len(text)

    def _segments(self, y: int, width: int) -> list[Segment]:
        app, line = cast(Host, self.app), self._lines[y] if y < len(self._lines) else []
        return segments_of(line, width, app.palette, app.options.ascii, self._paper)

    def render_lines(self, crop: Region) -> list[Strip]:
        # There are no borders or tints to apply, so Textual's styling pass is skipped.
        app, width = cast(Host, self.app), self.size.width
        if self._made_for != (made_for := (app.palette, app.options.ascii, width)):
            self._strips, self._made_for = {}, made_for
        for y in crop.line_range:
            if y not in self._strips:
                self._strips[y] = Strip(self._segments(y, width), width)
        return [self._strips[y].crop(crop.x, crop.right) for y in crop.line_range]
