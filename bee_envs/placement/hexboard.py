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

from bee_envs.engine import (
    Float32s,
    GameState,
    Int8,
    Int8s,
    Int64,
    Record,
    allow_each,
    inline,
    jit,
    row_of_bits,
    shift_up,
    store_row,
)
from bee_envs.engine.compiler.wide import (
    Cells,
    backward,
    backward_by_all,
    backward_by_any,
    count_cells,
    first_cell,
    forward,
    one_cell,
    word_at,
    word_from,
)
from bee_envs.placement.shapes import HEX, Cell, hexagon

#: The outermost ring of the largest hex board. A smaller board is a subset of its cells.
RADIUS = 5
#: How many bits apart two rows of the hex board are.
STRIDE = 12
#: The cell of the hex (0, 0).
CENTRE = 60
#: The most hexes that a shape on the hex board may have.
MAX_TILE = 4

#: The axial coordinates (q, r) of each index of the hex board, in reading order.
COORDINATES = hexagon(RADIUS)
#: The number of hexes on the largest board, which is 91.
CELL_COUNT = len(COORDINATES)


def cell_at(coordinates: Sequence[int]) -> int:
    """The cell of the hex (q, r), which is its bit in `Cells`. It must lie within ring 5. Plain Python only.

    Example:
        >>> cell_at((0, 0)), cell_at((1, 0)), cell_at((0, 1))
        (60, 61, 72)
    """
    return CENTRE + coordinates[0] + STRIDE * coordinates[1]


def cells_at(coordinates: Iterable[Sequence[int]]) -> Cells:
    """The set of the hexes (q, r) in `coordinates`, which must lie within ring 5. Plain Python only.

    To hand the set to jitted code, put it into a record's field with `store_cells`.
    """
    return sum({1 << cell_at(pair) for pair in coordinates})


#: The cell (a bit of `Cells`) of each index (0 to 90, as actions and observations count the hexes).
CELL_OF_INDEX = np.array([cell_at(pair) for pair in COORDINATES])
#: The index of each cell, or -1 for a bit that is no hex of the board.
INDEX_OF_CELL = np.full(128, -1)
INDEX_OF_CELL[CELL_OF_INDEX] = range(CELL_COUNT)
#: What to add to a cell to step in each direction of `HEX`.
STEPS = np.array([cell_at(direction) - CENTRE for direction in HEX.directions])

_ROW_LENGTHS = np.array([2 * RADIUS + 1 - abs(r) for r in range(-RADIUS, RADIUS + 1)])
_ROW_INDICES = np.cumsum(_ROW_LENGTHS) - _ROW_LENGTHS
_ROW_CELLS = CELL_OF_INDEX[_ROW_INDICES]
_ROW_MASKS = 2**_ROW_LENGTHS - 1
#: The hexes down to the middle row, and those below it. Either part fits a word.
_UPPER_HEXES = int(_ROW_INDICES[RADIUS + 1])
_LOWER_HEXES = CELL_COUNT - _UPPER_HEXES


def coordinates_of(cell: int) -> Cell:
    """The hex (q, r) of a cell on the board, which undoes `cell_at`. Plain Python only."""
    return COORDINATES[INDEX_OF_CELL[cell]]


class Footprint(Record):
    """A record for a connected shape of up to four hexes in one rotation. `fill_footprint` fills it.

    A placement is given by its *anchor*: the cell on which the shape's first listed hex lies.

    Attributes:
        outline: The shape's bits, with the lowest at 0.
        offsets: The bit of each hex within `outline`, in the listed order. The last one fills the rest.
        hexes: The number of hexes.
    """

    outline: Int64
    offsets: Annotated[Int8s, MAX_TILE]
    hexes: Int8


def fill_footprint(footprint: Footprint, shape: Sequence[Cell]) -> None:
    """Write a shape into a `Footprint`. Plain Python only, as in a game's `fill_rules`.

    Args:
        footprint: The record to fill.
        shape: One to four connected hexes (q, r), which is not checked. The first is the anchor.
    """
    cells = [cell_at(pair) for pair in shape]
    offsets = [cell - min(cells) for cell in cells]
    footprint.outline = sum(1 << offset for offset in offsets)
    footprint.offsets[:] = offsets + offsets[-1:] * (MAX_TILE - len(shape))
    footprint.hexes = len(shape)


