"""`resample` draws exactly the worlds that the reference model enumerates, and each as often as it should."""

import json
import random
from collections import Counter

import pytest
from scipy.stats import chi2

from tests.games.pollen.positions import TINY_BOX, build, play, random_game
from tests.reference.compare import shared_position
from tests.reference.pollen import Model

#: Draws expected of the rarest world: enough that missing one by luck has odds of about e**-16.
RAREST = 16
SIGNIFICANCE = 1e-4
FULL_SIDE = {"side_depth": 1}


def key_of(position):
    return json.dumps({key: value for key, value in position.items() if key != "streams"}, sort_keys=True)


def possible_worlds(state, player):
    model = Model(state.game.options, state.game.components.data, shared_position(state))
    return {key_of(position): float(chance) for position, chance in model.possible_worlds(player)}


def resampled_worlds(state, player, draws, first_seed=0):
    tally, examples = Counter(), {}
    for seed in range(first_seed, first_seed + draws):
        world = state.resample(player, seed)
        world.records["streams"] = 0
        tally[world.records.tobytes()] += 1
        examples[world.records.tobytes()] = world
    return {key_of(shared_position(examples[record])): count for record, count in tally.items()}


def chi_square(counts, chances):
    assert counts.keys() == chances.keys(), "resample must draw every possible world, and no other"
    draws = sum(counts.values())
    return sum((counts[key] - draws * chance) ** 2 / (draws * chance) for key, chance in chances.items())


def draws_for(chances):
    return max(round(RAREST / min(chances.values())), 1000)


def endgame(hands, sides, decks, gifts=None, after=(), young_osmia=True, **more):
    state = build(hands, sides, decks, gifts, young_osmia=young_osmia, **more)
    play(state, *after)
    return state


#: Seat 1 looks at each of these, and seat 0 is the rival.
ENDGAMES = {
    "objectives": lambda: endgame(("b1 b1 b5", "u0 u1 u2"), ("b3?", ""), ("", "u4 u5"), young_osmia=False),
    "face-down cards are insects": lambda: endgame(
        ("b1 b1 bm", "u0 u1 u2"), ("b3? | b4?", "u5?"), ("bm", "u4")
    ),
    "a hole that a placement or a move repairs": lambda: endgame(
        ("b3 bm bm", "u0"), ("b1 b2?", ""), ("b4 b4", ""), after=["move near 0,0 to 1,0"]
    ),
    "two holes, which need a second move": lambda: endgame(
        ("b3 bm bm", "u0"), ("b1 b2?", ""), ("b4 b4", ""), after=["move near 0,0 to 1,1"]
    ),
    "gifts on both sides": lambda: endgame(
        ("b1 bm u5", "u0 u1 b0"), ("b3?", "u2?"), ("um", "b4 u4"), ("b0 b4", "u5 um")
    ),
    "gifts that have reappeared": lambda: endgame(
        ("b1 b1 u5", "u0 u1 u2"), ("u3* | b3? | u4?", "b0?"), ("", "b4 b2"), ("b0 b2 b4", "u3 u4 u5")
    ),
    "a Move card to spend": lambda: endgame(
        ("b1 b3 um", "u0 u1 u2"), ("b2", ""), ("bm b1", "b0"), ("b0", "um"), after=["move near 0,0 to 1,0"]
    ),
    "a Move card to spend, and two holes": lambda: endgame(
        ("b1 bm um", "u0 u1 u2"), ("b2 b3", ""), ("b4", "bm"), ("bm", "um"), after=["move near 0,0 to 1,1"]
    ),
    "after a pass with room": lambda: endgame(
        ("b1 um um", "u0 u1 u2"),
        ("", ""),
        ("b2 b3 u5", "b0 b0 b4"),
        ("b0 b0 b4", "um um u5"),
        after=["discard 1", "pass", "discard 0", "discard 1"],
    ),
    "after a pass on a full side, a move possible": lambda: endgame(
        ("b1 u4 u5", "u0 u1 u2"),
        ("b2 | b2 | b2 | b3 | b3?", "b0* | b1*"),
        ("b4 um", "b0"),
        ("b0 b0 b1", "u4 u5 um"),
        after=["discard 1", "pass"],
        components=FULL_SIDE,
    ),
    "after a pass on a full side, no move possible": lambda: endgame(
        ("b1 u4 um", "u0 u1 u2"),
        ("b2 | u3 | b2? | u3 | b2", "b0* | b0* | b1*"),
        ("b4 u5", ""),
        ("b0 b0 b1", "u4 u5 um"),
        after=["discard 1", "pass"],
        components=FULL_SIDE,
    ),
    "a shown hand": lambda: endgame(
        ("um um", "u0 u1"),
        ("", ""),
        ("b1 b2 b2", "b0 b3"),
        ("b0 b3", "um um"),
        after=["show hand"],
        components={"hand_size": 2},
    ),
}


@pytest.mark.parametrize("name", ENDGAMES)
def test_resamples_match_the_enumerated_worlds(name):
    state = ENDGAMES[name]()
    chances = possible_worlds(state, 1)
    statistic = chi_square(resampled_worlds(state, 1, draws_for(chances)), chances)
    assert chi2.sf(statistic, len(chances) - 1) > SIGNIFICANCE


def test_the_same_test_rejects_equal_odds_for_each_distinct_world():
    chances = possible_worlds(ENDGAMES["face-down cards are insects"](), 1)
    counts = Counter(random.Random(0).choices(list(chances), k=draws_for(chances)))
    assert chi2.sf(chi_square(counts, chances), len(chances) - 1) < SIGNIFICANCE


@pytest.mark.parametrize("sneaky", [False, True])
def test_resamples_match_throughout_games_with_a_tiny_box(sneaky):
    statistic, freedom, phases = 0, 0, set()
    for seed in range(6):
        for step, state in enumerate(random_game(seed, rounds=1, old_sneaky_bee=sneaky, components=TINY_BOX)):
            player = (seed + step) % 2
            chances = possible_worlds(state, player)
            if min(chances.values()) > 1 / 150:
                counts = resampled_worlds(state, player, draws_for(chances), 10**6 * (100 * seed + step))
                statistic, freedom = statistic + chi_square(counts, chances), freedom + len(chances) - 1
                phases.add(state.to_dict()["phase"])
    assert phases == ({"give", "act", "spend", "over"} if sneaky else {"act", "over"})
    assert chi2.sf(statistic, freedom) > SIGNIFICANCE


def test_a_world_that_one_shuffle_in_a_million_gives_is_found():
    """Every insect card lies face down, so the nine other cards are the Move cards."""
    box = {"insect_cards": [15, 0, 0, 0, 0, 0], "move_cards": 9}
    state = build(("bm bm bm", "um um um"), (" | ".join(["b0? b0? b0?"] * 5), ""), components=box)
    for seed in range(20):
        world = state.resample(1, seed).to_dict()
        assert world["hands"][0] + world["decks"][0] == ["bee move"] * 9
