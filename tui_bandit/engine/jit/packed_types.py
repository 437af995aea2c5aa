"""Numba's view of a packed object: its attributes are loads and stores, its methods routines."""

import inspect
import operator
from functools import cache, reduce
from itertools import accumulate
from typing import Any

import numba
import numpy as np
from llvmlite import ir as llvm
from numba.core import cgutils, errors, types
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_getattr_generic,
    lower_setattr_generic,
    register_model,
    type_callable,
)

from tui_bandit.engine.jit.checks import give_up_if, stored_names
from tui_bandit.engine.jit.code_digest import constants_of, is_ours
from tui_bandit.engine.jit.packed_state import Field, Layout
from tui_bandit.engine.jit.reasons import marked
from tui_bandit.engine.jit.routines import Routine

WORD = llvm.IntType(64)
GENERATOR_METHODS: dict[str, Any] = {}


class PackedType(types.Opaque):
    def __init__(self, layout: Layout, strict: bool) -> None:
        self.layout, self.strict = layout, strict
        self.fields = {field.name: field for field in layout.fields}
        self.members = {field.name: _type_of(field, strict) for field in layout.fields}
        starts = accumulate((field.words for field in layout.fields), initial=0)
        self.offsets = dict(zip(self.fields, starts, strict=False))
        # The arrays that a user's methods may replace, rather than write to.
        self.rebound = {
            name
            for kind in layout.kind.__mro__
            for key, method in vars(kind).items()
            if inspect.isfunction(method) and key not in ("prepare", "catch_up")
            for name in (() if is_ours(kind.__module__) else stored_names(method))
            if isinstance(self.members.get(name), types.Array)
        }
        self.constants = {
            name: value
            for name, value in constants_of(layout.kind).items()
            if name not in self.fields
        }
        super().__init__(f"{layout.kind.__name__}_{id(self):x}")


class PartsType(types.Opaque):
    """A list of parts that are laid out alike."""

    def __init__(self, part: PackedType) -> None:
        self.part = part
        super().__init__(f"list of {part}")


class GeneratorType(types.Opaque):
    pass


GENERATOR = GeneratorType("rng")


@cache
def packed_type(layout: Layout, strict: bool) -> PackedType:
    return PackedType(layout, strict)


def _type_of(field: Field, strict: bool) -> Any:
    if field.child:
        part = packed_type(field.child, strict)
        return part if field.form == "part" else PartsType(part)
    if field.form == "generator":
        return GENERATOR
    number = numba.from_dtype(np.dtype(field.dtype))
    return types.Array(number, field.ndim, "C", field.form == "table") if field.ndim else number


@infer_getattr
class _Attributes(AttributeTemplate):
    key = PackedType

    def generic_resolve(self, packed: PackedType, attribute: str) -> Any:
        if attribute in packed.members:
            return packed.members[attribute]
        if attribute in packed.constants:
            return numba.typeof(packed.constants[attribute])
        name, _, after = attribute.partition(" after ")
        ancestry = packed.layout.kind.__mro__
        start = 1 + [str(id(kind)) for kind in ancestry].index(after) if after else 0
        method = next((vars(kind)[name] for kind in ancestry[start:] if name in vars(kind)), None)
        if name.startswith("__"):
            return None
        if inspect.isfunction(method):
            return Routine(method, packed.strict, packed)
        problem = f"self.{name} must be set in prepare, to a number, a NumPy array or a part"
        raise errors.TypingError(marked(problem))


@infer_getattr
class _GeneratorAttributes(AttributeTemplate):
    key = GeneratorType

    def generic_resolve(self, generator: GeneratorType, name: str) -> Any:
        if name.startswith("__"):
            return None
        if name not in GENERATOR_METHODS:
            raise errors.TypingError(marked(f"rng.{name} is not among the draws that compile"))
        return Routine(GENERATOR_METHODS[name], False, generator)


def word_at(builder: Any, address: Any, index: int, kind: Any = WORD) -> Any:
    return builder.bitcast(cgutils.gep_inbounds(builder, address, 8 * index), kind.as_pointer())


def fixed_word(builder: Any, address: Any, index: int) -> Any:
    """A word that no store changes, which lets the optimiser keep it in a register."""
    word = builder.load(word_at(builder, address, index))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


