"""A program that was written against a release keeps working. Adding is allowed; nothing else is."""

import ast
import importlib
import inspect

import pytest

import bee_envs
from bee_envs.engine import make_agent
from tests.release.releases import RELEASES, each_release, each_released_game, recorded
from tools import record_release as today


def signature_of(text):
    """The signature that `parameters_of` wrote."""
    arguments = ast.parse(f"def f{text.replace('=', '=None')}: pass").body[0].args
    kinds, empty = inspect.Parameter, inspect.Parameter.empty
    positional = [(each.arg, kinds.POSITIONAL_ONLY) for each in arguments.posonlyargs]
    positional += [(each.arg, kinds.POSITIONAL_OR_KEYWORD) for each in arguments.args]
    defaults = [empty] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    parameters = [kinds(*each, default=default) for each, default in zip(positional, defaults, strict=True)]
    if arguments.vararg:
        parameters.append(kinds(arguments.vararg.arg, kinds.VAR_POSITIONAL))
    for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        parameters.append(kinds(each.arg, kinds.KEYWORD_ONLY, default=default or empty))
    if arguments.kwarg:
        parameters.append(kinds(arguments.kwarg.arg, kinds.VAR_KEYWORD))
    return inspect.Signature(parameters)


def keeps_working(released, now):
    """Whether every call that the release allowed still gives each value to the same parameter."""
    if now is None:
        return False
    old, new = (list(signature_of(text).parameters.values()) for text in (released, now))
    by_name = {each.name: each for each in new}
    kept = []
    for place, before in enumerate(old):
        if before.kind in (before.VAR_POSITIONAL, before.VAR_KEYWORD):
            after = next((each for each in new if each.kind == before.kind), None)
            fits = after and (before.kind == before.VAR_KEYWORD or new.index(after) == place)
        elif before.kind == before.POSITIONAL_ONLY:
            after = new[place] if place < len(new) else None
            fits = after and after.kind <= after.POSITIONAL_OR_KEYWORD
        else:
            after = by_name.get(before.name)
            is_in_place = after and after.kind == after.POSITIONAL_OR_KEYWORD and new.index(after) == place
            is_named = after and after.kind in (after.POSITIONAL_OR_KEYWORD, after.KEYWORD_ONLY)
            fits = is_named if before.kind == before.KEYWORD_ONLY else is_in_place
        if not fits or (is_required(after) and not is_required(before)):
            return False
        kept.append(after)
    return not any(is_required(each) for each in new if each not in kept)


def is_required(parameter):
    is_single = parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return is_single and parameter.default is parameter.empty


@pytest.mark.parametrize(
    ("now", "works"),
    [
        ("(a, /, b, c=, *, d=, **rest)", True),
        ("(x, b=, c=, d=, e=, **others)", True),
        ("(a, /, c, b=, *, d=, **rest)", False),
        ("(a, /, b, new=, c=, *, d=, **rest)", False),
        ("(a, /, b, c, *, d=, **rest)", False),
        ("(a, /, b, *, c=, d=, **rest)", False),
        ("(a, /, b, c=, *, e=, **rest)", False),
        ("(a, /, b, c=, *, d=, e, **rest)", False),
        ("(a, /, b, c=, *, d=)", False),
        (None, False),
    ],
)
def test_a_changed_signature_is_judged_rightly(now, works):
    assert keeps_working("(a, /, b, c=, *, d=, **rest)", now) == works


def test_a_release_has_been_recorded():
    assert RELEASES[0].name == "release-0.1.0"


def fault_of(name, parameters):
    module, _, attribute = name.partition(":")
    try:
        found = today.find(name) if attribute else importlib.import_module(module)
    except (ImportError, AttributeError):
        return "is gone"
    if module in today.PACKAGES and attribute.split(".")[0] not in importlib.import_module(module).__all__:
        return "has left __all__"
    if parameters and not keeps_working(parameters, today.parameters_of(found)):
        return f"took {parameters}, and now takes {today.parameters_of(found)}"
    return None


@each_release
def test_the_public_names_take_what_they_took(release):
    faults = {name: fault_of(name, parameters) for name, parameters in recorded(release, "names").items()}
    assert {name: fault for name, fault in faults.items() if fault} == {}


@each_release
def test_objects_keep_their_attributes(release):
    objects, released = today.sample_objects(), recorded(release, "attributes")
    assert [
        f"{key}.{name}" for key in released for name in released[key] if not hasattr(objects[key], name)
    ] == []


def accepts(now, released):
    """Whether an argument or a flag takes what it took. It may become optional, or come to take several."""
    now, released = now.rpartition(" ")[2], released.rpartition(" ")[2]
    return now.strip("[.]") == released.strip("[.]") and all(
        mark in now for mark in ("[", "...") if mark in released
    )


@each_release
def test_the_commands_keep_their_arguments_and_flags(release):
    commands = today.commands()
    for name, released in recorded(release, "commands").items():
        arguments, flags = commands[name]["arguments"], dict(commands[name]["flags"])
        count = len(released["arguments"])
        assert len(arguments) >= count and all(map(accepts, arguments, released["arguments"])), name
        for flag, value in released["flags"].items():
            assert accepts(flags.pop(flag, "gone"), value), f"{name} {flag}"
        added = [*arguments[count:], *flags.values()]
        assert all(value.endswith("]") for value in added), f"{name} requires something new"


@each_release
def test_the_table_keeps_its_routes(release):
    routes = today.routes()
    for route, released in recorded(release, "routes").items():
        assert released.keys() <= routes[route].keys(), route
        assert all(released.get(name) for name, required in routes[route].items() if required), route


@each_release
def test_the_entry_points_keep_their_names_and_their_targets_still_import(release):
    groups = today.entry_points()
    for group, released in recorded(release, "entry_points").items():
        assert released.keys() <= groups[group].keys()
        for target in released.values():
            assert today.find(target) if ":" in target else importlib.import_module(target).SPEC


@each_release
def test_the_agents_take_their_settings(release):
    targets = recorded(release, "entry_points")["bee_envs.agents"]
    for name, defaults in recorded(release, "agents").items():
        assert isinstance(make_agent(name), type(today.find(targets[name])(**defaults)))


@each_released_game
def test_a_game_keeps_its_names_and_its_layout(release, game_id):
    names, released = today.vocabulary(bee_envs.load(game_id)), recorded(release, game_id)["names"]
    assert names["actions"] == released["actions"]
    assert list(names["observation"].items()) == list(released["observation"].items())
    for key in ("score_sources", "endings"):
        assert names[key][: len(released[key])] == released[key]
    for key in ("players", "options", "components"):
        assert set(released[key]) <= set(names[key])
