import csv
import time
from pathlib import Path


def read_rows(folder):
    with (folder / "games.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def snapshot(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def processes_with(marker):
    """The ids of the live processes whose environment holds `marker`. Linux only."""
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [int(path.parent.name)] * (marker.encode() in path.read_bytes())
        except OSError:
            continue
    return found
