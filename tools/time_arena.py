"""The arena's speed, in about four minutes on an idle machine: `python -m tools.time_arena [GAME]`."""

import csv
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bee_envs
from bee_benchmarks.arena import run_arena
from bee_envs.engine import Game

GAMES = 1_000_000
SEARCH_SECONDS = 40
ROUNDS = 3


def seconds(function: Callable[..., object], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def write_bare_playouts(game: Game, games: int, path: Path) -> None:
    """The yardstick: playouts, and a row for each that is shorter than the arena's."""
    with path.open("w", newline="") as file:
        for first in range(0, games, 10_000):
            played = game.playouts(10_000, seed=first)
            columns = *played.scores.T, *played.returns.T, played.steps, played.endings
            rows = zip(range(first, first + 10_000), *(column.tolist() for column in columns), strict=True)
            csv.writer(file).writerows(rows)


def time_random_games(game: Game, folder: Path) -> None:
    run_arena(game, ["random", "random"], 20_000, out=folder / "warm")
    game.playouts(1)
    bare = GAMES / 5 / seconds(write_bare_playouts, game, GAMES // 5, folder / "bare.csv")
    peaks = []

    def note_peak(done: int, total: int) -> None:
        peaks.append(
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
        )

    arena = GAMES / seconds(
        run_arena, game, ["random", "random"], GAMES, out=folder / "run", progress=note_peak
    )
    print(f"random: {arena:,.0f} games/s; bare playouts with rows: {bare:,.0f}; ratio {arena / bare:.2f}")
    print(f"peak memory: {peaks[len(peaks) // 10]:.0f} MB after a tenth, {peaks[-1]:.0f} MB at the end")


def time_workers(game: Game) -> None:
    agents = [f"mcts:simulations={game.spec.search.simulations // 8}", "random"]
    run_arena(game, agents, 2)
    games = round(SEARCH_SECONDS * 8 / seconds(run_arena, game, agents, 8))
    for _ in range(ROUNDS):
        one, two = (seconds(run_arena, game, agents, games, workers=workers) for workers in (1, 2))
        print(f"{agents[0]}, {games} games: {one:.1f} s on one worker, {two:.1f} s on two; {one / two:.2f}×")


if __name__ == "__main__":
    chosen = bee_envs.load(sys.argv[1] if sys.argv[1:] else "queenz")
    with tempfile.TemporaryDirectory() as name:
        time_random_games(chosen, Path(name))
    time_workers(chosen)
