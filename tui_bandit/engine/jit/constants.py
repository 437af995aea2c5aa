"""What a class declares is known before typing, so code that it rules out is never compiled.

Numba prunes a branch on a constant, but does not look into attributes for one.
"""

from typing import Any

from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions, get_definition, guard


@register_pass(mutates_CFG=False, analysis_only=False)
class FoldDeclarations(FunctionPass):
    _name = "fold_declarations"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        for block in code.blocks.values():
            for statement in block.find_insts(ir.Assign):
                if getattr(value := statement.value, "op", "") == "getattr":
                    constants = getattr(_type_of(value.value, state), "constants", {})
                    if isinstance(constants.get(value.attr), bool):
                        statement.value = ir.Const(constants[value.attr], value.loc)
        code._definitions = build_definitions(code.blocks)
        return True


def _type_of(variable: Any, state: Any) -> Any:
    """Of an argument, or of a chain of its attributes; else None."""
    value = guard(get_definition, state.func_ir, variable)
    if isinstance(value, ir.Arg):
        return state.args[value.index]
    if getattr(value, "op", "") == "getattr":
        return getattr(_type_of(value.value, state), "members", {}).get(value.attr)
    return None
