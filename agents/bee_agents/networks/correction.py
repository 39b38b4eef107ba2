"""The network of `--algo value`: the final lead that a player can expect at the end of one of its own lines.

Its inputs are the player's observation and `EXTRAS` more. `hidden.0` and `hidden.1` are each followed by a
ReLU. `value` gives two numbers, which correct the game's estimate:

    lead = estimate + trust * (estimate * slope + scale * offset)

So a network of zeros plays as `greedy` does, and training only has to learn what the estimate misses.
The network is fitted with `trust` at 1. Less can play better, since a search picks out its errors.
"""

from typing import Any, NamedTuple

import numpy as np

from bee_agents.networks.weights import Tensors, Weights, check_shapes
from bee_agents.search.beam import BARRED, Beam, Line, Scope, TurnSpace, find_turns, judge, rank_turns
from bee_envs.engine import (
    Array,
    Float32s,
    Game,
    GameRules,
    GameState,
    Int64s,
    copy_record,
    inline,
    jit,
    require,
    squash,
)
from bee_envs.engine.stepping import advance, write_observation

#: The squashed estimate, whether something is about to be shown, and whether the player is still to move.
EXTRAS = 3


class Valuer(NamedTuple):
    """The weights, laid out so that every inner loop runs along memory, and their working space."""

    scale: float  # in points
    first: Float32s  # [input, unit]
    first_bias: Float32s
    second: Float32s  # [first unit, unit]
    second_bias: Float32s
    head: Float32s  # [output, unit], with the bias last
    inputs: Float32s  # then the inputs of the last position, each padded to whole words
    words: Int64s  # the same memory, to compare two inputs at once
    views: Array  # the same memory, as the game's observation
    sums: Float32s  # the first layer before its ReLU, for the last position
    units: Float32s
    ends: Array  # a state, for the ends of lines


def layer_shapes(game: Game, width: int, second: int) -> dict[str, tuple[int, ...]]:
    sizes = {"hidden.0": (width, game.observation_size + EXTRAS), "hidden.1": (second, width)}
    sizes["value"] = 2, second
    shapes: dict[str, tuple[int, ...]] = {f"{layer}.weight": size for layer, size in sizes.items()}
    return shapes | {f"{layer}.bias": size[:1] for layer, size in sizes.items()} | {"scale": (1,)}


def new_valuer(game: Game, tensors: Tensors, trust: float = 1.0) -> Valuer:
    """`tensors` are float32, with the shapes of `layer_shapes`."""
    words = np.zeros((2, (game.observation_size + EXTRAS + 1) // 2), np.int64)
    inputs = words.view(np.float32)
    return Valuer(
        float(tensors["scale"][0]),
        tensors["hidden.0.weight"].T.copy(),
        tensors["hidden.0.bias"].copy(),
        tensors["hidden.1.weight"].T.copy(),
        tensors["hidden.1.bias"].copy(),
        np.column_stack([tensors["value.weight"], tensors["value.bias"]]) * np.float32(trust),
        inputs,
        words,
        np.frombuffer(inputs[0, : game.observation_size], game.observation_dtype),
        np.zeros_like(tensors["hidden.0.bias"]),
        np.zeros_like(tensors["hidden.1.bias"]),
        game.new_records(),
    )


def load_valuer(game: Game, stored: Weights, trust: float) -> Valuer:
    """The network that a file holds. Kernels trust the shapes, so all of them are checked here."""
    widths = (stored.tensors.get(f"hidden.{layer}.bias", np.zeros(0)).size for layer in range(2))
    check_shapes(stored.path, stored.tensors, layer_shapes(game, *widths))
    require(stored.tensors["scale"][0] > 0, f"{stored.path}: 'scale' must be above 0")
    return new_valuer(game, stored.tensors, trust)


@inline
def _add_row(sums: Float32s, row: Float32s, factor: float) -> None:
    for unit in range(len(sums)):
        sums[unit] += factor * row[unit]


@jit
def forget(valuer: Valuer) -> None:
    """Start the first layer afresh, so that its rounding does not depend on earlier positions."""
    for word in range(valuer.words.shape[1]):
        valuer.words[1, word] = 0
    for unit in range(len(valuer.sums)):
        valuer.sums[unit] = valuer.first_bias[unit]


@jit
def write_inputs(state: GameState, rules: GameRules, player: int, estimate: float, valuer: Valuer) -> None:
    write_observation(state, rules, player, valuer.views[0])
    extras = valuer.inputs[0, len(valuer.first) - EXTRAS :]
    extras[0] = squash(estimate, 2 * valuer.scale)
    extras[1], extras[2] = state.chance_pending, state.player == player


@jit
def run_network(valuer: Valuer, estimate: float) -> float:
    """Only the inputs that differ from the last position's are added in, and rival lines differ in few.

    Each sum keeps its order, so every processor gives the same.
    """
    inputs, last, sums, units = valuer.inputs[0], valuer.inputs[1], valuer.sums, valuer.units
    words, last_words = valuer.words[0], valuer.words[1]
    for word in range(len(words)):
        if words[word] != last_words[word]:
            for index in range(2 * word, 2 * word + 2):
                if inputs[index] != last[index]:
                    _add_row(sums, valuer.first[index], inputs[index] - last[index])
            last_words[word] = words[word]
    for unit in range(len(units)):
        units[unit] = valuer.second_bias[unit]
    for index in range(len(sums)):
        if sums[index] > 0:
            _add_row(units, valuer.second[index], sums[index])
    slope, offset = valuer.head[0, len(units)], valuer.head[1, len(units)]
    for unit in range(len(units)):
        active = max(units[unit], np.float32(0))
        slope, offset = slope + valuer.head[0, unit] * active, offset + valuer.head[1, unit] * active
    return estimate * (1 + slope) + valuer.scale * offset


@jit
def follow_line(state: GameState, rules: GameRules, start: GameState, line: Line) -> None:
    """Put the end of a line from `start` into `state`, with whatever is hidden still unshown."""
    copy_record(state, start)
    for index in range(line.length):
        advance(state, rules, line.actions[index])


@jit
def value_turns(start: GameState, rules: GameRules, space: TurnSpace, scope: Scope, valuer: Valuer) -> int:
    """`rank_turns` for this network: the estimate finds the lines, and the network values them anew.

    A line that ends the game keeps what `judge` makes of it.
    """
    find_turns(start, rules, space, scope, None)
    beam: Beam = space.beams[0]
    end, best = valuer.ends[0], 0
    forget(valuer)
    for place in range(beam.found):
        line = beam.best[place]
        follow_line(end, rules, start, line)
        line.value = judge(end, rules, start.player, None)
        if not end.is_over:
            write_inputs(end, rules, start.player, line.value, valuer)
            line.value = run_network(valuer, line.value)
        line.value -= BARRED * line.barred
        if line.value > beam.best[best].value:
            best = place
    return best


#: What this network replaces in the turn search, for `bind`.
EVALUATOR: dict[Any, Any] = {rank_turns: value_turns}
