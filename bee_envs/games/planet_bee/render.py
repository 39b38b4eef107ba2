"""The SVG picture of Planet Bee: the row, the track, the objectives, the half-made turn, and the domes."""

from typing import Any

from bee_envs.drawing import HIGHLIGHT, INK, MUTED, PANEL, Svg, hex_centre
from bee_envs.engine import Scene
from bee_envs.games.planet_bee import actions
from bee_envs.games.planet_bee.artwork import (
    RADIUS,
    WATER,
    draw_anchor,
    draw_emblem,
    draw_hex,
    draw_on_top,
    draw_tile,
)
from bee_envs.games.planet_bee.captions import CARD_TITLES, TASKS, harvest_caption, supplies, words_by_cell
from bee_envs.games.planet_bee.components import (
    ShapeObjective,
    cards_of,
    outlines,
    spaces_of,
    species_of,
    track_length,
)
from bee_envs.games.planet_bee.state import COLOURS, DECK_NAMES, FLOWER, HABITAT, PLANT, WORDS
from bee_envs.placement import HEX, Cell
from bee_envs.placement.hexboard import COORDINATES

SEAT_WIDTH, SEAT_HEIGHT = 440, 404
INNER = 2 * SEAT_WIDTH + 12
SOILS = {"d": "#8f8468", "l": "#dcd3b8"}


def _draw_row(svg: Svg) -> None:
    view, box, cells = svg.scene.view, svg.scene.config.components, outlines(svg.scene.config)
    pitch = (INNER + 8) / max(len(view["row"]), 6)
    for place, (slot, cost) in enumerate(zip(view["row"], box.slot_costs, strict=True)):
        is_offered, height = svg.is_legal(actions.TAKE_GROUP + place), 138 / len(slot)
        with svg.at(place * pitch, 0), svg.choice(actions.TAKE_GROUP + place):
            svg.rect(0, 0, pitch - 8, 170, PANEL, rx=10, stroke=HIGHLIGHT if is_offered else None)
            for index, space in enumerate(slot):
                outline = cells[space["shape"]]
                words = space["tile"].split() if space["tile"] else [None] * len(outline)
                draw_tile(svg, outline, words, (4, 6 + index * height, pitch - 16, height - 3), 0.8)
            svg.text(10, 157, place + 1, 11, fill=MUTED)
            draw_emblem(svg, "water", pitch / 2 - 14, 157, 0.8)
            svg.text(pitch / 2 - 3, 157, cost, 14, font_weight="bold")


def _draw_track(svg: Svg) -> None:
    length = track_length(svg.scene.config)
    pitch = min(22, 330 / length)
    svg.text(0, 0, "Water track", fill=MUTED)
    for space in range(length):
        is_full, x = space < svg.scene.view["track"], 96 + pitch * space
        svg.circle(x, 0, 0.42 * pitch, WATER if is_full else "white", stroke=INK if is_full else "#c9bfa6")
    svg.text(INNER, 0, harvest_caption(svg.scene), anchor="end")


def _draw_supplies(svg: Svg) -> None:
    left, species = supplies(svg.scene), species_of(svg.scene.config)
    offers = {"spring": actions.TAKE_SPRING} | {name: actions.BUY + n for n, name in enumerate(species)}
    notes = {"spring": f"+{svg.scene.config.components.income.spring} water"}
    notes |= {name: f"{animal.cost} O₂: {animal.points} pts" for name, animal in species.items()}
    notes |= {WORDS[FLOWER + colour]: f"bee × {WORDS[PLANT + colour]}" for colour in range(COLOURS)}
    pitch = (INNER + 6) / len(left)
    for index, (name, count) in enumerate(left.items()):
        offer = [offers[name]] if name in offers else []
        with svg.at(index * pitch, 0), svg.choice(*offer):
            svg.rect(0, 0, pitch - 6, 44, PANEL, rx=10, stroke=HIGHLIGHT if svg.is_legal(*offer) else None)
            draw_emblem(svg, name, 21, 22, 0.85)
            svg.text(43, 14, f"{count} left", 12, font_weight="bold")
            svg.text(43, 31, notes[name], 10, fill=MUTED)


