"""Self-play for the value network: pairs of lines from one position, each with the lead that followed.

Every seat plays the line that the network likes best, after some noise. A target is a TD(λ) return along the
seat's own lines. It builds on the value of the best line at each later turn, whichever was played, so that
exploring does not lower it.

A choice turns on the small difference between two lines, which luck would drown. So each line that is played
gets a rival, which is played on in the same deal up to the seat's next line. Its target differs by what the
two are worth there.
"""

import math
from typing import NamedTuple

import numpy as np

from bee_agents.networks.correction import (
    EVALUATOR,
    Valuer,
    follow_line,
    new_valuer,
    value_turns,
    write_inputs,
)
from bee_agents.networks.weights import Tensors
from bee_agents.search.beam import Beam, Scope, TurnSpace, ends_game, new_turn_space
from bee_agents.search.rollouts import play_on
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
    bind,
    copy_record,
    derive_seed,
    hooks,
    inline,
    jit,
    kernel,
    scratch,
    uniform,
)
from bee_envs.engine.compiler.intrinsics import signed
from bee_envs.engine.stepping import deal, settle
from bee_envs.engine.toolkit.header import lead_of, win_share

#: What winning adds to the final lead, and losing takes off it, as a share of the network's scale.
WIN_BONUS = 0.5
#: Room for the lines of a task's last game. A longer game is learnt from its first lines only.
LAST_GAME = 2048
#: Rivals are drawn widely, since the network must learn which lines are bad. A share of its scale.
RIVAL_TEMPERATURE = 0.3
PLAYED, RIVAL = range(2)

_play_on = bind(play_on, "play_on", EVALUATOR)


class Style(NamedTuple):
    """How the seats choose, and how far a target looks ahead."""

    scope: Scope
    temperature: float  # as a share of the network's scale
    td_lambda: float
    trust: float


class Task(NamedTuple):
    game: int  # an index into the games of the `SelfPlay`
    seed: int
    weights: Tensors
    pairs: int  # that are wanted


class Samples(NamedTuple):
    inputs: Float32s  # [pair, side, input]
    estimates: Float32s
    targets: Float32s


class Notes(NamedTuple):
    """For each line of one game."""

    seats: Int64s
    played: Float64s  # its value
    best: Float64s  # the value of the best line that the seat had
    rival: Float64s  # what its rival was worth at the seat's next line; NaN if it had none
    chosen: Int64s  # how often each action has been played, over all games


@inline
def _explore(beam: Beam, best: int, barred: int, spread: float) -> int:
    """A draw from the softmax of the lines' values, but for `barred`. It is `best` if none can be drawn."""
    chosen, highest = best, -np.inf
    for place in range(beam.found):
        noisy = beam.best[place].value - spread * math.log(-math.log(max(uniform(beam.rng, 0), 1e-12)))
        if noisy > highest and place != barred and not ends_game(beam.best[place]):
            chosen, highest = place, noisy
    return best if ends_game(beam.best[best]) else chosen


@jit
def _final_value(end: GameState, rules: GameRules, seat: int, estimate: float, scale: float) -> float:
    """In solo a lead is no margin, so the last estimate stands in for it."""
    margin = lead_of(end, rules, seat) if rules.players > 1 else estimate
    return margin + WIN_BONUS * scale * (2 * win_share(end.winners, seat) - 1)


@jit
def _record(
    end: GameState, rules: GameRules, seat: int, valuer: Valuer, samples: Samples, row: int, side: int
) -> None:
    estimate = samples.estimates[row, side] = hooks.estimate(end, rules, seat)
    write_inputs(end, rules, seat, estimate, valuer)
    inputs, kept = valuer.inputs[0], samples.inputs[row, side]
    for index in range(len(kept)):
        kept[index] = inputs[index]


