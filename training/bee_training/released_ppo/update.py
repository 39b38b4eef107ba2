"""MaskablePPO with a teacher: its loss also draws the policy towards the advice that came with each step."""

from typing import Any, NamedTuple

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor

from bee_training.released_ppo.policy import Policy, Verdict, log_softmax
from bee_training.released_ppo.whitening import Whitening


class Steps(NamedTuple):
    """Steps of a rollout, one a row, under the names that SB3's buffer gives them."""

    observations: Tensor
    action_masks: Tensor
    actions: Tensor
    log_probs: Tensor
    advantages: Tensor
    returns: Tensor


def _divergence(verdict: Verdict) -> Tensor:
    """Of the policy from a softmax over the gaps. Where all gaps are equal, there is nothing to imitate."""
    count, rows = len(verdict.values), verdict.rows
    advice = log_softmax(verdict.gaps, rows, count)
    has_advice = verdict.gaps.new_zeros(count).scatter_add(0, rows, verdict.gaps) < 0
    return (advice.exp() * (advice - verdict.log_chances) * has_advice.index_select(0, rows)).sum() / count


class GuidedPPO(MaskablePPO):
    """Before each rollout, set `rate` and `teaching`."""

    policy: Policy

    def __init__(self, env: VecEnv, **settings: Any) -> None:
        super().__init__(Policy, env, **settings)
        self.optimiser = Whitening(self.policy.layers)
        self.rate = 0.0
        #: The weight of the divergence from the advice, in the loss.
        self.teaching = 0.0
        #: The means of the parts of the loss, over the last rollout.
        self.figures: dict[str, float] = {}

    def _losses(self, steps: Steps, verdict: Verdict) -> dict[str, Tensor]:
        logs, count = verdict.log_chances, len(steps.actions)
        was_played = verdict.actions == steps.actions.flatten().index_select(0, verdict.rows)
        log_ratios = logs[was_played] - steps.log_probs
        ratios, clip = log_ratios.exp(), self.clip_range(1.0)  # type: ignore[operator]
        advantages = (steps.advantages - steps.advantages.mean()) / (steps.advantages.std() + 1e-8)
        gains = torch.min(advantages * ratios, advantages * ratios.clamp(1 - clip, 1 + clip))
        return {
            "policy_gradient_loss": -gains.mean(),
            "value_loss": (verdict.values.flatten() - steps.returns).square().mean(),
            "entropy_loss": (logs.exp() * logs).sum() / count,
            "imitation_loss": _divergence(verdict),
            "approx_kl": (ratios - 1 - log_ratios).mean(),
        }

    def _learn_from(self, rollout: Steps, chosen: Tensor) -> dict[str, Tensor]:
        steps = Steps(*(part.index_select(0, chosen) for part in rollout))
        verdict = self.policy.judge(steps.observations, steps.action_masks)
        losses = self._losses(steps, verdict)
        loss = losses["policy_gradient_loss"] + self.vf_coef * losses["value_loss"]
        loss += self.ent_coef * losses["entropy_loss"] + self.teaching * losses["imitation_loss"]
        self.policy.zero_grad()
        loss.backward()
        self.optimiser.step(verdict.inputs, self.rate)
        return {name: part.detach() for name, part in losses.items()}

    def train(self) -> None:
        arrays = (getattr(self.rollout_buffer, name) for name in Steps._fields)
        rollout = Steps(*(torch.as_tensor(array, device=self.device).flatten(0, 1) for array in arrays))
        losses = [
            self._learn_from(rollout, chosen)
            for _ in range(self.n_epochs)
            for chosen in torch.randperm(len(rollout.actions)).to(self.device).split(self.batch_size)
        ]
        names = [name for name in losses[0] if self.teaching or name != "imitation_loss"]
        self.figures = {name: torch.stack([each[name] for each in losses]).mean().item() for name in names}
