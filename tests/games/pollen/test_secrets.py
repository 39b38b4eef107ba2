"""Changing what a player cannot see changes nothing that the player is shown, and nothing that it does."""

import random

import pytest

import bee_agents
import bee_envs
from bee_envs.engine.toolkit.records import widen
from bee_envs.games.pollen.state import PHASES
from tests.games.pollen.positions import TINY_BOX, build, play, random_game
from tests.reference.compare import second_box, shared_position
from tests.reference.pollen import Model

AGENTS = ("random", "greedy", "mcts:simulations=24")


def estimate(state, player):
    """Called on the true state, so that no agent's resampling can mask a peek."""
    spec = state.game.spec
    return spec.estimate(widen(spec.state, state.records), state.game.wide_rules, player)


def all_that_reaches(player, state):
    shown = {
        "view": state.to_dict(player),
        "observation": state.observe(player).tolist(),
        "text": state.render("ansi", player),
        "svg": state.render("svg", player),
        "resample": state.resample(player, 5).records.tobytes(),
    }
    if not state.is_over:
        shown["estimate"] = estimate(state, player)
    if not state.is_over and state.player == player:
        shown["mask"] = state.action_mask().tolist()
        shown |= {name: bee_agents.make(name, 3).act(state) for name in AGENTS}
    return shown


def cards_of(state):
    return {key: value for key, value in state.to_dict().items() if key != "streams"}


def enumerated_twin(state, player):
    """Another possible world, from the reference model, and so independent of `resample`."""
    model = Model(state.game.options, state.game.components.data, shared_position(state))
    position, _ = random.Random(state.turn).choice(list(model.possible_worlds(player)))
    return state.game.state_from_dict({**position, "turn": state.turn})


def resampled_twin(state, player):
    return state.resample(player, state.turn)


def twins(phase, is_mover, components, twin_of):
    """From each game that has them: a viewer, a state in `phase`, and another that looks the same."""
    for seed in range(100):
        states = random_game(seed, rounds=1, old_sneaky_bee=True, components=components)
        if in_phase := [state for state in states if PHASES[state.records["phase"][0]] == phase]:
            state = random.Random(seed).choice(in_phase)
            player = state.player if is_mover else 1 - state.player
            if cards_of(twin := twin_of(state, player)) != cards_of(state):
                yield player, state, twin


@pytest.mark.parametrize("phase", ["give", "act", "spend"])
@pytest.mark.parametrize("is_mover", [True, False], ids=["mover", "waiting"])
@pytest.mark.parametrize(
    ("components", "twin_of"),
    [(TINY_BOX, enumerated_twin), (None, resampled_twin), (second_box("pollen"), resampled_twin)],
    ids=["tiny box", "printed box", "second box"],
)
def test_hidden_cards_change_nothing(phase, is_mover, components, twin_of):
    cases = twins(phase, is_mover, components, twin_of)
    for _ in range(4):
        player, state, twin = next(cases)
        assert all_that_reaches(player, twin) == all_that_reaches(player, state)


def test_the_end_of_the_game_shows_no_hand():
    ends = [build((hand, "u1"), decks=(None, ""), keys={"player": 1}) for hand in ("b1 b2 b3", "b4 b5 bm")]
    assert [play(state, "discard 1")["phase"] for state in ends] == ["over", "over"]
    assert all_that_reaches(1, ends[0]) == all_that_reaches(1, ends[1])


def test_each_secret_reaches_its_owner_alone():
    state = build(("b1 b2 b3", "u0 u1 u2"), ("b4?", ""), keys={"player": 1})
    for twin in (
        build(("b1 b2 bm", "u0 u1 u2"), ("b4?", ""), keys={"player": 1}),
        build(("b1 b2 b3", "u0 u1 u2"), ("b0?", ""), keys={"player": 1}),
        build(
            ("b1 b2 b3", "u0 u1 u2"), ("b4?", ""), keys={"player": 1, "objectives": [[0, 2, 3], [1, 2, 3]]}
        ),
    ):
        assert all_that_reaches(1, twin) == all_that_reaches(1, state)
        ours, theirs = all_that_reaches(0, state), all_that_reaches(0, twin)
        assert all(ours[key] != theirs[key] for key in ("view", "observation", "text", "svg", "resample"))


def test_the_estimate_counts_an_unseen_card_as_an_average_one():
    def lead(card):
        return estimate(build(("b1 b2 b3", "u0 u1 u2"), ("b2", card)), 0)

    assert lead("u0") > lead("u0?") == lead("u5?") > lead("u5")


def test_the_opponent_is_told_neither_a_gift_nor_a_face_down_card():
    game = bee_envs.load("pollen")
    told = {game.public_action_name(a.name) for a in game.actions if a.kind in ("give", "face_down")}
    assert told == {"give a card", *(f"place a card face down in column {c}" for c in range(5))}
