"""The widget that paints a run's picture, and keeps the time for its animation."""

import math
from collections.abc import Sequence
from time import perf_counter
from typing import cast

from textual.geometry import Size

from tui_bandit.display.lines import Line
from tui_bandit.display.look import look_of
from tui_bandit.ui.picture.floor_plan import arms_across
from tui_bandit.ui.picture.lights import SETTLED_S, Animation
from tui_bandit.ui.picture.run_picture import RunPicture, Surround
from tui_bandit.ui.state.run_view import RunView
from tui_bandit.ui.widgets.animated import Animated
from tui_bandit.ui.widgets.bars import status_line
from tui_bandit.ui.widgets.painted import Host

_MAX_STRIDE = 3  # steps; a longer move is a jump, and spins no reels


class RunLayout(Animated):
    def __init__(self, view: RunView) -> None:
        super().__init__()
        self.expected_size = Size(80, 23)  # which stands in until Textual has laid it out
        self.show(view)

    def show(self, view: RunView) -> None:
        self.view, self._picture = view, RunPicture(view)
        self._step, self._pulled_at = view.frame.step, -math.inf
        self._moving = False

    @property
    def _room(self) -> Size:
        return self.size if self.size.area else self.expected_size

    @property
    def settled(self) -> bool:
        """Whether another frame would look the same."""
        return not (self.view.playback.busy or self._moving)

    @property
    def page_size(self) -> int:
        """How many arms there is room for."""
        return arms_across(self.view, self._room.width)[1]

    def paint_run(self, origin: str, message: Line, caption: Sequence[Line], motion: bool) -> None:
        """Show the view's step."""
        app = cast(Host, self.app)
        look = look_of(app.palette.colours, app.options.ascii)
        surround = Surround(origin, message, caption, look)
        self.paint(self._picture.lines(*self._room, surround, self._animation(motion)))

    def paint_status(self, origin: str) -> None:
        """Say that the run waits, while another screen covers it."""
        status = status_line(self.view.playback, origin, self._room.width, True)
        self.paint([status, *self._lines[1:]])

    def _animation(self, motion: bool) -> Animation:
        now, step = perf_counter(), self.view.frame.step
        if step != self._step:
            self._pulled_at = now if 0 < step - self._step <= _MAX_STRIDE else -math.inf
            self._step = step
        if self.view.fast or not motion:
            self._pulled_at = -math.inf
        age = now - self._pulled_at
        self._moving = age < SETTLED_S
        return Animation(age, now) if motion else Animation()
