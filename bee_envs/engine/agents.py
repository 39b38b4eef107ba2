"""The `Agent` protocol, and how an agent is found from its name.

greedy                    an entry point in the group `bee_envs.agents`
mcts:simulations=400      the same, with settings
runs/queenz               a training run's folder
my_agent.py:MyAgent       a class in a file, built with no arguments
"""

import hashlib
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from bee_envs.engine.batch import Batch
from bee_envs.engine.components import parse_value
from bee_envs.engine.state import State
from bee_envs.engine.toolkit.records import Array
from bee_envs.engine.toolkit.seeds import Purpose, check_seed, derive_seed
from bee_envs.support.errors import BadInputError, brief, require, unknown
from bee_envs.support.files import read_json

RUN_FILE = "run.json"


@runtime_checkable
class Agent(Protocol):
    """Anything with `act`. It may also have:

    - `reset(game, seat, seed)`, called before each game that it plays through `act`;
    - `act_batch(batch, where)`, which returns one action a slot, of which those in `where` are used;
    - `analyse(state)`, which returns (action, value) pairs, best first.
    """

    def act(self, state: State) -> int: ...


AgentLike = str | os.PathLike[str] | Agent


def available_agents() -> list[str]:
    return sorted({entry.name for entry in entry_points(group="bee_envs.agents")})


def _build(name: str, settings: dict[str, Any], seed: int) -> Agent:
    entry = next(iter(entry_points(group="bee_envs.agents", name=name)), None)
    if entry is None:
        raise unknown("agent", name, [*available_agents(), "a training run's folder", "FILE.py:CLASS"])
    factory = entry.load()
    parameters = inspect.signature(factory).parameters
    valid = [parameter for parameter in parameters if parameter != "seed"]
    for key in settings.keys() - parameters.keys():
        raise unknown(f"setting of {name}:", key, valid)
    return factory(**({"seed": seed} if "seed" in parameters else {}) | settings)


def _parse_settings(name: str, text: str) -> dict[str, Any]:
    settings = {}
    for item in filter(str.strip, text.split(",")):
        key, equals, value = item.partition("=")
        require(equals, f"write an agent's settings as {name}:KEY=VALUE,KEY=VALUE, not {brief(item)}")
        settings[key.strip().lower()] = parse_value(value.strip())
    return settings


def _load_class(file: str, name: str) -> Callable[[], Any]:
    path = Path(file).expanduser().resolve()
    require(path.is_file(), f"there is no agent file {file}")
    identity = hashlib.sha256(bytes(path) + path.read_bytes()).hexdigest()[:12]
    module_name = f"bee_user_agent_{identity}"  # never the file's own name, which may be taken
    if module_name not in sys.modules:
        spec = importlib.util.spec_from_file_location(module_name, path)
        assert spec is not None and spec.loader is not None
        sys.modules[module_name] = importlib.util.module_from_spec(spec)
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # so that it can import the files beside it
        try:
            spec.loader.exec_module(sys.modules[module_name])
        except Exception as error:
            del sys.modules[module_name]
            raise BadInputError(f"{file} failed to load: {type(error).__name__}: {error}") from error
    found = vars(sys.modules[module_name])
    if name not in found:
        raise unknown(
            f"class in {file}:", name, [key for key, value in found.items() if hasattr(value, "act")]
        )
    return found[name]


def _from_file(file: str, name: str) -> Agent:
    factory = _load_class(file, name)
    try:
        agent = factory()
    except Exception as error:
        raise BadInputError(f"{file}:{name} failed to start: {type(error).__name__}: {error}") from error
    require(isinstance(agent, Agent), f"{file}:{name} has no method act(state)")
    return agent


def _from_run(folder: Path, settings: dict[str, Any], seed: int) -> Agent:
    require((folder / RUN_FILE).is_file(), f"{folder} is not a training run: it has no {RUN_FILE}")
    run = read_json(folder / RUN_FILE)
    require(
        isinstance(run, dict) and isinstance(run.get("agent"), str), f"{folder / RUN_FILE} names no agent"
    )
    return _build(run["agent"], {"path": folder} | settings, seed)


def make_agent(agent: AgentLike, seed: int | None = None) -> Agent:
    """The agent that a name describes. An object that already is an agent is returned as it is."""
    if not isinstance(agent, str | os.PathLike):
        is_agent = isinstance(agent, Agent) and not isinstance(agent, type)
        require(is_agent, f"an agent is a name, or an object with a method act(state), not {brief(agent)}")
        return agent
    text, seed = os.fspath(agent).strip(), check_seed(seed)
    head, _, tail = text.rpartition(":")
    if head.endswith(".py"):
        return _from_file(head, tail)
    require(not text.endswith(".py"), f"name the class as well: {text}:MyAgent")
    name, _, settings = text.partition(":")
    if isinstance(agent, str) and name.lower() in available_agents():
        return _build(name.lower(), _parse_settings(name, settings), seed)
    for folder, settings in ((text, ""), (head, tail)):
        if folder and os.path.isdir(os.path.expanduser(folder)):
            return _from_run(Path(folder).expanduser(), _parse_settings(folder, settings), seed)
    return _build(text if os.sep in text else name, {}, seed)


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
