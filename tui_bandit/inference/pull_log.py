"""A log of pulls: whom each arm was shown to, with what chance, and what it paid."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.parts import Floats

_SURE = 4  # standard deviations


@dataclass(frozen=True, eq=False)
class PullLog:
    """Arrays have an element for each row, in order of time."""

    names: tuple[str, ...]  # of the arms
    arms: NDArray[np.int16]
    rewards: Floats  # where lower is better, the opposite of the outcome
    propensities: Floats
    measure: str  # the outcome's name
    lower: bool
    people: NDArray[np.int64] | None  # if some have several rows
    segment_names: tuple[str, ...]
    segments: NDArray[np.int16]  # empty if there are none
    feature_names: tuple[str, ...]
    features: Floats  # [row, feature]
    notes: tuple[str, ...]

    def __post_init__(self) -> None:
        # Read-only arrays are shared by every run and checkpoint instead of being copied.
        for array in (self.arms, self.rewards, self.propensities, self.segments, self.features):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.arms)

    @cached_property
    def binary(self) -> bool:
        return bool(((self.rewards == 0) | (self.rewards == 1)).all())

    @cached_property
    def reward_range(self) -> tuple[float, float]:
        return (0, 1) if self.binary else (float(self.rewards.min()), float(self.rewards.max()))

    @cached_property
    def segment_mix(self) -> Floats:
        return np.bincount(self.segments, minlength=len(self.segment_names)) / len(self)

    @cached_property
    def segment_contexts(self) -> Floats:
        """What a policy is told of each segment's average visitor."""
        if not self.feature_names:
            return np.eye(len(self.segment_names))
        sums = [np.bincount(self.segments, one, len(self.segment_names)) for one in self.features.T]
        return np.asarray((sums / np.maximum(1, len(self) * self.segment_mix)).T)

    @cached_property
    def least_propensity(self) -> float:
        return float(self.propensities.min())

    @cached_property
    def _pulls(self) -> tuple[Floats, Floats]:
        """How many rows each arm has once the log is thinned to an even one, and the variance."""
        kept = self.least_propensity / self.propensities
        rows: Any = np.bincount(self.arms, kept)
        squares = rows if kept.min() == 1 else np.bincount(self.arms, kept * kept)
        return rows, rows - squares

    @property
    def fewest_pulls(self) -> int:
        """How many pulls the log is all but sure to have for any policy."""
        least = float(self._pulls[0].min())
        return max(1, math.floor(least - _SURE * math.sqrt(least)))

    @property
    def most_pulls(self) -> int:
        """How many pulls take any one arm to the end of the log."""
        rows, variance = self._pulls
        return int(np.ceil(rows + _SURE * np.sqrt(variance)).max())
