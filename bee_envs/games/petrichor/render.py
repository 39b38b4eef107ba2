"""The SVG picture of Petrichor. Pieces carry their owner's number, and crops and weathers their names."""

from collections.abc import Mapping, Sequence
from typing import Any

from bee_envs.drawing import HIGHLIGHT, INK, MUTED, PANEL, SEAT_COLOURS, Svg
from bee_envs.engine import Scene
from bee_envs.games.petrichor import actions, captions
from bee_envs.games.petrichor.actions import CELL_NAMES, SIDE, WEATHER_NAMES
from bee_envs.games.petrichor.artwork import draw_drop, draw_icon
from bee_envs.games.petrichor.components import colours_in
from bee_envs.games.petrichor.state import HONEY_CROPS, NEUTRAL

TILE, GAP = 184, 8
BOARD_WIDTH, BOARD_HEIGHT = 290, 376
SEAT_WIDTH, SEAT_HEIGHT = 290, 140
SKY, STORM, POLLEN, SHOOT = "#e3f0f7", "#aab3c2", "#ffd23f", "#4f9a43"
GROUNDS = {"": "#e3d3ab", "sprouting": "#d9e3a6", "ripe": "#b5dc98"}
WEATHER_FILLS = dict(zip(WEATHER_NAMES, ("#e6f4fb", "#fdf0bd", "#e2f1dc", "#d6def3"), strict=True))
BUTTONS = {
    actions.ACTIONS[action].name.capitalize(): action
    for action in (*range(actions.CARD), *range(actions.COLLECT_POLLEN, actions.VOTE_FOR))
}
BUTTONS_HEIGHT = 136


def _frame(svg: Svg, width: float, height: float, fill: str, *choices: int) -> None:
    """A rounded box at the origin, with a heavy line if it can be chosen."""
    is_open = svg.is_legal(*choices)
    stroke = HIGHLIGHT if is_open else MUTED
    svg.rect(0, 0, width, height, fill, rx=8, stroke=stroke, stroke_width=3 if is_open else 0.8)


def _draw_pieces(svg: Svg, x: float, y: float, counts: Sequence[int], choices: Mapping[int, int]) -> None:
    """A drop and a count for each colour that has any, centred on (x, y). `choices` go by colour."""
    shown = [(colour, count) for colour, count in enumerate(counts) if count]
    scale = min(1, 3.4 / max(len(shown), 1))
    for place, (colour, count) in enumerate(shown):
        choice = choices.get(colour, -1)
        with (
            svg.at(x + scale * (42 * (place - len(shown) / 2) + 1), y - 15 * scale, scale),
            svg.choice(choice),
        ):
            if svg.is_legal(choice):
                _frame(svg, 40, 30, "white", choice)
            draw_drop(svg, 12, 15, colour)
            svg.text(22, 19, f"×{count}", 12 if count < 10 else 8, font_weight="bold")


def _colour_choices(scene: Scene, tile: Mapping[str, Any], key: str) -> dict[int, int]:
    """The `colour` action of each colour, if it is these drops of this tile that are being picked from."""
    view, colours = scene.view, colours_in(scene.config)
    if view["phase"] == "load":
        is_asked = (tile["crop"], key) == ("anthill", "drops")
    else:
        pile = "cloud" if view["action"] == "rain" else "drops"
        is_asked = (tile["cell"], key) == (view["target"] or view["source"], pile)
    return {
        colour: actions.COLOUR + (colour - view["player"]) % colours for colour in range(colours * is_asked)
    }


def _draw_label(svg: Svg, tile: Mapping[str, Any]) -> None:
    crop = svg.scene.config.components.crops.get(tile["crop"])
    draw_icon(svg, TILE - 17, 17, tile["crop"], 0.9)
    svg.text(8, 13, captions.crop_title(tile), 14, font_weight="bold")
    svg.text(TILE - 7, 45, tile["cell"], 11, "end", fill=MUTED)
    if crop:
        for y, line, fill in ((30, captions.needs(crop), MUTED), (45, captions.pays(crop), INK)):
            svg.text(8, y, line, min(12.5, 260 / len(line)), fill=fill)


