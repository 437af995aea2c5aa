"""Ways to turn scores into an arm."""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from tui_bandit.core.parts import Floats


def best_arm(scores: Floats, rng: Generator) -> int:
    """The arm with the highest score. A tie is settled by one fair draw."""
    arm = sole_best(scores)
    return arm if arm >= 0 else settle_tie(scores, rng)


def sole_best(scores: Floats) -> int:
    """The arm with the highest score, or -1 if there is no single one."""
    if (scores := np.asarray(scores)).ndim != 1:
        raise TypeError("best_arm takes an array with a score for each arm, such as self.estimates")
    arm = int(scores.argmax())
    return arm if np.count_nonzero(scores == scores[arm]) == 1 else -1


def settle_tie(scores: Floats, rng: Generator) -> int:
    scores = np.asarray(scores)
    if math.isnan(top := scores.max()):
        raise ValueError("a score is not a number (NaN)")
    tied = np.flatnonzero(scores == top)
    return int(tied[rng.integers(len(tied))])


def first_best(values: Floats) -> int:
    """The lowest arm of those with the highest value."""
    return int(np.asarray(values).argmax())


def draw_arm(chances: Floats, rng: Generator) -> int:
    """An arm drawn with the given probabilities."""
    left, passed = rng.random(), 0
    for arm in range(len(chances)):
        left -= chances[arm]
        passed += 1 if left >= 0 else 0
    if not math.isfinite(left):
        raise ValueError("a chance is not a number (NaN), or is infinite")
    return min(passed, len(chances) - 1)


def softmax(values: Floats, temperature: float, chances: Floats) -> None:
    """Fill `chances` with exp(value / temperature), scaled to add up to 1."""
    top, total = values[first_best(values)], 0.0  # taken off first, so that nothing overflows
    for arm in range(len(values)):
        chances[arm] = math.exp((values[arm] - top) / temperature)
        total += chances[arm]
    for arm in range(len(values)):
        chances[arm] /= total


def shuffle(arms: NDArray[np.int64], rng: Generator) -> None:
    for place in range(len(arms) - 1, 0, -1):
        other = rng.integers(place + 1)
        arms[place], arms[other] = arms[other], arms[place]
