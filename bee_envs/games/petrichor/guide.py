"""How to play Petrichor, and what to do now."""

from bee_envs.engine import Scene, counted, listed, seat_name
from bee_envs.games.petrichor import actions
from bee_envs.games.petrichor.actions import MAX_SEATS, WEATHER_NAMES
from bee_envs.games.petrichor.captions import slashed
from bee_envs.games.petrichor.components import CropBox, PetrichorConfig, honey_bonus, layout_of
from bee_envs.games.petrichor.state import HONEY_CROPS, SCORE_SOURCES

SUMMARY = "Steer clouds over a field, rain on the crops that pay you best, and vote on the weather."


def sources_in_play(config: PetrichorConfig) -> list[str]:
    box = config.components
    applies = {
        "honey_crops": layout_of(config).honey_tiles > 0,
        "wheat": any(crop.copies and any(crop.tokens) for crop in box.crops.values()),
    }
    return [source for source in SCORE_SOURCES if applies.get(source, True)]


def _crop_row(name: str, crop: CropBox) -> str:
    needs = [counted(crop.drops, "drop")]
    needs += [f"{crop.pollen} germinated pollen"] if crop.pollen else []
    needs += [f"{crop.weather.capitalize()} weather"] if crop.weather else []
    pays = [slashed(crop.points)] if crop.points else []
    pays += [f"{crop.points_per_drop} for each own drop"] if crop.points_per_drop else []
    pays += (
        [f"{slashed(crop.points_per_pollen)} for each germinated pollen"] if crop.points_per_pollen else []
    )
    pays += [f"{crop.lone_points} instead to a player who is alone"] if crop.lone_points is not None else []
    pays += (
        [f"also {slashed(crop.tokens + [0] * (len(crop.points) - len(crop.tokens)))} wheat"]
        if any(crop.tokens)
        else []
    )
    pays += [f"also {slashed(crop.honey)} honey"] if any(crop.honey) else []
    pays += [f"while sprouting, {crop.sprouting_points} each instead"] if crop.weather else []
    title = name.replace("_", " ").capitalize() + (" (honey tile)" if name in HONEY_CROPS else "")
    return f"| {title} | {', '.join(needs)} | {'; '.join(pays) or 'nothing'} |"


def _deal(config: PetrichorConfig) -> str:
    cards = config.components.cards
    if config.players == 1:
        return counted(cards.solo_deal, "card")
    first = f" (the First Player {cards.two_player_first_deal})" if config.players == 2 else ""
    return counted(cards.deal[config.players - 2], "card") + first


def _passing(config: PetrichorConfig) -> str:
    if config.players == 1:
        return "When you pass, you discard your hand, and the weather follows."
    marker = (
        "The First Player marker changes hands after each round's weather."
        if config.players == 2
        else "The first to pass also becomes First Player."
    )
    return (
        "The first to pass discards their hand. Everyone else has one last turn with no second action, and "
        f"keeps at most {counted(config.components.cards.hand_limit, 'card')} for the next round. {marker}"
    )


def _turn(config: PetrichorConfig) -> str:
    box = config.components
    crowded = " If no cloud is left, add a drop to one that has none of yours." * (
        config.players == MAX_SEATS
    )
    return f"""
### Your turn

Each round you are dealt {_deal(config)}. On your turn, pass or take a first action, which costs one card of
its kind. You may then take a second action, which costs two. Any two cards can stand in for one.

| Action | Effect |
|---|---|
| Frost | Make a cloud, with one drop of yours, over a tile that has none.{crowded} |
| Sun | Add {counted(box.clouds.sun_drops, "drop")} of yours to a cloud that holds one of yours. |
| Wind | Blow such a cloud to a neighbouring tile. |
| Rain | Let one drop of any colour fall from each of one or two such clouds. |

After each action you **vote**. Either put a marker on that weather or on the next (Frost, Sun, Wind, Rain,
Frost), or lower a harvest die one step. A die scores {counted(box.dice.step_points, "point")}, or
{box.dice.harvest_points} if it reaches the harvest icon.

Clouds that meet merge into a **thundercloud**, and a cloud with {box.clouds.thunder_at} drops becomes one
too. With {box.clouds.overflow_at} drops a cloud overflows, and they all fall. The box has {box.clouds.count}
clouds. You have {counted(box.drops, "drop")}, and if your supply runs short you lift your own from the tiles.

{_passing(config)}

### The Bee

As your second action you may move the Bee instead, with no vote. A **step** to a neighbouring tile costs any
card, and a **flight** to any tile costs a card and {box.honey.flight_cost} honey. You start with
{box.honey.start} honey. Then do one of these there, if you can:

- Collect the tile's dormant pollen. You hold at most {box.pollen.hold_limit}.
- Collect the yield of a honey tile.
- Spend up to {box.pollen.spend_limit} pollen to put as many drops of yours on the tile. On a honey tile that
  pollen stays, **germinated**, up to the tile's limit.
"""


