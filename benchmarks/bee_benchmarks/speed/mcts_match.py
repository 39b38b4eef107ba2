"""Our `mcts` against OpenSpiel's C++ `MCTSBot`, each on its own Connect Four."""

import time

import numpy as np

import bee_agents
from bee_benchmarks.speed.peers import open_spiel_bot, open_spiel_opening
from bee_envs.engine import Array, Game


def play_match(
    game: Game, games: int, ms: float | None = None, simulations: int | None = None
) -> tuple[Array, list[float]]:
    """Our share of each win, with draws as halves and seats alternating, and each side's mean ms a move."""
    settings = f"ms={ms}" if ms else f"simulations={simulations}"
    shares = np.zeros(games)
    seconds, moves = [0.0, 0.0], [0, 0]
    for number in range(games):
        ours, seat = bee_agents.make(f"mcts:{settings}", number), number % 2
        theirs = open_spiel_bot(
            simulations or 10**9, solve=True, seconds=ms / 1000 if ms else -1, seed=number
        )
        state, mirror = game.new_state(number), open_spiel_opening()
        while not state.is_over:
            started, side = time.perf_counter(), int(state.player != seat)
            column = theirs.step(mirror) if side else ours.act(state)
            seconds[side] += time.perf_counter() - started
            moves[side] += 1
            state.apply(column)
            mirror.apply_action(column)
        shares[number] = (mirror.returns()[seat] + 1) / 2
    return shares, [1000 * total / count for total, count in zip(seconds, moves, strict=True)]
