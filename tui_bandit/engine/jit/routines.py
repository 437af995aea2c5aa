"""Lets Numba compile plain functions and methods, unchanged and without decorators.

This leans on Numba's compiler pipeline, which is not public. Numba's own way optimises every
function, and makes machine code of it, again in each of its callers. Here all that happens once,
for the whole kernel, which makes compiling several times quicker.
"""

import inspect
import re
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from numba.core import compiler, errors, ir, typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.datamodel import models
from numba.core.imputils import lower_constant
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.lowering import Lower
from numba.core.registry import cpu_target
from numba.core.typing import fold_arguments, signature
from numba.extending import register_model
from numba.np.random import distributions

from tui_bandit.engine.jit.checks import CheckedLower, refuse_differences
from tui_bandit.engine.jit.code_digest import in_library, is_ours
from tui_bandit.engine.jit.constants import FoldDeclarations
from tui_bandit.engine.jit.reasons import marked, reason_in


class Primitive(NamedTuple):
    """A function that is written in LLVM's terms: `emit(context, builder, types, values)`."""

    returns: Any
    emit: Callable[..., Any]


# For some functions: what stands in for one, given its arguments' types.
STAND_INS: dict[object, Callable[..., Callable[..., Any] | Primitive]] = {}
_compiled: dict[tuple[Any, ...], Any] = {}
_ZIGGURATS = (distributions.random_standard_normal, distributions.random_standard_exponential)
_RANGE = types.range_iter64_type


class Routine(types.Callable, types.Opaque):
    """The type of a function, or of a method that is bound to `this`.

    `strict` is for kernels with users' code: indexes and arithmetic are then checked.
    """

    def __init__(self, function: Any, strict: bool, this: Any = None) -> None:
        self.function, self.strict, self.this = function, strict, this
        self.targets: dict[tuple[Any, ...], Any] = {}
        super().__init__(f"{function.__name__}_{id(function):x}_{strict:d}_{this}")

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        bound = (self.this,) if self.this else ()
        python = inspect.signature(self.function)
        given = fold_arguments(python, (*bound, *args), dict(kws), _passed, _omitted, None)
        target = STAND_INS[self.function](*given) if self.function in STAND_INS else self.function
        if not isinstance(target, Primitive):
            target = compile_routine(target, given, self.strict)
        self.targets[given[len(bound) :]] = target
        returns = target.returns if isinstance(target, Primitive) else target.signature.return_type
        rest = python.replace(parameters=list(python.parameters.values())[len(bound) :])
        return signature(returns, *given[len(bound) :]).replace(pysig=rest)

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, signature: Any) -> Any:
        return self


def _passed(index: int, parameter: Any, kind: Any) -> Any:
    return types.unliteral(kind)


def _omitted(index: int, parameter: Any, default: Any) -> Any:
    return types.Omitted(default)


class _Global:
    """A function as the value of a global, in a form that Numba can give a type."""

    def __init__(self, function: Any, strict: bool) -> None:
        self._numba_type_ = Routine(function, strict)