def _weather(config: PetrichorConfig) -> str:
    sole, second = config.components.voting.five_player_wins
    five = f" A sole leader gains {sole} instead, and each runner-up then gains {second}."
    return f"""
### The weather

When the turns are over, the two weathers with most markers happen, in the order below. The First Player
settles ties. In the last round all four happen.

| Weather | Effect |
|---|---|
| Frost | Every cloud becomes a thundercloud. |
| Sun | Each player may double their drops in one cloud. |
| Wind | Each player must shift a drop on the ground, of any colour, to a neighbouring tile. |
| Rain | Every thundercloud empties. |

On each of the two selected weathers, whoever has most markers gains a **Voting Win**, and its markers go
home.{five if config.players == MAX_SEATS else ""}
"""


def _scoring(config: PetrichorConfig) -> str:
    box = config.components
    rows = "\n".join(_crop_row(name, crop) for name, crop in box.crops.items() if crop.copies)
    result = (
        "You win only with more points than Southern Winds."
        if config.players == 1
        else "The most points win, and then the most Voting Wins."
    )
    return f"""
### The harvest

A harvest follows the weather when every die shows the harvest icon, and always in the last round. A tile is
**growing** when it has the drops, of all colours together, and the pollen that it needs. Drops in clouds do
not count. A crop that also needs a weather is only **sprouting** until that weather finds it growing. The
picture marks every other growing tile as **ripe**.

Every growing tile pays the players by rank, most drops first, and is then cleared. Tied players slip one
place, and so does everyone behind them: counts of 4, 2, 2 and 1 rank 1st, 3rd, 3rd and 4th. After a harvest
every crop gains a dormant pollen.

| Crop | Needs | Points for 1st/2nd/3rd/4th |
|---|---|---|
{rows}

### The end

After round {config.options.rounds} there are three more ways to score.

- Voting Wins score by a track. From no win upwards, it pays {listed(box.voting.points)}.
  Further wins add nothing.
- The most wheat tokens, if you have any, score {box.wheat_bonus}.
- Honey scores {slashed(honey_bonus(config))} by rank, with ties as in a harvest.

{result}
"""


def _solo(config: PetrichorConfig) -> str:
    solo = config.components.solo
    taste = " It also collects the yield of a honey tile." if config.options.taste_of_honey else ""
    return f"""
### Southern Winds

Your opponent is Southern Winds, whose pieces carry the number 1. After each of your turns it flips a card.

- A weather card takes that action, as near to the most valuable crop as it can, and votes for that weather,
  or with "next" for the one after.
- A harvest card lowers the lowest die that is not yet on the icon.
- A Bee card moves the Bee to a valuable tile and puts {counted(solo.bee_drops, "drop")} there.{taste} Then
  "bee honey" gains {solo.bee_honey} honey, while "bee vote" lowers a die and votes for the weather with
  fewest markers.

A card that cannot be carried out scores it {counted(solo.blocked_points, "point")}. It doubles in Sun
weather, shifts one of your drops off a growing tile in Wind weather, and scores just as you do.
"""


def _extras(config: PetrichorConfig) -> str:
    box, options, extras = config.components, config.options, []
    if options.anthill:
        extras.append(
            f"**The Anthill** never grows. Its {counted(box.ants, 'ant')} pick up the drops that land on it. "
            "Once a turn you may move an ant that carries your drop to a neighbouring tile, for free. The "
            "drop counts there."
        )
    if options.lake:
        extras.append(
            "**The Lake** sends home the drops that land on it, and the Bee never goes there. A cloud that "
            f"you blow onto it takes {counted(box.lake_drops, 'drop')} of yours. A cloud that you blow off "
            "it may travel along any path of cloudless tiles."
        )
    if options.bees_power is not None:
        extras.append(
            f"**The Bees power** lets {seat_name(options.bees_power)}, as a second action, put the Bee on "
            f"any tile for {box.honey.power_cost} honey and no card."
        )
    if options.forecasts:
        extras.append(
            f"**Forecasts** are played once each. Forecast 17 gives {box.honey.forecast} honey after a "
            "harvest. Forecast 18 is a whole turn: one or two free Bee steps, each with its Bee action."
        )
    return "\n### In this game\n\n" + "\n".join(f"- {extra}" for extra in extras) if extras else ""


