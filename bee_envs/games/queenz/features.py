"""Queenz as features. The five colours share their ids, and so do all squares of a tableau.

Most groups are crossed with a seat's `stage`: its role, and the fields that the game will have seen when it
next lays one. The roles are the viewer, its chief rival, and any other seat.
"""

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
from bee_envs.games.queenz.actions import BEE_COUNTS, COLOURS, FIELD_SQUARES, MAX_GARDEN, SHAPES
from bee_envs.games.queenz.scoring import ALL_POTS, area_at, bees_among, hive_points, honey_from
from bee_envs.games.queenz.state import (
    FILL,
    LAY,
    MAX_DISPLAY,
    MAX_SUPPLY,
    NOBODY,
    ORIENT,
    PHASES,
    QueenzRules,
    QueenzState,
    Seat,
)
from bee_envs.games.queenz.tableau import newest_field
from bee_envs.placement import adjacent_pieces, connected_pieces

VIEWER, CHIEF_RIVAL, OTHER = range(3)
ROLES = 3
#: The fields that a seat can still expect to lay: from none to this many less one.
HORIZONS = 6
STAGES = ROLES * HORIZONS
SIZES = 12
HELD = 4
HIVES = 4

FEATURES = FeatureSet(most_active=320)
CLOCK = FEATURES.group("clock", own_left=HORIZONS, rival_left=HORIZONS, phase=len(PHASES), waiting=2)
GARDENER = FEATURES.group("gardener", waiting=2, position=4 * MAX_GARDEN + 1)
DISPLAY = FEATURES.group("display", waiting=2, fields=MAX_DISPLAY + 1)
FIELD = FEATURES.group("chosen_field", shape=SHAPES)
AREA = FEATURES.group("area", stage=STAGES, size=SIZES, open_edges=4)
COLOUR = FEATURES.group("colour", stage=STAGES, largest_open_area=SIZES, held=HELD, has_pot=2)
HELD_BEES = FEATURES.group("held_bees", stage=STAGES, bees=BEE_COUNTS, hives=HIVES)
STOCK = FEATURES.group("stock", stage=STAGES, orchids=MAX_SUPPLY + 1, hives=HIVES)
POTS = FEATURES.group("pots", stage=STAGES, pots=COLOURS + 2, diversity_taken=3)
POTS_IN_REACH = FEATURES.group("pots_in_reach", stage=STAGES, missing=COLOURS + 1, orchids_short=7)
HIVE = FEATURES.group("hive", stage=STAGES, free_neighbours=9)
BEE = FEATURES.group("planted_bees", role=ROLES, bees=BEE_COUNTS, free_neighbours=4, hives=HIVES)
LINE = FEATURES.group("in_line", role=ROLES, moving=2, bees=BEE_COUNTS, held=HELD, area=5, has_pot=2)
# While a field is being filled.
REACH = FEATURES.group("area_beside_field", size=SIZES, held=HELD, has_pot=2, unfilled=FIELD_SQUARES + 1)
NEXT = FEATURES.group("area_beside_next_square", size=SIZES, held=HELD, has_pot=2)
JOIN = FEATURES.group("scoring_area_in_reach", size=6, can_add=FIELD_SQUARES + 1)
OPEN_BEES = FEATURES.group("bees_around_unfilled", bees=10, hives=HIVES, is_next=2)
OPEN_HIVES = FEATURES.group("hives_around_unfilled", hives=4, most_bees_held=BEE_COUNTS, is_next=2)


@inline
def _is_filling(state: QueenzState, player: int) -> bool:
    return state.phase == FILL and state.player == player


@jit
def banked(state: QueenzState, rules: QueenzRules, player: int) -> float:
    """The seat's score if a half-filled field bloomed, and the game ended, now."""
    seat = state.seats[player]
    if state.is_over:
        return standing(state, rules, player)
    points = standing(state, rules, player) + hive_points(seat)
    if seat.diversity != NOBODY:
        points += rules.diversity_points[seat.diversity]
    if _is_filling(state, player):
        for colour in range(COLOURS):
            points += honey_from(seat, colour)
    return points


@inline
def _fields_left(state: QueenzState, rules: QueenzRules, player: int) -> int:
    """The most fields that the seat can still choose, if the seat that is furthest on keeps pace with it."""
    is_laying = state.player == player and ORIENT <= state.phase <= FILL
    if state.ender != NOBODY:
        has_last_turn = (player - state.player) % rules.players < (state.ender - state.player) % rules.players
        return int(has_last_turn and not is_laying)
    squares = int(state.seats[player].squares)
    for other in range(rules.players):
        squares = max(squares, state.seats[other].squares - FIELD_SQUARES)
    left = rules.fields_to_end - squares // FIELD_SQUARES - (is_laying and state.phase != FILL)
    return min(max(left, 0), HORIZONS - 1)


