"""`ppo`: the policy network that `bee train` learns, run in jitted code without torch.

The network is `hidden.0`, `hidden.1`, ... of one width, each followed by a ReLU, and then `policy`, which
gives a logit for each action. Each layer has a `weight` and a `bias`, laid out as in `torch.nn.Linear`.
"""

import os
from typing import Any, NamedTuple

import numpy as np

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.weights import Weights, check_shapes, read_weights
from bee_envs.engine import (
    Array,
    BadInputError,
    Float32s,
    Float64s,
    Game,
    GameState,
    Int64s,
    State,
    each_bit,
    inline,
    jit,
    kernel,
    require,
    scratch,
    uniform,
)
from bee_envs.engine.errors import brief
from bee_envs.engine.stepping import write_observation


class Network(NamedTuple):
    """The weights, laid out so that every inner loop runs along memory."""

    first: Float32s  # [input, unit]
    later: Float32s  # [layer - 1, input, unit]
    biases: Float32s  # [layer, unit]
    policy: Float32s  # [action, unit]
    policy_bias: Float32s


class Workspace(NamedTuple):
    observation: Float32s
    units: Float32s  # [layer, unit]
    legal: Int64s
    chances: Float64s  # of each action in `legal`


def _lay_out(weights: Weights, game: Game) -> Network:
    """The network for `game`. Kernels trust its shapes, so all of them are checked here."""
    tensors = weights.tensors
    require("hidden.0.bias" in tensors, f"{weights.path} lacks the tensor 'hidden.0.bias'")
    width = tensors["hidden.0.bias"].size
    layers = [f"hidden.{n}" for n in range(len(tensors)) if f"hidden.{n}.bias" in tensors]
    sizes = dict.fromkeys(layers, (width, width))
    sizes |= {"hidden.0": (width, game.observation_size), "policy": (game.num_actions, width)}
    shapes = {f"{layer}.weight": size for layer, size in sizes.items()}
    check_shapes(weights.path, tensors, shapes | {f"{layer}.bias": size[:1] for layer, size in sizes.items()})
    first, *later = (tensors[f"{layer}.weight"].T.copy() for layer in layers)
    return Network(
        first,
        np.array(later, np.float32).reshape(len(later), width, width),
        np.array([tensors[f"{layer}.bias"] for layer in layers]),
        tensors["policy.weight"],
        tensors["policy.bias"],
    )


@jit
def _run_layer(inputs: Float32s, weights: Float32s, bias: Float32s, units: Float32s) -> None:
    """Most inputs are zero and are skipped. Each sum keeps its order, so every processor gives the same."""
    for unit in range(len(units)):
        units[unit] = bias[unit]
    for index in range(len(inputs)):
        value = inputs[index]
        if value != 0:
            row = weights[index]
            for unit in range(len(units)):
                units[unit] += value * row[unit]
    for unit in range(len(units)):
        if units[unit] < 0:
            units[unit] = 0


@inline
def _list_legal(state: GameState, legal: Int64s) -> int:
    count = 0
    for word in range(len(state.legal)):
        for place in each_bit(state.legal[word]):
            legal[count] = 64 * word + place
            count += 1
    return count


@jit
def _find_chances(network: Network, space: Workspace, count: int) -> None:
    """The softmax over the first `count` of `space.legal`. No other action's logit is computed."""
    units, chances = space.units, space.chances
    _run_layer(space.observation, network.first, network.biases[0], units[0])
    for layer in range(1, len(units)):
        _run_layer(units[layer - 1], network.later[layer - 1], network.biases[layer], units[layer])
    last, highest, total = units[len(units) - 1], -np.inf, 0.0
    for index in range(count):
        row, logit = network.policy[space.legal[index]], network.policy_bias[space.legal[index]]
        for unit in range(len(last)):
            logit += row[unit] * last[unit]
        chances[index] = logit
        highest = max(highest, chances[index])
    for index in range(count):
        chances[index] = np.exp(chances[index] - highest)
        total += chances[index]
    for index in range(count):
        chances[index] /= total


@inline
def _likeliest(chances: Float64s, count: int) -> int:
    best = 0
    for index in range(1, count):
        if chances[index] > chances[best]:
            best = index
    return best


@inline
def _drawn(chances: Float64s, count: int, draw: float) -> int:
    for index in range(count - 1):
        draw -= chances[index]
        if draw < 0:
            return index
    return count - 1


@kernel
def _choose_each(
    states: Array,
    rules: Array,
    slots: Array,
    seed: int,
    where: Array,
    network: Network,
    space: Workspace,
    views: Array,
    sample: bool,
    actions: Array,
) -> None:
    """`views` is `space.observation`, seen as the game's record."""
    dice = scratch(1)
    for i in range(len(states)):
        if where[i]:
            state = states[i]
            count = _list_legal(state, space.legal)
            write_observation(state, rules[0], state.player, views[0])
            _find_chances(network, space, count)
            dice[0] = choice_seed(seed, slots[i])
            draw = uniform(dice, 0)
            chosen = _drawn(space.chances, count, draw) if sample else _likeliest(space.chances, count)
            actions[i] = space.legal[chosen]


class PpoAgent(SeededAgent):
    """`path` is a run's folder or its weights file. With `sample`, actions are drawn by probability."""

    def __init__(
        self, path: str | os.PathLike[str] | None = None, sample: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(seed)
        if path is None:
            raise BadInputError(
                "no ppo weights are shipped: name the folder of a `bee train` run as the agent"
            )
        require(isinstance(sample, bool), f"sample must be true or false, not {brief(sample)}")
        self.sample = sample
        self._weights = read_weights(path, "ppo")

    def reset(self, game: Game, seat: int, seed: int | None) -> None:
        super().reset(game, seat, seed)
        self._workspace_for(game)  # refuses a wrong game before its first move

    def _new_workspace(self, game: Game) -> Any:
        self._weights.check_game(game)
        network = _lay_out(self._weights, game)
        space = Workspace(
            np.zeros(game.observation_size, np.float32),
            np.zeros_like(network.biases),
            np.zeros(game.num_actions, np.int64),
            np.zeros(game.num_actions),
        )
        return network, space, np.frombuffer(space.observation, game.observation_dtype)

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        network, space, views = self._workspace_for(game)
        choose = game.compile(_choose_each)
        choose(states, game.rules, slots, self._seed, where, network, space, views, self.sample, actions)

    def analyse(self, state: State) -> list[tuple[int, float]]:
        """Every legal action with the probability that the policy gives it, likeliest first."""
        slots = self._slot_for(state)
        self._choose(state.game, state.records, slots, np.ones(1, np.bool_), np.zeros(1, np.int64))
        chances = self._workspace_for(state.game)[1].chances.tolist()
        return sorted(zip(state.legal_actions(), chances, strict=False), key=lambda pair: -pair[1])
