"""From users' files to a scenario's defaults, and to the arms that its plans face."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tui_bandit.bandits.base import Arms, Bandit, Forecast
from tui_bandit.bandits.contexts import Segments
from tui_bandit.bandits.rewards import Bernoulli, Gaussian
from tui_bandit.core.errors import InputError
from tui_bandit.core.limits import MAX_PULLS, MAX_STEPS
from tui_bandit.core.parts import Floats
from tui_bandit.data.options import Options
from tui_bandit.data.reading import read_files
from tui_bandit.inference.decision import Decision, decide
from tui_bandit.inference.evidence import Evidence, Question
from tui_bandit.inference.posterior import Posterior
from tui_bandit.inference.reward_table import shortfalls
from tui_bandit.policies.base import Problem
from tui_bandit.scenario.settings import DATA_OPTIONS
from tui_bandit.scenario.specs import Spec
from tui_bandit.scenario.visitors import shares

# An even split alone would flatter the bandit, so the usual A/B test takes part too.
PLANS = ("thompson", "even-split", "test-then-ship")
_APART = ("thompson", "ship-now")  # which are also played for each segment
_CLASSIFIERS = ("linucb", "linear-thompson", "thompson")  # the last is blind, to compare with
_FOR_LABELS = ("label_column", "where", "sheet", "encoding")
_SHORTEST, _MOST_LABELLED = 1000, 10_000
_ARM_PULLS = 2 * 10**9  # for each plan in a default comparison, which then takes seconds
_MIN_RUNS, _USUAL_RUNS = 100, 2000


class Measured:
    """What the files in `data` show, and what that means for the rest of a scenario."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.evidence = _read(given)
        self.defaults = _defaults(self.evidence, given)
        self._given = given

    @cached_property
    def decision(self) -> Decision:
        given = self._given.get
        names = given("names") or self.evidence.names
        asked = given("goal", ""), given("control", ""), given("split", ()), given("payouts", ())
        return decide(self.evidence, Question(names, *asked))

    def check(self, bandit: Spec[Bandit], payouts: Sequence[float]) -> None:
        wins = _plays_wins(self.evidence, self.decision.lower)
        fitting = Bernoulli if wins else Gaussian
        if (self.evidence.sums or self.evidence.labelled) and bandit.kind is not fitting:
            what = "counts of wins; use bernoulli" if wins else "amounts; use gaussian"
            raise InputError(f"{bandit.name} cannot play {what}", "bandit").upgraded_by(
                bandit=fitting.name
            )
        if payouts and self.decision.lower:
            raise InputError("they reward a conversion, and here fewer are better", "payouts")

    def arms(self, arms: Arms) -> Arms:
        return _with_evidence(arms, self.evidence, self.decision)

    def problem(self, problem: Problem, forecast: Forecast, bandit: Bandit) -> Problem:
        """With the arms that lead and, unless plans start `fresh`, their results so far."""
        leaders = [segment.leader for segment in forecast.segments]
        problem = problem._replace(leader=forecast.leader, segment_leaders=leaders)
        if self._given.get("fresh"):
            return problem
        overall, *apart = (
            (known.pulls, known.means * bandit.payouts / bandit.reward_unit)
            for known in (forecast, *forecast.segments)
        )
        return problem._replace(head_start=overall, segment_head_starts=apart)

    def segments(self, arms: Arms) -> Segments | None:
        """As common as they are in the files, unless `mix` says otherwise."""
        if not ((found := self.decision.serving) and arms.forecast):
            return None
        means = np.stack([segment.draws for segment in arms.forecast.segments], axis=1)
        mix = self._given.get("mix") or found.mix.tolist()
        return Segments(found.names, shares(mix, found.names), means)


def _read(given: Mapping[str, Any]) -> Evidence:
    for clash in ("means", "arms"):
        if given.get(clash):
            raise InputError("the arms come from --data; give one or the other", clash)
    for name in filter(given.get, DATA_OPTIONS if given.get("label_column") else ()):
        if name not in _FOR_LABELS:
            raise InputError("is about a test's results, so not for --label-column", name)
    options = Options(**{name: given[name] for name in Options._fields if name in given})
    try:
        return read_files(
            given["data"], options._replace(bandit="table" if options.bandit == "table" else "")
        )
    except InputError as error:
        error.setting = error.setting or "data"
        raise


