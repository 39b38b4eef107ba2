"""The network, the losses and the learning of the first release's `--algo ppo`."""

import copy

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

import bee_agents
import bee_envs
from bee_agents.networks.weights import write_weights
from bee_benchmarks.arena import run_arena
from bee_training import train
from bee_training.learner import Resources
from bee_training.released_ppo import sparse
from bee_training.released_ppo.learner import ReleasedLearner, ReleasedSettings
from bee_training.released_ppo.whitening import Whitening

GAME = bee_envs.load("pollen")
SMALL = {"n_envs": 64, "n_steps": 4, "batch_size": 256, "width": 16}


def learner_of(game=GAME, **settings):
    return ReleasedLearner(game, ReleasedSettings(**SMALL | settings), 0, Resources())


def opinionated(**settings):
    """A new policy is nearly uniform, which would hide mistakes."""
    learner = learner_of(**settings)
    with torch.no_grad():
        for layer in learner.model.policy.layers[2:]:
            layer.weight.normal_(0, 0.5)
            layer.bias.normal_(0.5, 0.2)
    return learner


def chances_of(learner):
    inputs, masks = torch.tensor(learner.env.reset()), torch.tensor(learner.env.action_masks())
    verdict = learner.model.policy.judge(inputs, masks)
    return torch.zeros(masks.shape).index_put((verdict.rows, verdict.actions), verdict.log_chances.exp())


def test_the_sparse_layers_give_what_the_dense_ones_give(monkeypatch):
    learner, results = opinionated(), []
    policy = learner.model.policy
    for has_kernels in (True, False):
        monkeypatch.setattr(sparse, "_has_kernels", lambda _, answer=has_kernels: answer)
        chances = chances_of(learner)
        weights = [layer.weight for layer in policy.layers if layer is not policy.value_net]
        results.append([chances, *torch.autograd.grad(chances.square().sum(), weights)])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-3)


def test_without_a_teacher_the_gradient_is_maskable_ppos_own(monkeypatch):
    learner = opinionated(lookahead=False, warm_start=0.0, learning_rate=0.05)
    model, policy = learner.model, learner.model.policy
    learner.update(bool, 0.0)  # the policy has now moved from the rollout's, so that some ratios are clipped
    monkeypatch.setattr(Whitening, "step", lambda *_: None)
    model.train()
    ours = [part.grad.clone() for part in policy.parameters()]
    policy.optimizer, model.max_grad_norm = torch.optim.SGD(policy.parameters()), np.inf
    model.set_logger(Logger(None, []))
    MaskablePPO.train(model)
    assert model.logger.name_to_value["train/clip_fraction"] > 0
    torch.testing.assert_close(ours, [part.grad for part in policy.parameters()], atol=1e-5, rtol=1e-3)


def test_actions_are_drawn_by_their_chances():
    learner = opinionated()
    inputs, masks = torch.tensor(learner.env.reset()[:1]), learner.env.action_masks()[:1]
    actions, _, logs = learner.model.policy(inputs.repeat(4000, 1), action_masks=masks.repeat(4000, 0))
    expected = chances_of(learner)[0]
    torch.testing.assert_close(logs.exp(), expected[actions], atol=1e-5, rtol=1e-3)
    torch.testing.assert_close(actions.bincount(minlength=len(expected)) / 4000, expected, atol=0.03, rtol=0)


@pytest.mark.parametrize("lookahead", [False, True])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-4), (np.float16, 5e-3)])
def test_the_agent_gives_what_torch_gives(tmp_path, lookahead, dtype, tolerance):
    learner = opinionated(lookahead=lookahead)
    tensors = {name: tensor.astype(dtype) for name, tensor in learner.weights().items()}
    assert ("trust.weight" in tensors) == lookahead
    write_weights(tmp_path / "weights", tensors, "ppo", GAME, "")
    agent, batch = bee_agents.make(f"ppo:path={tmp_path / 'weights'}"), learner.env.tables[0].batch
    found = np.zeros(batch.masks.shape)
    for slot in range(batch.size):
        actions, chances = zip(*agent.analyse(batch.state(slot)), strict=True)
        found[slot, list(actions)] = chances
    np.testing.assert_allclose(found, chances_of(learner).detach(), atol=tolerance)


def test_whitening_fits_inputs_that_are_correlated_and_unequal():
    torch.manual_seed(0)
    inputs = (1 + torch.randn(256, 1) + 0.3 * torch.randn(256, 8)) * torch.linspace(0, 1, 8)
    layer, targets = torch.nn.Linear(8, 2), inputs @ torch.randn(8, 2)
    optimiser, unused = Whitening([layer]), layer.weight[:, 0].clone()
    for step in range(200):
        layer.zero_grad()
        loss = (layer(inputs) - targets).square().mean()
        loss.backward()
        optimiser.step([inputs], 0.1 * (1 - step / 200))
    assert loss < 1e-3 and torch.equal(layer.weight[:, 0], unused)


def test_resuming_keeps_the_pool_and_does_not_warm_up_again():
    first, second = learner_of(warm_start=0.5), learner_of(warm_start=0.5)
    assert "train/imitation_loss" in first.update(bool, 0.0).figures
    for _ in range(5):
        first.update(bool, 0.6)
    state = first.state()
    newest, older, oldest = (state[f"pool.{age}.policy.weight"] for age in range(3))
    assert np.array_equal(newest, first.weights()["policy.weight"])
    assert not np.array_equal(newest, older) and not np.array_equal(older, oldest)
    second.restore(copy.deepcopy(state))
    np.testing.assert_equal(second.state(), state)
    assert "train/imitation_loss" not in second.update(bool, 0.1).figures


def test_a_stopped_update_learns_nothing():
    learner = learner_of()
    before = learner.state()
    assert learner.update(lambda: True, 0.0) is None
    np.testing.assert_equal(learner.state(), before)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("connect_four", {"warm_start": 0.0, "steps": 25_000}),
        # Without a horizon or shaping, only the teacher has anything to say before the last step.
        ("pollen", {"gamma": 0.0, "shaping": "none", "steps": 15_000}),
    ],
)
def test_rewards_and_imitation_each_teach_a_plain_network_to_beat_random(tmp_path, name, settings):
    quick = {"n_envs": 256, "n_steps": 4, "batch_size": 256, "width": 32, "learning_rate": 0.02}
    train(name, tmp_path, lookahead=False, opponent="random", curve_games=0, **quick, **settings)
    assert run_arena(name, [str(tmp_path), "random"], 300, 0, workers=1).agents[0].ci_low > 0.6


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", bee_envs.available_games())
def test_one_run_serves_every_player_count(name, tmp_path):
    assert train(name, tmp_path, steps=1024, curve_games=0, **SMALL).progress.steps == 1024
    for players in bee_envs.load(name).spec.players:
        agent, state = bee_agents.make(tmp_path), bee_envs.load(name, players=players).new_state(seed=0)
        for _ in range(5):
            state.apply(agent.act(state))
