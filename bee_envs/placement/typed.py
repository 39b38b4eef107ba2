"""Hex boards as people type them into a component file. Plain Python only."""

from collections.abc import Collection, Sequence

from bee_envs.engine import Checklist, require, unknown
from bee_envs.placement.hexboard import RADIUS
from bee_envs.placement.shapes import HEX, Cell, hexagon

#: The mark of a place in the hexagon where the board has no cell.
NO_CELL = "x"


def check_drawing(rows: Sequence[str], marks: Sequence[str], checks: Checklist, key: str) -> bool:
    """Check a hex board that is drawn in text, and say whether `read_drawing` can read it.

    Args:
        rows: A full hexagon round the hex (0, 0), as a string for each row, with spaces between its marks.
        marks: The marks that a cell may have. An "x" is always allowed, and means that there is no cell.
        checks: Where each mistake goes.
        key: The component that holds the rows.
    """
    before, most = len(checks.findings), 2 * RADIUS + 1
    is_hexagon = len(rows) % 2 and len(rows) <= most
    with checks.at(key):
        require(is_hexagon, f"a drawing has an odd number of rows, at most {most}, not {len(rows)}")
    for index, row in enumerate(map(str.split, rows)):
        length = len(rows) - abs(index - len(rows) // 2)
        with checks.at(key, index):
            require(
                not is_hexagon or len(row) == length, f"row {index + 1} needs {length} marks, not {len(row)}"
            )
        for mark in row:
            with checks.at(key, index):
                if mark not in (*marks, NO_CELL):
                    raise unknown("mark", mark, (*marks, NO_CELL))
    return len(checks.findings) == before


def read_drawing(rows: Sequence[str]) -> dict[Cell, str]:
    """The mark of each cell (q, r) of a board that has passed `check_drawing`, in reading order.

    Example:
        >>> read_drawing(["x x", "a b x", "x c"])
        {(-1, 0): 'a', (0, 0): 'b', (0, 1): 'c'}
    """
    marks = zip(hexagon(len(rows) // 2), " ".join(rows).split(), strict=True)
    return {cell: mark for cell, mark in marks if mark != NO_CELL}


def fits_somewhere(shape: Sequence[Cell], board: Collection[Cell]) -> bool:
    """Whether a shape of hexes lies wholly on the `board` in some rotation and place. It compiles nothing.

    Example:
        >>> fits_somewhere([(0, 0), (1, 0)], {(3, 3), (3, 4)})
        True
    """
    return any(
        all((q + dq - turned[0][0], r + dr - turned[0][1]) in board for dq, dr in turned)
        for turned in HEX.orientations(shape, flips=False).values()
        for q, r in board
    )
