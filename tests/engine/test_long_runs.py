import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import bee_envs
from tests.engine.support import play_randomly

STATM = Path("/proc/self/statm")
#: Each does its work once briefly, to compile it, and then for many minutes.
LONG_RUNS = {
    "playouts": "game.playouts(10_000_000 if long else 1, seed=0)",
    "threaded playouts": "game.playouts(10_000_000 if long else 1, seed=0, threads=2)",
    "mcts": "make_agent(f'mcts:simulations={10**9 if long else 50}', 0).act(game.new_state(0))",
}
SCRIPT = """
import signal, bee_envs
from bee_envs.engine import make_agent

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
game = bee_envs.load("queenz", players=4)
try:
    for long in (False, True):
        print(flush=True)
        {work}
except KeyboardInterrupt:
    print("interrupted", flush=True)
"""


def resident_bytes():
    return int(STATM.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def memory_growth(game, steps):
    """Bytes gained over `steps` in a batch, with single games and playouts between, after a warm-up."""
    batch, dice = game.batch(1000, seed=0), np.random.default_rng(0)
    preferences = dice.integers(1, 128, (16, *batch.masks.shape), np.int8)
    for step in range(-200, steps // batch.size):
        if step == 0:
            before = resident_bytes()
        batch.step((batch.masks * preferences[step % 16]).argmax(axis=1))
        if step % 10 == 0:
            play_randomly(batch.state(0).resample(0, seed=0))
            game.playouts(10, seed=0)
    return resident_bytes() - before


@pytest.mark.skipif(not STATM.exists(), reason="reads Linux's count of resident memory")
def test_ten_million_steps_leave_memory_flat():
    assert memory_growth(bee_envs.load("connect_four"), 10_000_000) < 2_000_000


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
@pytest.mark.parametrize("run", LONG_RUNS)
def test_ctrl_c_stops_a_long_run(run):
    command = [sys.executable, "-c", SCRIPT.format(work=LONG_RUNS[run])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert [process.stdout.readline() for _ in range(2)] == ["\n", "\n"]
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[0] == "interrupted\n"
        finally:
            process.kill()
