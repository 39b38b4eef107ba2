"""The slots beside the flowers: room, holes and moves.

column   0   1   2   3   4
flower   *   *   *   *   *
depth 0  0   3   6   9  12
      1  1   4   7  10  13
      2  2   5   8  11  14
"""

from bee_envs.engine import (
    as_bits,
    bit,
    count_bits,
    each_bit,
    has_bit,
    inline,
    jit,
    lowest_bit,
    shift_down,
    shift_up,
)
from bee_envs.games.pollen.actions import COLUMNS, MAX_DEPTH, SLOTS
from bee_envs.games.pollen.cards import species_of
from bee_envs.games.pollen.state import PollenRules, PollenState, Side

_AT_DEPTH_0 = as_bits(range(0, SLOTS, MAX_DEPTH))
_AT_DEPTH_0_OR_1 = _AT_DEPTH_0 | _AT_DEPTH_0 << 1


@inline
def column_slots(column: int) -> int:
    return shift_up(bit(MAX_DEPTH) - 1, column * MAX_DEPTH)


@inline
def occupied(side: Side) -> int:
    return side.face_up[0] | side.face_up[1] | side.face_down


@inline
def holes_among(slots: int) -> int:
    """The empty slots that lie between a flower and one of the occupied `slots`."""
    return (shift_down(slots, 1) & _AT_DEPTH_0_OR_1 | shift_down(slots, 2) & _AT_DEPTH_0) & ~slots


@inline
def next_slots(slots: int) -> int:
    """The empty slots that lie next to a flower, or just behind one of the occupied `slots`."""
    return (shift_up(slots & _AT_DEPTH_0_OR_1, 1) | _AT_DEPTH_0) & ~slots


@inline
def room_in(side: Side, rules: PollenRules, column: int) -> int:
    return rules.side_depth - count_bits(occupied(side) & column_slots(column))


@inline
def next_slot(side: Side, column: int) -> int:
    return lowest_bit(column_slots(column) & ~occupied(side))


@inline
def open_columns(side: Side, rules: PollenRules) -> int:
    """The columns where a placement fits and leaves the side without a hole."""
    slots = occupied(side)
    holes = holes_among(slots)
    if holes:
        return bit(lowest_bit(holes) // MAX_DEPTH) if count_bits(holes) == 1 else 0
    columns = 0
    for column in range(COLUMNS):
        columns |= has_bit(~slots, column * MAX_DEPTH + rules.side_depth - 1) * bit(column)
    return columns


@inline
def controlled(state: PollenState, owner: int) -> int:
    """The slots on `owner`'s side whose cards the mover may move."""
    side = state.seats[owner].side
    return side.face_up[state.player] | (owner == state.player) * side.face_down


@inline
def destinations(rules: PollenRules, slots: int, movable: int, origin: int, holes_allowed: int) -> int:
    """Where the card at `origin` may go, among occupied `slots`, to leave at most so many holes."""
    found = rules.steps[origin] & movable if holes_among(slots) == 0 else 0
    for target in each_bit(rules.steps[origin] & ~slots):
        holes = holes_among(slots ^ bit(origin) ^ bit(target))
        found |= (count_bits(holes) <= holes_allowed) * bit(target)
    return found


@jit
def has_tidy_move(state: PollenState, rules: PollenRules) -> bool:
    """Whether a Move card would allow the mover a near move that leaves no hole."""
    slots, movable = occupied(state.seats[state.player].side), controlled(state, state.player)
    for origin in each_bit(movable):
        if destinations(rules, slots, movable, origin, 0):
            return True
    return False


@inline
def _swapped(slots: int, first: int, second: int) -> int:
    return slots ^ (has_bit(slots, first) != has_bit(slots, second)) * (bit(first) | bit(second))


@inline
def swap_slots(side: Side, first: int, second: int) -> None:
    """Exchange two slots' contents. Either may be empty."""
    side.cards[first], side.cards[second] = side.cards[second], side.cards[first]
    side.face_up[0] = _swapped(side.face_up[0], first, second)
    side.face_up[1] = _swapped(side.face_up[1], first, second)
    side.face_down = _swapped(side.face_down, first, second)
    side.from_afar = _swapped(side.from_afar, first, second)


@inline
def lay_card(state: PollenState, owner: int, slot: int, card: int, played_by: int, face_down: bool) -> None:
    side = state.seats[owner].side
    side.cards[slot] = card
    side.from_afar |= (played_by != owner) * bit(slot)
    if face_down:
        side.face_down |= bit(slot)
    else:
        side.face_up[species_of(card)] |= bit(slot)
        state.seats[played_by].shown[card] += 1


@jit
def turn_up(state: PollenState, owner: int, slots: int) -> None:
    side = state.seats[owner].side
    side.face_down &= ~slots
    for slot in each_bit(slots):
        lay_card(state, owner, slot, side.cards[slot], owner, False)
