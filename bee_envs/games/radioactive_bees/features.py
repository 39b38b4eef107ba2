"""Radioactive Bees as features. All cells share their ids, and so do all tiles of a shape.

The *floor* is the cells that a tile could now cover on the lowest layer where any unplaced tile fits. They
and the tiles of that layer and above are the *room*: no regular tile will ever lie on any other cell, so a
bee there is safe. A bee is described by its `kind` (its owner's role and its level) and by the room around
it. The `stage` is the fewest rounds that may yet end, and 0 once this one is sure to be the last.
"""

from typing import NamedTuple

from bee_envs.engine import (
    Features,
    FeatureSet,
    activate,
    bit,
    count_bits,
    each_bit,
    has_bit,
    inline,
    jit,
    standing,
    stepping,
)
from bee_envs.games.radioactive_bees import board
from bee_envs.games.radioactive_bees.actions import POWERS
from bee_envs.games.radioactive_bees.scoring import solo_loss
from bee_envs.games.radioactive_bees.state import (
    ACTION_SHAPE,
    FREEZER,
    MAX_SEATS,
    NO_BEE,
    SHAPES,
    THIEF,
    UNCHOSEN,
    RadioactiveRules,
    RadioactiveState,
)
from bee_envs.placement import (
    MAX_TILE,
    NO_LAYER,
    Cells,
    count_cells,
    covered,
    covered_from_any,
    each_cell,
    first_group,
    has_cell,
    load_cells,
    neighbours,
    no_cells,
    one_cell,
    resting_places,
    up_to_layer,
)

VIEWER, CHIEF_RIVAL, OTHER, SOLO = range(4)
ROLES = 4
LEVELS = 5
KINDS = ROLES * LEVELS
STAGES = 5
#: The room and the floor are counted in steps of so many cells, up to this many steps.
ROOM_STEP, ROOMS = 6, 7
FLOOR_STEP, FLOORS = 4, 5
#: The mover's placements are tried one by one only where they reach no more than this many cells.
NARROW = 13
#: The cells of a printed tile.
TILE = 3
#: A power that the viewer cannot name.
SECRET = len(POWERS)

FEATURES = FeatureSet(most_active=512)
CLOCK = FEATURES.group("clock", mover=ROLES, last_stage=2, tiles_placed=38)
ROUND = FEATURES.group("round", stage=STAGES, number=7, seats_after_starter=MAX_SEATS)
ROOM = FEATURES.group("room", mover=ROLES, cells=38)
DUTY = FEATURES.group("duty", mover=ROLES, own_layer=7, rival_layer=7)
TEMPO = FEATURES.group("tempo", mover=ROLES, room=ROOMS, tiles_to_fill_floor=8, patches=3)
PATCH = FEATURES.group("floor_patch", is_bare=2, cells=16)
CHOICE = FEATURES.group("placements", mover=ROLES, room=ROOMS, count=10)
OWNED = FEATURES.group("owned_bees", kind=KINDS, stage=STAGES)
HELD = FEATURES.group("held_bees", kind=KINDS, last_stage=2, room=ROOMS)
HAND = FEATURES.group("held_tiles", role=ROLES, shape=ACTION_SHAPE, tiles=7, room=4)
POWER = FEATURES.group("held_power", role=ROLES, power=SECRET + 1, last_stage=2, room=ROOMS)
SAFE = FEATURES.group("safe_bee", kind=KINDS, stage=STAGES)
EXPOSED = FEATURES.group("exposed_bee", kind=KINDS, on_floor=2, room_beside=7, room=ROOMS)
INLAND = FEATURES.group("inland_bee", kind=KINDS, on_floor=2, stage=STAGES, room_two_steps_off=4)
LEVEL_WITH = FEATURES.group("level_bee", kind=KINDS, footing=3, level_beside=5, blank_beside=3)
# Where the mover has few placements: the one that costs it least, as the table would score now.
COST = FEATURES.group("least_cost", mover=ROLES, has_chosen=2, stage=STAGES)
STRUCK = FEATURES.group("bee_under_cheapest", kind=KINDS, mover=ROLES, last_stage=2, is_forced=2)
SPARED = FEATURES.group("bee_beside_cheapest", kind=KINDS, mover=ROLES, patch_left=5)
TEMPO_AFTER = FEATURES.group("tempo_after_cheapest", mover=ROLES, room=ROOMS, tiles_to_fill_floor=4)
# Once a tile is chosen.
CHOSEN = FEATURES.group("chosen_tile", is_solo=2, shape=len(SHAPES), room=ROOMS, floor=FLOORS)
CHOSEN_BEE = FEATURES.group("chosen_bee", is_solo=2, level=LEVELS, room=ROOMS, floor=FLOORS)
CHOSEN_STAGE = FEATURES.group("chosen_bee_by_stage", shape=ACTION_SHAPE, level=LEVELS, stage=STAGES, room=4)
CHOSEN_POWER = FEATURES.group("chosen_power", power=len(POWERS), stage=STAGES, room=ROOMS)
IN_POWER = FEATURES.group("bee_in_reach_of_power", power=len(POWERS), kind=KINDS)


