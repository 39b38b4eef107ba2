"""The positions of a game that leaves out the position hooks.

A seat's view is its observation. A whole position holds the state record under a checksum: with no invariants
to check, and jitted code that checks no bounds, only a record that the engine wrote is safe to play on.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import ConfigDict

from bee_envs.engine import kernels
from bee_envs.engine.spec import Position
from bee_envs.engine.toolkit.header import GameState
from bee_envs.engine.toolkit.records import Array
from bee_envs.support.errors import require

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

#: The keys that a whole position has in place of those that `from_dict` would read.
SEAL_KEYS = ("record", "checksum")
#: Any streams are safe to play with, and the other keys are checked by their own values.
_UNSEALED_KEYS = ("game", "version", "edition", "streams", "checksum")


class SealedPosition(Position):
    """It may also have the keys of the game's own `to_dict`."""

    model_config = ConfigDict(extra="allow")

    record: dict[str, Any] | None = None
    checksum: str = ""


def _as_data(value: Any) -> Any:
    """A record as a dict, and an array as a list, at any depth."""
    if not value.dtype.names:
        return value.tolist()
    if value.ndim:
        return [_as_data(item) for item in value]
    return {name: _as_data(value[name]) for name in value.dtype.names}


def _fill(record: Any, data: Mapping[str, Any]) -> None:
    for name, value in data.items():
        field = record[name]
        if not field.dtype.names:
            record[name] = value
            continue
        items: Any = np.array(value, object)
        for index in np.ndindex(items.shape):
            _fill(field[index] if index else field, items[index])


def _checksum(game: "Game", position: Mapping[str, Any]) -> str:
    sealed = {key: value for key, value in position.items() if key not in _UNSEALED_KEYS}
    layout = _as_data(game.new_records()[0])
    text = json.dumps([sealed, layout, _as_data(game.wide_rules)], sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def observed(game: "Game", records: Array, viewer: int) -> dict[str, Any]:
    """What stands for `to_dict` in a seat's view."""
    views = np.empty(1, game.observation_dtype)
    game.compile(kernels.observe_one)(records, game.rules, viewer, views)
    return {"observation": _as_data(views[0])}


def seal(game: "Game", state: GameState, position: dict[str, Any]) -> dict[str, Any]:
    """A whole position, with the game's own fields of the record and the checksum of it all."""
    fields = {name: value for name, value in _as_data(state).items() if name not in GameState.__annotations__}
    position = position | {"record": fields}
    return position | {"checksum": _checksum(game, position)}


def unseal(game: "Game", position: SealedPosition, state: GameState) -> None:
    """Fill the game's own fields of a zeroed state, if the position is as `seal` left it."""
    require(
        position.checksum == _checksum(game, position.model_dump()),
        "it was edited, is only a seat's view, or is for other options. To read such positions, give the "
        "GameSpec position, to_dict, check_position and from_dict",
    )
    _fill(state, position.record or {})