def _defaults(evidence: Evidence, given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that suit the data, for those that the user has not chosen."""
    arms, measure = len(evidence.names), evidence.measure
    lower = (given.get("goal") or measure.goal) == "lower"
    numbered = tuple(f"Arm {arm + 1}" for arm in range(arms))
    defaults: dict[str, Any] = {
        "arms": arms,
        "names": () if evidence.names == numbered else evidence.names,
        "agents": PLANS,
        "steps": _SHORTEST,
    }
    work = max(10, arms)  # of a step
    if rows := evidence.labelled:
        steps = min(max(len(rows.labels), _SHORTEST), _MOST_LABELLED)
        defaults |= {"agents": _CLASSIFIERS, "steps": steps}
        work += arms * len(rows.names) ** 2 // 4
    elif evidence.table is not None:
        defaults |= {"bandit": "table", "steps": len(evidence.table)}
    elif evidence.sums:
        plans = PLANS if given.get("fresh") else (*PLANS, "ship-now")
        apart = [
            f"{plan}:by_segment=true" for plan in plans if plan in _APART and evidence.segments
        ]
        work *= 4 if apart else 1
        defaults["agents"] = (plans[0], *apart[:1], *plans[1:], *apart[1:])
        defaults["steps"] = _horizon(sum(evidence.trials), arms, len(defaults["agents"]))
        if _plays_wins(evidence, lower):
            defaults["payouts"] = evidence.payouts
        else:
            defaults["bandit"] = "gaussian"
    else:
        chances = all(0 <= mean <= 1 for mean in evidence.means)
        defaults["means"] = tuple(chances - mean if lower else mean for mean in evidence.means)
        defaults["bandit"] = "bernoulli" if chances else "gaussian"
    steps = given.get("steps", defaults["steps"])
    runs = max(_MIN_RUNS, min(_USUAL_RUNS, _ARM_PULLS // (steps * work)))
    # Whatever the length, the run takes about a minute to watch.
    return defaults | {"speed": float(max(4, steps // 60)), "runs": _rounded(runs)}


def _horizon(visitors: int, arms: int, plans: int) -> int:
    """Ten times the traffic measured so far, or as much as the plans can be watched for."""
    most = min(MAX_STEPS, 10 * MAX_STEPS // arms, MAX_PULLS // plans // 10**6 * 10**6)
    return _rounded(min(max(10 * visitors, _SHORTEST), most))


def _rounded(number: int) -> int:
    return round(number, -int(math.log10(number)))


def _plays_wins(evidence: Evidence, lower: bool) -> bool:
    """Whether plans play for conversions, or else for amounts with normal noise."""
    return evidence.measure.conversions and not (lower and evidence.payouts)


def _with_evidence(arms: Arms, evidence: Evidence, decision: Decision) -> Arms:
    """Agents seek the highest reward, so where lower is better they are paid the opposite."""
    wins, lower = _plays_wins(evidence, decision.lower), decision.lower
    if evidence.table is not None:
        table = wins - evidence.table if lower else evidence.table
        return arms._replace(table=table, shortfalls=shortfalls(table))
    if (belief := decision.posterior) is None:
        return arms
    spread, weights = 0.0, belief.sizes + belief.prior_size
    scale, least = np.array(1.0), 0.0 if wins else -np.inf
    if not wins:
        scale = np.array(evidence.prices or 1.0)
        spread = math.sqrt(np.average(belief.variances * scale**2, weights=weights))
    elif not decision.rates:
        # Revenue is played as conversions at each variant's average order, which vary around it.
        scale = 1 / np.array(arms.payouts or evidence.payouts)
        rates = (belief.draws * scale).clip(0).mean(axis=0)
        squares = np.average(belief.variances * scale**2 + rates**2, weights=weights)
        spread = math.sqrt(max(0, squares / np.average(rates, weights=weights) - 1))

    def forecast(own: Posterior, draws: Floats, leader: int) -> Forecast:
        draws, means = (draws * scale).clip(least), (own.means * scale).clip(least)
        if lower:
            draws, means = wins - draws, wins - means
        return Forecast(draws, spread, own.sizes, means, leader)

    overall = forecast(belief, belief.draws, decision.leader)
    if apart := decision.serving:
        segments = map(forecast, apart.own, apart.draws.swapaxes(0, 1), apart.best.tolist())
        overall = overall._replace(segments=list(segments))
    return arms._replace(forecast=overall)
