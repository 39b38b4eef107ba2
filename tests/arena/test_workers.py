import contextlib
import itertools
import os
import socket
import subprocess
import sys
import threading

import pytest

from bee_benchmarks.workers import spread, spreading
from bee_benchmarks.workers.child import ChildLostError
from bee_envs.engine import BadInputError


def test_endless_tasks_come_back_in_order_and_closing_ends_the_workers():
    with contextlib.closing(spread(lambda n: (n * n, os.getpid()), itertools.count(), workers=2)) as results:
        squares, workers = zip(*itertools.islice(results, 50), strict=True)
    assert list(squares) == [n * n for n in range(50)] and os.getpid() not in workers
    for worker in set(workers):
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


def test_only_a_long_job_leaves_this_process_by_default(monkeypatch):
    monkeypatch.setattr(spreading, "_count_cores", lambda: 2)
    assert set(spread(lambda n: os.getpid(), range(5))) == {os.getpid()}
    monkeypatch.setattr(spreading, "START_SECONDS", -1)
    assert list(spread(lambda n: (n, os.getpid()), [7])) != [(7, os.getpid())]


def test_a_task_whose_worker_dies_is_run_again_but_not_for_ever(tmp_path):
    def work(deaths):
        if len(list(tmp_path.iterdir())) < deaths:
            (tmp_path / str(os.getpid())).touch()
            os._exit(1)
        return "done"

    assert list(spread(work, [1], workers=2)) == ["done"]
    with pytest.raises(ChildLostError, match="two workers"):
        list(spread(work, [9], workers=2))


def test_an_error_in_a_task_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(spread(lambda n: 1 / n, [0], workers=2))


def test_a_function_that_cannot_be_sent_is_refused():
    lock = threading.Lock()
    with pytest.raises(BadInputError, match="another process"):
        list(spread(lambda n: lock, [0], workers=2))


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(
        "from bee_benchmarks.workers import spread\n"
        "def double(n):\n    print('noise')\n    return 2 * n\n"
        "print(list(spread(double, [4], workers=2)))\n"
    )
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True) == "[8]\n"


def test_a_wrong_ray_address_is_refused_at_once():
    pytest.importorskip("ray")
    with pytest.raises(BadInputError, match="HOST:PORT"):
        list(spread(abs, [0], ray="127.0.0.1"))
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(BadInputError, match="no Ray cluster answers"):
            list(spread(abs, [0], ray=f"127.0.0.1:{unused.getsockname()[1]}"))
