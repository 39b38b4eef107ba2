"""How often an agent plays the turn with the best estimate, which exhaustive enumeration finds.

python -m tests.agents.best_turns queenz --count 200
"""

import argparse
import json
import random

import numpy as np

import bee_agents
import bee_envs
from tests.agents.enumeration import search, turn_of


def positions(game, count, seed=0):
    """Turn starts with a real choice, one from each game, played half by `greedy` and half at random."""
    rng, greedy = random.Random(seed), bee_agents.make("greedy", seed)
    for index in range(count):
        state, starts, turn = game.new_state(seed + index), [], -1
        while not state.is_over:
            if state.turn != turn and len(state.legal_actions()) > 1:
                starts.append(state.copy())
            turn = state.turn
            state.apply(greedy.act(state) if index % 2 else rng.choice(state.legal_actions()))
        yield rng.choice(starts)


def shortfalls(game, count, name="greedy", limit=10**9):
    """By how much the agent's turn misses the best estimate, for each position small enough to enumerate."""
    agent, missed = bee_agents.make(name, 0), []
    for state in positions(game, count):
        best, complete, _ = search(state, limit=limit)
        if complete:
            missed.append(best - search(state, prefix=turn_of(agent, state))[0])
    return np.array(missed)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("agent", nargs="?", default="greedy")
    parser.add_argument("--count", type=int, default=200, help="positions")
    parser.add_argument("--options", type=json.loads, default={}, help='as JSON: {"players": 3}')
    parser.add_argument(
        "--limit", type=int, default=10**9, help="leave out positions with more nodes than this"
    )
    given = parser.parse_args()
    game = bee_envs.load(given.game, **given.options)
    missed = shortfalls(game, given.count, given.agent, given.limit)
    print(
        f"{given.agent} found the best in {np.sum(missed < 1e-5)} of {len(missed)} positions "
        f"({given.count - len(missed)} more were too large); its worst miss was {missed.max():.2f} points"
    )


if __name__ == "__main__":
    main()
