"""The best and the worst opening. An opening is a game's first choice, and the lab makes it at random."""

import numpy as np

from bee_benchmarks.arena.entrants import Entrant
from bee_benchmarks.balance.experiment import ANY_OPENING, Games, on_shared_deals
from bee_benchmarks.balance.figures import (
    HIGHER,
    MIN_GROUP,
    Document,
    Sample,
    correct_family,
    interval_only,
    paired,
)
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.wording import FINDING, Concern, Recheck, Statement, counted, open_question, say
from bee_envs.engine import Array, Game

#: Of one core: half for the first look, and half for the two openings that play again.
SECONDS = 10
#: The report's other experiments have the sets of deals below these.
FIRST_DEALS, FRESH_DEALS = 3, 4


def _of_opener(games: Games, values: Array) -> Array:
    return np.take_along_axis(values, games["opener"][..., None], axis=2)[..., 0]


def _results(games: Games, counts: Array) -> tuple[Sample, Sample]:
    """The opener's wins; and its lead over the mean of the others, its score in solo, or else its wins."""
    game, scores = games.experiment.game, games["scores"]
    wins = games.mean(_of_opener(games, games["wins"]), counts, is_rate=True)
    own = _of_opener(games, scores)
    lead = own - (scores.sum(axis=2) - own) / max(game.num_players - 1, 1)
    return wins, games.mean(lead, counts) if game.spec.score_sources else wins


def _sentences(game: Game, action: int, seeds: Array) -> str:
    """What happens, if that is the same on each of these deals. It names what the action only numbers."""
    states = (game.new_state(seed) for seed in seeds.tolist())
    told = {state.explain(action)[0]["text"] if action in state.legal_actions() else "" for state in states}
    return told.pop() if len(told) == 1 else ""


def _first_look(games: Games) -> list[Document]:
    """Each opening that was played often enough, the best first."""
    game, found = games.experiment.game, []
    for action in np.unique(games["opening"][games["opening"] >= 0]).tolist():
        is_played = games["opening"] == action
        if np.count_nonzero(is_played.any(axis=1)) >= MIN_GROUP:
            wins, lead = _results(games, is_played)
            text = _sentences(game, action, games["seed"][is_played][:MIN_GROUP])
            heading = {"name": game.action_name(action), "text": text, "games": int(is_played.sum())}
            found.append(heading | {"wins": wins.figure(), "lead": lead.figure()})
    return sorted(found, key=lambda opening: -opening["lead"]["value"])


def _contrast(lab: Lab, names: tuple[str, str], player: Entrant, prefix: str, seconds: float) -> Document:
    """The first opening against the second, on those fresh deals that allow both."""
    experiments = [
        lab.side_experiment(
            f"{prefix} opening {number}",
            lab.game,
            [player],
            seconds / 2,
            deals=FRESH_DEALS,
            opening=lab.game.action_id(name),
        )
        for number, name in enumerate(names)
    ]
    best, worst = on_shared_deals(lab.play(experiments))
    counts = (best["opening"] >= 0) & (worst["opening"] >= 0)
    (best_wins, best_lead), (worst_wins, worst_lead) = (_results(games, counts) for games in (best, worst))
    more = {"wins": interval_only(paired(worst_wins, best_wins)), "deals": int(counts.any(axis=1).sum())}
    return paired(worst_lead, best_lead) | more


def measure_openings(lab: Lab) -> Document:
    """The extremes of many noisy figures are too extreme, so only their gap on fresh deals is tested."""
    experiment = lab.side_experiment(
        "openings", lab.game, [lab.side_entrant], SECONDS / 2, deals=FIRST_DEALS, opening=ANY_OPENING
    )
    tried = _first_look(*lab.play([experiment]))
    gap = None
    if len(tried) > 1:
        gap = _contrast(lab, (tried[0]["name"], tried[-1]["name"]), lab.side_entrant, "fresh", SECONDS / 2)
        correct_family([gap])
    return {"agent": lab.side_entrant.name, "tried": tried, "gap": gap}


def _named(opening: Document) -> str:
    return f"“{opening['name']}”" + (f" ({opening['text'].rstrip('.')})" if opening["text"] else "")


def describe_openings(lab: Lab, openings: Document | None) -> list[Statement]:
    if openings is None:
        return []
    gap = openings["gap"]
    if gap is None or gap["value"] is None:
        detail = "Too few games began with each opening to compare any two."
        return [open_question("openings", "A best opening", detail)]
    best, *_, worst = openings["tried"]
    has_points = bool(lab.game.spec.score_sources)
    points = f"{say(gap, signed=True)} points, and " if has_points else ""
    detail = (
        f"Of {len(openings['tried'])} openings, {_named(best)} looked best and {_named(worst)} worst. On "
        f"{counted(gap['deals'], 'fresh deal')}, the first is worth {points}{say(gap['wins'], True, True)} "
        "of wins beside the second."
    )
    if gap["verdict"] != HIGHER:
        return [open_question("openings", "A best opening", detail)]
    names = best["name"], worst["name"]
    recheck = Recheck(
        gap, lambda second: _contrast(lab, names, second.player, "second", second.seconds), not has_points
    )
    headline = f"“{best['name']}” is a better opening than “{worst['name']}”"
    return [Statement(FINDING, "openings", headline, detail, Concern.OPENING, recheck)]
