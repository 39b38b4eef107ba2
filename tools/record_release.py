"""Records what a release promises, for `tests/release` to hold every later release to.

    python tools/record_release.py 0.1.0

It records whichever bee-envs Python imports, so put a checkout of the release on `PYTHONPATH`, or run it
just before releasing. It uses only names that every release has. A release is never recorded again.
"""

import enum
import functools
import importlib
import inspect
import json
import pickle
import random
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium
import pydantic
import typer

import bee_envs
import bee_training
from bee_app import cli
from bee_app.table import server

FIXTURES = Path(__file__).parents[1] / "tests" / "fixtures"
#: Each of these has an `__all__`.
PACKAGES = (
    "bee_envs",
    "bee_envs.engine",
    "bee_envs.placement",
    "bee_envs.drawing",
    "bee_envs.adapters.openspiel",
    "bee_agents",
    "bee_training",
    "bee_benchmarks.arena",
    "bee_benchmarks.balance",
    "bee_benchmarks.speed",
    "bee_benchmarks.workers",
)
#: Other names that the manual, the libraries' registries or users' saved models give.
NAMES = (
    "bee_envs.testing:check_game",
    "bee_envs.drawing.pixels:to_png",
    "bee_envs.drawing.pixels:to_rgb",
    "bee_envs.adapters.aec:TurnEnv",
    "bee_envs.adapters.aec:ParallelTurnEnv",
    "bee_envs.adapters.gym_env:OneSeatEnv",
    "bee_envs.adapters.gym_vector:OneSeatVectorEnv",
    "bee_envs.adapters.spaces:Actions",
    "bee_app.cli:main",
)
#: Modules that the manual or a docstring tells users to run or to read.
MODULES = ("bee_app.demo", "bee_training.leaderboard", "bee_training.ship", "bee_envs.placement.hexboard")
#: Modules in an `__all__` whose functions are public.
CONTRACTS = ("bee_envs.engine.hooks", "bee_envs.engine.stepping")
OPENING_STEPS = 30


def find(name: str) -> Any:
    """What `module:attribute` stands for."""
    module, _, path = name.partition(":")
    return functools.reduce(getattr, path.split("."), importlib.import_module(module))


def is_ours(thing: object) -> bool:
    return getattr(thing, "__module__", "").startswith("bee_")


def parameters_of(function: Any) -> str | None:
    """Each parameter as it is written, less its type and with `=` for any default; None if there are none."""
    if not is_ours(function) or not callable(function) or isinstance(function, enum.EnumMeta):
        return None
    if isinstance(function, type) and issubclass(function, pydantic.BaseModel):
        return "(**data)"  # pydantic gives a model another signature once it has been used
    try:
        signature = inspect.signature(function)
    except (ValueError, TypeError):
        return None
    parameters = [
        inspect.Parameter(each.name, each.kind, default=each.empty if each.default is each.empty else ...)
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(parameters)).replace("=Ellipsis", "=")


def members_of(kind: type) -> list[str]:
    """The public names that our code gives a class."""
    names = {name for base in kind.__mro__ if is_ours(base) for name in vars(base)}
    return sorted(name for name in names if not name.startswith(("_", "model_")) and hasattr(kind, name))


def public_names() -> Iterator[str]:
    names = [f"{package}:{name}" for package in PACKAGES for name in importlib.import_module(package).__all__]
    for module in map(importlib.import_module, CONTRACTS):
        own = [name for name, thing in vars(module).items() if inspect.getmodule(thing) is module]
        names += [f"{module.__name__}:{name}" for name in own if not name.startswith("_")]
    for name in [*names, *NAMES]:
        yield name
        if inspect.isclass(find(name)) and is_ours(find(name)):
            yield from (f"{name}.{member}" for member in members_of(find(name)))


def sample_objects() -> dict[str, Any]:
    """One of each object whose attributes users read."""
    game = bee_envs.load("pollen")
    turns = bee_envs.env(game)
    turns.reset(seed=0)
    return {
        "game": game,
        "spec": game.spec,
        "component": game.components["objective_points"],
        "state": game.new_state(0),
        "batch": game.batch(1),
        "playouts": game.playouts(1),
        "replay": bee_envs.Replay.record(game, 0, []),
        "env": turns,
        "parallel_env": bee_envs.parallel_env(game),
        "gym_env": gymnasium.make("bee_envs/pollen-v0").unwrapped,
        "gym_vector": gymnasium.make_vec("bee_envs/pollen-v0", 1),
        "vec_env": bee_training.make_vec_env(game, 1),
    }


