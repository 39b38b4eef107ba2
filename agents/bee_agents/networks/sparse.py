"""The network of `--algo zero`: the lead that a player can expect, from the game's features alone.

    lead = banked lead + scale * output

The first layer adds up a row of weights for each active feature, as Stockfish's NNUE does, and also one for
the player count and one for the banked lead. It has 64 units and the second 32, each followed by a ReLU.

In memory the weights are one flat array. In a file each group of features has a tensor of its own, so a game
can gain a group without outdating stored weights: a group that a file lacks counts for nothing.
"""

import functools
import math
from typing import Annotated, Any

import numpy as np

from bee_agents.networks.weights import Tensors, Weights, check_shapes
from bee_agents.search.beam import evaluate
from bee_agents.search.moves import take_joined_step, take_step
from bee_envs.engine import (
    MAX_PLAYERS,
    Array,
    Features,
    Float32s,
    Float64,
    Game,
    GameRules,
    GameState,
    Int32s,
    Record,
    Row,
    dtype_of,
    each_bit,
    inline,
    jit,
    load_row,
    positive_places,
    require,
    row_sum,
    scratch,
    squash,
    store_row,
    where_positive,
)
from bee_envs.engine.stepping import banked_lead, write_features

WIDE, NARROW = 64, 32

# Where each part begins in the flat array. The array is whole rows of `WIDE`, and so is each part from
# `FIRST_BIAS` on.
SECOND = 0
SECOND_BIAS = SECOND + WIDE * NARROW
HEAD = SECOND_BIAS + NARROW
HEAD_BIAS = HEAD + NARROW
FIRST_BIAS = HEAD_BIAS + WIDE
BY_LEAD = FIRST_BIAS + WIDE
BY_PLAYERS = BY_LEAD + WIDE
BY_FEATURE = BY_PLAYERS + MAX_PLAYERS * WIDE

_GROUP = "features."
_CACHE_LINE = 64


class Network(Record):
    """The weights and their working space, at one game's size."""

    weights: Float32s
    scale: Float64  # in points
    features: Features


def weight_count(game: Game) -> int:
    return BY_FEATURE + WIDE * game.feature_set.size


def _parts(game: Game) -> dict[str, tuple[int, tuple[int, ...]]]:
    """Each tensor's place in the flat array, and its shape."""
    parts = {
        "second.weight": (SECOND, (WIDE, NARROW)),
        "second.bias": (SECOND_BIAS, (NARROW,)),
        "head.weight": (HEAD, (NARROW,)),
        "head.bias": (HEAD_BIAS, (1,)),
        "first.bias": (FIRST_BIAS, (WIDE,)),
        "first.lead": (BY_LEAD, (WIDE,)),
        "first.players": (BY_PLAYERS, (MAX_PLAYERS, WIDE)),
    }
    return parts | {
        _GROUP + name: (BY_FEATURE + WIDE * group.first, (*group.axes.values(), WIDE))
        for name, group in game.feature_set.groups.items()
    }


def split(game: Game, weights: Float32s) -> Tensors:
    """A flat array's named parts, as views."""
    return {
        name: weights[at : at + math.prod(shape)].reshape(shape) for name, (at, shape) in _parts(game).items()
    }


def is_sparse(weights: Weights) -> bool:
    """Whether weights are of this network, and not of one that the first release had."""
    return "head.weight" in weights.tensors


def join(game: Game, stored: Weights) -> tuple[Float32s, float]:
    """The flat array and the scale that a file holds. Kernels trust the shapes, so all are checked here."""
    weights = np.zeros(weight_count(game), np.float32)
    parts = split(game, weights)
    parts = {
        name: part for name, part in parts.items() if name in stored.tensors or not name.startswith(_GROUP)
    }
    check_shapes(
        stored.path, stored.tensors, {name: part.shape for name, part in parts.items()} | {"scale": (1,)}
    )
    require(stored.tensors["scale"][0] > 0, f"{stored.path}: 'scale' must be above 0")
    for name, part in parts.items():
        part[...] = stored.tensors[name]
    return weights, float(stored.tensors["scale"][0])


def aligned_zeros(count: int, dtype: Any) -> Array:
    """Zeros that begin on a cache line, so that no row of weights straddles one more than it must."""
    spare = np.zeros(count * np.dtype(dtype).itemsize + _CACHE_LINE, np.uint8)
    return np.frombuffer(spare, dtype, count, -spare.ctypes.data % _CACHE_LINE)


@functools.cache
def _network_record(count: int, features: type[Record]) -> type[Record]:
    fields = {"weights": Annotated[Float32s, count], "scale": Float64, "features": features}
    return type("Network", (Record,), {"__annotations__": fields})


def new_network(game: Game, weights: Float32s, scale: float, trust: float = 1.0) -> Array:
    """An array of one `Network`, for kernels. Its output is multiplied by `trust`."""
    features: type = game.features_record
    networks = aligned_zeros(1, dtype_of(_network_record(weight_count(game), features)))
    networks["weights"], networks["scale"] = weights, scale
    networks["weights"][0, HEAD:FIRST_BIAS] *= trust
    return networks


@inline
def first_layer(
    weights: Float32s, ids: Int32s, amounts: Float32s, players: int, lead: float | np.float32
) -> Row:
    """Its units. `lead` is the banked lead, squashed."""
    sums = load_row(weights, FIRST_BIAS, WIDE) + load_row(weights, BY_PLAYERS + WIDE * (players - 1), WIDE)
    sums = sums + load_row(weights, BY_LEAD, WIDE) * lead
    for index in range(len(ids)):
        sums = sums + load_row(weights, BY_FEATURE + WIDE * ids[index], WIDE) * amounts[index]
    return where_positive(sums, sums)


@inline
def second_layer(weights: Float32s, first: Row) -> Row:
    """Its units. Most of the first layer's are zero, and are skipped."""
    inputs = scratch(WIDE, np.float32)
    store_row(inputs, 0, first)
    sums = load_row(weights, SECOND_BIAS, NARROW)
    for unit in each_bit(positive_places(first)):
        sums = sums + load_row(weights, SECOND + NARROW * unit, NARROW) * inputs[unit]
    return where_positive(sums, sums)


@inline
def output(weights: Float32s, second: Row) -> float:
    return row_sum(second * load_row(weights, HEAD, NARROW)) + weights[HEAD_BIAS]


@jit
def expected_lead(state: GameState, rules: GameRules, player: int, networks: Array) -> float:
    """`evaluate` by the network. It leaves the position's features in the network's record."""
    network: Network = networks[0]
    weights, features = network.weights, network.features
    write_features(state, rules, player, features)
    banked = banked_lead(state, rules, player)
    ids, amounts = features.ids[: features.count], features.amounts[: features.count]
    first = first_layer(weights, ids, amounts, rules.players, np.float32(squash(banked, network.scale)))
    return banked + network.scale * float(output(weights, second_layer(weights, first)))


#: What this network replaces in the turn search, for `bind`.
EVALUATOR: dict[Any, Any] = {evaluate: expected_lead, take_step: take_joined_step}
