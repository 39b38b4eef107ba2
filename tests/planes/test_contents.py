"""The planes and the vector lose nothing: the flat observation can be rebuilt from them."""

import numpy as np
import pytest

import bee_envs
from bee_envs.engine import squash
from bee_envs.engine.planes.vector import LOOKED_UP, POINTS, SCALED
from bee_envs.games.petrichor.state import CROP_NAMES
from bee_envs.games.planet_bee.components import kind_numbers, shape_numbers
from bee_envs.games.planet_bee.state import WORDS
from bee_envs.placement import COORDINATES
from tests.planes.tables import every_table, game_at, random_game

#: The fields of the flat observation that follow from the rest, or from the options.
REDUNDANT = {
    "pollen": ["face_down", "room"],
    "queenz": ["seated"],
    "planet_bee": ["seated", "own_dome", "row_words", "hand_words"],
    "radioactive_bees": ["seated", "options", "stakes"],
}


def seen(game, states):
    """Every seat's views of the states: the flat observations, the named planes, and the vector's parts."""
    views = [(state, seat) for state in states for seat in range(game.num_players)]
    rows = np.array([state.observe(seat, "planes") for state, seat in views])
    planes, vector = game.planes.split(rows)
    assert rows.dtype == np.uint8 and planes.max() == 1
    named = dict(zip(game.planes.names, planes.swapaxes(0, 1).astype(int), strict=True))
    return np.array([state.observe(seat) for state, seat in views]), named, game.planes.split_vector(vector)


def rebuild_from_vector(game, parts, flat):
    layout = game.spec.plane_layout(game.config, game.split_observation(np.arange(game.observation_size)))
    for name, part in layout.vector.items():
        counts, scale = parts[name].astype(float), np.asarray(part.scale)
        if part.kind == POINTS:
            counts = (1 - 2 * counts[..., 0]) * (counts[..., 1:] @ [256, 1, 0.01])
        if part.kind == LOOKED_UP:
            counts = ids_in(part.table, parts[name], part.places.ndim + 1)
        if part.kind in (SCALED, LOOKED_UP):
            shown = counts / scale
        else:
            shown = np.sign(scale) * squash(counts, abs(scale))
        np.add.at(flat, (slice(None), part.places), shown)


def ids_in(table, found, axes):
    """The first row of the table that each one is."""
    ids = {row.tobytes(): index for index, row in reversed(list(enumerate(table)))}
    rows = found.reshape(-1, table[0].size)
    return np.reshape([ids[row.tobytes()] for row in rows], found.shape[:axes])


def by_hex(plane):
    """A plane's values for each of the 91 hexes."""
    margin = 5 - plane.shape[-1] // 2
    q, r = np.array(COORDINATES).T
    return np.pad(plane, [(0, 0), (margin, margin), (margin, margin)])[:, r + 5, q + 5]


def connect_four(game, planes, parts, view):
    for place, name in enumerate(("own disc", "rival disc")):
        view["discs"][:, place] = planes[name][:, ::-1].swapaxes(1, 2)


def pollen(game, planes, parts, view):
    flowers = game.config.components.side_depth
    insects = sum(count * planes[f"{count} insects"] for count in range(6))
    assert np.array_equal(
        sum(planes[f"{n} insects"] for n in range(6)), planes["own species"] + planes["rival species"]
    )
    marks = [planes[name] for name in ("face down", "from afar", "hole")]
    slots = np.stack([planes["own species"], planes["rival species"], insects / 5, *marks], -1)
    for place, (owner, away) in enumerate({"own": 1, "rival": -1}.items()):
        view["objectives"][:, place] = planes[f"{owner} objective"][:, flowers]
        for depth in range(flowers):
            assert planes[f"{owner} side"][:, flowers + away * (depth + 1)].all()
            view["board"][:, place, depth::3] = slots[:, flowers + away * (depth + 1)]


def queenz(game, planes, parts, view):
    """The vector has every square, so the planes are held to that."""
    for place in range(game.num_players):
        views, squares = np.nonzero(parts["square_places"][:, place, :, 0])
        x, y = (parts["square_places"][views, place, squares].T + 4) % 16
        tokens = parts["square_tokens"][views, place, squares].T
        marks = {f"colour {colour}": tokens[colour] for colour in range(5)}
        marks |= {name: tokens[5] == bees for bees, name in enumerate(("queen", "2 bees", "3 bees"), 1)}
        for name, is_marked in (marks | {"hive": tokens[6], "square": 1}).items():
            expected = np.zeros_like(planes["unfilled"])
            np.maximum.at(expected, (views, y, x), is_marked)
            assert np.array_equal(planes[f"seat +{place} {name}"], expected), name


