"""`OwnMetric`: a user's function of a finished game and its events, which gives one number."""

import dis
import functools
import hashlib
import inspect
import math
import numbers
import os
import re
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bee_benchmarks.arena.agent_files import Pin, pin_helpers
from bee_envs.engine import BadInputError, Game, State, require, unknown
from bee_envs.support.errors import brief
from bee_envs.support.modules import import_file

Event = dict[str, Any]
#: Given the last state and the events, it returns a number, a bool, or None to leave the game out.
MetricFunction = Callable[[State, Sequence[Event]], float | bool | None]

#: A value is stored in thousandths, in 32 bits.
THOUSANDTHS, LARGEST = 1000, 2_000_000
_FILE_AND_NAME = re.compile(r"(.+?\.py)(?::(.*))?", re.DOTALL | re.IGNORECASE)


class Events(Sequence[Event]):
    """All of a game's events. Telling them is slow, so that waits until they are first read."""

    def __init__(self, game: Game, seed: int, actions: Sequence[int]) -> None:
        self._game, self._seed, self._actions = game, seed, actions

    @functools.cached_property
    def _told(self) -> list[Event]:
        state, events = self._game.new_state(self._seed), []
        for action in self._actions:
            events += state.explain(action)
            state.apply(action)
        return events

    def __getitem__(self, index: Any) -> Any:
        return self._told[index]

    def __iter__(self) -> Iterator[Event]:
        return iter(self._told)

    def __len__(self) -> int:
        return len(self._told)


def _code_of(code: types.CodeType) -> list[Any]:
    constants = [_code_of(each) if isinstance(each, types.CodeType) else each for each in code.co_consts]
    ordered = [sorted(map(repr, each)) if isinstance(each, frozenset) else each for each in constants]
    return [code.co_code, code.co_names, ordered]


def _globals_read(code: types.CodeType) -> Iterator[str]:
    """Also by the generators and functions inside it."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for each in code.co_consts:
        if isinstance(each, types.CodeType):
            yield from _globals_read(each)


def _digest_of(function: Any) -> str:
    """Of its code, and of the numbers and strings that it takes from its defaults and from around it."""
    read = {name: function.__globals__.get(name) for name in _globals_read(function.__code__)}
    defaults = {name: each.default for name, each in inspect.signature(function).parameters.items()}
    named = {**read, **inspect.getclosurevars(function).nonlocals, **defaults}
    plain = sorted((name, value) for name, value in named.items() if isinstance(value, numbers.Real | str))
    return hashlib.sha256(repr([_code_of(function.__code__), plain]).encode()).hexdigest()


@dataclass(frozen=True)
class OwnMetric:
    name: str
    #: Of its code, so that a folder refuses a metric that has changed.
    digest: str
    #: Its file, which each worker reads for itself; or the function.
    source: str | MetricFunction

    @functools.cached_property
    def _function(self) -> MetricFunction:
        if not isinstance(self.source, str):
            return self.source
        found = vars(import_file(self.source, "metric"))
        if not callable(found.get(self.name)):
            functions = [key for key, value in found.items() if isinstance(value, types.FunctionType)]
            raise unknown(f"function in {self.source}:", self.name, functions)
        return found[self.name]

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self.name, "digest": self.digest, "source": self.source}

    @property
    def label(self) -> str:
        """The first line of its docstring, or else its name."""
        first_line = (self._function.__doc__ or "").strip().partition("\n")[0].rstrip(".")
        return first_line or self.name.replace("_", " ").capitalize()

    @property
    def is_share(self) -> bool:
        return getattr(self._function, "__annotations__", {}).get("return") in (bool, bool | None, "bool")

    def measure(self, end: State, events: Events) -> tuple[int, bool]:
        """Its value in thousandths, and whether the game counts."""
        try:
            value = self._function(end, events)
        except Exception as error:
            raise BadInputError(f"the metric {self.name} raised {type(error).__name__}: {error}") from error
        if value is None:
            return 0, False
        is_number = isinstance(value, numbers.Real | np.bool_) and math.isfinite(value)
        require(
            is_number and abs(float(value)) <= LARGEST,
            f"the metric {self.name} gave {brief(value)}, and not a bool, None or a number up to {LARGEST:,}",
        )
        return round(THOUSANDTHS * float(value)), True


def read_own_metric(given: Any) -> OwnMetric | None:
    """From a function, or from `FILE.py:FUNCTION`. Anything else gives None."""
    if callable(given):
        name = getattr(given, "__name__", "")
        require(name.isidentifier() and hasattr(given, "__code__"), "a metric must be a function with a name")
        return OwnMetric(name, _digest_of(given), given)
    found = (
        _FILE_AND_NAME.fullmatch(os.fspath(given).strip()) if isinstance(given, str | os.PathLike) else None
    )
    if not found:
        return None
    file, name = Path(found[1]).expanduser().resolve(), (found[2] or "").strip()
    require(file.is_file(), f"there is no metric file {found[1]}")
    require(name, f"name the function as well: {found[1]}:my_metric")
    digests = [pin.sha256 for pin in (Pin.of(file), *pin_helpers(file).values())]
    metric = OwnMetric(name, hashlib.sha256("".join(digests).encode()).hexdigest(), str(file))
    assert metric.label  # which refuses a missing function now
    return metric
