"""Planet Bee as planes: each seat's dome. The hex (q, r) is at row `r + radius`, column `q + radius`.

It lists no symmetry. Each colour has objectives of its own, new flowers are paired in an order that goes by
their coordinates, and a piece that looks the same after a turn is offered in only some rotations.
"""

from collections.abc import Mapping
from itertools import product

import numpy as np

from bee_envs.engine import Array, PlaneLayout, VectorPart, each_bit, inline, jit
from bee_envs.games.planet_bee import actions
from bee_envs.games.planet_bee.actions import DIRECTIONS
from bee_envs.games.planet_bee.components import (
    PlanetBeeConfig,
    kind_numbers,
    outlines,
    spaces_of,
    track_length,
)
from bee_envs.games.planet_bee.observation import PLANE_WORDS, SHARES, PlanetBeeObservation
from bee_envs.games.planet_bee.state import (
    MARK,
    MAX_HARVESTS,
    MAX_SEATS,
    SPRING_SHAPE,
    SPRING_TILE,
    WORD_COUNT,
    WORDS,
    PlanetBeeRules,
)
from bee_envs.placement import (
    AXES,
    CELL_COUNT,
    COORDINATES,
    INDEX_OF_CELL,
    MAX_TILE,
    each_cell,
    load_cells,
    ring,
)

#: What is printed on every dome, and the mover's new flowers.
SHARED_PLANES = ("space", "dark", "perimeter", "water icon", "oxygen icon", "new flower", "next flower")
SPACE, DARK, PERIMETER, WATER_ICON, OXYGEN_ICON, NEW_FLOWER, NEXT_FLOWER, FIRST_SEAT = range(8)
#: A hex is topped by a bee or an animal, and joined to each neighbour that the same piece covers.
SEAT_PLANES = (*WORDS, "topped", *(f"joined {direction}" for direction in DIRECTIONS[:AXES]))
TOPPED, JOINED = WORD_COUNT, WORD_COUNT + 1
EACH_SEAT = len(SEAT_PLANES)
HEXES = np.array(COORDINATES)


@inline
def mark_hex(planes: Array, plane: int, index: int) -> None:
    radius = planes.shape[1] // 2
    planes[plane, HEXES[index, 1] + radius, HEXES[index, 0] + radius] = 1


@jit
def mark_cells(planes: Array, plane: int, cells: Array) -> None:
    for cell in each_cell(load_cells(cells)):
        mark_hex(planes, plane, INDEX_OF_CELL[cell])


@jit
def write_planes(view: PlanetBeeObservation, rules: PlanetBeeRules, planes: Array) -> None:
    mark_cells(planes, SPACE, rules.spaces)
    mark_cells(planes, DARK, rules.dark)
    mark_cells(planes, PERIMETER, rules.perimeter)
    mark_cells(planes, WATER_ICON, rules.water_icons)
    mark_cells(planes, OXYGEN_ICON, rules.oxygen_icons)
    for flower in range(MAX_TILE):
        index = round(view.flowers[flower, 0] * CELL_COUNT) - 1
        if index >= 0:
            mark_hex(planes, NEW_FLOWER, index)
        if view.flowers[flower, 1]:
            mark_hex(planes, NEXT_FLOWER, index)
    for place in range(rules.players):
        first = FIRST_SEAT + place * EACH_SEAT
        for index in range(CELL_COUNT):
            mark = int(view.domes[place, index] * 128)
            if mark:
                mark_hex(planes, first + abs(mark) // MARK - 1, index)
            if mark < 0:
                mark_hex(planes, first + TOPPED, index)
                for axis in each_bit(-mark % MARK):
                    mark_hex(planes, first + JOINED + axis, index)


def _tiles_vector(config: PlanetBeeConfig, at: Mapping[str, Array]) -> dict[str, VectorPart]:
    """A tile is its shape, and the word on each of its hexes."""
    box, kinds = config.components, kind_numbers(config)
    hexes = max(map(len, outlines(config).values()))
    shapes = [*range(1, len(box.shapes) + 1), SPRING_SHAPE]
    shape_flags = np.eye(SPRING_SHAPE + 1)[:, shapes]
    word_flags = np.zeros((SPRING_TILE + 1, hexes, WORD_COUNT))
    for (_, words), kind in kinds.items():
        for part, word in enumerate(words.split()):
            word_flags[kind, part, WORDS.index(word)] = 1
    tiles = [(shape.name, words) for shape in box.shapes for words in shape.tiles]
    copies = [tiles.count(tile) for tile, kind in kinds.items() if kind != SPRING_TILE]
    plane_of_word, is_negative = np.divmod(np.argsort(PLANE_WORDS.ravel()), 2)
    row = at["row_tiles"][: len(box.slot_costs)]
    return {
        "row_shapes": VectorPart.looked_up(row[..., 0], 16, shape_flags),
        "row_words": VectorPart.looked_up(row[..., 1], 256, word_flags),
        "hand_shapes": VectorPart.looked_up(at["hand_tiles"][:, 0], 16, shape_flags),
        "hand_words": VectorPart.looked_up(at["hand_tiles"][:, 1], 256, word_flags),
        "piece": VectorPart.scaled(at["piece"]),
        "piece_shape": VectorPart.scaled(at["piece_shape"][np.array(shapes) - 1]),
        "piece_words": VectorPart.scaled(at["piece_words"][:hexes, plane_of_word], 1 - 2 * is_negative),
        "piles": VectorPart.scaled(at["piles"][: len(copies)], 1 / SHARES[copies]),
    }


def _table_vector(config: PlanetBeeConfig, at: Mapping[str, Array]) -> dict[str, VectorPart]:
    flags = ("phase", "objectives", "next_harvest", "animal", "rotation")
    return {
        **{name: VectorPart.scaled(at[name]) for name in flags},
        "track": VectorPart.scaled(at["track"], track_length(config)),
        "harvests_due": VectorPart.scaled(at["harvests_due"], MAX_HARVESTS + 1),
        "harvests_left": VectorPart.scaled(at["harvests_left"], 8),
        "passes": VectorPart.scaled(at["passes"], MAX_SEATS),
        "supplies": VectorPart.squashed(at["supplies"], 4),
        "vacant": VectorPart.squashed(at["vacant"], 2),
    }


def _seats_vector(seats: int, at: Mapping[str, Array]) -> dict[str, VectorPart]:
    typical = {"tokens": 4, "dark_left": 16, "plants": 4, "bees": 2, "animals": 2}
    return {
        **{name: VectorPart.scaled(at[name][:seats]) for name in ("mover", "first_player")},
        "score": VectorPart.points(at["score"][:seats], 50),
        "objective_points": VectorPart.points(at["objective_points"][:seats], 10),
        **{name: VectorPart.squashed(at[name][:seats], typical[name]) for name in typical},
    }


def plane_layout(config: PlanetBeeConfig, at: Mapping[str, Array]) -> PlaneLayout:
    spaces = spaces_of(config)
    radius = max(map(ring, spaces))
    seats = [f"seat +{place} {name}" for place, name in product(range(config.players), SEAT_PLANES)]
    return PlaneLayout(
        rows=2 * radius + 1,
        columns=2 * radius + 1,
        planes=[*SHARED_PLANES, *seats],
        vector=_table_vector(config, at) | _tiles_vector(config, at) | _seats_vector(config.players, at),
        action_cells={
            actions.PLACE_AT + COORDINATES.index((q, r)): (r + radius, q + radius) for q, r in spaces
        },
    )
