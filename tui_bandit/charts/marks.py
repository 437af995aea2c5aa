"""What several charts mark alike."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from tui_bandit.charts.axes import Window
from tui_bandit.charts.chart import Series
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.units import change_words

_MAX_RULES = 12


def change_marks(scenario: Scenario, window: Window) -> list[Series]:
    """Upright rules where the means changed at once. Of a crowd, only the latest."""
    changes = scenario.new_dynamics().switches()
    shown = changes[bisect_left(changes, window[0]) : bisect_left(changes, window[1])]
    if not shown:
        return []
    steps = list(shown) if len(shown) <= _MAX_RULES else [shown[-1]]
    return [Series("rules", steps, 0, "explore2", reading=change_words(scenario))]


def lead_shade(lines: Sequence[Series]) -> list[Series]:
    """The gap between two lines. More would leave no telling whose gap it is."""
    if len(lines) != 2:
        return []
    first, second = (line.y for line in lines)
    low, high = np.minimum(first, second), np.maximum(first, second)
    return [Series("band", lines[0].x, low, "shade", top=high)]


def tint_style(index: int) -> str:
    """The soft form of `agent_style`."""
    return f"band{index % 8}"
