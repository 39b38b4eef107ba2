import ast
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import bee_envs
from bee_envs import BadInputError, drawing, engine

SOURCE = Path(__file__).parents[2] / "examples" / "connect_four" / "connect_four.py"
EMPTY = "......."


@pytest.fixture(scope="module")
def game():
    return bee_envs.load("connect_four")


def test_agrees_with_openspiel_move_for_move(game):
    peer = pytest.importorskip("pyspiel").load_game("connect_four")
    dice, results = random.Random(0), Counter()
    for number in range(10_000):
        ours, theirs = game.new_state(number), peer.new_initial_state()
        while not theirs.is_terminal():
            legal = theirs.legal_actions()
            assert (ours.is_over, ours.player, ours.legal_actions()) == (
                False,
                theirs.current_player(),
                legal,
            )
            column = dice.choice(legal)
            ours.apply(column)
            theirs.apply_action(column)
        assert ours.is_over
        assert ours.returns.tolist() == theirs.returns()
        assert ours.to_dict()["board"] == str(theirs).split()
        results[theirs.returns()[0]] += 1
    assert set(results) == {-1, 0, 1}  # draws were compared too


def test_each_seat_sees_its_own_discs_first(game):
    state = game.new_state(0)
    for column in (3, 3, 6):
        state.apply(column)
    first, second = (game.split_observation(state.observe(seat)) for seat in (0, 1))
    assert np.argwhere(first["discs"]).tolist() == [[0, 3, 0], [0, 6, 0], [1, 3, 1]]
    assert np.array_equal(second["discs"], first["discs"][::-1])
    assert (first["seat"].tolist(), second["seat"].tolist()) == ([1, 0], [0, 1])


def test_a_typed_position_plays_on(game):
    state = game.state_from_dict({"player": 0, "board": [EMPTY] * 4 + ["ooo....", "xxx...."]})
    state.apply("column 3")
    assert (state.ending, state.returns.tolist()) == ("four_in_a_row", [1, -1])
    assert game.state_from_dict(state.to_dict()).to_dict() == state.to_dict()


@pytest.mark.parametrize(
    ("player", "bottom_rows", "message"),
    [
        (0, ["x", EMPTY], "6 rows of 7"),
        (1, ["x......", EMPTY], "above an empty cell"),
        (1, [EMPTY, "xx....."], "as many discs"),
        (0, [EMPTY, "x......"], "player must be 1"),
        (1, ["ooo....", "xxxx..."], "ending and winners"),
        (0, ["ooo....", "xxxx..o"], "moved last"),
    ],
)
def test_impossible_positions_are_refused(game, player, bottom_rows, message):
    with pytest.raises(BadInputError, match=message):
        game.state_from_dict({"player": player, "board": [EMPTY] * 4 + bottom_rows})


def test_the_picture_offers_the_open_columns(game):
    state = game.new_state(0)
    for _ in range(6):
        state.apply(2)
    picture = state.render("svg")
    assert [column for column in range(7) if f'data-actions="{column}"' in picture] == [0, 1, 3, 4, 5, 6]


def test_uses_public_names_only():
    public = {module.__name__: set(module.__all__) for module in (engine, drawing)}
    imports = [node for node in ast.walk(ast.parse(SOURCE.read_text())) if isinstance(node, ast.ImportFrom)]
    ours = {node.module: {name.name for name in node.names} for node in imports if node.module != "typing"}
    assert ours.keys() == public.keys()
    assert all(ours[module] <= public[module] for module in ours)
