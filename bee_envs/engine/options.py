"""Checks what `load` is given besides components: the players, the head start and the game's own options."""

import numbers
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from bee_envs.engine.spec import GameSpec
from bee_envs.engine.toolkit.header import MAX_PLAYERS
from bee_envs.support.checks import check_integer, plain, validate
from bee_envs.support.errors import brief, require, unknown
from bee_envs.support.folding import fold_value

MAX_HEAD_START = 10_000


def option_names(spec: GameSpec) -> list[str]:
    shared = ["players", "components", "head_start"] if spec.score_sources else ["players", "components"]
    return [*shared, *spec.options.model_fields]


def check_players(spec: GameSpec, players: int | None) -> int:
    """The number of seats. By default it is two, or else the fewest that the game allows."""
    if players is None:
        players = 2 if 2 in spec.players else spec.players[0]
    most = min(spec.players[-1], MAX_PLAYERS)
    return check_integer(f"players in {spec.name}", players, spec.players[0], most)


def check_head_start(spec: GameSpec, players: int, head_start: Any) -> list[float]:
    if head_start is None:
        return [0.0] * players
    points = plain(head_start)
    if players == 1 and not isinstance(points, list):
        points = [points]
    valid = isinstance(points, list) and len(points) == players
    valid = valid and all(type(p) is not bool and isinstance(p, numbers.Real) for p in points)
    require(
        valid and all(abs(p) <= MAX_HEAD_START for p in points),
        f"head_start must be a list of {players} numbers within ±{MAX_HEAD_START}, not {brief(head_start)}",
    )
    require(spec.score_sources or not any(points), f"{spec.name} has no points, so it takes no head_start")
    return [float(p) for p in points]


def _takes_only_lists(annotation: Any) -> bool:
    kinds = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    return {get_origin(kind) for kind in kinds if kind is not NoneType} == {list}


def _lone_values_as_lists(spec: GameSpec, options: dict[str, Any]) -> dict[str, Any]:
    """`objectives=3` means a list of one, as `objectives=3,4` means a list of two."""
    fields = spec.options.model_fields
    lone = [name for name, value in options.items() if isinstance(value, int | float | str)]
    return options | {name: [options[name]] for name in lone if _takes_only_lists(fields[name].annotation)}


def check_options(spec: GameSpec, options: dict[str, Any]) -> Any:
    """The game's own options, as its `spec.options` model."""
    if strays := [name for name in options if name not in spec.options.model_fields]:
        raise unknown(f"{spec.name} option", strays[0], option_names(spec))
    given = _lone_values_as_lists(spec, fold_value(plain(options)))
    return validate(spec.options, given, f"the options of {spec.name}")
