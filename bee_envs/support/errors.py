"""The errors that a user's input can cause. The `bee` command prints them as one line."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class BadInputError(ValueError):
    """An option, file, position, name or action that cannot be used. Nothing was changed."""


class IllegalActionError(BadInputError):
    """An action that is not legal now, is out of range, or is no action at all."""


class MissingExtraError(ImportError):
    """A feature needs an optional dependency that is not installed."""


def brief(value: object, limit: int = 60) -> str:
    """Quote a user's value on one line, however large it is."""
    try:
        text = " ".join(repr(value).split())
    except (ValueError, RecursionError):  # an integer of thousands of digits, or endless nesting
        text = f"a huge {type(value).__name__}"
    return text if len(text) <= limit else text[: limit - 1] + "…"


def suggest(name: object, valid: Iterable[str]) -> str:
    """A hint at the closest valid name, or nothing."""
    close = difflib.get_close_matches(str(name)[:100], list(valid), n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""


def unknown(what: str, name: object, valid: Iterable[str]) -> BadInputError:
    """The error for a name that is not one of `valid`, listing them."""
    names = list(valid)
    choices = ", ".join(names) or "(none)"
    return BadInputError(f"unknown {what} {brief(name)}{suggest(name, names)}; choose from: {choices}")


def require(condition: object, message: str) -> None:
    """Refuse input, with `message`, unless `condition` holds."""
    if not condition:
        raise BadInputError(message)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs the '{extra}' extra ({error.name} is missing): "
            f'run pip install ".[{extra}]" in the bee-envs folder'
        ) from None
