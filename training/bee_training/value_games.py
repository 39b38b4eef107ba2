"""Self-play for the value network: positions at the ends of lines, each with the lead that followed.

Every seat plays the line that the network likes best, after some noise. A target is a TD(λ) return along the
seat's own lines. It builds on the value of the best line at each later turn, whichever was played, so that
exploring does not lower it.
"""

import math
from typing import NamedTuple

import numpy as np

from bee_agents.turns import WIN, new_beam
from bee_agents.valuation import Valuer, follow_line, new_valuer, value_turns, write_inputs
from bee_agents.weights import Tensors
from bee_envs.engine import (
    MAX_PLAYERS,
    Array,
    Float32s,
    Float64s,
    Game,
    GameRules,
    GameState,
    Int64s,
    Purpose,
    copy_record,
    derive_seed,
    hooks,
    inline,
    kernel,
    scratch,
    uniform,
)
from bee_envs.engine.header import lead_of, win_share
from bee_envs.engine.native import signed
from bee_envs.engine.stepping import deal, settle

#: What winning adds to the final lead, and losing takes off it, as a share of the network's scale.
WIN_BONUS = 0.5
#: Room for the lines of a task's last game. A longer game is learnt from its first lines only.
LAST_GAME = 2048


class Style(NamedTuple):
    """How the seats choose, and how far a target looks ahead."""

    beam: int
    candidates: int
    temperature: float  # as a share of the network's scale
    td_lambda: float


class Task(NamedTuple):
    game: int  # an index into the games of the `SelfPlay`
    seed: int
    weights: Tensors


class Samples(NamedTuple):
    inputs: Float32s  # [sample, input]
    estimates: Float32s
    targets: Float32s


class Notes(NamedTuple):
    """For each line of one game."""

    seats: Int64s
    played: Float64s  # its value
    best: Float64s  # the value of the best line that the seat had


@inline
def _explore(beams: Array, best: int, spread: float) -> int:
    """A draw from the softmax of the lines' values. A line that ends the game is never passed over."""
    beam = beams[0]
    if abs(beam.best[best].value) > WIN / 10:
        return best
    chosen, highest = best, -np.inf
    for place in range(beam.found):
        noisy = beam.best[place].value - spread * math.log(-math.log(max(uniform(beam.dice, 0), 1e-12)))
        if noisy > highest:
            chosen, highest = place, noisy
    return chosen


@inline
def _write_targets(
    end: GameState, rules: GameRules, samples: Samples, notes: Notes, count: int, scale: float, decay: float
) -> None:
    """In solo a lead is no margin, so the last estimate stands in for it."""
    ahead = scratch(MAX_PLAYERS, np.float64)
    for seat in range(rules.players):
        margin = lead_of(end, rules, seat) if rules.players > 1 else samples.estimates[max(count - 1, 0)]
        bonus = WIN_BONUS * scale * (2 * win_share(end.winners, seat) - 1)
        ahead[seat] = margin + bonus if end.is_over else np.nan
    for row in range(count - 1, -1, -1):
        seat = notes.seats[row]
        target = notes.played[row] if math.isnan(ahead[seat]) else ahead[seat]
        samples.targets[row] = target
        ahead[seat] = notes.best[row] + decay * (target - notes.played[row])


@kernel
def _play_game(
    worlds: Array,
    rule_sets: Array,
    seed: int,
    valuer: Valuer,
    beams: Array,
    pool: Array,
    style: Style,
    samples: Samples,
    notes: Notes,
) -> int:
    """Returns the number of samples. A search stops before anything is shown, so it can use the real deal."""
    world, end, rules, beam = worlds[0], worlds[1], rule_sets[0], beams[0]
    deal(world, rules, seed)
    beam.dice[0], count = seed, 0
    while not world.is_over and count < len(notes.seats):
        best = value_turns(world, rules, valuer, beams, pool, style.beam, style.candidates, True)
        line = beam.best[_explore(beams, best, style.temperature * valuer.scale)]
        follow_line(end, rules, world, line)
        if not end.is_over:
            estimate = hooks.estimate(end, rules, world.player)
            write_inputs(end, rules, world.player, estimate, valuer)
            for index in range(samples.inputs.shape[1]):
                samples.inputs[count, index] = valuer.inputs[0, index]
            samples.estimates[count], notes.seats[count] = estimate, world.player
            notes.played[count], notes.best[count] = line.value, beam.best[best].value
            count += 1
        copy_record(world, end)
        settle(world, rules)
    _write_targets(world, rules, samples, notes, count, valuer.scale, style.td_lambda)
    return count


class SelfPlay:
    """Called with a task, it plays whole games until it has `wanted` samples. Each worker gets a copy."""

    def __init__(self, games: list[Game], style: Style, wanted: int) -> None:
        self.games, self.style, self.wanted = games, style, wanted

    def __call__(self, task: Task) -> tuple[Samples, int]:
        """The samples, and the number of games."""
        game, rows = self.games[task.game], self.wanted + LAST_GAME
        valuer, play = new_valuer(game, task.weights), game.compile(_play_game)
        space = valuer, *new_beam(game, self.style.beam), self.style
        samples = Samples(np.empty((rows, len(valuer.first)), np.float32), *np.zeros((2, rows), np.float32))
        worlds, notes = game.new_records(2), Notes(np.zeros(LAST_GAME, np.int64), *np.zeros((2, LAST_GAME)))
        count = games = 0
        while count < self.wanted and games < self.wanted:
            seed = signed(derive_seed(task.seed, Purpose.TRAINING, index=games))
            count += play(worlds, game.rules, seed, *space, Samples(*(a[count:] for a in samples)), notes)
            games += 1
        return Samples(*(array[:count] for array in samples)), games
