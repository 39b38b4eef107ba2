"""Self-play in which each observation is followed by the teacher's advice on each action."""

from collections.abc import Sequence

import gymnasium
import numpy as np

from bee_envs.adapters.one_seat import OneSeatBatch
from bee_envs.engine import Array
from bee_training.ppo.self_play import SelfPlayEnv
from bee_training.released_ppo.imitation import Teacher
from bee_training.released_ppo.shaping import Shaping, find_leads


class AdvisedEnv(SelfPlayEnv):
    def __init__(self, tables: Sequence[OneSeatBatch], shaping: Shaping) -> None:
        #: Once nothing reads the advice, it can be left at zero.
        self.advises = True
        self._teachers = [Teacher(table.batch) for table in tables]
        self._shaping = shaping
        game = tables[0].game
        inputs = gymnasium.spaces.Box(-np.inf, np.inf, (game.observation_size + game.num_actions,))
        super().__init__(tables, inputs)

    def _find_leads(self, table: OneSeatBatch) -> Array:
        return find_leads(table.batch, table.seats, self._shaping)

    def _observe(self, number: int, rows: Array) -> None:
        table = self.tables[number]
        rows[:, : table.game.observation_size] = table.batch.observations
        if self.advises:
            self._teachers[number].advise(rows)
