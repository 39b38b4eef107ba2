"""The features of the field: its crops and clouds, and the tokens that they yield."""

from bee_envs.engine import Array, Features, activate, each_bit, has_bit, inline, jit, scratch
from bee_envs.games.petrichor.actions import BEE_FLIGHT, CELLS, FROST, MAX_SEATS, RAIN, SUN
from bee_envs.games.petrichor.choices import is_bee_move
from bee_envs.games.petrichor.features.forecast import (
    as_heap,
    drops_in,
    has_round_ended,
    honey_of,
    landed_heap,
    last_harvest,
    points_from,
    rank_in,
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
    BEE_MOVE,
    CLOUD,
    CLOUD_LEAD,
    COMING,
    COMING_LEAD,
    DORMANT,
    FALLEN,
    FALLEN_LEAD,
    GERMINATED,
    HARVEST_LEAD,
    HONEY,
    HONEY_NEAR,
    OWN_POINTS,
    POLLEN,
    POLLEN_PRIZE,
    RIPE,
    SPROUTING,
    WHEAT,
)
from bee_envs.games.petrichor.features.moment import HARVEST_NEAR, Moment
from bee_envs.games.petrichor.field import crop_at, is_growing
from bee_envs.games.petrichor.state import (
    DISCARDING,
    FIRST_HONEY_CROP,
    NOTHING,
    PetrichorRules,
    PetrichorState,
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
        fallen, ripeness = landed + cloud, _ripeness(state, rules, cell)
        own, others = drops_in(fallen, player), _most_of_others(rules, fallen, player)
        activate(out, FALLEN, (now.outlook, tile.crop, own, others))
        if crop.pollen_limit:
            place = (tile.crop - FIRST_HONEY_CROP, tile.germinated, now.rounds_left == 0, own - others + 2)
            activate(out, GERMINATED, place)
        if fallen == 0:
            continue
        drops_short = crop.drops - tile.landed - tile.cloud_size
        pollen = max(tile.germinated, crop.pollen, min(crop.pollen_limit, 1))
        promise = grown_lead(rules, duel, crop, fallen, pollen, True) * now.per_point
        activate(out, FALLEN_LEAD, (now.stage, drops_short, pollen > tile.germinated, ripeness), promise)
        if rules.players != 2 and own and pollen == tile.germinated:
            points = points_from(crop, fallen, player, rank_in(rules, fallen, player), pollen, True)
            place = (rules.players == 1, now.outlook, drops_short, ripeness)
            activate(out, OWN_POINTS, place, points * now.per_point)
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
                coming, drops_short = landed, crop.drops - tile.landed
                note_rain(state, rules, duel, cell, landed, landed_lead, gains)
        if ripeness == SPROUTING:
            stakes[crop.weather] += landed_lead
        if coming and now.rounds_left:
            own, others = drops_in(coming, player), _most_of_others(rules, coming, player)
            activate(out, COMING, (now.outlook == HARVEST_NEAR, tile.crop, own, others))
            if pollen == tile.germinated:
                lead, is_ripe = (
                    grown_lead(rules, duel, crop, coming, pollen, True),
                    will_ripen(state, rules, cell, weathers),
                )
                activate(out, COMING_LEAD, (now.stage, drops_short, is_ripe), lead * now.per_point)
                harvest_lead += lead * (drops_short <= 0 and is_ripe)
    if harvest_lead and not has_round_ended(state):
        place = (now.steps, now.pace, now.is_waiting, harvest_lead > 0)
        activate(out, HARVEST_LEAD, place, harvest_lead * now.per_point / 2)
    fill_gains(state, rules, duel, heaps, leads, gains)
    stakes[SUN] += gains[DOUBLING] - gains[GAINS + DOUBLING]


@jit
def token_features(
    state: PetrichorState, rules: PetrichorRules, duel: Duel, now: Moment, out: Features
) -> None:
    """Wheat, honey and pollen, and what the Bee can reach."""
    wheat, honey, player = scratch(MAX_SEATS), scratch(MAX_SEATS), duel.player
    last_harvest(state, rules, player, wheat, honey)
    most_wheat = most_honey = 0
    for colour in range(rules.colours):
        if colour != player:
            most_wheat, most_honey = max(most_wheat, wheat[colour]), max(most_honey, honey[colour])
    activate(out, WHEAT, (now.outlook, duel.wheat_lead + 2, wheat[player] - most_wheat + 2))
    activate(out, HONEY, (now.rounds_left, now.pace, now.is_waiting, honey[player] - most_honey + 5))

    prize = honey_near = honey_anywhere = dormant_near = dormant_anywhere = 0
    for cell in each_bit(rules.cells):
        crop, dormant = crop_at(state, rules, cell), state.tiles[cell].dormant
        is_near = has_bit(rules.neighbours[state.bee], cell)
        honey_anywhere, dormant_anywhere = (
            max(honey_anywhere, crop.honey_yield),
            max(dormant_anywhere, dormant),
        )
        honey_near, dormant_near = (
            max(honey_near, crop.honey_yield * is_near),
            max(dormant_near, dormant * is_near),
        )
        prize += (crop.points[0] + crop.points_per_pollen[0]) * (crop.pollen_limit > 0)
    per_pollen = prize * now.per_point / max(2 * rules.honey_tiles, 1)
    honey_lead = honey_of(state, rules, player) - honey_of(state, rules, duel.rival)
    activate(out, HONEY_NEAR, (now.rounds_left == 0, now.is_waiting, honey_near, honey_lead + 4))
    activate(out, DORMANT, (now.outlook, now.is_waiting, dormant_near, dormant_anywhere), per_pollen)
    for is_rival in range(2):
        own = state.colours[duel.rival if is_rival else player]
        activate(out, POLLEN, (is_rival, now.rounds_left, own.pollen, own.honey >= rules.flight_cost))
        if own.pollen:
            activate(out, POLLEN_PRIZE, (is_rival, now.stage, 0), per_pollen * min(own.pollen, CELLS))
            activate(out, POLLEN_PRIZE, (is_rival, now.stage, own.pollen), per_pollen)
    if state.phase == DISCARDING and is_bee_move(state.effect) and not now.is_waiting:
        if state.effect == BEE_FLIGHT:
            dormant_near, honey_near = dormant_anywhere, honey_anywhere
        place = (state.effect == BEE_FLIGHT, state.colours[player].pollen, dormant_near, honey_near)
        activate(out, BEE_MOVE, place)
