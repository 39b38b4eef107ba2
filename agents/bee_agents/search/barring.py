"""Kinds of action that an agent does without, for restricted play."""

from collections.abc import Sequence

import numpy as np

from bee_envs.engine import Array, Game, require, unknown
from bee_envs.support.errors import brief


def split_kinds(barred: str) -> list[str]:
    require(isinstance(barred, str), f"barred must name kinds of action, not {brief(barred)}")
    return [kind.strip() for kind in barred.split("+") if kind.strip()]


def barred_bits(game: Game, kinds: Sequence[str]) -> Array:
    """A bit for each action of these kinds, laid out as a state's legal actions are."""
    for kind in set(kinds) - set(game.action_kinds):
        raise unknown(f"kind of action in {game.name}:", kind, game.action_kinds)
    flags = np.zeros(64 * game.state_dtype["legal"].shape[0], np.bool_)
    flags[: game.num_actions] = [action.kind in kinds for action in game.actions]
    return np.packbits(flags, bitorder="little").view(np.int64)
