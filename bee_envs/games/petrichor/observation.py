"""What a Petrichor player sees. Seats and colours are listed clockwise from the observer."""

from typing import Annotated

import numpy as np

from bee_envs.engine import Float32, Float32s, Record, count_bits, each_bit, inline, jit, squash
from bee_envs.games.petrichor.actions import CELLS, MAX_FACE, MAX_SEATS, WEATHERS
from bee_envs.games.petrichor.cards import count_cards
from bee_envs.games.petrichor.choices import colour_after
from bee_envs.games.petrichor.field import crop_at, is_growing
from bee_envs.games.petrichor.scoring import standing_of
from bee_envs.games.petrichor.state import (
    CLEAN_UP,
    CROP_NAMES,
    EFFECTS,
    MAX_ROUNDS,
    NOTHING,
    PARTS,
    SOLO_CARDS,
    PetrichorRules,
    PetrichorState,
)

#: A count of up to 255 pieces, with 3 at one half. A table is quicker than a division.
SHARE = np.array([squash(count, 3) for count in range(256)], np.float32)

SEATED, MOVER, ACTOR, FIRST_PLAYER, PASSER, POWER, HAS_17, HAS_18, SHIFTED = range(9)
SCORE, WINS, WHEAT, HONEY, POLLEN, SUPPLY, MARKERS = range(7)
THUNDER, GROWING, DEVELOPED, HAS_BEE, IS_SOURCE, IS_TARGET, WAITING = range(7)
DORMANT, GERMINATED, CLOUD_SIZE, DROPS_SHORT = range(4)


class PetrichorObservation(Record):
    phase: Annotated[Float32s, CLEAN_UP + 1]
    part: Annotated[Float32s, len(PARTS)]
    action: Annotated[Float32s, len(EFFECTS)]
    count: Float32
    ant_moved: Float32
    options: Annotated[Float32s, 4]
    rounds_left: Annotated[Float32s, MAX_ROUNDS]
    dice: Annotated[Float32s, MAX_FACE + 1]
    steps_to_harvest: Float32
    selected: Annotated[Float32s, WEATHERS]
    box: Annotated[Float32s, 3]
    roles: Annotated[Float32s, MAX_SEATS, SHIFTED + 1]
    holdings: Annotated[Float32s, MAX_SEATS, MARKERS + 1]
    votes: Annotated[Float32s, MAX_SEATS, WEATHERS]
    crops: Annotated[Float32s, CELLS, len(CROP_NAMES)]
    tile_marks: Annotated[Float32s, CELLS, WAITING + 1]
    tile_counts: Annotated[Float32s, CELLS, DROPS_SHORT + 1]
    drops: Annotated[Float32s, MAX_SEATS, CELLS]
    carried: Annotated[Float32s, MAX_SEATS, CELLS]
    clouds: Annotated[Float32s, MAX_SEATS, CELLS]
    # These four go by age: this round, then the one before it, and so on.
    hand: Annotated[Float32s, MAX_ROUNDS, WEATHERS]
    hand_sizes: Annotated[Float32s, MAX_ROUNDS, MAX_SEATS]
    discards: Annotated[Float32s, MAX_ROUNDS, WEATHERS]
    spent: Annotated[Float32s, MAX_ROUNDS, MAX_SEATS, WEATHERS]
    solo_discards: Annotated[Float32s, len(SOLO_CARDS)]


@inline
def show_colour(
    state: PetrichorState, rules: PetrichorRules, colour: int, place: int, view: PetrichorObservation
) -> None:
    own, roles, holdings = state.colours[colour], view.roles[place], view.holdings[place]
    roles[SEATED] = colour < rules.players
    roles[MOVER] = colour == state.player and not state.is_over
    roles[ACTOR] = colour == state.actor and not state.is_over
    roles[FIRST_PLAYER], roles[PASSER] = colour == state.first_player, colour == state.passer
    roles[HAS_17], roles[HAS_18] = colour == state.forecast_17, colour == state.forecast_18
    roles[POWER], roles[SHIFTED] = colour == rules.bees_power, colour == state.colour
    holdings[SCORE] = squash(standing_of(state, rules, colour), 30)
    holdings[WINS], holdings[WHEAT] = squash(own.voting_wins, 3), squash(own.wheat, 1)
    holdings[HONEY], holdings[POLLEN] = squash(own.honey, 5), SHARE[own.pollen]
    holdings[SUPPLY], holdings[MARKERS] = SHARE[own.supply], SHARE[own.markers]
    for weather in range(WEATHERS):
        view.votes[place, weather] = SHARE[own.votes[weather]]
    for cell in each_bit(own.loose):
        view.drops[place, cell] = SHARE[state.tiles[cell].drops[colour]]
    for cell in each_bit(own.riding):
        view.carried[place, cell] = SHARE[state.tiles[cell].carried[colour]]
    for cell in each_bit(own.present):
        view.clouds[place, cell] = SHARE[state.tiles[cell].cloud[colour]]


