"""`Narrator`, which holds a game's watchers, and `Story`, in which they tell one step."""

import contextlib
import math
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from bee_envs.engine.events.watching import Call, Function
from bee_envs.engine.events.wording import counted, listed, seat_name
from bee_envs.engine.positions import write_position
from bee_envs.engine.toolkit.header import standing
from bee_envs.engine.toolkit.records import Array, narrow
from bee_envs.support.checks import plain

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

F = TypeVar("F", bound=Function)

#: One thing that happened: a JSON-ready dict with `kind` and `text`. See `State.explain`.
Event = dict[str, Any]
#: The result type of a watcher that yields: `call = yield` waits for the function, and gives its `Call`.
Watch = Generator[None, Call, None]


class Narrator:
    """A game's watchers: plain-Python functions that tell what its rules do.

    Args:
        parts: Narrators whose watchers this one begins with, so that a long one can span modules.
        round_of: `round_of(state, rules)` gives the number of the round, from 1. Events then have `round`.
    """

    def __init__(self, *parts: "Narrator", round_of: Callable[[Any, Any], int] | None = None) -> None:
        self.round_of = round_of
        self.watchers: dict[Function, Function] = {}
        for part in parts:
            for function, watcher in part.watchers.items():
                self.watch(function)(watcher)

    def watch(self, function: Function) -> Callable[[F], F]:
        """Decorate a watcher of `function`, which is marked with `jit` or `inline`.

        The watcher takes a `Story`, and then the arguments of each call, and runs before that call. If it
        has a `yield`, the rest of it runs after the call. It may read the state, but never change it.
        """
        if not (hasattr(function, "numba_options") or hasattr(function, "py_func")):
            raise TypeError(f"{function.__name__} cannot be watched: mark it with jit or inline")
        if function in self.watchers:
            raise TypeError(f"{function.__name__} has a watcher already")

        def register(watcher: F) -> F:
            self.watchers[function] = watcher
            return watcher

        return register


class Story:
    """The events of one step, as one viewer is told them.

    Attributes:
        config: The game's player count, options and components.
        state: The state record that the step is changing.
        rules: The rules record.
        events: What has been told so far.
    """

    def __init__(self, game: "Game", state: Any, viewer: int | None) -> None:
        self.config = game.config
        self.state = state
        self.rules = game.wide_rules
        self.events: list[Event] = []
        self._game = game
        self._viewer = viewer
        self._stop: Event | None = None

    def may_know(self, seat: int) -> bool:
        """Whether the viewer may be told what only `seat` knows."""
        return self._viewer in (None, seat)

    def tell(self, kind: str, text: str, places: Iterable[str] = (), **more: Any) -> Event:
        """Add an event, and return it. `places` are the names that the picture gives with `Svg.place`."""
        event = {"kind": kind, "text": text, **plain(more)}
        if unique := list(dict.fromkeys(places)):
            event["places"] = unique
        narrator = self._game.spec.narrator
        if narrator and narrator.round_of:
            event["round"] = int(narrator.round_of(self.state, self.rules))
        self.events.append(event)
        return event

    def score(self, seat: int, source: int, points: int, reason: str, places: Iterable[str] = ()) -> None:
        """Tell of points, as in `award`. The `reason` follows the word "for": "a pink area of 6"."""
        verb = "loses" if points < 0 else "scores"
        text = f"{seat_name(seat)} {verb} {counted(abs(points), 'point')} for {reason}."
        name = self._game.spec.score_sources[source]
        self.tell("score", text, places, seat=seat, source=name, points=points, reason=reason)
        self.add_gain(f"seat-{seat}", points)
        if self._stop:
            scored = [*self._stop["places"], *self.events[-1].get("places", ())]
            self._stop["places"] = list(dict.fromkeys(scored))

    @contextlib.contextmanager
    def ahead_of(self, call: Call) -> Iterator[None]:
        """What is told inside goes ahead of the events that were told during `call`."""
        later = self.events[call.start :]
        del self.events[call.start :]
        yield
        self.events += later

    def tie_break(self, rule: str, values: Array) -> None:
        """If the best final scores are level, tell that `rule` ("the most bees") decides, by `values`."""
        scores = [standing(self.state, self.rules, seat) for seat in range(self.config.players)]
        level = [seat for seat, score in enumerate(scores) if math.isclose(score, max(scores), abs_tol=1e-9)]
        if len(level) > 1:
            each = listed(f"{seat_name(seat)} has {values[seat]}" for seat in level)
            self.tell("tie_break", f"The best scores are level, and the tie-break is {rule}: {each}.")

    def stop(self, title: str, text: str, **revealed: Any) -> None:
        """Begin a scoring, and keep the position as it is now, since the step may go on to clear it.

        `revealed` replaces keys of the position, with what this scoring shows to everyone.
        """
        records = narrow(self._game.spec.state, self.state)
        position = write_position(self._game, records, self._viewer) | plain(revealed)
        position.pop("streams", None)
        self._stop = self.tell("scoring", text, title=title, labels={}, gains={})
        self._stop |= {"places": [], "position": position}

    def label(self, place: str, text: str) -> None:
        """Write a few words on the picture of the latest stop, where it calls `Svg.label` for `place`."""
        if self._stop:
            self._stop["labels"][place] = text

    def add_gain(self, place: str, points: int) -> None:
        """Count points towards what a scorer gains at the latest stop. `score` does so for seats."""
        if self._stop:
            self._stop["gains"][place] = self._stop["gains"].get(place, 0) + int(points)
