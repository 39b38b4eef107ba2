"""`Knob`: an option or a component value, or one entry of it, that `sweep` and `tune` turn."""

import copy
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bee_envs.engine import BadInputError, Game, require, unknown
from bee_envs.engine.components import fold_key, parse_value
from bee_envs.support.errors import brief

MAX_VALUES = 1001
_NUMBER = r"\s*([-+]?\d{1,9}(?:\.\d{1,9})?)\s*"


@dataclass(frozen=True)
class Knob:
    key: str
    path: tuple[int, ...]  # into the lists of the value
    is_option: bool

    @property
    def name(self) -> str:
        return ".".join([self.key, *map(str, self.path)])

    def whole(self, game: Game) -> Any:
        return copy.deepcopy(game.options[self.key] if self.is_option else game.components[self.key].value)

    def read(self, game: Game) -> Any:
        value = self.whole(game)
        for index in self.path:
            require(isinstance(value, list) and index < len(value), f"there is no entry {self.name}")
            value = value[index]
        return value


def find_knob(game: Game, name: str) -> Knob:
    """A key as in `--set`. Entries of lists follow it as `.0` or `[0]`."""
    text = re.sub(r"\[(\d+)\]", r".\1", fold_key(name)).removeprefix("components.")
    key, path = re.fullmatch(r"(.*?)((?:\.[0-9]{1,9})*)", text).groups()  # type: ignore[union-attr]
    options = [option for option in Game.option_names(game.spec) if option not in ("players", "components")]
    require(key != "players", "tables of different sizes share no deals; a report covers every player count")
    if key not in options and key not in game.components:
        raise unknown(f"{game.name} option or component", key, [*options, *game.components])
    knob = Knob(key, tuple(map(int, path.split(".")[1:])), key in options)
    knob.read(game)
    return knob


def turn(game: Game, values: Mapping[Knob, Any]) -> Game:
    """The game with these values set."""
    options: dict[str, Any] = {}
    components: dict[str, Any] = {}
    for knob, value in values.items():
        holder: Any = options if knob.is_option else components
        holder.setdefault(knob.key, knob.whole(game))
        *parents, last = knob.key, *knob.path
        for parent in parents:
            holder = holder[parent]
        holder[last] = value
    label = ", ".join(f"{knob.name}={brief(value)}" for knob, value in values.items())
    return game.replace(components=game.components.overlaid(components or None, label), **options)


def _count_up(low: float, high: float, step: float) -> list[float]:
    require(low <= high and step > 0, "a range goes upwards, by a step above 0")
    count = math.floor((high - low) / step + 1e-9) + 1
    require(count <= MAX_VALUES, f"this range has {count:,} values; the limit is {MAX_VALUES:,}")
    return [round(low + step * place, 9) for place in range(count)]


def read_values(text: str) -> list[Any]:
    """`0..6`, `0..6:1.5` for another step, or a list such as `2,3,5`, `true,false` or `[1,2],[3,4]`."""
    if match := re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?", text):
        low, high, step = (float(part) if "." in part else int(part) for part in match.groups("1"))
        return _count_up(low, high, step)
    values = parse_value(f"[{text}]")
    if not isinstance(values, list):
        raise BadInputError(f"write values as LOW..HIGH, LOW..HIGH:STEP or A,B,C, not {brief(text)}")
    return values


def _rule_set(game: Game) -> dict[str, Any]:
    house_rule = game.spec.house_rule
    rules = {"game": game.name, "house rule": house_rule.text if house_rule else "none"}
    return rules | game.options | {key: c.value for key, c in game.components.items()}


def differences(before: Game, after: Game) -> list[dict[str, Any]]:
    """What the two games have differently: their names, house rules, options and components."""
    old, new = _rule_set(before), _rule_set(after)
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    return [{"name": key, "before": old.get(key), "after": new.get(key)} for key in changed]
