"""The observation that `ChangesPolicy` takes: a position as its mover knows it, in bytes.

The features that each action changes make a list whose length varies a hundredfold, and SB3 needs one shape.
So a row holds a state in which all that is hidden has been redrawn, and the policy lists the changes from it.
Two words follow the state: the number of players, and a checksum of the row and the rules.
"""

import functools
import json
import zlib

import gymnasium
import numpy as np

from bee_envs.engine import Array, Batch, Game, combine, copy_record, kernel, require
from bee_envs.engine.stepping import determinize

_PLAYERS, _CHECKSUM = -2, -1


def _row_size(game: Game) -> int:
    return 8 * (-(-game.state_dtype.itemsize // 8) + 2)


def position_space(game: Game) -> gymnasium.spaces.Box:
    return gymnasium.spaces.Box(0, 255, (_row_size(game),), np.uint8)


@kernel
def _redraw_each(states: Array, rules: Array, seed: int, worlds: Array) -> None:
    for i in range(len(states)):
        copy_record(worlds[i], states[i])
        determinize(worlds[i], rules[0], states[i].player, combine(seed, i))


@functools.lru_cache(maxsize=16)
def _rules_hash(game: Game) -> int:
    """The same for every number of players."""
    options = game.options | {"players": None, "head_start": any(game.head_start) and game.head_start}
    return zlib.crc32(json.dumps([game.id, options, game.components.data], sort_keys=True).encode())


def _checksums(game: Game, words: Array) -> Array:
    return ~words[:, :_CHECKSUM].sum(axis=1) ^ _rules_hash(game)


def write_positions(batch: Batch, seed: int, rows: Array) -> None:
    """Fill one zeroed row a slot. `seed` redraws what is hidden."""
    game, worlds = batch.game, batch.game.new_records(batch.size)
    game.compile(_redraw_each)(batch.records, game.rules, seed, worlds)
    rows[:, : worlds.itemsize] = np.frombuffer(worlds, np.uint8).reshape(batch.size, -1)
    words = rows.view(np.int64)
    words[:, _PLAYERS] = game.num_players
    words[:, _CHECKSUM] = _checksums(game, words)


def read_positions(game: Game, rows: Array) -> tuple[Array, Array]:
    """The states and their numbers of players. Kernels trust a state, so an altered row is refused."""
    message = (
        "ChangesPolicy takes only the observations of make_policy_env, unaltered, "
        "for the same game, options and components as its own `game`"
    )
    require(rows.dtype == np.uint8 and rows.shape[1:] == (_row_size(game),), message)
    words = np.ascontiguousarray(rows).view(np.int64)
    require(np.array_equal(words[:, _CHECKSUM], _checksums(game, words)), message)
    states = np.frombuffer(rows[:, : game.state_dtype.itemsize].copy(), game.state_dtype)
    return states, words[:, _PLAYERS].copy()
