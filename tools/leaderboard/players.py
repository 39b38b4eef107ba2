"""The players of the leaderboard, and the settings with which a searcher takes a given time a turn."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bee_agents.champion import default_settings
from bee_agents.networks.tuning import WIDENS_FROM
from bee_agents.networks.weights import read_weights, shipped_choice, shipped_file
from bee_benchmarks.arena.ladders import SUITES
from bee_envs.engine import Game
from bee_envs.engine.agents import act_in_batch, make_agent

#: Tune nothing on these deals.
SEED = 662_607
#: A searcher is narrowed until its least search takes no more than this share of its time.
LEAST_SEARCH = 0.8


@dataclass(frozen=True)
class Player:
    label: str
    family: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    is_released: bool = False  # it has the first release's weights, which suite 1 keeps

    @property
    def is_new_champion(self) -> bool:
        return self.family == "champion" and not self.is_released

    def changed(self, **settings: Any) -> "Player":
        return replace(self, settings={**self.settings, **settings})

    def _weights(self, game: Game) -> Path:
        if self.is_released:
            return shipped_file(self.family, game.name, SUITES / "1")
        return shipped_choice(self.family, game)

    def name(self, game: Game) -> str:
        settings = {**self.settings, **({"path": self._weights(game)} if self.is_released else {})}
        spelt = ",".join(f"{key}={value}" for key, value in settings.items())
        return f"{self.family}:{spelt}" if spelt else self.family

    def digest(self, game: Game) -> str:
        """Of all that it plays by."""
        weights = self._weights(game)
        settings = {**(default_settings(game) if self.is_new_champion else {}), **self.settings}
        text = repr((self.family, sorted(settings.items()), game.spec.search)).encode()
        return hashlib.sha256(text + (weights.read_bytes() if weights.is_file() else b"")).hexdigest()[:6]

    def beam(self, game: Game) -> int:
        if self.family != "champion":
            return game.spec.search.beam
        return int(default_settings(game, read_weights(self._weights(game), "champion"))["beam"])


CHAMPION = Player("`champion`", "champion")
NETWORK = Player("its network alone", "champion", {"simulations": 0})
PPO = Player("`ppo`", "ppo")
GREEDY = Player("`greedy`", "greedy")
MCTS = Player("`mcts`", "mcts")
FIRST_CHAMPION = Player("the first `champion`", "champion", is_released=True)
FIRST_PPO = Player("the first `ppo`", "ppo", is_released=True)


def pace(game: Game, player: Player, games: int) -> tuple[float, float]:
    """The milliseconds that it takes for a turn against itself, and the turns of one seat in a game."""
    agent = make_agent(player.name(game), SEED)
    batch = game.batch(games, SEED, autoreset=False, observe=False)
    act_in_batch(agent, batch, batch.select([0]))  # compiles
    seconds = 0.0
    while not batch.done.all():
        started = time.perf_counter()
        actions = act_in_batch(agent, batch, ~batch.done)
        seconds += time.perf_counter() - started
        batch.step(actions, ~batch.done)
    turns = int(batch.records["turn"].sum())
    return 1000 * seconds / turns, turns / games / game.num_players


def _narrowed(game: Game, player: Player, turn_ms: float) -> Player:
    """While its least search would take too long, it keeps to one round, and then halves its beam."""
    if player.is_new_champion and game.name in WIDENS_FROM:
        return player  # it begins narrow, and a given breadth would stop it widening
    beam = player.beam(game)
    while beam > 1 and pace(game, player.changed(simulations=1), 2)[0] > LEAST_SEARCH * turn_ms:
        beam = beam // 2 if "rounds" in player.settings else beam
        player = player.changed(rounds=1, beam=beam)
    return player


def fit_to_time(game: Game, player: Player, turn_ms: float) -> tuple[Mapping[str, Any], float]:
    """The settings with which it takes this long for a turn, and the turns of one seat in a game."""
    player, ms = _narrowed(game, player, turn_ms), turn_ms / 2
    for games in (2, 4, 6):
        taken, turns = pace(game, player.changed(ms=ms), games)
        ms = float(f"{ms * turn_ms / taken:.3g}")
    return player.changed(ms=ms).settings, turns
