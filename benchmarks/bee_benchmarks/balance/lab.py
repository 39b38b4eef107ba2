"""`Lab`: makes a command's arms, and plays them on every core, or on Ray, into a folder that resumes."""

import contextlib
import itertools
import math
import numbers
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.arena.results.folder import FolderName, claim_folder
from bee_benchmarks.arena.results.store import Store, open_store
from bee_benchmarks.arena.run import Progress
from bee_benchmarks.arena.table import BATCH_SIZE, Played, Table
from bee_benchmarks.balance.costs import game_seconds, quick_greedy
from bee_benchmarks.balance.experiment import Arm, Games
from bee_benchmarks.balance.figures import MIN_DEALS, Document
from bee_benchmarks.balance.output.files import FORMAT, check_extra, write_files
from bee_benchmarks.balance.output.wording import Statement, sort_statements
from bee_benchmarks.balance.recorder import WatchedTable
from bee_benchmarks.workers import check_workers, spread
from bee_envs.engine import AgentLike, Array, BadInputError, Game, Purpose, derive_seed, require
from bee_envs.engine.toolkit.seeds import check_seed
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import brief

#: Every row is held in memory, at up to 500 bytes each.
MAX_GAMES = 10_000_000
#: More would add little to a default run: a win rate is then within 0.7 points.
MAX_DEFAULT_GAMES = 20_000
MAX_EFFORT = 500
#: A task's forecast length for each seat, since each turn of a rotation is a batch of its own.
TASK_SECONDS = 0.7


class Running(TypedDict, total=False):
    """The keywords that every command takes."""

    agent: AgentLike
    games: int | None
    effort: float
    seed: int
    workers: int | None
    ray: str | None
    out: FolderName | None
    progress: Progress | None


@dataclass
class _Tables:
    """Plays a stretch of any of the arms. It keeps one table, since tasks come an arm at a time."""

    arms: Sequence[Arm]
    table: Table | None = None

    def __call__(self, task: tuple[int, range]) -> tuple[int, Played]:
        number, games = task
        if self.table is None or self.table.plan is not self.arms[number]:
            self.close()
            self.table = WatchedTable(self.arms[number])
        return number, self.table(games)

    def __getstate__(self) -> dict[str, Any]:
        return {"arms": self.arms, "table": None}

    def close(self) -> None:
        if self.table:
            self.table.close()


def _tasks(arms: Sequence[Arm], firsts: Sequence[int]) -> Iterator[tuple[int, range]]:
    for number, (arm, first) in enumerate(zip(arms, firsts, strict=True)):
        stretch = arm.deal_games * min(math.ceil(TASK_SECONDS / arm.game_seconds), 4 * BATCH_SIZE)
        for start in range(first, arm.games, stretch):
            yield number, range(start, min(start + stretch, arm.games))


