"""Results folders of each release must still open with every game kept, and carry on to the same games."""

import dataclasses
import json
import shutil
from pathlib import Path

import pytest

import bee_envs
from bee_benchmarks.arena import run_arena
from bee_benchmarks.arena.referee import Referee
from bee_benchmarks.balance import costs, experiment, metrics, recorder
from bee_envs.engine import BadInputError
from tests.app.test_cli import bee, refusal

pytestmark = pytest.mark.filterwarnings("ignore:.*was begun by bee-envs")

#: The commands that made the folders. The Queenz ones have its first edition of components.
COMMANDS = {
    "arena": None,
    "balance": "balance compare pollen-v0 --with objective_points=2 --agent random --games 8 "
    "--metric points.objectives",
    "queenz": "arena queenz greedy random --games 4",
    "compare": "balance compare queenz --with head_start=0,2 --effort 0.002",
    "sweep": "balance sweep pollen objective_points 1..2 --effort 0.0005",
    "report": "balance report pollen --effort 0.0005",
    "suite": "arena --suite queenz random --games 2",
}


def stored_folder(name, tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / f"results-1-{name}", tmp_path / name)


def stored_results(name, folder):
    stored = json.loads((folder / "results.json").read_text())
    for match in stored["matches"] if name == "suite" else ():  # the release rated the agent against itself
        del match["anchor"]
        for agent in match["agents"]:
            del agent["rating"], agent["rating_low"], agent["rating_high"]
    stored.pop("rests_on", None)  # notes on components may be corrected
    return stored


def resume(capsys, name, folder):
    if name == "arena":  # made from Python, where there is no move timeout
        return run_arena("pollen-v0", ["random", "greedy"], 4, out=folder).to_dict()
    status, output, errors = bee(capsys, *COMMANDS[name].split(), "--workers", 1, "--out", folder, "--json")
    assert status == 0, errors
    return json.loads(output)


def assert_holds(found, stored, place="results"):
    """A later release may add keys, and reword its statements."""
    if isinstance(stored, dict):
        for key in stored.keys() - {"headline", "detail"}:
            assert_holds(found[key], stored[key], f"{place}.{key}")
    elif isinstance(stored, list):
        assert len(found) == len(stored), place
        for number, pair in enumerate(zip(found, stored, strict=True)):
            assert_holds(*pair, f"{place}[{number}]")
    else:
        assert found == pytest.approx(stored), place


def rows_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("games.csv")}


@pytest.fixture
def no_play(monkeypatch):
    monkeypatch.setattr(Referee, "__call__", lambda *_: pytest.fail("a stored game was played again"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_released_folder_gives_its_results_without_playing(name, tmp_path, capsys, no_play):
    folder = stored_folder(name, tmp_path)
    stored = stored_results(name, folder)
    assert_holds(resume(capsys, name, folder), stored)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_released_folder_that_was_stopped_carries_on_to_the_same_games(name, tmp_path, capsys):
    folder = stored_folder(name, tmp_path)
    whole = rows_in(folder)
    for path, rows in whole.items():
        (folder / path).write_bytes(rows[:-9])
    resume(capsys, name, folder)
    assert rows_in(folder) == whole


def test_another_release_warns_that_its_agents_may_differ(tmp_path, capsys):
    folder = stored_folder("arena", tmp_path)
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["software"]["bee-envs"] = "0.0"
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.warns(UserWarning, match="begun by bee-envs '0.0'"):
        resume(capsys, "arena", folder)


@pytest.fixture
def new_metric(monkeypatch):
    """A metric that needs a measure which the stored games lack."""
    old_metrics, measure = metrics.metrics_of, metrics.Metric("new", "New", lambda games: games["new"])
    monkeypatch.setattr(metrics, "metrics_of", lambda *given: [*old_metrics(*given), measure])
    monkeypatch.setattr(experiment, "GAME_FLOW", ("new", *experiment.GAME_FLOW))
    flow = recorder.MeasureRecorder._game_flow
    monkeypatch.setattr(recorder.MeasureRecorder, "_game_flow", lambda self: (flow(self)[1], *flow(self)))


@pytest.fixture
def retuned_hints():
    """Pollen gets a narrower beam. Queenz's folder has the least size already, so its games get cheaper."""
    factors = {"pollen": 40, "queenz": 1 / 4}
    specs = {spec: spec.search for spec in (bee_envs.load(name).spec for name in factors)}
    for spec, hints in specs.items():
        greedy_ms = factors[spec.name] * hints.greedy_ms
        object.__setattr__(spec, "search", dataclasses.replace(hints, greedy_ms=greedy_ms))
    assert costs.quick_greedy(bee_envs.load("pollen")) != "greedy"
    yield
    for spec, hints in specs.items():
        object.__setattr__(spec, "search", hints)


@pytest.mark.parametrize("change", ["new_metric", "retuned_hints"])
@pytest.mark.parametrize("name", ["compare", "sweep", "report"])
def test_a_resumed_folder_supplies_its_own_defaults(name, change, tmp_path, capsys, request):
    request.getfixturevalue(change)
    folder = stored_folder(name, tmp_path)
    stored, whole = stored_results(name, folder), rows_in(folder)
    last = max(whole)
    (folder / last).write_bytes(whole[last][:-9])
    assert_holds(resume(capsys, name, folder), stored)
    assert rows_in(folder) == whole


def test_an_experiment_that_was_never_begun_gets_the_size_of_the_first(tmp_path, capsys, retuned_hints):
    folder = stored_folder("sweep", tmp_path)
    whole = rows_in(folder)
    shutil.rmtree(folder / max(whole).parent)
    resume(capsys, "sweep", folder)
    assert rows_in(folder) == whole


def test_a_game_may_gain_an_option(tmp_path, capsys, no_play):
    folder = stored_folder("arena", tmp_path)
    manifest = json.loads((folder / "manifest.json").read_text())
    del manifest["options"]["young_osmia"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert resume(capsys, "arena", folder)["games"] == 4
    with pytest.raises(BadInputError, match="differs in options"):
        run_arena(bee_envs.load("pollen", young_osmia=True), ["random", "greedy"], 4, out=folder)


def test_components_that_the_user_chose_are_not_replaced_by_the_folders(tmp_path, capsys):
    line = f"{COMMANDS['queenz']} --set orchids_per_colour=19,2,3,1 --out"
    assert "differs in components" in refusal(capsys, *line.split(), stored_folder("queenz", tmp_path))
