"""The simulations of `champion`: every seat plays the turn that the network likes best, from what it knows.

A simulation's result blends the network's values of the player's own turns on the way, as TD(λ) does.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from bee_agents.search.beam import Scope, TurnSpace, ends_game, play_line, rank_turns
from bee_agents.search.budget import Budget
from bee_agents.search.candidates import RootSearch, final_value, search_root, simulate
from bee_envs.engine import Array, Game, GameRules, GameState, Int64s, bind, combine, inline, jit, squash

#: A turn is no candidate if it is this many times the network's scale behind the best.
HOPELESS = 0.6
#: The fewest lines that a network of `--algo value` ranks. With many more, it picks out poor ones.
PROPOSALS = 16
#: The share of a simulation's weight that each of the player's lines leaves to the later ones.
DECAY = 0.7


class Breadth(NamedTuple):
    beam: int  # that proposes the player's own turns
    candidates: int  # of those, that are simulated
    rollout_beam: int
    replies: int  # that the network compares at each turn of a simulation
    rounds: float  # at most: simulations begin with one round, and gain one with each halving


class Rollout(NamedTuple):
    """How a simulation plays."""

    scope: Scope
    scale: float  # the lead that has the value one half
    last_turn: Int64s  # one number: a simulation ends with the player's first line from this turn on


@jit
def play_on(
    world: GameState, rules: GameRules, player: int, turns: TurnSpace, scope: Scope, evaluator: Any
) -> int:
    """Play up to the player's next line, and give its place in the beam; or to the end, and give -1."""
    while not world.is_over:
        place = rank_turns(world, rules, turns, scope, evaluator)
        line = turns.beams[0].best[place]
        if world.player == player and not ends_game(line):
            return place
        play_line(world, rules, line)
    return -1


@inline
def _roll_out(
    world: GameState, root: GameState, rules: GameRules, turns: TurnSpace, evaluator: Any, rollout: Rollout
) -> float:
    """A weighted mean of the values of the player's lines, up to the last that is asked for."""
    total, weight = 0.0, 1.0
    while True:
        place = play_on(world, rules, root.player, turns, rollout.scope, evaluator)
        if place < 0:
            return total + weight * final_value(world, rules, root.player, rollout.scale)
        line = turns.beams[0].best[place]
        value = squash(line.value, rollout.scale)
        if world.turn >= rollout.last_turn[0]:
            return total + weight * value
        total += weight * (1 - DECAY) * value
        weight *= DECAY
        play_line(world, rules, line)


def search_with_rollouts(name: str, evaluator: Mapping[Any, Any]) -> Callable[..., None]:
    """The root search's kernel for one kind of network, given what that replaces in the turn search."""
    return bind(search_root, name, {simulate: _roll_out, **evaluator})


class RolloutSearch:
    """The working space of the search, for one game. `search` comes from `search_with_rollouts`."""

    def __init__(
        self,
        game: Game,
        search: Callable[..., None],
        evaluator: Any,
        scale: float,
        breadth: Breadth,
        proposing: Scope,
    ) -> None:
        self._players, self._breadth = game.num_players, breadth
        scope = Scope(breadth.rollout_beam, breadth.replies, True)
        self._rollout = Rollout(scope, scale, np.zeros(1, np.int64))
        self._root = RootSearch(game, search, proposing, breadth.rollout_beam, evaluator, self._rollout)

    def run(self, roots: Array, seed: int, budget: Budget, thorough: bool) -> tuple[Array, Array]:
        """The mover's best lines, best first, and their values from -1 to 1.

        A `thorough` search also simulates hopeless lines, and a line without a rival.
        """
        scale = self._rollout.scale
        leads = self._root.propose(roots, combine(seed, -1), seed)["value"]
        places = np.argsort(-leads, kind="stable")[: self._breadth.candidates]
        if not thorough:
            places = places[leads[places] >= leads[places[0]] - HOPELESS * scale]

        def goes_on(alive: Array) -> bool:
            halvings = (len(places) - 1).bit_length() - (len(alive) - 1).bit_length()
            rounds = min(1 + halvings, self._breadth.rounds)
            self._rollout.last_turn[0] = roots["turn"][0] + round(rounds * self._players)
            return budget.simulations != 0 and (thorough or len(places) > 1)

        return self._root.compare(roots, places, scale, budget, goes_on)
