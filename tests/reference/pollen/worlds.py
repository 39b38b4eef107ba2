"""Every arrangement of the cards that a view hides."""

import copy
import json
from collections import Counter
from itertools import combinations, permutations, product

from tests.reference.pollen.cards import SEATS, full_set, owner, without


def gift_arrangements(view, components, player):
    """While gifts are chosen: each choice that the opponent may have made, and its number of ways."""
    other = 1 - player
    for gifts, ways in Counter(combinations(full_set(components, other), len(view["gifts"][other]))).items():
        world = copy.deepcopy(view)
        world["gifts"][other] = list(gifts)
        world["decks"] = [without(full_set(components, seat), world["gifts"][seat]) for seat in SEATS]
        yield world, ways


def card_arrangements(view, components, player):
    """Each way to fill the view's hidden places with the unseen cards, and its number of ways."""
    other = 1 - player
    seen = []  # by seat: the cards known to have come from its deck
    for seat in SEATS:
        played = [entry["card"] for entry in view["board"] if entry["played_by"] == seat]
        seen.append([card for card in view["hands"][seat] + view["discards"][seat] + played if card])

    def seen_with(seat, species):
        return [card for card in seen[seat] if owner(card) == species]

    received = seen_with(player, other)
    undrawn = without(full_set(components, player), view["gifts"][player] + seen_with(player, player))
    gifts_at_large = without(view["gifts"][player], seen_with(other, player))
    unseen = without(full_set(components, other), received + seen_with(other, other))
    for to_come, ways in Counter(combinations(unseen, len(view["gifts"][other]) - len(received))).items():
        my_decks = Counter(permutations(undrawn + list(to_come)))
        their_cards = Counter(permutations(without(unseen, to_come) + gifts_at_large))
        for (deck, deck_ways), (theirs, their_ways) in product(my_decks.items(), their_cards.items()):
            world, cards = json.loads(json.dumps(view)), iter(theirs)
            world["gifts"][other] = sorted(received + list(to_come))
            for entry in world["board"]:
                entry["card"] = entry["card"] or next(cards)
            world["hands"][other] = sorted(card or next(cards) for card in view["hands"][other])
            world["decks"][player], world["decks"][other] = list(deck), list(cards)
            yield world, ways * deck_ways * their_ways
