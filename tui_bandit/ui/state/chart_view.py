"""Which chart is on show, and how much of it."""

import re

from tui_bandit.charts.axes import Window
from tui_bandit.core.errors import InputError
from tui_bandit.core.parts import Range
from tui_bandit.scenario.charts import CHARTS

Titles = tuple[tuple[str, str], ...]  # each tab's key and title

# The keys 1 to 9, then 0. Why and Log are always 8 and 9.
RUN_TABS = (*list(CHARTS)[:7], "why", "log", *list(CHARTS)[7:])


class ChartView:
    def __init__(self, tabs: tuple[str, ...], tab: str, steps: int) -> None:
        self.keys = {name: (index + 1) % 10 for index, name in enumerate(tabs)}
        self.steps, self._tab = steps, tab
        self.zoom: Window | None = None
        self.fullscreen = False
        self.scroll = 0  # pages, in a tab of text

    @property
    def tabs(self) -> tuple[str, ...]:
        return tuple(self.keys)

    @property
    def tab(self) -> str:
        """The one that was asked for, if there is such a tab here."""
        return self._tab if self._tab in self.keys else self.tabs[0]

    @tab.setter
    def tab(self, name: str) -> None:
        self._tab = name

    def title(self, tab: str) -> str:
        return tab.replace("-", " ").capitalize()

    def titles(self, numbered: bool = True) -> Titles:
        return tuple((f"{key} " if numbered else "", self.title(t)) for t, key in self.keys.items())

    @property
    def window(self) -> Window:
        return self.zoom or (1, self.steps)

    def zoom_to(self, text: str) -> None:
        span = read_span(text, self.steps, least=2) if text else (1, self.steps)
        self.zoom = span if span != (1, self.steps) else None


def read_span(text: str, steps: int, least: int) -> Window:
    """`32` is the first 32 steps, `100-200` is those, and nothing is the whole run."""
    ends = re.split(r"\s*(?:-|–|:|\.\.|to)\s*|\s+", text, maxsplit=1) if text else [steps]
    first, last = [1, *(Range(1, steps, int).read(end) for end in ends)][-2:]
    if last - first + 1 < least:
        raise InputError(f"give a first step and a later one, from 1 to {steps:,}")
    return first, last
