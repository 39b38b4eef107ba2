"""Counts distinct games. With one deal and no chance, an agent that never varies repeats a single game."""

import functools
from typing import NamedTuple

import numpy as np

from bee_benchmarks.arena.plan import Plan
from bee_envs.engine import Array

#: Only this many games, from the start of a run, are compared, so that memory does not grow.
COMPARED_GAMES = 100_000
#: An entrant repeats itself if fewer than this share of its games are distinct.
LEAST_DISTINCT = 0.9
#: The fingerprint of a game that was stored without one.
UNKNOWN = 0
#: A *trail* is a hash of a game's moves: at each one it is multiplied by this, and the action is added.
TRAIL_FACTOR = np.uint64(0x9E3779B97F4A7C15)
REPEATS_ADVICE = "To vary the games, begin each deal with random turns, as in --opening-turns 4"


class RepeatedGamesWarning(UserWarning):
    """An agent played the same games again and again, so they say less than their number suggests."""


@functools.cache
def _factors(count: int) -> Array:
    return np.random.SeedSequence(0).generate_state(count, np.uint64) | np.uint64(1)


def _hash_rows(values: Array) -> Array:
    """One number for each row of bytes."""
    words = np.pad(values, ((0, 0), (0, -values.shape[1] % 4))).view(np.uint32)
    return words @ _factors(words.shape[1])


def fingerprints(records: Array, trails: Array) -> Array:
    """A number for each ended game, which is equal only for the same moves and the same final position."""
    data = records.view(np.uint8).reshape(len(records), -1).copy()
    streams, start = records.dtype.fields["streams"][:2]  # type: ignore[index]
    data[:, start : start + streams.itemsize] = 0  # they differ with the seed even if nothing is drawn
    return (_hash_rows(data) + trails * TRAIL_FACTOR * TRAIL_FACTOR) | np.uint64(1 << 63)


class Variety(NamedTuple):
    """Of an entrant's games that were compared, how many did not repeat one on an earlier deal."""

    games: int
    distinct: int

    @property
    def share(self) -> float:
        return self.distinct / self.games

    @property
    def is_repeating(self) -> bool:
        return self.distinct < LEAST_DISTINCT * self.games


class GameCounter:
    """Keeps the fingerprints of the first games. Within one deal, equal games are no repeats."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._count = plan, 0
        self._fingerprints, self._outcomes = np.zeros((2, min(plan.games, COMPARED_GAMES)), np.uint64)

    def add(self, rows: Array) -> None:
        rows = rows[: len(self._fingerprints) - self._count]
        places = slice(self._count, self._count + len(rows))
        self._fingerprints[places] = rows["fingerprint"]
        outcomes = np.column_stack([rows["scores"], rows["wins"], rows["steps"], rows["ending"]])
        self._outcomes[places] = _hash_rows(outcomes.view(np.uint8))
        self._count += len(rows)

    def variety(self, entrant: int) -> Variety | None:
        """None if that is not known. Games without fingerprints are repeats only if every deal went alike."""
        games = np.arange(self._count)
        games = games[(self._plan.seating(games) == entrant).any(axis=1)]
        places = (games % self._plan.deal_games).astype(np.uint64)
        if np.all(self._fingerprints[games] != UNKNOWN):
            return Variety(len(games), len(np.unique(self._fingerprints[games] + places)))
        distinct = len(np.unique(self._outcomes[games] + places))
        return Variety(len(games), distinct) if distinct == len(np.unique(places)) else None


def describe_repeats(name: str, variety: Variety) -> str:
    """As in `ppo played only 1 distinct game in 120`."""
    noun = "game" if variety.distinct == 1 else "games"
    return f"{name} played only {variety.distinct:,} distinct {noun} in {variety.games:,}"
