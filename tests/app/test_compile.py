"""`bee compile` leaves nothing for a first use to compile."""

import subprocess
import sys

from bee_app.cli import main

#: It compares what is linked, since other tests may have put any kernel in the cache.
FIRST_USES = """
import gymnasium
import bee_envs
from bee_app.cli import main

game = bee_envs.load("pollen")
assert main(["compile", "pollen", "--no-training"]) == 0
compiled = set(game._linker._copies)

agents = ["champion:simulations=2", "greedy", "mcts:simulations=2", "ppo", "random"]
assert main(["arena", "pollen", *agents, "--games", "2", "--workers", "1"]) == 0
game.playouts(2)
game.batch(2).successors()
environment = gymnasium.make(f"bee_envs/{game.id}")
environment.step(environment.reset(seed=0)[1]["action_mask"].argmax())
assert not (missed := set(game._linker._copies) - compiled), missed
"""


def test_after_it_a_first_use_needs_no_other_kernel(tmp_path):
    command = [sys.executable, "-c", FIRST_USES]
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("pollen: ")


def test_a_wrong_name_is_refused_before_any_work(capsys):
    assert main(["compile", "pollen", "polen"]) == 2
    output = capsys.readouterr()
    assert not output.out and "polen" in output.err and output.err.count("\n") == 1
