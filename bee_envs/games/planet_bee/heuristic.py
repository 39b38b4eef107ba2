"""The estimate of a Planet Bee position: points so far, and what each dome should still bring.

While it values a dome, it notes for each word what one more hex would add: so much anywhere, and a bonus on
certain *targets*, such as the spaces beside an unpaired flower. Tiles in hand are valued from the notes.
"""

import numpy as np

from bee_envs.engine import Array, bit, has_bit, inline, jit, scratch, standing
from bee_envs.games.planet_bee.actions import MAX_HAND, SPECIES
from bee_envs.games.planet_bee.dome import contact_spaces, free_spaces, shape_of, vacant
from bee_envs.games.planet_bee.outlook import WAIT, Outlook, look_ahead
from bee_envs.games.planet_bee.rules import holds_tiles
from bee_envs.games.planet_bee.scoring import animals_in, bees_in, objective_points, plants_in
from bee_envs.games.planet_bee.state import (
    ANIMAL_DECK,
    APPLE_GROUPS,
    APPLE_PERIMETER,
    CELL,
    COLOURS,
    DECK_OF_PLANT,
    DECKS,
    FLOWER,
    HABITAT,
    PLANT,
    PUDDLE,
    SPRING,
    TREE,
    TURN,
    WORD_COUNT,
    Card,
    Dome,
    PlanetBeeRules,
    PlanetBeeState,
)
from bee_envs.placement import (
    Cells,
    Polyhex,
    anchors_of,
    anchors_over,
    completions,
    connected_group,
    count_cells,
    first_fit,
    first_group,
    load_cells,
    neighbours,
    no_cells,
    store_cells,
)

# The weights were tuned by matches between `greedy` players that differed in them.
#: The plants and bees of one colour that a round adds, and the share of a bee that an unpaired flower is.
PLANT_RATE = 0.4
BEE_RATE = 0.22
LONE_FLOWER = 0.7
#: What a habitat is worth, in later animals: whole, one hex short, and for being begun.
WHOLE_HABITAT = 1.25
SHORT_HABITAT = 0.55
BEGUN_HABITAT = 0.27
#: A useful oxygen token for each later animal harvest, and the tokens that a round will find a use for.
OXYGEN = 0.85
OXYGEN_DEMAND = 0.9
#: The share of that worth which a token beyond the demand has.
SPARE_OXYGEN = 0.3
#: The most that any amount of water is worth, and the amount that is worth half of it.
WATER = 19.0
WATER_HALF = 5.5
#: The trees or puddles that a round adds to a group.
GROUP_RATE = 0.11
#: The columns that a round adds on a plant card, on an animal card and on a shape card; and a begun shape.
PLANT_PROGRESS = 0.2
ANIMAL_PROGRESS = 0.17
SHAPE_PROGRESS = 0.03
BEGUN_SHAPE = 1.0
#: A space that only a single hex can fill.
HOLE = 0.9
#: The share of its bonuses that a tile in hand will earn, and what else each of its hexes is worth.
BONUS_SHARE = 0.6
HELD_HEX = 0.2
#: Having a turn still to play in this round.
TEMPO = 7.0

_NOTES = 2 * WORD_COUNT


@inline
def note(gains: Array, targets: Array, word: int, gain: float, bonus: float, cells: Cells) -> None:
    gains[2 * word] += gain
    gains[2 * word + 1] = bonus
    store_cells(targets[2 * word :], cells)


@inline
def patience(outlook: Outlook) -> float:
    """The chance that a missing hex comes before the end."""
    return outlook.rounds / (outlook.rounds + WAIT)


