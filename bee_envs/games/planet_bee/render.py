"""Pictures of Planet Bee: the row, the track, the objectives, the half-made turn, and the domes."""

from typing import Any

from bee_envs.drawing import HIGHLIGHT, INK, MUTED, PANEL, Svg, headline, hex_centre, hex_grid
from bee_envs.engine import Scene, counted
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
from bee_envs.games.planet_bee.captions import (
    CARD_TITLES,
    TASKS,
    dark_left,
    harvest_caption,
    supplies,
    words_by_cell,
)
from bee_envs.games.planet_bee.components import (
    ShapeObjective,
    cards_of,
    outlines,
    spaces_of,
    species_of,
    track_length,
)
from bee_envs.games.planet_bee.events import hex_place
from bee_envs.games.planet_bee.state import COLOURS, DECK_NAMES, DECK_SIZE, FLOWER, HABITAT, PLANT, WORDS
from bee_envs.placement import COORDINATES, HEX, Cell, to_anchor

SIDE_WIDTH, SEAT_WIDTH, SEAT_HEIGHT = 452, 410, 376
#: Where the sums of a scoring go, in the corners that a dome leaves free: whether on the right, and how low.
LABEL_SPOTS = [(is_right, y) for y in (50, SEAT_HEIGHT - 14, 72) for is_right in (False, True)]
SOILS = {"d": "#8f8468", "l": "#dcd3b8"}
_MARKS = {"d": ":", "l": "."}


def _dome_lines(scene: Scene, dome: dict[str, Any]) -> list[str]:
    labels = {cell: _MARKS[mark[0]] + mark[1:] for cell, mark in spaces_of(scene.config).items()}
    labels |= {cell: word[:3].title() for cell, word in words_by_cell(dome).items()}
    for cells in dome["bees"] + [animal["cells"] for animal in dome["animals"]]:
        labels |= {(q, r): f"[{labels[q, r]}]" for q, r in cells}
    return hex_grid(labels, 6)


def _listed(tiles: list[dict[str, Any]]) -> str:
    return " + ".join(f"{each['shape']} ({each['tile'] or 'empty'})" for each in tiles)


def draw_text(scene: Scene) -> str:
    view, costs = scene.view, scene.config.components.slot_costs
    lines = [
        f"Planet Bee. {headline(scene, TASKS[view['phase']])}",
        "Objectives: " + "; ".join(f"{card} {CARD_TITLES[card - 1].lower()}" for card in view["objectives"]),
        f"Track {view['track']} of {track_length(scene.config)}. {harvest_caption(scene)}",
        "Springs, bees and animals left: " + ", ".join(f"{name} {n}" for name, n in supplies(scene).items()),
        *(
            f"Group {place + 1}, {costs[place]} water: {_listed(slot)}"
            for place, slot in enumerate(view["row"])
        ),
    ]
    turn = {
        "hand": _listed(view["hand"]) or None,
        "piece": None if view["piece"] is None else view["piece"] + 1,
        "animal": view["animal"],
        "rotation": view["rotation"],
        "flower to pair": "{},{}".format(*view["flowers"][0]) if view["flowers"] else None,
    }
    lines += [f"{name.capitalize()}: {value}" for name, value in turn.items() if value is not None]
    for seat, dome in enumerate(view["domes"]):
        points = counted(scene.scores[seat], "point")
        lines.append(f"Player {seat}: {points}; water {dome['water']}; oxygen {dome['oxygen']}")
        lines += _dome_lines(scene, dome)
    return "\n".join([*lines, ": dark, . light, w water, o oxygen; [ ] under a bee or an animal"])


