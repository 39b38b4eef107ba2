"""The flow of Planet Bee. A turn is:

take group, then the refill ─┬─ for each tile: piece, rotation, cell, partners ─┐
take spring ─────────────────┘                                                  │
pass ───────────────────────────────────────────────────────────────────────────┤
                             end turn ─ for each animal: buy, rotation, cell ───┘
"""

import numpy as np

from bee_envs.engine import (
    SETUP_STREAM,
    Array,
    allow,
    allow_each,
    below,
    bit,
    each_bit,
    end_turn,
    inline,
    jit,
    shuffle,
)
from bee_envs.games.planet_bee import actions, market
from bee_envs.games.planet_bee.actions import MAX_HAND, SPECIES
from bee_envs.games.planet_bee.dome import (
    can_buy,
    contact_spaces,
    free_spaces,
    lay_tile,
    next_flower,
    partners_of,
    place_animal,
    place_bee,
    shape_of,
    vacant,
)
from bee_envs.games.planet_bee.scoring import coming_ending, end_round
from bee_envs.games.planet_bee.state import (
    ANIMAL,
    CELL,
    COLOURS,
    DECK_SIZE,
    DECKS,
    HABITAT,
    NO_ENDING,
    NOTHING,
    PARTNER,
    PIECE,
    ROTATION,
    SPRING_TILE,
    TURN,
    Dome,
    PlanetBeeRules,
    PlanetBeeState,
)
from bee_envs.placement import (
    CELL_OF_INDEX,
    STEPS,
    STRIDE,
    Cells,
    Polyhex,
    allow_cells,
    can_go_first,
    can_lay_all,
    covered,
    each_cell,
    fits,
    load_cells,
    one_cell,
    safe_anchors,
    safe_rotations,
    store_cells,
)

#: The direction of the step from one cell to its neighbour, by STRIDE plus their difference.
_DIRECTIONS = np.zeros(2 * STRIDE + 1, np.int64)
_DIRECTIONS[STRIDE + STEPS] = range(len(STEPS))


@jit
def set_up(state: PlanetBeeState, rules: PlanetBeeRules) -> None:
    market.stack_piles(state, rules, rules.copies)
    state.harvests_left = rules.harvest_count
    for index in range(rules.harvest_count):
        state.harvests[index] = rules.harvest_tiles[index]
    shuffle(state.streams, SETUP_STREAM, state.harvests, state.harvests_left)
    for deck in range(DECKS):
        drawn = deck * DECK_SIZE + below(state.streams, SETUP_STREAM, DECK_SIZE)
        state.objectives[deck] = rules.fixed_cards[deck] - 1 if rules.fixed_cards[deck] else drawn
    for place in range(rules.slots):
        for space in range(MAX_HAND):
            state.row[place].shapes[space] = rules.development_tiles[place, space]
        market.refill(state, rules, state.row[place])
    for seat in range(rules.players):
        state.domes[seat].water = rules.starting_water
    stock_supplies(state, rules)


@inline
def stock_supplies(state: PlanetBeeState, rules: PlanetBeeRules) -> None:
    state.springs = rules.springs
    for colour in range(COLOURS):
        state.bees[colour] = rules.bees_per_colour
    for species in range(SPECIES):
        state.animals[species] = rules.animal_supplies[species]


@inline
def is_automatic(state: PlanetBeeState, rules: PlanetBeeRules) -> bool:
    return state.phase != TURN


@inline
def holds_tiles(state: PlanetBeeState) -> bool:
    return state.hand[0] != NOTHING


@inline
def rest_of_hand(state: PlanetBeeState, rules: PlanetBeeRules, entry: int) -> tuple[Polyhex, Polyhex]:
    return shape_of(rules, state.hand[0 if entry else 1]), shape_of(rules, state.hand[1 if entry == 2 else 2])


@inline
def can_lay(rules: PlanetBeeRules, tiles: Array, free: Cells, contact: Cells) -> bool:
    """Whether a group or a hand can be laid in some order."""
    first, second, third = shape_of(rules, tiles[0]), shape_of(rules, tiles[1]), shape_of(rules, tiles[2])
    return can_lay_all(first, second, third, free, contact)


@inline
def allow_takes(state: PlanetBeeState, rules: PlanetBeeRules, dome: Dome) -> None:
    free, contact = free_spaces(dome, rules), contact_spaces(dome)
    takes = bit(actions.TAKE_SPRING) if state.springs and free else 0
    for place in range(rules.slots):
        tiles = state.row[place].tiles
        is_stocked = tiles[0] | tiles[1] | tiles[2] != NOTHING
        if is_stocked and dome.water >= rules.slot_costs[place] and can_lay(rules, tiles, free, contact):
            takes |= bit(actions.TAKE_GROUP + place)
    allow_each(state, 0, takes if takes else bit(actions.PASS))


@inline
def allow_pieces(state: PlanetBeeState, rules: PlanetBeeRules, dome: Dome) -> None:
    hand = state.hand
    if hand[1] == NOTHING:  # no earlier step can have stranded it
        allow(state, actions.CHOOSE_PIECE)
        return
    free, contact = free_spaces(dome, rules), contact_spaces(dome)
    for entry in range(MAX_HAND):
        tile = hand[entry]
        is_repeat = entry > 0 and tile in (hand[0], hand[entry - 1])
        one, other = rest_of_hand(state, rules, entry)
        if not is_repeat and can_go_first(shape_of(rules, tile), one, other, free, contact):
            allow(state, actions.CHOOSE_PIECE + entry)


