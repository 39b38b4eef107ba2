"""What users of each library expect: given states, limits, copies and other observations."""

import copy
import pickle

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import bee_envs
from bee_envs import BadInputError
from bee_envs.adapters.gym_env import OneSeatEnv
from tests.adapters.tables import CLAIM, Prefers, one_seat, pick, play_aec, play_seat, strict, table, vector
from tests.engine.support import mid_game

pytestmark = strict
MODES = ["NextStep", "SameStep", "Disabled"]


@pytest.fixture(scope="module")
def state():
    """Of Queenz, where both seats already have points."""
    position = mid_game(table("queenz")).to_dict()
    return table("queenz").state_from_dict(position | {"points": [{"honey": 5}, {"honey": 7}]})


def test_the_aec_environment_goes_on_from_a_state_and_pays_only_what_follows(state):
    env, before = bee_envs.env("queenz", reward="score"), state.key()
    env.reset(seed=0, options={"state": state})
    assert env.game_state().key() == before and env.agent_selection == f"player_{state.player}"
    steps = play_aec(env, 0)
    paid = [sum(reward for agent, _, _, reward, _ in steps if agent == name) for name in env.possible_agents]
    assert paid == (env.game_state().scores - state.scores).tolist()
    assert state.key() == before
    parallel = bee_envs.parallel_env("queenz")
    parallel.reset(options={"state": state})
    assert parallel.game_state().key() == before


@pytest.mark.parametrize("is_mover", [True, False])
def test_a_one_seat_environment_goes_on_from_a_state(state, is_mover):
    seat = state.player if is_mover else 1 - state.player
    env = one_seat(table("queenz"), reward="score", seat=None if is_mover else seat, opponent=Prefers())
    for seed in range(4):
        observation, info = env.reset(seed=seed, options={"state": state})
        assert info["seat"] == seat == env.game_state().player
        assert np.array_equal(observation, state.observe(seat)) == is_mover
    paid = sum(reward for _, reward, _ in play_seat(env, 0))
    assert paid == env.game_state().scores[seat] - state.scores[seat]
    env.reset()
    assert sum(reward for _, reward, _ in play_seat(env, 0)) == env.game_state().scores[env.seat]


def test_a_vector_environment_takes_one_state_or_one_a_slot(state):
    env = vector(table("queenz"), 3, opponent=Prefers())

    def holders():
        return [env.game_state(slot).key() == state.key() for slot in range(3)]

    env.reset(seed=0, options={"state": state})
    assert holders() == [True] * 3
    env.reset(seed=[1, None, 2], options={"state": [None, state, state]})
    assert holders() == [False, True, True]
    env.reset(options={"state": [state, None, None], "reset_mask": np.array([False, True, False])})
    assert holders() == [False, False, True]


@pytest.mark.parametrize("make", [bee_envs.env, one_seat, lambda game: vector(game, 2)])
def test_a_state_that_cannot_be_played_is_refused(make):
    game = table("pollen")
    for state, message in [
        (mid_game(game, steps=None), "is over"),
        (game.new_state(0).to_dict(), "expected a State"),
        (game.replace(components={"objective_points": 9}).new_state(0), "differs .* in objective_points"),
    ]:
        with pytest.raises(BadInputError, match=message):
            make(game).reset(options={"state": state})


def test_a_state_whose_game_ends_before_the_learner_moves_is_refused():
    game = bee_envs.load(CLAIM)
    with pytest.raises(BadInputError, match="state's game ended before"):
        OneSeatEnv(game, seat=1, opponent=Prefers()).reset(options={"state": game.new_state(0)})


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("limit", [3, 8])
def test_the_vector_environment_truncates_as_the_sync_form_does(mode, limit):
    options = {"max_episode_steps": limit, "disable_env_checker": True}
    ours = gymnasium.make_vec("bee_envs/connect_four-v0", 4, autoreset_mode=mode, **options)
    modes = {"autoreset_mode": mode}
    theirs = gymnasium.make_vec("bee_envs/connect_four-v0", 4, "sync", vector_kwargs=modes, **options)
    rng, truncations = np.random.default_rng(0), 0
    results = [env.reset(seed=[1, 2, 3, 4]) for env in (ours, theirs)]
    for _ in range(30):
        actions = pick(results[0][-1]["action_mask"], rng)
        results = [env.step(actions) for env in (ours, theirs)]
        finals = [list(result[-1].pop("final_obs", [])) for result in results]
        np.testing.assert_equal(*finals)
        np.testing.assert_equal(*results)
        truncations += results[0][3].sum()
        ended = results[0][2] | results[0][3]
        if mode == "Disabled" and ended.any():
            for env in (ours, theirs):
                env.reset(options={"reset_mask": ended.copy()})
            results = [[{"action_mask": ours.action_masks()}]]
    assert truncations


def test_max_cycles_truncates_after_that_many_turns_for_each_seat():
    env = pettingzoo.make("aec", "bee_envs/pollen-v0", max_cycles=2)
    env.reset(seed=0)
    while not env.truncations["player_0"]:
        env.step(env.game_state().legal_actions()[0])
    assert env.game_state().turn == 4 and env.truncations["player_1"] and not any(env.terminations.values())
    env.step(None)
    env.step(None)
    assert not env.agents


def test_the_last_parallel_step_names_an_active_agent_too():
    env = bee_envs.parallel_env(CLAIM)
    env.reset(seed=0)
    infos = env.step({"player_0": "claim"})[4]
    assert not env.agents and infos["player_0"]["payoff"] == 1
    assert [info["active_agent"] in env.possible_agents for info in infos.values()] == [True, True]


def test_a_shallow_copy_of_an_environment_has_its_own_game():
    turns, seat, slots = bee_envs.env("pollen"), one_seat(table("pollen")), vector(table("pollen"), 1)
    for env, look in ((turns, ()), (seat, ()), (slots, (0,))):
        env.reset(seed=0)
        before = env.game_state(*look)
        action = before.legal_actions()[0]
        copy.copy(env).step([action] if look else action)
        assert env.game_state(*look).key() == before.key()


@pytest.mark.parametrize("name", ["pollen", "connect_four"])
def test_features_pass_the_libraries_checkers(name):
    api_test(bee_envs.env(name, observation="features"), num_cycles=30)
    check_env(one_seat(table(name), observation="features"), skip_render_check=True)


def test_every_form_gives_the_states_features():
    game = table("pollen")
    turns = bee_envs.env(game, observation="features")
    turns.reset(seed=1)
    views = [game.new_state(1).observe(seat, "features") for seat in range(2)]
    assert np.array_equal([turns.observe(agent)["observation"] for agent in turns.agents], views)
    assert np.array_equal(turns.state(), np.concatenate(views)) and turns.state() in turns.state_space
    single, slots = one_seat(game, observation="features"), vector(game, 2, observation="features")
    assert np.array_equal(single.reset(seed=1)[0], single.game_state().observe(None, "features"))
    observations = slots.reset(seed=1)[0]
    assert observations in slots.observation_space
    assert np.array_equal(observations[1], slots.game_state(1).observe(None, "features"))


def test_a_pickled_action_space_needs_no_bee_envs_and_draws_on_alike():
    space = one_seat(table("pollen")).action_space
    space.seed(3)
    data = pickle.dumps(space)
    assert b"bee_envs" not in data
    loaded, mask = pickle.loads(data), np.ones(space.n, np.int8)
    assert loaded == space and [loaded.sample(mask) for _ in range(5)] == [
        space.sample(mask) for _ in range(5)
    ]
