"""`find_placements`: the games' placement kernels, for any region given as coordinates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from bee_envs.engine import Array, BadInputError, kernel, require, unknown
from bee_envs.engine.compiler.linker import Linker
from bee_envs.engine.compiler.wide import WINDOW, each_cell, load_cells, store_cells
from bee_envs.engine.toolkit.records import blank, narrow
from bee_envs.placement import hexboard
from bee_envs.placement.hexboard import Footprint, fits, overlaps
from bee_envs.placement.rows import find_anchors
from bee_envs.placement.shapes import HEX, SQUARE, Cell, ring, to_corner
from bee_envs.support.checks import as_integer
from bee_envs.support.errors import brief

LATTICES = {"square": SQUARE, "hex": HEX}

_LINKER = Linker("placement", {})


@kernel
def _search_rows(blocked: Array, contact: Array, shape: Array, anchors: Array) -> None:
    find_anchors(blocked, contact, shape, anchors)


@kernel
def _search_hex_board(footprints: Array, free: Array, contact: Array, anchors: Array) -> None:
    store_cells(anchors, fits(footprints[0], load_cells(free)) & overlaps(footprints[0], load_cells(contact)))


def _on_hex_board(shape: list[Cell], free: set[Cell], contact: set[Cell]) -> Iterator[Cell]:
    footprint = blank(Footprint)
    hexboard.fill_footprint(footprint, shape)
    words = np.zeros((3, 2), np.int64)
    store_cells(words[0], hexboard.cells_at(free))
    store_cells(words[1], hexboard.cells_at(contact))
    _LINKER.compile(_search_hex_board)(narrow(Footprint, footprint), *words)
    for q, r in map(hexboard.coordinates_of, each_cell(load_cells(words[2]))):
        yield q - shape[0][0], r - shape[0][1]


def _in_windows(shape: list[Cell], free: set[Cell], contact: set[Cell]) -> Iterator[Cell]:
    """Cut the plane into overlapping windows, so that each anchor is tested in exactly one."""
    width, height = (max(values) + 1 for values in zip(*shape, strict=True))
    require(width <= WINDOW, f"a shape may span at most {WINDOW} cells")
    stride = WINDOW - width + 1
    boards: dict[Cell, Array] = defaultdict(lambda: np.zeros((2, WINDOW + height), np.uint32))
    for x, y in free:
        for left in range((x - width + 1) // stride * stride, x + 1, stride):
            for top in range((y - height + 1) // WINDOW * WINDOW, y + 1, WINDOW):
                free_rows, contact_rows = boards[left, top]
                cell = np.uint32(1 << x - left)
                free_rows[y - top] |= cell
                if (x, y) in contact:
                    contact_rows[y - top] |= cell
    anchors = np.zeros(WINDOW, np.int32)
    cells = np.array(shape, np.int64)
    for (left, top), (free_rows, contact_rows) in boards.items():
        _LINKER.compile(_search_rows)(~free_rows.view(np.int32), contact_rows.view(np.int32), cells, anchors)
        for y, row in enumerate(anchors.tolist()):
            if row:
                yield from ((left + x, top + y) for x in range(stride) if row >> x & 1)


def _read_cells(what: str, cells: Iterable[Any]) -> set[Cell]:
    found = set()
    try:
        for x, y in cells:
            first, second = as_integer(x), as_integer(y)
            if first is None or second is None:
                raise TypeError
            found.add((first, second))
    except (TypeError, ValueError):
        raise BadInputError(f"{what} must hold pairs of integers, not {brief(cells)}") from None
    return found


def find_placements(
    shape: Iterable[Cell],
    free: Iterable[Cell],
    touching: Iterable[Cell] | None = None,
    lattice: str = "square",
    flips: bool = True,
) -> list[tuple[Cell, ...]]:
    """List every way to lay a shape on a region. This runs the games' jitted search from plain Python.

    Args:
        shape: Its cells, which are (x, y) on the square lattice and axial (q, r) on the hex one.
        free: The cells that it may cover.
        touching: If given, a placement must share an edge with one of these cells.
        lattice: "square" or "hex".
        flips: Whether the shape may be mirrored. It may always be turned.

    Returns:
        Each placement once, as a sorted tuple of the cells that it covers. The list is sorted too.

    Raises:
        BadInputError: The lattice is unknown, a cell is no pair of integers, or the shape is empty or spans
            more than 32 cells.

    Example:
        >>> find_placements([(0, 0), (1, 0)], free=[(0, 0), (1, 0), (1, 1)])
        [((0, 0), (1, 0)), ((1, 0), (1, 1))]
    """
    if lattice not in LATTICES:
        raise unknown("lattice", lattice, LATTICES)
    grid = LATTICES[lattice]
    cells = sorted(_read_cells("shape", shape))
    region = _read_cells("free", free)
    require(cells, "a shape needs at least one cell")
    contact = region
    if touching is not None:
        contact = region & {
            near for cell in _read_cells("touching", touching) for near in grid.neighbours(cell)
        }
    is_tile = grid is HEX and len(cells) <= hexboard.MAX_TILE and HEX.is_connected(cells)
    search = _on_hex_board if is_tile and all(ring(c) <= hexboard.RADIUS for c in region) else _in_windows
    return sorted(
        tuple((x + dx, y + dy) for x, y in outline)
        for outline in (sorted(to_corner(turned)) for turned in grid.orientations(cells, flips).values())
        for dx, dy in search(outline, region, contact)
    )
