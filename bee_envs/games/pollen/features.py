"""Pollen as features. The five columns share their ids.

A column's *margin* is `INSECT` for each insect of the viewer's lead, and one more or less for the lead in
cards that breaks a tie. So its sign says who holds the flower. Most groups are crossed with `time`, which
counts the turns left in the round, and with whether the flower is `wanted`: on the viewer's objective.
"""

from typing import NamedTuple

from bee_envs.engine import (
    Array,
    Features,
    FeatureSet,
    activate,
    count_bits,
    each_bit,
    has_bit,
    inline,
    jit,
    lead_of,
    scratch,
    squash,
)
from bee_envs.games.pollen.actions import COLUMNS, FACES, MAX_DEPTH, MOVE, VALUES
from bee_envs.games.pollen.board import column_slots, holes_among, next_slots, occupied, room_in
from bee_envs.games.pollen.cards import actions_left, card_of, count_missing, face_of, species_of
from bee_envs.games.pollen.scoring import count_leads
from bee_envs.games.pollen.state import (
    CARDS,
    GIVING,
    PHASES,
    SPENDING,
    TURN_POINTS,
    PollenRules,
    PollenState,
    Side,
)

INSECT = 3
TIMES = 7
ROOMS = MAX_DEPTH + 1
#: The places on an axis of leads: a wide one reaches 11 insects either way, and a narrow one 4.
WIDE, NARROW = 25, 11

FEATURES = FeatureSet(most_active=128)
TURN = FEATURES.group("turn", waiting=2, began=2, last_round=2, phase=len(PHASES), points=TURN_POINTS + 1)
CLOCK = FEATURES.group("clock", own_cards=18, rival_cards=18, began=2)
SCORE = FEATURES.group("score", last_round=2, lead=21)
TABLE = FEATURES.group("score_with_table", last_round=2, time=TIMES, lead=21)
TALLY = FEATURES.group("tally", time=TIMES, secure=COLUMNS + 1, lost=COLUMNS + 1)
TEMPO = FEATURES.group("tempo", time=TIMES, more_cards=9, began=2, points=TURN_POINTS + 1)
ROOM = FEATURES.group("room", own_slots=8, rival_slots=8, time=4)
GIFT = FEATURES.group("gift", face=FACES)
HELD = FEATURES.group("card_in_hand", is_foreign=2, face=FACES, time=TIMES)
INSECTS = FEATURES.group("insects_left", is_rival=2, time=TIMES, slots=6)
BEST = FEATURES.group("best_cards_left", is_rival=2, time=TIMES, insects_on_two=10)
BEST_HELD = FEATURES.group("best_in_hand", points=TURN_POINTS + 1, insects=VALUES + 1, time=TIMES)
SPACE = FEATURES.group("space", is_rival=2, time=TIMES, spare_slots=9, spare_actions=3)
MOVES = FEATURES.group("move_cards", is_rival=2, began=2, time=TIMES, left=3, in_hand=3)
COLUMN = FEATURES.group("column", wanted=2, lead=WIDE, own_room=ROOMS, rival_room=ROOMS)
LATE = FEATURES.group("column_by_time", wanted=2, lead=WIDE, time=TIMES, began=2)
FORECAST = FEATURES.group("forecast", wanted=2, lead=WIDE, room=5, rival_moves=3)
ODDS = FEATURES.group("squashed_forecast", wanted=2, time=TIMES, own_room=ROOMS, rival_room=ROOMS)
BOUNDS = FEATURES.group("bounds", wanted=2, at_worst=NARROW, at_best=NARROW, can_move=2, rival_can_move=2)
IN_REACH = FEATURES.group("with_best_in_hand", wanted=2, lead=NARROW, room=4, time=4, acting=2)
STAKES = FEATURES.group("rival_insects", wanted=2, insects=10, rival_room=ROOMS, is_edge=2)
FACE_DOWN = FEATURES.group("face_down", is_rival=2, wanted=2, lead=WIDE, cards=2)
HOLE = FEATURES.group("hole", wanted=2, lead=NARROW)
SHIFT = FEATURES.group("after_a_move", is_rival=2, wanted=2, holds=2, lead=NARROW, time=4)
FLIPS = FEATURES.group("flowers_in_reach_of_a_move", is_rival=2, began=2, time=TIMES, flowers=3, wanted=2)


class Stock(NamedTuple):
    """What a seat has yet to play, as far as the viewer can tell."""

    actions: int
    moves: int
    mean: float  # the insects on a card
    a_slot: float  # the insects for each of its empty slots, if it spreads its cards evenly
    best: Array  # the insects on its best 0, 1, 2 and 3 cards


class Moment(NamedTuple):
    """What most groups are crossed with."""

    viewer: int
    began: bool  # the round, so that the rival has the last turn
    time: int


