"""What all the environments share about an episode: where it may start, and that a copy has its own."""

import copy
from collections.abc import Mapping
from typing import Any, Self

from bee_envs.engine import Game, State, require


def given_state(options: Mapping[str, Any] | None) -> Any:
    """What the options of `reset` give under "state", or None."""
    return options.get("state") if options else None


def check_start(game: Game, state: Any) -> State:
    """`state`, if an episode of `game` can start from it."""
    require(not game.check_state(state).is_over, "the state is over, so no episode can start from it")
    return state


class CopiesWhole:
    """Makes `copy.copy` a deep copy, since two environments that shared one game would each spoil it."""

    def __copy__(self) -> Self:
        return copy.deepcopy(self)
