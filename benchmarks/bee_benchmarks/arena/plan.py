"""`Plan`: who sits where in every game of a tournament, and on which deal.

A *rotation* is one line-up playing one deal once from each seat. In solo it is each entrant playing the deal.
Games are numbered by deal, then by line-up, then by turn of the rotation.
"""

import functools
import itertools
import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bee_benchmarks.arena.agent_files import describe_game
from bee_benchmarks.arena.entrants import Entrant
from bee_envs.engine import Array, Game, Purpose, kernel, require
from bee_envs.engine.compiler.intrinsics import signed
from bee_envs.engine.toolkit.seeds import derive_seed, derive_word
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import brief

MAX_ENTRANTS = 64
MAX_LINEUPS = 100_000
MAX_GAMES = 10**12
MAX_OPENING_TURNS = 1000
MAX_MOVE_SECONDS = 1_000_000


@kernel
def _derive_each(seed: int, purpose: int, deals: Array, seeds: Array) -> None:
    for i in range(len(deals)):
        seeds[i] = derive_word(seed, purpose, deals[i], 0)


@dataclass(frozen=True)
class Plan:
    game: Game
    entrants: Sequence[Entrant]
    least_games: int
    seed: int
    move_timeout: float | None = None
    recorded: int = 0  # the moves of this many games are kept, for replays
    until_decided: bool = False
    purpose: Purpose = Purpose.EVALUATION
    opening_turns: int = 0  # each deal begins with this many random turns, the same in all its games

    def __post_init__(self) -> None:
        check_integer("the number of agents", len(self.entrants), 1, MAX_ENTRANTS)
        check_integer("the number of games", self.least_games, 1, MAX_GAMES)
        check_integer("the opening turns", self.opening_turns, 0, MAX_OPENING_TURNS)
        require(len(self.entrants) == 2 or not self.until_decided, "--until-decided needs exactly two agents")
        lineups = math.comb(len(self.entrants), self.game.num_players)
        require(
            lineups <= MAX_LINEUPS, f"these agents make {lineups:,} line-ups; the limit is {MAX_LINEUPS:,}"
        )
        limit = self.move_timeout
        require(
            limit is None or (isinstance(limit, numbers.Real) and 0 < float(limit) <= MAX_MOVE_SECONDS),
            f"the move timeout must be above 0 and at most {MAX_MOVE_SECONDS:,} seconds, not {brief(limit)}",
        )

    @functools.cached_property
    def lineups(self) -> Array:
        """The entrants of each rotation of a deal."""
        count, seats = len(self.entrants), self.game.num_players
        if 1 < seats < count:
            return np.array(list(itertools.combinations(range(count), seats)))
        return np.minimum(np.arange(max(count, seats)), count - 1)[None]

    @functools.cached_property
    def _orders(self) -> Array:
        """Every order round the table. Deals take them in turn, so nobody always follows the same player."""
        movable = range(1, self.game.num_players)
        fixed = range(self.game.num_players, self.rotation_games)
        return np.array([(0, *order, *fixed) for order in itertools.permutations(movable)])

    @property
    def measures(self) -> tuple[str, ...]:
        """The names of any further whole numbers in each game's row, which a `Recorder` gives."""
        return ()

    @property
    def rotation_games(self) -> int:
        return self.lineups.shape[1]

    @property
    def deal_games(self) -> int:
        return self.lineups.size

    @property
    def games(self) -> int:
        """The total, rounded up so that every line-up plays every deal from every seat."""
        return -(-int(self.least_games) // self.deal_games) * self.deal_games

    def describe(self) -> dict[str, Any]:
        """All that decides the rows, for a manifest."""
        return {
            **describe_game(self.game),
            "agents": [entrant.describe() for entrant in self.entrants],
            "games": self.games,
            "seed": self.seed,
            "purpose": self.purpose.name.lower(),
            "move_timeout": self.move_timeout and float(self.move_timeout),
            "until_decided": bool(self.until_decided),
            "replays": min(self.recorded, self.games),
            "opening_turns": int(self.opening_turns) or None,
        }

    def seating(self, games: Array) -> Array:
        """The entrant in each seat of each of these games."""
        rotations, turns = np.divmod(games[:, None], self.rotation_games)
        deals, lineups = np.divmod(rotations, len(self.lineups))
        places = (np.arange(self.game.num_players) + turns) % self.rotation_games
        return self.lineups[lineups, self._orders[deals % len(self._orders), places]]

    def deal_seeds(self, deals: Array) -> Array:
        seeds = np.empty(len(deals), np.int64)
        self.game.compile(_derive_each)(signed(self.seed), int(self.purpose), deals, seeds)
        return seeds.view(np.uint64)

    def agent_seed(self, entrant: int, turn: int) -> int:
        """One seed for each entrant and each turn of a rotation, so that their choices are independent."""
        return derive_seed(derive_seed(self.seed, Purpose.AGENT, self.purpose), Purpose.AGENT, entrant, turn)
