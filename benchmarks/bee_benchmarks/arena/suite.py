"""The suite: one agent against a fixed ladder of opponents in every game, on deals that nothing else uses."""

import contextlib
import dataclasses
import hashlib
import math
import statistics
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bee_envs
from bee_agents.networks.weights import SHIPPED
from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.referee import Referee
from bee_benchmarks.arena.results.folder import FolderName, claim_folder
from bee_benchmarks.arena.results.result import RESULT_VERSION, Result
from bee_benchmarks.arena.run import Progress, count_replays, run_plan
from bee_benchmarks.workers import check_workers
from bee_envs.engine import Purpose, derive_seed, require, unknown
from bee_envs.engine.agents import AgentLike
from bee_envs.engine.registry import find_spec
from bee_envs.support.files import write_json

SUITE_FILE = Path(__file__).with_name("suite.toml")


@dataclass(frozen=True)
class SuiteResult:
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


def read_suite() -> dict[str, Any]:
    return tomllib.loads(SUITE_FILE.read_text(encoding="utf-8"))


def digest_of_weights(file: str) -> str:
    return hashlib.sha256((SHIPPED / file).read_bytes()).hexdigest()


def plan_matches(suite: dict[str, Any], entrant: Entrant, only: str | None = None) -> list[Plan]:
    """Each match has deals of its own, so that their results are independent."""
    names = [find_spec(name).name for name in suite["ladders"]]
    if only is not None and find_spec(only).name not in names:
        raise unknown("game of the suite", only, names)
    for file, digest in suite["weights"].items():
        require(
            digest_of_weights(file) == digest, f"{file} is not the file that suite {suite['version']} pins"
        )
    plans = []
    for number, (name, ladder) in enumerate(suite["ladders"].items()):
        if only is None or find_spec(only).name == names[number]:
            game = bee_envs.load(name, players=suite["players"]).at_edition(1)
            for rung, (label, opponent) in enumerate(ladder.items()):
                seed = derive_seed(suite["seed"], Purpose.SUITE, number, rung)
                plans.append(
                    Plan(game, [entrant, enter(opponent, label)], suite["games"], seed, purpose=Purpose.SUITE)
                )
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
) -> SuiteResult:
    """Score an agent. `game` keeps to one game, and `games` is the length of each match, for a quick look."""
    check_workers(workers, ray)
    suite, entrant, recorded = read_suite(), enter(agent), count_replays(out, replays)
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
