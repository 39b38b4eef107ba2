"""The set-up of Petrichor."""

import numpy as np

from bee_envs.engine import (
    SETUP_STREAM,
    Array,
    below,
    bit,
    count_bits,
    each_bit,
    has_bit,
    inline,
    jit,
    nth_bit,
    scratch,
    seat_after,
    shuffle,
)
from bee_envs.games.petrichor.actions import CELLS
from bee_envs.games.petrichor.cards import deal_cards, roll_dice, shuffle_solo_deck, stack
from bee_envs.games.petrichor.field import crop_at, crop_cells, feed_cloud
from bee_envs.games.petrichor.state import (
    ANTHILL,
    FIRST_HONEY_CROP,
    HUMAN,
    LAKE,
    NEUTRAL,
    NOBODY,
    NOTHING,
    OPENING,
    PetrichorRules,
    PetrichorState,
)

_BOX_SIZE = FIRST_HONEY_CROP * CELLS


@jit
def draw_tiles(state: PetrichorState, rules: PetrichorRules, first: int, end: int, drawn: Array) -> None:
    """Fill `drawn` from the crops `first` to `end - 1`."""
    box, height = scratch(_BOX_SIZE, np.int8), 0
    for crop in range(first, end):
        height = stack(box, height, crop, rules.crops[crop].copies)
    shuffle(state.streams, SETUP_STREAM, box, height)
    for place in range(len(drawn)):
        drawn[place] = box[place]


@inline
def put_crop(state: PetrichorState, cell: int, crop: int) -> None:
    state.tiles[cell].crop = crop
    state.anthill |= (crop == ANTHILL) * bit(cell)
    state.lake |= (crop == LAKE) * bit(cell)


@inline
def lay_field(state: PetrichorState, rules: PetrichorRules) -> None:
    crops, size = scratch(CELLS, np.int8), count_bits(rules.cells)
    promos = rules.crops[ANTHILL].copies + rules.crops[LAKE].copies
    draw_tiles(state, rules, ANTHILL, LAKE + 1, crops[:promos])
    draw_tiles(state, rules, FIRST_HONEY_CROP, ANTHILL, crops[promos : promos + rules.honey_tiles])
    draw_tiles(state, rules, 0, FIRST_HONEY_CROP, crops[promos + rules.honey_tiles : size])
    shuffle(state.streams, SETUP_STREAM, crops, size)
    for place in range(size):
        put_crop(state, nth_bit(rules.cells, place), crops[place])
    for cell in each_bit(crop_cells(state, rules)):
        state.tiles[cell].dormant = 1
        state.box_pollen -= 1
    state.bee = rules.bee_start
    while not has_bit(rules.cells & ~state.lake, state.bee):
        state.bee = (state.bee + 1) % CELLS


@inline
def deal_forecasts(state: PetrichorState, rules: PetrichorRules) -> None:
    if rules.players > 1:
        state.forecast_17 = below(state.streams, SETUP_STREAM, rules.players)
        steps = 1 + below(state.streams, SETUP_STREAM, rules.players - 1)
        state.forecast_18 = seat_after(rules, state.forecast_17, steps)
    elif below(state.streams, SETUP_STREAM, 2):
        state.forecast_17 = HUMAN
    else:
        state.forecast_18 = HUMAN


@inline
def set_up_neutral(state: PetrichorState, rules: PetrichorRules) -> None:
    state.colours[NEUTRAL].honey = 0
    for cell in each_bit(rules.cells):
        state.colours[NEUTRAL].honey += crop_at(state, rules, cell).honey_yield
    place = below(state.streams, SETUP_STREAM, count_bits(rules.cells))
    feed_cloud(state, rules, nth_bit(rules.cells, place), NEUTRAL, 1)
    shuffle_solo_deck(state, rules, SETUP_STREAM)


@inline
def fill_supplies(state: PetrichorState, rules: PetrichorRules) -> None:
    state.box_pollen, state.empty_ants = rules.pollen, rules.ants
    for colour in range(rules.colours):
        own = state.colours[colour]
        own.supply, own.markers, own.honey = rules.drops, rules.markers, rules.start_honey


@jit
def set_up(state: PetrichorState, rules: PetrichorRules) -> None:
    state.passer = state.forecast_17 = state.forecast_18 = NOBODY
    state.part = state.effect = state.source = state.target = state.colour = NOTHING
    state.phase = OPENING
    state.player = state.actor = rules.players - 1
    fill_supplies(state, rules)
    lay_field(state, rules)
    state.dice[0] = rules.dice
    roll_dice(state, rules, SETUP_STREAM)
    deal_cards(state, rules, SETUP_STREAM)
    if rules.players == 1:
        set_up_neutral(state, rules)
    if rules.forecasts:
        deal_forecasts(state, rules)
