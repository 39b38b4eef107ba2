"""The records of Pollen, and their capacities.

A card is `species * 7 + face`, and a seat's number is also its species. A slot is `column * 3 + depth` on one
side of the flowers; a set of slots, cards or columns is a word with one bit for each.
"""

from typing import Annotated

from bee_envs.engine import Bool, GameRules, GameState, Int8, Int8s, Int16, Int16s, Record
from bee_envs.games.pollen.actions import ACTION_COUNT, COLUMNS, FACE_NAMES, FACES, SLOTS

SEATS = 2
MAX_SET = 24
MAX_HAND = 5
MAX_OBJECTIVES = 2**COLUMNS - 1
TURN_POINTS = 2

SPECIES = ("bee", "bumblebee")
CARD_NAMES = tuple(f"{species} {face}" for species in SPECIES for face in FACE_NAMES)
CARDS = len(CARD_NAMES)

PHASES = ("give", "act", "spend", "over")
GIVING, ACTING, SPENDING, OVER = range(len(PHASES))

#: What a pass can tell about one card of a hand.
FACTS = ("foreign card", "foreign insect", "foreign move")
FOREIGN_CARD, FOREIGN_INSECT, FOREIGN_MOVE = range(len(FACTS))

SCORE_SOURCES = ("flowers", "objectives")
FLOWERS, OBJECTIVES = range(len(SCORE_SOURCES))

ENDINGS = ("first player out", "second player out")
FIRST_OUT, SECOND_OUT = range(len(ENDINGS))

OBJECTIVE_STREAM = 1
DECK_STREAM = 2  # and the next, for seat 1


class Side(Record):
    """The slots on one seat's side of the flowers. Its sets of slots are all public."""

    face_up: Annotated[Int16s, SEATS]  # by species
    face_down: Int16
    from_afar: Int16  # played by the other seat
    cards: Annotated[Int8s, SLOTS]  # zero where empty


class Seat(Record):
    side: Side
    held: Int16  # the set of cards in hand
    hand: Annotated[Int8s, CARDS]  # how many of each card
    discards: Annotated[Int8s, CARDS]
    shown: Annotated[Int8s, CARDS]  # the discards, and the cards from this hand that lie face up
    gifts: Annotated[Int8s, FACES]  # given away
    deck: Annotated[Int8s, MAX_SET]  # drawn from the end; zero beyond `deck_count`, and until gifts are given
    known: Annotated[Int8s, len(FACTS)]  # of how many cards in hand each fact is known
    hand_count: Int8
    deck_count: Int8
    gift_count: Int8
    objective: Int8  # a set of columns
    hand_shown: Bool


class PollenState(GameState, players=SEATS, actions=ACTION_COUNT, score_sources=len(SCORE_SOURCES)):
    seats: Annotated[list[Seat], SEATS]
    revealing: Int16  # while chance is pending: the set that holds the slot about to be turned up
    first_player: Int8  # which is also the number of rounds before this one
    phase: Int8
    action_points: Int8


class PollenRules(GameRules):
    steps: Annotated[Int16s, SLOTS]  # the slots that a card may move to from each
    flower_points: Int16
    objective_points: Int16
    card_set: Annotated[Int8s, FACES]  # how many of each face
    objectives: Annotated[Int8s, MAX_OBJECTIVES]
    objectives_naming: Annotated[Int8s, COLUMNS]  # how many name each column
    objective_count: Int8  # zero in Young Osmia
    gift_count: Int8  # zero without Old Sneaky Bee
    hand_size: Int8
    side_depth: Int8
    rounds: Int8
