"""The policy that `--algo ppo` learns: a softmax over moves, each judged by the features that it leads to.

    logit = output of the sparse network + gain * banked lead / scale

A move is one action, unless that only prepares the next, as turning a tile does. Such an action changes no
feature, so it has the summed probability of the moves that it begins.
"""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from bee_agents.base import choice_seed
from bee_agents.networks import sparse
from bee_agents.networks.weights import Weights, check_shapes
from bee_agents.policies.choosing import drawn, likeliest
from bee_agents.search.moves import MAX_JOINED, Walk, begin_walk, next_move, take_joined_step, take_step
from bee_envs.engine import (
    Array,
    Float32s,
    Float64s,
    Game,
    GameRules,
    GameState,
    Int64s,
    bind,
    inline,
    kernel,
    new_records,
    scratch,
    uniform,
)
from bee_envs.engine.stepping import banked_lead

#: What the network's output is multiplied by, so that a policy can become sure within a few updates.
SHARPNESS = 4.0

next_joined_move = bind(next_move, "next_joined_move", {take_step: take_joined_step})


class _Space(NamedTuple):
    networks: Array
    gain: float
    walks: Array
    trail: Array
    children: Array
    legal: Int64s
    probabilities: Float64s


@inline
def _logit(child: GameState, rules: GameRules, seat: int, space: _Space) -> float:
    banked = banked_lead(child, rules, seat)
    unbanked = sparse.expected_lead(child, rules, seat, space.networks) - banked
    return SHARPNESS * (unbanked + space.gain * banked) / space.networks[0].scale


@inline
def _find_probabilities(state: GameState, rules: GameRules, space: _Space) -> int:
    """Fill `legal` and `probabilities`, and return the number of legal actions."""
    walk, child, odds = space.walks[0], space.children[0], space.probabilities
    count = 0
    highest = -math.inf
    begin_walk(walk, state, MAX_JOINED)
    while next_joined_move(child, state, rules, walk, space.trail):
        action = walk.forks[0].action
        if count == 0 or space.legal[count - 1] != action:
            space.legal[count] = action
            odds[count] = 0
            count += 1
        logit = _logit(child, rules, state.player, space)
        if logit > highest:  # the odds are kept relative to the highest so far, so that none overflows
            fall = math.exp(highest - logit)
            for index in range(count):
                odds[index] *= fall
            highest = logit
        odds[count - 1] += math.exp(logit - highest)
    total = 0.0
    for index in range(count):
        total += odds[index]
    for index in range(count):
        odds[index] /= total
    return count


@kernel
def _choose_each(
    states: Array,
    rules: Array,
    slots: Array,
    seed: int,
    where: Array,
    space: _Space,
    sample: bool,
    actions: Array,
) -> None:
    """A move stops before anything hidden is shown, so it can be tried on the real deal."""
    rng, probabilities = scratch(1), space.probabilities
    for i in range(len(states)):
        if where[i]:
            count = _find_probabilities(states[i], rules[0], space)
            rng[0] = choice_seed(seed, slots[i])
            chosen = (
                drawn(probabilities, count, uniform(rng, 0)) if sample else likeliest(probabilities, count)
            )
            actions[i] = space.legal[chosen]


class Parameters(NamedTuple):
    weights: Float32s  # the sparse network's flat array
    scale: float
    gain: float


def read_parameters(game: Game, stored: Weights) -> Parameters:
    network = {name: tensor for name, tensor in stored.tensors.items() if name != "gain"}
    others = {name: tensor for name, tensor in stored.tensors.items() if name == "gain"}
    check_shapes(stored.path, others, {"gain": (1,)})
    weights, scale = sparse.join(game, dataclasses.replace(stored, tensors=network))
    return Parameters(weights, scale, float(others["gain"][0]))


class FeaturePolicy:
    def __init__(self, game: Game, parameters: Parameters) -> None:
        self._game = game
        self._space = _Space(
            networks=sparse.new_network(game, parameters.weights, parameters.scale),
            gain=parameters.gain,
            walks=new_records(Walk),
            trail=game.new_records(MAX_JOINED),
            children=game.new_records(),
            legal=np.zeros(game.num_actions, np.int64),
            probabilities=np.zeros(game.num_actions),
        )

    @property
    def probabilities(self) -> Float64s:
        return self._space.probabilities

    def choose(
        self, states: Array, slots: Array, seed: int, where: Array, sample: bool, actions: Array
    ) -> None:
        game = self._game
        game.compile(_choose_each)(states, game.rules, slots, seed, where, self._space, sample, actions)
