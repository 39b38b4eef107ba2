"""The turn search: a beam over the moves of one turn, which finds the best whole turns by an evaluator.

A *line* is a run of the mover's steps that ends with the turn, or just before something hidden is shown. It
is judged there, so that no lucky draw can be picked. The search is exact when no step has more half-made
turns than the beam is wide.

The *evaluator* gives the lead that a position promises. It is the game's estimate, unless `bind` replaces
`evaluate` or `rank_turns` by a network's; the argument `evaluator` then carries the weights.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from bee_agents.search.moves import MAX_JOINED, Walk, begin_walk, next_move
from bee_envs.engine import (
    Array,
    Float64,
    Game,
    GameRules,
    GameState,
    Int16,
    Int16s,
    Int32,
    Int64,
    Int64s,
    Record,
    clear_record,
    copy_record,
    hooks,
    inline,
    is_legal,
    jit,
    lead_of,
    new_records,
    record_words,
    scramble,
    uniform,
    win_share,
    wrapping_add,
)
from bee_envs.engine.stepping import determinize, only_choice, refresh_legal, step

MAX_BEAM = 4096
MAX_CANDIDATES = 32
#: A longer turn is judged after this many steps, and planned on from there.
MAX_LINE = 27
#: Winning outweighs any lead in points.
WIN = 1e6
#: A line with a barred action comes after every line without one.
BARRED = 10 * WIN
#: Breaks ties at random. It is far below any real difference between estimates.
NOISE = 1e-7


class Line(Record):
    value: Float64  # the evaluator's lead at its end
    rank: Float64  # the same, with noise
    fingerprint: Int64  # of the state at its end, while it is half made
    actions: Annotated[Int16s, MAX_LINE]  # without the automatic steps
    length: Int16
    barred: Int16  # actions that it could not avoid


class Beam(Record):
    best: Annotated[list[Line], MAX_CANDIDATES]  # finished lines, best first
    found: Int32
    line: Line  # the one being judged
    rng: Annotated[Int64s, 1]
    walk: Walk
    #: Two layers of half-made turns, as places in the pool; each is a heap with its worst on top.
    layers: Annotated[Int16s, 2, MAX_BEAM]
    lines: Annotated[list[Line], 2 * MAX_BEAM + 2]  # one for each place in the pool


class TurnSpace(NamedTuple):
    """The working space of the turn search."""

    beams: Array  # one `Beam`
    pool: Array  # states for two layers, with a spare each
    trail: Array  # states inside a move


class Scope(NamedTuple):
    """How widely one turn search looks."""

    width: int  # half-made turns kept at each step
    wanted: int  # finished lines kept
    is_hasty: bool  # drop a half-made turn that promises less than the finished lines already have
    #: As hasty, but the most promising go first and equal ones are merged. It suits an evaluator that gives
    #: a half-made turn the value of its best ending.
    is_best_first: bool = False


def new_turn_space(game: Game, width: int) -> TurnSpace:
    """Room for searches of up to this width."""
    return TurnSpace(new_records(Beam), game.new_records(2 * width + 2), game.new_records(MAX_JOINED))


@inline
def redraw(world: GameState, root: GameState, rules: GameRules, beam: Beam, seed: int) -> None:
    """Begin a search: `world` becomes `root` determinized for its mover, and `seed` also breaks ties."""
    beam.rng[0] = seed
    copy_record(world, root)
    determinize(world, rules, root.player, seed)


@inline
def evaluate(state: GameState, rules: GameRules, player: int, evaluator: Any) -> float:
    """The lead that `player` can expect in an unfinished game."""
    return hooks.estimate(state, rules, player)


@inline
def judge(state: GameState, rules: GameRules, player: int, evaluator: Any) -> float:
    """`evaluate`, or the result of a finished game."""
    if state.is_over:
        return WIN * (2 * win_share(state.winners, player) - 1) + lead_of(state, rules, player)
    return evaluate(state, rules, player, evaluator)


@inline
def ends_game(line: Line) -> bool:
    """Except by a two-way tie, whose value is a lead like any other."""
    return abs(line.value) > WIN / 10


@jit
def fingerprint(words: Array) -> int:
    total = 0
    for index in range(len(words)):
        if words[index]:
            total = wrapping_add(total, scramble(wrapping_add(words[index], index << 48)))
    return total


@jit
def _offer_finished(beam: Beam, wanted: int) -> None:
    """Keep `beam.line` if it is among the best. They are kept varied, for `mcts` to compare.

    Lines with the same value and last step count as one, and at most a third may share a first step.
    """
    line = beam.line
    leaves, sharing = min(beam.found, wanted - 1), 0
    for index in range(beam.found):
        other = beam.best[index]
        sharing += other.actions[0] == line.actions[0]
        is_alike = (
            other.value == line.value and other.actions[other.length - 1] == line.actions[line.length - 1]
        )
        if is_alike or 3 * sharing >= wanted:
            leaves = index
            break
    if leaves == beam.found:
        beam.found += 1
    elif line.rank <= beam.best[leaves].rank:
        return
    while leaves and beam.best[leaves - 1].rank < line.rank:
        copy_record(beam.best[leaves], beam.best[leaves - 1])
        leaves -= 1
    copy_record(beam.best[leaves], line)


@inline
def _is_known(beam: Beam, heap: Array, count: int, state: GameState) -> bool:
    """Whether other steps have already led to this very state."""
    for word in range(len(state.legal)):
        state.legal[word] = 0
    beam.line.fingerprint = fingerprint(record_words(state))
    for index in range(count):
        if beam.lines[heap[index]].fingerprint == beam.line.fingerprint:
            return True
    return False


@inline
def _push(beam: Beam, heap: Array, count: int, place: int) -> None:
    index, rank = count, beam.lines[place].rank
    while index and beam.lines[heap[(index - 1) >> 1]].rank > rank:
        heap[index] = heap[(index - 1) >> 1]
        index = (index - 1) >> 1
    heap[index] = place


@inline
def _replace_worst(beam: Beam, heap: Array, count: int, place: int) -> int:
    """Returns the place that is freed."""
    freed, index, rank = heap[0], 0, beam.lines[place].rank
    while 2 * index + 1 < count:
        child = 2 * index + 1
        if child + 1 < count and beam.lines[heap[child + 1]].rank < beam.lines[heap[child]].rank:
            child += 1
        if beam.lines[heap[child]].rank >= rank:
            break
        heap[index], index = heap[child], child
    heap[index] = place
    return freed


@jit
def _sort_best_first(beam: Beam, layer: Array, count: int) -> None:
    for end in range(1, count):
        place, index = layer[end], end
        while index and beam.lines[layer[index - 1]].rank < beam.lines[place].rank:
            layer[index] = layer[index - 1]
            index -= 1
        layer[index] = place


@inline
def _extend(line: Line, so_far: Line, walk: Walk, is_asked: bool) -> None:
    """Make `line`, which begins as `so_far` does, end with the walk's move. An automatic step is left out."""
    line.length, line.barred = so_far.length, so_far.barred
    for depth in range(walk.depth + 1):
        line.barred += walk.forks[depth].is_barred
        if depth or is_asked:
            line.actions[line.length] = walk.forks[depth].action
            line.length += 1


