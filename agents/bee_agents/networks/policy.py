"""The policy network of `ppo`, run in jitted code without torch.

The network is `hidden.0`, `hidden.1`, ... of one width, each followed by a ReLU, and then `policy`, which
gives a logit for each action. Each layer has a `weight` and a `bias`, laid out as in `torch.nn.Linear`.

A network that looks ahead also has `trust`, with one output. That times each action's gap, from
`bee_agents.search.gaps`, is added to its logit.
"""

from typing import NamedTuple

import numpy as np

from bee_agents.networks.weights import Tensors, Weights, check_shapes
from bee_agents.search.gaps import Choices
from bee_envs.engine import Float32s, Float64s, Game, Int64s, inline, jit, require


class Network(NamedTuple):
    """The weights, laid out so that every inner loop runs along memory."""

    first: Float32s  # [input, unit]
    later: Float32s  # [layer - 1, input, unit]
    biases: Float32s  # [layer, unit]
    policy: Float32s  # [action, unit]
    policy_bias: Float32s
    looks_ahead: bool  # then `trust` is one more row of `policy`


class Workspace(NamedTuple):
    observation: Float32s
    units: Float32s  # [layer, unit]
    used: Int64s  # the inputs of a layer that are not zero
    probabilities: Float64s  # of each legal action


def _hidden_layers(tensors: Tensors) -> list[str]:
    return [f"hidden.{n}" for n in range(len(tensors)) if f"hidden.{n}.bias" in tensors]


def check_layers(weights: Weights, game: Game) -> None:
    """Kernels trust the shapes, so all of them are checked here."""
    tensors = weights.tensors
    require("hidden.0.bias" in tensors, f"{weights.path} lacks the tensor 'hidden.0.bias'")
    width = tensors["hidden.0.bias"].size
    sizes = dict.fromkeys(_hidden_layers(tensors), (width, width))
    sizes |= {"hidden.0": (width, game.observation_size), "policy": (game.num_actions, width)}
    sizes |= {"trust": (1, width)} if "trust.bias" in tensors else {}
    shapes = {f"{layer}.weight": size for layer, size in sizes.items()}
    check_shapes(weights.path, tensors, shapes | {f"{layer}.bias": size[:1] for layer, size in sizes.items()})


def lay_out(tensors: Tensors) -> Network:
    layers = _hidden_layers(tensors)
    first, *later = (tensors[f"{layer}.weight"].T.copy() for layer in layers)
    width, heads = first.shape[1], [head for head in ("policy", "trust") if f"{head}.bias" in tensors]
    return Network(
        first,
        np.array(later, np.float32).reshape(len(later), width, width),
        np.array([tensors[f"{layer}.bias"] for layer in layers]),
        np.concatenate([tensors[f"{head}.weight"] for head in heads]),
        np.concatenate([tensors[f"{head}.bias"] for head in heads]),
        "trust" in heads,
    )


@inline
def _list_nonzero(inputs: Float32s, used: Int64s) -> int:
    count = 0
    for index in range(len(inputs)):
        used[count] = index
        count += inputs[index] != 0
    return count


@jit
def _run_layer(inputs: Float32s, weights: Float32s, bias: Float32s, used: Int64s, units: Float32s) -> None:
    """Most inputs are zero and are skipped. Each sum keeps its order, so every processor gives the same."""
    for unit in range(len(units)):
        units[unit] = bias[unit]
    count = _list_nonzero(inputs, used)
    for n in range(0, count - 3, 4):  # four at a time, since storing the sums is the slow part
        a, b, c, d = inputs[used[n]], inputs[used[n + 1]], inputs[used[n + 2]], inputs[used[n + 3]]
        p, q, r, s = weights[used[n]], weights[used[n + 1]], weights[used[n + 2]], weights[used[n + 3]]
        for unit in range(len(units)):
            units[unit] += (a * p[unit] + b * q[unit]) + (c * r[unit] + d * s[unit])
    for index in used[count - count % 4 : count]:
        value, row = inputs[index], weights[index]
        for unit in range(len(units)):
            units[unit] += value * row[unit]
    for unit in range(len(units)):
        units[unit] = max(units[unit], np.float32(0))


@inline
def _output(network: Network, number: int, units: Float32s, used: Int64s) -> np.float32:
    row, total = network.policy[number], network.policy_bias[number]
    for unit in used:
        total += row[unit] * units[unit]
    return total


@jit
def find_probabilities(network: Network, space: Workspace, choices: Choices, count: int) -> None:
    """The softmax over the first `count` of `choices.legal`. No other action's logit is computed."""
    units, probabilities = space.units, space.probabilities
    _run_layer(space.observation, network.first, network.biases[0], space.used, units[0])
    for layer in range(1, len(units)):
        _run_layer(
            units[layer - 1], network.later[layer - 1], network.biases[layer], space.used, units[layer]
        )
    last, highest, total = units[len(units) - 1], -np.inf, 0.0
    used = space.used[: _list_nonzero(last, space.used)]
    trust = _output(network, len(network.policy) - 1, last, used) if network.looks_ahead else 0.0
    for index in range(count):
        probabilities[index] = (
            _output(network, choices.legal[index], last, used) + trust * choices.gaps[index]
        )
        highest = max(highest, probabilities[index])
    for index in range(count):
        probabilities[index] = np.exp(probabilities[index] - highest)
        total += probabilities[index]
    for index in range(count):
        probabilities[index] /= total