def rules_text(config: PetrichorConfig) -> str:
    aim = f"""
### The aim

Over {config.options.rounds} rounds, bring your water drops down on the crops, which pay those who have most
drops on them at a harvest. Each player begins by making a cloud with one drop. The base game is a
reconstruction, in which some values are stand-ins.
"""
    solo = _solo(config) if config.players == 1 else ""
    return aim + _turn(config) + _weather(config) + _scoring(config) + solo + _extras(config)


TARGET_PROMPTS = {
    "frost": "Choose a tile for your new cloud. It must have no cloud yet.",
    "sun": "Choose the cloud that takes your drops. It must hold one of yours.",
    "wind": "Choose the neighbouring tile that the cloud moves to. From the Lake it may go further.",
    "rain": "Choose a second cloud that holds a drop of yours, or choose Done.",
    "bee step": "Choose a tile next to the Bee.",
    "forecast 18": "Choose a tile next to the Bee.",
    "bee flight": "Choose any tile for the Bee.",
    "bees power": "Choose any tile for the Bee.",
    "ant": "Choose the neighbouring tile that the ant walks to.",
    "double": "Sun weather: choose a cloud in which to double your drops, or choose Done.",
    "shift": "Wind weather: choose the neighbouring tile that the drop moves to.",
}
SOURCE_PROMPTS = {
    "wind": "Choose the cloud to blow. It must hold a drop of yours.",
    "rain": "Choose a cloud to rain from. It must hold a drop of yours.",
    "ant": "Choose an ant that carries a drop of yours.",
    "shift": "Wind weather: choose a tile from which to shift a drop, of any colour.",
}
PROMPTS = {
    "opening": (
        "Choose a tile without a cloud for your first cloud. Later you can rain its drops onto a crop."
    ),
    "pay": "Choose how to pay: with matching cards, or with a pair of any cards in place of each.",
    "card": "Choose a card from your hand to discard ({count} still to pay).",
    "colour": "Choose one of the outlined drops. It may be anyone's.",
    "bee": "Choose what the Bee does here. Putting down drops costs a pollen each.",
    "lift": "Your supply is short of the {count} that you need. Choose a drop of yours to lift from a tile.",
    "load": "As First Player, choose whose drop an ant picks up on the Anthill.",
    "vote": (
        "Vote for this action's weather or the next one, or lower a die to score and bring the harvest "
        "nearer."
    ),
    "limit": "Choose a card to discard: you may keep only {limit} for the next round.",
    "select": "The vote is tied. As First Player, choose which weather happens.",
    "shortage": "There is too little pollen for every tile. As First Player, choose one that gets it.",
    "forecast": "Play Forecast 17 for honey now, or choose Done to keep it for a later harvest.",
}


def _menu_prompt(scene: Scene) -> str:
    view = scene.view
    if view["part"] == "again":
        return "Take a second Bee step with Forecast 18, or choose Done."
    if view["part"] == "after":
        return "Move an ant, or choose Done."
    if view["part"] == "second":
        task = "Take a second action for two cards, move the Bee, or choose Done."
    elif view["passer"] is None:
        task = "Choose an action, which costs one card of its kind, or pass."
    else:
        task = "This is your last turn of the round: take one action, or pass."
    if not view["hands"][scene.viewer]:
        return f"{task} You have no cards left."
    missing = [
        name.capitalize() for name in WEATHER_NAMES if actions.MENU_NAMES.index(name) not in scene.legal
    ]
    if not missing:
        return task
    if not any(tile["cloud"][scene.viewer] for tile in view["tiles"]):
        return f"{task} Sun, Wind and Rain need a cloud that holds a drop of yours."
    return f"{task} For {listed(missing)} you lack the cards or the pieces."


def prompt(scene: Scene) -> str:
    view = scene.view
    if view["phase"] == "menu":
        return _menu_prompt(scene)
    if view["phase"] in ("source", "target"):
        return (SOURCE_PROMPTS if view["phase"] == "source" else TARGET_PROMPTS)[view["action"]]
    return PROMPTS[view["phase"]].format(count=view["count"], limit=scene.config.components.cards.hand_limit)
