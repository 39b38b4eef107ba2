"""The network that PPO trains: `bee_agents.networks.policy` describes its layers, and runs them."""

from typing import Any, NamedTuple, cast

import gymnasium
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from bee_agents.networks.weights import Tensors
from bee_training.released_ppo.sparse import from_sparse, to_sparse
from bee_training.tensors import save_state

#: Most inputs are irrelevant to any one decision, and at SB3's usual scale they start out as loud noise.
_FIRST_LAYER_SCALE = 0.5


class Trunk(BaseFeaturesExtractor):
    """The hidden layers, which the policy and the value share."""

    def __init__(self, observation_space: gymnasium.spaces.Box, inputs: int, width: int, depth: int) -> None:
        super().__init__(observation_space, width)
        self.layers = [nn.Linear(size, width) for size in [inputs, *[width] * (depth - 1)]]
        self.hidden = nn.ModuleList(self.layers)

    def stages(self, observations: Tensor) -> list[Tensor]:
        """What goes into each layer, and what comes out of the last."""
        seen = observations[:, : self.layers[0].in_features]  # without the advice
        stages = [seen, from_sparse(self.layers[0], seen).relu_()]
        for layer in self.layers[1:]:
            stages.append(layer(stages[-1]).relu_())
        return stages

    def forward(self, observations: Tensor) -> Tensor:
        return self.stages(observations)[-1]


class Verdict(NamedTuple):
    """What the network makes of some observations. It lists the legal actions alone, row after row."""

    rows: Tensor
    actions: Tensor
    gaps: Tensor
    log_chances: Tensor
    values: Tensor  # one a row
    inputs: list[Tensor]  # of each of `Policy.layers`


def _highest(values: Tensor, rows: Tensor, count: int) -> Tensor:
    """The highest of the values in each row."""
    return values.new_zeros(count).scatter_reduce(0, rows, values, "amax", include_self=False)


def log_softmax(logits: Tensor, rows: Tensor, count: int) -> Tensor:
    logits = logits - _highest(logits.detach(), rows, count).index_select(0, rows)
    return logits - logits.new_zeros(count).scatter_add(0, rows, logits.exp()).log().index_select(0, rows)


class Policy(MaskableActorCriticPolicy):
    """SB3's policy, except that it computes nothing for illegal actions. The chances are the same."""

    features_extractor: Trunk

    def __init__(
        self, *spaces_and_schedule: Any, inputs: int, width: int, depth: int, lookahead: bool
    ) -> None:
        super().__init__(  # type: ignore[misc]
            *spaces_and_schedule,
            net_arch=[],
            features_extractor_class=Trunk,
            features_extractor_kwargs={"inputs": inputs, "width": width, "depth": depth},
            optimizer_class=cast(Any, lambda parameters, lr: None),  # `GuidedPPO` has its own
        )
        self.layers = cast(
            list[nn.Linear], [*self.features_extractor.layers, self.action_net, self.value_net]
        )
        self.trust = nn.Linear(width, 1) if lookahead else None
        if self.trust:
            nn.init.zeros_(self.trust.weight)
            nn.init.ones_(self.trust.bias)
            self.layers.append(self.trust)
        first = self.layers[0].weight
        first.data = _FIRST_LAYER_SCALE * first.data.T.contiguous().T  # `from_sparse` reads it input by input

    def judge(self, observations: Tensor, masks: Tensor) -> Verdict:
        stages, count = self.features_extractor.stages(observations), len(observations)
        (rows, actions), logits = to_sparse(cast(nn.Linear, self.action_net), stages[-1], masks)
        gaps = observations.take(rows * observations.shape[1] + self.layers[0].in_features + actions)
        if self.trust:
            logits = logits + self.trust(stages[-1]).flatten().index_select(0, rows) * gaps
        inputs = stages + stages[-1:] * (len(self.layers) - len(stages))
        return Verdict(
            rows, actions, gaps, log_softmax(logits, rows, count), self.value_net(stages[-1]), inputs
        )

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        masks = torch.as_tensor(action_masks, device=obs.device)
        rows, actions, _, log_chances, values, _ = self.judge(obs, masks)
        # With Gumbel noise added, each action is the highest as often as its chance says.
        keys = log_chances if deterministic else log_chances - (-torch.rand_like(log_chances).log()).log()
        is_beaten = keys < _highest(keys, rows, len(obs)).index_select(0, rows)
        chosen = _highest(torch.arange(len(rows), device=obs.device) * ~is_beaten, rows, len(obs))
        return actions[chosen], values, log_chances[chosen]

    def weights(self) -> Tensors:
        """What the `ppo` agent needs: all but the value head."""
        tensors = self.features_extractor.state_dict() | self.action_net.state_dict(prefix="policy.")
        tensors |= self.trust.state_dict(prefix="trust.") if self.trust else {}
        return save_state(tensors.items())
