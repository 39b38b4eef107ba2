"""The legal actions of Pollen. None depends on a card that the mover cannot see."""

from bee_envs.engine import allow, allow_each, bit, count_legal, each_bit, inline, jit
from bee_envs.games.pollen import actions
from bee_envs.games.pollen.actions import COLUMNS, FACES, MOVE, SLOTS, STEP_NUMBERS, VALUES
from bee_envs.games.pollen.board import controlled, destinations, holes_among, occupied, open_columns
from bee_envs.games.pollen.cards import INSECT_FACES, card_of, faces_held, moves_held
from bee_envs.games.pollen.state import ACTING, SPENDING, TURN_POINTS, PollenRules, PollenState, Seat


@inline
def insects_to_place(seat: Seat, player: int) -> int:
    """A bit for each insect card in hand, spaced so that multiplying by a set of columns gives placements."""
    spaced = 0
    for face in each_bit(faces_held(seat, player) & INSECT_FACES):
        spaced |= bit(face * COLUMNS)
    for face in each_bit(faces_held(seat, 1 - player) & INSECT_FACES):
        spaced |= bit((VALUES + face) * COLUMNS)
    return spaced


@inline
def repairable_holes(seat: Seat) -> int:
    """How many holes a turn's first move may leave. A second Move card can always undo it."""
    if moves_held(seat) > 1:
        return SLOTS
    return int(seat.hand_count > 1)


@jit
def allow_moves(state: PollenState, rules: PollenRules, owner: int, holes_allowed: int) -> None:
    first = actions.MOVE_NEAR if owner == state.player else actions.MOVE_FAR
    slots, movable = occupied(state.seats[owner].side), controlled(state, owner)
    for origin in each_bit(movable):
        for target in each_bit(destinations(rules, slots, movable, origin, holes_allowed)):
            allow(state, first + STEP_NUMBERS[origin, target])


@inline
def allow_turn_actions(state: PollenState, rules: PollenRules) -> None:
    player, is_whole_turn = state.player, state.action_points == TURN_POINTS
    seat, far = state.seats[player], state.seats[1 - player].side
    insects = insects_to_place(seat, player)
    near_placements = insects * open_columns(seat.side, rules)
    allow_each(state, actions.PLACE_NEAR, near_placements)
    if holes_among(occupied(seat.side)) == 0:
        allow_each(state, actions.DISCARD, faces_held(seat, player))
    if is_whole_turn:
        allow_each(state, actions.PLACE_FACE_DOWN, near_placements)
        allow_each(state, actions.PLACE_FAR, insects * open_columns(far, rules))
        allow_each(state, actions.REVEAL, far.face_down)
    if moves_held(seat):
        allow_moves(state, rules, player, is_whole_turn * repairable_holes(seat))
        if is_whole_turn:
            allow_moves(state, rules, 1 - player, 0)
    if count_legal(state) == 0:
        allow(state, actions.SHOW_HAND if is_whole_turn else actions.PASS)


@jit
def list_actions(state: PollenState, rules: PollenRules) -> None:
    seat = state.seats[state.player]
    if state.phase == ACTING:
        allow_turn_actions(state, rules)
    elif state.phase == SPENDING:
        for foreign in range(2):
            if seat.hand[card_of(state.player ^ foreign, MOVE)]:
                allow(state, actions.SPEND + foreign)
    else:
        for face in range(FACES):
            if seat.gifts[face] < rules.card_set[face]:
                allow(state, actions.GIVE + face)
