"""Our games and agents stand on the public names alone, so that anyone else can write their like."""

import ast
import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOR_GAMES = ("bee_envs.engine", "bee_envs.placement", "bee_envs.drawing")
#: `stepping` and `hooks` are modules that the engine exports whole.
WHOLE_MODULES = ("bee_envs.engine.stepping", "bee_envs.engine.hooks")


def public_names(module_name):
    module = importlib.import_module(module_name)
    if module_name in FOR_GAMES:
        return module.__all__
    own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module_name]
    return [name for name in own if not name.startswith("_")]


def imports(source):
    """Each import as (module, name). The name is None where a whole module is imported."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from ((module, alias.name) for alias in node.names)


def private_imports(source, allowed):
    """What `source` takes from our packages that is not public, except from the packages in `allowed`."""
    found = []
    for module, name in imports(source):
        dotted = f"{module}.{name}" if name else module
        is_allowed = any(f"{dotted}.".startswith(f"{package}.") for package in allowed)
        if is_allowed or not module.startswith(("bee_", "..")):
            continue
        is_public_module = module in FOR_GAMES + WHOLE_MODULES
        if not (is_public_module and (name is None or name in public_names(module))):
            found.append(dotted)
    return found


def breaches(folder, *allowed):
    sources = {path: path.read_text(encoding="utf-8") for path in folder.rglob("*.py")}
    assert sources
    return [f"{path.name}: {name}" for path in sources for name in private_imports(sources[path], allowed)]


@pytest.mark.parametrize("game", sorted(path.parent.name for path in ROOT.glob("bee_envs/games/*/rules.py")))
def test_our_games_import_only_public_names(game):
    assert breaches(ROOT / "bee_envs" / "games" / game, f"bee_envs.games.{game}") == []


def test_the_example_plug_in_imports_only_public_names():
    assert breaches(ROOT / "examples" / "connect_four") == []


def test_our_agents_import_only_public_names_of_the_engine():
    """`support` lies below the engine, and serves all of our packages."""
    assert breaches(ROOT / "agents" / "bee_agents", "bee_agents", "bee_envs.support") == []


@pytest.mark.parametrize(
    "line",
    [
        "from bee_envs.engine.toolkit.header import allow",
        "from bee_envs.engine import toolkit",
        "from bee_envs.engine.stepping import seed_streams",
        "import bee_envs.placement.rows",
        "from ...engine import kernels",
        "def later():\n    from bee_envs.games.pollen_deluxe import SPEC",
    ],
)
def test_a_private_import_would_be_noticed(line):
    assert len(private_imports(line, ["bee_envs.games.pollen"])) == 1
