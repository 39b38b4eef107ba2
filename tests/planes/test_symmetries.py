"""A symmetry maps a game to a game, move for move. Images of positions are worked out here, from dicts."""

import json
import re

import numpy as np
import pytest

import bee_envs
from tests.planes.tables import every_table, game_at, random_game


def colours_of(symmetry):
    return [int(word) for word in symmetry.name.split()[2:]]


def connect_four(game, symmetry, position):
    return position | {"board": [row[::-1] for row in position["board"]]}


def pollen(game, symmetry, position):
    return position | {
        "board": [card | {"column": 4 - card["column"]} for card in position["board"]],
        "objectives": [sorted(4 - column for column in card) for card in position["objectives"]],
    }


def queenz(game, symmetry, position):
    names = game.config.components.colours
    images = {old: names[new] for old, new in zip(names, colours_of(symmetry), strict=True)}
    return json.loads(
        re.sub(rf'(?<=")({"|".join(names)})(?=[+"])', lambda old: images[old[0]], json.dumps(position))
    )


def radioactive_bees(game, symmetry, position):
    colours, chosen, each = colours_of(symmetry), position["chosen_tile"], len(position["rings"][0])
    return position | {
        "rings": [position["rings"][colours.index(colour)] for colour in range(len(colours))],
        "board": [tile | {"colour": colours[tile["colour"]]} for tile in position["board"]],
        "chosen_tile": None if chosen is None else colours[chosen // each] * each + chosen % each,
    }


def petrichor(game, symmetry, position):
    def image(cell):
        return '"' + game.action_name(symmetry.images[game.action_id(f"tile {cell[1]}")])[5:] + '"'

    position = json.loads(re.sub(r'"(\d,\d)"', image, json.dumps(position)))
    return position | {"tiles": sorted(position["tiles"], key=lambda tile: tile["cell"])}


IMAGES = {image.__name__: image for image in (connect_four, pollen, queenz, radioactive_bees, petrichor)}


def image_of(state, symmetry):
    return state.game.state_from_dict(IMAGES[state.game.name](state.game, symmetry, state.to_dict()))


def check_move_for_move(game, symmetry, seed):
    states, actions = random_game(game, seed)
    image = image_of(states[0], symmetry)
    second_round = next(
        (state for state in states if game.name == "pollen" and state.to_dict()["round"] == 2), None
    )
    for state, action in zip(states, [*actions, None], strict=True):
        if state is second_round:
            # The second round's objectives are a new draw, whose image is as likely as itself.
            objectives = pollen(game, symmetry, state.to_dict())["objectives"]
            image = game.state_from_dict(image.to_dict() | {"objectives": objectives})
        assert (image.player, image.scores.tolist()) == (state.player, state.scores.tolist())
        assert np.array_equal(image.action_mask(), state.action_mask()[symmetry.actions])
        for seat in range(game.num_players):
            assert np.array_equal(
                image.observe(seat, "planes"), state.observe(seat, "planes")[symmetry.observation]
            )
        if action is not None:
            image.apply(symmetry.images[action])
    assert image.returns.tolist() == states[-1].returns.tolist()
    assert image.to_dict() == image_of(states[-1], symmetry).to_dict()


@every_table
def test_a_symmetry_maps_a_game_to_a_game(table):
    game = game_at(table)
    identity, *others = game.planes.symmetries
    assert identity.observation.tolist() == list(range(game.planes.size))
    assert identity.actions.tolist() == identity.images.tolist() == list(range(game.num_actions))
    for seed, symmetry in enumerate(others if len(others) < 8 else others[table % 7 :: len(others) // 3]):
        check_move_for_move(game, symmetry, seed)


@pytest.mark.parametrize(
    ("name", "options", "count"),
    [
        ("connect_four", {}, 2),
        ("pollen", {}, 2),
        ("pollen", {"components": {"objectives": [[0, 1], [3, 4], [2]]}}, 2),
        ("pollen", {"components": {"objectives": [[0, 1], [2, 3]]}}, 1),
        ("pollen", {"components": {"objectives": [[0, 1], [2, 3]]}, "young_osmia": True}, 2),
        ("queenz", {}, 120),
        ("planet_bee", {}, 1),
        ("radioactive_bees", {}, 1),
        ("radioactive_bees", {"players": 1, "colours": 3}, 6),
        ("radioactive_bees", {"players": 1, "colours": 4}, 24),
        *[("petrichor", {"players": players}, count) for players, count in enumerate([1, 4, 8, 2, 2], 1)],
        ("petrichor", {"players": 3, "lake": True}, 2),
        ("petrichor", {"players": 3, "components": {"fields": {"three": {"bee": [0, 0]}}}}, 2),
        ("petrichor", {"components": {"fields": {"two": {"shape": ["....", ".###"], "bee": [1, 2]}}}}, 2),
    ],
)
def test_only_those_that_hold_are_listed_and_they_form_a_group(name, options, count):
    symmetries = bee_envs.load(name, **options).planes.symmetries
    known = {each.images.tobytes(): each for each in symmetries}
    assert len(symmetries) == len(known) == count
    for each in symmetries:
        both = known[symmetries[-1].images[each.images].tobytes()]
        assert np.array_equal(both.observation, each.observation[symmetries[-1].observation])
