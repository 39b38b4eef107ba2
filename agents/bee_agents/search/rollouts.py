"""The search of `champion`: its best turns by the value network, compared by playing on from each.

In a simulation every seat plays the turn that the network likes best, from what that seat knows. Its result
blends the network's values of the player's own turns on the way, as TD(λ) does. The k-th simulation of each
candidate meets the same redrawn world, so that luck cancels out.
"""

from typing import Annotated, NamedTuple

import numpy as np

from bee_agents.networks.correction import Valuer, ends_game, value_turns
from bee_agents.search.beam import MAX_CANDIDATES, Line, new_beam, redraw
from bee_agents.search.budget import Budget
from bee_agents.search.candidates import rank_by_halving
from bee_agents.search.turn_tree import play_line, value_for
from bee_envs.engine import (
    Array,
    Float64s,
    Game,
    GameRules,
    GameState,
    Int32,
    Int32s,
    Int64,
    Record,
    combine,
    copy_record,
    inline,
    jit,
    kernel,
    new_records,
    squash,
)

#: A turn is no candidate if it is this many times the network's scale behind the best.
HOPELESS = 0.6
#: The fewest lines that the network ranks. With many more, it picks out poor ones that it has seldom met.
PROPOSALS = 16
#: The share of a simulation's weight that each of the player's lines leaves to the later ones.
DECAY = 0.7


class Breadth(NamedTuple):
    beam: int  # that proposes the player's own turns
    candidates: int  # of those, that are simulated
    rollout_beam: int
    replies: int  # that the network compares at each turn of a simulation
    rounds: float  # at most: simulations begin with one round, and gain one with each halving


class Trial(Record):
    lines: Annotated[list[Line], MAX_CANDIDATES]
    totals: Annotated[Float64s, MAX_CANDIDATES]
    visits: Annotated[Int32s, MAX_CANDIDATES]
    seed: Int64
    found: Int32
    beam: Int32
    rollout_beam: Int32
    replies: Int32
    proposals: Int32
    last_turn: Int32  # a simulation ends with the player's first line from this turn on


@jit
def play_on(
    world: GameState,
    rules: GameRules,
    player: int,
    valuer: Valuer,
    beams: Array,
    pool: Array,
    width: int,
    replies: int,
) -> int:
    """Play up to the player's next line, and give its place in the beam; or to the end, and give -1."""
    while not world.is_over:
        place = value_turns(world, rules, valuer, beams, pool, width, replies, True)
        if world.player == player and not ends_game(beams[0].best[place]):
            return place
        play_line(world, rules, beams[0].best[place])
    return -1


@inline
def _simulate(
    world: GameState, rules: GameRules, player: int, trial: Trial, valuer: Valuer, beams: Array, pool: Array
) -> float:
    """A weighted mean of the values of the player's lines, up to the last that the trial asks for."""
    total, weight = 0.0, 1.0
    while True:
        place = play_on(world, rules, player, valuer, beams, pool, trial.rollout_beam, trial.replies)
        if place < 0:
            return total + weight * value_for(world, rules, player, valuer.scale)
        line = beams[0].best[place]
        value = squash(line.value, valuer.scale)
        if world.turn >= trial.last_turn:
            return total + weight * value
        total, weight = total + weight * (1 - DECAY) * value, weight * DECAY
        play_line(world, rules, line)


@kernel
def _propose(
    roots: Array, rules: Array, trials: Array, valuer: Valuer, worlds: Array, beams: Array, pool: Array
) -> None:
    trial, beam = trials[0], beams[0]
    redraw(worlds[0], roots[0], rules[0], beam, combine(trial.seed, -1))
    value_turns(worlds[0], rules[0], valuer, beams, pool, trial.beam, trial.proposals, False)
    trial.found = beam.found
    for place in range(beam.found):
        copy_record(trial.lines[place], beam.best[place])
        trial.totals[place] = trial.visits[place] = 0


@kernel
def _simulate_each(
    roots: Array,
    rules: Array,
    trials: Array,
    valuer: Valuer,
    worlds: Array,
    beams: Array,
    pool: Array,
    alive: Array,
    laps: int,
) -> None:
    root, trial, world = roots[0], trials[0], worlds[0]
    for simulation in range(laps * len(alive)):
        place = alive[simulation % len(alive)]
        redraw(world, root, rules[0], beams[0], combine(trial.seed, trial.visits[place]))
        play_line(world, rules[0], trial.lines[place])
        trial.totals[place] += _simulate(world, rules[0], root.player, trial, valuer, beams, pool)
        trial.visits[place] += 1


class RolloutSearch:
    """The working space of the search, for one game."""

    def __init__(self, game: Game, valuer: Valuer, breadth: Breadth) -> None:
        self._game, self._scale, self._breadth = game, valuer.scale, breadth
        self._trials = new_records(Trial)
        for name in ("beam", "rollout_beam", "replies"):
            self._trials[name] = getattr(breadth, name)
        self._trials["proposals"] = max(breadth.candidates, PROPOSALS)
        beams, pool = new_beam(game, max(breadth.beam, breadth.rollout_beam))
        self._space = game.rules, self._trials, valuer, game.new_records(), beams, pool

    def run(self, roots: Array, seed: int, budget: Budget, thorough: bool) -> tuple[Array, Array]:
        """The mover's best lines, best first, and their values from -1 to 1.

        A `thorough` search also simulates hopeless lines, and a line without a rival.
        """
        trial, simulate_each = self._trials[0], self._game.compile(_simulate_each)
        trial["seed"] = seed
        self._game.compile(_propose)(roots, *self._space)
        leads = trial["lines"]["value"][: trial["found"]]
        places = np.argsort(-leads, kind="stable")[: self._breadth.candidates]
        if not thorough:
            places = places[leads[places] >= leads[places[0]] - HOPELESS * self._scale]

        def simulate(alive: Array, laps: int) -> tuple[Array, Array]:
            halvings = (len(places) - 1).bit_length() - (len(alive) - 1).bit_length()
            rounds = min(1 + halvings, self._breadth.rounds)
            trial["last_turn"] = roots["turn"][0] + round(rounds * self._game.num_players)
            simulate_each(roots, *self._space, places[alive], laps)
            return trial["totals"][places], trial["visits"][places]

        is_settled = budget.simulations == 0 or (len(places) == 1 and not thorough)
        order, values = rank_by_halving(
            leads[places], self._scale, budget, simulate, lambda alive: is_settled
        )
        return trial["lines"][places[order]], values
