"""The estimate of a Pollen position: the points scored, and each flower's points by who should win it.

A column's final lead is its visible lead, plus an average card for each unseen card in it and for each slot
that should still be filled. The spread of those cards says how safe that lead is. Unseen cards and the
rival's objective count at their expected values: the true ones are never read.
"""

import math
from typing import NamedTuple

import numpy as np

from bee_envs.engine import Array, count_bits, has_bit, inline, jit, lead_of, scratch
from bee_envs.games.pollen.actions import COLUMNS, FACES, MOVE, VALUES
from bee_envs.games.pollen.board import column_slots, occupied, room_in
from bee_envs.games.pollen.cards import (
    ALL_FACES,
    actions_left,
    card_of,
    cards_with,
    count_among,
    count_missing,
)
from bee_envs.games.pollen.scoring import count_leads
from bee_envs.games.pollen.state import CARDS, GIVING, SPENDING, PollenRules, PollenState

# The weights were chosen by matches between `greedy` players that differed in them.
#: What a lead of one card is worth, in insects. It only breaks ties.
TIE_BREAK = 0.3
#: The doubt about a column: for each unit of its cards' variance, for each slot still to be filled, and for
#: each Move card that the rival could yet play.
VARIANCE_DOUBT = 3.0
SLOT_DOUBT = 3.0
MOVE_DOUBT = 4.0
#: A card still to come counts this many insects less than one on the table.
DELAY = 1.2
#: The points that a Move card is worth while there is time to use it. They keep it for the last turns.
MOVE_CARD = 1.3
#: The points lost with each insect given away, since the rival will place it badly.
GIVEN_INSECT = 0.15
#: The most that a turn's second action is likely to gain.
SECOND_ACTION = 1.5


class Stock(NamedTuple):
    """What a seat can be expected to have left."""

    cards: float  # with insects
    insects: float  # on them; those of the other species count against
    squares: float  # of each card's insects, summed
    moves: float


@inline
def stock_of(own: Array, foreign: Array) -> Stock:
    """From the expected number of cards with each face, of the holder's species and of the other."""
    cards = total = squares = 0.0
    for value in range(VALUES):
        cards += own[value] + foreign[value]
        total += (own[value] - foreign[value]) * value
        squares += (own[value] + foreign[value]) * value * value
    return Stock(cards, total, squares, own[MOVE] + foreign[MOVE])


@inline
def stocks(state: PollenState, rules: PollenRules, player: int) -> tuple[Stock, Stock]:
    """The player's stock, and the rival's, which includes its face-down cards."""
    seat, undrawn, unseen = state.seats[player], scratch(CARDS), scratch(CARDS)
    count_missing(state, rules, player, undrawn, unseen)
    gifts = seat.deck_count - count_among(undrawn, cards_with(player, ALL_FACES))
    share = gifts / count_among(unseen, cards_with(1 - player, ALL_FACES)) if gifts else 0.0
    own, foreign = scratch(FACES, np.float64), scratch(FACES, np.float64)
    rival_own, rival_foreign = scratch(FACES, np.float64), scratch(FACES, np.float64)
    for face in range(FACES):
        mine, theirs = card_of(player, face), card_of(1 - player, face)
        own[face], foreign[face] = seat.hand[mine] + undrawn[mine], seat.hand[theirs] + share * unseen[theirs]
        rival_own[face], rival_foreign[face] = (1 - share) * unseen[theirs], unseen[mine]
    return stock_of(own, foreign), stock_of(rival_own, rival_foreign)


@inline
def average_card(stock: Stock) -> tuple[float, float]:
    """The mean, and the mean square, of a stock's insect cards."""
    each = 1 / max(stock.cards, 1e-9)
    return stock.insects * each, stock.squares * each


@inline
def usable_moves(state: PollenState, owner: int, stock: Stock) -> float:
    is_owed = state.phase == SPENDING and state.player == owner
    return min(max(stock.moves - is_owed, 0), actions_left(state, owner))


@inline
def empty_slot(
    state: PollenState, rules: PollenRules, owner: int, stock: Stock, laid: int
) -> tuple[float, float]:
    """What an empty slot should add to its owner's lead, and the doubt. `laid` of the stock are down."""
    room = COLUMNS * rules.side_depth - count_bits(occupied(state.seats[owner].side))
    filled = min(stock.cards - laid, actions_left(state, owner), room) / max(room, 1)
    mean, square = average_card(stock)
    variance = filled * square - (filled * mean) ** 2
    return filled * (mean - DELAY), VARIANCE_DOUBT * variance + SLOT_DOUBT * filled


@inline
def flower_value(
    state: PollenState, rules: PollenRules, player: int, column: int, lead: float, doubt: float
) -> float:
    is_wanted = has_bit(state.seats[player].objective, column)
    rival_wants = (rules.objectives_naming[column] - is_wanted) / max(rules.objective_count - 1, 1)
    size = lead * lead + doubt
    if size < 1e-6:
        return 0.0
    winning = (1 + lead / math.sqrt(size)) / 2
    won = rules.flower_points + rules.objective_points * is_wanted
    lost = rules.flower_points + rules.objective_points * rival_wants
    return winning * won - (1 - winning) * lost


@jit
def round_lead(state: PollenState, rules: PollenRules, player: int) -> float:
    near, far = state.seats[player].side, state.seats[1 - player].side
    own, rival = stocks(state, rules, player)
    own_gain, own_doubt = empty_slot(state, rules, player, own, 0)
    rival_gain, rival_doubt = empty_slot(state, rules, 1 - player, rival, count_bits(far.face_down))
    hidden_mean, hidden_square = average_card(rival)
    hidden_doubt = VARIANCE_DOUBT * (hidden_square - hidden_mean**2)
    own_moves, rival_moves = usable_moves(state, player, own), usable_moves(state, 1 - player, rival)

    insects, cards = scratch(COLUMNS), scratch(COLUMNS)
    count_leads(state, player, insects, cards)
    value = MOVE_CARD * (own_moves - rival_moves)
    for column in range(COLUMNS):
        own_room, rival_room = room_in(near, rules, column), room_in(far, rules, column)
        hidden = count_bits(far.face_down & column_slots(column))
        lead = insects[column] + TIE_BREAK * min(max(cards[column] - hidden, -1), 1) - hidden * hidden_mean
        lead += own_room * own_gain - rival_room * rival_gain
        doubt = own_room * own_doubt + rival_room * rival_doubt + hidden * hidden_doubt
        value += flower_value(state, rules, player, column, lead, doubt + MOVE_DOUBT * rival_moves)
    return value


@jit
def estimate(state: PollenState, rules: PollenRules, player: int) -> float:
    value = lead_of(state, rules, player)
    if state.phase == GIVING:
        gifts = state.seats[player].gifts
        for insects in range(VALUES):
            value -= GIVEN_INSECT * insects * gifts[insects]
        return value - 2 * MOVE_CARD * gifts[MOVE]
    if state.action_points == 1:
        value += SECOND_ACTION if state.player == player else -SECOND_ACTION
    return value + round_lead(state, rules, player)
