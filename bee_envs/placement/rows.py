"""The placement search on a table without edges: an int32 a row, a bit a cell.

To find where a shape fits, move the board back by each of the shape's cells and AND the results. All the
anchors of a 32 × 32 window are tested at once.
"""

from bee_envs.engine import Array, bit, inline, jit
from bee_envs.engine.compiler.wide import WINDOW, store_window, window

#: The length of the int32 array that holds a square board, for shapes of up to five rows.
BOARD_ROWS = WINDOW + 4


@inline
def mark(rows: Array, x: int, y: int) -> None:
    """Add the cell (x, y), with x from 0 to 30, to a square board: an int32 array of `BOARD_ROWS` rows."""
    rows[y] |= bit(x)


@inline
def mark_square_neighbours(rows: Array, x: int, y: int) -> None:
    """Add the four cells that share an edge with (x, y) to a square board, as `mark` adds one.

    x is from 1 to 29, and y is neither the first row nor the last.
    """
    rows[y - 1] |= bit(x)
    rows[y] |= bit(x - 1) | bit(x + 1)
    rows[y + 1] |= bit(x)


@jit
def find_anchors(blocked: Array, contact: Array, shape: Array, anchors: Array) -> None:
    """Find every place on a square board where a shape covers a `contact` cell and no `blocked` one.

    Args:
        blocked: The cells that are taken. A board is an int32 array of `BOARD_ROWS` rows, in which bit x of
            row y is the cell (x, y). Cells beyond bit 31 count as neither blocked nor contact.
        contact: A board of the cells of which the shape must cover at least one.
        shape: An array of (x, y) pairs that start from 0, as `to_corner` gives them.
        anchors: An int32 array of `WINDOW` rows, which is overwritten. Bit x of row y is set if the shape
            fits when it is moved by (x, y).

    Example:
        >>> import numpy as np
        >>> blocked, contact, anchors = np.zeros((3, BOARD_ROWS), np.int32)
        >>> mark(blocked, 3, 1)
        >>> mark_square_neighbours(contact, 3, 1)
        >>> find_anchors(blocked, contact, np.array([(0, 0), (1, 0)]), anchors)
        >>> [x for x in range(8) if anchors[1] >> x & 1]  # a domino to the left of (3, 1), or to its right
        [1, 4]
    """
    overlaps = window(blocked, shape[0, 0], shape[0, 1])
    touches = window(contact, shape[0, 0], shape[0, 1])
    for cell in range(1, len(shape)):
        overlaps |= window(blocked, shape[cell, 0], shape[cell, 1])
        touches |= window(contact, shape[cell, 0], shape[cell, 1])
    store_window(anchors, touches & ~overlaps)
