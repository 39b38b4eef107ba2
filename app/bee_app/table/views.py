"""What the page is told of a game. Everything here is safe to show to the `viewer`."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bee_app.table import foresight
from bee_envs.engine import State

Json = dict[str, Any]


@dataclass
class Step:
    """One action, with the states on either side of it."""

    before: State
    action: int
    after: State

    @functools.cached_property
    def gains(self) -> list[float]:
        return (self.after.scores - self.before.scores).tolist()

    @functools.cached_property
    def mover_and_turn(self) -> tuple[int, int]:
        return self.before.player, self.before.turn

    @functools.cached_property
    def reveals(self) -> bool:
        return foresight.reveals(self.before, self.action)

    @functools.cached_property
    def had_secrets(self) -> bool:
        return foresight.has_secrets(self.before)

    def name_for(self, viewer: int | None) -> str:
        action = self.before.game.actions[self.action]
        return action.name if viewer == self.before.player else action.public_name or action.name


def describe_log(steps: Sequence[Step], viewer: int | None) -> list[Json]:
    """A line for each run of steps by one seat in one turn. `end` counts the steps up to its last."""
    lines, end = [], 0
    for (seat, _), group in itertools.groupby(steps, lambda step: step.mover_and_turn):
        run = list(group)
        end += len(run)
        gains = [round(sum(each), 6) for each in zip(*(step.gains for step in run), strict=True)]
        text = " · ".join(step.name_for(viewer) for step in run)
        lines.append({"seat": seat, "text": text, "gains": gains, "end": end})
    return lines


def describe_state(state: State, viewer: int | None) -> Json:
    """The public facts, and the viewer's picture if there is a viewer."""
    return {
        "title": state.game.spec.title,
        "viewer": viewer,
        "picture": None if viewer is None else state.render("svg", viewer),
        "mover": None if state.is_over else state.player,
        "scores": state.scores.tolist(),
        "sources": state.scores_by_source,
        "head_start": state.game.head_start,
    }
