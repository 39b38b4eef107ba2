"""Honey as a field blooms; hives, diversity and the tie-break at the end."""

from bee_envs.engine import (
    award,
    bit,
    count_bits,
    each_bit,
    end_game,
    inline,
    jit,
    leaders,
    lowest_bit,
    scratch,
)
from bee_envs.games.queenz.actions import COLOURS
from bee_envs.games.queenz.state import (
    DIVERSITY,
    HIVES,
    HONEY,
    LAST_FIELD,
    MAX_SEATS,
    NOBODY,
    OVER,
    QueenzRules,
    QueenzState,
    Seat,
)
from bee_envs.games.queenz.tableau import newest_field
from bee_envs.placement import connected_pieces

ALL_POTS = 2**COLOURS - 1


@inline
def area_at(seat: Seat, colour: int, squares: int) -> int:
    """The area of `colour` that holds the first of `squares`."""
    return connected_pieces(seat.touching, seat.coloured[colour], bit(lowest_bit(squares)))


@inline
def honey_from(seat: Seat, colour: int) -> int:
    """The size of each area of two or more that holds a token of the newest field."""
    honey, new = 0, seat.coloured[colour] & newest_field(seat)
    while new:
        area = area_at(seat, colour, new)
        new &= ~area
        if count_bits(area) > 1:
            honey += count_bits(area)
    return honey


@jit
def produce_honey(state: QueenzState, seat: Seat) -> None:
    for colour in range(COLOURS):
        honey = honey_from(seat, colour)
        if honey:
            award(state, state.player, HONEY, honey)
            seat.pots |= bit(colour)
    if seat.pots == ALL_POTS and seat.diversity == NOBODY:
        seat.diversity = state.diversity_taken
        state.diversity_taken += 1


@inline
def bees_among(seat: Seat, squares: int) -> int:
    with_bees = seat.with_bees
    ones, twos, threes = with_bees[1] & squares, with_bees[2] & squares, with_bees[3] & squares
    return count_bits(ones) + 2 * count_bits(twos) + 3 * count_bits(threes)


@inline
def hive_points(seat: Seat) -> int:
    points = 0
    for hive in each_bit(seat.hive_squares):
        points += bees_among(seat, seat.around[hive])
    return points


@jit
def score_the_end(state: QueenzState, rules: QueenzRules) -> None:
    bees = scratch(MAX_SEATS)
    for player in range(rules.players):
        seat = state.seats[player]
        award(state, player, HIVES, hive_points(seat))
        if seat.diversity != NOBODY:
            award(state, player, DIVERSITY, rules.diversity_points[seat.diversity])
        bees[player] = bees_among(seat, bit(seat.squares) - 1)
    state.phase = OVER
    end_game(state, LAST_FIELD, leaders(state, rules, bees))
