"""A network and its optimiser as named arrays, for checkpoints."""

from collections.abc import Iterable, Iterator

import torch

from bee_agents.networks.weights import Tensors

Named = Iterable[tuple[str, torch.Tensor]]


def live_state(network: torch.nn.Module, adam: torch.optim.Optimizer) -> Iterator[tuple[str, torch.Tensor]]:
    """The network, and what a fused Adam keeps for it. Adam itself makes that only at its first step."""
    yield from network.named_buffers("network")
    for name, parameter in network.named_parameters():
        kept = adam.state[parameter]
        if not kept:
            moments = {key: torch.zeros_like(parameter) for key in ("exp_avg", "exp_avg_sq")}
            kept.update(moments, step=parameter.new_zeros(()))
        yield f"network.{name}", parameter.detach()
        yield from ((f"adam.{name}.{key}", tensor) for key, tensor in kept.items())


def save_state(tensors: Named) -> Tensors:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors}


def load_state(tensors: Named, state: Tensors) -> None:
    for name, tensor in tensors:
        tensor.copy_(torch.from_numpy(state[name]))
