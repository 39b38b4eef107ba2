"""`bee components --check`: every mistake at once, the counts, the warnings and the picture."""

import json
from xml.etree import ElementTree

import pytest

import bee_envs
from tests.app.test_cli import bee, refusal

GAMES = ("petrichor", "planet_bee", "pollen", "queenz", "radioactive_bees")
HOLLOW = '["o o o o", "o o o o o", "o o o o o o", "o o o x o o o", "o o o o o o", "o o o o o", "x o o o"]'


@pytest.fixture
def check(capsys, tmp_path):
    def check_text(name, text, *arguments):
        path = tmp_path / "mine.toml"
        path.write_text(text, encoding="utf-8")
        status, output, errors = bee(capsys, "components", name, "--check", path, "--json", *arguments)
        review = json.loads(output)
        assert status == 2 * bool(review["mistakes"])
        assert errors.count(f"bee: {tmp_path}") + errors.count("bee: --set") == len(review["mistakes"])
        return review

    return check_text


def own_file(name, *edits):
    """The game's own file with each (old, new) edit, and the line of each."""
    text, lines = bee_envs.load(name).components.to_toml(), []
    for old, new in edits:
        lines.append(text.count("\n", 0, text.index(old) + len(old)) + 1)
        text = text.replace(old, new, 1)
    return text, lines


def assert_remarks(remarks, *expected):
    """Each is expected as its line, its piece and a part of its message."""
    assert [(remark["line"], remark["piece"]) for remark in remarks] == [each[:2] for each in expected], (
        remarks
    )
    for remark, (*_, part) in zip(remarks, expected, strict=True):
        assert part in remark["message"]


