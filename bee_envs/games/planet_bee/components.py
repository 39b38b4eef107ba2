"""The options and components of Planet Bee, their limits, and how they become its rules record."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, Strict, field_validator

from bee_envs.engine import Config, Name, Points, Schema, require
from bee_envs.games.planet_bee.actions import MAX_HAND, MAX_SLOTS, SPECIES_NAMES
from bee_envs.games.planet_bee.state import (
    CARDS,
    COLOURS,
    DECK_SIZE,
    HARVEST_NAMES,
    MAX_COLUMNS,
    MAX_HARVESTS,
    MAX_SHAPES,
    MAX_TILES,
    SPRING_SHAPE,
    SPRING_TILE,
    WORDS,
    PlanetBeeRules,
)
from bee_envs.placement import (
    CENTRE,
    HEX,
    MAX_TILE,
    RADIUS,
    Cell,
    cells_at,
    connected_group,
    distinct_rotations,
    fill_polyhex,
    one_cell,
    read_drawing,
    store_cells,
)


def _check_outline(cells: list[Cell]) -> list[Cell]:
    require(len(set(cells)) == len(cells) and HEX.is_connected(cells), "cells must be different and joined")
    return cells


Amount = Annotated[int, Field(ge=0, le=100)]
Coordinate = Annotated[int, Strict(), Field(ge=-RADIUS, le=RADIUS)]
Pair = Annotated[tuple[Coordinate, Coordinate], Strict(False)]
Outline = Annotated[list[Pair], Field(min_length=1, max_length=MAX_TILE), AfterValidator(_check_outline)]
Side = Annotated[list[str], Field(min_length=3, max_length=2 * RADIUS + 1)]
Harvest = Literal["animals", "bees", "both"]
CardNumber = Annotated[int, Field(ge=1, le=len(CARDS))]


class PlanetBeeOptions(Schema):
    objectives: list[CardNumber] | None = Field(
        None, description="Objective cards to fix, by number, at most one a deck. The others are drawn."
    )

    @field_validator("objectives")
    @classmethod
    def _one_a_deck(cls, cards: list[int] | None) -> list[int] | None:
        decks = [(card - 1) // DECK_SIZE for card in cards or ()]
        require(len(set(decks)) == len(decks), "two of these cards are in one deck")
        return cards


class Sides(Schema):
    two_or_three_players: Side
    four_players: Side


class Shape(Schema):
    name: Name
    cells: Outline
    tiles: list[str] = Field(max_length=MAX_TILES)


class WaterTrack(Schema):
    spaces: Amount
    covered_for_three: Amount
    covered_for_two: Amount


class Income(Schema):
    spring: Amount
    water_icon: Amount
    oxygen_icon: Amount
    puddle: Amount
    connected_puddle: Amount
    tree: Amount
    connected_tree: Amount


class Species(Schema):
    supply: Amount
    cost: Amount
    points: Points
    cells: Outline


class Animals(Schema):
    sheep: Species
    rabbit: Species
    bird: Species


class Objective(Schema):
    points: list[Annotated[int, Field(ge=-1000, le=1000)]] = Field(min_length=1, max_length=MAX_COLUMNS)


class ShapeObjective(Objective):
    cells: Outline


class Objectives(Schema):
    wheat_largest: Objective
    wheat_shape: ShapeObjective
    wheat_other_shape: ShapeObjective
    berries_chain: Objective
    berries_shape: ShapeObjective
    berries_line: Objective
    apple_groups: Objective
    apple_shape: ShapeObjective
    apple_perimeter: Objective
    animal_largest: Objective
    animal_groups: Objective
    animal_perimeter: Objective


class PlanetBeeComponents(Schema):
    dome: Sides
    shapes: list[Shape] = Field(min_length=1, max_length=MAX_SHAPES)
    development_tiles: list[Annotated[list[str], Field(min_length=1, max_length=MAX_HAND)]] = Field(
        min_length=1, max_length=MAX_SLOTS
    )
    slot_costs: list[Amount]
    water_track: WaterTrack
    harvest_tiles: list[Harvest] = Field(max_length=MAX_HARVESTS)
    final_harvest: Harvest
    starting_water: Amount
    springs: Amount
    bees_per_colour: Amount
    income: Income
    animals: Animals
    objectives: Objectives


PlanetBeeConfig = Config[PlanetBeeOptions, PlanetBeeComponents]
#: An Ecosystem tile: the name of its shape, and its words.
Tile = tuple[str, str]


def spaces_of(config: PlanetBeeConfig) -> dict[Cell, str]:
    """The mark of each space on the side of the dome that is in play."""
    sides = config.components.dome
    return read_drawing(sides.four_players if config.players == 4 else sides.two_or_three_players)


def track_length(config: PlanetBeeConfig) -> int:
    track = config.components.water_track
    return track.spaces - {2: track.covered_for_two, 3: track.covered_for_three}.get(config.players, 0)


def species_of(config: PlanetBeeConfig) -> dict[str, Species]:
    return {name: getattr(config.components.animals, name) for name in SPECIES_NAMES}


def cards_of(config: PlanetBeeConfig) -> list[Objective]:
    return [getattr(config.components.objectives, name) for name in CARDS]


def outlines(config: PlanetBeeConfig) -> dict[str, list[Cell]]:
    return {shape.name: shape.cells for shape in config.components.shapes} | {"spring": [(0, 0)]}


def shape_numbers(config: PlanetBeeConfig) -> dict[str, int]:
    return {shape.name: number for number, shape in enumerate(config.components.shapes, 1)}


def kind_numbers(config: PlanetBeeConfig) -> dict[Tile, int]:
    tiles = dict.fromkeys((shape.name, words) for shape in config.components.shapes for words in shape.tiles)
    return {tile: kind for kind, tile in enumerate(tiles, 1)} | {("spring", "spring"): SPRING_TILE}


def longest_game(config: PlanetBeeConfig) -> int:
    """Every round but the last lays a tile. A turn takes 2 steps, a tile or animal 3 and a bee 1."""
    box = config.components
    tiles = sum(len(shape.tiles) for shape in box.shapes) + box.springs
    tiles = min(tiles, config.players * len(spaces_of(config)))
    animals = sum(species.supply for species in species_of(config).values())
    return 2 * config.players * (tiles + 1) + 3 * (tiles + animals) + COLOURS * box.bees_per_colour


def lowest_score(config: PlanetBeeConfig) -> int:
    worst = [min(card.points) for card in cards_of(config)]
    return sum(min(worst[first : first + DECK_SIZE]) for first in range(0, len(CARDS), DECK_SIZE))


def _fill_dome(spaces: dict[Cell, str], rules: PlanetBeeRules) -> None:
    store_cells(rules.spaces, connected_group(cells_at(spaces), one_cell(CENTRE)))
    store_cells(
        rules.perimeter, cells_at(cell for cell in spaces if set(HEX.neighbours(cell)) - spaces.keys())
    )
    for letter, field in {"d": rules.dark, "w": rules.water_icons, "o": rules.oxygen_icons}.items():
        store_cells(field, cells_at(cell for cell, mark in spaces.items() if letter in mark))


def _fill_tiles(config: PlanetBeeConfig, rules: PlanetBeeRules) -> None:
    box, cells, kinds = config.components, outlines(config), kind_numbers(config)
    numbers = shape_numbers(config) | {"spring": SPRING_SHAPE}
    for name, number in numbers.items():
        fill_polyhex(rules.shapes[number], cells[name])
    for (name, words), number in kinds.items():
        kind = rules.kinds[number]
        kind.words[: len(cells[name])] = list(map(WORDS.index, words.split()))
        kind.shape_number, kind.rotations = numbers[name], distinct_rotations(cells[name], words.split())
    for shape in box.shapes:
        rules.pile_starts[numbers[shape.name]] = rules.copies.sum()
        for words in shape.tiles:
            rules.copies[kinds[shape.name, words]] += 1
    for slot, names in enumerate(box.development_tiles):
        rules.development_tiles[slot, : len(names)] = [numbers[name] for name in names]
    rules.slots = len(box.slot_costs)
    rules.slot_costs[: rules.slots] = box.slot_costs


def _fill_scoring(config: PlanetBeeConfig, rules: PlanetBeeRules) -> None:
    box = config.components
    for index, species in enumerate(species_of(config).values()):
        animal = rules.animals[index]
        fill_polyhex(animal.outline, species.cells)
        animal.cost, animal.points, rules.animal_supplies[index] = (
            species.cost,
            species.points,
            species.supply,
        )
    for card, objective in zip(rules.cards, cards_of(config), strict=True):
        card.points[: len(objective.points)] = objective.points
        card.last_column = len(objective.points) - 1
        if isinstance(objective, ShapeObjective):
            fill_polyhex(card.outline, objective.cells)
    for number in config.options.objectives or ():
        rules.fixed_cards[(number - 1) // DECK_SIZE] = number
    rules.harvest_count = len(box.harvest_tiles)
    rules.harvest_tiles[: rules.harvest_count] = list(map(HARVEST_NAMES.index, box.harvest_tiles))
    rules.final_harvest = HARVEST_NAMES.index(box.final_harvest)


def fill_rules(config: PlanetBeeConfig, rules: PlanetBeeRules) -> None:
    box = config.components
    _fill_dome(spaces_of(config), rules)
    _fill_tiles(config, rules)
    _fill_scoring(config, rules)
    rules.track_length = track_length(config)
    rules.starting_water = box.starting_water
    rules.springs = box.springs
    rules.bees_per_colour = box.bees_per_colour
    for source, amount in box.income:
        setattr(rules, f"{source}_income", amount)
