"""Finds games through the entry-point group `bee_envs.games`.

An entry named `queenz` is version 0 of that game, and `queenz-v1` would be version 1.
"""

import functools
import re
from importlib.metadata import EntryPoint, entry_points

from bee_envs.engine.components import fold_key
from bee_envs.engine.spec import CONTRACT_VERSION, GameSpec
from bee_envs.support.errors import require, unknown


def _split(name: str) -> tuple[str, int | None]:
    match = re.fullmatch(r"(.+)_v(\d{1,6})", fold_key(name))
    return (match[1], int(match[2])) if match else (fold_key(name), None)


@functools.cache
def installed_games() -> dict[str, dict[int, EntryPoint]]:
    """Each game's entry points by version. No game is imported."""
    games: dict[str, dict[int, EntryPoint]] = {}
    for entry in entry_points(group="bee_envs.games"):
        name, version = _split(entry.name)
        games.setdefault(name, {})[version or 0] = entry
    return games


def available_games() -> list[str]:
    """The names of the installed games, plug-ins included."""
    return sorted(installed_games())


def find_spec(game: str) -> GameSpec:
    """The game called `queenz` (its newest version) or `queenz-v0`."""
    name, version = _split(game)
    if name not in installed_games():
        raise unknown("game", game, available_games())
    versions = installed_games()[name]
    version = max(versions) if version is None else version
    if version not in versions:
        raise unknown("game version", game, [f"{name}-v{number}" for number in sorted(versions)])
    loaded = versions[version].load()
    spec: GameSpec = getattr(loaded, "SPEC", loaded)
    require(isinstance(spec, GameSpec), f"{versions[version].value} has no GameSpec called SPEC")
    require(
        (spec.name, spec.version) == (name, version), f"{game} is registered for {spec.name}-v{spec.version}"
    )
    require(spec.contract <= CONTRACT_VERSION, f"{game} needs a newer bee-envs (contract {spec.contract})")
    return spec
