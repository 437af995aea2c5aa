"""A widget that changes in every frame, and sends the spans that did straight to the terminal."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import cast

from textual.geometry import Region
from textual.strip import Strip

from tui_bandit.display.lines import Line, Span
from tui_bandit.display.segments import segment_of
from tui_bandit.ui.terminal.wire import Piece
from tui_bandit.ui.terminal.wiring import draw_directly, sgr_of
from tui_bandit.ui.widgets.painted import Host, Painted

_Placed = set[tuple[int, Span]]  # a line's spans, each with its column


class Animated(Painted):
    """Textual's compositor works by whole lines, which would take a third of each frame.

    It still draws whatever involves more than this widget: a new size or look, or a dialog on top.
    """

    def __init__(self) -> None:
        super().__init__()
        self._in_step_for: object = None  # how Textual last drew it, unless it has yet to again
        self._placed: dict[int, _Placed] = {}
        self._sent_as = lru_cache(4096)(self._encode)
        self._width_of = lru_cache(4096)(self._measure)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._in_step_for = self._conditions(len(self._lines))
        self._sent_as.cache_clear()
        return super().render_lines(crop)

    def _conditions(self, height: int) -> object:
        app = cast(Host, self.app)
        return app.palette, app.options.ascii, self.region, height

    def _repaint(self, rows: list[int], old: Sequence[Line]) -> None:
        alone = self.is_attached and self.app.screen_stack[-1] is self.screen
        if alone and self._in_step_for == self._conditions(len(self._lines)):
            pieces = self._changed_pieces(rows, old)
            if pieces is not None and draw_directly(self.app, pieces):
                return
        self._in_step_for, self._placed = None, {}
        super()._repaint(rows, old)

    def _changed_pieces(self, rows: list[int], old: Sequence[Line]) -> list[Piece] | None:
        left, top, width, height = self.region
        pieces = []
        for y in rows:
            before = self._placed.get(y) or self._place(old[y], width) or set()
            if y >= height or (now := self._place(self._lines[y], width)) is None:
                return None
            self._placed[y] = now
            for x, span in sorted(now - before):
                pieces.append((top + y, left + x, *self._sent_as(span)))
        return pieces

    def _place(self, line: Line, width: int) -> _Placed | None:
        """None for a line that must be cut, or whose spans cannot be sent one by one."""
        columns = [0, *accumulate(map(self._width_of, line))]
        if (spare := width - columns[-1]) < 0:
            return None
        return set(zip(columns, [*line, (" " * spare, "text")], strict=True))

    def _measure(self, span: Span) -> int:
        cells = segment_of(*span, cast(Host, self.app).palette, False, self._paper)[1]
        # A lone combining mark needs the span before it, so its line counts as too long.
        return cells if cells or not span[0] else self.app.size.width + 1

    def _encode(self, span: Span) -> tuple[str, str]:
        app = cast(Host, self.app)
        text, style, _ = segment_of(*span, app.palette, app.options.ascii, self._paper)[0]
        return sgr_of(self.app, style), text
