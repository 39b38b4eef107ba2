"""`mcts`: information-set Monte Carlo tree search, for any number of players."""

import dataclasses
from typing import Any

import numpy as np

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.search.beam import MAX_BEAM, MAX_CANDIDATES, check_counts
from bee_agents.search.budget import Budget, check_budget, check_positive
from bee_agents.search.turn_tree import TurnSearch
from bee_agents.search.uct import StepSearch
from bee_envs.engine import Array, Game, State, require
from bee_envs.support.errors import brief


class MctsAgent(SeededAgent):
    """Searches each decision for `simulations`, or for `ms` milliseconds; with both, until either runs out.

    The default budget is the game's own simulation count. Where the game has an estimate, and `estimate` is
    left on, a move in the tree is a whole turn, and the remaining settings replace the game's `SearchHints`.
    Otherwise a move is one step, and simulations play on at random.
    """

    def __init__(
        self,
        simulations: int | None = None,
        ms: float | None = None,
        estimate: bool = True,
        beam: int | None = None,
        rollout_beam: int | None = None,
        candidates: int | None = None,
        rounds: float | None = None,
        lead_scale: float | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(seed)
        require(isinstance(estimate, bool), f"estimate must be true or false, not {brief(estimate)}")
        self.estimate = estimate
        self.simulations, self.ms = check_budget(simulations, ms)
        self._hints: dict[str, Any] = {
            **check_counts(MAX_BEAM, beam=beam, rollout_beam=rollout_beam),
            **check_counts(MAX_CANDIDATES, candidates=candidates),
            **check_positive(10_000, rounds=rounds, lead_scale=lead_scale),
        }

    def _simulations_in(self, game: Game) -> int | None:
        return self.simulations or (None if self.ms else game.spec.search.simulations)

    def _new_workspace(self, game: Game) -> StepSearch | TurnSearch:
        if self.estimate and game.spec.estimate:
            return TurnSearch(
                game, self._simulations_in(game), dataclasses.replace(game.spec.search, **self._hints)
            )
        return StepSearch(game, self._simulations_in(game))

    def _search(self, game: Game, roots: Array, slot: Any, thorough: bool) -> list[tuple[int, float]]:
        budget = Budget.from_now(self._simulations_in(game), self.ms)
        return self._workspace_for(game).run(roots, choice_seed(self._seed, slot), budget, thorough)

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        for i in np.flatnonzero(where).tolist():
            actions[i] = self._search(game, states[i : i + 1], slots[i], thorough=False)[0][0]

    def analyse(self, state: State) -> list[tuple[int, float]]:
        """The best actions, best first, each with the mover's prospects from -1 (lost) to 1 (won)."""
        return self._search(state.game, state.records, self._slot_for(state)[0], thorough=True)
