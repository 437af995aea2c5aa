"""What policies, bandits and dynamics share: a name, and parameters with limits.

A part keeps its state in numbers, NumPy arrays and other parts, and its methods are plain scalar
Python. The engine runs them as they are, or hands the same methods to Numba.
"""

import inspect
import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_bandit.core.errors import InputError
from tui_bandit.core.text import exact

Floats = NDArray[np.float64]
HUGE = 1e12  # no number in a scenario is larger, so that sums of squares stay finite
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Range(NamedTuple):
    """The values that a number may take."""

    low: float = -HUGE
    high: float = HUGE
    kind: type = float

    def __str__(self) -> str:
        if self.kind is bool:
            return "true or false"
        noun = "a whole number" if self.kind is int else "a number"
        if self.high == math.inf:
            return f"{noun}, {self.low} or more"
        low, high = (f"{end:,}" if isinstance(end, int) else f"{end:g}" for end in self.ends)
        return f"{noun} from {low} to {high}"

    @property
    def ends(self) -> tuple[float, float]:
        return self.low, self.high

    def read(self, given: object) -> Any:
        """The number that `given` is or spells, such as 0.25, 1/4, 25% or 10,000."""
        text = str(given).strip().lower()
        try:
            value = _TRUTHS[text] if self.kind is bool else self._number(text)
            if self.low <= value <= self.high and value == self.kind(value):
                return self.kind(value) + 0 if self.kind is float else self.kind(value)
        except (KeyError, ValueError, ArithmeticError):
            pass
        raise InputError(f"{str(given)[:40]!r} is not {self}")

    def _number(self, text: str) -> float:
        if self.kind is int and text.replace(",", "").isdecimal():
            whole = int(text.replace(",", ""))
            if "," not in text or text == f"{whole:,}":
                return whole
        if text.endswith("%"):
            return float(f"{text[:-1].strip()}e-2")
        above, slash, below = text.partition("/")
        return float(above) / float(below) if slash else float(text)


class Parameter(NamedTuple):
    default: float | Callable[[Any], float]
    range: Range
    help: str
    unset: str

    @property
    def shown_default(self) -> str:
        return self.unset if callable(self.default) else exact(self.default)


def parameter(
    default: float | Callable[[Any], float],
    low: float = -HUGE,
    high: float = HUGE,
    help: str = "",
    *,
    unset: str = "",
    kind: type | None = None,
) -> Any:
    """Declare a parameter. A default may be a function of the part, described by `unset`."""
    kind = kind or (float if callable(default) else type(default))
    return Parameter(default, Range(low, high, kind), help, unset)


def shared(array: NDArray[Any]) -> NDArray[Any]:
    """Read-only arrays are shared by every run and checkpoint instead of being copied."""
    array = np.ascontiguousarray(array)
    array.flags.writeable = False
    return array


class Part:
    name: ClassVar[str] = ""
    required_method: ClassVar[str] = ""
    # What other libraries call a method, and its name here.
    misnomers: ClassVar[Mapping[str, str]] = {}
    by_user: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        cls.by_user = cls.__module__.partition(".")[0] != "tui_bandit"

    def refuse_taken_names(self) -> None:
        for key in parameters(type(self)).keys() & vars(self).keys():
            raise InputError(f"self.{key} is taken; give the parameter {key} another name")

    def configure(self, values: Mapping[str, float]) -> None:
        for key, declared in parameters(type(self)).items():
            value = values.get(key, declared.default)
            setattr(self, key, declared.range.kind(value(self) if callable(value) else value))


def parameters(part: type[Part]) -> dict[str, Parameter]:
    """A part's parameters: those it declares, and any class attribute that is a plain number."""
    return _parameters_in(part.__mro__)


@cache
def _parameters_in(ancestry: tuple[type, ...]) -> dict[str, Parameter]:
    found = {}
    # What a part declares of itself, such as `blind`, is no parameter.
    annotations = (item for kind in ancestry for item in inspect.get_annotations(kind).items())
    declarations = {key for key, hint in annotations if str(hint).startswith(str(ClassVar))}
    for ancestor in ancestry:
        for key, value in vars(ancestor).items():
            if key.startswith("_") or key in found or key in declarations:
                continue
            if isinstance(value, Parameter):
                found[key] = value
            elif isinstance(value, int | float):
                found[key] = parameter(value)
    return found


def summary(part: type[Part]) -> str:
    """The first paragraph of a part's own docstring."""
    return " ".join(inspect.cleandoc(part.__doc__ or "").partition("\n\n")[0].split())
