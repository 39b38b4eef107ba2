"""Pictures of Pollen, from the viewer's side. Bees have a B in a circle, and Bumblebees a U in a square."""

import contextlib
import math
import textwrap
from collections.abc import Iterator
from typing import Any

from bee_envs.drawing import INK, MUTED, PANEL, PAPER, SEAT_COLOURS, Svg, headline
from bee_envs.engine import Scene, counted
from bee_envs.games.pollen import actions
from bee_envs.games.pollen.actions import COLUMNS, FACES, MAX_DEPTH, MOVE, STEPS, VALUES
from bee_envs.games.pollen.cards import card_of
from bee_envs.games.pollen.events import slot_place
from bee_envs.games.pollen.state import CARD_NAMES, SEATS

TEAMS = ("Bees", "Bumblebees")
LETTERS = "BU"
#: Each column's flower: its colour and its number of petals.
BLOSSOMS = (("#f7dc4d", 12), ("#b9d98a", 4), ("#c3aee6", 6), ("#f3b1d2", 3), ("#ee7a55", 5))
MEADOW, CARD_BACK = "#dfeccb", "#6f6553"
CARD_WIDTH, CARD_HEIGHT = 88, 60
COLUMN_STEP, ROW_STEP, FLOWER_ROW = 100, 68, 92
BOARD_WIDTH, SEAT_WIDTH, SEAT_HEIGHT = COLUMNS * COLUMN_STEP + 12, 336, 242

Laid = dict[str, Any]


def _task(scene: Scene) -> str:
    view = scene.view
    if view["phase"] == "give":
        left = scene.config.components.gift_count - len(view["gifts"][view["player"]])
        return f"give a card ({left} left)"
    return "spend a Move card" if view["phase"] == "spend" else f"act ({view['action_points']} AP)"


def _title(scene: Scene) -> str:
    return f"Pollen, round {scene.view['round']} of {scene.config.options.rounds}"


def _split(name: str) -> tuple[int, int]:
    """A card's species and face."""
    return divmod(CARD_NAMES.index(name), FACES)


def _label(name: str | None) -> str:
    if name is None:
        return "??"
    species, face = _split(name)
    return f"{LETTERS[species]}{'m' if face == MOVE else face}"


def _listed(names: list[str | None]) -> str:
    return " ".join(map(_label, names)) or "none"


def _side(scene: Scene, owner: int) -> dict[int, Laid]:
    """The cards on one side, by slot."""
    return {c["column"] * MAX_DEPTH + c["depth"]: c for c in scene.view["board"] if c["side"] == owner}


def _notes(scene: Scene, player: int) -> list[str]:
    """What is known of a seat beyond its hand and deck."""
    view, flowers = scene.view, scene.config.components.flowers
    objective, notes = view["objectives"][player], []
    if objective != []:
        notes.append(f"Objective: {', '.join(flowers[c] for c in objective) if objective else 'secret'}")
    notes.append(f"Discards: {_listed(view['discards'][player])}")
    if gifts := view["gifts"][player]:
        notes.append(f"Gave: {_listed(gifts) if all(gifts) else f'{len(gifts)} unseen'}")
    if view["known"][player]:
        notes.append(f"Known to hold: {', '.join(view['known'][player])}")
    return notes + ["Has shown the hand, and is out"] * view["hand_shown"][player]


def _text_side(scene: Scene, owner: int) -> list[str]:
    side, rows = _side(scene, owner), []
    for depth in range(scene.config.components.side_depth):
        cards = [side.get(column * MAX_DEPTH + depth) for column in range(COLUMNS)]
        labels = [("[{}]" if c["face_down"] else "{}").format(_label(c["card"])) if c else "." for c in cards]
        rows.append(f"{depth:>2} {''.join(label.center(13) for label in labels)}".rstrip())
    return rows


def _text_seat(scene: Scene, player: int) -> list[str]:
    hand, deck = scene.view["hands"][player], scene.view["decks"][player]
    heading = f"Player {player}, {TEAMS[player]}: {counted(scene.scores[player], 'point')}"
    return [f"{heading}; hand {_listed(hand)}; deck {len(deck)}", "  " + ". ".join(_notes(scene, player))]


def draw_text(scene: Scene) -> str:
    near, far = scene.viewer, 1 - scene.viewer
    flowers = (f"{c} {name[:10]}".center(13) for c, name in enumerate(scene.config.components.flowers))
    return "\n".join(
        [
            f"{_title(scene)}. {headline(scene, _task(scene))}",
            *_text_seat(scene, far),
            *reversed(_text_side(scene, far)),
            f"   {''.join(flowers)}".rstrip(),
            *_text_side(scene, near),
            *_text_seat(scene, near),
            "B bee, U bumblebee, m Move card, [] face down, ?? unseen",
        ]
    )


