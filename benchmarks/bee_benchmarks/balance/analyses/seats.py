"""Seat advantage, and the head start that cancels it."""

import functools

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax, stdtrit

from bee_benchmarks.balance.experiment import Games
from bee_benchmarks.balance.figures import (
    HIGHER,
    LOWER,
    MIN_DEALS,
    Document,
    correct_family,
    figure,
    is_found,
)
from bee_benchmarks.balance.lab import SECOND_DEALS, Lab
from bee_benchmarks.balance.metrics import seat_wins
from bee_benchmarks.balance.wording import (
    FINDING,
    OBSERVATION,
    Concern,
    Recheck,
    Second,
    Statement,
    counted,
    listed,
    open_question,
    say,
)
from bee_benchmarks.stats.intervals import LEVEL, Z
from bee_envs.engine import Array

#: Whole-point scores need this much blur, in points, for a win rate to change smoothly with a head start.
LEAST_BLUR = 0.25


def seat_tables(experiments: list[Games]) -> list[Document]:
    """Each experiment's seats against their fair share. All the seats of all of them are one family."""
    tables, family = [], []
    for games in experiments:
        players = games.experiment.game.num_players
        samples = [seat_wins(seat, games) for seat in range(players)]
        seats = [wins.rate_against(1 / players) if players > 1 else wins.figure() for wins in samples]
        family += seats[: {1: 0, 2: 1}.get(players, players)]
        agent = games.experiment.entrants[0].name
        name = f"{counted(players, 'player')}, {agent}"
        heading = {
            "name": name,
            "players": players,
            "agent": agent,
            "head_start": games.experiment.game.head_start,
        }
        tables.append({**heading, **games.heading(), "seats": seats})
    correct_family(family)
    for table in tables:
        if table["players"] == 2:
            first, second = table["seats"]
            verdict = {HIGHER: LOWER, LOWER: HIGHER}.get(first["verdict"], first["verdict"])
            second |= {"p_adjusted": first["p_adjusted"], "verdict": verdict}
        table["seats"] = [
            {"name": f"seat {number}", "seat": number, "win_rate": seat.pop("value"), **seat}
            for number, seat in enumerate(table["seats"])
        ]
    return tables


def is_unfair(table: Document) -> bool:
    return any(map(is_found, table["seats"]))


def fair_offsets(scores: Array, units: int = 0) -> tuple[Array, Array]:
    """The points to add to each seat's `scores[deal, game]` for equal wins, and their covariance.

    The highest score is blurred into a softmax, which makes this a smooth convex problem whose sandwich
    variance, by deal, is known. The blur shrinks as the deals grow in number. With `units`, the deals are
    dealt in turn into that many groups, and the variance is by group.
    """
    deals, _, seats = scores.shape
    start = -np.median(scores - scores[..., :1], axis=(0, 1))
    spread = np.sqrt(np.var(scores + start, axis=2).mean())
    blur = max(LEAST_BLUR, spread / np.cbrt(deals))

    def loss(offsets: Array) -> tuple[float, Array]:
        scaled = (scores + offsets) / blur
        value = blur * logsumexp(scaled, axis=2).mean() - offsets.mean()
        return value, softmax(scaled, axis=2).mean(axis=(0, 1)) - 1 / seats

    offsets = minimize(loss, start, jac=True).x
    shares = softmax((scores + offsets) / blur, axis=2)
    flat = shares.reshape(-1, seats)
    slopes = (np.diag(flat.mean(axis=0)) - flat.T @ flat / len(flat)) / blur
    inverse = np.linalg.pinv(slopes, rtol=1e-9)
    by_unit = shares.mean(axis=1)
    if units:
        by_unit = np.array([by_unit[unit::units].mean(axis=0) for unit in range(units)])
    return offsets, inverse @ np.cov(by_unit.T) @ inverse / len(by_unit)


def _errors(covariance: Array, base: int) -> Array:
    """Of each seat's offset less that of the seat `base`."""
    return np.sqrt(np.maximum(covariance.diagonal() + covariance[base, base] - 2 * covariance[base], 0))


