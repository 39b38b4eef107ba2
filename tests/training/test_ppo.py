"""The network, the rewards and the learning of `--algo ppo`."""

import numpy as np
import pytest
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

import bee_agents
import bee_envs
from bee_agents.weights import write_weights
from bee_benchmarks.arena import run_arena
from bee_training import make_vec_env, train
from bee_training.ppo import PpoLearner, PpoSettings
from bee_training.shaping import GainRewards

GAME = bee_envs.load("queenz")


@pytest.fixture(scope="module")
def policy():
    policy = PpoLearner(GAME, PpoSettings(), seed=0, device="cpu").policy
    with torch.no_grad():
        policy.action_net.weight.normal_(0, 0.5)  # a new policy is nearly uniform, which would hide mistakes
        policy.action_net.bias.normal_(0, 0.5)
    return policy


@pytest.fixture(scope="module")
def batch():
    """Games at many different steps."""
    batch, mover = GAME.batch(64, seed=0), bee_agents.make("random", seed=0)
    for step in range(64):
        batch.step(mover.act_batch(batch), np.arange(64) > step)
    return batch


def test_the_policy_gives_what_sb3s_own_gives(policy, batch):
    observations, masks = torch.tensor(batch.observations), batch.masks.astype(bool)
    actions, _, log_chances = policy(observations, action_masks=masks)
    assert masks[np.arange(64), actions].all()
    outputs = []
    for evaluate in (type(policy).evaluate_actions, MaskableActorCriticPolicy.evaluate_actions):
        results = evaluate(policy, observations, actions, torch.tensor(masks))
        gradients = torch.autograd.grad(sum(part.mean() for part in results), list(policy.parameters()))
        outputs.append([*results, *gradients])
    torch.testing.assert_close(*outputs, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(log_chances, outputs[1][1], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-5), (np.float16, 5e-3)])
def test_the_agent_gives_what_torch_gives(policy, batch, tmp_path, dtype, tolerance):
    tensors = {name: tensor.astype(dtype) for name, tensor in policy.weights().items()}
    write_weights(tmp_path / "weights", tensors, "ppo", GAME, "")
    agent = bee_agents.make(f"ppo:path={tmp_path / 'weights'}")
    expected = policy.get_distribution(torch.tensor(batch.observations), batch.masks).distribution.probs
    found = np.zeros(batch.masks.shape)
    for slot in range(batch.size):
        actions, chances = zip(*agent.analyse(batch.state(slot)), strict=True)
        found[slot, list(actions)] = chances
    np.testing.assert_allclose(found, expected.detach(), atol=tolerance)


def lead(state, seat):
    return state.scores[seat] - np.delete(state.scores, seat).max()


def test_score_shaping_pays_the_result_and_the_learners_own_gains():
    games = make_vec_env("queenz", 4, players=3, seed=0)
    env, rng, paid, endings = GainRewards(games, by_estimate=False), np.random.default_rng(0), 0, 0
    env.reset()
    while endings < 8:
        states, seats, masks = games.env_method("game_state"), games.seats, games.action_masks()
        actions = (rng.random(masks.shape) * masks).argmax(1)
        _, rewards, dones, infos = env.step(actions)
        for state, seat, action, reward, info in zip(states, seats, actions, rewards, infos, strict=True):
            before = lead(state, seat)
            state.apply(action)
            gain = (lead(state, seat) - before) / GAME.spec.search.lead_scale
            assert reward == pytest.approx(info.get("payoff", 0) + gain, abs=1e-5)
            paid += gain != 0
        endings += dones.sum()
    assert paid > 10
    with pytest.raises(bee_envs.IllegalActionError):
        env.step(np.full(4, GAME.num_actions))


def test_a_short_run_beats_random(tmp_path):
    train("queenz", tmp_path, steps=120_000)
    assert run_arena(GAME, [str(tmp_path), "random"], 400, 0, workers=1).agents[0].ci_low > 0.6


@pytest.mark.parametrize("name", bee_envs.available_games())
def test_every_game_trains_at_its_fewest_and_most_players(name, tmp_path):
    counts = bee_envs.load(name).spec.players
    for players in {counts[0], counts[-1]}:
        game, out = bee_envs.load(name, players=players), tmp_path / str(players)
        assert train(game, out, steps=1024, n_envs=4, n_steps=128, width=16).progress.games > 0
        agent, state = bee_agents.make(out), game.new_state(seed=0)
        for _ in range(20):
            if not state.is_over:
                state.apply(agent.act(state))