@inline
def line_has_ended(state: GameState, start: GameState) -> bool:
    return state.chance_pending or state.turn != start.turn or state.player != start.player


@jit
def find_turns(start: GameState, rules: GameRules, space: TurnSpace, scope: Scope, evaluator: Any) -> None:
    """Leave the mover's best lines in `beam.best`, best first."""
    beam: Beam = space.beams[0]
    pool, line = space.pool, beam.line
    width, wanted, is_hasty, is_best_first = scope
    prunes = is_hasty or is_best_first
    beam.found = 0
    copy_record(pool[0], start)
    clear_record(beam.lines[0])
    beam.layers[0, 0] = 0
    layer, parents = 0, 1
    while parents:
        heap, count = beam.layers[1 - layer], 0
        spare = (1 - layer) * (width + 1)
        for index in range(parents):
            parent, so_far = pool[beam.layers[layer, index]], beam.lines[beam.layers[layer, index]]
            is_asked = True
            if so_far.length:
                if prunes and beam.found == wanted and so_far.value < beam.best[wanted - 1].value:
                    continue
                refresh_legal(parent, rules)
                is_asked = only_choice(parent, rules) < 0
            copy_record(line, so_far)
            begin_walk(beam.walk, parent, MAX_LINE - so_far.length)
            while next_move(pool[spare], parent, rules, beam.walk, space.trail):
                child = pool[spare]
                _extend(line, so_far, beam.walk, is_asked)
                line.value = judge(child, rules, start.player, evaluator) - BARRED * line.barred
                line.rank = line.value + NOISE * uniform(beam.rng, 0)
                if line_has_ended(child, start) or line.length == MAX_LINE:
                    _offer_finished(beam, wanted)
                    continue
                if count == width and line.rank <= beam.lines[heap[0]].rank:
                    continue
                if not is_hasty and _is_known(beam, heap, count, child):
                    continue
                copy_record(beam.lines[spare], line)
                if count < width:
                    _push(beam, heap, count, spare)
                    count += 1
                    spare += 1
                else:
                    spare = _replace_worst(beam, heap, count, spare)
        if is_best_first:
            _sort_best_first(beam, heap, count)
        layer, parents = 1 - layer, count


@inline
def rank_turns(start: GameState, rules: GameRules, space: TurnSpace, scope: Scope, evaluator: Any) -> int:
    """Leave the mover's best lines in `beam.best` with their values, and give the place of the best."""
    find_turns(start, rules, space, scope, evaluator)
    return 0


@jit
def play_line(world: GameState, rules: GameRules, line: Line) -> None:
    """Play a line, with the chance and the automatic steps that follow it."""
    for index in range(line.length):
        if not is_legal(world, line.actions[index]):
            return  # planned in another world that the observation does not tell from this one
        step(world, rules, line.actions[index])


def best_first_actions(lines: Array, values: Array) -> list[tuple[int, float]]:
    """Each first action of `lines`, which are best first, with the value of its best line."""
    firsts: dict[int, float] = {}
    for action, value in zip(lines["actions"][:, 0].tolist(), np.asarray(values).tolist(), strict=True):
        firsts.setdefault(action, value)
    return list(firsts.items())
