"""What each of the twelve objective cards counts."""

from tests.reference.planet_bee.geometry import DIRECTIONS, as_cells, groups, has_shape, neighbours, plus

DECKS = {"wheat": (1, 2, 3), "berries": (4, 5, 6), "apple": (7, 8, 9), "animal": (10, 11, 12)}
DECK_OF = {card: deck for deck, cards in DECKS.items() for card in cards}
CARD_KEYS = {
    1: "wheat_largest",
    2: "wheat_shape",
    3: "wheat_other_shape",
    4: "berries_chain",
    5: "berries_shape",
    6: "berries_line",
    7: "apple_groups",
    8: "apple_shape",
    9: "apple_perimeter",
    10: "animal_largest",
    11: "animal_groups",
    12: "animal_perimeter",
}


def longest_chain(chain, cells):
    """The longest extension of the chain in which each hex touches no earlier one but the last."""
    onward = [
        cell
        for cell in neighbours(chain[-1]) & cells
        if cell not in chain and neighbours(cell).isdisjoint(chain[:-1])
    ]
    return max((longest_chain([*chain, cell], cells) for cell in onward), default=len(chain))


def run_length(cell, step, cells):
    return 1 + run_length(plus(cell, step), step, cells) if cell in cells else 0


def plant_count(card, values, cells, perimeter):
    if card == 1:
        return max(map(len, groups(cells)), default=0)
    if card == 4:
        return max((longest_chain([cell], cells) for cell in cells), default=0)
    if card == 6:
        return max((run_length(c, step, cells) for c in cells for step in DIRECTIONS.values()), default=0)
    if card == 7:
        return len(groups(cells))
    if card == 9:
        return len(cells & perimeter)
    return sum(has_shape(group, as_cells(values["cells"])) for group in groups(cells))


def animal_count(card, animals, perimeter):
    """`animals` holds each animal's set of cells."""
    herds = groups(set().union(*animals))
    if card == 10:
        return max((sum(animal <= herd for animal in animals) for herd in herds), default=0)
    if card == 11:
        return len(herds)
    return sum(not animal.isdisjoint(perimeter) for animal in animals)


def count(card, values, dome, perimeter):
    if DECK_OF[card] == "animal":
        return animal_count(card, [set(cells) for cells, _ in dome.animals], perimeter)
    return plant_count(card, values, dome.cells_of(DECK_OF[card]), perimeter)
