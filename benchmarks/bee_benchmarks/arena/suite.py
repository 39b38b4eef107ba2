"""The suite: rates one agent against a fixed ladder of opponents in every game."""

import contextlib
import dataclasses
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.arena.ladders import Ladder, read_ladders, read_suite
from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.referee import Referee
from bee_benchmarks.arena.results.folder import FolderName, claim_folder, read_manifest
from bee_benchmarks.arena.results.result import RESULT_VERSION, Result
from bee_benchmarks.arena.run import Progress, count_replays, run_plan
from bee_benchmarks.stats.intervals import games_worth
from bee_benchmarks.stats.ratings import Showing, expected_share, rate_on_scale
from bee_benchmarks.workers import check_workers
from bee_envs.engine.agents import AgentLike
from bee_envs.support.files import write_json

#: A value, and the low and the high end of its 95% interval.
Figure = tuple[float, float, float]


@dataclass(frozen=True)
class Rating:
    """Elo above `random` in one game, on the scale of one version of the suite, with its 95% interval."""

    game: str
    rating: float
    ci_low: float
    ci_high: float


@dataclass(frozen=True)
class SuiteResult:
    """One agent's results in the suite."""

    suite: int  # its version
    agent: str
    is_full: bool  # every game was played, as often as the suite says
    score: float  # the mean win rate against all the rungs; from version 2, as the ratings foretell it
    ci_low: float
    ci_high: float
    matches: list[Result]  # the agent is first in each, and its opponent second
    ratings: list[Rating] = field(default_factory=list)  # from version 2
    probes: list[Result] = field(default_factory=list)  # the short matches that found its level

    def to_dict(self) -> dict[str, Any]:
        """What `bee arena --suite --json` prints."""
        return {
            "version": RESULT_VERSION,
            **vars(self),
            "matches": [match.to_dict() for match in self.matches],
            "ratings": [dataclasses.asdict(rating) for rating in self.ratings],
            "probes": [probe.to_dict() for probe in self.probes],
        }


def showing(match: Result, opponent_rating: float) -> Showing:
    """What the first agent showed. Games that share a deal, or repeat, count as their interval says."""
    agent = match.agents[0]
    return Showing(opponent_rating, agent.win_rate, games_worth(agent.win_rate, agent.ci_low, agent.ci_high))


def _rate(ladder: Ladder, matches: Sequence[Result]) -> Figure:
    showings = [showing(match, ladder.ratings[match.agents[1].name]) for match in matches]
    return rate_on_scale(showings, list(ladder.ratings.values()))


def _combine(figures: Sequence[Figure]) -> Figure:
    """The mean. The distances to the intervals' ends add as independent errors do."""
    mean = statistics.fmean(value for value, _, _ in figures)
    below = math.hypot(*(value - low for value, low, _ in figures))
    above = math.hypot(*(high - value for value, _, high in figures))
    return mean, mean - below / len(figures), mean + above / len(figures)


