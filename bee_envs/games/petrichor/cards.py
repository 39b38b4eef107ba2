"""Hands, the deck and the dice."""

from bee_envs.engine import Array, below, bit, inline, jit, seat_after, shuffle
from bee_envs.games.petrichor.actions import MAX_FACE, WEATHERS
from bee_envs.games.petrichor.state import FIRST, Cards, Hand, PetrichorRules, PetrichorState


@inline
def current_cards(state: PetrichorState) -> Cards:
    return state.cards[state.rounds_played]


@inline
def hand_of(state: PetrichorState, seat: int) -> Hand:
    return current_cards(state).hands[seat]


@inline
def count_cards(hand: Array) -> int:
    return hand[0] + hand[1] + hand[2] + hand[3]


@inline
def cost_of_action(state: PetrichorState) -> int:
    return 1 if state.part == FIRST else 2


@inline
def fewest_matching(cost: int, cards: int) -> int:
    """The matching cards that a hand of this size needs, since each spare card makes one pair."""
    return 2 * cost - cards


@inline
def discard(state: PetrichorState, weather: int, count: int) -> None:
    cards = current_cards(state)
    cards.hands[state.actor].held[weather] -= count
    cards.hands[state.actor].spent[weather] += count
    cards.discards[weather] += count


@jit
def stack(pile: Array, height: int, card: int, copies: int) -> int:
    """Add copies of a card to a pile, and return its new height."""
    for place in range(height, height + copies):
        pile[place] = card
    return height + copies


@jit
def remove_top(pile: Array, height: int, cards: int) -> int:
    """Close up a pile whose first cards have been taken, and return its new height."""
    for place in range(height):
        pile[place] = pile[place + cards] if place + cards < height else 0
    return height - cards


@jit
def shuffle_deck(state: PetrichorState, rules: PetrichorRules, stream: int) -> None:
    """Make the deck afresh, of every card that is neither in a hand nor among this round's discards."""
    cards, height = current_cards(state), 0
    for weather in range(WEATHERS):
        copies = rules.copies[weather] - cards.discards[weather]
        for seat in range(rules.players):
            copies -= cards.hands[seat].held[weather]
        height = stack(state.deck, height, weather, copies)
    state.deck_count = height
    shuffle(state.streams, stream, state.deck, height)


@jit
def shuffle_solo_deck(state: PetrichorState, rules: PetrichorRules, stream: int) -> None:
    """Likewise, of every solo card that is not discarded."""
    height = 0
    for card in range(len(rules.solo_cards)):
        height = stack(state.solo_deck, height, card, rules.solo_cards[card] - state.solo_discards[card])
    state.solo_deck_count = height
    shuffle(state.streams, stream, state.solo_deck, height)


@inline
def reshuffle_solo_cards(state: PetrichorState, rules: PetrichorRules, stream: int) -> None:
    for card in range(len(state.solo_discards)):
        state.solo_discards[card] = 0
    shuffle_solo_deck(state, rules, stream)


@jit
def deal_cards(state: PetrichorState, rules: PetrichorRules, stream: int) -> None:
    shuffle_deck(state, rules, stream)
    dealt = 0
    for place in range(rules.players):
        hand = hand_of(state, seat_after(rules, state.first_player, place)).held
        for _ in range(min(rules.deal if place else rules.first_deal, state.deck_count - dealt)):
            hand[state.deck[dealt]] += 1
            dealt += 1
    state.deck_count = remove_top(state.deck, state.deck_count, dealt)


@inline
def lowerable_dice(state: PetrichorState) -> int:
    """Bit n is set if a die is n + 1 steps from the harvest icon."""
    values = 0
    for steps in range(MAX_FACE):
        values |= (state.dice[steps + 1] > 0) * bit(steps)
    return values


@jit
def roll_dice(state: PetrichorState, rules: PetrichorRules, stream: int) -> None:
    """Every die is drawn whether or not it is rerolled, so that play never changes a later round's rolls."""
    if state.dice[0] == rules.dice:
        state.dice[0] = 0
        rerolled = rules.dice
    else:
        rerolled = rules.dice - state.dice[0] if rules.reroll_without_harvest else 0
    if rerolled:
        for steps in range(1, MAX_FACE + 1):
            state.dice[steps] = 0
    for die in range(rules.dice):
        state.dice[rules.faces[below(state.streams, stream, rules.face_count)]] += die < rerolled
