"""The entry points behind `State`, `Batch` and playouts. Their callers check every input first."""

from bee_envs.engine import hooks
from bee_envs.engine.compiler.intrinsics import copy_record, each_bit, prefetch, scratch
from bee_envs.engine.compiler.marks import inline, jit, kernel
from bee_envs.engine.stepping import (
    deal,
    determinize,
    random_action,
    refresh_legal,
    step,
    write_features,
    write_observation,
)
from bee_envs.engine.toolkit.chance import combine
from bee_envs.engine.toolkit.features import Features
from bee_envs.engine.toolkit.header import (
    STREAMS,
    GameRules,
    GameState,
    count_legal,
    is_legal,
    payoff,
    score_of,
)
from bee_envs.engine.toolkit.records import Array, Bools, Float32s, Float64s, Int8s, Int64, Int64s, Record
from bee_envs.engine.toolkit.seeds import Purpose, derive_word

_AGENT = int(Purpose.AGENT)
_RESAMPLE = int(Purpose.RESAMPLE)


class Slot(Record):
    """Where one slot of a batch stands in its sequence of games."""

    origin: Int64  # with `number` and `games`, gives the next game's seed
    number: Int64
    games: Int64  # dealt so far
    seed: Int64  # of the game being played
    steps: Int64  # taken in it


@kernel
def deal_one(states: Array, rules: Array, seed: int) -> None:
    deal(states[0], rules[0], seed)


@kernel
def step_one(states: Array, rules: Array, action: int) -> None:
    step(states[0], rules[0], action)


@kernel
def refresh_one(states: Array, rules: Array, player: int, seed: int) -> None:
    """List the legal actions again, after resampling for `player` unless that is negative."""
    if player >= 0:
        determinize(states[0], rules[0], player, seed)
    refresh_legal(states[0], rules[0])


@kernel
def observe_one(states: Array, rules: Array, player: int, views: Array) -> None:
    write_observation(states[0], rules[0], player, views[0])


@kernel
def features_one(states: Array, rules: Array, player: int, features: Array, banked: Float64s) -> None:
    write_features(states[0], rules[0], player, features[0])
    for seat in range(len(banked)):
        banked[seat] = hooks.banked(states[0], rules[0], seat)


@inline
def prefetch_next(states: Array, i: int) -> None:
    """A batch's observations push its states out of the cache, and the rules read a state in no order."""
    prefetch(states[min(i + 1, len(states) - 1)])


@kernel
def observe_each(states: Array, rules: Array, seats: Int64s, where: Bools, views: Array) -> None:
    for i in range(len(states)):
        if where[i]:
            prefetch_next(states, i)
            write_observation(states[i], rules[0], seats[i], views[i])


@inline
def write_feature_row(state: GameState, rules: GameRules, seat: int, spare: Features, row: Float32s) -> bool:
    """Overwrite `row` with the seat's feature ids and then their amounts. True if they did not all fit."""
    write_features(state, rules, seat, spare)
    room = len(spare.ids)
    for i in range(2 * room):
        row[i] = 0
    for i in range(spare.count):
        row[i] = spare.ids[i]
        row[room + i] = spare.amounts[i]
    return spare.overflowed


@kernel
def features_each(
    states: Array, rules: Array, seats: Int64s, where: Bools, spare: Array, rows: Float32s
) -> bool:
    """True if some row's features did not all fit."""
    overflowed = False
    for i in range(len(states)):
        if where[i]:
            prefetch_next(states, i)
            overflowed |= write_feature_row(states[i], rules[0], seats[i], spare[0], rows[i])
    return overflowed


@inline
def write_mask(state: GameState, mask: Int8s) -> None:
    for action in range(len(mask)):
        mask[action] = 0
    for word in range(len(state.legal)):
        for action in each_bit(state.legal[word]):
            mask[64 * word + action] = 1


@jit
def _deal_next(state: GameState, rules: GameRules, slot: Slot, purpose: int, seed_is_set: bool) -> None:
    if not seed_is_set:
        slot.seed = derive_word(slot.origin, purpose, slot.number, slot.games)
    slot.games += 1
    slot.steps = 0
    deal(state, rules, slot.seed)


@kernel
def first_illegal(states: Array, actions: Int64s, where: Bools, action_count: int) -> int:
    """The first chosen slot whose action is not legal, or -1."""
    for i in range(len(states)):
        if where[i] and not (0 <= actions[i] < action_count and is_legal(states[i], actions[i])):
            return i
    return -1


#: What `advance_each` does to a slot.
STEP, STEP_AND_RESET, RESET, RESET_TO_SEED = range(4)


@kernel
def advance_each(
    states: Array,
    rules: Array,
    slots: Array,
    purpose: int,
    mode: int,
    actions: Int64s,
    where: Bools,
    masks: Int8s,
    players: Int64s,
    returns: Float32s,
    done: Bools,
    final_scores: Float64s,
) -> None:
    """Step or reset the chosen slots. `returns` and `done` come zeroed."""
    rule_set = rules[0]
    for i in range(len(states)):
        if not where[i]:
            continue
        prefetch_next(states, i)
        state, slot = states[i], slots[i]
        if mode < RESET:
            step(state, rule_set, actions[i])
            slot.steps += 1
            if state.is_over:
                done[i] = True
                for seat in range(rule_set.players):
                    returns[i, seat] = payoff(state, rule_set, seat)
                    final_scores[i, seat] = score_of(state, rule_set, seat)
        if mode >= RESET or (mode == STEP_AND_RESET and state.is_over):
            _deal_next(state, rule_set, slot, purpose, mode == RESET_TO_SEED)
        players[i] = state.player
        write_mask(state, masks[i])


@inline
def _finish_at_random(
    state: GameState, rules: GameRules, seed: int, scores: Float64s, returns: Float32s, counts: Int64s
) -> None:
    """`counts` gets the game's steps, decisions, turns and ending."""
    rng = scratch(1)
    rng[0] = combine(seed, _AGENT + STREAMS)
    steps = decisions = 0
    while not state.is_over:
        steps += 1
        decisions += count_legal(state) > 1
        step(state, rules, random_action(state, rng, 0))
    counts[0], counts[1], counts[2], counts[3] = steps, decisions, state.turn, state.ending
    for seat in range(rules.players):
        scores[seat] = score_of(state, rules, seat)
        returns[seat] = payoff(state, rules, seat)


@kernel
def play_out(
    states: Array,
    rules: Array,
    seed: int,
    purpose: int,
    first: int,
    scores: Float64s,
    returns: Float32s,
    counts: Int64s,
) -> None:
    """Play random games from number `first`, one for each row."""
    for i in range(len(scores)):
        game_seed = derive_word(seed, purpose, first + i, 0)
        deal(states[0], rules[0], game_seed)
        _finish_at_random(states[0], rules[0], game_seed, scores[i], returns[i], counts[i])


@kernel
def play_on(
    states: Array,
    rules: Array,
    starts: Array,
    player: int,
    seed: int,
    first: int,
    scores: Float64s,
    returns: Float32s,
    counts: Int64s,
) -> None:
    """Like `play_out`, but from `starts[0]`, which is resampled for `player` unless that is negative."""
    for i in range(len(scores)):
        game_seed = derive_word(seed, _RESAMPLE, first + i, 0)
        copy_record(states[0], starts[0])
        if player >= 0:
            determinize(states[0], rules[0], player, game_seed)
            refresh_legal(states[0], rules[0])
        _finish_at_random(states[0], rules[0], game_seed, scores[i], returns[i], counts[i])
