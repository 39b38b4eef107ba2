"""The estimate of a Queenz position: points in hand, and what pieces and areas should still bring."""

import numpy as np

from bee_envs.engine import bit, count_bits, each_bit, has_bit, inline, jit, scratch, shift_up, standing
from bee_envs.games.queenz.actions import BEE_COUNTS, COLOURS, FIELD_SQUARES
from bee_envs.games.queenz.scoring import area_at, bees_among, hive_points, honey_from
from bee_envs.games.queenz.state import (
    DRAW_REVEALS,
    FILL,
    LAY,
    MAX_HIVES,
    MAX_SUPPLY,
    NOBODY,
    ORIENT,
    TURN,
    QueenzRules,
    QueenzState,
    Seat,
)
from bee_envs.games.queenz.tableau import bees_on, colour_of, newest_field
from bee_envs.placement import adjacent_pieces, connected_pieces

# The weights were tuned together, by two-player matches between `greedy` players with nudged weights.
#: The share of later fields that enlarge a colour's largest area, and so score it again.
RESCORING = 0.5
#: What an orchid in the supply is worth beyond that, less a little for each of its colour already planted.
ORCHID = 1.14
GLUT = 0.11
#: A bee in the supply, a bee on a field for each hive still to place, and such a hive.
HELD_BEE = 1.14
PLANTED_BEE = 0.1
SPARE_HIVE = 2.54
#: The share of the next diversity token that each number of pots is worth.
POT_PROGRESS = np.array([0.0, 0.1, 0.22, 0.4, 0.63, 1.0])
#: A black orchid's unseen tokens, and the most that a queen's swap is likely to add.
BLACK_ORCHID = 5.0
QUEEN_SWAP = 4.0

_PIECES = MAX_SUPPLY + MAX_HIVES


@inline
def fields_to_come(state: QueenzState, rules: QueenzRules, player: int) -> int:
    """How many more fields the seat can hope to bloom, after any that it is blooming now."""
    if state.ender != NOBODY:
        waits = (player - state.player) % rules.players < (state.ender - state.player) % rules.players
        return int(waits and (player != state.player or state.phase == TURN))
    own = most = 0
    for other in range(rules.players):
        fields = state.seats[other].squares // FIELD_SQUARES
        fields += other == state.player and state.phase in (ORIENT, LAY)
        most = max(most, fields)
        if other == player:
            own = fields
    return rules.fields_to_end - max(own, most - 1)


@inline
def largest_area(seat: Seat, colour: int) -> int:
    largest, left = 0, seat.coloured[colour]
    while count_bits(left) > largest:
        area = area_at(seat, colour, left)
        largest = max(largest, count_bits(area))
        left &= ~area
    return largest


@inline
def held_value(seat: Seat, orchid: int, fields: int) -> float:
    """An orchid in the supply of a seat with `fields` to come."""
    if fields == 0:
        return 0.0
    likes = min(count_bits(seat.coloured[colour_of(orchid)]), 6)
    return ORCHID + RESCORING * (fields - 1) - GLUT * likes + HELD_BEE * bees_on(orchid)


@inline
def diversity_value(state: QueenzState, rules: QueenzRules, seat: Seat, pots: int, fields: int) -> float:
    if seat.diversity != NOBODY:
        return float(rules.diversity_points[seat.diversity])
    within_reach = COLOURS - count_bits(pots) <= 2 * fields
    return POT_PROGRESS[count_bits(pots)] * rules.diversity_points[state.diversity_taken] * within_reach


@jit
def prospects(state: QueenzState, rules: QueenzRules, player: int, fields: int) -> float:
    """The seat's likely final score, less what all seats can expect from orchids not yet taken."""
    seat = state.seats[player]
    value = standing(state, rules, player) + hive_points(seat)
    value += diversity_value(state, rules, seat, seat.pots, fields)
    if fields == 0:
        return value
    for colour in range(COLOURS):
        value += RESCORING * fields * largest_area(seat, colour)
    for orchid in each_bit(seat.held):
        value += seat.supply[orchid] * held_value(seat, orchid, fields)
    return value + seat.hives * (SPARE_HIVE + PLANTED_BEE * bees_among(seat, bit(seat.squares) - 1))


