"""Pictures of Petrichor. Pieces carry their owner's number, and crops and weathers their names."""

import functools
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from bee_envs.drawing import HIGHLIGHT, INK, MUTED, PANEL, SEAT_COLOURS, Svg, headline
from bee_envs.engine import Scene, counted
from bee_envs.games.petrichor import actions, captions
from bee_envs.games.petrichor.actions import CELL_NAMES, SIDE, WEATHER_NAMES
from bee_envs.games.petrichor.artwork import draw_drop, draw_icon
from bee_envs.games.petrichor.components import colours_in
from bee_envs.games.petrichor.events.phrases import SOUTHERN_WINDS, tile_place, weather_place
from bee_envs.games.petrichor.state import HONEY_CROPS, NEUTRAL

TILE, GAP = 184, 8
SIDE_WIDTH = 412
BOARD_HEIGHT, WEATHER_HEIGHT, BUTTONS_HEIGHT = 258, 35, 68
RIVAL_HEIGHT, HAND_HEIGHT = 56, 58
SKY, STORM, POLLEN, SHOOT = "#e3f0f7", "#aab3c2", "#ffd23f", "#4f9a43"
GROUNDS = {"": "#e3d3ab", "sprouting": "#d9e3a6", "ripe": "#b5dc98"}
WEATHER_FILLS = dict(zip(WEATHER_NAMES, ("#e6f4fb", "#fdf0bd", "#e2f1dc", "#d6def3"), strict=True))
BUTTONS = {
    actions.ACTIONS[action].name.capitalize(): action
    for action in (*range(actions.CARD), *range(actions.COLLECT_POLLEN, actions.VOTE_FOR))
}


def _by_colour(counts: Sequence[int]) -> str:
    return " ".join(f"P{colour}x{count}" for colour, count in enumerate(counts) if count)


def _tile_line(scene: Scene, tile: Mapping[str, Any]) -> str:
    view, crop, cell = scene.view, scene.config.components.crops.get(tile["crop"]), tile["cell"]
    places = {"thundercloud" if tile["thunder"] else "cloud": "cloud", "ground": "drops", "ants": "carried"}
    notes = [f"{place} {_by_colour(tile[key])}" for place, key in places.items() if any(tile[key])]
    notes += [f"{tile[key]} {key}" for key in ("dormant", "germinated") if tile[key]]
    notes += [
        captions.growth(scene, tile),
        *(key for key in ("bee", "source", "target") if view[key] == cell),
    ]
    terms = f"{captions.needs(crop)}: {captions.pays(crop)}" if crop else ""
    return f"{cell} {captions.crop_title(tile):<14}{terms:<38} {'; '.join(filter(None, notes))}".rstrip()


def _colour_line(scene: Scene, colour: int) -> str:
    view = scene.view
    if colour < scene.config.players:
        name, points = f"Player {colour}", scene.scores[colour]
        cards = "hand " + (" ".join(card or "?" for card in view["hands"][colour]) or "empty")
    else:
        name, points = "Neutral (P1)", view["neutral"]["points"]
        cards = "flipped " + (", ".join(view["neutral"]["discards"]) or "nothing")
    facts = [
        counted(points, "point"),
        *captions.holdings(scene, colour),
        cards,
        captions.roles(scene, colour),
    ]
    return f"{name}: {'; '.join(filter(None, facts))}"


def draw_text(scene: Scene) -> str:
    view = scene.view
    votes = (
        f"{weather}{' (selected)' * (weather in view['selected'])} {_by_colour(markers) or '-'}"
        for weather, markers in view["votes"].items()
    )
    discards = captions.discards_line(view)
    lines = [
        f"Petrichor. {captions.round_line(scene)}. {headline(scene, captions.task(view))}",
        *(_tile_line(scene, tile) for tile in view["tiles"]),
        f"Votes: {'; '.join(votes)}",
        f"Dice: {' '.join(map(str, view['dice']))}; deck {len(view['deck'])}; discards {discards}",
        *(_colour_line(scene, colour) for colour in range(colours_in(scene.config))),
    ]
    return "\n".join([*lines, "P1x2 is two of player 1's pieces; dormant and germinated count pollen"])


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


