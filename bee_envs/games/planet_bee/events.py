"""What happens in Planet Bee, in a player's words."""

from collections.abc import Iterable

from bee_envs.engine import Array, Call, Narrator, Story, Watch, award, counted, leaders, listed, seat_name
from bee_envs.games.planet_bee import actions, dome, market, rules, scoring
from bee_envs.games.planet_bee.actions import SPECIES_NAMES
from bee_envs.games.planet_bee.captions import harvest_name
from bee_envs.games.planet_bee.state import (
    ANIMAL,
    ANIMAL_DECK,
    ANIMAL_POINTS,
    BEE_POINTS,
    DECK_NAMES,
    DOME_FILLED,
    FLOWER,
    HABITAT,
    HARVEST_NAMES,
    NO_ENDING,
    NOTHING,
    OBJECTIVE_POINTS,
    PLANT,
    PLANT_OF_DECK,
    ROTATION,
    SCORE_SOURCES,
    SPRING_TILE,
    TRACK_FILLED,
    WORDS,
    Dome,
    PlanetBeeRules,
    PlanetBeeState,
    Slot,
)
from bee_envs.placement import Cell, Cells, coordinates_of, each_cell, load_cells

NARRATOR = Narrator(round_of=lambda state, settings: (state.turn - state.is_over) // settings.players + 1)

#: What each objective card counts, as the singular and the plural of a noun, and the words that follow it.
CARD_COUNTS = (
    ("hex", "hexes", "in the largest wheat group"),
    *[("wheat group", "wheat groups", "of the card's shape")] * 2,
    ("hex", "hexes", "in the longest berry chain"),
    ("berry group", "berry groups", "of the card's shape"),
    ("hex", "hexes", "in the longest berry line"),
    ("group", "groups", "of apples"),
    ("apple group", "apple groups", "of the card's shape"),
    ("apple", "apples", "on the perimeter"),
    ("animal", "animals", "in the largest animal group"),
    ("group", "groups", "of animals"),
    ("animal", "animals", "on the perimeter"),
)


def hex_place(seat: int, cell: Cell) -> str:
    return f"hex-{seat}-{cell[0]},{cell[1]}"


def _hexes(seat: int, cells: Cells) -> list[str]:
    return [hex_place(seat, coordinates_of(cell)) for cell in each_cell(cells)]


def _at(cells: Iterable[int]) -> str:
    return listed("({},{})".format(*coordinates_of(cell)) for cell in cells)


def _tile(story: Story, tile: int) -> str:
    if tile == SPRING_TILE:
        return "the spring"
    words = story.rules.kinds[tile].words[: dome.shape_of(story.rules, tile).footprints[0].hexes]
    names = (f"{WORDS[word]} flower" if FLOWER <= word < HABITAT else WORDS[word] for word in words)
    return f"the {'/'.join(names)} tile"


def _tiles(story: Story, tiles: Array) -> str:
    return listed(_tile(story, tile) for tile in tiles if tile != NOTHING)


def _tell_mover(story: Story, kind: str, deed: str, places: Iterable[str] = ()) -> None:
    story.tell(kind, f"{seat_name(story.state.player)} {deed}.", places)


@NARRATOR.watch(rules.decide)
def _decide(story: Story, state: PlanetBeeState, _: PlanetBeeRules, action: int) -> None:
    if action == actions.PASS:
        _tell_mover(story, "pass", "can take no tiles, and passes")
    elif action == actions.TAKE_SPRING:
        _tell_mover(story, "take", "takes a spring, for free")
    elif action == actions.END_TURN:
        _tell_mover(story, "end_turn", "ends the turn")
    elif state.phase == ANIMAL:
        _tell_mover(story, "choose", f"chooses to buy a {SPECIES_NAMES[action - actions.BUY]}")
    elif state.phase == ROTATION:
        _tell_mover(story, "rotate", f"turns it to rotation {action - actions.ROTATE}")


@NARRATOR.watch(rules.choose_piece)
def _choose_piece(story: Story, state: PlanetBeeState, _: PlanetBeeRules, entry: int) -> None:
    _tell_mover(story, "choose", f"picks up {_tile(story, state.hand[entry])}")


@NARRATOR.watch(market.take_group)
def _take_group(story: Story, state: PlanetBeeState, settings: PlanetBeeRules, place: int) -> Watch:
    cost, due = settings.slot_costs[place], state.harvests_due
    price = f"{cost} water" if cost else "free"
    _tell_mover(
        story, "take", f"takes group {place + 1} for {price}: {_tiles(story, state.row[place].tiles)}"
    )
    yield
    if state.harvests_due > due:
        is_last = scoring.coming_ending(state, settings) == TRACK_FILLED
        follows = "this is the last round" if is_last else "this round will end with a harvest"
        story.tell("track", f"The Water track fills, so {follows}.", ["track"])


@NARRATOR.watch(market.refill)
def _refill(story: Story, state: PlanetBeeState, _: PlanetBeeRules, slot: Slot) -> Watch:
    yield
    tiles = _tiles(story, slot.tiles)
    story.tell("refill", f"The row slides left, and its last group is now {tiles or 'empty'}.")


@NARRATOR.watch(dome.lay_tile)
def _lay_tile(story: Story, state: PlanetBeeState, settings: PlanetBeeRules, tile: int, *_: int) -> Watch:
    own = state.domes[state.player]
    water, oxygen, dark = own.water, own.oxygen, scoring.dark_left(own, settings)
    call = yield
    cells = [put.args[1] for put in call.calls(dome.put_hex)]
    gains = {"water": own.water - water, "oxygen": own.oxygen - oxygen}
    income = listed(f"{count} {token}" for token, count in gains.items() if count)
    deed = f"lays {_tile(story, tile)} on {_at(cells)}" + (f", and gains {income}" if income else "")
    _tell_mover(story, "lay", deed, (hex_place(state.player, coordinates_of(cell)) for cell in cells))
    if dark and not scoring.dark_left(own, settings):
        _tell_mover(story, "last_round", "has covered every dark space, so this is the last round")


@NARRATOR.watch(dome.place_bee)
def _place_bee(story: Story, state: PlanetBeeState, own: Dome, flower: int, partner: int) -> None:
    colour = WORDS[dome.word_on(own, flower)]
    places = (hex_place(state.player, coordinates_of(cell)) for cell in (flower, partner))
    _tell_mover(story, "bee", f"gains a bee on the {colour} flowers at {_at((flower, partner))}", places)


@NARRATOR.watch(dome.place_animal)
def _place_animal(
    story: Story, state: PlanetBeeState, settings: PlanetBeeRules, own: Dome, species: int, cells: Cells
) -> None:
    deed = (
        f"pays {settings.animals[species].cost} oxygen for a {SPECIES_NAMES[species]} on "
        f"{_at(each_cell(cells))}"
    )
    _tell_mover(story, "animal", deed, _hexes(state.player, cells))


def _why_it_ends(story: Story, ending: int) -> str:
    if ending == TRACK_FILLED:
        return "the Water track has filled with no Harvest tile left"
    if ending == DOME_FILLED:
        domes = story.state.domes[: story.config.players]
        full = [seat_name(seat) for seat, own in enumerate(domes) if not scoring.dark_left(own, story.rules)]
        return f"{listed(full)} covered every dark space"
    return "every player had to pass"


@NARRATOR.watch(scoring.end_round)
def _end_round(story: Story, state: PlanetBeeState, settings: PlanetBeeRules) -> None:
    ending = scoring.coming_ending(state, settings)
    if ending != NO_ENDING:
        story.tell("ending", f"That was the last round, since {_why_it_ends(story, ending)}.")


def _tell_harvest(story: Story, seat: int, awards: list[Call]) -> None:
    """One seat's awards: for each colour of bee and then for each species, as far as they are harvested."""
    own, lines = story.state.domes[seat], []
    for index, awarded in enumerate(awards):
        source, points = awarded.args[2:]
        if source == BEE_POINTS:
            count, word, name = scoring.bees_in(own, index), FLOWER + index, f"{WORDS[FLOWER + index]} bees"
            plants = counted(scoring.plants_in(own, index), "hex", "hexes")
            reason = f"{counted(count, name[:-1])} times {plants} of {WORDS[PLANT + index]}"
            cells = load_cells(own.hexes[PLANT + index]) | load_cells(own.hexes[word]) & load_cells(
                own.topped
            )
        else:
            species = source - ANIMAL_POINTS
            count, word, name = scoring.animals_in(own, species), HABITAT + species, SCORE_SOURCES[source]
            reason = (
                f"{counted(count, SPECIES_NAMES[species], name)}, at {story.rules.animals[species].points} "
                "each"
            )
            cells = load_cells(own.hexes[word]) & load_cells(own.topped)
        if count:
            story.score(seat, source, points, reason, _hexes(seat, cells))
            lines.append(f"{name.split()[0]} {points:+}")
    if not lines:
        story.tell("no_harvest", f"{seat_name(seat)} has nothing that scores in this harvest.")
    for line, text in enumerate(lines):
        story.label(f"seat-{seat}-{line}", text)


@NARRATOR.watch(scoring.hold_harvest)
def _hold_harvest(story: Story, state: PlanetBeeState, settings: PlanetBeeRules) -> Watch:
    kind = harvest_name(HARVEST_NAMES[scoring.visible_harvest(state, settings)])
    how = " Each bee scores 1 point for every hex of its plant." if "bees" in kind else ""
    story.stop(f"Harvest of {kind}", f"The round ends with a harvest of {kind}.{how}")
    call = yield
    for seat in range(settings.players):
        _tell_harvest(story, seat, [awarded for awarded in call.calls(award) if awarded.args[1] == seat])


@NARRATOR.watch(scoring.score_the_end)
def _score_the_end(story: Story, state: PlanetBeeState, settings: PlanetBeeRules, ending: int) -> Watch:
    story.stop(
        "Final scoring",
        f"The game ends because {_why_it_ends(story, ending)}. Each objective card is scored.",
    )
    call = yield
    with story.ahead_of(call):
        for _, seat, source, points in (awarded.args for awarded in call.calls(award)):
            own, deck = state.domes[seat], source - OBJECTIVE_POINTS
            card, count = state.objectives[deck], own.counts[deck]
            noun, plural, where = CARD_COUNTS[card]
            at_least = "at least " if count and count == settings.cards[card].last_column else ""
            reason = f"{at_least}{counted(count, noun, plural)} {where}"
            cells = (
                scoring.under_animals(own)
                if deck == ANIMAL_DECK
                else load_cells(own.hexes[PLANT_OF_DECK[deck]])
            )
            story.score(seat, source, points, reason, [f"objective-{deck}", *_hexes(seat, cells)])
            story.label(f"seat-{seat}-{deck}", f"{DECK_NAMES[deck]} {points:+}")


@NARRATOR.watch(leaders)
def _break_tie(story: Story, state: PlanetBeeState, _: PlanetBeeRules, tokens: Array) -> None:
    story.tie_break("the most water plus oxygen", tokens)
