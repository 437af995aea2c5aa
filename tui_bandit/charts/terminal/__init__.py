"""Charts drawn as lines of text."""

from tui_bandit.charts.chart import AnyChart, Beliefs, HeatMap, SegmentMap
from tui_bandit.charts.terminal.beliefs import belief_lines
from tui_bandit.charts.terminal.plot import plot_lines
from tui_bandit.charts.terminal.segments import segment_lines
from tui_bandit.display.lines import Line, fitted, padded
from tui_bandit.display.look import FULL_COLOUR, Look


def draw(chart: AnyChart, width: int, height: int, look: Look = FULL_COLOUR) -> list[Line]:
    """Exactly `height` lines of `width` cells."""
    if isinstance(chart, Beliefs):
        lines = belief_lines(chart, width, height, look)
    elif isinstance(chart, HeatMap):
        from tui_bandit.charts.terminal.heat_map import heat_lines

        lines = heat_lines(chart, width, height, look)
    elif isinstance(chart, SegmentMap):
        lines = segment_lines(chart, width, height, look)
    else:
        lines = plot_lines(chart, width, height, look)
    return [fitted(line, width) for line in padded(lines, height)]
