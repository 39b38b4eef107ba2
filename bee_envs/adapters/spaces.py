"""The Gymnasium spaces that the environments share."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from bee_envs.engine import Game
from bee_envs.engine.observations import FLAT, PLANES, observation_size

#: The libraries want finite bounds, though the game contract puts none on a feature's amount.
_LARGEST_AMOUNT = 1e9


def observation_box(game: Game, observation: str, seats: int = 1) -> Box:
    """The space of one seat's observation, or of several seats' end to end."""
    size = observation_size(game, observation)
    if observation == FLAT:
        return Box(-1, 1, (seats * size,), np.float32)
    if observation == PLANES:
        most = np.repeat([1, 255], [size - game.planes.vector_size, game.planes.vector_size])
        return Box(0, np.tile(most, seats).astype(np.uint8), dtype=np.uint8)
    low = np.repeat([0, -_LARGEST_AMOUNT], size // 2).astype(np.float32)
    high = np.repeat([game.feature_set.size, _LARGEST_AMOUNT], size // 2).astype(np.float32)
    return Box(np.tile(low, seats), np.tile(high, seats))


class Actions(Discrete):
    """`Discrete`, with a quicker masked `sample` that draws the same actions from the same seed."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        plain = type(mask) is np.ndarray and mask.dtype.char == "b" and mask.ndim == 1
        if plain and probability is None and len(mask) == self.n and not self.start:
            legal = mask.view(np.bool_).nonzero()[0]
            count = len(legal)
            if count and mask.tobytes().count(1) == count:
                return legal[self.np_random.integers(count)]
        return super().sample(mask, probability)  # which also refuses a bad mask

    def __reduce__(self) -> tuple[Any, ...]:
        """It pickles as a plain `Discrete`, so that a saved model loads without bee-envs.

        Models that the first release saved name this class, so it keeps its name and its module.
        """
        return Discrete, (int(self.n),), vars(self)
