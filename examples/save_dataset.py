"""An agent's games against itself, saved for imitation or offline learning with one row a decision.

Usage: `python save_dataset.py [GAME [AGENT [GAMES [FILE]]]]`. Read the file with `numpy.load`.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

import bee_agents
import bee_envs
from bee_envs.engine import Purpose, derive_seed, fair_view

DEFAULTS = ["pollen", "greedy", "100", "games.npz"]


def play(game: bee_envs.Game, agents: list[Any], number: int) -> Iterator[dict[str, Any]]:
    """The rows of one game. The deals are training's, so the arena never meets them."""
    deal = derive_seed(0, Purpose.TRAINING, 0, number)
    rows: list[dict[str, Any]] = []
    state = game.new_state(deal)
    for seat, agent in enumerate(agents):
        if hasattr(agent, "reset"):
            agent.reset(game, seat, derive_seed(0, Purpose.AGENT, seat, number))
    while not state.is_over:
        view = fair_view(state, derive_seed(0, Purpose.RESAMPLE, number, len(rows)))
        action = state.check_action(agents[state.player].act(view))
        seen = {"observation": state.observe(), "mask": state.action_mask()}
        rows.append({"game": number, "deal": np.uint64(deal), "seat": state.player, "action": action} | seen)
        for seat, agent in enumerate(agents):
            if hasattr(agent, "on_events"):
                agent.on_events(state.explain(action, seat))
        state.apply(action)
    # A seat may decide several times in a row, so each row gets its own seat's return.
    return (row | {"return": state.returns[row["seat"]]} for row in rows)


def save_dataset(game: bee_envs.Game, agent: str, games: int, file: str) -> int:
    """Write the file, and return its number of rows."""
    agents = [bee_agents.make(agent, seed=seat) for seat in range(game.num_players)]
    rows = [row for number in range(games) for row in play(game, agents, number)]
    columns: dict[str, Any] = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    about = {"format": 1, "agent": agent, "settings": game.settings()}
    np.savez_compressed(file, about=json.dumps(about), **columns)
    return len(rows)


if __name__ == "__main__":
    name, agent, games, file = sys.argv[1:] + DEFAULTS[len(sys.argv) - 1 :]
    print(f"{file} has {save_dataset(bee_envs.load(name), agent, int(games), file):,} decisions")
