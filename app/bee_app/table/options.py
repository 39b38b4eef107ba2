"""A game's options as the page words them: the lobby's fields, and the name of a variant."""

import json
from collections.abc import Sequence
from typing import Any, Literal, get_args, get_origin

from bee_app.table.views import Json
from bee_envs.engine import BadInputError, Game

HEAD_START = "Points added to each seat's final score, such as 0, 2.5."
#: The values that are tried for a whole number. If the game takes neither end, the rest are all its choices.
FEW_NUMBERS = range(-1, 10)


def _typed(value: Any) -> bool | str:
    """A bool stays one, for a tick box; any other value becomes the text that would be typed."""
    return "" if value is None else value if isinstance(value, bool | str) else json.dumps(value)


def _describe(name: str, value: Any, description: str | None, choices: Sequence[Any] = ()) -> Json:
    choices = list(map(str, choices))
    return {"name": name, "value": _typed(value), "description": description or "", "choices": choices}


def describe_options(game: Game) -> list[Json]:
    """Each option with its value in this game, its description and, if it has a fixed few, its choices."""
    options = []
    for name, field in game.spec.options.model_fields.items():
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        options.append(_describe(name, game.options[name], field.description, choices))
    if game.spec.score_sources:
        points = game.head_start if any(game.head_start) else None
        options.append(_describe("head_start", points, HEAD_START))
    return options


def _takes(game: Game, name: str, value: Any) -> bool:
    if value == game.options[name]:
        return True
    try:
        game.replace(**{name: value})
    except BadInputError:
        return False
    return True


def _values_taken(game: Game, name: str, kind: Any) -> list[Any] | None:
    """Every value that the game takes for an option, found by trying them; None if they are many."""
    if kind is bool or get_origin(kind) is Literal:
        return [value for value in get_args(kind) or (False, True) if _takes(game, name, value)]
    if kind not in (int, int | None):
        return None
    own = game.options[name]
    ends = {FEW_NUMBERS[0], FEW_NUMBERS[-1], *((own - 1, own + 1) if own and own not in FEW_NUMBERS else ())}
    if any(_takes(game, name, value) for value in ends):
        return None
    return [value for value in dict.fromkeys([None, *FEW_NUMBERS, own]) if _takes(game, name, value)]


def open_choices(game: Game) -> dict[str, list[bool | str]]:
    """For each option with few values, those that go with this game's player count and components."""
    fields = game.spec.options.model_fields
    taken = {name: _values_taken(game, name, field.annotation) for name, field in fields.items()}
    return {name: list(map(_typed, values)) for name, values in taken.items() if values is not None}


def name_variant(game: Game, box: str | None = None) -> list[str]:
    """How a game differs from the standard one, a phrase for each way. `box` names its components."""
    usual, phrases = game.spec.options().model_dump(), []
    for name, value in game.options.items():
        if name in usual and value != usual[name]:
            label = name.replace("_", " ").capitalize()
            phrases.append(label if value is True else f"{label}: {'no' if value is False else value}")
    changed = [key for key, component in game.components.items() if component.changed]
    if box:
        phrases.append(f"Components: {box}")
    elif changed:
        phrases.append(f"Changed components: {', '.join(changed)}")
    return phrases
