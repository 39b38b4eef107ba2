"""The policy of the first release, over the flat observation and the gaps. Its weights must keep playing."""

from typing import NamedTuple

import numpy as np

from bee_agents.base import choice_seed
from bee_agents.networks.policy import Network, Workspace, find_probabilities
from bee_agents.policies.choosing import drawn, likeliest
from bee_agents.search.gaps import Choices, find_gaps, list_legal, new_choices
from bee_envs.engine import Array, Float64s, Game, copy_record, kernel, scratch, uniform
from bee_envs.engine.stepping import determinize, write_observation


class _Space(NamedTuple):
    layers: Workspace
    views: Array  # `layers.observation`, seen as the game's record
    choices: Choices
    worlds: Array
    sample: bool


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
            probabilities = layers.probabilities
            chosen = drawn(probabilities, count, draw) if sample else likeliest(probabilities, count)
            actions[i] = choices.legal[chosen]


class ReleasedPolicy:
    """`network` may be replaced at any time, by one of the same shapes."""

    def __init__(self, game: Game, network: Network) -> None:
        self.network = network
        self._game = game
        units = np.zeros_like(network.biases)
        layers = Workspace(
            np.zeros(game.observation_size, np.float32),
            units,
            np.zeros(max(game.observation_size, units.shape[1]), np.int64),
            np.zeros(game.num_actions),
        )
        views = np.frombuffer(layers.observation, game.observation_dtype)
        self._space = _Space(layers, views, new_choices(game), game.new_records(), False)

    @property
    def probabilities(self) -> Float64s:
        return self._space.layers.probabilities

    def choose(
        self, states: Array, slots: Array, seed: int, where: Array, sample: bool, actions: Array
    ) -> None:
        game, space = self._game, self._space._replace(sample=sample)
        game.compile(_choose_each)(states, game.rules, slots, seed, where, self.network, space, actions)
