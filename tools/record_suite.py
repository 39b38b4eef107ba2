"""Pins the suite to today's games and agents: `python -m tools.record_suite VERSION`.

It writes the opponents' settings into suite.toml, and one game of each into suite_moves.json. A released
version is never recorded again: give the next number.
"""

import contextlib
import dataclasses
import hashlib
import json
import sys
from pathlib import Path

import bee_envs
from bee_agents.champion import default_settings
from bee_agents.networks.weights import shipped_file
from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.arena.referee import Referee
from bee_benchmarks.arena.suite import SUITE_FILE, digest_of_weights, plan_matches, read_suite
from bee_envs.support.files import write_json, write_text

MOVES_FILE = Path(__file__).parents[1] / "tests" / "arena" / "suite_moves.json"


def spell(settings):
    return ",".join(f"{key}={value}" for key, value in settings.items())


def pin_ladder(game):
    """Each opponent with every setting spelt out. A new rung goes last, so the others keep their deals."""
    names = "beam", "rollout_beam", "candidates", "rounds", "lead_scale", "simulations"
    hints = {name: getattr(game.spec.search, name) for name in names}
    return {
        "random": "random",
        "greedy": f"greedy:beam={hints['beam']}",
        "mcts": f"mcts:estimate=true,{spell(hints)}",
        "ppo": "ppo:sample=false",
        "champion": f"champion:{spell(default_settings(game))}",
    }


def pin_suite(version):
    """The text of suite.toml, with its version, its ladders and its weights replaced."""
    heading = SUITE_FILE.read_text().partition("\n[ladders.")[0]
    text = heading.replace(f"\nversion = {read_suite()['version']}\n", f"\nversion = {version}\n")
    games = [bee_envs.load(name) for name in read_suite()["ladders"]]
    for game in games:
        text += f"\n[ladders.{game.id}]\n"
        text += "".join(f'{label} = "{opponent}"\n' for label, opponent in pin_ladder(game).items())
    files = [shipped_file(agent, game.name).name for game in games for agent in ("ppo", "champion")]
    return text + "\n[weights]\n" + "".join(f'"{file}" = "{digest_of_weights(file)}"\n' for file in files)


def record_game(name):
    """A digest of the game's settings, and each opponent's settings and first game against `random`."""
    recording = {}
    for plan in plan_matches(read_suite(), enter("random"), name):
        with contextlib.closing(Referee(dataclasses.replace(plan, recorded=1))) as referee:
            played = referee(range(1))
        recording["settings"] = hashlib.sha256(
            json.dumps(plan.game.settings(), sort_keys=True).encode()
        ).hexdigest()
        recording[plan.entrants[1].name] = {
            "agent": plan.entrants[1].source,
            "deal": int(played.rows["seed"][0]),
            "moves": " ".join(map(str, played.actions[0])),
        }
    return recording


def fixed_values():
    return {key: value for key, value in read_suite().items() if key != "ladders"}


if __name__ == "__main__":
    write_text(SUITE_FILE, pin_suite(int(sys.argv[1])))
    write_json(
        MOVES_FILE,
        fixed_values() | {"ladders": {name: record_game(name) for name in read_suite()["ladders"]}},
    )
