import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import bee_envs
from bee_benchmarks.arena import run_arena
from bee_envs.engine import BadInputError
from bee_envs.engine.replay import Replay
from tests.arena import user_agents
from tests.arena.helpers import processes_with, read_rows, snapshot, wait_for

AGENTS = ["random", "greedy"]


@pytest.fixture
def folder(tmp_path):
    run_arena("pollen", AGENTS, 24, out=tmp_path / "run")
    return tmp_path / "run"


def test_the_folder_holds_the_manifest_the_rows_and_the_first_replays(folder):
    manifest, rows = json.loads((folder / "manifest.json").read_text()), read_rows(folder)
    assert manifest.items() >= ({"format": 1, "seed": 0} | bee_envs.load("pollen").settings()).items()
    assert [agent["name"] for agent in manifest["agents"]] == AGENTS
    assert [int(row["game"]) for row in rows] == list(range(24))
    for row, path in zip(rows[:10], sorted((folder / "replays").iterdir()), strict=True):
        replay = Replay.load(path)
        assert replay.check() is None and len(replay.moves) == int(row["steps"])
        assert (replay.seed, replay.ending) == (int(row["seed"]), row["ending"])
        assert replay.scores == [float(row["score_0"]), float(row["score_1"])]
        assert replay.players == [row["agent_0"], row["agent_1"]]


def test_replays_of_every_game_come_on_request(tmp_path):
    run_arena("pollen", ["random"], 14, out=tmp_path, replays=True)
    assert len(list((tmp_path / "replays").iterdir())) == 14


def test_a_run_cut_anywhere_carries_on_to_the_same_rows_and_results(folder):
    whole, result = (folder / "games.csv").read_bytes(), run_arena("pollen", AGENTS, 24, out=folder)
    ends = [place + 1 for place, byte in enumerate(whole) if byte == ord("\n")]
    for cut in (ends[0], ends[4], ends[5], ends[8] + 9, ends[-1] - 1):
        (folder / "games.csv").write_bytes(whole[:cut])
        resumed = run_arena("pollen", AGENTS, 24, out=folder)
        assert (folder / "games.csv").read_bytes() == whole
        assert resumed.agents[0].rating_low == result.agents[0].rating_low


def test_a_finished_run_plays_nothing_again(folder):
    before, reports = snapshot(folder), []
    run_arena("pollen", AGENTS, 24, out=folder, progress=lambda *report: reports.append(report))
    assert reports == [(24, 24)] and snapshot(folder) == before


@pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")
def test_a_killed_command_leaves_no_process_and_carries_on(tmp_path):
    arguments = [
        "arena",
        "pollen",
        "random",
        "random",
        "--games",
        "40000",
        "--workers",
        "2",
        "--move-timeout",
        "9",
    ]
    command = [sys.executable, "-m", "bee_app", *arguments, "--out", tmp_path / "killed"]
    rows, marker = tmp_path / "killed/games.csv", f"ARENA_TEST={tmp_path}"
    with subprocess.Popen(command, env=os.environ | dict([marker.split("=", 1)])) as process:
        try:
            wait_for(lambda: rows.exists() and rows.stat().st_size > 500)
            assert len(processes_with(marker)) == 3
        finally:
            process.kill()
    wait_for(lambda: not processes_with(marker), 10)
    assert rows.read_bytes().count(b"\n") < 40_000
    for name in ("killed", "whole"):
        run_arena("pollen", ["random", "random"], 40_000, out=tmp_path / name, move_timeout=9)
    assert rows.read_bytes() == (tmp_path / "whole/games.csv").read_bytes()


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"seed": 1}, "seed"),
        ({"games": 26}, "games"),
        ({"agents": AGENTS[::-1]}, "agents"),
        ({"game": bee_envs.load("pollen", head_start=[1, 0])}, "options"),
        ({"until_decided": True}, "until_decided"),
    ],
)
def test_a_different_command_is_refused_and_changes_nothing(folder, change, difference):
    before = snapshot(folder)
    with pytest.raises(BadInputError, match=f"differs in {difference}"):
        run_arena(**{"game": "pollen", "agents": AGENTS, "games": 24, "out": folder} | change)
    assert snapshot(folder) == before


