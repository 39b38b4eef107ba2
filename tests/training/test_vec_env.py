import base64
import copy
import functools
import json
import pickle
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import bee_training
from bee_envs import BadInputError, IllegalActionError
from bee_envs.engine import Purpose, derive_seed
from tests.adapters.tables import (
    CLAIM,
    GAMES,
    Prefers,
    every_game,
    every_table,
    one_seat,
    pick,
    rewards_of,
    strict,
    table,
)

pytestmark = strict
sb3_contrib = pytest.importorskip("sb3_contrib")
vec_envs = pytest.importorskip("stable_baselines3.common.vec_env")


@pytest.fixture(autouse=True)
def one_thread():
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def assert_same_episodes(ours, theirs, episodes, forfeit_chance):
    """`theirs` must be seeded to give its slots the seeds that `ours` has."""
    rng, ended = np.random.default_rng(0), np.zeros(ours.num_envs, int)
    totals, lengths = np.zeros(ours.num_envs), np.zeros(ours.num_envs, int)
    assert np.array_equal(ours.reset(), theirs.reset())
    while ended.min() < episodes:
        masks = np.stack(ours.env_method("action_masks"))
        assert np.array_equal(masks, theirs.env_method("action_masks"))
        actions = np.where(rng.random(ours.num_envs) < forfeit_chance, -1, pick(masks, rng))
        (*results, infos), (*expected, their_infos) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, results, expected))
        totals, lengths, ended = totals + results[1], lengths + 1, ended + results[2]
        for slot in np.flatnonzero(results[2]):
            episode = infos[slot].pop("episode")
            assert (episode["r"], episode["l"]) == (pytest.approx(totals[slot]), lengths[slot])
            del their_infos[slot]["action_mask"]
            np.testing.assert_equal(infos[slot], their_infos[slot])
            totals[slot] = lengths[slot] = 0


def ours_and(kind, game, slots, reward="win", **options):
    theirs = kind([functools.partial(one_seat, game, reward=reward)] * slots, **options)
    return bee_training.make_vec_env(game, slots, reward=reward, seed=theirs.seed(10)), theirs


@every_table
def test_the_sb3_checker_passes(name, players):
    from stable_baselines3.common.env_checker import check_env

    check_env(one_seat(table(name, players)))


@every_game
def test_three_whole_episodes_match_the_dummy_vec_env(name):
    game = table(name)
    assert_same_episodes(*ours_and(vec_envs.DummyVecEnv, game, 2, rewards_of(game)[-1]), 3, 0)


@every_table
def test_episodes_cut_short_match_the_dummy_vec_env(name, players):
    assert_same_episodes(*ours_and(vec_envs.DummyVecEnv, table(name, players), 3), 3, 0.3)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning", "ignore:.*fork.*:RuntimeWarning")
def test_subprocesses_forked_after_a_batch_has_run_play_the_same_episodes():
    bee_training.make_vec_env("queenz", 8).reset()
    ours, theirs = ours_and(vec_envs.SubprocVecEnv, table("queenz"), 2, start_method="fork")
    try:
        assert_same_episodes(ours, theirs, 2, 0.1)
    finally:
        theirs.close()


@every_game
def test_neighbouring_training_seeds_and_evaluation_share_no_deals(name):
    game, deals = table(name), set()
    for seed, purpose in [(0, Purpose.TRAINING), (1, Purpose.TRAINING), (0, Purpose.EVALUATION)]:
        env = bee_training.make_vec_env(game, 64, seed=seed, purpose=purpose)
        env.reset()
        for episode in range(3):
            seeds = env._games.batch.seeds.tolist()
            assert seeds[5] == derive_seed(seed, purpose, 5, episode)
            deals.update(seeds)
            env.step(np.full(64, -1))
    assert len(deals) == 3 * 3 * 64


def test_a_seed_applies_once_at_the_next_reset():
    env = bee_training.make_vec_env("queenz", 4, seat=0)
    assert not np.array_equal(env.reset(), bee_training.make_vec_env("queenz", 4, seat=0).reset())
    seeds = env.seed(3)
    first = env.reset()
    assert np.array_equal(first, bee_training.make_vec_env("queenz", 4, seat=0, seed=seeds).reset())
    assert not np.array_equal(first, env.reset())


@every_game
def test_results_are_fresh_and_copies_continue_identically(name):
    env = bee_training.make_vec_env(table(name), 4, seed=0)
    kept = [env.reset(), env.action_masks(), *env.step(env.action_masks().argmax(axis=1))[:3]]
    expected = copy.deepcopy(kept)
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    for _ in range(3):
        actions = np.array([-1, *env.action_masks().argmax(axis=1)[1:]])
        results = env.step(actions)[:3]
        np.testing.assert_equal([twin.step(actions)[:3] for twin in twins], [results] * 2)
    np.testing.assert_equal(kept, expected)


def test_a_new_opponent_takes_over_the_games_in_progress():
    env, agent = bee_training.make_vec_env(CLAIM, 2, seat=0), Prefers()
    env.reset()
    with pytest.raises(BadInputError, match="greedy"):
        env.set_opponent("nobody")
    vec_envs.VecCheckNan(env).env_method("set_opponent", agent)
    env.step(np.array([1, 1]))
    assert agent.seats == {1}