def estimate_head_start(games: Games) -> Document | None:
    """The whole head start, with the most favoured seat's at 0, and the same to the nearest half point."""
    game = games.experiment.game
    if game.num_players == 1 or not game.spec.score_sources or games.deals < MIN_DEALS:
        return None
    offsets, covariance = fair_offsets(games["scores"])
    whole = offsets + game.head_start
    base = int(whole.argmin())
    points = whole - whole[base]
    halves, learners = Z * _errors(covariance, base), games.experiment.learners
    if learners > 1:
        errors = _errors(fair_offsets(games["scores"], learners)[1], base)
        halves = np.maximum(halves, stdtrit(learners - 1, (1 + LEVEL) / 2) * errors)
    seats = [
        {"name": f"seat {seat}", **figure(value, value - half, value + half)}
        for seat, (value, half) in enumerate(zip(points, halves, strict=True))
    ]
    suggested = (np.round(2 * points) / 2).tolist()
    return {"points": seats, "base_seat": base, "suggested": suggested, "confirmation": None}


def _rates(table: Document) -> str:
    seats = table["seats"][: 1 if table["players"] == 2 else None]
    return listed(f"{seat['name']} wins {say(seat, True)}" for seat in seats)


def _setting(head_start: list[float]) -> str:
    return "head_start=" + ",".join(f"{points:g}" for points in head_start)


def _who(table: Document) -> str:
    """Only seats that passed their test are named. Of two, the favoured one says it all."""
    verbs, parts = {HIGHER: "favoured", LOWER: "at a disadvantage"}, []
    for verdict in [HIGHER] if table["players"] == 2 else verbs:
        if seats := [str(seat["seat"]) for seat in table["seats"] if seat["verdict"] == verdict]:
            who = f"seats {listed(seats)} are" if seats[1:] else f"seat {seats[0]} is"
            parts.append(f"{who} {verbs[verdict]}")
    return listed(parts).capitalize()


def _measure_again(lab: Lab, table: Document, seat: int, second: Second) -> Document | None:
    if second.player.name == table["agent"]:
        return None
    players = table["players"]
    game = lab.game if players == lab.game.num_players else lab.game.replace(players=players)
    name = f"second {players} players"
    (games,) = lab.play_once(
        [lab.side_experiment(name, game, [second.player], second.seconds, deals=SECOND_DEALS)]
    )
    return seat_wins(seat, games).rate_against(1 / players)


def _unfair_seats(lab: Lab, table: Document, detail: str) -> Statement:
    """A second player checks the seat that is furthest from its share."""
    players = table["players"]
    found = [seat for seat in table["seats"][: 1 if players == 2 else None] if is_found(seat)]
    seat = max(found, key=lambda seat: abs(seat["win_rate"] - seat["expected"]))
    again = functools.partial(_measure_again, lab, table, seat["seat"])
    recheck = Recheck(seat | {"value": seat["win_rate"]}, again, True, f"{seat['name']} wins ")
    concern = Concern.SEATS if players == lab.game.num_players else Concern.OTHER_TABLES
    return Statement(
        FINDING, "seats", f"{_who(table)} with {counted(players, 'player')}", detail, concern, recheck
    )


def describe_seats(lab: Lab, table: Document) -> Statement:
    players = counted(table["players"], "player")
    detail = f"In {counted(table['games'], 'game')} of {table['agent']}, {_rates(table)}."
    if table["players"] == 1 and table["deals"] >= MIN_DEALS:
        return Statement(OBSERVATION, "seats", f"How often {table['agent']} wins alone", detail)
    if table["players"] == 1:
        return open_question("seats", f"How often {table['agent']} wins alone", detail)
    detail += f" A fair share is {1 / table['players']:.1%}."
    if any(table["head_start"]):
        detail += f" These rules have {_setting(table['head_start'])}."
    if is_unfair(table):
        return _unfair_seats(lab, table, detail)
    return open_question("seats", f"A seat advantage with {players}", detail)


def describe_head_start(head_start: Document) -> Statement:
    base, fresh = head_start["base_seat"], head_start["confirmation"]
    needs = (f"{seat['name']} needs {say(seat)}" for n, seat in enumerate(head_start["points"]) if n != base)
    setting = _setting(head_start["suggested"])
    detail = f"In points more than seat {base}, {listed(needs)}."
    if fresh is None:
        return Statement(OBSERVATION, "seats", "The fairest head start is near the present one", detail)
    detail += f" With --set {setting}, in {counted(fresh['games'], 'game')} on fresh deals, {_rates(fresh)}."
    if is_unfair(fresh):
        return Statement(FINDING, "seats", f"Even {setting} leaves the seats unequal", detail, Concern.SEATS)
    if fresh["deals"] < MIN_DEALS:
        return open_question("seats", f"Whether {setting} evens the seats", detail)
    return Statement(OBSERVATION, "seats", f"To even the seats, try {setting}", detail, Concern.SEATS)