@inline
def allow_tile_placements(state: PlanetBeeState, rules: PlanetBeeRules, dome: Dome) -> None:
    tile, free, contact = state.hand[state.chosen], free_spaces(dome, rules), contact_spaces(dome)
    shape, (one, other) = shape_of(rules, tile), rest_of_hand(state, rules, state.chosen)
    if state.phase == ROTATION:
        safe = safe_rotations(shape, one, other, free, contact) & rules.kinds[tile].rotations
        allow_each(state, actions.ROTATE, safe)
    else:
        anchors = safe_anchors(shape.footprints[state.rotation], one, other, free, contact)
        allow_cells(state, actions.PLACE_AT, anchors)


@inline
def allow_animal_placements(state: PlanetBeeState, rules: PlanetBeeRules, dome: Dome) -> None:
    shape, habitat = rules.animals[state.chosen].outline, vacant(dome, HABITAT + state.chosen)
    if state.phase == ROTATION:
        for rotation in each_bit(shape.rotations):
            if fits(shape.footprints[rotation], habitat):
                allow(state, actions.ROTATE + rotation)
    else:
        allow_cells(state, actions.PLACE_AT, fits(shape.footprints[state.rotation], habitat))


@jit
def list_actions(state: PlanetBeeState, rules: PlanetBeeRules) -> None:
    dome = state.domes[state.player]
    if state.phase == TURN:
        allow_takes(state, rules, dome)
    elif state.phase == PIECE:
        allow_pieces(state, rules, dome)
    elif state.phase == PARTNER:
        flower = next_flower(state)
        for partner in each_cell(partners_of(state, dome, flower)):
            allow(state, actions.PAIR + _DIRECTIONS[STRIDE + partner - flower])
    elif state.phase == ANIMAL:
        allow(state, actions.END_TURN)
        for species in range(SPECIES):
            if can_buy(state, rules, dome, species):
                allow(state, actions.BUY + species)
    elif holds_tiles(state):
        allow_tile_placements(state, rules, dome)
    else:
        allow_animal_placements(state, rules, dome)


@jit
def look_at_flowers(state: PlanetBeeState, dome: Dome) -> None:
    """Stop at the first new flower that must be paired; after the last, go on to a tile or to animals."""
    while load_cells(state.flowers):
        flower = next_flower(state)
        if partners_of(state, dome, flower):
            state.phase = PARTNER
            return
        store_cells(state.flowers, load_cells(state.flowers) & ~one_cell(flower))
    state.phase = PIECE if holds_tiles(state) else ANIMAL


@inline
def choose_piece(state: PlanetBeeState, rules: PlanetBeeRules, entry: int) -> None:
    looks_one_way = rules.kinds[state.hand[entry]].rotations == 1  # so no rotation need be searched
    state.phase, state.chosen = CELL if looks_one_way else ROTATION, entry


@inline
def place_chosen(state: PlanetBeeState, rules: PlanetBeeRules, dome: Dome, anchor: int) -> None:
    if holds_tiles(state):
        lay_tile(state, rules, state.hand[state.chosen], state.rotation, anchor)
        for entry in range(state.chosen, MAX_HAND - 1):
            state.hand[entry] = state.hand[entry + 1]
        state.hand[MAX_HAND - 1] = NOTHING
    else:
        animal = rules.animals[state.chosen]
        dome.oxygen -= animal.cost
        place_animal(
            state, rules, dome, state.chosen, covered(animal.outline.footprints[state.rotation], anchor)
        )
    state.chosen = state.rotation = 0
    look_at_flowers(state, dome)


@inline
def start_turn(state: PlanetBeeState, rules: PlanetBeeRules, action: int) -> None:
    if action == actions.PASS:
        state.passes += 1
        state.phase = ANIMAL
    elif action == actions.TAKE_SPRING:
        state.springs -= 1
        state.phase, state.hand[0] = PIECE, SPRING_TILE
    else:
        market.take_group(state, rules, action - actions.TAKE_GROUP)
        state.phase, state.chance_pending = PIECE, True


@inline
def finish_turn(state: PlanetBeeState, rules: PlanetBeeRules) -> None:
    state.phase = TURN
    if state.player + 1 < rules.players:
        end_turn(state, state.player + 1)
    elif state.harvests_left > 1 and (state.harvests_due or coming_ending(state, rules) != NO_ENDING):
        state.chance_pending = True  # a harvest will uncover the next Harvest tile
    else:
        end_round(state, rules)


@jit
def decide(state: PlanetBeeState, rules: PlanetBeeRules, action: int) -> None:
    dome = state.domes[state.player]
    if state.phase == CELL:
        place_chosen(state, rules, dome, CELL_OF_INDEX[action - actions.PLACE_AT])
    elif state.phase == ROTATION:
        state.phase, state.rotation = CELL, action - actions.ROTATE
    elif state.phase == PIECE:
        choose_piece(state, rules, action - actions.CHOOSE_PIECE)
    elif state.phase == TURN:
        start_turn(state, rules, action)
    elif state.phase == PARTNER:
        flower = next_flower(state)
        place_bee(state, dome, flower, flower + STEPS[action - actions.PAIR])
        look_at_flowers(state, dome)
    elif action == actions.END_TURN:
        finish_turn(state, rules)
    else:
        state.phase, state.chosen = ROTATION, action - actions.BUY


@jit
def resolve_chance(state: PlanetBeeState, rules: PlanetBeeRules) -> None:
    if state.phase == PIECE:
        market.refill(state, rules, state.row[rules.slots - 1])
    else:
        end_round(state, rules)
