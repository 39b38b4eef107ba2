"""`python -m bee_training.ship RUN...`: make runs' weights the ones that come with the package."""

import json
import re
import sys
from pathlib import Path

import numpy as np

from bee_agents.networks.tuning import shipped_search
from bee_agents.networks.weights import SHIPPED, WEIGHTS_FILE, read_tensors, shipped_file, write_tensors
from bee_envs.engine import load_settings, require
from bee_training.runs import Run, read_run

MAX_BYTES = 3_000_000


def _own_count(run: Run) -> int | None:
    has_one_count = run.algo == "zero" and len(run.players) == 1
    return run.players[0] if has_one_count and len(load_settings(run.game).spec.players) > 1 else None


def ship(run: Path, folder: Path = SHIPPED) -> Path:
    """Write a run's weights into `folder` as float16, with its progress and curve, and return the file.

    A `zero` run that learnt only one of its game's player counts gets a file for that count alone.
    """
    tensors, metadata = read_tensors(run / WEIGHTS_FILE)
    stored = read_run(run)
    metadata["training"] = stored.model_dump_json(include={"progress", "curve"})
    players = _own_count(stored)
    path = shipped_file(stored.agent, metadata["game"], folder, players)
    neutral = f"--out runs/{path.stem}"  # where the run was kept is nobody's concern
    metadata["command"] = re.sub(r"--out ('[^']*'|\S+)", neutral, metadata["command"])
    if stored.algo == "zero":  # the search may have been tuned since the run began
        metadata["search"] = json.dumps(shipped_search(metadata["game"], players))
    halves = {name: tensor.astype(np.float16) for name, tensor in tensors.items()}
    size = sum(tensor.nbytes for tensor in halves.values()) + 2 * len(str(metadata))
    require(size <= MAX_BYTES, f"the weights of {run} take {size:,} bytes; the most is {MAX_BYTES:,}")
    folder.mkdir(exist_ok=True)
    write_tensors(path, halves, metadata)
    return path


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(ship(Path(name)))