@dataclass
class Lab:
    kind: str
    game: Game
    agent: AgentLike = "greedy"
    games: int | None = None
    effort: float = 1.0
    seed: int = 0
    workers: int | None = 1
    ray: str | None = None
    out: FolderName | None = None
    progress: Progress | None = None
    #: The forecast for the whole command, if it will ask for more arms later.
    expected_seconds: float = field(default=0.0, init=False)

    def __post_init__(self) -> None:
        check_workers(self.workers, self.ray)
        if self.games is not None:
            self.games = check_integer("the number of games", self.games, 1, MAX_GAMES)
        is_sound = isinstance(self.effort, numbers.Real) and 0 < float(self.effort) <= MAX_EFFORT
        require(is_sound, f"the effort must be above 0 and at most {MAX_EFFORT}, not {brief(self.effort)}")
        self.seed, self.entrant = check_seed(self.seed), enter(self.agent)
        self.side_entrant = (
            enter(quick_greedy(self.game)) if self.entrant.settings == "greedy" else self.entrant
        )
        self.folder: Path | None = None
        self._numbers = itertools.count(1)
        self._seconds_done, self._games_done = 0.0, 0

    def size(self, game: Game, entrants: Sequence[Entrant], seconds: float) -> int:
        """The games that an arm gets for this much of one core, or enough for a test, times the effort."""
        least = MIN_DEALS * max(game.num_players, 2)
        return math.ceil(
            self.effort * min(max(seconds / game_seconds(game, entrants), least), MAX_DEFAULT_GAMES)
        )

    def main_size(self, seconds: float) -> int:
        return self.games or self.size(self.game, [self.entrant], seconds)

    def arm(
        self, name: str, game: Game, entrants: Sequence[Entrant], games: int, deals: int = 0, **options: Any
    ) -> Arm:
        """Arms with the same `deals` share them. The arena plays set 0, given the same seed."""
        if len(entrants) == game.num_players == 1:  # so that solo deals are replayed too
            entrants = [*entrants, *entrants]
        seed = derive_seed(self.seed, Purpose.EVALUATION, -1, deals) if deals else self.seed
        return Arm(
            game, entrants, games, seed, name=name, game_seconds=game_seconds(game, entrants), **options
        )

    def side_arm(
        self, name: str, game: Game, entrants: Sequence[Entrant], seconds: float, **options: Any
    ) -> Arm:
        """An arm of the default size, or of the number of games that was asked for if that is smaller."""
        games = min(self.size(game, entrants, seconds), self.games or MAX_GAMES)
        return self.arm(name, game, entrants, games, **options)

    @contextlib.contextmanager
    def open(self, **question: Any) -> Iterator[None]:
        """Hold the folder. All that can be refused is refused first, so that a mistake leaves nothing."""
        with contextlib.closing(Table(self.arm("", self.game, [self.entrant], 1))) as table:
            table.seat_players()
        if self.out is None:
            yield
            return
        check_extra()
        sizes = {"games": self.games, "effort": float(self.effort), "seed": self.seed}
        command = {**self.game.settings(), "agent": self.entrant.describe(), **sizes, **question}
        with claim_folder(self.out, f"balance {self.kind}", command) as self.folder:
            yield

    def play(self, arms: Sequence[Arm]) -> list[Games]:
        """Play whatever the folder does not already hold."""
        total = max(self.expected_seconds, self._seconds_done + sum(arm.seconds for arm in arms))
        parts: list[list[Array]] = [[] for _ in arms]

        def take(number: int, played: Played) -> None:
            for reason in played.reasons.values():
                raise BadInputError(f"{self.entrant.name} could not finish a game: {reason}")
            parts[number].append(played.rows)
            self._games_done += len(played.rows)
            self._seconds_done += len(played.rows) * arms[number].game_seconds
            self._report(total)

        with contextlib.ExitStack() as stack:
            stores = [self._open_store(stack, arm) for arm in arms]
            for number, store in enumerate(stores):
                for played in store.read_rows() if store else ():
                    take(number, played)
            self._report(total)
            tasks = _tasks(arms, [sum(map(len, rows)) for rows in parts])
            tables = stack.enter_context(contextlib.closing(_Tables(arms)))
            results = stack.enter_context(contextlib.closing(spread(tables, tasks, self.workers, self.ray)))
            for number, played in results:
                take(number, played)
                if store := stores[number]:
                    store.add(played)
        return [Games(arm, np.concatenate(rows)) for arm, rows in zip(arms, parts, strict=True)]

    def _open_store(self, stack: contextlib.ExitStack, arm: Arm) -> Store | None:
        words = "-".join(re.findall("[a-z0-9]+", arm.name))[:60]
        name = f"{next(self._numbers):03}-{words}"
        return stack.enter_context(open_store(self.folder / "games" / name, arm)) if self.folder else None

    def _report(self, total: float) -> None:
        if self.progress:
            self.progress(min(round(1000 * self._seconds_done / total), 1000), 1000)

    def finish(self, statements: Sequence[Statement], body: Mapping[str, Any]) -> Document:
        """The command's document, which is also written to the folder, with its page and its table."""
        game = self.game
        components = [
            {"name": key, "value": part.value, "changed": part.changed, "provenance": part.provenance}
            | {"note": part.note}
            for key, part in game.components.items()
            if part.changed or part.provenance == "assumed"
        ]
        document = {
            **{"kind": self.kind, "format": FORMAT, "game": game.name, "title": game.spec.title},
            **{"players": game.num_players, "agent": self.entrant.name, "seed": self.seed},
            **{"total_games": self._games_done, **sort_statements(statements), **body},
            **{"rests_on": components, "settings": game.settings()},
        }
        if self.progress:
            self.progress(1000, 1000)
        if self.folder:
            write_files(self.folder, document)
        return document
