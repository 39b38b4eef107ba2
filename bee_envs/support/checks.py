"""Checks users' data against a schema, and says what is wrong in one line."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, TypeVar, get_args

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from bee_envs.support.errors import BadInputError, brief, require, suggest

MAX_DEPTH = 12
MAX_ITEMS = 100_000
TOO_DEEP = f"the data is nested more than {MAX_DEPTH} deep"
_TOO_LARGE = f"the data has more than {MAX_ITEMS:,} items"

M = TypeVar("M", bound=BaseModel)

#: A score in a `Schema`: an integer from 0 to 1,000.
Points = Annotated[int, Field(ge=0, le=1000)]
#: The name of a piece in a `Schema`: a string of 1 to 30 characters.
Name = Annotated[str, Field(min_length=1, max_length=30)]


def as_integer(value: Any) -> int | None:
    """A Python or numpy integer as an int; None for anything else, a bool included."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def check_integer(what: str, value: Any, low: int, high: int | None = None) -> int:
    """`value` as an int from `low` to `high`, or an error that names `what` it is."""
    number = as_integer(value)
    if number is None or number < low or (high is not None and number > high):
        limits = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise BadInputError(f"{what} must be an integer {limits}, not {brief(value)}")
    return number


def plain(data: Any) -> Any:
    """A copy made of dicts, lists and Python scalars. Data that is too deep or too large is refused."""
    budget = iter(range(MAX_ITEMS))

    def convert(value: Any, depth: int) -> Any:
        if type(value) in (int, str, bool, float, type(None)):
            return value
        require(depth < MAX_DEPTH, TOO_DEEP)
        if isinstance(value, np.ndarray | np.generic):
            require(value.size <= MAX_ITEMS, _TOO_LARGE)
            return convert(value.tolist(), depth + 1)
        if not isinstance(value, Mapping | list | tuple | range):
            return value
        require(len(value) <= operator.length_hint(budget), _TOO_LARGE)
        if isinstance(value, Mapping):
            return {
                key: convert(item, depth + 1) for (key, item), _ in zip(value.items(), budget, strict=False)
            }
        return [convert(item, depth + 1) for item, _ in zip(value, budget, strict=False)]

    return convert(data, 0)


def _models(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)


def _keys_beside(model: type[BaseModel], location: tuple[int | str, ...]) -> list[str]:
    for part in location[:-1]:
        if isinstance(part, str) and part in model.model_fields:
            model = next(_models(model.model_fields[part].annotation), model)
    return list(model.model_fields)


def spelled(location: Sequence[int | str]) -> str:
    """The way to a value, as messages write it: `shapes[1].tiles[4]`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in location).lstrip(".")


def explain(model: type[BaseModel], problem: Any) -> str:
    """One of the errors that pydantic found in data for a `model`, in one line."""
    location = problem["loc"]
    key = spelled(location)
    if problem["type"] == "extra_forbidden":
        valid = _keys_beside(model, location)
        return f"unknown key {key!r}{suggest(location[-1], valid)}; choose from: {', '.join(valid)}"
    if problem["type"] == "missing":
        return f"{key} is missing"
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] != "value_error":
        message = f"{message[0].lower()}{message[1:]}, but it is {brief(problem['input'])}"
    return f"{key}: {message}" if key and not message.startswith(f"{key} must ") else message


def validate(model: type[M], data: Any, source: str) -> M:
    """`data` as a `model`. The error names the `source`, the key and the limit."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise BadInputError(f"{source}: {explain(model, problems[0])}") from None
