"""What the viewer has chosen to look at, and what they may see."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from tui_bandit.charts.run import RunCharts
from tui_bandit.core.parts import Floats
from tui_bandit.engine.single.history import History
from tui_bandit.engine.single.replay import Cursor, Frame, Standing
from tui_bandit.policies.epsilon import Greedy
from tui_bandit.scenario.charts import CHARTS
from tui_bandit.scenario.units import charts_of, segment_names
from tui_bandit.ui.state.chart_view import RUN_TABS, ChartView
from tui_bandit.ui.state.playback import Playback

BLEND_ABOVE = 10  # steps a second


class Ghost(NamedTuple):
    """The run from before a change, which charts draw dimly."""

    label: str
    history: History
    agent: int | None  # its index in that history; None means all


class RunView(ChartView):
    def __init__(self, playback: Playback) -> None:
        self.playback, self.scenario = playback, playback.scenario
        by_segment = segment_names(self.scenario) and "chart" not in self.scenario.given
        tab = "estimates" if by_segment else self.scenario.chart
        super().__init__(RUN_TABS, tab, self.scenario.steps)
        for name in CHARTS.keys() - charts_of(self.scenario):
            del self.keys[name]
        self.charts = RunCharts(playback.history)
        self.wants_odds = not self.scenario.hide_odds
        self.ghost: Ghost | None = None
        # Greedy has the least to explain.
        kinds = [agent.spec.kind for agent in self.scenario.lineup]
        telling = next((index for index, kind in enumerate(kinds) if kind is not Greedy), 0)
        human = self.scenario.human
        self.agent = telling if human is None else human
        self.selected_arm = 0
        self.review: str | None = None  # of a finished game; None until it has been asked for
        self.scrolled_to: int | None = None
        self.switches = self.scenario.new_dynamics().switches()
        self.true_values = lru_cache(256)(self._true_values)
        self._meeting = lru_cache(1)(self._next_meeting)
        # The rarer wins are, the more results it takes to be sure of a rate.
        log = self.scenario.log
        top = float(log.rewards.mean() if log else self.frame.standings[0].means.max())
        self.rarity = min(1, 2 * top) or 1 if self.scenario.wins else 1

    def of(self, playback: Playback) -> "RunView":
        """The same view of another playback of this history, for recordings, which must repeat."""
        view = copy(self)
        view.playback, view.charts = playback, RunCharts(playback.history, exact=True)
        return view

    def title(self, tab: str) -> str:
        return "Reward" if tab == "win-rate" and not self.scenario.rates else super().title(tab)

    @property
    def frame(self) -> Frame:
        return self.playback.frame

    def standing(self, agent: int) -> Standing:
        """As the machines show it. A player must see the visitor whom they are to serve next."""
        if self.playback.in_game and self.scenario.contextual and agent == self.scenario.human:
            return self._meeting(agent, self.frame.step)
        return self.frame.standings[agent]

    @property
    def odds(self) -> bool:
        return self.wants_odds and not self.playback.in_game and self.scenario.log is None

    @property
    def open_agents(self) -> Sequence[int]:
        """The agents whose choices and estimates are on show."""
        return [self.agent] if self.playback.in_game else range(len(self.scenario.lineup))

    @property
    def fast(self) -> bool:
        """Whether pulls come too quickly to follow one by one."""
        return self.playback.playing and self.playback.speed > BLEND_ABOVE

    def blurred(self, agent: int) -> bool:
        """Whether its estimates are for each visitor, and those pass too quickly to read them."""
        return self.fast and self.frame.standings[agent].tells_apart

    @property
    def pointed_arm(self) -> int | None:
        """The arm that the person at the keyboard is about to pull, if it is their turn."""
        return self.selected_arm if self.playback.in_game else None

    @property
    def arm_in_view(self) -> int:
        """Until the viewer scrolls: the agent's pull or, at speed, its most pulled arm."""
        for arm in (self.pointed_arm, self.scrolled_to):
            if arm is not None:
                return arm
        if self.frame.step and not self.fast:
            return self.frame.decisions[self.agent].pull.arm - 1
        return int(self.frame.standings[self.agent].pulls.argmax())

    def _next_meeting(self, agent: int, step: int) -> Standing:
        return Cursor(self.playback.history).meeting(agent, step)

    def _true_values(self, step: int) -> Floats:
        cursor = Cursor(self.playback.history)
        cursor.seek(step)
        return cursor.standings()[0].values
