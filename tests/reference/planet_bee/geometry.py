"""Hex cells as (q, r) tuples, the dome's outline, and the search for room to lay tiles."""

from functools import cache

CENTRE = (0, 0)
DIRECTIONS = {
    "east": (1, 0),
    "south-east": (0, 1),
    "south-west": (-1, 1),
    "west": (-1, 0),
    "north-west": (0, -1),
    "north-east": (1, -1),
}


def as_cells(pairs):
    return tuple((q, r) for q, r in pairs)


def plus(cell, step):
    return (cell[0] + step[0], cell[1] + step[1])


@cache
def neighbours(cell):
    return frozenset(plus(cell, step) for step in DIRECTIONS.values())


def around(cells):
    return frozenset(other for cell in cells for other in neighbours(cell)) - frozenset(cells)


def group_of(start, cells):
    group, frontier = {start}, [start]
    while frontier:
        for cell in neighbours(frontier.pop()):
            if cell in cells and cell not in group:
                group.add(cell)
                frontier.append(cell)
    return group


def groups(cells):
    left, found = set(cells), []
    while left:
        found.append(group_of(min(left), left))
        left -= found[-1]
    return found


@cache
def placed(shape, rotation, anchor):
    """The shape's cells, in order, turned about the first, which lies on the anchor."""
    cells = [(q - shape[0][0], r - shape[0][1]) for q, r in shape]
    for _ in range(rotation):
        cells = [(-r, q + r) for q, r in cells]
    return tuple(plus(anchor, cell) for cell in cells)


def shifted_home(cells):
    """The same for any two translations of the cells; keeps their order."""
    low_q, low_r = min(cells)
    return [(q - low_q, r - low_r) for q, r in cells]


@cache
def distinct_rotations(shape, words):
    lowest = {}
    for rotation in range(6):
        look = frozenset(zip(shifted_home(placed(shape, rotation, CENTRE)), words, strict=True))
        lowest.setdefault(look, rotation)
    return tuple(lowest.values())


def has_shape(group, shape):
    outline = set(shifted_home(group))
    return any(outline == set(shifted_home(placed(shape, rotation, CENTRE))) for rotation in range(6))


class Board:
    """One side of the dome board. `taken` is always the set of cells that tiles cover."""

    def __init__(self, rows):
        radius = len(rows) // 2
        marks = {}
        for r, row in enumerate(rows, -radius):
            for q, mark in enumerate(row.split(), max(-radius, -radius - r)):
                if mark != "x":
                    marks[q, r] = mark
        self.spaces = frozenset(marks)
        self.dark = {cell for cell, mark in marks.items() if mark[0] == "d"}
        self.water_icons = {cell for cell, mark in marks.items() if mark[1:] == "w"}
        self.oxygen_icons = {cell for cell, mark in marks.items() if mark[1:] == "o"}
        self.perimeter = {cell for cell in marks if not neighbours(cell) <= self.spaces}
        self.known_spots = {}

    def spots(self, shape, rotation):
        """(anchor, cells, surrounding cells) wherever the turned shape lies within the dome."""
        if (shape, rotation) not in self.known_spots:
            everywhere = [(cell, frozenset(placed(shape, rotation, cell))) for cell in sorted(self.spaces)]
            self.known_spots[shape, rotation] = [
                (anchor, cells, around(cells)) for anchor, cells in everywhere if cells <= self.spaces
            ]
        return self.known_spots[shape, rotation]

    def safe_anchors(self, taken, shape, rotation, rest):
        """Yield each anchor at which the shape may lie and leaves room for the shapes in `rest`."""
        for anchor, cells, surroundings in self.spots(shape, rotation):
            joins = not taken.isdisjoint(surroundings) if taken else CENTRE in cells
            if joins and taken.isdisjoint(cells) and self.all_fit(taken | cells, rest):
                yield anchor

    def all_fit(self, taken, shapes):
        """Can all the shapes be laid, in some order?"""
        for i, shape in enumerate(shapes):
            rest = shapes[:i] + shapes[i + 1 :]
            for rotation in distinct_rotations(shape, ("",) * len(shape)):
                if any(self.safe_anchors(taken, shape, rotation, rest)):
                    return True
        return not shapes


@cache
def board_of(rows):
    return Board(rows)
