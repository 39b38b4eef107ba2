"""The versions of the suite: for each game, a fixed ladder of opponents, and deals that nothing else uses."""

import dataclasses
import tomllib
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bee_benchmarks.arena.agent_files import Pin
from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.arena.plan import Plan
from bee_envs.engine import Agent, Game, Purpose, derive_seed, load_settings, require, unknown
from bee_envs.engine.agents import PATH_SETTING, AgentName
from bee_envs.engine.registry import find_spec
from bee_envs.support.files import read_json

#: A folder for each version, with its own copy of the games' settings and of the opponents' weights.
SUITES = Path(__file__).with_name("suites")

#: What a version's `suite.toml` holds.
Suite = dict[str, Any]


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


def read_suite(version: int | None = None) -> Suite:
    """The default is the newest."""
    versions = suite_versions()
    if version is not None and version not in versions:
        raise unknown("version of the suite", version, map(str, versions))
    file = SUITES / str(version or versions[-1]) / "suite.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def settings_file(suite: Suite, game_id: str) -> Path:
    """The file with all of a game's options and components in this suite."""
    return SUITES / str(suite["version"]) / f"{game_id}.json"


class Ladder:
    """One game's opponents, which are its rungs."""

    def __init__(self, suite: Suite, game_id: str) -> None:
        self._suite, self._number = suite, list(suite["ladders"]).index(game_id)
        self.game = load_settings(read_json(settings_file(suite, game_id)))
        self.rungs = {label: self._opponent(label, name) for label, name in suite["ladders"][game_id].items()}
        #: Each rung's Elo above `random`. Version 1 has none.
        self.ratings: dict[str, float] = suite.get("ratings", {}).get(game_id, {})
        self._opening_turns = suite.get("opening_turns", {}).get(game_id, 0)

    def _opponent(self, label: str, name: str) -> Entrant:
        with warnings.catch_warnings(action="ignore"):  # a user's run called `ppo` is of no concern here
            entrant = enter(name, label)
        file, weights = f"{self.game.name}-{entrant.family}.safetensors", self._suite["weights"]
        if file not in weights:
            return entrant
        network = _Network(**vars(entrant), version=self._suite["version"], file=file, sha256=weights[file])
        network.check_files()
        return network

    def nearest(self, rating: float) -> list[str]:
        """The rungs' labels, by their distance from this rating."""
        return sorted(self.ratings, key=lambda label: abs(self.ratings[label] - rating))

    def plan(self, entrant: Entrant, label: str, games: int, is_probe: bool = False) -> Plan:
        """Each match has deals of its own, so that their results are independent."""
        place = list(self.rungs).index(label) + len(self.rungs) * is_probe
        seed = derive_seed(self._suite["seed"], Purpose.SUITE, self._number, place)
        entrants = [entrant, self.rungs[label]]
        return Plan(
            self.game, entrants, games, seed, purpose=Purpose.SUITE, opening_turns=self._opening_turns
        )


def read_ladders(suite: Suite, only: str | None = None) -> list[Ladder]:
    """The ladder of every game, or of one."""
    ids = {find_spec(game_id).name: game_id for game_id in suite["ladders"]}
    if only is None:
        return [Ladder(suite, game_id) for game_id in ids.values()]
    if find_spec(only).name not in ids:
        raise unknown("game of the suite", only, list(ids))
    return [Ladder(suite, ids[find_spec(only).name])]