class Survey(NamedTuple):
    """Where tiles can still go."""

    layer: int  # the lowest on which an unplaced tile fits
    floor: Cells
    room: Cells
    ready: Cells  # level enough to bear a tile already, on any layer
    reach: Cells  # what the mover may cover in this turn
    placements: int  # of the mover, by outline


class Moment(NamedTuple):
    """What most groups are crossed with."""

    viewer: int
    chief: int
    mover: int  # a role
    stage: int
    room: int  # in steps


@jit
def banked(state: RadioactiveState, rules: RadioactiveRules, seat: int) -> float:
    """The seat's score if the rings were counted now. They bring nothing in solo."""
    points = standing(state, rules, seat)
    if rules.players > 1 and not state.is_over:
        for level in range(rules.queen_level + 1):
            points += state.bees[seat, level] * rules.final_value[level]
    return points


@inline
def is_preparing(state: RadioactiveState, rules: RadioactiveRules) -> bool:
    """A rotation shows only once the tile is placed."""
    return state.chosen_rotation != UNCHOSEN


@inline
def _role(rules: RadioactiveRules, viewer: int, chief: int, seat: int) -> int:
    if rules.players == 1:
        return SOLO
    return VIEWER if seat == viewer else CHIEF_RIVAL if seat == chief else OTHER


@inline
def _kind_on(state: RadioactiveState, rules: RadioactiveRules, now: Moment, cell: int) -> int:
    colour, level = board.bee_on(state, rules, cell)
    return _role(rules, now.viewer, now.chief, colour) * LEVELS + min(level, LEVELS - 1)


@inline
def _shapes_among(rules: RadioactiveRules, tiles: int) -> int:
    shapes = 0
    for shape in range(ACTION_SHAPE):
        shapes |= bit(shape) if tiles & rules.tiles_of_shape[shape] else 0
    return shapes


@inline
def _shapes_to_play(state: RadioactiveState, rules: RadioactiveRules) -> int:
    """The chosen tile's shape, or else the mover's regular ones."""
    if state.chosen_tile != UNCHOSEN:
        return bit(rules.shape_of[state.chosen_tile])
    return _shapes_among(rules, state.unplaced & rules.hands[state.player])


@jit
def _survey(state: RadioactiveState, rules: RadioactiveRules, highest: int) -> Survey:
    unplaced, to_play = _shapes_among(rules, state.unplaced), _shapes_to_play(state, rules)
    layer, ready, reach, placements = NO_LAYER, no_cells(), no_cells(), 0
    allowed = no_cells() if highest == NO_LAYER else up_to_layer(state.stack, ~no_cells(), highest)
    for shape in each_bit(unplaced | to_play):
        cells, anchors_allowed = no_cells(), 0
        for rotation in range(rules.outlines[shape]):
            piece = board.piece_of(rules, shape, rotation)
            anchors = resting_places(state.stack, piece)
            cells |= covered_from_any(piece.footprint, anchors)
            anchors_allowed += count_cells(anchors & allowed)
        ready |= cells
        layer = min(layer, state.lowest_fit[shape])
        if has_bit(to_play, shape):
            reach |= cells & allowed
            placements += anchors_allowed
    if layer == NO_LAYER:
        return Survey(layer, ready, ready, ready, reach, placements)
    floor = up_to_layer(state.stack, ready, layer)
    return Survey(layer, floor, floor | load_cells(state.stack.layers[layer - 1]), ready, reach, placements)


