"""What a step does before anything hidden is shown, so that a person may try it and take it back.

A person takes few steps, so the game's `decide` runs here as plain Python, which spares a compile.
"""

from collections.abc import Iterator

from bee_envs.engine import State, kernels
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


def _course(state: State, action: int) -> Iterator[State | None]:
    """The position after a legal action, and after each automatic step. The last is None at a draw."""
    after = _decided(state, action)
    yield after
    if after is not None and is_forced(after):
        yield from _course(after, after.legal_actions()[0])


def reveals(state: State, action: int) -> bool:
    """Whether a legal action, or an automatic step after it, draws, rolls or shows something."""
    return state.game.spec.resolve_chance is not None and None in _course(state, action)


def unseen_placing(state: State, action: int) -> State | None:
    """If a legal action leads the engine to place a piece for the mover: the position just before it does."""
    for after in _course(state, action):
        if after is None or (after.player, after.turn) != (state.player, state.turn):
            return None
        if is_forced(after) and state.game.actions[after.legal_actions()[0]].kind in PLACING_KINDS:
            return after
    return None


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
