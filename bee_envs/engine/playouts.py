"""Whole random games, on threads."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from bee_envs.engine import kernels
from bee_envs.engine.compiler.intrinsics import signed
from bee_envs.engine.state import State
from bee_envs.engine.toolkit.records import Array
from bee_envs.engine.toolkit.seeds import Purpose
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import require
from bee_envs.support.memory import allocating
from bee_envs.support.threads import MAX_THREADS

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

#: A kernel cannot be interrupted, so each call plays at most about this many steps: well under 100 ms.
CHUNK_STEPS = 100_000


@dataclass(frozen=True)
class Playouts:
    """What `Game.playouts` returns: one row a game.

    Attributes:
        scores: The final scores, by game and seat.
        returns: The returns, by game and seat.
        steps: The actions that the playout chose. Automatic ones are not counted.
        decisions: The steps that had more than one legal action.
        turns: The turns of the whole game.
        endings: Indices into `game.spec.endings`.
    """

    scores: Array
    returns: Array
    steps: Array
    decisions: Array
    turns: Array
    endings: Array


def _opening(game: "Game", seed: int, state: State | None, player: int | None) -> tuple[Any, ...]:
    """The kernel that plays, and its arguments that say how each game begins."""
    if state is None:
        require(player is None, "player says whose view of a state is resampled, so it needs a state")
        return game.compile(kernels.play_out), signed(seed), int(Purpose.PLAY)
    seat = -1 if player is None else game.check_seat(player)
    return game.compile(kernels.play_on), game.check_state(state).copy().records, seat, signed(seed)


def run_playouts(
    game: "Game", games: int, seed: int, threads: int, state: State | None, player: int | None
) -> Playouts:
    games = check_integer("the number of games", games, 0)
    threads = check_integer("threads", threads, 1, MAX_THREADS)
    play, *opening = _opening(game, seed, state, player)
    with allocating(f"{games:,} playouts", games * (12 * game.num_players + 32)):
        scores = np.empty((games, game.num_players))
        returns = np.empty((games, game.num_players), np.float32)
        counts = np.empty((games, 4), np.int64)
    chunk = max(CHUNK_STEPS // min(game.longest_game, 200), 1)
    starts = iter(range(0, games, chunk))
    stopping = False

    def work() -> None:
        spare = game.new_records(3)[1:2]  # with room around it, so that threads share no cache line
        for first in starts:
            if stopping:
                return
            rows = slice(first, first + chunk)
            play(spare, game.rules, *opening, first, scores[rows], returns[rows], counts[rows])

    with ThreadPoolExecutor(threads) as pool:
        try:
            others = [pool.submit(work) for _ in range(threads - 1)]
            work()
            for other in others:
                other.result()
        finally:
            stopping = True
    return Playouts(scores, returns, *counts.T)
