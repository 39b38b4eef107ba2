import copy
import functools
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv

from bee_envs import BadInputError, IllegalActionError
from bee_envs.adapters.gym_vector import OneSeatVectorEnv
from tests.adapters.tables import (
    CLAIM,
    every_game,
    every_table,
    one_seat,
    pick,
    rewards_of,
    strict,
    table,
    vector,
)

pytestmark = strict


def flatten(value):
    """A result as plain data, so that `==` compares keys, dtypes and values."""
    if isinstance(value, dict):
        return {key: flatten(item) for key, item in value.items()}
    if isinstance(value, tuple) or (isinstance(value, np.ndarray) and value.dtype == object):
        return [flatten(item) for item in value]
    return value if value is None else (value.dtype, value.shape, value.tobytes())


def deals(env):
    return {str(env.game_state(slot).to_dict()) for slot in range(env.num_envs)}


def assert_same_episodes(native, other, episodes, forfeit_chance):
    """Step both with the same actions until each slot has ended some episodes."""
    rng, ended = np.random.default_rng(0), np.zeros(native.num_envs, int)
    seeds = list(range(10, 10 + native.num_envs))
    assert flatten(native.reset(seed=seeds)) == flatten(other.reset(seed=seeds))
    while ended.min() < episodes:
        actions = pick(native.action_masks(), rng)
        actions[rng.random(len(actions)) < forfeit_chance] = -1
        result = native.step(actions)
        assert flatten(result) == flatten(other.step(actions))
        ended += result[2]
        if native.autoreset_mode == AutoresetMode.DISABLED and result[2].any():
            resets = [env.reset(options={"reset_mask": result[2]}) for env in (native, other)]
            assert flatten(resets[0]) == flatten(resets[1])


def native_and_sync(game, mode):
    options = {"reward": rewards_of(game)[-1]}
    sync = SyncVectorEnv([lambda: one_seat(game, **options)] * 2, autoreset_mode=mode)
    return vector(game, 2, autoreset_mode=mode, **options), sync


@every_game
@pytest.mark.parametrize("mode", AutoresetMode)
def test_three_whole_episodes_match_the_sync_vector_environment(name, mode):
    assert_same_episodes(*native_and_sync(table(name), mode), episodes=3, forfeit_chance=0)


@every_table
@pytest.mark.parametrize("mode", AutoresetMode)
def test_episodes_cut_short_match_the_sync_vector_environment(name, players, mode):
    assert_same_episodes(*native_and_sync(table(name, players), mode), episodes=3, forfeit_chance=0.3)


@every_table
@pytest.mark.parametrize("seed", [None, 0])
def test_every_slot_and_episode_has_a_deal_of_its_own(name, players, seed):
    env = vector(table(name, players), 64, autoreset_mode="SameStep")
    env.reset(seed=seed)
    seeds = set(env._games.batch.seeds)
    env.step(np.full(64, -1))
    seeds |= set(env._games.batch.seeds)
    env.reset(seed=None if seed is None else seed + 1)
    assert len(seeds | set(env._games.batch.seeds)) == 3 * 64
    assert len(deals(env)) == 64


@every_game
def test_copies_in_mid_game_continue_identically(name):
    env = vector(table(name), 4)
    env.reset(seed=0)
    env.step([-1, *env.action_masks().argmax(axis=1)[1:]])
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    for _ in range(3):
        actions = env.action_masks().argmax(axis=1)
        assert [flatten(twin.step(actions)) for twin in twins] == [flatten(env.step(actions))] * 2


@pytest.mark.parametrize("context", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning", "ignore:.*fork.*:RuntimeWarning")
def test_a_game_in_progress_goes_on_in_a_subprocess(context, tmp_path):
    (tmp_path / "mine.py").write_text("class Last:\n    act = lambda self, state: state.legal_actions()[-1]")
    opponents = ["random", f"{tmp_path / 'mine.py'}:Last"]
    game = table("queenz", 3)
    game.batch(8, 0).reset()
    env = one_seat(game, opponent=opponents)
    env.reset(seed=0)
    env.step(env.action_masks().argmax())
    remote = AsyncVectorEnv([functools.partial(copy.deepcopy, env)], context=context)
    try:
        for _ in range(5):
            action = env.action_masks().argmax()
            assert np.array_equal(remote.step([action])[0][0], env.step(action)[0])
        assert_same_episodes(vector(game, 1, opponent=opponents), remote, episodes=2, forfeit_chance=0.1)
    finally:
        remote.close()


def test_results_share_no_memory():
    env = OneSeatVectorEnv(CLAIM, 2, seat=0, autoreset_mode=AutoresetMode.DISABLED)
    first = env.reset()
    kept = flatten(first)
    second = env.step([0, 1])
    assert flatten(first) == kept
    kept = flatten(second)
    env.reset()
    env.step([1, 0])
    assert flatten(second) == kept


def test_a_seed_list_may_leave_slots_unseeded():
    env = vector(table("queenz"), 2, seat=0)
    env.reset(seed=[7, None])
    first = deals(env)
    env.reset(seed=[7, None])
    assert len(first & deals(env)) == 1
    with pytest.raises(BadInputError, match="2 seeds"):
        env.reset(seed=[7])


def test_one_illegal_action_raises_for_all_and_changes_nothing():
    env = OneSeatVectorEnv(CLAIM, 3, seat=0, illegal="raise")
    env.reset(seed=0)
    for actions in ([0, 0, 2], [0, None, 0], np.zeros(3), [0, 0], 0, np.zeros((3, 1), int)):
        with pytest.raises(IllegalActionError):
            env.step(actions)
    assert env.step([0, 0, 0])[1].tolist() == [1, 1, 1]
    assert not env.step([None, -1, 9])[2].any()  # the step after the end ignores its actions


def test_finished_slots_must_be_reset_when_autoreset_is_off():
    env = OneSeatVectorEnv(CLAIM, 2, seat=0, autoreset_mode="Disabled")
    with pytest.raises(IllegalActionError, match="call reset"):
        env.step([0, 0])
    env.reset()
    env.step([0, 0])
    env.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(IllegalActionError, match="slot 1; call reset"):
        env.step([0, 0])
    with pytest.raises(BadInputError, match="NextStep"):
        OneSeatVectorEnv(CLAIM, 2, autoreset_mode="never")


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_gymnasiums_statistics_wrapper_counts_the_episodes(mode):
    env = OneSeatVectorEnv(CLAIM, 2, seat=0, autoreset_mode=mode)
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(env)
    env.reset()
    env.step(np.array([0, 1]))
    assert list(env.return_queue) == [1, -1]


def test_later_episodes_are_counted_rightly_in_same_step_mode_or_else_there_is_a_warning():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        env = OneSeatVectorEnv(CLAIM, 1, seat=0, autoreset_mode="SameStep")
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(env)
    env.reset()
    for _ in range(3):
        env.step(np.array([0]))
    is_right = list(env.length_queue) == list(env.return_queue) == [1, 1, 1]
    assert ["RecordEpisodeStatistics" in str(each.message) for each in caught] == ([] if is_right else [True])
