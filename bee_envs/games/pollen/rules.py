"""The flow of Pollen. A round is:

deal objectives ─ (Old Sneaky Bee: gifts) ─ shuffle and draw ─ turns, until a player is out ─ score

A turn is one or two actions and a refill. In Old Sneaky Bee each move is followed by the Move card's choice.
"""

import numpy as np

from bee_envs.engine import bit, clear_record, end_game, end_turn, inline, jit, leaders, scratch, shuffle
from bee_envs.games.pollen import actions
from bee_envs.games.pollen.actions import COLUMNS, FACES, MOVE, PLACEMENTS, STEP_TABLE, VALUES
from bee_envs.games.pollen.board import has_tidy_move, lay_card, next_slot, open_columns, swap_slots, turn_up
from bee_envs.games.pollen.cards import card_of, discard, is_out, refill_hand, shuffle_deck, take_from_hand
from bee_envs.games.pollen.scoring import score_round
from bee_envs.games.pollen.state import (
    ACTING,
    CARDS,
    DECK_STREAM,
    FIRST_OUT,
    FOREIGN_CARD,
    FOREIGN_INSECT,
    FOREIGN_MOVE,
    GIVING,
    MAX_OBJECTIVES,
    OBJECTIVE_STREAM,
    OVER,
    SEATS,
    SECOND_OUT,
    SPENDING,
    TURN_POINTS,
    PollenRules,
    PollenState,
    Seat,
)


@jit
def deal_hands(state: PollenState, rules: PollenRules) -> None:
    counts = scratch(CARDS)
    for player in range(SEATS):
        seat = state.seats[player]
        for face in range(FACES):
            counts[card_of(player, face)] = rules.card_set[face] - seat.gifts[face]
            counts[card_of(1 - player, face)] = state.seats[1 - player].gifts[face]
        shuffle_deck(seat, counts, state.streams, DECK_STREAM + player)
        refill_hand(seat, rules)
    state.phase, state.action_points = ACTING, TURN_POINTS


@jit
def deal_round(state: PollenState, rules: PollenRules) -> None:
    pile = scratch(MAX_OBJECTIVES, np.int8)
    for index in range(rules.objective_count):
        pile[index] = rules.objectives[index]
    shuffle(state.streams, OBJECTIVE_STREAM, pile, rules.objective_count)
    for player in range(SEATS):
        clear_record(state.seats[player])
        state.seats[player].objective = pile[player]
    state.phase = GIVING
    if rules.gift_count == 0:
        deal_hands(state, rules)


@inline
def give(state: PollenState, rules: PollenRules, seat: Seat, face: int) -> None:
    seat.gifts[face] += 1
    seat.gift_count += 1
    if seat.gift_count == rules.gift_count:
        state.chance_pending = state.player != state.first_player
        end_turn(state, 1 - state.player)


@inline
def forget(seat: Seat, fact: int) -> None:
    """A foreign card has left the hand in full view, and may be the one that a pass told of."""
    if seat.known[fact]:
        seat.known[fact] -= 1
    elif seat.known[FOREIGN_CARD]:
        seat.known[FOREIGN_CARD] -= 1


@inline
def set_known(seat: Seat, insects: int, moves: int, either: int) -> None:
    seat.known[FOREIGN_INSECT], seat.known[FOREIGN_MOVE], seat.known[FOREIGN_CARD] = insects, moves, either


@jit
def note_pass(state: PollenState, rules: PollenRules) -> None:
    """Nothing could be discarded, so every card in hand is foreign. Nothing could be placed or moved."""
    seat = state.seats[state.player]
    if open_columns(seat.side, rules):
        set_known(seat, 0, seat.hand_count, 0)
    elif has_tidy_move(state, rules):
        set_known(seat, seat.hand_count, 0, 0)
    else:
        seat.known[FOREIGN_CARD] = seat.hand_count - seat.known[FOREIGN_INSECT] - seat.known[FOREIGN_MOVE]


@inline
def place(state: PollenState, seat: Seat, action: int) -> None:
    insect, column = divmod(action % PLACEMENTS, COLUMNS)
    foreign, value = divmod(insect, VALUES)
    card = card_of(state.player ^ foreign, value)
    owner = state.player ^ (action >= actions.PLACE_FAR)
    face_down = actions.PLACE_FACE_DOWN <= action < actions.PLACE_FAR
    take_from_hand(seat, card)
    lay_card(state, owner, next_slot(state.seats[owner].side, column), card, state.player, face_down)
    if foreign and not face_down:
        forget(seat, FOREIGN_INSECT)


@inline
def spend_move_card(state: PollenState, seat: Seat, foreign: int) -> None:
    discard(seat, card_of(state.player ^ foreign, MOVE))
    if foreign:
        forget(seat, FOREIGN_MOVE)
    state.phase = ACTING


@inline
def move(state: PollenState, rules: PollenRules, seat: Seat, action: int) -> None:
    is_far, step = divmod(action - actions.MOVE_NEAR, len(STEP_TABLE))
    swap_slots(state.seats[state.player ^ is_far].side, STEP_TABLE[step, 0], STEP_TABLE[step, 1])
    state.phase = SPENDING
    if rules.gift_count == 0:
        spend_move_card(state, seat, 0)


COSTS = np.ones(actions.ACTION_COUNT, np.int8)
COSTS[actions.PLACE_FACE_DOWN : actions.DISCARD] = TURN_POINTS
COSTS[actions.MOVE_FAR : actions.GIVE] = TURN_POINTS
COSTS[actions.GIVE : actions.PASS] = 0
COSTS[actions.SHOW_HAND] = TURN_POINTS


@jit
def decide(state: PollenState, rules: PollenRules, action: int) -> None:
    seat = state.seats[state.player]
    if state.phase == GIVING:
        give(state, rules, seat, action - actions.GIVE)
        return
    if action < actions.DISCARD:
        place(state, seat, action)
    elif action < actions.MOVE_NEAR:
        discard(seat, card_of(state.player, action - actions.DISCARD))
    elif action < actions.REVEAL:
        move(state, rules, seat, action)
    elif action < actions.GIVE:
        state.revealing = bit(action - actions.REVEAL)
    elif action < actions.PASS:
        spend_move_card(state, seat, action - actions.SPEND)
    elif action == actions.PASS:
        note_pass(state, rules)
    else:
        seat.hand_shown = True
        set_known(seat, 0, 0, 0)
    state.action_points -= COSTS[action]
    if state.phase == ACTING and (state.action_points == 0 or seat.hand_count == 0):
        state.action_points, state.chance_pending = 0, True


@jit
def end_round(state: PollenState, rules: PollenRules) -> None:
    score_round(state, rules)
    if state.first_player + 1 < rules.rounds:
        state.first_player += 1
        end_turn(state, state.first_player)
        deal_round(state, rules)
    else:
        state.phase = OVER
        ending = FIRST_OUT if is_out(state.seats[state.first_player]) else SECOND_OUT
        end_game(state, ending, leaders(state, rules, scratch(SEATS)))


@jit
def resolve_chance(state: PollenState, rules: PollenRules) -> None:
    """The shuffle after the last gift, or the end of a turn."""
    if state.phase == GIVING:
        deal_hands(state, rules)
        return
    if state.revealing:
        turn_up(state, 1 - state.player, state.revealing)
        state.revealing = 0
    refill_hand(state.seats[state.player], rules)
    if state.player != state.first_player and (is_out(state.seats[0]) or is_out(state.seats[1])):
        end_round(state, rules)
    else:
        state.action_points = TURN_POINTS
        end_turn(state, 1 - state.player)
