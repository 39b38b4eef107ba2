"""What a Planet Bee player sees. Seats are listed clockwise from the observer, and cells as in `place at`."""

from typing import Annotated

import numpy as np

from bee_envs.engine import (
    Array,
    Float32,
    Float32s,
    Record,
    inline,
    jit,
    load_bytes,
    seat_after,
    squash,
    standing,
    store_row,
    zero_flags,
)
from bee_envs.games.planet_bee.actions import MAX_HAND, MAX_SLOTS, SPECIES
from bee_envs.games.planet_bee.dome import next_flower, shape_of, vacant
from bee_envs.games.planet_bee.rules import holds_tiles
from bee_envs.games.planet_bee.scoring import (
    animals_in,
    bees_in,
    dark_left,
    objective_points,
    plants_in,
    visible_harvest,
)
from bee_envs.games.planet_bee.state import (
    ANIMAL_HARVEST,
    BEE_HARVEST,
    CARDS,
    CELL,
    COLOURS,
    DECKS,
    FLOWER,
    MARK,
    MAX_HARVESTS,
    MAX_SEATS,
    MAX_SHAPES,
    MAX_TILES,
    PHASES,
    ROTATION,
    SPRING,
    SPRING_SHAPE,
    WORD_COUNT,
    Dome,
    PlanetBeeRules,
    PlanetBeeState,
)
from bee_envs.placement import (
    CELL_COUNT,
    INDEX_OF_CELL,
    MAX_TILE,
    ROTATIONS,
    count_cells,
    each_cell,
    load_cells,
)

#: Two words share each plane of the observer's dome: wheat and yellow, apple and red, berries and purple,
#: fence and log, birdhouse and spring, tree and puddle. The second of each is negative.
PLANE_WORDS = np.array([(0, 3), (1, 4), (2, 5), (6, 7), (8, 11), (9, 10)])
PLANES = len(PLANE_WORDS)
PLANE_MARKS = (MARK * (PLANE_WORDS + 1)).astype(np.float32)
#: What one copy of a kind adds to `piles`, by the number of copies in the box.
SHARES = np.array([2.0 ** -max(copies - 1, 0).bit_length() for copies in range(MAX_TILES + 1)], np.float32)


class PlanetBeeObservation(Record):
    phase: Annotated[Float32s, len(PHASES)]
    mover: Annotated[Float32s, MAX_SEATS]
    seated: Annotated[Float32s, MAX_SEATS]
    first_player: Annotated[Float32s, MAX_SEATS]
    objectives: Annotated[Float32s, len(CARDS)]
    track: Float32
    harvests_due: Float32
    passes: Float32
    next_harvest: Annotated[Float32s, 2]
    harvests_left: Annotated[Float32s, 3]
    supplies: Annotated[Float32s, COLOURS + SPECIES + 1]
    score: Annotated[Float32s, MAX_SEATS]
    tokens: Annotated[Float32s, MAX_SEATS, 2]
    dark_left: Annotated[Float32s, MAX_SEATS]
    plants: Annotated[Float32s, MAX_SEATS, COLOURS]
    bees: Annotated[Float32s, MAX_SEATS, COLOURS]
    animals: Annotated[Float32s, MAX_SEATS, SPECIES]
    objective_points: Annotated[Float32s, MAX_SEATS, DECKS]
    vacant: Annotated[Float32s, COLOURS + SPECIES]
    own_dome: Annotated[Float32s, PLANES, CELL_COUNT]
    domes: Annotated[Float32s, MAX_SEATS, CELL_COUNT]
    row_words: Annotated[Float32s, MAX_SLOTS, SPRING]
    row_tiles: Annotated[Float32s, MAX_SLOTS, MAX_HAND, 2]
    piles: Annotated[Float32s, MAX_TILES]
    hand_words: Annotated[Float32s, MAX_HAND, WORD_COUNT]
    hand_tiles: Annotated[Float32s, MAX_HAND, 2]
    piece: Annotated[Float32s, MAX_HAND]
    piece_shape: Annotated[Float32s, SPRING_SHAPE]
    piece_words: Annotated[Float32s, MAX_TILE, PLANES]
    animal: Annotated[Float32s, SPECIES]
    rotation: Annotated[Float32s, ROTATIONS]
    flowers: Annotated[Float32s, MAX_TILE, 2]


@inline
def on_plane(plane: int, mark: int) -> np.float32:
    """1 or -1 for the mark of a hex that shows one of the plane's words and has nothing on top."""
    return np.float32(mark == PLANE_MARKS[plane, 0]) - np.float32(mark == PLANE_MARKS[plane, 1])


@inline
def show_own_dome(dome: Dome, view: PlanetBeeObservation) -> None:
    marks = load_bytes(dome.marks, 0, CELL_COUNT)
    for plane in range(PLANES):
        first, second = PLANE_MARKS[plane, 0], PLANE_MARKS[plane, 1]
        store_row(view.own_dome[plane], 0, zero_flags(marks - first) - zero_flags(marks - second))
    for index in range(COLOURS + SPECIES):
        view.vacant[index] = squash(count_cells(vacant(dome, FLOWER + index)), 2)


