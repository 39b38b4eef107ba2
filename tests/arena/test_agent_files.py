"""No result is reused, or mixed with new ones, after a file that an agent reads has changed."""

import json
import pickle
import shutil
import sys
from pathlib import Path

import pytest

from bee_benchmarks.arena import entrants, run_arena
from bee_benchmarks.arena.agent_files import pin_helpers
from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.arena.ladders import SUITES
from bee_benchmarks.workers.child import pack
from bee_envs.engine import BadInputError, make_agent
from bee_envs.engine.agents import parse_agent
from tests.app.test_cli import bee
from tests.arena.helpers import read_rows

NET = """
from net_helper import pick

class Net:
    def __init__(self, path, Depth=0):
        self.index, self.depth = int(open(path).read()), Depth

    def act(self, state):
        return pick(state.legal_actions(), self.index)
"""
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    Path("net.py").write_text(NET)
    Path("net_helper.py").write_text("def pick(actions, index):\n    return actions[index]\n")
    Path("a,b.pt").write_text("0")
    shutil.copy(SUITES / "1" / "pollen-ppo.safetensors", "w,1.safetensors")


def test_a_class_in_a_file_takes_settings():
    agent = make_agent("net.py:Net:path=a,b.pt, Depth=3")
    assert (agent.index, agent.depth) == (0, 3)
    with pytest.raises(BadInputError, match=r"failed to start.*'width'"):
        make_agent("net.py:Net:path=a,b.pt,width=3")
    with pytest.raises(BadInputError, match=r"name the class as well: net\.py:MyAgent:path=x"):
        make_agent("net.py:path=x")


@pytest.mark.parametrize(
    ("settings", "path"),
    [
        ("path=runs/a,b/w.st,sample=true", "runs/a,b/w.st"),
        ("path=2024,sample=true", "2024"),
        ('path="lr=1,n=2",sample=true', "lr=1,n=2"),
        (r'path="C:\runs\mine" , sample=True,', r"C:\runs\mine"),
    ],
)
def test_a_path_stays_whole(settings, path):
    assert parse_agent(f"ppo:{settings}").settings == {"path": path, "sample": True}


def test_replaced_weights_are_another_agent():
    agents = ["ppo:path=w,1.safetensors", "random"]
    run_arena("pollen", agents, 2, out="out")
    weights = Path("w,1.safetensors")
    weights.write_bytes(weights.read_bytes()[:-400] + bytes(400))
    with pytest.raises(BadInputError, match=r"a file of ppo:path=w,1\.safetensors has changed"):
        run_arena("pollen", agents, 2, out="out")


def test_a_changed_checkpoint_or_helper_is_another_agent():
    agents = ["net.py:Net:path=a,b.pt", "random"]
    run_arena("pollen", agents, 2, out="out")
    for file, text in (("a,b.pt", "-1"), ("net_helper.py", "def pick(actions, index): return actions[-1]")):
        before = Path(file).read_text()
        Path(file).write_text(text)
        with pytest.raises(BadInputError, match=r"a file of net\.py:Net:path=a,b\.pt has changed"):
            run_arena("pollen", agents, 2, out="out")
        Path(file).write_text(before)


def test_each_file_in_a_list_is_pinned_by_its_absolute_path(tmp_path):
    Path("other.pt").write_text("0")
    entrant = enter('net.py:Net:members=["a,b.pt","other.pt"]')
    assert entrant.source.settings["members"] == [str(tmp_path / "a,b.pt"), str(tmp_path / "other.pt")]
    Path("other.pt").write_text("-1")
    with pytest.raises(BadInputError, match=r"changed during the run.*other\.pt"):
        entrant.check_files()


@pytest.mark.filterwarnings("error")
def test_an_object_that_carries_on_in_a_folder_gets_a_warning():
    run_arena("pollen", [make_agent("greedy:beam=1"), "random"], 2, out="out")
    with pytest.warns(UserWarning, match="GreedyAgent was given as an object"):
        run_arena("pollen", [make_agent("greedy:beam=8"), "random"], 2, out="out")


