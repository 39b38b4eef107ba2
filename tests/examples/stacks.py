"""The examples at their full length, with the libraries that they need. Only `make test-stacks` runs this."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, *arguments):
    """The script's output. It is also printed, with the processor time that the script took."""
    before = os.times()
    done = subprocess.run([sys.executable, EXAMPLES / name, *arguments], stdout=subprocess.PIPE, text=True)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{done.stdout}{seconds:.0f} s of CPU")
    done.check_returncode()
    return done.stdout


@pytest.mark.parametrize(
    "name", ["self_play_ppo.py", "gumbel_alphazero.py", "stacks/torchrl_ppo.py", "stacks/tianshou_ppo.py"]
)
def test_the_whole_interval_is_above_a_half(name):
    rate, low, high = map(float, re.findall(r"([\d.]+)%", run(name)))
    assert 50 < low <= rate <= high


def test_rllib_takes_a_game_of_three():
    output = run("stacks/rllib_wrapper.py")
    rewards = [float(found) for found in re.findall(r"gets (\S+)", output)]
    assert "found no fault" in output
    assert len(rewards) == 3 and sum(rewards) == 0 and max(rewards) > 0