@inline
def fits(footprint: Footprint, free: Cells) -> Cells:
    """Find every anchor at which all hexes of the shape lie on `free` cells.

    Example:
        >>> from bee_envs.engine import blank
        >>> domino = blank(Footprint)
        >>> fill_footprint(domino, [(0, 0), (1, 0)])
        >>> row = cells_at([(0, 0), (1, 0), (2, 0)])
        >>> fits(domino, row) == cells_at([(0, 0), (1, 0)])
        True
    """
    return forward(backward_by_all(free, footprint.offsets), footprint.offsets[0])


@inline
def overlaps(footprint: Footprint, cells: Cells) -> Cells:
    """Find the anchors at which at least one hex of the shape lies on `cells`.

    The result may hold anchors that are off the board, so combine it with that of `fits`, using `&`.
    """
    return forward(backward_by_any(cells, footprint.offsets), footprint.offsets[0])


@inline
def covered(footprint: Footprint, anchor: int) -> Cells:
    """The set of the cells under the shape, when it lies at an `anchor` where it fits."""
    return word_at(footprint.outline, anchor - footprint.offsets[0])


@inline
def covered_from_any(footprint: Footprint, anchors: Cells) -> Cells:
    """The set of the cells that the shape could cover, from any of the `anchors` at which it fits."""
    offsets = footprint.offsets
    corners = backward(anchors, offsets[0])
    return (
        anchors | forward(corners, offsets[1]) | forward(corners, offsets[2]) | forward(corners, offsets[3])
    )


@inline
def cell_under(footprint: Footprint, anchor: int, part: int) -> int:
    """The cell under one hex of the shape when it lies at `anchor`. `part` counts the listed hexes from 0."""
    return anchor - footprint.offsets[0] + footprint.offsets[part]


@inline
def neighbours(cells: Cells) -> Cells:
    """Find the cells that share an edge with any of `cells`.

    The result may hold bits that are off the board, so combine it with a set on the board, using `&`.
    """
    later = forward(cells, 1) | forward(cells, STRIDE - 1) | forward(cells, STRIDE)
    return later | backward(cells, 1) | backward(cells, STRIDE - 1) | backward(cells, STRIDE)


@jit
def connected_group(among: Cells, start: Cells) -> Cells:
    """Find the cells of `start`, and all cells of `among` that connect to them through `among`.

    Example:
        >>> trees = cells_at([(0, 0), (1, 0), (3, 0)])
        >>> connected_group(trees, one_cell(CENTRE)) == cells_at([(0, 0), (1, 0)])
        True
    """
    group = start
    while True:
        grown = group | (neighbours(group) & among)
        if grown == group:
            return group
        group = grown


@inline
def first_group(cells: Cells) -> Cells:
    """The connected group of `cells` that holds the lowest of them. `cells` may not be empty.

    To go through all the groups, take this one away from `cells` and ask again.
    """
    return connected_group(cells, one_cell(first_cell(cells)))


@jit
def count_groups(cells: Cells) -> int:
    """The number of connected groups in `cells`. A lone cell is a group."""
    groups = 0
    while cells:
        cells &= ~first_group(cells)
        groups += 1
    return groups


@jit
def largest_group(cells: Cells) -> int:
    """The number of cells in the largest connected group of `cells`, or 0 if there are none."""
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
    """Make one action legal for each of `cells`. A game calls this from `list_actions`.

    Args:
        state: The state whose legal actions are being listed.
        first: The id of the first of `CELL_COUNT` actions, which follow the order of `COORDINATES`. So the
            cell of a chosen action is `CELL_OF_INDEX[action - first]`.
        cells: The cells to allow, such as the anchors from `fits`.
    """
    allow_each(state, first, _pack_rows(cells, 0, RADIUS + 1))
    allow_each(state, first + _UPPER_HEXES, _pack_rows(cells, RADIUS + 1, 2 * RADIUS + 1))


@inline
def flag_cells(flags: Float32s, cells: Cells) -> None:
    """Write 1 for each of `cells` and 0 for the other hexes, into `CELL_COUNT` floats of an observation."""
    store_row(flags, 0, row_of_bits(_pack_rows(cells, 0, RADIUS + 1), _UPPER_HEXES))
    store_row(flags, _UPPER_HEXES, row_of_bits(_pack_rows(cells, RADIUS + 1, 2 * RADIUS + 1), _LOWER_HEXES))
