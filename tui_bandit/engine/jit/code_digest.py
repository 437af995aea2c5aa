"""A digest of all the code and constants behind a layout, which names its kernel.

Any edit that could change a result changes the digest. Comments, blank lines and a file's name or
place do not.
"""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from enum import Enum
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from tui_bandit.core.plugins import names_in
from tui_bandit.engine.jit.packed_state import Layout

_LIBRARIES = {*sys.stdlib_module_names, "numpy", "numba", "scipy"}
# These never run compiled, so an edit to one keeps the kernel.
_INTERPRETED = ("prepare", "catch_up", "explain", "belief", "configure")


def in_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


def is_ours(module: str | None) -> bool:
    return (module or "").partition(".")[0] == "tui_bandit"


def constants_of(kind: type) -> dict[str, object]:
    """A class's own numbers, which are built into its kernel."""
    members = {name: value for base in kind.__mro__[::-1] for name, value in vars(base).items()}
    return {
        name: value
        for name, value in members.items()
        if not name.startswith("__")
        and (type(value) in (bool, float) or (type(value) is int and abs(value) < 2**63))
    }


def digest_of(layout: Layout) -> str:
    digest = hashlib.sha256(_own_code())
    seen: dict[int, int] = {}
    for part in layout.walk():
        digest.update(repr([field[:4] for field in part.fields]).encode())
        digest.update(repr(constants_of(part.kind)).encode())
        for ancestor in part.kind.__mro__[:-1]:
            for token in _tokens(ancestor, seen):
                digest.update(token if isinstance(token, bytes) else f"{token}\0".encode())
    return digest.hexdigest()[:32]


@cache
def _own_code() -> bytes:
    """Everything that a kernel may hold of ours, and the versions of what builds it."""
    package = Path(__file__).parents[2]
    folders = ("bandits", "engine", "engine/jit", "numerics", "policies")
    files = [file for folder in folders for file in sorted((package / folder).glob("*.py"))]
    numba = Path(getattr(find_spec("numba"), "origin", "")).with_name("_version.py")
    versions = f"{sys.version_info[:2]} {np.__version__}".encode()
    return hashlib.sha256(b"".join([versions, *map(Path.read_bytes, [numba, *files])])).digest()


def _tokens(value: Any, seen: dict[int, int], names: tuple[str, ...] = ()) -> Iterator[object]:
    """`names` are those that the function which refers to `value` could look up on it."""
    value = getattr(value, "py_func", value)  # a helper that the user has compiled already
    yield type(value).__name__
    if isinstance(value, ModuleType):
        if in_library(value.__name__) or is_ours(value.__name__):
            yield value.__name__
            return
        for name in filter(vars(value).__contains__, names):
            yield name
            yield from _tokens(vars(value)[name], seen, tuple(n for n in names if n != name))
    elif isinstance(value, FunctionType | type):
        if in_library(value.__module__) or is_ours(value.__module__):
            yield f"{value.__module__}.{value.__qualname__}"
        elif id(value) in seen:
            yield seen[id(value)]
        else:
            seen[id(value)] = len(seen)
            yield from (_class_tokens if isinstance(value, type) else _function_tokens)(value, seen)
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_names, value.co_varnames, value.co_argcount)
        yield value.co_exceptiontable
        yield from _tokens(value.co_consts, seen)
    elif isinstance(value, Enum):
        yield from _tokens((value.name, value.value), seen)
    elif isinstance(value, tuple):
        yield from (len(value), getattr(value, "_fields", ""))
        for item in value:
            yield from _tokens(item, seen, names)
    elif isinstance(value, np.ndarray):
        yield from (value.dtype, value.shape, b"" if value.dtype.hasobject else value.tobytes())
    elif isinstance(value, frozenset):
        yield sorted(map(repr, value))
    elif isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype | range):
        yield repr(value)
    else:  # such as np.argmin or math.log; Numba takes no other object
        yield f"{getattr(value, '__module__', '')}.{getattr(value, '__name__', '')}"


def _class_tokens(kind: Any, seen: dict[int, int]) -> Iterator[object]:
    yield getattr(kind, "_fields", "")
    yield from _tokens(tuple(getattr(kind, "_field_defaults", {}).values()), seen)
    for name, member in vars(kind).items():
        method = inspect.isfunction(member) and name not in _INTERPRETED
        if isinstance(member, Enum) or (method and not name.startswith("__")):
            yield name
            yield from _tokens(member, seen)


def _function_tokens(function: Any, seen: dict[int, int]) -> Iterator[object]:
    names = tuple(dict.fromkeys(names_in(function.__code__)))
    cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
    defaults = function.__defaults__, tuple((function.__kwdefaults__ or {}).items())
    yield from _tokens((function.__code__, defaults, cells), seen, names)
    for name in filter(function.__globals__.__contains__, names):
        yield name
        yield from _tokens(function.__globals__[name], seen, names)
