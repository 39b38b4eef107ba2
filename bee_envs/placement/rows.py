"""The placement search on a table without edges: an int32 a row, a bit a cell.

To find where a shape fits, move the board back by each of the shape's cells and AND the results. All the
anchors of a 32 × 32 window are tested at once.
"""

from bee_envs.engine import Array, bit, inline, jit
from bee_envs.engine.compiler.wide import WINDOW, store_window, window

#: The rows that a board needs, for shapes up to five rows tall.
BOARD_ROWS = WINDOW + 4


@inline
def mark(rows: Array, x: int, y: int) -> None:
    """Add a cell, with x from 0 to 30."""
    rows[y] |= bit(x)


@inline
def mark_square_neighbours(rows: Array, x: int, y: int) -> None:
    """Add the four cells that share an edge with (x, y), where x is 1 to 29 and y is at least 1."""
    rows[y - 1] |= bit(x)
    rows[y] |= bit(x - 1) | bit(x + 1)
    rows[y + 1] |= bit(x)


@jit
def find_anchors(blocked: Array, contact: Array, shape: Array, anchors: Array) -> None:
    """Set bit x of `anchors[y]` where `shape`, moved by (x, y), covers a `contact` cell and no `blocked` one.

    `shape` lists (x, y) pairs from 0 up. Cells beyond bit 31 count as neither.
    """
    overlaps = window(blocked, shape[0, 0], shape[0, 1])
    touches = window(contact, shape[0, 0], shape[0, 1])
    for cell in range(1, len(shape)):
        overlaps |= window(blocked, shape[cell, 0], shape[cell, 1])
        touches |= window(contact, shape[cell, 0], shape[cell, 1])
    store_window(anchors, touches & ~overlaps)
