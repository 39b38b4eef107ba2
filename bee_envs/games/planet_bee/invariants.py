"""The form of a Planet Bee position, and what it must keep true. It need not be reachable in play."""

from collections import Counter
from typing import Annotated, Literal

from pydantic import Field, Strict

from bee_envs.engine import MAX_COUNT, Position, Schema, require, rest_of_box, unknown
from bee_envs.games.planet_bee.actions import MAX_HAND, SPECIES_NAMES
from bee_envs.games.planet_bee.components import (
    CardNumber,
    Coordinate,
    Outline,
    Pair,
    PlanetBeeConfig,
    kind_numbers,
    shape_numbers,
    spaces_of,
    species_of,
    track_length,
)
from bee_envs.games.planet_bee.state import DECK_SIZE, DECKS, FLOWER, HABITAT, WORDS
from bee_envs.placement import HEX, MAX_TILE, ROTATIONS, Cell, to_corner

FLOWERS = WORDS[FLOWER:HABITAT]

SpeciesName = Literal["sheep", "rabbit", "bird"]
Hex = Annotated[tuple[Coordinate, Coordinate, str], Strict(False)]


class Space(Schema):
    shape: str
    tile: str | None


class HeldTile(Schema):
    shape: str
    tile: str


class AnimalPosition(Schema):
    species: SpeciesName
    cells: Outline


class DomePosition(Schema):
    water: int = Field(ge=0, le=MAX_COUNT)
    oxygen: int = Field(ge=0, le=MAX_COUNT)
    hexes: list[Hex]
    bees: list[Annotated[Outline, Field(min_length=2, max_length=2)]]
    animals: list[AnimalPosition]


class PlanetBeePosition(Position):
    objectives: list[CardNumber]
    row: list[list[Space]]
    piles: dict[str, list[str] | None] | None = None
    laid: dict[str, list[str]]
    harvests: list[str] | None = None
    used_harvests: list[str]
    track: int
    harvests_due: int = Field(0, ge=0)
    passes: int = Field(0, ge=0)
    domes: list[DomePosition]
    phase: Literal["turn", "piece", "rotation", "cell", "partner", "animal"]
    hand: list[HeldTile] = Field(default_factory=list, max_length=MAX_HAND)
    piece: int | None = None
    animal: SpeciesName | None = None
    rotation: int | None = Field(None, ge=0, lt=ROTATIONS)
    flowers: list[Pair] = Field(default_factory=list, max_length=MAX_TILE)


def tile_piles(position: PlanetBeePosition, config: PlanetBeeConfig) -> dict[str, list[str]]:
    shown: list[Space | HeldTile] = [*position.hand, *(space for slot in position.row for space in slot)]
    piles = {}
    for shape in config.components.shapes:
        seen = [each.tile for each in shown if each.shape == shape.name and each.tile is not None]
        seen += position.laid.get(shape.name, [])
        given = (position.piles or {}).get(shape.name)
        piles[shape.name] = rest_of_box(f"{shape.name} tiles", shape.tiles, seen, given)
    return piles


def harvest_pile(position: PlanetBeePosition, config: PlanetBeeConfig) -> list[str]:
    return rest_of_box("harvests", config.components.harvest_tiles, position.used_harvests, position.harvests)


def _words_of(dome: DomePosition) -> dict[Cell, str]:
    return {(q, r): word for q, r, word in dome.hexes}


def _check_dome(dome: DomePosition, config: PlanetBeeConfig) -> None:
    words = _words_of(dome)
    for word in (word for word in words.values() if word not in WORDS):
        raise unknown("word", word, WORDS)
    require(len(words) == len(dome.hexes), "two hexes lie in one place")
    require(words.keys() <= spaces_of(config).keys(), "a hex lies outside the dome")
    is_joined = (0, 0) in words and HEX.is_connected(words)
    require(is_joined or not words, "a dome's hexes must be one group that covers the centre")
    for first, second in dome.bees:
        is_pair = words.get(first) in FLOWERS and words[first] == words.get(second)
        require(is_pair, "a bee must lie on two flowers of one colour")
    for animal in dome.animals:
        name, habitat = animal.species, WORDS[HABITAT + SPECIES_NAMES.index(animal.species)]
        turns = HEX.orientations(species_of(config)[name].cells, flips=False).values()
        require(
            set(to_corner(animal.cells)) in [set(to_corner(t)) for t in turns],
            f"a {name} has the wrong shape",
        )
        require(
            all(words.get(cell) == habitat for cell in animal.cells), f"a {name} must lie on {habitat} hexes"
        )
    topped = [cell for cells in dome.bees + [animal.cells for animal in dome.animals] for cell in cells]
    require(len(set(topped)) == len(topped), "a hex carries one bee or animal at most")


