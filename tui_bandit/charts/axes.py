"""Axes with round ends and round ticks."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tui_bandit.core.parts import Floats
from tui_bandit.core.text import squeezed

Window = tuple[int, int]  # the first and last step on show
Unit = Literal["number", "whole", "percent"]
Tick = tuple[float, str]


class Axis(NamedTuple):
    low: float
    high: float
    label: str
    unit: Unit = "number"
    log: bool = False
    marks: tuple[Tick, ...] = ()  # ticks of its own, instead of round ones
    slots: bool = False  # whether each whole number is a thing of its own, such as an arm

    @property
    def limits(self) -> tuple[float, float]:
        """Limits that differ, and that a log axis can take."""
        low = max(self.low, 1e-300) if self.log else self.low
        if self.high > low + 1e-12 * abs(low):
            return low, self.high
        return low, low * 10 if self.log else low + max(1, abs(low) * 1e-6)

    @property
    def factors(self) -> tuple[float, ...]:
        """What the gap between ticks may be, times a power of ten."""
        quarters = self.high - self.low > (0.5 if self.unit == "percent" else 50)
        return (1, 2, 2.5, 5) if quarters else (1, 2, 5)

    def place(self, values: ArrayLike) -> Floats:
        """Values as a share of the way along the axis; not finite where they have no place."""
        low, high = np.log(self.limits) if self.log else self.limits
        with np.errstate(all="ignore"):
            numbers = np.asarray(values, dtype=float)
            return np.asarray(((np.log(numbers) if self.log else numbers) - low) / (high - low))

    def ticks(self, most: int) -> list[Tick]:
        """At most about `most` round positions, with their labels."""
        most = max(2, most)
        low, high = self.limits
        if self.marks:
            return list(self.marks[:: -(-len(self.marks) // most)])
        if self.log and high / low >= 10:
            powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
            values = [factor * 10.0**power for power in powers for factor in (1, 2, 5)]
            values = [value for value in values if low <= value <= high]
            if len(values) > most:
                values = [10.0**power for power in powers if low <= 10.0**power <= high]
                values = values[:: -(-len(values) // most)]
            return [(value, _label(value, value)) for value in values]
        gap = round_up((high - low) / (most - 1), self.factors)
        ticks = self.ticks_every(max(1, gap) if self.unit == "whole" else gap)
        return self.ticks(most + 1) if len(ticks) < 2 and most < 8 else ticks

    def ticks_every(self, gap: float) -> list[Tick]:
        low, high = self.limits
        steps = range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1)
        values = [step * gap for step in steps]
        if self.unit == "percent":
            return [(value, _label(100 * value, 100 * gap) + "%") for value in values]
        names = dict(self.marks)
        return [(value, names.get(value) or _label(value, gap)) for value in values]


def round_up(value: float, factors: tuple[float, ...] = (1, 2, 5)) -> float:
    """The next number that is one of `factors` times a power of ten."""
    power = 10.0 ** math.floor(math.log10(max(value, 1e-300)))
    return next(factor * power for factor in (*factors, 10) if factor * power >= value * (1 - 1e-9))


def grown(value: float) -> float:
    """The end of an axis that must hold `value`. It moves five times in a tenfold rise."""
    return round_up(value, (1, 1.5, 2, 3, 5))


def covering(label: str, *values: ArrayLike, unit: Unit = "number", parts: int = 10) -> Axis:
    """An axis just wide enough for the finite `values`, with round ends.

    The ends are rounded to about one of so many `parts`: with fewer, they move less often.
    """
    numbers = np.concatenate([np.ravel(some) for some in values]).astype(float)
    numbers = numbers[np.isfinite(numbers)]
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 1.0)
    if high - low <= 1e-9 * abs(high):
        low, high = min(0, low), max(0, high) if high else 1
    gap = round_up((high - low) / parts)
    if unit == "whole":
        gap = max(1, gap)
    return Axis(math.floor(low / gap + 1e-6) * gap, math.ceil(high / gap - 1e-6) * gap, label, unit)


def step_axis(window: Window, log: bool = False) -> Axis:
    first, last = window
    return Axis(0 if first == 1 and not log else first, last, "step", "whole", log)


def _label(value: float, gap: float) -> str:
    if value and value % 1000 == 0 and gap >= 5000:
        return squeezed(value / 1e6, 7) + "M" if gap >= 500_000 else f"{value / 1000:,.0f}k"
    if value and not 1e-6 <= abs(value) < 1e10:
        return f"{value:.6g}"
    decimals = max(0, 1 - math.floor(math.log10(gap) + 1e-9))
    text = f"{value + 0.0:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text
