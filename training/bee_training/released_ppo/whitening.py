"""An optimiser for linear layers, which steps as if each layer's inputs were uncorrelated and equally loud.

An observation's fields are neither, and Adam learns slowly from the quiet directions among them. Here each
gradient is multiplied by the inverse of its inputs' second moments, as in K-FAC, and each unit's step is then
scaled as in Adam. The rate is thus about how much a step changes a unit's output.
"""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
#: Added to the moments of the inputs, and to the sizes of the units' steps, as a share of their mean.
#: Without it, the rarest inputs and actions would take huge steps on almost no evidence.
DAMPING = 0.1
#: The weight of the newest batch in those two running means.
NEW_MOMENTS, NEW_SIZES = 0.3, 0.02
#: Inverting the moments costs several steps, and they change slowly once learning is under way.
STEPS_A_MEASUREMENT = 64


class _Layer:
    """The bias counts as the weight of one more input, which is always 1."""

    def __init__(self, layer: nn.Linear) -> None:
        self._layer = layer
        self.momentum = layer.weight.new_zeros(layer.in_features + 1, layer.out_features)
        self.sizes = layer.weight.new_zeros(layer.out_features)
        self._moments = layer.weight.new_zeros(len(self.momentum), len(self.momentum))

    def measure(self, inputs: Tensor, share: float) -> None:
        inputs = nn.functional.pad(inputs, (0, 1), value=1.0)
        self._moments.addmm_(inputs.T, inputs, beta=1 - share, alpha=share / len(inputs))
        self._live = self._moments.diagonal().nonzero().flatten()  # many inputs are always zero
        damped = self._moments[self._live][:, self._live]
        damped.diagonal().add_(DAMPING * damped.diagonal().mean())
        self._inverse = torch.cholesky_inverse(torch.linalg.cholesky_ex(damped).L)

    def step(self, rate: float, share: float) -> None:
        weight, bias = self._layer.weight, self._layer.bias
        assert weight.grad is not None and bias.grad is not None
        self.momentum[:-1].lerp_(weight.grad.T, 1 - MOMENTUM)
        self.momentum[-1].lerp_(bias.grad, 1 - MOMENTUM)
        momentum = self.momentum.index_select(0, self._live)
        change = self._inverse @ momentum
        self.sizes.lerp_((change * momentum).sum(0).abs(), share)
        change *= -rate * (self.sizes + DAMPING * self.sizes.mean() + 1e-20).rsqrt()
        weight.T.index_add_(0, self._live[:-1], change[:-1])
        bias.add_(change[-1])


class Whitening:
    def __init__(self, layers: Sequence[nn.Linear]) -> None:
        self._layers = [_Layer(layer) for layer in layers]
        self._steps = torch.zeros(())
        self._own_steps = 0  # the moments are too large to store, so a resumed run measures them afresh

    @torch.no_grad()
    def step(self, inputs: Sequence[Tensor], rate: float) -> None:
        """Follow the gradients. `inputs` are what went into each layer to give them."""
        steps = self._own_steps
        if steps % STEPS_A_MEASUREMENT == 0 or (steps >= 4 and steps.bit_count() == 1):
            for layer, rows in zip(self._layers, inputs, strict=True):
                layer.measure(rows, NEW_MOMENTS if steps else 1.0)
        self._own_steps += 1
        self._steps += 1
        for layer in self._layers:
            layer.step(rate, max(NEW_SIZES, 1 / self._steps.item()))

    def live_state(self) -> Iterator[tuple[str, Tensor]]:
        yield "optimiser.steps", self._steps
        for number, layer in enumerate(self._layers):
            yield f"optimiser.{number}.momentum", layer.momentum
            yield f"optimiser.{number}.sizes", layer.sizes
