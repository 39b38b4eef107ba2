"""`python -m bee_training.ship RUN...`: make runs' weights the ones that come with the package."""

import json
import re
import sys
from pathlib import Path

import numpy as np

from bee_agents.networks.tuning import shipped_search
from bee_agents.networks.weights import SHIPPED, WEIGHTS_FILE, read_tensors, shipped_file, write_tensors
from bee_envs.engine import require
from bee_training.runs import read_run

MAX_BYTES = 3_000_000


def ship(run: Path, folder: Path = SHIPPED) -> Path:
    """Write a run's weights into `folder` as float16, with its progress and curve, and return the file.

    A run that carried the shipped network on at one player count gets a file for that count alone.
    """
    tensors, metadata = read_tensors(run / WEIGHTS_FILE)
    stored = read_run(run)
    metadata["training"] = stored.model_dump_json(include={"progress", "curve"})
    is_specialised = stored.settings.get("start_from") == "champion" and not stored.settings["mix_players"]
    players = stored.players[0] if is_specialised else None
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
