"""Looking through scores several at a time, which LLVM will not do unasked where NaN may occur."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils

from tui_bandit.engine.jit.packed_types import WORD

_WIDEST = 8  # scores in one of the processor's vectors
STRETCH = 32  # LLVM splits so many into several, which need not wait for each other


def emit_highest(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """The highest of at least `STRETCH` scores, unless one is not a number."""
    vectors = _stretches(context, builder, kinds, values)
    return builder.extract_element(vectors.highest_of_many(), WORD(0))


def emit_reaching(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """Given scores, a start and their top: `_Vectors.reaching` for the stretch from there."""
    vectors, (_, start, top) = _stretches(context, builder, kinds, values), values
    return vectors.reaching(start, vectors.spread(top))


def emit_unordered(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """Given scores and a start: a bit for each in the stretch from there that is not a number."""
    vectors = _stretches(context, builder, kinds, values)
    scores = vectors.at(values[1])
    return vectors.bits(builder.fcmp_unordered("uno", scores, scores))


def _stretches(context: Any, builder: Any, kinds: Any, values: Any) -> "_Vectors":
    return _Vectors(builder, context.make_array(kinds[0])(context, builder, values[0]), STRETCH)


def emit_sole_best(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`sole_best`, without a branch to guess wrong."""
    scores = context.make_array(kinds[0])(context, builder, values[0])
    best, done = cgutils.alloca_once_value(builder, WORD(0)), builder.append_basic_block()

    @contextmanager
    def if_at_least(count: int) -> Iterator[None]:
        with builder.if_then(builder.icmp_signed(">=", scores.nitems, WORD(count))):
            yield
            builder.branch(done)

    with if_at_least(2 * _WIDEST + 1):
        builder.store(_Vectors(builder, scores, _WIDEST).sole_best_of_many(), best)
    for width in (_WIDEST, 4, 2):
        with if_at_least(width):
            builder.store(_Vectors(builder, scores, width).sole_best_of_two(), best)
    builder.branch(done)
    builder.position_at_end(done)
    return builder.load(best)


class _Vectors:
    """Scores read `width` at a time. The last vector may overlap the one before it."""

    def __init__(self, builder: Any, scores: Any, width: int) -> None:
        self.builder, self.scores, self.width = builder, scores, width
        self.kind = llvm.VectorType(llvm.DoubleType(), width)
        self.last = builder.sub(scores.nitems, WORD(width))

    def at(self, start: Any) -> Any:
        place = self.builder.gep(self.scores.data, [start])
        return self.builder.load(self.builder.bitcast(place, self.kind.as_pointer()), align=8)

    def higher(self, one: Any, other: Any) -> Any:
        return self.builder.select(self.builder.fcmp_ordered(">", one, other), one, other)

    def shuffled(self, vector: Any, kept: int, flipped: int) -> Any:
        """Each place takes the value from the one with some of its bits kept, and some flipped."""
        order = [place & kept ^ flipped for place in range(self.width)]
        order = llvm.VectorType(llvm.IntType(32), self.width)(order)
        return self.builder.shuffle_vector(vector, vector, order)

    def spread(self, value: Any) -> Any:
        return self.shuffled(self.builder.insert_element(self.kind(None), value, WORD(0)), 0, 0)

    def highest(self, vector: Any) -> Any:
        """Its highest value, in every place."""
        for bit in range(self.width.bit_length() - 1):
            vector = self.higher(self.shuffled(vector, -1, 1 << bit), vector)
        return vector

    def reaching(self, start: Any, top: Any) -> Any:
        """A bit for each score from `start` on that equals `top` or is not a number."""
        return self.bits(self.builder.fcmp_unordered(">=", self.at(start), top))

    def bits(self, flags: Any) -> Any:
        return self.builder.zext(self.builder.bitcast(flags, llvm.IntType(self.width)), WORD)

    def only_bit(self, bits: Any, start: Any) -> Any:
        builder = self.builder
        alone = cgutils.is_null(builder, builder.and_(bits, builder.sub(bits, WORD(1))))
        place = builder.add(start, builder.cttz(bits, cgutils.false_bit))
        return builder.select(alone, place, WORD(-1))

    def sole_best_of_two(self) -> Any:
        # The last few are read singly: fresh from single stores, a vector of them would be slow.
        builder, rest = self.builder, (WORD(self.width), self.scores.nitems, WORD(1))
        tops = cgutils.alloca_once_value(builder, self.at(WORD(0)))
        with cgutils.for_range_slice(builder, *rest) as (arm, _):
            score = builder.load(builder.gep(self.scores.data, [arm]))
            builder.store(self.higher(self.spread(score), builder.load(tops)), tops)
        top = self.highest(builder.load(tops))
        later = self.builder.shl(self.reaching(self.last, top), self.last)
        return self.only_bit(self.builder.or_(self.reaching(WORD(0), top), later), WORD(0))

    def highest_of_many(self) -> Any:
        builder, width = self.builder, WORD(self.width)
        tops = cgutils.alloca_once_value(builder, self.at(self.last))
        with cgutils.for_range_slice(builder, WORD(0), self.last, width) as (start, _):
            builder.store(self.higher(self.at(start), builder.load(tops)), tops)
        return self.highest(builder.load(tops))

    def sole_best_of_many(self) -> Any:
        builder, width, top = self.builder, WORD(self.width), self.highest_of_many()
        count, place = (cgutils.alloca_once_value(builder, WORD(0)) for _ in range(2))

        def note(bits: Any, start: Any) -> None:
            builder.store(builder.add(builder.load(count), builder.ctpop(bits)), count)
            found = cgutils.is_not_null(builder, bits)
            first = builder.add(start, builder.cttz(bits, cgutils.false_bit))
            builder.store(builder.select(found, first, builder.load(place)), place)

        with cgutils.for_range_slice(builder, WORD(0), self.last, width) as (start, _):
            note(self.reaching(start, top), start)
        overlap = builder.and_(builder.neg(self.last), WORD(self.width - 1))
        note(builder.lshr(self.reaching(self.last, top), overlap), builder.add(self.last, overlap))
        alone = builder.icmp_signed("==", builder.load(count), WORD(1))
        return builder.select(alone, builder.load(place), WORD(-1))
