"""Redraws what a player cannot see: the rivals' hands, now and at each clean-up, and the two decks.

Hands could have come about in play exactly when:

- in each round, the hands and the discards together are no more than the box holds;
- what a seat kept from one round is among what it has held or discarded in the next;
- in the `pay` phase, the mover can afford the action.

Kept cards tie the rounds together and the box ties the seats, so hands cannot be drawn one by one. A whole
history is drawn, and drawn again until it fits. Where few fit, the last is mended a card at a time instead.
"""

from bee_envs.engine import SETUP_STREAM, Array, below, inline, jit, scratch, seat_after
from bee_envs.games.petrichor.actions import WEATHERS
from bee_envs.games.petrichor.cards import (
    cost_of_action,
    count_cards,
    fewest_matching,
    hand_of,
    shuffle_deck,
    shuffle_solo_deck,
)
from bee_envs.games.petrichor.state import PAYING, PetrichorRules, PetrichorState

#: Whole histories to try before mending one.
DRAWS = 32
#: Mending keeps a change that adds a misfit once in this many times, so that it is never stuck.
SETBACK_ODDS = 200


@inline
def draw_card(state: PetrichorState, pool: Array) -> int:
    """Take one card at random from a pool that is counted by type."""
    place, weather = below(state.streams, SETUP_STREAM, count_cards(pool)), 0
    while place >= pool[weather]:
        place -= pool[weather]
        weather += 1
    pool[weather] -= 1
    return weather


@jit
def redraw(state: PetrichorState, hand: Array, pool: Array) -> None:
    cards = count_cards(hand)
    for weather in range(WEATHERS):
        hand[weather] = 0
    for _ in range(cards):
        hand[draw_card(state, pool)] += 1


@inline
def draw_history(state: PetrichorState, rules: PetrichorRules, player: int) -> None:
    """Deal the rivals the unseen cards. Then, going back, pick what each kept from what it had next."""
    now, unseen, had = state.cards[state.rounds_played], scratch(WEATHERS), scratch(WEATHERS)
    for weather in range(WEATHERS):
        unseen[weather] = rules.copies[weather] - now.discards[weather] - now.hands[player].held[weather]
    for place in range(1, rules.players):
        rival = seat_after(rules, player, place)
        redraw(state, now.hands[rival].held, unseen)
        for past in range(state.rounds_played - 1, -1, -1):
            later = state.cards[past + 1]
            for weather in range(WEATHERS):
                had[weather] = later.hands[rival].held[weather] + later.hands[rival].spent[weather]
            redraw(state, state.cards[past].hands[rival].held, had)


@jit
def count_misfits(state: PetrichorState, rules: PetrichorRules) -> int:
    """By how many cards the hands break the three conditions."""
    misfits = 0
    for index in range(state.rounds_played + 1):
        cards = state.cards[index]
        for weather in range(WEATHERS):
            excess = cards.discards[weather] - rules.copies[weather]
            for seat in range(rules.players):
                excess += cards.hands[seat].held[weather]
                kept = state.cards[index - 1].hands[seat].held[weather] if index else 0
                misfits += max(0, kept - cards.hands[seat].held[weather] - cards.hands[seat].spent[weather])
            misfits += max(0, excess)
    if state.phase == PAYING:
        hand = hand_of(state, state.actor).held
        misfits += max(0, fewest_matching(cost_of_action(state), count_cards(hand)) - hand[state.effect])
    return misfits


@jit
def mend_history(state: PetrichorState, rules: PetrichorRules, player: int) -> None:
    """Change the type of one rival's card at a time. The true history fits, so there is one to find."""
    misfits = count_misfits(state, rules)
    while misfits:
        rival = seat_after(rules, player, 1 + below(state.streams, SETUP_STREAM, rules.players - 1))
        hand = state.cards[below(state.streams, SETUP_STREAM, state.rounds_played + 1)].hands[rival].held
        if count_cards(hand):
            old = draw_card(state, hand)
            new = (old + 1 + below(state.streams, SETUP_STREAM, WEATHERS - 1)) % WEATHERS
            hand[new] += 1
            changed = count_misfits(state, rules)
            if changed <= misfits or below(state.streams, SETUP_STREAM, SETBACK_ODDS) == 0:
                misfits = changed
            else:
                hand[new] -= 1
                hand[old] += 1


@jit
def resample(state: PetrichorState, rules: PetrichorRules, player: int) -> None:
    for _ in range(DRAWS):
        draw_history(state, rules, player)
        if count_misfits(state, rules) == 0:
            break
    else:
        mend_history(state, rules, player)
    shuffle_deck(state, rules, SETUP_STREAM)
    shuffle_solo_deck(state, rules, SETUP_STREAM)
