"""Primitives against their Python bodies, random draws, and records."""

import os
import random
import subprocess
import sys
from collections import Counter
from typing import Annotated

import numpy as np
import pytest
from scipy.stats import chisquare

from bee_envs.engine import (
    BadInputError,
    Bool,
    Float32,
    Int8,
    Int8s,
    Int64,
    Record,
    below,
    bit,
    clear_record,
    copy_record,
    count_bits,
    each_bit,
    has_bit,
    jit,
    kernel,
    lowest_bit,
    new_records,
    nth_bit,
    scratch,
    shift_down,
    shift_up,
    shuffle,
    sort_small,
    uniform,
)
from bee_envs.engine.compiler.intrinsics import record_words, scramble, signed, wrapping_add
from bee_envs.engine.compiler.linker import Linker
from bee_envs.engine.toolkit.records import blank, dtype_of, narrow, widen

compiled = Linker("tests", {}).compile
_dice = random.Random(0)
WORDS = [0, 1, -1, -(2**63), 2**63 - 1, *(signed(_dice.getrandbits(64)) for _ in range(40))]


class Seat(Record):
    supply: Annotated[Int8s, 2, 3]
    ready: Bool


class Table(Record):
    small: Int8
    large: Int64
    share: Float32
    seats: Annotated[list[Seat], 2]


@kernel
def use_words(word, other, index):
    bits = bit(index), has_bit(word, index), count_bits(word), lowest_bit(word)
    return bits, shift_down(word, index), shift_up(word, index), wrapping_add(word, other), scramble(word)


@kernel
def list_bits(word, in_order, by_rank):
    count = 0
    for index in each_bit(word):
        in_order[count], by_rank[count] = index, nth_bit(word, count)
        count += 1
    return count


@kernel
def use_records(tables):
    copy_record(tables[1], tables[0])
    clear_record(tables[2])
    words = record_words(tables[0])
    return len(words), words[1]


@kernel
def use_scratch():
    total = 0
    for _ in range(3):  # each pass must find zeros again
        words, small, shares = scratch(5), scratch(3, np.int8), scratch(2, np.float64)
        words[4] += 2**40
        small[2] += 3
        shares[1] += 0.5
        total += words[4] + small[2] + int(2 * shares[1]) + len(words) + len(small) + len(shares)
    return total


@kernel
def draw(streams, integers, fractions, orders):
    for i in range(len(integers)):
        integers[i], fractions[i] = below(streams, 0, 7), uniform(streams, 1)
        shuffle(streams, 2, orders[i], 3)
    sort_small(orders[0], 4)


def test_word_primitives_match_their_python_bodies():
    for word, other in zip(WORDS, reversed(WORDS), strict=True):
        for index in range(64):
            assert compiled(use_words)(word, other, index) == use_words(word, other, index)
    assert use_words(-8, 9, 60)[:4] == ((2**60, True, 61, 3), 15, -(2**63), 1)


def test_bits_are_listed_in_order():
    for word in WORDS:
        expected = [index for index, digit in enumerate(f"{word % 2**64:b}"[::-1]) if digit == "1"]
        for function in (list_bits, compiled(list_bits)):
            found = np.zeros((2, 64), np.int64)
            count = function(word, *found)
            assert found[:, :count].tolist() == [expected, expected]


def test_bits_are_listed_in_order_on_a_plain_processor(tmp_path):
    """`nth_bit` has other machine code where the BMI2 instructions are missing."""
    script = f"import {__name__} as tests; tests.test_bits_are_listed_in_order()"
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=os.environ | plain, check=True)


def test_record_primitives_match_their_python_bodies():
    for function in (use_records, compiled(use_records)):
        tables = new_records(Table, 4)
        tables["large"], tables["share"] = [-5, 1, 2, 3], 0.5
        tables["seats"]["supply"][:, 1, 1, 2] = [7, 1, 2, 3]
        expected = np.concatenate([tables[:1], tables[:1], new_records(Table), tables[3:]])
        assert function(tables) == (tables.itemsize // 8, -5)
        assert (tables == expected).all()


def test_scratch_arrays_start_at_zero():
    assert compiled(use_scratch)() == use_scratch() == 3 * (2**40 + 14)


def drawn(function, count):
    results = np.zeros(count, np.int64), np.zeros(count), np.tile([9, 4, 127, 0], (count, 1))
    function(np.array([1, 2, 3]), *results)
    return results


def test_draws_are_uniform_and_the_same_without_the_compiler():
    np.testing.assert_equal(drawn(compiled(draw), 200), drawn(draw, 200))
    integers, fractions, orders = drawn(compiled(draw), 60_000)
    shuffles = Counter(map(tuple, orders[1:].tolist()))
    assert orders[0].tolist() == [0, 4, 9, 127] and {order[3] for order in shuffles} == {0}
    tallies = np.bincount(integers), np.bincount((10 * fractions).astype(int)), list(shuffles.values())
    assert [len(tally) for tally in tallies] == [7, 10, 6]
    assert min(chisquare(tally).pvalue for tally in tallies) > 0.001


@jit
def count_down(number):
    return count_down(number - 1) if number else 0


def test_recursion_is_refused_by_name():
    with pytest.raises(TypeError, match="count_down calls itself"):
        compiled(count_down)


def test_python_gets_wide_integers_and_cannot_store_too_much():
    table = blank(Table)
    table.small, table.seats[1].supply[1, 2] = 127, -128
    records = narrow(Table, table)
    assert records.dtype is dtype_of(Table) and records["seats"]["supply"][0, 1, 1, 2] == -128
    assert widen(Table, records).small + 1 == 128
    table.seats[0].supply[0, 0] = 128
    with pytest.raises(BadInputError, match="too large for the game's seats"):
        narrow(Table, table)


@pytest.mark.parametrize(
    ("fields", "message"), [({"count": int}, "sized type"), ({"size": Int8}, "numpy uses")]
)
def test_a_badly_declared_record_is_refused(fields, message):
    with pytest.raises(TypeError, match=message):
        dtype_of(type("Bad", (Record,), {"__annotations__": fields}))
