"""How the shipped weights were trained, from their own metadata."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bee_agents.networks.weights import read_tensors, shipped_file
from bee_benchmarks.pages import markdown_table
from bee_envs.engine import Game
from bee_envs.support.errors import import_extra
from bee_training import curve

#: The agents that have shipped weights, with the labels of their curves.
LEARNERS = {"champion": "champion, no search", "ppo": "ppo"}


def _training_of(file: Path) -> dict[str, Any]:
    metadata = read_tensors(file)[1]
    return {"command": metadata["command"], **json.loads(metadata["training"])}


def _files_of(agent: str, game: Game) -> list[Path]:
    """That for every player count, and then any for one count."""
    files = [shipped_file(agent, game.name, players=count) for count in (None, *game.spec.players)]
    return [file for file in files if file.is_file()]


def training_table(games: Sequence[Game]) -> str:
    rows = []
    for run in (
        _training_of(file) for game in games for agent in LEARNERS for file in _files_of(agent, game)
    ):
        done = run["progress"]
        rows.append(
            [f"`{run['command']}`", f"{done['seconds'] / 60:.1f}", f"{done['steps']:,}", f"{done['games']:,}"]
        )
    return markdown_table(("Command", "Minutes", "Steps", "Games"), rows)


def draw_curves(games: Sequence[Game], path: Path) -> None:
    figure = import_extra("matplotlib.figure", "train").Figure((11, 2.9), layout="constrained")
    row = figure.subplots(1, len(games), sharey=True, squeeze=False)[0]
    for game, axes in zip(games, row, strict=True):
        for agent, label in LEARNERS.items():
            points = _training_of(shipped_file(agent, game.name))["curve"]
            curve.plot(axes, [curve.Point(**point) for point in points], label)
        axes.set_title(game.spec.title, fontsize="medium")
    row[0].set_ylabel("wins against greedy, %")
    row[0].legend(loc="lower right", fontsize="small")
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=100)
