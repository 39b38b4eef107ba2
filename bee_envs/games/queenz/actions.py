"""The action ids of Queenz, in blocks.

START + position             start gardener at 7
TAKE + k                     take 0+2+5        the k-th set of one to three places on the line
CHOOSE_FIELD + shape         choose field f
ORIENT_FIELD + k             orient 3
LAY_ROWS[y + 5] + x + 5      lay at 4,-1       the corner of the field's bounding box
FILL_WITH + token            fill pink+1, fill hive, fill blank
KEEP_REVEALED + k            keep 0+2
LEAVE_QUEEN, SWAP + square   leave queen, swap queen with 12
"""

from itertools import combinations

import numpy as np

from bee_envs.engine import Action, as_bits
from bee_envs.placement import PENTOMINOES, SQUARE, reading_order, to_corner

COLOURS = 5
BEE_COUNTS = 4
ORCHIDS = COLOURS * BEE_COUNTS
MAX_GARDEN = 6
MAX_REVEALS = 3
MAX_FIELDS = 5
FIELD_SQUARES = 5
MAX_SQUARES = MAX_FIELDS * FIELD_SQUARES

LETTERS = tuple(PENTOMINOES)
SHAPES = len(LETTERS)
ORIENTATIONS = 8
#: The (x, y) of each square, in reading order, by shape and orientation.
OUTLINES = np.array(
    [
        [reading_order(to_corner(SQUARE.transform(shape, k))) for k in range(ORIENTATIONS)]
        for shape in PENTOMINOES.values()
    ]
)
#: A bit for each orientation that gives a new outline, by shape.
DISTINCT_ORIENTATIONS = np.array(
    [as_bits(SQUARE.orientations(shape, flips=True)) for shape in PENTOMINOES.values()]
)
UNFLIPPED = 0b1111


def _subsets(items: int, largest: int) -> list[tuple[int, ...]]:
    return [subset for size in range(1, largest + 1) for subset in combinations(range(items), size)]


TAKES = _subsets(MAX_GARDEN, 3)
KEEPS = _subsets(MAX_REVEALS, 2)
TAKE_PLACES = np.array([as_bits(places) for places in TAKES])
KEEP_PLACES = np.array([as_bits(places) for places in KEEPS])

#: A field's corner lies at most this far left of, or above, the tableau.
MARGIN = FIELD_SQUARES
#: Four fields span at most 20 squares one way, and their width and height add up to at most 21. So these
#: corners are all that a fifth field can have, however the others lie.
_SPAN = (MAX_FIELDS - 1) * FIELD_SQUARES
CORNERS = [(x, y) for y in range(-MARGIN, _SPAN + 1) for x in range(-MARGIN, _SPAN + 1) if x + y <= _SPAN + 1]
CORNER_TABLE = np.array(CORNERS)

START = 0
TAKE = START + 4 * MAX_GARDEN
CHOOSE_FIELD = TAKE + len(TAKES)
ORIENT_FIELD = CHOOSE_FIELD + SHAPES
FILL_WITH = ORIENT_FIELD + ORIENTATIONS
KEEP_REVEALED = FILL_WITH + ORCHIDS + 2
LEAVE_QUEEN = KEEP_REVEALED + len(KEEPS)
SWAP = LEAVE_QUEEN + 1
LAY_AT = SWAP + MAX_SQUARES
ACTION_COUNT = LAY_AT + len(CORNERS)
LAY_ROWS = np.array([LAY_AT + index for index, (x, _) in enumerate(CORNERS) if x == -MARGIN])


def token_names(colours: list[str]) -> list[str]:
    """The name of each token but EMPTY."""
    orchids = [f"{colour}+{bees}" if bees else colour for colour in colours for bees in range(BEE_COUNTS)]
    return [*orchids, "hive", "blank", "black"]


def name_actions(colours: list[str]) -> list[Action]:
    def joined(places: tuple[int, ...]) -> str:
        return "+".join(map(str, places))

    return [
        *(Action(f"start gardener at {position}", "gardener") for position in range(4 * MAX_GARDEN)),
        *(Action(f"take {joined(places)}", "take") for places in TAKES),
        *(Action(f"choose field {letter}", "field") for letter in LETTERS),
        *(Action(f"orient {k}", "orient") for k in range(ORIENTATIONS)),
        *(Action(f"fill {orchid}", "fill") for orchid in token_names(colours)[:ORCHIDS]),
        Action("fill hive", "hive"),
        Action("fill blank", "blank"),
        *(Action(f"keep {joined(places)}", "keep") for places in KEEPS),
        Action("leave queen", "leave_queen"),
        *(Action(f"swap queen with {square}", "queen") for square in range(MAX_SQUARES)),
        *(Action(f"lay at {x},{y}", "lay") for x, y in CORNERS),
    ]
