"""What is measured in self-play. These names serve `compare`, `sweep`, `tune` and `power` alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bee_benchmarks.balance.experiment import NO_LEADER, Games
from bee_benchmarks.balance.figures import Document, Sample
from bee_benchmarks.balance.judge.chances import Chances
from bee_benchmarks.balance.own_metrics import THOUSANDTHS, MetricFunction, OwnMetric, read_own_metric
from bee_envs.engine import Array, Game, require, unknown
from bee_envs.engine.components import fold_key


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    measure: Callable[[Games], Sample]
    is_share: bool = False  # so it is shown as a percentage

    def heading(self) -> Document:
        return {"name": self.name, "label": self.label, "is_share": self.is_share}


def seat_wins(seat: int, games: Games) -> Sample:
    return games.mean(games["wins"][..., seat], is_rate=True)


def margins(games: Games) -> Array:
    ranked = np.sort(games["scores"])
    return ranked[..., -1] - ranked[..., -2]


def _ties(games: Games) -> Sample:
    return games.mean(np.count_nonzero(games["wins"], axis=2) > 1, is_rate=True)


def _comebacks(games: Games) -> Sample:
    leaders = games["halfway_leader"]
    lost = np.take_along_axis(games["wins"], leaders[..., None], axis=2)[..., 0] == 0
    return games.mean(lost, leaders != NO_LEADER, is_rate=True)


def _branching(games: Games) -> Sample:
    return games.ratio(games["choices"].sum(axis=1), games["decisions"].sum(axis=1))


def _ending(number: int, games: Games) -> Sample:
    return games.mean(games["ending"] == number, is_rate=True)


def _points(source: str, games: Games) -> Sample:
    return games.mean(games.points(source))


def _share(source: str, games: Games) -> Sample:
    total = sum(_points(name, games).totals for name in games.experiment.sources)
    return games.ratio(_points(source, games).totals, np.asarray(total))


def _mean(name: str, games: Games) -> Sample:
    return games.mean(games[name])


def words(name: str) -> str:
    return name.replace("_", " ")


def seat_metric(seat: int) -> Metric:
    return Metric(f"seat.{seat}", f"Seat {seat}'s win rate", partial(seat_wins, seat), True)


def seat_metrics(game: Game) -> list[Metric]:
    """Of two seats only the first is listed, since the second mirrors it."""
    return [seat_metric(seat) for seat in range(1 if game.num_players == 2 else game.num_players)]


def _own(name: str, is_share: bool, games: Games) -> Sample:
    return games.mean(games[f"own_{name}"] / THOUSANDTHS, games[f"counts_for_{name}"], is_share)


def _by_chances(measure: Callable[[Chances], Sample], games: Games) -> Sample:
    return measure(Chances(games))


BY_POINTS = [
    Metric("lead_changes.points", "Changes of the lead in points", partial(_mean, "lead_changes")),
    Metric("comebacks.points", "Halfway leaders on points who lose", _comebacks, True),
]
#: The same two, as the folders of the first release name them.
_FIRST_EDITION = [
    Metric("lead_changes", "Lead changes in a game", partial(_mean, "lead_changes")),
    Metric("comebacks", "Halfway leaders who lose", _comebacks, True),
]
BY_CHANCES = [
    Metric("lead_changes", "Changes of favourite in a game", partial(_by_chances, Chances.lead_changes)),
    Metric("comebacks", "Halfway favourites who lose", partial(_by_chances, Chances.comebacks), True),
    Metric("decided", "Turns played before a game is decided", partial(_by_chances, Chances.decided), True),
]
#: Only a report weighs the choices.
CHOICES = Metric(
    "choices_matter",
    "Turns with a choice that matters",
    partial(_by_chances, Chances.choices_that_matter),
    True,
)


def has_leads(game: Game) -> bool:
    return bool(game.spec.score_sources) and game.num_players > 1


def metrics_of(game: Game, by_chances: bool = True) -> list[Metric]:
    spec, has_opponents = game.spec, game.num_players > 1
    found = [*seat_metrics(game), Metric("turns", "Turns in a game", partial(_mean, "turns"))]
    found.append(Metric("branching", "Choices at a decision", _branching))
    if has_opponents:
        found.append(Metric("ties", "Games tied", _ties, True))
    if spec.score_sources:
        found.append(Metric("score", "A player's score", partial(_mean, "scores")))
    if has_leads(game):
        found.append(Metric("margin", "Winning margin", lambda games: games.mean(margins(games))))
        found += BY_CHANCES if by_chances else _FIRST_EDITION
    for number, name in enumerate(spec.endings if len(spec.endings) > 1 else ()):
        found.append(
            Metric(f"ending.{fold_key(name)}", f"Ending: {words(name)}", partial(_ending, number), True)
        )
    for name in spec.score_sources:
        found.append(Metric(f"points.{fold_key(name)}", f"Points from {words(name)}", partial(_points, name)))
    return found


def find_metric(game: Game, name: str, by_chances: bool = True) -> Metric:
    """Any of the game's metrics, any seat, a source's share of all points, or a lead by public points."""
    shares = [
        Metric(
            f"share.{fold_key(source)}",
            f"Share of points from {words(source)}",
            partial(_share, source),
            True,
        )
        for source in game.spec.score_sources
    ]
    seats = map(seat_metric, range(game.num_players))
    by_points = BY_POINTS if has_leads(game) else []
    known = {metric.name: metric for metric in (*seats, *metrics_of(game, by_chances), *shares, *by_points)}
    if fold_key(name) not in known:
        raise unknown("metric", name, [*known, "FILE.py:FUNCTION"])
    return known[fold_key(name)]


#: A metric's name, `FILE.py:FUNCTION`, or a function.
MetricLike = str | MetricFunction


class MetricBook:
    """The metrics of one command. It keeps the user's own, since the experiments must take their measures."""

    def __init__(self, game: Game, by_chances: bool) -> None:
        self._game, self.by_chances = game, by_chances and has_leads(game)
        self.own: dict[str, OwnMetric] = {}

    def usual(self) -> list[Metric]:
        return metrics_of(self._game, self.by_chances)

    def find(self, given: MetricLike) -> Metric:
        own = read_own_metric(given)
        if own is None:
            family, _, function = str(given).partition(".")
            require(family != "own", f"{given} is a metric of your own: give it as FILE.py:{function}")
            return find_metric(self._game, str(given), self.by_chances)
        require(self.own.setdefault(own.name, own) == own, f"two of your metrics are called {own.name}")
        return Metric(f"own.{own.name}", own.label, partial(_own, own.name, own.is_share), own.is_share)

    def find_all(self, given: Sequence[MetricLike]) -> list[Metric]:
        require(isinstance(given, list | tuple), "give the metrics as a list")
        return list({metric.name: metric for metric in map(self.find, given)}.values())