@jit
def _stage(state: RadioactiveState, rules: RadioactiveRules, safe_bees: Cells) -> int:
    top = int(rules.queen_level)
    while top and not board.count_at_level(state, top):
        top -= 1
    if state.round_number == rules.round_cap:
        return 0
    if top == rules.queen_level - 1:
        for cell in each_cell(safe_bees):
            if board.bee_on(state, rules, cell)[1] == top:
                return 0
    return min(rules.queen_level - top, rules.round_cap - state.round_number + 1)


@jit
def _seat_features(
    state: RadioactiveState, rules: RadioactiveRules, now: Moment, colour: int, out: Features
) -> None:
    role, is_last = _role(rules, now.viewer, now.chief, colour), now.stage <= 1
    for level in range(rules.queen_level + 1):
        kind = role * LEVELS + min(level, LEVELS - 1)
        if state.bees[colour, level]:
            activate(out, OWNED, (kind, now.stage), state.bees[colour, level] / 8)
        if state.unplaced_bees[colour, level]:
            activate(out, HELD, (kind, is_last, now.room), state.unplaced_bees[colour, level] / 4)
    if colour >= rules.players:
        return
    for shape in range(ACTION_SHAPE):
        tiles = count_bits(state.unplaced & rules.hands[colour] & rules.tiles_of_shape[shape])
        activate(out, HAND, (role, shape, tiles, now.room >> 1))
    if board.holds_action_tile(state, rules, colour):
        is_known = colour == now.viewer and not state.chance_pending
        power = state.action_tiles[colour] - FREEZER if is_known else SECRET
        activate(out, POWER, (role, power, is_last, now.room))


