"""The estimate: the points so far, plus what each bee should yet bring (or, in solo, cost).

A bee is priced by its level and by where it is. In sight, it is either covered later in the round or stays
safe and gains a ring; its *exposure* is the chance of the first. The weights were tuned by playing games.
"""

from typing import NamedTuple

import numpy as np

from bee_envs.engine import Array, inline, jit, points_of, scratch, standing
from bee_envs.games.radioactive_bees import board
from bee_envs.games.radioactive_bees.scoring import solo_loss
from bee_envs.games.radioactive_bees.state import (
    DOWNLOADER,
    FREEZER,
    LEVELS,
    MAX_SEATS,
    NO_BEE,
    THIEF,
    UNCHOSEN,
    UPLOADER,
    RadioactiveRules,
    RadioactiveState,
)
from bee_envs.placement import MAX_TILE, count_bare_links, covered, each_cell, load_cells


class Style(NamedTuple):
    round_length: float  # as a multiple of the usual one
    base: float  # exposure away from the edge, on the layer being built, when the round is nearly over
    shelter: float  # taken off for the share of a cell's neighbours that are off the board
    earliness: float  # added for the share of the round that is left
    height: float  # added above the layer being built, and taken off below it
    hand_if_covered: float  # the shares of those two prices that a bee in hand has
    hand_if_safe: float


AGAINST_OTHERS = Style(1.2, 0.39, 0.62, 0.68, 0.11, 0.09, 0.78)
#: A good solo round is short, and a tile with many bees is best kept back.
ALONE = Style(0.5, 0.78, 0.76, 0.96, 0.15, -0.3, 0.4)

#: The share of its value that a bee pays (or costs) when covered, and in each later round.
COVERED_SHARE, ROUND_SHARE = 0.49, 0.24
#: Tiles in hand count in full until this share of the round is left.
HAND_FADES = 0.65
ACTION_TILE_POINTS = 2.5
#: The openness of a corner of a hexagonal board.
SHELTERED = 0.5
#: A half-made turn is valued this much above its likeliest best, for what the new layers may add.
MARGIN = 1.0

#: Solo: how often a bee is covered by its own colour.
SAME_COLOUR_SHARE = 0.1
#: Solo: the share of a round's losses that it is worth to keep the leading bees in sight.
RACE_SHARE = 0.05
#: Solo: the cost of two bare cells side by side. Gaps that nothing fits keep a round short.
BARE_LINK_COST = 0.25
MOST_LINKS_A_TILE = 16
#: Solo: the weights above rank moves well, but understate the losses to come by about this much.
SOLO_CORRECTION = 8.0

#: A bee's prices, as blocks of one array with an entry a level.
OWNED, IF_COVERED, IF_SAFE, IN_HAND, PRICES = range(0, 5 * LEVELS, LEVELS)


@inline
def style_of(rules: RadioactiveRules) -> Style:
    return ALONE if rules.players == 1 else AGAINST_OTHERS


@inline
def top_level(state: RadioactiveState, rules: RadioactiveRules) -> int:
    level = rules.queen_level
    while level and not board.count_at_level(state, level):
        level -= 1
    return level


@inline
def price_bees(state: RadioactiveState, rules: RadioactiveRules, prices: Array) -> None:
    until_queen = max(0, rules.queen_level - 1 - top_level(state, rules))
    later_rounds = min(until_queen, rules.round_cap - state.round_number)
    prices[OWNED + rules.queen_level] = rules.final_value[rules.queen_level]
    for level in range(rules.queen_level - 1, -1, -1):
        value = rules.covered_value[level]
        prices[OWNED + level] = rules.final_value[level] + later_rounds * ROUND_SHARE * value
        prices[IF_COVERED + level] = COVERED_SHARE * value
        prices[IF_SAFE + level] = prices[OWNED + level + 1] - prices[OWNED + level]


@inline
def price_solo_bees(state: RadioactiveState, rules: RadioactiveRules, prices: Array) -> None:
    top, round_cost, leading = top_level(state, rules), 0.0, 2
    for level in range(top + 1):
        loss = (1 - SAME_COLOUR_SHARE) * solo_loss(rules, level, False)
        loss += SAME_COLOUR_SHARE * solo_loss(rules, level, True)
        prices[IF_COVERED + level] = -COVERED_SHARE * loss
        prices[OWNED + level] = -(rules.queen_level - 1 - top) * ROUND_SHARE * loss
        round_cost += ROUND_SHARE * loss * board.count_at_level(state, level)
    for level in range(top, max(top - 2, -1), -1):
        leading += board.count_at_level(state, level)
        prices[IF_SAFE + level] = RACE_SHARE * round_cost / leading


@inline
def price_hands(rules: RadioactiveRules, prices: Array, left: float) -> None:
    style, placed_share = style_of(rules), min(1.0, left * (1 / HAND_FADES))
    for level in range(rules.queen_level):
        price = (
            style.hand_if_covered * prices[IF_COVERED + level] + style.hand_if_safe * prices[IF_SAFE + level]
        )
        prices[IN_HAND + level] = placed_share * price


@inline
def exposure(state: RadioactiveState, style: Style, openness: float, layer: int, left: float) -> float:
    """Of a bee on `layer`. It is 0 once no regular shape fits on the next layer or any lower."""
    above = layer - min(state.lowest_fit[0], state.lowest_fit[1], state.lowest_fit[2])
    chance = style.base - style.shelter * (1 - openness) + style.earliness * left
    return min(max(chance + style.height * min(above, 1), 0.0), 1.0) * (above >= -1)


