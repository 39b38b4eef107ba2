"""A digest of each group of features over some stored games, since stored weights rely on what each id means.

python -m tests.games.feature_digests     adds the digests of new groups, and leaves the others
"""

import hashlib
import json
from pathlib import Path

import numpy as np

import bee_envs
from tests.reference.chance import below

PATH = Path(__file__).parents[1] / "fixtures" / "features.json"
GAMES = ("queenz", "radioactive_bees", "planet_bee", "pollen", "petrichor")


def positions(name):
    """Those of a random game at each player count, in the first box."""
    for players in bee_envs.load(name).spec.players:
        state, rng = bee_envs.load(name, players=players).at_edition(1).new_state(players), [players]
        while not state.is_over:
            yield state
            legal = state.legal_actions()
            state.apply(legal[below(rng, 0, len(legal))])


def digests(name):
    feature_set = bee_envs.load(name).feature_set
    totals, banked = np.zeros(feature_set.size, np.int64), []
    for step, state in enumerate(positions(name), 1):
        ids, amounts = state.features(step % state.game.num_players)
        np.add.at(totals, ids, step * np.round(1024 * amounts).astype(np.int64))
        banked.append(np.round(state.banked, 3).tolist())
    contents = {"banked points": banked}
    for group_name, group in feature_set.groups.items():
        shape = list(group.axes.values())
        contents[group_name] = shape, totals[group.first : group.first + np.prod(shape)].tolist()
    return {key: hashlib.sha256(repr(value).encode()).hexdigest()[:8] for key, value in contents.items()}


def stored_digests():
    return json.loads(PATH.read_text(encoding="utf-8"))


if __name__ == "__main__":
    stored = stored_digests()
    merged = {name: digests(name) | stored.get(name, {}) for name in GAMES}
    PATH.write_text(json.dumps(merged, indent=1) + "\n", encoding="utf-8")
