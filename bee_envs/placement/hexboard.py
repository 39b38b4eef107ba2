"""The placement search on a hex board within ring 5, held in one 128-bit `Cells`.

Cell (q, r) is bit 60 + q + 12 * r. A row is 12 bits but at most 11 cells, so a connected shape cannot wrap
round the edge without covering the spare bit, which no board has. Action ids and observations skip the spare
bits: they use a cell's *index*, 0 to 90, in reading order.

    r = -5           0  1  2  3  4  5
    r = -4         11 12 13 14 15 16 17
    ...
    r =  0     55 56 57 58 59 60 61 62 63 64 65
"""

from collections.abc import Iterable, Sequence
from typing import Annotated

import numpy as np

from bee_envs.engine import GameState, Int8, Int8s, Int64, Record, allow_each, inline, jit, shift_up
from bee_envs.engine.compiler.wide import (
    Cells,
    backward,
    count_cells,
    first_cell,
    forward,
    one_cell,
    word_at,
    word_from,
)
from bee_envs.placement.shapes import HEX, Cell, hexagon

RADIUS = 5
STRIDE = 12
CENTRE = 60
MAX_TILE = 4

#: The coordinates of each index.
COORDINATES = hexagon(RADIUS)
CELL_COUNT = len(COORDINATES)


def cell_at(coordinates: Sequence[int]) -> int:
    """The bit of the hex (q, r), which must lie within ring 5."""
    return CENTRE + coordinates[0] + STRIDE * coordinates[1]


def cells_at(coordinates: Iterable[Sequence[int]]) -> Cells:
    return sum({1 << cell_at(pair) for pair in coordinates})


CELL_OF_INDEX = np.array([cell_at(pair) for pair in COORDINATES])
INDEX_OF_CELL = np.full(128, -1)
INDEX_OF_CELL[CELL_OF_INDEX] = range(CELL_COUNT)
#: What to add to a cell to step in each direction of `HEX`.
STEPS = np.array([cell_at(direction) - CENTRE for direction in HEX.directions])

_ROW_LENGTHS = np.array([2 * RADIUS + 1 - abs(r) for r in range(-RADIUS, RADIUS + 1)])
_ROW_INDICES = np.cumsum(_ROW_LENGTHS) - _ROW_LENGTHS
_ROW_CELLS = CELL_OF_INDEX[_ROW_INDICES]
_ROW_MASKS = 2**_ROW_LENGTHS - 1


def coordinates_of(cell: int) -> Cell:
    return COORDINATES[INDEX_OF_CELL[cell]]


class Footprint(Record):
    """A connected shape of up to four hexes in one rotation. Its anchor is its first listed hex."""

    outline: Int64  # its bits, with the lowest at 0
    offsets: Annotated[Int8s, MAX_TILE]  # the bit of each hex, in the listed order; the last fills the rest
    hexes: Int8


def fill_footprint(footprint: Footprint, shape: Sequence[Cell]) -> None:
    cells = [cell_at(pair) for pair in shape]
    offsets = [cell - min(cells) for cell in cells]
    footprint.outline = sum(1 << offset for offset in offsets)
    footprint.offsets[:] = offsets + offsets[-1:] * (MAX_TILE - len(shape))
    footprint.hexes = len(shape)


@inline
def fits(footprint: Footprint, free: Cells) -> Cells:
    """The anchors at which every hex of the shape lies on `free`."""
    offsets = footprint.offsets
    corners = backward(free, offsets[0]) & backward(free, offsets[1])
    return forward(corners & backward(free, offsets[2]) & backward(free, offsets[3]), offsets[0])


@inline
def overlaps(footprint: Footprint, cells: Cells) -> Cells:
    """The anchors at which some hex of the shape lies on `cells`. AND the result with `fits`."""
    offsets = footprint.offsets
    corners = backward(cells, offsets[0]) | backward(cells, offsets[1])
    return forward(corners | backward(cells, offsets[2]) | backward(cells, offsets[3]), offsets[0])


@inline
def covered(footprint: Footprint, anchor: int) -> Cells:
    """The cells under the shape, at an anchor where it fits."""
    return word_at(footprint.outline, anchor - footprint.offsets[0])


@inline
def cell_under(footprint: Footprint, anchor: int, part: int) -> int:
    """Where the shape's hex number `part` lies."""
    return anchor - footprint.offsets[0] + footprint.offsets[part]


@inline
def neighbours(cells: Cells) -> Cells:
    """The cells that share an edge with one of `cells`. AND the result with a set on the board."""
    later = forward(cells, 1) | forward(cells, STRIDE - 1) | forward(cells, STRIDE)
    return later | backward(cells, 1) | backward(cells, STRIDE - 1) | backward(cells, STRIDE)


@jit
def connected_group(among: Cells, start: Cells) -> Cells:
    """The cells of `start`, and all of `among` that connect to them through `among`."""
    group = start
    while True:
        grown = group | (neighbours(group) & among)
        if grown == group:
            return group
        group = grown


@inline
def first_group(cells: Cells) -> Cells:
    """The connected group that holds the lowest of `cells`, which may not be empty."""
    return connected_group(cells, one_cell(first_cell(cells)))


@jit
def count_groups(cells: Cells) -> int:
    groups = 0
    while cells:
        cells &= ~first_group(cells)
        groups += 1
    return groups


@jit
def largest_group(cells: Cells) -> int:
    """The size of the largest connected group."""
    largest = 0
    while cells:
        group = first_group(cells)
        largest = max(largest, count_cells(group))
        cells &= ~group
    return largest


@inline
def _pack_rows(cells: Cells, first: int, last: int) -> int:
    indices = 0
    for row in range(first, last):
        bits = word_from(cells, _ROW_CELLS[row]) & _ROW_MASKS[row]
        indices |= shift_up(bits, _ROW_INDICES[row] - _ROW_INDICES[first])
    return indices


@inline
def allow_cells(state: GameState, first: int, cells: Cells) -> None:
    """Allow the action `first + index` for each of `cells`."""
    allow_each(state, first, _pack_rows(cells, 0, RADIUS + 1))
    allow_each(state, first + _ROW_INDICES[RADIUS + 1], _pack_rows(cells, RADIUS + 1, 2 * RADIUS + 1))