@inline
def price_in_sight(prices: Array, level: int, exposed: float) -> float:
    return exposed * prices[IF_COVERED + level] + (1 - exposed) * prices[IF_SAFE + level]


@inline
def price_on(
    state: RadioactiveState, rules: RadioactiveRules, prices: Array, cell: int, left: float
) -> float:
    exposed = exposure(state, style_of(rules), rules.openness[cell], state.layer[state.top_tile[cell]], left)
    return price_in_sight(prices, board.bee_on(state, rules, cell)[1], exposed)


@inline
def gain_from_covering(
    state: RadioactiveState, rules: RadioactiveRules, prices: Array, weights: Array, cell: int, left: float
) -> float:
    """What the mover's lead gains if the chosen tile covers the bee on `cell`."""
    tile, (owner, level) = state.chosen_tile, board.bee_on(state, rules, cell)
    value = rules.covered_value[level] * (owner != state.player)
    change = -price_on(state, rules, prices, cell, left)
    if rules.players == 1:
        return change - solo_loss(rules, level, owner == rules.colour_of[tile])
    if tile < FREEZER:
        change += value
    elif tile == UPLOADER:
        change += prices[IF_SAFE + level]
    elif tile == DOWNLOADER and level:
        change -= prices[IF_SAFE + level - 1]
    return weights[owner] * change + value * (tile == THIEF)


@inline
def best_covering(
    state: RadioactiveState, rules: RadioactiveRules, prices: Array, weights: Array, highest: int, left: float
) -> float:
    shape, first, last = rules.shape_of[state.chosen_tile], state.chosen_rotation, state.chosen_rotation + 1
    if first == UNCHOSEN:
        first, last = 0, rules.outlines[shape]
    best = -np.inf
    for rotation in range(first, last):
        footprint = board.piece_of(rules, shape, rotation).footprint
        for anchor in each_cell(board.anchors_for(state, rules, rotation, highest)):
            gain = 0.0
            for cell in each_cell(covered(footprint, anchor) & load_cells(state.visible_bees)):
                gain += gain_from_covering(state, rules, prices, weights, cell, left)
            best = max(best, gain)
    return best


@jit
def best_completion(
    state: RadioactiveState, rules: RadioactiveRules, prices: Array, weights: Array, left: float
) -> float:
    """What placing the chosen tile may gain: its best covering, with each of its bees on its best cell."""
    tile, highest = state.chosen_tile, board.highest_allowed(state, rules, state.player)
    gain = MARGIN - ACTION_TILE_POINTS * left * (tile >= FREEZER)
    if highest > 1:
        gain += best_covering(state, rules, prices, weights, highest, left)
    elif rules.players == 1:
        gain += BARE_LINK_COST * MOST_LINKS_A_TILE
    least = exposure(state, style_of(rules), SHELTERED, highest, left)
    most = exposure(state, style_of(rules), 1.0, highest, left)
    for part in range(MAX_TILE):
        level = state.levels[tile, part]
        if level != NO_BEE:
            best = max(price_in_sight(prices, level, least), price_in_sight(prices, level, most))
            gain += best - prices[IN_HAND + level]
    return gain


@inline
def add_up_bees(
    state: RadioactiveState, rules: RadioactiveRules, prices: Array, totals: Array, left: float
) -> None:
    for colour in range(rules.colours):
        total = 0.0
        for level in range(rules.queen_level + 1):
            total += state.bees[colour, level] * prices[OWNED + level]
            total += state.unplaced_bees[colour, level] * prices[IN_HAND + level]
        totals[colour] = total
    for cell in each_cell(load_cells(state.visible_bees)):
        totals[rules.colour_of[state.top_tile[cell]]] += price_on(state, rules, prices, cell, left)


@inline
def lead_among(rules: RadioactiveRules, totals: Array, weights: Array, player: int) -> float:
    """Half over the best opponent and half over their mean. `weights` gets how much each seat counts."""
    rival, lead = 1 if player == 0 else 0, 0.0
    for seat in range(rules.players):
        weights[seat] = 1.0 if seat == player else -0.5 / (rules.players - 1)
        if seat != player and totals[seat] > totals[rival]:
            rival = seat
    weights[rival] -= 0.5
    for seat in range(rules.players):
        lead += weights[seat] * totals[seat]
    return lead


@jit
def estimate(state: RadioactiveState, rules: RadioactiveRules, player: int) -> float:
    """In solo, the points that should be left when a queen emerges; the game is lost below 0."""
    prices = scratch(PRICES, np.float64)
    totals, weights = scratch(MAX_SEATS, np.float64), scratch(MAX_SEATS, np.float64)
    placed = state.placed_count + (state.chosen_tile != UNCHOSEN)
    left = max(0.0, 1 - placed / (style_of(rules).round_length * rules.usual_round))
    if rules.players == 1:
        price_solo_bees(state, rules, prices)
    else:
        price_bees(state, rules, prices)
    price_hands(rules, prices, left)
    add_up_bees(state, rules, prices, totals, left)
    if rules.players == 1:
        lead = points_of(state, 0) + totals[0] + totals[1] + totals[2] + totals[3]
        lead -= SOLO_CORRECTION + BARE_LINK_COST * count_bare_links(state.stack)
    else:
        for seat in range(rules.players):
            totals[seat] += standing(state, rules, seat)
            totals[seat] += ACTION_TILE_POINTS * left * board.holds_action_tile(state, rules, seat)
        lead = lead_among(rules, totals, weights, player)
    if state.chosen_tile != UNCHOSEN and player == state.player:
        lead += best_completion(state, rules, prices, weights, left)
    return lead
