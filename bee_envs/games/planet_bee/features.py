"""Planet Bee as features. The three colours share their ids, and so do all spaces of a dome.

Every seat is shown by its *holdings*: plants, bees, animals and tokens. The viewer's dome is also shown by
its targets (see `targets.py`). While the viewer lays tiles, its holdings include the most that the tiles in
hand could bring and the animals that it could then buy, and other features say how much of that is promise.

Most groups are crossed with the `stage`, which is 0 in the last round and is higher the more of the game is
left. It depends on no choice within a turn but one that ends the game, so the choices share their ids.
"""

from bee_envs.engine import (
    Array,
    Features,
    activate,
    inline,
    jit,
    scratch,
    standing,
    stepping,
)
from bee_envs.games.planet_bee.actions import SPECIES
from bee_envs.games.planet_bee.dome import free_spaces, shape_of
from bee_envs.games.planet_bee.dome_features import dome_features
from bee_envs.games.planet_bee.feature_groups import (
    BEES,
    CARD,
    CHIEF_RIVAL,
    DARK,
    ERAS,
    MOMENT,
    OTHER,
    OXYGEN,
    OXYGEN_HELD,
    PAIR,
    PLANTS,
    RACE,
    RIVAL_OFFER,
    RIVAL_OPEN,
    SOON,
    STAGES,
    SUPPLY,
    TEMPO,
    TRACK,
    VIEWER,
    WATER,
    WATER_HELD,
    YIELD,
    Outlook,
    sort_of,
)
from bee_envs.games.planet_bee.rules import holds_tiles
from bee_envs.games.planet_bee.scoring import (
    animals_in,
    bees_in,
    coming_ending,
    dark_left,
    objective_points,
    plants_in,
    visible_harvest,
)
from bee_envs.games.planet_bee.state import (
    ANIMAL_HARVEST,
    BEE_HARVEST,
    CELL,
    COLOURS,
    DECKS,
    FLOWER,
    HABITAT,
    NO_ENDING,
    NOTHING,
    ROTATION,
    SPRING,
    TURN,
    WORD_COUNT,
    Dome,
    PlanetBeeRules,
    PlanetBeeState,
)
from bee_envs.placement import (
    count_cells,
    load_cells,
    neighbours,
)


@jit
def banked(state: PlanetBeeState, rules: PlanetBeeRules, seat: int) -> float:
    """The seat's score if the game ended now, with a harvest of both kinds."""
    dome, points = state.domes[seat], standing(state, rules, seat)
    if state.is_over:
        return points
    for colour in range(COLOURS):
        points += bees_in(dome, colour) * plants_in(dome, colour)
    for species in range(SPECIES):
        points += animals_in(dome, species) * rules.animals[species].points
    for deck in range(DECKS):
        points += objective_points(state, rules, dome, deck)
    return points


@inline
def is_preparing(state: PlanetBeeState, rules: PlanetBeeRules) -> bool:
    """A tile's rotation, and the choice of an animal, show only once the piece is placed."""
    if holds_tiles(state):
        return state.phase == CELL and rules.kinds[state.hand[state.chosen]].rotations != 1
    return state.phase in (ROTATION, CELL)


@inline
def _is_to_play(state: PlanetBeeState, seat: int) -> bool:
    """Whether the seat has yet to begin its turn of this round."""
    return seat > state.player or (seat == state.player and state.phase == TURN and not state.chance_pending)


@jit
def _outlook(state: PlanetBeeState, rules: PlanetBeeRules, player: int) -> Outlook:
    dark = fewest = count_cells(load_cells(rules.dark))
    for seat in range(rules.players):
        if seat != player:
            fewest = min(fewest, dark_left(state.domes[seat], rules))
    left = min(fewest / dark, (state.harvests_left + 1) / (rules.harvest_count + 1))
    stage = 1 + min(int(left * (STAGES - 1)), STAGES - 2) if coming_ending(state, rules) == NO_ENDING else 0
    bees, animals = (
        int(rules.final_harvest & BEE_HARVEST != 0),
        int(rules.final_harvest & ANIMAL_HARVEST != 0),
    )
    for index in range(state.harvests_left):
        bees += state.harvests[index] & BEE_HARVEST != 0
        animals += state.harvests[index] & ANIMAL_HARVEST != 0
    spaces_left = 0 if state.harvests_due or stage == 0 else rules.track_length - state.track
    return Outlook(stage, min((stage + 1) >> 1, ERAS - 1), bees - 1, animals - 1, spaces_left)


@jit
def _count_holdings(dome: Dome, held: Array) -> None:
    for colour in range(COLOURS):
        held[colour], held[FLOWER + colour] = plants_in(dome, colour), bees_in(dome, colour)
    held[OXYGEN_HELD], held[WATER_HELD] = dome.oxygen, dome.water


