"""The search of `champion`: its best turns by the value network, compared by playing on from each.

In a simulation every seat plays the turn that the network likes best, from what that seat knows. After some
rounds the network judges the player's own next turn. The k-th simulation of each candidate meets the same
redrawn world, so that luck cancels out.
"""

from typing import Annotated, NamedTuple

import numpy as np

from bee_agents.budget import Budget
from bee_agents.halving import rank_by_halving
from bee_agents.lookahead import play_line, value_for
from bee_agents.turns import MAX_CANDIDATES, Line, new_beam
from bee_agents.valuation import Valuer, ends_game, value_turns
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
    jit,
    kernel,
    new_records,
    squash,
)
from bee_envs.engine.stepping import imagine

#: A turn is no candidate if it is this many times the network's scale behind the best.
HOPELESS = 0.6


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
    last_turn: Int32  # the player's first line from this turn on is judged


@jit
def play_on(
    world: GameState,
    rules: GameRules,
    player: int,
    turn: int,
    valuer: Valuer,
    beams: Array,
    pool: Array,
    width: int,
    replies: int,
) -> float:
    """Play up to the player's first line from `turn` on, and give its value; or to the end, and give 0."""
    while not world.is_over:
        line = beams[0].best[value_turns(world, rules, valuer, beams, pool, width, replies, True)]
        if world.player == player and world.turn >= turn and not ends_game(line):
            return line.value
        play_line(world, rules, line)
    return 0.0


@kernel
def _search(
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
    """Simulate each of the `alive` lines `laps` times; with none alive, find the lines."""
    root, trial, world, beam = roots[0], trials[0], worlds[0], beams[0]
    for simulation in range(max(laps * len(alive), 1)):
        place = alive[simulation % len(alive)] if len(alive) else -1
        beam.dice[0] = combine(trial.seed, trial.visits[place] if place >= 0 else -1)
        copy_record(world, root)
        imagine(world, rules[0], root.player, beam.dice[0])
        if place >= 0:
            play_line(world, rules[0], trial.lines[place])
            player, turn, width, replies = root.player, trial.last_turn, trial.rollout_beam, trial.replies
            lead = play_on(world, rules[0], player, turn, valuer, beams, pool, width, replies)
            trial.totals[place] += (
                value_for(world, rules[0], player, valuer.scale)
                if world.is_over
                else squash(lead, valuer.scale)
            )
            trial.visits[place] += 1
            continue
        value_turns(world, rules[0], valuer, beams, pool, trial.beam, MAX_CANDIDATES, False)
        trial.found = beam.found
        for place in range(beam.found):
            copy_record(trial.lines[place], beam.best[place])
            trial.totals[place] = trial.visits[place] = 0


class RolloutSearch:
    """The working space of the search, for one game."""

    def __init__(self, game: Game, valuer: Valuer, breadth: Breadth) -> None:
        self._game, self._scale, self._breadth = game, valuer.scale, breadth
        self._trials = new_records(Trial)
        for name in ("beam", "rollout_beam", "replies"):
            self._trials[name] = getattr(breadth, name)
        beams, pool = new_beam(game, max(breadth.beam, breadth.rollout_beam))
        self._space = game.rules, self._trials, valuer, game.new_records(), beams, pool

    def run(self, roots: Array, seed: int, budget: Budget, thorough: bool) -> tuple[Array, Array]:
        """The mover's best lines, best first, and their values from -1 to 1.

        A `thorough` search also simulates hopeless lines, and a line without a rival.
        """
        trial, search = self._trials[0], self._game.compile(_search)
        trial["seed"] = seed
        search(roots, *self._space, np.zeros(0, np.int64), 0)
        leads = trial["lines"]["value"][: trial["found"]]
        places = np.argsort(-leads, kind="stable")[: self._breadth.candidates]
        if not thorough:
            places = places[leads[places] >= leads[places[0]] - HOPELESS * self._scale]

        def simulate(alive: Array, laps: int) -> tuple[Array, Array]:
            halvings = (len(places) - 1).bit_length() - (len(alive) - 1).bit_length()
            rounds = min(1 + halvings, self._breadth.rounds)
            trial["last_turn"] = roots["turn"][0] + round(rounds * self._game.num_players)
            search(roots, *self._space, places[alive], laps)
            return trial["totals"][places], trial["visits"][places]

        is_settled = budget.simulations == 0 or (len(places) == 1 and not thorough)
        order, values = rank_by_halving(
            leads[places], self._scale, budget, simulate, lambda alive: is_settled
        )
        return trial["lines"][places[order]], values
