"""Reading a run at a fixed number of steps, so that a chart costs the same however long it is."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_bandit.charts.axes import Window, grown
from tui_bandit.engine.single.history import History
from tui_bandit.engine.single.replay import Cursor, Frame, Standing

Ints = NDArray[np.intp]
_FIRST_HORIZON = 30
_REPLAYED_POINTS = 64


class View(NamedTuple):
    """Which part of a run a chart shows."""

    frame: Frame
    window: Window
    agents: Sequence[int]
    odds: bool = True  # whether the truth may be shown
    points: int = 200  # how many steps to sample
    ghost: tuple[str, History, int | None] | None = None  # a label, an earlier run, whose curve
    most_arms: int = 20  # how many rows of beliefs there is room for
    fleeting: bool = False  # whether steps pass too fast to read what is new at each
    squat: bool = False  # whether the chart has few rows to spend
    log: bool = False  # whether steps go on a log axis

    @property
    def end(self) -> int:
        return min(self.frame.step, self.window[1])

    @property
    def complete(self) -> bool:
        return self.end == self.window[1]

    @property
    def horizon(self) -> Window:
        """As much of the window as the run needs so far. It grows in round jumps."""
        first, last = self.window
        ahead = round(grown(max(_FIRST_HORIZON, self.end)))
        return self.window if first > 1 or last <= 1.3 * ahead else (1, ahead)

    def reached(self) -> Ints:
        """Evenly spaced steps that have been played, and the latest. Only that one moves."""
        steps = _spaced(self.horizon, self.points, self.log)
        latest = [self.end] if self.end >= self.window[0] else []
        return np.append(steps[steps < self.end], latest).astype(np.intp)


@lru_cache(32)
def _spaced(window: Window, points: int, log: bool) -> Ints:
    first, last = window
    steps = np.geomspace(*window, points) if log else np.linspace(first - 1, last, points + 1)[1:]
    whole = np.ceil(steps - 1e-6).astype(np.intp)
    return whole[np.diff(whole, prepend=-1) > 0]  # np.unique would hold the first frame up by 20 ms


class Samples:
    """What a history does not hold for each step, worked out once for the steps on show."""

    def __init__(self, history: History, exact: bool = False) -> None:
        """Unless `exact`, a long run is read at checkpoints, whose steps depend on timing."""
        self._exact = exact
        self.history, self.scenario = history, history.scenario
        self._codes = 2 * self.scenario.arms
        self._block = max(4096, 32 * self._codes)
        self._totals = [[np.zeros(self._codes, dtype=np.intp)] for _ in self.scenario.lineup]
        self.counts = lru_cache(2048)(self._count)
        self._standings = lru_cache(4 * _REPLAYED_POINTS)(self._replay)

    def _count(self, agent: int, step: int) -> Ints:
        """For each arm, the pulls up to `step` that exploited and that explored."""
        choices, totals = self.history.choices[agent], self._totals[agent]

        def tally(after: int, until: int) -> Ints:
            return np.bincount(choices[after + 1 : until + 1], minlength=self._codes)

        while (until := len(totals) * self._block) <= step:
            totals.append(totals[-1] + tally(until - self._block, until))
        blocks = step // self._block
        return (totals[blocks] + tally(blocks * self._block, step)).reshape(-1, 2)

    def pulls(self, agent: int, after: int, until: int) -> Ints:
        between = self.counts(agent, until) - self.counts(agent, min(after, until))
        return np.asarray(between.sum(axis=1))

    def at_end(self, view: View, agent: int) -> Standing:
        """The agent's standing now, or at the window's end if that is earlier."""
        earlier = view.end < view.frame.step
        return (self._standings(view.end, 0)[1] if earlier else view.frame.standings)[agent]

    def sampled(self, view: View, agent: int) -> tuple[Ints, list[Standing]]:
        first, last = view.horizon
        # Powers of two, so that samples outlast the jumps of the axis.
        gap = 1 << ((last - first) // _REPLAYED_POINTS).bit_length()
        steps = range(-(-first // gap) * gap, view.end, gap)
        slack = 4 * gap if gap > 256 and not self._exact else 0
        found = {
            step: standings[agent]
            for step, standings in (self._standings(step, slack) for step in steps)
            if step >= first
        }
        if view.end >= first:
            found[view.end] = self.at_end(view, agent)
        order = sorted(found)
        return np.array(order, dtype=np.intp), [found[step] for step in order]

    @cached_property
    def _cursor(self) -> Cursor:
        return Cursor(self.history)

    def _replay(self, step: int, slack: int) -> tuple[int, list[Standing]]:
        """A checkpoint up to `slack` steps earlier serves as well, and needs no replay."""
        nearby = self.history.checkpoint_before(step).step
        step = nearby if nearby and step - nearby <= slack else step
        self._cursor.seek(step)
        return step, self._cursor.standings()
