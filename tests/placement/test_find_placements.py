import random

import pytest

from bee_envs import BadInputError
from bee_envs.placement import PENTOMINOES, find_placements, hexagon

STEPS = {
    "square": [(1, 0), (0, 1), (-1, 0), (0, -1)],
    "hex": [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)],
}


def brute_force(shape, free, touching, lattice, flips):
    found, images = set(), [shape, [(y, x) for x, y in shape]][: 1 + flips]
    for image in images:
        for _ in STEPS[lattice]:
            image = [(-y, x + y * (lattice == "hex")) for x, y in image]
            for x, y in free:
                cells = {(x + a - image[0][0], y + b - image[0][1]) for a, b in image}
                beside = {(a + da, b + db) for a, b in cells for da, db in STEPS[lattice]}
                if cells <= free and (touching is None or beside & touching):
                    found.add(tuple(sorted(cells)))
    return sorted(found)


def random_shape(dice, lattice, size, is_connected):
    cells = {(dice.randint(-3, 3), dice.randint(-3, 3))}
    while len(cells) < size:
        (x, y), (dx, dy) = dice.choice(sorted(cells)), dice.choice(STEPS[lattice])
        reach = 1 if is_connected else dice.randint(1, 3)
        cells.add((x + reach * dx, y + reach * dy))
    return sorted(cells)


@pytest.mark.parametrize("lattice", STEPS)
@pytest.mark.parametrize(
    "area",
    [
        hexagon(5),
        [(x, y) for x in range(-40, 35) for y in range(3)],
        [(x + 10**12, y - 50) for x in range(4) for y in range(70)],
    ],
    ids=["a hex board", "wider than a window", "tall and far away"],
)
def test_it_agrees_with_brute_force(lattice, area):
    dice, total = random.Random(0), 0
    for _ in range(60):
        density = dice.uniform(0.5, 1)
        free = {cell for cell in area if dice.random() < density}
        touching = dice.choice([None, set(area) - free, set(dice.sample(area, 3)), set()])
        shape, flips = (
            random_shape(dice, lattice, dice.randint(1, 6), dice.random() < 0.8),
            dice.random() < 0.5,
        )
        expected = brute_force(shape, free, touching, lattice, flips)
        assert find_placements(shape, free, touching, lattice, flips) == expected
        total += len(expected)
    assert total > 1000


def test_the_twelve_pentominoes_tile_a_6_by_10_box_in_2339_ways():
    box = [(x, y) for x in range(10) for y in range(6)]
    full, starting_at = 2**60 - 1, [[] for _ in box]
    for piece, shape in enumerate(PENTOMINOES.values()):
        for cells in find_placements(shape, box):
            starting_at[box.index(cells[0])].append((1 << piece, sum(1 << box.index(cell) for cell in cells)))

    def tilings(covered, used):
        if covered == full:
            return 1
        if (covered, used) not in known:
            first_free = (~covered & covered + 1).bit_length() - 1
            known[covered, used] = sum(
                tilings(covered | cells, used | piece)
                for piece, cells in starting_at[first_free]
                if not (used & piece or covered & cells)
            )
        return known[covered, used]

    # No placement of the X is symmetric in this box, so keeping it to one quarter counts each tiling once.
    x_piece, total, known = 1 << list(PENTOMINOES).index("x"), 0, {}
    for cells in find_placements(PENTOMINOES["x"], box):
        if cells[2][0] < 5 and cells[2][1] < 3:
            total += tilings(sum(1 << box.index(cell) for cell in cells), x_piece)
    assert total == 2339


def test_the_published_numbers_of_orientations():
    box = [(x, y) for x in range(5) for y in range(5)]

    def orientations(flips):
        placements = [
            cells for shape in PENTOMINOES.values() for cells in find_placements(shape, box, flips=flips)
        ]
        return sum(min(x for x, _ in cells) == min(y for _, y in cells) == 0 for cells in placements)

    assert (orientations(True), orientations(False)) == (63, 41)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"shape": []}, "at least one cell"),
        ({"shape": [(0, 0.5)]}, "shape must hold pairs of integers"),
        ({"free": [(0, 0, 0)]}, "free must hold pairs"),
        ({"touching": 3}, "touching must hold pairs"),
        ({"lattice": "triangle"}, "square, hex"),
        ({"shape": [(0, 0), (40, 0)]}, "at most 32"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(BadInputError, match=message):
        find_placements(**{"shape": [(0, 0)], "free": [(0, 0)]} | arguments)
