import copy
import pickle

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, parallel_api_test, seed_test
from pettingzoo.test.state_test import state_test
from pettingzoo.utils.conversions import turn_based_aec_to_parallel

import bee_envs
from bee_envs import BadInputError, IllegalActionError
from tests.adapters.tables import (
    CLAIM,
    every_game,
    every_table,
    masked_action,
    pick,
    play_aec,
    rewards_of,
    strict,
    table,
)

pytestmark = strict


def started(game, seed=0, steps=0, **options):
    env = bee_envs.env(game, **options)
    env.reset(seed=seed)
    play_aec(env, seed, steps)
    return env


def totals_of(seen):
    totals = {}
    for agent, _, _, reward, _ in seen:
        totals[agent] = totals.get(agent, 0) + reward
    return [totals[agent] for agent in sorted(totals)]


@every_table
def test_pettingzoo_checkers_pass(name, players):
    game = table(name, players)
    for reward in rewards_of(game):
        api_test(bee_envs.env(game, reward=reward), num_cycles=100)
    seed_test(lambda: bee_envs.env(game), num_cycles=20)
    state_test(bee_envs.env(game), bee_envs.parallel_env(game))
    parallel_api_test(bee_envs.parallel_env(game), num_cycles=game.longest_game)
    parallel_api_test(turn_based_aec_to_parallel(bee_envs.env(game)), num_cycles=20)


@every_game
def test_the_registry_passes_options_on(name):
    most = table(name).spec.players[-1]
    for kind in ("aec", "parallel"):
        env = pettingzoo.make(kind, f"bee_envs/{table(name).id}", players=most)
        assert (env.game.name, len(env.possible_agents)) == (name, most)


@every_table
def test_one_seed_and_actions_give_one_game_through_state_batch_and_aec(name, players):
    game, rng = table(name, players), np.random.default_rng(0)
    state, batch, env = game.new_state(2**64 - 5), game.batch(1, [2**64 - 5], False), started(game, 2**64 - 5)
    while not state.is_over:
        view = env.last()[0]
        assert env.agent_selection == f"player_{state.player}" == f"player_{batch.players[0]}"
        assert view["observation"].tobytes() == state.observe().tobytes() == batch.observations.tobytes()
        assert view["action_mask"].tobytes() == state.action_mask().tobytes() == batch.masks.tobytes()
        action = pick(view["action_mask"], rng)
        state.apply(action)
        batch.step([action])
        env.step(action)
    assert env.game_state().to_dict() == state.to_dict() == batch.state(0).to_dict()
    assert list(env.rewards.values()) == state.returns.tolist()
    assert [info["payoff"] for info in env.infos.values()] == state.returns.tolist()


@every_table
def test_score_rewards_sum_to_the_final_scores(name, players):
    game = table(name, players)
    if not game.spec.score_sources:
        with pytest.raises(BadInputError, match="has no points"):
            bee_envs.env(game, reward="score")
        return
    env = started(game, reward="score", head_start=[0.5 - seat for seat in range(players)])
    assert totals_of(play_aec(env, 1)) == pytest.approx(env.game_state().scores)


@every_table
def test_copies_in_mid_game_continue_identically_and_independently(name, players):
    game = table(name, players)
    env = started(game, steps=5, reward=rewards_of(game)[-1])
    envs = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    endings = [play_aec(each, 1) for each in envs]
    assert endings[0] == endings[1] == endings[2] != []
    for each in envs:
        each.reset()
    assert envs[0].game_state().to_dict() == envs[1].game_state().to_dict() == env.game_state().to_dict()


@every_table
def test_a_reset_after_an_illegal_move_and_some_dead_steps_is_like_new(name, players):
    env = started(table(name, players), steps=3)
    env.step(-1)
    env.step(None)
    env.reset(seed=4)
    assert not any(env.infos.values())
    assert play_aec(env, 1) == play_aec(started(table(name, players), 4), 1)


@every_table
def test_each_agent_sees_its_own_seat_and_only_the_mover_has_a_mask(name, players):
    env = started(table(name, players), steps=5)
    state = env.game_state()
    for seat, agent in enumerate(env.agents):
        assert np.array_equal(env.observe(agent)["observation"], state.observe(seat))
        assert env.observe(agent)["action_mask"].any() == (seat == state.player)
    assert np.array_equal(env.state().reshape(players, -1), [state.observe(seat) for seat in range(players)])


