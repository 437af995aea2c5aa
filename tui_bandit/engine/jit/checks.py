"""Where compiled code would quietly differ from Python, it is refused, or it gives up as it runs.

The interpreter then takes over, and so gives the number or the error that Python gives.
"""

import dis
import math
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba.core import cgutils, errors, ir, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.ir_utils import get_definition, guard
from numba.core.lowering import Lower

from tui_bandit.engine.jit.code_digest import is_ours
from tui_bandit.engine.jit.machine_code import ALARM
from tui_bandit.engine.jit.reasons import marked

_OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_DIVIDING = (operator.truediv, operator.floordiv, operator.mod)
_ROUNDING = (int, round, math.floor, math.ceil, math.trunc)
_INTEGER, _DOUBLE = llvm.IntType(64), llvm.DoubleType()
_TOO_LARGE = "a whole number passes 2⁶³"


def give_up_if(context: Any, builder: Any, condition: Any, reason: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, ArithmeticError, (marked(reason),))


class CheckedLower(Lower):
    """Numba has no public hook for this, so it overrides how operators and calls are lowered."""

    def _give_up_if(self, condition: Any, reason: str) -> None:
        give_up_if(
            self.context, self.builder, condition, f"in {self.func_ir.func_id.func_name}, {reason}"
        )

    def _number(self, variable: Any, kind: Any = types.float64) -> Any:
        value, own = self.loadvar(variable.name), self.typeof(variable.name)
        return self.context.cast(self.builder, value, own, kind)

    def _is_number(self, variable: Any) -> bool:
        return isinstance(self.typeof(variable.name), types.Integer | types.Float | types.Boolean)

    def _size(self, value: Any) -> Any:
        return self.builder.call(self.module.declare_intrinsic("llvm.fabs", [_DOUBLE]), [value])

    def _beyond(self, value: Any, limit: float) -> Any:
        """NaN is beyond any limit."""
        return self.builder.fcmp_unordered(">=", self._size(value), _DOUBLE(limit))

    def _from_numpy(self, variable: Any, path: frozenset[str] = frozenset()) -> bool:
        """Whether it surely is one of NumPy's numbers, which divide by zero without an error."""
        if variable.name in path:
            return True
        path |= {variable.name}

        def is_numpys(value: Any) -> bool:
            if isinstance(value, ir.Var):
                return self._from_numpy(value, path)
            how = getattr(value, "op", "")
            if how in ("getitem", "static_getitem"):
                if isinstance(self.typeof(value.value.name), types.Array):
                    return True
                # As in `mean, n = self.estimates[arm], self.pulls[arm]`.
                items = guard(get_definition, self.func_ir, value.value)
                if getattr(items, "op", "") == "exhaust_iter":
                    items = guard(get_definition, self.func_ir, items.value)
                built = getattr(items, "op", "") == "build_tuple" and how == "static_getitem"
                return built and self._from_numpy(items.items[value.index], path)
            if how in ("binop", "inplace_binop"):
                return self._from_numpy(value.lhs, path) or self._from_numpy(value.rhs, path)
            if how == "call":
                callee = self.typeof(value.func.name)
                function = getattr(callee, "typing_key", None)
                of_numpy = str(getattr(function, "__module__", "")).startswith("numpy")
                of_array = isinstance(getattr(callee, "this", None), types.Array)
                return of_array or of_numpy or isinstance(function, np.ufunc)
            return False

        found = self.func_ir._definitions.get(variable.name, ())
        return bool(found) and all(map(is_numpys, found))

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        left, right = expression.lhs, expression.rhs
        if not (self._is_number(left) and self._is_number(right)):
            return super().lower_binop(result, expression, operation)
        builder, whole = self.builder, isinstance(result, types.Integer)
        x, y = self._number(left), self._number(right)
        numpys = self._from_numpy(left) or self._from_numpy(right)
        if whole and operation in _OVERFLOWING:
            checked = getattr(builder, f"{_OVERFLOWING[operation]}_with_overflow")
            pair = checked(self._number(left, types.int64), self._number(right, types.int64))
            self._give_up_if(builder.extract_value(pair, 1), _TOO_LARGE)
        elif operation in _DIVIDING and (whole or not numpys):
            self._give_up_if(builder.fcmp_ordered("==", y, _DOUBLE(0)), "something is divided by 0")
        elif operation in (operator.pow, operator.lshift, operator.rshift):
            power = self.module.declare_intrinsic("llvm.pow", [_DOUBLE])
            if operation is operator.pow:
                size = builder.call(power, [x, y])
            else:
                size = builder.call(power, [_DOUBLE(2), y])
                size = builder.fmul(x, size) if operation is operator.lshift else size
            if not whole:  # Numba would multiply over and over, which rounds differently
                if not numpys:
                    self._give_up_if(self._beyond(size, math.inf), "a power is no finite number")
                return self.context.cast(builder, size, types.float64, result)
            self._give_up_if(
                builder.fcmp_ordered("<", y, _DOUBLE(0)), "a whole number has a negative power"
            )
            self._give_up_if(self._beyond(size, 2.0**62), _TOO_LARGE)
        return super().lower_binop(result, expression, operation)

    def lower_call(self, result: Any, expression: Any) -> Any:
        function = getattr(self.typeof(expression.func.name), "typing_key", None)
        numbers = [self._number(given) for given in expression.args if self._is_number(given)]
        if numbers and function in _ROUNDING and isinstance(result, types.Integer):
            self._give_up_if(self._beyond(numbers[0], 2.0**62), _TOO_LARGE)
        if function is pow and len(numbers) == 2:
            raise errors.TypingError(marked("write pow(x, y) as x ** y"), expression.loc)
        value = super().lower_call(result, expression)
        if numbers and result == types.float64 and getattr(function, "__module__", "") == "math":
            # Python raises an error where the answer is not finite, but for the likes of log(inf).
            same = self.builder.fcmp_ordered("==", value, numbers[0])
            strange = self.builder.and_(self._beyond(value, math.inf), self.builder.not_(same))
            self._give_up_if(strange, "a function of math gives no finite number")
        return value

    def pre_lower(self) -> None:
        super().pre_lower()
        loops = () if is_ours(self.fndesc.modname) else compute_cfg_from_blocks(self.blocks).loops()
        self._loop_heads = [self.blocks[label] for label in loops]

    def lower_inst(self, statement: Any) -> None:
        if any(statement is head.terminator for head in self._loop_heads):
            if (alarm := self.module.globals.get(ALARM)) is None:
                alarm = llvm.GlobalVariable(self.module, llvm.IntType(8), ALARM)
            rung = self.builder.load_atomic(alarm, "monotonic", 1)
            self._give_up_if(cgutils.is_not_null(self.builder, rung), "a loop took too long")
        super().lower_inst(statement)


