"""One seat's supply and fields: where a field may go, and what lies on each square."""

import numpy as np

from bee_envs.engine import Array, bit, each_bit, inline, jit, scratch
from bee_envs.games.queenz.actions import BEE_COUNTS, FIELD_SQUARES, MARGIN, ORCHIDS
from bee_envs.games.queenz.state import EMPTY, HIVE, Seat
from bee_envs.placement import BOARD_ROWS, find_anchors, mark, mark_square_neighbours


@inline
def colour_of(orchid: int) -> int:
    return orchid // BEE_COUNTS


@inline
def bees_on(orchid: int) -> int:
    return orchid % BEE_COUNTS


@inline
def add_to_supply(seat: Seat, orchid: int) -> None:
    seat.supply[orchid] += 1
    seat.supply_count += 1
    seat.held |= bit(orchid)


@inline
def remove_from_supply(seat: Seat, orchid: int) -> None:
    seat.supply[orchid] -= 1
    seat.supply_count -= 1
    if seat.supply[orchid] == 0:
        seat.held &= ~bit(orchid)


@inline
def mark_tableau(seat: Seat, taken: Array, edge: Array) -> int:
    """Draw the squares, and the cells beside them, into rows with a margin. Returns the tableau's height."""
    height = 0
    for square in range(seat.squares):
        mark(taken, seat.x[square] + MARGIN, seat.y[square] + MARGIN)
        mark_square_neighbours(edge, seat.x[square] + MARGIN, seat.y[square] + MARGIN)
        height = max(height, seat.y[square] + 1)
    return height


@jit
def find_corners(seat: Seat, outline: Array, corners: Array) -> int:
    """Mark in `corners` where a field may be laid, with a margin. Returns how many rows may have a mark."""
    if seat.squares == 0:
        mark(corners, MARGIN, MARGIN)
        return MARGIN + 1
    taken, edge = scratch(BOARD_ROWS, np.int32), scratch(BOARD_ROWS, np.int32)
    height = mark_tableau(seat, taken, edge)
    find_anchors(taken, edge, outline, corners)
    return MARGIN + height + 1


@inline
def add_square(seat: Seat, x: int, y: int) -> None:
    """Add an unfilled square, and link it with those around it."""
    new = seat.squares
    touching = around = 0
    for old in range(new):
        dx, dy = seat.x[old] - x, seat.y[old] - y
        distance = dx * dx + dy * dy
        touching |= (distance == 1) * bit(old)
        around |= (distance <= 2) * bit(old)
    for old in each_bit(around):
        seat.around[old] |= bit(new)
    for old in each_bit(touching):
        seat.touching[old] |= bit(new)
    seat.x[new], seat.y[new], seat.token[new] = x, y, EMPTY
    seat.touching[new], seat.around[new] = touching, around
    seat.squares += 1


@jit
def lay_field(seat: Seat, outline: Array, x: int, y: int) -> None:
    """Lay a field with its corner at (x, y), and move the tableau so that its own corner is (0, 0)."""
    right, down = max(-x, 0), max(-y, 0)
    for square in range(seat.squares):
        seat.x[square] += right
        seat.y[square] += down
    for square in range(FIELD_SQUARES):
        add_square(seat, x + right + outline[square, 0], y + down + outline[square, 1])


@inline
def newest_field(seat: Seat) -> int:
    """Its five squares."""
    return bit(seat.squares) - bit(seat.squares - FIELD_SQUARES)


@inline
def orchid_squares(seat: Seat) -> int:
    return seat.with_bees[0] | seat.with_bees[1] | seat.with_bees[2] | seat.with_bees[3]


@inline
def put_token(seat: Seat, square: int, token: int) -> None:
    seat.token[square] = token
    if token < ORCHIDS:
        seat.coloured[colour_of(token)] |= bit(square)
        seat.with_bees[bees_on(token)] |= bit(square)
    elif token == HIVE:
        seat.hive_squares |= bit(square)


@inline
def lift_orchid(seat: Seat, square: int) -> int:
    orchid = seat.token[square]
    seat.coloured[colour_of(orchid)] &= ~bit(square)
    seat.with_bees[bees_on(orchid)] &= ~bit(square)
    return orchid