def _draw_pollen(svg: Svg, tile: Mapping[str, Any]) -> None:
    """Along the foot: dormant pollen is round, germinated pollen a diamond, and the honey yield a hexagon."""
    y = TILE - 13
    if tile["dormant"]:
        svg.circle(15, y, 8, POLLEN, stroke=INK)
        svg.text(15, y, tile["dormant"], 12, "middle")
    if tile["crop"] in HONEY_CROPS:
        crop = svg.scene.config.components.crops[tile["crop"]]
        svg.polygon(
            [(28, y), (35, y - 8), (42, y), (35, y + 8)], SHOOT if tile["germinated"] else "white", stroke=INK
        )
        svg.text(45, y, f"{tile['germinated']}/{crop.pollen_limit}", 12)
        svg.hexagon(84, y, 9, "#e9a83a", stroke=INK)
        svg.text(84, y, crop.honey_yield, 12, "middle")
    svg.text(TILE - 8, y, captions.growth(svg.scene, tile), 12, "end", font_weight="bold")


def _draw_tile(svg: Svg, tile: Mapping[str, Any]) -> None:
    scene, view, cell = svg.scene, svg.scene.view, CELL_NAMES.index(tile["cell"])
    ground = "#a5d2f0" if tile["crop"] == "lake" else GROUNDS[captions.growth(scene, tile)]
    svg.rect(0, 0, TILE, TILE, ground, rx=8)
    svg.rect(0, 0, TILE, 60, "white", rx=8)
    svg.rect(0, 54, TILE, 52, SKY)
    _frame(svg, TILE, TILE, "none", actions.TILE + cell)
    _draw_label(svg, tile)
    _draw_pollen(svg, tile)
    if any(tile["cloud"]):
        draw_icon(svg, TILE / 2, 80, "cloud", fill=STORM if tile["thunder"] else "")
        if tile["thunder"]:
            draw_icon(svg, 15, 98, "bolt")
        _draw_pieces(svg, TILE / 2, 83, tile["cloud"], _colour_choices(scene, tile, "cloud"))
    has_ants = any(tile["carried"])
    _draw_pieces(
        svg, TILE / 2, 122 if has_ants else 132, tile["drops"], _colour_choices(scene, tile, "drops")
    )
    if has_ants:
        draw_icon(svg, 14, 150, "ant", 0.9)
        _draw_pieces(svg, TILE / 2 + 6, 148, tile["carried"], {view["player"]: actions.ANT_AT + cell})
    if view["bee"] == tile["cell"]:
        svg.bee(TILE - 17, 110, 26)
    for key, word in (("source", "from"), ("target", "to")):
        if view[key] == tile["cell"]:
            svg.rect(TILE / 2 - 22, -7, 44, 14, HIGHLIGHT, rx=7)
            svg.text(TILE / 2, 0, word, 10, "middle", fill="white")


def _draw_weather(svg: Svg, weather: int) -> None:
    view, name = svg.scene.view, WEATHER_NAMES[weather]
    choices = actions.VOTE_FOR + weather, actions.SELECT + weather
    with svg.choice(*choices):
        _frame(svg, BOARD_WIDTH, 44, WEATHER_FILLS[name], *choices)
        draw_icon(svg, 24, 22, name)
        is_selected = name in view["selected"]
        svg.text(46, 22 - 7 * is_selected, name.title(), font_weight="bold")
        svg.text(46, 31, "selected" * is_selected, 10)
        voters = [(colour, count) for colour, count in enumerate(view["votes"][name]) if count]
        for place, (colour, count) in enumerate(voters):
            svg.rect(98 + 38 * place, 14, 16, 16, SEAT_COLOURS[colour], rx=3, stroke=INK)
            svg.text(106 + 38 * place, 22, colour, 11, "middle")
            svg.text(115 + 38 * place, 24, f"×{count}", 10 if count < 10 else 8, font_weight="bold")


