"""Turns a failure to compile into a few lines that name the place, and the rule of jitted code it breaks."""

import dis
import linecache
import re
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import event

from bee_envs.engine.compiler.binding import code_objects
from bee_envs.support.errors import BadInputError

_FIXED_SIZE = "Use a tuple for fixed values, or scratch(LENGTH) for an array to fill."
#: What each of these instructions makes.
_MAKERS = {"BUILD_LIST": "list", "BUILD_MAP": "dict", "BUILD_CONST_KEY_MAP": "dict", "BUILD_SET": "set"}
_ALLOCATORS = (list, sorted, set, dict, np.array, np.zeros, np.ones, np.empty, np.full, np.arange)
#: What jitted code calls in place of a function of ours that only Python can run.
_ALTERNATIVES = {
    "find_placements": "Call find_anchors on a square board, or fits on a hex board.",
    "require": "Check input in fill_rules or check_position.",
}
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_LONGEST_REASON = 240


class JitError(BadInputError, TypeError, numba.TypingError):
    """A marked function breaks a rule of jitted code. NUMBA_FULL_TRACEBACKS=1 gives Numba's error."""

    def __init__(self, message: str) -> None:
        numba.TypingError.__init__(self, message, highlighting=False)


class _Failures(event.Listener):
    """Notes each marked function that fails to compile. A callee fails before its caller does."""

    def __init__(self) -> None:
        self.errors: dict[Any, BaseException] = {}

    def on_start(self, compilation: Any) -> None:
        """Only the end tells anything."""

    def on_end(self, compilation: Any) -> None:
        dispatcher, error = compilation.data["dispatcher"], sys.exception()
        if error is None or tuple(compilation.data["args"]) in dispatcher.overloads:  # on a later try
            self.errors.pop(dispatcher, None)
        elif hasattr(dispatcher.py_func, "origin"):
            self.errors.setdefault(dispatcher, error)


def _is_known_to_numba(function: Any, dispatcher: Any) -> bool:
    try:
        dispatcher.typingctx.resolve_value_type(function)
    except ValueError:
        return False
    return True


def _fault_of_global(name: str, value: Any, dispatcher: Any) -> str | None:
    if any(value is allocator for allocator in _ALLOCATORS):
        return f"It calls {name}, but jitted code cannot allocate. {_FIXED_SIZE}"
    if isinstance(value, list | dict | set):
        kind = type(value).__name__
        return f"{name} is a {kind}, which jitted code cannot read. Make it a tuple or a numpy array."
    if not isinstance(value, FunctionType) or _is_known_to_numba(value, dispatcher):
        return None
    if value.__module__.startswith("bee_envs."):
        advice = _ALTERNATIVES.get(value.__name__, "Call it in fill_rules, and keep its result in the rules.")
        return f"It calls {name}, which only plain Python can run. {advice}"
    return f"It calls {name}, which is not marked. Put @jit above every function that jitted code calls."


def _faults(dispatcher: Any, error: BaseException) -> Iterator[tuple[int, str]]:
    """The line and the wording of each usual mistake in a function's bytecode."""
    function = dispatcher.py_func
    scope = vars(function.__globals__["__builtins__"]) | function.__globals__
    missing = error.args if isinstance(error, KeyError) else ()  # how Numba says that a record lacks a field
    for code in code_objects(function.__code__):
        name, value = "", None
        for step in dis.get_instructions(code):
            line = (step.positions and step.positions.lineno) or code.co_firstlineno
            if step.opname in _MAKERS:
                yield (
                    line,
                    f"It makes a {_MAKERS[step.opname]}, but jitted code cannot allocate. {_FIXED_SIZE}",
                )
            if step.opname in ("LOAD_ATTR", "STORE_ATTR") and step.argval in missing:
                yield line, f"The record has no field called {step.argval}."
            if step.opname == "LOAD_GLOBAL":
                name, value = step.argval, scope.get(step.argval)
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
                name, value = f"{name}.{step.argval}", getattr(value, step.argval, None)
            else:
                value = None
            if isinstance(value, ModuleType) and value.__name__ in ("random", "numpy.random"):
                yield line, f"It uses {name}. Draw from state.streams, with below or shuffle."
            elif fault := _fault_of_global(name, value, dispatcher):
                yield line, fault


def _numba_reason(error: BaseException) -> str:
    """The first paragraph of what Numba says, or plainer words for it."""
    text = re.sub(r"Failed in \w+ mode pipeline \(step: .*\)", "", _COLOUR_CODE.sub("", str(error)))
    if ">>> scratch(" in text:
        return "The length of a scratch array must be a number or a global constant, and not a sum."
    text = re.split(r"\n\s*(?:There are \d+ candidate|File \"|During:)", text)[0]
    text = re.sub(r"Record\(.*?;\d+;(?:True|False)\)", "record", " ".join(text.split()))
    reason = text if len(text) <= _LONGEST_REASON else text[: _LONGEST_REASON - 1] + "…"
    return f"Numba says: {reason or type(error).__name__}"


def _describe(dispatcher: Any, error: BaseException) -> str:
    code = dispatcher.py_func.__code__
    place = getattr(error, "loc", None)
    line = place.line if place and place.filename == code.co_filename else None
    faults = list(_faults(dispatcher, error))
    faults = [fault for fault in faults if fault[0] == line] or faults
    line, fault = faults[0] if faults else (line or code.co_firstlineno, _numba_reason(error))
    linecache.checkcache(code.co_filename)
    source = linecache.getline(code.co_filename, line).strip()
    quoted = f"\n    `{source}`" if source else ""
    return f"{code.co_filename}, line {line}: {code.co_name} cannot be compiled.{quoted}\n{fault}"


def explain_failures(kernel: Any) -> Any:
    """Make a kernel's dispatcher raise a `JitError` about the innermost function that fails to compile."""
    compile_kernel = kernel.compile

    def compile_or_explain(args: Any) -> Any:
        failures = _Failures()
        try:
            with event.install_listener("numba:compile", failures):
                return compile_kernel(args)
        except (OSError, MemoryError):
            raise
        except Exception:
            if not failures.errors or numba.config.FULL_TRACEBACKS:
                raise
        raise JitError(_describe(*next(iter(failures.errors.items()))))

    kernel.compile = compile_or_explain
    return kernel
