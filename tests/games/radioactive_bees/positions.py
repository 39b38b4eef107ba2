"""Builders for Radioactive Bees positions.

Most cases use a board of six cells, which two lines fill. Their bees are at (0,0) and (0,1):

    (-1,0)  (0,0)  (1,0)
        (-1,1)  (0,1)  (1,1)

A triangle in rotation 0 at (-1,0) covers the upper bee only, and leaves room for one more triangle.
At (0,0) it covers both bees, and leaves room for nothing.
"""

import bee_envs

STRIP = [[-1, 0], [0, 0], [1, 0], [-1, 1], [0, 1], [1, 1]]
POWERS = ["freezer", "thief", "uploader", "downloader"]
# Tile 0 is a triangle and tile 3 an angle in every printed deal. LINE: the first line, by colours.
TRIANGLE, ANGLE = 0, 3
LINE = {2: 9, 3: 6, 4: 5}


def load(players=2, **options):
    return bee_envs.load("radioactive_bees", players=players, **options)


def strip_game(players=2, components=None, **options):
    return load(players, components={"board": {"cells": STRIP}} | (components or {}), **options)


def tile(colour, number, layer, rotation, anchor):
    return {"colour": colour, "tile": number, "layer": layer, "rotation": rotation, "anchor": list(anchor)}


def floor(upper, lower):
    """Two lines, each given as (colour, number), that fill the six-cell board."""
    return [tile(*upper, 1, 0, (0, 0)), tile(*lower, 1, 0, (0, 1))]


def build(game, board=(), rings=None, points=None, **keys):
    """A state in round 4, unless told otherwise. `rings` maps (colour, number) to that tile's levels."""
    data = game.new_state(0).to_dict() | {"round": 4} | keys
    data["board"] = sorted(board, key=lambda entry: (entry["layer"], entry["anchor"]))
    for (colour, number), levels in (rings or {}).items():
        data["rings"][colour][number] = levels
    for seat, sources in (points or {}).items():
        data["points"][seat].update(sources)
    return game.state_from_dict(data)


def play(state, choice, rotation, anchor):
    """Make a whole turn, leaving to the game those steps that it takes by itself."""
    state.apply(choice if choice in POWERS else f"tile {choice}")
    data = state.to_dict()
    if data["chosen_tile"] is not None and data["chosen_rotation"] is None:
        state.apply(f"rotate {rotation}")
    if state.to_dict()["chosen_tile"] is not None:
        assert state.to_dict()["chosen_rotation"] == rotation
        state.apply("place at {},{}".format(*anchor))
    return state.to_dict()


def offered(state, *names):
    """The legal actions after some further decisions."""
    for name in names:
        state.apply(name)
    return set(state.legal_names())
