"""The only secrets of Radioactive Bees: the action tiles that have been dealt and not yet played."""

import numpy as np

from bee_envs.engine import SETUP_STREAM, bit, each_bit, inline, jit, scratch, shuffle
from bee_envs.games.radioactive_bees.state import ALL_TILES, FREEZER, RadioactiveRules, RadioactiveState

ACTION_TILES = ALL_TILES - FREEZER


@jit
def deal_action_tiles(state: RadioactiveState, stream: int, seats: int, kept: int) -> None:
    """Shuffle the action tiles that are not in the set `kept`, and give one to each of the set `seats`."""
    pile, count = scratch(ACTION_TILES, np.int8), 0
    for tile in each_bit((bit(ALL_TILES) - bit(FREEZER)) & ~kept):
        pile[count] = tile
        count += 1
    shuffle(state.streams, stream, pile, count)
    for index, seat in enumerate(each_bit(seats)):
        state.action_tiles[seat] = pile[index]


@inline
def knows_action_tile(state: RadioactiveState, player: int, seat: int) -> bool:
    """Whether `player` knows the action tile that was dealt to `seat`."""
    tile = state.action_tiles[seat]
    return seat == player or state.layer[tile] > 0 or tile == state.chosen_tile


@jit
def resample(state: RadioactiveState, rules: RadioactiveRules, player: int) -> None:
    """Only the other seats' unplayed action tiles are hidden."""
    if not rules.action_tiles:
        return
    hidden = known = 0
    for seat in range(rules.players):
        if knows_action_tile(state, player, seat):
            known |= bit(state.action_tiles[seat])
        else:
            hidden |= bit(seat)
    deal_action_tiles(state, SETUP_STREAM, hidden, known)
