"""The Gymnasium spaces that the environments share."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete


def unit_box(size: int) -> Box:
    return Box(-1, 1, (size,), np.float32)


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