def _load(context: Any, builder: Any, packed: PackedType, address: Any, name: str) -> Any:
    if name in packed.constants:
        return context.get_constant(numba.typeof(packed.constants[name]), packed.constants[name])
    if name not in packed.members:  # a method, whose value is the object itself
        return address
    kind, place = (
        packed.members[name],
        cgutils.gep_inbounds(builder, address, 8 * packed.offsets[name]),
    )
    if isinstance(kind, types.Opaque):
        return place
    if not isinstance(kind, types.Array):
        stored = types.float64 if kind == types.float64 else types.int64
        value = builder.load(word_at(builder, place, 0, context.get_value_type(stored)))
        return context.cast(builder, value, stored, kind)
    element = context.get_data_type(kind.dtype)
    where, *shape = (fixed_word(builder, place, index) for index in range(1 + kind.ndim))
    if packed.fields[name].form == "array":
        data = builder.bitcast(builder.gep(place, [where]), element.as_pointer())
    else:
        data = builder.inttoptr(where, element.as_pointer())
    strides = list(
        accumulate(shape[:0:-1], builder.mul, initial=WORD(context.get_abi_sizeof(element)))
    )
    # Numba's own `populate_array` takes four times the instructions, at each use of an attribute.
    model = context.data_model_manager[kind]
    array = model.get_value_type()(None)
    members = {"data": data, "nitems": reduce(builder.mul, shape), "itemsize": strides[0]}
    for member, value in members.items():
        array = builder.insert_value(array, value, model.get_field_position(member))
    for member, sizes in (("shape", shape), ("strides", strides[::-1])):
        for axis, size in enumerate(sizes):
            array = builder.insert_value(array, size, [model.get_field_position(member), axis])
    return array


def _store(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (packed, kind), (address, value) = signature.args, values
    if not isinstance(kind, types.Array):
        stored = types.float64 if kind == types.float64 else types.int64
        place = word_at(builder, address, packed.offsets[name], context.get_value_type(stored))
        builder.store(context.cast(builder, value, kind, stored), place)
        return
    old = context.make_array(kind)(context, builder, _load(context, builder, packed, address, name))
    new = context.make_array(kind)(context, builder, value)
    with builder.if_then(builder.icmp_unsigned("!=", old.data, new.data)):
        # An array that compiled code did not make is another attribute, a view of one, or a global.
        shared = cgutils.is_null(builder, new.meminfo) if kind.mutable else cgutils.true_bit
        give_up_if(context, builder, shared, f"self.{name} comes to share memory; store a .copy()")
        cgutils.raw_memcpy(
            builder,
            old.data,
            new.data,
            _common_size(context, builder, old, new, name),
            old.itemsize,
        )
    _common_size(context, builder, old, new, name)


def _common_size(context: Any, builder: Any, old: Any, new: Any, name: str) -> Any:
    for sizes in zip(
        *(cgutils.unpack_tuple(builder, array.shape) for array in (old, new)), strict=True
    ):
        give_up_if(
            context, builder, builder.icmp_signed("!=", *sizes), f"self.{name} changes its size"
        )
    return old.nitems


def part_at(builder: Any, parts: Any, index: Any) -> Any:
    skipped = builder.mul(index, fixed_word(builder, parts, 2))
    return builder.gep(parts, [builder.add(fixed_word(builder, parts, 0), skipped)])


@infer_global(operator.getitem)
class _Item(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        if isinstance(args[0], PartsType) and isinstance(args[1], types.Integer):
            return args[0].part(args[0], types.int64)
        return None


@lower_builtin(operator.getitem, PartsType, types.Integer)
def _item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    parts, index = values
    if context.enable_boundscheck:
        outside = builder.icmp_unsigned(">=", index, fixed_word(builder, parts, 1))
        give_up_if(context, builder, outside, "a list of parts has no such index from 0")
    return part_at(builder, parts, index)


type_callable(len)(lambda _: lambda parts: types.int64 if isinstance(parts, PartsType) else None)
lower_builtin(len, PartsType)(lambda _, builder, __, values: fixed_word(builder, values[0], 1))
for _kind in (PackedType, PartsType, GeneratorType):
    register_model(_kind)(models.OpaqueModel)
lower_getattr_generic(PackedType)(_load)
lower_getattr_generic(GeneratorType)(lambda context, builder, kind, address, name: address)
lower_setattr_generic(PackedType)(_store)
