"""Charts side by side, one for each agent."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_bandit.charts.chart import AnyChart
from tui_bandit.charts.terminal import draw
from tui_bandit.display.lines import Line, agent_glyph, shortened, side_by_side, with_shape
from tui_bandit.display.look import Look

_GAP = 2


class Grid(NamedTuple):
    agents: Sequence[int]
    across: int
    width: int  # of each chart
    height: int

    def lines(self, charts: Sequence[AnyChart], labels: Sequence[str], look: Look) -> list[Line]:
        """`labels` are those of all the agents, on show or not."""
        blocks = []
        for agent, chart in zip(self.agents, charts, strict=True):
            label = shortened(labels[agent], max(8, self.width - len(chart.title) - 5))
            titled = chart._replace(title=f"{chart.title}: {agent_glyph(agent)} {label}")
            lines = draw(titled, self.width, self.height, look)
            blocks.append([[with_shape(top[0], agent), *top[1:]] for top in lines[:1]] + lines[1:])
        if len(blocks) == 1:
            return blocks[0]
        rows = (blocks[first : first + self.across] for first in range(0, len(blocks), self.across))
        return [line for row in rows for line in side_by_side(row, self.width, _GAP)]


def grid_of(
    agents: Sequence[int], chosen: int, width: int, height: int, least: tuple[int, int] = (36, 10)
) -> Grid:
    """As many agents as there is room for at the `least` size, `chosen` among them."""
    across = max(1, min(len(agents), (width + _GAP) // (least[0] + _GAP)))
    fitting = across * max(1, height // least[1])
    first = min(agents.index(chosen) // fitting * fitting, max(0, len(agents) - fitting))
    shown = agents[first:][:fitting]
    down = -(-len(shown) // across)
    across = -(-len(shown) // down)
    return Grid(shown, across, (width + _GAP) // across - _GAP, height // down)
