"""Positions and pickles from each release open whole, and play on as they did."""

import pickle

import pytest

import bee_envs
from bee_envs.engine import load_settings
from tests.release.releases import RELEASES, each_released_game, recorded

pytestmark = pytest.mark.filterwarnings("error")


def check_it_plays_on(state, story):
    """A later release may add keys to a position, and options and components to a game."""
    position, settings = state.to_dict(), state.game.settings()
    assert {key: position[key] for key in story["position"]} == story["position"]
    for part in ("options", "components"):
        assert story["settings"][part].items() <= settings[part].items()
    assert state.legal_names() == story["legal"]
    for move in story["moves"]:
        state.apply(move)
    assert state.is_over
    assert (state.scores.tolist(), state.returns.tolist()) == (story["scores"], story["returns"])


@each_released_game
def test_a_position_plays_on_with_its_own_box(release, game_id):
    story = recorded(release, game_id)
    for game in (bee_envs.load(game_id), load_settings(story["settings"])):
        check_it_plays_on(game.state_from_dict(story["position"]), story)


@each_released_game
def test_a_pickled_state_plays_on_and_pickles_again(release, game_id):
    state = pickle.loads((release / f"{game_id}.pickle").read_bytes())
    for same in (pickle.loads(pickle.dumps(state)), state):
        check_it_plays_on(same, recorded(release, f"{game_id}.pickle"))


def test_queenz_has_the_real_bees_and_knows_that_the_first_release_had_not():
    own = bee_envs.load("queenz").components["orchids_per_colour"]
    assert (own.value, own.provenance, own.changed) == ([19, 2, 3, 1], "reported", False)
    pickled = pickle.loads((RELEASES[0] / "queenz-v0.pickle").read_bytes())
    first = pickled.game.components["orchids_per_colour"]
    assert (first.value, first.provenance, first.changed) == ([18, 3, 2, 2], "assumed", True)


def test_a_position_that_fits_only_another_edition_is_played_with_that():
    game, old = bee_envs.load("queenz"), recorded(RELEASES[0], "queenz-v0")["position"]
    typed = {key: value for key, value in old.items() if key not in ("game", "version")}
    with pytest.warns(UserWarning, match="played with edition 1 of the components, since orchids"):
        assert game.state_from_dict(typed).game is game.at_edition(1)
    unmarked = {key: value for key, value in game.new_state(0).to_dict().items() if key != "edition"}
    assert game.state_from_dict(unmarked).game is game
    with pytest.raises(bee_envs.BadInputError, match="orchids"):
        game.state_from_dict(old | {"edition": 2})