def _draw_objectives(svg: Svg) -> None:
    cards, width = cards_of(svg.scene.config), (INNER + 8) / len(DECK_NAMES) - 8
    for deck, number in enumerate(svg.scene.view["objectives"]):
        card, word = cards[number - 1], DECK_NAMES[deck]
        with svg.at(deck * (width + 8), 0):
            svg.rect(0, 0, width, 76, PANEL, rx=10)
            svg.text(10, 20, CARD_TITLES[number - 1], 12, font_weight="bold")
            if isinstance(card, ShapeObjective):
                draw_tile(svg, card.cells, [word] * len(card.cells), (width - 58, 3, 54, 38), 0.5)
            else:
                draw_emblem(svg, word if word in WORDS else "rabbit", width - 18, 21, 0.7)
            pitch = min(26, (width - 12) / len(card.points))
            for count, points in enumerate(card.points):
                x, more = 6 + pitch * (count + 0.5), "+" * (count + 1 == len(card.points))
                svg.text(x, 48, f"{count}{more}", 9, "middle", fill=MUTED)
                svg.text(x, 63, points, min(12, 1.5 * pitch / max(len(str(points)), 2.5)), "middle")


def _chosen_piece(scene: Scene, rotation: int) -> tuple[list[Cell], list[str]]:
    """The cells of the chosen tile or animal, with the first at (0, 0), and their words."""
    view = scene.view
    if view["animal"]:
        cells = species_of(scene.config)[view["animal"]].cells
        words = [WORDS[HABITAT + actions.SPECIES_NAMES.index(view["animal"])]] * len(cells)
    else:
        held = view["hand"][view["piece"]]
        cells, words = outlines(scene.config)[held["shape"]], held["tile"].split()
    return HEX.transform([(q - cells[0][0], r - cells[0][1]) for q, r in cells], rotation), words


def _draw_card(svg: Svg, x: float, cells: list[Cell], words: list[str], action: int, is_chosen: bool) -> None:
    with svg.choice(action):
        edge = INK if is_chosen else HIGHLIGHT if svg.is_legal(action) else None
        svg.rect(x, 0, 84, 76, PANEL, rx=10, stroke=edge, stroke_width=1 + is_chosen)
        draw_tile(svg, cells, words, (x + 3, 3, 78, 70), 0.75, is_anchored=action >= actions.ROTATE)


def _draw_turn(svg: Svg) -> None:
    view = svg.scene.view
    svg.text(0, 38, "In hand" if view["hand"] else view["animal"] or "", fill=MUTED)
    for entry, held in enumerate(view["hand"]):
        cells, action = outlines(svg.scene.config)[held["shape"]], actions.CHOOSE_PIECE + entry
        _draw_card(svg, 58 + 90 * entry, cells, held["tile"].split(), action, entry == view["piece"])
    turns = [
        k for k in range(len(HEX.directions)) if svg.is_legal(actions.ROTATE + k) or k == view["rotation"]
    ]
    for index, k in enumerate(turns):
        _draw_card(
            svg, 358 + 90 * index, *_chosen_piece(svg.scene, k), actions.ROTATE + k, k == view["rotation"]
        )
    svg.button(svg.button(0, 24, "Pass", actions.PASS), 24, "End the turn", actions.END_TURN)


