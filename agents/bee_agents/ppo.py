"""`ppo`: the policy network that `bee train` learns, run in jitted code without torch.

The network is `hidden.0`, `hidden.1`, ... of one width, each followed by a ReLU, and then `policy`, which
gives a logit for each action. Each layer has a `weight` and a `bias`, laid out as in `torch.nn.Linear`.

A network that looks ahead also has `trust`, with one output. That times each action's gap, from
`bee_agents.search.gaps`, is added to its logit.
"""

import abc
import os
from typing import Any, NamedTuple

import numpy as np

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.networks.weights import Tensors, Weights, check_shapes, read_weights, shipped_weights
from bee_agents.search.gaps import Choices, find_gaps, list_legal, new_choices
from bee_envs.engine import (
    Array,
    Float32s,
    Float64s,
    Game,
    Int64s,
    State,
    copy_record,
    inline,
    jit,
    kernel,
    require,
    scratch,
    uniform,
)
from bee_envs.engine.stepping import determinize, write_observation
from bee_envs.support.errors import brief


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
    chances: Float64s  # of each legal action


def _hidden_layers(tensors: Tensors) -> list[str]:
    return [f"hidden.{n}" for n in range(len(tensors)) if f"hidden.{n}.bias" in tensors]


def _check_layers(weights: Weights, game: Game) -> None:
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
def _find_chances(network: Network, space: Workspace, choices: Choices, count: int) -> None:
    """The softmax over the first `count` of `choices.legal`. No other action's logit is computed."""
    units, chances = space.units, space.chances
    _run_layer(space.observation, network.first, network.biases[0], space.used, units[0])
    for layer in range(1, len(units)):
        _run_layer(
            units[layer - 1], network.later[layer - 1], network.biases[layer], space.used, units[layer]
        )
    last, highest, total = units[len(units) - 1], -np.inf, 0.0
    used = space.used[: _list_nonzero(last, space.used)]
    trust = _output(network, len(network.policy) - 1, last, used) if network.looks_ahead else 0.0
    for index in range(count):
        chances[index] = _output(network, choices.legal[index], last, used) + trust * choices.gaps[index]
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
    choices: Choices,
    worlds: Array,
    sample: bool,
    actions: Array,
) -> None:
    """`views` is `space.observation`, seen as the game's record."""
    rng, world = scratch(1), worlds[0]
    for i in range(len(states)):
        if where[i]:
            state = states[i]
            count = list_legal(state, choices.legal)
            write_observation(state, rules[0], state.player, views[0])
            rng[0] = choice_seed(seed, slots[i])
            if network.looks_ahead:
                copy_record(world, state)
                determinize(world, rules[0], state.player, rng[0])
                find_gaps(world, rules[0], choices, count)
            _find_chances(network, space, choices, count)
            draw = uniform(rng, 0)
            chosen = _drawn(space.chances, count, draw) if sample else _likeliest(space.chances, count)
            actions[i] = choices.legal[chosen]


class NetworkAgent(SeededAgent):
    """Plays by a policy network. With `sample`, actions are drawn by probability."""

    def __init__(self, sample: bool, seed: int | None) -> None:
        super().__init__(seed)
        require(isinstance(sample, bool), f"sample must be true or false, not {brief(sample)}")
        self.sample = sample

    @abc.abstractmethod
    def _network_for(self, game: Game) -> Network:
        """One that fits the game, and has the same shapes at every call."""

    def _new_workspace(self, game: Game) -> Any:
        units = np.zeros_like(self._network_for(game).biases)
        space = Workspace(
            np.zeros(game.observation_size, np.float32),
            units,
            np.zeros(max(game.observation_size, units.shape[1]), np.int64),
            np.zeros(game.num_actions),
        )
        return (
            space,
            np.frombuffer(space.observation, game.observation_dtype),
            new_choices(game),
            game.new_records(),
        )

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        network, (space, views, choices, worlds) = self._network_for(game), self._workspace_for(game)
        choose = game.compile(_choose_each)
        choose(
            states,
            game.rules,
            slots,
            self._seed,
            where,
            network,
            space,
            views,
            choices,
            worlds,
            self.sample,
            actions,
        )

    def analyse(self, state: State) -> list[tuple[int, float]]:
        """Every legal action with the probability that the policy gives it, likeliest first."""
        slots = self._slot_for(state)
        self._choose(state.game, state.records, slots, np.ones(1, np.bool_), np.zeros(1, np.int64))
        chances = self._workspace_for(state.game)[0].chances.tolist()
        return sorted(zip(state.legal_actions(), chances, strict=False), key=lambda pair: -pair[1])


class PpoAgent(NetworkAgent):
    """`path` is a run's folder or its weights file. Without one, it plays by each game's shipped weights."""

    def __init__(
        self, path: str | os.PathLike[str] | None = None, sample: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(sample, seed)
        self._weights = None if path is None else read_weights(path, "ppo")
        self._loaded: tuple[Game, Network] | None = None

    def reset(self, game: Game, seat: int, seed: int | None) -> None:
        super().reset(game, seat, seed)
        self._network_for(game)  # refuses a wrong game before its first move

    def _network_for(self, game: Game) -> Network:
        if self._loaded is None or self._loaded[0] is not game:
            weights = self._weights or shipped_weights("ppo", game)
            weights.check_game(game)
            _check_layers(weights, game)
            self._loaded = game, lay_out(weights.tensors)
        return self._loaded[1]

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_loaded": None}
