"""Who can take a seat at the table, and who gives the hints."""

import inspect
import re
import threading
import warnings
from typing import NamedTuple

from bee_envs.engine import Agent, BadInputError, Game, MissingExtraError, make_agent

PERSON = "person"
#: The agents that can rank moves, strongest first. The last can play every game.
ADVISERS = ("champion", "mcts")

#: Catching warnings changes the whole process, so one thread does it at a time.
_catching = threading.Lock()


class Seated(NamedTuple):
    """An agent that is ready to play, and what it warned of, such as training on another variant."""

    agent: Agent
    cautions: list[str]

    @property
    def description(self) -> str:
        """The first line of the agent's docstring."""
        return inspect.cleandoc(type(self.agent).__doc__ or "").partition("\n")[0].replace("`", "")


def seat_agent(name: str, game: Game, seat: int, seed: int) -> Seated:
    """Make an agent ready to play. One that cannot play this game raises `BadInputError`."""
    agent = make_agent(name, seed)
    with _catching, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", UserWarning)
        if hasattr(agent, "reset"):
            agent.reset(game, seat, seed)
    # The warning names a weights file, where the page names the agent.
    cautions = (re.sub(r"^.*(?= was trained )", lambda _: name, str(each.message)) for each in caught)
    return Seated(agent, list(dict.fromkeys(cautions)))


def try_agent(name: str, game: Game) -> Seated | None:
    """The agent, or None if it cannot play this game."""
    try:
        return seat_agent(name, game, 0, 0)
    except (BadInputError, MissingExtraError):
        return None


def adviser_for(game: Game) -> str:
    """The strongest agent that can rank this game's moves. A network must have learned this player count."""
    for name in ADVISERS[:-1]:
        seated = try_agent(name, game)
        if seated and not any("players=" in caution for caution in seated.cautions):
            return name
    return ADVISERS[-1]
