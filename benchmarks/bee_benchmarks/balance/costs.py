"""Forecasts of how long games take, made without a clock, so that default sizes are the same everywhere."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from bee_benchmarks.arena.entrants import Entrant
from bee_envs.engine import Game
from bee_envs.support.checks import as_integer

#: Milliseconds for a turn. A game's default budget for search is chosen to cost `SEARCH_MS`.
RANDOM_MS, SEARCH_MS, UNKNOWN_MS = 0.005, 50.0, 2.0
#: The same for a network without simulations, over a random game's turns. Elsewhere it counts as `greedy`.
NETWORK_MS = {"queenz": 0.25, "radioactive_bees": 0.2, "planet_bee": 0.9, "pollen": 0.18, "petrichor": 0.39}
#: A beam half as wide costs more than half as much, since many steps never fill it.
BEAM_POWER = 0.75
#: There are many side experiments, so `greedy` may cost only this much in them.
QUICK_MS = 1.5
PILOT_GAMES = 64
#: A step of `--algo zero`, which takes from a third of this to half as much again in our games.
STEP_SECONDS = 35e-6


def _count(settings: Mapping[str, Any], key: str, default: int) -> int:
    """A setting's value. One that is no count is left for the agent to refuse."""
    return max(as_integer(settings.get(key)) or default, 1)


def _turn_ms(game: Game, entrant: Entrant) -> float:
    hints, settings = game.spec.search, entrant.installed.settings if entrant.installed else {}
    if entrant.family == "greedy":
        return hints.greedy_ms * (_count(settings, "beam", hints.beam) / hints.beam) ** BEAM_POWER
    if entrant.family == "mcts":
        simulations = _count(settings, "simulations", hints.simulations)
        return hints.greedy_ms + SEARCH_MS * simulations / hints.simulations
    if entrant.family == "champion" and settings.get("simulations") == 0:
        return NETWORK_MS.get(game.spec.original.name, hints.greedy_ms)
    return {"random": RANDOM_MS, "champion": SEARCH_MS}.get(entrant.family, UNKNOWN_MS)


@functools.lru_cache(maxsize=16)
def _turns(game: Game) -> float:
    return float(game.playouts(PILOT_GAMES, seed=0).turns.mean())


def game_seconds(game: Game, entrants: Sequence[Entrant]) -> float:
    """One game, in which the last entrant fills the seats that are left."""
    seats = range(max(game.num_players, len(entrants)))
    costs = [_turn_ms(game, entrants[min(seat, len(entrants) - 1)]) for seat in seats]
    return _turns(game) * sum(costs) / len(costs) / 1000


def quick_greedy(game: Game) -> str:
    """The name of `greedy`, with a narrower beam where its own would cost too much."""
    hints = game.spec.search
    share = QUICK_MS / hints.greedy_ms
    return "greedy" if share >= 1 else f"greedy:beam={max(round(hints.beam * share ** (1 / BEAM_POWER)), 1)}"
