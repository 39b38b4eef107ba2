"""The `Agent` protocol, and how an agent is found from its name.

greedy                        an entry point in the group `bee_envs.agents`
runs/queenz                   a training run's folder
my_agent.py:MyAgent           a class in a file

Settings may follow any of these, as in `mcts:simulations=400,beam=8` or `net.py:Net:path=weights.pt`.
"""

import inspect
import os
import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Literal, Protocol, runtime_checkable

import numpy as np

from bee_envs.engine.batch import Batch
from bee_envs.engine.components import parse_value
from bee_envs.engine.state import State
from bee_envs.engine.toolkit.records import Array
from bee_envs.engine.toolkit.seeds import Purpose, check_seed, derive_seed
from bee_envs.support.errors import BadInputError, brief, require, unknown
from bee_envs.support.files import read_json
from bee_envs.support.modules import import_file

#: The file that makes a folder a training run.
RUN_FILE = "run.json"
#: The setting that names a file or a folder, so that its value is text even if it looks like a number.
PATH_SETTING = "path"

_FILE_AND_CLASS = re.compile(r"(.+?\.py):([^:]*)(?::(.*))?", re.DOTALL)
#: One setting. Its value is quoted, or else runs to the next `,KEY=`, so a path may hold a comma.
_SETTING = re.compile(
    r"""([^\s,=]++)\s*+=\s*+("[^"]*"|'[^']*'|.*?)(?:[\s,]*+$|\s*+,[\s,]*+(?=[\w-]++\s*+=))""", re.DOTALL
)


@runtime_checkable
class Agent(Protocol):
    """Anything with `act`. It may also have:

    - `reset(game, seat, seed)`, called before each game that it plays through `act`;
    - `on_events(events)`, called with the events of each step, as `State.explain` tells them to its seat;
    - `act_batch(batch, where)`, which returns one action a slot, of which those in `where` are used;
    - `analyse(state)`, which returns (action, value) pairs, best first.
    """

    def act(self, state: State) -> int:
        """The id of a legal action for the player to move."""


#: An agent's name, the path of a training run, or the agent itself.
AgentLike = str | os.PathLike[str] | Agent


def available_agents() -> list[str]:
    """The names of the installed agents, plug-ins included."""
    return sorted({entry.name for entry in entry_points(group="bee_envs.agents")})


@dataclass(frozen=True)
class AgentName:
    """An agent's name, taken apart by `parse_agent`."""

    kind: Literal["installed", "run", "file"]
    #: The entry point's name in lower case, the run's folder, or the Python file.
    target: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    #: The class in the Python file.
    class_name: str = ""

    def build(self, seed: int) -> Agent:
        """A new agent. A class in a file gets its settings and no seed."""
        if self.kind == "file":
            return _from_file(self.target, self.class_name, self.settings)
        if self.kind == "run":
            return _from_run(Path(self.target).expanduser(), self.settings, seed)
        return _from_entry_point(self.target, self.settings, seed)


def _read_setting(key: str, text: str) -> Any:
    value = parse_value(text)
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    if is_quoted and value == text:  # TOML refuses the backslashes of a Windows path
        return text[1:-1]
    is_path = key.lower() == PATH_SETTING or ("," in text and os.path.exists(text))
    return text if is_path and not is_quoted else value


def _parse_settings(name: str, text: str, fold: Callable[[str], str] = str.lower) -> dict[str, Any]:
    settings = {}
    rest = text.lstrip(", \t")
    while rest:
        found = _SETTING.match(rest)
        if not found:
            raise BadInputError(f"write an agent's settings as {name}:KEY=VALUE,KEY=VALUE, not {brief(rest)}")
        settings[fold(found[1])] = _read_setting(found[1], found[2])
        rest = rest[found.end() :]
    return settings


def _warn_of_a_run_called(name: str) -> None:
    if os.path.isfile(os.path.join(name, RUN_FILE)):
        warnings.warn(
            f"{name} means the installed agent, not the training run in the folder of that name. "
            f"To play the run, write ./{name}",
            stacklevel=1,
        )


def _find_run(text: str) -> AgentName | None:
    """The longest start of `text` that is a folder. Both a path and its settings may hold colons."""
    ends = [len(text), *(place for place in reversed(range(1, len(text))) if text[place] == ":")]
    for end in ends:
        folder = text[:end]
        is_drive = os.path.splitdrive(text)[0] == f"{folder}:"
        if not is_drive and os.path.isdir(os.path.expanduser(folder)):
            return AgentName("run", folder, _parse_settings(folder, text[end + 1 :]))
    return None


