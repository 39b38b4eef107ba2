"""The records of Radioactive Bees, and their capacities.

Regular tiles are numbered through the whole pool, colour by colour, and the four action tiles follow them. A
*part* is one hex of a tile, in the order of its shape's cells. A set of tiles is a word with one bit a tile.
"""

from typing import Annotated

from bee_envs.engine import (
    Bool,
    Float32s,
    GameRules,
    GameState,
    Int8,
    Int8s,
    Int16,
    Int16s,
    Int64,
    Int64s,
)
from bee_envs.games.radioactive_bees.actions import ACTION_COUNT, MAX_TILES, POWERS, ROTATIONS
from bee_envs.placement import MAX_TILE, Piece, Stack, StoredCells

MAX_SEATS = 4
MAX_ROUNDS = 100
MAX_LEVEL = 6
LEVELS = MAX_LEVEL + 1
CELL_BITS = 128

ALL_TILES = MAX_TILES + len(POWERS)
FREEZER, THIEF, UPLOADER, DOWNLOADER = range(MAX_TILES, ALL_TILES)
SHAPES = ("triangle", "angle", "line", "action tile")
ACTION_SHAPE = len(SHAPES) - 1
#: What pictures and sentences call the colours.
LETTERS = "ABCD"

#: The level of a part without a bee.
NO_BEE = -1
UNCHOSEN = -1

SCORE_SOURCES = ("covered", "stolen", "rings", "queens", "start", "losses")
COVERED, STOLEN, RINGS, QUEENS, START, LOSSES = range(len(SCORE_SOURCES))

ENDINGS = ("queen", "round_cap", "out_of_points")
QUEEN, ROUND_CAP, OUT_OF_POINTS = range(len(ENDINGS))

DEAL_STREAM = 1


class RadioactiveState(GameState, players=MAX_SEATS, actions=ACTION_COUNT, score_sources=len(SCORE_SOURCES)):
    levels: Annotated[Int8s, ALL_TILES, MAX_TILE]
    layer: Annotated[Int8s, ALL_TILES]  # 0 while the tile is not on the board
    rotation: Annotated[Int8s, ALL_TILES]
    anchor: Annotated[Int8s, ALL_TILES]
    action_tiles: Annotated[Int8s, MAX_SEATS]  # the tile dealt to each seat, or 0
    round_number: Int8
    passes: Int8
    chosen_tile: Int8
    chosen_rotation: Int8
    # The rest follows from the above, and is kept for speed.
    stack: Stack
    visible_bees: StoredCells
    unplaced: Int64  # regular tiles only
    top_tile: Annotated[Int8s, CELL_BITS]  # 0 on a bare cell
    top_part: Annotated[Int8s, CELL_BITS]
    bees: Annotated[Int8s, MAX_SEATS, LEVELS]  # how many each colour has at each level
    unplaced_bees: Annotated[Int8s, MAX_SEATS, LEVELS]
    lowest_fit: Annotated[Int8s, len(SHAPES)]  # each shape's lowest layer, or NO_LAYER
    placed_count: Int8


class RadioactiveRules(GameRules):
    board: StoredCells
    pieces: Annotated[list[Piece], len(SHAPES) * ROTATIONS]
    outlines: Annotated[Int8s, len(SHAPES)]  # after how many rotations a shape's outline repeats
    twin_part: Annotated[Int8s, len(SHAPES), MAX_TILE]  # the part that then lies in each part's place
    tiles_of_shape: Annotated[Int64s, len(SHAPES)]
    hands: Annotated[Int64s, MAX_SEATS]  # the regular tiles that each seat owns
    shape_of: Annotated[Int8s, ALL_TILES]
    colour_of: Annotated[Int8s, ALL_TILES]
    first_levels: Annotated[Int8s, ALL_TILES, MAX_TILE]
    covered_value: Annotated[Int16s, LEVELS]
    final_value: Annotated[Int16s, LEVELS]  # the queen's too
    colours: Int8
    tiles_per_colour: Int8
    queen_level: Int8
    round_cap: Int8
    action_tiles: Bool
    starting_score: Int16  # 0 outside solo
    other_colour_loss: Int16
    same_colour_loss: Int16
    hard_losses: Bool
    # For the estimate.
    openness: Annotated[Float32s, CELL_BITS]  # the share of each cell's six neighbours that are on the board
    usual_round: Int8  # about how many tiles a round takes
