"""What an agent chose its latest pull by, at the moment and in the units of its sentence."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from tui_bandit.charts.axes import Axis, Unit, covering, grown
from tui_bandit.charts.chart import ArmBelief, BeliefKey, Beliefs, Roll
from tui_bandit.charts.marks import tint_style
from tui_bandit.charts.sampling import Samples, View
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import number
from tui_bandit.display.lines import agent_style
from tui_bandit.policies.explanation import Explanation
from tui_bandit.scenario.units import arm_label, for_visitor, mean_noun, shown_mean


def beliefs(samples: Samples, view: View) -> Beliefs:
    picture = _Picture(samples, view)
    if not view.frame.step or picture.policy.interactive:
        return picture.estimates(picture.standing.estimates, picture.standing.tried)
    moment = view.frame.decisions[picture.agent].explanation
    if moment.own_belief:
        return picture.own(moment, *moment.own_belief)
    if moment.density and moment.spans:
        return picture.posteriors(moment, moment.density, *moment.spans)
    match moment.picture:
        case "bounds":
            return picture.bounds(moment)
        case "chances":
            return picture.chances(moment)
        case "epsilon":
            roll = _roll(moment) if moment.epsilon else None
            return picture.estimates(moment.estimates, moment.tried)._replace(roll=roll)
    if moment.scores.any() and not np.array_equal(moment.scores, moment.estimates):
        return picture.scores(moment)
    return picture.estimates(moment.estimates, moment.tried)


def latest_estimates(samples: Samples, view: View) -> Beliefs:
    """As the machines show them, after the pull."""
    picture = _Picture(samples, view, "Estimates")
    return picture.estimates(picture.standing.estimates, picture.standing.tried)


def _roll(moment: Explanation) -> Roll:
    draw, epsilon = number(moment.draw, 2), f"{moment.epsilon:.3g}"
    sign = "<" if moment.draw < moment.epsilon else "≥"
    reading = f"drew {draw} {sign} ε"
    return Roll(moment.draw, moment.epsilon, reading, f"{reading} = {epsilon}")


class _Picture:
    def __init__(self, samples: Samples, view: View, title: str = "Beliefs") -> None:
        self.scenario, self.view, self.agent = samples.scenario, view, view.agents[0]
        self.policy = self.scenario.lineup[self.agent].spec.kind
        self.standing = standing = view.frame.standings[self.agent]
        apart = standing.tells_apart and view.frame.step
        self.title = title + (for_visitor(self.scenario, standing.segment) if apart else "")
        self.truth = self._truth() if view.odds else None
        decisions = view.frame.decisions
        self.chosen = decisions[self.agent].pull.arm - 1 if decisions else None
        best = None if self.truth is None else int(self.truth.argmax())
        always = [arm for arm in (self.chosen, best) if arm is not None]
        self.arms = standing.most_pulled(view.most_arms, always[: view.most_arms])

    def _truth(self) -> Floats | None:
        """What the agent is trying to learn: if it is blind to visitors, their average."""
        standing, segments = self.standing, self.scenario.segments
        if standing.tells_apart or not self.scenario.contextual:
            return standing.values
        return segments.mix @ standing.grid.values if segments and standing.grid else None

    def estimates(self, estimates: Floats, tried: ArrayLike) -> Beliefs:
        known = np.logical_or(tried, estimates != 0)

        def parts(row: ArmBelief, arm: int) -> ArmBelief:
            if not known[arm]:
                return row._replace(reading="–")
            return row._replace(
                reading=shown_mean(self.scenario, estimates[arm]), bar=estimates[arm]
            )

        return self._chart(self._rewards(0, estimates), BeliefKey(bar="estimate"), parts)

    def posteriors(
        self,
        moment: Explanation,
        density: Callable[[int, Floats], Floats],
        low: Floats,
        high: Floats,
    ) -> Beliefs:
        def parts(row: ArmBelief, arm: int) -> ArmBelief:
            row = row._replace(density=partial(density, arm))
            # Every draw moves at every step: at speed they would only flicker.
            if self.view.fleeting and not row.chosen:
                return row
            return row._replace(
                reading=moment.show_score(moment.scores[arm]), mark=moment.scores[arm]
            )

        axis = self._rewards(low[self.arms], high[self.arms])
        return self._chart(axis, BeliefKey(mark=moment.score_name), parts)

    def bounds(self, moment: Explanation) -> Beliefs:
        def parts(row: ArmBelief, arm: int) -> ArmBelief:
            mean, bound, shown = moment.estimates[arm], moment.scores[arm], moment.show_score
            if bound == math.inf:
                return row._replace(reading="∞", span=(-math.inf, bound))
            working = f"{shown(mean)} + {shown(bound - mean)} = {shown(bound)}"
            return row._replace(reading=shown(bound), working=working, bar=mean, span=(mean, bound))

        axis = self._rewards(0, moment.estimates, moment.scores)
        chart = self._chart(axis, BeliefKey(bar="mean", span="bonus"), parts)
        return chart._replace(top=float(moment.scores.max()))

    def chances(self, moment: Explanation) -> Beliefs:
        def parts(row: ArmBelief, arm: int) -> ArmBelief:
            return row._replace(
                reading=moment.show_score(moment.scores[arm]), bar=moment.scores[arm]
            )

        top = min(1, grown(max(moment.scores.max(), 3 / self.scenario.arms)))
        axis = Axis(0, top, "chance", "percent")
        return self._chart(axis, BeliefKey(bar="chance"), parts, rewards=False)

    def scores(self, moment: Explanation) -> Beliefs:
        def parts(row: ArmBelief, arm: int) -> ArmBelief:
            score = moment.scores[arm]
            return row._replace(
                reading=moment.show_score(score), bar=None if math.isnan(score) else score
            )

        rewards = self.policy.scores_are_rewards
        axis = (
            self._rewards(0, moment.scores) if rewards else covering("", 0, moment.scores, parts=4)
        )
        axis = axis._replace(label=moment.score_name)
        return self._chart(axis, BeliefKey(bar=moment.score_name), parts, rewards)

    def own(self, moment: Explanation, name: str, low: Floats, high: Floats) -> Beliefs:
        """A user's `belief`, with the scores on it where they are in the same units."""
        scored = moment.scores.any()
        placed = scored and self.policy.scores_are_rewards and moment.picture != "chances"
        marks = moment.scores if placed else moment.estimates
        shown = moment.show_score if scored else moment.show_value

        def parts(row: ArmBelief, arm: int) -> ArmBelief:
            reading = shown((moment.scores if scored else marks)[arm])
            span = None if np.isnan([low[arm], high[arm]]).any() else (low[arm], high[arm])
            return row._replace(reading=reading, span=span, mark=marks[arm])

        key = BeliefKey(span=name, mark=moment.score_name if placed else "estimate")
        return self._chart(self._rewards(low, high, marks), key, parts)

    def _rewards(self, *values: ArrayLike) -> Axis:
        """An axis of means that seldom moves: from 0 to a win, if they need much of that."""
        unit: Unit = "percent" if self.scenario.rates else "number"
        truth: ArrayLike = [] if self.truth is None else self.truth[self.arms]
        axis = covering(mean_noun(self.scenario), truth, *values, unit=unit, parts=4)
        win = max(self.scenario.payouts, default=1)
        if self.scenario.wins and axis.low >= 0 and 0.3 * win < axis.high - axis.low:
            return axis._replace(low=0, high=max(win, axis.high))
        return axis

    def _chart(
        self,
        axis: Axis,
        key: BeliefKey,
        parts: Callable[[ArmBelief, int], ArmBelief],
        rewards: bool = True,
    ) -> Beliefs:
        """`parts` fills in an arm's row. On an axis of `rewards`, the truth has a place too."""
        scenario, truth = self.scenario, self.truth if rewards else None
        decisions = self.view.frame.decisions
        rows = [
            ArmBelief(
                arm_label(scenario, arm, 14),
                arm == self.chosen,
                truth=None if truth is None else truth[arm],
                out=bool(decisions and decisions[self.agent].explanation.eliminated[arm]),
            )
            for arm in self.arms
        ]
        some = f" ({len(rows)} of {scenario.arms:,})" if len(rows) < scenario.arms else ""
        return Beliefs(
            self.title + some,
            axis,
            list(map(parts, rows, self.arms)),
            key._replace(truth="" if truth is None else "true"),
            agent_style(self.agent),
            tint_style(self.agent),
            fleeting=self.view.fleeting,
        )
