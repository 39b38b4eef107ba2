"""Trains on a two-node Ray cluster, then plays on it with and without losing a node. See `test_ray.py`."""

import os
import sys
from pathlib import Path
from unittest import mock

from bee_benchmarks.arena import run, run_arena
from bee_training import train
from tests.arena.user_agents import named

GAMES = 120
#: Ray gives up on a silent node after a few seconds instead of a minute.
QUICK_HEALTH_CHECKS = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}


def play(out, **options):
    run_arena("pollen", [named("Reporting"), "mcts:simulations=20"], GAMES, out=out, **options)


def learn(out, **options):
    """Several rounds, so that each worker also starts from a network that came from the other."""
    train("pollen", out, algo="zero", steps=10_000, curve_games=0, **options)


def play_on_cluster(cluster, folder):
    second, log = next(iter(cluster.worker_nodes)), Path(os.environ["WORKER_LOG"])

    def kill_once_both_nodes_play(done, total):
        workers = {path.name for path in log.iterdir()} - {str(os.getpid())}
        if cluster.worker_nodes and len(workers) >= 2 and done >= total // 4:
            cluster.remove_node(second, allow_graceful=False)  # SIGKILL, by its own process ids
            (folder / "killed_at").write_text(str(done))

    play(folder / "whole", ray=cluster.address)
    for path in log.iterdir():
        path.unlink()
    play(folder / "maimed", ray=cluster.address, progress=kill_once_both_nodes_play)


def main(folder):
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    run.MAX_TASK_ROTATIONS = 1  # many tasks, so that each node always has one to lose
    cluster = Cluster()
    try:
        # Even with the dashboard and usage statistics off, this server would ask cloud metadata services
        # where it is running.
        with mock.patch.object(Node, "start_api_server"):
            options = {
                "node_ip_address": "127.0.0.1",
                "include_dashboard": False,
                "include_log_monitor": False,
            }
            cluster.add_node(**options, no_monitor=True, _system_config=QUICK_HEALTH_CHECKS)
            cluster.add_node(**options)
        learn(folder / "learnt", ray=cluster.address)
        play_on_cluster(cluster, folder)
    finally:
        cluster.shutdown()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
