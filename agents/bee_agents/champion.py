"""`champion`: a search guided by a value network, from `bee train --algo zero` or `--algo value`."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.networks import correction, sparse
from bee_agents.networks.tuning import WIDENS_FROM, at_table, correction_search, sparse_search
from bee_agents.networks.weights import Weights, read_weights, shipped_file, shipped_weights
from bee_agents.search.barring import barred_bits
from bee_agents.search.beam import Scope, TurnSpace, best_first_actions, new_turn_space
from bee_agents.search.budget import Budget, in_chunks
from bee_agents.search.plans import Plan, PlanSpace, follow_plans, plan_best_lines
from bee_agents.search.rollouts import PROPOSALS, Breadth, RolloutSearch, search_with_rollouts
from bee_agents.search.widening import WideningSearch
from bee_agents.settings import (
    AgentSettings,
    Kinds,
    Lines,
    Milliseconds,
    Positive,
    PositiveOrZero,
    Share,
    SimulationsOrZero,
    Width,
)
from bee_envs.engine import Array, Game, State, bind, new_records, require

_search_by_sparse = search_with_rollouts("search_by_sparse", sparse.EVALUATOR)
_search_by_correction = search_with_rollouts("search_by_correction", correction.EVALUATOR)
_plan_by_sparse = bind(plan_best_lines, "plan_by_sparse", sparse.EVALUATOR)
_plan_by_correction = bind(plan_best_lines, "plan_by_correction", correction.EVALUATOR)


class ChampionSettings(AgentSettings):
    #: The budget of each line; with both, until either runs out. With no simulations the network chooses.
    simulations: SimulationsOrZero = None
    ms: Milliseconds = None
    #: The width of the turn search that proposes the player's own turns, and how many of them are simulated.
    beam: Width = None
    candidates: Lines = None
    #: The width of the turn search inside a simulation, and how many of its lines the network compares.
    rollout_beam: Width = None
    replies: Lines = None
    #: The most rounds that a simulation plays.
    rounds: Positive = None
    #: The weight of the network's output.
    trust: Share = None
    #: Kinds of action, joined by +, that it plays only where nothing else is legal. It needs `simulations=0`.
    barred: Kinds = Field(default_factory=list)
    #: Without simulations it mixes its lines: one that promises this many points less is played e times
    #: less often.
    temperature: PositiveOrZero = None

    @model_validator(mode="after")
    def _check_barred(self) -> Self:
        require(not self.barred or self.simulations == 0, "barred needs simulations=0")
        return self


def default_settings(game: Game, weights: Weights | None = None) -> dict[str, Any]:
    """The settings with which these weights, or the shipped ones, play unless they are given others."""
    if weights is None and not shipped_file("champion", game.spec.original.name).is_file():
        return correction_search(game)
    weights = weights or shipped_weights("champion", game)
    checked = ChampionSettings.checked(f"{weights.path}: its search", **weights.search)
    stored = checked.model_dump(exclude_none=True, exclude={"ms", "barred"})
    if sparse.is_sparse(weights):
        return at_table(sparse_search(game.spec.original.name) | stored, game.num_players)
    return correction_search(game, stored)


def _best_first(breadth: Breadth) -> Scope:
    return Scope(breadth.beam, breadth.candidates, False, is_best_first=True)


def _sparse_search(game: Game, networks: Array, scale: float, breadth: Breadth) -> RolloutSearch:
    return RolloutSearch(game, _search_by_sparse, networks, scale, breadth, _best_first(breadth))


@dataclass
class _Workspace:
    search: RolloutSearch | WideningSearch
    simulations: int | None
    plans: PlanSpace
    #: The kernel that chooses without simulations, and its last argument.
    plan: Callable[..., None]
    turn_search: tuple[TurnSpace, Scope, Any]


class ChampionAgent(SeededAgent):
    """The strongest player: a trained network, with a search on top.

    `path` is a run's folder or its weights file; without one, the shipped weights play. Its other settings
    are those of `ChampionSettings`, and the weights carry their defaults. It searches at the start of a line,
    and then plays that line to its end without searching again.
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
        barred: str = "",
        temperature: float | None = None,
    ) -> None:
        super().__init__(seed)
        settings = ChampionSettings.checked(
            "champion",
            simulations=simulations,
            ms=ms,
            beam=beam,
            candidates=candidates,
            rollout_beam=rollout_beam,
            replies=replies,
            rounds=rounds,
            trust=trust,
            barred=barred,
            temperature=temperature,
        )
        require(not temperature or simulations == 0, "champion: temperature needs simulations=0")
        self.simulations, self.ms = settings.simulations, settings.ms
        self.barred = settings.barred
        self._given = settings.model_dump(exclude={"simulations", "ms", "barred"}, exclude_none=True)
        self._weights = None if path is None else read_weights(path, "champion")

    def _reseed(self, seed: int | None) -> None:
        super()._reseed(seed)
        if self._workspace:
            self._workspace[1].plans.plans.fill(0)

    def _widens_from(self, game: Game) -> Breadth | None:
        """It widens only where time alone is its budget, and it was given no breadth to keep."""
        is_timed = self.ms is not None and self.simulations is None
        has_breadth = not self._given.keys().isdisjoint(Breadth._fields)
        return WIDENS_FROM.get(game.spec.original.name) if is_timed and not has_breadth else None

    def _new_workspace(self, game: Game) -> _Workspace:
        weights = self._weights or shipped_weights("champion", game)
        weights.check_game(game)
        settings = default_settings(game, weights) | self._given
        simulations, trust = settings.pop("simulations"), settings.pop("trust")
        temperature = settings.pop("temperature", 0.0)
        breadth = Breadth(**settings)
        turns, barred = new_turn_space(game, breadth.beam), barred_bits(game, self.barred)
        turns.beams["walk"]["barred"][0, : len(barred)] = barred
        turn_search: tuple[TurnSpace, Scope, Any]
        if sparse.is_sparse(weights):
            flat, scale = sparse.join(game, weights)
            networks = sparse.new_network(game, flat, scale, trust)
            proposing = _best_first(breadth)
            make = functools.partial(_sparse_search, game, networks, scale)
            narrowest = self._widens_from(game)
            search = WideningSearch(make, narrowest) if narrowest else make(breadth)
            planning = proposing if temperature else proposing._replace(wanted=1)
            plan, turn_search = _plan_by_sparse, (turns, planning, networks)
        else:
            valuer = correction.load_valuer(game, weights, trust)
            proposing = Scope(breadth.beam, max(breadth.candidates, PROPOSALS), False)
            search = RolloutSearch(game, _search_by_correction, valuer, valuer.scale, breadth, proposing)
            plan, turn_search = _plan_by_correction, (turns, proposing, valuer)
        if self.simulations is not None or self.ms is not None:
            simulations = self.simulations
        plans = PlanSpace(new_records(Plan), game.new_records(), temperature)
        return _Workspace(search, simulations, plans, plan, turn_search)

    def _plan(self, game: Game, space: _Workspace, states: Array, slots: Array, chosen: Array) -> None:
        if space.simulations == 0:
            plan = game.compile(space.plan)
            for chunk in in_chunks(chosen):
                plan(states, game.rules, slots, self._seed, chunk, space.plans, space.turn_search)
            return
        plans = space.plans.plans
        for i in chosen.tolist():
            seed, budget = choice_seed(self._seed, slots[i]), Budget.from_now(space.simulations, self.ms)
            lines, _ = space.search.run(states[i : i + 1], seed, budget, False)
            plans["line"][i], plans["taken"][i] = lines[0], 0

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        space: _Workspace = self._workspace_for(game)
        if len(space.plans.plans) < len(states):
            plans = new_records(Plan, len(states))
            plans[: len(space.plans.plans)] = space.plans.plans
            space.plans = space.plans._replace(plans=plans)
        follow, waiting = game.compile(follow_plans), where.copy()
        try:
            if follow(states, game.rules, slots, space.plans, waiting, actions):
                self._plan(game, space, states, slots, np.flatnonzero(waiting))
                follow(states, game.rules, slots, space.plans, waiting, actions)
        except BaseException:
            space.plans.plans.fill(0)  # after Ctrl-C, a plan not yet begun would be played in any position
            raise

    def analyse(self, state: State) -> list[tuple[int, float]]:
        """The best actions, best first, each with the mover's prospects from -1 (lost) to 1 (won)."""
        require(not self.barred, "a barred champion cannot analyse")
        with self._guard:
            seed = choice_seed(self._seed, self._slot_for(state)[0])
            space: _Workspace = self._workspace_for(state.game)
            budget = Budget.from_now(space.simulations, self.ms)
            return best_first_actions(*space.search.run(state.records, seed, budget, True))
