"""Turns a batch's steps, in which the seats take turns irregularly, into each seat's own trajectory."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from bee_envs.engine.toolkit.records import Array
from bee_envs.support.errors import require


@dataclass(frozen=True)
class SeatTrajectories:
    """Each step as its mover lived it: from that decision to the same seat's next one.

    Make one with `seat_trajectories`. Every array has the shape (steps, slots).

    Attributes:
        players: The mover, or -1 where the slot did not step.
        rewards: What the mover was paid from this step until its next, the other seats' steps included.
        next_steps: The step of the mover's next decision in the same game, or -1 if there is none.
        done: Whether the game ended before the mover decided again.
        outcomes: All that the mover was paid from this step to the end of its game; NaN if it has not ended.
    """

    players: Array
    rewards: Array
    next_steps: Array
    done: Array
    outcomes: Array

    @property
    def known(self) -> Array:
        """The steps whose sequel is known: the mover decided again, or the game ended. Learn from these."""
        return self.done | (self.next_steps >= 0)

    def advantages(self, values: Any, gamma: float = 1.0, gae_lambda: float = 0.95) -> Array:
        """Generalised advantage estimates (Schulman and others, 2016) along each seat's own decisions.

        Args:
            values: The mover's estimate of its return at each step, of shape (steps, slots).
            gamma: The discount for each of the seat's own decisions.
            gae_lambda: 0 gives one-step errors, and 1 the seat's discounted rewards less its estimate.

        Returns:
            float32 of the same shape, and 0 where a step is not `known`. Add `values` for the value targets.
        """
        values = np.asarray(values, np.float32)
        require(
            values.shape == self.done.shape, f"values need the shape {self.done.shape}, not {values.shape}"
        )
        advantages, known = np.zeros_like(values), self.known
        slots = np.arange(values.shape[1])
        for step in reversed(range(len(values))):
            following = self.next_steps[step]
            sequel = values[following, slots] + gae_lambda * advantages[following, slots]
            target = self.rewards[step] + gamma * np.where(following >= 0, sequel, 0)
            advantages[step] = np.where(known[step], target - values[step], 0)
        return advantages

    def episodes(self) -> Iterator[tuple[int, int, list[int]]]:
        """Each seat's share of each game, as its slot, its seat and its steps in order.

        The episode's game has ended if `done` holds at its last step.
        """
        for slot, following in enumerate(self.next_steps.T.tolist()):
            later = set(following)
            for first, seat in enumerate(self.players[:, slot].tolist()):
                if seat >= 0 and first not in later:
                    steps = [first]
                    while following[steps[-1]] >= 0:
                        steps.append(following[steps[-1]])
                    yield slot, seat, steps


def seat_trajectories(players: Any, rewards: Any, done: Any) -> SeatTrajectories:
    """Link each step of a batch to the same seat's next one.

    A seat often decides several times in a row, and there may be more than two. So the next row is not the
    opponent's, and flipping the sign of its value is wrong.

    Args:
        players: A copy of `batch.players` from before each step, of shape (steps, slots). Put -1 where a slot
            did not step.
        rewards: What each step paid each seat, as `Batch.step` returns it, of shape (steps, slots, seats).
        done: Which games each step ended, as `Batch.step` returns it, of shape (steps, slots).

    Example:
        >>> found = seat_trajectories([[0], [0], [1]], [[[0, 0]], [[0, 0]], [[-1, 1]]], [[0], [0], [1]])
        >>> found.next_steps[:, 0].tolist(), found.rewards[:, 0].tolist()
        ([1, -1, -1], [0.0, -1.0, 1.0])
    """
    players, rewards, done = np.array(players), np.asarray(rewards, np.float32), np.asarray(done, np.bool_)
    require(
        rewards.ndim == 3 and players.shape == done.shape == rewards.shape[:2],
        "players and done need the shape (steps, slots), and rewards (steps, slots, seats), "
        f"not {players.shape}, {done.shape} and {rewards.shape}",
    )
    steps, size, seats = rewards.shape
    are_seats = players.dtype.kind in "iu" and np.all((players >= -1) & (players < seats))
    require(are_seats, f"players must be seats below {seats}, or -1")
    found = SeatTrajectories(
        players,
        rewards=np.zeros((steps, size), np.float32),
        next_steps=np.full((steps, size), -1),
        done=np.zeros((steps, size), np.bool_),
        outcomes=np.full((steps, size), np.nan, np.float32),
    )
    # Going backwards, for each slot and seat: its next step, and its pay until then and until the end.
    next_step = np.full((size, seats), -1)
    until_next = np.zeros((size, seats), np.float32)
    until_end = np.full((size, seats), np.nan, np.float32)
    for step in reversed(range(steps)):
        next_step[done[step]] = -1
        until_next[done[step]] = until_end[done[step]] = 0
        until_next += rewards[step]
        until_end += rewards[step]
        slots = np.flatnonzero(players[step] >= 0)
        movers = slots, players[step, slots]
        found.rewards[step, slots] = until_next[movers]
        found.next_steps[step, slots] = next_step[movers]
        found.outcomes[step, slots] = until_end[movers]
        found.done[step, slots] = (next_step[movers] < 0) & ~np.isnan(until_end[movers])
        next_step[movers] = step
        until_next[movers] = 0
    return found
