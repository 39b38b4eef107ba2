"""A Pollen position as a dict, and the invariants that every position keeps."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import AfterValidator, Field

from bee_envs.engine import (
    Array,
    Position,
    Schema,
    as_bits,
    each_bit,
    has_bit,
    require,
    rest_of_box,
    shown_if,
    spell_out,
    tally,
    unknown,
)
from bee_envs.games.pollen.actions import COLUMNS, FACES, MAX_DEPTH, MOVE
from bee_envs.games.pollen.board import holes_among, lay_card, occupied
from bee_envs.games.pollen.cards import add_to_hand, count_among, face_of, species_of
from bee_envs.games.pollen.components import Column, PollenConfig, card_set, gifts_each
from bee_envs.games.pollen.hidden import SORTS, can_finish_turn, cards_of_sort, fits_passes
from bee_envs.games.pollen.state import (
    CARD_NAMES,
    FACTS,
    GIVING,
    PHASES,
    SEATS,
    TURN_POINTS,
    PollenRules,
    PollenState,
    Seat,
)


def _check_card(name: str) -> str:
    if name not in CARD_NAMES:
        raise unknown("card", name, CARD_NAMES)
    return name


T = TypeVar("T")
BySeat = Annotated[list[T], Field(min_length=SEATS, max_length=SEATS)]
Card = Annotated[str, AfterValidator(_check_card)]
SeatNumber = Annotated[int, Field(ge=0, lt=SEATS)]
Fact = Literal["foreign card", "foreign insect", "foreign move"]

_ACTION_POINTS = {"give": [0], "act": [1, 2], "spend": [0, 1], "over": [0]}


class LaidCard(Schema):
    side: SeatNumber
    column: Column
    depth: int = Field(ge=0, lt=MAX_DEPTH)
    card: Card
    face_down: bool
    played_by: SeatNumber

    @property
    def slot(self) -> int:
        return self.column * MAX_DEPTH + self.depth


class PollenPosition(Position):
    round: int = Field(ge=1, le=2)
    phase: Literal["give", "act", "spend", "over"]
    action_points: int
    board: list[LaidCard]
    hands: BySeat[list[Card]]
    decks: BySeat[list[Card] | None] = Field([None, None])
    discards: BySeat[list[Card]]
    objectives: BySeat[list[Column]]
    gifts: BySeat[list[Card]] = Field([[], []])
    known: BySeat[list[Fact]] = Field([[], []])
    hand_shown: BySeat[bool] = Field([False, False])


def _of_species(species: int, counts: Iterable[int]) -> list[str]:
    return spell_out(CARD_NAMES[species * FACES :][:FACES], counts)


def _board_to_dict(seat: Seat, owner: int, is_visible: bool) -> list[dict[str, Any]]:
    side = seat.side
    return [
        {
            "side": owner,
            "column": slot // MAX_DEPTH,
            "depth": slot % MAX_DEPTH,
            "card": CARD_NAMES[side.cards[slot]] if is_visible or not has_bit(side.face_down, slot) else None,
            "face_down": has_bit(side.face_down, slot),
            "played_by": owner ^ has_bit(side.from_afar, slot),
        }
        for slot in each_bit(occupied(side))
    ]


def _seat_to_dict(state: PollenState, rules: PollenRules, player: int, viewer: int | None) -> dict[str, Any]:
    seat, is_own = state.seats[player], viewer in (None, player)
    deck = [CARD_NAMES[card] for card in seat.deck[: seat.deck_count][::-1].tolist()]
    if state.phase == GIVING:
        deck = _of_species(player, rules.card_set - seat.gifts)
    shows_objective = is_own or state.is_over or not rules.objective_count
    return {
        "board": _board_to_dict(seat, player, is_own),
        "hands": shown_if(is_own or seat.hand_shown, spell_out(CARD_NAMES, seat.hand.tolist())),
        "decks": shown_if(viewer is None, deck),
        "discards": spell_out(CARD_NAMES, seat.discards.tolist()),
        "objectives": list(each_bit(seat.objective)) if shows_objective else None,
        "gifts": shown_if(is_own, _of_species(player, seat.gifts.tolist())),
        "known": spell_out(FACTS, seat.known.tolist()),
        "hand_shown": seat.hand_shown,
    }


def to_dict(
    state: PollenState, rules: PollenRules, config: PollenConfig, viewer: int | None
) -> dict[str, Any]:
    bees, bumblebees = (_seat_to_dict(state, rules, player, viewer) for player in range(SEATS))
    return {
        "round": state.first_player + 1,
        "phase": PHASES[state.phase],
        "action_points": state.action_points,
        "board": bees.pop("board") + bumblebees.pop("board"),
        **{key: [bees[key], bumblebees[key]] for key in bees},
    }


def setup_draws(position: Mapping[str, Any]) -> dict[str, list[str]]:
    bees, bumblebees = (["+".join(map(str, columns))] * bool(columns) for columns in position["objectives"])
    return {"bees_objective": bees, "bumblebees_objective": bumblebees}


def _deck(position: PollenPosition, config: PollenConfig, player: int) -> list[str]:
    cards = rest_of_box(
        f"seat {player}'s gifts", _of_species(player, card_set(config)), position.gifts[player], None
    )
    if position.phase != "give":
        cards += position.gifts[1 - player]
    played = [laid.card for laid in position.board if laid.played_by == player]
    seen = position.hands[player] + position.discards[player] + played
    return rest_of_box(f"seat {player}'s cards", sorted(cards), seen, position.decks[player])


def _slots(position: PollenPosition, owner: int) -> list[int]:
    return [laid.slot for laid in position.board if laid.side == owner]


def _check_board(position: PollenPosition, config: PollenConfig) -> None:
    depth = config.components.side_depth
    for laid in position.board:
        require(face_of(CARD_NAMES.index(laid.card)) != MOVE, "a Move card is never placed")
        require(laid.depth < depth, f"a side is {depth} deep, so depth is at most {depth - 1}")
        require(
            not laid.face_down or laid.played_by == laid.side, "a face-down card lies on its player's side"
        )
        require(not laid.face_down or position.phase != "over", "every card is face up at the end")
    for owner in range(SEATS):
        slots = _slots(position, owner)
        require(len(set(slots)) == len(slots), "two cards lie in one slot")
        may_have_holes = owner == position.player and position.action_points == 1
        require(
            may_have_holes or not holes_among(as_bits(slots)),
            "a hole lies only on the mover's side, with 1 action point left",
        )


def _check_gifts(position: PollenPosition, config: PollenConfig) -> None:
    wanted, first = gifts_each(config), position.round - 1
    given = [len(position.gifts[first]), len(position.gifts[1 - first])]
    if position.phase != "give":
        require(given == [wanted, wanted], f"each seat must have given {wanted} cards")
        return
    is_in_order = given[1] == 0 if position.player == first else given[0] == wanted
    require(
        is_in_order and len(position.gifts[position.player]) < wanted,
        f"the round's first player gives {wanted} cards, and then the other does",
    )
    played = [position.board, *position.hands, *position.discards, *position.known, *position.hand_shown]
    require(not any(played), "no card is drawn or played until the gifts are given")


def _check_seat(position: PollenPosition, config: PollenConfig, player: int) -> None:
    box, hand, deck = config.components, position.hands[player], _deck(position, config, player)
    for card in map(CARD_NAMES.index, position.discards[player]):
        require(species_of(card) == player or face_of(card) == MOVE, "a foreign insect is never discarded")
    if position.phase == "give":
        return
    is_playing = position.phase != "over"
    is_mover = is_playing and player == position.player
    require(len(hand) <= box.hand_size, f"a hand holds at most {box.hand_size} cards")
    require(
        len(hand) == box.hand_size or not deck or (is_mover and position.action_points < TURN_POINTS),
        f"seat {player}'s hand must be full while its deck has cards",
    )
    if is_mover or (is_playing and player != position.round - 1):
        require(hand and not position.hand_shown[player], "the mover and the second player cannot be out")
    known = set(position.known[player])
    require(not (known and position.hand_shown[player]), "known is empty for a hand that is shown")
    require(
        known <= {"foreign move"} or len(_slots(position, player)) == COLUMNS * box.side_depth,
        "only foreign moves can be known of a seat whose side has room",
    )


def check_position(position: PollenPosition, config: PollenConfig) -> None:
    """All but what the hands must allow, which `from_dict` asks the rules."""
    options, phase = config.options, position.phase
    require(position.round <= options.rounds, "this game has one round")
    require((phase == "over") == (position.ending is not None), "ending is set exactly in phase over")
    require(phase != "over" or position.round == options.rounds, "the game ends only after its last round")
    allowed = _ACTION_POINTS[phase]
    require(position.action_points in allowed, f"action_points in phase {phase} must be one of {allowed}")
    require(
        options.old_sneaky_bee or (phase in ("act", "over") and not any(position.hand_shown)),
        "phases give and spend, and a shown hand, belong to Old Sneaky Bee",
    )
    bees, bumblebees = position.objectives
    if options.young_osmia:
        require(not bees and not bumblebees, "Young Osmia has no objectives")
    else:
        box = config.components.objectives
        require(
            bees != bumblebees and bees in box and bumblebees in box,
            "objectives must be two cards of the box",
        )
    _check_board(position, config)
    _check_gifts(position, config)
    for player in range(SEATS):
        _check_seat(position, config, player)


def _seat_from_dict(position: PollenPosition, seat: Seat, config: PollenConfig, player: int) -> None:
    for card in position.hands[player]:
        add_to_hand(seat, CARD_NAMES.index(card))
    deck = [] if position.phase == "give" else _deck(position, config, player)
    seat.deck[: len(deck)], seat.deck_count = list(map(CARD_NAMES.index, reversed(deck))), len(deck)
    seat.discards[:] = seat.shown[:] = tally(CARD_NAMES, position.discards[player])
    seat.gifts[:] = tally(CARD_NAMES, position.gifts[player])[player * FACES :][:FACES]
    seat.gift_count = len(position.gifts[player])
    seat.known[:] = tally(FACTS, position.known[player])
    seat.objective = as_bits(position.objectives[player])
    seat.hand_shown = position.hand_shown[player]


def _sorts_held(state: PollenState, player: int) -> Array:
    hand = state.seats[player].hand
    return np.array([count_among(hand, cards_of_sort(player, sort)) for sort in range(SORTS)])


def from_dict(position: PollenPosition, state: PollenState, rules: PollenRules, config: PollenConfig) -> None:
    state.first_player = position.round - 1
    state.phase, state.action_points = PHASES.index(position.phase), position.action_points
    for player in range(SEATS):
        _seat_from_dict(position, state.seats[player], config, player)
        require(
            fits_passes(state, player, _sorts_held(state, player)), f"known is untrue of seat {player}'s hand"
        )
    for laid in position.board:
        lay_card(state, laid.side, laid.slot, CARD_NAMES.index(laid.card), laid.played_by, laid.face_down)
    require(
        can_finish_turn(state, rules, _sorts_held(state, state.player)),
        "the mover's hand must hold a Move card to spend, and be able to repair any hole",
    )