@inline
def _place(margin: int, places: int) -> int:
    """A margin's place on an axis of leads. The three in the middle are the ties in insects."""
    insects = (abs(margin) + 1) // INSECT
    away = insects + (margin != 0)
    return places // 2 + (away if margin > 0 else -away)


@inline
def _empty_slots(side: Side, rules: PollenRules) -> int:
    return COLUMNS * rules.side_depth - count_bits(occupied(side))


@inline
def _best_cards(counts: Array, species: int, best: Array) -> None:
    found = 0
    for value in range(VALUES - 1, 0, -1):
        for _ in range(min(counts[card_of(species, value)], MAX_DEPTH - found)):
            found += 1
            best[found] = best[found - 1] + value
    for place in range(found + 1, ROOMS):
        best[place] = best[found]


@jit
def _stock(
    state: PollenState, rules: PollenRules, now: Moment, owner: int, counts: Array, best: Array, out: Features
) -> Stock:
    """From the `counts` of the cards that `owner` may still have."""
    seat, is_rival = state.seats[owner], owner != now.viewer
    cards = insects = 0
    for value in range(VALUES):
        own, foreign = counts[card_of(owner, value)], counts[card_of(1 - owner, value)]
        cards += own + foreign
        insects += (own - foreign) * value
    mean = insects / max(cards, 1)
    cards -= is_rival * count_bits(seat.side.face_down)
    actions, room = actions_left(state, owner), _empty_slots(seat.side, rules)
    is_owed = state.phase == SPENDING and state.player == owner
    moves = min(max(counts[card_of(0, MOVE)] + counts[card_of(1, MOVE)] - is_owed, 0), actions)
    in_hand = 0 if is_rival else seat.hand[card_of(0, MOVE)] + seat.hand[card_of(1, MOVE)] - is_owed
    activate(out, SPACE, (is_rival, now.time, room - min(cards, actions) + 4, actions - cards - moves + 1))
    activate(out, MOVES, (is_rival, now.began, now.time, moves, in_hand))
    _best_cards(counts, owner, best)
    activate(out, INSECTS, (is_rival, now.time, (room + 1) >> 1), mean * cards / 10)
    activate(out, BEST, (is_rival, now.time, best[2]))
    return Stock(actions, moves, mean, mean * min(cards, actions, room) / max(room, 1), best)


