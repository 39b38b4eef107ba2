"""For the features: the *targets* of a word, which are the free spaces where one more such hex would count.

A flower's are beside a lone flower, a habitat's complete an animal's outline, a tree's or a puddle's join its
largest group, and a plant's advance its objective card.
"""

from typing import NamedTuple

from bee_envs.engine import inline, jit
from bee_envs.games.planet_bee.state import (
    APPLE_GROUPS,
    APPLE_PERIMETER,
    BERRIES_CHAIN,
    BERRIES_LINE,
    WHEAT_LARGEST,
    PlanetBeeRules,
)
from bee_envs.placement import (
    Cells,
    Polyhex,
    completions,
    count_cells,
    each_cell,
    first_fit,
    first_group,
    load_cells,
    neighbours,
    no_cells,
    one_cell,
    run_ends,
)


class Target(NamedTuple):
    cells: Cells
    size: int  # of what a hex there would join
    spare: int  # how much more is under way: see each function


@jit
def beside_largest(hexes: Cells, free: Cells) -> Target:
    """Where a hex would join the most others. `spare` is the hexes of other groups that can still grow."""
    best, largest, growing, left = no_cells(), 0, 0, hexes
    while left & neighbours(free):
        group = first_group(left)
        left &= ~group
        beside, size = neighbours(group) & free, count_cells(group)
        if not beside:
            continue
        growing += size
        if beside & best:
            best, largest = beside & best, largest + size
        elif size > largest:
            best, largest = beside, size
    return Target(best, largest, growing - largest)


@jit
def chain_ends(plants: Cells, free: Cells) -> Target:
    """The spaces that touch just one plant, at an end of the largest group that has such a space."""
    once = twice = ends = no_cells()
    for cell in each_cell(plants):
        around = neighbours(one_cell(cell))
        twice |= once & around
        once |= around
        if count_cells(around & plants) <= 1:
            ends |= one_cell(cell)
    best, largest, growing, left = no_cells(), 0, 0, plants
    while left & ends:
        group = first_group(left)
        left &= ~group
        beside, size = neighbours(group & ends) & free & ~twice, count_cells(group)
        if beside:
            growing += size
            if size > largest:
                best, largest = beside, size
    return Target(best, largest, growing - largest)


@jit
def begun_shapes(shape: Polyhex, plants: Cells, free: Cells) -> Target:
    """Where the group that is nearest to `shape` could grow. `spare` is the other groups that still could."""
    best, largest, begun, left = no_cells(), 0, 0, plants
    while left & neighbours(free):
        group = first_group(left)
        left &= ~group
        size, room = count_cells(group), free & ~neighbours(plants & ~group)
        cells = no_cells()
        if size == shape.hexes - 1:
            cells = completions(shape, group, room)
        elif size < shape.hexes and first_fit(shape, group | room, group):
            cells = neighbours(group) & room
        if cells:
            begun += 1
            if size >= largest:
                best, largest = cells | best if size == largest else cells, size
    return Target(best, largest, max(begun - 1, 0))


@inline
def plant_target(rules: PlanetBeeRules, card: int, plants: Cells, free: Cells, column: int) -> Target:
    """For a line, `spare` is how much longer it could become."""
    if card == WHEAT_LARGEST:
        return beside_largest(plants, free)
    if card == BERRIES_CHAIN:
        return chain_ends(plants, free)
    if card == BERRIES_LINE:
        ends, longest = run_ends(plants, free)
        return Target(ends, column if ends else 0, max(longest - column, 0))
    if card == APPLE_GROUPS:
        return Target(free & ~neighbours(plants), column, 0)
    if card == APPLE_PERIMETER:
        return Target(free & load_cells(rules.perimeter), column, 0)
    return begun_shapes(rules.cards[card].outline, plants, free)


@jit
def habitat_target(shape: Polyhex, habitat: Cells, free: Cells) -> tuple[int, Target]:
    """How many animals a first try finds room for, and how the open hexes that are left over could grow."""
    whole = 0
    while count_cells(habitat) >= shape.hexes and first_fit(shape, habitat, habitat):
        habitat &= ~first_fit(shape, habitat, habitat)
        whole += 1
    hexes = count_cells(habitat & neighbours(free))
    if hexes and count_cells(habitat) >= shape.hexes - 1:
        gaps = completions(shape, habitat, free)
        if gaps:
            return whole, Target(gaps, shape.hexes - 1, max(hexes + 1 - shape.hexes, 0))
    if hexes and shape.hexes > 2 and first_fit(shape, habitat | free, habitat):
        return whole, Target(neighbours(habitat) & free, 1, hexes - 1)
    return whole, Target(no_cells(), 0, 0)
