"""The opponents of self-play: past snapshots of the network, and a search agent."""

from collections.abc import Iterator

import numpy as np

from bee_agents.networks.policy import Network, lay_out
from bee_agents.networks.weights import Tensors
from bee_agents.policies.released import ReleasedPolicy
from bee_agents.ppo import NetworkAgent
from bee_envs.engine import Agent, Array, Batch, Game, State, act_in_batch

#: Snapshot k is retaken after every `SPACING ** k` updates, so a few of them reach far into the past.
SNAPSHOTS, SPACING = 4, 5


class Snapshots:
    def __init__(self, weights: Tensors) -> None:
        self._weights = [weights] * SNAPSHOTS
        self._networks = [lay_out(weights)] * SNAPSHOTS

    def take(self, weights: Tensors, updates: int) -> None:
        """Replace the snapshots that are due after so many updates."""
        network = lay_out(weights)
        for age in range(SNAPSHOTS):
            if updates % SPACING**age == 0:
                self._weights[age], self._networks[age] = weights, network

    def draw(self, rng: np.random.Generator) -> Network:
        return self._networks[rng.integers(SNAPSHOTS)]

    def _named(self) -> Iterator[tuple[str, Tensors]]:
        return ((f"pool.{age}.", weights) for age, weights in enumerate(self._weights))

    def state(self) -> Tensors:
        return {prefix + name: part for prefix, weights in self._named() for name, part in weights.items()}

    def restore(self, state: Tensors) -> None:
        self._weights = [{name: state[prefix + name] for name in old} for prefix, old in self._named()]
        self._networks = [lay_out(weights) for weights in self._weights]


class Snapshot(NetworkAgent):
    """Plays the likeliest action of a network that may be replaced at any time."""

    def __init__(self, network: Network, seed: int) -> None:
        super().__init__(sample=False, seed=seed)
        self._network = network

    def replace(self, network: Network) -> None:
        self._network = network
        if self._workspace:
            self._workspace[1].network = network

    def _new_workspace(self, game: Game) -> ReleasedPolicy:
        return ReleasedPolicy(game, self._network)


class Rivals:
    """The other seats of one batch: `searcher` has them in a share of the slots, `snapshot` in the rest."""

    def __init__(self, snapshot: Snapshot, searcher: Agent, search_share: float) -> None:
        self.snapshot = snapshot
        self._searcher = searcher
        self._search_share = search_share

    def act(self, state: State) -> int:
        return self.snapshot.act(state)

    def act_batch(self, batch: Batch, where: Array) -> Array:
        searched = where.copy()
        searched[round(self._search_share * batch.size) :] = False
        actions = self.snapshot.act_batch(batch, where & ~searched)
        if searched.any():
            actions[searched] = act_in_batch(self._searcher, batch, searched)[searched]
        return actions
