"""The loop that every algorithm runs in, with its clock, its logs, its learning curve and its checkpoints."""

import math
from collections.abc import Callable
from pathlib import Path

from bee_envs.engine import Game
from bee_training import curve, runs
from bee_training.learner import Learner
from bee_training.logs import Log, open_logs, shares_of_kinds
from bee_training.runs import Run
from bee_training.signals import deferring_signals

#: Takes the budget that is spent, and the whole.
Report = Callable[[float, float], None]


class Loop:
    """Trains `learner` until the run's goal. The most that a kill loses is `checkpoint_seconds`."""

    def __init__(
        self, folder: Path, run: Run, game: Game, learner: Learner, checkpoint_seconds: float
    ) -> None:
        self._folder, self._run, self._game, self._learner = folder, run, game, learner
        self._checkpoint_seconds = checkpoint_seconds
        self._agent = f"{folder.resolve()}:{learner.quick_settings}"

    def learn(self, report: Report | None) -> None:
        """The matches before the first update and after the last are not on the clock, nor is compiling."""
        run, done = self._run, self._run.progress
        budget = run.goal.left(done)
        self._save()
        if run.settings["curve_games"]:
            curve.warm_up(self._game, self._agent)
        with open_logs(self._folder, done.steps) as log:
            if not done.steps and not run.curve:
                self._add_point(log, curve.seconds_for_an_end(run.goal.seconds or 0))
            self._learner.warm_up()
            with deferring_signals() as stopped:
                self._train(log, stopped, budget, report)
                self._save()
            if run.goal.left(done) <= 0:
                self._add_point(log, curve.seconds_for_an_end(done.seconds))

    def _train(self, log: Log, stopped: Callable[[], bool], budget: float, report: Report | None) -> None:
        run, done = self._run, self._run.progress
        started, saved = curve.clock() - done.seconds, done.seconds
        shares = 0  # of the budget, that the learning curve has a point for
        while run.goal.left(done) > 0 and (update := self._learner.update(stopped, run.goal.share(done))):
            runs.check_finite(self._folder, update.figures.values())
            done.steps += update.steps
            done.games += update.games
            done.seconds = curve.clock() - started
            totals = {"run/seconds": done.seconds, "run/games": done.games}
            log(done.steps, totals | update.figures | shares_of_kinds(self._game, update.chosen))

            spent = budget - max(run.goal.left(done), 0)
            share = math.floor(curve.POINTS * spent / budget)
            since = done.seconds - (run.curve[-1].seconds if run.curve else 0)
            if shares < share < curve.POINTS and since >= curve.LEAST_SECONDS:
                shares = share
                self._add_point(log, curve.TIME_SHARE * since)
            if done.seconds - saved >= self._checkpoint_seconds:
                self._save()
                saved = done.seconds
            if report:
                report(spent, budget)

    def _save(self) -> None:
        runs.save(self._folder, self._run, self._game, self._learner)

    def _add_point(self, log: Log, seconds: float) -> None:
        """Play a match of about that long, if the run has a curve. Nothing in training depends on it."""
        run, game, settings = self._run, self._game, self._learner.quick_settings
        if not run.settings["curve_games"]:
            return
        self._save()
        figures = curve.play_match(
            game, self._agent, run.settings["curve_games"], seconds, run.settings["seed"]
        )
        point = curve.Point(steps=run.progress.steps, seconds=run.progress.seconds, **figures)
        run.curve.append(point)
        runs.write_run(self._folder, run)
        log(point.steps, {"greedy/win_rate": point.win_rate, "greedy/lead": point.lead})
        title = f"{game.name}, {game.num_players}p: {run.agent} ({settings}) against greedy"
        curve.draw(self._folder / curve.CURVE_FILE, run.curve, title)