@inline
def show_field(state: PetrichorState, rules: PetrichorRules, view: PetrichorObservation) -> None:
    for cell in each_bit(rules.cells):
        tile, counts = state.tiles[cell], view.tile_counts[cell]
        view.crops[cell, tile.crop] = 1
        view.tile_marks[cell, GROWING] = is_growing(state, rules, cell)
        counts[DORMANT], counts[GERMINATED] = SHARE[tile.dormant], SHARE[tile.germinated]
        counts[CLOUD_SIZE] = SHARE[tile.cloud_size]
        counts[DROPS_SHORT] = SHARE[max(0, crop_at(state, rules, cell).drops - tile.landed)]
    for cell in each_bit(state.thunder):
        view.tile_marks[cell, THUNDER] = 1
    for cell in each_bit(state.developed):
        view.tile_marks[cell, DEVELOPED] = 1
    for cell in each_bit(state.waiting):
        view.tile_marks[cell, WAITING] = 1
    view.tile_marks[state.bee, HAS_BEE] = 1


@inline
def show_cards(state: PetrichorState, rules: PetrichorRules, player: int, view: PetrichorObservation) -> None:
    for age in range(state.rounds_played + 1):
        cards = state.cards[state.rounds_played - age]
        for weather in range(WEATHERS):
            view.hand[age, weather] = SHARE[cards.hands[player].held[weather]]
            view.discards[age, weather] = SHARE[cards.discards[weather]]
        for place in range(rules.players):
            seat = colour_after(rules, player, place)
            view.hand_sizes[age, place] = SHARE[count_cards(cards.hands[seat].held)]
            for weather in range(WEATHERS):
                view.spent[age, place, weather] = SHARE[cards.hands[seat].spent[weather]]
    if rules.players == 1:
        for card in range(len(state.solo_discards)):
            view.solo_discards[card] = SHARE[state.solo_discards[card]]


@inline
def show_turn(state: PetrichorState, view: PetrichorObservation) -> None:
    view.phase[state.phase] = 1
    view.count, view.ant_moved = SHARE[state.count], state.ant_moved
    if state.part != NOTHING:
        view.part[state.part] = 1
    if state.effect != NOTHING:
        view.action[state.effect] = 1
    if state.source != NOTHING:
        view.tile_marks[state.source, IS_SOURCE] = 1
    if state.target != NOTHING:
        view.tile_marks[state.target, IS_TARGET] = 1
    for weather in each_bit(state.selected):
        view.selected[weather] = 1


@jit
def observe(state: PetrichorState, rules: PetrichorRules, player: int, view: PetrichorObservation) -> None:
    view.options[0], view.options[1] = rules.rounds == MAX_ROUNDS, rules.forecasts
    view.options[2], view.options[3] = rules.shifted_honey_table, rules.taste_of_honey
    view.rounds_left[rules.rounds - 1 - state.rounds_played] = 1
    view.box[0], view.box[1] = SHARE[rules.clouds - count_bits(state.clouds)], SHARE[state.box_pollen]
    view.box[2] = SHARE[state.empty_ants]
    steps_left = 0
    for steps in range(MAX_FACE + 1):
        view.dice[steps] = SHARE[state.dice[steps]]
        steps_left += steps * state.dice[steps]
    view.steps_to_harvest = SHARE[steps_left]
    for place in range(rules.colours):
        show_colour(state, rules, colour_after(rules, player, place), place, view)
    show_field(state, rules, view)
    show_cards(state, rules, player, view)
    show_turn(state, view)
