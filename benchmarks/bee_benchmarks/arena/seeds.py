"""`run_suite_over_seeds`: rates a method by several of its runs, with an interval over their seeds."""

import dataclasses
import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.arena.ladders import read_suite
from bee_benchmarks.arena.results.folder import FolderName, read_manifest
from bee_benchmarks.arena.results.result import RESULT_VERSION
from bee_benchmarks.arena.run import Progress
from bee_benchmarks.arena.suite import Figure, Rating, SuiteResult, run_suite
from bee_benchmarks.stats.intervals import mean_interval
from bee_envs.engine import require
from bee_envs.engine.agents import AgentLike
from bee_envs.support.files import write_json


@dataclass(frozen=True)
class MethodResult:
    """The means of several runs in the suite. Each interval is Student's, with the run as the unit."""

    suite: int  # its version
    is_full: bool
    score: float
    ci_low: float
    ci_high: float
    ratings: list[Rating]
    runs: list[SuiteResult]

    def to_dict(self) -> dict[str, Any]:
        """What `bee arena --suite --json` prints for several agents."""
        return {
            "version": RESULT_VERSION,
            **vars(self),
            "ratings": [dataclasses.asdict(rating) for rating in self.ratings],
            "runs": [run.to_dict() for run in self.runs],
        }


def _mean(values: Sequence[float]) -> Figure:
    mean, low, high = mean_interval(np.array(values), np.ones(len(values)))
    return float(mean), float(low), float(high)


def _combine(runs: list[SuiteResult]) -> MethodResult:
    by_game = zip(*(run.ratings for run in runs), strict=True)
    ratings = [Rating(each[0].game, *_mean([rating.rating for rating in each])) for each in by_game]
    score, low, high = _mean([run.score for run in runs])
    return MethodResult(runs[0].suite, runs[0].is_full, score, max(low, 0.0), min(high, 1.0), ratings, runs)


def _check_distinct(agents: Sequence[AgentLike]) -> None:
    """A run that is given twice would narrow the interval."""
    require(isinstance(agents, list | tuple) and agents[1:], "give a list of at least two runs of the method")
    sources = [enter(agent).source for agent in agents]
    for number, source in enumerate(sources):
        require(source not in sources[:number], f"{agents[number]} is given twice; give each run once")


def _check_folder(out: FolderName) -> None:
    """It is new, or holds only what this command writes."""
    names = {path.name for path in Path(out).expanduser().glob("[!.]*")}
    runs = {name for name in names if re.fullmatch(r"run-\d+", name)}
    others = names - runs - ({"results.json"} if runs else set())
    require(not others, f"{out} holds other files, such as {min(others, default='')}; give another folder")


def _report(progress: Progress, finished: int, runs: int, done: int, total: int) -> None:
    progress(finished * total + done, runs * total)


def run_suite_over_seeds(
    agents: Sequence[AgentLike],
    game: str | None = None,
    games: int | None = None,
    *,
    out: FolderName | None = None,
    progress: Progress | None = None,
    version: int | None = None,
    **running: Any,
) -> MethodResult:
    """Rate a method by runs that differ only in their training seed. The keywords are those of `run_suite`.

    Args:
        agents: a name or an object for each run.
        out: a folder that gets one for each run, `run-1` and so on. More runs may be added later.
    """
    _check_distinct(agents)
    folders = [out and Path(out).expanduser() / f"run-{number + 1}" for number in range(len(agents))]
    if out is not None:
        _check_folder(out)
    version = read_suite(read_manifest(folders[0]).get("suite") if version is None else version)["version"]
    runs = []
    for number, (agent, folder) in enumerate(zip(agents, folders, strict=True)):
        report = progress and functools.partial(_report, progress, number, len(agents))
        runs.append(run_suite(agent, game, games, out=folder, progress=report, version=version, **running))
    result = _combine(runs)
    if out is not None:
        write_json(Path(out).expanduser() / "results.json", result.to_dict())
    return result
