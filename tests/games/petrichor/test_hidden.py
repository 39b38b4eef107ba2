"""Resampling draws every world that fits what a player has seen, and no other."""

import random
from collections import Counter
from itertools import combinations

import pytest

import bee_envs
from bee_envs.engine import BadInputError
from bee_envs.engine.toolkit.records import widen
from bee_envs.games.petrichor.heuristic import estimate
from bee_envs.games.petrichor.state import PetrichorState
from tests.games.petrichor.positions import WEATHERS, build, end_round, get, play


def small_box(copies, deal, **more):
    cards = {"deal": [deal] * 4, "two_player_first_deal": deal, "five_player_copies": [0] * 4}
    return {"cards": {"copies": copies, **cards, **more}}


def hands_drawn(state, seat, viewer=0, draws=300):
    return Counter(" ".join(get(state.resample(viewer, seed), "hands")[seat]) for seed in range(draws))


def after_keeping(hands, discards, copies):
    """Seat 1 keeps its hand into round 3, and is dealt one more card."""
    return end_round(build(hands=hands, discards=discards, components=small_box(copies, 1)))


def forgetful(state):
    return state.game.state_from_dict({k: v for k, v in state.to_dict().items() if k != "memory"})


@pytest.mark.parametrize(
    ("part", "cards", "least"), [("first", 1, 1), ("first", 2, 0), ("second", 2, 2), ("second", 3, 1)]
)
def test_a_rival_can_afford_the_action_that_it_has_declared(part, cards, least):
    state = play(build(hands=[[], ["frost"] * cards], player=1, actor=1, part=part), "frost")
    assert {hand.count("frost") for hand in hands_drawn(state, 1, draws=600)} >= {
        least,
        min(least + 1, cards),
    }
    assert min(hand.count("frost") for hand in hands_drawn(state, 1)) == least


def test_the_estimate_does_not_read_a_rivals_hand_as_it_pays():
    def seen_by_seat_0(hand):
        state = play(build(hands=[[], hand], player=1, actor=1), "frost")
        return estimate(widen(PetrichorState, state.records), state.game.wide_rules, 0)

    assert seen_by_seat_0(["frost", "sun"]) == seen_by_seat_0(["sun", "sun"])


def test_with_nothing_to_infer_a_card_is_as_likely_as_its_unseen_copies():
    state = build(hands=[["frost"] * 4, ["rain"]], discards=["frost"] * 6 + ["sun"] * 5)
    drawn = hands_drawn(state, 1, draws=2000)
    assert drawn.keys() == {"sun", "wind", "rain"}
    assert [drawn[card] / 2000 for card in WEATHERS[1:]] == pytest.approx([0.2, 0.4, 0.4], abs=0.04)


def test_a_kept_card_is_not_one_that_was_seen_discarded():
    state = after_keeping([["sun"] * 3, ["wind", "rain"]], ["frost"] * 5, [5, 3, 1, 1])
    assert set(hands_drawn(state, 1)) == {"frost wind rain", "sun wind rain"}
    assert "frost frost frost" in hands_drawn(forgetful(state), 1)


def test_a_kept_card_is_not_one_that_the_viewer_kept_and_has_since_played():
    box = small_box([1, 4, 1, 0], 1)
    state = end_round(
        build(3, hands=[[], ["frost"], ["wind"]], discards=["sun"] * 4, components=box), ("frost", "rain")
    )
    assert set(hands_drawn(state, 2, viewer=1)) == {"sun wind"}
    assert set(hands_drawn(state, 2, viewer=0)) == {"sun wind", "frost sun"}


def test_a_card_kept_over_two_rounds_is_still_known():
    state = after_keeping([[], ["rain"]], ["frost"] * 3 + ["sun"] * 3, [3, 3, 0, 1])
    position = state.to_dict() | {"first_player": 0, "player": 0, "actor": 0}
    state = end_round(state.game.state_from_dict(position))
    assert get(state, "round") == 4
    assert all(hand.endswith("rain") for hand in hands_drawn(state, 1))
    position = state.to_dict()
    position["memory"]["rounds"] = position["memory"]["rounds"][-1:]
    assert not all(hand.endswith("rain") for hand in hands_drawn(state.game.state_from_dict(position), 1))


def test_a_view_shows_only_the_viewers_share_of_the_memory():
    state = after_keeping([["sun"], ["rain"]], ["frost"], [3, 3, 3, 3])
    last_round = {"spent": [["sun"], []], "discards": ["frost", "sun"]}
    assert state.to_dict(0)["memory"]["rounds"][-1] == {"kept": [[], [None]], **last_round}
    assert state.to_dict(1)["memory"]["rounds"][-1] == {"kept": [[], ["rain"]], **last_round}


