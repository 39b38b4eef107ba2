import contextlib
import os
import secrets
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from bee_agents.networks.weights import WEIGHTS_FILE, read_tensors
from tests.arena import ray_cluster
from tests.arena.helpers import processes_with, read_rows, wait_for


@contextlib.contextmanager
def private_ray_environment():
    """Keeps Ray on 127.0.0.1 and in a folder of its own, and checks that none of its processes is left."""
    with tempfile.TemporaryDirectory(prefix="ray") as folder:  # short, for the sake of its sockets' paths
        marker = f"RAY_TMPDIR={folder}"
        try:
            yield os.environ | {
                "RAY_TMPDIR": folder,
                "RAY_USAGE_STATS_ENABLED": "0",
                "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too, this means loopback only
                "RAY_AUTH_TOKEN": secrets.token_hex(32),
                "SPT_NOENV": "1",  # process titles must not overwrite the marker
            }
            wait_for(lambda: not processes_with(marker), 30)
        finally:
            for process in processes_with(marker):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(process, signal.SIGKILL)


@pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")
def test_a_cluster_learns_and_plays_as_local_workers_do_even_if_a_node_is_killed(tmp_path, monkeypatch):
    """One test, since starting a cluster is slow."""
    pytest.importorskip("ray")
    (tmp_path / "workers").mkdir()
    monkeypatch.setenv("WORKER_LOG", str(tmp_path / "workers"))
    ray_cluster.learn(tmp_path / "learnt locally", workers=2)
    ray_cluster.play(tmp_path / "local")
    (tmp_path / "workers" / str(os.getpid())).unlink()
    with private_ray_environment() as environment:
        command = [sys.executable, "-m", ray_cluster.__name__, tmp_path]
        subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], check=True, timeout=400)
    assert int((tmp_path / "killed_at").read_text()) < ray_cluster.GAMES - 4
    assert read_rows(tmp_path / "whole") == read_rows(tmp_path / "local") == read_rows(tmp_path / "maimed")
    there, here = (read_tensors(tmp_path / name / WEIGHTS_FILE)[0] for name in ("learnt", "learnt locally"))
    np.testing.assert_equal(there, here)
