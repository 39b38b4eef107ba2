"""The teacher of the warm start: the narrowest turn search, with its verdict on every legal action.

That costs less than learning from the answer, and says far more than the one action of a wide search.
"""

from bee_agents.search.gaps import Choices, find_gaps, list_legal, new_choices
from bee_envs.engine import Array, Batch, Float32s, kernel


@kernel
def _advise_each(states: Array, rules: Array, choices: Choices, rows: Float32s, start: int) -> None:
    for i in range(len(states)):
        count = list_legal(states[i], choices.legal)
        find_gaps(states[i], rules[0], choices, count)
        for index in range(count):
            rows[i, start + choices.legal[index]] = choices.gaps[index]


class Teacher:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._choices = new_choices(batch.game)

    def advise(self, rows: Array) -> None:
        """Write the gap of each legal action into its slot's row, after the room for an observation."""
        game, states = self._batch.game, self._batch.records
        game.compile(_advise_each)(states, game.rules, self._choices, rows, game.observation_size)
