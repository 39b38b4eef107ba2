"""Planes come through every interface alike, and a game that declares them wrongly is stopped."""

import dataclasses
import pickle

import connect_four
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import bee_envs
from bee_envs import BadInputError
from bee_envs.engine import Relabelling, VectorPart
from bee_envs.testing import ConformanceError, check_game
from tests.adapters.tables import one_seat, table, vector

some_games = pytest.mark.parametrize("name", ["connect_four", "pollen"])


def planes_of(state, seat=None):
    return state.observe(seat, "planes").tolist()


@some_games
def test_a_batch_gives_its_states_planes(name):
    batch = table(name).batch(3, seed=0, observation="planes", threads=2)
    for _ in range(30):
        batch.step(batch.masks.argmax(axis=1))
        assert batch.observations.tolist() == [planes_of(batch.state(slot)) for slot in range(3)]
    batch.copy_slots(0, 2)
    copy = pickle.loads(pickle.dumps(batch))
    assert copy.observations.dtype == np.uint8 and copy.observations[2].tolist() == planes_of(batch.state(0))
    others = batch.observe(1, where=[1])
    assert others[1].tolist() == planes_of(batch.state(1), 1) and not others[[0, 2]].any()


@some_games
def test_the_environments_give_their_states_planes_and_pass_the_checkers(name):
    game = table(name)
    turns, single = bee_envs.env(game, observation="planes"), one_seat(game, observation="planes")
    api_test(turns, num_cycles=30)
    check_env(single, skip_render_check=True)
    turns.reset(seed=1)
    assert turns.state().tolist() == planes_of(game.new_state(1), 0) + planes_of(game.new_state(1), 1)
    assert turns.state() in turns.state_space
    assert single.reset(seed=1)[0].tolist() == planes_of(single.game_state())
    slots = vector(game, 2, observation="planes")
    observations = slots.reset(seed=1)[0]
    assert observations in slots.observation_space
    assert observations[1].tolist() == planes_of(slots.game_state(1))


def test_openspiel_has_them_as_its_tensor():
    pyspiel = pytest.importorskip("pyspiel")
    game = pyspiel.load_game(str(bee_envs.adapters.openspiel.load("connect_four", observation="planes")))
    state = table("connect_four").new_state(0)
    state.apply(3)
    assert game.state_at(state).observation_tensor(1) == planes_of(state)
    assert game.make_py_observer().dict["planes"].shape == (2, 6, 7)


def test_stable_baselines_has_them_and_a_tensor_can_be_split():
    torch = pytest.importorskip("torch")
    import bee_training

    env = bee_training.make_vec_env("connect_four", 2, observation="planes", seed=0)
    rows = env.reset()
    assert rows[1] in env.observation_space and rows[1].tolist() == planes_of(env.game_state(1))
    planes, numbers = env.game.planes.split(torch.as_tensor(rows))
    assert (planes.shape, numbers.shape, planes.dtype) == ((2, 2, 6, 7), (2, 2), torch.uint8)


def test_a_row_of_another_form_is_refused():
    game = table("pollen")
    with pytest.raises(BadInputError, match=f"rows of {game.planes.size} bytes"):
        game.planes.split(np.zeros(game.observation_size))
    with pytest.raises(BadInputError, match=f"a row of {game.planes.vector_size} bytes"):
        game.planes.split_vector(np.zeros(game.planes.size))


def test_a_game_without_planes_says_so():
    game = bee_envs.load(dataclasses.replace(connect_four.SPEC, plane_layout=None, write_planes=None))
    for make in (
        lambda **form: game.batch(1, **form),
        lambda **form: bee_envs.env(game, **form),
        game.new_state(0).observe,
    ):
        with pytest.raises(BadInputError, match="connect_four has no planes"):
            make(observation="planes")
    with pytest.raises(BadInputError, match="both write_planes and plane_layout"):
        bee_envs.load(dataclasses.replace(connect_four.SPEC, write_planes=None))


def test_the_other_forms_neither_lay_out_planes_nor_compile_them():
    def refuse(*arguments):
        raise NotImplementedError

    game = bee_envs.load(dataclasses.replace(connect_four.SPEC, plane_layout=refuse, write_planes=refuse))
    assert game.batch(1, seed=0).observations[0].tolist() == game.new_state(0).observe().tolist()
    with pytest.raises(NotImplementedError):
        game.batch(1, observation="planes")


def with_layout(**changes):
    def plane_layout(config, at):
        return dataclasses.replace(connect_four.plane_layout(config, at), **changes)

    return dataclasses.replace(connect_four.SPEC, plane_layout=plane_layout)


def write_twos(view, rules, planes):
    planes[1] = 2


@pytest.mark.parametrize(
    ("spec", "error", "message"),
    [
        (with_layout(planes=["own disc"]), ConformanceError, "write_planes goes out of bounds"),
        (
            dataclasses.replace(connect_four.SPEC, write_planes=write_twos),
            ConformanceError,
            r"\['rival disc'\] hold more",
        ),
        (
            with_layout(symmetries=lambda: [Relabelling("half", actions={0: 6, 6: 0})]),
            ConformanceError,
            "parts the actions",
        ),
        (
            with_layout(symmetries=lambda: [Relabelling("lossy", actions={0: 6})]),
            BadInputError,
            "no permutation of the actions",
        ),
        (with_layout(action_cells={0: (6, 0)}), BadInputError, "outside the planes"),
        (
            with_layout(vector={"far": VectorPart.scaled(np.array([86]))}),
            BadInputError,
            "outside the flat observation",
        ),
        (with_layout(planes=["disc", "disc"]), BadInputError, "the same name"),
    ],
)
def test_a_fault_is_caught(spec, error, message):
    with pytest.raises(error, match=message):
        check_game(spec, games=1, agents=[])
