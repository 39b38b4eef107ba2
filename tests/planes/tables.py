"""The configurations that planes are tested on, and random games of them."""

import functools
import random

import pytest

import bee_envs
from tests.games.test_every_game import GAMES
from tests.reference.compare import reference_for, second_box

TABLES = [("connect_four", {})]
for name in GAMES:
    variants = reference_for(name).VARIANTS
    TABLES += [(name, options) for options in variants]
    others = (variants[0], variants[len(variants) // 2], variants[-1])
    TABLES += [(name, options | {"components": second_box(name)}) for options in others]

every_table = pytest.mark.parametrize(
    "table", range(len(TABLES)), ids=[f"{name}-{index}" for index, (name, _) in enumerate(TABLES)]
)


@functools.cache
def game_at(table):
    name, options = TABLES[table]
    return bee_envs.load(name, **options)


def random_game(game, seed):
    """Each state of a random game, and the action after each but the last."""
    dice, states, actions = random.Random(seed), [game.new_state(seed)], []
    while not states[-1].is_over:
        actions.append(dice.choice(states[-1].legal_actions()))
        states.append(states[-1].copy())
        states[-1].apply(actions[-1])
    return states, actions
