"""Pictures of Radioactive Bees. Each colour has its own letter, and every top hex shows its height."""

import functools
import math
from typing import Any, NamedTuple

from bee_envs.drawing import (
    HIGHLIGHT,
    INK,
    MUTED,
    SEAT_COLOURS,
    Svg,
    fit_hexes,
    headline,
    hex_centre,
    hex_grid,
)
from bee_envs.engine import Scene, counted
from bee_envs.games.radioactive_bees import actions
from bee_envs.games.radioactive_bees.components import board_cells, parts_with_bees, turned_cells
from bee_envs.games.radioactive_bees.events import cell_place
from bee_envs.games.radioactive_bees.position import shape_named
from bee_envs.games.radioactive_bees.state import LETTERS, SHAPES
from bee_envs.placement import COORDINATES, HEX, Cell

WAX, SIDE, GLOW, ACTION_FILL = "#efe3c0", "#6d6250", "#d9f25a", "#f7f7f7"
RADIUS = 40
#: How far a layer rises, and how far a whole stack may, so that it hides little of the row behind.
LIFT, MOST_LIFT = 5, 22
BOARD_SIZE = 510
CARD_WIDTH, CARD_HEIGHT, CARDS_A_ROW = 76, 64, 7
PANEL_WIDTH = CARDS_A_ROW * CARD_WIDTH + 16
LEGEND = "A to D: colour. ▲: height. A circle round a bee is one ring; Q is a queen."


class Tile(NamedTuple):
    colour: int
    name: int | str  # its number within the colour, or an action tile's name
    hexes: dict[Cell, int | None]  # the level of the bee on each, if there is one


def _tile(scene: Scene, colour: int, name: int | str, rotation: int = 0, anchor: Cell = (0, 0)) -> Tile:
    shape = shape_named(scene.config, name)
    rings = [] if isinstance(name, str) else scene.view["rings"][colour][name]
    levels = dict(zip(parts_with_bees(scene.config, shape), rings, strict=True))
    cells = turned_cells(scene.config, shape, rotation, anchor)
    return Tile(colour, name, {cell: levels.get(part) for part, cell in enumerate(cells)})


def _stack(scene: Scene) -> list[tuple[int, Tile]]:
    """Each placed tile with its layer, from the bottom."""
    return [
        (
            placed["layer"],
            _tile(scene, placed["colour"], placed["tile"], placed["rotation"], placed["anchor"]),
        )
        for placed in scene.view["board"]
    ]


def _tops(scene: Scene) -> dict[Cell, tuple[int, Tile]]:
    return {cell: (layer, tile) for layer, tile in _stack(scene) for cell in tile.hexes}


def _chosen(scene: Scene, rotation: int, anchor: Cell = (0, 0)) -> Tile:
    view, colour, name = scene.view, scene.view["player"], scene.view["chosen_tile"]
    if scene.config.players == 1:
        colour, name = divmod(name, len(view["rings"][0]))
    return _tile(scene, colour, name, rotation, anchor)


def _is_placed(scene: Scene, colour: int, name: int | str | None) -> bool:
    return any((placed["colour"], placed["tile"]) == (colour, name) for placed in scene.view["board"])


def _action_number(scene: Scene, colour: int, number: int) -> int:
    return number + colour * len(scene.view["rings"][0]) * (scene.config.players == 1)


def _task(view: dict[str, Any]) -> str:
    if view["chosen_tile"] is None:
        return "choose a tile"
    return "turn the tile" if view["chosen_rotation"] is None else "place the tile"


def _level_text(scene: Scene, level: int | None) -> str:
    return (
        "-" if level is None else "Q" if level == len(scene.config.components.values.covered) else str(level)
    )


def _hex_label(scene: Scene, tile: Tile, cell: Cell) -> str:
    mark = tile.name[0] if isinstance(tile.name, str) else _level_text(scene, tile.hexes[cell])
    return LETTERS[tile.colour] + mark


