"""Pictures of Queenz. Each colour has its own letter and its own number of petals."""

import math
from typing import Any

from bee_envs.drawing import HIGHLIGHT, INK, MUTED, PANEL, Svg, colour_fills, headline
from bee_envs.engine import Scene, counted
from bee_envs.games.queenz import actions
from bee_envs.games.queenz.actions import BEE_COUNTS, FIELD_SQUARES, LETTERS, MAX_GARDEN, ORCHIDS, OUTLINES
from bee_envs.games.queenz.components import line_spaces
from bee_envs.games.queenz.events import space_place, square_place

TASKS = {
    "gardener": "place the gardener",
    "turn": "take orchids or choose a field",
    "orient": "turn the field",
    "lay": "lay the field",
    "fill": "fill the marked square",
    "keep": "keep revealed orchids",
    "queen": "swap the queen, or not",
    "over": "",
}
GRASS, SOIL = "#cfe3b5", "#dcc79b"
CELL = 44
SIDE_WIDTH, SEAT_WIDTH, SEAT_HEIGHT = 344, 400, 344
#: A field is held by its middle square, which lands at most this far from the tableau.
REACH = 3


def _initials(scene: Scene) -> list[str]:
    """A letter for each colour, or its number where two colours begin alike."""
    letters = [colour[0].upper() for colour in scene.config.components.colours]
    return letters if len(set(letters)) == len(letters) else list("12345")


def _token(scene: Scene, name: str) -> int:
    return actions.token_names(scene.config.components.colours).index(name)


def _label(scene: Scene, name: str | None, empty: str = ".") -> str:
    if name is None or _token(scene, name) >= ORCHIDS:
        return {None: empty, "hive": "()", "blank": "--", "black": "##"}[name]
    colour, bees = divmod(_token(scene, name), BEE_COUNTS)
    return f"{_initials(scene)[colour]}{bees or ''}"


def _grid(labels: dict[tuple[int, int], str]) -> list[str]:
    width, height = (max(values) + 1 for values in zip(*labels, strict=True))
    rows = ["".join(f"{labels.get((x, y), ''):<3}" for x in range(width)) for y in range(height)]
    heading = "      " + "".join(f"{x:<3}" for x in range(width))
    return [line.rstrip() for line in (heading, *(f"  {y:>2}  {row}" for y, row in enumerate(rows)))]


def draw_text(scene: Scene) -> str:
    view, size = scene.view, scene.config.components.garden_size

    def listed(names: list[str]) -> str:
        return " ".join(_label(scene, name) for name in names) or "none"

    lines = [f"Queenz. {headline(scene, TASKS[view['phase']])}"]
    lines += _grid(
        {(x, y): _label(scene, t) for y, row in enumerate(view["garden"]) for x, t in enumerate(row)}
    )
    if view["gardener"] is not None:
        row, column = divmod(line_spaces(view["gardener"], size)[0], MAX_GARDEN)
        line = f"row {row}" if view["gardener"] // size % 2 else f"column {column}"
        lines.append(f"Gardener at {view['gardener']}, facing {line}")
    lines.append(
        f"Fields: {' '.join(view['display'])}; bag {len(view['bag'])}; pile {len(view['field_pile'])}"
    )
    if view["field"]:
        lines.append(f"Chosen field: {view['field']}")
        lines += _grid(dict.fromkeys(_outline(view["field"], view["orientation"] or 0), "[]"))
    lines += [f"{key.title()}: {listed(view[key])}" for key in ("revealed", "queens") if view[key]]
    for player, seat in enumerate(view["seats"]):
        lines.append(
            f"Player {player}: {counted(scene.scores[player], 'point')}; supply {listed(seat['supply'])}; "
            f"hives {seat['hives']}; pots {listed(seat['pots'])}; {_note(scene, player)}"
        )
        if seat["squares"]:
            lines += _grid({(x, y): _label(scene, token, "??") for x, y, token in seat["squares"]})
    return "\n".join([*lines, "A digit counts bees; () hive, -- blank, ?? unfilled, ## black orchid"])


def _outline(letter: str, orientation: int) -> list[tuple[int, int]]:
    return [(x, y) for x, y in OUTLINES[LETTERS.index(letter), orientation].tolist()]