@inline
def bee_prospects(
    state: PlanetBeeState, dome: Dome, free: Cells, outlook: Outlook, gains: Array, targets: Array
) -> float:
    value = 0.0
    for colour in range(COLOURS):
        bees, plants = bees_in(dome, colour), plants_in(dome, colour)
        beside = neighbours(vacant(dome, FLOWER + colour)) & free
        lone = LONE_FLOWER * (state.bees[colour] > 0)
        pending = lone * min(count_cells(beside), 3) / 3 * outlook.later_bee_harvests
        a_plant = outlook.bee_harvests * bees + pending + BEE_RATE * outlook.bee_rounds
        grown = plants + PLANT_RATE * outlook.bee_rounds / max(outlook.bee_harvests, 1.0)
        value += (outlook.bee_harvests * bees + pending) * grown + BEE_RATE * outlook.bee_rounds * plants
        note(gains, targets, PLANT + colour, a_plant, 0.0, no_cells())
        unpaired = (lone * outlook.later_bee_harvests - pending) * grown
        paired = (outlook.bee_harvests * (state.bees[colour] > 0) - pending) * grown
        note(gains, targets, FLOWER + colour, unpaired, paired - unpaired, beside)
    return value


@inline
def points_at(card: Card, column: float) -> float:
    """A card's points, read between its columns."""
    if column >= card.last_column:
        return float(card.points[card.last_column])
    below = int(column)
    return card.points[below] + (column - below) * (card.points[below + 1] - card.points[below])


@jit
def begun_shapes(shape: Polyhex, plants: Cells, free: Cells) -> tuple[float, Cells]:
    """How many copies of the shape the unfinished groups amount to, and where a hex would help one."""
    begun, helpful, left = 0.0, no_cells(), plants
    while left:
        group = first_group(left)
        left &= ~group
        size, room = count_cells(group), free & ~neighbours(plants & ~group)
        if size < shape.hexes:
            cells = (
                completions(shape, group, room) if size > 1 else first_fit(shape, group | room, group) & room
            )
            if cells:
                begun += (size / shape.hexes) ** 2 + 0.25 * size / shape.hexes
                helpful |= cells if size > 1 else neighbours(group) & room
    return begun, helpful


@inline
def objective_prospects(
    state: PlanetBeeState,
    rules: PlanetBeeRules,
    dome: Dome,
    free: Cells,
    outlook: Outlook,
    gains: Array,
    targets: Array,
) -> float:
    """Of the three plant cards."""
    value = 0.0
    for colour in range(COLOURS):
        deck, plants = DECK_OF_PLANT[colour], load_cells(dome.hexes[PLANT + colour])
        number, beside = state.objectives[deck], neighbours(plants) & free
        card, growth, step = rules.cards[number], PLANT_PROGRESS * outlook.rounds, 1.0
        if card.outline.hexes:
            begun, helpful = begun_shapes(card.outline, plants, free)
            growth = SHAPE_PROGRESS * outlook.rounds + BEGUN_SHAPE * patience(outlook) * min(begun, 1.3)
            step = 0.5 if helpful else 0.2 * patience(outlook)
            helpful = helpful if helpful else free & ~beside
        elif number == APPLE_GROUPS:
            helpful = free & ~beside
        elif number == APPLE_PERIMETER:
            helpful = free & load_cells(rules.perimeter)
        else:
            helpful = beside if plants else free
            growth *= min(count_cells(helpful), 6) / 6
        points = points_at(card, dome.counts[deck] + growth)
        value += points
        bonus = points_at(card, dome.counts[deck] + growth + step) - points
        note(gains, targets, PLANT + colour, 0.0, bonus, helpful)
    return value


@inline
def whole_habitats(shape: Polyhex, habitat: Cells) -> tuple[int, Cells]:
    """How many animals a first try finds room for, and the hexes that are left over."""
    count = 0
    while count_cells(habitat) >= shape.hexes:
        cells = first_fit(shape, habitat, habitat)
        if not cells:
            break
        count, habitat = count + 1, habitat & ~cells
    return count, habitat


