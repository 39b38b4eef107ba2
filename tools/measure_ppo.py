"""`python -m tools.measure_ppo PAGE FOLDER [GAME...]`: measure what `--algo ppo` learns, for the manual.

Each game is trained by `bee train` with its defaults. FOLDER keeps its run and its figures, so this command
carries on after a stop. The page gets every game that FOLDER holds. Run it on a quiet machine.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

import bee_envs
from bee_benchmarks.arena import run_arena
from bee_benchmarks.pages import markdown_table, split_page, write_figures
from bee_envs.support.files import read_json, write_json
from bee_training.runs import read_run
from tools.build_ladder import opening_turns
from tools.measure_zero import FIVE, SEED, describe_rate, train_afresh

GAMES = 400


def run_trial(name: str, folder: Path, minutes: float) -> dict[str, str]:
    game, untrained = bee_envs.load(name, players=2), folder.with_name(f"{folder.name}-untrained")
    train_afresh(game, untrained, algo="ppo", steps=1, learning_rate=1e-12)
    shutil.rmtree(folder, ignore_errors=True)
    arguments = "train", name, "--algo", "ppo", "--out", str(folder), "--minutes", f"{minutes:g}"
    subprocess.run([sys.executable, "-m", "bee_app", *arguments], check=True)
    done = read_run(folder).progress

    def wins(agent: Path, opponent: str) -> str:
        result = run_arena(
            game, [str(agent), opponent], GAMES, SEED, workers=1, opening_turns=opening_turns(game)
        )
        return describe_rate(result.agents[0])

    return {
        "Game": game.spec.title,
        "Core minutes": f"{done.seconds / 60:.1f}",
        "Steps": f"{done.steps:,}",
        "Against its untrained self": wins(folder, str(untrained)),
        "Against the first legal action": wins(folder, "first_legal"),
        "The same, untrained": wins(untrained, "first_legal"),
        "Against `greedy`": wins(folder, "greedy"),
    }


def main(
    page: Path, folder: Path, games: Annotated[list[str] | None, typer.Argument()] = None, minutes: float = 10
) -> None:
    """Train the games that FOLDER lacks, and rewrite the figures in PAGE."""
    split_page(page, "ppo")  # refuse a wrong page before the long play
    folder.mkdir(parents=True, exist_ok=True)
    for name in games or FIVE:
        if not (figures := folder / f"{name}.json").exists():
            row = run_trial(name, folder / name, minutes)
            write_json(figures, row)
            print(*row.values(), sep=" | ", flush=True)
    rows = [read_json(path) for name in FIVE if (path := folder / f"{name}.json").exists()]
    write_figures(page, "ppo", [markdown_table(list(rows[0]), [list(row.values()) for row in rows])])


if __name__ == "__main__":
    typer.run(main)
