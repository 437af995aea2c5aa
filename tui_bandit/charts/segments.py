"""What each agent has learned of each arm, for each segment of visitors."""

from functools import partial

import numpy as np
from rich.cells import cell_len

from tui_bandit.charts.chart import SegmentMap, SegmentTable
from tui_bandit.charts.curves import up_to
from tui_bandit.charts.sampling import Samples, View
from tui_bandit.display.lines import agent_style, agent_tag
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.units import arm_label, odds_noun, segment_names, shown_mean


def _heading(scenario: Scenario, arm: int, width: int) -> str:
    """An arm's number and name, or whichever of them fits."""
    longest = max(map(cell_len, scenario.names), default=0)
    if 0 < longest <= width < longest + len(f"{scenario.arms} "):
        return scenario.names[arm]
    return arm_label(scenario, arm, width) if width > 5 else str(arm + 1)


def segment_map(samples: Samples, view: View) -> SegmentMap:
    scenario, tables = samples.scenario, []
    for agent in sorted(view.agents):
        grid = samples.at_end(view, agent).grid
        assert grid
        label, estimates = agent_tag(agent, scenario.lineup[agent].label)[0], grid.known
        tables.append(SegmentTable(label, agent_style(agent), f"lit{agent}", estimates, grid.pulls))
    standing = samples.at_end(view, view.agents[0])
    assert standing.grid
    truth = SegmentTable(f"★ {odds_noun(scenario)}", "gold", "jackpot", standing.grid.values)
    return SegmentMap(
        f"Estimates by segment{up_to(view)}",
        segment_names(scenario),
        np.argsort(-standing.grid.mix, kind="stable").tolist(),
        scenario.arms,
        partial(_heading, scenario),
        partial(shown_mean, scenario),
        tables,
        sorted(view.agents).index(view.agents[0]),
        truth if view.odds else None,
        -1 if view.fleeting else standing.segment,
    )
