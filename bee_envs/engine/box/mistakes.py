"""Every mistake in a box's values at once.

Loading a game stops at the first. Here the game's own checks run even if the schema has refused some values:
they get the values that are sound, and a check that asks for another is left for later.
"""

from collections.abc import Mapping
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError, create_model

from bee_envs.engine.box.checklist import UNREAD, Checklist, Finding, UnreadError
from bee_envs.engine.spec import Config, GameSpec, Schema
from bee_envs.support.checks import explain, spelled


class _Sound:
    """Stands for a model, and has only those of its fields that are free of mistakes."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.__dict__.update(fields)

    def __getattr__(self, name: str) -> Any:
        raise UnreadError(name)


def _is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)


def _sound_part(annotation: Any, value: Any) -> Any:
    """What is sound of a refused model, or of a refused list or table of models. None for anything else."""
    if _is_model(annotation):
        return _sound_fields(annotation, value if isinstance(value, dict) else {})
    item = get_args(annotation)[-1] if get_origin(annotation) is type(value) else None
    if not _is_model(item):
        return None
    if isinstance(value, dict):
        return {key: _sound_part(item, each) for key, each in value.items()}
    return [_sound_part(item, each) for each in value]


def _sound_fields(model: type[BaseModel], data: Mapping[str, Any]) -> _Sound:
    fields = {}
    for name, field in model.model_fields.items():
        annotation: Any = field.annotation
        alone = create_model(name, __base__=Schema, value=(annotation, field))
        try:
            fields[name] = dict(alone.model_validate({"value": data[name]} if name in data else {}))["value"]
        except ValidationError:
            if (part := _sound_part(field.annotation, data.get(name))) is not None:
                fields[name] = part
    return _Sound(fields)


def find_mistakes(spec: GameSpec, players: int, options: Schema, data: Mapping[str, Any]) -> list[Finding]:
    """What the schema and the game's `BoxGuide.check` find in a tree of values."""
    checks = Checklist()
    box: Any
    try:
        box = spec.components.model_validate(data)
    except ValidationError as error:
        for problem in error.errors():
            given = problem["input"]
            if UNREAD not in (given if isinstance(given, list) else [given]):
                message = explain(spec.components, problem).removeprefix(f"{spelled(problem['loc'])}: ")
                checks.findings.append(Finding(problem["loc"], message))
        box = _sound_fields(spec.components, data)
    with checks.at():
        spec.box.check(Config(players, options, box), checks)
    return checks.findings
