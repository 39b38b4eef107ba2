"""The shipped network as the lab's player, and as its judge of who is winning."""

import functools
import warnings
from collections.abc import Callable
from pathlib import Path

from bee_agents.networks import sparse
from bee_agents.networks.weights import OtherRulesWarning, Weights, read_weights, shipped_choice
from bee_benchmarks.arena.entrants import Entrant
from bee_envs.engine import Game
from bee_envs.engine.agents import AgentName

#: The shipped network and the turn search, without simulations.
NETWORK = "champion:simulations=0"


@functools.lru_cache(maxsize=8)
def _shipped(file: Path) -> Weights | None:
    return read_weights(file, "champion") if file.is_file() else None


def shipped_network(game: Game) -> Weights | None:
    """The weights that `champion` has for this game or its original, if there are any."""
    weights = _shipped(shipped_choice("champion", game))
    return weights if weights and sparse.is_sparse(weights) else None


def default_player(game: Game) -> str:
    return NETWORK if shipped_network(game) else "greedy"


def _warnings_of(call: Callable[[], object]) -> list[str]:
    with warnings.catch_warnings(record=True, action="always") as caught:
        call()
    return [str(each.message) for each in caught if each.category is OtherRulesWarning]


def player_warnings(player: Entrant, game: Game) -> list[str]:
    """What one of our agents says, as it gets ready to play, of rules that it did not learn."""
    if not (player.is_builtin and isinstance(player.source, AgentName)):
        return []
    reset = getattr(player.build(0), "reset", None)
    return _warnings_of(lambda: reset(game, 0, 0)) if reset else []


def judge_warnings(game: Game) -> list[str]:
    """The same for the shipped network as the judge."""
    weights = shipped_network(game)
    return _warnings_of(lambda: weights.check_game(game)) if weights else []
