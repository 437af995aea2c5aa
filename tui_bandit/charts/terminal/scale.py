"""An axis laid over cells, so that its ticks are a whole number of cells apart."""

import math
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len

from tui_bandit.charts.axes import Axis, Tick, round_up
from tui_bandit.core.parts import Floats
from tui_bandit.display.lines import Line, shortened

_ROW_FACTORS = (1, 1.5, 2, 2.5, 3, 4, 5)  # rows are few, so less round ticks may serve
_LEAST_NAME = 6  # cells
_NUDGE = 1e-6  # keeps a value on the edge between two cells from falling either way


class Scale(NamedTuple):
    axis: Axis
    start: float  # where the axis begins, in cells
    length: float
    ticks: tuple[Tick, ...]

    def place(self, values: ArrayLike) -> Floats:
        """Where values lie, in cells. Those with no place lie far outside."""
        places = self.axis.place(values) * self.length + self.start + _NUDGE
        return np.asarray(np.fmin(np.fmax(places, -1e4), 1e4))

    def cell(self, value: float) -> int:
        return _cell(self, value)

    @property
    def cells(self) -> int:
        return math.ceil(self.start + self.length)


@lru_cache(1024)
def _cell(scale: Scale, value: float) -> int:
    return math.floor(scale.place(value))


@lru_cache(256)
def scale_of(axis: Axis, cells: int, upright: bool, from_edge: bool = False) -> Scale:
    """The axis runs from the middle of the first cell, or `from_edge` as bars do."""
    start = 0.0 if from_edge or axis.slots else 0.5
    if axis.slots and axis.marks and not upright:
        axis = _named_within(axis, cells // len(axis.marks) - 1)
    if upright and not (axis.slots or axis.log or axis.marks) and cells > 1:
        found = max(_row_scales(axis, cells, start), key=itemgetter(0), default=None)
    else:
        found = max(_stretched_scales(axis, cells, start, upright), key=itemgetter(0), default=None)
    if found:
        return found[1]
    ticks = axis.ticks((cells + 1) // 2 if upright else cells // 8)
    ticks = ticks if upright or axis.slots else list(axis.marks) or ticks  # a ruler thins them
    return Scale(axis, start, cells if axis.slots else max(cells - 1, 0.4), tuple(ticks))


def _named_within(axis: Axis, room: int) -> Axis:
    """So that each slot keeps a label: its name cut short, or else its number alone."""
    marks = (
        (value, shortened(label, room) if room >= _LEAST_NAME else label.partition(" ")[0])
        for value, label in axis.marks
    )
    return axis._replace(marks=tuple(marks))


def _merit(fill: float, pitch: int, ideal: float, ticks: int) -> float:
    """Filling the room counts for most; then a comfortable distance between ticks."""
    return fill - 0.12 * abs(math.log2(pitch / ideal)) - (0.15 if ticks == 2 else 0)


def _row_scales(axis: Axis, rows: int, start: float) -> Iterator[tuple[float, Scale]]:
    """Scales with every tick in the middle of a row. Rows left over carry the axis on."""
    low, high = axis.limits
    ceiling = 1 if axis.unit == "percent" and high <= 1 else math.inf
    for gap in _gaps(axis, _ROW_FACTORS):
        for pitch in range(min(rows - 1, int(rows * gap / (high - low))), 0, -1):
            size = gap / pitch
            # The data may reach into the outer halves of the first and last rows.
            first, last = math.floor(low / size + 0.9 * start), math.ceil(high / size - 0.45)
            if (spare := rows - 1 - (last - first)) < 0:
                continue
            headroom = max(0, ceiling / size + _NUDGE - last)
            over = int(min(spare if low == 0 else -(-spare // 2), headroom))
            under = min(spare - over, first) if low >= 0 else spare - over
            wider = axis._replace(low=(first - under) * size, high=(last + over) * size)
            if len(ticks := wider.ticks_every(gap)) >= 2:
                odd = 0 if math.isclose(round_up(gap, axis.factors), gap) else 0.08
                fill = (high - low) / size / rows
                merit = _merit(fill, pitch, min(3.5, max(2, rows / 3)), len(ticks)) - odd
                yield merit, Scale(wider, start, last + over - first + under, tuple(ticks))
            break


def _stretched_scales(
    axis: Axis, cells: int, start: float, upright: bool
) -> Iterator[tuple[float, Scale]]:
    """Scales that keep the axis's ends, and are as long as even ticks allow."""
    room = cells if axis.slots else cells - 1
    ideal = 1 if axis.slots else min(14, cells / 4)
    for gaps, ticks in _tickings(axis):
        pitch = int(room / gaps + 1e-9)
        if len(ticks) >= 2:
            widest = max(cell_len(label) for _, label in ticks)
            if pitch >= (1 if upright else widest + (1 if axis.slots else 3)):
                merit = _merit(pitch * gaps / room, pitch, ideal, len(ticks))
                yield merit, Scale(axis, start, pitch * gaps, tuple(ticks))


def _gaps(axis: Axis, factors: tuple[float, ...]) -> Iterator[float]:
    low, high = axis.limits
    gap = round_up((high - low) / 24, factors)
    while gap <= (high - low) * (1 + 1e-9):
        if axis.unit != "whole" or float(gap).is_integer():
            yield gap
        gap = round_up(gap * 1.01, factors)


def _tickings(axis: Axis) -> Iterator[tuple[float, list[Tick]]]:
    """Ways to tick the axis evenly: how many gaps long it then is, and the ticks."""
    low, high = axis.limits
    if axis.marks and not axis.slots:
        places = np.diff(axis.place([value for value, _ in axis.marks]))
        if len(places) and np.allclose(places, places[0]):
            for every in (1, 2, 3, 4):
                yield 1 / (places[0] * every), list(axis.marks[::every])
    elif axis.log:
        decades = math.log10(high / low)
        if decades >= 2:
            powers = [tick for tick in axis.ticks(999) if math.log10(tick[0]).is_integer()]
            yield from ((decades / every, powers[::every]) for every in (1, 2, 3))
    else:
        for gap in _gaps(axis, axis.factors):
            yield (high - low) / gap, axis.ticks_every(gap)


@lru_cache(256)
def ruler(scale: Scale, before: int, width: int) -> Line:
    """The foot of a chart: a rule with each label at its tick, after `before` cells of margin."""
    rule = " " * before + "─" * scale.cells
    line: Line = []
    used = 0
    for value, label in scale.ticks:
        size = cell_len(label)
        start = max(0, min(before + scale.cell(value) - (size - 1) // 2, width - size))
        if start > used or not line:
            line += [(rule[used:start], "faint"), (label, "dim")]
            used = start + size
    return [*line, (rule[used:], "faint")]