def stored_names(function: Any) -> set[str]:
    return {op.argval for op in dis.get_instructions(function) if op.opname == "STORE_ATTR"}


def refuse_differences(code: Any, typemap: Any) -> None:
    """Refuse a user's function if its compiled form could mean something else."""
    statements = [statement for block in code.blocks.values() for statement in block.body]
    values = [(s, s.value) for s in statements if isinstance(s, ir.Assign)]
    if any(op.opname == "PUSH_EXC_INFO" for op in dis.get_instructions(code.func_id.func)):
        _refuse("it catches exceptions", code)
    for statement in statements:
        if isinstance(statement, ir.Print):
            _refuse("it prints", statement)
        if isinstance(statement, ir.SetAttr):
            _check_store(statement, statements, code, typemap)
    for statement, value in values:
        kind = typemap[statement.target.name]
        if isinstance(kind, types.Array) and not statement.target.is_temp:
            for source in _attributes_behind(value, code):
                if source.attr in getattr(typemap[source.value.name], "rebound", ()):
                    problem = f"self.{source.attr} is replaced while another name refers to it"
                    _refuse(problem, statement)
        if getattr(kind, "dtype", kind) in (types.float32, types.int8, types.int16, types.int32):
            _refuse("narrow numbers differ in their arithmetic; use float64 or int64", statement)
        operation = value.fn if getattr(value, "op", "") in ("binop", "unary") else None
        truths = operation in (operator.add, operator.invert) and all(
            isinstance(typemap[part.name], types.Boolean) for part in value.list_vars()
        )
        if truths:
            _refuse("NumPy does arithmetic on true and false in a way of its own", statement)


def _check_store(store: Any, statements: list[Any], code: Any, typemap: Any) -> None:
    """In compiled code an attribute keeps its type, and an array is written over in place."""
    held, given = typemap[store.target.name].members.get(store.attr), typemap[store.value.name]
    if held is None:
        _refuse(f"self.{store.attr} changes, so set it in prepare", store)
    if not isinstance(held, types.Array):
        order = (types.Boolean, types.Integer, types.Float)
        ranks = [
            next((at for at, k in enumerate(order) if isinstance(t, k)), 9) for t in (held, given)
        ]
        if ranks[1] > ranks[0] or ranks[0] == 9:
            _refuse(f"self.{store.attr} changes its type; start it as 0.0, not 0", store)
        return
    if (getattr(given, "dtype", None), getattr(given, "ndim", 0)) != (held.dtype, held.ndim):
        _refuse(f"self.{store.attr} changes its type; start it as an array of its kind", store)
    looping = bool(compute_cfg_from_blocks(code.blocks).loops())
    for other in statements if not store.value.is_temp else ():
        later = other is not store and (looping or other.loc.line >= store.loc.line)
        changes = isinstance(other, ir.SetItem | ir.StaticSetItem) or (
            isinstance(other, ir.Assign)
            and getattr(other.value, "op", "") == "inplace_binop"
            and isinstance(typemap[other.target.name], types.Array)
        )
        again = isinstance(other, ir.SetAttr) and other.value.name == store.value.name
        if later and (changes or again):
            _refuse(f"self.{store.attr} and a local name are one array; store a .copy()", store)


def _attributes_behind(value: Any, code: Any, path: tuple[str, ...] = ()) -> Iterator[Any]:
    """Each `self.name` that an array may be, or be a view of."""
    if isinstance(value, ir.Var):
        for definition in () if value.name in path else code._definitions[value.name]:
            yield from _attributes_behind(definition, code, (*path, value.name))
    elif getattr(value, "op", "") in ("getitem", "static_getitem", "exhaust_iter"):
        yield from _attributes_behind(value.value, code, path)
    elif getattr(value, "op", "") in ("phi", "build_tuple"):
        for variable in value.list_vars():
            yield from _attributes_behind(variable, code, path)
    elif getattr(value, "op", "") == "getattr":
        yield value


def _refuse(reason: str, place: Any) -> None:
    raise errors.TypingError(marked(reason), place.loc)
