"""The standard that each of our games meets. CI runs these with bounds checks too."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bee_envs
from bee_envs.testing import check_game
from tests.games.playthroughs import path_of, playthrough
from tests.reference.compare import compare_games, reference_for, second_box

ROOT = Path(__file__).parents[2]
GAMES = sorted(path.stem for path in second_box("any").parent.glob("*.toml"))
VARIANTS = [
    pytest.param(name, options, id=f"{name}-{index}")
    for name in GAMES
    for index, options in enumerate(reference_for(name).VARIANTS)
]
HOMES = {
    "rules": ("decide", "resolve_chance"),
    "hidden": ("resample",),
    "observation": ("observe",),
    "features": ("features",),
    "position": ("to_dict", "from_dict"),
    "render": ("draw_text", "draw_svg"),
    "heuristic": ("estimate",),
    "guide": ("rules_text", "prompt"),
}


def test_every_game_of_ours_is_covered():
    folders = sorted(path.parent.name for path in (ROOT / "bee_envs" / "games").glob("*/components.toml"))
    assert folders == GAMES
    assert set(GAMES) <= set(bee_envs.available_games())


@pytest.mark.parametrize("name", GAMES)
def test_a_hook_has_the_same_home_in_every_game(name):
    spec, package = bee_envs.load(name).spec, f"bee_envs.games.{name}"
    for home, hooks in HOMES.items():
        assert {getattr(spec, hook).__module__ for hook in hooks} == {f"{package}.{home}"}
    assert spec.narrator is sys.modules[f"{package}.events"].NARRATOR


@pytest.mark.parametrize(("name", "options"), VARIANTS)
def test_it_keeps_the_contract(name, options):
    check_game(bee_envs.load(name, **options), games=1, seed=1)


@pytest.mark.parametrize("name", GAMES)
def test_it_keeps_the_contract_on_other_components(name):
    variants = reference_for(name).VARIANTS
    for options in (variants[0], variants[len(variants) // 2], variants[-1]):
        check_game(bee_envs.load(name, components=second_box(name), **options), games=1, seed=2)


@pytest.mark.parametrize("box", [None, second_box], ids=["own box", "second box"])
@pytest.mark.parametrize("name", GAMES)
def test_it_agrees_with_its_reference_model(name, box):
    laps = 2 if box else 4
    reached = compare_games(
        name, laps * len(reference_for(name).VARIANTS), box and box(name), position_every=5
    )
    assert reached.total() > 0


@pytest.mark.parametrize("name", GAMES)
def test_the_stored_playthrough_is_unchanged(name):
    assert playthrough(name) == path_of(name).read_text(encoding="utf-8")


def outcomes(name):
    """Random games and a short greedy one, for comparing the jitted code with plain Python."""
    game = bee_envs.load(name, players=max(bee_envs.load(name).spec.players))
    played = game.playouts(2, seed=3)
    state, greedy = game.new_state(3), bee_envs.engine.make_agent("greedy:beam=2", 3)
    for _ in range(12):
        state.apply(greedy.act(state))
    return f"{played.scores.tolist()} {played.steps.tolist()} {state.resample(0, 1).to_dict()}\n"


@pytest.mark.parametrize("name", GAMES)
def test_plain_python_gives_the_same_games(name):
    script = (
        "from tests.games.test_every_game import outcomes, playthrough\n"
        f"print(playthrough({name!r}) + outcomes({name!r}), end='')"
    )
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONUTF8": "1"}
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", script]
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    assert result.stdout == path_of(name).read_text(encoding="utf-8") + outcomes(name)


@pytest.mark.parametrize("name", GAMES)
def test_the_manual_page_names_everything(name):
    game, page = bee_envs.load(name), (ROOT / "docs" / "games" / f"{name}.md").read_text(encoding="utf-8")
    spec = game.spec
    names = [*game.options, *game.observation_fields, *game.action_kinds, *spec.score_sources, *spec.endings]
    names += spec.setup_draws(game.new_state(0).to_dict())
    assert [word for word in names if not re.search(rf"\b{re.escape(word)}\b", page)] == []
    assert f"../pictures/{name}.svg" in page
    assert (ROOT / "docs" / "pictures" / f"{name}.svg").is_file()
