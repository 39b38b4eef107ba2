"""`Policy`: an agent that is a plain function of observations and masks."""

import abc
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from bee_envs.engine import Array, Batch, IllegalActionError, State
from bee_envs.engine.observations import FLAT, write_observations


class Policy(abc.ABC):
    """Define `choose`, and the arena and the vector environments call it on many games at once.

    It is also an ordinary agent.
    """

    @abc.abstractmethod
    def choose(self, observations: Array, masks: Array) -> Array:
        """For each row, an integer action, or a row of probabilities that the caller draws from."""

    @functools.cached_property
    def _generator(self) -> np.random.Generator:
        return np.random.default_rng(0)

    def act(self, state: State) -> int:
        """The action that `choose` gives for this one state."""
        return self._answer(state.observe()[None], state.action_mask()[None])[0].item()

    @property
    def act_batch(self) -> Callable[[Batch, Any], Array]:
        """`act_batch(batch, where)` gives one action a slot, from one call of `choose` on flat observations.

        A subclass with `reset`, or with an `act` of its own, lacks it, and so plays one game at a time.
        """
        if hasattr(self, "reset") or type(self).act is not Policy.act:
            raise AttributeError(f"{type(self).__name__} has reset or its own act, so it has no act_batch")
        return self._act_batch

    def _act_batch(self, batch: Batch, where: Any = None) -> Array:
        game, actions = batch.game, np.zeros(batch.size, np.int64)
        with batch.guard:
            waiting = batch.select(where) & ~batch.done
            observations = np.empty((batch.size, game.observation_size), np.float32)
            write_observations(game, FLAT, batch.records, batch.players, waiting, observations)
            masks = batch.masks[waiting]
        if len(masks):
            answers = self._answer(observations[waiting], masks)
            actions[waiting] = [game.action_id(answer) for answer in answers.tolist()]
        return actions

    def _answer(self, observations: Array, masks: Array) -> Array:
        """One action a row."""
        answers = np.asarray(self.choose(observations, masks.copy()))
        if answers.shape == masks.shape:
            return draw(answers, masks, self._generator.random((len(masks), 1)))
        if answers.shape != (len(masks),):
            raise IllegalActionError(
                f"a policy answers with actions of shape {(len(masks),)} or probabilities of shape "
                f"{masks.shape}, not with shape {answers.shape}"
            )
        return answers


def draw(weights: Array, masks: Array, uniforms: Array | float) -> Array:
    """For each row, the legal action that its uniform, in [0, 1), picks in proportion to its weights."""
    legal_weights = np.where(masks, weights, 0)
    running = np.cumsum(legal_weights, axis=-1, dtype=np.float64)
    totals = running[..., -1:]
    if not (np.all(legal_weights >= 0) and np.all((totals > 0) & (totals < np.inf))):
        raise IllegalActionError(
            "the legal actions' probabilities must be finite, not negative, and not all 0"
        )
    return np.argmax(running / totals > uniforms, axis=-1)
