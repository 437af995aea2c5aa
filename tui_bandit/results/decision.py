"""What users' files say about each variant, before any plan is tried: as values and as text."""

import csv
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TextIO

import numpy as np

from tui_bandit.charts.axes import Axis
from tui_bandit.charts.densities import Density, density_lines
from tui_bandit.core.text import chance, number, signed_percent, spreadsheet_safe
from tui_bandit.display.lines import Line, abridged, paragraph, plain
from tui_bandit.inference.posterior import quantiles
from tui_bandit.results.frames import frame_of
from tui_bandit.results.segments import (
    SegmentAdvice,
    gain_sentence,
    segment_advice,
    segment_lines,
    segment_results,
)
from tui_bandit.results.tables import fitted_table
from tui_bandit.scenario.model import Scenario

_MAX_DENSITIES = 8


class Variant(NamedTuple):
    """Whatever the file does not say is None."""

    name: str
    trials: int | None
    successes: float | None  # of a reward table, the column's total
    revenue: float | None
    mean: float | None  # the rate of conversion, or else the mean amount
    chance_best: float | None
    # What the decision is about, compared within periods where need be, and its 95% interval.
    estimate: float | None
    low: float | None
    high: float | None


class Lift(NamedTuple):
    mean: float
    low: float
    high: float
    variant: str
    control: str


class Advice(NamedTuple):
    leader: str
    ship: str | None
    reason: str
    lift: Lift | None
    more_visitors: int | None
    by_segment: SegmentAdvice | None = None


