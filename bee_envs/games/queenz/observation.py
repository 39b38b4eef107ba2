"""What a Queenz player sees. Seats are listed clockwise from the observer."""

from typing import Annotated

from bee_envs.engine import (
    Array,
    Float32,
    Float32s,
    Record,
    count_bits,
    each_bit,
    has_bit,
    inline,
    jit,
    seat_after,
    squash,
    standing,
)
from bee_envs.games.queenz.actions import (
    BEE_COUNTS,
    COLOURS,
    FIELD_SQUARES,
    MAX_FIELDS,
    MAX_GARDEN,
    MAX_REVEALS,
    MAX_SQUARES,
    ORCHIDS,
    ORIENTATIONS,
    SHAPES,
)
from bee_envs.games.queenz.garden import token_in_line
from bee_envs.games.queenz.scoring import bees_among, hive_points
from bee_envs.games.queenz.state import (
    BLACK,
    FILL,
    HIVE,
    LAY,
    MAX_BLACK,
    MAX_COPIES,
    MAX_HIVES,
    MAX_SEATS,
    NOBODY,
    ORIENT,
    PHASES,
    QueenzRules,
    QueenzState,
    Seat,
)
from bee_envs.games.queenz.tableau import bees_on, colour_of
from bee_envs.placement import connected_pieces

#: A token is its colour (one of five), its bees, and a mark for a black orchid or a hive.
BEES, SPECIAL = COLOURS, COLOURS + 1
TOKEN = COLOURS + 2


class QueenzObservation(Record):
    phase: Annotated[Float32s, len(PHASES)]
    mover: Annotated[Float32s, MAX_SEATS]
    seated: Annotated[Float32s, MAX_SEATS]
    ender: Annotated[Float32s, MAX_SEATS]
    black_orchids: Float32
    black_discarded: Float32
    gardener: Annotated[Float32s, 4 * MAX_GARDEN]
    line: Annotated[Float32s, MAX_GARDEN, TOKEN]
    garden: Annotated[Float32s, MAX_GARDEN * MAX_GARDEN, TOKEN]
    display: Annotated[Float32s, SHAPES]
    field_pile: Annotated[Float32s, SHAPES]
    score: Annotated[Float32s, MAX_SEATS]
    hive_points: Annotated[Float32s, MAX_SEATS]
    hives: Annotated[Float32s, MAX_SEATS]
    fields: Annotated[Float32s, MAX_SEATS]
    pots: Annotated[Float32s, MAX_SEATS, COLOURS]
    diversity: Annotated[Float32s, MAX_SEATS]
    supply: Annotated[Float32s, MAX_SEATS, ORCHIDS]
    planted: Annotated[Float32s, MAX_SEATS, COLOURS]
    square_places: Annotated[Float32s, MAX_SEATS, MAX_SQUARES, 2]
    square_tokens: Annotated[Float32s, MAX_SEATS, MAX_SQUARES, TOKEN]
    field: Annotated[Float32s, SHAPES]
    orientation: Annotated[Float32s, ORIENTATIONS]
    next_square: Annotated[Float32s, FIELD_SQUARES]
    next_square_areas: Annotated[Float32s, COLOURS]
    next_square_bees: Float32
    next_square_hives: Float32
    revealed: Annotated[Float32s, MAX_REVEALS, TOKEN]
    queens: Annotated[Float32s, 2, COLOURS]


@inline
def show_token(token: int, features: Array) -> None:
    if token < ORCHIDS:
        features[colour_of(token)] = 1
        features[BEES] = bees_on(token) / (BEE_COUNTS - 1)
    elif token in (BLACK, HIVE):
        features[SPECIAL] = 1


@inline
def show_seat(
    state: QueenzState, rules: QueenzRules, player: int, place: int, view: QueenzObservation
) -> None:
    seat = state.seats[player]
    view.seated[place] = 1
    view.mover[place] = player == state.player and not state.is_over
    view.ender[place] = player == state.ender
    view.score[place] = squash(standing(state, rules, player), 30)
    view.hive_points[place] = squash(hive_points(seat), 10)
    view.hives[place] = seat.hives / MAX_HIVES
    view.fields[place] = seat.squares / (MAX_FIELDS * FIELD_SQUARES)
    view.diversity[place] = 0 if seat.diversity == NOBODY else 1 - seat.diversity / MAX_SEATS
    for colour in range(COLOURS):
        view.pots[place, colour] = has_bit(seat.pots, colour)
        view.planted[place, colour] = squash(count_bits(seat.coloured[colour]), 4)
    for orchid in each_bit(seat.held):
        view.supply[place, orchid] = squash(seat.supply[orchid], 1)
    for square in range(seat.squares):
        view.square_places[place, square, 0] = (seat.x[square] + 1) / MAX_SQUARES
        view.square_places[place, square, 1] = (seat.y[square] + 1) / MAX_SQUARES
        show_token(seat.token[square], view.square_tokens[place, square])


@inline
def show_next_square(seat: Seat, view: QueenzObservation) -> None:
    """What lies around the square that is to be filled."""
    square = seat.filled
    view.next_square[square % FIELD_SQUARES] = 1
    for colour in range(COLOURS):
        among = seat.coloured[colour]
        areas = connected_pieces(seat.touching, among, seat.touching[square] & among)
        view.next_square_areas[colour] = squash(count_bits(areas), 2)
    view.next_square_bees = squash(bees_among(seat, seat.around[square]), 3)
    view.next_square_hives = squash(count_bits(seat.around[square] & seat.hive_squares), 1)


@jit
def observe(state: QueenzState, rules: QueenzRules, player: int, view: QueenzObservation) -> None:
    view.phase[state.phase] = 1
    view.black_orchids = rules.black_orchids
    view.black_discarded = state.black_discarded / MAX_BLACK
    if state.gardener != NOBODY:
        view.gardener[state.gardener] = 1
        for place in range(rules.garden_size):
            show_token(token_in_line(state, rules, place), view.line[place])
    for space in range(len(state.garden)):
        show_token(state.garden[space], view.garden[space])
    for shape in range(SHAPES):
        view.display[shape] = state.display[shape] / MAX_COPIES
    for index in range(state.field_pile_count):  # which fields are left is known; their order is not
        view.field_pile[state.field_pile[index]] += 1 / MAX_COPIES
    for place in range(rules.players):
        show_seat(state, rules, seat_after(rules, player, place), place, view)

    if state.phase in (ORIENT, LAY):
        view.field[state.field] = 1
    if state.phase == LAY:
        view.orientation[state.orientation] = 1
    if state.phase == FILL:
        show_next_square(state.seats[state.player], view)
    for place in range(state.revealed_count):
        show_token(state.revealed[place], view.revealed[place])
    for queen in range(state.queen_count):
        view.queens[queen, colour_of(state.queens[queen])] = 1