def parse_agent(name: str | os.PathLike[str]) -> AgentName:
    """What an agent's name stands for. Nothing is imported or built.

    Args:
        name: `AGENT`, `FOLDER` or `FILE.py:CLASS`, with `:KEY=VALUE,KEY=VALUE` after it if it has settings.
            An installed agent comes before a folder of the same name, unless `name` is a `Path`.

    Raises:
        BadInputError: if there is no such agent, or the settings are not written like that.
    """
    text = os.fspath(name).strip()
    first, _, settings = text.partition(":")
    if isinstance(name, str) and first.lower() in available_agents():
        parsed = AgentName("installed", first.lower(), _parse_settings(first, settings))
        if PATH_SETTING not in parsed.settings:
            _warn_of_a_run_called(first)
        return parsed
    if found := _FILE_AND_CLASS.fullmatch(text):
        file, class_name, settings = found.groups("")
        require("=" not in class_name, f"name the class as well: {file}:MyAgent:{class_name}")
        require(os.path.isfile(os.path.expanduser(file)), f"there is no agent file {file}")
        return AgentName("file", file, _parse_settings(f"{file}:{class_name}", settings, str), class_name)
    if run := _find_run(text):
        return run
    require(not text.endswith(".py"), f"name the class as well: {text}:MyAgent")
    raise _unknown_agent(text if os.sep in first else first)


def _unknown_agent(name: str) -> BadInputError:
    return unknown("agent", name, [*available_agents(), "a training run's folder", "FILE.py:CLASS"])


def _from_entry_point(name: str, settings: Mapping[str, Any], seed: int) -> Agent:
    entry = next(iter(entry_points(group="bee_envs.agents", name=name)), None)
    if entry is None:
        raise _unknown_agent(name)
    factory = entry.load()
    parameters = inspect.signature(factory).parameters
    if strays := [key for key in settings if key not in parameters]:
        raise unknown(f"setting of {name}:", strays[0], [key for key in parameters if key != "seed"])
    seeding = {"seed": seed} if "seed" in parameters else {}
    return factory(**{**seeding, **settings})


def _load_class(file: str, name: str) -> Callable[..., Any]:
    found = vars(import_file(file, "agent"))
    if name not in found:
        raise unknown(
            f"class in {file}:", name, [key for key, value in found.items() if hasattr(value, "act")]
        )
    return found[name]


def _from_file(file: str, name: str, settings: Mapping[str, Any]) -> Agent:
    factory = _load_class(file, name)
    try:
        agent = factory(**settings)
    except Exception as error:
        raise BadInputError(f"{file}:{name} failed to start: {type(error).__name__}: {error}") from error
    require(isinstance(agent, Agent), f"{file}:{name} has no method act(state)")
    return agent


def _from_run(folder: Path, settings: Mapping[str, Any], seed: int) -> Agent:
    require((folder / RUN_FILE).is_file(), f"{folder} is not a training run: it has no {RUN_FILE}")
    run = read_json(folder / RUN_FILE)
    require(
        isinstance(run, dict) and isinstance(run.get("agent"), str), f"{folder / RUN_FILE} names no agent"
    )
    return _from_entry_point(run["agent"], {PATH_SETTING: folder, **settings}, seed)


def make_agent(agent: AgentLike, seed: int | None = None) -> Agent:
    """The agent that a name describes. An object that already is an agent is returned as it is.

    Args:
        agent: a name such as `greedy`, `mcts:simulations=400`, `runs/queenz` or `net.py:Net:path=x.pt`.
        seed: makes an installed agent's or a run's choices repeat. None draws a fresh seed.

    Raises:
        BadInputError: if there is no such agent, or it refuses its settings.
    """
    if not isinstance(agent, str | os.PathLike):
        is_agent = isinstance(agent, Agent) and not isinstance(agent, type)
        require(is_agent, f"an agent is a name, or an object with a method act(state), not {brief(agent)}")
        return agent
    return parse_agent(agent).build(check_seed(seed))


def fair_view(state: State, seed: int) -> State:
    """The state to hand to the mover's agent: one that holds nothing that the mover may not know."""
    return state.resample(state.player, seed)


def act_in_batch(agent: Agent, batch: Batch, where: Array) -> Array:
    """An agent's actions for the chosen slots: through `act_batch` if it has one, else through `act`."""
    if hasattr(agent, "act_batch"):
        return np.asarray(agent.act_batch(batch, where))
    actions = np.zeros(batch.size, np.int64)
    seeds, steps = batch.seeds, batch.slots["steps"]
    for slot in np.flatnonzero(where).tolist():
        state = batch.state(slot)
        view = fair_view(state, derive_seed(int(seeds[slot]), Purpose.RESAMPLE, 0, int(steps[slot])))
        actions[slot] = state.check_action(agent.act(view))
    return actions
