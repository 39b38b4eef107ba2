"""What a Pollen player sees. The observer comes first: among seats, sides and species."""

from typing import Annotated

from bee_envs.engine import (
    Array,
    Float32,
    Float32s,
    Record,
    count_bits,
    each_bit,
    has_bit,
    inline,
    jit,
    scratch,
    squash,
    standing,
)
from bee_envs.games.pollen.actions import COLUMNS, FACES, MAX_DEPTH, SLOTS, VALUES
from bee_envs.games.pollen.board import column_slots, holes_among, occupied, room_in
from bee_envs.games.pollen.cards import card_of, count_missing, face_of, species_of
from bee_envs.games.pollen.scoring import count_leads
from bee_envs.games.pollen.state import (
    CARDS,
    FACTS,
    MAX_HAND,
    MAX_SET,
    PHASES,
    SEATS,
    TURN_POINTS,
    PollenRules,
    PollenState,
    Side,
)

#: A slot is its card's species (one of two, or neither if unseen) and these.
SLOT_FEATURES = 6
INSECTS, FACE_DOWN, FROM_AFAR, HOLE = range(SEATS, SLOT_FEATURES)


class PollenObservation(Record):
    phase: Annotated[Float32s, len(PHASES)]
    action_points: Float32
    mover: Annotated[Float32s, SEATS]
    first_player: Float32
    second_round: Float32
    last_round: Float32
    young_osmia: Float32
    old_sneaky_bee: Float32
    score: Annotated[Float32s, SEATS]
    objectives: Annotated[Float32s, SEATS, COLUMNS]
    board: Annotated[Float32s, SEATS, SLOTS, SLOT_FEATURES]
    hands: Annotated[Float32s, SEATS, SEATS, FACES]
    discards: Annotated[Float32s, SEATS, SEATS, FACES]
    hand_sizes: Annotated[Float32s, SEATS]
    deck_sizes: Annotated[Float32s, SEATS]
    gift_counts: Annotated[Float32s, SEATS]
    gifts: Annotated[Float32s, FACES]
    known: Annotated[Float32s, SEATS, len(FACTS)]
    hand_shown: Annotated[Float32s, SEATS]
    undrawn: Annotated[Float32s, FACES]
    unseen: Annotated[Float32s, SEATS, FACES]
    insect_lead: Annotated[Float32s, COLUMNS]
    card_lead: Annotated[Float32s, COLUMNS]
    face_down: Annotated[Float32s, SEATS, COLUMNS]
    room: Annotated[Float32s, SEATS, COLUMNS]


@inline
def show_count(count: int) -> float:
    return squash(count, 1)


@inline
def show_cards(counts: Array, player: int, features: Array) -> None:
    for card in range(CARDS):
        features[species_of(card) ^ player, face_of(card)] = show_count(counts[card])


@inline
def show_side(side: Side, rules: PollenRules, player: int, place: int, view: PollenObservation) -> None:
    for slot in each_bit(occupied(side) & ~(place * side.face_down)):
        card = side.cards[slot]
        view.board[place, slot, species_of(card) ^ player] = 1
        view.board[place, slot, INSECTS] = face_of(card) / (VALUES - 1)
        view.board[place, slot, FROM_AFAR] = has_bit(side.from_afar, slot)
    for slot in each_bit(side.face_down):
        view.board[place, slot, FACE_DOWN] = 1
    for slot in each_bit(holes_among(occupied(side))):
        view.board[place, slot, HOLE] = 1
    for column in range(COLUMNS):
        view.face_down[place, column] = count_bits(side.face_down & column_slots(column)) / MAX_DEPTH
        view.room[place, column] = room_in(side, rules, column) / MAX_DEPTH


@inline
def show_seat(
    state: PollenState, rules: PollenRules, player: int, place: int, view: PollenObservation
) -> None:
    """The observer's own seat if `place` is 0, and what is public of the rival's if it is 1."""
    seat = state.seats[player ^ place]
    view.mover[place] = player ^ place == state.player and not state.is_over
    view.score[place] = squash(standing(state, rules, player ^ place), 4)
    view.hand_sizes[place] = seat.hand_count / MAX_HAND
    view.deck_sizes[place] = seat.deck_count / MAX_SET
    view.gift_counts[place] = seat.gift_count / MAX_SET
    view.hand_shown[place] = seat.hand_shown
    for fact in range(len(FACTS)):
        view.known[place, fact] = seat.known[fact] / MAX_HAND
    if place == 0 or state.is_over:
        for column in each_bit(seat.objective):
            view.objectives[place, column] = 1
    if place == 0 or seat.hand_shown:
        show_cards(seat.hand, player, view.hands[place])
    show_cards(seat.discards, player, view.discards[place])
    show_side(seat.side, rules, player, place, view)


@jit
def observe(state: PollenState, rules: PollenRules, player: int, view: PollenObservation) -> None:
    view.phase[state.phase] = 1
    view.action_points = state.action_points / TURN_POINTS
    view.first_player = player == state.first_player
    view.second_round = state.first_player
    view.last_round = state.first_player + 1 == rules.rounds
    view.young_osmia = rules.objective_count == 0
    view.old_sneaky_bee = rules.gift_count > 0
    for place in range(SEATS):
        show_seat(state, rules, player, place, view)

    undrawn, unseen = scratch(CARDS), scratch(CARDS)
    count_missing(state, rules, player, undrawn, unseen)
    show_cards(unseen, player, view.unseen)
    for face in range(FACES):
        view.undrawn[face] = show_count(undrawn[card_of(player, face)])
        view.gifts[face] = show_count(state.seats[player].gifts[face])

    insects, cards = scratch(COLUMNS), scratch(COLUMNS)
    count_leads(state, player, insects, cards)
    for column in range(COLUMNS):
        view.insect_lead[column] = squash(insects[column], 4)
        view.card_lead[column] = squash(cards[column], 2)
