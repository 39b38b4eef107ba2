"""Two adjustments to Numba's compiler that shorten a first compile, and change no result.

Both reach below Numba's public interface, so they apply only to the releases that they were tested with.
"""

from types import SimpleNamespace
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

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


def compile_as_callee(function: Any, options: dict[str, Any]) -> Any:
    """A dispatcher for a function that only other jitted code calls."""
    if numba.version_info.short not in TESTED_RELEASES or not options.get("no_cpython_wrapper"):
        return numba.njit(**options)(function)
    dispatcher = numba.njit(pipeline_class=_LinkOnlyCompiler, **options)(function)
    # Numba would compile it again for each literal, and each width of integer, that it is given.
    template_for = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, keywords: template_for(
        tuple(map(_widened, args)), {name: _widened(kind) for name, kind in keywords.items()}
    )
    return dispatcher