def test_an_edited_agent_file_is_a_different_command(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("class A:\n    def act(self, state):\n        return state.legal_actions()[0]\n")
    run_arena("pollen", [f"{file}:A"], 2, out=tmp_path / "run")
    shutil.copy(user_agents.__file__, file)
    file.write_text(file.read_text() + "\nA = First\n")
    with pytest.raises(BadInputError, match="differs in agents"):
        run_arena("pollen", [f"{file}:A"], 2, out=tmp_path / "run")


@pytest.mark.parametrize(
    "damage",
    [
        lambda lines: lines[1:],
        lambda lines: lines[:3] + lines[5:],
        lambda lines: lines + lines[-2:],
        lambda lines: [*lines[:3], b"\xff,\n", *lines[4:]],
    ],
)
def test_damaged_rows_are_refused_and_kept(folder, damage):
    rows = folder / "games.csv"
    rows.write_bytes(b"".join(damage(rows.read_bytes().splitlines(keepends=True))))
    before = snapshot(folder)
    with pytest.raises(BadInputError, match="changed or damaged"):
        run_arena("pollen", AGENTS, 24, out=folder)
    assert snapshot(folder) == before


def quote_every_cell(rows):
    return b"".join(b'"' + line.replace(b",", b'","') + b'"\n' for line in rows.splitlines())


@pytest.mark.parametrize("games", [0, 8, 24])
@pytest.mark.parametrize(
    "save",
    [
        lambda rows: rows.replace(b"\n", b"\r\n"),
        lambda rows: rows.replace(b"\n", b"\r"),
        lambda rows: b"\xef\xbb\xbf" + rows,
        lambda rows: rows.rstrip(),
        lambda rows: rows + b"\n\n\n",
        quote_every_cell,
    ],
)
def test_rows_that_an_editor_has_saved_carry_on(folder, games, save):
    rows = folder / "games.csv"
    whole = rows.read_bytes()
    rows.write_bytes(save(b"".join(whole.splitlines(keepends=True)[: 1 + games])))
    assert run_arena("pollen", AGENTS, 24, out=folder).games_reused >= games - 2
    assert rows.read_bytes() == whole


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda text: text.replace(",", ";").encode(), "with commas"),
        (lambda text: text.encode("utf-16"), "UTF-8"),
        (
            lambda text: re.sub(r"\d{18,}", lambda seed: f"{int(seed[0]):.5E}", text).encode(),
            "spreadsheets round",
        ),
    ],
)
def test_rows_that_a_spreadsheet_has_changed_are_refused_with_the_cause(folder, save, cause):
    rows = folder / "games.csv"
    rows.write_bytes(save(rows.read_text()))
    before = snapshot(folder)
    with pytest.raises(BadInputError, match=cause):
        run_arena("pollen", AGENTS, 24, out=folder)
    assert snapshot(folder) == before


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "games.csv").write_text("mine")
    with pytest.raises(BadInputError, match="holds other files"):
        run_arena("pollen", AGENTS, 2, out=tmp_path)
    assert list(snapshot(tmp_path).values()) == [b"mine"]


def test_two_runs_cannot_write_at_once(tmp_path):
    def start_another(done, total):
        with pytest.raises(BadInputError, match="another run"):
            run_arena("pollen", AGENTS, 2, out=tmp_path)

    run_arena("pollen", AGENTS, 2, out=tmp_path, progress=start_another)
    assert len(read_rows(tmp_path)) == 2


def test_names_stay_text_in_the_rows_and_the_chart(tmp_path):
    agents = {"=1+1": "random", '<script>,"é"\n&': "random"}
    assert run_arena("pollen", agents, 4, out=tmp_path) == run_arena("pollen", agents, 4, out=tmp_path)
    assert (read_rows(tmp_path)[0]["agent_0"], read_rows(tmp_path)[0]["agent_1"]) == (
        "'=1+1",
        '<script>,"é"&',
    )
    assert '<script>,"é"&' in list(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
