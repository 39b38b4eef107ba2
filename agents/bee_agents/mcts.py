"""`mcts`: information-set Monte Carlo tree search, for any number of players."""

import dataclasses
import time
from typing import Any

import numpy as np

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.budget import Budget
from bee_agents.lookahead import TurnSearch
from bee_agents.turns import MAX_BEAM, MAX_CANDIDATES
from bee_agents.uct import StepSearch
from bee_envs.engine import Array, Game, State, require
from bee_envs.engine.errors import brief
from bee_envs.engine.seeds import check_integer

MAX_SIMULATIONS = 10**9


def _check_positive(what: str, value: Any, most: float) -> float:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    require(
        is_number and 0 < value <= most,
        f"{what} must be a number above 0, up to {most:,}, not {brief(value)}",
    )
    return float(value)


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
        self.simulations = (
            None if simulations is None else check_integer("simulations", simulations, 1, MAX_SIMULATIONS)
        )
        self.ms = None if ms is None else _check_positive("ms", ms, 86_400_000)
        counts = {"beam": (beam, MAX_BEAM), "rollout_beam": (rollout_beam, MAX_BEAM)}
        counts["candidates"] = candidates, MAX_CANDIDATES
        self._hints: dict[str, Any] = {
            name: check_integer(name, value, 1, most)
            for name, (value, most) in counts.items()
            if value is not None
        }
        for name, value in {"rounds": rounds, "lead_scale": lead_scale}.items():
            if value is not None:
                self._hints[name] = _check_positive(name, value, 10_000)

    def _simulations_in(self, game: Game) -> int | None:
        return self.simulations or (None if self.ms else game.spec.search.simulations)

    def _new_workspace(self, game: Game) -> StepSearch | TurnSearch:
        if self.estimate and game.spec.estimate:
            return TurnSearch(
                game, self._simulations_in(game), dataclasses.replace(game.spec.search, **self._hints)
            )
        return StepSearch(game, self._simulations_in(game))

    def _search(self, game: Game, roots: Array, slot: Any, thorough: bool) -> list[tuple[int, float]]:
        deadline = None if self.ms is None else time.perf_counter() + self.ms / 1000
        budget = Budget(self._simulations_in(game), deadline)
        return self._workspace_for(game).run(roots, choice_seed(self._seed, slot), budget, thorough)

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        for i in np.flatnonzero(where).tolist():
            actions[i] = self._search(game, states[i : i + 1], slots[i], thorough=False)[0][0]

    def analyse(self, state: State) -> list[tuple[int, float]]:
        """The best actions, best first, each with the mover's prospects from -1 (lost) to 1 (won)."""
        return self._search(state.game, state.records, self._slot_for(state)[0], thorough=True)
