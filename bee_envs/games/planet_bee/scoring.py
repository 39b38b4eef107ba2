"""Harvests, objectives and the end of a round."""

from bee_envs.engine import award, end_game, end_turn, inline, jit, leaders, scratch
from bee_envs.games.planet_bee.actions import SPECIES
from bee_envs.games.planet_bee.state import (
    ANIMAL_DECK,
    ANIMAL_GROUPS,
    ANIMAL_HARVEST,
    ANIMAL_PERIMETER,
    ANIMAL_POINTS,
    APPLE_GROUPS,
    APPLE_PERIMETER,
    BEE_HARVEST,
    BEE_POINTS,
    BERRIES_CHAIN,
    BERRIES_LINE,
    COLOURS,
    DECKS,
    DOME_FILLED,
    FLOWER,
    HABITAT,
    MAX_SEATS,
    NO_ENDING,
    OBJECTIVE_POINTS,
    PLANT,
    PLANT_OF_DECK,
    STUCK,
    TRACK_FILLED,
    WHEAT_LARGEST,
    Dome,
    PlanetBeeRules,
    PlanetBeeState,
)
from bee_envs.placement import (
    Cells,
    count_cells,
    count_groups,
    count_shaped_groups,
    first_group,
    largest_group,
    load_cells,
    longest_chain,
    longest_run,
)


@inline
def plants_in(dome: Dome, colour: int) -> int:
    return count_cells(load_cells(dome.hexes[PLANT + colour]))


@inline
def bees_in(dome: Dome, colour: int) -> int:
    return count_cells(load_cells(dome.hexes[FLOWER + colour]) & load_cells(dome.topped)) >> 1


@inline
def animals_in(dome: Dome, species: int) -> int:
    return count_cells(load_cells(dome.hexes[HABITAT + species]) & load_cells(dome.heads))


@inline
def under_animals(dome: Dome) -> Cells:
    habitats = (
        load_cells(dome.hexes[HABITAT])
        | load_cells(dome.hexes[HABITAT + 1])
        | load_cells(dome.hexes[HABITAT + 2])
    )
    return habitats & load_cells(dome.topped)


@inline
def dark_left(dome: Dome, rules: PlanetBeeRules) -> int:
    return count_cells(load_cells(rules.dark) & ~load_cells(dome.laid))


@inline
def count_plants(rules: PlanetBeeRules, card: int, plants: Cells) -> int:
    if card == WHEAT_LARGEST:
        return largest_group(plants)
    if card == BERRIES_CHAIN:
        return longest_chain(plants, rules.cards[card].last_column)
    if card == BERRIES_LINE:
        return longest_run(plants)
    if card == APPLE_GROUPS:
        return count_groups(plants)
    if card == APPLE_PERIMETER:
        return count_cells(plants & load_cells(rules.perimeter))
    return count_shaped_groups(plants, rules.cards[card].outline)


@inline
def count_animals(rules: PlanetBeeRules, card: int, dome: Dome) -> int:
    left, heads = under_animals(dome), load_cells(dome.heads)
    if card == ANIMAL_PERIMETER:
        return count_cells(heads & load_cells(rules.perimeter))
    if card == ANIMAL_GROUPS:
        return count_groups(left)
    largest = 0
    while left:
        group = first_group(left)
        largest = max(largest, count_cells(group & heads))
        left &= ~group
    return largest


@jit
def count_objective(state: PlanetBeeState, rules: PlanetBeeRules, dome: Dome, deck: int) -> None:
    """Bring `dome.counts` up to date for one deck's card."""
    card = state.objectives[deck]
    if deck == ANIMAL_DECK:
        count = count_animals(rules, card, dome)
    else:
        count = count_plants(rules, card, load_cells(dome.hexes[PLANT_OF_DECK[deck]]))
    dome.counts[deck] = min(count, rules.cards[card].last_column)


@inline
def objective_points(state: PlanetBeeState, rules: PlanetBeeRules, dome: Dome, deck: int) -> int:
    return rules.cards[state.objectives[deck]].points[dome.counts[deck]]


@inline
def visible_harvest(state: PlanetBeeState, rules: PlanetBeeRules) -> int:
    return state.harvests[state.harvests_left - 1] if state.harvests_left else rules.final_harvest


@inline
def hold_harvest(state: PlanetBeeState, rules: PlanetBeeRules) -> None:
    harvest = visible_harvest(state, rules)
    if state.harvests_left:
        state.harvests_left -= 1
        state.harvests[state.harvests_left] = 0
    for seat in range(rules.players):
        dome = state.domes[seat]
        if harvest & BEE_HARVEST:
            for colour in range(COLOURS):
                award(state, seat, BEE_POINTS, bees_in(dome, colour) * plants_in(dome, colour))
        if harvest & ANIMAL_HARVEST:
            for species in range(SPECIES):
                points = animals_in(dome, species) * rules.animals[species].points
                award(state, seat, ANIMAL_POINTS + species, points)


@jit
def coming_ending(state: PlanetBeeState, rules: PlanetBeeRules) -> int:
    """The ending that the round would bring if it ended now, or NO_ENDING."""
    if state.harvests_due > state.harvests_left:
        return TRACK_FILLED
    for seat in range(rules.players):
        if dark_left(state.domes[seat], rules) == 0:
            return DOME_FILLED
    return STUCK if state.passes == rules.players else NO_ENDING


@inline
def score_the_end(state: PlanetBeeState, rules: PlanetBeeRules, ending: int) -> None:
    tokens = scratch(MAX_SEATS)
    for seat in range(rules.players):
        dome = state.domes[seat]
        for deck in range(DECKS):
            award(state, seat, OBJECTIVE_POINTS + deck, objective_points(state, rules, dome, deck))
        tokens[seat] = dome.water + dome.oxygen
    end_game(state, ending, leaders(state, rules, tokens))


@jit
def end_round(state: PlanetBeeState, rules: PlanetBeeRules) -> None:
    ending = coming_ending(state, rules)
    for _ in range(state.harvests_due if ending == NO_ENDING else max(state.harvests_due, 1)):
        hold_harvest(state, rules)
    state.harvests_due = state.passes = 0
    if ending == NO_ENDING:
        end_turn(state, 0)
    else:
        score_the_end(state, rules, ending)
