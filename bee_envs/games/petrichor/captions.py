"""The words that Petrichor's pictures and its guide share."""

from collections.abc import Mapping, Sequence
from typing import Any

from bee_envs.engine import Scene
from bee_envs.games.petrichor.actions import WEATHER_NAMES
from bee_envs.games.petrichor.components import CropBox

TASKS = {
    "opening": "place a first cloud",
    "pay": "pay for {action}",
    "card": "discard {count} for {action}",
    "source": "choose the source of {action}",
    "colour": "choose a drop for {action}",
    "target": "choose the target of {action}",
    "bee": "take a Bee action",
    "lift": "lift drops for {action}",
    "load": "pick a drop for an ant",
    "vote": "vote, or lower a die",
    "limit": "discard to the hand limit",
    "select": "settle a tie between weathers",
    "shortage": "place scarce pollen",
    "forecast": "play Forecast 17, or not",
}
WEATHER_EFFECTS = {"double": "the Sun weather", "shift": "the Wind weather"}
MENU_TASKS = {
    "first": "act or pass",
    "second": "take a second action, or not",
    "again": "move the Bee again, or not",
    "after": "move an ant, or not",
}


def task(view: Mapping[str, Any]) -> str:
    if view["phase"] == "menu":
        return MENU_TASKS[view["part"]]
    action = WEATHER_EFFECTS.get(view["action"], view["action"])
    return TASKS.get(view["phase"], "").format(action=action, count=view["count"])


def crop_title(tile: Mapping[str, Any]) -> str:
    return tile["crop"].replace("_", " ").capitalize()


def slashed(numbers: Sequence[int]) -> str:
    return "/".join(map(str, numbers)) or "0"


def needs(crop: CropBox) -> str:
    pollen = f", {crop.pollen} pollen" * (crop.pollen > 0)
    return f"{crop.drops} drop{'s' * (crop.drops > 1)}{pollen}{f', {crop.weather}' * bool(crop.weather)}"


def pays(crop: CropBox) -> str:
    if crop.points_per_drop:
        return f"{crop.points_per_drop} a drop"
    if crop.points_per_pollen:
        return f"{slashed(crop.points_per_pollen)} a pollen"
    alone = f", alone {crop.lone_points}" * (crop.lone_points is not None)
    return slashed(crop.points) + alone + " + wheat" * any(crop.tokens) + " + honey" * any(crop.honey)


def growth(scene: Scene, tile: Mapping[str, Any]) -> str:
    """Nothing, "sprouting" or "ripe"."""
    crop = scene.config.components.crops.get(tile["crop"])
    if not crop or sum(tile["drops"] + tile["carried"]) < crop.drops or tile["germinated"] < crop.pollen:
        return ""
    return "sprouting" if crop.weather and not tile["developed"] else "ripe"


def round_line(scene: Scene) -> str:
    return f"Round {scene.view['round']} of {scene.config.options.rounds}"


def discards_line(view: Mapping[str, Any]) -> str:
    return ", ".join(f"{view['discards'].count(weather)} {weather}" for weather in WEATHER_NAMES)


def holdings(scene: Scene, colour: int) -> list[str]:
    view = scene.view
    out = sum(tile[key][colour] for tile in view["tiles"] for key in ("drops", "carried", "cloud"))
    tokens = ", ".join(f"{view[key][colour]} {key}" for key in ("honey", "pollen", "wheat"))
    return [
        f"Voting Wins {view['voting_wins'][colour]}, supply {scene.config.components.drops - out}",
        tokens,
    ]


def roles(scene: Scene, seat: int) -> str:
    view = scene.view
    holders = {
        "first": view["first_player"],
        "passed": view["passer"],
        "power": scene.config.options.bees_power,
        "F17": view["forecast_17"],
        "F18": view["forecast_18"],
    }
    return ", ".join(role for role, holder in holders.items() if holder == seat)
