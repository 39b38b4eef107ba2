"""Builders for Planet Bee positions. Each makes a box that holds just the tiles that it needs."""

import bee_envs

SHAPES = {
    "single": [[0, 0]],
    "domino": [[0, 0], [1, 0]],
    "triangle": [[0, 0], [1, 0], [0, 1]],
    "angle": [[-1, 0], [0, 0], [0, 1]],
    "line": [[-1, 0], [0, 0], [1, 0]],
    "hook": [[0, 0], [1, 0], [2, 0], [2, 1]],
}
STEPS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]


def ring(cell):
    return max(abs(cell[0]), abs(cell[1]), abs(cell[0] + cell[1]))


def neighbours(cell):
    return [(cell[0] + q, cell[1] + r) for q, r in STEPS]


def within(radius):
    span = range(-radius, radius + 1)
    return [(q, r) for q in span for r in span if ring((q, r)) <= radius]


def across(count):
    """A straight run along the middle row, from the western edge."""
    return [(q - 4, 0) for q in range(count)]


def scatter(shape, count):
    """The cells of `count` copies of a shape, each turned from the last, no two touching."""
    cells = []
    for _ in range(count):
        shape = [(-r, q + r) for q, r in shape]
        copies = ([(q + dq, r + dr) for dq, dr in shape] for q, r in within(4))
        barred = {other for cell in cells for other in [cell, *neighbours(cell)]}
        cells += next(copy for copy in copies if all(ring(c) <= 4 and c not in barred for c in copy))
    return cells


def only_spaces(cells, dark=None):
    """Components for a dome of just these cells, all dark unless `dark` says which, with no icons."""
    dark = cells if dark is None else dark
    marks = {cell: "d" if cell in dark else "l" if cell in cells else "x" for cell in within(5)}
    rows = [" ".join(mark for cell, mark in marks.items() if cell[1] == r) for r in range(-5, 6)]
    return {"dome": {"two_or_three_players": rows, "four_players": rows}}


def joined_to_centre(hexes):
    joined = [(0, 0)] if (0, 0) in hexes else []
    for cell in joined:
        joined += [other for other in neighbours(cell) if other in hexes and other not in joined]
    return joined


def dome(water=3, oxygen=0, bees=(), sheep=(), rabbits=(), birds=(), **cells_by_word):
    """A dome with these hexes. Animals bring their habitats, and birdhouses join all to the centre."""
    hexes = {cell: word for word, cells in cells_by_word.items() for cell in cells}
    animals = [(cells, "sheep", "fence") for cells in sheep]
    animals += [(cells, "rabbit", "log") for cells in rabbits]
    animals += [([cell], "bird", "birdhouse") for cell in birds]
    hexes.update({cell: habitat for cells, _, habitat in animals for cell in cells})
    for cell in list(hexes):
        while cell not in joined_to_centre(hexes):
            cell = min(neighbours(cell), key=lambda other: (ring(other), other not in hexes))
            hexes.setdefault(cell, "birdhouse")
    pieces = [{"species": species, "cells": sorted(map(list, cells))} for cells, species, _ in animals]
    return {
        "water": water,
        "oxygen": oxygen,
        "hexes": [[q, r, word] for (q, r), word in sorted(hexes.items())],
        "bees": sorted(sorted(map(list, pair)) for pair in bees),
        "animals": sorted(pieces, key=lambda piece: piece["cells"]),
    }


def build(*domes, row=None, costs=None, spare=6, harvests=None, components=None, options=None, **keys):
    """A state with these domes, and empty ones for the other seats.

    `row` lists each slot's tiles as "shape: words", or "shape:" for an empty space; the slots are free unless
    `costs` says otherwise. The default is four single logs, costing 0 to 3. Each pile holds `spare` tiles of
    logs. `harvests` is what is left of the pile. Other keywords are keys of the position.
    """
    if row is None:
        row, costs = [["single: log"]] * 4, costs or [0, 1, 2, 3]
    spaces = [[text.split(":") for text in slot] for slot in row]
    row = [[{"shape": shape, "tile": words.strip() or None} for shape, words in slot] for slot in spaces]
    laid = {space["shape"]: [] for slot in row for space in slot}
    laid["single"] = sorted(word for each in domes for _, _, word in each["hexes"] if word != "spring")
    box = {shape: tiles + [" ".join(["log"] * len(SHAPES[shape]))] * spare for shape, tiles in laid.items()}
    for space in (space for slot in row for space in slot if space["tile"]):
        box[space["shape"]].append(space["tile"])
    components = {
        "shapes": [{"name": shape, "cells": SHAPES[shape], "tiles": tiles} for shape, tiles in box.items()],
        "development_tiles": [[space["shape"] for space in slot] for slot in row],
        "slot_costs": costs or [0] * len(row),
        **(components or {}),
    }
    game = bee_envs.load("planet_bee", components=components, **{"players": 2, **(options or {})})
    position = game.new_state(0).to_dict()
    position["domes"][: len(domes)] = domes
    position.update(row=row, laid=laid, piles=None, **keys)
    if harvests is not None:
        position.update(harvests=harvests, used_harvests=sorted({"animals", "bees", "both"} - set(harvests)))
    return game.state_from_dict(position)


def play(state, *names):
    for name in names:
        state.apply(name)
    return state.to_dict()


def legal(state):
    return set(state.legal_names())


def lay_single(word, cell, onto, **keys):
    """Seat 0 takes a free single tile and lays it. Returns the state."""
    state = build(onto, row=[[f"single: {word}"]], **keys)
    play(state, "take group 1", f"place at {cell[0]},{cell[1]}")
    return state


def fill_track(*domes, harvests, players=2, options=None, **keys):
    """The last seat, whose dome is empty, pays 1 to fill the track and so ends the round."""
    options = {"players": players, **(options or {})}
    track = {2: 8, 3: 11, 4: 13}[players]
    state = build(*domes, harvests=harvests, options=options, player=players - 1, track=track, **keys)
    state.apply("take group 2")
    return state


def objective_points(card, scored, **keys):
    deck = ["wheat", "berries", "apple", "animal"][(card - 1) // 3]
    state = fill_track(scored, harvests=[], options={"objectives": [card]}, **keys)
    return state.to_dict()["points"][0][f"{deck}_objective"]


def points(**by_source):
    sources = ["bees", "sheep", "rabbits", "birds"]
    sources += [f"{deck}_objective" for deck in ("wheat", "berries", "apple", "animal")]
    return {**dict.fromkeys(sources, 0), **by_source}
