"""`ppo`: plays by the policy network that `bee train` learns, without torch."""

import abc
import os

import numpy as np

from bee_agents.base import SeededAgent
from bee_agents.networks.policy import check_layers, lay_out
from bee_agents.networks.sparse import is_sparse
from bee_agents.networks.weights import read_weights, shipped_weights
from bee_agents.policies.by_features import FeaturePolicy, read_parameters
from bee_agents.policies.choosing import Policy
from bee_agents.policies.released import ReleasedPolicy
from bee_agents.settings import AgentSettings, Flag
from bee_envs.engine import Array, Game, State


class PpoSettings(AgentSettings):
    #: Draw each action by its probability, instead of playing the likeliest.
    sample: Flag


class NetworkAgent(SeededAgent):
    """Plays by a policy network."""

    def __init__(self, sample: bool, seed: int | None) -> None:
        super().__init__(seed)
        self.sample = PpoSettings.checked("ppo", sample=sample).sample

    @abc.abstractmethod
    def _new_workspace(self, game: Game) -> Policy: ...

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        self._workspace_for(game).choose(states, slots, self._seed, where, self.sample, actions)

    def analyse(self, state: State) -> list[tuple[int, float]]:
        """Every legal action with the probability that the policy gives it, likeliest first."""
        with self._guard:
            slots = self._slot_for(state)
            self._choose(state.game, state.records, slots, np.ones(1, np.bool_), np.zeros(1, np.int64))
            probabilities = self._workspace_for(state.game).probabilities.tolist()
        return sorted(zip(state.legal_actions(), probabilities, strict=False), key=lambda pair: -pair[1])


class PpoAgent(NetworkAgent):
    """Plays each step at a glance, by a network that was trained against itself.

    `path` is a run's folder or its weights file. Without one, it plays by each game's shipped weights. Its
    other settings are those of `PpoSettings`.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, sample: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(sample, seed)
        self._weights = None if path is None else read_weights(path, "ppo")

    def _new_workspace(self, game: Game) -> Policy:
        weights = self._weights or shipped_weights("ppo", game)
        weights.check_game(game)
        if is_sparse(weights):
            return FeaturePolicy(game, read_parameters(game, weights))
        check_layers(weights, game)
        return ReleasedPolicy(game, lay_out(weights.tensors))