@jit
def _bees_in_sight(
    state: RadioactiveState, rules: RadioactiveRules, now: Moment, survey: Survey, out: Features
) -> None:
    bees = load_cells(state.visible_bees)
    for cell in each_cell(bees & ~survey.room):
        activate(out, SAFE, (_kind_on(state, rules, now, cell), now.stage))
    for cell in each_cell(bees & survey.room):
        kind, on_floor = _kind_on(state, rules, now, cell), has_cell(survey.floor, cell)
        around = neighbours(one_cell(cell)) & survey.room
        beside = count_cells(around)
        two_steps_off = count_cells(neighbours(around) & survey.room & ~around) - 1
        level_with = around & (survey.floor if on_floor else ~survey.floor)
        footing = int(on_floor) + int(has_cell(survey.ready, cell))
        activate(out, EXPOSED, (kind, on_floor, beside, now.room))
        activate(out, INLAND, (kind, on_floor, now.stage, two_steps_off // 3))
        activate(out, LEVEL_WITH, (kind, footing, count_cells(level_with), count_cells(level_with & ~bees)))


@jit
def _floor_patches(now: Moment, survey: Survey, out: Features) -> None:
    left, tiles, patches = survey.floor, 0, 0
    while left:
        patch = first_group(left)
        left &= ~patch
        tiles += count_cells(patch) // TILE
        patches += 1
        activate(out, PATCH, (survey.layer == 1, count_cells(patch)))
    activate(out, TEMPO, (now.mover, now.room, tiles, patches - 1))


@inline
def _cost_of_covering(state: RadioactiveState, rules: RadioactiveRules, cell: int) -> int:
    """What the mover's lead would lose by covering this bee, if the game ended with this round."""
    (owner, level), tile = board.bee_on(state, rules, cell), state.chosen_tile
    if rules.players == 1:
        return solo_loss(rules, level, tile != UNCHOSEN and owner == rules.colour_of[tile])
    ring = rules.final_value[level + 1] - rules.final_value[level]
    if owner == state.player:
        return ring
    paid = 1 if tile < FREEZER else -1 if tile == THIEF else 0
    return paid * rules.covered_value[level] - ring


@jit
def _cheapest_placement(state: RadioactiveState, rules: RadioactiveRules, reach: Cells) -> tuple[Cells, int]:
    """The cells under the mover's cheapest placement within `reach`, and its cost."""
    cheapest, least = no_cells(), 0
    for shape in each_bit(_shapes_to_play(state, rules)):
        for rotation in range(rules.outlines[shape]):
            piece = board.piece_of(rules, shape, rotation)
            for anchor in each_cell(resting_places(state.stack, piece) & reach):
                cells, cost = covered(piece.footprint, anchor), 0
                for cell in each_cell(cells & load_cells(state.visible_bees)):
                    cost += _cost_of_covering(state, rules, cell)
                if cost < least or not cheapest:
                    cheapest, least = cells, cost
    return cheapest, least


@jit
def _narrow_choice(
    state: RadioactiveState, rules: RadioactiveRules, now: Moment, survey: Survey, out: Features
) -> None:
    cheapest, cost = _cheapest_placement(state, rules, survey.reach)
    bees, dearest = load_cells(state.visible_bees), 1
    for level in range(rules.queen_level):
        loss = solo_loss(rules, level, True) if rules.players == 1 else rules.covered_value[level]
        dearest = max(dearest, loss, abs(rules.final_value[level + 1] - rules.final_value[level]))
    activate(out, COST, (now.mover, state.chosen_tile != UNCHOSEN, now.stage), cost / dearest)
    for cell in each_cell(bees & cheapest):
        kind = _kind_on(state, rules, now, cell)
        activate(out, STRUCK, (kind, now.mover, now.stage <= 1, survey.placements == 1))
    left, tiles = survey.floor & ~cheapest, 0
    while left:
        patch = first_group(left)
        left &= ~patch
        tiles += count_cells(patch) // TILE
        for cell in each_cell(bees & patch):
            kind = _kind_on(state, rules, now, cell)
            activate(out, SPARED, (kind, now.mover, count_cells(patch) + 1 - TILE))
    activate(out, TEMPO_AFTER, (now.mover, now.room, tiles))


@jit
def _chosen_tile(
    state: RadioactiveState, rules: RadioactiveRules, now: Moment, survey: Survey, out: Features
) -> None:
    tile, is_solo = state.chosen_tile, rules.players == 1
    shape, floor = rules.shape_of[tile], count_cells(survey.floor) // FLOOR_STEP
    activate(out, CHOSEN, (is_solo, shape, now.room, floor))
    if tile >= FREEZER:
        activate(out, CHOSEN_POWER, (tile - FREEZER, now.stage, now.room))
        for cell in each_cell(survey.reach & load_cells(state.visible_bees)):
            activate(out, IN_POWER, (tile - FREEZER, _kind_on(state, rules, now, cell)))
    for part in range(MAX_TILE):
        level = state.levels[tile, part]
        if level != NO_BEE:
            activate(out, CHOSEN_BEE, (is_solo, level, now.room, floor))
            activate(out, CHOSEN_STAGE, (shape, level, now.stage, now.room >> 1))


@jit
def features(state: RadioactiveState, rules: RadioactiveRules, player: int, out: Features) -> None:
    chief = stepping.chief_rival(state, rules, player)
    survey = _survey(state, rules, board.highest_allowed(state, rules, state.player))
    stage = _stage(state, rules, load_cells(state.visible_bees) & ~survey.room)
    mover, room = _role(rules, player, chief, state.player), count_cells(survey.room)
    now = Moment(player, chief, mover, stage, room // ROOM_STEP)
    activate(out, CLOCK, (mover, stage <= 1, state.placed_count))
    activate(out, ROUND, (stage, state.round_number - 1, (player + 1 - state.round_number) % rules.players))
    activate(out, ROOM, (mover, room))
    own_duty, rival_duty = board.duty_layer(state, rules, player), board.duty_layer(state, rules, chief)
    activate(out, DUTY, (mover, own_duty - 1, rival_duty - 1))
    activate(out, CHOICE, (mover, now.room, min(survey.placements, 4 + survey.placements // 8)))
    for colour in range(rules.colours):
        _seat_features(state, rules, now, colour, out)
    _bees_in_sight(state, rules, now, survey, out)
    _floor_patches(now, survey, out)
    if 0 < count_cells(survey.reach) <= NARROW:
        _narrow_choice(state, rules, now, survey, out)
    if state.chosen_tile != UNCHOSEN:
        _chosen_tile(state, rules, now, survey, out)
