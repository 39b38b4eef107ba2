"""`Review`: a replay that is open in the viewer."""

import itertools
import tempfile
from pathlib import Path

import numpy as np

from bee_app.table import history
from bee_app.table.history import Step, describe_log
from bee_app.table.options import name_variant
from bee_app.table.views import Json, describe_state
from bee_app.table.win_probabilities import GAMES, win_probabilities
from bee_envs.engine import BadInputError, Replay
from bee_envs.support.checks import check_integer

#: The chart has at most this many points.
CHART_POINTS = 40
MAX_NAME = 80


def read_replay(data: bytes) -> Replay:
    """An upload, through the checks that a file gets. It is data: nothing that it names is opened or run."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "replay.json")
        path.write_bytes(data)
        try:
            return Replay.load(path)
        except BadInputError as error:
            raise BadInputError(str(error).replace(str(path), "the file")) from None


def replay_bytes(replay: Replay) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        replay.save(Path(folder, "replay.json"))
        return Path(folder, "replay.json").read_bytes()


def _short(name: str) -> str:
    return "".join(filter(str.isprintable, name))[:MAX_NAME]


class Review:
    """A replay that diverges from today's rules is shown up to the move before."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.game = replay, replay.game
        names, seats = replay.players or (), self.game.num_players
        self.players = [_short(name) for name in names] if len(names) == seats else [""] * seats
        self.variant = name_variant(self.game)
        self._divergence = replay.check()
        sound = max(self._divergence.move, 1) if self._divergence else None
        self._states = list(itertools.islice(replay, sound))
        self._steps = [
            Step(before, self.game.action_id(action), after)
            for (before, after), action in zip(itertools.pairwise(self._states), replay.actions, strict=False)
        ]
        ends = [0, *(line["end"] for line in describe_log(self._steps, None))]
        chosen = np.linspace(0, len(ends) - 1, min(len(ends), CHART_POINTS)).round().astype(int)
        self._charted = [ends[index] for index in chosen]
        self._chances: dict[int, list[float]] = {}

    def progress(self) -> Json:
        """How far the game came, for the list of open replays."""
        last = self._states[-1]
        return {"turns": last.turn, "scores": last.scores.tolist(), "is_over": last.is_over}

    def _check_step(self, step: int) -> int:
        return check_integer("the step", step, 0, len(self._steps))

    def view(self, step: int, seat: int) -> Json:
        """The game after `step` steps, as `seat` saw it."""
        state, viewer = self._states[self._check_step(step)], self.game.check_seat(seat)
        return describe_state(state, viewer) | {
            "players": self.players,
            "variant": self.variant,
            "log": describe_log(self._steps, viewer),
            "last_move": history.last_move(self._steps[:step], viewer),
            "neutrals": history.neutral_points(self._steps[:step], viewer),
            "stops": [stop.step for stop in history.stops(self._steps, viewer)],
            "step": step,
            "steps": len(self._steps),
            "last": self._steps[step - 1].name_for(viewer) if step else None,
            "charted": self._charted,
            "chart_games": GAMES,
            "divergence": self._divergence and f"This replay {self._divergence}",
        }

    def stop(self, number: int, seat: int) -> Json:
        """A scoring, as `seat` was told it."""
        return history.describe_stop(self._steps, self.game.check_seat(seat), number)

    def chances(self, step: int) -> list[float]:
        if step not in self._chances:
            self._chances[step] = win_probabilities(self._states[self._check_step(step)])
        return self._chances[step]
