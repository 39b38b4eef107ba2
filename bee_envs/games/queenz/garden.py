"""The middle of the table: the garden and its gardener, the bag, and the fields on display."""

import numpy as np

from bee_envs.engine import Array, as_bits, award, bit, each_bit, inline, jit, scratch, shuffle
from bee_envs.games.queenz.actions import COLOURS, MAX_GARDEN, ORCHIDS, TAKE_PLACES
from bee_envs.games.queenz.state import (
    BAG_SIZE,
    BAG_STREAM,
    DRAW_EVERYTHING,
    DRAW_LINE,
    EMPTY,
    REFRESH,
    QueenzRules,
    QueenzState,
)
from bee_envs.games.queenz.tableau import bees_on, colour_of


def _takes_within(sizes: set[int]) -> Array:
    """For each set of places, a bit for each take of one of `sizes` that lies within it."""
    takes = [(k, places) for k, places in enumerate(TAKE_PLACES.tolist()) if places.bit_count() in sizes]
    return np.array([as_bits(k for k, places in takes if places & ~within == 0) for within in range(64)])


_TOKEN_GROUPS = COLOURS + 1  # the tokens that are no orchids count as a sixth colour
PAIRS_WITHIN = _takes_within({2})
TRIPLES_WITHIN = _takes_within({3})
#: For each set of places, the takes of three that hold at least two of them.
TRIPLES_SHARING = np.array(
    [
        as_bits(k for k, take in enumerate(TAKE_PLACES.tolist()) if (take & s).bit_count() > 1)
        for s in range(64)
    ]
)


@inline
def token_in_line(state: QueenzState, rules: QueenzRules, place: int) -> int:
    return state.garden[rules.lines[state.gardener, place]]


@inline
def possible_takes(state: QueenzState, rules: QueenzRules, room: int) -> int:
    """A bit for each take: any one token, two without bees, or three without bees in three colours."""
    occupied = beeless = 0
    beeless_of_colour = scratch(_TOKEN_GROUPS)
    for place in range(rules.garden_size):
        token = token_in_line(state, rules, place)
        is_beeless = (token < ORCHIDS) & (bees_on(token) == 0)
        occupied |= (token != EMPTY) * bit(place)
        beeless |= is_beeless * bit(place)
        beeless_of_colour[colour_of(token)] |= is_beeless * bit(place)
    triples = TRIPLES_WITHIN[beeless]
    for colour in range(COLOURS):
        triples &= ~TRIPLES_SHARING[beeless_of_colour[colour]]
    return (room >= 1) * occupied | (room >= 2) * PAIRS_WITHIN[beeless] | (room >= 3) * triples


@inline
def line_is_empty(state: QueenzState, rules: QueenzRules) -> bool:
    for place in range(rules.garden_size):
        if token_in_line(state, rules, place) != EMPTY:
            return False
    return True


@inline
def earn_refresh(state: QueenzState, rules: QueenzRules, draw: int) -> None:
    award(state, state.player, REFRESH, rules.refresh_points)
    state.draw, state.chance_pending = draw, True


@inline
def move_gardener(state: QueenzState, rules: QueenzRules, steps: int) -> None:
    """Walk clockwise. The arrow is crossed before he stops, so its refill comes first."""
    state.gardener += steps
    if state.gardener >= 4 * rules.garden_size:
        state.gardener -= 4 * rules.garden_size
        earn_refresh(state, rules, DRAW_EVERYTHING)
    elif line_is_empty(state, rules):
        earn_refresh(state, rules, DRAW_LINE)


@jit
def slide_past_empty_lines(state: QueenzState, rules: QueenzRules) -> None:
    """Only once the bag has run dry. The garden can be bare only when nobody needs to take any more."""
    for _ in range(4 * rules.garden_size):
        if not line_is_empty(state, rules):
            return
        state.gardener = (state.gardener + 1) % (4 * rules.garden_size)


@inline
def draw_token(state: QueenzState) -> int:
    state.bag_count -= 1
    token = state.bag[state.bag_count]
    state.bag[state.bag_count] = 0
    return token


@jit
def return_to_bag(state: QueenzState, places: int) -> None:
    """Put back the revealed tokens at `places`, and shuffle the bag, listed with its next token first."""
    listed = scratch(BAG_SIZE, np.int8)
    count = 0
    while state.bag_count:
        listed[count] = draw_token(state)
        count += 1
    for place in each_bit(places):
        listed[count] = state.revealed[place]
        count += 1
    shuffle(state.streams, BAG_STREAM, listed, count)
    for index in range(count):
        state.bag[index] = listed[count - 1 - index]
    state.bag_count = count


@inline
def refill_space(state: QueenzState, space: int) -> None:
    if state.garden[space] == EMPTY and state.bag_count:
        state.garden[space] = draw_token(state)


@jit
def refill_garden(state: QueenzState, rules: QueenzRules) -> None:
    for row in range(rules.garden_size):
        for column in range(rules.garden_size):
            refill_space(state, row * MAX_GARDEN + column)


@jit
def refill_line(state: QueenzState, rules: QueenzRules) -> None:
    for place in range(rules.garden_size):
        refill_space(state, rules.lines[state.gardener, place])


@jit
def refill_display(state: QueenzState, rules: QueenzRules) -> None:
    while state.display_count < rules.display_size and state.field_pile_count:
        state.field_pile_count -= 1
        state.display[state.field_pile[state.field_pile_count]] += 1
        state.field_pile[state.field_pile_count] = 0
        state.display_count += 1
