"""Planet Bee's objective cards, animals and Ecosystem tiles, as the balance lab counts and forces them."""

import functools
from collections.abc import Iterator

from bee_envs.engine import PieceSet, Step, Use
from bee_envs.games.planet_bee.actions import BUY, SPECIES, SPECIES_NAMES, TAKE_GROUP
from bee_envs.games.planet_bee.captions import CARD_TITLES
from bee_envs.games.planet_bee.components import PlanetBeeConfig, kind_numbers
from bee_envs.games.planet_bee.state import (
    ANIMAL,
    ANIMAL_POINTS,
    DECK_NAMES,
    DECK_SIZE,
    NOTHING,
    OBJECTIVE_POINTS,
    SPRING_TILE,
    TURN,
    PlanetBeeRules,
    PlanetBeeState,
)


def _card_name(card: int) -> str:
    return f"card {card + 1}, {CARD_TITLES[card].lower().replace('this shape', 'its shape')}"


def _count_cards(deck: int, step: Step, rules: PlanetBeeRules) -> Iterator[Use]:
    if step.after.is_over:
        for points in step.after.points[: rules.players, OBJECTIVE_POINTS + deck].tolist():
            yield Use(step.after.objectives[deck] % DECK_SIZE, offered=1, taken=points > 0, points=points)


def _force_card(deck: int, state: PlanetBeeState, rules: PlanetBeeRules, card: int, seat: int) -> bool:
    state.objectives[deck] = deck * DECK_SIZE + card
    return True


def _count_animals(step: Step, rules: PlanetBeeRules) -> Iterator[Use]:
    before, after = step.before, step.after
    if before.phase == ANIMAL:
        for species in range(SPECIES):
            yield Use(species, step.legal[BUY + species], taken=step.action == BUY + species)
    if after.is_over:
        for species in range(SPECIES):
            yield Use(species, points=after.points[:, ANIMAL_POINTS + species].sum())


def _remove_species(state: PlanetBeeState, rules: PlanetBeeRules, species: int, seat: int) -> bool:
    state.animals[species] = 0
    return True


def _count_tiles(step: Step, rules: PlanetBeeRules) -> Iterator[Use]:
    for place in range(rules.slots if step.before.phase == TURN else 0):
        for kind in step.before.row[place].tiles.tolist():
            if kind != NOTHING and step.legal[TAKE_GROUP + place]:
                yield Use(kind - 1, offered=1, taken=step.action == TAKE_GROUP + place)


def piece_sets(config: PlanetBeeConfig) -> Iterator[PieceSet]:
    fixed_decks = [(number - 1) // DECK_SIZE for number in config.options.objectives or ()]
    for deck, name in enumerate(DECK_NAMES):
        if deck not in fixed_decks:
            yield PieceSet(
                name=f"{name} objectives",
                pieces=[_card_name(deck * DECK_SIZE + card) for card in range(DECK_SIZE)],
                note="A card is offered to each player of a game that has it, and taken if it pays more than "
                "0. Its yield is its points for such a player. It is forced by making it its deck's card.",
                count=functools.partial(_count_cards, deck),
                is_dealt=True,
                force=functools.partial(_force_card, deck),
            )
    yield PieceSet(
        name="animals",
        pieces=SPECIES_NAMES,
        note="An animal is offered at each choice at which it could be bought. Its yield is what one earns "
        "in all the harvests. It is forced out by emptying its supply.",
        count=_count_animals,
        force=_remove_species,
        is_forced_out=True,
    )
    tiles = [tile for tile, kind in kind_numbers(config).items() if kind != SPRING_TILE]
    yield PieceSet(
        name="ecosystem tiles",
        pieces=[f"{shape}: {words}" for shape, words in tiles],
        note="A tile is offered at each turn in which its group could be taken. Tiles come in groups and "
        "score only together, so one has no yield and is not forced.",
        count=_count_tiles,
        pays=False,
    )


def name_drawn(config: PlanetBeeConfig, draw: str, item: str) -> str:
    return _card_name(int(item.removeprefix("card ")) - 1) if draw.endswith("objective") else item
