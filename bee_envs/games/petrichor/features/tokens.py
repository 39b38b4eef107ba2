"""The features of wheat, honey and pollen, and of what the Bee can reach."""

from bee_envs.engine import Features, activate, each_bit, has_bit, jit, scratch
from bee_envs.games.petrichor.actions import BEE_FLIGHT, MAX_SEATS
from bee_envs.games.petrichor.choices import is_bee_move
from bee_envs.games.petrichor.features.forecast import honey_of, last_harvest
from bee_envs.games.petrichor.features.gains import Duel
from bee_envs.games.petrichor.features.groups import (
    BEE_MOVE,
    DORMANT,
    HONEY,
    HONEY_NEAR,
    POLLEN,
    POLLEN_PRIZE,
    WHEAT,
)
from bee_envs.games.petrichor.features.moment import Moment
from bee_envs.games.petrichor.field import crop_at
from bee_envs.games.petrichor.state import DISCARDING, PetrichorRules, PetrichorState


@jit
def race_features(
    state: PetrichorState, rules: PetrichorRules, duel: Duel, now: Moment, out: Features
) -> None:
    """The races for the wheat and honey bonuses, counting the tokens that the field would yield."""
    wheat, honey, player = scratch(MAX_SEATS), scratch(MAX_SEATS), duel.player
    last_harvest(state, rules, player, wheat, honey)
    most_wheat = most_honey = 0
    for colour in range(rules.colours):
        if colour != player:
            most_wheat, most_honey = max(most_wheat, wheat[colour]), max(most_honey, honey[colour])
    activate(out, WHEAT, (now.outlook, duel.wheat_lead + 2, wheat[player] - most_wheat + 2))
    activate(out, HONEY, (now.rounds_left, now.pace, now.is_waiting, honey[player] - most_honey + 5))


@jit
def bee_features(
    state: PetrichorState, rules: PetrichorRules, duel: Duel, now: Moment, out: Features
) -> None:
    """Pollen, dormant or held, counts by the first prizes of the honey crops on this field."""
    prizes = honey_near = honey_anywhere = dormant_near = dormant_anywhere = 0
    for cell in each_bit(rules.cells):
        crop, dormant = crop_at(state, rules, cell), state.tiles[cell].dormant
        is_near = has_bit(rules.neighbours[state.bee], cell)
        honey_near = max(honey_near, crop.honey_yield * is_near)
        honey_anywhere = max(honey_anywhere, crop.honey_yield)
        dormant_near = max(dormant_near, dormant * is_near)
        dormant_anywhere = max(dormant_anywhere, dormant)
        prizes += (crop.points[0] + crop.points_per_pollen[0]) * (crop.pollen_limit > 0)
    per_pollen = prizes * now.per_point / max(2 * rules.honey_tiles, 1)
    honey_lead = honey_of(state, rules, duel.player) - honey_of(state, rules, duel.rival)
    activate(out, HONEY_NEAR, (now.rounds_left == 0, now.is_waiting, honey_near, honey_lead + 4))
    activate(out, DORMANT, (now.outlook, now.is_waiting, dormant_near, dormant_anywhere), per_pollen)
    for is_rival in range(2):
        own = state.colours[duel.rival if is_rival else duel.player]
        activate(out, POLLEN, (is_rival, now.rounds_left, own.pollen, own.honey >= rules.flight_cost))
        if own.pollen:
            # The place for no pollen is free, and holds what every number of pollen shares.
            activate(out, POLLEN_PRIZE, (is_rival, now.stage, 0), per_pollen * own.pollen)
            activate(out, POLLEN_PRIZE, (is_rival, now.stage, own.pollen), per_pollen)
    if state.phase == DISCARDING and is_bee_move(state.effect) and not now.is_waiting:
        is_flight, held = state.effect == BEE_FLIGHT, state.colours[duel.player].pollen
        if is_flight:
            dormant_near, honey_near = dormant_anywhere, honey_anywhere
        activate(out, BEE_MOVE, (is_flight, held, dormant_near, honey_near))
