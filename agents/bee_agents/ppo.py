"""`ppo`: plays by the policy network that `bee train` learns, without torch."""

import abc
import os
from typing import Any, NamedTuple

import numpy as np

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.networks.policy import Network, Workspace, check_layers, find_probabilities, lay_out
from bee_agents.networks.weights import read_weights, shipped_weights
from bee_agents.search.gaps import Choices, find_gaps, list_legal, new_choices
from bee_agents.settings import AgentSettings, Flag
from bee_envs.engine import Array, Float64s, Game, State, copy_record, inline, kernel, scratch, uniform
from bee_envs.engine.stepping import determinize, write_observation


class _Space(NamedTuple):
    layers: Workspace
    views: Array  # `layers.observation`, seen as the game's record
    choices: Choices
    worlds: Array
    sample: bool


@inline
def _likeliest(probabilities: Float64s, count: int) -> int:
    best = 0
    for index in range(1, count):
        if probabilities[index] > probabilities[best]:
            best = index
    return best


@inline
def _drawn(probabilities: Float64s, count: int, draw: float) -> int:
    for index in range(count - 1):
        draw -= probabilities[index]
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
    space: _Space,
    actions: Array,
) -> None:
    layers, views, choices, worlds, sample = space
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
            find_probabilities(network, layers, choices, count)
            draw = uniform(rng, 0)
            chosen = (
                _drawn(layers.probabilities, count, draw)
                if sample
                else _likeliest(layers.probabilities, count)
            )
            actions[i] = choices.legal[chosen]


class PpoSettings(AgentSettings):
    #: Draw each action by its probability, instead of playing the likeliest.
    sample: Flag


class NetworkAgent(SeededAgent):
    """Plays by a policy network."""

    def __init__(self, sample: bool, seed: int | None) -> None:
        super().__init__(seed)
        self.sample = PpoSettings.checked("ppo", sample=sample).sample

    @abc.abstractmethod
    def _network_for(self, game: Game) -> Network:
        """One that fits the game, and has the same shapes at every call."""

    def _new_workspace(self, game: Game) -> _Space:
        units = np.zeros_like(self._network_for(game).biases)
        layers = Workspace(
            np.zeros(game.observation_size, np.float32),
            units,
            np.zeros(max(game.observation_size, units.shape[1]), np.int64),
            np.zeros(game.num_actions),
        )
        views = np.frombuffer(layers.observation, game.observation_dtype)
        return _Space(layers, views, new_choices(game), game.new_records(), self.sample)

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        network, space = self._network_for(game), self._workspace_for(game)._replace(sample=self.sample)
        game.compile(_choose_each)(states, game.rules, slots, self._seed, where, network, space, actions)

    def analyse(self, state: State) -> list[tuple[int, float]]:
        """Every legal action with the probability that the policy gives it, likeliest first."""
        with self._guard:
            slots = self._slot_for(state)
            self._choose(state.game, state.records, slots, np.ones(1, np.bool_), np.zeros(1, np.int64))
            probabilities = self._workspace_for(state.game).layers.probabilities.tolist()
        return sorted(zip(state.legal_actions(), probabilities, strict=False), key=lambda pair: -pair[1])


class PpoAgent(NetworkAgent):
    """Plays each step at a glance, by a network that was trained against itself.

    `path` is a run's folder or its weights file. Without one, it plays by each game's shipped weights. Its
    other settings are those of `PpoSettings`.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, sample: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(sample, seed)
        self._weights = None if path is None else read_weights(path, "ppo")
        self._loaded: tuple[Game, Network] | None = None

    def _network_for(self, game: Game) -> Network:
        if self._loaded is None or self._loaded[0] is not game:
            weights = self._weights or shipped_weights("ppo", game)
            weights.check_game(game)
            check_layers(weights, game)
            self._loaded = game, lay_out(weights.tensors)
        return self._loaded[1]

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_loaded": None}
