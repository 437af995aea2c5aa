"""The charts of many runs."""

from collections.abc import Sequence

import numpy as np

from tui_bandit.bandits.rewards import Gaussian
from tui_bandit.charts.axes import Axis, Window, covering, step_axis
from tui_bandit.charts.chart import Chart, Series
from tui_bandit.charts.marks import change_marks, lead_shade, tint_style
from tui_bandit.core.limits import MAX_SHOWN_AGENTS
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import number, percent
from tui_bandit.display.lines import agent_glyph, agent_style
from tui_bandit.engine.many.standings import Record, Standings
from tui_bandit.numerics.divergences import kl
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.units import regret_noun, yardstick

CURVES = ("regret", "reward", "optimal")


def chart_names(scenario: Scenario) -> tuple[str, ...]:
    return (*(["study"] if scenario.sweep else []), *CURVES, "spread", "quantiles")


def curve_chart(
    standings: Standings,
    name: str,
    agents: Sequence[int],
    window: Window,
    points: int = 1000,
    focus: int | None = None,
) -> Chart:
    """With fewer `points` than steps, each point of a noisy curve averages those near it.

    With an agent in `focus` only that one has a band, since a terminal cannot blend several.
    """
    records = {agent: standings.agents[agent] for agent in agents}
    first, *others = records.values()
    scenario, across = first.scenario, step_axis(window, standings.scenario.log_x)
    rate = name == "optimal" or (name == "reward" and scenario.rates)
    lines, bands = [], []
    for agent, record in records.items():
        x, middle, low, high = _curve(record, name, across, points)
        style, glyph = agent_style(agent), agent_glyph(agent)
        if focus in (None, agent):
            bands.append(Series("band", x, low, tint_style(agent), top=high))
        reading = (percent if rate else number)(middle[-1])
        lines.append(Series("line", x, middle, style, record.entrant.label, glyph, reading=reading))
    series, values = [*lines, *bands], [line.y for line in lines]
    one_world = all(record.entrant.world == first.entrant.world for record in others)
    if one_world:
        shade = [] if name == "quantiles" else lead_shade(lines)
        series = [*lines, *shade, *bands, *change_marks(scenario, window)]
    noun, origin = regret_noun(scenario), [0] if window[0] == 1 else []
    if name == "optimal":
        title = "Optimal pulls at each step"
        axis = covering("share of runs", 0, *values, unit="percent")
    elif name == "reward":
        title = "Mean reward at each step"
        axis = covering("reward", *values, unit="percent" if rate else "number")
    elif name == "quantiles":
        title = f"Median {noun} so far, and the middle 80% of runs"
        axis = covering(noun, origin, *values, *(band.top for band in bands))
    else:
        against = f", against {yardstick(scenario)}" if scenario.moving else ""
        title, axis = f"Mean {noun} so far{against}", covering(noun, origin, *values)
        constant = lai_robbins(scenario) if one_world else None
        if constant and constant * np.log(window[1]) <= 1.5 * axis.high:
            bound = constant * np.log(x)
            series.append(Series("guide", x, bound, "dim", "Lai–Robbins (asymptotic)"))
    return Chart(title, across, axis, series)


def _curve(record: Record, name: str, across: Axis, points: int) -> Floats:
    """Four rows: the steps on show, the curve, and the two edges of its band."""
    if name == "quantiles":
        known, quantiles = record.regret_quantiles(0.5, 0.1, 0.9)
        ends = np.clip(across.limits, known[0], known[-1])
        steps = np.union1d(known[(known > ends[0]) & (known < ends[1])], ends)
        return np.array([steps, *(np.interp(steps, known, row) for row in quantiles)])
    # One sample beyond each end, so that a line reaches the edge of the window.
    first = np.searchsorted(record.steps, across.low, "right")
    shown = slice(max(0, first - 1), np.searchsorted(record.steps, across.high) + 1)
    rows = np.array([record.steps, *record.curve(name)])[:, shown]
    if name == "regret":
        return rows
    slots = np.floor(across.place(rows[0]) * points)
    starts, sizes = np.unique(slots, return_index=True, return_counts=True)[1:]
    return np.asarray(np.add.reduceat(rows, starts, axis=1) / sizes)


def spread_chart(standings: Standings, agents: Sequence[int], bins: int = 40) -> Chart:
    """How final regret varies from run to run: bars for one agent, outlines for several."""
    scenario = standings.scenario
    x = covering(regret_noun(scenario), 0, [record.regrets.max() for record in standings.agents])
    edges = np.linspace(*x.limits, bins + 1)
    middles, series = (edges[:-1] + edges[1:]) / 2, []

    def shares(record: Record) -> Floats:
        counts = np.histogram(record.regrets.clip(*x.limits), edges)[0]
        return np.asarray(counts / standings.runs)

    for agent in agents:
        record, style = standings.agents[agent], agent_style(agent)
        line = Series(
            "line", middles, shares(record), style, record.entrant.label, agent_glyph(agent)
        )
        series.append(line if len(agents) > 1 else Series("bars", middles, line.y, style))
    # Charts that stand side by side have one scale.
    neighbours = map(shares, standings.agents[:MAX_SHOWN_AGENTS])
    y = covering("share of runs", 0, *(line.y for line in series), *neighbours, unit="percent")
    chart = Chart(f"Spread of final {regret_noun(scenario)}", x, y, series)
    if len(agents) > 1:
        return chart
    if scenario.run <= standings.runs:
        watched = record.regrets[scenario.run - 1]
        series.append(Series("marks", [watched], [y.high], "gold", f"run #{scenario.run}", "▼"))
    return chart._replace(title=f"Final {regret_noun(scenario)}")


def lai_robbins(scenario: Scenario) -> float | None:
    """C in the bound C·ln t, which no consistent policy's regret stays under as t grows.

    It belongs to one fixed set of means: averaged over drawn ones, it is infinite. It is worked
    out for wins and losses, and for normal noise.
    """
    if not scenario.means or scenario.moving:
        return None
    bandit = scenario.new_bandit()
    values = bandit.means * bandit.payouts
    best = float(values.max())
    gaps = best - values
    if scenario.wins:
        divergences = np.array(list(map(kl, bandit.means, best / bandit.payouts)))
    elif isinstance(bandit, Gaussian) and bandit.sds.all():
        divergences = (gaps / bandit.sds) ** 2 / 2
    else:
        return None
    worse = (gaps > 0) & (divergences > 0)
    return float((gaps[worse] / divergences[worse]).sum()) or None
