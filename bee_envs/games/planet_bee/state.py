"""The records of Planet Bee, and their capacities.

Copies of an Ecosystem tile share one *kind*. Kinds and shapes are numbered from 1, so that 0 is an empty
space, and the spring has the last of each. Sets of hexes are bitboards: see `bee_envs.placement.hexboard`.
"""

from typing import Annotated

import numpy as np

from bee_envs.engine import Array, GameRules, GameState, Int8, Int8s, Int16, Int16s, Int32, Int64s, Record
from bee_envs.games.planet_bee.actions import ACTION_COUNT, MAX_HAND, MAX_SLOTS, SPECIES
from bee_envs.placement import AXES, CELL_COUNT, MAX_TILE, Polyhex, StoredCells

MAX_SEATS = 4
MAX_SHAPES = 8
MAX_TILES = 200
MAX_HARVESTS = 6
MAX_COLUMNS = 12

NOTHING = 0
SPRING_SHAPE = MAX_SHAPES + 1
SPRING_TILE = MAX_TILES + 1

#: What a hex can show. Plants and flowers go by colour, and habitats by species.
WORDS = (
    *("wheat", "apple", "berries"),
    *("yellow", "red", "purple"),
    *("fence", "log", "birdhouse"),
    *("tree", "puddle", "spring"),
)
PLANT, FLOWER, HABITAT, TREE, PUDDLE, SPRING = 0, 3, 6, 9, 10, 11
WORD_COUNT = len(WORDS)
COLOURS = 3
#: A hex's mark is MARK * (word + 1). Under a bee or an animal it gains a bit for each axis along which that
#: piece covers the next hex too, and is negated.
MARK = 1 << AXES

#: The objective cards, three to a deck. The rulebook numbers them from 1.
CARDS = (
    *("wheat_largest", "wheat_shape", "wheat_other_shape"),
    *("berries_chain", "berries_shape", "berries_line"),
    *("apple_groups", "apple_shape", "apple_perimeter"),
    *("animal_largest", "animal_groups", "animal_perimeter"),
)
WHEAT_LARGEST, BERRIES_CHAIN, BERRIES_LINE, APPLE_GROUPS, APPLE_PERIMETER = 0, 3, 5, 6, 8
ANIMAL_GROUPS, ANIMAL_PERIMETER = 10, 11
DECK_NAMES = ("wheat", "berries", "apple", "animal")
DECKS, DECK_SIZE, ANIMAL_DECK = len(DECK_NAMES), 3, 3
DECK_OF_PLANT = np.array([DECK_NAMES.index(plant) for plant in WORDS[:COLOURS]])
PLANT_OF_DECK = np.array([WORDS.index(plant) for plant in DECK_NAMES[:COLOURS]])

#: A harvest is a bit for animals and a bit for bees.
HARVEST_NAMES = ("", "animals", "bees", "both")
ANIMAL_HARVEST, BEE_HARVEST = 1, 2

PHASES = ("turn", "piece", "rotation", "cell", "partner", "animal")
TURN, PIECE, ROTATION, CELL, PARTNER, ANIMAL = range(len(PHASES))

SCORE_SOURCES = ("bees", "sheep", "rabbits", "birds", *(f"{deck}_objective" for deck in DECK_NAMES))
BEE_POINTS, ANIMAL_POINTS, OBJECTIVE_POINTS = 0, 1, 1 + SPECIES

ENDINGS = ("track", "dome", "stuck")
TRACK_FILLED, DOME_FILLED, STUCK = range(len(ENDINGS))
NO_ENDING = -1


class Dome(Record):
    hexes: Annotated[Int64s, WORD_COUNT, 2]  # those that show each word
    laid: StoredCells
    topped: StoredCells  # by a bee or an animal
    heads: StoredCells  # one hex of each animal, on the perimeter if it reaches that
    water: Int32
    oxygen: Int32
    marks: Annotated[Int8s, CELL_COUNT]  # by index; see MARK
    counts: Annotated[Int8s, DECKS]  # each objective's column, if the game ended now


class Slot(Record):
    """A Development tile in the row."""

    tiles: Annotated[Int16s, MAX_HAND]
    shapes: Annotated[Int8s, MAX_HAND]


class PlanetBeeState(GameState, players=MAX_SEATS, actions=ACTION_COUNT, score_sources=len(SCORE_SOURCES)):
    domes: Annotated[list[Dome], MAX_SEATS]
    row: Annotated[list[Slot], MAX_SLOTS]
    piles: Annotated[Array, np.uint8, MAX_TILES]  # each from its `pile_starts`; drawn from the end, then zero
    pile_sizes: Annotated[Int16s, MAX_SHAPES + 1]
    harvests: Annotated[Int8s, MAX_HARVESTS]  # likewise
    harvests_left: Int8
    harvests_due: Int8
    track: Int16
    passes: Int8
    objectives: Annotated[Int8s, DECKS]
    springs: Int8  # in the supply, as are the bees and animals
    bees: Annotated[Int8s, COLOURS]
    animals: Annotated[Int8s, SPECIES]
    # The half-made turn.
    phase: Int8
    chosen: Int8  # an entry of the hand or, if that is empty, a species
    rotation: Int8
    hand: Annotated[Int16s, MAX_HAND]  # empty entries last
    flowers: StoredCells  # new, and still to be looked at


class Kind(Record):
    words: Annotated[Int8s, MAX_TILE]
    shape_number: Int8
    rotations: Int8  # a bit for each one that looks new, words included


class Animal(Record):
    outline: Polyhex
    cost: Int16
    points: Int16


class Card(Record):
    outline: Polyhex  # zeroed if it shows none
    points: Annotated[Int16s, MAX_COLUMNS]
    last_column: Int8


class PlanetBeeRules(GameRules):
    spaces: StoredCells  # those that can be reached from the centre
    dark: StoredCells
    perimeter: StoredCells
    water_icons: StoredCells
    oxygen_icons: StoredCells
    shapes: Annotated[list[Polyhex], SPRING_SHAPE + 1]
    kinds: Annotated[list[Kind], SPRING_TILE + 1]
    copies: Annotated[Int16s, SPRING_TILE]  # of each kind
    pile_starts: Annotated[Int16s, MAX_SHAPES + 1]
    development_tiles: Annotated[Int8s, MAX_SLOTS, MAX_HAND]
    slot_costs: Annotated[Int16s, MAX_SLOTS]
    slots: Int8
    animals: Annotated[list[Animal], SPECIES]
    animal_supplies: Annotated[Int8s, SPECIES]
    cards: Annotated[list[Card], len(CARDS)]
    fixed_cards: Annotated[Int8s, DECKS]  # numbered from 1; 0 to draw one
    harvest_tiles: Annotated[Int8s, MAX_HARVESTS]
    harvest_count: Int8
    final_harvest: Int8
    track_length: Int16
    starting_water: Int16
    springs: Int8
    bees_per_colour: Int8
    spring_income: Int16
    water_icon_income: Int16
    oxygen_icon_income: Int16
    puddle_income: Int16
    connected_puddle_income: Int16
    tree_income: Int16
    connected_tree_income: Int16