def _hand_text(scene: Scene, colour: int) -> list[str]:
    lines = []
    for shape, title in enumerate(SHAPES):
        entries = []
        for number, levels in enumerate(scene.view["rings"][colour]):
            if shape_named(scene.config, number) == shape:
                text = f"{_action_number(scene, colour, number)}:"
                text += "".join(_level_text(scene, level) for level in levels) or "-"
                entries.append(f"({text})" if _is_placed(scene, colour, number) else text)
        lines += [f"  {LETTERS[colour]} {title}s {' '.join(entries)}"] * bool(entries)
    return lines


def _seat_text(scene: Scene, seat: int) -> list[str]:
    view, heading = scene.view, f"Player {seat}: {counted(scene.scores[seat], 'point')}"
    if view["action_tiles"]:
        name = view["action_tiles"][seat]
        heading += f"; action tile {name or 'hidden'}{' (played)' * _is_placed(scene, seat, name)}"
    colours = range(seat, len(view["rings"]), scene.config.players)
    return [heading, *(line for colour in colours for line in _hand_text(scene, colour))]


def draw_text(scene: Scene) -> str:
    view, labels = scene.view, dict.fromkeys(board_cells(scene.config), ".")
    for cell, (layer, tile) in _tops(scene).items():
        number = "" if isinstance(tile.name, str) else f"/{_action_number(scene, tile.colour, tile.name)}"
        labels[cell] = f"{layer}{_hex_label(scene, tile, cell)}{number}"
    lines = [f"Radioactive Bees, round {view['round']}. {headline(scene, _task(view))}", *hex_grid(labels, 8)]
    if view["chosen_tile"] is not None:
        tile = _chosen(scene, view["chosen_rotation"] or 0)
        lines.append(
            f"Chosen: {view['chosen_tile']}, in rotation {view['chosen_rotation'] or 0}, anchor at 0,0"
        )
        lines += hex_grid({cell: _hex_label(scene, tile, cell) for cell in tile.hexes})
    lines += [line for seat in range(scene.config.players) for line in _seat_text(scene, seat)]
    lines.append(
        "2A1/7: height 2, colour A, a bee with 1 ring, tile 7; - no bee, Q queen, f t u d action tile"
    )
    return "\n".join(
        [*lines, "7:10 is tile 7 and the rings of its bees, in brackets while it is on the board"]
    )


def _draw_bee(svg: Svg, x: float, y: float, level: int, is_small: bool) -> None:
    """A bee within its rings. On a small tile their number stands for it."""
    text, most = _level_text(svg.scene, level), len(svg.scene.config.components.values.covered)
    if is_small and level:
        svg.circle(x, y, 28, GLOW, stroke=INK, stroke_width=3)
        svg.text(x, y, text, 42, "middle", font_weight="bold")
        return
    for ring in range(level, 0, -1):
        svg.circle(x, y, 10 + ring * 13 / max(most, 4), GLOW, stroke=INK, stroke_width=1.1)
    if text == "Q":
        svg.circle(x, y, 13, INK)
        svg.text(x, y, text, 17, "middle", fill=GLOW, font_weight="bold")
    else:
        svg.bee(x, y + 2, 50 if is_small else 20)


@functools.lru_cache(4096)
def _outline(cells: tuple[Cell, ...]) -> str:
    """The path round a tile's hexes."""
    sides = []
    for cell in cells:
        x, y = hex_centre(cell, RADIUS)
        for side, neighbour in enumerate(HEX.neighbours(cell)):
            if neighbour not in cells:
                angles = (math.radians(60 * side + turn) for turn in (-30, 30))
                ends = (f"{x + RADIUS * math.cos(a):.1f} {y + RADIUS * math.sin(a):.1f}" for a in angles)
                sides.append("M" + "L".join(ends))
    return "".join(sides)


