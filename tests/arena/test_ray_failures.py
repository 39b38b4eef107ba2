"""What goes wrong on a cluster, with a stand-in for Ray's scheduler and Ray's own errors."""

import importlib.metadata
import sys
import types

import pytest

from bee_benchmarks.workers import spread
from tests.app.test_cli import bee

ray_errors = pytest.importorskip("ray.exceptions")
ARENA = "arena", "connect_four", "random", "random", "--games", 2, "--ray"


def cli_error(capsys, address="auto"):
    status, _, errors = bee(capsys, *ARENA, address)
    assert status == 2
    return errors.splitlines()[-1]


@pytest.fixture
def ray(monkeypatch):
    """Runs each task here, when its result is asked for."""
    fake = types.SimpleNamespace(exceptions=ray_errors, is_initialized=lambda: True, counts=[])
    fake.put, fake.get, fake.cancel = (lambda value: value), (lambda task: task()), (lambda task: None)
    fake.remote = lambda **_: lambda run: types.SimpleNamespace(remote=lambda *given: lambda: run(*given))
    fake.cluster_resources = lambda: fake.counts.append(1) or {"CPU": 2}
    monkeypatch.setitem(sys.modules, "ray", fake)
    return fake


@pytest.mark.parametrize(
    "error",
    [ray_errors.WorkerCrashedError(), ray_errors.OutOfMemoryError("low\non memory"), ConnectionError("gone")],
)
def test_a_lost_worker_is_one_line(ray, capsys, error):
    def fail(task):
        raise error

    ray.get = fail
    assert cli_error(capsys).startswith(
        f"bee: the Ray cluster could not finish a task: {type(error).__name__}"
    )


def test_a_worker_with_another_release_is_refused(ray, capsys, monkeypatch):
    def on_an_old_worker(task):
        with monkeypatch.context() as worker:
            worker.setattr(importlib.metadata, "version", lambda name: "0.0.1")
            return task()

    ray.get = on_an_old_worker
    assert "a Ray worker's bee-envs is 0.0.1" in cli_error(capsys)


def test_the_client_without_its_extra_names_the_extra(ray, capsys, monkeypatch):
    ray.is_initialized = lambda: False
    monkeypatch.setitem(sys.modules, "grpc", None)
    monkeypatch.setattr("socket.create_connection", lambda *_: pytest.fail("it tried to connect"))
    assert "'ray' extra" in cli_error(capsys, "ray://127.0.0.1:1")


def test_the_cores_are_not_counted_for_every_task(ray):
    assert list(spread(abs, range(-200, 0), ray="auto")) == list(range(200, 0, -1))
    assert len(ray.counts) <= 3