class UnoptimisedLibrary(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        pass

    def finalize(self) -> None:
        for library in dict.fromkeys(self._linking_libraries):
            self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        self._finalized = True


def compile_routine(function: Any, arguments: tuple[Any, ...], strict: bool) -> Any:
    drawing = function.__module__.startswith("numba.")  # its samplers are sound as they are
    strict = strict and not drawing
    if (key := (function, arguments, strict)) in _compiled:
        if _compiled[key] is None:
            raise errors.TypingError(marked(f"{function.__name__} calls itself"))
        return _compiled[key]
    flags = compiler.Flags()
    flags.nrt = flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model, flags.boundscheck = "numpy", strict
    flags.forceinline = not drawing or function in _ZIGGURATS
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = UnoptimisedLibrary(target.codegen(), function.__qualname__)
    _compiled[key] = None
    try:
        _compiled[key] = compiler.compile_extra(
            typing, target, function, arguments, None, flags, {}, library, _Compiler
        )
    except Exception as error:
        del _compiled[key]
        raise errors.TypingError(marked(_reason(error, function))) from error
    return _compiled[key]


def _reason(error: Exception, function: Any) -> str:
    """The heart of one of Numba's reports, which run to pages, and the user's line."""
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    if not (cause := reason_in(report)):
        innermost = re.split(r"Failed in \w+ mode pipeline.*|Error: (?!Failed)", report)[-1]
        cause = next(filter(None, map(str.strip, innermost.splitlines())), "unknown")
        cause = re.sub(r" Raised from.*|_[0-9a-f]{8,}\w*", "", cause)[:160]
    if cause.startswith("line ") or is_ours(function.__module__) or in_library(function.__module__):
        return cause
    lines = re.findall(rf'{re.escape(function.__code__.co_filename)}(?:", line | \()(\d+)', report)
    line = getattr(getattr(error, "loc", None), "line", 0) or (lines or [0])[-1]
    return f"line {line or function.__code__.co_firstlineno}: {cause}"


@register_pass(mutates_CFG=False, analysis_only=False)
class _FindRoutines(FunctionPass):
    """Marks the functions that a function refers to, and resolves `super()`."""

    _name = "find_routines"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        code, function = state.func_ir, state.func_id.func
        for block in code.blocks.values():
            for statement in block.find_insts(ir.Assign):
                value = statement.value
                if isinstance(value, ir.Global | ir.FreeVar):
                    self._mark(statement, value.name, value.value, state)
                elif isinstance(value, ir.Expr) and value.op == "getattr":
                    owner = (
                        guard(code.infer_constant, value.value) if _is_named(code, value) else None
                    )
                    if isinstance(owner, ModuleType) and not in_library(owner.__name__):
                        self._mark(statement, value.attr, getattr(owner, value.attr, None), state)
        _resolve_super(code, function)
        code._definitions = build_definitions(code.blocks)
        return True

    def _mark(self, statement: Any, name: str, value: Any, state: Any) -> None:
        if isinstance(value, FunctionType) and (
            not in_library(value.__module__) or value.__module__.startswith("numba.np.random")
        ):
            statement.value = ir.Global(
                name, _Global(value, state.flags.boundscheck), statement.loc
            )


def _is_named(code: Any, expression: Any) -> bool:
    """Whether an attribute is of a global, or of a global's attribute."""
    owner = guard(get_definition, code, expression.value)
    if isinstance(owner, ir.Expr) and owner.op == "getattr":
        return _is_named(code, owner)
    return isinstance(owner, ir.Global | ir.FreeVar) and isinstance(owner.value, ModuleType)


def _resolve_super(code: Any, function: Any) -> None:
    """`super().learn` becomes an attribute of self that names the class to look beyond."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    assigned = {s.target.name: s for b in code.blocks.values() for s in b.find_insts(ir.Assign)}
    values = {name: statement.value for name, statement in assigned.items()}
    for value in values.values() if "__class__" in cells else ():
        call = values.get(value.value.name) if getattr(value, "op", "") == "getattr" else None
        if call is None or getattr(call, "op", "") != "call" or call.args:
            continue
        if getattr(values.get(call.func.name), "value", None) is super:
            for name in (call.func.name, value.value.name):
                assigned[name].value = ir.Const(None, value.loc)
            value.value = assigned[code.arg_names[0]].target
            value.attr = f"{value.attr} after {id(cells['__class__'].cell_contents)}"


@register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseDifferences(FunctionPass):
    _name = "refuse_differences"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        refuse_differences(state.func_ir, state.typemap)
        return False


class _CallingLower(Lower):
    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op == "iternext" and self.typeof(expression.value.name) == _RANGE:
            return self._next_in_range(result, expression)
        if expression.op == "getattr" and isinstance(result, types.Array):
            owner = expression.value.name
            if owner == self.fndesc.args[0] and isinstance(self.typeof(owner), types.Opaque):
                return self._own_array(self.typeof(owner), expression.attr)
        return super().lower_expr(result, expression)

    def _own_array(self, kind: Any, name: str) -> Any:
        """Found as the method starts, since LLVM moves no load out of an `if` within a loop."""
        with self.builder.goto_entry_block():
            load = self.context.get_getattr(kind, name)
            return load(self.context, self.builder, kind, self.fnargs[0], name)

    def _next_in_range(self, result: Any, expression: Any) -> Any:
        """Numba steps a range under a condition, which keeps LLVM from seeing a counted loop."""
        builder, pair = self.builder, self.context.make_helper(self.builder, result)
        steps = self.context.make_helper(builder, _RANGE, self.loadvar(expression.value.name))
        pair.first, left = builder.load(steps.iter), builder.load(steps.count)
        pair.second = builder.icmp_signed(">", left, left.type(0))
        builder.store(builder.sub(left, left.type(1), flags=["nsw"]), steps.count)
        builder.store(builder.add(pair.first, steps.step, flags=["nsw"]), steps.iter)
        return pair._getvalue()

    def _lower_call_normal(self, routine: Any, expression: Any, signature: Any) -> Any:
        if not isinstance(routine, Routine):
            return super()._lower_call_normal(routine, expression, signature)
        values = self.fold_call_args(
            routine, signature, expression.args, expression.vararg, expression.kws
        )
        target, kinds = routine.targets[tuple(signature.args)], signature.args
        if routine.this:
            values, kinds = [self.loadvar(expression.func.name), *values], (routine.this, *kinds)
        if isinstance(target, Primitive):
            return target.emit(self.context, self.builder, kinds, values)
        self.library.add_linking_library(target.library)
        return self.context.call_internal(self.builder, target.fndesc, target.signature, values)


class _StrictLower(CheckedLower, _CallingLower):
    pass


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):
    _name = "routine_lowering"

    @property
    def lowering_class(self) -> Any:
        def lower(context: Any, *others: Any, **named: Any) -> Any:
            kind = _StrictLower if context.enable_boundscheck else _CallingLower
            return kind(context, *others, **named)

        return lower


class _Compiler(compiler.CompilerBase):
    def define_pipelines(self) -> Any:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_FindRoutines, untyped_passes.InlineClosureLikes)
        if is_ours(self.state.func_id.modname):
            passes.add_pass_after(FoldDeclarations, untyped_passes.IRProcessing)
        if not is_ours(self.state.func_id.modname) and self.state.flags.boundscheck:
            passes.add_pass_after(_RefuseDifferences, typed_passes.NopythonTypeInference)
        passes.passes = [
            (_Lowering if kind is typed_passes.NativeLowering else kind, text)
            for kind, text in passes.passes
        ]
        passes.finalize()
        return [passes]


register_model(Routine)(models.OpaqueModel)
lower_constant(Routine)(lambda context, builder, kind, value: context.get_dummy_value())
