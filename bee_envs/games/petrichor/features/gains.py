"""The lead that each Petrichor tile would give at a harvest, and the most that one action could change it."""

from typing import NamedTuple

from bee_envs.engine import Array, each_bit, has_bit, inline, jit
from bee_envs.games.petrichor.actions import BEE_FLIGHT, BEE_STEP, FROST, RAIN, SUN, WIND
from bee_envs.games.petrichor.features.forecast import (
    as_heap,
    drops_in,
    heap_of,
    points_from,
    rank_in,
    size_of,
)
from bee_envs.games.petrichor.field import crop_at
from bee_envs.games.petrichor.state import Crop, PetrichorRules, PetrichorState

#: Gains are listed by action, from Frost to the Bee's flight, and then for the doubling of the Sun weather.
DOUBLING = BEE_FLIGHT + 1
GAINS = DOUBLING + 1
BOTH_GAINS = 2 * GAINS


class Duel(NamedTuple):
    """Whose lead over whom is measured."""

    player: int
    rival: int
    wheat_lead: int
    ripe: int  # the cells whose crop is developed, or still can be


@inline
def _sign(number: int) -> int:
    return int(number > 0) - int(number < 0)


@jit
def grown_lead(rules: PetrichorRules, duel: Duel, crop: Crop, heap: int, pollen: int, is_ripe: bool) -> int:
    """The lead from a crop if it were growing. Its tokens count as far as they turn the wheat bonus."""
    own_rank, rival_rank = rank_in(rules, heap, duel.player), rank_in(rules, heap, duel.rival)
    lead = points_from(crop, heap, duel.player, own_rank, pollen, is_ripe)
    lead -= points_from(crop, heap, duel.rival, rival_rank, pollen, is_ripe)
    tokens = crop.tokens[own_rank] * (drops_in(heap, duel.player) > 0)
    tokens -= crop.tokens[rival_rank] * (drops_in(heap, duel.rival) > 0)
    return lead + rules.wheat_bonus * (_sign(duel.wheat_lead + tokens) - _sign(duel.wheat_lead))


@jit
def tile_lead(
    state: PetrichorState, rules: PetrichorRules, duel: Duel, cell: int, heap: int, added_pollen: int
) -> int:
    """The lead from harvesting a tile with these drops on it."""
    crop = crop_at(state, rules, cell)
    pollen = min(state.tiles[cell].germinated + added_pollen, crop.pollen_limit)
    if size_of(heap) < crop.drops or pollen < crop.pollen:
        return 0
    return grown_lead(rules, duel, crop, heap, pollen, has_bit(duel.ripe, cell))


@jit
def _best_addition(
    state: PetrichorState,
    rules: PetrichorRules,
    duel: Duel,
    heaps: Array,
    leads: Array,
    colour: int,
    cells: int,
    drops: int,
    pollen: int,
) -> int:
    added, best = heap_of(colour, min(drops, state.colours[colour].supply)), 0
    for cell in each_bit(cells):
        change = tile_lead(state, rules, duel, cell, heaps[cell] + added, pollen) - leads[cell]
        best = max(best, change if colour == duel.player else -change)
    return best


@jit
def fill_gains(
    state: PetrichorState, rules: PetrichorRules, duel: Duel, heaps: Array, leads: Array, gains: Array
) -> None:
    """The most that each action but Rain would gain the player, and after those, the rival.

    `heaps` and `leads` hold each tile's drops and lead once its cloud has fallen.
    """
    for role in range(2):
        colour, first = duel.rival if role else duel.player, role * GAINS
        own = state.colours[colour]
        clear, spent = rules.cells & ~state.clouds, min(own.pollen, rules.spend_limit)
        gains[first + FROST] = _best_addition(state, rules, duel, heaps, leads, colour, clear, 1, 0)
        gains[first + SUN] = _best_addition(
            state, rules, duel, heaps, leads, colour, int(own.present), int(rules.sun_drops), 0
        )
        for cell in each_bit(own.present):
            drops = int(state.tiles[cell].cloud[colour])
            gain = _best_addition(state, rules, duel, heaps, leads, colour, 1 << cell, drops, 0)
            gains[first + DOUBLING] = max(gains[first + DOUBLING], gain)
        if spent:
            near = int(rules.neighbours[state.bee])
            step = _best_addition(state, rules, duel, heaps, leads, colour, near, spent, spent)
            flight = _best_addition(
                state, rules, duel, heaps, leads, colour, rules.cells & ~near, spent, spent
            )
            gains[first + BEE_STEP], gains[first + BEE_FLIGHT] = step, max(step, flight)
    own_clouds, rival_clouds = state.colours[duel.player].present, state.colours[duel.rival].present
    for source in each_bit(own_clouds | rival_clouds):
        cloud = as_heap(state.tiles[source].cloud)
        left = tile_lead(state, rules, duel, source, heaps[source] - cloud, 0) - leads[source]
        for target in each_bit(rules.neighbours[source]):
            change = left + tile_lead(state, rules, duel, target, heaps[target] + cloud, 0) - leads[target]
            gains[WIND] = max(gains[WIND], change * has_bit(own_clouds, source))
            gains[GAINS + WIND] = max(gains[GAINS + WIND], -change * has_bit(rival_clouds, source))


@inline
def note_rain(
    state: PetrichorState, rules: PetrichorRules, duel: Duel, cell: int, heap: int, lead: int, gains: Array
) -> None:
    """Raise the gains of Rain to what one drop from a cloud would add to the `heap` and `lead` below it."""
    for role in range(2):
        colour = duel.rival if role else duel.player
        if state.tiles[cell].cloud[colour]:
            change = tile_lead(state, rules, duel, cell, heap + heap_of(colour, 1), 0) - lead
            gains[role * GAINS + RAIN] = max(gains[role * GAINS + RAIN], -change if role else change)