def _draw_back(svg: Svg) -> None:
    svg.rect(0, 0, CARD_WIDTH, CARD_HEIGHT, CARD_BACK, rx=7, stroke=INK)
    for x, y in ((-22, 0), (22, 0), (-11, -17), (11, -17), (-11, 17), (11, 17), (0, 0)):
        svg.hexagon(CARD_WIDTH / 2 + x, CARD_HEIGHT / 2 + y, 10.5, "#8a7f69")
    svg.text(CARD_WIDTH / 2, CARD_HEIGHT / 2, "?", 16, "middle", fill="white", font_weight="bold")


def draw_card(svg: Svg, name: str | None, face_down: bool = False) -> None:
    """A card with its corner at the origin. One that only its owner sees has a dark frame."""
    if name is None:
        _draw_back(svg)
        return
    species, face = _split(name)
    svg.rect(
        0, 0, CARD_WIDTH, CARD_HEIGHT, CARD_BACK if face_down else SEAT_COLOURS[species], rx=7, stroke=INK
    )
    if face_down:
        svg.rect(4, 4, CARD_WIDTH - 8, CARD_HEIGHT - 17, SEAT_COLOURS[species], rx=4)
        svg.text(CARD_WIDTH / 2, CARD_HEIGHT - 7, "face down", 9, "middle", fill="white")
    with svg.at(0, 0 if face_down else 6):
        svg.rect(6, 9, 32, 30, "white", rx=3 if species else 15, stroke=INK)
        svg.text(22, 24, _label(name), 15, "middle", font_weight="bold")
        if face == MOVE:
            arrows = "M47 24H79M53 18L47 24L53 30M73 18L79 24L73 30"
            svg.add("path", d=arrows, fill="none", stroke=INK, stroke_width=3, stroke_linecap="round")
            return
        spots = ((62, 25), (50, 14), (74, 37), (74, 14), (50, 37))
        for x, y in spots[1 - face % 2 :][:face]:
            svg.bee(x, y, 15)


def draw_flower(svg: Svg, column: int, x: float, y: float, radius: float) -> None:
    fill, petals = BLOSSOMS[column]
    with svg.at(x, y, radius / 24):
        for petal in range(petals):
            turn, width = f"rotate({360 * petal / petals:.0f})", 2 + 28 / petals
            svg.add("ellipse", cy=-13, rx=width, ry=11, fill=fill, stroke=INK, transform=turn)
        svg.circle(0, 0, 9, PAPER, stroke=INK)
        svg.text(0, 0, column, 12, "middle", font_weight="bold")


def _placements(first: int, insects: range, columns: range) -> list[int]:
    return [first + insect * COLUMNS + column for insect in insects for column in columns]


def _slot_actions(side: dict[int, Laid], slot: int, is_near: bool) -> list[int]:
    """Moves of the card in this slot or into it, its reveal, and the placements that would land here."""
    first = actions.MOVE_NEAR if is_near else actions.MOVE_FAR
    found = [first + k for k, step in enumerate(STEPS) if step[slot not in side] == slot]
    column = slot // MAX_DEPTH
    if slot in side:
        return found + [actions.REVEAL + slot] * (not is_near)
    if all(nearer in side for nearer in range(column * MAX_DEPTH, slot)):
        for block in (actions.PLACE_NEAR, actions.PLACE_FACE_DOWN) if is_near else (actions.PLACE_FAR,):
            found += _placements(block, range(2 * VALUES), range(column, column + 1))
    return found


@contextlib.contextmanager
def _card_choice(svg: Svg, choices: list[int]) -> Iterator[None]:
    """A card or a slot at the origin, outlined if any of its `choices` is legal."""
    with svg.choice(*choices):
        yield
        if svg.is_legal(*choices):
            svg.rect(-1, -1, CARD_WIDTH + 2, CARD_HEIGHT + 2, "none", rx=8, **svg.edge(*choices))


def _draw_side(svg: Svg, owner: int) -> None:
    """From the middle of the flower row."""
    scene = svg.scene
    side, is_near = _side(scene, owner), owner == scene.viewer
    for column in range(COLUMNS):
        for depth in range(scene.config.components.side_depth):
            slot, away = column * MAX_DEPTH + depth, FLOWER_ROW / 2 + depth * ROW_STEP + 6
            x, y = 12 + column * COLUMN_STEP, away if is_near else -away - CARD_HEIGHT
            with (
                svg.at(x, y),
                svg.place(slot_place(owner, slot)),
                _card_choice(svg, _slot_actions(side, slot, is_near)),
            ):
                if slot in side:
                    draw_card(svg, side[slot]["card"], side[slot]["face_down"])
                    continue
                svg.rect(0, 0, CARD_WIDTH, CARD_HEIGHT, PAPER, rx=7, stroke=MUTED, stroke_dasharray="3 4")
                svg.text(CARD_WIDTH / 2, CARD_HEIGHT / 2, f"{column},{depth}", 11, "middle", fill=MUTED)


