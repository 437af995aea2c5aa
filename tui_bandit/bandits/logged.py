"""The bandit and the visitors of a log. Only the logged arm's reward is known for each row."""

from typing import TYPE_CHECKING

from numpy.random import Generator

from tui_bandit.bandits.base import Arms, Bandit
from tui_bandit.bandits.contexts import Visitors
from tui_bandit.bandits.measured import Given

if TYPE_CHECKING:
    from tui_bandit.inference.pull_log import PullLog


class Logged(Given):
    """Replays a file of visitors, the arm that each was shown, and what came of it."""

    name = "log"

    def take(self, arms: Arms) -> None:
        assert arms.log
        self.outcomes, self.row = arms.log.rewards, 0
        self.take_range(arms.log.binary, *arms.log.reward_range)

    def outcome(self, arm: int, rng: Generator) -> float:
        return float(self.outcomes[self.row])


class LoggedVisitors(Visitors):
    """They come in the log's order, so the run that reads it sets `row`."""

    differ = True

    def __init__(self, log: "PullLog") -> None:
        super().__init__(len(log.feature_names or log.segment_names))
        self.segments = len(log.segment_names)
        self.row_segments, self.features = log.segments, log.features

    def arrive(self, bandit: Bandit, world: Generator) -> None:
        if self.segments:
            self.segment = int(self.row_segments[self.row])
        for feature in range(len(self.context)):
            if self.features.shape[1]:
                self.context[feature] = self.features[self.row, feature]
            else:
                self.context[feature] = 1.0 if feature == self.segment else 0.0
