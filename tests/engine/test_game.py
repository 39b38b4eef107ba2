"""`Game` and `State`."""

import copy
import json
import pickle

import numpy as np
import pytest

import bee_envs
from bee_envs import BadInputError, IllegalActionError
from bee_envs.engine import load_settings, rest_of_box
from tests.engine.support import each_game, mid_game, play_randomly


@pytest.fixture(scope="module")
def game():
    return bee_envs.load("queenz", players=3)


@each_game
def test_every_action_id_round_trips(name):
    game = bee_envs.load(name)
    for action in range(game.num_actions):
        named = game.action_name(action)
        assert game.action_id(named) == game.action_id(f" {named.upper()} ") == action
        assert game.action_id(np.int16(action)) == action


@each_game
def test_settings_describe_the_game_in_full(name):
    game = bee_envs.load(name)
    game = game.replace(players=game.spec.players[-1])
    for same in (load_settings(json.loads(json.dumps(game.settings()))), pickle.loads(pickle.dumps(game))):
        assert same.settings() == game.settings()
        assert same.new_state(1).to_dict() == game.new_state(1).to_dict()


@pytest.mark.parametrize("name", ["Queenz", " queenz ", "queenz-v0", "queenz_v0"])
def test_a_game_is_found_however_its_name_is_typed(name):
    assert bee_envs.load(name).id == "queenz-v0"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("queens", {}, "did you mean 'queenz'"),
        ("queenz-v9", {}, "choose from: queenz-v0"),
        ("queenz", {"players": 5}, "from 2 to 4, not 5"),
        ("queenz", {"players": 2.0}, "must be an integer"),
        ("queenz", {"black_orchid": True}, "did you mean 'black_orchids'"),
        ("queenz", {"black_orchids": "no"}, "black_orchids: .*boolean"),
        ("queenz", {"head_start": [1]}, "a list of 2 numbers"),
        ("queenz", {"head_start": [0, float("nan")]}, "a list of 2 numbers"),
        ("connect_four", {"head_start": [0, 1]}, "has no points"),
    ],
)
def test_bad_options_are_refused(name, options, message):
    with pytest.raises(BadInputError, match=message):
        bee_envs.load(name, **options)


def test_replace_keeps_what_it_is_not_given():
    game = bee_envs.load("queenz", black_orchids=True, components={"hives": 4})
    other = game.replace(players=4, components={"supply_size": 7})
    assert other.options == {"players": 4, "head_start": [0] * 4, "black_orchids": True}
    assert [key for key, c in other.components.items() if c.changed] == ["supply_size", "hives"]
    assert not game.components["supply_size"].changed


def test_a_head_start_counts_at_the_end_only(game):
    plain, helped = game.new_state(3), game.replace(head_start=[0, 500.5, 0]).new_state(3)
    for action in play_randomly(plain.copy()):
        assert helped.scores.tolist() == plain.scores.tolist() and not helped.returns.any()
        plain.apply(action)
        helped.apply(action)
    assert (helped.scores - plain.scores).tolist() == [0, 500.5, 0]
    assert helped.returns.tolist() == [-0.5, 1, -0.5]
    assert np.sum(list(plain.scores_by_source.values()), axis=0).tolist() == plain.scores.tolist()


@pytest.mark.parametrize(
    ("winners", "returns"),
    [([2], [-0.5, -0.5, 1]), ([0, 2], [0.25, -0.5, 0.25]), ([0, 1, 2], [0, 0, 0])],
)
def test_tied_winners_share(game, winners, returns):
    state = game.new_state(0)
    play_randomly(state)
    state.records["winners"] = sum(1 << seat for seat in winners)
    assert state.returns.tolist() == pytest.approx(returns)


def test_seeds_repeat_and_differ(game):
    deals = [game.new_state(seed).to_dict() for seed in (7, np.uint64(7), 8, 2**64 - 1, None, None)]
    assert deals[0] == deals[1]
    assert len({json.dumps(deal["bag"]) for deal in deals}) == 5


@pytest.mark.parametrize("seed", [-1, 2**64, 1.0, "1", True])
def test_bad_seeds_are_refused(game, seed):
    with pytest.raises(BadInputError, match="a seed must be an integer"):
        game.new_state(seed)


