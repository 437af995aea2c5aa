"""The one place that says which variant leads, and whether the data supports shipping it."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_bandit.core.errors import InputError, unknown
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import chance, listed
from tui_bandit.inference import split
from tui_bandit.inference.evidence import LOWER_BY_NAME, Evidence, LabelledRows, Question, Sums
from tui_bandit.inference.labels import linear_accuracy
from tui_bandit.inference.objections import objection_to, uniformity
from tui_bandit.inference.periods import within_periods
from tui_bandit.inference.posterior import Posterior, posterior, quantiles
from tui_bandit.inference.reward_table import table_sums
from tui_bandit.inference.segments import Serving, advice, serving

CONVINCING = 0.95
_SECOND_LOOK = 0.98  # at conversions alone, which is a second chance to be fooled
_CONTROLS = ("control", "ctrl", "baseline", "original", "current", "old", "holdout", "placebo")
_SETTLED = 1.645 + 0.842  # standard errors for a gap to be convincing four times out of five
_ROWS_TO_FIT = 100  # with fewer, the accuracy of a fit is mostly luck
_NAMED = 20  # variants in a note
_ALIKE = "The data does not support serving segments differently."
_SMALLEST_GAP = 0.01  # of the mean; settling a smaller one is seldom worth the traffic


class Lift(NamedTuple):
    """How far `arm` lies above the control, as a fraction of it, with a 95% interval."""

    arm: int
    mean: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Decision:
    leader: int
    reason: str
    control: int
    lower: bool  # whether lower is better
    ship: bool = False
    withheld: bool = False  # whether no advice can be given, however the chances stand
    lift: Lift | None = None
    more_visitors: int | None = None
    rival: int = 0  # the arm that those visitors would tell from the leader
    level: bool = False  # whether their gap is so small that those visitors are for one of 1%
    chances: Floats | None = None  # of being best
    posterior: Posterior | None = None  # of a rate, or of an amount for each visitor
    rates: bool = False  # whether it is of a rate
    values: Floats | None = None  # its draws, times the prices if there are any
    estimates: Floats | None = None  # its means as observed, likewise
    notes: tuple[str, ...] = ()
    serving: Serving | None = None  # where there are segments


@lru_cache(4)
def decide(evidence: Evidence, question: Question) -> Decision:
    names, measure, goal = question.names, evidence.measure, question.goal or evidence.measure.goal
    control, lower = _control(question), goal == "lower"
    sign = -1 if lower else 1
    if evidence.means:
        leader = int((sign * np.array(evidence.means) * (question.payouts or 1)).argmax())
        reason = (
            f"{names[leader]} has the best mean. Without visitors, nothing says how sure that is."
        )
        return Decision(leader, reason, control, lower)

    if evidence.labelled:
        return _on_labels(evidence.labelled, names)

    sums, clusters = evidence.sums, evidence.clusters
    if sums is None:
        assert evidence.table is not None
        sums, clusters = table_sums(evidence.table)
    trials = sums.trials.sum(axis=0)
    # Together, periods and segments may be too thin to show what either does alone.
    cells = sums.trials.reshape(-1, len(evidence.segments) or 1, len(trials))
    margins = (cells.sum(axis=0), cells.sum(axis=1)) if evidence.segments else ()
    ramped = any(map(split.changed, (sums.trials, *margins)))
    prices = np.array(question.payouts or evidence.prices or 1.0)
    rates = not measure.amounts or bool(question.payouts)

    def believe(sums: Sums, rates: bool) -> Posterior:
        return posterior(sums, clusters, within_periods(sums) if ramped else None, rates=rates)

    belief = believe(sums.conversions() if rates else sums, rates)
    values = belief.draws * prices
    chances, caveat = _chances(sign * values, trials), ""
    if measure.spread_assumed and not rates and not lower:
        caveat = "The file does not show how orders vary, so this allows for their varying widely."
        converting = believe(sums.conversions(), True)
        by_rate = _chances(converting.draws, trials)
        by_revenue = _chances(converting.draws * evidence.payouts, trials)
        if chances.max() < CONVINCING and np.minimum(by_rate, by_revenue).max() >= _SECOND_LOOK:
            belief, values, chances, rates = converting, converting.draws, by_rate, True
            caveat = "That rests on conversions, since the file does not show how orders vary."

    # An arm with less data than the prior has may be best, but it does not lead.
    tested = (belief.sizes >= belief.prior_size) | (chances >= CONVINCING)
    leader = int(np.where(tested | ~tested.any(), chances, -1).argmax())
    uniform = uniformity(belief.means[trials > 0], every_win_alike=rates and np.ptp(prices) == 0)
    objection = objection_to(evidence, question, sums, leader, ramped) or uniform
    ship = not objection and chances[leader] >= CONVINCING
    others = (trials > 0) & (np.arange(len(names)) != leader)
    rival = int(np.where(others, chances, -1).argmax())
    if ship:
        likely = chance(chances[leader])
        reason = f"{names[leader]} is very likely best ({likely}): you could ship it."
    else:
        standing = _standing(names, chances, belief.means * prices, leader, rival)
        reason = f"The variants are too close to call: {standing}."
    reason, apart = f"{reason} {caveat}".strip(), None
    if evidence.segments:
        apart = serving(evidence.segments, belief, sign * prices, rates=rates)
        apart = apart._replace(worth_it=apart.worth_it and not objection)
        ship = ship and not apart.worth_it
        reason = advice(apart, names) if apart.worth_it else f"{reason} {_ALIKE}"
    notes = _notes(question, belief, trials, ramped=ramped, lower=lower)
    more, level = None, False
    if not (ship or objection or (apart and apart.worth_it)):
        more, level = _more_visitors(values, belief, trials, chances, [leader, rival])
    return Decision(
        leader,
        objection or reason,
        control,
        lower,
        bool(ship),
        bool(objection),
        None if uniform else _lift(values, trials, control, leader, sign),
        more,
        rival,
        level,
        chances,
        belief,
        rates,
        values,
        belief.means * prices,
        notes,
        apart,
    )


def _on_labels(rows: LabelledRows, names: tuple[str, ...]) -> Decision:
    shares = np.bincount(rows.labels) / len(rows.labels)
    leader = int(shares.argmax())
    reason = f"Always answering {names[leader]} gets {shares[leader]:.0%} of the rows right."
    if len(rows.labels) >= _ROWS_TO_FIT:
        fitted = f"{linear_accuracy(rows):.0%}"
        reason += f" A linear fit that is told the labels gets {fitted} of new rows right."
    return Decision(leader, reason, leader, lower=False)


def _control(question: Question) -> int:
    names = [name.casefold() for name in question.names]
    if question.control:
        if question.control.casefold() not in names:
            raise InputError(unknown("variant", question.control, question.names[:20]), "control")
        return names.index(question.control.casefold())
    words = ["".join(c if c.isalpha() else " " for c in name).split() for name in names]
    named = (arm for word in _CONTROLS for arm in range(len(names)) if word in words[arm])
    return next(named, 0)


def _chances(values: Floats, trials: Floats) -> Floats:
    best = np.where(trials > 0, values, -np.inf).argmax(axis=1)
    return np.bincount(best, minlength=len(trials)) / len(values)


def _notes(
    question: Question, belief: Posterior, trials: Floats, *, ramped: bool, lower: bool
) -> tuple[str, ...]:
    names, notes = question.names, []
    if ramped:
        notes.append("The split changed, so variants are compared within each period or segment.")
    if lower:
        notes.append("Lower is better." if question.goal else LOWER_BY_NAME)
    if untested := [names[arm] for arm in np.flatnonzero(trials == 0)]:
        notes.append(f"Untested, and so left out of the contest: {listed(untested, _NAMED)}.")
    if thin := [names[arm] for arm in np.flatnonzero((trials > 0) & belief.borrowed)]:
        notes.append(
            "Too few visitors to judge alone, so the interval leans on the whole file: "
            f"{listed(thin, _NAMED)}."
        )
    return tuple(notes)


def _standing(
    names: tuple[str, ...], chances: Floats, means: Floats, leader: int, rival: int
) -> str:
    ahead, other = names[leader], names[rival]
    if chances[leader] < chances[rival]:
        return f"{other} has too few visitors to judge, and of the rest {ahead} leads"
    if means[leader] == means[rival]:
        return f"{listed([names[arm] for arm in sorted((leader, rival))])} are level"
    return f"{ahead} leads, {chance(chances[leader])} likely to be best"


def _lift(values: Floats, trials: Floats, control: int, leader: int, sign: int) -> Lift | None:
    means = values.mean(axis=0)
    others = np.where(trials > 0, sign * means, -np.inf)
    others[control] = -np.inf
    arm, base = int(others.argmax()) if leader == control else leader, values[:, control]
    # A share of something that may be zero means nothing.
    if not trials[control] or others[arm] == -np.inf or (base * means[control] <= 0).mean() > 0.025:
        return None
    low, middle, high = quantiles(
        (values[:, arm] - base) / np.abs(base).clip(1e-150), 0.025, 0.5, 0.975
    )
    return Lift(arm, float(middle), float(low), float(high))


def _more_visitors(
    values: Floats, belief: Posterior, trials: Floats, chances: Floats, pair: list[int]
) -> tuple[int | None, bool]:
    """Split evenly among the variants still in the running, if the gap is what it seems."""
    means = quantiles(values[:, pair], 0.5)[0]
    gap = max(abs(means[0] - means[1]), _SMALLEST_GAP * abs(means[0]))
    known = (trials * (1 + belief.prior_size / belief.sizes.clip(1e-9)))[pair]
    prices = np.abs(values[:, pair]).mean(axis=0) / np.abs(belief.draws[:, pair]).mean(axis=0)
    variances = belief.variances[pair] * prices**2 * (trials / belief.sizes.clip(1e-9))[pair]
    variances *= 1 - max(0.0, np.atleast_2d(np.corrcoef(values[:, pair].T))[0, 1])
    more = np.geomspace(1, 1e13, 1000)
    enough = (variances / (known + more[:, None])).sum(axis=1) <= (gap / _SETTLED) ** 2
    level = bool(gap > abs(means[0] - means[1]))
    if enough[0] or not enough.any():
        return None, level and bool(enough[0])
    visitors = more[enough.argmax()] * max(2, np.count_nonzero(chances >= 0.01))
    return round(math.ceil(visitors), 1 - int(math.log10(visitors))), level
