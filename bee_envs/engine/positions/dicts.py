"""The engine's share of a position dict: the keys that every game has."""

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bee_envs.engine.compiler.intrinsics import each_bit, signed, unsigned
from bee_envs.engine.positions.defaults import SealedPosition, observed, seal, unseal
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
    edition = game.components.edition
    data = {
        "game": game.name,
        "version": game.version,
        **({"edition": edition} if edition > 1 else {}),
        "turn": state.turn,
        "player": state.player,
        "points": [
            dict(zip(spec.score_sources, row, strict=False))
            for row in state.points[: game.num_players].tolist()
        ],
        "ending": spec.endings[state.ending] if state.is_over else None,
        "winners": list(each_bit(state.winners)),
    }
    if spec.to_dict:
        data.update(spec.to_dict(state, game.wide_rules, game.config, viewer))
    elif viewer is not None:
        data.update(observed(game, records, viewer))
    if viewer is not None:
        return plain(data)
    data["streams"] = [unsigned(word) for word in state.streams]
    return plain(data) if spec.from_dict else seal(game, state, plain(data))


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


def read_position(game: "Game", data: Mapping[str, Any]) -> tuple["Game", Array]:
    """The game with the position's edition of the components, and the state record, after every check."""
    spec, source = game.spec, f"the {game.name} position"
    require(isinstance(data, Mapping), f"{source} must be a dict, not {brief(data)}")
    fields = plain(data)
    named = fields.pop("game", game.name), fields.pop("version", game.version)
    require(named == (game.name, game.version), f"this position is for {brief(named)}, not for {game.id}")
    if not spec.score_sources:
        fields.setdefault("points", [{}] * game.num_players)
    is_whole = "version" in data and "streams" in data
    edition = fields.pop("edition", None) if game.components.editions > 1 else None
    editions = _possible_editions(game, edition, is_whole)
    position = validate(spec.position or SealedPosition, fields, source)
    errors = []
    for edition in editions:
        try:
            reader = game.at_edition(edition)
            records = _read_record(reader, position)
        except (ValueError, OverflowError) as error:
            errors.append(error)
            continue
        if errors and not is_whole:
            message = f"{source} is played with edition {edition} of the components, since {errors[0]}"
            warnings.warn(message, stacklevel=3)
        return reader, records
    raise BadInputError(f"{source}: {errors[0]}")


def _possible_editions(game: "Game", named: Any, is_whole: bool) -> list[Any]:
    """The editions of the components that a position may be for, the likeliest first.

    `State.to_dict` names every edition but the first. A position that was typed is most likely for today's.
    """
    if named is not None:
        return [named]
    editions = list(range(1, game.components.editions + 1))
    return editions if is_whole else editions[::-1]


def _read_record(game: "Game", position: Position) -> Array:
    spec = game.spec
    state = blank(spec.state)
    _read_header(game, position, state)
    if isinstance(position, SealedPosition):
        unseal(game, position, state)
    elif spec.check_position and spec.from_dict:
        spec.check_position(position, game.config)
        spec.from_dict(position, state, game.wide_rules, game.config)
    return narrow(spec.state, state)