@dataclass
class _Climb:
    """One agent's matches on the ladders, and what they have shown."""

    entrant: Entrant
    games: int  # in each match
    total_matches: int
    workers: int | None
    ray: str | None
    move_timeout: float | None
    recorded: int
    progress: Progress | None
    folder: Path | None = None
    matches: list[Result] = field(default_factory=list)
    probes: list[Result] = field(default_factory=list)
    ratings: list[Rating] = field(default_factory=list)
    scores: list[Figure] = field(default_factory=list)

    def _plan(self, ladder: Ladder, label: str, games: int, is_probe: bool = False) -> Plan:
        plan = ladder.plan(self.entrant, label, games, is_probe)
        return dataclasses.replace(plan, move_timeout=self.move_timeout, recorded=self.recorded)

    def describe(self, ladders: Sequence[Ladder]) -> dict[str, Any]:
        """What decides the results. An agent that cannot play is refused now, and not four games later."""
        plans = [self._plan(ladder, "random", self.games) for ladder in ladders]
        for plan in plans:
            with contextlib.closing(Referee(plan)) as referee:
                referee.seat_players()
        return {key: plans[0].describe()[key] for key in ("agents", "games", "move_timeout", "replays")}

    def _report(self, done: int, total: int) -> None:
        if self.progress:
            self.progress(total * len(self.matches) + done, total * self.total_matches)

    def _match(self, ladder: Ladder, label: str) -> Result:
        out = self.folder and self.folder / f"{ladder.game.name}-{label}"
        match = run_plan(self._plan(ladder, label, self.games), self.workers, self.ray, out, self._report)
        self.matches.append(match)
        return match

    def _probe(self, ladder: Ladder, label: str, games: int) -> Result:
        out = self.folder and self.folder / f"{ladder.game.name}-{label}-probe"
        probe = run_plan(self._plan(ladder, label, min(games, self.games), True), self.workers, self.ray, out)
        self.probes.append(probe)
        return probe

    def _find_level(self, ladder: Ladder, games: int) -> float:
        """Probe the rung nearest to the rating so far, until that is one that has been probed."""
        probes: dict[str, Result] = {}
        while True:
            level, _, _ = _rate(ladder, list(probes.values()))
            label = ladder.nearest(level)[0]
            if label in probes:
                return level
            probes[label] = self._probe(ladder, label, games)

    def play_every_rung(self, ladder: Ladder) -> None:
        for label in ladder.rungs:
            agent = self._match(ladder, label).agents[0]
            self.scores.append((agent.win_rate, agent.ci_low, agent.ci_high))

    def play_near_its_level(self, ladder: Ladder, probe_games: int, matches: int) -> None:
        """Only the full matches give the rating, since a probe may be far from the agent's level."""
        nearest = ladder.nearest(self._find_level(ladder, probe_games))[:matches]
        figure = _rate(ladder, [self._match(ladder, label) for label in ladder.rungs if label in nearest])
        score, low, high = (expected_share(rating, list(ladder.ratings.values())) for rating in figure)
        self.ratings.append(Rating(ladder.game.id, *figure))
        self.scores.append((score, low, high))


def run_suite(
    agent: AgentLike,
    game: str | None = None,
    games: int | None = None,
    *,
    workers: int | None = 1,
    ray: str | None = None,
    out: FolderName | None = None,
    replays: bool = False,
    move_timeout: float | None = None,
    progress: Progress | None = None,
    version: int | None = None,
) -> SuiteResult:
    """Rate an agent against the suite's ladders. The other keywords are those of `run_arena`.

    Args:
        agent: a name or an object.
        game: keep to this one game.
        games: the length of each match, for a quick look.
        version: the suite's version. The default is that of `out` if it has been begun, or else the newest.
    """
    check_workers(workers, ray)
    suite = read_suite(read_manifest(out).get("suite") if version is None else version)
    entrant, ladders = enter(agent), read_ladders(suite, game)
    games = suite["games"] if games is None else games
    is_full = game is None and games == suite["games"]
    matches = [ladder.game.id for ladder in ladders for _ in range(suite.get("matches", len(ladder.rungs)))]
    climb = _Climb(
        entrant, games, len(matches), workers, ray, move_timeout, count_replays(out, replays), progress
    )
    command = {"suite": suite["version"], "matches": matches} | climb.describe(ladders)
    with contextlib.nullcontext() if out is None else claim_folder(out, "suite", command) as folder:
        climb.folder = folder
        for ladder in ladders:
            if ladder.ratings:
                climb.play_near_its_level(ladder, suite["probe_games"], suite["matches"])
            else:
                climb.play_every_rung(ladder)
        played = climb.matches, climb.ratings, climb.probes
        result = SuiteResult(suite["version"], entrant.name, is_full, *_combine(climb.scores), *played)
        if folder:
            write_json(folder / "results.json", result.to_dict())
    return result
