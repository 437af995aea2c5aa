"""The charts of a run that have a line for each agent."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from tui_bandit.charts.axes import Axis, covering, grown, round_up, step_axis
from tui_bandit.charts.chart import Chart, Series
from tui_bandit.charts.marks import change_marks, lead_shade
from tui_bandit.charts.sampling import Ints, Samples, View
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import number
from tui_bandit.display.lines import agent_glyph, agent_style
from tui_bandit.engine.single.history import History
from tui_bandit.scenario.model import Scenario
from tui_bandit.scenario.units import mean_noun, shown_mean, yardstick

_REGRET_TOPS = (1, 1.5, 2, 3, 4, 6, 8)  # close together, so that the lines fill the few rows

Curve = Callable[[History, int, Ints], Floats]  # an agent's values at some steps


def win_rate(samples: Samples, view: View) -> Chart:
    title = f"{mean_noun(samples.scenario).capitalize()} so far"
    return _average(samples, view, title, view.window[1])._replace(scoreboard=True)


def recent(samples: Samples, view: View) -> Chart:
    span = recent_span(samples.scenario)
    title = f"{mean_noun(samples.scenario).capitalize()}, last {span:,}"
    return _average(samples, view, title, span)


def recent_span(scenario: Scenario) -> int:
    """Short enough to show a change soon after it, and long enough not to be all noise."""
    between_changes = next(iter(scenario.new_dynamics().switches()), scenario.steps)
    return round(round_up(max(10, min(scenario.steps / 10, between_changes / 5))))


def regret(samples: Samples, view: View) -> Chart:
    def curve(history: History, agent: int, steps: Ints) -> Floats:
        return np.asarray(history.regrets[agent, steps], dtype=float)

    latest = [samples.at_end(view, agent).regret for agent in view.agents]
    series = _lines(samples, view, curve, latest, lambda _, value: number(value))
    title = "Regret so far"
    if samples.scenario.moving and view.odds:
        title = f"Regret against {yardstick(samples.scenario)}"
        for agent in view.agents:
            steps, standings = samples.sampled(view, agent)
            fixed = [standing.fixed_regret for standing in standings]
            series.append(Series("guide", steps, fixed, agent_style(agent)))
        series.append(Series("guide", (), (), "dim", "against the best fixed arm"))
    start = [0] if view.window[0] == 1 else []
    axis = covering("regret", start, *(line.y for line in series))
    if start and not view.complete:
        top = round_up(max(axis.high, 0), _REGRET_TOPS)
        axis = Axis(-grown(-axis.low) if axis.low < 0 else 0, top, "regret")
    return over_steps(samples, view, title, axis, series)


def over_steps(samples: Samples, view: View, title: str, axis: Axis, series: list[Series]) -> Chart:
    if view.odds:
        series = series + change_marks(samples.scenario, (view.window[0], view.end))
    return Chart(title + up_to(view), step_axis(view.horizon, view.log), axis, series)


def up_to(view: View) -> str:
    """For a title, where a zoom ends before the step that the rest of the screen shows."""
    return f", at step {view.end:,}" if view.end < view.frame.step else ""


def reward_axis(scenario: Scenario, label: str, *values: ArrayLike) -> Axis:
    return covering(label, *values, unit="percent" if scenario.rates else "number", parts=12)


def settled(view: View, series: Series) -> Floats:
    """A line without its first few steps, which swing too wildly to set the scale."""
    skipped = 1 / 5 if view.squat else 1 / 10
    start = view.horizon[1] * skipped if view.horizon[1] > 30 and not view.log else 0
    steps = np.asarray(series.x)
    return np.asarray(np.broadcast_to(series.y, steps.shape)[steps >= min(view.end, start)])


def _average(samples: Samples, view: View, title: str, span: int) -> Chart:
    """The average reward of the last `span` steps."""
    scenario = samples.scenario

    def curve(history: History, agent: int, steps: Ints) -> Floats:
        totals, before = history.rewards[agent], np.maximum(0, steps - span)
        return np.asarray((totals[steps].astype(float) - totals[before]) / (steps - before))

    # The history's totals are rounded, so the latest values come from the standings.
    before = max(0, view.end - span)
    latest = [
        (samples.at_end(view, agent).reward - float(samples.history.rewards[agent, before]))
        / max(1, view.end - before)
        for agent in view.agents
    ]
    series = _lines(samples, view, curve, latest, shown_mean) + _best(samples, view, span)
    values = [settled(view, line) for line in series if line.kind != "band"]
    # A few pulls say nothing yet of where the lines will go.
    whole = [0, 1] if scenario.rates and view.end <= 30 and not view.complete else []
    axis = reward_axis(scenario, mean_noun(scenario), whole, *values)
    return over_steps(samples, view, title, axis, series)


def _best(samples: Samples, view: View, span: int) -> list[Series]:
    """What always pulling the best arm would average."""
    scenario, agent = samples.scenario, view.agents[0]
    if not (view.odds and scenario.shared_bandit):
        return []
    steps: ArrayLike = view.horizon
    standing = view.frame.standings[agent]
    if standing.grid and scenario.segments:
        return _best_by_segment(scenario, view, scenario.segments.mix, standing.grid.values)
    if scenario.labelled_rows or (scenario.contextual and view.end < view.window[0]):
        return []  # every row has a right answer
    best = np.full(2, standing.values.max())
    if scenario.moving and view.end >= view.window[0]:
        steps, standings = samples.sampled(view, agent)
        totals = np.array([standing.possible for standing in standings])
        before = np.maximum(0, steps - span)
        earlier = np.interp(before, [0, *steps], [0, *totals])
        best = (totals - earlier) / (steps - before)
    reading = f"best {shown_mean(scenario, best[-1])}"
    return [Series("guide", steps, best, "gold2", reading=reading)]


def _best_by_segment(scenario: Scenario, view: View, mix: Floats, values: Floats) -> list[Series]:
    """What each segment's best arm would average, and the best one arm for everyone."""
    each, one = float(mix @ values.max(axis=1)), float((mix @ values).max())
    levels = {"best for each": (each, "gold2"), "best for all": (one, "dim")}
    if np.isclose(each, one):
        levels = {"best": (each, "gold2")}
    return [
        Series(
            "guide",
            view.horizon,
            [level] * 2,
            style,
            reading=f"{name} {shown_mean(scenario, level)}",
        )
        for name, (level, style) in levels.items()
    ]


def _lines(
    samples: Samples,
    view: View,
    curve: Curve,
    latest: list[float],
    shown: Callable[[Scenario, float], str],
) -> list[Series]:
    """The agents' lines, the lead between two, and the ghost of the run before a change."""
    steps, scenario = view.reached(), samples.scenario
    values = partial(curve, samples.history)
    lines = [
        Series(
            "line",
            steps,
            values(agent, steps),
            agent_style(agent),
            scenario.lineup[agent].label,
            agent_glyph(agent),
            reading=shown(scenario, value) if len(steps) else "",
        )
        for agent, value in zip(view.agents, latest, strict=True)
    ]
    lines += lead_shade(lines)
    if view.ghost:
        label, history, only = view.ghost
        played = steps[steps <= history.length]
        agents = range(len(history.scenario.lineup)) if only is None else [only]
        for agent in agents:
            before = curve(history, agent, played)
            level = len(agents) == 1 and 0 < len(played) == len(steps)
            reading = shown(history.scenario, before[-1]) if level else ""
            name = label if agent == agents[0] else ""
            lines.append(Series("ghost", played, before, agent_style(agent), name, reading=reading))
    return lines
