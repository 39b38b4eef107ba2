"""How to play Planet Bee, and what to do now."""

from bee_envs.engine import Scene, counted, listed, ordinal
from bee_envs.games.planet_bee import actions
from bee_envs.games.planet_bee.captions import last_round_cause
from bee_envs.games.planet_bee.components import PlanetBeeConfig, cards_of, species_of, track_length
from bee_envs.games.planet_bee.state import DECK_NAMES, DECK_SIZE, HABITAT, SCORE_SOURCES, WORDS

SUMMARY = "Buy hex tiles with water, and grow plants, bees and animals under your dome."

CARD_RULES = (
    "hexes in your largest wheat group",
    *["wheat groups of exactly the card's shape, turned but not mirrored"] * 2,
    "berries in your longest chain, in which only consecutive hexes touch",
    "berry groups of exactly the card's shape, turned but not mirrored",
    "berries in your longest unbroken straight line",
    "apple groups, lone apples included",
    "apple groups of exactly the card's shape, turned but not mirrored",
    "apples on the perimeter of the dome",
    "animals in your largest group of touching animals, of any species",
    "groups of touching animals, lone animals included",
    "animals with at least one hex on the perimeter",
)


def sources_in_play(config: PlanetBeeConfig) -> list[str]:
    box = config.components
    harvests = {*box.harvest_tiles, box.final_harvest}
    applies = {"bees": box.bees_per_colour > 0 and harvests != {"animals"}}
    for source, species in zip(SCORE_SOURCES[1:], species_of(config).values(), strict=False):
        applies[source] = species.supply > 0 and harvests != {"bees"}
    return [source for source in SCORE_SOURCES if applies.get(source, True)]


def _animal_rows(config: PlanetBeeConfig) -> str:
    return "\n".join(
        f"| {name.capitalize()} | {counted(len(kind.cells), f'{word} hex', f'{word} hexes')} | {kind.cost} | "
        f"{kind.points} | {kind.supply} |"
        for word, (name, kind) in zip(WORDS[HABITAT:], species_of(config).items(), strict=False)
    )


def _card_rows(config: PlanetBeeConfig) -> str:
    """The cards that this game can draw."""
    fixed = {(number - 1) // DECK_SIZE: number - 1 for number in config.options.objectives or ()}
    return "\n".join(
        f"| {index + 1} | {DECK_NAMES[index // DECK_SIZE]} | {CARD_RULES[index]} | "
        f"{', '.join(map(str, card.points))} |"
        for index, card in enumerate(cards_of(config))
        if fixed.get(index // DECK_SIZE, index) == index
    )


def rules_text(config: PlanetBeeConfig) -> str:
    box, income = config.components, config.components.income
    return f"""
### The aim

Fill your dome with hex tiles, so that it holds bees and animals at each harvest and meets four objectives at
the end. You start with {box.starting_water} water. The rules are the printed ones, but the dome, the tiles
and their costs are stand-ins unless a component file corrects them.

### Your turn

1. Buy a group of tiles from the row, or take one of the {counted(box.springs, "free spring")}. From the
   left, the groups cost {listed(box.slot_costs)} water. You may take only what you can lay, and you pass if
   there is nothing.
2. Lay all that you took. Your first tile covers the centre, and each later one touches an earlier one.
3. Buy any animals that you want, with oxygen, and put each on free hexes of its habitat in its own shape.

In your dome, hexes of one kind that are joined by their edges also count as a group.

| You lay | You gain |
|---|---|
| A tree | {income.tree} oxygen, and {income.connected_tree} more for each other tree in its group |
| A puddle | {income.puddle} water, and {income.connected_puddle} more for each other puddle in its group |
| A spring | {income.spring} water; it joins no group of puddles |
| A tile over a water icon | {income.water_icon} water |
| A tile over an oxygen icon | {income.oxygen_icon} oxygen |
| A flower beside a free one of its colour | A bee on both, of {box.bees_per_colour} in each colour |

| Animal | Habitat | Oxygen | Points a harvest | In the box |
|---|---|---|---|---|
{_animal_rows(config)}

### Harvests

The water that players spend goes on the Water track, which has {counted(track_length(config), "space")}. Each
time that it fills, the round ends with a harvest of bees, of animals or of both, as the top Harvest tile
shows.

Each bee scores 1 point for every hex of its plant in your dome: wheat for a yellow bee, apples for a red bee,
and berries for a purple bee. Each animal scores as in the table.

### The end

The game ends with the round in which the track fills for the {ordinal(len(box.harvest_tiles) + 1)} time,
someone covers every dark space, or everyone passes. That round always has a harvest. Then the four objective
cards in play, one from each deck, are scored. The most points win, and then the most water plus oxygen. A
remaining tie is shared.

| Card | Deck | It counts | Points for 0, 1, 2 and so on; the last repeats |
|---|---|---|---|
{_card_rows(config)}
"""


PROMPTS = {
    "piece": "Choose the tile to lay next. An order that would leave another tile no room is not offered.",
    "rotation": "Choose which way round it lies. Only the ways that fit are offered.",
    "partner": "Choose the flower that pairs with the outlined one. A bee settles on the two.",
    "animal": "Buy an animal, or end the turn. An animal needs its oxygen, and free habitat in its shape.",
}


def _task(scene: Scene) -> str:
    view = scene.view
    if actions.PASS in scene.legal:
        return "There is nothing that you can both pay for and lay, so pass."
    if view["phase"] == "turn":
        water = view["domes"][scene.viewer]["water"]
        spring = ", or take a free spring" if actions.TAKE_SPRING in scene.legal else ""
        is_limited = any(actions.TAKE_GROUP + place not in scene.legal for place in range(len(view["row"])))
        limit = " The others cost too much, or do not fit in your dome." if is_limited else ""
        return f"Buy an outlined group with your {water} water{spring}.{limit}"
    if view["phase"] == "cell" and view["animal"]:
        return f"Choose where the {view['animal']} goes."
    if view["phase"] == "cell":
        rule = "touch your other tiles" if view["domes"][scene.viewer]["hexes"] else "cover the centre"
        return (
            f"Choose where the tile's marked hex goes. The tile must {rule}, and leave room for any others "
            "in hand."
        )
    return PROMPTS[view["phase"]]


def prompt(scene: Scene) -> str:
    return ("This is your last turn. " if last_round_cause(scene) else "") + _task(scene)
