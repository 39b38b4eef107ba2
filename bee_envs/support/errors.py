"""The errors that a user's input can cause. The `bee` command prints them as one line."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class BadInputError(ValueError):
    """An option, file, position, name or action that cannot be used. Nothing was changed.

    Its message is one line that names the cause. The `bee` command prints that line without a traceback.
    """


class IllegalActionError(BadInputError):
    """An action that is not legal now, is out of range, or is no action at all."""


class MissingExtraError(ImportError):
    """A feature needs an optional dependency that is not installed. The message says how to install it."""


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
    """Make the error for a name that is not one of the `valid` ones. The caller raises it.

    Args:
        what: What the name should have stood for, such as "colour".
        name: What the user gave.
        valid: The names to choose from. The message lists them, and suggests the closest.

    Example:
        >>> print(unknown("colour", "rde", ["red", "blue"]))
        unknown colour 'rde' (did you mean 'red'?); choose from: red, blue
    """
    names = list(valid)
    choices = ", ".join(names) or "(none)"
    return BadInputError(f"unknown {what} {brief(name)}{suggest(name, names)}; choose from: {choices}")


def require(condition: object, message: str) -> None:
    """Raise `BadInputError` with `message` unless `condition` is true. Plain Python only.

    This is how a game's `check_position` and `fill_rules` refuse what a user gave them.
    """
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
