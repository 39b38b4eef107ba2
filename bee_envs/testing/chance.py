"""The check that `decide` stops before anything is drawn, so that a search cannot pick a lucky draw."""

import numpy as np

from bee_envs.engine import State
from bee_envs.testing.faults import expect
from bee_envs.testing.features import just_after

#: The other worlds in which the mover takes the same step.
WORLDS = 2
#: The other random streams with which a step that draws is taken again.
REDRAWS = 8
_ADVICE = "Set state.chance_pending and return, and do that in resolve_chance"
#: The fields that every seat sees, and that a search reads after `decide`.
_PUBLIC_FIELDS = ("points", "player", "is_over", "winners")


def _looks_alike(state: State, other: State, seat: int) -> bool:
    is_same = all(np.array_equal(state.records[name], other.records[name]) for name in _PUBLIC_FIELDS)
    return is_same and np.array_equal(state.observe(seat), other.observe(seat))


def _keeps_a_draw(state: State, action: int, after: State, seed: int) -> bool:
    """Whether the step draws something that the mover's resample keeps. It may shuffle a hidden pile."""
    if np.array_equal(after.records["streams"], state.records["streams"]):
        return False
    rng, redrawn = np.random.default_rng(seed), state.copy()
    known = after.resample(state.player, seed).records
    for _ in range(REDRAWS):
        redrawn.records["streams"] = rng.integers(2**62, size=state.records["streams"].shape)
        if not np.array_equal(known, just_after(redrawn, action).resample(state.player, seed).records):
            return True
    return False


def check_decide(state: State, action: int, seed: int) -> None:
    """Hold that `decide` keeps no random draw, and shows the mover nothing that was hidden."""
    seat, after, name = state.player, just_after(state, action), state.game.action_name(action)
    is_drawn = _keeps_a_draw(state, action, after, seed)
    expect(not is_drawn, f"decide draws from state.streams during {name!r}. {_ADVICE}")
    for number in range(WORLDS):
        world = state.resample(seat, seed + number)
        if world.action_mask()[action] and _looks_alike(state, world, seat):  # else another check objects
            expect(
                _looks_alike(after, just_after(world, action), seat),
                f"decide draws, shows or scores something hidden during {name!r}. {_ADVICE}",
            )
