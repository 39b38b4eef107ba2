"""Adjustments to Numba that shorten a first compile and a warm start, and change no result.

They reach below Numba's public interface, so they apply only to the releases that they were tested with.
"""

import contextlib
import functools
import importlib
from types import SimpleNamespace
from typing import Any

import llvmlite.binding
import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.runtime import rtsys

TESTED_RELEASES = {(0, 68)}


class _LinkOnlyLibrary(JITCodeLibrary):
    """Code that is only ever linked into a kernel, so only the kernel need be optimised and assembled.

    Numba would do both for every function, and again for each of its callers.
    """

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None) if self._finalized else self._codegen

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _LinkOnlyCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def _widened(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)
    return numba.int64 if isinstance(kind, numba.types.Integer) else kind


def compile_as_kernel(function: Any, options: dict[str, Any]) -> Any:
    """A dispatcher for a function that Python calls, cached on disk wherever a folder is writable."""
    dispatcher = numba.njit(**options)(function)
    with contextlib.suppress(RuntimeError):
        dispatcher.enable_caching()
    if numba.version_info.short not in TESTED_RELEASES or not dispatcher.stats.cache_path:
        return dispatcher
    cache = dispatcher._cache

    def load_overload(signature: Any, context: Any) -> Any:
        """Numba would first import its whole compiler, but cached code needs only its symbols."""
        rtsys.initialize(context)
        importlib.import_module("numba.cpython.hashing")
        with cache._guard_against_spurious_io_errors():
            return cache._load_overload(signature, context)

    def rebuild(context: Any, payload: Any) -> Any:
        """Numba would read through the kernel's bitcode, which only a jitted caller needs, for its names."""
        (name, kind, (machine_code, _)), descriptor, *rest = payload
        context.codegen()._engine._defined_symbols.add(descriptor.llvm_cpython_wrapper_name)
        nothing = llvmlite.binding.parse_assembly("").as_bitcode()
        return CompileResult._rebuild(context, (name, kind, (machine_code, nothing)), descriptor, *rest)

    cache.load_overload, cache._impl.rebuild = load_overload, rebuild
    return dispatcher


class _Callee:
    """Stands for a dispatcher until Numba asks for its type, which a kernel from the cache never does."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        self._function, self._options = function, options

    @functools.cached_property
    def dispatcher(self) -> Any:
        dispatcher = numba.njit(pipeline_class=_LinkOnlyCompiler, **self._options)(self._function)
        # Numba would compile it again for each literal, and each width of integer, that it is given.
        template_for = dispatcher.get_call_template
        dispatcher.get_call_template = lambda args, keywords: template_for(
            tuple(map(_widened, args)), {name: _widened(kind) for name, kind in keywords.items()}
        )
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        return self.dispatcher._numba_type_


def compile_as_callee(function: Any, options: dict[str, Any]) -> Any:
    """What jitted code calls in place of `function`. Python cannot call it."""
    if numba.version_info.short not in TESTED_RELEASES or not options.get("no_cpython_wrapper"):
        return numba.njit(**options)(function)
    return _Callee(function, options)
