"""Radioactive Bees' box as people type it in: its checks, its printed total and its picture."""

from collections.abc import Iterator
from typing import Any, cast

from bee_envs.drawing import MUTED, Gallery, fit_hexes, hex_centre
from bee_envs.engine import BoxGuide, Checklist, Count, Game, counted, require
from bee_envs.games.radioactive_bees.actions import MAX_TILES, POWERS
from bee_envs.games.radioactive_bees.components import (
    RadioactiveConfig,
    board_cells,
    is_drawing,
    parts_with_bees,
    turned_cells,
)
from bee_envs.games.radioactive_bees.pieces import piece_sets
from bee_envs.games.radioactive_bees.render import RADIUS, WAX, Tile, draw_tile
from bee_envs.games.radioactive_bees.state import ACTION_SHAPE, LETTERS, SHAPES
from bee_envs.placement import check_drawing, fits_somewhere

#: The key of each deal, by the number of colours in play.
DEALS = {2: "two_colours", 3: "three_colours", 4: "four_colours"}
SHAPE_KEYS = (*(f"shapes.{name}" for name in SHAPES[:ACTION_SHAPE]), "action_tile")
BOARD_SIZE = 460


def _check_board(config: RadioactiveConfig, checks: Checklist) -> None:
    box = config.components
    if is_drawing(box.board.cells):
        if not check_drawing(cast(list[str], box.board.cells), ["o"], checks, "board.cells"):
            return
        require(board_cells(config), "the drawing has no cell; write o for each")
    board, key = set(board_cells(config)), "board.cells" if box.board.cells else "board.radius"
    for name, shape_key in zip(SHAPES, SHAPE_KEYS, strict=True):
        with checks.at(key, causes=[f"{shape_key}.cells"]):
            shape = box.action_tile if shape_key == "action_tile" else getattr(box.shapes, name)
            require(fits_somewhere(shape.cells, board), f"the {name} fits nowhere on the empty board")


def check(config: RadioactiveConfig, checks: Checklist) -> None:
    box = config.components
    with checks.at("board.cells"):
        _check_board(config, checks)
    for name in SHAPES[:ACTION_SHAPE]:
        with checks.at("shapes", name, "bees", causes=[f"shapes.{name}.cells"]):
            shape = getattr(box.shapes, name)
            require(len(shape.bees) == len(shape.cells), "bees must have one entry for each of the cells")
    for colours, name in DEALS.items():
        with checks.at("deals", name):
            most = MAX_TILES // colours
            require(
                1 <= sum(getattr(box.deals, name)) <= most,
                f"{name} must give each colour from 1 to {most} tiles",
            )
    with checks.at("values.final", causes=["values.covered"]):
        require(len(box.values.final) == len(box.values.covered), "final and covered must be equally long")


def doubt(config: RadioactiveConfig, checks: Checklist) -> None:
    for shape, name in enumerate(SHAPES[:ACTION_SHAPE]):
        for colours, deal in DEALS.items():
            with checks.at("deals", deal, shape):
                require(
                    getattr(config.components.deals, deal)[shape],
                    f"they are never dealt with {colours} colours",
                )
        with checks.at("shapes", name, "bees"):
            require(parts_with_bees(config, shape), f"the {name} shows no bee")


def name_piece(place: tuple[Any, ...], data: Any) -> str:
    match place:
        case ("deals", _, int(shape)) if shape < ACTION_SHAPE:
            return f"{SHAPES[shape]}s"
        case ("board", "cells", int(index), *_):
            return f"{'row' if is_drawing(data['board']['cells']) else 'cell'} {index + 1}"
        case ("values", _, int(rings)):
            return f"a bee with {counted(rings, 'ring')}"
    return ""


def copies_of(config: RadioactiveConfig, colour: int, shape: int) -> int:
    """The box needs as many of a colour's tiles as the largest deal that the colour is in."""
    deals = config.components.deals
    return max(getattr(deals, name)[shape] for colours, name in DEALS.items() if colour < colours)


def counts(config: RadioactiveConfig) -> Iterator[Count]:
    tiles = sum(
        copies_of(config, colour, shape) for colour in range(len(LETTERS)) for shape in range(ACTION_SHAPE)
    )
    yield Count("Construction tiles that the deals need", tiles, 57, "deals")


def _draw_board(gallery: Gallery, config: RadioactiveConfig) -> None:
    cells = board_cells(config)
    gallery.heading("The board", "board")
    x, y, scale = fit_hexes(cells, RADIUS, BOARD_SIZE - 16, BOARD_SIZE - 76, 1)
    with (
        gallery.piece(BOARD_SIZE, BOARD_SIZE - 60, counted(len(cells), "cell")),
        gallery.at(x + 8, y + 8, scale),
    ):
        for cell in cells:
            x, y = hex_centre(cell, RADIUS)
            gallery.hexagon(x, y, RADIUS, WAX, stroke=MUTED, stroke_width=1.5)
            gallery.text(x, y, f"{cell[0]},{cell[1]}", 13, "middle", fill=MUTED)


def _draw_piece(gallery: Gallery, tile: Tile, copies: int, *captions: str) -> None:
    x, y, scale = fit_hexes(tile.hexes, RADIUS, 160, 100, 0.7)
    with gallery.piece(180, 118, *captions, copies=copies), gallery.at(x + 10, y + 12, scale):
        draw_tile(gallery, tile)


def draw_svg(game: Game) -> str:
    gallery, config = Gallery(game), game.config
    _draw_board(gallery, config)
    gallery.heading("Construction tiles", "shapes", "deals")
    for colour, letter in enumerate(LETTERS):
        for shape, name in enumerate(SHAPES[:ACTION_SHAPE]):
            cells, bees = turned_cells(config, shape, 0), parts_with_bees(config, shape)
            tile = Tile(colour, shape, {cell: 0 if part in bees else None for part, cell in enumerate(cells)})
            deals = {
                colours: getattr(config.components.deals, deal)[shape]
                for colours, deal in DEALS.items()
                if colour < colours
            }
            dealt = f"{'/'.join(map(str, deals.values()))} in play with {'/'.join(map(str, deals))} colours"
            _draw_piece(gallery, tile, copies_of(config, colour, shape), f"{letter} {name}", dealt)
    gallery.heading("Action tiles", "action_tile")
    for power in POWERS:
        _draw_piece(gallery, Tile(0, power, dict.fromkeys(turned_cells(config, ACTION_SHAPE, 0))), 1, power)
    return gallery.close()


GUIDE = BoxGuide(
    check=check,
    doubt=doubt,
    name_piece=name_piece,
    counts=counts,
    stuck_endings=("round_cap",),
    draw_svg=draw_svg,
    piece_sets=piece_sets,
)
