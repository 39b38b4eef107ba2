"""The tokens and fields, their geometry, and the opening deal."""

import random
from collections import Counter
from functools import cache

SHAPES = {
    "f": ".##/##./.#.",
    "i": "#####",
    "l": "####/#...",
    "n": "##../.###",
    "p": "##/##/#.",
    "t": "###/.#./.#.",
    "u": "#.#/###",
    "v": "#../#../###",
    "w": "#../##./.##",
    "x": ".#./###/.#.",
    "y": "####/.#..",
    "z": "##./.#./.##",
}
SOURCES = ("honey", "refresh", "hives", "diversity")


def colour(token):
    return token.partition("+")[0]


def bees(token):
    return int(token.partition("+")[2] or 0)


def is_orchid(token):
    return token not in (None, "hive", "blank", "black")


def normalised(cells):
    """The cells moved against both axes, in reading order."""
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    return tuple(sorted(((x - left, y - top) for x, y in cells), key=lambda cell: cell[::-1]))


@cache
def outline(letter, k):
    rows = SHAPES[letter].split("/")
    cells = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"]
    if k >= 4:
        cells = [(-x, y) for x, y in cells]
    for _ in range(k % 4):
        cells = [(-y, x) for x, y in cells]
    return normalised(cells)


LETTER_OF = {outline(letter, k): letter for letter in SHAPES for k in range(8)}


def beside(x, y):
    return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


def around(x, y):
    return [*beside(x, y), (x + 1, y + 1), (x + 1, y - 1), (x - 1, y + 1), (x - 1, y - 1)]


def areas(squares):
    """Every (colour, set of cells) of like orchids joined by edges, lone orchids included."""
    left = {(x, y): colour(token) for x, y, token in squares if is_orchid(token)}
    found = []
    while left:
        start, shade = left.popitem()
        area = [start]
        for cell in area:
            for other in beside(*cell):
                if left.get(other) == shade:
                    del left[other]
                    area.append(other)
        found.append((shade, set(area)))
    return found


def draw(pile, count):
    drawn = pile[:count]
    del pile[:count]
    return drawn


def box_of_orchids(options, components):
    box = Counter(black=components["black_orchid_tokens"] if options["black_orchids"] else 0)
    for name in components["colours"]:
        for count_of_bees, copies in enumerate(components["orchids_per_colour"]):
            box[f"{name}+{count_of_bees}" if count_of_bees else name] = copies
    return +box


def box_of_fields(components):
    return +Counter(dict(zip(SHAPES, components["field_copies"], strict=True)))


def opening(options, components):
    """The part of an opening position that no shuffle decides."""
    seats = range(options["players"])
    return {
        "player": seats[-1],
        "points": [dict.fromkeys(SOURCES, 0) for _ in seats],
        "ending": None,
        "winners": [],
        "phase": "gardener",
        "gardener": None,
        "seats": [
            {"supply": [], "hives": components["hives"], "squares": [], "pots": [], "diversity": None}
            for _ in seats
        ],
        "field": None,
        "orientation": None,
        "revealed": [],
        "queens": [],
        "steps": 0,
        "black_discarded": 0,
        "ender": None,
    }


def deal(options, components, seed):
    rng = random.Random(seed)
    bag = list(box_of_orchids(options, components).elements())
    pile = list(box_of_fields(components).elements())
    rng.shuffle(bag)
    rng.shuffle(pile)
    size = components["garden_size"]
    return opening(options, components) | {
        "garden": [draw(bag, size) for _ in range(size)],
        "display": sorted(draw(pile, components["display_size"])),
        "bag": bag,
        "field_pile": pile,
        "streams": [rng.getrandbits(64) for _ in range(4)],
    }
