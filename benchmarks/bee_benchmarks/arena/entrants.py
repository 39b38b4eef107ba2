"""`Entrant`: an agent as it was entered, in a form that any worker can build."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from bee_agents.networks.weights import shipped_choice
from bee_benchmarks.arena.agent_files import (
    BUILTIN_PACKAGES,
    Pin,
    is_path_setting,
    pin_helpers,
    pin_settings,
    run_files,
    sha256_of,
)
from bee_envs.engine import Agent, Game, require
from bee_envs.engine.agents import PATH_SETTING, AgentLike, AgentName, make_agent, parse_agent


@dataclass(frozen=True)
class Entrant:
    name: str
    source: AgentName | Agent  # a name whose paths are absolute, or the object itself
    is_builtin: bool
    #: An installed agent's name with its settings as they were typed, whatever it is called in the results.
    settings: str | None = None
    #: Its own Python file, or its training run.
    own_files: Pin | None = None
    #: The files that its settings name, and the helpers that it imports.
    other_files: Mapping[str, Pin] = field(default_factory=dict)

    @property
    def installed(self) -> AgentName | None:
        """The parsed name, if this is an installed agent."""
        return self.source if isinstance(self.source, AgentName) and self.source.kind == "installed" else None

    @property
    def family(self) -> str:
        """An installed agent's name without its settings; nothing for any other agent."""
        return self.installed.target if self.installed else ""

    def build(self, seed: int) -> Agent:
        """A new agent from the name. An object is returned as it is."""
        return self.source.build(seed) if isinstance(self.source, AgentName) else self.source

    def check_files(self) -> None:
        for pin in filter(None, (self.own_files, *self.other_files.values())):
            require(
                pin.holds(),
                f"{self.name} has changed during the run, or is not the same on every worker: "
                f"see {pin.files[0]}",
            )

    def shipped_digest(self, game: Game) -> str | None:
        """The SHA-256 of the shipped weights that it plays this game with, if it plays with any."""
        if not self.installed or PATH_SETTING in self.installed.settings:
            return None
        file = shipped_choice(self.family, game)
        return sha256_of(file) if file.is_file() else None

    def describe(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "settings": self.settings,
            "sha256": self.own_files.sha256 if self.own_files else None,
            "files": {label: pin.sha256 for label, pin in self.other_files.items()},
        }


def _is_builtin(module: str) -> bool:
    return module.partition(".")[0] in BUILTIN_PACKAGES


def _absolute(path: Any) -> Any:
    """A path, or each in a list."""
    if isinstance(path, list):
        return list(map(_absolute, path))
    return str(Path(path).expanduser().resolve())


def _from_name(name: str, parsed: AgentName) -> Entrant:
    paths = {key: _absolute(value) for key, value in parsed.settings.items() if is_path_setting(key, value)}
    source = replace(parsed, settings={**parsed.settings, **paths})
    if source.kind == "installed":
        entry = next(iter(entry_points(group="bee_envs.agents", name=source.target)))
        is_builtin = _is_builtin(entry.module)
        files = pin_settings(paths if is_builtin else source.settings)
        return Entrant(name, source, is_builtin, settings=name, other_files=files)
    source = replace(source, target=_absolute(source.target))
    target = Path(source.target)
    if source.kind == "file":
        files = pin_settings(source.settings) | pin_helpers(target)
        return Entrant(name, source, False, own_files=Pin.of(target), other_files=files)
    parsed.build(0)  # it is a training run, or this says what is wrong
    return Entrant(name, source, True, own_files=Pin.of(*run_files(target)), other_files=pin_settings(paths))


def enter(agent: AgentLike, name: str | None = None) -> Entrant:
    """An entrant from a name or an object. A user's file is not run here."""
    if isinstance(agent, str | os.PathLike):
        found = _from_name(os.fspath(agent).strip(), parse_agent(agent))
    else:
        is_builtin = hasattr(make_agent(agent), "act_batch") and _is_builtin(type(agent).__module__)
        found = Entrant(type(agent).__name__, agent, is_builtin)
    return found if name is None else replace(found, name=name)
