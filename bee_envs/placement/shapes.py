"""Lattices and shapes, in plain Python. Games use these once, to build their tables."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

#: The coordinates of a cell: (x, y) on the square lattice, and axial (q, r) on the hex one.
Cell = tuple[int, int]


@dataclass(frozen=True)
class Lattice:
    """The geometry of a grid, which is `SQUARE` or `HEX`. Plain Python only, for building a game's tables.

    Attributes:
        directions: The steps to the cells that share an edge with a cell, clockwise from the east.
        turn: Turns a cell one step clockwise about (0, 0), with y pointing down.
        mirror: Reflects a cell in a line through (0, 0).
    """

    directions: tuple[Cell, ...]
    turn: Callable[[Cell], Cell]
    mirror: Callable[[Cell], Cell]

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells that share an edge with `cell`, in the order of `directions`."""
        return [(cell[0] + dx, cell[1] + dy) for dx, dy in self.directions]

    def transform(self, shape: Iterable[Cell], orientation: int) -> list[Cell]:
        """Turn, and perhaps mirror, a shape about (0, 0). Its cells keep their order.

        Args:
            shape: Its cells.
            orientation: The number of clockwise steps. From one full turn on (4 on squares and 6 on hexes),
                the shape is mirrored first.

        Example:
            >>> SQUARE.transform([(0, 0), (1, 0)], 1)
            [(0, 0), (0, 1)]
        """
        mirrored, turns = divmod(orientation, len(self.directions))
        cells = [self.mirror(cell) if mirrored else cell for cell in shape]
        for _ in range(turns):
            cells = [self.turn(cell) for cell in cells]
        return cells

    def orientations(
        self, shape: Sequence[Cell], flips: bool, contents: Sequence[object] | None = None
    ) -> dict[int, list[Cell]]:
        """Find the orientations of a shape that look like no earlier one.

        Args:
            shape: Its cells.
            flips: Whether it may be mirrored.
            contents: What is printed on each cell. Two orientations look the same only if they have one
                outline, with equal contents in the same places.

        Returns:
            The result of `transform` for each such orientation, by its number.

        Example:
            >>> list(SQUARE.orientations(PENTOMINOES["i"], flips=True))
            [0, 1]
        """
        found: dict[frozenset[object], tuple[int, list[Cell]]] = {}
        for orientation in range(len(self.directions) * (2 if flips else 1)):
            cells = self.transform(shape, orientation)
            look = frozenset(zip(to_corner(cells), contents or [None] * len(cells), strict=True))
            found.setdefault(look, (orientation, cells))
        return dict(found.values())

    def is_connected(self, shape: Iterable[Cell]) -> bool:
        """Whether every cell of `shape` can be reached from every other across shared edges."""
        left = set(shape)
        reached = [left.pop()] if left else []
        for cell in reached:
            near = left.intersection(self.neighbours(cell))
            left -= near
            reached.extend(near)
        return not left


#: The square lattice, with cells (x, y). x grows to the east and y to the south.
SQUARE = Lattice(((1, 0), (0, 1), (-1, 0), (0, -1)), lambda c: (-c[1], c[0]), lambda c: (-c[0], c[1]))
#: The hex lattice, with axial cells (q, r). q grows to the east and r to the south-east.
HEX = Lattice(
    ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)),
    lambda c: (-c[1], c[0] + c[1]),
    lambda c: (c[1], c[0]),
)


def to_corner(shape: Sequence[Cell]) -> list[Cell]:
    """Move a shape so that the least of each coordinate is 0. Its cells keep their order.

    Example:
        >>> to_corner([(5, 2), (4, 3)])
        [(1, 0), (0, 1)]
    """
    left, top = min(x for x, _ in shape), min(y for _, y in shape)
    return [(x - left, y - top) for x, y in shape]


def to_anchor(shape: Sequence[Cell]) -> list[Cell]:
    """Move a shape so that its first cell is (0, 0). Its cells keep their order.

    Example:
        >>> to_anchor([(5, 2), (4, 3)])
        [(0, 0), (-1, 1)]
    """
    return [(x - shape[0][0], y - shape[0][1]) for x, y in shape]


def reading_order(shape: Iterable[Cell]) -> list[Cell]:
    """Sort cells row by row from the top, and each row from the left."""
    return sorted(shape, key=lambda cell: (cell[1], cell[0]))


def from_picture(picture: str) -> list[Cell]:
    """The cells of a shape drawn as rows of `#` and `.` with `/` between them."""
    return [(x, y) for y, row in enumerate(picture.split("/")) for x, mark in enumerate(row) if mark == "#"]


def ring(cell: Cell) -> int:
    """The number of steps from the hex (0, 0) to the hex `cell`, which is (q, r)."""
    return max(abs(cell[0]), abs(cell[1]), abs(cell[0] + cell[1]))


def hexagon(radius: int) -> list[Cell]:
    """List the hexes (q, r) that are within `radius` steps of (0, 0), in reading order.

    Example:
        >>> len(hexagon(1)), len(hexagon(5))
        (7, 91)
    """
    span = range(-radius, radius + 1)
    return [(q, r) for r in span for q in span if ring((q, r)) <= radius]


#: The cells of the twelve shapes of five squares, by their usual letters in lower case.
PENTOMINOES = {
    letter: from_picture(picture)
    for letter, picture in {
        "f": ".##/##./.#.",
        "i": "#####",
        "l": "####/#...",
        "n": "##../.###",
        "p": "##/##/#.",
        "t": "###/.#./.#.",
        "u": "#.#/###",
        "v": "#../#../###",
        "w": "#../##./.##",
        "x": ".#./###/.#.",
        "y": "####/.#..",
        "z": "##./.#./.##",
    }.items()
}
