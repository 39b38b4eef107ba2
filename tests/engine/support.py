"""What the engine's tests share."""

import random

import pytest

import bee_envs

each_game = pytest.mark.parametrize("name", bee_envs.available_games())


def play_randomly(state, seed=0, steps=None):
    """Play on, to the end or for `steps`, and return the actions."""
    dice, actions = random.Random(seed), []
    while not state.is_over and len(actions) != steps:
        actions.append(dice.choice(state.legal_actions()))
        state.apply(actions[-1])
    return actions


def mid_game(game, seed=0, steps=9):
    state = game.new_state(seed)
    play_randomly(state, seed, steps)
    return state
