"""What the field should pay a Petrichor player, and how much one action could add to that.

Ranks and needs are blurred until the end is near. A drop in a cloud counts as one on the tile below, where
the last round's weather would put it. The weights were tuned by matches between narrow `greedy` searches.
"""

from typing import NamedTuple

import numpy as np

from bee_envs.engine import Array, bit, each_bit, has_bit, inline, jit, scratch
from bee_envs.games.petrichor.actions import BEE_STEP, FORECAST_18, FROST, MAX_SEATS, RAIN, SUN, WIND
from bee_envs.games.petrichor.choices import bee_steps, frost_targets
from bee_envs.games.petrichor.field import crop_at, crop_cells, is_growing
from bee_envs.games.petrichor.state import BEE, NOTHING, Crop, PetrichorRules, PetrichorState

#: The chance of ranking behind a colour with as many drops.
TIE = 0.77
#: How many missing drops a missing pollen counts as.
MISSING_POLLEN = 4.13
#: The chance that a crop's weather comes in time, if it is sprouting now.
SPROUTING = 0.67
#: A drop in a cloud, and a place in a cloud, beyond what the tile below should pay.
CLOUD_DROP = 0.16
PRESENCE = 0.92


class Outlook(NamedTuple):
    """How things count for one player at this stage of the game."""

    player: int
    rival: float  # the weight of each other colour
    sharpness: float  # how much one drop more changes the chance of ranking ahead
    shortfall: float  # the share of a crop's value lost for each missing drop
    ripening: float  # the chance that a crop which is not yet sprouting develops in time
    wheat: float  # a token's worth
    honey: float
    pollen: float
    is_last_round: bool


@inline
def clamp(chance: float) -> float:
    return min(max(chance, 0.0), 1.0)


@inline
def blend(low: float, high: float, share: float) -> float:
    return low + (high - low) * share


@inline
def payout(crop: Crop, outlook: Outlook, rank: int, pollen: int) -> float:
    points = crop.points[rank] + crop.points_per_pollen[rank] * pollen
    return points + crop.tokens[rank] * outlook.wheat + crop.honey[rank] * outlook.honey


@inline
def ripeness(state: PetrichorState, rules: PetrichorRules, outlook: Outlook, cell: int) -> float:
    weather = crop_at(state, rules, cell).weather
    if weather == NOTHING or has_bit(state.developed, cell) or (outlook.is_last_round and weather == RAIN):
        return 1.0
    if is_growing(state, rules, cell):
        return 1.0 if outlook.is_last_round else SPROUTING
    return outlook.ripening


@jit
def tile_lead(
    state: PetrichorState, rules: PetrichorRules, outlook: Outlook, cell: int, drops: Array, pollen: int
) -> float:
    """The lead that a tile should give, if it had these drops of each colour and this germinated pollen."""
    crop, ripe, lead, total = crop_at(state, rules, cell), ripeness(state, rules, outlook, cell), 0.0, 0.0
    for colour in range(rules.colours):
        own = drops[colour]
        if own == 0:
            continue
        total += own
        rank = company = 0.0
        for other in range(rules.colours):
            presence = min(drops[other], 1.0) * (other != colour)
            company += presence
            rank += presence * clamp(TIE + (drops[other] - own) * outlook.sharpness)
        place = min(int(rank), MAX_SEATS - 2)
        points = blend(
            payout(crop, outlook, place, pollen), payout(crop, outlook, place + 1, pollen), rank - place
        )
        if crop.lone_points != NOTHING:
            points = blend(crop.lone_points, points, min(company, 1.0))
        points = blend(crop.sprouting_points, points + crop.points_per_drop * own, ripe) * min(own, 1.0)
        lead += points if colour == outlook.player else -points * outlook.rival
    missing = max(crop.drops - total, 0.0) + MISSING_POLLEN * max(crop.pollen - pollen, 0)
    growth = max(1 - missing * outlook.shortfall, 0.0)
    return lead * growth * growth


