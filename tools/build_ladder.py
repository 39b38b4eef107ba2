"""Finds a game's ladder for the suite: rungs from `random` to `champion`, none far above the one below.

Three dials join the fixed players: the share of `greedy`'s turns that are random, the temperature of the
network's choices, and the size of the search.
"""

import hashlib
import itertools
import math
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from bee_agents.champion import default_settings
from bee_agents.networks.weights import shipped_choice
from bee_agents.search.beam import MAX_CANDIDATES
from bee_benchmarks.arena import run_arena
from bee_benchmarks.arena.agent_files import sha256_of
from bee_benchmarks.arena.suite import showing
from bee_benchmarks.stats.ratings import Showing, rate_on_scale
from bee_envs.engine import Game, require

#: Of the trials that choose the rungs, and of the matches that then rate them.
TRIAL_SEED, RATING_SEED = 31_415, 27_182
TRIAL_GAMES, RATING_GAMES = 80, 400
#: A rung that simulates is slow, so its matches are this many times shorter.
SLOW = 2
#: The Elo by which a rung should beat the one below in its trial, and the most that its full match may show.
NARROWEST, WIDEST, MOST = 120, 220, 250
#: The widest gap in a finished ladder, for where one step of a dial is too much.
TOLERATED = 275
MAX_TRIALS = 10
#: A dial has this many steps.
STEPS = 100
#: Of `greedy` while some of its turns are random. A wider beam would only be slower.
NARROW_BEAM = 16
#: The ends of the network's dial, in points.
HOTTEST, COLDEST = 20, 0.05
#: `first_legal` is rated against this many of the lowest rungs.
LOWEST = 5


class Rung(NamedTuple):
    label: str
    agent: str
    rating: float = 0


#: The rung at each step from 1 to `STEPS`.
Dial = Callable[[int], Rung]


def opening_turns(game: Game) -> int:
    """Agents that never vary would otherwise repeat one game of Radioactive Bees, which has one deal."""
    return 2 if game.name == "radioactive_bees" else 0


def _champion(settings: Mapping[str, Any]) -> str:
    return "champion:" + ",".join(f"{key}={value}" for key, value in settings.items())


def dials(game: Game) -> list[Dial]:
    """Each spells out every setting of its agent."""
    beam, settings = game.spec.search.beam, default_settings(game)
    own_temperature = settings.pop("temperature", 0)

    def greedy(step: int) -> Rung:
        if step == STEPS:
            return Rung("greedy", f"greedy:beam={beam},epsilon=0")
        return Rung(
            f"greedy-{step}", f"greedy:beam={min(beam, NARROW_BEAM)},epsilon={(STEPS - step) / STEPS}"
        )

    def network(step: int) -> Rung:
        alone = settings | {"simulations": 0}
        if step == STEPS:
            return Rung("network", _champion(alone | {"trust": 1.0, "temperature": own_temperature}))
        temperature = float(f"{HOTTEST * (COLDEST / HOTTEST) ** (step / STEPS):.3g}")
        mixing = {"candidates": MAX_CANDIDATES, "temperature": temperature}
        return Rung(f"network-{step}", _champion(alone | mixing))

    def champion(step: int) -> Rung:
        label = "champion" if step == STEPS else f"champion-{step}"
        least = {"simulations": 1, "beam": 1, "candidates": 2, "rounds": 1}
        search = {name: max(math.ceil(settings[name] * step / STEPS), low) for name, low in least.items()}
        return Rung(label, _champion(settings | search))

    return [greedy, network, champion]


class LadderBuilder:
    def __init__(self, game: Game, folder: Path, workers: int | None) -> None:
        self._game, self._folder, self._workers = game, folder, workers

    def _play(self, rung: Rung, other: Rung, games: int, seed: int) -> Showing:
        games //= SLOW if re.search("simulations=[1-9]", rung.agent) else 1
        players = rung.agent + other.agent
        players += sha256_of(shipped_choice("champion", self._game)) if "champion" in players else ""
        digest = hashlib.sha256(players.encode()).hexdigest()[:6]
        out = self._folder / f"{self._game.name}-{rung.label}-{other.label}-{seed}-{digest}"
        options: dict[str, Any] = {"workers": self._workers, "opening_turns": opening_turns(self._game)}
        match = run_arena(self._game, [rung.agent, other.agent], games, seed, out=out, **options)
        return showing(match, other.rating)

    def _gap(self, rung: Rung, below: Rung, games: int, seed: int) -> float:
        rating, _, _ = rate_on_scale([self._play(rung, below, games, seed)], [below.rating])
        return rating - below.rating

    def _next_rung(self, dial: Dial, below: Rung, start: int, step: int) -> tuple[Rung, int]:
        """Bisect the dial above `start`, from a first guess. Returns the rated rung and its step."""
        low, high = start, STEPS + 1
        for trial in range(MAX_TRIALS):
            rung = dial(step)
            is_last = step + 1 == high or trial >= MAX_TRIALS // 2
            gap = self._gap(rung, below, TRIAL_GAMES, TRIAL_SEED)
            is_lowest = step == start + 1
            if (gap <= WIDEST or is_lowest) and (gap >= NARROWEST or is_last):
                gap = self._gap(rung, below, RATING_GAMES, RATING_SEED)
                if gap <= MOST or is_lowest:
                    return rung._replace(rating=below.rating + gap), step
            low, high = (low, step) if gap > WIDEST else (step, high)
            low = min(low, high - 2)  # a step that was too narrow is taken after all, if the next is too wide
            step = min(2 * step - start, STEPS) if high > STEPS else max((low + high) // 2, start + 1)
        raise RuntimeError(f"{self._game.name} has no rung near enough above {below.label}")

    def _first_legal(self, rungs: list[Rung]) -> Rung:
        rung = Rung("first_legal", "first_legal")
        showings = [self._play(rung, other, RATING_GAMES // 2, RATING_SEED) for other in rungs[:LOWEST]]
        rating, _, _ = rate_on_scale(showings, [other.rating for other in rungs])
        return rung._replace(rating=rating)

    def build(self) -> list[Rung]:
        """The rungs, from the lowest up. `random` has the rating 0."""
        rungs = [Rung("random", "random")]
        for number, dial in enumerate(dials(self._game)):
            start, stride = 0, STEPS if number else STEPS // 8
            while start < STEPS:
                rung, step = self._next_rung(dial, rungs[-1], start, min(start + stride, STEPS))
                print(self._game.name, rung.label, round(rung.rating), flush=True)
                if start and rung.rating - rungs[-2].rating <= MOST:
                    rungs.pop()  # the rung between is not needed
                rungs.append(rung)
                start, stride = step, step - start
        gaps = [upper.rating - lower.rating for lower, upper in itertools.pairwise(rungs)]
        require(min(gaps) > 0 and max(gaps) <= TOLERATED, f"{self._game.name} has an uneven ladder: {rungs}")
        return sorted([*rungs, self._first_legal(rungs)], key=lambda rung: rung.rating)
