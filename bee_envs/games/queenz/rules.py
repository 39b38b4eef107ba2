"""The flow of Queenz. A turn is one of:

take ─┬──────────────────┬─ queen, for each one taken ─ the gardener walks
      └─ (black) ─ keep ─┘
choose field ─ orient ─ lay ─ fill five squares ─ honey
"""

import numpy as np

from bee_envs.engine import (
    allow,
    allow_each,
    bit,
    count_bits,
    each_bit,
    end_turn,
    inline,
    jit,
    scratch,
    seat_after,
)
from bee_envs.games.queenz import actions, garden
from bee_envs.games.queenz.actions import FIELD_SQUARES, MAX_REVEALS, OUTLINES, SHAPES
from bee_envs.games.queenz.hidden import shuffle_piles
from bee_envs.games.queenz.scoring import produce_honey, score_the_end
from bee_envs.games.queenz.state import (
    BLACK,
    BLANK,
    DRAW_EVERYTHING,
    DRAW_FIELDS,
    DRAW_LINE,
    DRAW_REVEALS,
    EMPTY,
    FILL,
    HIVE,
    KEEP,
    LAY,
    NO_DRAW,
    NOBODY,
    ORIENT,
    PLACE_GARDENER,
    QUEEN,
    QUEEN_BEES,
    TURN,
    QueenzRules,
    QueenzState,
    Seat,
)
from bee_envs.games.queenz.tableau import (
    add_to_supply,
    bees_on,
    find_corners,
    lay_field,
    lift_orchid,
    orchid_squares,
    put_token,
    remove_from_supply,
)
from bee_envs.placement import WINDOW


@jit
def set_up(state: QueenzState, rules: QueenzRules) -> None:
    state.bag_count = rules.token_count
    for index in range(len(state.bag)):
        state.bag[index] = rules.tokens[index]
    for shape in range(SHAPES):
        for _ in range(rules.field_copies[shape]):
            state.field_pile[state.field_pile_count] = shape
            state.field_pile_count += 1
    shuffle_piles(state)
    for space in range(len(state.garden)):
        state.garden[space] = EMPTY
    garden.refill_garden(state, rules)
    garden.refill_display(state, rules)
    for player in range(rules.players):
        state.seats[player].hives = rules.hives
        state.seats[player].diversity = NOBODY
    state.gardener = state.ender = NOBODY
    state.phase, state.player = PLACE_GARDENER, rules.players - 1


@inline
def is_automatic(state: QueenzState, rules: QueenzRules) -> bool:
    return state.phase > TURN


@inline
def keepable(state: QueenzState) -> int:
    """A bit for each revealed token that is not black."""
    places = 0
    for place in range(state.revealed_count):
        if state.revealed[place] != BLACK:
            places |= bit(place)
    return places


@inline
def allow_fields(state: QueenzState, seat: Seat) -> None:
    """A field needs five pieces, except in the last round."""
    if seat.supply_count + seat.hives >= FIELD_SQUARES or state.ender != NOBODY:
        shapes = 0
        for shape in range(SHAPES):
            shapes |= (state.display[shape] > 0) * bit(shape)
        allow_each(state, actions.CHOOSE_FIELD, shapes)


@jit
def allow_corners(state: QueenzState, seat: Seat) -> None:
    corners = scratch(WINDOW, np.int32)
    for row in range(find_corners(seat, OUTLINES[state.field, state.orientation], corners)):
        allow_each(state, actions.LAY_ROWS[row], corners[row])


@jit
def list_actions(state: QueenzState, rules: QueenzRules) -> None:
    seat = state.seats[state.player]
    room = rules.supply_size - seat.supply_count
    if state.phase == FILL:
        is_short = seat.squares - seat.filled > seat.supply_count + seat.hives
        allow_each(state, actions.FILL_WITH, seat.held | (seat.hives > 0) * bit(HIVE) | is_short * bit(BLANK))
    elif state.phase == TURN:
        allow_each(state, actions.TAKE, garden.possible_takes(state, rules, room))
        allow_fields(state, seat)
    elif state.phase == ORIENT:
        distinct = actions.DISTINCT_ORIENTATIONS[state.field]
        allow_each(
            state, actions.ORIENT_FIELD, distinct if rules.flip_fields else distinct & actions.UNFLIPPED
        )
    elif state.phase == LAY:
        allow_corners(state, seat)
    elif state.phase == QUEEN:
        allow(state, actions.LEAVE_QUEEN)
        allow_each(state, actions.SWAP, orchid_squares(seat))
    elif state.phase == KEEP:
        for choice, places in enumerate(actions.KEEP_PLACES):
            if places & ~keepable(state) == 0 and count_bits(places) <= room:
                allow(state, actions.KEEP_REVEALED + choice)
    else:
        allow_each(state, actions.START, bit(4 * rules.garden_size) - 1)


