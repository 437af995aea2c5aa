"""The charts of one run, at any step of it."""

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import cast

from tui_bandit.charts.chart import AnyChart
from tui_bandit.charts.sampling import Samples, View
from tui_bandit.engine.single.history import History
from tui_bandit.scenario.charts import CHARTS
from tui_bandit.scenario.units import segment_names

# A chart that is not shared is of the view's first agent. The others may set its scale.
Builder = Callable[[Samples, View], AnyChart]


@cache
def _builder(name: str) -> Builder:
    return cast(Builder, resolve_name(f"{__package__}.{CHARTS[name].builder}"))


class RunCharts:
    def __init__(self, history: History, exact: bool = False) -> None:
        self._samples = Samples(history, exact)

    def shared(self, name: str) -> bool:
        """Whether one chart holds all the agents."""
        by_segment = name == "estimates" and bool(segment_names(self._samples.scenario))
        return CHARTS[name].shared or by_segment

    def build(self, name: str, view: View) -> list[AnyChart]:
        """The chart called `name`: one for all of the view's agents, or one for each."""
        builder, agents = _builder(name), list(view.agents)
        view = view._replace(log=self._samples.scenario.log_x)
        if self.shared(name):
            return [builder(self._samples, view)]
        turns = (agents[first:] + agents[:first] for first in range(len(agents)))
        return [builder(self._samples, view._replace(agents=turn)) for turn in turns]
