"""Cards, sides of the board and the opening deal."""

import random

SEATS = (0, 1)
SPECIES = ("bee", "bumblebee")
COLUMNS = range(5)


def owner(card):
    """The seat whose species the card shows."""
    return SPECIES.index(card.split()[0])


def face(card):
    return card.split()[1]


def is_move(card):
    return card.endswith("move")


def full_set(components, seat):
    faces = [value for value, count in enumerate(components["insect_cards"]) for _ in range(count)]
    return [f"{SPECIES[seat]} {value}" for value in faces + ["move"] * components["move_cards"]]


def without(cards, removed):
    rest = list(cards)
    for card in removed:
        rest.remove(card)
    return rest


def has_hole(slots):
    return any(depth > 0 and (column, depth - 1) not in slots for column, depth in slots)


def moved(side, start, end):
    """A copy of a side, {(column, depth): piece}, after a step or a swap."""
    after = dict(side)
    if end in side:
        after[start], after[end] = side[end], side[start]
    else:
        after[end] = after.pop(start)
    return after


def deal(options, components, seed):
    rng = random.Random(seed)
    sneaky = options["old_sneaky_bee"]
    decks = [full_set(components, seat) for seat in SEATS]
    drawn = 0 if sneaky else components["hand_size"]
    if not sneaky:
        for deck in decks:
            rng.shuffle(deck)
    objectives = [[], []] if options["young_osmia"] else rng.sample(components["objectives"], 2)
    return {
        "player": 0,
        "points": [{"flowers": 0, "objectives": 0} for _ in SEATS],
        "ending": None,
        "winners": [],
        "streams": [rng.getrandbits(64) for _ in range(4)],
        "round": 1,
        "phase": "give" if sneaky else "act",
        "action_points": 0 if sneaky else 2,
        "board": [],
        "hands": [sorted(deck[:drawn]) for deck in decks],
        "decks": [deck[drawn:] for deck in decks],
        "discards": [[], []],
        "objectives": [list(objective) for objective in objectives],
        "gifts": [[], []],
        "known": [[], []],
        "hand_shown": [False, False],
    }