def test_mistakes_of_every_kind_are_reported_at_once_and_nothing_else(check):
    planted = [
        ('"l   d   d   d   d   l"', '"l   d   d   d   l"', "row 2", "needs 6 marks, not 5"),
        ('"lo  l   l   l   lw"', '"lo  l   q   l   lw"', "row 1", "unknown mark 'q'"),
        ('"tree", "tree"', '"tre", "tre"', "'single' tile 'tre'", "did you mean 'tree'"),
        ('"red", "red"', '"red" "red"', None, "a comma is missing before"),
        ('"wheat fence"', '"wheat"', "'domino' tile 'wheat'", "needs 2 words, not 1"),
        ("[[0, 0], [1, 0], [0, 1]]", "[[0, 0], [3, 0], [0, 1]]", "the cells of 'triangle'", "joined"),
        ('"fence fence tree"', '"fence fense tree"', "'triangle' tile 'fence fense tree'", "'fense'"),
        ('"wheat log purple"', '"wheat log purple', None, "not valid TOML"),
        ('"fence purple wheat", "log puddle birdhouse", "tree log fence"', "7", "'line' tile 7", "string"),
        ('["angle", "single"]', '["angel", "single"]', "Development tile 3", "did you mean 'angle'"),
        ("[0, 1, 1, 2, 2, 3]", "[0, 1, 1, 2, 2]", None, "needs 6 numbers"),
        ('14\nprovenance = "assumed"', '14\nprovenance = "guessed"', None, "unknown provenance"),
        ('value = "both"', "value = both", None, "not valid TOML"),
        ("[springs]", "[sprigs]", None, "did you mean 'springs'"),
        ("[-2, 3, 8, 14, 21]", "[-2, 3, 8.5, 14, 21]", "card 3", "but it is 8.5"),
        ("[-2, 1, 4, 6, 10, 15]", "[-2, 1, 4, 6, 10, 15", None, "is not closed"),
    ]
    text, lines = own_file("planet_bee", *(each[:2] for each in planted))
    expected = [(line, *each[2:]) for line, each in zip(lines, planted, strict=True)]
    assert_remarks(check("planet_bee", text)["mistakes"], *expected)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "queenz",
            "hives 4\nsupply size 7\nHives = 9\nhives = 2\n"
            "field_copies = [2, 2, 2, 7,\n  2, 2, 2, 2\n  2, 2, 2, -1]\norchids_per_colour = [1, 0, 0, 0]",
            [
                (1, None, "not valid TOML"),
                (2, None, "not valid TOML"),
                (3, None, "given twice"),
                (3, None, "equal to 5"),
                (5, "field n", "but it is 7"),
                (6, None, "a comma is missing at the end"),
                (7, "field z", "but it is -1"),
                (8, None, "gives 5 orchids"),
            ],
        ),
        ("queenz", '# Mine\ngame = "pollen"\nhand_size = 9', [(2, None, "not for queenz")]),
        (
            "queenz",
            '[hives]\nnote = """Two\nlines"""\nvalue = 6\n[hives]\nvalue = 1\n[supply_size\nvalue = 7',
            [(4, None, "equal to 5"), (5, None, "twice"), (7, None, "not valid TOML")],
        ),
        (
            "pollen",
            "hand_size = 0\nobjectives = [\n[0, 1, 2],\n[2, 1, 0],\n[0, 1, 2],\n]",
            [(1, None, "equal to 1"), (4, "objective card 2", "rising"), (5, "objective card 3", "alike")],
        ),
        (
            "petrichor",
            "crops.corn.drops = 0\n"
            '[fields.two]\nshape = ["##.#", "##.#"]\nbee = [0, 2]\n[solo]\ndeck = ["sin"]',
            [
                (1, None, "equal to 1"),
                (3, None, "connected"),
                (4, None, "on a tile"),
                (6, "the card 'sin'", "sun"),
            ],
        ),
        (
            "radioactive_bees",
            'round_cap = 0\n[board]\ncells = [\n"o o",\n"o o",\n"o 0",\n]\n[deals]\ntwo_colours = [3, -6, 9]',
            [(1, None, "1"), (5, "row 2", "3 marks"), (6, "row 3", "mark '0'"), (9, "angles", "-6")],
        ),
        ("planet_bee", '\ndevelopment_tiles = [["single"]]', [(2, None, "slot_costs needs 1")]),
        (
            "planet_bee",
            'shapes = [\n{ name = "one",\n cells = [[0, 0]],\n tiles = ["log"] },\n]\n'
            'development_tiles = [["one"]]\nslot_costs = [-1]',
            [(2, None, "not valid TOML"), (7, "slot 1", "-1")],
        ),
    ],
    ids=range(8),
)
def test_each_mistake_has_its_line_and_its_piece(check, name, text, expected):
    assert_remarks(check(name, text)["mistakes"], *expected)


def test_a_mistake_in_a_setting_is_not_blamed_on_the_file(check):
    mistakes = check("queenz", "hives = 4\nsupply_size = 1", "--set", "hives=9")["mistakes"]
    assert {(each["key"], each["file"] == "--set", each["line"]) for each in mistakes} == {
        ("hives", True, None),
        ("supply_size", False, 2),
    }


def test_options_that_clash_are_a_mistake(check):
    (mistake,) = check("petrichor", "drops = 19", "--players", 1, "--set", "rounds=6")["mistakes"]
    assert mistake["message"] == "solo is played over 4 rounds"


@pytest.mark.parametrize("name", GAMES)
def test_our_own_boxes_have_the_real_totals_and_no_warning(check, name):
    review = check(name, own_file(name)[0])
    assert review["counts"] and not review["warnings"]
    assert [count for count in review["counts"] if count["found"] != count["total"]] == []


