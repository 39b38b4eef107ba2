"""Petrichor's box as people type it in: its checks, its known totals, and its lists as sheets."""

from collections.abc import Iterator, Sequence
from typing import Any

from bee_envs.engine import BoxGuide, Checklist, Count, Sheet, counted, require
from bee_envs.games.petrichor import box_picture
from bee_envs.games.petrichor.actions import SIDE, WEATHER_NAMES
from bee_envs.games.petrichor.components import FIELD_NAMES, PetrichorConfig, cells_of, colours_in, layout_of
from bee_envs.games.petrichor.pieces import name_drawn, piece_sets
from bee_envs.games.petrichor.state import HONEY_CROPS, REGULAR_CROPS
from bee_envs.placement import SQUARE

#: The tiles of the field with 1 to 5 players.
PRINTED_FIELDS = (6, 7, 9, 12, 16)


def _copies(config: PetrichorConfig, crops: Sequence[str]) -> int:
    return sum(config.components.crops[crop].copies for crop in crops)


def _check_field(config: PetrichorConfig, checks: Checklist, key: str) -> None:
    layout, cells = layout_of(config), cells_of(config)
    crop_tiles = len(cells) - config.options.anthill - config.options.lake
    with checks.at(key, "shape"):
        require(len(cells) >= colours_in(config), f"{key}.shape needs a tile for each opening cloud")
        require(SQUARE.is_connected([divmod(cell, SIDE) for cell in cells]), f"{key}.shape must be connected")
    with checks.at(key, "bee", causes=[key]):
        require(layout.bee[0] * SIDE + layout.bee[1] in cells, f"{key}.bee must be on a tile")
    with checks.at(key, "honey_tiles", causes=["crops", key]):
        most = min(_copies(config, HONEY_CROPS), crop_tiles)
        require(layout.honey_tiles <= most, f"{key}.honey_tiles can be at most {most} in this game")
    with checks.at(key, causes=["crops"]):
        regular = crop_tiles - layout.honey_tiles
        require(
            _copies(config, REGULAR_CROPS) >= regular, f"{key} needs {regular} regular tiles among the crops"
        )
    with checks.at("pollen.tokens", causes=[key]):
        require(
            config.components.pollen.tokens >= crop_tiles,
            f"pollen.tokens must give one to each crop of {key}",
        )


def check(config: PetrichorConfig, checks: Checklist) -> None:
    with checks.at("clouds.count"):
        has_enough = config.components.clouds.count >= colours_in(config)
        require(has_enough, "clouds.count must give each colour an opening cloud")
    key = f"fields.{FIELD_NAMES[config.players - 1]}"
    with checks.at(key):
        _check_field(config, checks, key)


def doubt(config: PetrichorConfig, checks: Checklist) -> None:
    box = config.components
    for name, crop in box.crops.items():
        with checks.at("crops", name, "copies"):
            require(crop.copies, "it is never dealt, since it has no copies")
        with checks.at("crops", name, "pollen", causes=[f"crops.{name}"]):
            limit = crop.pollen_limit
            require(
                crop.pollen <= limit, f"it never grows, since it needs {crop.pollen} pollen and holds {limit}"
            )
    for weather, copies in enumerate(box.cards.copies):
        with checks.at("cards.copies", weather):
            require(copies, "they are never dealt, since there are no copies")
    for name, layout in box.fields.items():
        with checks.at("fields", name, "honey_tiles"):
            require(layout.honey_tiles, "no honey crop is ever dealt to this field")


def name_piece(place: tuple[Any, ...], data: Any) -> str:
    match place:
        case ("cards", "copies" | "five_player_copies", int(weather)):
            return f"{WEATHER_NAMES[weather].title()} cards"
        case ("cards", "deal", int(index)):
            return counted(index + 2, "player")
        case ("solo", "deck" | "bee_cards" as deck, int(card)):
            return f"the card {data['solo'][deck][card]!r}"
        case ("fields", _, "shape", int(row)):
            return f"row {row + 1}"
        case ("dice", "faces", int(face)):
            return f"face {face + 1}"
    return ""


def counts(config: PetrichorConfig) -> Iterator[Count]:
    """Only the expansion's totals are printed. Those of the base game are from reviews."""
    box = config.components
    yield Count("Honey tiles", _copies(config, HONEY_CROPS), 4, "crops")
    yield Count("Pollen tokens", box.pollen.tokens, 24, "pollen.tokens")
    yield Count("Ant tokens", box.ants, 6, "ants")
    yield Count("The expansion's solo cards", len(box.solo.bee_cards), 2, "solo.bee_cards")
    for players, (name, total) in enumerate(zip(FIELD_NAMES, PRINTED_FIELDS, strict=True), 1):
        tiles = "".join(box.fields[name].shape).count("#")
        yield Count(
            f"Tiles in the field for {counted(players, 'player')}", tiles, total, f"fields.{name}.shape"
        )
    yield Count("Regular tiles", _copies(config, REGULAR_CROPS), 16, "crops", "reported")
    yield Count("Action cards", sum(box.cards.copies), 40, "cards.copies", "reported")
    yield Count("Clouds", box.clouds.count, 12, "clouds.count", "reported")
    yield Count("Harvest dice", box.dice.count, 3, "dice.count", "reported")
    yield Count("Drops of a colour", box.drops, 20, "drops", "reported")
    yield Count("Vote markers of a colour", box.voting.markers, 12, "voting.markers", "reported")
    yield Count("The base game's solo cards", len(box.solo.deck), 9, "solo.deck", "reported")


GUIDE = BoxGuide(
    check=check,
    doubt=doubt,
    name_piece=name_piece,
    counts=counts,
    sheets=[Sheet.of_counts("cards.copies", "weather", WEATHER_NAMES), Sheet.of_copies("solo.deck", "card")],
    draw_svg=box_picture.draw_svg,
    piece_sets=piece_sets,
    name_drawn=name_drawn,
)
