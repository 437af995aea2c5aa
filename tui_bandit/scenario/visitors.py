"""From a scenario's settings to its visitors."""

from collections.abc import Sequence

import numpy as np

from tui_bandit.bandits.contexts import Segments
from tui_bandit.core.errors import InputError
from tui_bandit.core.limits import MAX_SEGMENTS
from tui_bandit.core.parts import Floats
from tui_bandit.core.text import count
from tui_bandit.scenario.readers import read_segment


def given_segments(texts: Sequence[str], mix: Sequence[float]) -> Segments | None:
    """The segments that `segment` and `mix` describe."""
    if not texts:
        if mix:
            raise InputError("it says how common each segment is; give some with --segment", "mix")
        return None
    names, means = zip(*map(read_segment, texts), strict=True)
    if len(names) > MAX_SEGMENTS:
        raise InputError(f"{len(names):,} given; the most is {MAX_SEGMENTS}", "segment")
    for index, name in enumerate(names):
        if name in names[:index]:
            raise InputError(f"{name} is given twice", "segment", index)
        if len(means[index]) != len(means[0]):
            problem = f"{name} has {count(len(means[index]), 'mean')}, but {names[0]} has"
            raise InputError(f"{problem} {len(means[0])}; give one for each arm", "segment", index)
    return Segments(names, shares(mix or [1] * len(names), names), np.array([means], dtype=float))


def shares(mix: Sequence[float], names: Sequence[str]) -> Floats:
    if len(mix) != len(names):
        raise InputError(f"{len(mix)} given for {count(len(names), 'segment')}", "mix")
    return np.array([share / sum(mix) for share in mix])
