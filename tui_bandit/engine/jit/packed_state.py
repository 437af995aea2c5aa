"""Plain Python objects as one block of memory, which compiled code reaches by a bare pointer.

Numbers, arrays of any shape, generators and child parts are packed; all else stays behind. The
block holds no address of its own, so one copy resets a run. Read-only arrays are pointed at where
they lie, so every run shares a table that was built once.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.random import PCG64, Generator

from tui_bandit.core.parts import Part
from tui_bandit.engine.feedback import Immediate, Queued
from tui_bandit.engine.recording import Outputs
from tui_bandit.engine.step import Run

_PARTS = (Part, Run, Immediate, Outputs)
_WORD = 2**64
_LINE = 8  # words in a cache line. A vector that straddles two takes twice as long to load.


class Field(NamedTuple):
    name: str
    form: str  # number, array, table (read-only), output, generator, part or parts
    dtype: str = ""
    ndim: int = 0
    child: "Layout | None" = None

    @property
    def words(self) -> int:
        """An array has its place and its shape; a list of parts its place, length and stride."""
        if self.form == "part" and self.child:
            return self.child.words
        return {"generator": 6, "parts": 3}.get(self.form, 1 + self.ndim)


class Layout(NamedTuple):
    kind: type
    fields: tuple[Field, ...]

    @property
    def words(self) -> int:
        return sum(field.words for field in self.fields)

    def walk(self) -> Iterator["Layout"]:
        yield self
        for field in self.fields:
            yield from field.child.walk() if field.child else ()


def layout_of(part: object) -> Layout:
    outputs = isinstance(part, Outputs)
    fields = (_field(name, value, outputs) for name, value in vars(part).items())
    return Layout(type(part), tuple(sorted(filter(None, fields), key=lambda field: field.name)))


def _field(name: str, value: Any, outputs: bool) -> Field | None:
    if isinstance(value, bool | np.bool_):
        return Field(name, "number", "?")
    if isinstance(value, float):
        return Field(name, "number", "f8")
    if type(value) in (int, np.int64) and abs(value) < 2**63:
        return Field(name, "number", "i8")
    if type(value) is np.ndarray and value.ndim and value.dtype.char in "?hilqd":
        shared = not value.flags.writeable and value.flags.c_contiguous
        form = "table" if shared else "output" if outputs else "array"
        return Field(name, form, value.dtype.str, value.ndim)
    if isinstance(value, Generator) and type(value.bit_generator) is PCG64:
        return Field(name, "generator")
    if isinstance(value, _PARTS):
        return Field(name, "part", child=layout_of(value))
    if isinstance(value, list | tuple) and value and all(isinstance(v, _PARTS) for v in value):
        layouts = set(map(layout_of, {id(item): item for item in value}.values()))
        return Field(name, "parts", child=layouts.pop()) if len(layouts) == 1 else None
    return None


def obstacle_in(part: object) -> str:
    """What a packed copy of a user's part would get wrong, if anything."""
    members = list(_members(part, "self", set()))
    for name, value in members:
        if isinstance(value, np.ndarray) and value.dtype.char in "fehiBHILQb":
            return f"{name} holds {value.dtype}, whose arithmetic differs; use float64 or int64"
    for (name, one), (other_name, other) in combinations(members, 2):
        arrays = isinstance(one, np.ndarray) and isinstance(other, np.ndarray)
        if arrays and not (one.flags.writeable or other.flags.writeable):
            continue
        if np.may_share_memory(one, other) if arrays else one is other:
            return f"{name} and {other_name} share their memory; give one a .copy()"
    return ""


def _members(value: Any, name: str, path: set[int]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, (np.ndarray, Generator, *_PARTS)):
        yield name, value
    if isinstance(value, _PARTS) and id(value) not in path:
        for key, member in vars(value).items():
            yield from _members(member, f"{name}.{key}", path | {id(value)})
    elif isinstance(value, list | tuple) and value and isinstance(value[0], _PARTS):
        for index, member in enumerate(value):
            yield from _members(member, f"{name}[{index}]", path)


