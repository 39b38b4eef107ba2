"""What is measured in self-play. These names serve `compare`, `sweep`, `tune` and `power` alike."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bee_benchmarks.balance.experiment import NO_LEADER, Games
from bee_benchmarks.balance.figures import Document, Sample
from bee_envs.engine import Array, Game, unknown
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


def metrics_of(game: Game) -> list[Metric]:
    spec, has_opponents = game.spec, game.num_players > 1
    found = [*seat_metrics(game), Metric("turns", "Turns in a game", partial(_mean, "turns"))]
    found.append(Metric("branching", "Choices at a decision", _branching))
    if has_opponents:
        found.append(Metric("ties", "Games tied", _ties, True))
    if spec.score_sources:
        found.append(Metric("score", "A player's score", partial(_mean, "scores")))
    if spec.score_sources and has_opponents:
        found.append(Metric("margin", "Winning margin", lambda games: games.mean(margins(games))))
        found.append(Metric("lead_changes", "Lead changes in a game", partial(_mean, "lead_changes")))
        found.append(Metric("comebacks", "Halfway leaders who lose", _comebacks, True))
    for number, name in enumerate(spec.endings if len(spec.endings) > 1 else ()):
        found.append(
            Metric(f"ending.{fold_key(name)}", f"Ending: {words(name)}", partial(_ending, number), True)
        )
    for name in spec.score_sources:
        found.append(Metric(f"points.{fold_key(name)}", f"Points from {words(name)}", partial(_points, name)))
    return found


def find_metric(game: Game, name: str) -> Metric:
    """Any of the game's metrics, any seat, or a source's share of all points."""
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
    known = {metric.name: metric for metric in (*seats, *metrics_of(game), *shares)}
    if fold_key(name) not in known:
        raise unknown("metric", name, known)
    return known[fold_key(name)]