@inline
def _areas(seat: Seat, colour: int, beside_unfilled: int, stage: int, out: Features) -> int:
    """Returns the size of the colour's largest area that can still grow."""
    largest, left = 0, int(seat.coloured[colour])
    while left:
        area = area_at(seat, colour, left)
        left &= ~area
        open_edges = 0
        for square in each_bit(area):
            open_edges += 4 - count_bits(seat.touching[square])
        activate(out, AREA, (stage, count_bits(area), open_edges))
        if open_edges or area & beside_unfilled:
            largest = max(largest, count_bits(area))
    return largest


@inline
def _areas_in_reach(seat: Seat, colour: int, unfilled: int, held: int, has_pot: bool, out: Features) -> None:
    """What the orchids in hand could join on the field that is being filled."""
    planted = seat.coloured[colour]
    scoring = connected_pieces(seat.touching, planted, planted & newest_field(seat))
    reached = connected_pieces(seat.touching, planted, planted & adjacent_pieces(seat.touching, unfilled))
    nearest = connected_pieces(seat.touching, planted, planted & seat.touching[seat.filled])
    activate(out, REACH, (count_bits(reached & ~scoring), held, has_pot, count_bits(unfilled)))
    activate(out, NEXT, (count_bits(nearest), held, has_pot))
    activate(out, JOIN, (count_bits(reached & scoring), min(held, count_bits(unfilled))))


@inline
def _bees_and_hives(seat: Seat, role: int, stage: int, hives_to_place: int, out: Features) -> None:
    for square in each_bit(seat.hive_squares):
        activate(out, HIVE, (stage, 8 - count_bits(seat.around[square])))
    for bees in range(1, BEE_COUNTS):
        for square in each_bit(seat.with_bees[bees]):
            free_pairs = (9 - count_bits(seat.around[square])) >> 1
            activate(out, BEE, (role, bees, free_pairs, hives_to_place))


@inline
def _unfilled_squares(seat: Seat, unfilled: int, most_bees_held: int, out: Features) -> None:
    for square in each_bit(unfilled):
        around, is_next = seat.around[square], square == seat.filled
        activate(out, OPEN_BEES, (bees_among(seat, around), seat.hives, is_next))
        activate(out, OPEN_HIVES, (count_bits(around & seat.hive_squares), most_bees_held, is_next))


@jit
def _seat_features(state: QueenzState, rules: QueenzRules, player: int, role: int, out: Features) -> None:
    seat, fields_left = state.seats[player], _fields_left(state, rules, player)
    stage = role * HORIZONS + fields_left
    is_filling = _is_filling(state, player)
    unfilled = bit(seat.squares) - bit(seat.filled)
    beside_unfilled = adjacent_pieces(seat.touching, unfilled)
    pots, most_bees_held, orchids_short = int(seat.pots), 0, 0
    for colour in range(COLOURS):
        largest = _areas(seat, colour, beside_unfilled, stage, out)
        if is_filling and honey_from(seat, colour):
            pots |= bit(colour)
        has_pot, held = has_bit(pots, colour), 0
        for bees in range(BEE_COUNTS):
            copies = seat.supply[colour * BEE_COUNTS + bees]
            held += copies
            if bees and copies:
                most_bees_held = max(most_bees_held, bees)
                activate(out, HELD_BEES, (stage, bees, seat.hives), copies)
        activate(out, COLOUR, (stage, largest, held, has_pot))
        if not has_pot:
            orchids_short += max((1 if largest else 2) - held, 0)
        if is_filling and held:
            _areas_in_reach(seat, colour, unfilled, held, has_pot, out)
        if state.gardener != NOBODY and not is_filling:
            for place in range(rules.garden_size):
                token = state.garden[rules.lines[state.gardener, place]]
                if token >> 2 == colour:
                    is_moving = state.player == player
                    activate(out, LINE, (role, is_moving, token & 3, held, (largest + 1) >> 1, has_pot))
    activate(out, STOCK, (stage, seat.supply_count, seat.hives))
    activate(out, POTS, (stage, count_bits(pots) + (seat.diversity != NOBODY), state.diversity_taken))
    if pots != ALL_POTS:
        activate(out, POTS_IN_REACH, (stage, COLOURS - count_bits(pots), orchids_short))
    _bees_and_hives(seat, role, stage, seat.hives if fields_left or is_filling else 0, out)
    if is_filling:
        _unfilled_squares(seat, unfilled, most_bees_held, out)


@jit
def features(state: QueenzState, rules: QueenzRules, player: int, out: Features) -> None:
    chief = stepping.chief_rival(state, rules, player)
    is_waiting = state.player != player
    own_left = rules.fields_to_end - state.seats[player].squares // FIELD_SQUARES
    rival_left = rules.fields_to_end - state.seats[chief].squares // FIELD_SQUARES
    activate(out, CLOCK, (own_left, rival_left, state.phase, is_waiting))
    activate(out, GARDENER, (is_waiting, state.gardener + 1))
    activate(out, DISPLAY, (is_waiting, state.display_count))
    if state.phase == ORIENT or state.phase == LAY:
        activate(out, FIELD, (state.field,))
    for other in range(rules.players):
        role = VIEWER if other == player else CHIEF_RIVAL if other == chief else OTHER
        _seat_features(state, rules, other, role, out)
