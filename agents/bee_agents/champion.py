"""`champion`: a search guided by the value network that `bee train --algo value` learns."""

import os
from typing import Any

import numpy as np

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.networks.correction import layer_shapes, new_valuer
from bee_agents.networks.weights import check_shapes, read_weights, shipped_weights
from bee_agents.search.beam import MAX_BEAM, MAX_CANDIDATES, best_first_actions, check_counts
from bee_agents.search.budget import Budget, check_budget, check_positive
from bee_agents.search.rollouts import Breadth, RolloutSearch
from bee_envs.engine import Array, Game, State, require

#: A simulation compares as many lines at each turn as its beam is wide, but at least these.
FEWEST_REPLIES = 4
#: A game whose placement search takes longer a turn than this gets half the beam, to leave time to simulate.
SLOW_MS = 5


def default_settings(game: Game) -> dict[str, Any]:
    hints = game.spec.search
    return {
        "simulations": hints.champion_simulations,
        "beam": min(-(-hints.beam // (2 if hints.greedy_ms > SLOW_MS else 1)), MAX_BEAM),
        "candidates": hints.champion_candidates,
        "rollout_beam": min(hints.champion_rollout_beam, MAX_BEAM),
        "replies": min(max(hints.champion_rollout_beam, FEWEST_REPLIES), MAX_CANDIDATES),
        "rounds": hints.champion_rounds,
        "trust": hints.champion_trust,
    }


class ChampionAgent(SeededAgent):
    """`path` is a run's folder or its weights file; without one, the shipped weights play.

    It searches for `simulations` or `ms` at the start of a line, and then plays that line to its end without
    searching again. With `simulations=0` the network alone chooses.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        simulations: int | None = None,
        ms: float | None = None,
        beam: int | None = None,
        candidates: int | None = None,
        rollout_beam: int | None = None,
        replies: int | None = None,
        rounds: float | None = None,
        trust: float | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(seed)
        self.simulations, self.ms = check_budget(simulations, ms, fewest=0)
        self._breadth: dict[str, Any] = {
            **check_counts(MAX_BEAM, beam=beam, rollout_beam=rollout_beam),
            **check_counts(MAX_CANDIDATES, candidates=candidates, replies=replies),
            **check_positive(10_000, rounds=rounds),
            **check_positive(1, trust=trust),
        }
        self._weights = None if path is None else read_weights(path, "champion")

    def _reseed(self, seed: int | None) -> None:
        super()._reseed(seed)
        #: For each slot: the position that its plan expects next, and the plan's remaining actions.
        self._plans: dict[int, tuple[object, list[int]]] = {}

    def reset(self, game: Game, seat: int, seed: int | None) -> None:
        super().reset(game, seat, seed)
        self._workspace_for(game)  # refuses a wrong game before its first move

    def _new_workspace(self, game: Game) -> tuple[RolloutSearch, int | None]:
        weights = self._weights or shipped_weights("champion", game)
        weights.check_game(game)
        widths = (weights.tensors.get(f"hidden.{layer}.bias", np.zeros(0)).size for layer in range(2))
        check_shapes(weights.path, weights.tensors, layer_shapes(game, *widths))
        require(weights.tensors["scale"][0] > 0, f"{weights.path}: 'scale' must be above 0")
        settings = default_settings(game) | self._breadth
        simulations, trust = settings.pop("simulations"), settings.pop("trust")
        self._plans.clear()
        search = RolloutSearch(game, new_valuer(game, weights.tensors, trust), Breadth(**settings))
        return search, simulations if self.simulations is None and self.ms is None else self.simulations

    def _search(self, state: State, slot: Any, thorough: bool) -> tuple[Array, Array]:
        search, simulations = self._workspace_for(state.game)
        budget = Budget.from_now(simulations, self.ms)
        return search.run(state.records, choice_seed(self._seed, slot), budget, thorough)

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        self._workspace_for(game)
        for i in np.flatnonzero(where).tolist():
            state, slot = State(game, bytearray(states[i : i + 1].tobytes())), slots[i]
            seed, steps = int(slot["seed"]), int(slot["steps"])
            expected, plan = self._plans.pop(i, (None, []))
            if len(legal := state.legal_actions()) == 1 and not plan:
                plan = legal
            elif expected != (seed, steps, _knowledge(state)):
                line = self._search(state, slot, thorough=False)[0][0]
                plan = line["actions"][: line["length"]].tolist()
            actions[i] = plan[0]
            if plan[1:]:
                state.apply(plan[0])  # shows nothing new, since a line ends before anything is shown
                self._plans[i] = (seed, steps + 1, _knowledge(state)), plan[1:]

    def analyse(self, state: State) -> list[tuple[int, float]]:
        """The best actions, best first, each with the mover's prospects from -1 (lost) to 1 (won)."""
        return best_first_actions(*self._search(state, self._slot_for(state)[0], thorough=True))


def _knowledge(state: State) -> tuple[bytes, list[int]]:
    return state.observe().tobytes(), state.legal_actions()
