"""Adjustments to Numba that shorten a first compile and a warm start, and guard the cache. No result changes.

They reach below Numba's public interface, so the linker imports them only on the releases that they were
tested with.
"""

import functools
from typing import Any

import numba

from bee_envs.engine.compiler import progress
from bee_envs.engine.compiler.shortcuts import lowering, pipeline, units
from bee_envs.engine.compiler.shortcuts.cache import Cache

#: The modules whose source decides what machine code comes out.
CODE_GENERATORS = (lowering, pipeline, units)


def _dispatcher(function: Any, options: dict[str, Any]) -> Any:
    dispatcher = numba.njit(pipeline_class=pipeline.Compiler, **options)(function)
    dispatcher._cache = Cache(function)
    return dispatcher


def compile_as_kernel(function: Any, options: dict[str, Any]) -> Any:
    """A dispatcher for a function that Python calls. Of the processes that need it, only one compiles it."""
    dispatcher = _dispatcher(function, options)
    cache, context, load_or_compile = dispatcher._cache, dispatcher.targetctx, dispatcher.compile

    def compile_once(args: Any) -> Any:
        if cache.read(args, context):
            return load_or_compile(args)
        with progress.clock(), cache.one_at_a_time(args, context):
            return load_or_compile(args)

    dispatcher.compile = compile_once
    return dispatcher


def _widened(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)
    return numba.int64 if isinstance(kind, numba.types.Integer) else kind


class _Callee:
    """Stands for a dispatcher until Numba asks for its type, which a kernel from the cache never does."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        self._function, self._options = function, options

    @functools.cached_property
    def dispatcher(self) -> Any:
        dispatcher = _dispatcher(self._function, self._options)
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
    if not options.get("no_cpython_wrapper"):  # a user's own `numba.njit` function
        return numba.njit(**options)(function)
    return _Callee(function, options)
