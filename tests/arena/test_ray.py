import contextlib
import os
import secrets
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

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
def test_a_cluster_gives_the_rows_of_a_local_run_even_if_a_node_is_killed(tmp_path, monkeypatch):
    pytest.importorskip("ray")
    (tmp_path / "workers").mkdir()
    monkeypatch.setenv("WORKER_LOG", str(tmp_path / "workers"))
    ray_cluster.play(tmp_path / "local")
    (tmp_path / "workers" / str(os.getpid())).unlink()
    with private_ray_environment() as environment:
        command = [sys.executable, "-m", ray_cluster.__name__, tmp_path]
        subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], check=True, timeout=400)
    assert int((tmp_path / "killed_at").read_text()) < ray_cluster.GAMES - 4
    assert read_rows(tmp_path / "whole") == read_rows(tmp_path / "local") == read_rows(tmp_path / "maimed")
