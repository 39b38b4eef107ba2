import json

import pytest

import bee_envs
from tests.app.test_cli import bee, refusal
from tests.engine.support import each_game


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mine.toml"


def entries(capsys, *arguments):
    return json.loads(bee(capsys, "components", *arguments, "--json")[1])["components"]


@each_game
def test_the_printed_file_loads_back_to_the_same_game(capsys, file, name):
    file.write_text(bee(capsys, "components", name)[1], encoding="utf-8")
    own, loaded = bee_envs.load(name), bee_envs.load(name, components=file)
    assert loaded.components == own.components and loaded.rules.tobytes() == own.rules.tobytes()
    assert bee(capsys, "components", name, "--check", file)[1].endswith("Values changed: 0\n")


def test_a_value_edited_in_the_printed_file_is_assumed_until_its_owner_says_otherwise(capsys, file):
    text = bee(capsys, "components", "queenz")[1]
    file.write_text(text.replace("[hives]\nvalue = 3", "[hives]\nvalue = 4"))
    output = bee(capsys, "components", "queenz", "--check", file)[1]
    assert "hives = 4 (assumed)" in output and "corrected = true" in output
    file.write_text(text.replace("[hives]\nvalue = 3", "[hives]\nvalue = 4\ncorrected = true"))
    assert bee(capsys, "components", "queenz", "--check", file)[1].endswith("hives = 4 (printed)\n")


def test_set_overrides_the_file_and_is_written_out(capsys, file):
    file.write_text('hives = 4\n[supply_size]\nvalue = 7\ncorrected = true\nnote = "Counted."')
    arguments = ["queenz", "--components", file, "--set", "Hives = 5", "--set", "diversity-points=4,3,2,1"]
    found = entries(capsys, *arguments)
    assert found["supply_size"] == {"value": 7, "provenance": "printed", "note": "Counted.", "changed": True}
    assert (found["hives"]["value"], found["hives"]["provenance"]) == (5, "assumed")
    assert found["diversity_points"]["value"] == [4, 3, 2, 1]
    file.write_text(bee(capsys, "components", *arguments)[1], encoding="utf-8")
    assert entries(capsys, "queenz", "--components", file) == found


def test_set_reaches_nested_values(capsys):
    assert entries(capsys, "radioactive_bees", "--set", "board.radius=4")["board.radius"]["value"] == 4


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("hives", "OPTION=VALUE"),
        ("hivs=4", "did you mean 'hives'"),
        ("hives=9", "--set: hives: input should be less than or equal to 5"),
        ("hives=", "--set: hives: input should be a valid integer"),
        ("black_orchids=maybe", "black_orchids: input should be a valid boolean"),
    ],
)
def test_a_bad_setting_is_refused(capsys, setting, cause):
    assert cause in refusal(capsys, "components", "queenz", "--set", setting)


def test_check_names_the_file_the_key_and_the_limit(capsys, file):
    assert f"cannot read {file}" in refusal(capsys, "components", "queenz", "--check", file)
    file.write_text("hives = 6")
    line = refusal(capsys, "components", "queenz", "--check", file)
    assert line == f"bee: {file}, line 1: hives: input should be less than or equal to 5, but it is 6"


def test_check_uses_the_player_count(capsys, file):
    file.write_text("field_copies = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]")
    assert bee(capsys, "components", "queenz", "--check", file)[0] == 0
    line = refusal(capsys, "components", "queenz", "--check", file, "--players", 4)
    assert f"{file}, line 1: field_copies must give at least 20" in line
