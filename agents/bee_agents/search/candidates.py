"""The root search: proposes the player's best turns, and shares a budget of simulations among them.

Candidates are compared by sequential halving (Karnin, Koren and Somekh, 2013), with each one's own value as
a prior. The k-th simulation of each meets the same redrawn world, so that luck cancels out. An agent makes
its kernel by binding `simulate`, and the evaluator, in `search_root`.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from bee_agents.search.beam import (
    MAX_CANDIDATES,
    Line,
    Scope,
    TurnSpace,
    new_turn_space,
    play_line,
    rank_turns,
    redraw,
)
from bee_agents.search.budget import Budget
from bee_envs.engine import (
    Array,
    Float64s,
    Game,
    GameRules,
    GameState,
    Int32,
    Int32s,
    Int64,
    Record,
    combine,
    copy_record,
    inline,
    kernel,
    lead_of,
    new_records,
    squash,
    win_share,
)

#: A candidate's own lead counts as this many simulations.
PRIOR_VISITS = 1.0
_NONE_ALIVE = np.zeros(0, np.int64)


class Candidates(Record):
    lines: Annotated[list[Line], MAX_CANDIDATES]
    totals: Annotated[Float64s, MAX_CANDIDATES]
    visits: Annotated[Int32s, MAX_CANDIDATES]
    proposal_seed: Int64
    seed: Int64  # of the simulations
    found: Int32


class RootSpace(NamedTuple):
    """The working space of the root search."""

    candidates: Array  # one `Candidates`
    worlds: Array  # one state
    turns: TurnSpace
    proposing: Scope


@inline
def final_value(state: GameState, rules: GameRules, player: int, lead_scale: float) -> float:
    """A finished game, from -1 to 1. The margin counts a little, so a sure result is played well."""
    result = 2 * win_share(state.winners, player) - 1
    return 0.85 * result + 0.15 * squash(lead_of(state, rules, player), lead_scale)


@inline
def simulate(
    world: GameState, root: GameState, rules: GameRules, turns: TurnSpace, evaluator: Any, simulator: Any
) -> float:
    """Play on from `world`, where a candidate has just been played, and give its value from -1 to 1."""
    raise NotImplementedError


@inline
def _propose(root: GameState, rules: GameRules, space: RootSpace, evaluator: Any) -> None:
    candidates, world, beam = space.candidates[0], space.worlds[0], space.turns.beams[0]
    redraw(world, root, rules, beam, candidates.proposal_seed)
    rank_turns(world, rules, space.turns, space.proposing, evaluator)
    candidates.found = beam.found
    for place in range(beam.found):
        copy_record(candidates.lines[place], beam.best[place])
        candidates.totals[place] = 0
        candidates.visits[place] = 0


@kernel
def search_root(
    roots: Array, rules: Array, space: RootSpace, evaluator: Any, simulator: Any, alive: Array, laps: int
) -> None:
    """Propose candidates if there are none yet. Then simulate each of the `alive` ones `laps` times."""
    root, rule_set, candidates, world = roots[0], rules[0], space.candidates[0], space.worlds[0]
    if candidates.found == 0:
        _propose(root, rule_set, space, evaluator)
    for _ in range(laps):
        for place in alive:
            redraw(
                world,
                root,
                rule_set,
                space.turns.beams[0],
                combine(candidates.seed, candidates.visits[place]),
            )
            play_line(world, rule_set, candidates.lines[place])
            candidates.totals[place] += simulate(world, root, rule_set, space.turns, evaluator, simulator)
            candidates.visits[place] += 1


class RootSearch:
    """Runs a bound `search_root` for one game. `rollout_beam` is the widest that its simulations search."""

    def __init__(
        self,
        game: Game,
        search: Callable[..., None],
        proposing: Scope,
        rollout_beam: int,
        evaluator: Any,
        simulator: Any,
    ) -> None:
        turns = new_turn_space(game, max(proposing.width, rollout_beam))
        space = RootSpace(new_records(Candidates), game.new_records(), turns, proposing)
        self._search = game.compile(search)
        self._arguments = game.rules, space, evaluator, simulator
        self._fields = {name: space.candidates[name] for name in space.candidates.dtype.names or ()}

    def propose(self, roots: Array, proposal_seed: int, seed: int) -> Array:
        """The candidates' lines, until the next call. `seed` is for their simulations."""
        fields = self._fields
        fields["proposal_seed"][0], fields["seed"][0], fields["found"][0] = proposal_seed, seed, 0
        self._search(roots, *self._arguments, _NONE_ALIVE, 0)
        return fields["lines"][0, : fields["found"][0]]

    def compare(
        self, roots: Array, places: Array, scale: float, budget: Budget, goes_on: Callable[[Array], bool]
    ) -> tuple[Array, Array]:
        """The lines at `places`, best first, and their values. Each share of the budget drops the worse half.

        A lead of `scale` points has the value one half. Before each share, `goes_on` is given the places
        that are still alive, and may end the search.
        """
        lines, totals, visits = (self._fields[name][0] for name in ("lines", "totals", "visits"))
        priors = lines["value"] / (np.abs(lines["value"]) + scale)
        alive, dropped = places, _NONE_ALIVE

        def run_laps(laps: int) -> bool:
            self._search(roots, *self._arguments, alive, laps)
            return False

        def values() -> Array:
            return (totals + PRIOR_VISITS * priors) / (visits + PRIOR_VISITS)

        for shares_left in range(max((len(places) - 1).bit_length(), 1), 0, -1):
            if not goes_on(alive):
                break
            budget.share(shares_left).spend(run_laps, cost=len(alive))
            ranked = alive[np.argsort(-values()[alive], kind="stable")]
            half = (len(ranked) + 1) // 2
            alive, dropped = ranked[:half], np.concatenate([ranked[half:], dropped])
        order = np.concatenate([alive, dropped])
        return lines[order], values()[order]
