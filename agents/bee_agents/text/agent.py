"""`TextAgent`: an agent that is given a prompt, and answers in words."""

import abc
from typing import NamedTuple

from bee_agents.settings import AgentSettings, Count, Flag
from bee_agents.text.prompts import compose_prompt
from bee_agents.text.reading import read_move
from bee_envs.engine import Event, Game, IllegalActionError, Purpose, State, check_seed, derive_seed, require
from bee_envs.support.errors import brief

#: How much of a bad reply is quoted when the agent is asked again.
_QUOTED = 200


class TextSettings(AgentSettings):
    #: How many more times it is asked for one move, after a bad reply.
    retries: Count = 2
    #: Whether the prompt lists the legal moves. If not, it shows how moves are named.
    list_moves: Flag = True
    #: How many of the latest events the prompt holds.
    history: Count = 100
    #: Whether it gives up the game once the retries are spent. If not, it plays a random legal move.
    forfeit: Flag = False


class ReplyCounts(NamedTuple):
    """How a text agent's replies have fared."""

    #: All that it gave.
    replies: int = 0
    #: Those that did not name exactly one legal move.
    bad_replies: int = 0
    #: The moves that were played at random for it, because every reply was bad.
    random_moves: int = 0


class TextAgent(abc.ABC):
    """Define `reply`, and it plays any game in words, wherever an agent can.

    Args:
        settings: `retries` (2), `list_moves` (true), `history` (100) and `forfeit` (false), which
            `docs/language-models.md` describes.

    Attributes:
        reply_counts: Its `ReplyCounts`, over all the games that it has played.
    """

    # These defaults also serve a subclass whose constructor does not call this one.
    reply_counts = ReplyCounts()
    _text_settings = TextSettings()
    _told: tuple[str, ...] = ()
    _next_seed = 0

    def __init__(self, **settings: int | bool) -> None:
        self._text_settings = TextSettings.checked(type(self).__name__, **settings)

    @abc.abstractmethod
    def reply(self, prompt: str) -> str | None:
        """The answer to a prompt, which is complete in itself. None counts as an empty answer."""

    def reset(self, game: Game, seat: int, seed: int | None) -> None:
        """Forget the last game. The seed decides the moves that are played at random."""
        self._told = ()
        self._next_seed = check_seed(seed)

    def on_events(self, events: list[Event]) -> None:
        """Keep the events' sentences for later prompts."""
        self._told += tuple(event["text"] for event in events)

    def write_prompt(self, state: State) -> str:
        """The first prompt for a move: the rules, the events so far, the mover's view and its moves."""
        settings = self._text_settings
        return compose_prompt(state, self._told, settings.history, settings.list_moves)

    def act(self, state: State) -> int:
        """The action that a reply names. An only legal move is played without asking.

        Raises:
            IllegalActionError: Every reply was bad, and the setting `forfeit` is true.
        """
        require(not state.is_over, "the game is over, so there is no action to choose")
        legal = state.legal_actions()
        if len(legal) == 1:
            return legal[0]
        prompt = self.write_prompt(state)
        for _ in range(1 + self._text_settings.retries):
            reply = self._ask(prompt)
            try:
                return read_move(reply, state)
            except IllegalActionError as error:
                self._count("bad_replies")
                complaint = f"{brief(reply, _QUOTED)} could not be played: {error}"
                prompt += f"\n\nYour reply {complaint}. Try again."
        if self._text_settings.forfeit:
            raise IllegalActionError(f"every reply was bad, and the last, {complaint}")
        self._count("random_moves")
        self._next_seed = derive_seed(self._next_seed, Purpose.AGENT)
        return legal[self._next_seed % len(legal)]

    def _ask(self, prompt: str) -> str:
        reply = self.reply(prompt)
        if reply is not None and not isinstance(reply, str):
            raise TypeError(f"reply must return text, not {brief(reply)}")
        self._count("replies")
        return reply or ""

    def _count(self, name: str) -> None:
        self.reply_counts = self.reply_counts._replace(**{name: getattr(self.reply_counts, name) + 1})
