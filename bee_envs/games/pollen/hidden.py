"""Draws one of the worlds that fit all that a player has seen, each arrangement of cards equally likely.

The unseen cards are of four sorts: the rival's own insects and Move cards, and those that the player gave it.
They lie in the rival's hand, in its face-down slots (insects only), in the player's deck (the rival's species
only) and in the rival's deck. Whether an arrangement is possible depends only on how many of each sort lie
where. So those numbers are drawn first, each split weighted by its arrangements, and nothing is rejected.
"""

import math

import numpy as np

from bee_envs.engine import (
    SETUP_STREAM,
    Array,
    below,
    bit,
    count_bits,
    each_bit,
    inline,
    jit,
    scratch,
    shuffle,
    uniform,
)
from bee_envs.games.pollen.actions import FACES, MOVE, SLOTS
from bee_envs.games.pollen.board import has_tidy_move, holes_among, occupied, open_columns
from bee_envs.games.pollen.cards import (
    ALL_FACES,
    INSECT_FACES,
    add_to_hand,
    card_of,
    cards_with,
    count_among,
    count_missing,
    face_of,
    shuffle_deck,
    species_of,
)
from bee_envs.games.pollen.state import (
    CARDS,
    FOREIGN_CARD,
    FOREIGN_INSECT,
    FOREIGN_MOVE,
    GIVING,
    MAX_SET,
    SPENDING,
    PollenRules,
    PollenState,
)

#: The sorts of card, as their holder sees them.
SORTS = 4
OWN_INSECTS, OWN_MOVES, FOREIGN_INSECTS, FOREIGN_MOVES = range(SORTS)

CHOOSE = np.array([[math.comb(n, k) for k in range(MAX_SET + 1)] for n in range(MAX_SET + 1)], np.float64)


@inline
def cards_of_sort(holder: int, sort: int) -> int:
    faces = bit(MOVE) if sort in (OWN_MOVES, FOREIGN_MOVES) else INSECT_FACES
    return cards_with(holder ^ (sort >= FOREIGN_INSECTS), faces)


@inline
def fits_passes(state: PollenState, holder: int, hand: Array) -> bool:
    """Whether a hand with so many cards of each sort agrees with what its holder's passes have told."""
    known = state.seats[holder].known
    spare_insects = hand[FOREIGN_INSECTS] - known[FOREIGN_INSECT]
    spare_moves = hand[FOREIGN_MOVES] - known[FOREIGN_MOVE]
    return min(spare_insects, spare_moves) >= 0 and spare_insects + spare_moves >= known[FOREIGN_CARD]


@jit
def can_finish_turn(state: PollenState, rules: PollenRules, hand: Array) -> bool:
    """Whether such a hand would let the mover pay for a move just made, and repair its holes."""
    side = state.seats[state.player].side
    moves = hand[OWN_MOVES] + hand[FOREIGN_MOVES] - (state.phase == SPENDING)
    if moves < 0 or holes_among(occupied(side)) == 0:
        return moves >= 0
    if hand[OWN_INSECTS] + hand[FOREIGN_INSECTS] and open_columns(side, rules):
        return True
    return moves > 0 and has_tidy_move(state, rules)


@inline
def is_chosen(state: PollenState, weight: float, total: float) -> bool:
    """One step of a weighted draw in a single pass: `total` includes this candidate's `weight`."""
    return weight > 0 and uniform(state.streams, SETUP_STREAM) * total <= weight


@inline
def ways_to_hide(pool: Array, hand: Array, face_down: int, own_face_down: int, gifts: int) -> float:
    """The arrangements with this hand, so many of the holder's own cards face down, and `gifts` undrawn."""
    own_insects = pool[OWN_INSECTS] - hand[OWN_INSECTS]
    if own_face_down > own_insects:
        return 0.0
    ways = CHOOSE[own_insects, own_face_down]
    ways *= CHOOSE[pool[FOREIGN_INSECTS] - hand[FOREIGN_INSECTS], face_down - own_face_down]
    ways *= CHOOSE[own_insects - own_face_down + pool[OWN_MOVES] - hand[OWN_MOVES], gifts]
    for sort in range(SORTS):
        ways *= CHOOSE[pool[sort], hand[sort]]
    return ways