def draw_label(svg: Svg, tile: Mapping[str, Any]) -> None:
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
    draw_label(svg, tile)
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
    svg.label(tile_place(cell), TILE / 2, 66)
    for rank in range(colours_in(scene.config)):
        svg.label(f"{tile_place(cell)}-{rank}", TILE * (0.26 + 0.48 * (rank % 2)), 66 + 21 * (rank // 2))


def _draw_weather(svg: Svg, weather: int) -> None:
    view, name = svg.scene.view, WEATHER_NAMES[weather]
    choices = actions.VOTE_FOR + weather, actions.SELECT + weather
    middle = WEATHER_HEIGHT / 2
    with svg.place(weather_place(weather)), svg.choice(*choices):
        _frame(svg, SIDE_WIDTH, WEATHER_HEIGHT, WEATHER_FILLS[name], *choices)
        draw_icon(svg, 22, middle, name)
        is_selected = name in view["selected"]
        svg.text(44, middle - 6 * is_selected, name.title(), 14, font_weight="bold")
        svg.text(44, middle + 9, "selected" * is_selected, 10)
        voters = [(colour, count) for colour, count in enumerate(view["votes"][name]) if count]
        for place, (colour, count) in enumerate(voters):
            svg.rect(98 + 42 * place, middle - 9, 18, 18, SEAT_COLOURS[colour], rx=3, stroke=INK)
            svg.text(107 + 42 * place, middle, colour, 12, "middle")
            svg.text(117 + 42 * place, middle + 2, f"×{count}", 12 if count < 10 else 9, font_weight="bold")
    svg.label(weather_place(weather), SIDE_WIDTH - 4, middle, 12, "end")


def _draw_legend(svg: Svg) -> None:
    svg.circle(7, 0, 6, POLLEN, stroke=INK)
    svg.text(18, 0, "dormant pollen", 11, fill=MUTED)
    svg.polygon([(118, 0), (124, -7), (130, 0), (124, 7)], SHOOT, stroke=INK)
    svg.text(135, 0, "germinated pollen / limit", 11, fill=MUTED)
    svg.hexagon(296, 0, 7, "#e9a83a", stroke=INK)
    svg.text(307, 0, "honey yield", 11, fill=MUTED)


def _draw_board(svg: Svg) -> None:
    """The round, the votes, the dice and the piles."""
    view = svg.scene.view
    svg.text(0, 8, captions.round_line(svg.scene), 15, font_weight="bold")
    svg.text(SIDE_WIDTH, 8, "Numbers on pieces are their owners", 11, "end", fill=MUTED)
    for weather in range(len(WEATHER_NAMES)):
        with svg.at(0, 24 + (WEATHER_HEIGHT + 4) * weather):
            _draw_weather(svg, weather)
    for place, steps in enumerate(view["dice"]):
        choices = [actions.DIE + steps - 1] * (steps > 0)
        with svg.at(38 * place, 182), svg.place("dice"), svg.choice(*choices):
            _frame(svg, 33, 33, "white" if steps else GROUNDS["ripe"], *choices)
            svg.text(16.5, 16.5, steps or "H", 16, "middle", font_weight="bold")
    for y, line in ((191, "Steps to the"), (206, "harvest (H)")):
        svg.text(38 * len(view["dice"]) + 4, y, line, 11, fill=MUTED)
    svg.text(0, 228, f"Deck {len(view['deck'])}. Discards: {captions.discards_line(view)}", 12)
    with svg.at(0, 248):
        _draw_legend(svg)


def _draw_hand(svg: Svg, hand: Sequence[str | None], width: float) -> None:
    step = min(44, (width - 40) / max(len(hand) - 1, 1))
    for place, card in enumerate(hand):
        choices = [actions.CARD + WEATHER_NAMES.index(card)] if card else []
        with svg.at(step * place, 0), svg.choice(*choices):
            _frame(svg, 40, 50, WEATHER_FILLS[card] if card else "#8494ad", *choices)
            if card:
                draw_icon(svg, 20, 19, card, 0.95)
                svg.text(20, 41, card, 11, "middle")


def _flipped(scene: Scene) -> list[str]:
    """Southern Winds' cards, in lines."""
    neutral = scene.view["neutral"]
    flipped = ", ".join(neutral["discards"]) or "none"
    return textwrap.wrap(f"{counted(len(neutral['deck']), 'card')} to come. Flipped: {flipped}", 58)


def _colour_height(scene: Scene, colour: int) -> int:
    if colour >= scene.config.players:
        return RIVAL_HEIGHT + 16 * len(_flipped(scene))
    return RIVAL_HEIGHT + HAND_HEIGHT * (colour == scene.viewer)


def _draw_colour(svg: Svg, colour: int) -> None:
    """Only the viewer's hand is laid out: of the others, there is only their size to show."""
    scene, height = svg.scene, _colour_height(svg.scene, colour)
    if colour >= scene.config.players:
        svg.rect(0, 0, SIDE_WIDTH, height, PANEL, rx=10)
        with svg.place(f"seat-{NEUTRAL}"):
            draw_drop(svg, 20, 19, NEUTRAL)
            points = svg.points(f"seat-{NEUTRAL}", scene.view["neutral"]["points"])
            svg.text(38, 19, points, 14, font_weight="bold")
        svg.text(SIDE_WIDTH - 12, 19, SOUTHERN_WINDS, 12, "end", font_weight="bold")
        for index, line in enumerate(_flipped(scene)):
            svg.text(12, RIVAL_HEIGHT + 3 + 16 * index, line, 12)
    else:
        hand = scene.view["hands"][colour]
        note = ", ".join(filter(None, [captions.roles(scene, colour), counted(len(hand), "card")]))
        svg.seat_panel(colour, SIDE_WIDTH, height, note)
        if colour == scene.viewer:
            with svg.at(12, RIVAL_HEIGHT):
                _draw_hand(svg, hand, SIDE_WIDTH - 24)
    svg.text(12, 42, ", ".join(captions.holdings(scene, colour)), 12)


def draw_svg(scene: Scene) -> str:
    """The fields on the left. On the right, the viewer's seat, the buttons, the votes and the other seats."""
    svg, tiles, colours = Svg(scene), scene.view["tiles"], colours_in(scene.config)
    places = [divmod(CELL_NAMES.index(tile["cell"]), SIDE) for tile in tiles]
    height, width = ((max(values) + 1) * (TILE + GAP) for values in zip(*places, strict=True))
    with svg.panel(16, 44, width - GAP, height):
        for (row, column), tile in zip(places, tiles, strict=True):
            with (
                svg.at(column * (TILE + GAP), GAP + row * (TILE + GAP)),
                svg.place(tile_place(row * SIDE + column)),
                svg.choice(actions.TILE + row * SIDE + column),
            ):
                _draw_tile(svg, tile)
    own, *rivals = (
        (_colour_height(scene, colour), functools.partial(_draw_colour, svg, colour))
        for colour in [*range(scene.viewer, colours), *range(scene.viewer)]
    )
    buttons = BUTTONS_HEIGHT, functools.partial(svg.buttons, 0, 2, SIDE_WIDTH, BUTTONS)
    board = BOARD_HEIGHT, functools.partial(_draw_board, svg)
    top = 44 + GAP
    for panel_height, draw in (own, buttons, board, *rivals):
        with svg.panel(width + 24, top, SIDE_WIDTH, panel_height):
            draw()
        top += panel_height + 6
    return svg.finish(
        width + SIDE_WIDTH + 40, max(height + 60, top + 10), "Petrichor", captions.task(scene.view)
    )
