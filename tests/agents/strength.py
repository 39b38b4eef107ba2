"""Measures the search agents in one game, on one core.

python -m tests.agents.strength queenz optimal --count 200
python -m tests.agents.strength queenz match greedy random --count 1000
python -m tests.agents.strength queenz match greedy points-now --count 200
python -m tests.agents.strength queenz match mcts:rounds=2,candidates=6 greedy --count 400
"""

import argparse
import json
import math
import random
import time

import numpy as np

import bee_agents
import bee_envs
from bee_benchmarks.stats.intervals import wilson
from tests.agents.enumeration import PointsNow, search, turn_of


def make(name, seed):
    return PointsNow(seed * 10**6) if name == "points-now" else bee_agents.make(name, seed)


def positions(game, count, seed=0):
    """Turn starts with a real choice, one from each game, played half by `greedy` and half at random."""
    dice, greedy = random.Random(seed), bee_agents.make("greedy", seed)
    for index in range(count):
        state, starts, turn = game.new_state(seed + index), [], -1
        while not state.is_over:
            if state.turn != turn and len(state.legal_actions()) > 1:
                starts.append(state.copy())
            turn = state.turn
            state.apply(greedy.act(state) if index % 2 else dice.choice(state.legal_actions()))
        yield dice.choice(starts)


def shortfalls(game, count, name="greedy", limit=10**9):
    """By how much the agent's turn misses the best estimate, for each position small enough to enumerate."""
    agent, missed = make(name, 0), []
    for state in positions(game, count):
        best, complete, _ = search(state, limit=limit)
        if complete:
            missed.append(best - search(state, prefix=turn_of(agent, state))[0])
    return np.array(missed)


def match(game, first, second, games, seed=0):
    """`first` against copies of `second`, from every seat of each deal: shares by deal, scores, time."""
    agents, players = [make(first, 1), make(second, 2)], game.num_players
    shares, scores, seconds, turns = [], [], 0.0, 0
    for agent in agents:
        agent.act(game.new_state(0))  # compile before the clock starts
    for deal in range(math.ceil(games / players)):
        share = 0
        for seat in range(players):
            state, last_turn = game.new_state(seed + deal), -1
            while not state.is_over:
                started, is_first = time.process_time(), state.player == seat
                action = agents[not is_first].act(state)
                if is_first:
                    seconds += time.process_time() - started
                    turns, last_turn = turns + (state.turn != last_turn), state.turn
                state.apply(action)
            winners = state.to_dict()["winners"]
            share += (seat in winners) / max(len(winners), 1) / players
            scores.append((state.scores[seat], state.scores.sum() - state.scores[seat]))
        shares.append(share)
    return np.array(shares), np.mean(scores, axis=0) / (1, max(players - 1, 1)), 1000 * seconds / turns


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("measure", choices=["optimal", "match"])
    parser.add_argument("agents", nargs="*", default=["greedy"])
    parser.add_argument("--count", type=int, default=200, help="positions or games")
    parser.add_argument("--options", type=json.loads, default={}, help='as JSON: {"players": 3}')
    parser.add_argument("--seed", type=int, default=0, help="the first deal of a match")
    parser.add_argument(
        "--limit", type=int, default=10**9, help="leave out positions with more nodes than this"
    )
    given = parser.parse_args()
    game = bee_envs.load(given.game, **given.options)
    if given.measure == "optimal":
        missed = shortfalls(game, given.count, given.agents[0], given.limit)
        print(
            f"{given.agents[0]} found the best in {np.sum(missed < 1e-5)} of {len(missed)} positions "
            f"({given.count - len(missed)} more were too large); its worst miss was {missed.max():.2f} points"
        )
        return
    shares, scores, ms = match(game, given.agents[0], given.agents[-1], given.count, given.seed)
    games = len(shares) * game.num_players
    low, high = wilson(shares.mean(), games)
    print(
        f"{given.agents[0]} against {given.agents[-1]}: {shares.mean():.1%} of {games} games (Wilson 95%: "
        f"{low:.1%} to {high:.1%}); scores {scores[0]:.1f} and {scores[1]:.1f}; {ms:.1f} ms of CPU a turn"
    )


if __name__ == "__main__":
    main()
