"""`Lab`: makes a command's experiments, and plays them on cores or on Ray into a folder that resumes."""

import contextlib
import itertools
import math
import numbers
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from bee_agents.networks.weights import OtherRulesWarning
from bee_benchmarks.arena.agent_files import describe_game
from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.arena.referee import BATCH_SIZE, Played, Referee
from bee_benchmarks.arena.repeats import GameCounter, describe_repeats
from bee_benchmarks.arena.results.folder import FolderName, claim_folder, game_as_stored
from bee_benchmarks.arena.results.store import Store, open_store
from bee_benchmarks.arena.run import Progress
from bee_benchmarks.balance.costs import STEP_SECONDS, game_seconds
from bee_benchmarks.balance.defaults import EDITION, EDITION_KEY, GAMES, Defaults
from bee_benchmarks.balance.experiment import Experiment, Games
from bee_benchmarks.balance.figures import MIN_DEALS
from bee_benchmarks.balance.learning import (
    LEARNERS,
    LEARNT,
    School,
    Trainer,
    deal_together,
    part_name,
    share_out,
)
from bee_benchmarks.balance.metrics import MetricBook
from bee_benchmarks.balance.network import NETWORK, judge_warnings, player_warnings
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
#: Random turns before a network takes over, in a game that always begins alike.
OPENING_TURNS = 4
#: The set of deals on which a second player checks seats and changes. No first player meets it.
SECOND_DEALS = 5


class Running(TypedDict, total=False):
    """The keywords that every command takes."""

    agent: AgentLike | None
    games: int | None
    effort: float
    seed: int
    workers: int | None
    ray: str | None
    out: FolderName | None
    progress: Progress | None
    opening_turns: int
    learn: Trainer | None
    learn_steps: int | None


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
        with warnings.catch_warnings(action="ignore", category=OtherRulesWarning):  # the lab says it once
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


def _has_one_deal(game: Game) -> bool:
    first, *others = (game.new_state(seed).observe() for seed in range(8))
    return all(np.array_equal(first, other) for other in others)