def test_a_missing_tile_is_noticed(capsys, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(own_file("planet_bee", ('"wheat fence", ', ""))[0], encoding="utf-8")
    status, output, _ = bee(capsys, "components", "planet_bee", "--check", path, "--players", 2)
    assert status == 0 and "Ecosystem tiles 111 112 printed differs" in " ".join(output.split())
    (warning,) = [line for line in output.splitlines() if line.startswith("Warning")]
    assert warning.endswith("shapes: Ecosystem tiles: there are 111, but the printed total is 112")


def test_a_shape_that_is_never_dealt_is_a_warning(check):
    text, lines = own_file("planet_bee", ('name = "line"', 'name = "line"'), ('["line", ', '["angle", '))
    assert_remarks(check("planet_bee", text)["warnings"], (lines[0], "the shape 'line'", "never dealt"))


def test_a_player_count_that_the_box_cannot_serve_is_a_warning(check):
    assert_remarks(
        check("queenz", "field_copies = [1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]")["warnings"],
        (1, None, "there are 11, but the printed total is 24"),
        (1, "field i", "never dealt"),
        (1, None, "cannot be played with 3 players"),
        (1, None, "cannot be played with 4 players"),
    )


@pytest.mark.parametrize(
    ("name", "text", "warning"),
    [
        ("planet_bee", "starting_water = 0\nslot_costs = [99, 99, 99, 99, 99, 99]", "stick"),
        ("planet_bee", 'dome.two_or_three_players = ["l l", "l d l", "l l"]', "stick at once"),
        ("radioactive_bees", 'board.cells = ["o o", "x o x", "x o"]', "stick"),
    ],
)
def test_a_box_in_which_games_stick_is_a_warning(check, name, text, warning):
    messages = [each["message"] for each in check(name, text, "--players", 2)["warnings"]]
    assert f"with 2 players, games {warning}" in messages[-1]


def test_a_drawn_board_is_the_board_of_its_cells_and_is_no_warning(check):
    drawn = bee_envs.load("radioactive_bees", components={"board.cells": json.loads(HOLLOW)})
    span = range(-3, 4)
    cells = [[q, r] for q in span for r in span if abs(q + r) <= 3 and (q, r) not in ((0, 0), (-3, 3))]
    assert (
        drawn.rules.tobytes()
        == bee_envs.load("radioactive_bees", components={"board.cells": cells}).rules.tobytes()
    )
    assert bee_envs.engine.load_settings(drawn.settings()).rules.tobytes() == drawn.rules.tobytes()
    assert check("radioactive_bees", f"board.cells = {HOLLOW}")["warnings"] == []


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(["x x", "x x x", "x x"], "has no cell"), (["o", "o"], "odd number"), (["o", [0, 0]], "not both")],
)
def test_a_bad_drawing_is_refused(rows, cause):
    with pytest.raises(bee_envs.BadInputError, match=cause):
        bee_envs.load("radioactive_bees", components={"board.cells": rows})


def texts_of_picture(capsys, path, *arguments):
    assert bee(capsys, "components", *arguments, "--picture", path)[0] == 0
    return [element.text or "" for element in ElementTree.parse(path).iter() if element.tag.endswith("text")]


@pytest.mark.parametrize(
    ("name", "pieces"),
    [
        ("planet_bee", 112 + 30 + 21 + 5),
        ("pollen", 2 * 17),
        ("queenz", 24 + 125 + 3 + 3 + 5),
        ("radioactive_bees", 57 + 4),
        ("petrichor", 16 + 4 + 2 + 40 + 11 + 20 + 12 + 12 + 24 + 6 + 3),
    ],
)
def test_the_picture_counts_every_piece(capsys, tmp_path, name, pieces):
    texts = texts_of_picture(capsys, tmp_path / "box.svg", name)
    assert sum(int(text[1:]) for text in texts if text.startswith("×")) == pieces


def test_the_picture_shows_the_checked_file_and_its_names_stay_text(capsys, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('flowers = ["<b>&", "b", "c", "d", "e"]')
    assert "<b>&, b, c" in texts_of_picture(capsys, tmp_path / "box.svg", "pollen", "--check", path)


def test_a_picture_that_cannot_be_made_is_refused(capsys, tmp_path):
    assert ".svg or .png" in refusal(capsys, "components", "pollen", "--picture", tmp_path / "box.toml")
    assert "no picture" in refusal(capsys, "components", "connect_four", "--picture", tmp_path / "box.svg")
    assert list(tmp_path.iterdir()) == []