def planet_bee(game, planes, parts, view):
    for place in range(game.num_players):
        own = {name[8:]: by_hex(plane) for name, plane in planes.items() if name.startswith(f"seat +{place}")}
        marks = sum(8 * number * own[word] for number, word in enumerate(WORDS, 1))
        marks += own["joined east"] + 2 * own["joined south-east"] + 4 * own["joined south-west"]
        view["domes"][:, place] = marks * (1 - 2 * own["topped"]) / 128
    for flowers, new, first in zip(
        view["flowers"], by_hex(planes["new flower"]), by_hex(planes["next flower"]), strict=True
    ):
        for entry, index in enumerate(np.flatnonzero(new)):
            flowers[entry] = (index + 1) / 91, first[index]
    shapes = {number: name for name, number in shape_numbers(game.config).items()} | {9: "spring"}
    kinds = kind_numbers(game.config)
    for where in ("row", "hand"):  # tiles of two shapes can have the same words, so both tell the kind
        tiles, words = view[f"{where}_tiles"], parts[f"{where}_words"]
        for at in map(tuple, np.argwhere(words.any(axis=(-2, -1)))):
            printed = " ".join(WORDS[word] for word in np.nonzero(words[at])[1])
            tiles[at][1] = kinds[shapes[round(16 * tiles[at][0])], printed] / 256


def radioactive_bees(game, planes, parts, view):
    heights = sum((height + 1) * by_hex(planes[f"height {height}"]) for height in range(8))
    assert np.array_equal(heights[:, by_hex(planes["board"])[0] > 0], np.minimum(parts["heights"], 8))
    for kind, direction in enumerate(("east", "south-west", "south-east")):
        view["joins"][:, kind] = by_hex(planes[f"joined {direction}"])
    for place, level in np.ndindex(parts["bees"].shape[1:]):
        view["visible_bees"][:, place] += (
            by_hex(planes[f"colour +{place} with {level} rings"]) * (level + 1) / 7
        )


def petrichor(game, planes, parts, view):
    rows, columns = np.nonzero(planes["tile"][0])
    tiles = {name: plane[:, rows, columns] for name, plane in planes.items()}
    marks = ("thunder", "growing", "developed", "bee", "source", "target", "waiting")
    for field, names in {"crops": CROP_NAMES, "tile_marks": marks}.items():
        view[field][:, 4 * rows + columns] = np.stack([tiles[name] for name in names], -1)
    counts = dict(
        zip(
            ("dormant", "germinated", "cloud size", "drops short"),
            parts["tile_counts"].swapaxes(0, 1),
            strict=True,
        )
    )
    for place in range(parts["drops"].shape[1]):
        for name, part in {"drops": "drops", "cloud": "clouds", "carried": "carried"}.items():
            counts[f"colour +{place} {name}"] = parts[part][:, place]
    for name in (name for name in tiles if name.endswith("+")):
        what, least = name[:-1].rsplit(" ", 1)
        assert np.array_equal(tiles[name], counts[what] >= int(least)), name


READERS = {
    read.__name__: read for read in (connect_four, pollen, queenz, planet_bee, radioactive_bees, petrichor)
}


def check_nothing_is_lost(game, states):
    flat, planes, parts = seen(game, states)
    rebuilt = np.zeros(flat.shape)
    rebuild_from_vector(game, parts, rebuilt)
    view = game.split_observation(rebuilt)
    READERS[game.name](game, planes, parts, view)
    lost = [
        name
        for name, part in game.split_observation(flat).items()
        if not np.allclose(part, view[name], 0, 1e-6)
    ]
    assert [name for name in lost if name not in REDUNDANT.get(game.name, ())] == []


