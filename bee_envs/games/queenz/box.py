"""Queenz's box as people type it in: its checks, its printed totals, its sheets and its picture."""

from collections.abc import Iterator
from typing import Any

from bee_envs.drawing import INK, MUTED, PAPER, Gallery, colour_fills
from bee_envs.engine import BoxGuide, Checklist, Count, Game, Sheet, counted, require
from bee_envs.games.queenz.actions import BEE_COUNTS, COLOURS, LETTERS, MAX_GARDEN, token_names
from bee_envs.games.queenz.components import QueenzComponents, QueenzConfig, most_orchids_held
from bee_envs.games.queenz.pieces import name_drawn, piece_sets
from bee_envs.games.queenz.render import CELL, GRASS, draw_field, draw_token
from bee_envs.games.queenz.state import MAX_ORCHIDS, MAX_SEATS
from bee_envs.placement import PENTOMINOES

FIELD_SQUARE = 14


def check(config: QueenzConfig, checks: Checklist) -> None:
    box = config.components
    with checks.at("orchids_per_colour", causes=["supply_size", "fields_to_end", "garden_size"]):
        orchids = COLOURS * sum(box.orchids_per_colour)
        needed = max(config.players * most_orchids_held(config) + 1, box.garden_size**2)
        require(
            needed <= orchids <= MAX_ORCHIDS,
            f"orchids_per_colour gives {orchids} orchids; this game needs from {needed} to {MAX_ORCHIDS}",
        )
    with checks.at("field_copies", causes=["fields_to_end"]):
        fields = config.players * box.fields_to_end
        require(
            sum(box.field_copies) >= fields, f"field_copies must give at least {fields} fields for this game"
        )


def doubt(config: QueenzConfig, checks: Checklist) -> None:
    for shape, copies in enumerate(config.components.field_copies):
        with checks.at("field_copies", shape):
            require(copies, "it is never dealt, since it has no copies")


def name_piece(place: tuple[Any, ...], data: Any) -> str:
    match place:
        case ("field_copies", int(shape)):
            return f"field {LETTERS[shape]}"
        case ("orchids_per_colour", int(bees)):
            return f"orchids with {counted(bees, 'bee')}"
        case ("diversity_points", int(token)):
            return f"token {token + 1}"
        case ("colours", int(colour)):
            return f"colour {colour + 1}"
    return ""


def counts(config: QueenzConfig) -> Iterator[Count]:
    box = config.components
    yield Count("Orchid tokens", COLOURS * sum(box.orchids_per_colour), 125, "orchids_per_colour")
    yield Count("Black orchid tokens", box.black_orchid_tokens, 3, "black_orchid_tokens")
    yield Count("Field tiles", sum(box.field_copies), 24, "field_copies")
    yield Count("Hives", MAX_SEATS * box.hives, 12, "hives")


def _draw_boards(gallery: Gallery, box: QueenzComponents) -> None:
    gallery.heading("The garden and a player's supply", "garden_size", "supply_size")
    size = box.garden_size
    inset = 12 + (MAX_GARDEN - size) * CELL / 2
    with (
        gallery.piece(MAX_GARDEN * CELL + 24, size * CELL + 24, f"{size} × {size} spaces"),
        gallery.at(inset, 12),
    ):
        gallery.rect(0, 0, size * CELL, size * CELL, GRASS, rx=6)
        for space in range(size * size):
            gallery.circle((space % size + 0.5) * CELL, (space // size + 0.5) * CELL, 13, PAPER)
    with gallery.piece(box.supply_size * CELL + 24, CELL + 24, f"Room for {box.supply_size} orchids"):
        for space in range(box.supply_size):
            gallery.circle(12 + (space + 0.5) * CELL, 12 + CELL / 2, 20, PAPER, stroke=MUTED)


def _draw_tokens(gallery: Gallery, box: QueenzComponents) -> None:
    gallery.heading("Orchids", "orchids_per_colour", "colours", "black_orchid_tokens")
    for token, name in enumerate(token_names(box.colours)[: COLOURS * BEE_COUNTS]):
        with gallery.piece(86, 66, name, copies=box.orchids_per_colour[token % BEE_COUNTS]):
            draw_token(gallery, 43, 38, name)
    with gallery.piece(86, 66, "black", copies=box.black_orchid_tokens):
        draw_token(gallery, 43, 38, "black")

    gallery.heading(
        "Each player's hives and honey pots, and the diversified production tokens",
        "hives",
        "colours",
        "diversity_points",
    )
    with gallery.piece(86, 66, "hive", copies=box.hives):
        draw_token(gallery, 43, 38, "hive")
    for colour, fill in zip(box.colours, colour_fills(box.colours), strict=True):
        with gallery.piece(86, 66, f"{colour} pot", copies=1):
            gallery.rect(29, 22, 28, 34, fill, rx=8, stroke=INK)
    for points in box.diversity_points:
        with gallery.piece(86, 66, "points"):
            gallery.circle(43, 38, 21, PAPER, stroke=MUTED)
            gallery.text(43, 38, points, 15, "middle", font_weight="bold")


def draw_svg(game: Game) -> str:
    gallery, box = Gallery(game), game.config.components
    _draw_boards(gallery, box)
    gallery.heading(
        f"Fields, which may {'' if box.flip_fields else 'not '}be turned over", "field_copies", "flip_fields"
    )
    for (letter, cells), copies in zip(PENTOMINOES.items(), box.field_copies, strict=True):
        width, height = (FIELD_SQUARE * (max(values) + 1) for values in zip(*cells, strict=True))
        with gallery.piece(86, 92, letter, copies=copies), gallery.at(43 - width / 2, 52 - height / 2):
            draw_field(gallery, list(cells), FIELD_SQUARE)
    _draw_tokens(gallery, box)
    return gallery.close()


GUIDE = BoxGuide(
    check=check,
    doubt=doubt,
    name_piece=name_piece,
    counts=counts,
    sheets=[
        Sheet.of_counts("field_copies", "field", LETTERS),
        Sheet.of_counts("orchids_per_colour", "bees", range(BEE_COUNTS)),
    ],
    draw_svg=draw_svg,
    piece_sets=piece_sets,
    name_drawn=name_drawn,
)