@inline
def pass_the_turn(state: QueenzState, rules: QueenzRules) -> None:
    next_player = seat_after(rules, state.player)
    if next_player == state.ender:
        score_the_end(state, rules)
    else:
        state.phase = TURN
        end_turn(state, next_player)


@inline
def receive_orchid(state: QueenzState, seat: Seat, orchid: int) -> None:
    add_to_supply(seat, orchid)
    if bees_on(orchid) == QUEEN_BEES:
        state.queens[state.queen_count] = orchid
        state.queen_count += 1


@jit
def finish_taking(state: QueenzState, rules: QueenzRules) -> None:
    """Offer each new queen her swap; then the gardener walks."""
    if state.queen_count:
        state.phase = QUEEN
    else:
        garden.move_gardener(state, rules, state.steps)
        state.steps = 0
        pass_the_turn(state, rules)


@inline
def take_orchids(state: QueenzState, rules: QueenzRules, seat: Seat, places: int) -> None:
    state.steps = count_bits(places)
    for place in each_bit(places):
        token = garden.token_in_line(state, rules, place)
        state.garden[rules.lines[state.gardener, place]] = EMPTY
        if token == BLACK:
            state.black_discarded += 1
            state.draw, state.chance_pending = DRAW_REVEALS, True
            return
        receive_orchid(state, seat, token)
    finish_taking(state, rules)


@jit
def keep_orchids(state: QueenzState, rules: QueenzRules, places: int) -> None:
    for place in each_bit(places):
        receive_orchid(state, state.seats[state.player], state.revealed[place])
    garden.return_to_bag(state, (bit(state.revealed_count) - 1) & ~places)
    for place in range(MAX_REVEALS):
        state.revealed[place] = 0
    state.revealed_count = 0
    finish_taking(state, rules)


@jit
def reveal_orchids(state: QueenzState, rules: QueenzRules) -> None:
    while state.revealed_count < rules.reveals and state.bag_count:
        state.revealed[state.revealed_count] = garden.draw_token(state)
        state.revealed_count += 1
    state.phase = KEEP
    if not keepable(state):
        keep_orchids(state, rules, 0)


@inline
def answer_queen(state: QueenzState, rules: QueenzRules, seat: Seat, action: int) -> None:
    if action != actions.LEAVE_QUEEN:
        square = action - actions.SWAP
        remove_from_supply(seat, state.queens[0])
        add_to_supply(seat, lift_orchid(seat, square))
        put_token(seat, square, state.queens[0])
    state.queens[0], state.queens[1] = state.queens[1], 0
    state.queen_count -= 1
    finish_taking(state, rules)


@inline
def fill_square(state: QueenzState, rules: QueenzRules, seat: Seat, token: int) -> None:
    if token == HIVE:
        seat.hives -= 1
    elif token != BLANK:
        remove_from_supply(seat, token)
    put_token(seat, seat.filled, token)
    seat.filled += 1
    if seat.filled < seat.squares:
        return
    produce_honey(state, seat)
    if state.display_count == 0:
        garden.earn_refresh(state, rules, DRAW_FIELDS)
    if seat.squares == rules.fields_to_end * FIELD_SQUARES and state.ender == NOBODY:
        state.ender = state.player
    pass_the_turn(state, rules)


@jit
def decide(state: QueenzState, rules: QueenzRules, action: int) -> None:
    seat = state.seats[state.player]
    if state.phase == FILL:
        fill_square(state, rules, seat, action - actions.FILL_WITH)
    elif state.phase == TURN and action < actions.CHOOSE_FIELD:
        take_orchids(state, rules, seat, actions.TAKE_PLACES[action - actions.TAKE])
    elif state.phase == TURN:
        state.phase, state.field = ORIENT, action - actions.CHOOSE_FIELD
        state.display[state.field] -= 1
        state.display_count -= 1
    elif state.phase == ORIENT:
        state.phase, state.orientation = LAY, action - actions.ORIENT_FIELD
    elif state.phase == LAY:
        corner = actions.CORNER_TABLE[action - actions.LAY_AT]
        lay_field(seat, OUTLINES[state.field, state.orientation], corner[0], corner[1])
        state.phase, state.field, state.orientation = FILL, 0, 0
    elif state.phase == QUEEN:
        answer_queen(state, rules, seat, action)
    elif state.phase == KEEP:
        keep_orchids(state, rules, actions.KEEP_PLACES[action - actions.KEEP_REVEALED])
    else:
        state.gardener = action - actions.START
        pass_the_turn(state, rules)


@jit
def resolve_chance(state: QueenzState, rules: QueenzRules) -> None:
    draw, state.draw = state.draw, NO_DRAW
    if draw == DRAW_REVEALS:
        reveal_orchids(state, rules)
        return
    if draw == DRAW_EVERYTHING:
        garden.refill_garden(state, rules)
    if draw == DRAW_LINE:
        garden.refill_line(state, rules)
    else:
        garden.refill_display(state, rules)
    garden.slide_past_empty_lines(state, rules)
