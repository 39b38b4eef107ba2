"""PPO in one file: one network plays every seat of a batch, and learns from them all.

Usage: `python self_play_ppo.py [GAME [UPDATES [GAMES]]]`. Needs torch. It ends with a match of GAMES games
against its untrained self.
"""

import copy
import sys

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

import bee_envs
from bee_benchmarks.arena import Policy, run_arena

DEFAULTS = ["pollen", "60", "1000"]
SLOTS, STEPS = 128, 64  # an update learns from this many games at once, and this many steps of each
EPOCHS, MINIBATCH = 2, 512
LEARNING_RATE, CLIP, ENTROPY_WEIGHT = 1e-3, 0.2, 0.01


class Network(nn.Module, Policy):
    def __init__(self, game: bee_envs.Game, width: int = 128) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Linear(game.observation_size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.actor = nn.Linear(width, game.num_actions)
        self.critic = nn.Linear(width, 1)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Categorical, Tensor]:
        """The mover's policy, and the return that it expects."""
        hidden = self.body(observations)
        logits = self.actor(hidden).masked_fill(masks == 0, -1e9)
        return Categorical(logits=logits, validate_args=False), self.critic(hidden)[:, 0]

    @torch.no_grad()
    def choose(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """Probabilities, from which the arena draws."""
        policy, _ = self(torch.tensor(observations), torch.tensor(masks))
        return policy.probs.numpy()


@torch.no_grad()
def collect(network: Network, batch: bee_envs.Batch) -> list[Tensor]:
    """Play on, and return the arguments of `loss` with one row a decision."""
    decisions, results = [], []
    for _ in range(STEPS):
        # These are copies, because the step overwrites the batch's arrays.
        observations, masks = torch.tensor(batch.observations), torch.tensor(batch.masks)
        players = batch.players.copy()
        policy, values = network(observations, masks)
        actions = policy.sample()
        returns, done = batch.step(actions.numpy())
        decisions.append((observations, masks, actions, policy.log_prob(actions), values))
        results.append((players, returns, done))
    *columns, values = map(torch.stack, zip(*decisions, strict=True))

    # The next row is often the same seat's, so advantages must follow each seat's own decisions.
    own = bee_envs.seat_trajectories(*map(np.array, zip(*results, strict=True)))
    advantages = torch.tensor(own.advantages(values.numpy(), gamma=1.0, gae_lambda=0.9))
    return [column[own.known] for column in (*columns, advantages, advantages + values)]


def loss(network: Network, *minibatch: Tensor) -> Tensor:
    observations, masks, actions, old_log_probs, advantages, targets = minibatch
    policy, values = network(observations, masks)
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    ratios = (policy.log_prob(actions) - old_log_probs).exp()
    gains = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
    return 0.5 * (values - targets).square().mean() - gains.mean() - ENTROPY_WEIGHT * policy.entropy().mean()


def train(network: Network, game: bee_envs.Game, updates: int) -> None:
    batch = game.batch(SLOTS, seed=0)
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    for _ in range(updates):
        columns = collect(network, batch)
        count = len(columns[0])
        for _ in range(EPOCHS):
            for rows in torch.randperm(count).tensor_split(count // MINIBATCH):
                optimiser.zero_grad()
                loss(network, *(column[rows] for column in columns)).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 0.5)
                optimiser.step()


if __name__ == "__main__":
    name, updates, games = sys.argv[1:] + DEFAULTS[len(sys.argv) - 1 :]
    torch.manual_seed(0)
    torch.set_num_threads(1)
    game = bee_envs.load(name)
    network = Network(game)
    untrained = copy.deepcopy(network)
    train(network, game, int(updates))

    # The arena has deals of its own, and plays each of them from both seats.
    match = run_arena(game, {"trained": network, "untrained": untrained}, games=int(games), seed=0)
    found = match.agents[0]
    print(
        f"wins against its untrained self: {found.win_rate:.1%} ({found.ci_low:.1%} to {found.ci_high:.1%})"
    )
