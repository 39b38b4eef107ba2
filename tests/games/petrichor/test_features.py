"""The features and banked points of Petrichor, where they state a rule."""

import itertools

import numpy as np
import pytest

import bee_envs
from bee_envs.games.petrichor.features.forecast import as_heap, rank_in
from bee_envs.games.petrichor.scoring import rank_colours
from tests.games.petrichor.positions import build, get, legal, play

#: The amount that stands for a point: Watermelon's 16 is the richest prize of the box.
POINT = 4 / 16


def amounts(state, prefix, player=0):
    ids, sizes = state.features(player)
    names = map(state.game.feature_set.describe, ids)
    return [size for name, size in zip(names, sizes, strict=True) if name.startswith(prefix)]


def play_out_idly(state):
    while not state.is_over:
        state.apply(min(legal(state) & {"pass", "done"} or legal(state)))
    return state


@pytest.mark.parametrize("players", [2, 3, 5])
def test_banked_is_the_final_score_if_nobody_acts_again(players):
    tiles = {
        "0,1": {"crop": "wheat", "cloud": [2, 1]},
        "0,2": {"crop": "coffee", "cloud": [3, 1]},
        "1,0": {"crop": "rice", "cloud": [1, 2]},
        "1,1": {"crop": "blueberry", "cloud": [0, 2], "germinated": 1},
        "1,2": {"crop": "potato", "cloud": [1, 1]},
    }
    votes = {"frost": [2, 1], "sun": [1, 1], "wind": [0, 1]}
    state = build(players, tiles, round=4, votes=votes, voting_wins=[2, 1])
    banked = state.banked
    assert banked[0] > 0
    assert banked == list(play_out_idly(state).scores) == state.banked


def test_a_heap_ranks_colours_as_the_harvest_does():
    rules = bee_envs.load("petrichor", players=4).rules.view(np.recarray)[0]
    for drops in itertools.product(range(4), repeat=4):
        growers, ranks = [colour for colour in range(4) if drops[colour]], [0] * 4
        rank_colours(drops, sum(1 << colour for colour in growers), ranks)
        heap = as_heap((*drops, 0))
        assert [rank_in(rules, heap, colour) for colour in growers] == [ranks[colour] for colour in growers]


def test_a_tile_shows_the_lead_that_it_would_pay():
    state = build(tiles={"1,1": {"crop": "potato", "drops": [1, 0], "cloud": [0, 2]}})
    assert amounts(state, "fallen_lead(") == [(7 - 3) * POINT]
    assert amounts(state, "fallen_lead(", player=1) == [(3 - 7) * POINT]


def test_wind_shows_its_best_target_to_the_seat_that_can_blow_the_cloud():
    tiles = {"1,1": {"crop": "potato", "cloud": [2, 0]}, "1,2": {"crop": "cotton", "drops": [0, 1]}}
    state = build(tiles=tiles | {"0,1": {"crop": "corn"}, "1,0": {"crop": "rice"}}, hand=["wind"])
    assert amounts(state, "gain(is_rival=0, action=2") == [(5 - 3) * POINT]
    assert amounts(state, "gain(is_rival=1, action=2") == []


@pytest.mark.parametrize("prize", [4, 100])
def test_pollen_in_hand_shows_its_payout_as_a_share_of_the_richest_prize(prize):
    box = {"crops": {"watermelon": {"points_per_pollen": [prize, 2, 1]}}}
    tiles = {"1,1": {"crop": "watermelon", "drops": [2, 0]}}
    state = build(tiles=tiles, hand=["frost"], components=box, pollen=[2, 0], part="second")
    assert amounts(state, "gain(is_rival=0, action=4") == [2]
    before = state.banked[0]
    play(state, "bee step", "card frost", "tile 1,1", "place 2 drops")
    assert get(state, "pollen") == [0, 0]
    assert state.banked[0] == before + 2 * prize
