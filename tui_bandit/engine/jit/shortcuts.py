"""Compiled forms of the helpers that NumPy serves in the interpreter. None changes an answer."""

import math
from typing import Any

from numba.core import errors, types
from numba.extending import overload

from tui_bandit.engine.feedback import whole
from tui_bandit.engine.jit import vectors
from tui_bandit.engine.jit.reasons import marked
from tui_bandit.engine.jit.routines import STAND_INS, Primitive
from tui_bandit.engine.jit.vectors import STRETCH
from tui_bandit.numerics import matrices
from tui_bandit.policies.choosing import best_arm, first_best, settle_tie, sole_best


def _first_best(values: Any) -> Any:
    best, top = 0, values[0]
    for arm in range(1, len(values)):
        if not values[arm] <= top and top == top:  # as for NumPy, the first NaN is highest
            best, top = arm, values[arm]
    return best


def _sole_best_of_any(scores: Any) -> Any:
    top, first, last = _highest(scores), -1, -1
    for arm in range(len(scores)):
        if not scores[arm] < top:
            first, last = arm if first < 0 else first, arm
    return first if first == last else -1


def _highest(scores: Any) -> Any:
    top = -math.inf
    for arm in range(len(scores)):
        top = scores[arm] if scores[arm] > top else top
    return top


def _settle_tie(scores: Any, rng: Any) -> Any:
    top, tied, unordered = _highest(scores), 0, 0
    for arm in range(len(scores)):
        tied += 1 if scores[arm] == top else 0
        unordered += 1 if math.isnan(scores[arm]) else 0
    if unordered:
        raise ValueError
    left, passed = rng.integers(tied), 0
    for arm in range(len(scores)):
        left -= 1 if scores[arm] == top else 0
        passed += 1 if left >= 0 else 0
    return passed


def _best_of_plain(scores: Any, rng: Any) -> Any:
    if len(scores) < STRETCH:
        arm = sole_best(scores)
        return arm if arm >= 0 else _settle_tie(scores, rng)
    # Among many arms ties are the rule. The last stretch may overlap the one before it.
    top, last = _highest_of_many(scores), len(scores) - STRETCH
    overlap = -last % STRETCH
    tied, at = 0, last + overlap
    bits = final = _reaching(scores, last, top) >> overlap
    for start in range(0, last, STRETCH):
        here = _reaching(scores, start, top)
        tied += _ones(here)
        at, bits = (start, here) if here else (at, bits)
    tied += _ones(final)
    if tied == 1:
        return at + _ones(bits - 1)
    left, unordered = rng.integers(tied), _unordered(scores, last)
    at, bits, skipped = 0, 0, 0
    for start in range(0, last, STRETCH):
        here = _reaching(scores, start, top)
        unordered |= _unordered(scores, start)
        at, bits, skipped = (start, here, left) if left >= 0 else (at, bits, skipped)
        left -= _ones(here)
    if unordered:
        raise ValueError
    at, bits, skipped = (last + overlap, final, left) if left >= 0 else (at, bits, skipped)
    return at + _place_of(bits, skipped)


def _place_of(bits: Any, skipped: Any) -> Any:
    """Where the lowest 1 is, once so many have been skipped; by halving, without a branch."""
    place = 0
    for halving in range(5):
        more = STRETCH >> (halving + 1)
        place += more if _ones(bits & ((1 << (place + more)) - 1)) <= skipped else 0
    return place


def _highest_of_many(scores: Any) -> Any:
    """Stands for `emit_highest`."""


def _reaching(scores: Any, start: Any, top: Any) -> Any:
    """Stands for `emit_reaching`."""


def _unordered(scores: Any, start: Any) -> Any:
    """Stands for `emit_unordered`."""


def _ones(bits: Any) -> Any:
    """Stands for the processor's count of the bits that are 1."""


def _dot(x: Any, y: Any) -> Any:
    total = x[0] * y[0]
    for index in range(1, len(x)):
        total += x[index] * y[index]
    return total


def _times(x: Any, matrix: Any, out: Any) -> Any:
    rows, columns = matrix.shape
    # Four rows at a time, so that each sum is read and written a quarter as often.
    for column in range(columns):
        out[column] = x[0] * matrix[0, column]
    fours = (rows - 1) // 4
    for four in range(fours):
        row = 1 + 4 * four
        a, b, c, d = x[row], x[row + 1], x[row + 2], x[row + 3]
        for column in range(columns):
            total = out[column] + a * matrix[row, column] + b * matrix[row + 1, column]
            out[column] = total + c * matrix[row + 2, column] + d * matrix[row + 3, column]
    for row in range(1 + 4 * fours, rows):
        a = x[row]
        for column in range(columns):
            out[column] += a * matrix[row, column]
    return out


def _add_outer(matrix: Any, factor: Any, x: Any) -> None:
    for row in range(len(x)):
        first = x[row]
        for column in range(len(x)):
            matrix[row, column] += factor * (first * x[column])


def _add_scaled(y: Any, factor: Any, x: Any) -> None:
    for index in range(len(x)):
        y[index] += factor * x[index]


def _whole(kind: Any) -> Primitive:
    if not isinstance(kind, types.Integer):
        raise errors.TypingError(marked("choose must always return a whole number"))
    return Primitive(
        types.int64,
        lambda context, builder, _, values: context.cast(builder, *values, kind, types.int64),
    )


def _float_of_truth(kind):  # type: ignore[no-untyped-def]  # Numba compares the signatures
    """Numba lacks `float(rng.random() < p)`."""
    return (lambda kind: 1.0 if kind else 0.0) if isinstance(kind, types.Boolean) else None


def _is_plain(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.key[:3] == (types.float64, 1, "C")


overload(float)(_float_of_truth)
STAND_INS[matrices.dot] = lambda *_: _dot
STAND_INS[matrices.times] = lambda *_: _times
STAND_INS[matrices.add_outer] = lambda *_: _add_outer
STAND_INS[matrices.add_scaled] = lambda *_: _add_scaled
STAND_INS[whole] = _whole
STAND_INS[settle_tie] = lambda *_: _settle_tie
STAND_INS[best_arm] = lambda kind, _: _best_of_plain if _is_plain(kind) else best_arm
STAND_INS[_highest_of_many] = lambda _: Primitive(types.float64, vectors.emit_highest)
STAND_INS[_reaching] = lambda *_: Primitive(types.int64, vectors.emit_reaching)
STAND_INS[_unordered] = lambda *_: Primitive(types.int64, vectors.emit_unordered)
STAND_INS[_ones] = lambda _: Primitive(types.int64, lambda _, builder, __, x: builder.ctpop(x[0]))
STAND_INS[first_best] = lambda _: _first_best
STAND_INS[sole_best] = lambda kind: (
    Primitive(types.int64, vectors.emit_sole_best) if _is_plain(kind) else _sole_best_of_any
)
