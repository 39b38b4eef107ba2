"""The options and components of Radioactive Bees, their limits, and how they become its rules record."""

from typing import Annotated, Any, cast

from pydantic import AfterValidator, Field, Strict, ValidatorFunctionWrapHandler, WrapValidator

from bee_envs.engine import Config, Points, Schema, require, spell_out
from bee_envs.games.radioactive_bees.actions import MAX_TILES, ROTATIONS
from bee_envs.games.radioactive_bees.state import (
    ACTION_SHAPE,
    MAX_LEVEL,
    MAX_ROUNDS,
    MAX_SEATS,
    NO_BEE,
    SHAPES,
    RadioactiveRules,
)
from bee_envs.placement import (
    CELL_COUNT,
    HEX,
    MAX_TILE,
    RADIUS,
    Cell,
    cell_at,
    cells_at,
    fill_piece,
    hexagon,
    read_drawing,
    ring,
    store_cells,
    to_anchor,
    to_corner,
)

MAX_STARTING_SCORE = 10_000
#: Play on boards of 37 and 61 cells stops after about this many tiles a cell, unless they run out first.
TILES_PER_CELL = 0.8


def _near_the_centre(cell: Cell) -> Cell:
    require(ring(cell) <= RADIUS, f"{list(cell)} is more than {RADIUS} steps from [0, 0]")
    return cell


def _all_different(cells: list[Cell]) -> list[Cell]:
    require(len(set(cells)) == len(cells), "a cell is listed twice")
    return cells


def _connected(cells: list[Cell]) -> list[Cell]:
    require(HEX.is_connected(cells), "the cells must be connected")
    return cells


def is_drawing(cells: object) -> bool:
    """Whether a board is given as rows of text. `check_drawing` checks those."""
    return isinstance(cells, list) and any(isinstance(row, str) for row in cells)


def _cells_or_drawing(cells: Any, check_cells: ValidatorFunctionWrapHandler) -> Any:
    if not is_drawing(cells):
        return check_cells(cells)
    require(
        all(isinstance(row, str) for row in cells), "give either cells or the rows of a drawing, not both"
    )
    return cells


Coordinate = Annotated[int, Strict()]
Hex = Annotated[tuple[Coordinate, Coordinate], Strict(False), AfterValidator(_near_the_centre)]
Hexes = Annotated[list[Hex], AfterValidator(_all_different)]
Deal = Annotated[list[Annotated[int, Field(ge=0, le=MAX_TILES)]], Field(min_length=3, max_length=3)]


class RadioactiveOptions(Schema):
    action_tiles: bool = Field(False, description="Play with the four action tiles.")
    colours: int = Field(4, ge=2, le=MAX_SEATS, description="Solo: 2, 3 or 4 colours. Fewer is harder.")
    starting_score: int = Field(80, ge=1, le=MAX_STARTING_SCORE, description="Solo: the points to spend.")
    hard_losses: bool = Field(False, description="Solo: multiply each loss by the bee's value.")


class Board(Schema):
    radius: int = Field(ge=0, le=RADIUS)
    #: Each cell, or else the rows of a drawing. `board_cells` reads either.
    cells: Annotated[Hexes, Field(max_length=CELL_COUNT), WrapValidator(_cells_or_drawing)]


class Outline(Schema):
    cells: Annotated[Hexes, AfterValidator(_connected)] = Field(min_length=1, max_length=MAX_TILE)


class Shape(Outline):
    bees: list[bool]


class Shapes(Schema):
    triangle: Shape
    angle: Shape
    line: Shape


class Deals(Schema):
    two_colours: Deal
    three_colours: Deal
    four_colours: Deal


class Values(Schema):
    covered: list[Points] = Field(min_length=1, max_length=MAX_LEVEL)
    final: list[Points]
    queen: Points


class Solo(Schema):
    max_starting_score: int = Field(ge=1, le=MAX_STARTING_SCORE)
    other_colour_loss: Points
    same_colour_loss: Points


class RadioactiveComponents(Schema):
    round_cap: int = Field(ge=1, le=MAX_ROUNDS)
    board: Board
    shapes: Shapes
    action_tile: Outline
    deals: Deals
    values: Values
    solo: Solo


RadioactiveConfig = Config[RadioactiveOptions, RadioactiveComponents]


def colours_in_play(config: RadioactiveConfig) -> int:
    return config.options.colours if config.players == 1 else config.players


def board_cells(config: RadioactiveConfig) -> list[Cell]:
    board = config.components.board
    if is_drawing(board.cells):
        return list(read_drawing(cast(list[str], board.cells)))
    return board.cells or hexagon(board.radius)


