"""The charts of what one agent did with each arm."""

from collections.abc import Callable

import numpy as np

from tui_bandit.charts.axes import Axis, covering, grown
from tui_bandit.charts.beliefs import latest_estimates
from tui_bandit.charts.chart import AnyChart, Chart, Series
from tui_bandit.charts.curves import over_steps, reward_axis, settled, up_to
from tui_bandit.charts.marks import tint_style
from tui_bandit.charts.sampling import Ints, Samples, View
from tui_bandit.charts.segments import segment_map
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import percent
from tui_bandit.display.lines import agent_style
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.units import arm_label, odds_noun, segment_names, shown_mean

_MAX_ESTIMATES, _MAX_SHARES, _MAX_NAMES = 5, 8, 20


def pulls(samples: Samples, view: View) -> Chart:
    scenario, agent = samples.scenario, view.agents[0]
    counts = [samples.pulls(other, view.window[0] - 1, view.end) for other in view.agents]
    most = max(1, int(np.max(counts)))
    top = covering("", 0, most, unit="whole").high if view.complete else grown(max(most, 10))
    series = [Series("bars", np.arange(1, scenario.arms + 1), counts[0], agent_style(agent))]
    best = samples.at_end(view, agent).best if view.odds and not scenario.contextual else None
    y = Axis(0, top, "pulls", "whole")
    return Chart(f"Pulls{up_to(view)}", _arm_axis(scenario, best), y, series)


def choices(samples: Samples, view: View) -> Chart:
    scenario, agent = samples.scenario, view.agents[0]
    ends = view.reached()
    before = min(view.window[0] - 1, view.end)
    counts = np.array([samples.counts(agent, step) for step in [before, *ends.tolist()]])
    columns, arms, explored = np.nonzero(np.diff(counts, axis=0))
    steps, exploring = ends[columns], explored == 1
    # Once exploring fills whole rows, crosses would bury the pulls that exploit.
    sparse = view.horizon[1] - view.horizon[0] <= 4 * view.points
    glyph, style = ("×", "explore") if sparse else ("·", "explore2")
    # A dot at both ends of each sampled stretch, or a steady choice would show gaps.
    firsts = np.append(before, ends)[columns] + 1
    kept = np.append(firsts[~exploring], steps[~exploring]), np.tile(arms[~exploring] + 1, 2)
    series = [
        Series("specks", steps[exploring], arms[exploring] + 1, style, "explore", glyph),
        Series("dots", *kept, agent_style(agent), "exploit"),
    ]
    best = samples.at_end(view, agent).best if view.odds and not scenario.moving else None
    return over_steps(samples, view, "Choices", _arm_axis(scenario, best), series)


def estimates(samples: Samples, view: View) -> AnyChart:
    scenario, agent = samples.scenario, view.agents[0]
    if segment_names(scenario):
        return segment_map(samples, view)
    if scenario.contextual:
        # Over time they would only jump about from one visitor to the next.
        return latest_estimates(samples, view)
    steps, standings = samples.sampled(view, agent)
    arms = _arms_of_note(samples, view, _MAX_ESTIMATES)
    shape = (len(steps), scenario.arms)
    held = np.reshape([np.where(s.tried, s.estimates, np.nan) for s in standings], shape)
    series = _arm_lines(scenario, arms, steps, held, lambda value: shown_mean(scenario, value))
    if view.odds:
        truth = np.reshape([standing.values for standing in standings], shape)
        series += [Series("guide", steps, truth[:, arm], tint_style(arm)) for arm in arms]
        series.append(Series("guide", (), (), "dim", odds_noun(scenario)))
    axis = reward_axis(scenario, "estimate", *(settled(view, line) for line in series))
    return over_steps(samples, view, f"Estimates{_of_all(scenario, arms)}", axis, series)


def share(samples: Samples, view: View) -> Chart:
    scenario, agent = samples.scenario, view.agents[0]
    view = view._replace(log=True)
    steps, arms = view.reached(), _arms_of_note(samples, view, _MAX_SHARES)
    counts = [samples.counts(agent, step) for step in steps.tolist()]
    shares = np.reshape(counts, (len(steps), scenario.arms, 2)).sum(axis=2) / steps[:, None]
    series = _arm_lines(scenario, arms, steps, shares, percent)
    axis = Axis(0, 1, "share of pulls so far", "percent")
    title = f"Share of pulls{_of_all(scenario, arms)}"
    return over_steps(samples, view, title, axis, series)


def _arm_lines(
    scenario: Scenario, arms: list[int], steps: Ints, columns: Floats, shown: Callable[[float], str]
) -> list[Series]:
    """The highest first, since those keep their labels where rows are few."""
    lines = []
    for arm in sorted(arms, key=lambda arm: -np.nansum(columns[-1:, arm])):
        known = ~np.isnan(columns[:, arm])
        values = columns[known, arm]
        reading = shown(values[-1]) if len(values) else ""
        name = scenario.names[arm] if scenario.names else ""
        lines.append(
            Series("line", steps[known], values, agent_style(arm), name, str(arm + 1), (), reading)
        )
    return lines


def _arms_of_note(samples: Samples, view: View, most: int) -> list[int]:
    """The most pulled arms, and the best one. More lines than `most` would be a tangle."""
    standing = samples.at_end(view, view.agents[0])
    has_best = view.odds and not samples.scenario.contextual
    return standing.most_pulled(most, [standing.best] if has_best else [])


def _of_all(scenario: Scenario, arms: list[int]) -> str:
    return f" (top {len(arms)})" if len(arms) < scenario.arms else ""


def _arm_axis(scenario: Scenario, best: int | None) -> Axis:
    named = range(scenario.arms) if scenario.arms <= _MAX_NAMES else ()
    marks = tuple(
        (arm + 1, ("★" if arm == best else "") + arm_label(scenario, arm, 14)) for arm in named
    )
    return Axis(0.5, scenario.arms + 0.5, "arm", "whole", marks=marks, slots=True)
