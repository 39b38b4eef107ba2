"""The check that `decide` stops before anything is drawn, so that a search cannot pick a lucky draw."""

import numpy as np

from bee_envs.engine import State
from bee_envs.testing.faults import expect
from bee_envs.testing.features import just_after

#: The other worlds in which the mover takes the same step.
WORLDS = 2
_ADVICE = "Set state.chance_pending and return, and do that in resolve_chance"
#: The fields that every seat sees, and that a search reads after `decide`.
_PUBLIC_FIELDS = ("points", "player", "is_over", "winners")


def _looks_alike(state: State, other: State, seat: int) -> bool:
    is_same = all(np.array_equal(state.records[name], other.records[name]) for name in _PUBLIC_FIELDS)
    return is_same and np.array_equal(state.observe(seat), other.observe(seat))


def check_decide(state: State, action: int, seed: int) -> None:
    """Hold that `decide` draws no random number, and shows the mover nothing that was hidden."""
    seat, after, name = state.player, just_after(state, action), state.game.action_name(action)
    is_undrawn = np.array_equal(after.records["streams"], state.records["streams"])
    expect(is_undrawn, f"decide draws from state.streams during {name!r}. {_ADVICE}")
    for number in range(WORLDS):
        world = state.resample(seat, seed + number)
        if world.action_mask()[action] and _looks_alike(state, world, seat):  # else another check objects
            expect(
                _looks_alike(after, just_after(world, action), seat),
                f"decide draws, shows or scores something hidden during {name!r}. {_ADVICE}",
            )