@every_table
def test_rotating_the_seats_rotates_the_views(name, players):
    """Points given to the seat some places after the observer change the same features for all."""
    env = started(table(name, players))
    if not env.game.spec.score_sources:
        play_aec(env, 0, 3)
        assert len({env.observe(agent)["observation"].tobytes() for agent in env.agents}) == players
        return
    before = env.state().reshape(players, -1)
    features = [set() for _ in range(players)]
    for scorer in range(players):
        env.reset(seed=0)
        env._state.records["points"][0, scorer, 0] += 3
        for observer, changed in enumerate(env.state().reshape(players, -1) != before):
            features[(scorer - observer) % players].add(tuple(np.flatnonzero(changed)))
    assert all(len(found) == 1 for found in features)
    assert len(set.union(*features) - {()}) == players


@every_table
def test_hidden_things_change_no_observation_mask_info_or_text(name, players):
    env = started(table(name, players), render_mode="ansi")
    step = 0
    while env.agents:
        seat, twin = env.possible_agents.index(env.agent_selection), copy.copy(env)
        twin._state = env.game_state().resample(seat, step)
        np.testing.assert_equal(twin.last(), env.last())
        assert twin.render() == env.render()
        step += len(play_aec(env, step, 7))


@every_table
def test_unseeded_games_differ_and_a_seed_repeats_the_games_after_it(name, players):
    env = bee_envs.env(table(name, players))

    def deals(seed):
        found = []
        for each in (seed, None, None):
            env.reset(seed=each)
            found.append(str(env.game_state().to_dict()))
        return found

    fresh = str(started(env.game, None).game_state().to_dict())
    assert len({*deals(None), *deals(1), *deals(2), fresh}) == 10
    assert deals(1) == deals(1)


@every_table
def test_an_illegal_move_loses_and_the_others_share_the_win(name, players):
    env = started(table(name, players), steps=3)
    offender, before = env.agent_selection, env.game_state().to_dict()
    env.step(masked_action(env.last()[0]["action_mask"]))
    assert env.rewards == {agent: -1 if agent == offender else 1 / (players - 1) for agent in env.agents}
    assert [agent for agent in env.agents if env.infos[agent].get("illegal_action")] == [offender]
    assert all(env.terminations.values()) and not any(env.truncations.values())
    assert not env.observe(offender)["action_mask"].any()
    assert env.game_state().to_dict() == before


@every_game
def test_an_illegal_move_totals_less_than_any_honest_score(name):
    game = table(name)
    if not game.spec.score_sources:
        pytest.skip("the game has no points")
    env = started(game, reward="score", head_start=[-40, -40])
    steps = len(play_aec(env, 0)) - game.num_players
    env.reset(seed=0)
    seen = play_aec(env, 0, steps - 1)
    offender = env.game_state().player
    seen.append((env.agent_selection, None, None, env.last()[1], False))
    env.step(-1)
    assert totals_of(seen + play_aec(env, 0))[offender] < game.spec.lowest_score(game.config) - 40


@every_game
@pytest.mark.parametrize("action", [-1, 2**70, 1.5, None, True, "no such move", [0]])
def test_what_is_no_action_ends_the_game_or_raises_and_changes_nothing(name, action):
    lenient, raising = started(table(name)), started(table(name), illegal="raise")
    lenient.step(action)
    assert lenient.last()[1:3] == (-1, True)
    with pytest.raises(IllegalActionError):
        raising.step(action)
    assert play_aec(raising, 0, 5) == play_aec(started(table(name)), 0, 5)


def test_calls_out_of_order_are_refused():
    env = bee_envs.env(CLAIM)
    for call in (env.last, env.state, env.render, env.game_state, lambda: env.step(0)):
        with pytest.raises(BadInputError, match="call reset"):
            call()
    env.reset()
    with pytest.raises(BadInputError, match="player_0, player_1"):
        env.observe("player_2")
    env.step("claim")
    with pytest.raises(IllegalActionError, match="only action is None"):
        env.step(0)
    play_aec(env, 0)
    with pytest.raises(IllegalActionError, match="call reset"):
        env.step(None)


@pytest.mark.parametrize(
    ("options", "listed"),
    [({"reward": "points"}, "win, score"), ({"illegal": "skip"}, "raise"), ({"render_mode": "svg"}, "ansi")],
)
def test_an_unknown_setting_lists_the_valid_ones(options, listed):
    with pytest.raises(BadInputError, match=listed):
        bee_envs.env(CLAIM, **options)


def test_the_parallel_environment_names_the_active_agent_and_needs_its_action():
    env = bee_envs.parallel_env(CLAIM)
    assert env.reset(seed=0)[1]["player_1"] == {"active_agent": "player_0"}
    with pytest.raises(IllegalActionError, match="player_0"):
        env.step({"player_1": 0})
    assert env.step({"player_0": "pass"})[4]["player_0"] == {"active_agent": "player_1"}
    assert env.step({"player_1": "claim"})[1] == {"player_0": -1, "player_1": 1}
    with pytest.raises(IllegalActionError, match="call reset"):
        env.step({})
