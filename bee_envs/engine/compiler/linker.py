"""Compiles marked functions for one game, through a disk cache that is never stale.

`jit`, `hook` and `kernel` only mark a function, which stays callable as plain Python. A `Linker` makes the
game's private copy of a kernel and of every marked function that it reaches, with each hook replaced by the
game's own function. Each copy is named by a hash of its bytecode, of the constants and functions that it
uses, and of the game's records. Both its cache file and its linker symbol come from that name, so:

- an edit anywhere below a kernel gives a new cache entry (Numba alone checks only the kernel's own file);
- two games never share a symbol (Numba numbers record types by process, so that one cached game could
  otherwise run another's machine code).
"""

import builtins
import dis
import enum
import functools
import hashlib
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import is_jitted

from bee_envs.engine.compiler import intrinsics
from bee_envs.engine.compiler.binding import code_objects, is_marked
from bee_envs.engine.compiler.marks import OPTIONS
from bee_envs.engine.compiler.mistakes import JitError, explain_failures
from bee_envs.engine.compiler.progress import Origin

#: The releases of Numba that the shortcuts were tested with.
TESTED_RELEASES = {(0, 68)}

if numba.version_info.short in TESTED_RELEASES:
    from bee_envs.engine.compiler import shortcuts as backend
else:
    from bee_envs.engine.compiler import standard as backend  # type: ignore[no-redef]

F = TypeVar("F", bound=Callable[..., Any])

_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
#: Libraries whose code is covered by their version number.
_VERSIONED = {"numpy", "numba", "llvmlite", *sys.stdlib_module_names}


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@functools.cache
def _hash_source(file: str | None) -> str:
    """For primitives and overloads, whose machine code comes from elsewhere in their file.

    Nothing shows whether code without a file has changed, so no other process gets the same hash for it.
    """
    is_readable = file is not None and os.path.isfile(file)
    return hashlib.sha256(Path(str(file)).read_bytes() if is_readable else os.urandom(16)).hexdigest()


def _globals_loaded(code: CodeType) -> Iterator[str]:
    """Reads the bytecode itself, since `dis.get_instructions` would take most of a warm start."""
    data, high = code.co_code, 0
    for operation, low in zip(data[::2], data[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            yield code.co_names[(high | low) >> 1]
        high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0


def _describe_code(code: CodeType) -> object:
    constants = [repr(c) for c in code.co_consts if not isinstance(c, CodeType)]
    return code.co_code, code.co_names, code.co_varnames, code.co_argcount, constants


def _describe(value: object) -> object:
    """What a constant means to the compiler. An unstable repr can only cause a cache miss."""
    if isinstance(value, np.ndarray):
        return repr(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, tuple):
        return getattr(value, "_fields", None), [_describe(item) for item in value]
    if isinstance(value, type) and issubclass(value, tuple):
        return repr(value), getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
    if isinstance(value, enum.EnumType):
        return repr(list(value.__members__.items()))
    value = getattr(value, "_defn", value)  # a Numba intrinsic
    if isinstance(value, FunctionType):
        covered = value.__module__.partition(".")[0] in _VERSIONED
        return value.__qualname__, None if covered else _hash_source(value.__globals__.get("__file__"))
    return repr(value)


class Linker:
    """Makes and keeps one game's copies of marked functions."""

    def __init__(self, name: str, hooks: Mapping[str, Callable[..., Any]], layout: object = None) -> None:
        self.name = name
        self._hooks = hooks
        self._mode = "checked" if numba.config.BOUNDSCHECK else "fast"
        sources = [_hash_source(module.__file__) for module in (intrinsics, *backend.CODE_GENERATORS)]
        self._salt = _hash(name, layout, numba.config.OPT, np.__version__, self._mode, sources)
        self._copies: dict[object, tuple[Any, str]] = {}
        self._reaches: dict[object, set[str]] = {}  # the names of the copies below each marked function
        self._linking: list[object] = []  # each is called by the one before
        self._lock = threading.RLock()

    def compile(self, function: F) -> F:
        """This game's version of a kernel. It is loaded from the cache, or compiled, at its first call."""
        with self._lock:
            return self._copy(function)[0]

    def _link(self, value: Any, names: list[str]) -> tuple[Any, object]:
        """What a copied function sees in place of the global `value`, and a description to hash."""
        if is_marked(value):
            if "hook_name" in vars(value):
                value = self._hooks.get(vars(value)["hook_name"], value)
            if vars(value).get("numba_options") is OPTIONS["kernel"]:
                raise JitError(f"{value.__name__} is a kernel, so only Python can call it; mark it with jit")
            return self._copy(value)
        if isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in _VERSIONED:
            others = [name for name in names if name != value.__name__.rpartition(".")[2]]
            linked = {name: self._link(vars(value)[name], others) for name in others if name in vars(value)}
            module = ModuleType(value.__name__)
            vars(module).update({name: pair[0] for name, pair in linked.items()})
            return module, [(name, pair[1]) for name, pair in linked.items()]
        return value, value.__name__ if isinstance(value, ModuleType) else _describe(value)

    def _copy(self, marked: Any) -> tuple[Any, str]:
        if marked not in self._copies:
            if marked in self._linking:
                raise JitError(f"{marked.__name__} calls itself; jitted code must use a loop instead")
            self._linking.append(marked)
            self._reaches[marked] = set()
            try:
                self._copies[marked] = self._new_copy(marked)
            finally:
                self._linking.pop()
        if self._linking:
            self._reaches[self._linking[-1]] |= self._reaches[marked]
        return self._copies[marked]

    def _new_copy(self, marked: Any) -> tuple[Any, str]:
        if is_jitted(marked):  # a plain numba.njit function, which may allocate
            function, options = marked.py_func, {**marked.targetoptions, "_nrt": True}
            options.pop("nopython", None)
        else:
            function, options = marked, getattr(marked, "numba_options", OPTIONS["jit"])
        codes = list(code_objects(function.__code__))
        names = sorted({name for code in codes for name in code.co_names})
        loaded = sorted(
            {name for code in codes for name in _globals_loaded(code)} & function.__globals__.keys()
        )
        used = {name: self._link(function.__globals__[name], names) for name in loaded}
        cells = [self._link(cell.cell_contents, names) for cell in function.__closure__ or ()]
        digest = _hash(
            self._salt,
            sorted(options.items()),
            [_describe_code(code) for code in codes],
            [(name, pair[1]) for name, pair in used.items()],
            [pair[1] for pair in cells],
            _describe(function.__defaults__),
        )
        scope = {name: pair[0] for name, pair in used.items()}
        # Cached code imports the module that it belongs to. A user's own may be renamed, or never importable.
        scope |= {"__name__": __name__, "__builtins__": builtins}
        closure = tuple(CellType(pair[0]) for pair in cells)
        copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, closure)
        copy.__qualname__ = f"{function.__name__}_{self.name}_{self._mode}_{digest}"
        if numba.config.DISABLE_JIT:
            return copy, digest
        is_kernel = options is OPTIONS["kernel"]
        self._reaches[marked].add(copy.__qualname__)
        vars(copy)["origin"] = Origin(self.name, is_kernel, frozenset(self._reaches[marked]))
        if is_kernel:
            return explain_failures(backend.compile_as_kernel(copy, options)), digest
        return backend.compile_as_callee(copy, options), digest
