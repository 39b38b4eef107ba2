"""The search settings that suit each kind of network. Training writes them into the weights' metadata."""

from typing import Any

from bee_agents.search.beam import MAX_BEAM, MAX_CANDIDATES
from bee_envs.engine import Game

#: For the network of `--algo zero`, in every game. It ranks half-made turns well, so its beams are narrow.
SPARSE_SEARCH = {
    "simulations": 100,
    "beam": 32,
    "candidates": 8,
    "rollout_beam": 2,
    "replies": 1,
    "rounds": 2,
    "trust": 1,
}

#: For the network of `--algo value`, where a game's `SearchHints` do not suit it: a budget that costs 5 to
#: 25 ms a turn. Runs stored without metadata play by these too, so they may not change.
_CORRECTION_SEARCH: dict[str, dict[str, Any]] = {
    "queenz": {"simulations": 80, "rollout_beam": 4, "trust": 0.9},
    "radioactive_bees": {"simulations": 16, "candidates": 16, "rollout_beam": 8, "rounds": 4, "trust": 0.5},
    "planet_bee": {"simulations": 28, "beam": 128, "candidates": 6, "rollout_beam": 4},
    "pollen": {"simulations": 110, "trust": 0.8},
    "petrichor": {"simulations": 110, "trust": 0.9},
}
#: A simulation compares as many lines at each turn as its beam is wide, but at least these.
_FEWEST_REPLIES = 4


def correction_search(game: Game) -> dict[str, Any]:
    """Every setting of the search, for the network of `--algo value` in this game."""
    hints = game.spec.search
    search = {
        "simulations": hints.champion_simulations,
        "beam": min(hints.beam, MAX_BEAM),
        "candidates": hints.champion_candidates,
        "rollout_beam": min(hints.champion_rollout_beam, MAX_BEAM),
        "rounds": hints.champion_rounds,
        "trust": hints.champion_trust,
    } | _CORRECTION_SEARCH.get(game.name, {})
    return search | {"replies": min(max(search["rollout_beam"], _FEWEST_REPLIES), MAX_CANDIDATES)}
