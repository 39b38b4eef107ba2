"""`python -m tools.leaderboard PAGE FOLDER [GAME...]`: measure the shipped agents for the manual.

Each match keeps its results in FOLDER, so the same command carries on after a stop. New weights or search
hints begin new matches.
"""

import hashlib
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

import bee_envs
from bee_agents.networks.weights import read_tensors, shipped_file
from bee_benchmarks.arena import Result, Standing, run_arena
from bee_benchmarks.pages import markdown_table, split_page, write_figures
from bee_envs.engine import Game
from bee_envs.engine.agents import act_in_batch, make_agent, parse_agent
from bee_envs.support.errors import import_extra
from bee_envs.support.files import read_json, write_json
from bee_training import curve

#: Tune nothing on these deals.
SEED = 2026
TURN_MS = 10
LEARNERS = ("champion", "ppo")
PAIRS = [("champion", "greedy"), ("ppo", "greedy"), ("ppo", "random")]


class Sizes(NamedTuple):
    """The games in each kind of match."""

    pair: int = 1000
    timed: int = 400
    table: int = 120


def pace(game: Game, agent: str, games: int = 4) -> tuple[float, float]:
    """The milliseconds that an agent takes for a turn against itself, and the turns of one seat in a game."""
    player, batch = make_agent(agent, SEED), game.batch(games, SEED, autoreset=False, observe=False)
    act_in_batch(player, batch, batch.select([0]))  # compiles
    seconds = 0.0
    while not batch.done.all():
        started = time.perf_counter()
        actions = act_in_batch(player, batch, ~batch.done)
        seconds += time.perf_counter() - started
        batch.step(actions, ~batch.done)
    turns = int(batch.records["turn"].sum())
    return 1000 * seconds / turns, turns / games / game.num_players


def timed_agent(game: Game, agent: str) -> tuple[str, float]:
    """The agent with the `ms` for each decision that comes to `TURN_MS` a turn, and its turns in a game.

    While its least search would take too much of that time, it keeps to one round, and then halves its beam.
    """
    beam, rounds = game.spec.search.beam, ""
    while beam > 1 and pace(game, f"{agent}:{rounds}beam={beam},simulations=1", 2)[0] > 0.8 * TURN_MS:
        beam, rounds = beam // 2 if rounds else beam, "rounds=1,"
    ms, name = TURN_MS / 2, f"{agent}:{rounds}beam={beam},ms="
    for games in (2, 4, 6):
        taken, turns = pace(game, f"{name}{ms:.3g}", games)
        ms *= TURN_MS / taken
    return f"{name}{ms:.3g}", turns


def _rate(agent: Standing) -> str:
    if agent.repeats and agent.distinct_games == 1:
        return f"one game, {'won' if agent.win_rate else 'lost'}"
    note = f", from {agent.distinct_games} distinct games" if agent.repeats else ""
    return f"{agent.win_rate:.1%} ({100 * agent.ci_low:.1f}–{100 * agent.ci_high:.1f}{note})"


def _digest(game: Game, agents: list[str]) -> str:
    """Of what the agents play by, beyond their names."""
    weights = [shipped_file(agent, game.name).read_bytes() for agent in agents if agent in LEARNERS]
    return hashlib.sha256(b"".join([repr(game.spec.search).encode(), *weights])).hexdigest()[:8]


