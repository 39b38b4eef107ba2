"""The search settings that suit each kind of network. Training writes them into the weights' metadata."""

import math
from collections.abc import Mapping
from typing import Any

from bee_agents.search.beam import MAX_BEAM, MAX_CANDIDATES
from bee_agents.search.rollouts import Breadth
from bee_envs.engine import Game, SearchHints

#: For the network of `--algo zero`. It ranks half-made turns well, so narrow beams do.
_SPARSE_SEARCH = {
    "simulations": 100,
    "beam": 64,
    "candidates": 8,
    "rollout_beam": 2,
    "replies": 1,
    "rounds": 2,
    "trust": 1,
}
#: What differs in our games: a budget that takes no longer than the first release's `champion` did.
#: Every line that is still a candidate is simulated once after each halving, however small the budget.
_SPARSE_SEARCH_IN: dict[str, dict[str, Any]] = {
    "queenz": {"simulations": 60, "beam": 32, "candidates": 16, "rollout_beam": 3, "rounds": 3},
    "radioactive_bees": {"simulations": 1, "beam": 16, "rollout_beam": 4, "rounds": 3},
    "planet_bee": {"simulations": 24, "beam": 8, "rollout_beam": 1},
    "pollen": {"simulations": 54, "beam": 8},
    "petrichor": {"simulations": 44, "beam": 12, "candidates": 12, "rollout_beam": 1},
}
#: The games where more time goes on a wider search, and the narrow one that it begins with. Without luck,
#: more simulations only drown the prior.
WIDENS_FROM = {"radioactive_bees": Breadth(beam=8, candidates=8, rollout_beam=1, replies=1, rounds=2)}
#: What differs for a shipped network, by its game and its own player count, if it has one.
#: It has a temperature where a rival could learn to read one that never mixed.
_SHIPPED_SEARCH: dict[tuple[str, int | None], dict[str, Any]] = {
    ("pollen", None): {"temperature": 0.03},
    ("queenz", 2): {"simulations": 52},
    ("radioactive_bees", 2): {"temperature": 0.2},
    ("petrichor", 2): {"simulations": 46},
}

#: For the network of `--algo value`, where the defaults of `SearchHints` do not suit it: a budget that costs
#: 5 to 25 ms a turn. Runs stored without metadata play by these too, so they may not change.
_CORRECTION_SEARCH: dict[str, dict[str, Any]] = {
    "queenz": {"simulations": 80, "rollout_beam": 4, "trust": 0.9},
    "radioactive_bees": {"simulations": 16, "candidates": 16, "rollout_beam": 8, "rounds": 4, "trust": 0.5},
    "planet_bee": {"simulations": 28, "beam": 128, "candidates": 6, "rollout_beam": 4},
    "pollen": {"simulations": 110, "trust": 0.8},
    "petrichor": {"simulations": 110, "trust": 0.9},
}
#: A simulation compares as many lines at each turn as its beam is wide, but at least these.
_FEWEST_REPLIES = 4


def sparse_search(game_name: str) -> dict[str, Any]:
    """Every setting of the search, for a network of `--algo zero`."""
    return _SPARSE_SEARCH | _SPARSE_SEARCH_IN.get(game_name, {})


def shipped_search(game_name: str, players: int | None = None) -> dict[str, Any]:
    """The same, for a network that comes with the package: that for every count, or for these `players`."""
    for_every_count = sparse_search(game_name) | _SHIPPED_SEARCH.get((game_name, None), {})
    return for_every_count | _SHIPPED_SEARCH.get((game_name, players), {})


def at_table(search: Mapping[str, Any], players: int) -> dict[str, Any]:
    """A `zero` network's search for this many players, given that for two.

    A simulation plays the turns of every seat, so a larger table can afford fewer.
    """
    return {**search, "simulations": math.ceil(2 * search["simulations"] / max(players, 2))}


def _hinted(hints: SearchHints) -> dict[str, Any]:
    return {
        "simulations": hints.champion_simulations,
        "candidates": hints.champion_candidates,
        "rollout_beam": min(hints.champion_rollout_beam, MAX_BEAM),
        "rounds": hints.champion_rounds,
        "trust": hints.champion_trust,
    }


def _with_replies(search: dict[str, Any]) -> dict[str, Any]:
    if "rollout_beam" not in search:
        return search
    return search | {"replies": min(max(search["rollout_beam"], _FEWEST_REPLIES), MAX_CANDIDATES)}


def correction_search(game: Game, stored: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Every setting of the search, for a network of `--algo value` whose weights carry `stored`.

    A `champion_*` hint that the game sets comes before the weights', so that editing it takes effect.
    """
    defaults = _hinted(SearchHints())
    usual = defaults | {"beam": min(game.spec.search.beam, MAX_BEAM)}
    usual |= _CORRECTION_SEARCH.get(game.spec.original.name, {})
    own = {name: value for name, value in _hinted(game.spec.search).items() if value != defaults[name]}
    return _with_replies(usual) | dict(stored or {}) | _with_replies(own)