def _note(scene: Scene, player: int) -> str:
    seat, box = scene.view["seats"][player], scene.config.components
    token = "" if seat["diversity"] is None else f", diversity {box.diversity_points[seat['diversity']]}"
    return f"{len(seat['squares']) // FIELD_SQUARES} of {box.fields_to_end} fields{token}"


def _petal_colour(scene: Scene, colour: int) -> str:
    return colour_fills(scene.config.components.colours)[colour]


def draw_token(svg: Svg, x: float, y: float, name: str) -> None:
    """A token centred on (x, y), to fit one CELL."""
    if name == "hive":
        for layer, half in enumerate((7, 12, 15, 16)):
            svg.rect(x - half, y - 15 + 7.5 * layer, 2 * half, 8, "#e9a83a", rx=4, stroke=INK)
        svg.circle(x, y + 9, 3.5, INK)
    elif name == "blank":
        svg.line(x - 8, y, x + 8, y, MUTED, stroke_width=2)
    else:
        is_black = name == "black"
        colour, bees = (2, 0) if is_black else divmod(_token(svg.scene, name), BEE_COUNTS)
        fill, petals = INK if is_black else _petal_colour(svg.scene, colour), 3 + colour
        for angle in (2 * math.pi * petal / petals for petal in range(petals)):
            svg.circle(
                x + 10.5 * math.sin(angle), y - 10.5 * math.cos(angle), 9.5 - colour * 0.9, fill, stroke=INK
            )
        svg.circle(x, y, 10, fill)
        if not is_black:
            svg.text(x, y - 2 * (bees > 0), _initials(svg.scene)[colour], 13, "middle", font_weight="bold")
        for bee in range(bees):
            svg.bee(x + 13 * (bee - (bees - 1) / 2), y + 14, 13)


def draw_field(svg: Svg, cells: list[Any], size: float, fill: str = SOIL) -> None:
    """Squares of `size`, with a heavy line round the whole."""
    inside = {(x, y) for x, y, *_ in cells}
    for x, y in sorted(inside):
        svg.rect(x * size, y * size, size, size, fill, stroke=PANEL, stroke_width=size / 40)
    for x, y in sorted(inside):
        for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            if (x + dx, y + dy) not in inside:
                ends = (x + (dx > 0), y + (dy > 0), x + (dx >= 0), y + (dy >= 0))
                svg.line(*(size * end for end in ends), stroke_width=1 + size / 40)


def _draw_garden(svg: Svg) -> None:
    view, size = svg.scene.view, svg.scene.config.components.garden_size
    line = [] if view["gardener"] is None else line_spaces(view["gardener"], size)
    svg.rect(0, 0, size * CELL, size * CELL, GRASS, rx=6)
    for row, tokens in enumerate(view["garden"]):
        for column, token in enumerate(tokens):
            space, x, y = row * MAX_GARDEN + column, (column + 0.5) * CELL, (row + 0.5) * CELL
            place = line.index(space) if space in line else None
            takes = [actions.TAKE + k for k, take in enumerate(actions.TAKES) if place in take]
            with svg.place(space_place(space)), svg.choice(*takes):
                if place is not None:
                    svg.rect(x - 21, y - 21, 42, 42, "#fffbe0", rx=6, **svg.edge(*takes))
                elif not token:
                    svg.circle(x, y, 13, "#c2d8a6")
                if token:
                    draw_token(svg, x, y, token)
    for position in range(4 * size):
        side, along = divmod(position, size)
        ahead, near, far = (along + 0.5) * CELL, -17, size * CELL + 17
        x, y = ((ahead, near), (far, ahead), (size * CELL - ahead, far), (near, size * CELL - ahead))[side]
        is_here = position == view["gardener"]
        with svg.place("gardener" if is_here else f"track-{position}"), svg.choice(actions.START + position):
            svg.circle(x, y, 13, INK if is_here else PANEL, **svg.edge(actions.START + position))
            svg.text(x, y, "G" if is_here else position, 11, "middle", fill="white" if is_here else MUTED)
    svg.add("path", d="M-20 0V-18H-6", fill="none", stroke=HIGHLIGHT, stroke_width=4, stroke_linejoin="round")
    svg.polygon([(-7, -25), (4, -18), (-7, -11)], HIGHLIGHT)


