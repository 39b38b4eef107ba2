"""How often `compare` finds a change between a rule set and itself.

    python -m tools.calibrate_balance [GAME] [--repeats 2000] [--deals 100]

Each repeat has deals of its own, which both sides play with `random` and independent agent seeds.
"""

import argparse
import collections

import numpy as np

import bee_envs
from bee_benchmarks.arena import rate_interval
from bee_benchmarks.balance.commands.compare import compare_games
from bee_benchmarks.balance.experiment import Games
from bee_benchmarks.balance.figures import ALPHA, is_found
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.metrics import metrics_of
from bee_envs.engine import Array

ANY = "any finding, corrected"


def count_alarms(name: str, repeats: int, deals: int) -> dict[str, Array]:
    """For each metric tested alone, and for the corrected family, whether each repeat raised an alarm."""
    game = bee_envs.load(name)
    lab, alarms = Lab("compare", game, "random"), collections.defaultdict(list)
    size = repeats * deals * game.num_players
    sides = lab.play([lab.experiment(side, game, [lab.entrant], size) for side in ("before", "after")])
    parts = ([Games(side.experiment, rows) for rows in np.split(side.rows, repeats)] for side in sides)
    for before, after in zip(*parts, strict=True):
        rows = compare_games(before, after, metrics_of(game))
        for row in rows:
            alarms[row["name"]].append(
                (row["change"]["p_value"] is not None) and row["change"]["p_value"] < ALPHA
            )
        alarms[ANY].append(any(is_found(row["change"]) for row in rows))
    return {metric: np.array(raised, float) for metric, raised in alarms.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="pollen")
    parser.add_argument("--repeats", type=int, default=2000)
    parser.add_argument("--deals", type=int, default=100)
    given = parser.parse_args()
    for metric, raised in count_alarms(given.game, given.repeats, given.deals).items():
        print("{:28} {:.2%} ({:.1%} to {:.1%})".format(metric, *rate_interval(raised, np.ones(1))))
