"""The words and counts that Planet Bee's pictures, guide and events share."""

from collections import Counter
from typing import Any

from bee_envs.engine import Scene
from bee_envs.games.planet_bee.components import spaces_of, species_of
from bee_envs.games.planet_bee.state import FLOWER, HABITAT, WORDS

TASKS = {
    "turn": "take a group or a spring",
    "piece": "choose a tile",
    "rotation": "turn the piece",
    "cell": "place the piece",
    "partner": "pair the new flower",
    "animal": "buy animals or end the turn",
}
CARD_TITLES = (
    *("Largest wheat group", "Wheat in this shape", "Wheat in this shape"),
    *("Longest berry chain", "Berries in this shape", "Longest berry line"),
    *("Apple groups", "Apples in this shape", "Apples on the perimeter"),
    *("Largest animal group", "Animal groups", "Animals on the perimeter"),
)


def supplies(scene: Scene) -> dict[str, int]:
    """What is left of the springs, each colour's bees and each species."""
    box = scene.config.components
    left = Counter({"spring": box.springs} | dict.fromkeys(WORDS[FLOWER:HABITAT], box.bees_per_colour))
    left.update({name: species.supply for name, species in species_of(scene.config).items()})
    left.subtract(held["shape"] for held in scene.view["hand"] if held["shape"] == "spring")
    for dome in scene.view["domes"]:
        words = words_by_cell(dome)
        left.subtract(word for word in words.values() if word == "spring")
        left.subtract(words[q, r] for (q, r), _ in dome["bees"])
        left.subtract(animal["species"] for animal in dome["animals"])
    return dict(left)


def words_by_cell(dome: dict[str, Any]) -> dict[tuple[int, int], str]:
    return {(q, r): word for q, r, word in dome["hexes"]}


def dark_left(scene: Scene, dome: dict[str, Any]) -> int:
    words = words_by_cell(dome)
    return sum(mark[0] == "d" and cell not in words for cell, mark in spaces_of(scene.config).items())


def last_round_cause(scene: Scene) -> str:
    """Why this round is the last, or nothing if it may not be."""
    view = scene.view
    if view["harvests_due"] > len(view["harvests"]):
        return "the track is full"
    if not all(dark_left(scene, dome) for dome in view["domes"]):
        return "a dome is full"
    return "all have passed" if view["passes"] == scene.config.players else ""


def harvest_name(kind: str) -> str:
    return kind.replace("both", "bees and animals")


def harvest_caption(scene: Scene) -> str:
    view = scene.view
    if scene.stop:
        return scene.stop["title"]
    if view["ending"]:
        return f"Ending: {view['ending']}"
    kind = harvest_name(view["harvests"][0] if view["harvests"] else scene.config.components.final_harvest)
    if cause := last_round_cause(scene):
        more = f", then {view['harvests_due'] - 1} more" if view["harvests_due"] > 1 else ""
        return f"Last round, as {cause}. Its harvest: {kind}{more}"
    after = f"{len(view['harvests'])} more after it" if view["harvests"] else "the last"
    due = f"; {view['harvests_due']} due this round" * bool(view["harvests_due"])
    return f"Next harvest: {kind} ({after}){due}"
