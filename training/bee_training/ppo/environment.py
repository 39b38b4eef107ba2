"""The environment that `ChangesPolicy` learns in."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bee_envs.adapters.one_seat import OneSeatBatch
from bee_envs.adapters.opponents import OpponentLike
from bee_envs.engine import Array, Float64s, Game, Int64s, check_seed, kernel, load
from bee_envs.engine.stepping import banked_lead
from bee_envs.engine.toolkit.header import lead_of
from bee_training.ppo.positions import position_space, write_positions
from bee_training.ppo.self_play import SelfPlayEnv, open_table

#: The random games on which a scale is measured.
_SCALE_GAMES = 256


def measure_scale(game: Game) -> float:
    """The points that count as one unit: how far a score in random play usually lies from the mean one."""
    scores = game.playouts(_SCALE_GAMES, seed=0).scores
    return float(np.float16(max(2 * scores.std(), 1.0)))  # as a shipped file holds it


@kernel
def _find_leads(states: Array, rules: Array, seats: Int64s, leads: Float64s) -> None:
    for i in range(len(states)):
        state = states[i]
        leads[i] = (
            lead_of(state, rules[0], seats[i]) if state.is_over else banked_lead(state, rules[0], seats[i])
        )


class PositionEnv(SelfPlayEnv):
    """An observation is a position, and a lead is the banked one."""

    def __init__(self, tables: Sequence[OneSeatBatch], scale: float, seed: int) -> None:
        self._scale = scale
        self._rng = np.random.default_rng(seed)
        super().__init__(tables, position_space(tables[0].game))

    def _find_leads(self, table: OneSeatBatch) -> Array:
        leads = np.zeros(table.size)
        table.game.compile(_find_leads)(table.batch.records, table.game.rules, table.seats, leads)
        return leads / self._scale

    def _observe(self, number: int, rows: Array) -> None:
        write_positions(self.tables[number].batch, int(self._rng.integers(2**63)), rows)

    def set_opponent(self, opponent: OpponentLike) -> None:
        """Replace the opponents from the next move on, in the games in progress too."""
        for table in self.tables:
            table.set_opponent(opponent)


def make_policy_env(
    game: str | Game,
    n_envs: int = 256,
    opponent: OpponentLike = "random",
    seed: int | None = None,
    **options: Any,
) -> PositionEnv:
    """A stable-baselines3 `VecEnv` for `MaskablePPO` with `ChangesPolicy`.

    Each slot is one seat of one game. Its reward is the seat's return, plus each change in its banked lead.
    The games begin at random stages, and `reset` lets them go on. So each slot's first episode is only part
    of a game: to measure a policy, give its `as_agent()` to the arena.

    Args:
        game: A game's name, or a `Game`.
        n_envs: The number of slots.
        opponent: An agent or its name, for all the other seats. `set_opponent` replaces it.
        seed: Fixes the deals.
        **options: The game's own options.
    """
    game, seed = load(game, **options), check_seed(seed)
    env = PositionEnv([open_table(game, n_envs, seed)], measure_scale(game), seed)
    env.set_opponent(opponent)
    return env
