"""A player's dome: where tiles may go, what they pay, and the bees and animals on top of them."""

import numpy as np

from bee_envs.engine import Array, bit, inline, jit
from bee_envs.games.planet_bee.scoring import count_objective
from bee_envs.games.planet_bee.state import (
    ANIMAL_DECK,
    DECK_OF_PLANT,
    FLOWER,
    HABITAT,
    MARK,
    PUDDLE,
    SPRING,
    TREE,
    Dome,
    PlanetBeeRules,
    PlanetBeeState,
)
from bee_envs.placement import (
    AXES,
    CELL_OF_INDEX,
    CENTRE,
    COORDINATES,
    INDEX_OF_CELL,
    Cells,
    Polyhex,
    cell_under,
    connected_group,
    continued,
    count_cells,
    covered,
    each_cell,
    first_cell,
    first_fit,
    has_cell,
    load_cells,
    neighbours,
    no_cells,
    one_cell,
    store_cells,
)

#: Each cell's place when they are sorted by q, then r.
_RANKS = np.zeros_like(INDEX_OF_CELL)
_RANKS[CELL_OF_INDEX] = list(map(sorted(COORDINATES).index, COORDINATES))


@inline
def add_cells(field: Array, cells: Cells) -> None:
    store_cells(field, load_cells(field) | cells)


@inline
def free_spaces(dome: Dome, rules: PlanetBeeRules) -> Cells:
    return load_cells(rules.spaces) & ~load_cells(dome.laid)


@inline
def contact_spaces(dome: Dome) -> Cells:
    """A new tile must cover one of these. The centre is free only on an empty dome."""
    return neighbours(load_cells(dome.laid)) | one_cell(CENTRE)


@inline
def shape_of(rules: PlanetBeeRules, tile: int) -> Polyhex:
    return rules.shapes[rules.kinds[tile].shape_number]


@inline
def vacant(dome: Dome, word: int) -> Cells:
    """The flowers or habitats of one word that have nothing on top."""
    return load_cells(dome.hexes[word]) & ~load_cells(dome.topped)


@inline
def word_on(dome: Dome, cell: int) -> int:
    return abs(dome.marks[INDEX_OF_CELL[cell]]) // MARK - 1


@inline
def put_hex(dome: Dome, cell: int, word: int) -> None:
    add_cells(dome.laid, one_cell(cell))
    add_cells(dome.hexes[word], one_cell(cell))
    dome.marks[INDEX_OF_CELL[cell]] = MARK * (word + 1)


@inline
def others_connected(dome: Dome, word: int, cell: int) -> int:
    return count_cells(connected_group(load_cells(dome.hexes[word]), one_cell(cell))) - 1


@jit
def lay_tile(state: PlanetBeeState, rules: PlanetBeeRules, tile: int, rotation: int, anchor: int) -> None:
    """The whole tile goes down before any of its hexes pays."""
    dome, words = state.domes[state.player], rules.kinds[tile].words
    footprint = shape_of(rules, tile).footprints[rotation]
    cells = covered(footprint, anchor)
    for part in range(footprint.hexes):
        put_hex(dome, cell_under(footprint, anchor, part), words[part])
    dome.water += rules.water_icon_income * count_cells(cells & load_cells(rules.water_icons))
    dome.oxygen += rules.oxygen_icon_income * count_cells(cells & load_cells(rules.oxygen_icons))
    for part in range(footprint.hexes):
        word, cell = words[part], cell_under(footprint, anchor, part)
        if word < FLOWER:
            count_objective(state, rules, dome, DECK_OF_PLANT[word])
        elif word < HABITAT:
            add_cells(state.flowers, one_cell(cell))
        elif word == TREE:
            dome.oxygen += rules.tree_income + rules.connected_tree_income * others_connected(
                dome, TREE, cell
            )
        elif word == PUDDLE:
            dome.water += rules.puddle_income
            dome.water += rules.connected_puddle_income * others_connected(dome, PUDDLE, cell)
        elif word == SPRING:
            dome.water += rules.spring_income


@jit
def put_on_top(dome: Dome, cells: Cells) -> None:
    add_cells(dome.topped, cells)
    for cell in each_cell(cells):
        mark = dome.marks[INDEX_OF_CELL[cell]]
        for axis in range(AXES):
            mark += bit(axis) * has_cell(continued(cells, axis), cell)
        dome.marks[INDEX_OF_CELL[cell]] = -mark


@inline
def next_flower(state: PlanetBeeState) -> int:
    """The first of the new flowers, by q and then r. There must be one."""
    flowers = load_cells(state.flowers)
    first = first_cell(flowers)
    for cell in each_cell(flowers):
        if _RANKS[cell] < _RANKS[first]:
            first = cell
    return first


@jit
def partners_of(state: PlanetBeeState, dome: Dome, flower: int) -> Cells:
    """The flowers with which this one could get a bee now."""
    colour = word_on(dome, flower) - FLOWER
    unpaired = vacant(dome, FLOWER + colour)
    return neighbours(unpaired & one_cell(flower)) & unpaired if state.bees[colour] else no_cells()


@jit
def place_bee(state: PlanetBeeState, dome: Dome, flower: int, partner: int) -> None:
    state.bees[word_on(dome, flower) - FLOWER] -= 1
    put_on_top(dome, one_cell(flower) | one_cell(partner))


@inline
def can_buy(state: PlanetBeeState, rules: PlanetBeeRules, dome: Dome, species: int) -> bool:
    animal, habitat = rules.animals[species], vacant(dome, HABITAT + species)
    if (
        state.animals[species] == 0
        or dome.oxygen < animal.cost
        or count_cells(habitat) < animal.outline.hexes
    ):
        return False
    return bool(first_fit(animal.outline, habitat, habitat))


@jit
def place_animal(
    state: PlanetBeeState, rules: PlanetBeeRules, dome: Dome, species: int, cells: Cells
) -> None:
    state.animals[species] -= 1
    put_on_top(dome, cells)
    outer = cells & load_cells(rules.perimeter)
    add_cells(dome.heads, one_cell(first_cell(outer if outer else cells)))
    count_objective(state, rules, dome, ANIMAL_DECK)
