"""Reading a setting's value, from text or from what Python and TOML give."""

import math
import os
import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import pairwise

from tui_bandit.bandits.base import Change
from tui_bandit.core.errors import InputError
from tui_bandit.core.limits import MAX_STEPS
from tui_bandit.core.parts import HUGE, Part, Range
from tui_bandit.core.plugins import ClassName
from tui_bandit.core.text import exact, printable
from tui_bandit.data.options import Frame

FRESH_SEED = "random"


def read_text(given: object) -> str:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{str(given)[:40]!r} is not text")
    return str(given).strip()


def _kind_of(given: object) -> str:
    return f"an object of type {type(given).__name__}"


def items_of(given: object) -> list[object]:
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping):
        return list(given)
    return [given]


def read_texts(given: object) -> tuple[str, ...]:
    return tuple(filter(None, map(read_text, items_of(given))))


def read_spec(given: object) -> str:
    """Text; or from Python a class, or a `functools.partial` of one with its parameters."""
    if isinstance(given, partial) and given.args:
        raise InputError("give a partial its parameters by name, as in partial(Mine, bonus=2)")
    kind, values = (given.func, given.keywords) if isinstance(given, partial) else (given, {})
    if not isinstance(kind, type | str | os.PathLike):
        raise InputError(f"give a name, a file or a class, not {_kind_of(kind)}")
    if not isinstance(kind, type):
        return given if isinstance(given, ClassName) else read_text(given)
    name = ClassName.of(kind, values)
    built_in = issubclass(kind, Part) and not kind.by_user and kind.name
    return built_in + name.removeprefix(kind.__name__) if built_in else name


def read_specs(given: object) -> tuple[str, ...]:
    return tuple(filter(None, map(read_spec, items_of(given))))


def numbers(allowed: Range) -> Callable[[object], tuple[float, ...]]:
    def read(given: object) -> tuple[float, ...]:
        items = re.findall(r"[^,;\s\[\]]+", given) if isinstance(given, str) else items_of(given)
        return tuple(map(allowed.read, items))

    return read


def read_change(text: str) -> Change:
    step, equals, means = text.partition("=")
    if not equals:
        raise InputError(f"{text[:40]!r} is not STEP=A,B,..., as in 100=0.2,0.8")
    return Change(whole(1, MAX_STEPS).read(step), numbers(Range())(means))


def read_changes(given: object) -> tuple[str, ...]:
    """In Python, also a list of means for each step."""
    changes = sorted(map(read_change, read_pairs(given)))
    for before, after in pairwise(changes):
        if before.step == after.step:
            raise InputError(f"step {after.step:,} is given twice")
    return tuple(f"{step}={','.join(map(exact, means))}" for step, means in changes)


def read_segment(text: str) -> tuple[str, tuple[float, ...]]:
    name, equals, means = text.rpartition("=")
    if not (equals and name.strip()):
        raise InputError(f"{text[:40]!r} is not NAME=A,B,..., as in mobile=0.2,0.8")
    return printable(name).strip(), numbers(Range())(means)


def read_segments(given: object) -> tuple[str, ...]:
    """In Python, also a list of means for each name."""
    segments = map(read_segment, read_pairs(given))
    return tuple(f"{name}={','.join(map(exact, means))}" for name, means in segments)


def read_pairs(given: object) -> tuple[str, ...]:
    if isinstance(given, Mapping):
        given = [f"{key}={','.join(map(str, items_of(given[key])))}" for key in given]
    return read_texts(given)


def read_mix(given: object) -> tuple[float, ...]:
    if (shares := numbers(Range(0, HUGE))(given)) and not any(shares):
        raise InputError("some share must be above 0")
    return shares


def read_names(given: object) -> tuple[str, ...]:
    if isinstance(given, str):
        given = [name.replace("\\,", ",") for name in re.split(r"(?<!\\),", given)]
    return tuple(printable(name).strip() for name in read_texts(given))


def read_name(given: object) -> str:
    return exact(given) if isinstance(given, int | float) else read_text(given)


def prose(most: int) -> Callable[[object], str]:
    def read(given: object) -> str:
        if len(text := read_name(given)) > most:
            raise InputError(f"{len(text):,} characters is too long; the most is {most:,}")
        return text

    return read


def read_seed(given: object) -> int:
    if given == FRESH_SEED:
        return secrets.randbelow(1_000_000)
    seed: int = Range(0, math.inf, int).read(given)
    return seed


def read_speed(given: object) -> float:
    if str(given).strip().lower() in ("max", "inf"):
        return math.inf
    try:
        speed: float = Range(0.1, 10**7).read(given)
    except InputError as error:
        raise InputError(f"{error.message}, or max") from None
    return speed


def read_files(given: object) -> tuple[str, ...]:
    items = [given] if hasattr(given, "columns") else items_of(given)
    frames = [Frame.of(item) if hasattr(item, "columns") else item for item in items]
    if not all(isinstance(item, str | os.PathLike) for item in frames):
        raise InputError(f"give files or DataFrames, not {_kind_of(given)}")
    return tuple(
        filter(None, (item if isinstance(item, Frame) else read_text(item) for item in frames))
    )


def read_values(given: object) -> tuple[str, ...]:
    """Cells, which in Python may well be numbers; or for `where`, a value for each column."""
    if isinstance(given, Mapping):
        given = [f"{key}={value}" for key in given for value in items_of(given[key])]
    return read_texts([str(item) for item in items_of(given)])


def read_sweeps(given: object, prefix: str = "") -> tuple[str, ...]:
    """Texts; or in Python and TOML, values by key. TOML nests a key such as `bandit.sd`."""
    if not isinstance(given, Mapping):
        return read_texts(given)
    sweeps: list[str] = []
    for key, values in given.items():
        if isinstance(values, Mapping):
            sweeps += read_sweeps(values, f"{prefix}{key}.")
        else:
            words = map(str, items_of(values))
            sweeps.append(f"{prefix}{key}={','.join(words)}")
    return tuple(sweeps)


def read_split(given: object) -> tuple[float, ...] | str:
    if isinstance(given, str):
        if given.strip().lower() == "any":
            return "any"
        given = given if "," in given else re.sub("[/:]", ",", given)
    return read_mix(given)


def whole(low: int, high: int) -> Range:
    return Range(low, high, int)