@inline
def begun_habitats(
    shape: Polyhex,
    word: int,
    hexes: Cells,
    free: Cells,
    later: float,
    whole: float,
    gains: Array,
    targets: Array,
) -> float:
    """The animals, each worth `later`, that spare `hexes` amount to. A completed habitat is worth `whole`."""
    hexes &= neighbours(free)
    gaps = completions(shape, hexes, free) if count_cells(hexes) + 1 >= shape.hexes else no_cells()
    gain = BEGUN_HABITAT * later / shape.hexes
    if gaps:
        counted = (SHORT_HABITAT * later + gain * (shape.hexes - 1)) * (shape.hexes > 1)
        note(gains, targets, word, gain, max(whole - counted - gain, 0.0), gaps)
    else:
        note(gains, targets, word, gain, SHORT_HABITAT * later, neighbours(hexes))
    begun = SHORT_HABITAT * bool(gaps) + BEGUN_HABITAT * min(count_cells(hexes) / shape.hexes, 1.0)
    return begun if shape.hexes > 1 else 0.0


@inline
def animal_prospects(
    state: PlanetBeeState,
    rules: PlanetBeeRules,
    seat: int,
    free: Cells,
    outlook: Outlook,
    gains: Array,
    targets: Array,
) -> float:
    """Of animals, habitats and oxygen. The mover is taken to buy every animal that they can."""
    dome, card = state.domes[seat], rules.cards[state.objectives[ANIMAL_DECK]]
    is_buying = seat == state.player and state.phase != TURN
    column = dome.counts[ANIMAL_DECK] + ANIMAL_PROGRESS * outlook.rounds
    value, price = points_at(card, column), OXYGEN * outlook.later_animal_harvests
    a_column = max(points_at(card, column + 1) - value, 0.0)
    oxygen, demand = dome.oxygen, OXYGEN_DEMAND * outlook.rounds
    for species in range(SPECIES):
        animal, word = rules.animals[species], HABITAT + species
        now = animal.points * outlook.animal_harvests
        value += animals_in(dome, species) * now
        if state.animals[species] == 0:
            continue
        ready, spare = whole_habitats(animal.outline, vacant(dome, word))
        while is_buying and ready and oxygen >= animal.cost:
            value, oxygen, ready = value + now + a_column, oxygen - animal.cost, ready - 1
        later = max(animal.points * outlook.later_animal_harvests - animal.cost * price, 0.0)
        whole = now + 0.5 * a_column - animal.cost * price if oxygen >= animal.cost else WHOLE_HABITAT * later
        waiting = WHOLE_HABITAT * ready + begun_habitats(
            animal.outline, word, spare, free, later, whole, gains, targets
        )
        value, demand = value + waiting * later, demand + waiting * animal.cost
    trees, coming = open_groups(dome, TREE, free), price * GROUP_RATE * outlook.rounds
    a_token = price * (1.0 if oxygen < demand else SPARE_OXYGEN)
    more = a_token * rules.connected_tree_income * count_cells(trees)
    note(gains, targets, TREE, a_token * rules.tree_income + coming, more, neighbours(trees))
    useful = min(oxygen, demand)
    return (
        value
        + price * (useful + SPARE_OXYGEN * min(oxygen - useful, 3.0))
        + coming * min(count_cells(trees), 4)
    )


@inline
def open_groups(dome: Dome, word: int, free: Cells) -> Cells:
    """The trees or puddles whose group can still grow."""
    cells = load_cells(dome.hexes[word])
    return connected_group(cells, cells & neighbours(free))


@inline
def water_prospects(
    rules: PlanetBeeRules, dome: Dome, free: Cells, outlook: Outlook, gains: Array, targets: Array
) -> float:
    puddles, most = open_groups(dome, PUDDLE, free), WATER * patience(outlook)
    coming = 0.5 * GROUP_RATE * outlook.rounds
    water = dome.water + coming * count_cells(puddles)
    left = WATER_HALF / (water + WATER_HALF)
    a_token = most * left / (water + 2 + WATER_HALF)
    more = a_token * rules.connected_puddle_income * count_cells(puddles)
    note(gains, targets, PUDDLE, a_token * (rules.puddle_income + coming), more, neighbours(puddles))
    note(gains, targets, SPRING, a_token * rules.spring_income + 1, 0.0, no_cells())
    return most * (1 - left)


