"""The features of the viewer's own dome: its free spaces, its targets, and the tiles in hand."""

from typing import NamedTuple

from bee_envs.engine import (
    Array,
    Features,
    activate,
    each_bit,
    inline,
    jit,
    scratch,
    squash,
)
from bee_envs.games.planet_bee.actions import SPECIES
from bee_envs.games.planet_bee.dome import contact_spaces, free_spaces, shape_of, vacant
from bee_envs.games.planet_bee.feature_groups import (
    BEGINS,
    BREATH,
    BUD,
    BUD_YIELD,
    CHOSEN,
    CLASH,
    COUNTS,
    EMPTY_HOME,
    FOLLOWS,
    FRONT,
    GROVE,
    GROVE_EDGE,
    GROWS,
    HELD,
    HELD_HEXES,
    HOLES,
    HOME,
    HOME_SITE,
    ICONS,
    LINKS,
    NEXT_COLUMN,
    OFFER,
    OXYGEN_HELD,
    PATCH,
    PLANT_CARDS,
    PROMISE,
    SPACE,
    SPARE,
    SPARE_HOME,
    UNBOUGHT,
    WATER_HELD,
    Outlook,
    sort_of,
)
from bee_envs.games.planet_bee.rules import holds_tiles
from bee_envs.games.planet_bee.scoring import (
    dark_left,
    plants_in,
    under_animals,
)
from bee_envs.games.planet_bee.state import (
    ANIMAL_DECK,
    CELL,
    COLOURS,
    DECK_OF_PLANT,
    FLOWER,
    HABITAT,
    PUDDLE,
    ROTATION,
    SPRING,
    TREE,
    TURN,
    WORD_COUNT,
    Dome,
    PlanetBeeRules,
    PlanetBeeState,
)
from bee_envs.games.planet_bee.targets import Target, beside_largest, habitat_target, plant_target
from bee_envs.placement import (
    AXES,
    anchors_of,
    anchors_over,
    continued,
    count_cells,
    load_cells,
    neighbours,
    no_cells,
    store_cells,
)

_TARGET_WORDS = 2 * WORD_COUNT


class Survey(NamedTuple):
    """The viewer's targets, by word."""

    cells: Array  # two words each
    sizes: Array
    effects: Array


@jit
def _spaces(dome: Dome, rules: PlanetBeeRules, now: Outlook, out: Features) -> None:
    free, contact = free_spaces(dome, rules), contact_spaces(dome)
    spaces, links = count_cells(free), 0
    for axis in range(AXES):
        links += count_cells(continued(free, axis))
    activate(out, SPACE, (spaces >> 2, now.era))
    activate(out, LINKS, (spaces >> 3,), links / max(spaces, 1))
    activate(out, FRONT, (now.stage,), count_cells(free & contact) / 16)
    if free & ~neighbours(free):
        activate(out, HOLES, (now.stage,), count_cells(free & ~neighbours(free)) / 2)
    for is_oxygen in range(2):
        icons = free & (load_cells(rules.oxygen_icons) if is_oxygen else load_cells(rules.water_icons))
        activate(out, ICONS, (is_oxygen, False, now.stage), count_cells(icons) / 4)
        if icons & contact:
            activate(out, ICONS, (is_oxygen, True, now.stage), count_cells(icons & contact) / 2)


@inline
def _note(survey: Survey, word: int, target: Target, counts: bool) -> None:
    store_cells(survey.cells[2 * word :], target.cells)
    survey.sizes[word] = target.size
    survey.effects[word] = BEGINS if not target.cells else COUNTS if counts else GROWS


@inline
def _next_column(state: PlanetBeeState, rules: PlanetBeeRules, dome: Dome, colour: int) -> float:
    """What one more column of a plant's card would add, squashed."""
    deck = DECK_OF_PLANT[colour]
    card, column = rules.cards[state.objectives[deck]], dome.counts[deck]
    return 2 * squash(card.points[min(column + 1, card.last_column)] - card.points[column], 8)


