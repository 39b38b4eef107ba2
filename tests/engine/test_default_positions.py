"""A game without position hooks shows a seat only its observation, and reads back only what it wrote."""

import dataclasses
import json
import pickle
from typing import Annotated

import pytest

import bee_envs
from bee_envs.engine import BadInputError, Float32, Int8s, Record, blank
from bee_envs.engine.positions import defaults
from bee_envs.testing import check_game
from tests.test_check_game import SPEC

READERS = {"position": None, "check_position": None, "from_dict": None}
BARE = dataclasses.replace(SPEC, to_dict=None, **READERS)


@pytest.fixture
def state():
    state = bee_envs.load(BARE).new_state(3)
    state.apply("double")
    return state


def test_it_passes_the_checks():
    assert check_game(BARE, games=2, agents=[]) is None


def test_a_seat_sees_its_observation_and_no_record(state):
    view = state.to_dict(1)
    assert view["observation"] == {"numbers": state.observe(1).tolist()}
    assert "record" not in view and "pile" not in str(state)
    assert state.key(1) == state.resample(1, 5).key(1)
    assert state.key() != state.resample(1, 5).key()


def test_a_whole_position_is_read_back(state):
    position = json.loads(json.dumps(state.to_dict()))
    assert position["record"]["doubled"] == [1, 0]
    assert state.game.state_from_dict(position).records.tobytes() == state.records.tobytes()


@pytest.mark.parametrize(
    "edit",
    [
        lambda position: position["record"].update(left=100),
        lambda position: position.update(player=0),
        lambda position: position.pop("record"),
    ],
)
def test_an_edited_position_is_refused(state, edit):
    position = state.to_dict()
    edit(position)
    with pytest.raises(BadInputError, match=r"it was edited.*check_position and from_dict"):
        state.game.state_from_dict(position)


def test_a_view_and_other_options_are_refused(state):
    for game, position in (
        (state.game, state.to_dict(0)),
        (state.game.replace(fault="endless"), state.to_dict()),
    ):
        with pytest.raises(BadInputError, match="only a seat's view, or is for other options"):
            game.state_from_dict(position)


def test_readers_come_together():
    with pytest.raises(BadInputError, match="position, check_position and from_dict together"):
        bee_envs.load(dataclasses.replace(SPEC, check_position=None))


def test_nested_records_survive():
    class Card(Record):
        marks: Annotated[Int8s, 2, 2]
        worth: Float32

    class Table(Record):
        top: Card
        rows: Annotated[list[Card], 2, 3]

    table, copy = blank(Table), blank(Table)
    table.top.worth = 0.1
    table.rows[1, 2].marks[0, 1] = 7
    defaults._fill(copy, json.loads(json.dumps(defaults._as_data(table))))
    assert pickle.dumps(copy) == pickle.dumps(table) != pickle.dumps(blank(Table))