def _draw_board(svg: Svg) -> None:
    view = svg.scene.view
    svg.text(0, 8, captions.round_line(svg.scene), 15, font_weight="bold")
    for weather in range(len(WEATHER_NAMES)):
        with svg.at(0, 26 + 50 * weather):
            _draw_weather(svg, weather)
    svg.text(0, 238, "Dice: steps to the harvest (H)", 11, fill=MUTED)
    for place, steps in enumerate(view["dice"]):
        choices = [actions.DIE + steps - 1] * (steps > 0)
        with svg.at(36 * place, 250), svg.choice(*choices):
            _frame(svg, 31, 31, "white" if steps else GROUNDS["ripe"], *choices)
            svg.text(15.5, 15.5, steps or "H", 16, "middle", font_weight="bold")
    svg.text(0, 300, f"Deck {len(view['deck'])}. Discards:", 11, fill=MUTED)
    svg.text(0, 316, captions.discards_line(view), 12)
    svg.circle(7, 342, 6, POLLEN, stroke=INK)
    svg.text(18, 342, "dormant pollen", 10, fill=MUTED)
    svg.polygon([(116, 342), (122, 335), (128, 342), (122, 349)], SHOOT, stroke=INK)
    svg.text(133, 342, "germinated / limit", 10, fill=MUTED)
    svg.hexagon(7, 361, 7, "#e9a83a", stroke=INK)
    svg.text(18, 361, "honey yield", 10, fill=MUTED)
    svg.text(116, 361, "Numbers on pieces are owners", 10, fill=MUTED)


def _draw_hand(svg: Svg, hand: Sequence[str | None], width: float) -> None:
    step = min(36, (width - 32) / max(len(hand) - 1, 1))
    for place, card in enumerate(hand):
        choices = [actions.CARD + WEATHER_NAMES.index(card)] if card else []
        with svg.at(step * place, 0), svg.choice(*choices):
            _frame(svg, 32, 48, WEATHER_FILLS[card] if card else "#8494ad", *choices)
            if card:
                draw_icon(svg, 16, 19, card, 0.85)
                svg.text(16, 39, card, 9, "middle")


def _draw_colour(svg: Svg, colour: int, width: float) -> None:
    scene, neutral = svg.scene, svg.scene.view["neutral"]
    if colour < scene.config.players:
        svg.seat_panel(colour, width, SEAT_HEIGHT, captions.roles(scene, colour))
        with svg.at(12, 80):
            _draw_hand(svg, scene.view["hands"][colour], width - 24)
    else:
        svg.rect(0, 0, width, SEAT_HEIGHT, PANEL, rx=10)
        draw_drop(svg, 20, 19, NEUTRAL)
        svg.text(38, 19, f"Southern Winds: {neutral['points']} points", 14, font_weight="bold")
        svg.text(12, 82, f"{len(neutral['deck'])} cards to come. Flipped:", 11, fill=MUTED)
        for place, card in enumerate(neutral["discards"]):
            svg.text(12 + place % 6 * (width - 24) / 6, 96 + place // 6 * 12, card, 10)
    for line, text in enumerate(captions.holdings(scene, colour)):
        svg.text(12, 46 + 18 * line, text, 12)


def draw_svg(scene: Scene) -> str:
    """The fields, the voting board with the buttons below it, and the seats, from left to right."""
    svg, tiles, colours = Svg(scene), scene.view["tiles"], colours_in(scene.config)
    places = [divmod(CELL_NAMES.index(tile["cell"]), SIDE) for tile in tiles]
    height, width = ((max(values) + 1) * (TILE + GAP) for values in zip(*places, strict=True))
    with svg.panel(16, 44, width - GAP, height):
        for (row, column), tile in zip(places, tiles, strict=True):
            with (
                svg.at(column * (TILE + GAP), GAP + row * (TILE + GAP)),
                svg.choice(actions.TILE + row * SIDE + column),
            ):
                _draw_tile(svg, tile)
    with svg.panel(width + 24, 52, BOARD_WIDTH, BOARD_HEIGHT):
        _draw_board(svg)
    with svg.panel(width + 24, 60 + BOARD_HEIGHT, BOARD_WIDTH, BUTTONS_HEIGHT):
        svg.buttons(0, 0, BOARD_WIDTH, BUTTONS)
    left = width + BOARD_WIDTH + 40
    for colour in range(colours):
        with svg.panel(left, 52 + colour * (SEAT_HEIGHT + GAP), SEAT_WIDTH, SEAT_HEIGHT):
            _draw_colour(svg, colour, SEAT_WIDTH)
    height = max(height, BOARD_HEIGHT + BUTTONS_HEIGHT + GAP, colours * (SEAT_HEIGHT + GAP))
    return svg.finish(left + SEAT_WIDTH + 16, height + 60, "Petrichor", captions.task(scene.view))
