"""The fields that every game's state and rules begin with, and the jitted helpers that keep them."""

from typing import Annotated

from bee_envs.engine.compiler.intrinsics import bit, count_bits, has_bit, shift_down, shift_up
from bee_envs.engine.compiler.marks import inline, jit
from bee_envs.engine.toolkit.records import Bool, Float64s, Int8, Int32, Int32s, Int64s, Record

#: The most seats that a game may have.
MAX_PLAYERS = 7
#: The most actions that a game may have.
MAX_ACTIONS = 1024
MAX_OBSERVATION = 4096
STREAMS = 4
#: The stream that shuffles at set-up and in `resample`. Later dice and shuffles use 1 to 3, one each.
SETUP_STREAM = 0


class GameState(Record):
    """The base of a game's state record, with the fields that the engine needs.

    A subclass adds the game's own fields. Its class keywords size the inherited ones: `players` is the most
    seats, `actions` the number of actions, and `score_sources` the number of ways to score.

    Attributes:
        streams: Four random streams, to draw from with `below` and `shuffle`.
        legal: One bit for each action. The engine refreshes it after every step, through `list_actions`.
        points: The public points, by seat and score source. Add to them with `award`.
        turn: How many turns have ended.
        player: The seat that is to decide, or 0 once the game is over.
        winners: One bit for each winning seat.
        ending: An index into the game's `endings`, once it is over.
        is_over: Set by `end_game`.
        chance_pending: Set by the game's `decide` when something hidden is about to be shown.

    Example:
        >>> class Nim(GameState, players=2, actions=3):
        ...     sticks: Int8
    """

    streams: Annotated[Int64s, STREAMS]
    legal: Int64s
    points: Int32s
    turn: Int32
    player: Int8
    winners: Int8
    ending: Int8
    is_over: Bool
    chance_pending: Bool

    def __init_subclass__(cls, players: int = 0, actions: int = 0, score_sources: int = 0) -> None:
        if players:
            cls.__annotations__["legal"] = Annotated[Int64s, (actions + 63) // 64]
            cls.__annotations__["points"] = Annotated[Int32s, players, max(score_sources, 1)]


class GameRules(Record):
    """The base of a game's rules record, which holds its options and components.

    Jitted code reads the record at run time, so other options or components need no new compile. A subclass
    adds the game's own fields, and `GameSpec.fill_rules` fills them.

    Attributes:
        head_start: The points that are added to each seat's final score.
        players: The number of seats in use.
    """

    head_start: Annotated[Float64s, MAX_PLAYERS]
    players: Int8


@inline
def allow(state: GameState, action: int) -> None:
    """Make the action with the id `action` legal. A game calls this from `list_actions`."""
    state.legal[action >> 6] |= bit(action & 63)


@inline
def allow_each(state: GameState, first: int, choices: int) -> None:
    """Make up to 64 neighbouring actions legal at once. A game calls this from `list_actions`.

    Args:
        state: The state whose legal actions are being listed.
        first: The id of the action that bit 0 of `choices` stands for.
        choices: A word in which bit i allows the action `first + i`. So `0b101` allows `first` and
            `first + 2`.
    """
    word = first >> 6
    place = first & 63
    state.legal[word] |= shift_up(choices, place)
    if word + 1 < len(state.legal):
        state.legal[word + 1] |= shift_down(shift_down(choices, 1), 63 - place)


@inline
def is_legal(state: GameState, action: int) -> bool:
    """Whether the action with the id `action` is legal now. The id must be within the game's range."""
    return has_bit(state.legal[action >> 6], action & 63)


@inline
def count_legal(state: GameState) -> int:
    """The number of legal actions, which is 0 once the game is over."""
    count = 0
    for word in range(len(state.legal)):
        count += count_bits(state.legal[word])
    return count


@inline
def award(state: GameState, seat: int, source: int, points: int) -> None:
    """Add to a seat's public points.

    Args:
        state: The state to change.
        seat: Who scores.
        source: An index into the game's `score_sources`.
        points: How many points. A loss is negative.
    """
    state.points[seat, source] += points


@inline
def points_of(state: GameState, seat: int) -> int:
    """The seat's public points from all sources, without its head start."""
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
    """The score that users see: the seat's points, with its head start only once the game is over."""
    return standing(state, rules, seat) if state.is_over else float(points_of(state, seat))


@inline
def seat_after(rules: GameRules, seat: int, steps: int = 1) -> int:
    """The seat that is `steps` places clockwise from `seat`, where `steps` is from 0 to `rules.players`."""
    later = seat + steps
    return later - rules.players if later >= rules.players else later


@inline
def end_turn(state: GameState, next_player: int) -> None:
    """Count the turn as ended, and give the next one to the seat `next_player`, which may be the same seat.

    If `decide` calls neither this nor `end_game`, the turn goes on with another step.
    """
    state.turn += 1
    state.player = next_player


@inline
def end_game(state: GameState, ending: int, winners: int) -> None:
    """End the turn and the game.

    Args:
        state: The state to change. Award all points first.
        ending: An index into the game's `endings`.
        winners: One bit for each winner, as `leaders` gives. A draw has all the tied seats, and a lost solo
            game has none.
    """
    end_turn(state, 0)
    state.is_over = True
    state.ending = ending
    state.winners = winners


@jit
def leaders(state: GameState, rules: GameRules, tie_breaks: Int64s) -> int:
    """Find the seats that would win if the game ended now.

    Args:
        state: A state in which all points have been awarded.
        rules: The game's rules. Their head starts count.
        tie_breaks: A number for each seat. Among equal scores, the higher number wins. In a game without a
            tie-break, pass zeros from `scratch`.

    Returns:
        One bit for each of those seats, to pass to `end_game`.
    """
    best = 0
    found = bit(best)
    for seat in range(1, rules.players):
        lead = standing(state, rules, seat) - standing(state, rules, best)
        if abs(lead) < 1e-9:  # fractional head starts may differ by rounding alone
            lead = tie_breaks[seat] - tie_breaks[best]
        if lead > 0:
            best = seat
            found = bit(seat)
        elif lead == 0:
            found |= bit(seat)
    return found


@jit
def lead_of(state: GameState, rules: GameRules, seat: int) -> float:
    """The seat's `standing` less the best standing among the other seats. In a solo game, its standing."""
    best_other = 0.0 if rules.players == 1 else standing(state, rules, seat_after(rules, seat))
    for steps in range(2, rules.players):
        best_other = max(best_other, standing(state, rules, seat_after(rules, seat, steps)))
    return standing(state, rules, seat) - best_other


@inline
def win_share(winners: int, seat: int) -> float:
    """The seat's share of the win: 1 for a sole winner, 1/k in a tie of k seats, and 0 for a loser.

    Args:
        winners: One bit for each winner, as in `state.winners`.
        seat: The seat to ask about.

    Example:
        >>> win_share(0b101, 0), win_share(0b101, 1)
        (0.5, 0.0)
    """
    return 1 / count_bits(winners) if has_bit(winners, seat) else 0.0


@inline
def payoff_of_winners(winners: int, rules: GameRules, seat: int) -> float:
    """The return that `seat` would get if the seats in the bits of `winners` won. See `payoff`."""
    share = win_share(winners, seat)
    return 2 * share - 1 if rules.players == 1 else (rules.players * share - 1) / (rules.players - 1)


@inline
def payoff(state: GameState, rules: GameRules, seat: int) -> float:
    """The seat's return, which is what `State.returns` gives and what agents maximise.

    It is 0 until the game is over. With n players and a `win_share` of w, it is then (n * w - 1) / (n - 1),
    so a sole winner gets 1 and the returns add up to 0. A solo game gives 1 for a win and -1 for a loss.
    """
    return payoff_of_winners(state.winners, rules, seat) if state.is_over else 0.0


@inline
def squash(value: float, typical: float) -> float:
    """Map a number without bounds into (-1, 1) for an observation, keeping its sign and its order.

    Args:
        value: The number, such as a score.
        typical: The positive value that maps to one half.

    Example:
        >>> squash(20, 20), squash(-60, 20)
        (0.5, -0.75)
    """
    return value / (abs(value) + typical)
