"""Edited components and positions are refused, or play to an end.

Run this with NUMBA_BOUNDSCHECK=1, or with NUMBA_DISABLE_JIT=1, so that a stray index raises.
BEE_FUZZ_EXAMPLES sets the number of examples for each game.
"""

import contextlib
import faulthandler
import functools
import math
import os
import random
import sys
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import HealthCheck, given, note, settings
from hypothesis import strategies as st

import bee_envs
from bee_envs import BadInputError
from bee_envs.engine import hooks, kernel
from tests.engine.edits import edited, pick
from tests.engine.support import each_game, play_randomly

EXAMPLES = int(os.environ.get("BEE_FUZZ_EXAMPLES", "50"))
HANG_SECONDS = 900  # long enough for a first compile on a slow machine


@kernel
def judge(states, rules, seat):
    return hooks.estimate(states[0], rules[0], seat)


@functools.cache
def variants(name):
    """The game at each player count: as it comes, and with each of its switches flipped."""
    game, found = bee_envs.load(name), []
    switches = [{key: not value} for key, value in game.options.items() if isinstance(value, bool)]
    for players in game.spec.players:
        for options in ({}, *switches):
            with contextlib.suppress(BadInputError):  # not every variant suits every count
                found.append(game.replace(players=players, **options))
    return found


@functools.cache
def moments(game, seed):
    """Every state of one random game."""
    states = [game.new_state(seed)]
    for action in play_randomly(states[0].copy(), seed):
        states.append(states[-1].copy())
        states[-1].apply(action)
    return states


def look_at(state):
    """Everything that a user or an agent may ask of a state."""
    game = state.game
    for seat in range(game.num_players):
        assert np.abs(state.observe(seat)).max() <= 1
        assert state.is_over or math.isfinite(game.compile(judge)(state.records, game.rules, seat))
    assert state.render("ansi") and ElementTree.fromstring(state.render("svg")).tag.endswith("svg")
    assert state.resample(state.player, seed=0).legal_actions() == state.legal_actions()
    # A position is checked as it is read back, so this also finds counts that have overflowed.
    assert game.state_from_dict(state.to_dict()).to_dict() == state.to_dict()


def play_to_the_end(state, seed):
    dice, steps = random.Random(seed), 0
    while not state.is_over:
        assert steps < state.game.longest_game and state.legal_actions()
        if steps in (0, 1 + seed):
            look_at(state)
        assert np.abs(state.observe()).max() <= 1
        state.apply(dice.choice(state.legal_actions()))
        steps += 1
    look_at(state)
    assert state.game.num_players == 1 or state.returns.sum() == pytest.approx(0)


def fuzz(name, build):
    """`build(draw, game)` gives an edited state, or refuses. Both must happen, or nothing was tested."""
    outcomes = Counter()

    @settings(max_examples=EXAMPLES, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.data(), st.integers(0, 60))
    def run(data, seed):
        game = pick(data.draw, variants(name))
        note(f"options: {game.options}")
        # A kernel that hangs cannot be interrupted, so this ends the process.
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)
        try:
            state = build(data.draw, game)
        except BadInputError as error:
            assert "\n" not in str(error)
            outcomes["refused"] += 1
        else:
            play_to_the_end(state, seed)
            outcomes["played"] += 1
        finally:
            faulthandler.cancel_dump_traceback_later()

    run()
    print(name, dict(outcomes))
    assert outcomes["refused"] and outcomes["played"]


@each_game
def test_edited_components(name):
    if not bee_envs.load(name).components:
        pytest.skip("this game has no components")

    def build(draw, game):
        values = game.components.data
        return game.replace(components=edited(draw, values, values)).new_state(draw(st.integers(0, 99)))

    fuzz(name, build)


@each_game
def test_edited_positions(name):
    def build(draw, game):
        seed = draw(st.integers(0, 2))
        states = moments(game, seed)
        step = pick(draw, range(len(states)))
        note(f"step {step} of the random game with seed {seed}")
        similar = states[(step + draw(st.integers(-6, 6))) % len(states)]
        return game.state_from_dict(edited(draw, states[step].to_dict(), similar.to_dict()))

    fuzz(name, build)
