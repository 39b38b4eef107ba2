"""Writes jitted code once over a part that varies, such as a search over its evaluator."""

from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def bind(function: F, name: str, parts: Mapping[Callable[..., Any], Callable[..., Any]]) -> F:
    """A version of a marked function in which some of the marked functions below it are replaced.

    Args:
        function: A kernel, or any other marked function. It stays as it is.
        name: The version's own name, which keeps its cache files apart.
        parts: Each function to replace, with its replacement. Calls by a bare name are replaced at any depth,
            and inside the replacements too.

    Example:
        `search_by_network = bind(search, "search_by_network", {evaluate: run_network})`
    """
    versions: dict[object, Any] = {}

    def version(original: Any) -> Any:
        if not (isinstance(original, FunctionType) and "numba_options" in vars(original)):
            return original
        if original not in versions:
            versions[original] = original  # the linker refuses a function that calls itself
            chosen: Any = parts.get(original, original)
            used = {
                key: chosen.__globals__[key] for key in chosen.__code__.co_names if key in chosen.__globals__
            }
            changed = {key: new for key, old in used.items() if (new := version(old)) is not old}
            versions[original] = _with_globals(chosen, changed) if changed else chosen
        return versions[original]

    bound = _with_globals(version(function), {})
    bound.__name__ = bound.__qualname__ = name
    return cast(F, bound)


def _with_globals(function: FunctionType, changed: dict[str, Any]) -> FunctionType:
    scope = function.__globals__ | changed
    copy = FunctionType(
        function.__code__, scope, function.__name__, function.__defaults__, function.__closure__
    )
    vars(copy).update(vars(function))
    return copy
