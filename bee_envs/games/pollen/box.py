"""Pollen's box as people type it in: its checks, its printed totals, its sheet and its picture."""

from collections.abc import Iterator
from typing import Any

from bee_envs.drawing import Gallery
from bee_envs.engine import BoxGuide, Checklist, Count, Game, Sheet, counted, require
from bee_envs.games.pollen.actions import FACES, VALUES
from bee_envs.games.pollen.components import PollenConfig, card_set, gifts_each
from bee_envs.games.pollen.pieces import name_drawn, piece_sets
from bee_envs.games.pollen.render import CARD_HEIGHT, CARD_WIDTH, TEAMS, draw_card, draw_flower
from bee_envs.games.pollen.state import CARD_NAMES, MAX_SET

PRINTED_FLOWERS_A_CARD = 3


def check(config: PollenConfig, checks: Checklist) -> None:
    box = config.components
    with checks.at("objectives"):
        for card, columns in enumerate(box.objectives):
            with checks.at("objectives", card):
                require(columns and columns == sorted(set(columns)), "each lists one or more columns, rising")
                require(columns not in box.objectives[:card], "no two may be alike")
    with checks.at("insect_cards", causes=["move_cards"]):
        size = sum(card_set(config))
        require(
            1 <= size <= MAX_SET, f"insect_cards and move_cards give {size} cards; a set holds 1 to {MAX_SET}"
        )
    with checks.at("gift_count", causes=["insect_cards", "move_cards"]):
        size = sum(card_set(config))
        require(
            gifts_each(config) <= size, f"gift_count is {box.gift_count}, but a set holds only {size} cards"
        )


def doubt(config: PollenConfig, checks: Checklist) -> None:
    box = config.components
    places = [*(("insect_cards", insects) for insects in range(VALUES)), ("move_cards",)]
    for place, copies in zip(places, card_set(config), strict=True):
        with checks.at(*place):
            require(copies, "they are never dealt, since there are no copies")
    for card, columns in enumerate(box.objectives):
        with checks.at("objectives", card):
            shown = counted(len(columns), "flower")
            is_usual = len(columns) == PRINTED_FLOWERS_A_CARD
            require(is_usual, f"it shows {shown}, but each printed card shows {PRINTED_FLOWERS_A_CARD}")
    for column, flower in enumerate(box.flowers):
        with checks.at("objectives"):
            require(any(column in columns for columns in box.objectives), f"no card shows the {flower}")


def name_piece(place: tuple[Any, ...], data: Any) -> str:
    match place:
        case ("insect_cards", int(insects)):
            return f"cards with {counted(insects, 'insect')}"
        case ("objectives", int(card), *_):
            return f"objective card {card + 1}"
        case ("flowers", int(column)):
            return f"the flower in column {column}"
    return ""


def counts(config: PollenConfig) -> Iterator[Count]:
    box = config.components
    yield Count("Insect cards in a set", sum(box.insect_cards), 15, "insect_cards")
    yield Count("Move cards in a set", box.move_cards, 2, "move_cards")
    yield Count("Objective cards", len(box.objectives), 10, "objectives")


def draw_svg(game: Game) -> str:
    gallery, box = Gallery(game), game.config.components
    for species, team in enumerate(TEAMS):
        gallery.heading(f"The {team}' set", "insect_cards", "move_cards")
        for face, copies in enumerate(card_set(game.config)):
            name = CARD_NAMES[species * FACES + face]
            with gallery.piece(CARD_WIDTH + 20, CARD_HEIGHT + 26, name, copies=copies), gallery.at(10, 20):
                draw_card(gallery, name)
    gallery.heading(
        f"Flowers, with room for {counted(box.side_depth, 'card')} on each side", "flowers", "side_depth"
    )
    for column, name in enumerate(box.flowers):
        with gallery.piece(CARD_WIDTH + 20, 76, name):
            draw_flower(gallery, column, 10 + CARD_WIDTH / 2, 40, 28)
    gallery.heading("Objective cards", "objectives")
    for columns in box.objectives:
        with gallery.piece(218, 56, ", ".join(box.flowers[column] for column in columns)):
            for index, column in enumerate(columns):
                draw_flower(gallery, column, 109 + 42 * (index - (len(columns) - 1) / 2), 30, 20)
    return gallery.close()


GUIDE = BoxGuide(
    check=check,
    doubt=doubt,
    name_piece=name_piece,
    counts=counts,
    sheets=[Sheet.of_counts("insect_cards", "insects", range(VALUES))],
    draw_svg=draw_svg,
    piece_sets=piece_sets,
    name_drawn=name_drawn,
)
