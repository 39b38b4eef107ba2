"""What a Radioactive Bees player sees. Seats, colours and tiles are listed clockwise from the observer's."""

from typing import Annotated

import numpy as np

from bee_envs.engine import (
    Array,
    Float32,
    Float32s,
    Record,
    count_bits,
    inline,
    jit,
    load_bytes,
    seat_after,
    squash,
    standing,
    store_row,
)
from bee_envs.games.radioactive_bees import board
from bee_envs.games.radioactive_bees.actions import MAX_TILES, POWERS, ROTATIONS
from bee_envs.games.radioactive_bees.hidden import knows_action_tile
from bee_envs.games.radioactive_bees.rules import first_tile
from bee_envs.games.radioactive_bees.state import (
    ACTION_SHAPE,
    ALL_TILES,
    CELL_BITS,
    FREEZER,
    LEVELS,
    MAX_SEATS,
    SHAPES,
    UNCHOSEN,
    RadioactiveRules,
    RadioactiveState,
)
from bee_envs.placement import (
    CELL_COUNT,
    CELL_OF_INDEX,
    CENTRE,
    COORDINATES,
    INDEX_OF_CELL,
    MAX_TILE,
    NO_LAYER,
    RADIUS,
    TO_ITSELF,
    each_cell,
    flag_cells,
    load_cells,
)

#: `squash(n, 4)` for the counts that a byte holds, since dividing would be most of the work here.
SQUASHED = np.array([squash(n, 4) for n in range(128)], np.float32)
LEVEL_STEP = np.float32(1 / LEVELS)
PLACES = np.zeros((CELL_BITS, 2), np.float32)
PLACES[CELL_OF_INDEX] = np.array(COORDINATES) / RADIUS


class RadioactiveObservation(Record):
    step: Annotated[Float32s, 3]
    mover: Annotated[Float32s, MAX_SEATS]
    seated: Annotated[Float32s, MAX_SEATS]
    score: Annotated[Float32s, MAX_SEATS]
    head_start: Annotated[Float32s, MAX_SEATS]
    duty: Annotated[Float32s, MAX_SEATS]
    starter: Annotated[Float32s, MAX_SEATS]
    options: Annotated[Float32s, 4]
    round_number: Float32
    passes: Float32
    lowest_fit: Annotated[Float32s, len(SHAPES)]
    holds_action_tile: Annotated[Float32s, MAX_SEATS]
    action_tiles: Annotated[Float32s, MAX_SEATS, len(POWERS)]
    bees: Annotated[Float32s, MAX_SEATS, LEVELS]
    hand: Annotated[Float32s, MAX_SEATS, ACTION_SHAPE]
    heights: Annotated[Float32s, CELL_COUNT]
    joins: Annotated[Float32s, TO_ITSELF, CELL_COUNT]
    visible_bees: Annotated[Float32s, MAX_SEATS, CELL_COUNT]
    stakes: Annotated[Float32s, CELL_COUNT]
    tile_levels: Annotated[Float32s, MAX_TILES, MAX_TILE]
    tile_places: Annotated[Float32s, ALL_TILES, 4]
    chosen_tile: Annotated[Float32s, ALL_TILES]
    chosen_shape: Annotated[Float32s, len(SHAPES)]
    chosen_levels: Annotated[Float32s, MAX_TILE]
    chosen_rotation: Annotated[Float32s, ROTATIONS]


@inline
def show_layer(layer: int) -> float:
    return 0.0 if layer == NO_LAYER else SQUASHED[layer]


@inline
def counted_from(first: int, item: int, count: int) -> int:
    """Where `item` comes in a circle of `count` that starts at `first`."""
    return item - first if item >= first else item - first + count


@inline
def show_seat(
    state: RadioactiveState, rules: RadioactiveRules, player: int, place: int, view: RadioactiveObservation
) -> None:
    seat = seat_after(rules, player, place)
    view.seated[place] = 1
    view.mover[place] = seat == state.player and not state.is_over
    view.score[place] = squash(standing(state, rules, seat), 40)
    view.head_start[place] = squash(rules.head_start[seat], 10)
    view.duty[place] = show_layer(board.duty_layer(state, rules, seat))
    view.holds_action_tile[place] = board.holds_action_tile(state, rules, seat)
    if rules.action_tiles and knows_action_tile(state, player, seat):
        view.action_tiles[place, state.action_tiles[seat] - FREEZER] = 1


