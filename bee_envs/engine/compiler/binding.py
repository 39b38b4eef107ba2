"""Makes versions of functions in which some of the functions below them are replaced.

This is how a search is written once over its evaluator, and how a house rule enters a game.
"""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.extending import is_jitted

F = TypeVar("F", bound=Callable[..., Any])
Function = Callable[..., Any]

#: These call no function of ours or of a user's by name.
_LIBRARIES = {"numpy", "numba", "llvmlite", "pydantic", *sys.stdlib_module_names}


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def is_marked(value: object) -> bool:
    """Whether `value` has one of the marks, or is a plain `numba.njit` function."""
    return is_jitted(value) or (isinstance(value, FunctionType) and "numba_options" in vars(value))


def _is_library(module: str | None) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES


def _is_function(value: object) -> bool:
    return is_jitted(value) or (isinstance(value, FunctionType) and not _is_library(value.__module__))


def _is_module(value: object) -> bool:
    return isinstance(value, ModuleType) and not _is_library(value.__name__)


def _names_in(function: FunctionType) -> frozenset[str]:
    return frozenset(name for code in code_objects(function.__code__) for name in code.co_names)


def _members(module: ModuleType, names: frozenset[str]) -> Iterator[tuple[str, Any, frozenset[str]]]:
    """What code with these names may take from a module, each with the names that may follow it."""
    for name in names & vars(module).keys():
        member = vars(module)[name]
        yield name, member, names - {name} if isinstance(member, ModuleType) else names


def _functions_in(value: Any, names: frozenset[str]) -> Iterator[Function]:
    if _is_function(value):
        yield value
    elif _is_module(value):
        for _, member, later in _members(value, names):
            yield from _functions_in(member, later)


def _callees(caller: Any) -> frozenset[Function]:
    """The functions that `caller` names: bare, as a module's members, or in its closure."""
    function = getattr(caller, "py_func", caller)
    names = _names_in(function)
    values = [function.__globals__[name] for name in names & function.__globals__.keys()]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    return frozenset(callee for value in values for callee in _functions_in(value, names))


def reachable(
    functions: Iterable[Any], callees: Callable[[Any], frozenset[Function]] = _callees
) -> set[Function]:
    """These functions, and those that they call at any depth. `callees` may be a quicker way to the same."""
    found = set(filter(_is_function, functions))
    unread = list(found)
    while unread:
        new = callees(unread.pop()) - found
        found |= new
        unread += new
    return found


class Binding:
    """Gives the version of any function, marked or plain, in which `parts` are replaced at every depth.

    A replacement that names the function which it replaces gets that function, and so can build on it.
    """

    def __init__(self, parts: Mapping[Function, Function]) -> None:
        self._parts = parts
        self._copies: dict[Function, Function] = {}
        self._callees = functools.cache(_callees)

    def version(self, value: Any) -> Any:
        """What stands for `value`. It is `value` itself if nothing below it is replaced."""
        return self._rebound(self._parts.get(value, value)) if _is_function(value) else value

    def _rebound(self, original: Any) -> Any:
        if original not in self._copies:
            is_affected = reachable(self._callees(original), self._callees) & self._parts.keys()
            self._copies[original] = self._copy(original) if is_affected else original
        return self._copies[original]

    def _copy(self, original: Any) -> Function:
        function = getattr(original, "py_func", original)
        copy = _duplicate(function)
        # Noted before its callees are, since plain functions may call each other in a circle.
        self._copies[original] = numba.jit(**original.targetoptions)(copy) if is_jitted(original) else copy
        names = _names_in(function)
        for name in names & function.__globals__.keys():
            copy.__globals__[name] = self._as_seen_by(original, function.__globals__[name], names)
        for cell in copy.__closure__ or ():
            cell.cell_contents = self._as_seen_by(original, cell.cell_contents, names)
        return self._copies[original]

    def _as_seen_by(self, caller: Function, value: Any, names: frozenset[str]) -> Any:
        if _is_function(value) and self._parts.get(value) is caller:
            return self._rebound(value)
        if not _is_module(value):
            return self.version(value)
        members = {
            name: self._as_seen_by(caller, member, later) for name, member, later in _members(value, names)
        }
        if all(member is vars(value)[name] for name, member in members.items()):
            return value
        module = ModuleType(f"bound.{value.__name__}")  # under its own name, a pickle would give the original
        vars(module).update(members)
        return module


def _duplicate(function: FunctionType) -> FunctionType:
    """A copy with globals and a closure of its own."""
    closure = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
    copy = FunctionType(
        function.__code__, dict(function.__globals__), function.__name__, function.__defaults__, closure
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    vars(copy).update(vars(function))
    return copy


def bind(function: F, name: str, parts: Mapping[Callable[..., Any], Callable[..., Any]]) -> F:
    """A version of a marked function in which some of the marked functions below it are replaced.

    Args:
        function: A kernel, or any other marked function. It stays as it is.
        name: The version's own name, which keeps its cache files apart.
        parts: Each function to replace, with its replacement. Calls are replaced at any depth, and inside the
            replacements too.

    Example:
        `search_by_network = bind(search, "search_by_network", {evaluate: run_network})`
    """
    bound = _duplicate(Binding(parts).version(function))
    bound.__name__ = bound.__qualname__ = name
    return cast(F, bound)
