"""Builders of valid Queenz positions from short pictures.

A token is a colour's initial and its bees (W, P1, B3). K is a black orchid, H a hive and a dot is nothing.
A slash starts a new row.
"""

from collections import Counter

COLOURS = ["white", "yellow", "pink", "blue", "red"]
NAMES = {"K": "black", "H": "hive", ".": None} | {
    f"{colour[0].upper()}{bees or ''}": f"{colour}+{bees}" if bees else colour
    for colour in COLOURS
    for bees in range(4)
}


def tokens(text):
    return [NAMES[word] for word in text.split()]


def seat(supply="", fields="", planted="", pots="", diversity=None, hives=3):
    """A seat. `fields` draws the tableau, a letter a field in the order laid; `planted` draws its tokens."""
    grid = [tokens(row) for row in planted.split("/")]
    marks = [(mark, y, x) for y, row in enumerate(fields.split("/")) for x, mark in enumerate(row)]
    squares = [[x, y, grid[y][x]] for mark, y, x in sorted(marks) if mark != "."]
    return {
        "supply": sorted(tokens(supply), key=list(NAMES.values()).index),
        "hives": hives - sum(token == "hive" for _, _, token in squares),
        "squares": squares,
        "pots": tokens(pots),
        "diversity": diversity,
    }


def spare_orchids(game, used):
    """What is left in the box, plain tokens first."""
    values = game.components.data
    box = Counter()
    for bees, copies in enumerate(values["orchids_per_colour"]):
        box.update({f"{colour}+{bees}" if bees else colour: copies for colour in COLOURS})
    deal = game.new_state(0).to_dict()
    box["black"] = sum(row.count("black") for row in [deal["bag"], *deal["garden"]])
    box.subtract(token for token in used if token in box)
    assert min(box.values()) >= 0, "the position needs more tokens than the box has"
    return list(box.elements())


def position(game, *seats, garden="W Y P B R W", bag="", dry=False, honey=(), **keys):
    """A state at the start of seat 0's turn, with the gardener at the top row unless `keys` say otherwise.

    `garden` is padded with empty spaces and `bag` is the front of the bag. With `dry`, the bag holds
    nothing more, and the spare orchids fill the garden's last spaces instead.
    """
    data = game.new_state(0).to_dict()
    data["seats"][: len(seats)] = seats
    size = len(data["garden"])
    rows = [tokens(row) for row in garden.split("/")] + [[]] * size
    spaces = [token for row in rows[:size] for token in row + [None] * (size - len(row))]
    used = spaces + tokens(bag)
    for one in data["seats"]:
        used += one["supply"] + [token for _, _, token in one["squares"]]
    spare = spare_orchids(game, used)
    if dry:
        assert not any(spaces[-len(spare) :]), "the spare orchids do not fit in the garden"
        spaces[-len(spare) :], spare = spare, []
    for points, value in zip(data["points"], honey, strict=False):
        points["honey"] = value
    data |= {
        "phase": "turn",
        "player": 0,
        "gardener": size,
        "garden": [spaces[i : i + size] for i in range(0, size * size, size)],
        "bag": tokens(bag) + spare,
        "display": ["f", "i", "t", "x", "y"],
        "field_pile": None,
    }
    return game.state_from_dict(data | keys)


def play(state, *names):
    """Apply the actions and return the position."""
    for name in names:
        state.apply(name)
    return state.to_dict()


def offered(state, verb):
    """The last words of the legal actions that start with `verb`."""
    return {name.split()[-1] for name in state.legal_names() if name.startswith(verb)}


def bloom(state, letter, planted, orientation=0, at="0,0"):
    """Play a whole field, leaving out the steps that are taken automatically, and return the position."""
    player = state.player
    data = play(state, f"choose field {letter}")
    if data["phase"] == "orient":
        data = play(state, f"orient {orientation}")
    if data["phase"] == "lay":
        data = play(state, f"lay at {at}")
    wanted = [token or "blank" for token in tokens(planted)]
    for i, token in enumerate(wanted):
        if data["seats"][player]["squares"][i - 5][2] is None:
            data = play(state, f"fill {token}")
    assert [token for _, _, token in data["seats"][player]["squares"][-5:]] == wanted
    return data


def count_orchids(data):
    return sum(token is not None for row in data["garden"] for token in row)
