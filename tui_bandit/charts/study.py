"""The chart of a sweep: a line for each agent against one key, or a heat map against two."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tui_bandit.charts.axes import Axis, Unit, covering
from tui_bandit.charts.chart import Chart, HeatMap, Panel, Series, Side
from tui_bandit.charts.marks import tint_style
from tui_bandit.core.text import number, percent
from tui_bandit.display.lines import agent_glyph, agent_style, with_shape
from tui_bandit.engine.many.standings import Record, Standings
from tui_bandit.numerics.intervals import Interval, interval
from tui_bandit.scenario.sweep import point_label, value_label
from tui_bandit.scenario.units import regret_noun


class Measure(NamedTuple):
    title: str
    noun: str
    of: Callable[[Record], Interval]
    unit: Unit = "number"
    more_is_better: bool = False

    def shown(self, value: float) -> str:
        return percent(value) if self.unit == "percent" else number(value)


def study_chart(standings: Standings, chosen: Record | None = None) -> Chart | HeatMap:
    """With a `chosen` record, as in the app, that one is marked and lines have no bands."""
    if any(len(record.entrant.swept) > 1 for record in standings.agents):
        return _heat_map(standings, chosen)
    return _lines(standings, chosen)


def ranked_measure(standings: Standings) -> Measure:
    """What the agents of each world are ranked by."""
    noun = regret_noun(standings.scenario)
    match standings.scenario.rank_by:
        case "simple-regret":
            return Measure("Mean simple regret", "simple regret", lambda r: r.simple_regret)
        case "stopped-at":
            return Measure("Mean pulls before stopping", "pulls", lambda r: r.stopped_at)
        case "ended-wrong":
            title = "Runs that end wrong"
            return Measure(title, "wrong picks", lambda r: interval(r.losses), "percent")
    if not standings.scenario.shared_bandit:
        return _reward(standings)
    return Measure(f"Mean final {noun}", noun, lambda record: record.regret)


def _reward(standings: Standings) -> Measure:
    def a_step(record: Record) -> Interval:
        scored = record.scenario.score_last or record.scenario.steps
        return Interval(*(end / scored for end in record.reward))

    scenario = standings.agents[0].scenario
    span = f"last {scenario.score_last:,}" if scenario.score_last else f"first {scenario.steps:,}"
    title = "Mean reward" if len(standings.worlds) > 1 else f"Mean reward over the {span} steps"
    return Measure(
        title, "mean reward a step", a_step, "percent" if scenario.rates else "number", True
    )


def _lines(standings: Standings, chosen: Record | None) -> Chart:
    # A study of parameters is of reward, as in Sutton and Barto's figure 2.6.
    classic = len(standings.worlds) == 1 and standings.scenario.rank_by == "regret"
    measure = _reward(standings) if classic else ranked_measure(standings)
    families = standings.families
    keys = list(dict.fromkeys(key for _, key in families if key))
    values = [record.entrant.value for record in standings.agents if record.entrant.key]
    x, places = _value_axis(", ".join(keys), values, standings.scenario.log_x)
    series = []
    for index, ((family, key), records) in enumerate(families.items()):
        style, glyph = agent_style(index), agent_glyph(index)
        if not key:
            series.append(Series("guide", x.limits, measure.of(records[0]).mean, style, family))
            continue
        records = sorted(records, key=lambda record: record.entrant.value)
        at = [places[record.entrant.value] for record in records]
        mean, low, high = np.array(list(map(measure.of, records))).T
        if chosen is None:
            series.append(Series("band", at, low, tint_style(index), top=high))
        label = f"{family} by {key}" if len(keys) > 1 else family
        series += [Series("line", at, mean, style), Series("marks", at, mean, style, label, glyph)]
        if chosen in records:
            point = slice(records.index(chosen), records.index(chosen) + 1)
            lit = with_shape((glyph, "black on jackpot"), index)[1]
            series.append(Series("marks", at[point], mean[point], lit, "", glyph))
    y = covering(measure.noun, *(s.y for s in series if s.kind != "band"), unit=measure.unit)
    return Chart(
        f"{measure.title}, by {x.label}" if len(keys) == 1 else measure.title, x, y, series
    )


def _value_axis(label: str, given: Iterable[float], log: bool) -> tuple[Axis, dict[float, float]]:
    """An axis for swept values, and the place of each on it."""
    values = sorted(set(given))
    first, last = values[0], values[-1]
    even = bool(np.allclose(np.diff(np.array(values, dtype=float), 2), 0))
    log = first > 0 and (log or (last >= 8 * first and not even))
    # Values such as 0, 1, 10 and 100 suit neither kind of axis, so they are spaced equally.
    equal = len(values) == 1 or not (log or even or last - first <= 16 * min(np.diff(values)))
    places = {value: float(index if equal else value) for index, value in enumerate(values)}
    marks = tuple((places[value], value_label(value)) for value in values)
    axis = Axis(places[first], places[last], label, log=log and not equal, marks=marks)
    return axis, places


def _heat_map(standings: Standings, chosen: Record | None) -> HeatMap:
    """A panel for each agent, and for each value of any key beyond its first two."""
    measure = ranked_measure(standings)
    groups: dict[tuple[str, str], list[Record]] = {}
    for record in standings.agents:
        others = dict(list(record.entrant.swept.items())[2:])
        groups.setdefault((record.entrant.family, point_label(others)), []).append(record)
    panels = [
        _panel(" ".join(names).strip(), records, measure, chosen)
        for names, records in groups.items()
    ]
    values = np.concatenate([panel.values.ravel() for panel in panels])
    limits = float(values.min()), float(values.max())
    return HeatMap(
        measure.title, measure.noun, panels, limits, measure.shown, measure.more_is_better
    )


def _panel(label: str, records: Sequence[Record], measure: Measure, chosen: Record | None) -> Panel:
    # The last key goes across, so that agents with only that one line up with the rest.
    keys = ["", "", *list(records[0].entrant.swept)[:2]][-2:]
    sides = [sorted({record.entrant.swept.get(key, 0) for record in records}) for key in keys]
    values, marked = np.zeros(tuple(map(len, sides))), None
    for record in records:
        row, column = (
            side.index(record.entrant.swept.get(key, 0))
            for key, side in zip(keys, sides, strict=True)
        )
        values[row, column] = measure.of(record).mean
        marked = (row, column) if record is chosen else marked
    y, x = (
        Side(key, [value_label(value) if key else "" for value in side])
        for key, side in zip(keys, sides, strict=True)
    )
    return Panel(label, x, y, values, marked)