def shapes_in_hand(config: RadioactiveConfig) -> list[int]:
    """The shape of each of one colour's tiles."""
    deals = config.components.deals
    deal = (deals.two_colours, deals.three_colours, deals.four_colours)[colours_in_play(config) - 2]
    return spell_out(range(len(deal)), deal)


def turned_cells(config: RadioactiveConfig, shape: int, rotation: int, anchor: Cell = (0, 0)) -> list[Cell]:
    """Where each part of a shape lies."""
    box = config.components
    cells = (box.shapes.triangle, box.shapes.angle, box.shapes.line, box.action_tile)[shape].cells
    return [(q + anchor[0], r + anchor[1]) for q, r in HEX.transform(to_anchor(cells), rotation)]


def parts_with_bees(config: RadioactiveConfig, shape: int) -> list[int]:
    bees = [] if shape == ACTION_SHAPE else getattr(config.components.shapes, SHAPES[shape]).bees
    return [part for part, has_bee in enumerate(bees) if has_bee]


def longest_game(config: RadioactiveConfig) -> int:
    """A placement takes at most three steps. Each seat may pass before it, and after the round's last."""
    action_tiles = config.players * config.options.action_tiles
    tiles = colours_in_play(config) * len(shapes_in_hand(config)) + action_tiles
    return config.components.round_cap * (tiles * (3 + action_tiles) + action_tiles)


def _check_options(config: RadioactiveConfig) -> None:
    options, most = config.options, config.components.solo.max_starting_score
    if config.players == 1:
        require(not options.action_tiles, "action_tiles cannot be used in solo")
        require(options.starting_score <= most, f"starting_score must be from 1 to {most}")
        return
    for name in ("colours", "starting_score", "hard_losses"):
        is_default = getattr(options, name) == RadioactiveOptions.model_fields[name].default
        require(is_default, f"{name} is an option for solo only (players=1)")


def _fill_shape(config: RadioactiveConfig, rules: RadioactiveRules, shape: int) -> None:
    turns = [turned_cells(config, shape, rotation) for rotation in range(ROTATIONS)]
    pieces = rules.pieces[shape * ROTATIONS :][:ROTATIONS]
    for piece, cells in zip(pieces, turns, strict=True):
        fill_piece(piece, cells)
    rules.outlines[shape] = outlines = len(HEX.orientations(turns[0], flips=False))
    repeated = to_corner(turns[outlines % ROTATIONS])
    rules.twin_part[shape] = range(MAX_TILE)
    rules.twin_part[shape, : len(repeated)] = [repeated.index(cell) for cell in to_corner(turns[0])]


def _fill_tiles(config: RadioactiveConfig, rules: RadioactiveRules) -> None:
    hand = shapes_in_hand(config)
    rules.colours, rules.tiles_per_colour = colours_in_play(config), len(hand)
    rules.shape_of[MAX_TILES:] = ACTION_SHAPE
    rules.first_levels[:] = NO_BEE
    for tile, shape in enumerate(hand * rules.colours):
        colour = tile // len(hand)
        rules.shape_of[tile], rules.colour_of[tile] = shape, colour
        rules.first_levels[tile, parts_with_bees(config, shape)] = 0
        rules.tiles_of_shape[shape] |= 1 << tile
        rules.hands[colour % config.players] |= 1 << tile


def fill_rules(config: RadioactiveConfig, rules: RadioactiveRules) -> None:
    _check_options(config)
    box, board = config.components, set(board_cells(config))
    store_cells(rules.board, cells_at(board))
    for shape in range(len(SHAPES)):
        _fill_shape(config, rules, shape)
    _fill_tiles(config, rules)
    rules.queen_level = queen_level = len(box.values.covered)
    rules.covered_value[:queen_level] = box.values.covered
    rules.final_value[: queen_level + 1] = [*box.values.final, box.values.queen]
    rules.round_cap = box.round_cap
    rules.action_tiles = config.options.action_tiles
    rules.starting_score = config.options.starting_score if config.players == 1 else 0
    rules.other_colour_loss = box.solo.other_colour_loss
    rules.same_colour_loss = box.solo.same_colour_loss
    rules.hard_losses = config.options.hard_losses
    for cell in board:
        rules.openness[cell_at(cell)] = len(board.intersection(HEX.neighbours(cell))) / ROTATIONS
    rules.usual_round = min(rules.colours * rules.tiles_per_colour, round(TILES_PER_CELL * len(board)))
