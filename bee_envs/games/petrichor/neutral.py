"""Southern Winds, the neutral colour of the solo game."""

import numpy as np

from bee_envs.engine import bit, each_bit, inline, jit, lowest_bit
from bee_envs.games.petrichor import field
from bee_envs.games.petrichor.actions import CELLS, FROST, SUN, WEATHER_NAMES, WEATHERS, WIND
from bee_envs.games.petrichor.cards import lowerable_dice, remove_top, reshuffle_solo_cards
from bee_envs.games.petrichor.scoring import lower_die, markers_on, next_weather, place_marker
from bee_envs.games.petrichor.state import (
    HUMAN,
    NEUTRAL,
    NEUTRAL_STREAM,
    NOTHING,
    SOLO_CARDS,
    PetrichorRules,
    PetrichorState,
)

BEE_HONEY, BEE_VOTE = SOLO_CARDS.index("bee honey"), SOLO_CARDS.index("bee vote")
_WEATHER_BY_NAME = {name: weather for weather, name in enumerate(WEATHER_NAMES)}
CARD_WEATHER = np.array([_WEATHER_BY_NAME.get(card.split()[0], NOTHING) for card in SOLO_CARDS])
VOTES_NEXT = np.array([card.endswith("next") for card in SOLO_CARDS])
BEST, LOWEST = 1, -1


@jit
def pick_tile(state: PetrichorState, rules: PetrichorRules, cells: int, end: int) -> int:
    """The BEST or the LOWEST of some tiles, which are numbered by priority and then in reading order."""
    found, found_number = NOTHING, 0
    for cell in each_bit(cells):
        number = end * (field.crop_at(state, rules, cell).priority * CELLS + cell)
        if found == NOTHING or number > found_number:
            found, found_number = cell, number
    return found


@jit
def wanted_tiles(state: PetrichorState, rules: PetrichorRules) -> int:
    wanted = rules.cells
    for cell in each_bit(state.colours[NEUTRAL].loose):
        drops = state.tiles[cell].drops
        if drops[NEUTRAL] > drops[HUMAN] and field.is_growing(state, rules, cell):
            wanted &= ~bit(cell)
    return wanted


@inline
def feed_best(state: PetrichorState, rules: PetrichorRules, cells: int, drops: int) -> bool:
    if cells == 0 or state.colours[NEUTRAL].supply == 0:
        return False
    field.feed_cloud(state, rules, pick_tile(state, rules, cells, BEST), NEUTRAL, drops)
    return True


@inline
def blow_cloud(state: PetrichorState, rules: PetrichorRules) -> bool:
    wanted, movable = wanted_tiles(state, rules), 0
    for cell in each_bit(state.colours[NEUTRAL].present):
        movable |= (rules.neighbours[cell] & wanted != 0) * bit(cell)
    if movable:
        source = pick_tile(state, rules, movable, LOWEST)
        target = pick_tile(state, rules, rules.neighbours[source] & wanted, BEST)
        field.move_cloud(state, rules, source, target)
        field.feed_cloud(state, rules, target, NEUTRAL, 0)
    return movable != 0


@jit
def weather_action(state: PetrichorState, rules: PetrichorRules, weather: int) -> bool:
    """Each of these cards' functions returns False if the card is blocked."""
    present = state.colours[NEUTRAL].present
    if weather == FROST:
        free = field.free_for_clouds(state, rules)
        return feed_best(state, rules, free & wanted_tiles(state, rules) or free, 1)
    if weather == SUN:
        return feed_best(state, rules, present, rules.sun_drops)
    if weather == WIND:
        return blow_cloud(state, rules)
    dry = present
    for _ in range(2):
        if dry:
            cell = pick_tile(state, rules, dry, BEST)
            field.rain_down(state, cell, NEUTRAL, 1)
            dry &= ~bit(cell)
    return present != 0


@jit
def lower_lowest_die(state: PetrichorState, rules: PetrichorRules) -> bool:
    values = lowerable_dice(state)
    if values:
        lower_die(state, rules, NEUTRAL, lowest_bit(values) + 1)
    return values != 0


@inline
def emptiest_weather(state: PetrichorState, rules: PetrichorRules) -> int:
    found = FROST
    for weather in range(WEATHERS):
        if markers_on(state, rules, weather) < markers_on(state, rules, found):
            found = weather
    return found


@jit
def bee_card(state: PetrichorState, rules: PetrichorRules, card: int) -> bool:
    own, cells = state.colours[NEUTRAL], wanted_tiles(state, rules) & ~bit(state.bee)
    if cells == 0 or own.supply == 0:
        return False
    state.bee = pick_tile(state, rules, cells, BEST)
    state.box_pollen += state.tiles[state.bee].dormant
    state.tiles[state.bee].dormant = 0
    field.germinate(state, rules, state.bee, 1)
    field.land(state, state.bee, NEUTRAL, field.take_from_supply(own, rules.bee_drops))
    if rules.taste_of_honey:
        own.honey += field.crop_at(state, rules, state.bee).honey_yield
    if card == BEE_HONEY:
        own.honey += rules.bee_honey
    else:
        lower_lowest_die(state, rules)
        place_marker(state, NEUTRAL, emptiest_weather(state, rules))
    return True


@jit
def flip_card(state: PetrichorState, rules: PetrichorRules) -> None:
    if state.solo_deck_count == 0:
        reshuffle_solo_cards(state, rules, NEUTRAL_STREAM)
    card = state.solo_deck[0]
    state.solo_deck_count = remove_top(state.solo_deck, state.solo_deck_count, 1)
    state.solo_discards[card] += 1
    weather = CARD_WEATHER[card]
    if weather != NOTHING:
        has_acted = weather_action(state, rules, weather)
        place_marker(state, NEUTRAL, next_weather(weather) if VOTES_NEXT[card] else weather)
    elif card <= BEE_VOTE:
        has_acted = bee_card(state, rules, card)
    else:
        has_acted = lower_lowest_die(state, rules)
    if not has_acted:
        state.neutral_points += rules.blocked_points


@jit
def double_drops(state: PetrichorState, rules: PetrichorRules) -> None:
    most = fullest = 0
    for cell in each_bit(state.colours[NEUTRAL].present):
        drops = state.tiles[cell].cloud[NEUTRAL]
        if drops > most:
            most, fullest = drops, bit(cell)
        elif drops == most:
            fullest |= bit(cell)
    feed_best(state, rules, fullest, most)


@jit
def shift_human_drop(state: PetrichorState, rules: PetrichorRules) -> None:
    growing = 0
    for cell in each_bit(state.colours[HUMAN].loose):
        growing |= field.is_growing(state, rules, cell) * bit(cell)
    if growing:
        source = pick_tile(state, rules, growing, BEST)
        field.shift_drop(
            state, rules, source, pick_tile(state, rules, rules.neighbours[source], LOWEST), HUMAN
        )
