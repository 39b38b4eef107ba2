"""Rows of floats and `activate` give in jitted code what their Python bodies give; `bind` swaps functions."""

import numpy as np
import pytest

import bee_envs
from bee_envs import BadInputError
from bee_envs.engine import (
    FeatureSet,
    activate,
    add_to_row,
    bind,
    inline,
    jit,
    kernel,
    load_bytes,
    load_row,
    new_records,
    positive_places,
    row_of_bits,
    row_sqrt,
    row_sum,
    store_row,
    where_positive,
    zero_flags,
)
from bee_envs.engine.toolkit.features import features_record

GAME = bee_envs.load("connect_four")
FEATURES = FeatureSet(most_active=4)
FIRST = FEATURES.group("first", only=3)
PAIR = FEATURES.group("pair", flag=2, size=5)


@kernel
def _use_rows(source, out):
    a, b = load_row(source, 3, 64), load_row(source, 70, 64)
    store_row(out, 0, (a * b - a / b) * np.float32(0.3) + np.float32(2))
    add_to_row(out, 64, row_sqrt(where_positive(a, a)) + where_positive(a, b))
    out[128] = row_sum(a)
    return positive_places(a) ^ positive_places(load_row(source, 0, 32))


def test_rows_agree_with_numpy_to_the_last_bit():
    source = np.random.default_rng(0).normal(size=140).astype(np.float32)
    source[66] = 1  # the top bit of a word
    jitted, plain = np.ones((2, 129), np.float32)
    assert GAME.compile(_use_rows)(source, jitted) == _use_rows(source, plain) != 0
    assert jitted.tobytes() == plain.tobytes() and plain[128] == pytest.approx(source[3:67].sum(), abs=1e-4)


@kernel
def _convert(numbers, word, out):
    store_row(out, 1, load_bytes(numbers, 2, 91))
    store_row(out, 92, zero_flags(load_bytes(numbers, 0, 7)))
    store_row(out, 99, row_of_bits(word, 51))


def test_bytes_and_bits_become_rows_of_any_length_and_nothing_beside_them_is_written():
    numbers = np.random.default_rng(0).integers(-128, 128, 93).astype(np.int8)
    numbers[3] = 0
    jitted, plain = np.full((2, 151), 9, np.float32)
    GAME.compile(_convert)(numbers, -6, jitted)
    _convert(numbers, -6, plain)
    assert jitted.tolist() == plain.tolist() == [9, *numbers[2:], 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *[1] * 48, 9]


@kernel
def _activate_each(outs, sizes):
    for size in sizes:
        activate(outs[0], PAIR, (size > 0, size), size)


@pytest.mark.parametrize("function", [_activate_each, GAME.compile(_activate_each)])
def test_a_place_beyond_its_axis_is_the_last_and_too_many_features_are_noticed(function):
    outs = new_records(features_record(FEATURES.most_active, None))
    function(outs, np.array([-7, 2, 99]))
    assert outs["ids"][0, :3].tolist() == [3, 10, 12] and outs["amounts"][0, :3].tolist() == [-7, 2, 99]
    assert FEATURES.describe(12) == "pair(flag=1, size=4)" and not outs["overflowed"][0]
    function(outs, np.array([1, 1]))
    assert (outs["count"][0], outs["overflowed"][0]) == (4, True)


def test_a_group_needs_a_new_name_and_an_axis():
    with pytest.raises(BadInputError, match="two groups"):
        FEATURES.group("pair", size=2)
    with pytest.raises(BadInputError, match="need axes"):
        FEATURES.group("empty")


@inline
def _digit():
    return 1


@inline
def _other_digit():
    return 2


@jit
def _tens():
    return 10 * _digit()


@kernel
def _number():
    return _tens() + _digit()


def test_bind_replaces_at_any_depth_and_leaves_the_original():
    bound = bind(_number, "other_number", {_digit: _other_digit})
    assert [GAME.compile(each)() for each in (_number, bound)] == [_number(), bound()] == [11, 22]
