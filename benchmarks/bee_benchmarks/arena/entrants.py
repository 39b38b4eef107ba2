"""`Entrant`: an agent as it was entered, in a form that any worker can build."""

import hashlib
import os
from dataclasses import dataclass, replace
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from bee_envs.engine import Agent, require
from bee_envs.engine.agents import RUN_FILE, AgentLike, make_agent

#: Agents from these packages are known to decide from resampled states alone, so they get the real batch.
BUILTIN_PACKAGES = ("bee_agents", "bee_benchmarks", "bee_training")


@dataclass(frozen=True)
class Entrant:
    name: str
    source: str | Agent  # a name whose path, if it has one, is absolute; or the object itself
    is_builtin: bool
    files: tuple[Path, ...] = ()  # what its play depends on
    sha256: str | None = None  # of those files

    @property
    def settings(self) -> str | None:
        """An installed agent's name with its settings, whatever it was entered as."""
        return self.source if isinstance(self.source, str) and not self.files else None

    def check_files(self) -> None:
        found = all(file.is_file() for file in self.files) and _digest(self.files) == self.sha256
        require(found, f"{self.name} has changed during the run, or is not the same on every worker")

    def describe(self) -> dict[str, Any]:
        return {"name": self.name, "settings": self.settings, "sha256": self.sha256}


def _digest(files: tuple[Path, ...]) -> str | None:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest() if files else None


def _is_builtin(module: str) -> bool:
    return module.partition(".")[0] in BUILTIN_PACKAGES


def _from_name(name: str, is_path: bool) -> Entrant:
    head, _, tail = name.rpartition(":")
    if head.endswith(".py"):
        file = Path(head).expanduser().resolve()
        require(file.is_file(), f"there is no agent file {head}")
        return Entrant(name, f"{file}:{tail}", False, (file,), _digest((file,)))
    entries = () if is_path else entry_points(group="bee_envs.agents", name=name.partition(":")[0].lower())
    for entry in entries:
        return Entrant(name, name, _is_builtin(entry.module))
    make_agent(Path(name) if is_path else name, 0)  # it is a training run, or this says what is wrong
    text, settings = (name, "") if os.path.isdir(os.path.expanduser(name)) else (head, f":{tail}")
    folder = Path(text).expanduser().resolve()
    files = (folder / RUN_FILE, *sorted(folder.glob("*.safetensors")))
    return Entrant(name, f"{folder}{settings}", True, files, _digest(files))


def enter(agent: AgentLike, name: str | None = None) -> Entrant:
    """An entrant from a name or an object. A user's file is not run here."""
    if isinstance(agent, str | os.PathLike):
        found = _from_name(os.fspath(agent).strip(), not isinstance(agent, str))
    else:
        is_builtin = hasattr(make_agent(agent), "act_batch") and _is_builtin(type(agent).__module__)
        found = Entrant(type(agent).__name__, agent, is_builtin)
    return found if name is None else replace(found, name=name)
