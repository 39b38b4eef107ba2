"""The measures in each row, beside the same games played one step at a time."""

import itertools

import numpy as np
import pytest

import bee_agents
import bee_envs
from bee_benchmarks.arena import run_arena
from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.balance.lab import Lab
from bee_envs.engine import BadInputError


def play(game, names, **options):
    lab = Lab("report", game, "greedy")
    return lab.play([lab.experiment("test", game, list(map(enter, names)), 12, **options)])[0]


def replay(games, deal, turn):
    """Each state before a step, with its action; and the last state."""
    experiment = games.experiment
    agents = [
        bee_agents.make(one.name, experiment.agent_seed(n, turn)) for n, one in enumerate(experiment.entrants)
    ]
    batch, steps = experiment.game.batch(1, seed=[int(games["seed"][deal, turn])], autoreset=False), []
    while not batch.done[0]:
        actions = agents[games["entrants"][deal, turn, batch.players[0]]].act_batch(batch)
        steps.append((batch.state(0), int(actions[0])))
        batch.step(actions)
    return steps, batch.state(0)


def sole_best(values):
    best = np.flatnonzero(values == values.max())
    return int(best[0]) if len(best) == 1 else -1


def test_the_course_of_a_game():
    game = bee_envs.load("queenz", players=3, head_start=[0, 0.5, 2])
    games = play(game, ["random"], surveys_kinds=True)
    for deal, turn in itertools.product(range(4), range(3)):
        steps, end = replay(games, deal, turn)
        leaders = {state.turn: sole_best(state.scores + game.head_start) for state, _ in reversed(steps)}
        order = [*(leaders[number] for number in sorted(leaders)[1:]), sole_best(end.returns)]
        spells = list(itertools.groupby(seat for seat in order if seat >= 0))
        choices = [count for state, _ in steps if (count := len(state.legal_actions())) > 1]
        hives = [s for s, a in steps if game.action_name(a) == "fill hive" and len(s.legal_actions()) > 1]
        expected = {"turns": end.turn, "decisions": len(choices), "choices": sum(choices)}
        expected |= {"lead_changes": len(spells) - 1, "halfway_leader": leaders[end.turn // 2]}
        expected |= {"chosen_hive": len(hives)}
        assert {name: games[name][deal, turn] for name in expected} == expected
        assert games.points("honey")[deal, turn].tolist() == end.scores_by_source["honey"]
    assert games["lead_changes"].any()


@pytest.mark.parametrize("agent", ["random", "greedy"])
def test_a_barred_kind_is_played_only_when_nothing_else_is_legal(agent):
    game, kinds = bee_envs.load("pollen"), ("place", "place_far", "face_down", "discard")
    games = play(game, [f"{agent}:barred={'+'.join(kinds)}", agent], barred=kinds)
    is_barred = np.array([action.kind in games.experiment.barred for action in game.actions])
    for turn in range(2):
        steps, _ = replay(games, 0, turn)
        used = [state for state, action in steps if is_barred[action] and state.player == turn]
        assert all(is_barred[state.legal_actions()].all() for state in used)
        assert games["forced"][0, turn] == len(used) > 0


def test_the_network_can_be_barred_but_not_while_it_simulates():
    game, free = bee_envs.load("pollen"), "champion:simulations=0"
    games = play(game, [f"{free},barred=place_far", free], barred=("place_far",))
    steps, _ = replay(games, 0, 0)
    movers = {state.player for state, action in steps if game.actions[action].kind == "place_far"}
    assert movers == {1}
    with pytest.raises(BadInputError, match="barred needs simulations=0"):
        bee_agents.make("champion:barred=place_far")


def test_forced_uses_include_the_steps_that_are_taken_for_the_player():
    games = play(bee_envs.load("planet_bee"), ["random:barred=end", "random"], barred=("end",))
    steps, end = replay(games, 0, 0)
    asked = sum(state.player == 0 and end.game.action_name(action) == "end turn" for state, action in steps)
    assert asked < games["forced"][0, 0] <= end.turn / 2


def test_the_arena_keeps_a_bar_on_random_agents(tmp_path):
    """With a folder it records replays, and so asks for every move; without, it may take a short cut."""
    names = ["random:barred=place", "random"]
    results = (run_arena("pollen", names, 10, out=out) for out in (None, tmp_path))
    assert len({result.agents[0].mean_score for result in results}) == 1
    with pytest.raises(BadInputError, match="kind of action"):
        run_arena("pollen", ["random:barred=hive"])
