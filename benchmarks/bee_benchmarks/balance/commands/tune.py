"""`run_tune`: search for values that meet targets, then judge the best on deals that had no part in that."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

import numpy as np

import bee_envs
from bee_benchmarks.balance.experiment import Games
from bee_benchmarks.balance.figures import Document
from bee_benchmarks.balance.knobs import Knob, differences, find_knob, read_values, turn
from bee_benchmarks.balance.lab import Lab, Running
from bee_benchmarks.balance.output.document import publish
from bee_benchmarks.balance.targets import MET, MISSED, Target, read_target
from bee_benchmarks.balance.wording import FINDING, Statement, open_question, say, typed
from bee_envs.engine import BadInputError, Game, require
from bee_envs.support.checks import check_integer, plain
from bee_envs.support.errors import import_extra
from bee_envs.support.files import write_text

#: A choice of values, as a place in each knob's list.
Choice = tuple[int, ...]

#: Of one core, for the whole command.
SECONDS = 200
DEFAULT_TRIALS, MAX_TRIALS = 24, 1000
#: Trials that are played together. It is fixed, so that the search does not depend on the workers.
GENERATION = 4
#: The best of many noisy trials was probably lucky, so this many play again, with this many times the games.
FINALISTS, FINAL_SCALE = 3, 2
CONFIRMATION_SCALE = 4
SEARCH_DEALS, FINAL_DEALS, FRESH_DEALS = range(3)
#: Of choices that meet the targets equally, the one nearest to the present values wins.
PULL = 1e-9


class Search:
    def __init__(
        self, lab: Lab, space: Mapping[Knob, Sequence[Any]], targets: list[Target], size: int
    ) -> None:
        self.lab, self.space, self.targets, self.size = lab, space, targets, size
        self.played: dict[Choice, Games] = {}
        self.refused: dict[Choice, str] = {}
        (present,) = lab.play([lab.measured("present", lab.game, size)])
        spreads = (float(np.std(target.metric.measure(present).by_deal)) for target in targets)
        #: Misses are counted in the present rules' standard deviations, so that targets can be added up.
        self._scales = [spread if spread > 1e-9 else 1.0 for spread in spreads]

    def values(self, choice: Choice) -> dict[Knob, Any]:
        return {knob: values[place] for (knob, values), place in zip(self.space.items(), choice, strict=True)}

    def play(self, stage: str, choices: Sequence[Choice], scale: int, deals: int) -> list[Games]:
        """These games give no verdict, so with `--learn` one player is enough for each choice."""
        lab, experiments = self.lab, []
        for choice in choices:
            name, game = " ".join([stage, *map(str, choice)]), turn(lab.game, self.values(choice))
            experiments.append(lab.measured(name, game, scale * self.size, deals, learners=1))
        return lab.play(experiments)

    def try_out(self, choices: Iterable[Choice]) -> None:
        """Play those that are new. Values that are each allowed may still not go together."""
        new = [choice for choice in dict.fromkeys(choices) if choice not in self.played]
        for choice in new:
            try:
                turn(self.lab.game, self.values(choice))
            except BadInputError as error:
                self.refused[choice] = str(error)
        new = [choice for choice in new if choice not in self.refused]
        self.played |= zip(new, self.play("trial", new, 1, SEARCH_DEALS), strict=True)

    def loss(self, choice: Choice, *more: Games) -> float:
        if choice not in self.played:
            return math.inf
        first = self.played[choice]
        games = Games(first.experiment, np.concatenate([part.rows for part in (first, *more)]))
        misses = [target.miss(target.metric.measure(games).mean) for target in self.targets]
        loss = sum((miss / scale) ** 2 for miss, scale in zip(misses, self._scales, strict=True))
        return math.inf if math.isnan(loss) else loss + PULL * self._distance(choice)

    def _distance(self, choice: Choice) -> float:
        pairs = [(knob.read(self.lab.game), value) for knob, value in self.values(choice).items()]
        return sum(abs(a - b) if _are_numbers([a, b]) else a != b for a, b in pairs)

    def explore(self, study: Any, trials: int) -> None:
        """Try every choice if there are trials enough, and otherwise those that Optuna asks for."""
        sizes = [len(values) for values in self.space.values()]
        if math.prod(sizes) <= trials:
            self.try_out(itertools.product(*map(range, sizes)))
            return
        while len(study.trials) < trials:
            asked = [study.ask() for _ in range(min(GENERATION, trials - len(study.trials)))]
            choices = [tuple(_suggest(trial, *entry) for entry in self.space.items()) for trial in asked]
            self.try_out(choices)
            for trial, choice in zip(asked, choices, strict=True):
                study.tell(trial, self.loss(choice))

    def choose(self) -> Choice:
        if not self.played:
            raise BadInputError(f"the game refused every trial, as in: {next(iter(self.refused.values()))}")
        finalists = sorted(self.played, key=self.loss)[:FINALISTS]
        again = dict(zip(finalists, self.play("final", finalists, FINAL_SCALE, FINAL_DEALS), strict=True))
        return min(finalists, key=lambda choice: self.loss(choice, again[choice]))

    def trials(self) -> list[Document]:
        """Best first. These figures chose the values, so they flatter the best ones."""
        return [
            {
                "name": " ".join(
                    f"{knob.name}={typed(value)}" for knob, value in self.values(choice).items()
                ),
                "metrics": [
                    t.metric.heading() | t.metric.measure(self.played[choice]).figure() for t in self.targets
                ],
            }
            for choice in sorted(self.played, key=self.loss)
        ]


def _are_numbers(values: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _new_study(seed: int, trials: int) -> Any:
    optuna = import_extra("optuna", "balance")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=trials // 3, constant_liar=True)
    return optuna.create_study(sampler=sampler)


def _suggest(trial: Any, knob: Knob, values: Sequence[Any]) -> int:
    if _are_numbers(values):
        return trial.suggest_int(knob.name, 0, len(values) - 1)
    return trial.suggest_categorical(knob.name, range(len(values)))


def _read_space(game: Game, vary: Mapping[str, str | Sequence[Any]]) -> dict[Knob, Sequence[Any]]:
    space: dict[Knob, Sequence[Any]] = {}
    for key, given in vary.items():
        knob = find_knob(game, key)
        values = read_values(given) if isinstance(given, str) else plain(list(given))
        require(values and knob not in space, f"give {knob.name} once, with at least one value")
        space[knob] = sorted(set(values)) if _are_numbers(values) else values
    require(space, "name a value to vary, as in: --vary head_start.1=0..6")
    for end in (0, -1):
        turn(game, {knob: values[end] for knob, values in space.items()})
    return space


def _describe(target: Document) -> Statement:
    share, verdict = target["is_share"], target["after"]["verdict"]
    detail = (
        f"On fresh deals it is {say(target['after'], share)} with the tuned values, and "
        f"{say(target['before'], share)} with the present ones. The target is {target['target']}."
    )
    if verdict in (MET, MISSED):
        return Statement(FINDING, "targets", f"{target['label']}: target {verdict}", detail)
    return open_question("targets", f"Whether “{target['label']}” meets its target", detail)


def _confirm(search: Search, tuned: Game) -> Document:
    lab, size = search.lab, CONFIRMATION_SCALE * search.size
    sides = {"fresh present": lab.game, "fresh tuned": tuned}
    before, after = lab.play(
        [
            # The player that made a choice look best may have been lucky too.
            lab.measured(name, game, size, FRESH_DEALS, learns_apart=game is tuned)
            for name, game in sides.items()
        ]
    )
    targets = [
        target.metric.heading()
        | {"target": target.describe(), "before": target.check(before), "after": target.check(after)}
        for target in search.targets
    ]
    return {**after.heading(), "targets": targets}


def run_tune(
    game: str | Game,
    vary: Mapping[str, str | Sequence[Any]],
    targets: Sequence[str],
    *,
    trials: int = DEFAULT_TRIALS,
    **running: Unpack[Running],
) -> Document:
    """What `bee balance tune --json` prints. `games` is the number for each trial."""
    lab = Lab("tune", bee_envs.load(game), **running)
    space, goals = (
        _read_space(lab.game, vary),
        [t for text in targets for t in read_target(lab.game, text, lab.metrics)],
    )
    require(goals, "name a target, as in: --target fair")
    count = min(check_integer("trials", trials, 1, MAX_TRIALS), math.prod(map(len, space.values())))
    shares = 1 + count + FINALISTS * FINAL_SCALE + 2 * CONFIRMATION_SCALE
    size = lab.main_size(SECONDS / shares)
    question = {knob.name: values for knob, values in space.items()}
    study = _new_study(lab.seed, trials)
    with lab.open(vary=question, targets=list(targets), trials=trials):
        lab.expected_seconds = shares * lab.experiment("", lab.game, [lab.entrant], size).seconds
        search = Search(lab, space, goals, size)
        search.explore(study, trials)
        best = search.values(search.choose())
        tuned = turn(lab.game, best)
        changes = differences(lab.game, tuned)
        body: Document = {"best": {knob.name: value for knob, value in best.items()}, "differences": changes}
        body |= {**_confirm(search, tuned), "trials": search.trials(), "tuned": tuned.settings()}
        body["options"] = {
            change["name"]: change["after"] for change in changes if change["name"] in tuned.options
        }
        if lab.folder:
            write_text(lab.folder / "components.toml", tuned.components.to_toml())
        return publish(lab, [_describe(target) for target in body["targets"]], body)