def test_attributes_and_methods_honour_indices():
    env = bee_training.make_vec_env("queenz", 3, seed=0, render_mode="ansi")
    env.reset()
    assert np.array_equal(env.env_method("action_masks", indices=[2, 0]), env.action_masks()[[2, 0]])
    assert env.env_method("game_state", indices=1)[0].player == env.seats[1]
    assert env.get_attr("render_mode", 1) == ["ansi"]
    assert env.has_attr("action_masks") and not env.has_attr("nothing")
    assert env.render() == env.game_state(0).render("ansi")
    with pytest.raises(BadInputError, match="share"):
        env.set_attr("render_mode", None, indices=0)


def test_each_slot_has_its_own_attributes():
    env = bee_training.make_vec_env("pollen", 6, seed=0, render_mode="ansi")
    env.reset()
    assert env.get_attr("seat") == env.get_attr("seats") == env.seats.tolist() and set(env.seats) == {0, 1}
    assert np.array_equal([masks() for masks in env.get_attr("action_masks")], env.action_masks())
    assert env.get_attr("game_state", 4)[0]().key() == env.game_state(4).key()
    assert env.env_method("render", indices=[5]) == [env.game_state(5).render("ansi")]
    assert env.get_attr("reset_infos") == [{}] * 6
    assert env.metadata["render_fps"] == env.get_attr("metadata")[0]["render_fps"] == 4


def test_set_random_seed_decides_the_deals_that_no_seed_is_given_for():
    from stable_baselines3.common.utils import set_random_seed

    def deals(seed):
        set_random_seed(seed)
        env = bee_training.make_vec_env("pollen", 2)
        return env.reset().tobytes(), env.seed(), env.seed([None, 5])

    assert deals(1) == deals(1)
    assert all(one != other for one, other in zip(deals(1), deals(2), strict=True))


def test_it_starts_from_a_state_observes_features_and_truncates():
    game = table("pollen")
    env, state = (
        bee_training.make_vec_env(game, 2, observation="features", max_episode_steps=2),
        game.new_state(3),
    )
    env.set_options([{}, {"state": state}])
    assert np.array_equal(env.reset()[1], state.observe(None, "features"))
    copy.copy(env).step(env.action_masks().argmax(axis=1))
    assert env.game_state(1).key() == state.key()
    for step in range(4):
        observations, _, dones, infos = env.step(env.action_masks().argmax(axis=1))
        assert observations[0] in env.observation_space and dones.tolist() == [step % 2 == 1] * 2
    assert infos[0]["TimeLimit.truncated"] and infos[0]["episode"]["l"] == 2 and "payoff" not in infos[0]


def test_a_saved_model_names_nothing_of_ours_and_a_released_one_loads(tmp_path):
    env = bee_training.make_vec_env("connect_four", 2)
    sb3_contrib.MaskablePPO("MlpPolicy", env, n_steps=32, device="cpu").save(tmp_path / "model.zip")
    saved = json.loads(zipfile.Path(tmp_path / "model.zip", "data").read_text())
    pickles = [field[":serialized:"] for field in saved.values() if ":serialized:" in str(field)]
    assert pickles and not any(b"bee_" in base64.b64decode(text) for text in pickles)
    for path in (tmp_path / "model.zip", Path(__file__).parents[1] / "fixtures" / "sb3-model-0.1.0.zip"):
        model = sb3_contrib.MaskablePPO.load(path, env, device="cpu")
        assert model.predict(env.reset(), action_masks=env.action_masks())[0].shape == (2,)


def test_an_illegal_action_raises_and_changes_nothing():
    env = bee_training.make_vec_env(CLAIM, 2, seat=0, illegal="raise")
    env.reset()
    with pytest.raises(IllegalActionError, match="slot 1"):
        env.step(np.array([0, 5]))
    assert [info["episode"]["l"] for info in env.step(np.array([0, 0]))[3]] == [1, 1]


def test_stock_ppo_trains_and_evaluates_the_widest_game_with_no_wrapper_and_no_illegal_move():
    from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback

    game = max(map(table, GAMES), key=lambda game: game.num_actions)
    env = gymnasium.make(f"bee_envs/{game.id}", illegal="raise")
    model = sb3_contrib.MaskablePPO("MlpPolicy", env, n_steps=128, n_epochs=2, seed=0, device="cpu")
    before = model.policy.parameters_to_vector()
    held_out = bee_training.make_vec_env(game, 2, illegal="raise", seed=0, purpose=Purpose.EVALUATION)
    with pytest.warns(UserWarning, match="not of the same type"):
        model.learn(256, callback := MaskableEvalCallback(held_out, None, None, 2, 256, verbose=0))
    assert not np.array_equal(before, model.policy.parameters_to_vector())
    assert -1 <= callback.last_mean_reward <= 1


def test_brief_training_beats_random():
    from sb3_contrib.common.maskable.evaluation import evaluate_policy

    make = functools.partial(bee_training.make_vec_env, "connect_four", 64, illegal="raise", seed=0)
    settings = {"n_steps": 32, "batch_size": 512, "n_epochs": 4, "learning_rate": 3e-3}
    model = sb3_contrib.MaskablePPO("MlpPolicy", make(), seed=0, device="cpu", **settings).learn(20_000)
    mean, _ = evaluate_policy(model, make(purpose=Purpose.EVALUATION), 640, deterministic=False)
    assert mean > 0.3  # an untrained policy gets 0, with a standard error of 0.04
