"""`bee train` and the demo."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bee_app.cli import main
from bee_app.demo import demo
from tests.app.test_cli import refusal


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bee_training.curve.END_SECONDS", (0, 0))


def test_it_trains_resumes_and_records_its_commands(capsys):
    first = [
        "--out",
        "my run",
        "--steps",
        "1",
        "--seed",
        "0",
        "--players",
        "3",
        "--set",
        "black_orchids=true",
    ]
    assert main(["train", "queenz", *first]) == 0
    assert "my run has trained on 16,384 steps" in capsys.readouterr().out
    assert main(["train", "queenz", "--out", "my run", "--steps", "1", "--resume", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == {"out": "my run", **json.loads(Path("my run/run.json").read_text())}
    assert (
        printed["progress"]["steps"] == 32_768
        and printed["players"] == [3]
        and printed["game"]["options"]["black_orchids"]
    )
    assert printed["commands"] == [
        "bee train queenz --out 'my run' --steps 1 --seed 0 --players 3 --set black_orchids=true",
        "bee train queenz --out 'my run' --steps 1 --resume --json",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("queenz --algo dqn", "choose from: ppo, value"),
        ("queenz --with width", "write --with as"),
        ("queenz --with minutes=1", "no setting of an algorithm"),
        ("queenz --algo value --opponent random", "opponent"),
        ("queenz --start-from champion", "start_from"),
        ("queenz --algo zero --start-from nowhere", "there is no file"),
        ("queenz --algo zero --device cuda", "runs on the processor"),
        ("radioactive_bees --algo zero --players 1 --opponent greedy", "no seat for an opponent"),
        ("queenz --algo zero --with beam=8 --opponent greedy", "beam is for self-play"),
        ("queenz --minutes 1 --steps 1", "not both"),
        ("queenz --minutes nan", "minutes must be"),
        ("queenz --players 9", "players in queenz"),
        ("connect_four --opponent champion", "no champion weights are shipped"),
        ("queenz --resume", "no run to resume"),
        ("chess", "unknown game"),
    ],
)
def test_a_mistake_is_one_line_and_creates_nothing(arguments, message, capsys):
    assert message in refusal(capsys, "train", *arguments.split(), "--out", "run")
    assert not list(Path().iterdir())


def test_the_demo_trains_into_a_fresh_folder_prints_before_and_after_and_draws(capsys, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {0})  # spares starting workers
    Path("runs/demo-1").mkdir(parents=True)
    demo("queenz", steps=1, games=2)
    printed = capsys.readouterr().out
    assert re.search(r"Against greedy it won \d+% \(.*\) before training, and now wins \d+% \(", printed)
    assert "no evidence of a gain" in printed
    assert f"{Path('runs/demo-2')}:simulations=0" in printed.partition("bee arena")[2]
    assert ElementTree.parse(printed.split()[-1]).getroot().tag.endswith("svg")
    assert not list(Path("runs/demo-1").iterdir())