def test_bad_actions_change_nothing(game):
    state = mid_game(game)
    before, legal = state.records.tobytes(), state.legal_actions()
    masked = np.flatnonzero(state.action_mask() == 0).tolist()
    for action in (-1, game.num_actions, 2**70, 1.5, float(legal[0]), None, True, "dance", legal, *masked):
        with pytest.raises(IllegalActionError):
            state.apply(action)
    assert state.records.tobytes() == before


def test_a_finished_game_takes_no_action(game):
    state = game.new_state(0)
    last = play_randomly(state)[-1]
    assert (state.player, state.legal_actions(), state.ending) == (0, [], state.to_dict()["ending"])
    with pytest.raises(IllegalActionError, match="the game is over"):
        state.apply(last)


@pytest.mark.parametrize(
    "duplicate",
    [bee_envs.State.copy, copy.copy, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))],
)
def test_copies_continue_identically_and_independently(game, duplicate):
    state = mid_game(game)
    before, other = state.to_dict(), duplicate(state)
    actions = play_randomly(other)
    assert state.to_dict() == before
    assert play_randomly(state) == actions and state.to_dict() == other.to_dict()


def test_arrays_are_fresh_and_typed(game):
    state = mid_game(game)
    for read, dtype in ((state.observe, np.float32), (state.action_mask, np.int8)):
        first, kept = read(), read()
        first[:] = 9
        assert first.dtype == dtype and np.array_equal(read(), kept) and kept.max() <= 1
    parts = game.split_observation(state.observe())
    assert {name: part.shape for name, part in parts.items()} == game.observation_fields
    assert np.array_equal(np.concatenate([part.ravel() for part in parts.values()]), state.observe())


def test_a_resample_keeps_what_is_known_and_forgets_the_rest(game):
    state = mid_game(game)
    other = state.resample(1, seed=0)
    assert other.to_dict(1) == state.to_dict(1) and "streams" not in state.to_dict(1)
    assert other.to_dict()["bag"] != state.to_dict()["bag"]
    assert other.resample(1, seed=5).to_dict() == state.resample(1, seed=5).to_dict()


@pytest.mark.parametrize("seat", [-1, 3, 0.0, "0"])
def test_bad_seats_are_refused(game, seat):
    state = game.new_state(0)
    for use in (state.observe, state.to_dict, state.resample, lambda seat: state.render("svg", seat)):
        with pytest.raises(BadInputError, match="a seat must be an integer from 0 to 2"):
            use(seat)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"game": "pollen"}, "not for queenz-v0"),
        ({"player": 3}, "player must be an integer from 0 to 2"),
        ({"turn": 2**31}, "turn must be"),
        ({"streams": [0]}, "a list of 4"),
        ({"points": [{}]}, "3 entries"),
        ({"points": [{"hony": 1}, {}, {}]}, "did you mean 'honey'"),
        ({"points": [{"honey": 2**31}, {}, {}]}, "points from honey"),
        ({"winners": [0]}, "without an ending"),
        ({"ending": "rain"}, "unknown ending"),
        ({"plaeyr": 0}, "did you mean 'player'"),
    ],
)
def test_the_engines_keys_of_a_position_are_checked(game, edit, message):
    with pytest.raises(BadInputError, match=message):
        game.state_from_dict(mid_game(game).to_dict() | edit)


def test_a_position_that_holds_itself_is_refused(game):
    data = mid_game(game).to_dict()
    data["bag"] = [data]
    with pytest.raises(BadInputError, match="nested"):
        game.state_from_dict(data)


def test_rest_of_box():
    assert sorted(rest_of_box("cards", "aabc", "a", None)) == ["a", "b", "c"]
    assert rest_of_box("cards", "aabc", "a", "cba") == ["c", "b", "a"]
    with pytest.raises(BadInputError, match="1 more of 'b'"):
        rest_of_box("cards", "aabc", "bb", None)
    with pytest.raises(BadInputError, match="1 of 'c' missing"):
        rest_of_box("cards", "aabc", "a", "ab")