@jit
def _plants_and_flowers(
    state: PlanetBeeState, rules: PlanetBeeRules, now: Outlook, dome: Dome, survey: Survey, out: Features
) -> None:
    free = free_spaces(dome, rules)
    near = neighbours(contact_spaces(dome) & free) | contact_spaces(dome)
    for colour in range(COLOURS):
        deck = DECK_OF_PLANT[colour]
        card, column = state.objectives[deck], int(dome.counts[deck])
        target = plant_target(rules, card, load_cells(dome.hexes[colour]), free, column)
        hexes, targets = rules.cards[card].outline.hexes, count_cells(target.cells & near)
        counts = target.size + 1 == hexes if hexes else target.size >= column
        _note(survey, colour, target, counts)
        activate(out, PATCH, (card, target.size, min(targets, 1 + (targets >> 1)), now.era))
        if target.spare:
            activate(out, SPARE, (card, target.spare - 1, now.era))
        if counts and targets:
            activate(
                out, NEXT_COLUMN, (hexes, now.stage, targets - 1), _next_column(state, rules, dome, colour)
            )

        buds = vacant(dome, FLOWER + colour) & neighbours(free)
        if buds and state.bees[colour]:
            beside = neighbours(buds) & free
            _note(survey, FLOWER + colour, Target(beside, 1, 0), True)
            activate(out, BUD, (now.stage, count_cells(beside) - 1, count_cells(buds) - 1))
            plants = plants_in(dome, colour)
            activate(out, BUD_YIELD, (now.bee_harvests, now.era, count_cells(beside) - 1), plants / 4)


@jit
def _homes_and_groves(
    state: PlanetBeeState,
    rules: PlanetBeeRules,
    now: Outlook,
    dome: Dome,
    survey: Survey,
    held: Array,
    out: Features,
) -> None:
    free, beside_animals = free_spaces(dome, rules), neighbours(under_animals(dome))
    card = state.objectives[ANIMAL_DECK] - PLANT_CARDS
    for species in range(SPECIES):
        word, outline = HABITAT + species, rules.animals[species].outline
        habitat = vacant(dome, word)
        if not habitat or state.animals[species] == 0:
            continue
        held[word], target = habitat_target(outline, habitat, free)
        _note(survey, word, target, target.size + 1 == outline.hexes)
        if target.cells:
            activate(out, HOME, (species, target.size - 1, count_cells(target.cells) - 1, now.stage))
            activate(out, SPARE_HOME, (species, target.size - 1, now.animal_harvests, target.spare))
        if target.cells or held[word]:
            site = habitat if held[word] else habitat & neighbours(target.cells)
            is_outer, is_close = bool(site & load_cells(rules.perimeter)), bool(site & beside_animals)
            activate(out, HOME_SITE, (card, species, is_outer, is_close, now.era))
    for word in range(TREE, SPRING):
        target = beside_largest(load_cells(dome.hexes[word]), free)
        _note(survey, word, target, True)
        if target.cells:
            activate(out, GROVE, (word - TREE, target.size - 1, now.stage))
            edge = count_cells(target.cells) - 1
            activate(out, GROVE_EDGE, (word - TREE, target.size - 1, edge, target.spare))


@jit
def _offers(
    state: PlanetBeeState, rules: PlanetBeeRules, now: Outlook, water: int, survey: Survey, out: Features
) -> None:
    """For each word with a target, how often it shows in the groups that the viewer can afford."""
    offered = scratch(WORD_COUNT)
    for place in range(rules.slots):
        if rules.slot_costs[place] <= water:
            for tile in state.row[place].tiles:
                for part in range(shape_of(rules, tile).hexes):
                    offered[rules.kinds[tile].words[part]] += 1
    for word in range(SPRING):
        if offered[word] and survey.effects[word] != BEGINS:
            counts = survey.effects[word] == COUNTS
            activate(out, OFFER, (sort_of(word), counts, offered[word] - 1, now.era))


@jit
def _clash(rules: PlanetBeeRules, now: Outlook, dome: Dome, tile: int, survey: Survey, out: Features) -> None:
    """How many hexes of a tile have targets, and how many of them must miss theirs."""
    kind, shape, aiming, targets = rules.kinds[tile], shape_of(rules, tile), 0, 0
    for part in range(shape.hexes):
        if survey.effects[kind.words[part]] != BEGINS:
            aiming |= 1 << part
            targets += 1
    most = 0
    for rotation in each_bit(kind.rotations):
        if most == targets:
            break
        footprint = shape.footprints[rotation]
        anchors = anchors_of(footprint, free_spaces(dome, rules), contact_spaces(dome))
        once = twice = thrice = no_cells()
        for part in each_bit(aiming):
            hits = anchors & anchors_over(footprint, part, load_cells(survey.cells[2 * kind.words[part] :]))
            once, twice, thrice = once | hits, twice | once & hits, thrice | twice & hits
        most = max(most, int(bool(once)) + int(bool(twice)) + int(bool(thrice)))
    activate(out, CLASH, (shape.hexes - 2, targets, targets - most, now.era))


