"""The records of Queenz, and their capacities.

An orchid token is `colour * 4 + bees`. A seat's tableau is a list of squares in the order laid, so that it
needs no bounds; a set of squares is a word with one bit a square.
"""

from typing import Annotated

from bee_envs.engine import Bool, GameRules, GameState, Int8, Int8s, Int16, Int16s, Int32, Int32s, Record
from bee_envs.games.queenz.actions import (
    ACTION_COUNT,
    BEE_COUNTS,
    COLOURS,
    MAX_GARDEN,
    MAX_REVEALS,
    MAX_SQUARES,
    ORCHIDS,
    SHAPES,
)

MAX_SEATS = 4
MAX_ORCHIDS = 200
MAX_BLACK = 10
BAG_SIZE = MAX_ORCHIDS + MAX_BLACK
MAX_SUPPLY = 10
MAX_HIVES = 5
MAX_COPIES = 4
MAX_DISPLAY = 8

#: Tokens beside the orchids. HIVE and BLANK follow them, as the `fill` actions do.
HIVE, BLANK, BLACK, EMPTY = range(ORCHIDS, ORCHIDS + 4)
QUEEN_BEES = 1
NOBODY = -1

PHASES = ("gardener", "turn", "orient", "lay", "fill", "keep", "queen", "over")
PLACE_GARDENER, TURN, ORIENT, LAY, FILL, KEEP, QUEEN, OVER = range(len(PHASES))

SCORE_SOURCES = ("honey", "refresh", "hives", "diversity")
HONEY, REFRESH, HIVES, DIVERSITY = range(len(SCORE_SOURCES))

ENDINGS = ("last_field",)
LAST_FIELD = 0

#: The draws that can be pending.
NO_DRAW, DRAW_EVERYTHING, DRAW_LINE, DRAW_FIELDS, DRAW_REVEALS = range(5)
BAG_STREAM = 1


class Seat(Record):
    touching: Annotated[Int32s, MAX_SQUARES]  # the squares that share an edge with each
    around: Annotated[Int32s, MAX_SQUARES]  # the squares that share an edge or a corner
    coloured: Annotated[Int32s, COLOURS]  # the squares with each colour's orchids
    with_bees: Annotated[Int32s, BEE_COUNTS]  # the squares whose orchids have 0, 1, 2 and 3 bees
    hive_squares: Int32
    held: Int32  # a bit for each kind of orchid in the supply
    x: Annotated[Int8s, MAX_SQUARES]
    y: Annotated[Int8s, MAX_SQUARES]
    token: Annotated[Int8s, MAX_SQUARES]
    supply: Annotated[Int8s, ORCHIDS]  # how many of each kind
    supply_count: Int8
    hives: Int8  # not yet placed
    squares: Int8  # laid
    filled: Int8
    pots: Int8  # a bit a colour
    diversity: Int8  # which token, or NOBODY


class QueenzState(GameState, players=MAX_SEATS, actions=ACTION_COUNT, score_sources=len(SCORE_SOURCES)):
    seats: Annotated[list[Seat], MAX_SEATS]
    garden: Annotated[Int8s, MAX_GARDEN * MAX_GARDEN]  # row * MAX_GARDEN + column
    bag: Annotated[Int8s, BAG_SIZE]  # drawn from the end; zero beyond `bag_count`
    bag_count: Int16
    field_pile: Annotated[Int8s, SHAPES * MAX_COPIES]  # likewise
    field_pile_count: Int8
    display: Annotated[Int8s, SHAPES]  # how many of each shape
    display_count: Int8
    gardener: Int8  # NOBODY before he is placed
    ender: Int8  # the first seat to bloom its last field, or NOBODY
    diversity_taken: Int8
    black_discarded: Int8
    # The half-made turn.
    phase: Int8
    draw: Int8
    field: Int8
    orientation: Int8
    steps: Int8  # that the gardener has yet to walk
    revealed: Annotated[Int8s, MAX_REVEALS]
    revealed_count: Int8
    queens: Annotated[Int8s, 2]  # still to be offered a swap, the current one first
    queen_count: Int8


class QueenzRules(GameRules):
    tokens: Annotated[Int8s, BAG_SIZE]
    token_count: Int16
    field_copies: Annotated[Int8s, SHAPES]
    lines: Annotated[Int8s, 4 * MAX_GARDEN, MAX_GARDEN]  # the garden spaces that each track position faces
    diversity_points: Annotated[Int16s, MAX_SEATS]
    refresh_points: Int16
    garden_size: Int8
    supply_size: Int8
    hives: Int8
    display_size: Int8
    fields_to_end: Int8
    reveals: Int8
    flip_fields: Bool
    black_orchids: Bool