def _draw_choices(svg: Svg) -> None:
    """On the mover's dome: a dot where the piece's first hex may go, or a ring round each partner."""
    view = svg.scene.view
    for action, (q, r) in enumerate(COORDINATES, actions.PLACE_AT):
        if svg.is_legal(action):
            offsets, words = _chosen_piece(svg.scene, view["rotation"])
            cells = [(q + dq, r + dr) for dq, dr in offsets]
            with svg.choice(action):
                svg.hexagon(
                    *hex_centre((q, r), RADIUS), RADIUS - 2, "white", fill_opacity=0.15, stroke=HIGHLIGHT
                )
                draw_anchor(svg, (q, r))
                with svg.preview():
                    for cell, word in zip(cells, words, strict=True):
                        draw_hex(svg, cell, word)
                    if view["animal"]:
                        draw_on_top(svg, cells, view["animal"])
    for flower in view["flowers"][:1]:
        svg.hexagon(*hex_centre(flower, RADIUS), RADIUS - 1, "none", stroke=INK, stroke_width=3)
        for action, cell in enumerate(HEX.neighbours(flower), actions.PAIR):
            if svg.is_legal(action):
                with svg.choice(action):
                    x, y = hex_centre(cell, RADIUS)
                    svg.circle(x, y, RADIUS - 4, "white", fill_opacity=0.1, stroke=HIGHLIGHT, stroke_width=3)
                    with svg.preview():
                        draw_on_top(svg, [flower, cell], "bee")


def _draw_dome(svg: Svg, dome: dict[str, Any], spaces: dict[Cell, str]) -> None:
    words = words_by_cell(dome)
    for cell, mark in spaces.items():
        if cell not in words:
            x, y = hex_centre(cell, RADIUS)
            svg.hexagon(x, y, RADIUS, SOILS[mark[0]], stroke=PANEL, stroke_width=1.5)
            if mark[1:]:
                draw_emblem(svg, "water" if mark[1] == "w" else "oxygen", x, y, 0.9)
            if cell == (0, 0):
                svg.hexagon(x, y, 0.7 * RADIUS, "none", stroke=PANEL, stroke_width=2)
    for cell, word in words.items():
        draw_hex(svg, cell, word)
    for cells in dome["bees"]:
        draw_on_top(svg, cells, "bee")
    for animal in dome["animals"]:
        draw_on_top(svg, animal["cells"], animal["species"])


def _draw_seat(svg: Svg, seat: int) -> None:
    dome, spaces = svg.scene.view["domes"][seat], spaces_of(svg.scene.config)
    words = words_by_cell(dome)
    dark = sum(mark[0] == "d" and cell not in words for cell, mark in spaces.items())
    svg.seat_panel(seat, SEAT_WIDTH, SEAT_HEIGHT, f"{dark} dark left")
    for x, token in ((190, "water"), (260, "oxygen")):
        draw_emblem(svg, token, x, 19)
        svg.text(x + 14, 19, dome[token], 14, font_weight="bold")
    across, down = (
        max(map(abs, values)) + RADIUS
        for values in zip(*(hex_centre(c, RADIUS) for c in spaces), strict=True)
    )
    scale = min(1.3, (SEAT_WIDTH / 2 - 10) / across, (SEAT_HEIGHT / 2 - 26) / down)
    with svg.at(SEAT_WIDTH / 2, SEAT_HEIGHT / 2 + 15, scale):
        _draw_dome(svg, dome, spaces)
        if seat == svg.scene.view["player"]:
            _draw_choices(svg)


def draw_svg(scene: Scene) -> str:
    svg = Svg(scene)
    for top, draw in {
        48: _draw_objectives,
        144: _draw_track,
        164: _draw_row,
        342: _draw_supplies,
        394: _draw_turn,
    }.items():
        with svg.at(16, top):
            draw(svg)
    for seat in range(scene.config.players):
        with svg.at(16 + seat % 2 * (SEAT_WIDTH + 12), 480 + seat // 2 * (SEAT_HEIGHT + 12)):
            _draw_seat(svg, seat)
    height = 484 + (scene.config.players + 1) // 2 * (SEAT_HEIGHT + 12)
    return svg.finish(INNER + 32, height, "Planet Bee", TASKS[scene.view["phase"]])