def draw_tile(svg: Svg, tile: Tile, is_small: bool = False) -> None:
    is_action = isinstance(tile.name, str)
    fill = ACTION_FILL if is_action else SEAT_COLOURS[tile.colour]
    for cell in tile.hexes:
        svg.hexagon(*hex_centre(cell, RADIUS), RADIUS, fill, stroke=fill)
    width = 4 if is_small else 2.2
    svg.add("path", d=_outline(tuple(tile.hexes)), stroke=INK, stroke_width=width, stroke_linecap="round")
    for cell, level in tile.hexes.items():
        x, y = hex_centre(cell, RADIUS)
        if level is not None:
            _draw_bee(svg, x, y + 6 * (not is_small), level, is_small)
        elif is_action and not is_small:
            svg.text(x, y + 2, tile.name, 10.5, "middle")


def _draw_layers(svg: Svg, lift: float) -> None:
    stack, tops = _stack(svg.scene), _tops(svg.scene)
    for height in sorted({layer for layer, _ in stack}):
        tiles = [tile for layer, tile in stack if layer == height]
        for cell in (cell for tile in tiles for cell in tile.hexes):
            x, y = hex_centre(cell, RADIUS)
            svg.hexagon(x, y - lift * (height - 1), RADIUS, SIDE, stroke=INK, stroke_width=2.2)
        with svg.at(0, -lift * height):
            for tile in (tile for tile in tiles if any(tops[cell][0] == height for cell in tile.hexes)):
                showing = {
                    cell: level if tops[cell][0] == height else None for cell, level in tile.hexes.items()
                }
                draw_tile(svg, tile._replace(hexes=showing))
    for cell, (height, tile) in tops.items():
        x, y = hex_centre(cell, RADIUS)
        with svg.at(x, y - lift * height), svg.place(cell_place(cell)):
            svg.hexagon(0, 0, RADIUS - 4, "none")
            svg.text(0, -24, f"{LETTERS[tile.colour]} ▲{height}", 11, "middle", font_weight="bold")
    for cell, (height, _) in tops.items():
        x, y = hex_centre(cell, RADIUS)
        svg.label(cell_place(cell), x, y - lift * height + 24, 10)


def _draw_anchors(svg: Svg, lift: float) -> None:
    tops = _tops(svg.scene)
    for action in (action for action in svg.scene.legal if action >= actions.PLACE_AT):
        anchor = COORDINATES[action - actions.PLACE_AT]
        x, y = hex_centre(anchor, RADIUS)
        with svg.at(0, -lift * (tops[anchor][0] if anchor in tops else 0)), svg.choice(action):
            svg.hexagon(x, y, RADIUS - 4, "white", fill_opacity=0.15, stroke=HIGHLIGHT, stroke_width=4)
            with svg.preview(), svg.at(0, -lift):
                draw_tile(svg, _chosen(svg.scene, svg.scene.view["chosen_rotation"], anchor))


def _draw_board(svg: Svg) -> None:
    cells = board_cells(svg.scene.config)
    lift = min(LIFT, MOST_LIFT / max((placed["layer"] for placed in svg.scene.view["board"]), default=1))
    with svg.at(*fit_hexes(cells, RADIUS, BOARD_SIZE, BOARD_SIZE - 2 * MOST_LIFT, 1.3)):
        for cell in cells:
            x, y = hex_centre(cell, RADIUS)
            svg.hexagon(x, y, RADIUS, WAX, stroke="#cdbb8a", stroke_width=1.5)
            svg.text(x, y, f"{cell[0]},{cell[1]}", 11, "middle", fill=MUTED)
        _draw_layers(svg, lift)
        _draw_anchors(svg, lift)


