"""The features of the field: what its crops would pay, and what its clouds and the weather would change."""

from bee_envs.engine import Array, Features, activate, each_bit, has_bit, inline, jit, scratch
from bee_envs.games.petrichor.actions import CELLS, FROST, RAIN, SUN
from bee_envs.games.petrichor.features.forecast import (
    as_heap,
    drops_in,
    has_round_ended,
    landed_heap,
    points_from,
    rank_in,
    size_of,
    will_ripen,
)
from bee_envs.games.petrichor.features.gains import (
    DOUBLING,
    GAINS,
    Duel,
    fill_gains,
    grown_lead,
    note_rain,
    tile_lead,
)
from bee_envs.games.petrichor.features.groups import (
    ALMOST_SPROUTING,
    BARE,
    CLOUD,
    CLOUD_LEAD,
    COMING,
    COMING_LEAD,
    FALLEN,
    FALLEN_LEAD,
    GERMINATED,
    HARVEST_LEAD,
    OWN_POINTS,
    RIPE,
    SPROUTING,
)
from bee_envs.games.petrichor.features.moment import HARVEST_NEAR, Moment
from bee_envs.games.petrichor.field import crop_at, is_growing
from bee_envs.games.petrichor.state import (
    FIRST_HONEY_CROP,
    NOTHING,
    Crop,
    PetrichorRules,
    PetrichorState,
    Tile,
)


@inline
def _most_of_others(rules: PetrichorRules, heap: int, player: int) -> int:
    most = 0
    for colour in range(rules.colours):
        most = max(most, drops_in(heap, colour) * (colour != player))
    return most


@inline
def _ripeness(state: PetrichorState, rules: PetrichorRules, cell: int) -> int:
    crop = crop_at(state, rules, cell)
    if crop.weather == NOTHING or has_bit(state.developed, cell):
        return RIPE
    if is_growing(state, rules, cell):
        return SPROUTING
    return ALMOST_SPROUTING if state.tiles[cell].landed + 1 >= crop.drops else BARE


@inline
def _pollen_to_pay(tile: Tile, crop: Crop) -> int:
    """The pollen on a tile, or the least with which a honey crop would pay, if that is more."""
    return max(tile.germinated, crop.pollen, min(crop.pollen_limit, 1))


@inline
def _crop_features(
    state: PetrichorState, rules: PetrichorRules, duel: Duel, now: Moment, cell: int, heap: int, out: Features
) -> None:
    """A tile with this heap: what it would pay if it were ripe, by what it still lacks."""
    tile, crop, player = state.tiles[cell], crop_at(state, rules, cell), duel.player
    own, others = drops_in(heap, player), _most_of_others(rules, heap, player)
    activate(out, FALLEN, (now.outlook, tile.crop, own, others))
    if crop.pollen_limit:
        honey_crop = tile.crop - FIRST_HONEY_CROP
        activate(out, GERMINATED, (honey_crop, tile.germinated, now.rounds_left == 0, own - others + 2))
    if heap == 0:
        return
    drops_short, ripeness = crop.drops - size_of(heap), _ripeness(state, rules, cell)
    pollen = _pollen_to_pay(tile, crop)
    lead = grown_lead(rules, duel, crop, heap, pollen, True) * now.per_point
    activate(out, FALLEN_LEAD, (now.stage, drops_short, pollen > tile.germinated, ripeness), lead)
    if rules.players != 2 and own and pollen == tile.germinated:
        points = points_from(crop, heap, player, rank_in(rules, heap, player), pollen, True) * now.per_point
        activate(out, OWN_POINTS, (rules.players == 1, now.outlook, drops_short, ripeness), points)


@inline
def _coming_harvest(
    state: PetrichorState,
    rules: PetrichorRules,
    duel: Duel,
    now: Moment,
    cell: int,
    heap: int,
    weathers: int,
    out: Features,
) -> int:
    """A tile with the heap that this round's weather would leave. Returns its lead in a harvest then."""
    tile, crop = state.tiles[cell], crop_at(state, rules, cell)
    own, others = drops_in(heap, duel.player), _most_of_others(rules, heap, duel.player)
    activate(out, COMING, (now.outlook == HARVEST_NEAR, tile.crop, own, others))
    if _pollen_to_pay(tile, crop) > tile.germinated:
        return 0
    lead = grown_lead(rules, duel, crop, heap, tile.germinated, True)
    drops_short, is_ripe = crop.drops - size_of(heap), will_ripen(state, rules, cell, weathers)
    activate(out, COMING_LEAD, (now.stage, drops_short, is_ripe), lead * now.per_point)
    return lead * (drops_short <= 0 and is_ripe)


@jit
def field_features(
    state: PetrichorState,
    rules: PetrichorRules,
    duel: Duel,
    now: Moment,
    weathers: int,
    stakes: Array,
    gains: Array,
    out: Features,
) -> None:
    """Given the `weathers` that are coming. Fills in `gains`, and the lead that each weather has at stake."""
    heaps, leads, harvest_lead, player = scratch(CELLS), scratch(CELLS), 0, duel.player
    for cell in each_bit(rules.cells):
        tile, crop = state.tiles[cell], crop_at(state, rules, cell)
        landed, cloud, is_thunder = landed_heap(tile), as_heap(tile.cloud), has_bit(state.thunder, cell)
        fallen = landed + cloud
        _crop_features(state, rules, duel, now, cell, fallen, out)
        if fallen == 0:
            continue
        heaps[cell], leads[cell] = fallen, tile_lead(state, rules, duel, cell, fallen, 0)
        coming, landed_lead = fallen, leads[cell]
        if cloud:
            falls = has_bit(weathers, RAIN) and (is_thunder or has_bit(weathers, FROST))
            landed_lead = tile_lead(state, rules, duel, cell, landed, 0)
            stake = leads[cell] - landed_lead
            stakes[RAIN if is_thunder else FROST] += stake
            own, others = drops_in(cloud, player), _most_of_others(rules, cloud, player)
            activate(out, CLOUD, (now.stage, own, others, is_thunder))
            if stake:
                activate(out, CLOUD_LEAD, (now.stage, own, others, is_thunder, falls), stake * now.per_point)
            if not falls:
                coming = landed
                note_rain(state, rules, duel, cell, landed, landed_lead, gains)
        if _ripeness(state, rules, cell) == SPROUTING:
            stakes[crop.weather] += landed_lead
        if coming and now.rounds_left:
            harvest_lead += _coming_harvest(state, rules, duel, now, cell, coming, weathers, out)
    if harvest_lead and not has_round_ended(state):
        place = (now.steps, now.pace, now.is_waiting, harvest_lead > 0)
        activate(out, HARVEST_LEAD, place, harvest_lead * now.per_point / 2)
    fill_gains(state, rules, duel, heaps, leads, gains)
    stakes[SUN] += gains[DOUBLING] - gains[GAINS + DOUBLING]
