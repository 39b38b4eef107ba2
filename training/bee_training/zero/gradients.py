"""The backward pass of the sparse network, and Adam (Kingma and Ba, 2015).

Adam is lazy: a feature's row of weights takes a step only in a minibatch in which the feature is active.
"""

from typing import NamedTuple

import numpy as np

from bee_agents.networks.sparse import (
    BY_FEATURE,
    BY_LEAD,
    BY_PLAYERS,
    FIRST_BIAS,
    HEAD,
    HEAD_BIAS,
    NARROW,
    SECOND,
    SECOND_BIAS,
    WIDE,
    first_layer,
    output,
    second_layer,
)
from bee_envs.engine import (
    Bools,
    Float32s,
    Int32s,
    Int64s,
    add_to_row,
    each_bit,
    inline,
    jit,
    kernel,
    load_row,
    positive_places,
    row_sqrt,
    row_sum,
    scratch,
    shuffle,
    store_row,
    where_positive,
)
from bee_training.zero.samples import Sample, Samples

#: Huber's loss: an error of more than this many scales pulls no harder.
LARGEST_ERROR = 2.0
MOMENTUM = 0.9
SQUARES_DECAY = 0.999
#: Beside the root of the mean square of a minibatch's summed gradient.
EPSILON = 1e-3
#: Keeps the moments of a unit that never fires from becoming denormal, which is slow.
TINY = 1e-20
#: The rows before the features', which every minibatch uses.
_DENSE_ROWS = BY_FEATURE // WIDE


class Optimiser(NamedTuple):
    """The weights, and what Adam keeps for them."""

    weights: Float32s
    means: Float32s
    squares: Float32s
    coverage: Float32s  # for each row: the weight that its mean squares have gathered, from 0 to 1
    gradient: Float32s  # summed over a minibatch
    is_touched: Bools  # for each feature


class Lesson(NamedTuple):
    """How one set of samples is learnt."""

    rate: float
    weight_decay: float
    batch_size: int
    epochs: int


@jit
def add_gradient(optimiser: Optimiser, samples: Samples, sample: Sample) -> float:
    """Add the gradient of one sample's loss, and return its error."""
    weights, gradient = optimiser.weights, optimiser.gradient
    end = sample.start + sample.count
    ids, amounts = samples.ids[sample.start : end], samples.amounts[sample.start : end]
    first = first_layer(weights, ids, amounts, sample.players, sample.lead_input)
    second = second_layer(weights, first)
    error = output(weights, second) - sample.target
    slope = np.float32(min(max(error, -LARGEST_ERROR), LARGEST_ERROR))

    gradient[HEAD_BIAS] += slope
    add_to_row(gradient, HEAD, second * slope)

    to_second = where_positive(second, load_row(weights, HEAD, NARROW) * slope)
    add_to_row(gradient, SECOND_BIAS, to_second)
    units, pulls = scratch(WIDE, np.float32), scratch(WIDE, np.float32)
    store_row(units, 0, first)
    for unit in each_bit(positive_places(first)):
        pulls[unit] = row_sum(to_second * load_row(weights, SECOND + NARROW * unit, NARROW))
        add_to_row(gradient, SECOND + NARROW * unit, to_second * units[unit])

    to_first = load_row(pulls, 0, WIDE)
    add_to_row(gradient, FIRST_BIAS, to_first)
    add_to_row(gradient, BY_LEAD, to_first * sample.lead_input)
    add_to_row(gradient, BY_PLAYERS + WIDE * (sample.players - 1), to_first)
    for index in range(len(ids)):
        add_to_row(gradient, BY_FEATURE + WIDE * ids[index], to_first * amounts[index])
        optimiser.is_touched[ids[index]] = True
    return float(error)


@inline
def _step_row(optimiser: Optimiser, row: int, lesson: Lesson) -> None:
    start = WIDE * row
    gradient = load_row(optimiser.gradient, start, WIDE)
    means = load_row(optimiser.means, start, WIDE) * MOMENTUM + gradient * (1 - MOMENTUM) + TINY
    squares = load_row(optimiser.squares, start, WIDE) * SQUARES_DECAY
    squares = squares + gradient * gradient * (1 - SQUARES_DECAY) + TINY
    optimiser.coverage[row] += (1 - SQUARES_DECAY) * (1 - optimiser.coverage[row])
    step = means / (row_sqrt(squares * (1 / optimiser.coverage[row])) + EPSILON)
    weights = load_row(optimiser.weights, start, WIDE)
    store_row(optimiser.weights, start, weights - (step + weights * lesson.weight_decay) * lesson.rate)
    store_row(optimiser.means, start, means)
    store_row(optimiser.squares, start, squares)
    store_row(optimiser.gradient, start, gradient * 0)


@jit
def take_step(optimiser: Optimiser, lesson: Lesson) -> None:
    """Move the weights against the gradient, and clear it."""
    for row in range(len(optimiser.coverage)):
        if row >= _DENSE_ROWS:
            if not optimiser.is_touched[row - _DENSE_ROWS]:
                continue
            optimiser.is_touched[row - _DENSE_ROWS] = False
        _step_row(optimiser, row, lesson)


@kernel
def learn(optimiser: Optimiser, samples: Samples, lesson: Lesson, order: Int32s, rng: Int64s) -> float:
    """Pass over the samples in `order`, shuffled. Returns the summed squared error of the first pass."""
    loss = 0.0
    for epoch in range(lesson.epochs):
        shuffle(rng, 0, order, len(order))
        for index in range(len(order)):
            error = add_gradient(optimiser, samples, samples.rows[order[index]])
            if epoch == 0:
                loss += error * error
            if (index + 1) % lesson.batch_size == 0 or index + 1 == len(order):
                take_step(optimiser, lesson)
    return loss