def pack(part: object, layout: Layout, in_place: bool = False) -> Any:
    """`part` must outlive the block, which points at its tables and outputs.

    If `in_place`, it points at queued results too, which may be too many to copy.
    """
    memory = _block(part, layout, in_place)
    for owner, field, at in _places(part, layout, memory) if in_place else ():
        if field.form == "array" and isinstance(owner, Queued):
            memory[at] = getattr(owner, field.name).ctypes.data - memory[at:].ctypes.data
    return memory


def _block(part: object, layout: Layout, in_place: bool) -> Any:
    head, tail = np.zeros(layout.words, dtype=np.int64), list[Any]()
    used = _pack(part, layout, head, 0, tail, layout.words, in_place)
    room = np.zeros(used + 2 * _LINE, dtype=np.int64)
    block = room[-room.ctypes.data // 8 % _LINE :][: used + -used % _LINE]
    np.concatenate([head, *tail], out=block[:used])
    return block


def _pack(
    part: object, layout: Layout, head: Any, at: int, tail: list[Any], free: int, in_place: bool
) -> int:
    """Fill `head` from word `at` on, with contents in `tail` from word `free`. Returns `free`."""
    for field in layout.fields:
        value, contents = getattr(part, field.name), None
        if field.form == "parts" or (field.form == "array" and value.size >= _LINE):
            tail.append(np.zeros(-free % _LINE, dtype=np.int64))
            free += len(tail[-1])
        if field.form == "number":
            head.view("f8" if field.dtype == "f8" else "i8")[at] = value
        elif field.form == "generator":
            state = value.bit_generator.state
            words = [*divmod(state["state"]["state"], _WORD)[::-1]]
            words += [*divmod(state["state"]["inc"], _WORD)[::-1]]
            head.view("u8")[at : at + 6] = [*words, state["has_uint32"], state["uinteger"]]
        elif field.child and field.form == "part":
            free = _pack(value, field.child, head, at, tail, free, in_place)
        elif field.child:
            distinct = {id(item): item for item in value}
            packed = {key: _block(item, field.child, in_place) for key, item in distinct.items()}
            blocks = [packed[id(item)] for item in value]
            stride = max(map(len, blocks))
            contents = np.zeros(len(blocks) * stride, dtype=np.int64)
            for index, block in enumerate(blocks):
                contents[index * stride :][: len(block)] = block
            head[at : at + 3] = 8 * (free - at), len(blocks), 8 * stride
        elif field.form == "array" and not (in_place and isinstance(part, Queued)):
            contents = np.zeros(-(-value.nbytes // 8), dtype=np.int64)
            contents.view(value.dtype)[: value.size] = value.reshape(-1)
            head[at : at + field.words] = 8 * (free - at), *value.shape
        else:
            head[at : at + field.words] = value.ctypes.data, *value.shape
        if contents is not None:
            tail.append(contents)
            free += len(contents)
        at += field.words
    return free


def _places(part: object, layout: Layout, memory: Any, at: int = 0) -> Iterator[Any]:
    """Each field that is no part, with its owner and its word in the block."""
    for field in layout.fields:
        value = getattr(part, field.name)
        if field.child is None:
            yield part, field, at
        elif field.form == "part":
            yield from _places(value, field.child, memory, at)
        else:
            for index, item in enumerate(value):
                start = at + (memory[at] + index * memory[at + 2]) // 8
                yield from _places(item, field.child, memory, start)
        at += field.words


def unpack(part: object, layout: Layout, memory: Any) -> None:
    """Bring `part` up to date with its block."""
    for owner, field, at in _places(part, layout, memory):
        value = getattr(owner, field.name)
        if field.form == "number":
            new = memory.view("f8")[at] if field.dtype == "f8" else int(memory[at])
            if new != value:
                setattr(owner, field.name, bool(new) if field.dtype == "?" else new)
        elif field.form == "generator":
            low, high, _, _, has_spare, spare = memory.view("u8")[at : at + 6].tolist()
            state = value.bit_generator.state | {"has_uint32": has_spare, "uinteger": spare}
            state["state"]["state"] = high * _WORD + low
            value.bit_generator.state = state
        elif field.form == "array" and value.flags.writeable:
            start = at + memory[at] // 8
            if 0 <= start < len(memory):  # or else it was played in place
                value[...] = memory[start:].view(value.dtype)[: value.size].reshape(value.shape)
