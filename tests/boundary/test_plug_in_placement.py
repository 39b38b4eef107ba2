"""A plug-in's jitted code can run the placement search, through public names alone."""

from typing import Annotated

import numpy as np

import bee_envs
from bee_envs.engine import Int32s, Record, blank, kernel, narrow, widen
from bee_envs.placement import (
    BOARD_ROWS,
    WINDOW,
    Footprint,
    StoredCells,
    cells_at,
    fill_footprint,
    find_anchors,
    fits,
    hexagon,
    load_cells,
    mark,
    mark_square_neighbours,
    store_cells,
)

DOMINO = [(0, 0), (1, 0)]


class Boards(Record):
    domino: Footprint
    free_hexes: StoredCells
    hex_anchors: StoredCells
    blocked: Annotated[Int32s, BOARD_ROWS]
    contact: Annotated[Int32s, BOARD_ROWS]
    square_anchors: Annotated[Int32s, WINDOW]


@kernel
def search_both(records, shape):
    boards = records[0]
    store_cells(boards.hex_anchors, fits(boards.domino, load_cells(boards.free_hexes)))
    mark(boards.blocked, 3, 2)
    mark_square_neighbours(boards.contact, 3, 2)
    find_anchors(boards.blocked, boards.contact, shape, boards.square_anchors)


def test_a_plug_in_compiles_the_search_on_both_lattices():
    boards = blank(Boards)
    fill_footprint(boards.domino, DOMINO)
    store_cells(boards.free_hexes, cells_at(hexagon(1)))
    records = narrow(Boards, boards)

    bee_envs.load("connect_four").compile(search_both)(records, np.array(DOMINO))

    boards = widen(Boards, records)
    assert load_cells(boards.hex_anchors) == cells_at([(0, -1), (-1, 0), (0, 0), (-1, 1)])
    squares = [(x, y) for y, row in enumerate(boards.square_anchors) for x in range(WINDOW) if row >> x & 1]
    assert squares == [(2, 1), (3, 1), (1, 2), (4, 2), (2, 3), (3, 3)]
