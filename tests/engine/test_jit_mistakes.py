"""The usual mistakes in jitted code get a few lines that give the place and name the rule."""

import pickle
import random

import numba
import numpy as np
import pytest

from bee_envs.engine import BadInputError, Int8, Record, jit, kernel, new_records, scratch
from bee_envs.engine.compiler import linker, standard
from bee_envs.placement import find_placements

COSTS = [1, 2]


class Purse(Record):
    coins: Int8


def unmarked(coins):
    return coins + 1


@jit
def list_literal(purse):
    steps = [1, 2, 3]
    return steps[purse.coins]


@jit
def comprehension(purse):
    return len([step for step in range(purse.coins) if step])


@jit
def missing_mark(purse):
    return unmarked(purse.coins)


@jit
def python_search(purse):
    return len(find_placements(((0, 0),), ((0, purse.coins),)))


@jit
def new_array(purse):
    return np.zeros(3)[purse.coins]


@jit
def global_list(purse):
    return COSTS[purse.coins]


@jit
def own_dice(purse):
    return random.choice((1, purse.coins))


@jit
def misspelt_field(purse):
    return purse.cions


@jit
def varying_scratch(purse):
    return scratch(purse.coins)[0]


@jit
def wrong_type(purse):
    return purse.coins + "one"


MISTAKES = {
    list_literal: "It makes a list, but jitted code cannot allocate",
    comprehension: "It makes a list",
    missing_mark: "It calls unmarked, which is not marked. Put @jit above",
    python_search: "It calls find_placements, which only plain Python can run. Call find_anchors",
    new_array: "It calls np.zeros, but jitted code cannot allocate",
    global_list: "COSTS is a list",
    own_dice: "It uses random. Draw from state.streams",
    misspelt_field: "no field called cions",
    varying_scratch: "The length of a scratch array must be",
    wrong_type: r"Numba says: No implementation .* add\(int8, Literal\[str\]\(one\)\)$",
}


def failure_of(mistake):
    """The mistake lies two calls below the kernel."""
    between = jit(lambda purse: mistake(purse))
    run = linker.Linker("mistakes", {}).compile(kernel(lambda purses: between(purses[0])))
    with pytest.raises(BadInputError) as caught:
        run(new_records(Purse))
    return caught


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.__name__)
def test_a_mistake_is_named_in_three_lines(mistake):
    caught = failure_of(mistake)
    place, source, _ = str(caught.value).splitlines()
    line = mistake.__code__.co_firstlineno + 2
    assert place == f"{__file__}, line {line}: {mistake.__name__} cannot be compiled."
    assert "purse" in source or "[1, 2, 3]" in source
    caught.match(MISTAKES[mistake])
    assert caught.value.__context__ is None and len(str(caught.value)) < 500


def test_it_is_named_without_the_shortcuts_too(monkeypatch):
    monkeypatch.setattr(linker, "backend", standard)
    failure_of(missing_mark).match(MISTAKES[missing_mark])


def test_a_worker_can_send_the_error_back():
    error = failure_of(missing_mark).value
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_numbas_own_error_can_be_asked_for(monkeypatch):
    monkeypatch.setattr(numba.config, "FULL_TRACEBACKS", 1)
    with pytest.raises(numba.TypingError, match="Untyped global name 'unmarked'"):
        linker.Linker("mistakes", {}).compile(kernel(lambda coins: unmarked(coins)))(1)
