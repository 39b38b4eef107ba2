"""What a Queenz player sees. Seats are listed clockwise from the observer."""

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
    load_row,
    row_of_bits,
    seat_after,
    squash,
    standing,
    store_row,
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
    EMPTY,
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


def _token_rows() -> Array:
    rows = np.zeros((EMPTY + 1, TOKEN), np.float32)
    for orchid in range(ORCHIDS):
        rows[orchid, colour_of(orchid)] = 1
        rows[orchid, BEES] = bees_on(orchid) / (BEE_COUNTS - 1)
    rows[[BLACK, HIVE], SPECIAL] = 1
    return rows.ravel()


# Tables, since a branch on each token is mispredicted and a division is slow.
TOKEN_ROWS = _token_rows()
COORDINATES = np.array([(line + 1) / MAX_SQUARES for line in range(128)], np.float32)
PLANTED = np.array([squash(count, 4) for count in range(MAX_SQUARES + 1)], np.float32)


@inline
def show_token(token: int, features: Array) -> None:
    store_row(features, 0, load_row(TOKEN_ROWS, TOKEN * token, TOKEN))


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
    store_row(view.pots[place], 0, row_of_bits(seat.pots, COLOURS))
    for colour in range(COLOURS):
        view.planted[place, colour] = PLANTED[count_bits(seat.coloured[colour])]
    supply = load_bytes(seat.supply, 0, ORCHIDS)
    store_row(view.supply[place], 0, supply / (supply + 1))
    for square in range(seat.squares):
        view.square_places[place, square, 0] = COORDINATES[seat.x[square]]
        view.square_places[place, square, 1] = COORDINATES[seat.y[square]]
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
    store_row(view.display, 0, load_bytes(state.display, 0, SHAPES) * (1 / MAX_COPIES))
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
