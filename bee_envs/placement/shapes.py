"""Lattices and shapes, in plain Python. Games use these once, to build their tables."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

Cell = tuple[int, int]


@dataclass(frozen=True)
class Lattice:
    directions: tuple[Cell, ...]  # to the cells that share an edge, clockwise
    turn: Callable[[Cell], Cell]  # one step clockwise about (0, 0), with y pointing down
    mirror: Callable[[Cell], Cell]

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [(cell[0] + dx, cell[1] + dy) for dx, dy in self.directions]

    def transform(self, shape: Iterable[Cell], orientation: int) -> list[Cell]:
        """The cells, in their order, turned `orientation` times; mirrored first from one full turn on."""
        mirrored, turns = divmod(orientation, len(self.directions))
        cells = [self.mirror(cell) if mirrored else cell for cell in shape]
        for _ in range(turns):
            cells = [self.turn(cell) for cell in cells]
        return cells

    def orientations(
        self, shape: Sequence[Cell], flips: bool, contents: Sequence[object] | None = None
    ) -> dict[int, list[Cell]]:
        """The transformed shape by orientation, keeping only the first of those that look the same.

        Two look the same if they have one outline, with equal `contents` (one a cell) in the same places.
        """
        found: dict[frozenset[object], tuple[int, list[Cell]]] = {}
        for orientation in range(len(self.directions) * (2 if flips else 1)):
            cells = self.transform(shape, orientation)
            look = frozenset(zip(to_corner(cells), contents or [None] * len(cells), strict=True))
            found.setdefault(look, (orientation, cells))
        return dict(found.values())

    def is_connected(self, shape: Iterable[Cell]) -> bool:
        left = set(shape)
        reached = [left.pop()] if left else []
        for cell in reached:
            near = left.intersection(self.neighbours(cell))
            left -= near
            reached.extend(near)
        return not left


SQUARE = Lattice(((1, 0), (0, 1), (-1, 0), (0, -1)), lambda c: (-c[1], c[0]), lambda c: (-c[0], c[1]))
#: Axial coordinates (q, r).
HEX = Lattice(
    ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)),
    lambda c: (-c[1], c[0] + c[1]),
    lambda c: (c[1], c[0]),
)


def to_corner(shape: Sequence[Cell]) -> list[Cell]:
    """The cells, in their order, moved so that the least of each coordinate is 0."""
    left, top = min(x for x, _ in shape), min(y for _, y in shape)
    return [(x - left, y - top) for x, y in shape]


def to_anchor(shape: Sequence[Cell]) -> list[Cell]:
    """The cells, in their order, moved so that the first is (0, 0)."""
    return [(x - shape[0][0], y - shape[0][1]) for x, y in shape]


def reading_order(shape: Iterable[Cell]) -> list[Cell]:
    return sorted(shape, key=lambda cell: (cell[1], cell[0]))


def from_picture(picture: str) -> list[Cell]:
    """The cells of a shape drawn as rows of `#` and `.` with `/` between them."""
    return [(x, y) for y, row in enumerate(picture.split("/")) for x, mark in enumerate(row) if mark == "#"]


def ring(cell: Cell) -> int:
    """A hex's distance from (0, 0)."""
    return max(abs(cell[0]), abs(cell[1]), abs(cell[0] + cell[1]))


def hexagon(radius: int) -> list[Cell]:
    """The hexes within `radius` of (0, 0), in reading order."""
    span = range(-radius, radius + 1)
    return [(q, r) for r in span for q in span if ring((q, r)) <= radius]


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
