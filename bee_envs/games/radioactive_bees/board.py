"""Tiles on the board: where they may go, and the counts that follow them as they come and go."""

from bee_envs.engine import bit, each_bit, inline, jit
from bee_envs.games.radioactive_bees.actions import ROTATIONS
from bee_envs.games.radioactive_bees.state import (
    ACTION_SHAPE,
    ALL_TILES,
    CELL_BITS,
    LEVELS,
    NO_BEE,
    RadioactiveRules,
    RadioactiveState,
)
from bee_envs.placement import (
    MAX_TILE,
    NO_LAYER,
    Cells,
    Piece,
    cell_under,
    clear_stack,
    covered,
    load_cells,
    lowest_layer,
    no_cells,
    one_cell,
    resting_places,
    stack_tile,
    store_cells,
    up_to_layer,
)


@inline
def piece_of(rules: RadioactiveRules, shape: int, rotation: int) -> Piece:
    return rules.pieces[shape * ROTATIONS + rotation]


@inline
def bee_on(state: RadioactiveState, rules: RadioactiveRules, cell: int) -> tuple[int, int]:
    """The colour and the level of the bee that is visible on `cell`."""
    tile = state.top_tile[cell]
    return rules.colour_of[tile], state.levels[tile, state.top_part[cell]]


@inline
def change_level(state: RadioactiveState, rules: RadioactiveRules, cell: int, change: int) -> None:
    colour, level = bee_on(state, rules, cell)
    state.levels[state.top_tile[cell], state.top_part[cell]] = level + change
    state.bees[colour, level] -= 1
    state.bees[colour, level + change] += 1


@inline
def count_at_level(state: RadioactiveState, level: int) -> int:
    """How many bees of any colour have `level`."""
    return state.bees[0, level] + state.bees[1, level] + state.bees[2, level] + state.bees[3, level]


@jit
def count_bees(state: RadioactiveState, rules: RadioactiveRules) -> None:
    """Fill `state.bees`, which is still zero, from the levels."""
    for seat in range(rules.players):
        for tile in each_bit(rules.hands[seat]):
            for part in range(MAX_TILE):
                if state.levels[tile, part] != NO_BEE:
                    state.bees[rules.colour_of[tile], state.levels[tile, part]] += 1


@jit
def find_lowest_fits(state: RadioactiveState, rules: RadioactiveRules) -> None:
    for shape in range(ACTION_SHAPE + rules.action_tiles):
        anchors = no_cells()
        for rotation in range(rules.outlines[shape]):
            anchors |= resting_places(state.stack, piece_of(rules, shape, rotation))
        state.lowest_fit[shape] = lowest_layer(state.stack, anchors)


@jit
def clear_board(state: RadioactiveState, rules: RadioactiveRules) -> None:
    """Return every tile to its owner."""
    clear_stack(state.stack, load_cells(rules.board))
    store_cells(state.visible_bees, no_cells())
    for tile in range(ALL_TILES):
        state.layer[tile] = state.rotation[tile] = state.anchor[tile] = 0
    for cell in range(CELL_BITS):
        state.top_tile[cell] = state.top_part[cell] = 0
    for colour in range(rules.colours):
        state.unplaced |= rules.hands[colour]
        for level in range(LEVELS):
            state.unplaced_bees[colour, level] = state.bees[colour, level]
    state.placed_count = 0
    find_lowest_fits(state, rules)


@jit
def lay_tile(state: RadioactiveState, rules: RadioactiveRules, tile: int, rotation: int, anchor: int) -> None:
    """Put a tile where it fits, with no effect on the bees beneath. Call `find_lowest_fits` afterwards."""
    footprint = piece_of(rules, rules.shape_of[tile], rotation).footprint
    cells = covered(footprint, anchor)
    layer = lowest_layer(state.stack, cells)
    stack_tile(state.stack, cells, layer)
    state.layer[tile], state.rotation[tile], state.anchor[tile] = layer, rotation, anchor
    state.unplaced &= ~bit(tile)
    state.placed_count += 1
    visible = load_cells(state.visible_bees) & ~cells
    for part in range(footprint.hexes):
        cell, level = cell_under(footprint, anchor, part), state.levels[tile, part]
        state.top_tile[cell], state.top_part[cell] = tile, part
        if level != NO_BEE:
            visible |= one_cell(cell)
            state.unplaced_bees[rules.colour_of[tile], level] -= 1
    store_cells(state.visible_bees, visible)


@inline
def duty_layer(state: RadioactiveState, rules: RadioactiveRules, seat: int) -> int:
    """The lowest layer on which any of the seat's regular tiles fits, or NO_LAYER."""
    hand, duty = state.unplaced & rules.hands[seat], NO_LAYER
    for shape in range(ACTION_SHAPE):
        duty = min(duty, state.lowest_fit[shape] if hand & rules.tiles_of_shape[shape] else NO_LAYER)
    return duty


@inline
def holds_action_tile(state: RadioactiveState, rules: RadioactiveRules, seat: int) -> bool:
    return rules.action_tiles and state.layer[state.action_tiles[seat]] == 0


@inline
def highest_allowed(state: RadioactiveState, rules: RadioactiveRules, seat: int) -> int:
    """The highest layer that the seat may use, or NO_LAYER if it has nothing to place."""
    duty = duty_layer(state, rules, seat)
    if duty == NO_LAYER and holds_action_tile(state, rules, seat):
        return state.lowest_fit[ACTION_SHAPE]
    return duty


@inline
def anchors_for(state: RadioactiveState, rules: RadioactiveRules, rotation: int, highest: int) -> Cells:
    """Where the chosen tile may go, on the layers up to `highest`."""
    piece = piece_of(rules, rules.shape_of[state.chosen_tile], rotation)
    return up_to_layer(state.stack, resting_places(state.stack, piece), highest)


@inline
def distinct_rotations(state: RadioactiveState, rules: RadioactiveRules, tile: int) -> int:
    """How many rotations, from 0, give different patterns.

    An outline of up to four hexes repeats two or three times in a full turn, if at all, or is a lone hex. So
    the pattern either repeats with the outline or never does.
    """
    shape, repeats = rules.shape_of[tile], True
    for part in range(MAX_TILE):
        repeats &= state.levels[tile, part] == state.levels[tile, rules.twin_part[shape, part]]
    return rules.outlines[shape] if repeats else ROTATIONS