def _check_tiles(position: PlanetBeePosition, config: PlanetBeeConfig) -> None:
    shapes, kinds = shape_numbers(config), kind_numbers(config)
    for name in (name for name in (*position.laid, *(position.piles or ())) if name not in shapes):
        raise unknown("shape", name, shapes)
    printed = sorted([space.shape for space in slot] for slot in position.row)
    require(
        printed == sorted(config.components.development_tiles), "row must hold each Development tile once"
    )
    require(
        all((held.shape, held.tile) in kinds for held in position.hand), "a tile in hand is not in the box"
    )
    piles = tile_piles(position, config)
    for space in (space for slot in position.row for space in slot if space.tile is None):
        require(not piles[space.shape], f"a {space.shape} space in the row is empty, but its pile is not")
    on_domes = Counter(word for dome in position.domes for *_, word in dome.hexes if word != "spring")
    laid = Counter(word for tiles in position.laid.values() for tile in tiles for word in tile.split())
    require(laid == on_domes, "laid must hold the same words as the domes")


def _check_supplies(position: PlanetBeePosition, config: PlanetBeeConfig) -> None:
    box = config.components
    limits = {"spring": box.springs} | {f"{colour} bee": box.bees_per_colour for colour in FLOWERS}
    limits |= {name: species.supply for name, species in species_of(config).items()}
    used = Counter(held.tile for held in position.hand if held.shape == "spring")
    for dome in position.domes:
        words = _words_of(dome)
        used.update([*words.values(), *(f"{words[flower]} bee" for flower, _ in dome.bees)])
        used.update(animal.species for animal in dome.animals)
    if position.animal:
        used[position.animal] += 1
    for name, limit in limits.items():
        require(used[name] <= limit, f"{used[name]} {name} tiles are in use, but the box holds {limit}")


def _check_turn(position: PlanetBeePosition, config: PlanetBeeConfig) -> None:
    phase, dome = position.phase, position.domes[position.player]
    if phase in ("rotation", "cell") and position.hand:
        require(position.piece in range(len(position.hand)), "piece must be an index in hand")
        require(position.animal is None, "animals are bought once the hand is empty")
    elif phase in ("rotation", "cell"):
        require(
            position.animal and position.piece is None, f"phase {phase} needs a tile in hand or an animal"
        )
        require(dome.oxygen >= species_of(config)[str(position.animal)].cost, "the animal cannot be paid for")
    else:
        require(position.piece is None and position.animal is None, f"phase {phase} has no piece or animal")
        require(
            phase == "partner" or bool(position.hand) == (phase == "piece"),
            f"hand does not suit phase {phase}",
        )
    require((position.rotation is not None) == (phase == "cell"), "rotation is set exactly in phase cell")
    require(bool(position.flowers) == (phase == "partner"), "flowers is set exactly in phase partner")
    words = _words_of(dome)
    require(
        all(words.get(cell) in FLOWERS for cell in position.flowers), "flowers must be the mover's flowers"
    )
    require(position.ending is None or phase == "turn", "phase is turn once the game is over")


def check_position(position: PlanetBeePosition, config: PlanetBeeConfig) -> None:
    require(len(position.domes) == config.players, f"domes must have {config.players} entries")
    decks = [(card - 1) // DECK_SIZE for card in position.objectives]
    require(decks == list(range(DECKS)), "objectives must be one card from each deck, ascending")
    require(0 <= position.track < track_length(config), f"track must be from 0 to {track_length(config) - 1}")
    most = len(harvest_pile(position, config)) + 1
    require(position.harvests_due <= most, f"harvests_due stops at {most}")
    turns = position.player + (position.phase != "turn")
    require(position.passes <= turns, f"passes cannot be more than the round's {turns} turns so far")
    for dome in position.domes:
        _check_dome(dome, config)
    _check_tiles(position, config)
    _check_supplies(position, config)
    _check_turn(position, config)
