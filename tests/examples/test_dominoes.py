"""The second tutorial's game follows the rules that its page gives, and its faults would be caught."""

import random
import sys
from pathlib import Path

import pytest

import bee_envs
from bee_envs.engine import jit, registry, variant
from bee_envs.placement import HEX, find_placements, hexagon
from bee_envs.testing import ConformanceError, check_game

FILE = Path(__file__).parents[2] / "examples" / "dominoes.py"
STEPS = {"east": (1, 0), "south-east": (0, 1), "south-west": (-1, 1)}


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(registry, "_FILES", {})
    return bee_envs.load(FILE)


def hexes_of(name):
    _, way, _, anchor = name.split()
    q, r = map(int, anchor.split(","))
    return (q, r), (q + STEPS[way][0], r + STEPS[way][1])


def places_on(meadow):
    free = set(hexagon(3)) - meadow.keys()
    places = find_placements([(0, 0), (1, 0)], free, touching=meadow or None, lattice="hex")
    return {frozenset(place) for place in places if meadow or (0, 0) in place}


def patch_at(meadow, start):
    patch = [start]
    for cell in patch:
        patch += [
            near for near in HEX.neighbours(cell) if meadow.get(near) == meadow[start] and near not in patch
        ]
    return frozenset(patch)


def test_places_hands_and_points_are_those_of_a_plain_model(game):
    dice = random.Random(0)
    for seed in range(20):
        state, meadow, points = game.new_state(seed), {}, [0, 0]
        while not state.is_over:
            seat, take = state.player, dice.choice(state.legal_names())
            flowers = take.split()[1::2]
            assert " and ".join(sorted(flowers)) in state.to_dict(seat)["hands"][seat]
            assert state.to_dict(1 - seat)["hands"][seat] is None
            state.apply(take)
            assert {frozenset(hexes_of(name)) for name in state.legal_names()} == places_on(meadow)
            lay = dice.choice(state.legal_names())
            state.apply(lay)
            meadow.update(zip(hexes_of(lay), flowers, strict=True))
            patches = {patch_at(meadow, cell) for cell in hexes_of(lay)}
            points[seat] += sum(len(patch) for patch in patches if patch - set(hexes_of(lay)))
            assert state.scores.tolist() == points
        assert not places_on(meadow)


def test_it_passes_the_checks(game):
    assert check_game(game, games=2, agents=[]) is None


def test_a_draw_inside_decide_is_caught(game):
    decide, resolve_chance = game.spec.decide, game.spec.resolve_chance

    @jit
    def hasty(state, rules, action):
        decide(state, rules, action)
        if state.chance_pending:
            state.chance_pending = False
            resolve_chance(state, rules)

    with pytest.raises(ConformanceError, match=r"step 1: decide draws from state\.streams during 'lay "):
        check_game(variant(game.spec, name="hasty", rule="Draw at once.", replace={decide: hasty}), agents=[])
