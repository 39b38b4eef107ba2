"""Corrections of a game's own components, on a copy of Pollen whose box has been corrected twice."""

import dataclasses
import pickle
import shutil

import pytest

import bee_envs
from bee_envs import BadInputError
from bee_envs.engine.registry import find_spec
from tests.engine.support import mid_game

EARLIER = """
[1.objective_points]
value = 7
provenance = "assumed"
note = "A first guess."

[2.objective_points]
value = 8
provenance = "reported"
"""


def corrected(folder, earlier):
    spec = find_spec("pollen")
    own = shutil.copy(spec.components_file, folder / "box.toml")
    (folder / "box.earlier.toml").write_text(earlier)
    return dataclasses.replace(spec, components_file=own)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return bee_envs.load(corrected(tmp_path_factory.mktemp("box"), EARLIER))


def points(game):
    return game.config.components.objective_points


def test_each_edition_has_its_own_values_and_provenance(game):
    editions = [game.at_edition(number) for number in (1, 2, 3)]
    assert [points(edition) for edition in editions] == [7, 8, points(bee_envs.load("pollen"))]
    assert [edition.components.edition for edition in editions] == [1, 2, 3]
    assert editions[2] is game
    first = editions[0].components["objective_points"]
    assert (first.provenance, first.note, first.changed) == ("assumed", "A first guess.", True)
    with pytest.raises(BadInputError, match="edition of pollen's components"):
        game.at_edition(4)


@pytest.mark.parametrize("edition", [1, 2, 3])
def test_a_position_plays_on_with_its_own_edition_though_no_invariant_tells_them_apart(game, edition):
    state = mid_game(game.at_edition(edition))
    read = game.state_from_dict(state.to_dict())
    assert read.game.settings() == state.game.settings()
    assert read.to_dict() == state.to_dict()
    assert state.to_dict().get("edition") == (edition if edition > 1 else None)


def test_a_typed_position_has_todays_values_and_a_later_edition_is_refused(game):
    position = mid_game(game).to_dict()
    typed = {key: value for key, value in position.items() if key not in ("game", "version", "edition")}
    assert game.state_from_dict(typed).game is game
    for edition in (4, 0, "1", [1], True):
        with pytest.raises(BadInputError, match="edition of pollen's components"):
            game.state_from_dict(position | {"edition": edition})


def test_a_chosen_value_is_never_replaced(game):
    stored = game.at_edition(1)
    for value in (5, points(game)):
        mine = game.replace(components={"objective_points": value}).replace(head_start=[0, 1])
        assert mine.at_edition(1) is mine
        assert mine.as_stored(stored.components.data) is mine


def test_stored_settings_give_back_earlier_defaults_and_nothing_else(game):
    for edition in (1, 2, 3):
        stored = game.at_edition(edition).settings()
        assert game.as_stored(stored["components"]).settings() == stored
        assert game.components.matches(stored["components"])
        assert game.at_edition(1).components.matches(stored["components"])
    for other in (game.replace(components={"objective_points": 5}).components.data, {}, None):
        assert game.as_stored(other) is game
        assert not game.components.matches(other)


def test_a_label_left_in_place_from_an_earlier_file_claims_nothing(game):
    table = {"value": 5, "provenance": "assumed", "corrected": True}
    mine = game.replace(components={"objective_points": table})
    assert mine.components["objective_points"].provenance == "printed"


@pytest.mark.parametrize(
    ("earlier", "message"),
    [("[2.objective_points]\nvalue = 1", "numbered from 1"), ("[1.pionts]\nvalue = 1", "called pionts")],
)
def test_a_wrong_file_of_earlier_values_is_refused(tmp_path, earlier, message):
    with pytest.raises(BadInputError, match=message):
        bee_envs.load(corrected(tmp_path, earlier))


class PlainUnpickler(pickle.Unpickler):
    """Refuses every class, and all functions but the two that rebuild a game and a state."""

    def find_class(self, module, name):
        assert (module, name) in {(f"bee_envs.engine.{part}", "_unpickle") for part in ("game", "state")}
        return super().find_class(module, name)


def test_a_state_pickles_as_plain_data_with_a_version(tmp_path):
    state = mid_game(
        bee_envs.load("pollen", components={"objective_points": {"value": 5, "corrected": True}})
    )
    (tmp_path / "states").write_bytes(pickle.dumps([state, state.copy()]))
    with (tmp_path / "states").open("rb") as file:
        first, second = PlainUnpickler(file).load()
    assert first.to_dict() == state.to_dict()
    assert first.game.components == state.game.components
    assert first.game is second.game
    for thing in (state, state.game):
        rebuild, (version, *data) = thing.__reduce__()
        with pytest.raises(BadInputError, match="this pickle has format 2, but this release reads format 1"):
            rebuild(version + 1, *data)
