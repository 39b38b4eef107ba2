"""Checks the first findings with a second, different player. One that holds for both is about the game."""

import dataclasses
from collections.abc import Sequence

from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.balance.figures import ALPHA, Document, interval_only
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.network import NETWORK, shipped_network
from bee_benchmarks.balance.wording import FINDING, Second, Statement, say

#: The findings that are checked.
HEADLINES = 3
#: Of one core for each, and in a report, which has many parts to pay for.
SECONDS, REPORT_SECONDS = 8, 4
HELD, FAILED, UNDECIDED = "held", "did not hold", "not enough evidence"
#: For a game without a network. It plays a small search, since `greedy` has played first.
SMALL_SEARCH = "mcts:simulations=50"


def second_player(lab: Lab) -> Entrant:
    """`greedy` judges by a hand-written estimate and a network by what it learnt, so they err differently."""
    if lab.entrant.family != "greedy":
        return lab.quick_greedy
    return enter(NETWORK if shipped_network(lab.game) else SMALL_SEARCH)


def verdict_of(first: Document, second: Document) -> str:
    """It held if the second test passes the same way, and failed if instead it rules the first figure out."""
    if second["p_value"] is None:
        return UNDECIDED
    value, expected = first["value"], first["expected"]
    if second["p_value"] < ALPHA and (second["value"] - expected) * (value - expected) > 0:
        return HELD
    return UNDECIDED if second["ci_low"] <= value <= second["ci_high"] else FAILED


def _checked(said: Statement, second: Second) -> Statement:
    assert said.recheck
    found = said.recheck.measure(second)
    if found is None:
        return said
    verdict = verdict_of(said.recheck.first, found)
    outcome = {HELD: "It held", FAILED: "It did not hold", UNDECIDED: "It could not be settled"}[verdict]
    figure = say(found, said.recheck.is_share, signed=not found["expected"])
    detail = (
        f"{said.detail} {outcome} with a second player, {second.player.name}: {said.recheck.subject}{figure}."
    )
    check = {"agent": second.player.name, "verdict": verdict, **interval_only(found)}
    return dataclasses.replace(said, detail=detail, second_player=check)


def check_headlines(lab: Lab, statements: Sequence[Statement]) -> list[Statement]:
    """The statements, which are in order, with the checks of the first findings added."""
    headlines = [said for said in statements if said.standing == FINDING][:HEADLINES]
    if lab.defaults.is_first_edition or not headlines:
        return list(statements)
    second = Second(second_player(lab), REPORT_SECONDS if lab.kind == "report" else SECONDS)
    return [_checked(said, second) if said.recheck and said in headlines else said for said in statements]
