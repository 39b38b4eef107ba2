"""`python -m tools.record_suite VERSION FOLDER`: make a new version of the suite from today's agents.

The matches that build its ladders are kept in FOLDER, so the command carries on after a stop. The version
gets the opponents' settings and ratings, the games' settings and a copy of the shipped weights. One game of
each opponent is recorded for the tests. A version that exists is never recorded again.
"""

import contextlib
import dataclasses
import hashlib
import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import typer

import bee_envs
from bee_agents.networks.weights import shipped_choice, shipped_file
from bee_benchmarks.arena import ladders as suites
from bee_benchmarks.arena.agent_files import sha256_of
from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.arena.referee import Referee
from bee_envs.engine import Game, require
from bee_envs.engine.registry import find_spec
from bee_envs.support.files import read_json, write_json, write_text
from tools.build_ladder import LadderBuilder, Rung, opening_turns

HEADING = (
    "# A version of the suite of `bee arena --suite`. It never changes, and nor do the files beside it.\n"
)
SIZES = """players = 2
probe_games = 20  # in each of the short matches that find an agent's level
matches = 2  # against the rungs nearest to that level
games = 200  # in each match
"""
#: The recorded games of each version.
MOVES = Path(__file__).parents[1] / "tests" / "arena" / "suite_moves"


def _table(name: str, values: Mapping[str, Any]) -> str:
    return f"\n[{name}]\n" + "".join(f'"{key}" = {json.dumps(value)}\n' for key, value in values.items())


def pin_suite(version: int, ladders: Mapping[Game, Sequence[Rung]]) -> None:
    """Write the folder of a new version. Its seed is its number, so its deals are its own."""
    folder = suites.SUITES / str(version)
    folder.mkdir()
    text = f"{HEADING}version = {version}\nseed = {version}\n{SIZES}"
    text += _table("opening_turns", {game.id: opening_turns(game) for game in ladders})
    weights = {}
    for game, rungs in ladders.items():
        write_text(folder / f"{game.id}.json", json.dumps(game.settings()) + "\n")
        text += _table(f"ladders.{game.id}", {rung.label: rung.agent for rung in rungs})
        text += _table(f"ratings.{game.id}", {rung.label: round(rung.rating) for rung in rungs})
        copy = shipped_file("champion", game.name, folder)
        shutil.copy(shipped_choice("champion", game), copy)
        weights[copy.name] = sha256_of(copy)
    write_text(folder / "suite.toml", text + _table("weights", weights))


def record_game(suite: dict[str, Any], game_id: str) -> dict[str, Any]:
    """A digest of the game's settings, and each opponent's settings and first game against `random`."""
    settings = json.dumps(read_json(suites.settings_file(suite, game_id)), sort_keys=True)
    recording: dict[str, Any] = {"settings": hashlib.sha256(settings.encode()).hexdigest()}
    ladder = suites.Ladder(suite, game_id)
    for label in ladder.rungs:
        plan = ladder.plan(enter("random"), label, 1)
        with contextlib.closing(Referee(dataclasses.replace(plan, recorded=1))) as referee:
            played = referee(range(1))
        recording[label] = {
            "agent": plan.entrants[1].settings,
            "deal": int(played.rows["seed"][0]),
            "moves": " ".join(map(str, played.actions[0])),
        }
    return recording


def fixed_values(suite: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in suite.items() if key != "ladders"}


def record_suite(version: int, folder: Path, workers: int | None = None) -> None:
    """Build the ladders in FOLDER, and pin them as this version."""
    newest, moves = suites.read_suite(), MOVES / f"{version}.json"
    is_open = version >= newest["version"] and not moves.exists()
    require(is_open, f"the next version of the suite is {newest['version'] + 1}")
    if version > newest["version"]:
        games = [bee_envs.load(find_spec(game_id).name, players=2) for game_id in newest["ladders"]]
        pin_suite(version, {game: LadderBuilder(game, folder, workers).build() for game in games})
    suite = suites.read_suite(version)
    ladders = {game_id: record_game(suite, game_id) for game_id in suite["ladders"]}
    write_json(moves, fixed_values(suite) | {"ladders": ladders})


if __name__ == "__main__":
    typer.run(record_suite)