@pytest.mark.parametrize(
    "change", [{"kept": [[], ["wind"] * 3]}, {"discards": ["sun"] + ["rain"] * 3}, {"spent": [["wind"], []]}]
)
def test_a_memory_that_does_not_fit_is_refused(change):
    state = after_keeping([["sun"], ["rain"]], ["frost"], [3, 3, 3, 3])
    position = state.to_dict()
    position["memory"]["rounds"][-1] |= change
    with pytest.raises(BadInputError, match="memory"):
        state.game.state_from_dict(position)


class PerfectRecall:
    """Every set of hands that seat 0 must think possible, followed forwards from the deal by brute force."""

    def __init__(self, state):
        copies = state.game.components.data["cards"]["copies"]
        self.box = Counter(dict(zip(WEATHERS, copies, strict=True)))
        self.worlds = {((),) * state.game.num_players}
        self.deal(state.to_dict(0)["hands"])

    def deal(self, hands):
        self.worlds = {(tuple(sorted(hands[0])), *world[1:]) for world in self.worlds}
        self.worlds = {world for world in self.worlds if Counter(sum(world, ())) <= self.box}
        for seat in range(1, len(hands)):
            self.worlds = {
                (*world[:seat], tuple(sorted(world[seat] + dealt)), *world[seat + 1 :])
                for world in self.worlds
                for dealt in set(
                    combinations(
                        (self.box - Counter(sum(world, ()))).elements(), len(hands[seat]) - len(world[seat])
                    )
                )
            }

    def discard(self, seat, cards):
        self.worlds = {
            (*world[:seat], tuple(sorted((Counter(world[seat]) - cards).elements())), *world[seat + 1 :])
            for world in self.worlds
            if cards <= Counter(world[seat])
        }

    def watch(self, before, name, after):
        seat, cost = before["actor"], 1 if before["part"] == "first" else 2
        if name.startswith("card"):
            self.discard(seat, Counter([name.split()[1]]))
        elif name.startswith("pay"):
            pairs = ["no", "one", "two"].index(name.split()[1])
            self.discard(seat, Counter([before["action"]] * (cost - pairs)))
        elif name == "pass" and before["passer"] is None:
            self.discard(seat, Counter(before["hands"][seat]))
        elif name in WEATHERS:
            self.worlds = {w for w in self.worlds if len(w[seat]) + w[seat].count(name) >= 2 * cost}
        if after["round"] > before["round"]:
            self.deal(after["hands"])


def worlds_drawn(state, expected):
    """Draws until every expected world has come up, and at least 30 times."""
    found, seen, this_round = set(), set(), get(state, "round") - 1
    for seed in range(20_000):
        world = state.resample(0, seed)
        if (cards := world.records["cards"][0, this_round].tobytes()) not in seen:  # dicts are slow
            seen.add(cards)
            found.add(tuple(tuple(sorted(hand)) for hand in get(world, "hands")))
        if seed >= 30 and found >= expected:
            break
    return found


@pytest.mark.parametrize(
    ("players", "copies", "deal", "seed"),
    [(2, [3, 2, 2, 2], 3, 0), (3, [3, 2, 1, 1], 2, 1), (3, [3, 3, 2, 1], 3, 2), (4, [4, 2, 1, 1], 2, 3)],
)
def test_resamples_are_exactly_the_worlds_that_perfect_recall_allows(players, copies, deal, seed):
    state = bee_envs.load(
        "petrichor", players=players, rounds=6, components=small_box(copies, deal)
    ).new_state(seed)
    recall, dice, memory_mattered = PerfectRecall(state), random.Random(seed), False
    while not state.is_over:
        before, names = state.to_dict(), state.legal_names()
        name = "pass" if "pass" in names and dice.random() < 0.4 else dice.choice(names)  # so cards are kept
        after = play(state, name).to_dict()
        recall.watch(before, name, after)
        if after["round"] > before["round"] or after["phase"] == "pay":
            assert worlds_drawn(state, recall.worlds) == recall.worlds
            memory_mattered |= worlds_drawn(forgetful(state), set()) - recall.worlds != set()
    assert memory_mattered


def test_histories_are_found_even_when_every_card_is_dealt_and_most_are_kept():
    box = small_box([10] * 4, 8, hand_limit=20)
    game, dice = bee_envs.load("petrichor", players=5, rounds=6, components=box), random.Random(0)
    state = game.new_state(0)
    while not state.is_over:
        state.apply(dice.choice(state.legal_actions()))
        if dice.random() < 0.1:
            viewer = dice.randrange(5)
            world = game.state_from_dict(state.resample(viewer, 1).to_dict())  # refused unless it all fits
            assert world.to_dict(viewer) == state.to_dict(viewer)
