"""Who plays by default, and the second player that checks the first findings."""

import json

import pytest

import bee_envs
from bee_agents.networks.weights import OtherRulesWarning
from bee_benchmarks.balance import run_compare, run_report
from bee_benchmarks.balance.analyses.second_player import FAILED, HELD, UNDECIDED, second_player, verdict_of
from bee_benchmarks.balance.experiment import ANY_OPENING
from bee_benchmarks.balance.lab import Lab

GAME = bee_envs.load("pollen", rounds=1)


def test_the_shipped_network_plays_where_there_is_one():
    assert Lab("report", GAME).entrant.name == "champion:simulations=0"
    assert Lab("report", bee_envs.load("connect_four")).entrant.name == "greedy"


def test_only_the_default_player_gets_random_openings_in_a_game_with_one_deal():
    game = bee_envs.load("radioactive_bees")
    assert [Lab("report", game, agent).opening_turns for agent in (None, "greedy")] == [4, 0]


def test_the_default_player_warns_of_rules_that_it_did_not_learn():
    with pytest.warns(OtherRulesWarning, match="--learn"):
        run_compare(GAME, GAME.replace(components={"hand_size": 2}), games=2)


def test_a_folder_resumes_with_its_own_agent(tmp_path):
    first = run_compare(GAME, GAME, agent="greedy:beam=2", games=4, out=tmp_path)
    assert run_compare(GAME, GAME, games=4, out=tmp_path) == first


def test_a_finding_about_the_game_holds_for_a_second_player():
    report = run_report(GAME.replace(head_start=[0, 4]), agent="random", games=200, bar=["place_far"])
    first = report["findings"][0]
    assert first["headline"] == "Seat 1 is favoured with 2 players"
    assert first["second_player"].items() >= {"agent": "greedy", "verdict": HELD}.items()
    assert "It held with a second player, greedy: seat 0 wins" in first["detail"]
    assert all(
        said["detail"] for key in ("findings", "observations", "open_questions") for said in report[key]
    )
    json.dumps(report, allow_nan=False)


def test_a_finding_about_the_player_does_not():
    class Fussy:
        """In the first seat it throws its cards away if a flower is called a weed, which changes no rule."""

        def act(self, state):
            game, legal = state.game, state.legal_actions()
            discards = [action for action in legal if game.actions[action].kind == "discard"]
            is_put_off = game.components.data["flowers"][0] == "weed" and state.player == 0
            return discards[0] if is_put_off and discards else legal[0]

    renamed = GAME.replace(components={"flowers": ["weed", *GAME.components.data["flowers"][1:]]})
    (finding,) = run_compare(GAME, renamed, agent=Fussy(), games=120, metrics=["seat.0"])["findings"]
    assert finding["second_player"]["verdict"] == FAILED and "It did not hold" in finding["detail"]


@pytest.mark.parametrize(
    ("second", "verdict"),
    [
        ((1, 0.5, 1.5, 0.001), HELD),
        ((-1, -1.5, -0.5, 0.001), FAILED),
        ((0, -1, 1, 1), FAILED),
        ((1, -1, 3, 0.3), UNDECIDED),
        ((9, 8, 10, None), UNDECIDED),
    ],
)
def test_the_verdicts(second, verdict):
    found = dict(zip(("value", "ci_low", "ci_high", "p_value"), second, strict=True))
    assert verdict_of({"value": 2, "expected": 0}, found) == verdict


def test_the_network_gets_random_openings_as_the_second_player_too():
    lab = Lab("report", bee_envs.load("radioactive_bees"), "greedy")
    players = lab.entrant, second_player(lab)
    assert [lab.experiment("test", lab.game, [each], 2).opening_turns for each in players] == [0, 4]


def test_a_judge_that_learnt_other_rules_is_named():
    def is_named(**changes):
        game = bee_envs.load("pollen")
        said = run_compare(game, game.replace(**changes), agent="random", games=2)["observations"]
        return any(each["headline"].startswith("The judge of the winning chances") for each in said)

    assert is_named(components={"hand_size": 2}) and not is_named()


def test_an_agent_is_not_asked_for_a_forced_opening():
    class Counter:
        asked = 0

        def act(self, state):
            Counter.asked += 1
            return state.legal_actions()[0]

    lab = Lab("report", GAME, Counter())
    (games,) = lab.play([lab.experiment("test", GAME, [lab.entrant], 2, opening=ANY_OPENING)])
    assert Counter.asked == games["steps"].sum() - 2
