"""A full disk and too little memory end every command with one line, and what it wrote carries on."""

import errno
import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from bee_app.commands import games
from bee_training.loop import Loop
from tests.app.test_cli import bee, refusal

resource = pytest.importorskip("resource")


def leave_room(room):
    """Writes now fail, as on a full disk, once a file has this many bytes."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


def with_little_room(capsys, room, *arguments):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    leave_room(room)
    try:
        return bee(capsys, *arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize("line", ["arena pollen random random", "balance power pollen --agent random"])
def test_a_full_disk_is_one_line_and_the_run_carries_on(capsys, tmp_path, line):
    command = [*line.split(), "--games", 600, "--workers", 1, "--out"]
    assert bee(capsys, *command, tmp_path / "whole")[0] == 0
    status, _, errors = with_little_room(capsys, 20_000, *command, tmp_path / "cut")
    assert status == 2 and errors.splitlines()[-1] == f"bee: {os.strerror(errno.EFBIG)}"
    assert bee(capsys, *command, tmp_path / "cut")[0] == 0
    whole, cut = (sorted((tmp_path / name).rglob("games.csv")) for name in ("whole", "cut"))
    assert [path.read_bytes() for path in cut] == [path.read_bytes() for path in whole]


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")  # TensorBoard's
@pytest.mark.parametrize("moment", ["_save", "_train"])
def test_a_disk_that_fills_during_training_is_one_line_and_the_run_resumes(
    capsys, tmp_path, monkeypatch, moment
):
    """The first checkpoint's weights fail, or else the logs do."""
    command = ["train", "pollen", "--algo", "zero", "--workers", 1, "--out", tmp_path, "--json"]
    carry_on = getattr(Loop, moment)

    def fill_the_disk(*arguments):
        leave_room({"_save": 10_000, "_train": 0}[moment])
        carry_on(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Loop, moment, fill_the_disk)
        status, _, errors = with_little_room(capsys, 10**9, *command, "--steps", 1, "--with", "curve_games=0")
    assert status == 2 and errors.splitlines()[-1] == f"bee: {os.strerror(errno.EFBIG)}"
    status, output, _ = bee(capsys, *command, "--resume")
    assert status == 0 and json.loads(output)["progress"]["steps"] > 0


def test_too_little_memory_is_one_line(capsys, monkeypatch):
    monkeypatch.setattr(games, "print_table", lambda *_, **__: bytearray(2**62))
    assert "not enough memory" in refusal(capsys, "games")


def test_a_writing_thread_adds_no_traceback(capsys, monkeypatch):
    def write(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    def write_twice(*_, **__):
        (thread := threading.Thread(target=write)).start()
        thread.join()
        write()

    monkeypatch.setattr(threading, "excepthook", threading.__excepthook__)
    monkeypatch.setattr(games, "print_table", write_twice)
    assert refusal(capsys, "games") == "bee: No space left on device"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written_is_one_line():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "bee_app", "components", "pollen"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "bee: No space left on device\n")
