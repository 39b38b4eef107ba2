"""The fields that every game's state and rules begin with, and the jitted helpers that keep them."""

from typing import Annotated

from bee_envs.engine.compiler.intrinsics import bit, count_bits, has_bit, shift_down, shift_up
from bee_envs.engine.compiler.marks import inline, jit
from bee_envs.engine.toolkit.records import Bool, Float64s, Int8, Int32, Int32s, Int64s, Record

MAX_PLAYERS = 7
MAX_ACTIONS = 1024
MAX_OBSERVATION = 4096
STREAMS = 4
#: The stream that shuffles at set-up and in `resample`. Later dice and shuffles use 1 to 3, one each.
SETUP_STREAM = 0


class GameState(Record):
    """Base of a game's state: `class MyState(GameState, players=4, actions=300, score_sources=2)`."""

    streams: Annotated[Int64s, STREAMS]
    legal: Int64s  # one bit an action; the engine refreshes it after every step
    points: Int32s  # [seat, source]; public points only
    turn: Int32  # turns ended so far
    player: Int8  # the seat to decide; 0 once the game is over
    winners: Int8  # one bit a seat
    ending: Int8  # an index into the game's endings, once it is over
    is_over: Bool
    chance_pending: Bool  # set by `decide` when something hidden is about to be shown

    def __init_subclass__(cls, players: int = 0, actions: int = 0, score_sources: int = 0) -> None:
        if players:
            cls.__annotations__["legal"] = Annotated[Int64s, (actions + 63) // 64]
            cls.__annotations__["points"] = Annotated[Int32s, players, max(score_sources, 1)]


class GameRules(Record):
    """Base of a game's rules: its options and components, read at run time."""

    head_start: Annotated[Float64s, MAX_PLAYERS]
    players: Int8


@inline
def allow(state: GameState, action: int) -> None:
    """Add one action to the legal ones."""
    state.legal[action >> 6] |= bit(action & 63)


@inline
def allow_each(state: GameState, first: int, choices: int) -> None:
    """Add `first + i` for each set bit i of `choices`."""
    word, place = first >> 6, first & 63
    state.legal[word] |= shift_up(choices, place)
    if word + 1 < len(state.legal):
        state.legal[word + 1] |= shift_down(shift_down(choices, 1), 63 - place)


@inline
def is_legal(state: GameState, action: int) -> bool:
    return has_bit(state.legal[action >> 6], action & 63)


@inline
def count_legal(state: GameState) -> int:
    count = 0
    for word in range(len(state.legal)):
        count += count_bits(state.legal[word])
    return count


@inline
def award(state: GameState, seat: int, source: int, points: int) -> None:
    state.points[seat, source] += points


@inline
def points_of(state: GameState, seat: int) -> int:
    total = 0
    for source in range(state.points.shape[1]):
        total += state.points[seat, source]
    return total


@inline
def standing(state: GameState, rules: GameRules, seat: int) -> float:
    """The seat's points with its head start: its final score, if the game ended now."""
    return points_of(state, seat) + rules.head_start[seat]


@inline
def score_of(state: GameState, rules: GameRules, seat: int) -> float:
    return standing(state, rules, seat) if state.is_over else float(points_of(state, seat))


@inline
def seat_after(rules: GameRules, seat: int, steps: int = 1) -> int:
    """The seat 0 to `players` places clockwise."""
    later = seat + steps
    return later - rules.players if later >= rules.players else later


@inline
def end_turn(state: GameState, next_player: int) -> None:
    state.turn += 1
    state.player = next_player


@inline
def end_game(state: GameState, ending: int, winners: int) -> None:
    """End the game. `winners` has a bit for each winner: all tied seats in a draw, none in a solo loss."""
    end_turn(state, 0)
    state.is_over = True
    state.ending = ending
    state.winners = winners


@jit
def leaders(state: GameState, rules: GameRules, tie_breaks: Int64s) -> int:
    """A bit for each seat with the highest final score and, among those, the highest tie-break."""
    best, found = 0, bit(0)
    for seat in range(1, rules.players):
        lead = standing(state, rules, seat) - standing(state, rules, best)
        if abs(lead) < 1e-9:  # fractional head starts may differ by rounding alone
            lead = tie_breaks[seat] - tie_breaks[best]
        if lead > 0:
            best, found = seat, bit(seat)
        elif lead == 0:
            found |= bit(seat)
    return found


@jit
def lead_of(state: GameState, rules: GameRules, seat: int) -> float:
    """The seat's standing less that of its best rival; in solo, its standing."""
    rival = 0.0 if rules.players == 1 else standing(state, rules, seat_after(rules, seat))
    for steps in range(2, rules.players):
        rival = max(rival, standing(state, rules, seat_after(rules, seat, steps)))
    return standing(state, rules, seat) - rival


@inline
def win_share(winners: int, seat: int) -> float:
    """1 for a win, 0 for a loss, and 1/k in a k-way tie."""
    return 1 / count_bits(winners) if has_bit(winners, seat) else 0.0


@inline
def payoff_of_winners(winners: int, rules: GameRules, seat: int) -> float:
    share = win_share(winners, seat)
    return 2 * share - 1 if rules.players == 1 else (rules.players * share - 1) / (rules.players - 1)


@inline
def payoff(state: GameState, rules: GameRules, seat: int) -> float:
    """The seat's return: 0 until the end, then (n * share - 1) / (n - 1), or ±1 alone."""
    return payoff_of_winners(state.winners, rules, seat) if state.is_over else 0.0


@inline
def squash(value: float, typical: float) -> float:
    """An unbounded number for an observation: one-to-one into (-1, 1), with `typical` at one half."""
    return value / (abs(value) + typical)