class DataResult:
    """The results of `read_data`."""

    def __init__(self, scenario: Scenario) -> None:
        evidence, found = scenario.evidence, scenario.decision
        assert evidence and found
        self.scenario, self._evidence, self._found = scenario, evidence, found
        self._names = names = scenario.names or evidence.names
        self.notes = [*evidence.notes, *found.notes]
        self.arms = self._variants()
        lift = found.lift and Lift(*found.lift[1:], names[found.lift.arm], names[found.control])
        leader = names[found.leader]
        ship = leader if found.ship else None
        self.segments = segment_results(evidence, found.serving, names) if found.serving else []
        by_segment = found.serving and segment_advice(found.serving, self.segments)
        self.decision = Advice(leader, ship, found.reason, lift, found.more_visitors, by_segment)

    def _variants(self) -> list[Variant]:
        evidence, found = self._evidence, self._found
        columns: dict[str, Any] = {"name": self._names, "mean": evidence.means}
        if evidence.table is not None:
            totals = evidence.table.sum(axis=0)
            trials = np.full(len(totals), len(evidence.table))
            whole = totals.astype(int if evidence.measure.conversions else float)
            columns |= {"trials": trials.tolist(), "successes": whole.tolist()}
        elif rows := evidence.labelled:  # what always giving that answer would win
            totals = np.bincount(rows.labels)
            columns |= {"trials": [len(rows.labels)] * len(totals), "successes": totals.tolist()}
            columns["mean"] = (totals / len(rows.labels)).tolist()
        elif sums := evidence.sums:
            totals = (sums.wins if evidence.measure.conversions else sums.total).sum(axis=0)
            trials = sums.trials.sum(axis=0)
            columns |= {key: getattr(evidence, key) for key in ("trials", "successes", "revenue")}
        if found.posterior and found.values is not None and found.chances is not None:
            low, high = quantiles(found.values, 0.025, 0.975)
            if evidence.measure.conversions and (found.posterior.means >= 0).all():
                low = low.clip(0)  # the widened tails of revenue can reach below it
            estimates: dict[str, Any] = {
                "mean": totals / trials.clip(1),
                "estimate": found.estimates,
            }
            for key, values in {**estimates, "low": low, "high": high}.items():
                pairs = zip(np.ravel(values).tolist(), trials, strict=True)
                columns[key] = [value if tested else None for value, tested in pairs]
            columns["chance_best"] = found.chances.tolist()
        blank = [None] * len(self._names)
        return list(map(Variant, *(columns.get(key) or blank for key in Variant._fields)))

    def to_dict(self) -> dict[str, Any]:
        """What `data --format json` prints."""
        lift, decision, segments = self.decision.lift, self.decision._asdict(), {}
        if by_segment := decision.pop("by_segment"):
            decision["by_segment"] = by_segment.to_dict()
            segments["segments"] = [segment.to_dict() for segment in self.segments]
        return {
            "arms": [variant._asdict() for variant in self.arms],
            **segments,
            "decision": decision | {"lift": lift and lift._asdict()},
            "notes": self.notes,
        }

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each variant."""
        return frame_of([dict(zip(Variant._fields, zip(*self.arms, strict=True), strict=True))])

    def write_csv(self, file: TextIO) -> None:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(Variant._fields)
        writer.writerows(arm._replace(name=spreadsheet_safe(arm.name)) for arm in self.arms)

    def __repr__(self) -> str:
        return "\n".join(plain(line).rstrip() for line in self.lines(80))

    def lines(self, width: int) -> Iterator[Line]:
        """What `data` prints."""
        for note in self.notes:
            yield from paragraph(note, width, "dim")
        yield from [[], *self.table_lines(width), []]
        if picture := self.picture(width, 12):
            yield from [*picture, []]
        if by_segment := self.segment_lines(width):
            yield from [*by_segment, []]
        yield from paragraph(self.decision.reason, width, "gold bold")
        for sentence in self.answers():
            yield from paragraph(sentence, width)

    def answers(self) -> list[str]:
        """The lift, and how long it would take to be sure."""
        sentences = []
        if self._found.serving and self._apart:
            sentences.append(gain_sentence(self._found.serving, self._names))
        elif (lift := self.decision.lift) and not self._found.withheld:
            mean, low, high = map(signed_percent, lift[:3])
            sentences.append(
                f"Lift of {lift.variant} over {lift.control}: {mean}, "
                f"with a 95% interval from {low} to {high}."
            )
        pair = f"between {self.decision.leader} and {self._names[self._found.rival]}"
        if more := self.decision.more_visitors:
            gap = "a gap of 1%" if self._found.level else "the gap"
            sentences.append(f"About {more:,} more visitors would settle {gap} {pair}.")
        elif self._found.level:
            sentences.append(f"A gap of 1% {pair} would most likely have shown by now.")
        return sentences

    @property
    def _apart(self) -> bool:
        return bool(self._found.serving and self._found.serving.worth_it)

    def segment_lines(self, width: int, most: int = 10) -> list[Line]:
        """Each variant in each of the largest segments."""
        if not (serving := self._found.serving):
            return []
        arms = list(dict.fromkeys([*serving.best[:most].tolist(), *self._leading(_MAX_DENSITIES)]))
        show = _rate if self._is_rate else _amount
        return segment_lines(self.segments, arms, show, self._apart, width, most)

    def _leading(self, most: int) -> list[int]:
        """In the file's order, the leader, the control and the likeliest others."""
        found = self._found
        ranks = [arm.mean or 0 if arm.chance_best is None else arm.chance_best for arm in self.arms]
        order = sorted(range(len(ranks)), key=ranks.__getitem__, reverse=True)
        return sorted(list(dict.fromkeys([found.leader, found.control, *order]))[:most])

    def table_lines(self, width: int, most: int = 1000) -> list[Line]:
        """As many columns as fit."""
        evidence, arms = self._evidence, [self.arms[arm] for arm in self._leading(most)]
        rates = evidence.measure.conversions or (bool(evidence.means) and self.scenario.wins)
        judged = _rate if self._is_rate else _amount
        adjusted = any(
            arm.trials
            and arm.estimate
            and not np.isclose(arm.estimate, [arm.mean or 0, (arm.revenue or 0) / arm.trials]).any()
            for arm in arms
        )
        formats: dict[str, tuple[str, Callable[[Variant], str]]] = {
            "visitors" if evidence.sums else "steps": ("trials", lambda arm: f"{arm.trials:,}"),
            "conversions" if rates else "total": (
                "successes",
                lambda arm: number(arm.successes or 0),
            ),
            "revenue": ("revenue", lambda arm: f"{arm.revenue:,.2f}"),
            "rate" if rates else "mean": (
                "mean",
                lambda arm: (_rate if rates else _amount)(arm.mean or 0),
            ),
            "a visitor": ("revenue", lambda arm: _amount((arm.revenue or 0) / (arm.trials or 1))),
            "adjusted": ("estimate" if adjusted else "", lambda arm: judged(arm.estimate or 0)),
            "chance best": (
                "chance_best",
                lambda arm: chance(arm.chance_best or 0) if arm.trials else "untested",
            ),
            "95% interval": (
                "low",
                lambda arm: f"{judged(arm.low or 0)} to {judged(arm.high or 0)}",
            ),
        }
        if rates and (evidence.measure.goal != "higher" or self._found.lower):
            own = abridged(evidence.measure.name, 14) or "outcomes"
            formats = {own if key == "conversions" else key: how for key, how in formats.items()}
        if evidence.labelled:
            formats = {"rows": formats["conversions"], "share": formats["rate"]}
        columns = {
            "variant": [
                ("label" if evidence.labelled else "variant", "dim"),
                *((abridged(arm.name, width // 3), "text bold") for arm in arms),
            ]
        }
        for title, (field, show) in formats.items():
            known = [getattr(arm, field, None) is not None for arm in arms]
            if any(known):
                cells = (
                    show(arm) if there else "–" for arm, there in zip(arms, known, strict=True)
                )
                columns[title] = [(title, "dim"), *((cell, "text") for cell in cells)]
        lines = fitted_table(columns, ("95% interval", "revenue", "conversions", "rate"), width)
        left = len(self.arms) - len(arms)
        return [*lines, [(f"and {left:,} more", "dim")]] if left else lines

    @property
    def _is_rate(self) -> bool:
        return self._found.rates and not (
            self._evidence.prices or self.scenario.given.get("payouts")
        )

    def picture(self, width: int, height: int) -> list[Line]:
        """The posteriors, in `height` lines at most."""
        found, measure = self._found, self._evidence.measure
        if found.values is None or height < 4:
            return []
        arms = [
            arm for arm in self._leading(min(_MAX_DENSITIES, height - 2)) if self.arms[arm].trials
        ]
        ends = quantiles(found.values[:, arms], 0.004, 0.996)
        low = max(0, ends[0].min()) if measure.conversions else ends[0].min()
        noun = "rate" if self._is_rate else "revenue a visitor" if measure.conversions else "mean"
        axis = Axis(low, ends[1].max(), noun, "percent" if self._is_rate else "number")
        densities = [
            Density(
                self._names[arm],
                found.values[:, arm],
                arm == found.leader and not (found.withheld or self._apart),
            )
            for arm in arms
        ]
        better = "lower" if found.lower else "higher"
        aside = f"  {better} is better" if self.scenario.goal or measure.goal else ""
        title = [(f"Where each true {noun} may lie", "text bold"), (aside, "dim")]
        return [title, *density_lines(densities, axis, width, height - 1)]


def _rate(rate: float) -> str:
    return f"{number(100 * rate, 2)}%" if 0 < rate < 0.001 else f"{rate:.2%}"


def _amount(amount: float) -> str:
    return f"{amount:,.2f}" if 1 <= abs(amount) < 1000 else number(amount)
