"""`Session`: one game at the table, with people and agents in its seats."""

import sys
import threading
import traceback
from collections.abc import Sequence
from typing import Any

from bee_app.table import foresight, history
from bee_app.table.history import Step
from bee_app.table.listeners import Listeners
from bee_app.table.options import name_variant
from bee_app.table.players import PERSON, adviser_for, seat_agent
from bee_app.table.views import Json, describe_state
from bee_envs.engine import BadInputError, Game, Purpose, Replay, State, derive_seed, fair_view, require

HINTS = 3
#: The kinds of action that a click on a card does not make plain, so that the page asks before it plays one.
ASKED_KINDS = ("discard", "reveal")


class Session:
    """The page sees the game as one seat does, the `viewer`: a person's, or seat 0 if only agents play.

    `deal` is told to nobody before the end. Agents and hints draw from `luck`, a seed that is unrelated.
    `box` names the game's component file.
    """

    def __init__(
        self, game: Game, players: Sequence[str], deal: int, luck: int, box: str | None = None
    ) -> None:
        self.game, self.players = game, list(players)
        self.variant = name_variant(game, box)
        self.lock = threading.Lock()
        #: Counts every change, so that a request made from an older view can be refused.
        self.revision = 0
        self._deal, self._luck = deal, luck
        seated = {
            seat: seat_agent(name, game, seat, derive_seed(luck, Purpose.AGENT, seat))
            for seat, name in enumerate(players)
            if name != PERSON
        }
        self._agents = {seat: each.agent for seat, each in seated.items()}
        self._listeners = Listeners(self._agents, self._restart_agent)
        self._cautions = list(dict.fromkeys(text for each in seated.values() for text in each.cautions))
        self._steps: list[Step] = []
        self._state = game.new_state(deal)
        self._viewer = self.players.index(PERSON) if PERSON in self.players else 0
        self._changed()

    def _restart_agent(self, seat: int) -> None:
        agent, seed = self._agents[seat], derive_seed(self._luck, Purpose.AGENT, seat)
        if hasattr(agent, "reset"):
            agent.reset(self.game, seat, seed)
        else:
            self._agents[seat] = seat_agent(self.players[seat], self.game, seat, seed).agent

    def _changed(self) -> None:
        """The view follows the person to move, unless people have secrets from each other."""
        self.revision += 1
        if self._is_for_another_person and not foresight.has_secrets(self._state):
            self._viewer = self._state.player
        self._ways = foresight.ways_to_hold(self._state) if self._viewer_moves else {}

    @property
    def _person_moves(self) -> bool:
        return not self._state.is_over and self._state.player not in self._agents

    @property
    def _is_for_another_person(self) -> bool:
        return self._person_moves and self._state.player != self._viewer

    @property
    def _people_have_secrets(self) -> bool:
        is_shared = self.players.count(PERSON) > 1 and not self._state.is_over
        return is_shared and foresight.has_secrets(self._state)

    @property
    def _viewer_moves(self) -> bool:
        return self._person_moves and self._state.player == self._viewer

    def _require_viewer_moves(self) -> None:
        require(not self._state.is_over, "the game is over")
        require(self._viewer_moves, f"it is player {self._state.player}'s move, not yours")

    def _held(self, way: int | None) -> State:
        """The position as the mover sees it: with the piece in hand, if there is one, turned this `way`."""
        require(way in (self._ways or [None]), "the piece cannot be turned that way now")
        return self._state if way is None else self._ways[way]

    def _apply(self, action: int) -> None:
        after = self._state.copy()
        after.apply(action)
        self._steps.append(Step(self._state, action, after))
        self._state = after
        for seat in self._listeners.seats if after.is_over else ():
            try:
                self._listeners.catch_up(seat, self._steps)
            except Exception:  # the game is over, so the agent's fault can change nothing
                traceback.print_exc(file=sys.stderr)

    def _fair_view(self, state: State) -> State:
        return fair_view(
            state, derive_seed(self._luck, Purpose.RESAMPLE, 0, self.revision + len(self._steps))
        )

    def progress(self) -> Json:
        """How far the game has come, for the list of open games."""
        state = self._state
        return {"turns": state.turn, "scores": state.scores.tolist(), "is_over": state.is_over}

    def view(self, way: int | None = None, cover: bool = False) -> Json:
        """What the page shows. While the screen is handed to another person, it has no picture.

        Nor has it with `cover`, if people have secrets: a page that has just opened cannot know who looks.
        """
        way = way if way in self._ways else next(iter(self._ways), None)
        is_covered = self._is_for_another_person or (cover and self._people_have_secrets)
        return self._describe(self._held(way), None if is_covered else self._viewer) | {"way": way}

    def _describe(self, state: State, viewer: int | None) -> Json:
        legal = state.legal_actions() if viewer is not None and self._viewer_moves else []
        actions = self.game.actions
        return describe_state(state, viewer) | {
            "players": self.players,
            "variant": self.variant,
            "cautions": self._cautions,
            "revision": self.revision,
            "log": history.describe_log(self._steps, viewer),
            "last_move": history.last_move(self._steps, viewer),
            "neutrals": history.neutral_points(self._steps, viewer),
            "stops": [stop.step for stop in history.stops(self._steps, self._viewer)],
            "moves": [{"action": action, "name": actions[action].name} for action in legal],
            "asked": [action for action in legal if actions[action].kind in ASKED_KINDS],
            "ways": list(self._ways) if legal else [],
            "holder": self._viewer,
            "has_secrets": self._people_have_secrets,
            "hands_over": self._is_for_another_person,
            "agent_moves": not state.is_over and state.player in self._agents,
            "no_undo": self._why_no_undo(),
        }

    def stop(self, number: int) -> Json:
        """A scoring, as it is told to the person who has the screen."""
        return history.describe_stop(self._steps, self._viewer, number)

    def preview(self, action: int, way: int | None) -> Json | None:
        """If the engine would go on from this move to place a piece: a view with that piece still in hand.

        Nothing is played. The view's `trying` is the move, to be sent again once the person has seen it.
        """
        self._require_viewer_moves()
        held = self._held(way)
        before = foresight.unseen_placing(held, held.check_action(action))
        if before is None:
            return None
        trying: Json = {"trying": {"action": action, "way": way}, "ways": [], "way": None}
        return self._describe(before, self._viewer) | trying

    def move(self, action: int, way: int | None) -> None:
        """Play the viewer's action, after turning the piece in hand this `way`."""
        self._require_viewer_moves()
        held = self._held(way)
        held.check_action(action)
        if way is not None:
            self._apply(way)
        if way is None or not foresight.is_forced(held):
            self._apply(action)
        self._changed()

    def take_seat(self) -> None:
        """The person to move has the screen now."""
        require(self._is_for_another_person, "nobody is waiting for the screen")
        self._viewer = self._state.player
        self._changed()

    def advance(self) -> None:
        """Let the agent to move play, until its turn ends or another seat must decide."""
        seat, turn = self._state.player, self._state.turn
        require(not self._state.is_over and seat in self._agents, "no agent is to move")
        try:
            while (self._state.player, self._state.turn) == (seat, turn):
                self._apply(self._ask(seat))
        finally:
            self._changed()

    def _ask(self, seat: int) -> int:
        try:
            self._listeners.catch_up(seat, self._steps)
            return self._state.check_action(self._agents[seat].act(self._fair_view(self._state)))
        except Exception:  # its message may name the agent's cards, so it goes to the terminal alone
            traceback.print_exc(file=sys.stderr)
            raise BadInputError(f"{self.players[seat]} failed to move; the terminal says why") from None

    def _undo_point(self) -> int | None:
        """How many steps came before a person's last move. Turning a piece and placing it are one move."""
        made = [index for index, step in enumerate(self._steps) if step.before.player not in self._agents]
        if not made:
            return None
        turned = made[-1] - 1 in made and foresight.ways_to_hold(self._steps[made[-1] - 1].before)
        is_placing = turned and not foresight.is_forced(turned[self._steps[made[-1] - 1].action])
        return made[-1] - bool(is_placing)

    def _why_no_undo(self) -> str | None:
        point = self._undo_point()
        if point is None:
            return "there is no move to undo"
        if self._state.is_over:
            return "the game is over"
        undone = self._steps[point:]
        if any(step.before.player != self._viewer and step.had_secrets for step in undone):
            return "a player with secrets has moved since"
        return "something hidden has been shown since" if any(step.reveals for step in undone) else None

    def undo(self) -> None:
        """Take back a person's last move and the agents' replies, if nobody can have learned from them."""
        reason, point = self._why_no_undo(), self._undo_point()
        if reason or point is None:
            raise BadInputError(f"cannot undo: {reason}")
        self._state = self._steps[point].before
        del self._steps[point:]
        self._changed()

    def hint(self) -> list[Json]:
        """The best moves for the viewer, from what the viewer knows, by the strongest agent that fits."""
        self._require_viewer_moves()
        adviser = adviser_for(self.game)
        search: Any = seat_agent(adviser, self.game, self._viewer, self._luck).agent
        hints = []
        for first, value in search.analyse(self._fair_view(self._state))[:HINTS]:
            way, action = None, first
            if first in self._ways:
                way, action = first, search.act(self._fair_view(self._ways[first]))
            name = " · ".join(self.game.action_name(step) for step in (way, action) if step is not None)
            hints.append(
                {"way": way, "action": action, "name": name, "value": round(value, 2), "by": adviser}
            )
        return hints

    def replay(self) -> Replay:
        require(
            self._state.is_over, "a replay holds the whole deal, so it is ready only once the game is over"
        )
        return Replay.record(self.game, self._deal, [step.action for step in self._steps], self.players)
