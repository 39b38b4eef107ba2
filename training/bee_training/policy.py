"""The network that PPO trains: `bee_agents.ppo` describes its layers, and runs them without torch."""

from typing import Any

import gymnasium
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn
from torch.distributions import Categorical

from bee_agents.weights import Tensors
from bee_envs.engine import Array

#: The logit of an illegal action. It is finite, since the entropy multiplies it by a probability of 0.
_NEVER = -1e8
#: Most inputs are irrelevant to any one decision, and at SB3's usual scale they start out as loud noise.
_FIRST_LAYER_SCALE = 0.3


class Trunk(BaseFeaturesExtractor):
    """The hidden layers. The policy and the value share them, since the first is most of the arithmetic."""

    def __init__(self, observation_space: gymnasium.spaces.Box, width: int, depth: int) -> None:
        super().__init__(observation_space, width)
        inputs = [observation_space.shape[0], *[width] * (depth - 1)]
        self.hidden = nn.ModuleList(nn.Linear(size, width) for size in inputs)
        self.centre = nn.Buffer(torch.zeros(inputs[0]))

    def forward(self, observations: Tensor) -> Tensor:
        units = observations - self.centre
        for layer in self.hidden:
            units = layer(units).relu()
        return units


class Policy(MaskableActorCriticPolicy):
    """SB3's policy, except that it leaves out the actions that no row of a batch may take.

    The results are the same. Most actions are rare, and SB3 normalises all their logits twice.
    """

    def __init__(self, *spaces_and_schedule: Any, width: int, depth: int) -> None:
        super().__init__(  # type: ignore[misc]
            *spaces_and_schedule,
            net_arch=[],
            features_extractor_class=Trunk,
            features_extractor_kwargs={"width": width, "depth": depth},
            optimizer_kwargs={"eps": 1e-5, "fused": True},
        )

    def centre_on(self, typical: Array) -> None:
        """Prepare a new network. Without centring, its all-positive inputs switch many units off."""
        tensors = self.features_extractor.state_dict()
        tensors["centre"].copy_(torch.from_numpy(typical))
        tensors["hidden.0.weight"] *= _FIRST_LAYER_SCALE

    def _judge(self, observations: Any, action_masks: Any) -> tuple[Tensor, Categorical, Tensor]:
        """The values, the distributions over the actions in use, and the ids of those actions."""
        units = self.features_extractor(observations)
        masks = torch.as_tensor(action_masks, dtype=torch.float32, device=units.device)
        in_use = masks.sum(0).nonzero().flatten()
        weight, bias = (part.index_select(0, in_use) for part in self.action_net.parameters())
        logits = nn.functional.linear(units, weight, bias).masked_fill(masks[:, in_use] == 0, _NEVER)
        return self.value_net(units), Categorical(logits=logits, validate_args=False), in_use

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        values, distribution, in_use = self._judge(obs, action_masks)
        chosen = distribution.mode if deterministic else distribution.sample()
        return in_use[chosen], values, distribution.log_prob(chosen)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        values, distribution, in_use = self._judge(obs, action_masks)
        return values, distribution.log_prob(torch.searchsorted(in_use, actions)), distribution.entropy()

    def weights(self) -> Tensors:
        """What the `ppo` agent needs: no value head, and the centring folded into the first bias."""
        tensors = self.features_extractor.state_dict() | self.action_net.state_dict(prefix="policy.")
        shift = tensors["hidden.0.weight"] @ tensors.pop("centre")
        tensors["hidden.0.bias"] = tensors["hidden.0.bias"] - shift
        return {name: tensor.cpu().numpy().copy() for name, tensor in tensors.items()}
