import copy
import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import bee_envs
from bee_envs import BadInputError, IllegalActionError
from bee_envs.adapters.gym_env import OneSeatEnv
from tests.adapters.tables import (
    CLAIM,
    Prefers,
    every_game,
    every_table,
    masked_action,
    one_seat,
    play_seat,
    rewards_of,
    strict,
    table,
    vector,
)

pytestmark = strict


class Remembers:
    """Draws from a generator that `reset` seeds, and moves only for the seat that it was given."""

    def reset(self, game, seat, seed):
        self.seat, self.rng = seat, random.Random(seed)

    def act(self, state):
        assert state.player == self.seat
        return self.rng.choice(state.legal_actions())


@every_table
def test_gymnasium_checker_passes(name, players):
    env = gymnasium.make(f"bee_envs:bee_envs/{table(name).id}", players=players)
    check_env(env.unwrapped, skip_render_check=True)  # the render modes have tests of their own


@every_table
def test_each_seats_rewards_sum_to_its_own_payoff_or_score(name, players):
    game = table(name, players)
    for seat in range(players):
        reward = rewards_of(game)[seat % len(rewards_of(game))]
        ahead = game.replace(head_start=[2.5] * players) if reward == "score" else game
        env = one_seat(ahead, seat=seat, reward=reward, illegal="raise")
        env.reset(seed=seat)
        seen, state = play_seat(env, seat), env.game_state()
        assert state.is_over
        assert sum(step[1] for step in seen) == (state.scores if reward == "score" else state.returns)[seat]
        assert seen[-1][0] == state.observe(seat).tobytes()


def test_a_game_that_the_opponent_ends_pays_the_learner():
    env = OneSeatEnv(CLAIM, seat=0)
    env.reset()
    _, reward, over, _, info = env.step("pass")
    assert (reward, over, info["payoff"]) == (-1, True, -1)
    assert not info["action_mask"].any() and "illegal_action" not in info


def test_games_that_end_before_the_learners_first_move_are_passed_over():
    env = OneSeatEnv(CLAIM, seat=1)
    for seed in range(20):
        assert env.reset(seed=seed)[1]["action_mask"].all()
        assert env.step("claim")[1:3] == (1, True)
    with pytest.raises(BadInputError, match="before the learner's first move"):
        OneSeatEnv(CLAIM, seat=1, opponent=Prefers(0)).reset()


@every_table
def test_a_seed_deals_the_engines_game_and_draws_the_seat(name, players):
    game = table(name, players)
    env = one_seat(game, seat=game.new_state(3).player)
    env.reset(seed=np.uint64(3))
    assert env.game_state().to_dict() == game.new_state(3).to_dict()
    env = one_seat(game)
    seats = [env.reset(seed=seed)[1]["seat"] for seed in range(8 * players)]
    assert set(seats) == set(range(players))
    assert seats[:4] == [env.reset(seed=seed)[1]["seat"] for seed in range(4)]


@every_table
def test_copies_in_mid_game_continue_identically_and_independently(name, players):
    env = one_seat(table(name, players))
    env.reset(seed=0)
    play_seat(env, 0, 2)
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = play_seat(env, 1, 8), env.reset()[0].tobytes()
    for twin in twins:
        assert (play_seat(twin, 1, 8), twin.reset()[0].tobytes()) == expected


@every_game
def test_an_illegal_move_ends_the_episode_below_any_honest_total(name):
    game = table(name)
    for reward in rewards_of(game):
        env = one_seat(game, reward=reward)
        env.reset(seed=0)
        steps = len(play_seat(env, 0))
        env.reset(seed=0)
        paid = sum(step[1] for step in play_seat(env, 0, steps - 1))
        _, last, over, cut, info = env.step(masked_action(env.action_masks()))
        assert (over, cut, info["illegal_action"], info["payoff"]) == (True, False, True, -1)
        assert paid + last == -1 if reward == "win" else paid + last < game.spec.lowest_score(game.config)
        assert not info["action_mask"].any()
        with pytest.raises(IllegalActionError, match="call reset"):
            env.step(0)


@pytest.mark.parametrize("action", [-1, 2, 2**70, 1.0, None, True, "no such move", [0]])
def test_what_is_no_action_ends_the_game_or_raises_and_changes_nothing(action):
    lenient, raising = OneSeatEnv(CLAIM, seat=0), OneSeatEnv(CLAIM, seat=0, illegal="raise")
    lenient.reset()
    assert lenient.step(action)[1:3] == (-1, True)
    raising.reset()
    with pytest.raises(IllegalActionError):
        raising.step(action)
    assert raising.step(np.array(0))[1:3] == (1, True)


@every_game
def test_a_list_of_opponents_fills_the_other_seats_in_order(name):
    game = table(name, table(name).spec.players[-1])
    opponents = [Prefers() for _ in range(game.num_players - 1)]
    env = one_seat(game, seat=1, opponent=opponents)
    env.reset(seed=0)
    play_seat(env, 0, 30)
    assert [agent.seats for agent in opponents] == [{seat} for seat in range(game.num_players) if seat != 1]
    with pytest.raises(BadInputError, match="one for each other seat"):
        one_seat(game, opponent=[*opponents, "random"])


@every_game
def test_an_opponent_with_a_memory_follows_one_seat_of_one_game(name):
    game = table(name, table(name).spec.players[-1])
    many, single = vector(game, 3, opponent=Remembers()), one_seat(game, opponent=Remembers())
    assert np.array_equal(many.reset(seed=[5, 6, 7])[0][2], single.reset(seed=7)[0])
    for _ in range(3):
        actions = many.action_masks().argmax(axis=1)
        assert np.array_equal(many.step(actions)[0][2], single.step(actions[2])[0])


def test_an_opponents_illegal_move_raises_and_ends_the_episode():
    class Wild:
        def act(self, state):
            return 99

    env = OneSeatEnv(CLAIM, seat=0, opponent=Wild())
    env.reset()
    with pytest.raises(IllegalActionError, match="99"):
        env.step("pass")
    with pytest.raises(IllegalActionError, match="call reset"):
        env.step("claim")  # which would otherwise be played for the opponent


def test_a_shipped_opponent_plays_by_name():
    def episode(opponent):
        env = one_seat(table("queenz"), opponent=opponent, seat=1)
        env.reset(seed=0)
        return play_seat(env, 0, 10)

    assert episode("greedy") == episode("greedy") != episode("random")


@pytest.mark.parametrize("options", [{"seat": 2}, {"opponent": "nobody"}, {"opponent": 3}, {"colour": "red"}])
def test_bad_settings_are_refused_at_once(options):
    with pytest.raises(bee_envs.BadInputError):
        OneSeatEnv(CLAIM, **options)
