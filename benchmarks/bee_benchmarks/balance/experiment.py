"""`Experiment`: an arena plan with agent seeds of its own and more measures in each row."""

import functools
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.balance.figures import Sample
from bee_benchmarks.balance.own_metrics import OwnMetric
from bee_envs.engine import Array, BadInputError, PieceSet, Purpose, derive_seed

#: In place of a leader, when the lead is shared.
NO_LEADER = -1
GAME_FLOW = ("turns", "decisions", "choices", "lead_changes", "halfway_leader")
#: For each kind of action: steps that played it, that had it beside another kind, and both at once.
SURVEY = ("played", "optional", "chosen")
#: For each piece, as in the engine's `Use`.
USES = ("offered", "taken", "paid")
#: The moments at which the judge's view is kept: the middles of this many equal parts of a game's turns.
STAGES = 11
#: The judge's points are stored as whole hundredths. A choice that was not weighed has a spread of -1.
HUNDREDTHS, UNWEIGHED = 100, -1
#: As an experiment's opening: each game draws one. In a row: the opening was not legal in this game.
ANY_OPENING = NO_OPENING = -1


class Forcing(NamedTuple):
    """Places in the game's piece sets, and in that set. The deals take these pieces in turn."""

    piece_set: int
    pieces: tuple[int, ...]


class UnmeasuredError(BadInputError):
    """Stored games lack a measure that was added after they were played."""


@dataclass(frozen=True)
class Experiment(Plan):
    """Experiments with the same `seed` play the same deals. Different names make them independent."""

    name: str = ""
    game_seconds: float = 1.0  # a forecast, for tasks and progress; it changes no result
    surveys_kinds: bool = False
    barred: tuple[str, ...] = ()  # the kinds that the first entrant avoids
    counts_pieces: bool = False
    forcing: Forcing | None = None
    opening: int | None = None  # the action that is played at the first choice of each game
    is_judged: bool = False  # each seat's expected lead is kept at every stage
    judge: str | None = None  # the run whose network judges, in place of the shipped one
    own_metrics: tuple[OwnMetric, ...] = ()
    learners: int = 0  # how many learnt players share its deals
    learns_apart: bool = False  # they are its own, even if another experiment has the same rules
    is_trial: bool = False  # of the lab's own suggestion, so the user is not warned of its other rules
    #: The measures that its folder was begun with, if a later release has added others.
    stored_measures: tuple[str, ...] = ()

    @property
    def measures(self) -> tuple[str, ...]:
        return self.stored_measures or self.all_measures

    @functools.cached_property
    def all_measures(self) -> tuple[str, ...]:
        """What the recorder gives, in its order."""
        game = self.game
        points = [f"points_{seat}_{name}" for seat in range(game.num_players) for name in self.sources]
        survey = [f"{count}_{kind}" for count in SURVEY for kind in game.action_kinds if self.surveys_kinds]
        forced = ["forced"] if self.barred else []
        uses = [
            f"{use}_{piece_set.name}_{piece}"
            for piece_set in (self.piece_sets if self.counts_pieces else ())
            for piece in range(len(piece_set.pieces))
            for use in USES
        ]
        views = [*(f"lead_{seat}" for seat in range(game.num_players)), "mover", "spread"]
        judged = [f"{view}_at_{stage}" for view in views for stage in range(STAGES) if self.is_judged]
        opening = [] if self.opening is None else ["opening", "opener"]
        own = [f"{part}_{metric.name}" for metric in self.own_metrics for part in ("own", "counts_for")]
        return tuple(map(_column, (*GAME_FLOW, *points, *survey, *forced, *uses, *judged, *opening, *own)))

    @property
    def piece_sets(self) -> list[PieceSet]:
        return list(self.game.spec.box.piece_sets(self.game.config))

    @property
    def slug(self) -> str:
        """Its name, for a folder."""
        return "-".join(re.findall("[a-z0-9]+", self.name))[:60]

    @property
    def sources(self) -> tuple[str, ...]:
        return self.game.spec.score_sources

    @property
    def seconds(self) -> float:
        return self.games * self.game_seconds

    def describe(self) -> dict[str, Any]:
        forcing = {"forcing": self.forcing} if self.forcing else {}
        opening = {} if self.opening is None else {"opening": self.opening}
        return super().describe() | {"experiment": self.name, "measures": self.measures} | forcing | opening

    def agent_seed(self, entrant: int, turn: int) -> int:
        return derive_seed(super().agent_seed(entrant, turn), Purpose.AGENT, zlib.crc32(self.name.encode()))


def _column(name: str) -> str:
    return re.sub(r"\W", "_", name)


@dataclass(frozen=True)
class Games:
    """An experiment's rows. Every array here has a row for each deal, and a column for each game on it."""

    experiment: Experiment
    rows: Array

    @property
    def deals(self) -> int:
        return len(self.rows) // self.experiment.deal_games

    def __getitem__(self, name: str) -> Array:
        """A field of the rows, or a measure. `wins`, `scores` and `entrants` have a third axis, of seats."""
        is_field = name in (self.rows.dtype.names or ())
        values = self.rows[name] if is_field else self.rows["measures"][:, self._place(name)]
        return values.reshape(self.deals, self.experiment.deal_games, *values.shape[1:])

    def _place(self, measure: str) -> int:
        if _column(measure) not in self.experiment.measures:
            raise UnmeasuredError(f"these games were played before {measure} was measured")
        return self.experiment.measures.index(_column(measure))

    def points(self, source: str) -> Array:
        """Each seat's points from one source."""
        places = [self._place(f"points_{seat}_{source}") for seat in range(self.experiment.game.num_players)]
        return self.rows["measures"][:, places].reshape(self.deals, self.experiment.deal_games, -1)

    def mean(self, values: Array, weights: Any = 1.0, is_rate: bool = False) -> Sample:
        """The weighted mean of values that have a row for each of these deals."""
        return Sample.of(values, weights, is_rate, self.experiment.learners)

    def ratio(self, totals: Array, counts: Array, is_rate: bool = False) -> Sample:
        """The ratio of two sums, from a total and a count for each of these deals."""
        return Sample(totals, counts, is_rate, self.experiment.learners)

    def first(self, deals: int) -> "Games":
        return Games(self.experiment, self.rows[: deals * self.experiment.deal_games])

    def heading(self) -> dict[str, Any]:
        return {"games": len(self.rows), "deals": self.deals}


def on_shared_deals(played: Sequence[Games]) -> list[Games]:
    """Experiments that are to be compared deal by deal, cut to the length of the shortest."""
    deals = min(games.deals for games in played)
    return [games.first(deals) for games in played]