def _draw_card(svg: Svg, tile: Tile, label: object, action: int, mark_anchor: bool = False) -> None:
    with svg.choice(action):
        svg.rect(3, 3, CARD_WIDTH - 6, CARD_HEIGHT - 6, "white", rx=7, fill_opacity=0.6, **svg.edge(action))
        x, y, scale = fit_hexes(tile.hexes, RADIUS, CARD_WIDTH - 12, CARD_HEIGHT - 23, 0.32)
        with svg.at(x + 6, y + 6, scale):
            draw_tile(svg, tile, is_small=True)
            if mark_anchor:
                svg.hexagon(0, 0, RADIUS - 3, "none", stroke=HIGHLIGHT, stroke_width=10)
        svg.text(CARD_WIDTH / 2, CARD_HEIGHT - 11, label, 10, "middle")


def _draw_turn(svg: Svg) -> None:
    view = svg.scene.view
    svg.button(0, 20, "Pass", actions.PASS)
    if view["chosen_tile"] is not None:
        offered = [k for k in range(actions.ROTATIONS) if svg.is_legal(actions.ROTATE + k)]
        for place, k in enumerate(offered or [view["chosen_rotation"] or 0]):
            with svg.at(place * (CARD_WIDTH + 8), 0, 1.1):
                _draw_card(svg, _chosen(svg.scene, k), f"rotation {k}", actions.ROTATE + k, mark_anchor=True)


def _cards(scene: Scene, seat: int) -> list[tuple[Tile, str, int, bool]]:
    """Each of the seat's tiles, with its label, its action, and whether it is on the board."""
    view, cards = scene.view, []
    for colour in range(seat, len(view["rings"]), scene.config.players):
        for name in range(len(view["rings"][colour])):
            number = _action_number(scene, colour, name)
            card = _tile(scene, colour, name), f"{LETTERS[colour]} {number}", actions.CHOOSE_TILE + number
            cards.append((*card, _is_placed(scene, colour, name)))
    for power in view["action_tiles"][seat : seat + 1]:
        action = actions.CHOOSE_POWER + actions.POWERS.index(power) if power else -1
        cards.append((_tile(scene, seat, "?"), power or "hidden", action, _is_placed(scene, seat, power)))
    return cards


def _seat_height(scene: Scene) -> int:
    return 40 + CARD_HEIGHT * math.ceil(len(_cards(scene, 0)) / CARDS_A_ROW)


def _draw_seat(svg: Svg, seat: int, height: int) -> None:
    cards = _cards(svg.scene, seat)
    held = sum(not card[-1] for card in cards)
    svg.seat_panel(seat, PANEL_WIDTH, height, f"{counted(held, 'tile')} in hand")
    for index, (tile, label, action, is_placed) in enumerate(cards):
        row, column = divmod(index, CARDS_A_ROW)
        with (
            svg.at(8 + column * CARD_WIDTH, 34 + row * CARD_HEIGHT),
            svg.group(opacity=0.3 if is_placed and not svg.scene.stop else None),
        ):
            _draw_card(svg, tile, label, action if seat == svg.scene.view["player"] else -1)


def draw_svg(scene: Scene) -> str:
    svg, height = Svg(scene), _seat_height(scene)
    with svg.panel(16, 48, BOARD_SIZE, BOARD_SIZE):
        with svg.at(0, MOST_LIFT):
            _draw_board(svg)
        svg.text(BOARD_SIZE / 2, BOARD_SIZE - 8, LEGEND, 12, "middle", fill=MUTED)
    with svg.panel(16, BOARD_SIZE + 52, BOARD_SIZE, 72):
        _draw_turn(svg)
    for seat in range(scene.config.players):
        with svg.panel(BOARD_SIZE + 32, 48 + seat * (height + 10), PANEL_WIDTH, height):
            _draw_seat(svg, seat, height)
    size = BOARD_SIZE + PANEL_WIDTH + 48, max(54 + scene.config.players * (height + 10), BOARD_SIZE + 136)
    return svg.finish(*size, f"Radioactive Bees, round {scene.view['round']}", _task(scene.view))
