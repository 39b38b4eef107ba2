"""`mcts`: information-set Monte Carlo tree search, for any number of players."""

import dataclasses
from typing import Any

import numpy as np

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.search.budget import Budget
from bee_agents.search.turn_tree import TurnSearch
from bee_agents.search.uct import StepSearch
from bee_agents.settings import AgentSettings, Flag, Lines, Milliseconds, Positive, Simulations, Width
from bee_envs.engine import Array, Game, State


class MctsSettings(AgentSettings):
    #: The budget of each decision; with both, until either runs out. The default is the game's simulations.
    simulations: Simulations
    ms: Milliseconds
    #: If on, and the game has an estimate, a move in the tree is a whole turn. Otherwise a move is one
    #: step, and simulations play on at random.
    estimate: Flag
    #: These replace the game's `SearchHints` of the same names.
    beam: Width
    rollout_beam: Width
    candidates: Lines
    rounds: Positive
    lead_scale: Positive


class MctsAgent(SeededAgent):
    """Thinks a few turns ahead, by trying many ways that the game could go.

    Its settings are those of `MctsSettings`.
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
        settings = MctsSettings.checked(
            "mcts",
            simulations=simulations,
            ms=ms,
            estimate=estimate,
            beam=beam,
            rollout_beam=rollout_beam,
            candidates=candidates,
            rounds=rounds,
            lead_scale=lead_scale,
        )
        self.simulations, self.ms, self.estimate = settings.simulations, settings.ms, settings.estimate
        self._hints = settings.model_dump(exclude={"simulations", "ms", "estimate"}, exclude_none=True)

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
        with self._guard:
            return self._search(state.game, state.records, self._slot_for(state)[0], thorough=True)