def _grid(count: int, height: float) -> tuple[float, list[tuple[float, float]]]:
    """The width of `count` boxes that fill two rows of the side column, and their corners."""
    columns = (count + 1) // 2
    pitch = (SIDE_WIDTH + 8) / columns
    return pitch - 8, [(n % columns * pitch, n // columns * (height + 8)) for n in range(count)]


def _draw_row(svg: Svg) -> None:
    view, box, cells = svg.scene.view, svg.scene.config.components, outlines(svg.scene.config)
    width, corners = _grid(len(view["row"]), 146)
    for place, (slot, cost) in enumerate(zip(view["row"], box.slot_costs, strict=True)):
        height = 138 / len(slot)
        with svg.at(*corners[place]), svg.choice(actions.TAKE_GROUP + place):
            svg.rect(0, 0, width, 146, PANEL, rx=10, **svg.edge(actions.TAKE_GROUP + place))
            for index, space in enumerate(slot):
                outline = cells[space["shape"]]
                words = space["tile"].split() if space["tile"] else [None] * len(outline)
                draw_tile(svg, outline, words, (28, 5 + index * height, width - 33, height - 2), 0.8)
            svg.text(15, 132, place + 1, 11, "middle", fill=MUTED)
            draw_emblem(svg, "water", 15, 17, 0.8)
            svg.text(15, 36, cost, 14, "middle", font_weight="bold")


def _draw_track(svg: Svg) -> None:
    length = track_length(svg.scene.config)
    pitch = min(22, (SIDE_WIDTH - 90) / length)
    svg.text(0, 10, "Water track", fill=MUTED)
    for space in range(length):
        is_full, x = space < svg.scene.view["track"], 96 + pitch * space
        with svg.place("track"):
            svg.circle(
                x, 10, 0.42 * pitch, WATER if is_full else "white", stroke=INK if is_full else "#c9bfa6"
            )
    caption = harvest_caption(svg.scene)
    svg.text(0, 32, caption, min(13, 1.85 * SIDE_WIDTH / len(caption)))


def _draw_supplies(svg: Svg) -> None:
    left, species = supplies(svg.scene), species_of(svg.scene.config)
    offers = {"spring": actions.TAKE_SPRING} | {name: actions.BUY + n for n, name in enumerate(species)}
    notes = {"spring": f"+{svg.scene.config.components.income.spring} water"}
    notes |= {name: f"{animal.cost} O₂: {animal.points} pts" for name, animal in species.items()}
    notes |= {WORDS[FLOWER + colour]: f"bee × {WORDS[PLANT + colour]}" for colour in range(COLOURS)}
    width, corners = _grid(len(left), 44)
    for corner, (name, count) in zip(corners, left.items(), strict=True):
        offer = [offers[name]] if name in offers else []
        with svg.at(*corner), svg.choice(*offer):
            svg.rect(0, 0, width, 44, PANEL, rx=10, **svg.edge(*offer))
            draw_emblem(svg, name, 17, 22, 0.75)
            svg.text(36, 14, f"{count} left", 12, font_weight="bold")
            svg.text(36, 31, notes[name], 9.5, fill=MUTED)


def draw_objective(svg: Svg, number: int, width: float) -> None:
    """The card with this number, 72 high, with its corner at the origin."""
    card, word = cards_of(svg.scene.config)[number - 1], DECK_NAMES[(number - 1) // DECK_SIZE]
    svg.rect(0, 0, width, 72, PANEL, rx=10)
    svg.text(10, 20, CARD_TITLES[number - 1], 12, font_weight="bold")
    if isinstance(card, ShapeObjective):
        draw_tile(svg, card.cells, [word] * len(card.cells), (width - 58, 3, 54, 38), 0.5)
    else:
        draw_emblem(svg, word if word in WORDS else "rabbit", width - 18, 21, 0.7)
    pitch = min(26, (width - 12) / len(card.points))
    for count, points in enumerate(card.points):
        x, more = 6 + pitch * (count + 0.5), "+" * (count + 1 == len(card.points))
        svg.text(x, 46, f"{count}{more}", 9, "middle", fill=MUTED)
        svg.text(x, 60, points, min(12, 1.5 * pitch / max(len(str(points)), 2.5)), "middle")


def _draw_objectives(svg: Svg) -> None:
    width, corners = _grid(len(DECK_NAMES), 72)
    for deck, number in enumerate(svg.scene.view["objectives"]):
        with svg.at(*corners[deck]), svg.place(f"objective-{deck}"):
            draw_objective(svg, number, width)


def _chosen_piece(scene: Scene, rotation: int) -> tuple[list[Cell], list[str]]:
    """The cells of the chosen tile or animal, with the first at (0, 0), and their words."""
    view = scene.view
    if view["animal"]:
        cells = species_of(scene.config)[view["animal"]].cells
        words = [WORDS[HABITAT + actions.SPECIES_NAMES.index(view["animal"])]] * len(cells)
    else:
        held = view["hand"][view["piece"]]
        cells, words = outlines(scene.config)[held["shape"]], held["tile"].split()
    return HEX.transform(to_anchor(cells), rotation), words


def _draw_card(svg: Svg, x: float, cells: list[Cell], words: list[str], action: int, is_chosen: bool) -> None:
    with svg.choice(action):
        edge = svg.edge(action) or {"stroke": INK if is_chosen else None, "stroke_width": 2}
        svg.rect(x, 0, 70, 70, PANEL, rx=10, **edge)
        draw_tile(svg, cells, words, (x + 3, 3, 64, 64), 0.75, is_anchored=action >= actions.ROTATE)


def _draw_hand(svg: Svg) -> None:
    view = svg.scene.view
    if view["hand"] or view["animal"]:
        svg.text(0, 35, "In hand" if view["hand"] else view["animal"].capitalize(), fill=MUTED)
    for entry, held in enumerate(view["hand"]):
        cells, action = outlines(svg.scene.config)[held["shape"]], actions.CHOOSE_PIECE + entry
        _draw_card(svg, 76 * (entry + 1), cells, held["tile"].split(), action, entry == view["piece"])
    if view["rotation"] is not None:
        turned = _chosen_piece(svg.scene, view["rotation"])
        _draw_card(svg, SIDE_WIDTH - 72, *turned, actions.ROTATE + view["rotation"], True)
    svg.buttons(0, 20, SIDE_WIDTH, {"Pass": actions.PASS, "End the turn": actions.END_TURN})


def _draw_rotations(svg: Svg) -> None:
    turns = [k for k in range(len(HEX.directions)) if svg.is_legal(actions.ROTATE + k)]
    for index, k in enumerate(turns):
        _draw_card(svg, 76 * index, *_chosen_piece(svg.scene, k), actions.ROTATE + k, False)


def _draw_choices(svg: Svg) -> None:
    """On the mover's dome: a dot where the piece's first hex may go, or a ring round each partner."""
    view = svg.scene.view
    for action, (q, r) in enumerate(COORDINATES, actions.PLACE_AT):
        if svg.is_legal(action):
            offsets, words = _chosen_piece(svg.scene, view["rotation"])
            cells = [(q + dq, r + dr) for dq, dr in offsets]
            with svg.choice(action):
                x, y = hex_centre((q, r), RADIUS)
                svg.hexagon(x, y, RADIUS - 2, "white", fill_opacity=0.35, **svg.edge(action))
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


def draw_space(svg: Svg, cell: Cell, mark: str) -> None:
    """An empty space of the dome."""
    x, y = hex_centre(cell, RADIUS)
    svg.hexagon(x, y, RADIUS, SOILS[mark[0]], stroke=PANEL, stroke_width=1.5)
    if mark[1:]:
        draw_emblem(svg, "water" if mark[1] == "w" else "oxygen", x, y, 0.9)
    if cell == (0, 0):
        svg.hexagon(x, y, 0.7 * RADIUS, "none", stroke=PANEL, stroke_width=2)


def _draw_dome(svg: Svg, seat: int, spaces: dict[Cell, str]) -> None:
    dome = svg.scene.view["domes"][seat]
    words = words_by_cell(dome)
    for cell, mark in spaces.items():
        if cell not in words:
            draw_space(svg, cell, mark)
    for cell, word in words.items():
        with svg.place(hex_place(seat, cell)):
            draw_hex(svg, cell, word)
    for cells in dome["bees"]:
        draw_on_top(svg, cells, "bee")
    for animal in dome["animals"]:
        draw_on_top(svg, animal["cells"], animal["species"])


def _draw_seat(svg: Svg, seat: int) -> None:
    dome, spaces = svg.scene.view["domes"][seat], spaces_of(svg.scene.config)
    svg.seat_panel(seat, SEAT_WIDTH, SEAT_HEIGHT, f"{dark_left(svg.scene, dome)} dark left")
    for x, token in ((180, "water"), (245, "oxygen")):
        draw_emblem(svg, token, x, 19)
        svg.text(x + 14, 19, dome[token], 14, font_weight="bold")
    across, down = (
        max(map(abs, values)) + RADIUS
        for values in zip(*(hex_centre(c, RADIUS) for c in spaces), strict=True)
    )
    scale = min(1.3, (SEAT_WIDTH / 2 - 10) / across, (SEAT_HEIGHT / 2 - 22) / down)
    with svg.at(SEAT_WIDTH / 2, SEAT_HEIGHT / 2 + 15, scale):
        _draw_dome(svg, seat, spaces)
        if seat == svg.scene.view["player"]:
            _draw_choices(svg)
    for line, (is_right, y) in enumerate(LABEL_SPOTS):
        svg.label(
            f"seat-{seat}-{line}", SEAT_WIDTH - 4 if is_right else 4, y, 12, "end" if is_right else "start"
        )


def draw_svg(scene: Scene) -> str:
    svg, top = Svg(scene), 48
    for draw, height in (
        (_draw_objectives, 152),
        (_draw_track, 40),
        (_draw_row, 300),
        (_draw_supplies, 96),
        (_draw_hand, 70),
        (_draw_rotations, 70),
    ):
        with svg.panel(16, top, SIDE_WIDTH, height):
            draw(svg)
        top += height + 8
    size = svg.seat_grid(SIDE_WIDTH + 28, SEAT_WIDTH, SEAT_HEIGHT, _draw_seat)
    return svg.finish(*size, "Planet Bee", TASKS[scene.view["phase"]])
