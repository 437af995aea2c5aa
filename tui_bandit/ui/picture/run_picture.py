"""One whole frame of the main screen."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_bandit.display.lines import Line, clipped, fitted, indented, padded, wrapped
from tui_bandit.display.look import FULL_COLOUR, Look
from tui_bandit.ui.picture.commentary import commentary
from tui_bandit.ui.picture.floor import Floor
from tui_bandit.ui.picture.floor_plan import floor_plan
from tui_bandit.ui.picture.lights import Animation
from tui_bandit.ui.picture.visitor import visitor_line
from tui_bandit.ui.state.run_view import RunView
from tui_bandit.ui.widgets.bars import on_panel, status_line, tab_line
from tui_bandit.ui.widgets.chart_panes import ChartPanes

_MAX_MESSAGE = 4  # lines
_ONE_LINE_FROM = 78  # columns; narrower, a sentence gets two lines
_LEAST_CHART = 5  # lines


class Surround(NamedTuple):
    """What a frame holds besides the run."""

    origin: str
    message: Line = []  # noqa: RUF012 (a NamedTuple's default, which nothing changes)
    caption: Sequence[Line] = ()
    look: Look = FULL_COLOUR
    keys: bool = True  # whether the viewer can press any


class RunPicture:
    """The same step, view, size and time always give the same lines."""

    def __init__(self, view: RunView) -> None:
        self.view, self.panes = view, ChartPanes(view)

    def lines(
        self, width: int, height: int, surround: Surround, animation: Animation
    ) -> list[Line]:
        view = self.view
        top = [status_line(view.playback, surround.origin, width, False)]
        top += [on_panel(fitted(line, width)) for line in surround.caption]
        words = self._words(width, surround, animation)
        room = height - len(top) - len(words)
        floor: list[Line] = []
        if not view.fullscreen:
            for_charts = room // 2 if room > 24 else 9 if room > 17 else 8
            if view.scenario.contextual and not view.scenario.log:
                floor.append(visitor_line(view, width))
            most = room - len(floor) - 1 - _LEAST_CHART
            plan = floor_plan(view, width, min(room - for_charts, most), most)
            floor += Floor(view, plan, width, animation, surround.look).lines()
        lines = [*top, *floor, *words]
        if (left := room - len(floor) - 1) >= _LEAST_CHART - 2:
            numbered = surround.keys and view.pointed_arm is None
            lines += [
                tab_line(view, width, numbered),
                *self.panes.lines(width, left, surround.look),
            ]
        return padded(lines, height)

    def _words(self, width: int, surround: Surround, animation: Animation) -> list[Line]:
        height = 1 if width >= _ONE_LINE_FROM else 2
        if self.view.playback.finished and self.view.review:
            height += 2
        room = width - 1 if height == 1 else height * (width - 6)
        words = surround.message or commentary(self.view, animation, room, surround.keys)
        urgent = surround.message or self.view.playback.error or self.view.playback.finished
        rows, most = wrapped(words, width - 1), _MAX_MESSAGE if urgent else height
        rows = indented(clipped(rows, most, width - 1))
        return padded(rows, max(height, len(rows)))
