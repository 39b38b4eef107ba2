"""Runs in each released format must still play and resume."""

import shutil
from pathlib import Path

import pytest

import bee_agents
import bee_envs
from bee_training.runs import read_run
from bee_training.trainer import train


@pytest.mark.parametrize("name", ["run-1-ppo", "run-1-value"])
def test_a_stored_run_plays_and_resumes(name, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "fixtures" / name, tmp_path / name)
    state = bee_envs.load("connect_four").new_state(0)
    assert bee_agents.make(folder, 0).act(state) in state.legal_actions()
    before = read_run(folder).progress.steps
    assert train("connect_four", folder, steps=1, resume=True, workers=1).progress.steps > before > 0
