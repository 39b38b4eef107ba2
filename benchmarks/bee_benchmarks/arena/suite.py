"""The suite: one agent against a fixed ladder of opponents in every game, on deals that nothing else uses."""

import contextlib
import dataclasses
import math
import statistics
import tomllib
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bee_benchmarks.arena.agent_files import Pin
from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.referee import Referee
from bee_benchmarks.arena.results.folder import FolderName, claim_folder, read_manifest
from bee_benchmarks.arena.results.result import RESULT_VERSION, Result
from bee_benchmarks.arena.run import Progress, count_replays, run_plan
from bee_benchmarks.workers import check_workers
from bee_envs.engine import Agent, Game, Purpose, derive_seed, load_settings, require, unknown
from bee_envs.engine.agents import PATH_SETTING, AgentLike, AgentName
from bee_envs.engine.registry import find_spec
from bee_envs.support.files import read_json, write_json

#: A folder for each version, with its own copy of the games' settings and of the opponents' weights.
SUITES = Path(__file__).with_name("suites")


@dataclass(frozen=True)
class SuiteResult:
    """One agent's results in the suite."""

    suite: int  # its version
    agent: str
    is_full: bool  # every game was played, as often as the suite says
    score: float  # the mean of the matches' win rates
    ci_low: float
    ci_high: float
    matches: list[Result]  # the agent is first in each, and its opponent second

    def to_dict(self) -> dict[str, Any]:
        """What `bee arena --suite --json` prints."""
        return {
            "version": RESULT_VERSION,
            **vars(self),
            "matches": [match.to_dict() for match in self.matches],
        }


@dataclass(frozen=True, kw_only=True)
class _Network(Entrant):
    """An opponent with the suite's own weights, which each worker finds in its own installation."""

    version: int
    file: str
    sha256: str

    @property
    def path(self) -> Path:
        return SUITES / str(self.version) / self.file

    def build(self, seed: int) -> Agent:
        assert isinstance(self.source, AgentName)
        settings = {**self.source.settings, PATH_SETTING: self.path}
        return dataclasses.replace(self.source, settings=settings).build(seed)

    def shipped_digest(self, game: Game) -> None:
        return None

    def check_files(self) -> None:
        is_pinned = Pin((self.path,), self.sha256).holds()
        require(is_pinned, f"{self.path} is not the file that suite {self.version} pins")


def suite_versions() -> list[int]:
    return sorted(int(file.parent.name) for file in SUITES.glob("*/suite.toml"))


def read_suite(version: int | None = None) -> dict[str, Any]:
    """What a version's `suite.toml` holds. The default is the newest."""
    versions = suite_versions()
    if version is not None and version not in versions:
        raise unknown("version of the suite", version, map(str, versions))
    file = SUITES / str(version or versions[-1]) / "suite.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def settings_file(suite: dict[str, Any], game_id: str) -> Path:
    """The file with all of a game's options and components in this suite."""
    return SUITES / str(suite["version"]) / f"{game_id}.json"


def _opponent(suite: dict[str, Any], game: Game, label: str, name: str) -> Entrant:
    with warnings.catch_warnings(action="ignore"):  # a user's run called `ppo` is of no concern here
        entrant = enter(name, label)
    file = f"{game.name}-{label}.safetensors"
    if file not in suite["weights"]:
        return entrant
    network = _Network(**vars(entrant), version=suite["version"], file=file, sha256=suite["weights"][file])
    network.check_files()
    return network


def plan_matches(suite: dict[str, Any], entrant: Entrant, only: str | None = None) -> list[Plan]:
    """Each match has deals of its own, so that their results are independent."""
    names = [find_spec(name).name for name in suite["ladders"]]
    if only is not None and find_spec(only).name not in names:
        raise unknown("game of the suite", only, names)
    plans = []
    for number, (game_id, ladder) in enumerate(suite["ladders"].items()):
        if only is None or find_spec(only).name == names[number]:
            game = load_settings(read_json(settings_file(suite, game_id)))
            for rung, (label, name) in enumerate(ladder.items()):
                seed = derive_seed(suite["seed"], Purpose.SUITE, number, rung)
                entrants = [entrant, _opponent(suite, game, label, name)]
                plans.append(Plan(game, entrants, suite["games"], seed, purpose=Purpose.SUITE))
    return plans


def _combine(matches: list[Result]) -> tuple[float, float, float]:
    """The mean win rate. The distances to the intervals' ends add as independent errors do."""
    standings = [match.agents[0] for match in matches]
    score = statistics.fmean(agent.win_rate for agent in standings)
    below = math.hypot(*(agent.win_rate - agent.ci_low for agent in standings))
    above = math.hypot(*(agent.ci_high - agent.win_rate for agent in standings))
    return score, score - below / len(matches), score + above / len(matches)


def _play_matches(
    plans: list[Plan], workers: int | None, ray: str | None, folder: Path | None, progress: Progress | None
) -> list[Result]:
    matches: list[Result] = []

    def report(done: int, total: int) -> None:
        if progress:
            progress(total * len(matches) + done, total * len(plans))

    for plan in plans:
        out = folder / f"{plan.game.name}-{plan.entrants[1].name}" if folder else None
        matches.append(run_plan(plan, workers, ray, out, report))
    return matches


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
    """Score an agent against the suite's ladders. The other keywords are those of `run_arena`.

    Args:
        agent: a name or an object.
        game: keep to this one game.
        games: the length of each match, for a quick look.
        version: the suite's version. The default is that of `out` if it has been begun, or else the newest.
    """
    check_workers(workers, ray)
    suite = read_suite(read_manifest(out).get("suite") if version is None else version)
    entrant, recorded = enter(agent), count_replays(out, replays)
    is_full = game is None and games in (None, suite["games"])
    plans = plan_matches(suite if games is None else suite | {"games": games}, entrant, game)
    plans = [dataclasses.replace(plan, move_timeout=move_timeout, recorded=recorded) for plan in plans]
    for plan in {plan.game: plan for plan in plans}.values():  # refuse an agent now, not four games later
        with contextlib.closing(Referee(plan)) as referee:
            referee.seat_players()
    command = {"suite": suite["version"], "matches": [plan.game.id for plan in plans]}
    command |= {key: plans[0].describe()[key] for key in ("agents", "games", "move_timeout", "replays")}
    with contextlib.nullcontext() if out is None else claim_folder(out, "suite", command) as folder:
        matches = _play_matches(plans, workers, ray, folder, progress)
        result = SuiteResult(suite["version"], entrant.name, is_full, *_combine(matches), matches)
        if folder:
            write_json(folder / "results.json", result.to_dict())
    return result