class Leaderboard:
    """Plays each match when its row is asked for."""

    def __init__(self, folder: Path, sizes: Sizes, workers: int | None) -> None:
        self._folder, self._sizes, self._workers = folder, sizes, workers

    def _match(self, game: Game, agents: list[str], games: int) -> Result:
        kinds = [parse_agent(agent).target for agent in agents]
        name = "-".join([game.name, f"{game.num_players}p", *kinds, _digest(game, kinds)])
        result = run_arena(game, agents, games, SEED, workers=self._workers, out=self._folder / name)
        print(name, _rate(result.agents[0]), flush=True)
        return result

    def _timed_match(self, game: Game) -> tuple[Result, float]:
        """`champion` against `mcts`, and the turns of a seat in a game."""
        path = self._folder / f"{game.name}-paces-{_digest(game, ['champion'])}.json"
        if not path.exists():
            write_json(path, [timed_agent(game, agent) for agent in ("champion", "mcts")])
        agents, turns = zip(*read_json(path), strict=True)
        return self._match(game, list(agents), self._sizes.timed), sum(turns) / 2

    def two_player_rows(self, game: Game) -> Iterator[list[str]]:
        timed, turns = self._timed_match(game)
        times = [
            f"{(agent.ms_per_move or 0) * agent.moves / timed.games / turns:.1f}" for agent in timed.agents
        ]
        for result in [timed, *(self._match(game, list(pair), self._sizes.pair) for pair in PAIRS)]:
            own, other = result.agents
            names = (f"`{parse_agent(agent.name).target}`" for agent in result.agents)
            scores = f"{own.mean_score:.1f} to {other.mean_score:.1f}"
            spent = " and ".join(times) if result is timed else ""
            yield [game.spec.title, *names, f"{result.games:,}", _rate(own), scores, spent]

    def table_row(self, game: Game) -> list[str]:
        results = [self._match(game, [agent, "greedy"], self._sizes.table) for agent in LEARNERS]
        shares = (f"{_rate(r.agents[0])}, {r.agents[0].win_rate * game.num_players:.2f}×" for r in results)
        return [game.spec.title, str(game.num_players), *shares]

    def solo_row(self, game: Game) -> list[str]:
        result = self._match(game, [*LEARNERS, "greedy"], 3 * self._sizes.table)
        return [
            game.spec.title,
            *(f"{_rate(agent)}, scoring {agent.mean_score:.1f}" for agent in result.agents),
        ]

    def tables(self, games: list[Game]) -> Iterator[str]:
        columns = "Game", "Agent", "Against", "Games", "Wins (95% interval)", "Mean scores", "ms a turn"
        yield "### Two players"
        yield markdown_table(columns, [row for game in games for row in self.two_player_rows(game)])
        counts = [game.replace(players=players) for game in games for players in game.spec.players]
        yield "### One among `greedy` agents"
        yield f"Wins in {self._sizes.table} games, and as a multiple of a fair share."
        rows = [self.table_row(game) for game in counts if game.num_players > 2]
        yield markdown_table(("Game", "Players", "`champion`", "`ppo`"), rows)
        yield f"### Solo\n\nWins on the same {self._sizes.table} deals."
        rows = [self.solo_row(game) for game in counts if game.num_players == 1]
        yield markdown_table(("Game", "`champion`", "`ppo`", "`greedy`"), rows)


def _training_of(agent: str, game: Game) -> dict[str, Any]:
    metadata = read_tensors(shipped_file(agent, game.name))[1]
    return {"command": metadata["command"], **json.loads(metadata["training"])}


def training_table(games: list[Game]) -> str:
    runs = [_training_of(agent, game) for game in games for agent in LEARNERS]
    rows = [
        [f"`{run['command']}`", f"{done['seconds'] / 60:.1f}", f"{done['steps']:,}", f"{done['games']:,}"]
        for run in runs
        for done in [run["progress"]]
    ]
    return markdown_table(("Command", "Minutes", "Steps", "Games"), rows)


def draw_curves(games: list[Game], path: Path) -> None:
    figure = import_extra("matplotlib.figure", "train").Figure((11, 2.9), layout="constrained")
    row = figure.subplots(1, len(games), sharey=True, squeeze=False)[0]
    for game, axes in zip(games, row, strict=True):
        for agent, label in zip(LEARNERS, ("champion, no search", "ppo"), strict=True):
            curve.plot(axes, [curve.Point(**point) for point in _training_of(agent, game)["curve"]], label)
        axes.set_title(game.spec.title, fontsize="medium")
    row[0].set_ylabel("wins against greedy, %")
    row[0].legend(loc="upper left", fontsize="small")
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=100)


def write_leaderboard(page: Path, board: Leaderboard, names: list[str]) -> None:
    split_page(page, "leaderboard")  # refuse a wrong page before the long play
    shipped = [name for name in bee_envs.available_games() if shipped_file("champion", name).exists()]
    games = [bee_envs.load(name) for name in names or shipped]
    blocks = [*board.tables(games), "### Training", training_table(games)]
    draw_curves(games, page.parent / "pictures" / "learning.png")
    write_figures(page, "leaderboard", [*blocks, "![Learning curves](pictures/learning.png)"])


def main(
    page: Path,
    folder: Path,
    games: Annotated[list[str] | None, typer.Argument()] = None,
    workers: int | None = None,
) -> None:
    """Play the shipped agents' matches into FOLDER, and rewrite the figures in PAGE."""
    write_leaderboard(page, Leaderboard(folder, Sizes(), workers), games or [])


if __name__ == "__main__":
    typer.run(main)