@inline
def show_seat(
    state: PlanetBeeState, rules: PlanetBeeRules, seat: int, place: int, view: PlanetBeeObservation
) -> None:
    dome = state.domes[seat]
    view.seated[place] = 1
    view.mover[place] = seat == state.player and not state.is_over
    view.first_player[place] = seat == 0
    view.score[place] = squash(standing(state, rules, seat), 50)
    view.tokens[place, 0], view.tokens[place, 1] = squash(dome.water, 4), squash(dome.oxygen, 4)
    view.dark_left[place] = squash(dark_left(dome, rules), 16)
    for colour in range(COLOURS):
        view.plants[place, colour] = squash(plants_in(dome, colour), 4)
        view.bees[place, colour] = squash(bees_in(dome, colour), 2)
    for species in range(SPECIES):
        view.animals[place, species] = squash(animals_in(dome, species), 2)
    for deck in range(DECKS):
        view.objective_points[place, deck] = squash(objective_points(state, rules, dome, deck), 10)
    store_row(view.domes[place], 0, load_bytes(dome.marks, 0, CELL_COUNT) * (1 / 128))


@inline
def show_tile(rules: PlanetBeeRules, tile: int, shape: int, numbers: Array, words: Array) -> None:
    numbers[0], numbers[1] = shape / 16, tile / 256
    hexes = shape_of(rules, tile).hexes
    for part in range(MAX_TILE):  # a loop of a fixed length is never mispredicted
        words[rules.kinds[tile].words[part]] += np.float32(part < hexes) * np.float32(1 / 16)


@inline
def show_board(state: PlanetBeeState, rules: PlanetBeeRules, view: PlanetBeeObservation) -> None:
    for deck in range(DECKS):
        view.objectives[state.objectives[deck]] = 1
    view.track = state.track / rules.track_length
    view.harvests_due = state.harvests_due / (MAX_HARVESTS + 1)
    view.passes = state.passes / MAX_SEATS
    view.next_harvest[0] = visible_harvest(state, rules) & ANIMAL_HARVEST != 0
    view.next_harvest[1] = visible_harvest(state, rules) & BEE_HARVEST != 0
    for index in range(state.harvests_left):
        view.harvests_left[state.harvests[index] - 1] += 1 / 8
    for colour in range(COLOURS):
        view.supplies[colour] = squash(state.bees[colour], 4)
    for species in range(SPECIES):
        view.supplies[COLOURS + species] = squash(state.animals[species], 4)
    view.supplies[COLOURS + SPECIES] = squash(state.springs, 4)
    for place in range(rules.slots):
        slot = state.row[place]
        for space in range(MAX_HAND):
            show_tile(
                rules,
                slot.tiles[space],
                slot.shapes[space],
                view.row_tiles[place, space],
                view.row_words[place],
            )
    for shape in range(1, MAX_SHAPES + 1):  # which tiles are left is known; their order is not
        first = rules.pile_starts[shape]
        for index in range(first, first + state.pile_sizes[shape]):
            kind = state.piles[index]
            view.piles[kind - 1] += SHARES[rules.copies[kind]]


@inline
def show_turn(state: PlanetBeeState, rules: PlanetBeeRules, view: PlanetBeeObservation) -> None:
    view.phase[state.phase] = 1
    for entry in range(MAX_HAND):
        tile = state.hand[entry]
        show_tile(rules, tile, rules.kinds[tile].shape_number, view.hand_tiles[entry], view.hand_words[entry])
    if state.phase == CELL:
        view.rotation[state.rotation] = 1
    if state.phase in (ROTATION, CELL) and not holds_tiles(state):
        view.animal[state.chosen] = 1
    elif state.phase in (ROTATION, CELL):
        kind = rules.kinds[state.hand[state.chosen]]
        view.piece[state.chosen] = view.piece_shape[kind.shape_number - 1] = 1
        for part in range(rules.shapes[kind.shape_number].hexes):
            for plane in range(PLANES):
                view.piece_words[part, plane] = on_plane(plane, MARK * (kind.words[part] + 1))
    for index, cell in enumerate(each_cell(load_cells(state.flowers))):
        view.flowers[index, 0] = (INDEX_OF_CELL[cell] + 1) / CELL_COUNT
        view.flowers[index, 1] = cell == next_flower(state)


@jit
def observe(state: PlanetBeeState, rules: PlanetBeeRules, player: int, view: PlanetBeeObservation) -> None:
    show_board(state, rules, view)
    show_turn(state, rules, view)
    for place in range(rules.players):
        show_seat(state, rules, seat_after(rules, player, place), place, view)
    show_own_dome(state.domes[player], view)