@every_table
def test_the_flat_observation_can_be_rebuilt(table):
    game = game_at(table)
    states = random_game(game, table)[0]
    check_nothing_is_lost(game, [*states[:: 1 + len(states) // 60], states[-1]])


@pytest.mark.parametrize(
    ("start", "expected"), [(-3.25, [1, 0, 3, 25]), (0.01, [0, 0, 0, 1]), (300, [0, 1, 44, 0])]
)
def test_a_score_keeps_its_sign_its_size_and_its_fraction(start, expected):
    game = bee_envs.load("queenz", head_start=[start, 0])
    parts = game.planes.split_vector(game.planes.split(game.new_state(0).observe(0, "planes"))[1])
    assert parts["score"].tolist() == [expected, [0, 0, 0, 0]]


def test_queenz_marks_the_squares_still_to_fill():
    game, fills = bee_envs.load("queenz", players=3), 0
    for state in random_game(game, 0)[0][::2]:
        squares = state.to_dict()["seats"][state.player]["squares"]
        waiting = [[(y + 5) % 16, (x + 5) % 16] for x, y, token in squares if token is None]
        first, unfilled = game.planes.split(state.observe(0, "planes"))[0][:2]
        assert (np.argwhere(first).tolist(), np.argwhere(unfilled).tolist()) == (waiting[:1], sorted(waiting))
        fills += bool(waiting)
    assert fills


def test_the_longest_queenz_tableau_loses_nothing():
    game = bee_envs.load("queenz", components={"field_copies": [0, 4, 4, 4] + [0] * 8})
    position = game.new_state(0).to_dict() | {"bag": None, "field_pile": None, "display": ["l", "n"]}
    position["seats"][0]["squares"] = [[x, 0, "blank"] for x in range(20)]
    check_nothing_is_lost(game, [game.state_from_dict(position)])


def test_planet_bee_shows_the_flowers_that_wait_for_a_partner():
    shape = {"name": "pair", "cells": [[0, 0], [1, 0]], "tiles": ["red yellow"] * 60}
    box = {"shapes": [shape], "development_tiles": [["pair"] * 3], "slot_costs": [0]}
    game = bee_envs.load("planet_bee", components=box)
    states = [state for seed in range(3) for state in random_game(game, seed)[0]]
    pairing = [state for state in states if state.legal_names() and state.legal_names()[0].startswith("pair")]
    assert pairing
    check_nothing_is_lost(game, pairing)


def test_planet_bee_shows_what_is_printed_on_the_dome():
    side = ["x lw", "do d l", "l x"]
    game = bee_envs.load("planet_bee", components={"dome": {"two_or_three_players": side}})
    planes = seen(game, [game.new_state(0)])[1]
    found = {name: np.argwhere(planes[name][0]).tolist() for name in ("dark", "water icon", "oxygen icon")}
    assert found == {"dark": [[1, 0], [1, 1]], "water icon": [[0, 2]], "oxygen icon": [[1, 0]]}
    assert planes["space"][0].tolist() == planes["perimeter"][0].tolist() == [[0, 0, 1], [1, 1, 1], [1, 0, 0]]


#: Some actions of each game, with their row and column with the default components.
CELLS = {
    "connect_four": {"column 5": (0, 5)},
    "pollen": {
        "place 3 in far column 2": (3, 2),
        "move near 1,0 to 2,1": (5, 2),
        "move far 1,1 to 0,2": (0, 0),
        "reveal 4,0": (2, 4),
    },
    "queenz": {"lay at 4,-1": (4, 9), "lay at -5,20": (9, 0)},
    "planet_bee": {"place at -1,2": (6, 3)},
    "radioactive_bees": {"place at 2,-1": (2, 5)},
    "petrichor": {"tile 1,2": (1, 2), "ant at 2,0": (2, 0)},
}


@pytest.mark.parametrize("name", CELLS)
def test_actions_have_their_cells(name):
    game = bee_envs.load(name)
    for action, cell in CELLS[name].items():
        assert divmod(game.planes.action_cells[game.action_id(action)], game.planes.shape[2]) == cell


@every_table
def test_every_action_that_is_played_at_a_place_has_a_cell(table):
    game = game_at(table)
    starts = ("column", "move ", "reveal", "lay at", "place at", "ant at")
    legal = np.any([state.action_mask() for state in random_game(game, table)[0]], axis=0)
    for action in np.flatnonzero(legal):
        name = game.action_name(action)
        has_place = name.startswith(starts) or " column " in name or (name.startswith("tile") and "," in name)
        assert (game.planes.action_cells[action] >= 0) == has_place, name
