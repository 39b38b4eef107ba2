"""What the games' features claim is true of play. `check_game` holds their bounds and their secrecy."""

import random
from collections import Counter
from itertools import pairwise

import pytest

import bee_envs
from tests.games.feature_digests import GAMES, digests, stored_digests


def random_game(game, seed):
    rng, states = random.Random(seed), [game.new_state(seed)]
    while not states[-1].is_over:
        states.append(states[-1].copy())
        states[-1].apply(rng.choice(states[-1].legal_actions()))
    return states


def amounts_of(state, seat, prefix=""):
    found = Counter()
    for feature, amount in zip(*state.features(seat), strict=True):
        if (name := state.game.feature_set.describe(feature)).startswith(prefix):
            found[name] += amount
    return found


@pytest.mark.parametrize("name", GAMES)
def test_each_group_keeps_the_meaning_that_stored_weights_have_learnt(name):
    assert digests(name) == stored_digests()[name]


@pytest.mark.parametrize("name", GAMES)
def test_nothing_is_banked_twice_at_the_end(name):
    end = random_game(bee_envs.load(name, head_start=[0, 1.5]), 0)[-1]
    assert end.banked == end.scores.tolist()


@pytest.mark.parametrize("players", [1, 3])
def test_a_safe_radioactive_bee_stays_in_sight_for_the_round(players):
    def safe_bees(state):
        return amounts_of(state, 0, "safe_bee").total()

    states = random_game(bee_envs.load("radioactive_bees", players=players), 0)[:120]
    turns = [state for state in states[:-1] if state.to_dict()["chosen_tile"] is None]
    counts = [(state.to_dict()["round"], safe_bees(state)) for state in turns]
    assert counts == sorted(counts)
    assert max(count for _, count in counts) >= 5


def test_the_plants_in_hand_count_as_they_will_once_laid():
    def plants(state):
        return amounts_of(state, state.player, "plants(role=0").total()

    states = random_game(bee_envs.load("planet_bee"), 0)
    laying = [pair for pair in pairwise(states) if pair[0].to_dict()["hand"] and pair[0].turn == pair[1].turn]
    assert len(laying) > 20
    assert [plants(before) for before, _ in laying] == [plants(after) for _, after in laying]
    assert plants(laying[-1][0]) > 0


def test_the_columns_of_pollen_share_their_ids():
    def after_placing(column):
        state = bee_envs.load("pollen", young_osmia=True).new_state(0)
        state.apply(next(name for name in state.legal_names() if name.endswith(f"near column {column}")))
        return amounts_of(state, 0)

    assert after_placing(1) == after_placing(3) != after_placing(0)
