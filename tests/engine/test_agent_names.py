import sys

import numpy as np
import pytest

import bee_envs
from bee_envs import BadInputError, IllegalActionError
from bee_envs.engine import act_in_batch, available_agents, make_agent

FIRST = "class First:\n    def act(self, state):\n        return state.legal_actions()[0]\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    files = {
        "mine.py": FIRST + "class Mute: pass\nclass Needy(First):\n    def __init__(self, depth): pass\n",
        "broken.py": "raise RuntimeError('no weights')",
        "run/run.json": '{"agent": "nonesuch"}',
        "nameless/run.json": "{}",
        "empty/notes.txt": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_shipped_agents_take_settings_and_a_seed():
    assert {"random", "greedy", "mcts"} <= set(available_agents())
    agent = make_agent(" MCTS: Simulations = 40, estimate=False,")
    assert (agent.simulations, agent.estimate) == (40, False) and make_agent(agent) is agent
    state = bee_envs.load("connect_four").new_state(0)
    choices = [[make_agent("random", seed).act(state) for seed in range(30)] for _ in range(2)]
    assert choices[0] == choices[1] and len(set(choices[0])) > 1


def test_a_users_file_may_have_any_name_and_import_its_neighbours(folder):
    (folder / "own").mkdir()
    (folder / "own" / "neighbouring_file.py").write_text(FIRST)
    (folder / "own" / "json.py").write_text("from neighbouring_file import First")
    assert make_agent("own/json.py:First").act(bee_envs.load("connect_four").new_state(0)) == 0
    assert hasattr(sys.modules["json"], "dumps")


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("gredy", "did you mean 'greedy'"),
        ("mcts:simulation=4", "did you mean 'simulations'"),
        ("mcts:400", "KEY=VALUE"),
        ("mcts:simulations=many", "must be an integer"),
        ("mine.py", "name the class"),
        ("mine.py:Frist", "did you mean 'First'"),
        ("mine.py:Mute", "no method act"),
        ("mine.py:Needy", "failed to start"),
        ("absent.py:First", "no agent file"),
        ("broken.py:First", "RuntimeError: no weights"),
        ("empty", "not a training run"),
        ("nameless", "names no agent"),
        ("run", "unknown agent 'nonesuch'"),
        (7, "an object with a method act"),
    ],
)
def test_bad_names_are_refused(agent, message):
    with pytest.raises(BadInputError, match=message):
        make_agent(agent)


class Spy:
    def __init__(self, answer=None):
        self.answer, self.seen = answer, []

    def act(self, state):
        self.seen.append(state)
        return state.legal_names()[0] if self.answer is None else self.answer


def test_a_plain_agent_in_a_batch_sees_only_what_the_mover_knows():
    batch, spy = bee_envs.load("queenz").batch(3, seed=0), Spy()
    actions = act_in_batch(spy, batch, np.array([False, True, False]))
    (view,), real = spy.seen, batch.state(1)
    assert actions[1] == real.legal_actions()[0]
    assert view.to_dict(real.player) == real.to_dict(real.player)
    assert view.to_dict()["bag"] != real.to_dict()["bag"]
    with pytest.raises(IllegalActionError):
        act_in_batch(Spy(1.5), batch, np.ones(3, bool))
