"""`Lab`: makes a command's experiments, and plays them on cores or on Ray into a folder that resumes."""

import contextlib
import itertools
import math
import numbers
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from bee_benchmarks.arena.agent_files import describe_game
from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.arena.referee import BATCH_SIZE, Played, Referee
from bee_benchmarks.arena.repeats import GameCounter, describe_repeats
from bee_benchmarks.arena.results.folder import FolderName, claim_folder, game_as_stored
from bee_benchmarks.arena.results.store import Store, open_store
from bee_benchmarks.arena.run import Progress
from bee_benchmarks.balance.costs import game_seconds
from bee_benchmarks.balance.defaults import GAMES, Defaults
from bee_benchmarks.balance.experiment import Experiment, Games
from bee_benchmarks.balance.figures import MIN_DEALS
from bee_benchmarks.balance.recorder import RecordingReferee
from bee_benchmarks.workers import check_workers, spread
from bee_envs.engine import AgentLike, Array, BadInputError, Game, Purpose, derive_seed, require
from bee_envs.engine.toolkit.seeds import check_seed
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import brief, import_extra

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
    opening_turns: int


@dataclass
class _Referees:
    """Plays a stretch of any of the experiments. Tasks come in order, so it keeps one referee."""

    experiments: Sequence[Experiment]
    referee: Referee | None = None

    def __call__(self, task: tuple[int, range]) -> tuple[int, Played]:
        number, games = task
        if self.referee is None or self.referee.plan is not self.experiments[number]:
            self.close()
            self.referee = RecordingReferee(self.experiments[number])
        return number, self.referee(games)

    def __getstate__(self) -> dict[str, Any]:
        return {"experiments": self.experiments, "referee": None}

    def close(self) -> None:
        if self.referee:
            self.referee.close()


