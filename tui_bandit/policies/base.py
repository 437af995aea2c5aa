"""What every policy has, built in or a user's own."""

import math
from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from tui_bandit.core.parts import Floats, Part
from tui_bandit.policies.choosing import first_best

Belief = tuple[str, Floats, Floats]


class Problem(NamedTuple):
    """What a policy may know before its first pull."""

    arms: int
    steps: int
    rewards: Literal["binary", "bounded", "unbounded"]
    noise: float  # a reward's standard deviation, or for bounded rewards its largest possible one
    worth: Floats  # what a win on each arm pays, as a share of the largest payout
    features: int = 0  # how many numbers describe each visitor
    # From users' data: the arm that leads, and each arm's results so far with their average.
    leader: int = -1
    head_start: tuple[Floats, Floats] | None = None
    segments: int = 0
    mix: Sequence[float] = ()  # how common each is, if not equally
    share: float = 1.0  # of all visitors, those that this policy serves
    segment_head_starts: Sequence[tuple[Floats, Floats]] = ()
    segment_leaders: Sequence[int] = ()


class Policy(Part):
    """Subclasses define `choose`, and whichever other methods they need. Arms count from 0."""

    required_method = "choose"
    misnomers: ClassVar = {"update": "learn"}
    formula: ClassVar[str] = ""
    source: ClassVar[str] = ""
    score_name: ClassVar[str] = "score"
    scores_are_rewards: ClassVar[bool] = True  # so that they are shown in the payouts' currency
    scores_are_chances: ClassVar[bool] = False
    # Set by a policy that needs rewards from 0 to 1: the policy to use where they are unbounded.
    unbounded_alternative: ClassVar[str] = ""
    blind: ClassVar[bool] = False  # whether its choices ignore its results
    identifies: ClassVar[bool] = False  # whether it is out to name the best arm, not to earn
    interactive: ClassVar[bool] = False  # whether a person makes them

    def __init__(self, problem: Problem, values: Mapping[str, float]) -> None:
        self.arms = problem.arms
        self.steps = problem.steps
        self.horizon = math.ceil(problem.steps * problem.share)  # the pulls that it can expect
        self.binary = problem.rewards == "binary"
        self.bounded = problem.rewards != "unbounded"
        self.noise = problem.noise
        self.worth = problem.worth.copy()
        self.seen = 0  # results so far, which lag behind choices under a batch or a delay
        self.pulls = np.zeros(problem.arms)  # results so far for each arm
        self.estimates = np.zeros(problem.arms)
        self.scores = np.zeros(problem.arms)
        # The visitor, and the chance that `choose` gave its arm. `learn` finds both, even late.
        self.context = np.zeros(problem.features)
        self.segment = -1  # from 0, where visitors come in segments
        self.propensity = 1.0
        self.final_arm = -1  # a policy stops by setting this; the arm is then played for it
        self.seen_before = 0  # those of `seen` that came from users' data
        self.data_leader = problem.leader
        self.configure(values)
        self.prepare()
        if problem.head_start and self.has_throughout("catch_up"):
            self.pulls[:], estimates = problem.head_start
            self.estimates[self.pulls > 0] = estimates[self.pulls > 0]
            self.seen = self.seen_before = round(self.pulls.sum())
            self.catch_up()

    @classmethod
    def check_problem(cls, values: Mapping[str, float], problem: Problem) -> None:
        """Raise an InputError if the policy, with these parameters, cannot play the problem."""

    @classmethod
    def effort(cls, problem: Problem) -> int:
        """What a choice costs, in arms that a simple policy could score meanwhile."""
        return problem.arms

    @classmethod
    def has_throughout(cls, method: str) -> bool:
        """Whether each class that builds state result by result has `method` to keep it right."""
        learners = [vars(kind) for kind in cls.__mro__ if {"learn", "estimate"} & set(vars(kind))]
        return all(method in methods for methods in learners)

    @classmethod
    def tells_visitors_apart(cls) -> bool:
        return cls.predict is not Policy.predict

    def prepare(self) -> None:
        """Create any further state. This is never compiled."""

    def catch_up(self) -> None:
        """Bring that state into line with the `pulls` and `estimates` of users' data."""

    def forget_arm(self, arm: int) -> None:
        """A new arm has taken this one's place."""
        self.pulls[arm] = self.estimates[arm] = 0.0

    def predict(self) -> None:
        """A policy that tells visitors apart sets `estimates` to those for the one in `context`."""

    def choose(self, rng: Generator) -> int:
        """The arm to pull."""
        raise NotImplementedError

    def observe(self, arm: int, reward: float) -> None:
        self.seen += 1
        self.pulls[arm] += 1
        self.estimate(arm, reward)
        self.learn(arm, reward)

    def estimate(self, arm: int, reward: float) -> None:
        """Move the arm's estimate: by default, to the average of its rewards."""
        self.estimates[arm] += (reward - self.estimates[arm]) / self.pulls[arm]

    def learn(self, arm: int, reward: float) -> None:
        """Take in a result. `pulls` and `estimates` already include it."""

    def recommend(self) -> int:
        """The arm to keep if the run ended now."""
        return first_best(self.estimates)

    def explored(self, arm: int) -> bool:
        """Whether the choice just made was to learn rather than to earn."""
        best = self.estimates[first_best(self.estimates)]
        return bool(self.estimates[arm] < best or self.pulls[arm] == 0)

    def explain(self, arm: int) -> str:
        """A sentence on the choice just made, in place of the usual one. Never compiled."""
        return ""

    def belief(self) -> Belief | None:
        """A name, and the low and high end of what it believes of each arm. Never compiled."""
        return None
