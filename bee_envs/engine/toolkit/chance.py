"""Random draws from splitmix64 streams. A stream is one word of an array, such as `state.streams`."""

import numpy as np

from bee_envs.engine.compiler.intrinsics import scramble, scratch, shift_down, signed, wrapping_add
from bee_envs.engine.compiler.marks import inline, jit
from bee_envs.engine.toolkit.records import Array

GOLDEN = signed(0x9E3779B97F4A7C15)


@inline
def next_word(streams: Array, stream: int) -> int:
    """Advance a stream and return 64 random bits."""
    streams[stream] = wrapping_add(streams[stream], GOLDEN)
    return scramble(streams[stream])


@inline
def below(streams: Array, stream: int, limit: int) -> int:
    """A random integer in range(limit), for a limit below 2**31."""
    return shift_down(next_word(streams, stream), 32) * limit >> 32


@inline
def uniform(streams: Array, stream: int) -> float:
    """A random number in [0, 1)."""
    return shift_down(next_word(streams, stream), 11) * 2.0**-53


@jit
def shuffle(streams: Array, stream: int, items: Array, count: int) -> None:
    """Shuffle the first `count` items in place, from the last to the second."""
    for i in range(count - 1, 0, -1):
        j = below(streams, stream, i + 1)
        items[i], items[j] = items[j], items[i]


@jit
def sort_small(items: Array, count: int) -> None:
    """Sort the first `count` items, each from 0 to 127, so that a resample forgets their order."""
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
    """A new seed from a seed and a number. Neighbouring inputs give unrelated seeds."""
    return scramble(wrapping_add(scramble(wrapping_add(seed, GOLDEN)), number))


@inline
def seed_streams(streams: Array, seed: int) -> None:
    for stream in range(len(streams)):
        streams[stream] = combine(seed, stream)
