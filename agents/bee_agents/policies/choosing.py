"""What every policy does: give the legal actions their probabilities, and choose one."""

from typing import Protocol

from bee_envs.engine import Array, Float64s, inline


class Policy(Protocol):
    """A network and its working space, for one game."""

    @property
    def probabilities(self) -> Float64s:
        """Those of the legal actions of the last state that was decided, in the order of their ids."""

    def choose(
        self, states: Array, slots: Array, seed: int, where: Array, sample: bool, actions: Array
    ) -> None:
        """Write an action for each state in `where`: the likeliest, or with `sample` a drawn one."""


@inline
def likeliest(probabilities: Float64s, count: int) -> int:
    best = 0
    for index in range(1, count):
        if probabilities[index] > probabilities[best]:
            best = index
    return best


@inline
def drawn(probabilities: Float64s, count: int, draw: float) -> int:
    for index in range(count - 1):
        draw -= probabilities[index]
        if draw < 0:
            return index
    return count - 1
