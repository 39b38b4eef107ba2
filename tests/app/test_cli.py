import json
import os
import subprocess
import sys

import pytest

import bee_envs
from bee_app import cli
from bee_app.commands import games


def bee(capsys, *arguments):
    """The exit status, standard output and standard error of one command."""
    return cli.main(list(map(str, arguments))), *capsys.readouterr()


def refusal(capsys, *arguments):
    """The one line with which a command refuses."""
    status, output, errors = bee(capsys, *arguments)
    (line,) = [line for line in errors.splitlines() if not line.startswith("bee-envs: compiling")]
    assert (status, output) == (2, "") and line.startswith("bee: ")
    return line


def test_no_arguments_lists_the_commands(capsys):
    status, output, _ = bee(capsys)
    assert status == 0 and all(name in output for name in ("games", "components", "arena", "replay"))


def test_games_lists_plug_ins_too(capsys):
    listed = {game["name"]: game for game in json.loads(bee(capsys, "games", "--json")[1])["games"]}
    assert list(listed) == bee_envs.available_games()
    assert (listed["connect_four"]["actions"], listed["queenz"]["players"]) == (7, [2, 3, 4])
    rows = bee(capsys, "games")[1].splitlines()[1:]
    assert [row.split()[0] for row in rows] == list(listed)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gmaes", "gmaes"),
        ("games --colour", "--colour"),
        ("components", "GAME"),
        ("components queens", "did you mean 'queenz'"),
        ("components queenz --players two", "--players"),
        ("components queenz --players 9", "from 2 to 4"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(capsys, arguments, cause):
    assert cause in refusal(capsys, *arguments.split())


def test_ctrl_c_is_quiet(capsys, monkeypatch):
    def interrupt(*arguments, **keywords):
        raise KeyboardInterrupt

    monkeypatch.setattr(games, "print_table", interrupt)
    status, output, errors = bee(capsys, "games")
    assert (status, output, errors.strip()) == (130, "", "")


def test_accents_survive_an_ascii_terminal_and_nothing_heavy_is_imported(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('colours = ["crème", "b", "c", "d", "e"]', encoding="utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "bee_app", "components", "queenz", "--check", path]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True
    )
    assert b"cr\\xe8me" in done.stdout
    imported = {line.split()[-1] for line in done.stderr.decode().splitlines()}
    assert "numba" in imported and not imported & {"torch", "ray", "pyspiel", "jax"}
