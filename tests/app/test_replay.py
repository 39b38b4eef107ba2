import json
import re

import pytest
from PIL import Image

import bee_envs
from tests.app.test_cli import bee, refusal


@pytest.fixture
def file(tmp_path):
    game, path = bee_envs.load("connect_four"), tmp_path / "game.json"
    bee_envs.Replay.record(game, 5, [0, 1, 0, 1, 0, 1, 0], ["[red]José", "\x1b[2Jb"]).save(path)
    return path


def edit(file, old, new):
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode(), 1))


def test_prints_the_moves_the_board_and_the_result(capsys, file):
    status, output, _ = bee(capsys, "replay", file)
    assert status == 0 and output.startswith("connect_four-v0, seed 5")
    assert output.count("column") == 7 and "x o . . . . ." in output
    assert "[red]José" in output and "\x1b" not in output  # names stay text
    assert output.endswith("The replay is valid: 7 moves, ending: four_in_a_row.\n")


def test_tells_every_event_or_those_of_one_seat(capsys, tmp_path):
    game, path = bee_envs.load("pollen"), tmp_path / "game.json"
    move = next(name for name in game.new_state(0).legal_names() if "face down" in name)
    bee_envs.Replay.record(game, 0, [move]).save(path)
    assert re.search(r"1  Player 0 places a bee \d face down", bee(capsys, "replay", path)[1])
    assert "1  Player 0 places a card face down" in bee(capsys, "replay", path, "--seat", 1)[1]
    document = json.loads(bee(capsys, "replay", path, "--seat", 1, "--json")[1])
    assert document["events"] == [game.new_state(0).explain(move, 1)]


def test_json(capsys, file):
    status, output, _ = bee(capsys, "replay", file, "--json")
    document = json.loads(output)
    assert (status, document["divergence"], document["returns"]) == (0, None, [1, -1])
    assert document["moves"][1] == {"player": 1, "action": "column 1"}


def test_a_divergence_is_named_with_status_1(capsys, file):
    edit(file, "column 1", "column 9")
    status, output, _ = bee(capsys, "replay", file)
    assert status == 1 and "diverges at move 2: connect_four has no action called 'column 9'" in output
    status, output, _ = bee(capsys, "replay", file, "--json")
    assert (status, json.loads(output)["divergence"]["move"]) == (1, 2)


@pytest.mark.parametrize("form", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_again_on_windows_is_the_same(capsys, file, form):
    expected = bee(capsys, "replay", file)[:2]
    file.write_text(file.read_text("utf-8"), form, newline="\r\n")
    assert bee(capsys, "replay", file)[:2] == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("connect_four", "chess", "unknown game"),
        ("{", "", "not valid JSON"),
        ("replay_format", "a", "not a bee-envs"),
    ],
)
def test_an_unusable_file_is_refused_by_name(capsys, file, old, new, cause):
    edit(file, old, new)
    line = refusal(capsys, "replay", file)
    assert str(file) in line and cause in line


def test_a_gif_has_a_frame_a_turn(capsys, file):
    assert bee(capsys, "replay", file, "--gif", file.with_suffix(".gif"))[0] == 0
    with Image.open(file.with_suffix(".gif")) as gif:
        assert (gif.n_frames, gif.size) == (8, (452, 424))
        empty = gif.convert("RGB").getpixel((30, 378))
        gif.seek(7)
        assert min(empty) > 240 and gif.convert("RGB").getpixel((30, 378))[2] < 100  # a yellow disc


def test_no_gif_is_written_wrongly(capsys, file):
    gif = file.with_suffix(".gif")
    assert "ends in .gif" in refusal(capsys, "replay", file, "--gif", file)
    assert "a seat must be" in refusal(capsys, "replay", file, "--gif", gif, "--seat", 2)
    edit(file, "column 1", "column 9")
    assert "diverges at move 2" in refusal(capsys, "replay", file, "--gif", gif)
    assert list(file.parent.iterdir()) == [file]
