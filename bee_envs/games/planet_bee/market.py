"""The Development board: the piles, the sliding row and the Water track."""

import numpy as np

from bee_envs.engine import SETUP_STREAM, Array, copy_record, inline, jit, scratch, shuffle
from bee_envs.games.planet_bee.actions import MAX_HAND
from bee_envs.games.planet_bee.state import (
    MAX_SHAPES,
    NOTHING,
    SPRING_TILE,
    PlanetBeeRules,
    PlanetBeeState,
    Slot,
)


@jit
def stack_piles(state: PlanetBeeState, rules: PlanetBeeRules, copies: Array) -> None:
    """Make the piles from so many `copies` of each kind, and shuffle them."""
    for shape in range(MAX_SHAPES + 1):
        state.pile_sizes[shape] = 0
    for kind in range(SPRING_TILE):
        shape = rules.kinds[kind].shape_number
        for _ in range(copies[kind]):
            state.piles[rules.pile_starts[shape] + state.pile_sizes[shape]] = kind
            state.pile_sizes[shape] += 1
    for shape in range(1, MAX_SHAPES + 1):
        shuffle(state.streams, SETUP_STREAM, state.piles[rules.pile_starts[shape] :], state.pile_sizes[shape])


@inline
def reshuffle_piles(state: PlanetBeeState, rules: PlanetBeeRules) -> None:
    copies = scratch(SPRING_TILE, np.int16)
    for kind in state.piles:
        copies[kind] += 1
    copies[NOTHING] = 0
    stack_piles(state, rules, copies)


@jit
def refill(state: PlanetBeeState, rules: PlanetBeeRules, slot: Slot) -> None:
    """Fill an emptied Development tile's spaces in order, while their piles last."""
    for space in range(MAX_HAND):
        shape = slot.shapes[space]
        if state.pile_sizes[shape]:
            state.pile_sizes[shape] -= 1
            top = rules.pile_starts[shape] + state.pile_sizes[shape]
            slot.tiles[space], state.piles[top] = state.piles[top], NOTHING


@inline
def pay_water(state: PlanetBeeState, rules: PlanetBeeRules, amount: int) -> None:
    state.domes[state.player].water -= amount
    state.track += amount
    while state.track >= rules.track_length:
        state.track -= rules.track_length
        state.harvests_due = min(state.harvests_due, state.harvests_left) + 1


@jit
def take_group(state: PlanetBeeState, rules: PlanetBeeRules, place: int) -> None:
    """Pay, take the tiles into the hand, and move their Development tile to the right end."""
    pay_water(state, rules, rules.slot_costs[place])
    shapes, held = scratch(MAX_HAND, np.int8), 0
    for space in range(MAX_HAND):
        shapes[space], tile = state.row[place].shapes[space], state.row[place].tiles[space]
        if tile != NOTHING:
            state.hand[held] = tile
            held += 1
    for later in range(place + 1, rules.slots):
        copy_record(state.row[later - 1], state.row[later])
    last = state.row[rules.slots - 1]
    for space in range(MAX_HAND):
        last.shapes[space], last.tiles[space] = shapes[space], NOTHING