@inline
def hand_promise(
    state: PlanetBeeState, rules: PlanetBeeRules, free: Cells, gains: Array, targets: Array
) -> float:
    """Once a tile has its rotation, it is promised only bonuses that one anchor earns together."""
    contact = contact_spaces(state.domes[state.player])
    promise, spent, primed = 0.0, 0, 0
    for entry in range(MAX_HAND):
        tile = state.hand[entry]
        footprint = shape_of(rules, tile).footprints[state.rotation]
        is_turned = state.phase == CELL and entry == state.chosen
        anchors = anchors_of(footprint, free, contact) if is_turned else no_cells()
        for part in range(footprint.hexes):
            word = rules.kinds[tile].words[part]
            cells, bonus = load_cells(targets[2 * word :]) & free, gains[2 * word + 1]
            promise += gains[2 * word] + HELD_HEX
            if is_turned and not has_bit(primed, word):
                cells = anchors & anchors_over(footprint, part, cells)
                anchors = cells if cells else anchors
            if has_bit(primed, word) or (bool(cells) and not has_bit(spent, word)):
                promise += BONUS_SHARE * bonus
                spent |= bit(word) * (FLOWER <= word < TREE)
                primed &= ~bit(word)
            else:
                primed |= bit(word)
    return promise


@jit
def prospects(state: PlanetBeeState, rules: PlanetBeeRules, seat: int, outlook: Outlook) -> float:
    """The seat's likely final score, less what all seats can expect from tiles not yet taken."""
    dome, gains, targets = state.domes[seat], scratch(_NOTES, np.float64), scratch(_NOTES)
    free = free_spaces(dome, rules)
    value = standing(state, rules, seat) + TEMPO * is_waiting(state, seat)
    value += bee_prospects(state, dome, free, outlook, gains, targets)
    value += objective_prospects(state, rules, dome, free, outlook, gains, targets)
    value += animal_prospects(state, rules, seat, free, outlook, gains, targets)
    value += water_prospects(rules, dome, free, outlook, gains, targets)
    value -= HOLE * patience(outlook) * count_cells(free & ~neighbours(free))
    if seat == state.player and holds_tiles(state):
        value += hand_promise(state, rules, free, gains, targets)
    return value


@inline
def is_waiting(state: PlanetBeeState, seat: int) -> bool:
    return seat > state.player or (seat == state.player and state.phase == TURN and not state.chance_pending)


@inline
def sure_points(state: PlanetBeeState, rules: PlanetBeeRules, seat: int, outlook: Outlook) -> float:
    """What the seat would finish with if it laid nothing more."""
    dome, value = state.domes[seat], standing(state, rules, seat)
    for colour in range(COLOURS):
        value += outlook.bee_harvests * bees_in(dome, colour) * plants_in(dome, colour)
    for species in range(SPECIES):
        value += outlook.animal_harvests * animals_in(dome, species) * rules.animals[species].points
    for deck in range(DECKS):
        value += objective_points(state, rules, dome, deck)
    return value


@inline
def strongest_rival(state: PlanetBeeState, rules: PlanetBeeRules, player: int, outlook: Outlook) -> int:
    if rules.players == 2:
        return 1 - player
    rival, most = 0, -np.inf
    for seat in range(rules.players):
        value = (
            -np.inf
            if seat == player
            else sure_points(state, rules, seat, outlook) + TEMPO * is_waiting(state, seat)
        )
        if value > most:
            rival, most = seat, value
    return rival


@jit
def estimate(state: PlanetBeeState, rules: PlanetBeeRules, player: int) -> float:
    outlook = look_ahead(state, rules)
    rival = strongest_rival(state, rules, player, outlook)
    return prospects(state, rules, player, outlook) - prospects(state, rules, rival, outlook)