def _draw_flowers(svg: Svg) -> None:
    """A star marks an objective, on its owner's side."""
    scene = svg.scene
    svg.rect(0, -FLOWER_ROW / 2, BOARD_WIDTH, FLOWER_ROW, MEADOW)
    for column, name in enumerate(scene.config.components.flowers):
        x = 12 + column * COLUMN_STEP + CARD_WIDTH / 2
        with svg.place(f"flower-{column}"):
            draw_flower(svg, column, x, -9, 28)
            svg.text(x, 33, name, min(12, 150 / len(name)), "middle")
        svg.label(f"flower-{column}-totals", x, -9, 11)
        for player, objective in enumerate(scene.view["objectives"]):
            if column in (objective or ()):
                _draw_star(svg, x + 34, 14 if player == scene.viewer else -32, SEAT_COLOURS[player])
        svg.label(f"flower-{column}", x - 6, 14, 11)


def _draw_star(svg: Svg, x: float, y: float, fill: str) -> None:
    corners = ((math.pi * corner / 5, 5 if corner % 2 else 11) for corner in range(10))
    svg.polygon(((x + r * math.sin(a), y - r * math.cos(a)) for a, r in corners), fill, stroke=INK)


def _card_actions(scene: Scene, name: str) -> list[int]:
    """What the viewer can do with a card of its own hand or set."""
    species, face = _split(name)
    foreign = species != scene.viewer
    found = [] if foreign else [actions.DISCARD + face, actions.GIVE + face]
    if face == MOVE:
        return [*found, actions.SPEND + foreign]
    insect = face + VALUES * foreign
    for block in (actions.PLACE_NEAR, actions.PLACE_FACE_DOWN, actions.PLACE_FAR):
        found += _placements(block, range(insect, insect + 1), range(COLUMNS))
    return found


def _draw_hand(svg: Svg, player: int) -> None:
    """The hand; or, while the viewer is choosing gifts, what is left of its set."""
    scene = svg.scene
    view, box = scene.view, scene.config.components
    cards, copies = view["hands"][player], {}
    if view["phase"] == "give" and player == scene.viewer:
        for face, count in enumerate([*box.insect_cards, box.move_cards]):
            name = CARD_NAMES[card_of(player, face)]
            copies[name] = count - view["gifts"][player].count(name)
        cards = [name for name in copies if copies[name]]
    scale = 1 if len(cards) <= 3 else 0.6
    with svg.at(14, 42, scale):
        for index, name in enumerate(cards):
            with svg.at(index % 5 * (CARD_WIDTH + 14), index // 5 * (CARD_HEIGHT + 8)):
                with _card_choice(svg, _card_actions(scene, name) if player == scene.viewer else []):
                    draw_card(svg, name)
                if name in copies:
                    svg.circle(CARD_WIDTH - 2, 6, 14, PAPER, stroke=INK)
                    svg.text(CARD_WIDTH - 2, 6, f"×{copies[name]}", 14, "middle")


def _draw_seat(svg: Svg, player: int) -> None:
    scene = svg.scene
    note = f"{TEAMS[player]} ({LETTERS[player]}), {len(scene.view['decks'][player])} in the deck"
    svg.seat_panel(player, SEAT_WIDTH, SEAT_HEIGHT, note)
    _draw_hand(svg, player)
    lines = [line for note in _notes(scene, player) for line in textwrap.wrap(note, 46)]
    with svg.at(14, 136, min(1, 6.5 / len(lines))):
        for index, line in enumerate(lines):
            svg.text(0, 17 * index, line, 12)


def draw_svg(scene: Scene) -> str:
    svg, half = Svg(scene), FLOWER_ROW / 2 + MAX_DEPTH * ROW_STEP + 10
    reach = half - (MAX_DEPTH - scene.config.components.side_depth) * ROW_STEP
    with svg.panel(BOARD_WIDTH + 28, 48, SEAT_WIDTH, SEAT_HEIGHT):
        _draw_seat(svg, 1 - scene.viewer)
    with svg.panel(16, 48 + half - reach, BOARD_WIDTH, 2 * reach), svg.at(0, reach):
        svg.rect(0, -reach, BOARD_WIDTH, 2 * reach, PANEL, rx=10)
        _draw_flowers(svg)
        for player in range(SEATS):
            _draw_side(svg, player)
    with svg.panel(BOARD_WIDTH + 28, 34 + half, SEAT_WIDTH, 28):
        svg.buttons(0, 0, SEAT_WIDTH, {"Pass": actions.PASS, "Show the hand": actions.SHOW_HAND})
    with svg.panel(BOARD_WIDTH + 28, 48 + 2 * half - SEAT_HEIGHT, SEAT_WIDTH, SEAT_HEIGHT):
        _draw_seat(svg, scene.viewer)
    return svg.finish(BOARD_WIDTH + SEAT_WIDTH + 44, 64 + 2 * half, _title(scene), _task(scene))
