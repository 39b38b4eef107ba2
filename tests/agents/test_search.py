import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import bee_agents
import bee_envs
from bee_benchmarks.arena import run_arena
from tests.agents.best_turns import shortfalls

GAMES = bee_envs.available_games()
AGENTS = ["random", "greedy", "mcts:simulations=24", "mcts:simulations=24,estimate=false"]


def midgame(name, seed=0, steps=8):
    state, agent = bee_envs.load(name).new_state(seed), bee_agents.make("random", seed)
    for _ in range(steps):
        state.apply(agent.act(state))
    return state


def after(*columns):
    state = bee_envs.load("connect_four").new_state(0)
    for column in columns:
        state.apply(column)
    return state


@pytest.mark.parametrize("name", GAMES)
def test_greedy_finds_the_best_turn(name):
    missed = shortfalls(bee_envs.load(name), 12, limit=300_000)
    assert len(missed) >= 4
    assert np.sum(missed > 1e-5) <= 1


@pytest.mark.parametrize("name", [name for name in GAMES if bee_envs.load(name).spec.estimate])
def test_greedy_beats_random(name):
    assert run_arena(name, ["greedy", "random"], 20).agents[0].win_rate >= 0.7


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("name", ["queenz", "pollen"])
def test_a_seed_repeats_and_survives_pickling(name, agent):
    def play(player, steps):
        state, actions = midgame(name), []
        for _ in range(steps):
            actions.append(player.act(state))
            state.apply(actions[-1])
        return actions

    first, second = bee_agents.make(agent, 1), bee_agents.make(agent, 1)
    assert play(first, 10) == play(second, 10)
    assert play(pickle.loads(pickle.dumps(first)), 10) == play(second, 10)


@pytest.mark.parametrize("agent", AGENTS)
def test_a_slot_is_decided_alike_in_any_batch(agent):
    game, player = bee_envs.load("queenz", players=3), bee_agents.make(agent, 0)
    many, one = game.batch(5, seed=[3, 4, 5, 6, 7]), game.batch(1, seed=[6])
    for _ in range(12):
        before = many.records.tobytes()
        actions = player.act_batch(many)
        assert many.records.tobytes() == before
        assert player.act_batch(one).tolist() == [actions[3]]
        many.step(actions)
        one.step(actions[3:4])


def test_random_is_uniform():
    state, agent = after(), bee_agents.make("random", 0)
    counts = np.bincount([agent.act(state) for _ in range(7000)])
    assert len(counts) == 7
    assert np.abs(counts - 1000).max() < 120


@pytest.mark.parametrize("agent", ["greedy", "mcts:simulations=200", "mcts:ms=5"])
def test_a_win_in_one_is_taken(agent):
    assert bee_agents.make(agent, 0).act(after(2, 0, 2, 0, 2, 0)) == 2


def test_mcts_blocks_and_proves_a_double_threat():
    agent = bee_agents.make("mcts:simulations=5000", 0)
    assert agent.act(after(2, 0, 2, 6, 2)) == 2
    action, value = agent.analyse(after(2, 2, 3, 3))[0]
    assert (action in (1, 4), value) == (True, 1)


def test_mcts_beats_random_without_an_estimate():
    assert run_arena("connect_four", ["mcts:simulations=300", "random"], 20).agents[0].win_rate >= 0.9


def test_a_full_tree_still_gives_a_move(monkeypatch):
    monkeypatch.setattr("bee_agents.search.uct.MAX_NODES", 20)
    monkeypatch.setattr("bee_agents.search.turn_tree.MAX_NODES", 5)
    for state in (after(3), midgame("queenz")):
        assert bee_agents.make("mcts:simulations=300", 0).act(state) in state.legal_actions()


@pytest.mark.parametrize("agent", ["greedy", "mcts:simulations=40"])
def test_analyse_lists_legal_actions_once_with_the_choice_first(agent):
    state = midgame("queenz", steps=3)
    actions = [action for action, _ in bee_agents.make(agent, 0).analyse(state)]
    assert len(set(actions)) == len(actions) > 1
    assert set(actions) <= set(state.legal_actions())
    assert actions[0] == bee_agents.make(agent, 0).act(state)


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("mcts:simulations=0", "simulations must be an integer from 1"),
        ("mcts:ms=-1", "ms must be a number above 0"),
        ("mcts:ms=nan", "ms must be a number above 0"),
        ("mcts:estimate=maybe", "true or false"),
        ("mcts:sims=4", "simulations"),
        ("greedy:epsilon=1.5", "epsilon"),
        ("greedy:beam=5000", "from 1 to 4096"),
    ],
)
def test_bad_settings_are_named(agent, message):
    with pytest.raises(bee_envs.BadInputError, match=message):
        bee_agents.make(agent)


def test_a_finished_game_has_no_action():
    with pytest.raises(bee_envs.BadInputError, match="the game is over"):
        bee_agents.make("random").act(after(0, 1, 0, 1, 0, 1, 0))


@pytest.mark.parametrize("agent", ["greedy", "mcts:simulations=8", "champion:simulations=4", "ppo"])
def test_threads_may_share_an_agent(agent):
    player = bee_agents.make(agent, 0)

    def play(seed):
        state = bee_envs.load("pollen").new_state(seed)
        while not state.is_over:
            assert player.analyse(state)[0][0] in state.legal_actions()
            state.apply(player.act(state))  # refuses an illegal action
        return state.is_over

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(play, range(8))) == [True] * 8


@pytest.mark.parametrize("epsilon", [0, 0.3, 1])
def test_epsilon_is_the_share_of_random_turns(epsilon):
    game, state = bee_envs.load("connect_four"), after(2, 0, 2, 0, 2, 0)
    batch = game.batch(4000, seed=0)
    for column in (2, 0, 2, 0, 2, 0):
        batch.step(np.full(batch.size, column))
    agent = bee_agents.make(f"greedy:epsilon={epsilon}", 0)
    assert np.mean(agent.act_batch(batch) != 2) == pytest.approx(epsilon * 6 / 7, abs=0.025)
    missed = 0
    for _ in range(600):  # as games one after another, with no reset between them
        agent.act(after())
        missed += agent.act(state) != 2
    assert missed / 600 == pytest.approx(epsilon * 6 / 7, abs=0.06)
