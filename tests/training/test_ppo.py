"""The policy class, the environment and the learning of `--algo ppo`."""

import dataclasses

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy

import bee_agents
import bee_envs
from bee_agents.networks.weights import read_tensors, write_weights
from bee_benchmarks.arena import run_arena
from bee_envs import BadInputError
from bee_training import ChangesPolicy, make_policy_env, train
from bee_training.learner import Resources
from bee_training.ppo.changes import FEATURE_ROWS
from bee_training.ppo.first_layer import first_sums, sums_by_torch
from bee_training.ppo.learner import PpoLearner
from bee_training.ppo.positions import read_positions, write_positions
from bee_training.ppo.settings import PpoSettings
from tests.adapters.tables import pick
from tests.training.test_zero import _misleading_estimate

SMALL = {"n_envs": 32, "n_steps": 4, "batch_size": 64}


def learner_of(name="pollen", **settings):
    return PpoLearner(bee_envs.load(name), PpoSettings(**SMALL | settings), 0, Resources())


def opinionated(name="pollen", **settings):
    """A new policy is nearly uniform, which would hide mistakes."""
    learner = learner_of(name, **settings)
    with torch.no_grad():
        learner.policy.table.mul_(10)
        learner.policy.gain.fill_(0.7)
    return learner


def probabilities_of(learner):
    distribution = learner.policy.get_distribution(torch.tensor(learner.env.reset()))
    return distribution.distribution.probs.detach()


def listing_of(learner):
    positions = read_positions(learner.policy.game, learner.env.reset())
    return learner.policy._lister(*positions, learner.env.action_masks())


def test_it_is_maskable_ppo_as_it_comes_with_adam():
    model = learner_of().model
    assert type(model) is MaskablePPO and type(model.policy.optimizer) is torch.optim.Adam


def test_a_position_and_a_moves_changes_add_up_to_the_features_that_it_leads_to():
    learner = learner_of("connect_four")
    game, listing = learner.policy.game, listing_of(learner)
    table = torch.zeros(FEATURE_ROWS + game.feature_set.size, 64)
    table[FEATURE_ROWS:].normal_()
    successors = learner.env.tables[0].batch.successors()
    ids, amounts = map(torch.tensor, game.split_features(successors.features))
    assert np.array_equal(listing.actions, successors.actions)
    expected = (table[FEATURE_ROWS + ids] * amounts[..., None]).sum(1)
    torch.testing.assert_close(first_sums(table, game, listing)[1], expected, atol=1e-4, rtol=1e-4)
    assert len(listing.changes.rows) < np.count_nonzero(amounts) / 2


def test_the_jitted_sums_and_their_gradients_are_torchs():
    learner = opinionated("radioactive_bees")
    table, listing, results = learner.policy.table, listing_of(learner), []
    assert len(listing.choices) > len(listing.actions)  # some action begins several moves
    for before, after in first_sums(table, learner.policy.game, listing), sums_by_torch(table, listing):
        results.append([before, after, *torch.autograd.grad(before.sin().sum() + after.cos().sum(), table)])
    torch.testing.assert_close(*results, atol=2e-3, rtol=1e-3)


@pytest.mark.parametrize("name", ["pollen", "radioactive_bees"])
def test_the_agent_gives_what_torch_gives_at_every_player_count(name, tmp_path):
    learner = opinionated(name, mix_players=True)
    counts = [table.game.num_players for table in learner.env.tables]
    write_weights(tmp_path / "weights", learner.weights(), "ppo", learner.policy.game, "", counts)
    agent, expected = bee_agents.make(f"ppo:path={tmp_path / 'weights'}"), probabilities_of(learner)
    states = [table.batch.state(slot) for table in learner.env.tables for slot in range(table.size)]
    found = np.zeros(expected.shape)
    for row, state in zip(found, states, strict=True):
        actions, probabilities = zip(*agent.analyse(state), strict=True)
        row[list(actions)] = probabilities
    np.testing.assert_allclose(found, expected, atol=1e-3)
    assert np.abs(found - learner.env.action_masks() / learner.env.action_masks().sum(1)[:, None]).max() > 0.1


def test_actions_are_drawn_by_their_probabilities_and_judged_alike_later():
    learner = opinionated()
    observations, expected = (
        torch.tensor(learner.env.reset()[:1]).repeat(3000, 1),
        probabilities_of(learner)[0],
    )
    actions, values, logs = learner.policy(observations)
    torch.testing.assert_close(logs.exp(), expected[actions], atol=1e-5, rtol=1e-3)
    torch.testing.assert_close(actions.bincount(minlength=len(expected)) / 3000, expected, atol=0.03, rtol=0)
    entropy = torch.special.entr(expected).sum().repeat(3000)
    torch.testing.assert_close(
        learner.policy.evaluate_actions(observations, actions), (values, logs, entropy)
    )


def test_a_narrower_mask_is_obeyed_and_an_empty_one_refused():
    learner = opinionated()
    observations, masks = learner.env.reset(), learner.env.action_masks()
    only = np.eye(masks.shape[1], dtype=bool)[masks.argmax(1)]
    assert np.array_equal(learner.model.predict(observations, action_masks=only)[0], masks.argmax(1))
    with pytest.raises(BadInputError, match="allows none"):
        learner.model.predict(observations, action_masks=~masks)


def test_an_observation_is_the_same_whatever_is_hidden():
    env = make_policy_env("pollen", 32, seed=0)
    batch, (first, second) = env.tables[0].batch, np.zeros((2, *env.reset().shape), np.uint8)
    before = batch.records.tobytes()
    write_positions(batch, 5, first)
    batch.resample(seed=1)
    write_positions(batch, 5, second)
    assert batch.records.tobytes() != before and np.array_equal(first, second)


