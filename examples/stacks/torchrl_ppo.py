"""Masked self-play with TorchRL's PPO loss and PettingZoo wrapper. One policy plays every seat.

Usage: `python torchrl_ppo.py [GAME [UPDATES [GAMES]]]`. It ends with a match of GAMES games against its
untrained self.
"""

import copy
import sys

import numpy as np
import torch
from tensordict import TensorDict
from tensordict.nn import TensorDictModule
from torchrl.envs import MarlGroupMapType, PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value.functional import generalized_advantage_estimate

import bee_envs
from bee_benchmarks.arena import Policy, run_arena

DEFAULTS = ["pollen", "20", "1000"]
STEPS, EPOCHS, MINIBATCH = 1024, 4, 256  # of each update
OBSERVATION = "observation", "observation"


class Agent(Policy):
    def __init__(self, game: bee_envs.Game) -> None:
        self.layers = MLP(game.observation_size, game.num_actions, num_cells=[128])

    @torch.no_grad()
    def choose(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """Probabilities, from which the arena draws."""
        logits = self.layers(torch.tensor(observations))
        return MaskedCategorical(logits, mask=torch.tensor(masks).bool()).probs.numpy()


@torch.no_grad()
def collect(env: PettingZooWrapper, actor: ProbabilisticActor, critic: ValueOperator) -> TensorDict:
    """Play, and return one row a decision. The wrapper itself gives a row for each seat at each step."""

    def act(step: TensorDict) -> TensorDict:
        actor(step["agents"])
        return step

    steps = env.rollout(STEPS, act, break_when_any_done=False)
    rows, following = steps["agents"], steps["next", "agents"]
    # Each seat keeps its own column, so it is paid even if the game ends on another's move.
    rows["advantage"], rows["value_target"] = generalized_advantage_estimate(
        gamma=1.0,
        lmbda=0.95,
        state_value=critic(rows)["state_value"],
        next_state_value=critic(following)["state_value"],
        reward=following["reward"],
        done=following["done"],
        time_dim=0,
    )
    return rows[rows["mask"]]  # "mask" marks the mover, and "action_mask" its legal actions


def train(agent: Agent, game: bee_envs.Game, updates: int) -> None:
    turns = bee_envs.env(game, illegal="raise")
    env = PettingZooWrapper(turns, group_map=MarlGroupMapType.ALL_IN_ONE_GROUP, use_mask=True, seed=0)
    actor = ProbabilisticActor(
        TensorDictModule(agent.layers, in_keys=[OBSERVATION], out_keys=["logits"]),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=MaskedCategorical,
        default_interaction_type="random",
        return_log_prob=True,
    )
    critic = ValueOperator(MLP(game.observation_size, 1, num_cells=[128]), in_keys=[OBSERVATION])
    ppo = ClipPPOLoss(actor, critic, entropy_coeff=0.01, normalize_advantage=True)
    optimiser = torch.optim.Adam(ppo.parameters(), 2e-3)
    for _ in range(updates):
        decisions = collect(env, actor, critic)
        for _ in range(EPOCHS):
            for rows in torch.randperm(STEPS).split(MINIBATCH):
                losses = ppo(decisions[rows])
                optimiser.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
                optimiser.step()


if __name__ == "__main__":
    name, updates, games = sys.argv[1:] + DEFAULTS[len(sys.argv) - 1 :]
    torch.manual_seed(0)
    torch.set_num_threads(1)
    game = bee_envs.load(name)
    agent = Agent(game)
    untrained = copy.deepcopy(agent)
    train(agent, game, int(updates))

    found = run_arena(game, {"trained": agent, "untrained": untrained}, games=int(games), seed=0).agents[0]
    print(
        f"wins against its untrained self: {found.win_rate:.1%} ({found.ci_low:.1%} to {found.ci_high:.1%})"
    )
