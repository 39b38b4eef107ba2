"""`Defaults`: what a command left open. A folder that it has begun supplies them, so that it still resumes.

Default sizes and agents follow a game's search hints, and the default metrics are all that there are. Both
change between releases, and the manifests of a folder's experiments say what they were.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bee_benchmarks.arena.results.folder import MANIFEST, FolderName, read_manifest
from bee_benchmarks.balance.costs import quick_greedy
from bee_benchmarks.balance.network import default_player
from bee_envs.engine import Game, Schema
from bee_envs.support.checks import validate

#: The folder of the experiments, inside a command's own.
GAMES = "games"
#: A manifest's key for the edition of the questions that its command asks. The first release wrote none.
EDITION_KEY, EDITION = "questions", 2


class StoredExperiment(Schema):
    folder: str
    name: str
    games: int
    agents: list[str]
    measures: list[str]


def _read_experiments(folder: Path) -> Iterator[StoredExperiment]:
    for path in sorted(folder.glob(f"{GAMES}/*/{MANIFEST}")):
        manifest = read_manifest(path.parent)
        agents = manifest.get("agents")
        names = (
            [agent.get("name") for agent in agents if isinstance(agent, dict)]
            if isinstance(agents, list)
            else None
        )
        fields = {"folder": path.parent.name, "name": manifest.get("experiment"), "agents": names}
        yield validate(
            StoredExperiment, fields | {key: manifest.get(key) for key in ("games", "measures")}, str(path)
        )


class Defaults:
    def __init__(self, out: FolderName | None, kind: str, game: Game) -> None:
        manifest = read_manifest(out)
        is_begun = (manifest.get("kind"), manifest.get("game")) == (kind, game.name)
        self._game = game
        self.manifest: dict[str, Any] = manifest if is_begun else {}
        #: Such a folder gets no experiment that its edition lacked, and its leads go by public points.
        self.is_first_edition = is_begun and EDITION_KEY not in manifest
        stored = _read_experiments(Path(out).expanduser()) if out is not None and is_begun else ()
        #: By name, in the order in which they were begun.
        self.experiments = {experiment.name: experiment for experiment in stored}

    def agent(self) -> str:
        """The installed agent that began the folder, or else the default player."""
        stored = self.manifest.get("agent")
        settings = stored.get("settings") if isinstance(stored, dict) else None
        return settings if isinstance(settings, str) else default_player(self._game)

    def metrics(self) -> list[str]:
        """The metrics' names; none means all of today's."""
        names = self.manifest.get("metrics")
        return list(map(str, names)) if isinstance(names, list) else []

    def main_size(self, today: int, parts: int) -> int:
        """The size of the first experiment, which is stored in so many parts, each of whole deals."""
        first = next(iter(self.experiments.values()), None)
        stored = parts * first.games if first else today
        is_same = 0 <= stored - today < parts * max(self._game.num_players, 2)
        return today if is_same else stored

    def quick_greedy(self, is_main_agent: bool) -> str:
        """The `greedy` of restricted play. As the main agent, it plays other player counts and pieces too."""
        for name, experiment in self.experiments.items():
            is_side = re.match(r"\d+ players greedy|forced ", name)
            is_its = name.startswith("barred ") or (is_main_agent and is_side)
            if is_its and experiment.agents and experiment.agents[-1].startswith("greedy"):
                return experiment.agents[-1]
        return quick_greedy(self._game)

    def simulations(self) -> int:
        """The budget of `mcts` at the top of the ladder."""
        steps = (re.fullmatch(r"mcts:simulations=(\d+) against .*", name) for name in self.experiments)
        return max((int(step[1]) for step in steps if step), default=self._game.spec.search.simulations)