@inline
def _most_added(stock: Stock, near_room: int, far_room: int) -> int:
    """The most insects that a seat can add to a column with up to three cards, on either side."""
    near = min(near_room, stock.actions)
    return stock.best[min(near + min(far_room, (stock.actions - near) // TURN_POINTS), MAX_DEPTH)]


@jit
def _columns(
    state: PollenState,
    rules: PollenRules,
    now: Moment,
    own: Stock,
    rival: Stock,
    margins: Array,
    out: Features,
) -> None:
    seat, far = state.seats[now.viewer], state.seats[1 - now.viewer].side
    best_held = -1
    for card in each_bit(seat.held):
        if species_of(card) == now.viewer and face_of(card) != MOVE:
            best_held = face_of(card)
    points = state.action_points if state.player == now.viewer else 0
    activate(out, BEST_HELD, (points, best_held + 1, now.time))
    holes, secure, lost = holes_among(occupied(seat.side)), 0, 0
    for column in range(COLUMNS):
        wanted, margin, slots = has_bit(seat.objective, column), margins[column], column_slots(column)
        own_room, rival_room = room_in(seat.side, rules, column), room_in(far, rules, column)
        lead, unseen = _place(margin, WIDE), count_bits(far.face_down & slots)
        activate(out, COLUMN, (wanted, lead, own_room, rival_room))
        activate(out, LATE, (wanted, lead, now.time, now.began))

        forecast = margin / INSECT + own_room * own.a_slot - rival_room * rival.a_slot - unseen * rival.mean
        doubt = min(own_room, own.actions) + min(rival_room, rival.actions) + unseen
        activate(out, FORECAST, (wanted, _place(round(INSECT * forecast), WIDE), doubt, rival.moves))
        activate(out, ODDS, (wanted, now.time, own_room, rival_room), squash(forecast, 1 + doubt))

        at_worst = margin - INSECT * (_most_added(rival, rival_room, own_room) + rival.best[unseen])
        at_best = margin + INSECT * _most_added(own, own_room, rival_room)
        bounds = _place(at_worst, NARROW), _place(at_best, NARROW)
        activate(out, BOUNDS, (wanted, bounds[0], bounds[1], own.moves, rival.moves))
        secure += at_worst > 0
        lost += at_best < 0

        if own_room + rival_room and own.actions and best_held >= 0:
            helped = _place(margin + INSECT * best_held, NARROW)
            activate(out, IN_REACH, (wanted, helped, own_room + rival_room - 1, now.time >> 1, points))
        insects = 0
        for slot in each_bit(far.face_up[1 - now.viewer] & slots):
            insects += face_of(far.cards[slot])
        activate(out, STAKES, (wanted, insects, rival_room, column in (0, COLUMNS - 1)))
        if unseen:
            activate(out, FACE_DOWN, (True, wanted, lead, unseen - 1))
        if seat.side.face_down & slots:
            activate(out, FACE_DOWN, (False, wanted, lead, count_bits(seat.side.face_down & slots) - 1))
        if holes & slots:
            activate(out, HOLE, (wanted, _place(margin, NARROW)))
    activate(out, TALLY, (now.time, secure, lost))


@jit
def _move_prospects(
    state: PollenState, rules: PollenRules, now: Moment, owner: int, margins: Array, out: Features
) -> None:
    """What one near move could bring to each column, without giving up the flower that the card leaves."""
    side, is_rival = state.seats[owner].side, owner != now.viewer
    slots, movable, sign = occupied(side), side.face_up[owner], -1 if is_rival else 1
    gains = scratch(COLUMNS)
    for origin in each_bit(movable):
        source, insects = origin // MAX_DEPTH, face_of(side.cards[origin])
        spare = sign * margins[source]
        is_last = origin % MAX_DEPTH == MAX_DEPTH - 1 or not has_bit(slots, origin + 1)
        empty = next_slots(slots) if is_last else 0
        for target in each_bit(rules.steps[origin] & (movable | empty) & ~column_slots(source)):
            gain = INSECT * (insects - has_bit(movable, target) * face_of(side.cards[target]))
            if spare <= 0 or gain < spare:
                gains[target // MAX_DEPTH] = max(gains[target // MAX_DEPTH], gain)
    flowers, any_wanted = 0, False
    for column in range(COLUMNS):
        if gains[column]:
            wanted, before = has_bit(state.seats[now.viewer].objective, column), sign * margins[column]
            after = before + gains[column]
            activate(out, SHIFT, (is_rival, wanted, before > 0, _place(after, NARROW), now.time >> 1))
            if before <= 0 < after:
                flowers += 1
                any_wanted |= wanted
    activate(out, FLIPS, (is_rival, now.began, now.time, flowers, any_wanted))


@jit
def _margins(state: PollenState, rules: PollenRules, now: Moment, margins: Array, out: Features) -> None:
    """Fill in `margins`, and show the score as it is and as it would be if the round ended now."""
    cards, table = scratch(COLUMNS), 0
    count_leads(state, now.viewer, margins, cards)
    for column in range(COLUMNS):
        margins[column] = INSECT * margins[column] + min(max(cards[column], -1), 1)
        if margins[column] > 0:
            table += rules.flower_points
            table += rules.objective_points * has_bit(state.seats[now.viewer].objective, column)
        elif margins[column] < 0:
            table -= rules.flower_points
    lead, unit = lead_of(state, rules, now.viewer), max(rules.flower_points, rules.objective_points, 1)
    is_last_round = state.first_player + 1 == rules.rounds
    activate(out, SCORE, (is_last_round, round(lead / unit) + 10))
    activate(out, TABLE, (is_last_round, now.time, round((lead + table) / unit) + 10))


@jit
def features(state: PollenState, rules: PollenRules, player: int, out: Features) -> None:
    seat, other, began = state.seats[player], state.seats[1 - player], state.first_player == player
    is_last_round = state.first_player + 1 == rules.rounds
    activate(out, TURN, (state.player != player, began, is_last_round, state.phase, state.action_points))
    turns = (actions_left(state, 0) + actions_left(state, 1) + 2) // (2 * TURN_POINTS)
    now, margins = Moment(player, began, min(turns, 2 + turns // 2, TIMES - 1)), scratch(COLUMNS)
    _margins(state, rules, now, margins, out)
    if state.phase == GIVING:
        for face in range(FACES):
            activate(out, GIFT, (face,), seat.gifts[face])
        return
    own_cards, rival_cards = seat.hand_count + seat.deck_count, other.hand_count + other.deck_count
    activate(out, CLOCK, (own_cards, rival_cards, began))
    activate(out, TEMPO, (now.time, own_cards - rival_cards + 4, began, state.action_points))
    own_slots, rival_slots = _empty_slots(seat.side, rules), _empty_slots(other.side, rules)
    activate(out, ROOM, (own_slots, rival_slots, now.time >> 1))
    stocked, unseen = scratch(CARDS), scratch(CARDS)
    count_missing(state, rules, player, stocked, unseen)
    for card in each_bit(seat.held):
        stocked[card] += seat.hand[card]
        activate(out, HELD, (species_of(card) != player, face_of(card), now.time), seat.hand[card])
    own = _stock(state, rules, now, player, stocked, scratch(ROOMS), out)
    rival = _stock(state, rules, now, 1 - player, unseen, scratch(ROOMS), out)
    _columns(state, rules, now, own, rival, margins, out)
    if own.moves:
        _move_prospects(state, rules, now, player, margins, out)
    if rival.moves:
        _move_prospects(state, rules, now, 1 - player, margins, out)
