"""`python -m tools.measure_zero PAGE FOLDER [TRIAL...]`: measure what `--algo zero` learns, for the manual.

Each trial trains from nothing on one core, and keeps its run and its figures in FOLDER, so the same command
carries on after a stop. The page gets every trial that FOLDER holds. Run it on a quiet machine.
"""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

import bee_envs
from bee_benchmarks.arena import Standing, run_arena
from bee_benchmarks.pages import markdown_table, split_page, write_figures
from bee_envs.engine import Game, unknown
from bee_envs.support.files import read_json, write_json
from bee_training import train

#: Tune nothing on these deals.
SEED = 161_803
GAMES, UNTRAINED_GAMES = 1000, 100
#: How long each side of a comparison of speeds trains.
PACE_MINUTES = 0.2
FIVE = ("queenz", "radioactive_bees", "pollen", "planet_bee", "petrichor")
RICH_HONEY = {
    "crops": {"watermelon": {"points_per_pollen": [100, 50, 25]}}
    | {crop: {"points": [100, 70, 40, 10]} for crop in ("blueberry", "apple", "passion_fruit")}
}


class Trial(NamedTuple):
    game: str
    minutes: float = 10
    seed: int = 0
    opponent: str = "greedy"
    components: dict[str, Any] | None = None
    remark: str = ""


TRIALS = {
    **{name: Trial(name) for name in FIVE},
    **{f"{name}-{seed}": Trial(name, seed=seed) for name in ("queenz", "pollen") for seed in (1, 2)},
    "rich-honey": Trial("petrichor", 5, components=RICH_HONEY, remark=", honey crops paying 100"),
    "connect_four": Trial(
        "connect_four", 5, opponent="mcts:simulations=100", remark=", from its observation"
    ),
}


def describe_rate(agent: Standing) -> str:
    return f"{agent.win_rate:.1%} ({100 * agent.ci_low:.1f}–{100 * agent.ci_high:.1f})"


def train_afresh(game: Game, folder: Path, **settings: Any) -> Any:
    """A run that was cut short begins again, since a resumed one would not be the same."""
    shutil.rmtree(folder, ignore_errors=True)
    return train(game, folder, **{"algo": "zero", "workers": 1, "curve_games": 0} | settings).progress


def run_trial(trial: Trial, folder: Path) -> dict[str, Any]:
    game = bee_envs.load(trial.game, players=2, components=trial.components)
    untrained = folder.with_name(f"{folder.name}-untrained")
    train_afresh(game, untrained, steps=1, seed=trial.seed, learning_rate=1e-12)
    before = run_arena(game, [f"{untrained}:simulations=0", trial.opponent], UNTRAINED_GAMES, SEED)
    started = time.process_time()
    done = train_afresh(game, folder, minutes=trial.minutes, seed=trial.seed)
    core_minutes = (time.process_time() - started) / 60
    after = run_arena(game, [f"{folder}:simulations=0", trial.opponent], GAMES, SEED)
    own, other = after.agents
    times = [(agent.ms_per_move or 0) * agent.moves / after.games for agent in after.agents]
    return {
        "Game": game.spec.title + trial.remark,
        "Seed": str(trial.seed),
        "Core minutes": f"{core_minutes:.1f}",
        "Games played": f"{done.games:,}",
        "Against": f"`{trial.opponent}`",
        "Untrained": describe_rate(before.agents[0]),
        "Trained": describe_rate(own),
        "Mean scores": f"{own.mean_score:.1f} to {other.mean_score:.1f}",
        "Time a game": f"{times[0] / times[1]:.2f}×",
    }


def run_pace(name: str, folder: Path) -> dict[str, Any]:
    """Self-play games a second, learning included."""
    game, paces = bee_envs.load(name, players=2), {}
    for algo, workers in (("value", 1), ("zero", 1), ("zero", 2)):
        done = train_afresh(game, folder, algo=algo, workers=workers, minutes=PACE_MINUTES)
        paces[algo, workers] = done.games / done.seconds
    return {
        "Game": game.spec.title,
        "`zero`, games a second": f"{paces['zero', 1]:,.0f}",
        "Against `value`": f"{paces['zero', 1] / paces['value', 1]:.1f}×",
        "Two workers against one": f"{paces['zero', 2] / paces['zero', 1]:.2f}×",
    }


PACES = {f"pace-{name}": name for name in FIVE}


def tables(folder: Path) -> Iterator[str]:
    for names in (TRIALS, PACES):
        rows = [read_json(path) for name in names if (path := folder / f"{name}.json").exists()]
        if rows:
            yield markdown_table(list(rows[0]), [list(row.values()) for row in rows])


def main(page: Path, folder: Path, trials: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Run the trials that FOLDER lacks, and rewrite the figures in PAGE."""
    split_page(page, "zero")  # refuse a wrong page before the long play
    folder.mkdir(parents=True, exist_ok=True)
    for name in trials or [*TRIALS, *PACES]:
        if name not in TRIALS | PACES:
            raise unknown("trial", name, TRIALS | PACES)
        if not (figures := folder / f"{name}.json").exists():
            row = (
                run_trial(TRIALS[name], folder / name)
                if name in TRIALS
                else run_pace(PACES[name], folder / name)
            )
            write_json(figures, row)
            print(*row.values(), sep=" | ", flush=True)
    write_figures(page, "zero", tables(folder))


if __name__ == "__main__":
    typer.run(main)