@jit
def _hex_in_hand(
    state: PlanetBeeState,
    rules: PlanetBeeRules,
    now: Outlook,
    word: int,
    survey: Survey,
    held: Array,
    out: Features,
) -> None:
    """Add to `held` the most that the hex could bring, and note in `survey` what is left for the next one."""
    effect, size, promise = survey.effects[word], survey.sizes[word], 0.0
    survey.effects[word], survey.sizes[word] = FOLLOWS, size + 1
    if word < FLOWER:
        held[word] += 1
        promise = _next_column(state, rules, state.domes[state.player], word)
    elif word < HABITAT:
        promise = held[word - FLOWER] / 4
        if size and state.bees[word - FLOWER]:
            held[word] += 1
            survey.effects[word], survey.sizes[word] = BEGINS, 0
    elif word < TREE:
        promise = (now.animal_harvests + 1) / 2
        if size + 1 == rules.animals[word - HABITAT].outline.hexes:
            held[word] += state.animals[word - HABITAT] > 0
            effect, survey.effects[word], survey.sizes[word] = COUNTS, BEGINS, 0
    elif word == TREE:
        promise = size / 3
        held[OXYGEN_HELD] += rules.tree_income + rules.connected_tree_income * size
    elif word == PUDDLE:
        promise = size / 3
        held[WATER_HELD] += rules.puddle_income + rules.connected_puddle_income * size
    else:
        held[WATER_HELD] += rules.spring_income
    activate(out, HELD, (sort_of(word), effect, now.stage))
    if promise:
        activate(out, PROMISE, (sort_of(word), effect, now.era), promise)


@jit
def _hand(
    state: PlanetBeeState, rules: PlanetBeeRules, now: Outlook, survey: Survey, held: Array, out: Features
) -> None:
    dome, hexes = state.domes[state.player], 0
    for tile in state.hand:
        hexes += shape_of(rules, tile).hexes
        if shape_of(rules, tile).hexes > 1:
            _clash(rules, now, dome, tile, survey, out)
    for tile in state.hand:
        for part in range(shape_of(rules, tile).hexes):
            _hex_in_hand(state, rules, now, int(rules.kinds[tile].words[part]), survey, held, out)
    activate(out, HELD_HEXES, (hexes - 1, dark_left(dome, rules) - 1))
    if state.phase in (ROTATION, CELL):
        activate(out, CHOSEN, (shape_of(rules, state.hand[state.chosen]).hexes - 1, hexes - 1))


@jit
def _empty_homes(
    state: PlanetBeeState,
    rules: PlanetBeeRules,
    now: Outlook,
    is_buying: bool,
    survey: Survey,
    held: Array,
    out: Features,
) -> None:
    """Leaves in `held` the animals that could be bought in this turn, and the oxygen that is then left."""
    needed = 0
    for species in range(SPECIES):
        word, cost = HABITAT + species, rules.animals[species].cost
        homes, held[word] = min(held[word], state.animals[species]), 0
        while is_buying and homes and held[OXYGEN_HELD] >= cost:
            homes -= 1
            held[word] += 1
            held[OXYGEN_HELD] -= cost
        if held[word]:
            activate(out, UNBOUGHT, (species, holds_tiles(state), now.era), held[word])
        if homes:
            activate(out, EMPTY_HOME, (species, cost - held[OXYGEN_HELD], now.stage), homes)
        needed += cost * (homes + (survey.sizes[word] > 0))
    activate(out, BREATH, (held[OXYGEN_HELD] - needed + 8, now.animal_harvests))


@jit
def dome_features(
    state: PlanetBeeState, rules: PlanetBeeRules, now: Outlook, player: int, held: Array, out: Features
) -> None:
    """Also adds to the holdings, `held`, the most that the rest of the viewer's turn could bring."""
    dome = state.domes[player]
    survey = Survey(scratch(_TARGET_WORDS), scratch(WORD_COUNT), scratch(WORD_COUNT))
    _spaces(dome, rules, now, out)
    _plants_and_flowers(state, rules, now, dome, survey, out)
    _homes_and_groves(state, rules, now, dome, survey, held, out)
    _offers(state, rules, now, int(dome.water), survey, out)
    is_moving = state.player == player and state.phase != TURN
    if is_moving and holds_tiles(state):
        _hand(state, rules, now, survey, held, out)
    _empty_homes(state, rules, now, is_moving, survey, held, out)
