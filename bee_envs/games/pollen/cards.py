"""Cards, hands and decks, and which cards a player has yet to see."""

from bee_envs.engine import Array, bit, each_bit, inline, jit, shift_down, shift_up, shuffle
from bee_envs.games.pollen.actions import FACES, MOVE, VALUES
from bee_envs.games.pollen.state import CARDS, MAX_SET, SPENDING, TURN_POINTS, PollenRules, PollenState, Seat

#: Sets of faces.
INSECT_FACES = 2**VALUES - 1
ALL_FACES = 2**FACES - 1


@inline
def card_of(species: int, face: int) -> int:
    return species * FACES + face


@inline
def species_of(card: int) -> int:
    return int(card >= FACES)


@inline
def face_of(card: int) -> int:
    return card - FACES * species_of(card)


@inline
def cards_with(species: int, faces: int) -> int:
    """The set of one species' cards that have these faces."""
    return shift_up(faces, species * FACES)


@inline
def faces_held(seat: Seat, species: int) -> int:
    return shift_down(seat.held, species * FACES) & ALL_FACES


@inline
def moves_held(seat: Seat) -> int:
    return seat.hand[card_of(0, MOVE)] + seat.hand[card_of(1, MOVE)]


@inline
def is_out(seat: Seat) -> bool:
    return seat.hand_count == 0 or seat.hand_shown


@inline
def actions_left(state: PollenState, player: int) -> int:
    """The action points that a seat has before the round ends, if both spend two cards a turn."""
    mover, other = state.seats[state.player], state.seats[1 - state.player]
    mover_cards = mover.hand_count + mover.deck_count - state.action_points - (state.phase == SPENDING)
    other_cards = other.hand_count + other.deck_count
    reply = TURN_POINTS * (state.player == state.first_player)
    cards = max(min(mover_cards, other_cards - reply), 0) * (not (mover.hand_shown or other.hand_shown))
    return cards + cards % TURN_POINTS + (state.action_points if player == state.player else reply)


@inline
def add_to_hand(seat: Seat, card: int) -> None:
    seat.hand[card] += 1
    seat.hand_count += 1
    seat.held |= bit(card)


@inline
def take_from_hand(seat: Seat, card: int) -> None:
    seat.hand[card] -= 1
    seat.hand_count -= 1
    seat.held ^= (seat.hand[card] == 0) * bit(card)


@inline
def discard(seat: Seat, card: int) -> None:
    take_from_hand(seat, card)
    seat.discards[card] += 1
    seat.shown[card] += 1


@jit
def refill_hand(seat: Seat, rules: PollenRules) -> None:
    while seat.hand_count < rules.hand_size and seat.deck_count:
        seat.deck_count -= 1
        add_to_hand(seat, seat.deck[seat.deck_count])
        seat.deck[seat.deck_count] = 0


@jit
def shuffle_deck(seat: Seat, counts: Array, streams: Array, stream: int) -> None:
    """Replace the deck with so many of each card: sorted, shuffled, and drawn from the front."""
    for index in range(MAX_SET):
        seat.deck[index] = 0
    size = 0
    for card in range(CARDS):
        for _ in range(counts[card]):
            seat.deck[size] = card
            size += 1
    seat.deck_count = size
    shuffle(streams, stream, seat.deck, size)
    for index in range(size // 2):
        seat.deck[index], seat.deck[size - 1 - index] = seat.deck[size - 1 - index], seat.deck[index]


@jit
def count_missing(state: PollenState, rules: PollenRules, player: int, undrawn: Array, unseen: Array) -> None:
    """Count, from what `player` has seen alone, the cards that are out of sight. Both arrays come zeroed.

    `undrawn` gets the cards of the player's species in the player's own deck. `unseen` gets the rest: those
    of the rival's species, and the player's gifts that have not reappeared.
    """
    seat, rival = state.seats[player], state.seats[1 - player]
    for face in range(FACES):
        own, foreign = card_of(player, face), card_of(1 - player, face)
        undrawn[own] = rules.card_set[face] - seat.gifts[face] - seat.hand[own] - seat.shown[own]
        unseen[own] = seat.gifts[face] - rival.shown[own]
        unseen[foreign] = (
            rules.card_set[face] - rival.shown[foreign] - seat.hand[foreign] - seat.shown[foreign]
        )
    for slot in each_bit(seat.side.face_down):
        card = seat.side.cards[slot]
        if species_of(card) == player:
            undrawn[card] -= 1
        else:
            unseen[card] -= 1
    if rival.hand_shown:
        for card in each_bit(rival.held):
            unseen[card] -= rival.hand[card]


@inline
def count_among(counts: Array, cards: int) -> int:
    total = 0
    for card in each_bit(cards):
        total += counts[card]
    return total
