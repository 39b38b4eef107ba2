"""Random draws from splitmix64 streams. A stream is one word of an array, such as `state.streams`."""

import numpy as np

from bee_envs.engine.compiler.intrinsics import scramble, scratch, shift_down, signed, wrapping_add
from bee_envs.engine.compiler.marks import inline, jit
from bee_envs.engine.toolkit.records import Array

GOLDEN = signed(0x9E3779B97F4A7C15)


@inline
def next_word(streams: Array, stream: int) -> int:
    """Advance a random stream, and return 64 random bits as a signed integer.

    Args:
        streams: An int64 array of streams, such as `state.streams`.
        stream: The index of the one to draw from.
    """
    streams[stream] = wrapping_add(streams[stream], GOLDEN)
    return scramble(streams[stream])


@inline
def below(streams: Array, stream: int, limit: int) -> int:
    """Draw an integer from `range(limit)`, each with equal chance.

    Args:
        streams: An int64 array of streams, such as `state.streams`.
        stream: The index of the one to draw from. It advances.
        limit: From 1 to 2**31 - 1.

    Example:
        >>> streams = np.array([7])
        >>> 1 <= 1 + below(streams, 0, 6) <= 6  # a die
        True
    """
    return shift_down(next_word(streams, stream), 32) * limit >> 32


@inline
def uniform(streams: Array, stream: int) -> float:
    """Draw a float from [0, 1), and advance `streams[stream]`."""
    return shift_down(next_word(streams, stream), 11) * 2.0**-53


@jit
def shuffle(streams: Array, stream: int, items: Array, count: int) -> None:
    """Shuffle the first `count` of `items` in place, by Fisher and Yates's method.

    Args:
        streams: An int64 array of streams, such as `state.streams`.
        stream: The index of the one to draw from. A deal uses `SETUP_STREAM`.
        items: A one-dimensional array, such as a deck in the state.
        count: How many items take part. The rest stay where they are.
    """
    for i in range(count - 1, 0, -1):
        j = below(streams, stream, i + 1)
        items[i], items[j] = items[j], items[i]


@jit
def sort_small(items: Array, count: int) -> None:
    """Sort the first `count` of `items` in place. Each must be from 0 to 127.

    A game's `resample` sorts hidden things before it shuffles them, so that the result cannot depend on how
    they really lay.

    Example:
        >>> deck = np.array([9, 2, 5, 0])
        >>> sort_small(deck, 3)
        >>> deck.tolist()
        [2, 5, 9, 0]
    """
    tally = scratch(128, np.int16)
    for index in range(count):
        tally[items[index]] += 1
    index = value = 0
    while index < count:
        for _ in range(tally[value]):
            items[index] = value
            index += 1
        value += 1


@inline
def combine(seed: int, number: int) -> int:
    """Make a new seed from a seed and a number. Neighbouring inputs give unrelated seeds.

    All three are signed 64-bit integers. This is how jitted code gives each simulation a seed of its own.
    """
    return scramble(wrapping_add(scramble(wrapping_add(seed, GOLDEN)), number))


@inline
def seed_streams(streams: Array, seed: int) -> None:
    """Start each of `streams` from its own seed, derived from `seed`."""
    for stream in range(len(streams)):
        streams[stream] = combine(seed, stream)