@jit
def _holdings(
    state: PlanetBeeState,
    rules: PlanetBeeRules,
    now: Outlook,
    seat: int,
    role: int,
    held: Array,
    out: Features,
) -> None:
    """Here the habitats of `held` are the animals that are about to be bought."""
    dome, visible = state.domes[seat], visible_harvest(state, rules)
    plants = bees = bee_points = animal_points = 0
    for colour in range(COLOURS):
        activate(out, PAIR, (role, held[colour], held[FLOWER + colour]))
        plants += held[colour]
        bees += held[FLOWER + colour]
        bee_points += held[colour] * held[FLOWER + colour]
    dearest = 1
    for species in range(SPECIES):
        points = rules.animals[species].points
        animal_points += (animals_in(dome, species) + held[HABITAT + species]) * points
        dearest = max(dearest, points)
    activate(out, PLANTS, (role, now.bee_harvests, now.stage), plants / 8)
    activate(out, BEES, (role, now.bee_harvests, now.stage), bees / 4)
    activate(out, YIELD, (role, True, now.bee_harvests, now.stage), bee_points / 12)
    activate(out, YIELD, (role, False, now.animal_harvests, now.stage), animal_points / (2 * dearest))
    activate(out, SOON, (role, True, visible & BEE_HARVEST, now.spaces_left), bee_points / 12)
    activate(
        out, SOON, (role, False, visible & ANIMAL_HARVEST, now.spaces_left), animal_points / (2 * dearest)
    )
    activate(out, OXYGEN, (role, now.stage, held[OXYGEN_HELD]))
    activate(out, WATER, (role, now.stage, held[WATER_HELD]))
    activate(out, TEMPO, (role, now.stage, _is_to_play(state, seat), state.harvests_left))
    dark = dark_left(dome, rules)
    activate(out, DARK, (role, min(dark, 6 + dark // 4)))
    if role != OTHER:
        for deck in range(DECKS):
            activate(out, CARD, (role, state.objectives[deck], dome.counts[deck], now.era))


@jit
def _rival_prospects(
    state: PlanetBeeState, rules: PlanetBeeRules, now: Outlook, seat: int, out: Features
) -> None:
    """A glance: how many hexes of each sort can still be joined, and what the row offers the seat's bees."""
    dome, gains = state.domes[seat], scratch(WORD_COUNT)
    open_hexes, buds = neighbours(free_spaces(dome, rules)) & ~load_cells(dome.topped), 0
    for colour in range(COLOURS):
        has_bud = bool(load_cells(dome.hexes[FLOWER + colour]) & open_hexes)
        gains[colour], gains[FLOWER + colour] = bees_in(dome, colour), has_bud * plants_in(dome, colour)
        buds += gains[FLOWER + colour]
    activate(out, RIVAL_OPEN, (sort_of(FLOWER), now.era), buds / 8)
    for word in range(HABITAT, SPRING):
        hexes = count_cells(load_cells(dome.hexes[word]) & open_hexes)
        if hexes:
            activate(out, RIVAL_OPEN, (sort_of(word), now.era), hexes / 3)
    most = 0
    for place in range(rules.slots):
        if rules.slot_costs[place] <= dome.water:
            points = 0
            for tile in state.row[place].tiles:
                for part in range(shape_of(rules, tile).hexes):
                    points += gains[rules.kinds[tile].words[part]]
            most = max(most, points)
    activate(out, RIVAL_OFFER, (now.bee_harvests, now.era), most / 8)


@jit
def _table(
    state: PlanetBeeState, rules: PlanetBeeRules, now: Outlook, player: int, chief: int, out: Features
) -> None:
    tiles = 0
    for tile in state.hand:
        tiles += tile != NOTHING
    activate(out, MOMENT, (state.player != player, state.phase, state.chance_pending, tiles))
    activate(out, TRACK, (state.harvests_left, now.spaces_left, _is_to_play(state, chief)))
    own_dark, rival_dark = dark_left(state.domes[player], rules), dark_left(state.domes[chief], rules)
    activate(out, RACE, (state.harvests_left, (own_dark + 2) // 3, (rival_dark + 2) // 3))
    for piece in range(SPECIES + COLOURS):
        left = state.animals[piece] if piece < SPECIES else state.bees[piece - SPECIES]
        if left < 3:
            activate(out, SUPPLY, (min(piece, SPECIES), left, now.era))
    if state.springs < 3:
        activate(out, SUPPLY, (SPECIES + 1, state.springs, now.era))


@jit
def features(state: PlanetBeeState, rules: PlanetBeeRules, player: int, out: Features) -> None:
    chief, now = stepping.chief_rival(state, rules, player), _outlook(state, rules, player)
    _table(state, rules, now, player, chief, out)
    held = scratch(WORD_COUNT)
    for seat in range(rules.players):
        if seat != player:
            _count_holdings(state.domes[seat], held)
            _holdings(state, rules, now, seat, CHIEF_RIVAL if seat == chief else OTHER, held, out)
    _rival_prospects(state, rules, now, chief, out)
    _count_holdings(state.domes[player], held)
    dome_features(state, rules, now, player, held, out)
    _holdings(state, rules, now, player, VIEWER, held, out)