def attributes_of(thing: object) -> list[str]:
    names = {*getattr(thing, "__dict__", ()), *members_of(type(thing))}
    return sorted(name for name in names if not name.startswith("_"))


def commands(command: Any = None, name: str = "bee") -> dict[str, Any]:
    """Each command's arguments in order, and its flags. A value that may be left out is in brackets."""
    command = command or typer.main.get_command(cli.build_app())
    found = {name: {"arguments": [], "flags": {}}}
    for parameter in command.params:
        value = "value..." if parameter.nargs == -1 or parameter.multiple else "value"
        value = value if parameter.required else f"[{value}]"
        if parameter.param_type_name == "argument":
            found[name]["arguments"].append(f"{parameter.name}: {value}")
            continue
        for flag in [*parameter.opts, *parameter.secondary_opts]:
            found[name]["flags"][flag] = "[switch]" if parameter.is_flag else value
    for word, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{name} {word}")
    return found


def routes() -> dict[str, dict[str, bool]]:
    """Each route of the browser table, with what a request may hold and whether it must."""
    api = server.build_app(None, None).openapi()
    found = {}
    for path, methods in api["paths"].items():
        for method, route in methods.items():
            inputs = {
                f"{each['in']} {each['name']}": each["required"] for each in route.get("parameters", ())
            }
            for content in route.get("requestBody", {}).get("content", {}).values():
                form = api["components"]["schemas"][content["schema"]["$ref"].rpartition("/")[2]]
                inputs |= {f"body {key}": key in form.get("required", ()) for key in form["properties"]}
            found[f"{method.upper()} {path}"] = inputs
    return found


def entry_points() -> dict[str, dict[str, str]]:
    """The names in each group, with what they stand for."""
    project = tomllib.loads((Path(bee_envs.__file__).parents[1] / "pyproject.toml").read_text())["project"]
    return project["entry-points"] | {"scripts": project["scripts"]}


def agent_settings() -> dict[str, dict[str, Any]]:
    """Each agent's settings with their defaults."""
    return {
        name: {key: each.default for key, each in inspect.signature(find(target)).parameters.items()}
        for name, target in entry_points()["bee_envs.agents"].items()
    }


def vocabulary(game: bee_envs.Game) -> dict[str, Any]:
    """The names of one game."""
    return {
        "players": list(game.spec.players),
        "options": list(game.options),
        "components": list(game.components),
        "actions": [action.name for action in game.actions],
        "observation": {name: list(shape) for name, shape in game.observation_fields.items()},
        "score_sources": list(game.spec.score_sources),
        "endings": list(game.spec.endings),
    }


def play(state: bee_envs.State, rng: random.Random, steps: int | None = None) -> list[str]:
    """Play random moves, to the end or for `steps`, and return their names."""
    moves = []
    while not state.is_over and len(moves) != steps:
        moves.append(rng.choice(state.legal_names()))
        state.apply(moves[-1])
    return moves


def mid_game(game: bee_envs.Game) -> tuple[bee_envs.State, dict[str, Any]]:
    """A state in mid-game, and its description with one way to finish it."""
    state, rng = game.new_state(1), random.Random(1)
    play(state, rng, OPENING_STEPS)
    end = state.copy()
    moves = play(end, rng)
    assert moves, "the game is over too soon"
    story = {"settings": game.settings(), "position": state.to_dict(), "legal": state.legal_names()}
    return state, story | {"moves": moves, "scores": end.scores.tolist(), "returns": end.returns.tolist()}


def write(path: Path, data: dict[str, Any]) -> None:
    """One key a line, so that the file is short and a search finds the line."""
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in data.items())
    path.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def record(folder: Path) -> None:
    folder.mkdir()
    names = dict.fromkeys(MODULES) | {name: parameters_of(find(name)) for name in public_names()}
    write(folder / "names.json", names)
    write(folder / "attributes.json", {key: attributes_of(thing) for key, thing in sample_objects().items()})
    write(folder / "commands.json", commands())
    write(folder / "routes.json", routes())
    write(folder / "entry_points.json", entry_points())
    write(folder / "agents.json", agent_settings())
    for name in entry_points()["bee_envs.games"]:
        game = bee_envs.load(name)
        write(folder / f"{game.id}.json", {"names": vocabulary(game), **mid_game(game)[1]})
        state, story = mid_game(game.replace(players=game.spec.players[-1]))
        (folder / f"{game.id}.pickle").write_bytes(pickle.dumps(state))
        write(folder / f"{game.id}.pickle.json", story)


if __name__ == "__main__":
    record(FIXTURES / f"release-{sys.argv[1]}")