def _draw_cards(svg: Svg, cards: list[tuple[str, int, int]]) -> None:
    """Fields in rows of five, each a letter, an orientation and the action that picks it."""
    for index, (letter, orientation, action) in enumerate(cards):
        cells = _outline(letter, orientation)
        width, height = (max(values) + 1 for values in zip(*cells, strict=True))
        with svg.at(index % 5 * 70, index // 5 * 70), svg.choice(action):
            svg.rect(0, 0, 64, 64, PANEL, rx=8, **svg.edge(action))
            with svg.at(32 - 5.5 * width, 32 - 5.5 * height):
                draw_field(svg, cells, 11)
            if action < actions.ORIENT_FIELD:
                svg.text(6, 55, letter, 10, fill=MUTED)


def _draw_market(svg: Svg) -> None:
    view = svg.scene.view
    svg.text(0, 8, f"Fields ({len(view['field_pile'])} in the pile)", fill=MUTED)
    svg.text(SIDE_WIDTH, 8, f"{counted(len(view['bag']), 'orchid')} in the bag", anchor="end", fill=MUTED)
    with svg.at(0, 22):
        _draw_cards(svg, [(f, 0, actions.CHOOSE_FIELD + LETTERS.index(f)) for f in view["display"]])


def _draw_turn(svg: Svg) -> None:
    """What the mover holds in the middle of a turn."""
    view = svg.scene.view
    if view["field"]:
        svg.text(0, 8, "Chosen field", fill=MUTED)
        ways = [k for k in range(actions.ORIENTATIONS) if svg.is_legal(actions.ORIENT_FIELD + k)]
        with svg.at(0, 22):
            _draw_cards(
                svg,
                [(view["field"], k, actions.ORIENT_FIELD + k) for k in ways or [view["orientation"] or 0]],
            )
    for key, title in (("revealed", "Revealed from the bag"), ("queens", "Queen to swap")):
        if view[key]:
            svg.text(0, 8, title, fill=MUTED)
        for place, token in enumerate(view[key]):
            keeps = [actions.KEEP_REVEALED + k for k, keep in enumerate(actions.KEEPS) if place in keep]
            with svg.choice(*keeps):
                svg.rect(56 * place, 22, 50, 50, PANEL, rx=8, **svg.edge(*keeps))
                draw_token(svg, 56 * place + 25, 47, token)
    svg.buttons(
        180, 33, 160, {"Leave the queen": actions.LEAVE_QUEEN, "Leave blank": actions.FILL_WITH + ORCHIDS + 1}
    )


def _draw_places(svg: Svg) -> None:
    """A dot for each place where the chosen field may go, at the field's middle square."""
    outline = _outline(svg.scene.view["field"], svg.scene.view["orientation"])
    across, down = min(outline, key=lambda cell: sum(math.dist(cell, other) ** 2 for other in outline))
    for action in svg.scene.legal:
        x, y = actions.CORNERS[action - actions.LAY_AT]
        with svg.at(x * CELL, y * CELL), svg.choice(action):
            svg.rect(across * CELL + 2, down * CELL + 2, CELL - 4, CELL - 4, "white", rx=6, fill_opacity=0.6)
            svg.circle((across + 0.5) * CELL, (down + 0.5) * CELL, 8, HIGHLIGHT)
            with svg.preview():
                draw_field(svg, outline, CELL, "#f2b53c")


def _draw_tableau(svg: Svg, player: int) -> None:
    """While a field is being laid, the frame is the same however the field is turned."""
    squares, is_mover = svg.scene.view["seats"][player]["squares"], player == svg.scene.view["player"]
    is_laying = is_mover and svg.scene.view["phase"] == "lay" and bool(svg.scene.legal)
    if not squares and not is_laying:
        return
    cells = [square[:2] for square in squares] or [(1, 1)]
    margin = REACH * is_laying
    (left, right), (top, bottom) = ((min(v) - margin, max(v) + 1 + margin) for v in zip(*cells, strict=True))
    scale = min(1, (SEAT_WIDTH - 24) / (right - left) / CELL, (SEAT_HEIGHT - 96) / (bottom - top) / CELL)
    scored = svg.scene.stop["places"] if svg.scene.stop else []
    unfilled = next((index for index, square in enumerate(squares) if square[2] is None), None)
    with svg.at(
        SEAT_WIDTH / 2 - (left + right) / 2 * CELL * scale, 212 - (top + bottom) / 2 * CELL * scale, scale
    ):
        for first in range(0, len(squares), FIELD_SQUARES):
            draw_field(svg, squares[first : first + FIELD_SQUARES], CELL)
        for index, (x, y, token) in enumerate(squares):
            swap = [actions.SWAP + index] * is_mover
            with svg.at(x * CELL, y * CELL), svg.place(square_place(player, index)), svg.choice(*swap):
                if square_place(player, index) in scored:
                    svg.rect(3, 3, CELL - 6, CELL - 6, "#fffbe0", rx=6, stroke=HIGHLIGHT, stroke_width=3)
                else:
                    svg.rect(3, 3, CELL - 6, CELL - 6, SOIL, rx=6)
                if index == unfilled:
                    svg.rect(5, 5, CELL - 10, CELL - 10, "white", rx=6, stroke=INK, stroke_dasharray="4 3")
                    svg.text(CELL / 2, CELL / 2, "?", 18, "middle", font_weight="bold")
                if svg.is_legal(*swap):
                    svg.rect(2, 2, CELL - 4, CELL - 4, SOIL, rx=6, **svg.edge(*swap))
                if token:
                    draw_token(svg, CELL / 2, CELL / 2, token)
        for index, (x, y, _) in enumerate(squares):
            svg.label(square_place(player, index), (x + 0.5) * CELL, (y + 0.8) * CELL, 14)
        if is_laying:
            _draw_places(svg)


def _draw_seat(svg: Svg, player: int) -> None:
    scene = svg.scene
    seat, box, is_mover = scene.view["seats"][player], scene.config.components, player == scene.view["player"]
    svg.seat_panel(player, SEAT_WIDTH, SEAT_HEIGHT, _note(scene, player))
    for colour, name in enumerate(box.colours):
        has_pot, x = name in seat["pots"], 140 + 18 * colour
        svg.rect(
            x,
            10,
            15,
            18,
            _petal_colour(scene, colour) if has_pot else PANEL,
            rx=4,
            stroke=INK if has_pot else SOIL,
        )
        svg.text(x + 7.5, 19, _initials(scene)[colour] * has_pot, 10, "middle")
    pieces = seat["supply"] + [None] * (box.supply_size - len(seat["supply"])) + ["hive"] * seat["hives"]
    with svg.at(12, 38, min(1, (SEAT_WIDTH - 24) / (box.supply_size + box.hives) / CELL)):
        for index, token in enumerate(pieces):
            fill = [actions.FILL_WITH + _token(scene, token)] if token and is_mover else []
            with svg.choice(*fill):
                svg.circle(
                    (index + 0.5) * CELL,
                    CELL / 2,
                    21,
                    PANEL if token == "hive" else "#e4d9ba",
                    **svg.edge(*fill),
                )
                if token:
                    draw_token(svg, (index + 0.5) * CELL, CELL / 2, token)
    _draw_tableau(svg, player)


def draw_svg(scene: Scene) -> str:
    svg, inset = Svg(scene), (SIDE_WIDTH - scene.config.components.garden_size * CELL) / 2
    with svg.panel(16, 48, SIDE_WIDTH, SEAT_HEIGHT), svg.at(inset, inset):
        _draw_garden(svg)
    market = 22 + 70 * math.ceil(scene.config.components.display_size / 5)
    with svg.panel(16, 60 + SEAT_HEIGHT, SIDE_WIDTH, market):
        _draw_market(svg)
    with svg.panel(16, 72 + SEAT_HEIGHT + market, SIDE_WIDTH, 160):
        _draw_turn(svg)
    size = svg.seat_grid(SIDE_WIDTH + 28, SEAT_WIDTH, SEAT_HEIGHT, _draw_seat)
    title = "Queenz" if scene.view["ender"] is None or scene.view["ending"] else "Queenz: the last turns"
    return svg.finish(*size, title, TASKS[scene.view["phase"]])
