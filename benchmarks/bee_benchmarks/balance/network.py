"""The shipped network as the lab's player, and as its judge of who is winning."""

import functools

from bee_agents.networks import sparse
from bee_agents.networks.weights import Weights, read_weights, shipped_file
from bee_envs.engine import Game

#: The shipped network and the turn search, without simulations.
NETWORK = "champion:simulations=0"


@functools.lru_cache(maxsize=8)
def _shipped(name: str) -> Weights | None:
    file = shipped_file("champion", name)
    return read_weights(file, "champion") if file.is_file() else None


def shipped_network(game: Game) -> Weights | None:
    """The weights that `champion` has for this game or its original, if there are any."""
    weights = _shipped(game.spec.original.name)
    return weights if weights and sparse.is_sparse(weights) else None


def default_player(game: Game) -> str:
    return NETWORK if shipped_network(game) else "greedy"
