"""What every bandit has, built in or a user's own."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from tui_bandit.core.parts import HUGE, Floats, Part

if TYPE_CHECKING:
    from tui_bandit.inference.pull_log import PullLog


class Forecast(NamedTuple):
    """What users' data says of the arms' means, which are rates if it has conversions."""

    draws: Floats  # from their posterior: a row for each draw, a column for each arm
    spread: float  # a reward's standard deviation; of a conversion, as a share of its payout
    pulls: Floats  # how many results the data is worth, for each arm
    means: Floats
    leader: int
    segments: Sequence["Forecast"] = ()  # the same for each segment, draw for draw


class Change(NamedTuple):
    step: int
    means: tuple[float, ...]  # after that step


class Arms(NamedTuple):
    """What a scenario fixes about the arms. Whatever is empty is drawn or takes its default."""

    number: int
    means: Sequence[float] = ()
    payouts: Sequence[float] = ()
    sds: Sequence[float] = ()
    changes: Sequence[Change] = ()
    forecast: Forecast | None = None
    table: Floats | None = None
    visitors_means: Sequence[float] = ()  # every mean that some visitor has, where those are known
    shortfalls: Floats | None = None  # of the arms that a table ends with clearly behind
    log: "PullLog | None" = None

    @property
    def all_means(self) -> list[float]:
        """Every mean that is given, for any step."""
        later = (mean for change in self.changes for mean in change.means)
        return [*self.means, *later, *self.visitors_means]


class Bandit(Part):
    """Subclasses define `outcome`, which must average `means[arm]`. Arms count from 0.

    The reward is that outcome times the arm's payout.
    """

    required_method = "outcome"
    rewards: Literal["binary", "bounded", "unbounded"] = "unbounded"  # 0 or 1; 0 to 1; any
    signed: ClassVar[bool] = True  # whether unbounded means may be negative
    stationary: ClassVar[bool] = True  # whether its means stay put, unless dynamics move them

    def __init__(self, arms: Arms, values: Mapping[str, float]) -> None:
        self.arms = arms.number
        self.means = np.array(arms.means, dtype=float) if arms.means else np.zeros(arms.number)
        self.payouts = np.ones(arms.number) * (arms.payouts or 1)
        self.expected = np.zeros(arms.number)  # each arm's expected reward at the coming step
        self.best_reward = 0.0
        # Agents learn from (reward − offset) / unit, so that no choice depends on the currency.
        self.reward_offset, self.reward_unit = 0.0, float(self.payouts.max())
        worth = [float(f"{pay / self.reward_unit:.12g}") for pay in arms.payouts]
        self.worth = np.array(worth) if worth else np.ones(arms.number)
        self.reward_sd = 0.5  # which agents are told; for bounded rewards, the largest possible
        self.refuse_taken_names()
        self.configure(values)
        self.take(arms)
        self.prepare()
        self.means = np.array(self.means, dtype=float).reshape(-1)
        self.means_given = bool(arms.means or self.means.any())
        self.wins_only, self.within_one = self.rewards == "binary", self.rewards != "unbounded"
        self.least_mean = -math.inf if self.signed and not self.within_one else 0.0
        self.most_mean = 1.0 if self.within_one else math.inf

    def take(self, arms: Arms) -> None:
        """Take what it needs from the scenario."""

    def prepare(self) -> None:
        """Create any further state. This is never compiled."""

    def begin(self, rng: Generator) -> None:
        """Start a run."""
        if not self.means_given:
            for arm in range(self.arms):
                self.means[arm] = self.draw_mean(arm, rng)

    def draw_mean(self, arm: int, rng: Generator) -> float:
        return rng.uniform(0.05, 0.95)

    def outcome(self, arm: int, rng: Generator) -> float:
        raise NotImplementedError

    def checked(self, outcome: float) -> float:
        """A user's outcome, if it is what the bandit declared."""
        value = float(outcome)
        if not abs(value) <= HUGE * HUGE:
            raise ValueError("outcome must return a finite number, of at most 1e24")
        if self.wins_only and value != 0 and value != 1:
            raise ValueError('outcome must return 0 or 1, since rewards is "binary"')
        if self.within_one and not 0 <= value <= 1:
            raise ValueError('outcome must return a number from 0 to 1, since rewards is "bounded"')
        return value

    def check_still(self, arm: int) -> None:
        if self.means[arm] * self.payouts[arm] != self.expected[arm]:
            raise ValueError("it changes its means, so its class needs `stationary = False`")

    def reprice(self) -> None:
        """Bring `expected` and `best_reward` up to date with the means."""
        best = -math.inf
        for arm in range(self.arms):
            self.expected[arm] = value = self.means[arm] * self.payouts[arm]
            best = max(best, value)
        self.best_reward = best

    def check_means(self) -> None:
        """After a user's code has set them."""
        for arm in range(self.arms):
            mean = self.means[arm]
            if not (self.least_mean <= mean <= self.most_mean and abs(mean) <= HUGE * HUGE):
                raise ValueError("a mean left the bandit's range; pass it through `confined`")

    def scaled_reward(self, arm: int, outcome: float) -> float:
        """The reward in the units that agents learn from."""
        return float(outcome * self.worth[arm])

    def shortfall(self, arm: int) -> float:
        """What keeping this arm would lose at each pull, as things stand."""
        return float(self.best_reward - self.expected[arm])

    def confined(self, mean: float) -> float:
        """A mean that has wandered, bounced back into the values that it can take."""
        if self.least_mean <= mean <= self.most_mean:
            return mean
        if not self.within_one:
            return abs(mean)
        mean = abs(mean) % 2
        return min(mean, 2 - mean)

    def starved(self, mean: float, share: float) -> float:
        """A mean lowered by `share` of as much as it can be."""
        return mean * (1 - share if mean >= 0 else 1 + share)
