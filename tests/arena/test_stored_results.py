"""Results folders in each released format must still open, with every game kept."""

import json
import shutil
from pathlib import Path

import pytest

import bee_envs
from bee_benchmarks.arena import run_arena
from bee_benchmarks.arena.referee import Referee
from bee_benchmarks.balance import run_compare


def arena(out):
    return run_arena("pollen-v0", ["random", "greedy"], 4, out=out).to_dict()


def balance(out):
    other = bee_envs.load("pollen-v0", components={"objective_points": 2})
    return run_compare("pollen-v0", other, agent="random", games=8, metrics=["points.objectives"], out=out)


def holds(found, stored):
    """A later release may add keys."""
    if isinstance(stored, dict):
        return all(key in found and holds(found[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored))
    return found == pytest.approx(stored)


@pytest.mark.parametrize(("name", "command"), [("results-1-arena", arena), ("results-1-balance", balance)])
def test_another_release_gives_the_stored_results_without_playing(name, command, tmp_path, monkeypatch):
    folder = shutil.copytree(Path(__file__).parents[1] / "fixtures" / name, tmp_path / name)
    stored, manifest = (json.loads((folder / file).read_text()) for file in ("results.json", "manifest.json"))
    manifest["software"]["bee-envs"] = "0.0"
    (folder / "manifest.json").write_text(json.dumps(manifest))
    monkeypatch.setattr(Referee, "__call__", lambda *_: pytest.fail("a stored game was played again"))
    with pytest.warns(UserWarning, match="begun by bee-envs '0.0'"):
        assert holds(command(folder), stored)
