"""Makes a new version of the suite from today's games and agents: `python -m tools.record_suite VERSION`.

The version's folder gets the opponents' settings, the games' settings and a copy of the shipped weights. One
game of each opponent is recorded for the tests. A version that exists is never recorded again.
"""

import contextlib
import dataclasses
import hashlib
import json
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import bee_envs
from bee_agents.champion import default_settings
from bee_agents.networks.weights import shipped_file
from bee_benchmarks.arena import suite as suites
from bee_benchmarks.arena.agent_files import sha256_of
from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.arena.referee import Referee
from bee_envs.engine import Game, require
from bee_envs.support.files import read_json, write_json, write_text

HEADING = (
    "# A version of the suite of `bee arena --suite`. It never changes, and nor do the files beside it.\n"
)
#: The recorded games of each version.
MOVES = Path(__file__).parents[1] / "tests" / "arena" / "suite_moves"


def spell(settings: Mapping[str, Any]) -> str:
    return ",".join(f"{key}={value}" for key, value in settings.items())


def pin_ladder(game: Game) -> dict[str, str]:
    """Each opponent with every setting spelt out. A new rung goes last, so the others keep their deals."""
    names = "beam", "rollout_beam", "candidates", "rounds", "lead_scale", "simulations"
    hints = {name: getattr(game.spec.search, name) for name in names}
    return {
        "random": "random",
        "greedy": f"greedy:beam={hints['beam']},epsilon=0",
        "mcts": f"mcts:estimate=true,{spell(hints)}",
        "ppo": "ppo:sample=false",
        "champion": f"champion:{spell(default_settings(game))}",
    }


def pin_suite(version: int) -> None:
    """Write the folder of a new version, with the games, the seed and the sizes of the newest one."""
    newest, folder = suites.read_suite(), suites.SUITES / str(version)
    require(version > newest["version"], f"the next version of the suite is {newest['version'] + 1}")
    folder.mkdir()
    text = f"{HEADING}version = {version}\n"
    text += "".join(f"{key} = {newest[key]}\n" for key in ("seed", "players", "games"))
    weights = "\n[weights]\n"
    for game_id in newest["ladders"]:
        game = bee_envs.load(bee_envs.load(game_id).name, players=newest["players"])
        write_text(folder / f"{game.id}.json", json.dumps(game.settings()) + "\n")
        text += f"\n[ladders.{game.id}]\n"
        text += "".join(f'{label} = "{opponent}"\n' for label, opponent in pin_ladder(game).items())
        for agent in ("ppo", "champion"):
            copy = Path(shutil.copy(shipped_file(agent, game.name), folder))
            weights += f'"{copy.name}" = "{sha256_of(copy)}"\n'
    write_text(folder / "suite.toml", text + weights)


def record_game(suite: dict[str, Any], game_id: str) -> dict[str, Any]:
    """A digest of the game's settings, and each opponent's settings and first game against `random`."""
    settings = json.dumps(read_json(suites.settings_file(suite, game_id)), sort_keys=True)
    recording: dict[str, Any] = {"settings": hashlib.sha256(settings.encode()).hexdigest()}
    for plan in suites.plan_matches(suite, enter("random"), game_id):
        with contextlib.closing(Referee(dataclasses.replace(plan, recorded=1))) as referee:
            played = referee(range(1))
        recording[plan.entrants[1].name] = {
            "agent": plan.entrants[1].settings,
            "deal": int(played.rows["seed"][0]),
            "moves": " ".join(map(str, played.actions[0])),
        }
    return recording


def fixed_values(suite: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in suite.items() if key != "ladders"}


def main(version: int) -> None:
    pin_suite(version)
    suite = suites.read_suite(version)
    ladders = {game_id: record_game(suite, game_id) for game_id in suite["ladders"]}
    write_json(MOVES / f"{version}.json", fixed_values(suite) | {"ladders": ladders})


if __name__ == "__main__":
    main(int(sys.argv[1]))
