"""Takes a function from bytecode to a `Library` by only those of Numba's passes that game code needs."""

import contextlib
import functools
import gc
import inspect
from collections.abc import Iterator
from types import BuiltinFunctionType, CodeType
from typing import Any

from numba.core import analysis, compiler, rewrites, ssa, transforms, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.ir_utils import build_definitions, enforce_no_phis
from numba.core.targetconfig import ConfigStack
from numba.core.typing.context import BaseContext

from bee_envs.engine.compiler.shortcuts.lowering import Lower
from bee_envs.engine.compiler.shortcuts.units import Library

#: Compiling makes millions of objects that live long, so collecting garbage as often as usual is wasted.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_find_call_type = types.BaseFunction.get_call_type
_find_value_type = BaseContext.resolve_value_type


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "bee_envs_lowering"
    lowering_class = Lower


def _rewrite(state: Any) -> None:
    """Mark constant indices, powers, raises and prints, as Numba's rewrites do."""
    blocks = state.func_ir.blocks
    for kind in rewrites.rewrite_registry.rewrites["before-inference"]:
        rewrite = kind(state)
        for label in blocks:
            while rewrite.match(state.func_ir, blocks[label], state.typemap, state.calltypes):
                blocks[label] = rewrite.apply()


@register_pass(mutates_CFG=False, analysis_only=False)
class _Plain(FunctionPass):
    """Types and lowers a function that allocates nothing, and holds no other function.

    Between its passes, Numba works out again and again how long each variable lives, which matters only for
    freeing memory.
    """

    _name = "bee_envs_plain"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        untyped_passes.TranslateByteCode().run_pass(state)
        untyped_passes.FixupArgs().run_pass(state)
        function = state.func_ir
        function.blocks = transforms.canonicalize_cfg(function.blocks)
        analysis.rewrite_semantic_constants(function, state.args)
        analysis.dead_branch_prune(function, state.args)
        _rewrite(state)
        untyped_passes.RewriteDynamicRaises().run_pass(state)
        state.func_ir = function = ssa.reconstruct_ssa(function)
        function._definitions = build_definitions(function.blocks)
        analysis.dead_branch_prune(function, state.args)
        typed_passes.NopythonTypeInference().run_pass(state)
        state.func_ir = function = typed_passes.PreLowerStripPhis()._strip_phi_nodes(function)
        function._definitions = build_definitions(function.blocks)
        typed_passes.InlineOverloads().run_pass(state)
        typed_passes.NoPythonSupportedFeatureValidation().run_pass(state)
        enforce_no_phis(state.func_ir)
        _Lowering().run_pass(state)
        return typed_passes.NoPythonBackend().run_pass(state)


def _is_plain(state: Any) -> bool:
    code = state.func_id.code
    holds_functions = any(isinstance(constant, CodeType) for constant in code.co_consts)
    return not (state.func_ir or state.flags.nrt or holds_functions or code.co_flags & inspect.CO_GENERATOR)


def _get_call_type(function: Any, known: dict[object, Any], context: Any, args: Any, keywords: Any) -> Any:
    """Numba would search dozens of templates each time that it meets `+` or `[]` on the same types."""
    flags = ConfigStack.top_or_none()
    if keywords or flags is None or flags.nrt or flags.fastmath:
        return _find_call_type(function, context, args, keywords)
    key = function, tuple(args)
    if key not in known:
        signature = _find_call_type(function, context, args, keywords)
        known[key] = signature, function._impl_keys[signature.args]
    signature, function._impl_keys[signature.args] = known[key]
    return signature


def _resolve_value_type(context: Any, value: Any) -> Any:
    """Numba would word an error about each operator before it looked among the functions that it knows."""
    known = context._get_global_type(value) if isinstance(value, BuiltinFunctionType) else None
    return known or _find_value_type(context, value)


@contextlib.contextmanager
def _quick_typing() -> Iterator[None]:
    """Replace two of Numba's methods for a while. It compiles under one lock, so no other code meets them."""
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0] and _OBJECTS_BETWEEN_COLLECTIONS)
    types.BaseFunction.get_call_type = functools.partialmethod(_get_call_type, {})
    BaseContext.resolve_value_type = _resolve_value_type
    try:
        yield
    finally:
        types.BaseFunction.get_call_type = _find_call_type
        BaseContext.resolve_value_type = _find_value_type
        gc.set_threshold(*thresholds)


class Compiler(compiler.CompilerBase):
    """Tries the short way first. What fails there goes Numba's whole way, which also words any error."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = Library(self.state.targetctx.codegen(), function.__qualname__)
        is_outermost = types.BaseFunction.get_call_type is _find_call_type
        with _quick_typing() if is_outermost else contextlib.nullcontext():
            return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        whole = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        if not isinstance(self.state.library, Library):
            return [whole]
        whole.passes = [
            (_Lowering if kind is typed_passes.NativeLowering else kind, purpose)
            for kind, purpose in whole.passes
        ]
        if not _is_plain(self.state):
            return [whole]
        short = PassManager("plain")
        short.add_pass(_Plain, "type and lower")
        short.finalize()
        return [short, whole]
