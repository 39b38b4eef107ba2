"""What nobody knows in Planet Bee: the order of the piles, and of the Harvest tiles under the top one."""

from bee_envs.engine import SETUP_STREAM, jit, shuffle, sort_small
from bee_envs.games.planet_bee import market
from bee_envs.games.planet_bee.state import PlanetBeeRules, PlanetBeeState


@jit
def resample(state: PlanetBeeState, rules: PlanetBeeRules, player: int) -> None:
    market.reshuffle_piles(state, rules)
    sort_small(state.harvests, state.harvests_left - 1)
    shuffle(state.streams, SETUP_STREAM, state.harvests, state.harvests_left - 1)