@pytest.mark.filterwarnings("error")
def test_new_shipped_weights_get_a_warning(monkeypatch):
    for _ in range(2):
        run_arena("pollen", ["ppo", "random"], 2, out="out")
    Path("newer").write_text("other weights")
    monkeypatch.setattr(
        entrants, "shipped_choice", lambda agent, _: Path("newer" if agent == "ppo" else "none")
    )
    with pytest.warns(UserWarning, match="ppo may have other shipped weights"):
        assert run_arena("pollen", ["ppo", "random"], 2, out="out").games_reused == 2


def test_a_checkpoint_that_changes_during_the_run_stops_it():
    def replace_it(done, total):
        if done:
            Path("a,b.pt").write_text("-1")

    with pytest.raises(BadInputError, match=r"changed during the run.*a,b\.pt"):
        run_arena("pollen", ["net.py:Net:path=a,b.pt", "random"], 40, out="out", progress=replace_it)
    assert len(read_rows(Path("out"))) == 2


@pytest.mark.parametrize("name", ["ppo:path=w,1.safetensors", "net.py:Net:path=model"])
def test_a_worker_checks_its_own_copy_from_any_folder(name, monkeypatch, tmp_path):
    Path("model/inner").mkdir(parents=True)
    Path("model/inner/shard").write_text("0")
    entrant = pickle.loads(pack(enter(name)))
    monkeypatch.chdir("model")
    entrant.check_files()
    for file in ("w,1.safetensors", "model/inner/shard"):
        (tmp_path / file).write_text("other")
    with pytest.raises(BadInputError, match="not the same on every worker"):
        entrant.check_files()


def test_helpers_are_found_through_packages_and_other_helpers(tmp_path):
    Path("parts").mkdir()
    files = {
        "top.py": "import json, numpy\ndef load():\n    import parts.layers\n",
        "parts/__init__.py": "",
        "parts/layers.py": "from . import tools\nfrom net_helper import pick\nimport top",
        "parts/tools.py": "not Python (",
        "parts/unused.py": "",
        "json.py": "",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    helpers = ["net_helper.py", "parts/__init__.py", "parts/layers.py", "parts/tools.py"]
    assert list(pin_helpers(tmp_path / "top.py")) == helpers


def test_a_word_that_a_folder_happens_to_be_called_is_no_path():
    Path("place").mkdir()
    Path("place/notes").write_text("")
    entrant = enter("random:barred=place")
    assert entrant.build(0).barred and not entrant.other_files


def test_a_folder_from_before_files_were_recorded_carries_on_with_a_warning():
    agents = ["ppo:path=w,1.safetensors", "random"]
    run_arena("pollen", agents, 2, out="out")
    manifest = json.loads(Path("out/manifest.json").read_text())
    for agent in manifest["agents"]:
        del agent["files"]
    Path("out/manifest.json").write_text(json.dumps(manifest))
    with pytest.warns(UserWarning, match="before the files that ppo:path=.* were recorded"):
        assert run_arena("pollen", agents, 2, out="out").games_reused == 2


def test_the_command_says_how_many_games_it_played_and_reused(capsys):
    line = ["arena", "pollen", "random", "random", "--games", 6, "--out", "out"]
    assert "played now: 6. Reused from the results folder: 0." in bee(capsys, *line)[1]
    rows = Path("out/games.csv")
    rows.write_bytes(rows.read_bytes()[:-9])
    assert "played now: 2. Reused from the results folder: 4." in bee(capsys, *line, "--json")[2]


def test_a_run_that_an_installed_name_hides_gets_a_warning():
    shutil.copytree(FIXTURES / "run-1-ppo", "ppo")
    with pytest.warns(UserWarning, match=r"write \./ppo"):
        assert enter("ppo").family == "ppo"
    assert enter("./ppo").source.kind == enter(Path("ppo")).source.kind == "run"