@jit
def draw_split(
    state: PollenState, rules: PollenRules, rival: int, pool: Array, gifts: int, chosen: Array
) -> int:
    """Draw the rival's hand, by sort, into `chosen`. Returns how many of its own cards lie face down."""
    seat, hand = state.seats[rival], scratch(SORTS)
    size, face_down = seat.hand_count * (not seat.hand_shown), count_bits(seat.side.face_down)
    total, chosen_face_down = 0.0, 0
    for foreign_moves in range(min(size, pool[FOREIGN_MOVES]) + 1):
        for foreign_insects in range(min(size - foreign_moves, pool[FOREIGN_INSECTS]) + 1):
            own = size - foreign_moves - foreign_insects
            for own_moves in range(max(0, own - pool[OWN_INSECTS]), min(own, pool[OWN_MOVES]) + 1):
                hand[OWN_INSECTS], hand[OWN_MOVES] = own - own_moves, own_moves
                hand[FOREIGN_INSECTS], hand[FOREIGN_MOVES] = foreign_insects, foreign_moves
                can_play = state.player != rival or can_finish_turn(state, rules, hand)
                if not (can_play and fits_passes(state, rival, hand)):
                    continue
                for own_face_down in range(face_down + 1):
                    weight = ways_to_hide(pool, hand, face_down, own_face_down, gifts)
                    total += weight
                    if is_chosen(state, weight, total):
                        chosen_face_down = own_face_down
                        for sort in range(SORTS):
                            chosen[sort] = hand[sort]
    return chosen_face_down


@jit
def draw_unseen(state: PollenState, unseen: Array, cards: int) -> int:
    """Take one of the unseen cards that are in the set `cards`."""
    place = below(state.streams, SETUP_STREAM, count_among(unseen, cards))
    for card in each_bit(cards):
        place -= unseen[card]
        if place < 0:
            unseen[card] -= 1
            return card
    return 0


@inline
def redraw_hand(state: PollenState, rival: int, unseen: Array, hand: Array) -> None:
    seat = state.seats[rival]
    for card in range(CARDS):
        seat.hand[card] = 0
    seat.held = seat.hand_count = 0
    for sort in range(SORTS):
        for _ in range(hand[sort]):
            add_to_hand(seat, draw_unseen(state, unseen, cards_of_sort(rival, sort)))


@inline
def redraw_face_down(state: PollenState, rival: int, unseen: Array, own: int) -> None:
    side, cards = state.seats[rival].side, scratch(SLOTS, np.int8)
    count = count_bits(side.face_down)
    for index in range(count):
        sort = OWN_INSECTS if index < own else FOREIGN_INSECTS
        cards[index] = draw_unseen(state, unseen, cards_of_sort(rival, sort))
    shuffle(state.streams, SETUP_STREAM, cards, count)
    for slot in each_bit(side.face_down):
        count -= 1
        side.cards[slot] = cards[count]


@inline
def redraw_gifts(state: PollenState, player: int, unseen: Array, count: int, undrawn: Array) -> None:
    """The rival's gifts are those that `player` has drawn, and `count` others, which join `undrawn`."""
    seat, rival = state.seats[player], state.seats[1 - player]
    for _ in range(count):
        undrawn[draw_unseen(state, unseen, cards_with(1 - player, ALL_FACES))] += 1
    for face in range(FACES):
        card = card_of(1 - player, face)
        rival.gifts[face] = undrawn[card] + seat.hand[card] + seat.shown[card]
    for slot in each_bit(seat.side.face_down):
        card = seat.side.cards[slot]
        rival.gifts[face_of(card)] += species_of(card) != player


@inline
def redraw_objective(state: PollenState, rules: PollenRules, player: int) -> None:
    """Any card but the player's own, for which the last card stands in."""
    last = rules.objective_count - 1
    objective = rules.objectives[below(state.streams, SETUP_STREAM, last)]
    is_taken = objective == state.seats[player].objective
    state.seats[1 - player].objective = rules.objectives[last] if is_taken else objective


@jit
def resample(state: PollenState, rules: PollenRules, player: int) -> None:
    rival, undrawn, unseen = 1 - player, scratch(CARDS), scratch(CARDS)
    count_missing(state, rules, player, undrawn, unseen)
    if rules.objective_count and not state.is_over:
        redraw_objective(state, rules, player)
    gifts = state.seats[rival].gift_count
    if state.phase != GIVING:
        gifts = state.seats[player].deck_count - count_among(undrawn, cards_with(player, ALL_FACES))
        pool, hand = scratch(SORTS), scratch(SORTS)
        for sort in range(SORTS):
            pool[sort] = count_among(unseen, cards_of_sort(rival, sort))
        redraw_face_down(state, rival, unseen, draw_split(state, rules, rival, pool, gifts, hand))
        if not state.seats[rival].hand_shown:
            redraw_hand(state, rival, unseen, hand)
    redraw_gifts(state, player, unseen, gifts, undrawn)
    if state.phase != GIVING:
        shuffle_deck(state.seats[player], undrawn, state.streams, SETUP_STREAM)
        shuffle_deck(state.seats[rival], unseen, state.streams, SETUP_STREAM)
