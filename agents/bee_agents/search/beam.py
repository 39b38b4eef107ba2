"""The placement search: a beam over the steps of one turn, which finds the best whole turns by the estimate.

A *line* is a run of the mover's steps that ends with the turn, or just before something hidden is shown. It
is judged there, so that no lucky draw can be picked. The search is exact when no step has more half-made
turns than the beam is wide.
"""

from typing import Annotated

import numpy as np

from bee_envs.engine import (
    MAX_ACTIONS,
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
    each_bit,
    hooks,
    inline,
    jit,
    lead_of,
    new_records,
    record_words,
    scramble,
    uniform,
    win_share,
    wrapping_add,
)
from bee_envs.engine.stepping import determinize, only_choice, refresh_legal
from bee_envs.support.checks import check_integer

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
    value: Float64  # the estimate at its end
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
    barred: Annotated[Int64s, MAX_ACTIONS // 64]  # a bit for each action to do without
    #: Two layers of half-made turns, as places in the pool; each is a heap with its worst on top.
    layers: Annotated[Int16s, 2, MAX_BEAM]
    lines: Annotated[list[Line], 2 * MAX_BEAM + 2]  # one for each place in the pool


def check_counts(most: int, **counts: int | None) -> dict[str, int]:
    """Those of an agent's settings that are given, each from 1 to `most`."""
    return {name: check_integer(name, count, 1, most) for name, count in counts.items() if count is not None}


def new_beam(game: Game, width: int) -> tuple[Array, Array]:
    """The working space of `find_turns`: a beam, and a pool of states for two layers with a spare each."""
    return new_records(Beam), game.new_records(2 * width + 2)


@inline
def redraw(world: GameState, root: GameState, rules: GameRules, beam: Beam, seed: int) -> None:
    """Begin a search: `world` becomes `root` as its mover may imagine it, and `seed` also breaks ties."""
    beam.rng[0] = seed
    copy_record(world, root)
    determinize(world, rules, root.player, seed)


@inline
def judge(state: GameState, rules: GameRules, player: int) -> float:
    if state.is_over:
        return WIN * (2 * win_share(state.winners, player) - 1) + lead_of(state, rules, player)
    return hooks.estimate(state, rules, player)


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

    Lines with the same estimate and last step count as one, and at most a third may share a first step.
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


@inline
def _has_unbarred(beam: Beam, state: GameState) -> bool:
    for word in range(len(state.legal)):
        if state.legal[word] & ~beam.barred[word]:
            return True
    return False


@inline
def line_has_ended(state: GameState, start: GameState) -> bool:
    return state.chance_pending or state.turn != start.turn or state.player != start.player


@jit
def find_turns(
    start: GameState, rules: GameRules, beams: Array, pool: Array, width: int, wanted: int, hasty: bool
) -> None:
    """Leave the mover's best `wanted` lines in `beam.best`.

    A `hasty` search drops a half-made turn that promises less than the finished lines already have.
    """
    beam: Beam = beams[0]
    line = beam.line
    beam.found = 0
    copy_record(pool[0], start)
    clear_record(beam.lines[0])
    beam.layers[0, 0] = 0
    layer, parents = 0, 1
    while parents:
        heap, count = beam.layers[1 - layer], 0
        spare = (1 - layer) * (width + 1)
        for place in beam.layers[layer, :parents]:
            parent, so_far = pool[place], beam.lines[place]
            is_asked = True
            if so_far.length:
                if hasty and beam.found == wanted and so_far.value < beam.best[wanted - 1].value:
                    continue
                refresh_legal(parent, rules)
                is_asked = only_choice(parent, rules) < 0
            copy_record(line, so_far)
            line.length += is_asked
            can_avoid = _has_unbarred(beam, parent)
            line.barred += not can_avoid
            for word in range(len(parent.legal)):
                for choice in each_bit(parent.legal[word] & ~(can_avoid * beam.barred[word])):
                    child = pool[spare]
                    copy_record(child, parent)
                    hooks.decide(child, rules, 64 * word + choice)
                    if is_asked:
                        line.actions[line.length - 1] = 64 * word + choice
                    line.value = judge(child, rules, start.player) - BARRED * line.barred
                    line.rank = line.value + NOISE * uniform(beam.rng, 0)
                    if line_has_ended(child, start) or line.length == MAX_LINE:
                        _offer_finished(beam, wanted)
                        continue
                    if count == width and line.rank <= beam.lines[heap[0]].rank:
                        continue
                    if not hasty:
                        for index in range(len(child.legal)):
                            child.legal[index] = 0
                        if _is_known(beam, heap, count, child):
                            continue
                    copy_record(beam.lines[spare], line)
                    if count < width:
                        _push(beam, heap, count, spare)
                        count, spare = count + 1, spare + 1
                    else:
                        spare = _replace_worst(beam, heap, count, spare)
        layer, parents = 1 - layer, count


def best_first_actions(lines: Array, values: Array) -> list[tuple[int, float]]:
    """Each first action of `lines`, which are best first, with the value of its best line."""
    firsts: dict[int, float] = {}
    for action, value in zip(lines["actions"][:, 0].tolist(), np.asarray(values).tolist(), strict=True):
        firsts.setdefault(action, value)
    return list(firsts.items())
