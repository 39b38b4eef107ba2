"""Luck, as the share of the outcome that the deal explains; and skill, as what a doubled search wins."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.arena.referee import Referee
from bee_benchmarks.balance.analyses.mechanics import contest, test_of
from bee_benchmarks.balance.experiment import Experiment, Games
from bee_benchmarks.balance.figures import HIGHER, MIN_DEALS, Document, Sample, correct_family, figure
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.wording import FINDING, OBSERVATION, Statement, listed, open_question, say
from bee_envs.engine import Array, BadInputError

DOUBLINGS = 3


def intraclass(outcomes: Array) -> Document:
    """The correlation between replays of one deal, from `outcomes[deal, replay, seat]`.

    It is the covariance of two replays over the variance of one: a ratio of means over deals, with that
    ratio's interval. No share is below 0, so an estimate that is moves up to 0, and keeps its width.
    """
    replays = outcomes.shape[1]
    centred = outcomes - outcomes.mean(axis=(0, 1))
    squares = np.square(centred).sum(axis=(1, 2))
    products = (np.square(centred.sum(axis=1)).sum(axis=1) - squares) / (replays - 1)
    found = Sample(products, squares).figure()
    lift = max(-(found["value"] or 0.0), 0.0)
    return {key: None if end is None else min(max(end + lift, 0.0), 1.0) for key, end in found.items()}


def measure_luck(games: Games) -> Document:
    """A learnt player replays a deal exactly, so its games cannot tell."""
    return figure(math.nan, math.nan, math.nan) if games.experiment.learners else intraclass(games["wins"])


def describe_luck(luck: Document, deals: int) -> Statement:
    if deals < MIN_DEALS or luck["value"] is None:
        detail = f"It takes {MIN_DEALS} deals, and a player that does not replay a deal exactly."
        return open_question("luck", "How much the deal decides", detail)
    detail = (
        f"The deal explains {say(luck, True)} of the variation in who wins, when each deal is replayed with "
        "other agent seeds. The rest comes from the choices made."
    )
    return Statement(OBSERVATION, "luck", "How much the deal decides", detail)


def stronger_agents(lab: Lab) -> list[Entrant]:
    """`mcts`, and `champion` where it can play this game."""
    try:
        champion = enter("champion")
        Referee(lab.experiment("", lab.game, [champion], 1)).seat_players()
    except BadInputError:
        return [enter("mcts")]
    return [enter("mcts"), champion]


def ladder_experiments(lab: Lab, stronger: Sequence[Entrant], seconds: float) -> list[Experiment]:
    """Each rung against the one below it. `mcts` doubles its budget from rung to rung, up to its default."""
    most = lab.defaults.simulations()
    budgets = dict.fromkeys(max(most >> halvings, 1) for halvings in range(DOUBLINGS, -1, -1))
    rungs = [*map(enter, ("random", "greedy", *(f"mcts:simulations={n}" for n in budgets))), *stronger[1:]]
    return [
        lab.side_experiment(
            f"{upper.name} against {lower.name}", lab.game, [upper, lower], seconds / (len(rungs) - 1)
        )
        for lower, upper in itertools.pairwise(rungs)
    ]


def measure_ladder(experiments: Sequence[Games]) -> list[Document]:
    steps = []
    for games in experiments:
        upper, lower = (entrant.name for entrant in games.experiment.entrants)
        is_doubling = upper.startswith("mcts") and lower.startswith("mcts")
        names = {"name": games.experiment.name, "agent": upper, "opponent": lower, "is_doubling": is_doubling}
        steps.append(names | contest(games))
    correct_family([test_of(step) for step in steps])
    return steps


def describe_ladder(steps: Sequence[Document]) -> Statement:
    doublings = [step for step in steps if step["is_doubling"]]
    gains = sum(test_of(step)["verdict"] == HIGHER for step in doublings)
    rates = listed(say(step["wins"], True) for step in doublings) if doublings else "nothing"
    detail = f"From the smallest budget up, mcts with twice the simulations of its opponents wins {rates}."
    if not gains:
        return open_question("skill", "A gain from thinking twice as long", detail)
    return Statement(
        FINDING, "skill", f"Thinking longer pays, in {gains} of {len(doublings)} doublings", detail
    )
