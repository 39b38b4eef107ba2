"""The flow of Radioactive Bees. A turn is one of:

tile or action tile ─ rotate ─ place ─ the bees beneath are settled
pass
"""

from bee_envs.engine import (
    SETUP_STREAM,
    allow,
    allow_each,
    award,
    bit,
    end_turn,
    inline,
    jit,
    points_of,
    seat_after,
    shift_down,
)
from bee_envs.games.radioactive_bees import actions, board
from bee_envs.games.radioactive_bees.hidden import deal_action_tiles
from bee_envs.games.radioactive_bees.scoring import cover_bee, score_the_end
from bee_envs.games.radioactive_bees.state import (
    ACTION_SHAPE,
    ALL_TILES,
    DEAL_STREAM,
    FREEZER,
    OUT_OF_POINTS,
    QUEEN,
    ROUND_CAP,
    START,
    UNCHOSEN,
    RadioactiveRules,
    RadioactiveState,
)
from bee_envs.placement import CELL_OF_INDEX, MAX_TILE, NO_LAYER, allow_cells, covered, each_cell, load_cells


@jit
def set_up(state: RadioactiveState, rules: RadioactiveRules) -> None:
    for tile in range(ALL_TILES):
        for part in range(MAX_TILE):
            state.levels[tile, part] = rules.first_levels[tile, part]
    board.count_bees(state, rules)
    board.clear_board(state, rules)
    state.round_number = 1
    state.chosen_tile = state.chosen_rotation = UNCHOSEN
    award(state, 0, START, rules.starting_score)
    if rules.action_tiles:
        deal_action_tiles(state, SETUP_STREAM, bit(rules.players) - 1, 0)


@inline
def resolve_chance(state: RadioactiveState, rules: RadioactiveRules) -> None:
    deal_action_tiles(state, DEAL_STREAM, bit(rules.players) - 1, 0)


@inline
def is_automatic(state: RadioactiveState, rules: RadioactiveRules) -> bool:
    return state.chosen_tile != UNCHOSEN


@inline
def first_tile(rules: RadioactiveRules, seat: int) -> int:
    """The tile that the seat calls `tile 0`."""
    return seat * rules.tiles_per_colour


@inline
def allow_tiles(state: RadioactiveState, rules: RadioactiveRules, highest: int) -> None:
    fitting = 0
    for shape in range(ACTION_SHAPE):
        fitting |= rules.tiles_of_shape[shape] * (state.lowest_fit[shape] == highest)
    tiles = fitting & state.unplaced & rules.hands[state.player]
    allow_each(state, actions.CHOOSE_TILE, shift_down(tiles, first_tile(rules, state.player)))
    if board.holds_action_tile(state, rules, state.player) and state.lowest_fit[ACTION_SHAPE] <= highest:
        allow(state, actions.CHOOSE_POWER + state.action_tiles[state.player] - FREEZER)
        if not tiles:
            allow(state, actions.PASS)


@jit
def list_actions(state: RadioactiveState, rules: RadioactiveRules) -> None:
    highest = board.highest_allowed(state, rules, state.player)
    if highest == NO_LAYER:  # only in a position that is about to be refused
        return
    if state.chosen_tile == UNCHOSEN:
        allow_tiles(state, rules, highest)
    elif state.chosen_rotation == UNCHOSEN:
        rotations = 0
        for rotation in range(board.distinct_rotations(state, rules, state.chosen_tile)):
            rotations |= bit(rotation) * bool(board.anchors_for(state, rules, rotation, highest))
        allow_each(state, actions.ROTATE, rotations)
    else:
        allow_cells(state, actions.PLACE_AT, board.anchors_for(state, rules, state.chosen_rotation, highest))


@jit
def end_round(state: RadioactiveState, rules: RadioactiveRules) -> None:
    state.passes = 0
    for cell in each_cell(load_cells(state.visible_bees)):
        board.change_level(state, rules, cell, 1)
    if board.count_at_level(state, rules.queen_level):
        score_the_end(state, rules, QUEEN)
    elif state.round_number == rules.round_cap:
        score_the_end(state, rules, ROUND_CAP)
    else:
        board.clear_board(state, rules)
        end_turn(state, state.round_number % rules.players)
        state.round_number += 1
        state.chance_pending = rules.action_tiles


@inline
def pass_the_turn(state: RadioactiveState, rules: RadioactiveRules) -> None:
    """Skip the seats that have nothing to place. The round ends once all have passed or been skipped."""
    seat = state.player
    while state.passes < rules.players:
        seat = seat_after(rules, seat)
        if board.highest_allowed(state, rules, seat) != NO_LAYER:
            end_turn(state, seat)
            return
        state.passes += 1
    end_round(state, rules)


@inline
def place_tile(state: RadioactiveState, rules: RadioactiveRules, anchor: int) -> None:
    tile, rotation = state.chosen_tile, state.chosen_rotation
    beneath = covered(board.piece_of(rules, rules.shape_of[tile], rotation).footprint, anchor)
    for cell in each_cell(beneath & load_cells(state.visible_bees)):
        cover_bee(state, rules, tile, cell)
    board.lay_tile(state, rules, tile, rotation, anchor)
    board.find_lowest_fits(state, rules)
    state.chosen_tile = state.chosen_rotation = UNCHOSEN
    state.passes = 0


@jit
def decide(state: RadioactiveState, rules: RadioactiveRules, action: int) -> None:
    if action >= actions.PLACE_AT:
        place_tile(state, rules, CELL_OF_INDEX[action - actions.PLACE_AT])
        if rules.players == 1 and points_of(state, 0) == 0:
            score_the_end(state, rules, OUT_OF_POINTS)
        else:
            pass_the_turn(state, rules)
    elif action >= actions.ROTATE:
        state.chosen_rotation = action - actions.ROTATE
    elif action == actions.PASS:
        state.passes += 1
        pass_the_turn(state, rules)
    elif action >= actions.CHOOSE_POWER:
        state.chosen_tile = FREEZER + action - actions.CHOOSE_POWER
    else:
        state.chosen_tile = first_tile(rules, state.player) + action - actions.CHOOSE_TILE