def test_an_altered_observation_is_refused():
    learner = learner_of()
    rows = learner.env.reset()
    for wrong in (np.zeros_like(rows), rows ^ 1, rows.astype(np.float32)):
        with pytest.raises(BadInputError, match="unaltered"):
            learner.model.predict(wrong)


def test_an_environment_with_other_options_is_refused():
    rows = make_policy_env("pollen", 4, seed=0, young_osmia=True).reset()
    with pytest.raises(BadInputError, match="same game, options"):
        learner_of("pollen").model.predict(rows)


def test_sb3_can_evaluate_the_policy():
    env = make_policy_env("pollen", 4, seed=0)
    model = MaskablePPO(ChangesPolicy, env, policy_kwargs={"game": "pollen"}, n_steps=16)
    assert any(env.step(pick(env.action_masks(), np.random.default_rng(0)))[3][0] for _ in range(200))
    rewards, lengths = evaluate_policy(model, env, 8, return_episode_rewards=True)
    assert len(rewards) == 8 and max(lengths) > 20


def test_the_learner_plays_against_its_own_weights_and_its_rate_falls(monkeypatch):
    learner, opponents = learner_of(), []
    monkeypatch.setattr(learner.env.tables[0], "set_opponent", opponents.append)
    weights = learner.policy.snapshot().weights
    learner.update(bool, 0.75)
    np.testing.assert_equal(opponents[0]._parameters.weights, weights)
    assert learner.policy.optimizer.param_groups[0]["lr"] == pytest.approx(PpoSettings().learning_rate / 4)


@pytest.mark.parametrize("name", ["pollen", "queenz"])
def test_a_games_rewards_add_up_to_its_return_and_its_final_lead(name):
    env, rng, games = make_policy_env(name, 1, seed=0), np.random.default_rng(0), [[]]
    env.endings = []
    while len(games) < 4:
        _, rewards, dones, infos = env.step(pick(env.action_masks(), rng))
        games[-1].append(rewards[0])
        if not dones[0]:
            state, seat = env.tables[0].view(0)
            if len(games) > 1:
                lead = state.banked[seat] - state.banked[1 - seat]
                assert sum(games[-1]) == pytest.approx(lead / env._scale, abs=1e-4)
        else:
            payoff, score = env.endings[-1]
            final_lead = 2 * score - env.tables[0].batch.final_scores.sum()
            if len(games) > 1:  # the first was joined part-way
                assert sum(games[-1]) == pytest.approx(payoff + final_lead / env._scale, abs=1e-4)
                assert infos[0]["episode"]["r"] == pytest.approx(sum(games[-1][1:]), abs=1e-4)
                assert infos[0]["episode"]["l"] == len(games[-1]) - 1
            games.append([*env._all_leads()])


def test_a_users_own_loop_learns_saves_and_loads(tmp_path):
    env = make_policy_env("pollen", 256, seed=0)
    settings = {"n_steps": 8, "batch_size": 256, "n_epochs": 1, "learning_rate": 0.003, "seed": 0}
    model = MaskablePPO(ChangesPolicy, env, policy_kwargs={"game": "pollen"}, **settings)
    untrained = model.policy.as_agent()
    for _ in range(2):
        env.set_opponent(model.policy.as_agent(sample=True, seed=0))
        model.learn(15_000, reset_num_timesteps=False)
    model.save(tmp_path / "model")
    loaded = MaskablePPO.load(tmp_path / "model").policy.as_agent()
    assert run_arena("pollen", [loaded, untrained], 200, 0, workers=1).agents[0].ci_low > 0.6
    with pytest.raises(BadInputError, match="another game"):
        loaded.act(bee_envs.load("queenz").new_state(0))


def test_the_estimate_has_no_part_in_the_weights(tmp_path):
    game = bee_envs.load("connect_four")
    with_estimate = bee_envs.load(dataclasses.replace(game.spec, estimate=_misleading_estimate))
    for name, each in (("a", game), ("b", with_estimate)):
        train(each, tmp_path / name, steps=512, curve_games=0, **SMALL)
    np.testing.assert_equal(*(read_tensors(tmp_path / name / "weights.safetensors")[0] for name in "ab"))


def test_a_stopped_update_learns_nothing():
    learner = learner_of()
    before = learner.state()
    assert learner.update(lambda: True, 0.0) is None
    np.testing.assert_equal(learner.state(), before)


def test_a_released_setting_brings_the_released_learner_and_its_defaults(tmp_path):
    run = train("connect_four", tmp_path, steps=1, curve_games=0, width=8, **SMALL)
    released = {"lookahead": True, "gamma": 0.99, "learning_rate": 0.004, "gae_lambda": 0.7, "ent_coef": 0.01}
    assert run.settings.items() >= released.items()
    assert "trust.weight" in read_tensors(tmp_path / "weights.safetensors")[0]


def test_a_named_opponent_plays_every_other_seat(tmp_path):
    (tmp_path / "leftist.py").write_text(
        "class Leftist:\n    def act(self, state):\n        return state.legal_actions()[0]\n"
    )
    for settings, is_alone in (({"opponent": f"{tmp_path / 'leftist.py'}:Leftist"}, True), ({}, False)):
        learner = learner_of("connect_four", **settings)
        learner.update(bool, 0.0)
        (table,) = learner.env.tables
        table.reset()
        assert (len(np.unique(table.observe()[table.seats == 1], axis=0)) == 1) == is_alone
