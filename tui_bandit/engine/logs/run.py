"""A run on a log, by the replay method.

Li, Chu, Langford and Wang (2011), Unbiased offline evaluation of contextual-bandit-based news
article recommendation algorithms. Where the log is uneven, it teaches by rejection sampling and
scores by importance weights, after Dudík, Erhan, Langford and Li (2012).
"""

import numpy as np

from tui_bandit.bandits.logged import Logged
from tui_bandit.core.errors import PolicyError
from tui_bandit.engine.recording import Outputs
from tui_bandit.engine.step import Run
from tui_bandit.policies.segmented import BySegment
from tui_bandit.scenario.model import Agent, Scenario

_OPENING = 0.1  # of the log
_GOLDEN = (5**0.5 - 1) / 2  # whose multiples spread evenly, however many are taken


class Matches(Outputs):
    """The rows at which the policy chose the logged arm, if there is room for them."""

    def __init__(self, room: int = 0) -> None:
        self.rows, self.count = np.zeros(room, dtype=np.int64), 0


class LoggedRun(Run):
    """Each step passes over rows until one shows the arm that the policy chooses."""

    bandit: Logged

    def __init__(self, scenario: Scenario, agent: Agent, number: int, watched: bool = True) -> None:
        super().__init__(scenario, agent, number, watched)
        log = scenario.log
        assert log
        self.logged_arms, self.propensities, self.segments = (
            log.arms,
            log.propensities,
            log.segments,
        )
        self.least_propensity = log.least_propensity
        self.matches, self.rows_read, self.ran_out = Matches(), 0, False
        # A learner's luck lies mostly in its first results. So that runs do not share those,
        # each starts elsewhere in the log's opening, and comes round to the rows that it skipped.
        self.opening = int(_OPENING * len(log))
        self.start = int((number - 1) * _GOLDEN % 1 * self.opening)
        # `choose` may count its calls, so a choice waits for its row unless it is for one visitor.
        kind = agent.spec.kind
        self.waits = not (self.visitors.differ and (kind.tells_visitors_apart() or kind.by_user))
        self.by_segment = isinstance(self.policy, BySegment)
        self.waits = self.waits or (self.by_segment and not log.feature_names)
        learners = self.visitors.segments if self.by_segment else 1
        self.waiting_arms = np.full(learners, -1)
        self.waiting_propensities = np.zeros(learners)
        self.waiting_forced = np.zeros(learners, dtype=bool)

    def choose(self) -> None:
        matches = self.matches
        while self.rows_read < len(self.logged_arms):
            row = self.rows_read
            self.rows_read += 1
            if row < self.opening:
                row += self.start - (self.opening if row + self.start >= self.opening else 0)
            learner = int(self.segments[row]) if self.by_segment else 0
            if self.waiting_arms[learner] < 0 or not self.waits:
                self.ask(learner, row)
            if self.waiting_arms[learner] != self.logged_arms[row]:
                continue
            if len(matches.rows):
                matches.rows[matches.count] = row
                matches.count += 1
            # Keeping likelier rows less often leaves each arm as likely as any, for any visitor.
            odds = self.propensities[row] / self.least_propensity
            if odds == 1 or self.world.random() * odds < 1:
                self.settle(learner, row)
                return
        self.ran_out = True
        if self.watched:
            raise PolicyError(
                "An agent has reached the end of the log; its replay needs fewer steps."
            )

    def ask(self, learner: int, row: int) -> None:
        self.visitors.row = row
        super().choose()
        self.waiting_arms[learner] = self.arm
        self.waiting_propensities[learner] = self.policy.propensity
        self.waiting_forced[learner] = self.forcing.forced

    def settle(self, learner: int, row: int) -> None:
        """Make the waiting choice the pull of this row."""
        self.bandit.row = self.visitors.row = row
        if self.visitors.differ and self.waits:
            self.visitors.arrive(self.bandit, self.world)
            self.introduce()
        self.arm, self.waiting_arms[learner] = int(self.waiting_arms[learner]), -1
        self.policy.propensity = self.waiting_propensities[learner]
        self.forcing.forced = bool(self.waiting_forced[learner])

    def pull(self) -> None:
        if not self.ran_out:
            super().pull()