@inline
def show_colours(
    state: RadioactiveState, rules: RadioactiveRules, player: int, view: RadioactiveObservation
) -> None:
    for colour in range(rules.colours):
        place = counted_from(player, colour, rules.colours)
        bees = load_bytes(state.bees[colour], 0, LEVELS)
        store_row(view.bees[place], 0, bees / (bees + 4))
        for shape in range(ACTION_SHAPE):
            hand = state.unplaced & rules.hands[colour] & rules.tiles_of_shape[shape]
            view.hand[place, shape] = SQUASHED[count_bits(hand)]


@inline
def show_cells(
    state: RadioactiveState, rules: RadioactiveRules, player: int, view: RadioactiveObservation
) -> None:
    built = load_cells(state.stack.layers[0])
    for cell in each_cell(load_cells(rules.board) & ~built):
        view.heights[INDEX_OF_CELL[cell]] = SQUASHED[1]
    for cell in each_cell(built):
        view.heights[INDEX_OF_CELL[cell]] = SQUASHED[state.layer[state.top_tile[cell]] + 1]
    for kind in range(TO_ITSELF):
        flag_cells(view.joins[kind], load_cells(state.stack.joined[kind]))
    for cell in each_cell(load_cells(state.visible_bees)):
        colour, level = board.bee_on(state, rules, cell)
        index, shown = INDEX_OF_CELL[cell], (level + 1) * LEVEL_STEP
        view.visible_bees[counted_from(player, colour, rules.colours), index] = shown
        view.stakes[index] = shown if colour == player or rules.players == 1 else -shown


@inline
def show_levels(state: RadioactiveState, tile: int, levels: Array) -> None:
    store_row(levels, 0, (load_bytes(state.levels[tile], 0, MAX_TILE) + 1) * LEVEL_STEP)


@inline
def show_place(state: RadioactiveState, tile: int, place: Array) -> None:
    """All 0 for a tile that is not on the board. A branch on that would be mispredicted."""
    layer = state.layer[tile]
    anchor = state.anchor[tile] if layer else CENTRE
    place[0] = SQUASHED[layer]
    place[1] = SQUASHED[state.rotation[tile] * (layer > 0)]
    place[2] = PLACES[anchor, 0]
    place[3] = PLACES[anchor, 1]


@inline
def show_tiles(
    state: RadioactiveState, rules: RadioactiveRules, player: int, view: RadioactiveObservation
) -> None:
    first, count, chosen = first_tile(rules, player), first_tile(rules, rules.colours), state.chosen_tile
    for tile in range(count):
        row = counted_from(first, tile, count)
        show_levels(state, tile, view.tile_levels[row])
        show_place(state, tile, view.tile_places[row])
    for tile in range(FREEZER, ALL_TILES):
        show_place(state, tile, view.tile_places[tile])
    if chosen != UNCHOSEN:
        view.chosen_tile[chosen if chosen >= FREEZER else counted_from(first, chosen, count)] = 1
        view.chosen_shape[rules.shape_of[chosen]] = 1
        show_levels(state, chosen, view.chosen_levels)
    if state.chosen_rotation != UNCHOSEN:
        view.chosen_rotation[state.chosen_rotation] = 1


@jit
def observe(
    state: RadioactiveState, rules: RadioactiveRules, player: int, view: RadioactiveObservation
) -> None:
    view.step[(state.chosen_tile != UNCHOSEN) + (state.chosen_rotation != UNCHOSEN) * 1] = not state.is_over
    view.starter[counted_from(player, (state.round_number - 1) % rules.players, rules.players)] = 1
    view.options[0], view.options[1] = rules.action_tiles, rules.colours / MAX_SEATS
    view.options[2], view.options[3] = squash(rules.starting_score, 40), rules.hard_losses
    view.round_number = SQUASHED[state.round_number]
    view.passes = state.passes / MAX_SEATS
    for shape in range(len(SHAPES)):
        view.lowest_fit[shape] = show_layer(state.lowest_fit[shape])
    for place in range(rules.players):
        show_seat(state, rules, player, place, view)
    show_colours(state, rules, player, view)
    show_cells(state, rules, player, view)
    show_tiles(state, rules, player, view)
