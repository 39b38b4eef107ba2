"""The jitted half of the game contract.

Code that serves every game calls these. When it is compiled for a game, each call goes to the function of
the same name in the game's `GameSpec`; where the game has none, the body here is the default.
"""

from typing import Any

from bee_envs.engine.compiler.intrinsics import clear_record
from bee_envs.engine.compiler.marks import hook
from bee_envs.engine.compiler.sparse import activate, record_floats
from bee_envs.engine.toolkit.features import MOMENT, OBSERVED
from bee_envs.engine.toolkit.header import lead_of, standing


@hook
def set_up(state: Any, rules: Any) -> None:
    """Deal a game into a zeroed state whose streams are seeded."""


@hook
def list_actions(state: Any, rules: Any) -> None:
    """Call `allow` for each legal action: at least one, and none that leads to a dead end.

    What is allowed depends only on what the mover knows. Never called once the game is over.
    """


@hook
def decide(state: Any, rules: Any, action: int) -> None:
    """Carry out a legal action, as far as the first thing that the mover could not foresee.

    Before any draw, roll, flip, or scoring of hidden things, set `state.chance_pending` and return.
    """


@hook
def resolve_chance(state: Any, rules: Any) -> None:
    """Carry on from where `decide` set `chance_pending`. It may set the flag again, to be called again."""


@hook
def is_automatic(state: Any, rules: Any) -> bool:
    """Whether this step is taken for the player if it has only one choice.

    True inside a turn, except where the number of choices would tell others something hidden.
    """
    return False


@hook
def observe(state: Any, rules: Any, player: int, view: Any) -> None:
    """Write all that `player` knows, and nothing else, into a zeroed record, as values in [-1, 1]."""


@hook
def write_planes(view: Any, rules: Any, planes: Any) -> None:
    """Set to 1 the bytes that hold in zeroed `planes`, by plane, row and column, from a filled observation.

    The planes have the shape that the game's `plane_layout` gives. No state is given, so they cannot leak.
    """


@hook
def resample(state: Any, rules: Any, player: int) -> None:
    """Redraw all that `player` cannot know, from `state.streams`, which have just been seeded afresh.

    Sort hidden things before shuffling them: the result may not depend on how they lay.
    """


@hook
def estimate(state: Any, rules: Any, player: int) -> float:
    """The lead in points that `player` can expect over the others, from what `player` knows.

    Search calls it on half-made turns, and while chance is pending, but never once the game is over. A
    half-made turn should be valued as its best completion would be, since a beam keeps the most promising.
    The default is the lead now.
    """
    return lead_of(state, rules, player)


@hook
def features(state: Any, rules: Any, player: int, out: Any) -> None:
    """Call `activate(out, ...)` for each feature that holds, from what `player` knows and nothing else.

    It is called for any seat, on half-made turns and while chance is pending, so it may not read
    `state.legal`. Features come from the rules, and hold no tuned value. The default is the observation.
    """
    activate(out, MOMENT, (state.chance_pending, state.player == player))
    clear_record(out.observation)
    observe(state, rules, player, out.observation)
    floats = record_floats(out.observation)
    for index in range(len(floats)):
        if floats[index] != 0:
            activate(out, (OBSERVED, len(floats)), (index,), floats[index])


@hook
def banked(state: Any, rules: Any, seat: int) -> float:
    """The points that `seat` already has in hand, from what every seat knows. A network learns the rest.

    They are its standing, and what the rules would add if they scored the table as it lies.
    """
    return standing(state, rules, seat)


@hook
def is_preparing(state: Any, rules: Any) -> bool:
    """Whether the mover's last step, such as turning a tile, has changed nothing that the features show.

    A network is then not asked: the step is joined with those after it, up to the first that has an effect.
    """
    return False
