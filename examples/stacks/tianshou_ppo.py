"""Masked self-play with Tianshou's PPO, collector and PettingZoo wrapper. One policy plays every seat.

Usage: `python tianshou_ppo.py [GAME [UPDATES [GAMES]]]`. It ends with a match of GAMES games against its
untrained self.
"""

import copy
import logging
import sys
from typing import Any

import numpy as np
import torch
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.utils.net.common import MLP
from tianshou.utils.torch_utils import policy_within_training_step
from torch import Tensor, nn

import bee_envs
from bee_benchmarks.arena import Policy, run_arena

DEFAULTS = ["pollen", "30", "1000"]
ENVS = 64  # an update learns from one whole game in each
LONGEST_GAME = 2000  # in steps


class Actor(nn.Module, Policy):
    def __init__(self, game: bee_envs.Game) -> None:
        super().__init__()
        self.layers = MLP(input_dim=game.observation_size, output_dim=game.num_actions, hidden_sizes=[128])

    def forward(self, obs: Batch, state: Any = None, info: Any = None) -> tuple[Tensor, None]:
        """Tianshou's PPO does not apply the mask, so the actor does."""
        return self.layers(obs.obs).masked_fill(torch.as_tensor(obs.mask) == 0, -1e9), None

    @torch.no_grad()
    def choose(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """Probabilities, from which the arena draws."""
        logits, _ = self(Batch(obs=observations, mask=masks))
        return logits.softmax(dim=1).numpy()


class Critic(nn.Module):
    def __init__(self, game: bee_envs.Game) -> None:
        super().__init__()
        self.layers = MLP(input_dim=game.observation_size, output_dim=1, hidden_sizes=[128])

    def forward(self, obs: Batch) -> Tensor:
        return self.layers(obs.obs)


class SelfPlayPPO(PPO):
    """Tianshou takes the next row for the same agent's. Here advantages follow each seat's own decisions."""

    @torch.no_grad()
    def _add_returns_and_advantages(self, batch: Batch, buffer: Any, indices: np.ndarray) -> Batch:
        # The rows are whole games, one after the other, so they can be read as the steps of one slot.
        seats = np.array([int(agent.removeprefix("player_")) for agent in batch.obs.agent_id])
        own = bee_envs.seat_trajectories(seats[:, None], batch.rew[:, None], batch.done[:, None])
        values = self.critic(batch.obs)
        batch.v_s = values[:, 0]
        batch.adv = torch.tensor(own.advantages(values.numpy(), self.gamma, self.gae_lambda)[:, 0])
        batch.returns = batch.v_s + batch.adv
        return batch


def train(actor: Actor, game: bee_envs.Game, updates: int) -> None:
    envs = DummyVectorEnv([lambda: PettingZooEnv(bee_envs.env(game, illegal="raise"))] * ENVS)
    envs.seed(0)
    policy = DiscreteActorPolicy(actor=actor, action_space=envs.action_space[0])
    optimiser = AdamOptimizerFactory(lr=1e-3)
    ppo = SelfPlayPPO(policy=policy, critic=Critic(game), optim=optimiser, gamma=1.0, gae_lambda=0.9)
    collector = Collector(ppo, envs, VectorReplayBuffer(ENVS * LONGEST_GAME, ENVS))
    for _ in range(updates):
        with policy_within_training_step(policy):
            collector.collect(n_episode=ENVS, reset_before_collect=True)
            ppo.update(collector.buffer, batch_size=512, repeat=4)


if __name__ == "__main__":
    name, updates, games = sys.argv[1:] + DEFAULTS[len(sys.argv) - 1 :]
    logging.getLogger("tianshou").setLevel(logging.ERROR)  # it would warn that returns have a column a seat
    np.random.seed(0)  # Tianshou shuffles with numpy's global generator
    torch.manual_seed(0)
    torch.set_num_threads(1)
    game = bee_envs.load(name)
    actor = Actor(game)
    untrained = copy.deepcopy(actor)
    train(actor, game, int(updates))

    found = run_arena(game, {"trained": actor, "untrained": untrained}, games=int(games), seed=0).agents[0]
    print(
        f"wins against its untrained self: {found.win_rate:.1%} ({found.ci_low:.1%} to {found.ci_high:.1%})"
    )
