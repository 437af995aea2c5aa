"""Who arrives at each step. A visitor sets the arms' means, and tells agents their `context`."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from tui_bandit.bandits.base import Bandit
from tui_bandit.core.parts import Floats, Part, shared
from tui_bandit.numerics.matrices import times

if TYPE_CHECKING:
    from tui_bandit.inference.evidence import LabelledRows

_EXAMPLES = 32
_ROUNDS = 4


class Segments(NamedTuple):
    """Kinds of visitor."""

    names: Sequence[str]
    mix: Floats  # how common each is; these add up to 1
    means: Floats  # [draw, segment, arm]; where they are uncertain, each run takes one draw


class Visitors(Part):
    """All alike."""

    differ: ClassVar[bool] = False

    def __init__(self, features: int = 0) -> None:
        self.context = np.zeros(features)
        self.segment = self.row = -1  # the latter, where visitors are a table's rows
        self.segments, self.examples = 0, _EXAMPLES

    def begin(self, bandit: Bandit, world: Generator) -> None:
        """Start a run, with the bandit's means at their average over visitors."""

    def arrive(self, bandit: Bandit, world: Generator) -> None:
        """Bring on the next visitor."""

    def example(self, number: int, bandit: Bandit, world: Generator) -> float:
        """Bring on one of the visitors that a final choice is judged by; returns their weight."""
        self.arrive(bandit, world)
        return 1 / self.examples


class SegmentVisitors(Visitors):
    """The context is 1 for the visitor's segment, and 0 for the others."""

    differ = True

    def __init__(self, segments: Segments) -> None:
        super().__init__(len(segments.names))
        self.segments = self.examples = len(segments.names)
        self.mix, self.means = shared(segments.mix), shared(segments.means)
        self.draw = 0

    def begin(self, bandit: Bandit, world: Generator) -> None:
        self.draw = int(world.integers(len(self.means)))
        for arm in range(bandit.arms):
            bandit.means[arm] = 0.0
            for segment in range(self.segments):
                bandit.means[arm] += self.mix[segment] * self.means[self.draw, segment, arm]

    def arrive(self, bandit: Bandit, world: Generator) -> None:
        left, segment = world.random(), 0
        for other in range(self.segments - 1):
            left -= self.mix[other]
            segment += 1 if left >= 0 else 0
        self.example(segment, bandit, world)

    def example(self, number: int, bandit: Bandit, world: Generator) -> float:
        self.context[max(0, self.segment)], self.segment = 0.0, number
        self.context[number] = 1.0
        for arm in range(bandit.arms):
            bandit.means[arm] = self.means[self.draw, number, arm]
        return float(self.mix[number])


class LinearVisitors(Visitors):
    """Features are normal, with a length of about 1. An arm's mean is their weighted sum."""

    differ = True

    def __init__(self, features: int, arms: int) -> None:
        super().__init__(features)
        self.weights = np.zeros((features, arms))

    def begin(self, bandit: Bandit, world: Generator) -> None:
        for feature in range(len(self.context)):
            for arm in range(bandit.arms):
                self.weights[feature, arm] = world.standard_normal()

    def arrive(self, bandit: Bandit, world: Generator) -> None:
        size = 1 / math.sqrt(len(self.context))
        for feature in range(len(self.context)):
            self.context[feature] = size * world.standard_normal()
        times(self.context, self.weights, bandit.means)


class RowVisitors(Visitors):
    """A table's rows, shuffled for each run and for each pass. Only the right label wins."""

    differ = True

    def __init__(self, rows: "LabelledRows") -> None:
        super().__init__(len(rows.names))
        self.features, self.labels = shared(rows.features), shared(rows.labels)
        self.shares = shared(np.bincount(rows.labels) / len(rows.labels))
        self.half_bits = (len(rows.labels).bit_length() + 1) // 2
        self.keys = np.zeros(_ROUNDS, dtype=np.int64)
        self.arrived, self.row = 0, -1

    def begin(self, bandit: Bandit, world: Generator) -> None:
        for arm in range(len(self.shares)):
            bandit.means[arm] = self.shares[arm]

    def arrive(self, bandit: Bandit, world: Generator) -> None:
        place = self.arrived % len(self.labels)
        for index in range(_ROUNDS if place == 0 else 0):
            self.keys[index] = world.integers(2**30)
        self.arrived, self.row = self.arrived + 1, self.shuffled(place)
        while self.row >= len(self.labels):
            self.row = self.shuffled(self.row)
        for feature in range(len(self.context)):
            self.context[feature] = self.features[self.row, feature]
        for arm in range(bandit.arms):
            bandit.means[arm] = 1.0 if arm == self.labels[self.row] else 0.0

    def shuffled(self, place: int) -> int:
        """A Feistel network permutes numbers without a list, which every checkpoint would hold."""
        mask = (1 << self.half_bits) - 1
        left, right = place >> self.half_bits, place & mask
        for index in range(_ROUNDS):
            mixed = (right + int(self.keys[index])) * 0x45D9F3B & 0x7FFFFFFF
            mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6D >> 24
            left, right = right, left ^ (mixed & mask)
        return left << self.half_bits | right
