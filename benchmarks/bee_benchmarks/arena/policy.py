"""`Policy`: an agent that is a plain function of observations and masks."""

import abc
import functools

import numpy as np

from bee_envs.engine import Array, IllegalActionError, State


class Policy(abc.ABC):
    """Define `choose`, and the arena calls it on many games at once. It is also an ordinary agent."""

    @abc.abstractmethod
    def choose(self, observations: Array, masks: Array) -> Array:
        """For each row, an integer action, or a row of probabilities that the caller draws from."""

    @functools.cached_property
    def _generator(self) -> np.random.Generator:
        return np.random.default_rng(0)

    def act(self, state: State) -> int:
        """The action that `choose` gives for this one state."""
        answer = np.asarray(self.choose(state.observe()[None], state.action_mask()[None]))[0]
        return draw(answer, state.action_mask(), self._generator.random()) if answer.ndim else answer.item()


def draw(weights: Array, mask: Array, uniform: float) -> int:
    """The legal action that `uniform`, in [0, 1), picks in proportion to `weights`."""
    legal = np.flatnonzero(mask)
    totals = np.cumsum(weights[legal], dtype=np.float64)
    if not (np.all(weights[legal] >= 0) and 0 < totals[-1] < np.inf):
        raise IllegalActionError(
            "the legal actions' probabilities must be finite, not negative, and not all 0"
        )
    return int(legal[np.searchsorted(totals / totals[-1], uniform, side="right")])
