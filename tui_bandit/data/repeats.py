"""Rows of a dated summary that were exported, or pasted in, twice."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_bandit.inference.evidence import Records

_TELLING = 100  # visitors; rows with fewer are often alike by chance


class Repeats:
    """Remembers the rows of every table, since two exports may overlap."""

    def __init__(self) -> None:
        self._subjects = self._contents = np.zeros(0, dtype=np.uint64)

    def among(self, records: Records, subjects: NDArray[np.uint64]) -> NDArray[np.intp]:
        """Which records repeat an earlier one. `subjects` has a hash of what each is about."""
        assert records.trials is not None
        telling = np.flatnonzero(records.trials >= _TELLING)
        records, before = records.take(telling), len(self._subjects)
        contents = subjects = subjects[telling] + records.arm.astype(np.uint64)
        for values in (records.trials, records.wins, records.amount):
            if values is not None:
                contents = (contents ^ contents >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
                contents += values.astype(float).view(np.uint64)
        self._subjects = np.append(self._subjects, subjects)
        self._contents = np.append(self._contents, contents)
        exact = _seen_before(self._contents)[before:]
        # If most rows about one thing differ, they are its parts, and a few are alike by chance.
        if not exact.any() or 2 * exact.sum() < _seen_before(self._subjects)[before:].sum():
            return telling[:0]
        return telling[exact]


def _seen_before(values: NDArray[Any]) -> NDArray[np.bool_]:
    seen = np.ones(len(values), dtype=bool)
    seen[np.unique(values, return_index=True)[1]] = False
    return seen
