"""`Listeners`: keeps the agents that have `on_events` abreast of the game, through undo too."""

from collections.abc import Callable, Sequence
from typing import Any

from bee_app.table.history import Step


class Listeners:
    """`agents` is by seat. `restart(seat)` puts an agent there that knows nothing of the game."""

    def __init__(self, agents: dict[int, Any], restart: Callable[[int], None]) -> None:
        self._agents, self._restart = agents, restart
        #: By seat, the steps that its agent has been told.
        self._told: dict[int, list[Step]] = {
            seat: [] for seat, agent in agents.items() if hasattr(agent, "on_events")
        }

    @property
    def seats(self) -> list[int]:
        return list(self._told)

    def catch_up(self, seat: int, steps: Sequence[Step]) -> None:
        """Tell an agent the steps that are new to it. If one that it knows was undone, it starts again."""
        if seat not in self._told:
            return
        told = self._told[seat]
        if told and not any(step is told[-1] for step in steps):
            self._restart(seat)
            told.clear()
        for step in steps[len(told) :]:
            told.append(step)
            self._agents[seat].on_events(step.before.explain(step.action, seat))
