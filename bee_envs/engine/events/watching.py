"""Runs the rules as plain Python, and lets watchers see their calls.

The rules hold no trace of this, so compiled play pays nothing for it. As the compiler's linker does, it
makes a private copy of each marked function, in which the hooks lead to the game's own functions.
"""

import builtins
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

Function = Callable[..., Any]


@dataclass(frozen=True, slots=True)
class Call:
    """One finished call of a marked function. Records and arrays among its `args` are live, not copies."""

    function: Function
    args: tuple[Any, ...]
    result: Any
    #: The calls that it made itself, in order.
    inner: list["Call"]
    #: How many events had been told when it began.
    start: int

    def calls(self, function: Function) -> list["Call"]:
        """The calls of `function` that were made during this one, at any depth, in order."""
        found = []
        for call in self.inner:
            found += [call] if call.function is function else call.calls(function)
        return found

    def own_calls(self, function: Function) -> list["Call"]:
        """The calls of `function` that this one made itself, in order."""
        return [call for call in self.inner if call.function is function]


@dataclass(slots=True)
class _Run:
    story: Any
    made: list[Call]  # by the call in progress


_RUN: ContextVar[_Run] = ContextVar("run")


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


class _Module:
    """A module as the copies see it."""

    def __init__(self, module: ModuleType, link: Callable[[Any], Any]) -> None:
        self.__module, self.__link = module, link

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = self.__link(getattr(self.__module, name))
        return value


class WatchedRules:
    """One game's rules, with watchers on some of their functions. Threads can share it."""

    def __init__(self, hooks: Mapping[str, Function], watchers: Mapping[Function, Function]) -> None:
        self._hooks = hooks
        self._watchers = watchers
        self._watched = functools.cache(self._watch)

    def run(self, story: Any, function: Function, *args: Any) -> Call:
        """Call a marked function. Each watcher that it meets gets `story`, and then the arguments."""
        made: list[Call] = []
        token = _RUN.set(_Run(story, made))
        try:
            self._link(function)(*args)
            return made[0]
        finally:
            _RUN.reset(token)

    def _link(self, value: Any) -> Any:
        """What a copy sees in place of the global `value`."""
        if isinstance(value, ModuleType):
            return _Module(value, self._link)
        if hasattr(value, "py_func"):  # a plain numba.njit function
            return self._watched(value)
        if not (isinstance(value, FunctionType) and "numba_options" in vars(value)):
            return value
        return self._watched(self._hooks.get(vars(value).get("hook_name", ""), value))

    def _copy(self, marked: Any) -> Function:
        function = getattr(marked, "py_func", marked)
        used = set(_names(function.__code__)) & function.__globals__.keys()
        scope = {name: self._link(function.__globals__[name]) for name in used} | {"__builtins__": builtins}
        closure = tuple(CellType(self._link(cell.cell_contents)) for cell in function.__closure__ or ())
        return FunctionType(function.__code__, scope, function.__name__, function.__defaults__, closure)

    def _watch(self, marked: Function) -> Function:
        copy = functools.cache(lambda: self._copy(marked))
        watcher = self._watchers.get(marked)

        def watched(*args: Any, **keywords: Any) -> Any:
            run = _RUN.get()
            watching: Any = watcher and watcher(run.story, *args, **keywords)
            is_waiting = inspect.isgenerator(watching)
            if is_waiting:
                next(watching, None)
            outer, start = run.made, len(run.story.events)
            run.made = []
            result = copy()(*args, **keywords)
            call = Call(marked, args, result, run.made, start)
            run.made = outer
            outer.append(call)
            if is_waiting:
                try:
                    watching.send(call)
                except StopIteration:
                    return result
                raise TypeError(f"the watcher of {marked.__name__} may yield only once")
            return result

        return watched
