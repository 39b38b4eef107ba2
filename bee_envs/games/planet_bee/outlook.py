"""For the estimate: how long the game should last, and which harvests are still to come."""

from typing import NamedTuple

from bee_envs.engine import inline, jit
from bee_envs.games.planet_bee.actions import MAX_HAND
from bee_envs.games.planet_bee.dome import shape_of
from bee_envs.games.planet_bee.scoring import dark_left, visible_harvest
from bee_envs.games.planet_bee.state import ANIMAL_HARVEST, BEE_HARVEST, PlanetBeeRules, PlanetBeeState

#: The dark spaces covered and the water spent in a turn. They are tuned for strength, not measured.
DARK_A_TURN = 1.8
WATER_A_TURN = 2.9
#: The rounds that it takes to draw the one hex that something lacks.
WAIT = 2.5


class Outlook(NamedTuple):
    rounds: float  # still to play
    bee_harvests: float  # still to hold
    animal_harvests: float
    later_bee_harvests: float  # those that come late enough for a bee that is not yet made
    later_animal_harvests: float
    bee_rounds: float  # the rounds until each bee harvest, added up


@inline
def rounds_to_fill_a_dome(state: PlanetBeeState, rules: PlanetBeeRules) -> float:
    held = 0
    for entry in range(MAX_HAND):
        held += shape_of(rules, state.hand[entry]).hexes
    fewest = max(dark_left(state.domes[state.player], rules) - 0.8 * held, 0.0)
    for seat in range(rules.players):
        fewest = min(fewest, dark_left(state.domes[seat], rules))
    return fewest / DARK_A_TURN


@jit
def look_ahead(state: PlanetBeeState, rules: PlanetBeeRules) -> Outlook:
    """A harvest counts by the chance that no dome is filled first; a covered tile, as the mean of those."""
    covered_bees = covered_animals = 0.0
    for index in range(state.harvests_left - 1):
        covered_bees += state.harvests[index] & BEE_HARVEST != 0
        covered_animals += state.harvests[index] & ANIMAL_HARVEST != 0
    share, pace = 1 / max(state.harvests_left - 1, 1), 1 / (WATER_A_TURN * rules.players)
    dome_rounds, rounds, chance = rounds_to_fill_a_dome(state, rules), 0.0, 1.0
    bees = animals = later_bees = later_animals = bee_rounds = 0.0
    for index in range(state.harvests_left + 1):
        with_bees, with_animals = covered_bees * share, covered_animals * share
        if index == 0 or index == state.harvests_left:
            kind = rules.final_harvest if index else visible_harvest(state, rules)
            with_bees, with_animals = 1.0 * (kind & BEE_HARVEST != 0), 1.0 * (kind & ANIMAL_HARVEST != 0)
        track_rounds = max((index + 1 - state.harvests_due) * rules.track_length - state.track, 0) * pace
        rounds = min(track_rounds, dome_rounds)
        in_time = chance * rounds / (rounds + WAIT)
        bees, animals = bees + chance * with_bees, animals + chance * with_animals
        later_bees, later_animals = later_bees + in_time * with_bees, later_animals + in_time * with_animals
        bee_rounds += chance * rounds * with_bees
        if index + 1 >= state.harvests_due:
            chance = min(max(0.5 + (dome_rounds - track_rounds) / 6, 0.0), min(dome_rounds, 1.0))
    return Outlook(rounds, bees, animals, later_bees, later_animals, bee_rounds)
