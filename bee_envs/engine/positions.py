"""The engine's share of a position dict: the keys that every game has."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bee_envs.engine.compiler.intrinsics import each_bit, signed, unsigned
from bee_envs.engine.spec import Position
from bee_envs.engine.toolkit.header import STREAMS, GameState
from bee_envs.engine.toolkit.records import Array, blank, narrow, widen
from bee_envs.support.checks import check_integer, plain, validate
from bee_envs.support.errors import BadInputError, brief, require, unknown

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

#: Far above any real game, and far enough below 2**31 that play cannot overflow it.
MAX_COUNT = 10_000_000


def write_position(game: "Game", records: Array, viewer: int | None) -> dict[str, Any]:
    spec = game.spec
    state = widen(spec.state, records)
    data = {
        "game": game.name,
        "version": game.version,
        "turn": state.turn,
        "player": state.player,
        "points": [
            dict(zip(spec.score_sources, row, strict=False))
            for row in state.points[: game.num_players].tolist()
        ],
        "ending": spec.endings[state.ending] if state.is_over else None,
        "winners": list(each_bit(state.winners)),
        **spec.to_dict(state, game.wide_rules, game.config, viewer),
    }
    if viewer is None:
        data["streams"] = [unsigned(word) for word in state.streams]
    return plain(data)


def _read_header(game: "Game", position: Position, state: GameState) -> None:
    spec, last_seat = game.spec, game.num_players - 1
    state.player = check_integer("player", position.player, 0, last_seat)
    state.turn = check_integer("turn", position.turn, 0, MAX_COUNT)
    require(len(position.streams) == STREAMS, f"streams must be a list of {STREAMS} integers")
    state.streams[:] = [signed(check_integer("a stream", word, 0, 2**64 - 1)) for word in position.streams]
    require(
        len(position.points) == game.num_players, f"points must have {game.num_players} entries, one a seat"
    )
    for seat, points in enumerate(position.points):
        for source, value in points.items():
            if source not in spec.score_sources:
                raise unknown("score source", source, spec.score_sources)
            value = check_integer(f"points from {source}", value, -MAX_COUNT, MAX_COUNT)
            state.points[seat, spec.score_sources.index(source)] = value
    for seat in position.winners:
        state.winners |= 1 << check_integer("a winner", seat, 0, last_seat)
    if position.ending is None:
        require(not position.winners, "a game without an ending has no winners")
        return
    if position.ending not in spec.endings:
        raise unknown("ending", position.ending, spec.endings)
    require(position.winners or game.num_players == 1, "a finished game needs winners")
    require(position.player == 0, "player is 0 once the game is over")
    state.is_over, state.ending = True, spec.endings.index(position.ending)


def read_position(game: "Game", data: Mapping[str, Any]) -> Array:
    """The state record of a position dict, after every check."""
    spec, source = game.spec, f"the {game.name} position"
    require(isinstance(data, Mapping), f"{source} must be a dict, not {brief(data)}")
    fields = plain(data)
    named = fields.pop("game", game.name), fields.pop("version", game.version)
    require(named == (game.name, game.version), f"this position is for {brief(named)}, not for {game.id}")
    if not spec.score_sources:
        fields.setdefault("points", [{}] * game.num_players)
    position = validate(spec.position, fields, source)
    state = blank(spec.state)
    try:
        _read_header(game, position, state)
        spec.check_position(position, game.config)
        spec.from_dict(position, state, game.wide_rules, game.config)
        return narrow(spec.state, state)
    except (ValueError, OverflowError) as error:
        raise BadInputError(f"{source}: {error}") from None
