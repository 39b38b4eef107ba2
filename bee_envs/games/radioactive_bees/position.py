"""A Radioactive Bees position as a dict, and the invariants that every position keeps."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from bee_envs.engine import Position, Schema, require
from bee_envs.games.radioactive_bees import board
from bee_envs.games.radioactive_bees.actions import POWERS, ROTATIONS
from bee_envs.games.radioactive_bees.components import (
    Hex,
    RadioactiveConfig,
    board_cells,
    colours_in_play,
    parts_with_bees,
    shapes_in_hand,
    turned_cells,
)
from bee_envs.games.radioactive_bees.hidden import knows_action_tile
from bee_envs.games.radioactive_bees.rules import first_tile
from bee_envs.games.radioactive_bees.state import (
    ACTION_SHAPE,
    ALL_TILES,
    FREEZER,
    NO_BEE,
    UNCHOSEN,
    RadioactiveRules,
    RadioactiveState,
)
from bee_envs.placement import Cell, cell_at, coordinates_of

Power = Literal["freezer", "thief", "uploader", "downloader"]
Rotation = Annotated[int, Field(ge=0, lt=ROTATIONS)]


class PlacedTile(Schema):
    colour: int
    tile: int | Power
    layer: int
    rotation: Rotation
    anchor: Hex


class RadioactivePosition(Position):
    round: int
    rings: list[list[list[int]]]
    board: list[PlacedTile] = Field(max_length=ALL_TILES)
    action_tiles: list[Power] = Field(default_factory=list)
    passes: int = 0
    chosen_tile: int | Power | None = None
    chosen_rotation: Rotation | None = None


def _name_of(tile: int, first: int = 0) -> int | str:
    """An action tile's name, or a regular tile's number counted from `first`."""
    return POWERS[tile - FREEZER] if tile >= FREEZER else tile - first


def _tile_named(name: int | str, first: int = 0) -> int:
    return FREEZER + POWERS.index(name) if isinstance(name, str) else first + name


def _board_to_list(state: RadioactiveState, rules: RadioactiveRules) -> list[dict[str, Any]]:
    entries = []
    for tile in state.layer.nonzero()[0].tolist():
        colour = state.action_tiles.tolist().index(tile) if tile >= FREEZER else rules.colour_of[tile]
        entries.append(
            {
                "colour": colour,
                "tile": _name_of(tile, first_tile(rules, colour)),
                "layer": state.layer[tile],
                "rotation": state.rotation[tile],
                "anchor": coordinates_of(state.anchor[tile]),
            }
        )
    return sorted(entries, key=lambda entry: (entry["layer"], entry["anchor"]))


def to_dict(
    state: RadioactiveState, rules: RadioactiveRules, config: RadioactiveConfig, viewer: int | None
) -> dict[str, Any]:
    rings = [[level for level in levels if level != NO_BEE] for levels in state.levels.tolist()]
    chosen = _name_of(state.chosen_tile, first_tile(rules, state.player))
    return {
        "round": state.round_number,
        "rings": [
            rings[first_tile(rules, colour) :][: rules.tiles_per_colour] for colour in range(rules.colours)
        ],
        "board": _board_to_list(state, rules),
        "action_tiles": [
            _name_of(tile) if viewer is None or knows_action_tile(state, viewer, seat) else None
            for seat, tile in enumerate(state.action_tiles.tolist())
            if tile
        ],
        "passes": state.passes,
        "chosen_tile": None if state.chosen_tile == UNCHOSEN else chosen,
        "chosen_rotation": None if state.chosen_rotation == UNCHOSEN else state.chosen_rotation,
    }


def setup_draws(position: Mapping[str, Any]) -> dict[str, list[str]]:
    return {"first_action_tile": position["action_tiles"][:1] or ["none"]}


def shape_named(config: RadioactiveConfig, name: int | str) -> int:
    """The shape of an action tile, or of a tile number within its colour."""
    return ACTION_SHAPE if isinstance(name, str) else shapes_in_hand(config)[name]


def _cells_of(config: RadioactiveConfig, placed: PlacedTile) -> list[Cell]:
    return turned_cells(config, shape_named(config, placed.tile), placed.rotation, placed.anchor)


def _from_the_bottom(position: RadioactivePosition) -> list[PlacedTile]:
    return sorted(position.board, key=lambda placed: placed.layer)


def _check_board(position: RadioactivePosition, config: RadioactiveConfig) -> None:
    tiles = {(colour, n) for colour in range(len(position.rings)) for n in range(len(position.rings[0]))}
    unplaced: set[tuple[int, int | str]] = {*tiles, *enumerate(position.action_tiles)}
    piles: dict[Cell, list[str]] = {cell: [] for cell in board_cells(config)}
    for placed in _from_the_bottom(position):
        name = f"tile {placed.tile} of colour {placed.colour}"
        require((placed.colour, placed.tile) in unplaced, f"{name} is not in play, or is placed twice")
        unplaced.remove((placed.colour, placed.tile))
        cells = _cells_of(config, placed)
        require(all(cell in piles for cell in cells), f"{name} lies off the board")
        heights = {len(piles[cell]) for cell in cells}
        require(heights == {placed.layer - 1}, f"{name} does not lie level on layer {placed.layer}")
        is_supported = placed.layer == 1 or len({piles[cell][-1] for cell in cells}) > 1
        require(is_supported, f"{name} lies on a single tile")
        for cell in cells:
            piles[cell].append(name)


def _beneath_the_uploader(position: RadioactivePosition, config: RadioactiveConfig) -> list[tuple[int, ...]]:
    """The colour, tile number and part of each hex directly beneath it."""
    spaces = [
        (cell, placed.layer - 1)
        for placed in position.board
        if placed.tile == "uploader"
        for cell in _cells_of(config, placed)
    ]
    return [
        (placed.colour, placed.tile, part)
        for placed in position.board
        if spaces and isinstance(placed.tile, int)
        for part, cell in enumerate(_cells_of(config, placed))
        if (cell, placed.layer) in spaces
    ]


def _check_rings(position: RadioactivePosition, config: RadioactiveConfig) -> None:
    queen, uploaded = len(config.components.values.covered), _beneath_the_uploader(position, config)
    for number, shape in enumerate(shapes_in_hand(config)):
        parts = parts_with_bees(config, shape)
        for colour, tiles in enumerate(position.rings):
            name = f"rings[{colour}][{number}]"
            require(len(tiles[number]) == len(parts), f"{name} must have {len(parts)} levels, one a bee")
            for part, level in zip(parts, tiles[number], strict=True):
                require(0 <= level <= queen, f"the levels of {name} must be from 0 to {queen}")
                is_possible = level < queen or position.ending or (colour, number, part) in uploaded
                require(is_possible, f"{name} has a queen, so the game is over or the uploader covers her")


def _check_turn(position: RadioactivePosition, config: RadioactiveConfig) -> None:
    chosen = position.chosen_tile
    require(0 <= position.passes < config.players, f"passes must be from 0 to {config.players - 1}")
    require(chosen is not None or position.chosen_rotation is None, "chosen_rotation needs a chosen_tile")
    if position.ending:
        require(chosen is None and not position.passes, "a finished game has no chosen_tile and no passes")
    elif isinstance(chosen, str):
        is_held = (position.player, chosen) in enumerate(position.action_tiles)
        is_played = any(placed.tile == chosen for placed in position.board)
        require(is_held and not is_played, f"the mover does not hold the {chosen}")
    elif chosen is not None:
        more_colours, number = divmod(chosen, len(position.rings[0]))
        is_owned = 0 <= more_colours < len(position.rings) // config.players
        is_played = any(
            (t.colour, t.tile) == (position.player + more_colours, number) for t in position.board
        )
        require(is_owned and not is_played, f"the mover does not hold tile {chosen}")


def _check_points(position: RadioactivePosition, config: RadioactiveConfig) -> None:
    scores = [sum(points.values()) for points in position.points]
    require(min(scores) >= 0, "a score cannot be below 0")
    is_spent = config.players == 1 and scores[0] == 0
    require(is_spent == (position.ending == "out_of_points"), "out_of_points goes with a solo score of 0")


def check_position(position: RadioactivePosition, config: RadioactiveConfig) -> None:
    cap, colours, tiles = config.components.round_cap, colours_in_play(config), len(shapes_in_hand(config))
    require(1 <= position.round <= cap, f"round must be from 1 to {cap}")
    counts = [len(hand) for hand in position.rings]
    require(counts == [tiles] * colours, f"rings must list {tiles} tiles for each of {colours} colours")
    dealt = config.players * config.options.action_tiles
    is_deal = len(position.action_tiles) == len(set(position.action_tiles)) == dealt
    require(is_deal, f"action_tiles must list {dealt} different names")
    _check_board(position, config)
    _check_rings(position, config)
    _check_turn(position, config)
    _check_points(position, config)


def from_dict(
    position: RadioactivePosition, state: RadioactiveState, rules: RadioactiveRules, config: RadioactiveConfig
) -> None:
    state.levels[:] = rules.first_levels
    state.levels[rules.first_levels != NO_BEE] = [n for hand in position.rings for tile in hand for n in tile]
    state.action_tiles[: len(position.action_tiles)] = list(map(_tile_named, position.action_tiles))
    board.count_bees(state, rules)
    board.clear_board(state, rules)
    for placed in _from_the_bottom(position):
        tile = _tile_named(placed.tile, first_tile(rules, placed.colour))
        board.lay_tile(state, rules, tile, placed.rotation, cell_at(placed.anchor))
    board.find_lowest_fits(state, rules)
    state.round_number, state.passes = position.round, position.passes
    chosen, rotation = position.chosen_tile, position.chosen_rotation
    state.chosen_tile = UNCHOSEN if chosen is None else _tile_named(chosen, first_tile(rules, state.player))
    state.chosen_rotation = UNCHOSEN if rotation is None else rotation