def _tasks(experiments: Sequence[Experiment], firsts: Sequence[int]) -> Iterator[tuple[int, range]]:
    for number, (experiment, first) in enumerate(zip(experiments, firsts, strict=True)):
        stretch = experiment.deal_games * min(
            math.ceil(TASK_SECONDS / experiment.game_seconds), 4 * BATCH_SIZE
        )
        for start in range(first, experiment.games, stretch):
            yield number, range(start, min(start + stretch, experiment.games))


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
    opening_turns: int = 0
    #: The forecast for the whole command, if it will ask for more experiments later.
    expected_seconds: float = field(default=0.0, init=False)

    def __post_init__(self) -> None:
        check_workers(self.workers, self.ray)
        if self.games is not None:
            self.games = check_integer("the number of games", self.games, 1, MAX_GAMES)
        is_sound = isinstance(self.effort, numbers.Real) and 0 < float(self.effort) <= MAX_EFFORT
        require(is_sound, f"the effort must be above 0 and at most {MAX_EFFORT}, not {brief(self.effort)}")
        self.seed, self.entrant = check_seed(self.seed), enter(self.agent)
        self.defaults = Defaults(self.out, f"balance {self.kind}", self.game)
        self.game = game_as_stored(self.game, self.defaults.manifest)
        is_greedy = self.entrant.settings == "greedy"
        self.quick_greedy = enter(self.defaults.quick_greedy(is_main_agent=is_greedy))
        self.side_entrant = self.quick_greedy if is_greedy else self.entrant
        #: A sentence for each experiment whose games repeated.
        self.repeats: list[str] = []
        self.folder: Path | None = None
        self._numbers = itertools.count(1)
        self._seconds_done, self.total_games = 0.0, 0

    def size(self, game: Game, entrants: Sequence[Entrant], seconds: float) -> int:
        """The games that fit in this much of one core, or enough for a test, times the effort."""
        least = MIN_DEALS * max(game.num_players, 2)
        return math.ceil(
            self.effort * min(max(seconds / game_seconds(game, entrants), least), MAX_DEFAULT_GAMES)
        )

    def main_size(self, seconds: float) -> int:
        return self.games or self.defaults.main_size(self.size(self.game, [self.entrant], seconds))

    def experiment(
        self, name: str, game: Game, entrants: Sequence[Entrant], games: int, deals: int = 0, **options: Any
    ) -> Experiment:
        """Experiments with the same `deals` share them. The arena plays set 0, given the same seed."""
        if len(entrants) == game.num_players == 1:  # so that solo deals are replayed too
            entrants = [*entrants, *entrants]
        seed = derive_seed(self.seed, Purpose.EVALUATION, -1, deals) if deals else self.seed
        options |= {"game_seconds": game_seconds(game, entrants), "opening_turns": self.opening_turns}
        experiment = Experiment(game, entrants, games, seed, name=name, **options)
        stored = self.defaults.experiments.get(name)
        if stored and set(stored.measures) <= set(experiment.all_measures):
            return replace(experiment, least_games=stored.games, stored_measures=tuple(stored.measures))
        return experiment

    def side_experiment(
        self, name: str, game: Game, entrants: Sequence[Entrant], seconds: float, **options: Any
    ) -> Experiment:
        """An experiment of the default size, or of the size that was asked for if that is smaller."""
        games = min(self.size(game, entrants, seconds), self.games or MAX_GAMES)
        return self.experiment(name, game, entrants, games, **options)

    @contextlib.contextmanager
    def open(self, **question: Any) -> Iterator[None]:
        """Hold the folder. All that can be refused is refused first, so that a mistake leaves nothing."""
        with contextlib.closing(Referee(self.experiment("", self.game, [self.entrant], 1))) as referee:
            referee.seat_players()
        if self.out is None:
            yield
            return
        for module in ("jinja2", "matplotlib"):  # which the page needs
            import_extra(module, "balance")
        sizes = {"games": self.games, "effort": float(self.effort), "seed": self.seed}
        sizes["opening_turns"] = int(self.opening_turns) or None
        command = {**describe_game(self.game), "agent": self.entrant.describe(), **sizes, **question}
        with claim_folder(self.out, f"balance {self.kind}", command) as self.folder:
            yield

    def play(self, experiments: Sequence[Experiment]) -> list[Games]:
        """Play whatever the folder does not already hold."""
        total = max(
            self.expected_seconds, self._seconds_done + sum(experiment.seconds for experiment in experiments)
        )
        parts: list[list[Array]] = [[] for _ in experiments]

        def take(number: int, played: Played) -> None:
            for reason in played.reasons.values():
                raise BadInputError(f"{self.entrant.name} could not finish a game: {reason}")
            parts[number].append(played.rows)
            self.total_games += len(played.rows)
            self._seconds_done += len(played.rows) * experiments[number].game_seconds
            self._report(total)

        with contextlib.ExitStack() as stack:
            stores = [self._open_store(stack, experiment) for experiment in experiments]
            for number, store in enumerate(stores):
                for played in store.read_rows() if store else ():
                    take(number, played)
            self._report(total)
            tasks = _tasks(experiments, [sum(map(len, rows)) for rows in parts])
            referees = stack.enter_context(contextlib.closing(_Referees(experiments)))
            results = stack.enter_context(contextlib.closing(spread(referees, tasks, self.workers, self.ray)))
            for number, played in results:
                take(number, played)
                if store := stores[number]:
                    store.add(played)
        return [
            self._without_repeats(Games(experiment, np.concatenate(rows)))
            for experiment, rows in zip(experiments, parts, strict=True)
        ]

    def _without_repeats(self, games: Games) -> Games:
        """Games that repeat count for only as many deals as their distinct ones would fill."""
        experiment = games.experiment
        counter = GameCounter(experiment)
        counter.add(games.rows)
        varieties = [counter.variety(number) for number in range(len(experiment.entrants))]
        repeats = [variety for variety in varieties if variety and variety.is_repeating]
        if len(repeats) < len(varieties):
            return games
        variety = max(repeats)
        self.repeats.append(
            f"in the experiment “{experiment.name}”, {describe_repeats(experiment.entrants[0].name, variety)}"
        )
        return games.first(math.ceil(variety.distinct / experiment.game.num_players))

    def _open_store(self, stack: contextlib.ExitStack, experiment: Experiment) -> Store | None:
        if self.folder is None:
            return None
        words = "-".join(re.findall("[a-z0-9]+", experiment.name))[:60]
        name = f"{next(self._numbers):03}-{words}"
        if stored := self.defaults.experiments.get(experiment.name):
            name = stored.folder
        return stack.enter_context(open_store(self.folder / GAMES / name, experiment))

    def _report(self, total: float) -> None:
        if self.progress:
            self.progress(min(round(1000 * self._seconds_done / total), 1000), 1000)
