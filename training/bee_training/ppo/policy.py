"""The policy class of `--algo ppo`, for stable-baselines3. `bee_agents.policies.by_features` plays by it."""

from typing import Any, NamedTuple

import numpy as np
import torch
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from bee_agents.networks import sparse
from bee_agents.networks.sparse import NARROW, WIDE
from bee_agents.policies.by_features import SHARPNESS, FeaturePolicy, Parameters
from bee_agents.ppo import NetworkAgent
from bee_envs.engine import Game, load, require
from bee_training.ppo.changes import FEATURE_ROWS, Lister
from bee_training.ppo.environment import measure_scale
from bee_training.ppo.first_layer import first_sums
from bee_training.ppo.positions import read_positions

#: The least odds of a choice beside the best move's, so that its logarithm stays finite.
_LEAST_ODDS = 1e-30


class Verdict(NamedTuple):
    """What the network makes of some observations. It lists the legal actions alone, row after row."""

    rows: Tensor
    actions: Tensor
    log_probabilities: Tensor
    values: Tensor  # one a row


def _highest(values: Tensor, rows: Tensor, count: int) -> Tensor:
    """The highest of the values in each row."""
    return values.new_zeros(count).scatter_reduce(0, rows, values, "amax", include_self=False)


def _sums(values: Tensor, rows: Tensor, count: int) -> Tensor:
    return values.new_zeros(count).scatter_add(0, rows, values)


def _head() -> nn.Sequential:
    return nn.Sequential(nn.ReLU(), nn.Linear(WIDE, NARROW), nn.ReLU(inplace=True), nn.Linear(NARROW, 1))


class Snapshot(NetworkAgent):
    """Plays by a copy of a policy's weights."""

    def __init__(self, parameters: Parameters, sample: bool, seed: int | None) -> None:
        super().__init__(sample, seed)
        self._parameters = parameters

    def _new_workspace(self, game: Game) -> FeaturePolicy:
        fits = len(self._parameters.weights) == sparse.weight_count(game)
        require(fits, f"this policy was made for another game than {game.name}")
        return FeaturePolicy(game, self._parameters)


class ChangesPolicy(MaskableActorCriticPolicy):
    """A policy for `MaskablePPO` that sees each legal action as the features that it changes.

    One small network scores every action, so what it learns of one carries over to all that do the like. It
    takes the observations of `make_policy_env`. Untrained, it plays nearly at random.

    Args:
        observation_space: The environment's, as SB3 gives it.
        action_space: The environment's.
        lr_schedule: SB3's schedule of the learning rate.
        game: A game's name or a `Game`, given in `policy_kwargs`. It must be the environment's.
        **settings: `optimizer_class` and `optimizer_kwargs`, as in SB3.
    """

    def __init__(
        self,
        observation_space: Any,
        action_space: Any,
        lr_schedule: Schedule,
        game: str | Game,
        **settings: Any,
    ) -> None:
        self.game = load(game)
        self.scale = measure_scale(self.game)
        self._lister = Lister(self.game, self.scale)
        super().__init__(observation_space, action_space, lr_schedule, **settings)

    def _build(self, lr_schedule: Schedule) -> None:
        self.table = nn.Parameter(0.03 * torch.randn(FEATURE_ROWS + self.game.feature_set.size, WIDE))
        self.actor, self.critic = _head(), _head()
        self.gain = nn.Parameter(torch.zeros(1))
        rate: dict[str, Any] = {"lr": lr_schedule(1)}
        self.optimizer = self.optimizer_class(self.parameters(), **rate, **self.optimizer_kwargs)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"game": self.game}

    def judge(self, observations: Any, masks: Any = None) -> Verdict:
        """Without `masks`, every legal action is allowed."""
        count, shape = len(observations), (len(observations), self.game.num_actions)
        allowed = np.ones(shape, np.bool_) if masks is None else torch.as_tensor(masks).bool().cpu().numpy()
        positions = read_positions(self.game, observations.cpu().numpy())
        listing = self._lister(*positions, np.ascontiguousarray(allowed.reshape(shape)))
        require(len(np.unique(listing.positions)) == count, "a mask allows none of the legal actions")
        gains, choices, rows, actions = (torch.as_tensor(part, device=self.device) for part in listing[2:])

        before, after = first_sums(self.table, self.game, listing)
        logits = SHARPNESS * (self.actor(after).flatten() + self.gain * gains)
        owners = rows[choices]
        logits = logits - _highest(logits.detach(), owners, count)[owners]
        odds = _sums(logits.exp(), choices, len(rows)) + _LEAST_ODDS
        logs = odds.log() - _sums(odds, rows, count).log().index_select(0, rows)
        return Verdict(rows, actions, logs, self.critic(before))

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """An action for each observation, its value, and the action's log probability."""
        rows, actions, logs, values = self.judge(obs, action_masks)
        # With Gumbel noise added, each action is the highest as often as its probability says.
        keys = logs if deterministic else logs - (-torch.rand_like(logs).log()).log()
        is_beaten = keys < _highest(keys, rows, len(obs))[rows]
        chosen = _highest(torch.arange(len(rows), device=self.device) * ~is_beaten, rows, len(obs))
        return actions[chosen], values, logs[chosen]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each observation's value, the log probability of its action, and the policy's entropy there."""
        rows, legal, logs, values = self.judge(obs, action_masks)
        return values, logs[legal == actions[rows]], -_sums(logs.exp() * logs, rows, len(obs))

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        """SB3's distribution over all the actions."""
        rows, actions, logs, _ = self.judge(obs, action_masks)
        logits = logs.new_full((len(obs), self.game.num_actions), -1e8).index_put((rows, actions), logs)
        return self.action_dist.proba_distribution(logits)

    def predict_values(self, obs: Any) -> Tensor:
        """Each observation's value."""
        return self.judge(obs).values

    def snapshot(self) -> Parameters:
        """A copy of the weights that choose, laid out for jitted code."""
        weights = np.zeros(sparse.weight_count(self.game), np.float32)
        weights[sparse.FIRST_BIAS :] = self.table.detach().cpu().flatten()
        parts = sparse.split(self.game, weights)
        for name, layer in (("second", self.actor[1]), ("head", self.actor[3])):
            for kind, tensor in layer.state_dict().items():
                parts[f"{name}.{kind}"][...] = tensor.t().reshape(parts[f"{name}.{kind}"].shape).cpu()
        return Parameters(weights, self.scale, self.gain.item())

    def as_agent(self, sample: bool = False, seed: int | None = None) -> Snapshot:
        """An agent with a copy of the weights as they are now, for the arena or as an opponent.

        Args:
            sample: Draw each action by its probability, instead of playing the likeliest.
            seed: The seed of those draws.
        """
        return Snapshot(self.snapshot(), sample, seed)
