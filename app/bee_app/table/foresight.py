"""What a step does before anything hidden is shown, so that a person may try it and take it back.

A person takes few steps, so the rules run here as plain Python, which spares a compile.
"""

import functools
from dataclasses import dataclass, field
from typing import Any

from bee_envs.engine import GameSpec, State, kernels, stepping
from bee_envs.engine.events.watching import WatchedRules
from bee_envs.engine.toolkit.records import narrow, widen

#: The kinds of action that only turn a piece which a later step will place.
TURNING_KINDS = ("orient", "rotate", "rotation")
#: The kinds of action that put a piece in its place.
PLACING_KINDS = ("cell", "lay", "place")


def _decided(state: State, action: int) -> State | None:
    """The state after a legal action, before any automatic step; None if something is about to be shown."""
    game = state.game
    record = widen(game.spec.state, state.records)
    game.spec.decide(record, game.wide_rules, action)
    if record.chance_pending:
        return None
    after = State(game, bytearray(narrow(game.spec.state, record).tobytes()))
    game.compile(kernels.refresh_one)(after.records, game.rules, -1, 0)
    return after


def is_forced(state: State) -> bool:
    """Whether the engine would take the next step for the player."""
    spec = state.game.spec
    if spec.is_automatic is None or len(state.legal_actions()) != 1:
        return False
    return bool(spec.is_automatic(widen(spec.state, state.records), state.game.wide_rules))


@dataclass
class _Course:
    """What the engine does with one action, up to the first thing that it draws."""

    start: State
    #: The position before the first piece that the engine places for the mover.
    placing: State | None = None
    draws: bool = False
    decisions: int = 0
    events: list[Any] = field(default_factory=list)  # `WatchedRules` counts these; none is told here

    def note_decision(self, record: Any, rules: Any, action: int) -> None:
        game, is_automatic = self.start.game, self.decisions > 0
        self.decisions += 1
        is_same_turn = (record.player, record.turn) == (self.start.player, self.start.turn)
        is_placing = is_automatic and is_same_turn and game.actions[action].kind in PLACING_KINDS
        if is_placing and not self.draws and self.placing is None:
            self.placing = State(game, bytearray(narrow(game.spec.state, record).tobytes()))

    def note_chance(self, record: Any, rules: Any) -> None:
        self.draws = True


@functools.cache
def _watched_rules(spec: GameSpec) -> WatchedRules:
    hooks = spec.hooks
    watchers: dict[str, Any] = {"decide": _Course.note_decision, "resolve_chance": _Course.note_chance}
    return WatchedRules(hooks, {hooks[name]: watchers[name] for name in watchers.keys() & hooks.keys()})


def _follow(state: State, action: int) -> _Course:
    game, course = state.game, _Course(state)
    record = widen(game.spec.state, state.records)
    _watched_rules(game.spec).run(course, stepping.step, record, game.wide_rules, action)
    return course


def reveals(state: State, action: int) -> bool:
    """Whether a legal action, or an automatic step after it, draws, rolls or shows something."""
    return state.game.spec.resolve_chance is not None and _follow(state, action).draws


def unseen_placing(state: State, action: int) -> State | None:
    """If a legal action leads the engine to place a piece for the mover: the position just before it does."""
    return _follow(state, action).placing if state.game.spec.is_automatic else None


def has_secrets(state: State) -> bool:
    """Whether one seat knows something that another does not."""
    first, *others = (state.to_dict(seat) for seat in range(state.game.num_players))
    return any(view != first for view in others)


def ways_to_hold(state: State) -> dict[int, State]:
    """If all that the mover can do is turn a piece: each way to turn it, with the position that it gives.

    The piece is still in hand there, even if it fits in only one place.
    """
    ways = {}
    for action in state.legal_actions():
        held = _decided(state, action) if state.game.actions[action].kind in TURNING_KINDS else None
        if held is None or (held.player, held.turn) != (state.player, state.turn):
            return {}
        ways[action] = held
    return ways