@jit
def lead_with(
    state: PetrichorState,
    rules: PetrichorRules,
    outlook: Outlook,
    cell: int,
    clouds: int,
    added: int,
    spent: int,
) -> float:
    """A tile's lead under these clouds, with more of the player's drops, and with more pollen spent on it."""
    tile, drops = state.tiles[cell], scratch(MAX_SEATS, np.float64)
    for colour in range(rules.colours):
        drops[colour] = tile.drops[colour] + tile.carried[colour]
    for cloud in each_bit(clouds):
        for colour in range(rules.colours):
            drops[colour] += state.tiles[cloud].cloud[colour]
    drops[outlook.player] += added
    pollen = min(tile.germinated + spent, crop_at(state, rules, cell).pollen_limit)
    return tile_lead(state, rules, outlook, cell, drops, pollen)


@inline
def field_lead(state: PetrichorState, rules: PetrichorRules, outlook: Outlook, leads: Array) -> float:
    """The lead from all tiles and clouds. Each tile's share is left in `leads`."""
    total = 0.0
    for cell in each_bit(crop_cells(state, rules)):
        if state.tiles[cell].landed or state.tiles[cell].cloud_size:
            leads[cell] = lead_with(state, rules, outlook, cell, state.clouds & bit(cell), 0, 0)
            total += leads[cell]
    for colour in range(rules.colours):
        weight = 1.0 if colour == outlook.player else -outlook.rival
        for cell in each_bit(state.colours[colour].present):
            total += weight * (PRESENCE + CLOUD_DROP * state.tiles[cell].cloud[colour])
    return total


@jit
def best_addition(
    state: PetrichorState,
    rules: PetrichorRules,
    outlook: Outlook,
    leads: Array,
    cells: int,
    added: int,
    spent: int,
) -> float:
    best = -np.inf if cells else 0.0
    for cell in each_bit(cells):
        best = max(
            best, lead_with(state, rules, outlook, cell, state.clouds & bit(cell), added, spent) - leads[cell]
        )
    return best


@inline
def best_wind(state: PetrichorState, rules: PetrichorRules, outlook: Outlook, leads: Array) -> float:
    best = -np.inf
    for source in each_bit(
        state.colours[outlook.player].present if state.source == NOTHING else bit(state.source)
    ):
        left = lead_with(state, rules, outlook, source, 0, 0, 0) - leads[source]
        for target in each_bit(rules.neighbours[source]):
            clouds = state.clouds & bit(target) | bit(source)
            best = max(best, left + lead_with(state, rules, outlook, target, clouds, 0, 0) - leads[target])
    return best


@inline
def best_bee_action(state: PetrichorState, rules: PetrichorRules, outlook: Outlook, leads: Array) -> float:
    own, best = state.colours[outlook.player], 0.0
    if state.phase == BEE:
        cells = bit(state.bee)
    else:
        cells = bee_steps(state, rules) if state.effect in (BEE_STEP, FORECAST_18) else rules.cells
    for cell in each_bit(cells):
        pollen = min(state.tiles[cell].dormant, rules.hold_limit - own.pollen)
        best = max(best, pollen * outlook.pollen, crop_at(state, rules, cell).honey_yield * outlook.honey)
    for spent in range(1, min(own.pollen, rules.spend_limit) + 1):
        gain = best_addition(state, rules, outlook, leads, cells, spent, spent)
        best = max(best, gain - spent * outlook.pollen)
    return best


@jit
def best_gain(state: PetrichorState, rules: PetrichorRules, outlook: Outlook, leads: Array) -> float:
    """About the most that the weather action or the Bee move under way can still add."""
    if state.effect == FROST:
        gain = best_addition(state, rules, outlook, leads, frost_targets(state, rules), 1, 0)
        return gain + PRESENCE + CLOUD_DROP
    if state.effect == SUN:
        clouds, added = state.colours[outlook.player].present, rules.sun_drops
        return best_addition(state, rules, outlook, leads, clouds, added, 0) + rules.sun_drops * CLOUD_DROP
    if state.effect == WIND:
        return best_wind(state, rules, outlook, leads)
    if state.effect == RAIN:
        return 0.0  # its drops are already counted where they will land
    return best_bee_action(state, rules, outlook, leads)