@inline
def sum_of_best(gains: np.ndarray, count: int, wanted: int) -> float:
    total = 0.0
    for _ in range(min(wanted, count)):
        best = 0
        for index in range(1, count):
            if gains[index] > gains[best]:
                best = index
        total += gains[best]
        gains[best] = -np.inf
    return total


@jit
def bloom_promise(state: QueenzState, rules: QueenzRules, seat: Seat, fields: int) -> float:
    """What finishing the field should add: each piece is valued on its best square, and the best are used."""
    is_laid = state.phase == FILL
    unfilled = bit(seat.squares) - bit(seat.filled)
    wanted = count_bits(unfilled) if is_laid else FIELD_SQUARES
    beside = adjacent_pieces(seat.touching, unfilled) if is_laid else bit(seat.squares) - 1
    new = newest_field(seat) if is_laid else 0
    hives_near = 0 if is_laid else min(count_bits(seat.hive_squares), 2)
    bees_near = 0 if is_laid else min(bees_among(seat, beside), 6)
    for square in each_bit(unfilled):
        hives_near = max(hives_near, count_bits(seat.around[square] & seat.hive_squares))
        bees_near = max(bees_near, bees_among(seat, seat.around[square]))

    gains, count = scratch(_PIECES, np.float64), 0
    promise, pots, held_bees = 0.0, seat.pots, 0
    for colour in range(COLOURS):
        among = seat.coloured[colour]
        if among & new:
            honey = honey_from(seat, colour)
            promise += honey
            pots |= (honey > 0) * bit(colour)
        first = count
        for orchid in each_bit(seat.held & shift_up(0b1111, colour * BEE_COUNTS)):
            for _ in range(seat.supply[orchid]):
                bees = bees_on(orchid)
                gains[count] = 1 + RESCORING * fields + bees * hives_near - held_value(seat, orchid, fields)
                gains[count] += bees * PLANTED_BEE * seat.hives * (fields > 0)
                held_bees += bees
                count += 1
        if count == first:
            continue
        reached = connected_pieces(seat.touching, among, among & beside)
        scoring = connected_pieces(seat.touching, among, among & new)
        if count_bits(scoring) == 1:
            scoring = 0
        if reached == 0 and count - first == 1:
            gains[first] -= 1
        if among and reached == 0:  # a second area adds nothing to the largest
            for index in range(first, count):
                gains[index] -= RESCORING * fields
        gains[count - 1] += count_bits(reached & ~scoring)
        if wanted and (reached or count - first > 1) and not has_bit(pots, colour):
            with_pot = diversity_value(state, rules, seat, pots | bit(colour), fields)
            gains[count - 1] += with_pot - diversity_value(state, rules, seat, pots, fields)
    spare = (SPARE_HIVE + PLANTED_BEE * bees_among(seat, bit(seat.squares) - 1)) * (fields > 0)
    for _ in range(seat.hives):
        gains[count] = bees_near + held_bees - spare
        count += 1
    promise += diversity_value(state, rules, seat, pots, fields)
    return (
        promise - diversity_value(state, rules, seat, seat.pots, fields) + sum_of_best(gains, count, wanted)
    )


@jit
def estimate(state: QueenzState, rules: QueenzRules, player: int) -> float:
    own, best_rival = 0.0, -np.inf
    for other in range(rules.players):
        fields = fields_to_come(state, rules, other)
        value = prospects(state, rules, other, fields)
        if other == state.player:
            if state.phase in (ORIENT, LAY, FILL):
                value += bloom_promise(state, rules, state.seats[other], fields)
            value += QUEEN_SWAP * state.queen_count + BLACK_ORCHID * (state.draw == DRAW_REVEALS)
        if other == player:
            own = value
        else:
            best_rival = max(best_rival, value)
    return own - best_rival