@dataclass
class Lab:
    kind: str
    game: Game
    agent: AgentLike | None = None
    games: int | None = None
    effort: float = 1.0
    seed: int = 0
    workers: int | None = 1
    ray: str | None = None
    out: FolderName | None = None
    progress: Progress | None = None
    opening_turns: int = 0
    learn: Trainer | None = None
    learn_steps: int | None = None
    #: The forecast for the whole command, if it will ask for more experiments later.
    expected_seconds: float = field(default=0.0, init=False)

    def __post_init__(self) -> None:
        check_workers(self.workers, self.ray)
        if self.games is not None:
            self.games = check_integer("the number of games", self.games, 1, MAX_GAMES)
        is_sound = isinstance(self.effort, numbers.Real) and 0 < float(self.effort) <= MAX_EFFORT
        require(is_sound, f"the effort must be above 0 and at most {MAX_EFFORT}, not {brief(self.effort)}")
        self.seed = check_seed(self.seed)
        self.defaults = Defaults(self.out, f"balance {self.kind}", self.game)
        self.game = game_as_stored(self.game, self.defaults.manifest)
        self.school = self._open_school()
        self.entrant = (
            LEARNT if self.school else enter(self.defaults.agent() if self.agent is None else self.agent)
        )
        never_varies = self.school or (self.agent is None and self.entrant.settings == NETWORK)
        if never_varies:
            self.opening_turns = self._network_opening_turns()
        self.metrics = MetricBook(self.game, by_chances=not self.defaults.is_first_edition)
        is_greedy = self.entrant.settings == "greedy"
        self.quick_greedy = enter(self.defaults.quick_greedy(is_main_agent=is_greedy or bool(self.school)))
        self.side_entrant = self.quick_greedy if is_greedy else self.entrant
        #: A sentence for each experiment whose games repeated.
        self.repeats: list[str] = []
        #: A sentence for each experiment whose rules the agent's network did not learn.
        self.other_rules: list[str] = []
        #: The same for the network that judges the winning chances.
        self.judged_other_rules: list[str] = []
        self.folder: Path | None = None
        self._home = Path()  # of the learnt players
        self._training_seconds = 0.0
        self._kept: dict[str, Games] = {}
        self._numbers = itertools.count(1)
        self._seconds_done, self.total_games = 0.0, 0

    def _open_school(self) -> School | None:
        if self.learn is None:
            require(self.learn_steps is None, "--learn-steps needs --learn")
            return None
        require(self.agent is None, "give --learn or --agent, not both: learnt players play")
        return School(self.learn, self.game, self.learn_steps, self.seed, self.defaults.manifest.get("learn"))

    def _network_opening_turns(self) -> int:
        if self.opening_turns or not _has_one_deal(self.game):
            return self.opening_turns
        return max(OPENING_TURNS, self.game.num_players)

    def size(self, game: Game, entrants: Sequence[Entrant], seconds: float) -> int:
        """The games that fit in this much of one core, or enough for a test, times the effort."""
        least = MIN_DEALS * max(game.num_players, 2)
        return math.ceil(
            self.effort * min(max(seconds / game_seconds(game, entrants), least), MAX_DEFAULT_GAMES)
        )

    def main_size(self, seconds: float, entrant: Entrant | None = None) -> int:
        if self.games:
            return self.games
        today = self.size(self.game, [entrant or self.entrant], seconds)
        return self.defaults.main_size(today, LEARNERS if self.school else 1)

    def experiment(
        self, name: str, game: Game, entrants: Sequence[Entrant], games: int, deals: int = 0, **options: Any
    ) -> Experiment:
        """Experiments with the same `deals` share them. The arena plays set 0, given the same seed."""
        if len(entrants) == game.num_players == 1:  # so that solo deals are replayed too
            entrants = [*entrants, *entrants]
        seed = derive_seed(self.seed, Purpose.EVALUATION, -1, deals) if deals else self.seed
        is_second_player = self.entrant.settings != NETWORK and entrants[-1].settings == NETWORK
        opening_turns = self._network_opening_turns() if is_second_player else self.opening_turns
        options |= {"game_seconds": game_seconds(game, entrants), "opening_turns": opening_turns}
        experiment = Experiment(game, entrants, games, seed, name=name, **options)
        stored, learners = self.defaults.experiments.get(name), 0
        if LEARNT in entrants:
            learners = experiment.learners or LEARNERS
            round_games = learners * experiment.deal_games
            whole = math.ceil(games / round_games) * round_games
            experiment = replace(experiment, least_games=whole, learners=learners)
            stored = self.defaults.experiments.get(part_name(name, 1))
        else:
            experiment = replace(experiment, learners=0)
        if stored and set(stored.measures) <= set(experiment.all_measures):
            size = stored.games * max(learners, 1)
            return replace(experiment, least_games=size, stored_measures=tuple(stored.measures))
        return experiment

    def measured(
        self, name: str, game: Game, games: int, deals: int = 0, player: Entrant | None = None, **options: Any
    ) -> Experiment:
        """Self-play in which every one of the command's metrics is measured."""
        options |= {"is_judged": self.metrics.by_chances, "own_metrics": tuple(self.metrics.own.values())}
        return self.experiment(name, game, [player or self.entrant], games, deals, **options)

    def side_size(self, game: Game, entrants: Sequence[Entrant], seconds: float) -> int:
        """The default size, or the size that was asked for if that is smaller."""
        return min(self.size(game, entrants, seconds), self.games or MAX_GAMES)

    def side_experiment(
        self, name: str, game: Game, entrants: Sequence[Entrant], seconds: float, **options: Any
    ) -> Experiment:
        return self.experiment(name, game, entrants, self.side_size(game, entrants, seconds), **options)

    @contextlib.contextmanager
    def open(self, *other_games: Game, **question: Any) -> Iterator[None]:
        """Hold the folder. All that can be refused is refused first, so that a mistake leaves nothing."""
        if self.school:
            self.school.choose_start([self.game, *other_games])
        else:
            referee = Referee(self.experiment("", self.game, [self.entrant], 1))
            with (
                contextlib.closing(referee),
                warnings.catch_warnings(action="ignore", category=OtherRulesWarning),
            ):
                referee.seat_players()
        with contextlib.ExitStack() as stack:
            if self.out is not None:
                self.folder = self._home = stack.enter_context(self._claim(self.out, question))
            elif self.school:
                self._home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            yield

    def _claim(self, out: FolderName, question: dict[str, Any]) -> contextlib.AbstractContextManager[Path]:
        for module in ("jinja2", "matplotlib"):  # which the page needs
            import_extra(module, "balance")
        sizes = {"games": self.games, "effort": float(self.effort), "seed": self.seed}
        sizes["opening_turns"] = int(self.opening_turns) or None
        players = {"agent": self.entrant.describe(), "learn": self.school and self.school.describe()}
        own = {"own_metrics": {name: metric.digest for name, metric in self.metrics.own.items()} or None}
        command = describe_game(self.game) | players | sizes | own | question
        return claim_folder(out, f"balance {self.kind}", command, {EDITION_KEY: EDITION})

    def play(self, experiments: Sequence[Experiment]) -> list[Games]:
        """Train and play whatever the folder does not already hold."""
        if self.school:
            parts = self._train(self.school, experiments)
            rows = iter(self._play([part for each in parts for part in each]))
            played = [deal_together(each[0], [next(rows) for _ in each]) for each in parts]
        else:
            self._note_other_rules(experiments)
            played = self._play(experiments)
        return [self._without_repeats(Games(*pair)) for pair in zip(experiments, played, strict=True)]

    def play_once(self, experiments: Sequence[Experiment]) -> list[Games]:
        """As `play`, for experiments that several findings may ask for."""
        new = [experiment for experiment in experiments if experiment.name not in self._kept]
        self._kept |= {games.experiment.name: games for games in self.play(new)}
        return [self._kept[experiment.name] for experiment in experiments]

    def _note_other_rules(self, experiments: Sequence[Experiment]) -> None:
        own = [each for each in experiments if self.entrant in each.entrants and not each.is_trial]
        for game in dict.fromkeys(each.game for each in own):
            self.other_rules += player_warnings(self.entrant, game)
        for game in dict.fromkeys(each.game for each in own if each.is_judged):
            self.judged_other_rules += judge_warnings(game)

    def _train(self, school: School, experiments: Sequence[Experiment]) -> list[list[Experiment]]:
        """Train the players that are missing. Returns each experiment as a part for each of its players."""
        pupils = [school.pupils(each, self._home) if each.learners else [] for each in experiments]
        missing = {pupil.folder: pupil for each in pupils for pupil in each if not pupil.folder.exists()}
        seconds = school.steps * STEP_SECONDS
        self._training_seconds += len(missing) * seconds
        total = self._forecast(len(missing) * seconds + sum(each.seconds for each in experiments))
        self._report(total)
        for _ in school.train(list(missing.values()), check_workers(self.workers, self.ray)):
            self._seconds_done += seconds
            self._report(total)
        return [share_out(each, own) or [each] for each, own in zip(experiments, pupils, strict=True)]

    def _forecast(self, seconds: float) -> float:
        """For the whole command, of which so many seconds are known to lie ahead."""
        return max(self.expected_seconds + self._training_seconds, self._seconds_done + seconds)

    def _play(self, experiments: Sequence[Experiment]) -> list[Array]:
        total = self._forecast(sum(experiment.seconds for experiment in experiments))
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
        return [np.concatenate(rows) for rows in parts]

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
        name = f"{next(self._numbers):03}-{experiment.slug}"
        if stored := self.defaults.experiments.get(experiment.name):
            name = stored.folder
        return stack.enter_context(open_store(self.folder / GAMES / name, experiment))

    def _report(self, total: float) -> None:
        if self.progress:
            self.progress(min(round(1000 * self._seconds_done / total), 1000), 1000)
