"""Users' agents, which may raise, hang or die.

`Host` runs beside the agent, and `UserAgent` is our end of it.
"""

import copy
import random
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bee_agents import ReplyCounts, TextAgent
from bee_benchmarks.arena.entrants import Entrant
from bee_benchmarks.arena.policy import Policy
from bee_benchmarks.workers.child import Child, ChildLostError, pack
from bee_envs.engine import Array, BadInputError, Event, Game, IllegalActionError, State
from bee_envs.engine.agents import AgentName

#: The time for an agent's imports and its constructor, which the move timeout does not cover.
START_SECONDS = 300
MAX_REASON = 300


class ForfeitError(Exception):
    """An agent has lost its game by misbehaving. The message says how."""


class Traits(NamedTuple):
    """What sort of agent it is, which only its host can tell."""

    is_policy: bool
    listens: bool  # it has `on_events`
    is_text: bool


class Host:
    """Holds one instance of the agent for each seat that it fills, so that seats share no knowledge."""

    def __init__(self, game: Game, entrant: Entrant, is_isolated: bool) -> None:
        self._game, self._source, self._is_isolated = game, entrant.source, is_isolated
        self._agents: dict[int, Any] = {}
        #: Each text agent's counts when its game began.
        self._earlier_replies: dict[int, ReplyCounts] = {}

    def __call__(self, method: str, *arguments: Any) -> tuple[Any, float]:
        """A method's answer, and the seconds that it took."""
        started = time.perf_counter()
        try:
            return getattr(self, method)(*arguments), time.perf_counter() - started
        except (ForfeitError, KeyboardInterrupt):
            raise
        except BaseException as error:
            is_refusal = method == "start" and isinstance(error, BadInputError)
            raise ForfeitError(str(error) if is_refusal else _explain(error)) from None

    def _seed_globals(self, seed: int) -> None:
        """So that an agent which draws from them repeats. Those of the caller's process are left alone."""
        if self._is_isolated:
            random.seed(seed)
            np.random.seed(seed % 2**32)

    def _build(self, number: int, seed: int) -> Any:
        self._seed_globals(seed)
        if isinstance(self._source, AgentName):
            return self._source.build(seed)
        return copy.deepcopy(self._source) if number or self._is_isolated else self._source

    def start(self) -> Traits:
        """Build the agent and load the game's kernels, off the clock."""
        state = self._game.new_state(0).resample(0, 0)
        state.observe()
        state.apply(state.legal_actions()[0])
        agent = self._agents[0] = self._build(0, 0)
        return Traits(isinstance(agent, Policy), hasattr(agent, "on_events"), isinstance(agent, TextAgent))

    def renew(self, number: int, seed: int) -> None:
        """An agent without `reset` is built again, so that no game depends on those before it."""
        if not hasattr(self._agents.get(number), "reset"):
            self._agents[number] = self._build(number, seed)

    def reset(self, number: int, seat: int, seed: int) -> None:
        self._seed_globals(seed)
        agent = self._agents[number]
        if hasattr(agent, "reset"):
            agent.reset(self._game, seat, seed)
        if isinstance(agent, TextAgent):
            self._earlier_replies[number] = agent.reply_counts

    def on_events(self, number: int, events: list[Event]) -> None:
        self._agents[number].on_events(events)

    def count_replies(self, number: int) -> Array:
        """A text agent's `ReplyCounts` in this game."""
        return np.subtract(self._agents[number].reply_counts, self._earlier_replies[number])

    def act(self, number: int, view: bytes) -> int:
        action = self._agents[number].act(State(self._game, bytearray(view)))
        try:
            return self._game.action_id(action)
        except IllegalActionError as error:
            raise illegal(error) from None

    def choose(self, number: int, observations: Array, masks: Array) -> Array:
        answer = np.asarray(self._agents[number].choose(observations, masks))
        kinds = {(len(masks),): "iu", masks.shape: "f"}.get(answer.shape, "")
        if answer.dtype.kind not in kinds:
            raise illegal(
                f"a policy answers with actions or probabilities, not {answer.dtype} {answer.shape[1:]}"
            )
        return answer


def _explain(error: BaseException) -> str:
    return f"raised {type(error).__name__}: {error}"


def illegal(cause: object) -> ForfeitError:
    return ForfeitError(f"illegal move: {cause}")


def reason_for(error: ForfeitError) -> str:
    """One short line of printable text."""
    return "".join(filter(str.isprintable, " ".join(str(error).split())))[:MAX_REASON]


class UserAgent:
    """A named agent, or any under a move timeout, lives in its own process, which is replaced if lost."""

    def __init__(self, game: Game, entrant: Entrant, move_timeout: float | None) -> None:
        self._entrant, self._move_timeout = entrant, move_timeout
        is_isolated = isinstance(entrant.source, AgentName) or move_timeout is not None
        self._host = Host(game, entrant, is_isolated)
        self._packed = pack(self._host) if is_isolated else None
        self._child: Child | None = None
        self.seconds = 0.0
        try:
            self.traits = self._start()
        except Exception as error:
            raise BadInputError(f"cannot enter {entrant.name}: {error}") from None

    @property
    def is_lost(self) -> bool:
        """Whether its process has gone, with all that the agent remembered."""
        return self._packed is not None and self._child is None

    def _start(self) -> Traits:
        if self._packed is not None:
            self._entrant.check_files()
            self._child = Child(self._packed)
        try:
            return self._call("start", timeout=START_SECONDS)[0]
        except BaseException:
            self.close()
            raise

    def _call(self, *request: Any, timeout: float | None) -> tuple[Any, float]:
        return self._child.call(*request, timeout=timeout) if self._child else self._host(*request)

    def ask(self, method: Callable[..., Any], *arguments: Any) -> Any:
        """What a method of `Host` answers. Raises `ForfeitError`."""
        try:
            if self.is_lost:
                self._start()
            timeout = START_SECONDS if method is Host.renew else self._move_timeout
            answer, seconds = self._call(method.__name__, *arguments, timeout=timeout)
        except ChildLostError as error:
            self.close()
            raise ForfeitError(str(error)) from None
        self.seconds += seconds if method in (Host.act, Host.choose, Host.on_events) else 0
        return answer

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None