@inline
def _write_targets(
    end: GameState, rules: GameRules, samples: Samples, notes: Notes, count: int, scale: float, decay: float
) -> None:
    ahead, nearest = scratch(MAX_PLAYERS, np.float64), scratch(MAX_PLAYERS, np.float64)
    for seat in range(rules.players):
        final = _final_value(end, rules, seat, samples.estimates[max(count - 1, 0), PLAYED], scale)
        ahead[seat] = nearest[seat] = final if end.is_over else np.nan
    for row in range(count - 1, -1, -1):
        seat = notes.seats[row]
        if math.isnan(ahead[seat]):
            ahead[seat] = nearest[seat] = notes.played[row]
        gap = 0.0 if math.isnan(notes.rival[row]) else notes.rival[row] - nearest[seat]
        samples.targets[row, PLAYED], samples.targets[row, RIVAL] = ahead[seat], ahead[seat] + gap
        ahead[seat] = notes.best[row] + decay * (ahead[seat] - notes.played[row])
        nearest[seat] = notes.best[row]


@kernel
def _play_game(
    worlds: Array,
    rule_sets: Array,
    seed: int,
    valuer: Valuer,
    turns: TurnSpace,
    style: Style,
    samples: Samples,
    notes: Notes,
) -> int:
    """Returns the number of pairs. A search stops before anything is shown, so it can use the real deal."""
    world, end, side = worlds[0], worlds[1], worlds[2]
    rules, beam = rule_sets[0], turns.beams[0]
    deal(world, rules, seed)
    beam.rng[0], row = seed, 0
    while not world.is_over and row < len(notes.seats):
        seat = world.player
        best = value_turns(world, rules, turns, style.scope, valuer)
        played = _explore(beam, best, -1, style.temperature * valuer.scale)
        rival = _explore(beam, played, played, RIVAL_TEMPERATURE * valuer.scale)
        for index in range(beam.best[played].length):
            notes.chosen[beam.best[played].actions[index]] += 1
        follow_line(end, rules, world, beam.best[played])
        follow_line(side, rules, world, beam.best[rival])
        if not end.is_over:
            notes.seats[row], notes.rival[row] = seat, np.nan
            notes.played[row], notes.best[row] = beam.best[played].value, beam.best[best].value
            _record(end, rules, seat, valuer, samples, row, PLAYED)
            _record(end if side.is_over else side, rules, seat, valuer, samples, row, RIVAL)
            if rival != played and not side.is_over:
                settle(side, rules)
                place = _play_on(side, rules, seat, turns, style.scope, valuer)
                notes.rival[row] = (
                    _final_value(side, rules, seat, samples.estimates[row, RIVAL], valuer.scale)
                    if place < 0
                    else beam.best[place].value
                )
            row += 1
        copy_record(world, end)
        settle(world, rules)
    _write_targets(world, rules, samples, notes, row, valuer.scale, style.td_lambda)
    return row


class SelfPlay:
    """Called with a task, it plays whole games until it has enough pairs. Each worker gets a copy."""

    def __init__(self, games: list[Game], style: Style) -> None:
        self.games, self.style = games, style

    def __call__(self, task: Task) -> tuple[Samples, int, Int64s]:
        """The samples, the number of games, and how often each action was played."""
        game, rows = self.games[task.game], task.pairs + LAST_GAME
        valuer, play = new_valuer(game, task.weights, self.style.trust), game.compile(_play_game)
        space = valuer, new_turn_space(game, self.style.scope.width), self.style
        samples = Samples(
            np.empty((rows, 2, len(valuer.first)), np.float32), *np.zeros((2, rows, 2), np.float32)
        )
        played, best, rival = np.zeros((3, LAST_GAME))
        notes = Notes(
            np.zeros(LAST_GAME, np.int64), played, best, rival, np.zeros(game.num_actions, np.int64)
        )
        worlds = game.new_records(3)
        count = games = 0
        while count < task.pairs and games < task.pairs:
            seed = signed(derive_seed(task.seed, Purpose.TRAINING, index=games))
            count += play(worlds, game.rules, seed, *space, Samples(*(a[count:] for a in samples)), notes)
            games += 1
        return Samples(*(array[:count] for array in samples)), games, notes.chosen
