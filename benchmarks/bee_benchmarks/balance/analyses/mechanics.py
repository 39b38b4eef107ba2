"""Restricted play: what a kind of action is worth is what an agent loses when it is barred from it."""

import functools
import itertools
from collections.abc import Sequence

from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.balance.experiment import Experiment, Games
from bee_benchmarks.balance.figures import (
    HIGHER,
    LOWER,
    Document,
    correct_family,
    interval_only,
    is_found,
    paired,
)
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.metrics import words
from bee_benchmarks.balance.network import NETWORK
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
from bee_envs.engine import Game, unknown
from bee_envs.engine.components import fold_key

Kinds = tuple[str, ...]

#: A player that wins less than this part of its fair share cannot do without the kind, which is no news.
ESSENTIAL = 0.1


def read_kinds(game: Game, text: str) -> Kinds:
    """Kinds joined by +."""
    known = {fold_key(kind): kind for kind in game.action_kinds}
    for kind in text.split("+"):
        if fold_key(kind) not in known:
            raise unknown("kind of action", kind, game.action_kinds)
    return tuple(dict.fromkeys(known[fold_key(kind)] for kind in text.split("+")))


def _why_untested(games: Games, kind: str) -> str | None:
    if games[f"chosen_{kind}"].any():
        return None
    if games[f"optional_{kind}"].any():
        return "never chosen"
    return "never avoidable" if games[f"played_{kind}"].any() else "never offered"


def survey(games: Games) -> tuple[list[Kinds], list[Document]]:
    """What is worth barring, and why the rest is not. Kinds with the same first word also go together."""
    reasons = {kind: _why_untested(games, kind) for kind in games.experiment.game.action_kinds}
    kinds = [kind for kind, reason in reasons.items() if reason is None]
    groups = (tuple(group) for _, group in itertools.groupby(sorted(kinds), lambda kind: kind.split("_")[0]))
    untested = [{"name": kind, "reason": reason} for kind, reason in reasons.items() if reason]
    return [*((kind,) for kind in kinds), *(group for group in groups if group[1:])], untested


def _can_be_barred(player: Entrant) -> bool:
    return player.family in ("greedy", "random") or player.settings == NETWORK


def free_agent(lab: Lab) -> Entrant:
    """`greedy` stands in for a player that cannot be barred. The first edition barred no network."""
    is_new = lab.defaults.is_first_edition and lab.entrant.settings == NETWORK
    return lab.side_entrant if _can_be_barred(lab.entrant) and not is_new else lab.quick_greedy


def _restricted(lab: Lab, prefix: str, free: Entrant, kinds: Kinds, seconds: float) -> Experiment:
    name = "+".join(kinds)
    barred = enter(f"{free.settings}{',' if ':' in str(free.settings) else ':'}barred={name}")
    return lab.side_experiment(f"{prefix} {name}", lab.game, [barred, free], seconds, barred=kinds)


def restricted_experiments(lab: Lab, barrings: Sequence[Kinds], seconds: float) -> list[Experiment]:
    return [_restricted(lab, "barred", free_agent(lab), kinds, seconds / len(barrings)) for kinds in barrings]


def contest(games: Games) -> Document:
    """How the first entrant does against the second. In solo, that is on the same deals."""
    game, is_first = games.experiment.game, games["entrants"] == 0
    wins, others = (games.mean(games["wins"], seats, is_rate=True) for seats in (is_first, ~is_first))
    result = {**games.heading(), "wins": wins.figure(), "win_gap": paired(others, wins), "points_gap": None}
    if game.spec.score_sources:
        gap = paired(games.mean(games["scores"], ~is_first), games.mean(games["scores"], is_first))
        result["points_gap"] = interval_only(gap)
    if game.num_players > 1:
        result["wins"] = wins.rate_against(1 / game.num_players)
        del result["win_gap"]
    return result


def test_of(result: Document) -> Document:
    return result.get("win_gap") or result["wins"]


def measure_mechanics(experiments: Sequence[Games]) -> list[Document]:
    """One entry for each barring, the costliest first."""
    results = []
    for games in experiments:
        forced = games.mean(games["forced"], (games["entrants"] == 0).any(axis=2))
        results.append(
            {"name": "+".join(games.experiment.barred), **contest(games), "forced": forced.figure()}
        )
    correct_family([test_of(result) for result in results])
    return sorted(
        results, key=lambda r: (r["wins"]["value"], r["points_gap"]["value"] if r["points_gap"] else 0)
    )


def _names(results: Sequence[Document]) -> str:
    return listed(f"“{words(result['name'])}”" for result in results)


def _loss(result: Document, agent: str) -> str:
    text = f"Barred from {_names([result])}, {agent} wins {say(result['wins'], True)}"
    if "win_gap" in result:
        text += f", a change of {say(result['win_gap'], True, True)}"
    if result["points_gap"]:
        text += f", and scores {say(result['points_gap'], signed=True)} beside a free player"
    if result["forced"]["value"]:
        text += f". It still had to play it {say(result['forced'])} times a game"
    return text + "."


def _measure_again(lab: Lab, name: str, second: Second) -> Document | None:
    if not _can_be_barred(second.player) or second.player == free_agent(lab):
        return None
    kinds = tuple(name.split("+"))
    return test_of(
        contest(*lab.play([_restricted(lab, "second barred", second.player, kinds, second.seconds)]))
    )


def _finding(lab: Lab, result: Document, effect: str, detail: str, concern: Concern) -> Statement:
    subject = "the barred one wins " if lab.game.num_players > 1 else ""
    recheck = Recheck(test_of(result), functools.partial(_measure_again, lab, result["name"]), True, subject)
    return Statement(
        FINDING, "mechanics", f"Going without {_names([result])} {effect}", detail, concern, recheck
    )


def _describe_losses(lab: Lab, losses: Sequence[Document], agent: str) -> list[Statement]:
    said, least = [], 0 if lab.defaults.is_first_edition else ESSENTIAL / lab.game.num_players
    if needed := [result for result in losses if result["wins"]["value"] >= least]:
        others = f" Next come {_names(needed[1:])}." if needed[1:] else ""
        said.append(_finding(lab, needed[0], "costs games", _loss(needed[0], agent) + others, Concern.WORTH))
    if essential := [result for result in losses if result["wins"]["value"] < least]:
        detail = f"Hardly a game is won without {_names(essential)}. {_loss(essential[-1], agent)}"
        said.append(
            Statement(OBSERVATION, "mechanics", "What no player can do without", detail, Concern.WORTH)
        )
    return said


def describe_mechanics(lab: Lab, mechanics: Document) -> list[Statement]:
    results, agent = mechanics["barred"], mechanics["agent"]
    if not results:
        detail = "No kind of action was chosen in place of another, so there is nothing to bar."
        return [open_question("mechanics", "What the mechanics are worth", detail)]
    said = _describe_losses(lab, [result for result in results if test_of(result)["verdict"] == LOWER], agent)
    for result in results:
        if test_of(result)["verdict"] == HIGHER:
            detail = f"{_loss(result, agent)} It is a trap, or the agent misjudges it."
            said.append(_finding(lab, result, "helps", detail, Concern.TRAP))
    if unclear := [result for result in results if not is_found(test_of(result))]:
        detail = f"{_loss(unclear[-1], agent)} That is from {counted(unclear[-1]['games'], 'game')}."
        said.append(open_question("mechanics", f"The worth of {_names(unclear)}", detail))
    return said
