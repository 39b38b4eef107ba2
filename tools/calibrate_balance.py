"""How often the balance lab finds something where there is nothing to find.

    python -m tools.calibrate_balance [GAME] [--repeats 2000] [--deals 100]
    python -m tools.calibrate_balance --learn STEPS --repeats 40 --deals 120
    python -m tools.calibrate_balance --pieces --repeats 200 --deals 30

The first compares a rule set with itself. Each repeat has deals of its own, which both sides play with
`random` and independent agent seeds. With `--learn`, each repeat trains players for both sides instead.
With `--pieces`, `random` plays one round of Pollen without Move cards, in which the objectives are all alike.
"""

import argparse
import collections
from collections.abc import Iterable, Iterator

import numpy as np

import bee_envs
import bee_training
from bee_benchmarks.arena import rate_interval
from bee_benchmarks.balance import run_compare, run_pieces
from bee_benchmarks.balance.commands.compare import compare_games
from bee_benchmarks.balance.experiment import Games
from bee_benchmarks.balance.figures import ALPHA, Document, is_found
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.metrics import metrics_of

ANY = "any finding, corrected"


def compare_at_random(name: str, repeats: int, deals: int) -> Iterator[list[Document]]:
    """Each repeat's metrics. All the games are played at once, which is quicker."""
    game = bee_envs.load(name)
    lab, size = Lab("compare", game, "random"), repeats * deals * game.num_players
    sides = lab.play([lab.measured(side, game, size) for side in ("before", "after")])
    parts = ([Games(side.experiment, rows) for rows in np.split(side.rows, repeats)] for side in sides)
    for before, after in zip(*parts, strict=True):
        yield compare_games(before, after, metrics_of(game))


def compare_after_learning(name: str, repeats: int, deals: int, steps: int) -> Iterator[list[Document]]:
    game = bee_envs.load(name)
    games = deals * game.num_players
    for seed in range(repeats):
        yield run_compare(game, game, games=games, seed=seed, learn=bee_training.train, learn_steps=steps)[
            "metrics"
        ]


def count_alarms(comparisons: Iterable[list[Document]]) -> dict[str, list[bool]]:
    """For each metric tested alone, and for the corrected family, whether each repeat raised an alarm."""
    alarms = collections.defaultdict(list)
    for rows in comparisons:
        for row in rows:
            p_value = row["change"]["p_value"]
            alarms[row["name"]].append(p_value is not None and p_value < ALPHA)
        alarms[ANY].append(any(is_found(row["change"]) for row in rows))
    return alarms


def count_false_pieces(repeats: int, deals: int) -> dict[str, list[bool]]:
    """Whether each repeat flagged a piece, and whether it had a finding."""
    game = bee_envs.load("pollen", rounds=1, components={"move_cards": 0})
    alarms = collections.defaultdict(list)
    for seed in range(repeats):
        document = run_pieces(game, agent="random", games=deals * game.num_players, seed=seed)
        effects = [piece["effect"] for piece in document["piece_sets"][0]["pieces"]]
        alarms["any piece flagged"].append(any("first_look" in effect for effect in effects))
        alarms[ANY].append(bool(document["findings"]))
    return alarms


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="pollen")
    parser.add_argument("--repeats", type=int, default=2000)
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--learn", type=int, metavar="STEPS")
    parser.add_argument("--pieces", action="store_true")
    given = parser.parse_args()
    if given.pieces:
        counted = count_false_pieces(given.repeats, given.deals)
    elif given.learn:
        counted = count_alarms(compare_after_learning(given.game, given.repeats, given.deals, given.learn))
    else:
        counted = count_alarms(compare_at_random(given.game, given.repeats, given.deals))
    for metric, raised in counted.items():
        rate = rate_interval(np.array(raised, float), np.ones(1))
        print("{:28} {:.2%} ({:.1%} to {:.1%})".format(metric, *rate))
