"""Whole random games, on threads."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bee_envs.engine import kernels
from bee_envs.engine.compiler.intrinsics import signed
from bee_envs.engine.toolkit.records import Array
from bee_envs.engine.toolkit.seeds import Purpose
from bee_envs.support.checks import check_integer

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

#: A kernel cannot be interrupted, so each call plays at most about this many steps: well under 100 ms.
CHUNK_STEPS = 100_000


@dataclass(frozen=True)
class Playouts:
    """One row a game. Game i is the one that slot i of a batch with the same seed deals first."""

    scores: Array  # (games, players)
    returns: Array  # (games, players)
    steps: Array  # actions applied; automatic ones are not counted
    decisions: Array  # steps that had more than one legal action
    turns: Array
    endings: Array  # indices into `game.spec.endings`


def run_playouts(game: "Game", games: int, seed: int, threads: int) -> Playouts:
    games = check_integer("the number of games", games, 0)
    threads = check_integer("threads", threads, 1, 1024)
    scores = np.empty((games, game.num_players))
    returns = np.empty((games, game.num_players), np.float32)
    counts = np.empty((games, 4), np.int64)
    play_out = game.compile(kernels.play_out)
    chunk = max(CHUNK_STEPS // min(game.longest_game, 200), 1)
    starts = iter(range(0, games, chunk))
    stopping = False

    def work() -> None:
        state = game.new_records(3)[1:2]  # with room around it, so that threads share no cache line
        for first in starts:
            if stopping:
                return
            rows = slice(first, first + chunk)
            play_out(
                state,
                game.rules,
                signed(seed),
                int(Purpose.PLAY),
                first,
                scores[rows],
                returns[rows],
                counts[rows],
            )

    with ThreadPoolExecutor(threads) as pool:
        try:
            others = [pool.submit(work) for _ in range(threads - 1)]
            work()
            for other in others:
                other.result()
        finally:
            stopping = True
    return Playouts(scores, returns, *counts.T)
