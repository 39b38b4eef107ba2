"""The rounds of `--algo zero`: its settings, its schedules, and how the workers' networks become one.

In a round every worker plays and learns from the same network, and the results are averaged, as in local SGD
(Stich, 2019). So learning is spread over the workers as well as playing.
"""

import contextlib
import math
import os
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import Field

from bee_agents.networks import sparse
from bee_agents.networks.tuning import sparse_search
from bee_agents.networks.weights import Tensors, Weights, read_weights, shipped_choice, shipped_file
from bee_agents.search.beam import MAX_BEAM
from bee_benchmarks.workers import open_team
from bee_envs.engine import RUN_FILE, BadInputError, Game, Purpose, derive_seed, make_agent, require
from bee_envs.support.errors import brief
from bee_training.learner import Resources, Settings, Update, player_counts
from bee_training.zero.gradients import Lesson
from bee_training.zero.self_play import Style
from bee_training.zero.worker import KEPT, Outcome, Task, Worker, new_state

#: A worker's moves in the first round. They double with each round, up to about a second's play.
FIRST_ROUND, LONGEST_ROUND = 1024, 32_768
#: The share of the moves at the game's own player count, when counts are mixed.
OWN_SHARE = 0.5
#: The least scale, in points. A game without points has this one.
LEAST_SCALE = 1.0
#: How far each round moves the scale towards what its games measured.
SCALE_SHARE = 0.25
#: What the learning rate falls to, as a share of its start.
LAST_RATE = 0.05
#: The defaults for a game without features, whose network must find its own and so needs more varied games.
FROM_OBSERVATION = {"temperature": 0.07, "opening_moves": 16, "td_lambda": 0.4, "weight_decay": 0.1}


class ZeroSettings(Settings):
    #: A frozen agent for the other seats, so that the network learns a best response to it.
    opponent: str | None = None
    #: A run, a weights file, or `champion` for the shipped network, to carry on from.
    start_from: str | None = None
    #: Give a small share of the moves to the variants that the game lists in `variant_options`.
    mix_variants: bool = False
    #: The noise in choosing a move, as a share of the scale. It falls from `first_temperature` over the
    #: share `exploring` of the run, so that a mechanic which needs several steps is found early.
    temperature: float = Field(0.02, ge=0, le=10)
    first_temperature: float = Field(0.3, ge=0, le=10)
    exploring: float = Field(0.3, gt=0, le=1)
    #: In each game of self-play with rivals, a seat has at least this much noise half of the time. The
    #: network then keeps meeting the positions that its own best play avoids, and that a rival may steer for.
    hot_temperature: float = Field(0.0, ge=0, le=10)
    #: Each game of self-play begins with up to this many random moves.
    opening_moves: int = Field(0, ge=0, le=10_000)
    #: Above 0, a seat of self-play searches its whole turn with a beam of this width. The temperatures
    #: then apply only to the few moves that stray from the searched line.
    beam: int = Field(0, ge=0, le=MAX_BEAM)
    td_lambda: float = Field(0.8, ge=0, le=1)
    #: How often each position is learnt from.
    epochs: int = Field(2, ge=1, le=100)
    batch_size: int = Field(256, ge=1, le=65_536)
    #: At the start, with one worker. More workers raise it by the root of their number.
    learning_rate: float = Field(1e-3, gt=0, le=1)
    weight_decay: float = Field(0.01, ge=0, le=10)
    #: The network that is saved is an average over about this share of the rounds so far.
    averaging: float = Field(0.05, ge=0, le=1)

    @classmethod
    def defaults_for(cls, game: Game) -> dict[str, Any]:
        return {} if game.spec.features else dict(FROM_OBSERVATION)


def _untrained(game: Game, rng: np.random.Generator) -> np.ndarray:
    weights = np.zeros(sparse.weight_count(game), np.float32)
    weights[sparse.BY_FEATURE :] = rng.normal(0, 0.03, len(weights) - sparse.BY_FEATURE)
    parts = sparse.split(game, weights)
    parts["first.bias"][:] = 0.1
    parts["second.weight"][:] = rng.normal(0, math.sqrt(2 / sparse.WIDE), (sparse.WIDE, sparse.NARROW))
    parts["head.weight"][:] = rng.normal(0, 0.01, sparse.NARROW)
    return weights


def _variants(games: list[Game]) -> list[list[Game]]:
    """For each option that the variants set, the games that allow it, with each of its values."""
    variants: dict[tuple[str, ...], list[Game]] = {}
    for options in games[0].spec.variant_options:
        for game in games:
            with contextlib.suppress(BadInputError):  # as with an option for solo alone
                changed = game.replace(**options)
                variants.setdefault(tuple(options), []).append(changed)
    return list(variants.values())


def _read_start(game: Game, name: str, mixes_players: bool) -> Weights:
    path: str | os.PathLike[str] = name
    if name == "champion":
        if os.path.isfile(os.path.join(name, RUN_FILE)):
            warnings.warn("champion means the shipped network. For your run, write ./champion", stacklevel=1)
        for_every_count = shipped_file("champion", game.spec.original.name)
        path = for_every_count if mixes_players else shipped_choice("champion", game)
        require(path.is_file(), f"no network is shipped for {game.name}, so there is none to start from")
    stored = read_weights(path, "champion")
    require(
        sparse.is_sparse(stored), f"{stored.path} was not trained by --algo zero, so that cannot carry it on"
    )
    stored.check_layout(game)
    return stored


class ZeroLearner:
    agent = "champion"
    settings_type = ZeroSettings
    #: The learning curve shows the network alone, since simulations would take the training's time.
    quick_settings = "simulations=0"

    def __init__(self, game: Game, settings: ZeroSettings, seed: int, resources: Resources) -> None:
        require(
            resources.device == "cpu", f"--algo zero runs on the processor, not on {brief(resources.device)}"
        )
        self._game, self._settings, self._seed = game, settings, seed
        self.search = sparse_search(game.spec.original.name)
        games = player_counts(game, settings)
        if settings.opponent is not None:
            require(games[-1].num_players > 1, "a solo game has no seat for an opponent")
            require(not settings.beam, "beam is for self-play, so it cannot be given with an opponent")
            opponent = make_agent(settings.opponent, 0)
            if hasattr(opponent, "reset"):
                opponent.reset(game, 0, 0)  # one that cannot play this game is refused now
        other_share = (1 - OWN_SHARE) / max(len(games) - 1, 1)
        shares = [OWN_SHARE if each is game else other_share for each in games] if games[1:] else [1.0]
        variants = _variants(games) if settings.mix_variants else []
        self._worker = Worker(games, shares, settings.opponent, variants, settings.beam)
        self._state = new_state(game)
        self._average = np.zeros_like(self._state["weights"])
        self._scale, self._rounds = LEAST_SCALE, 0
        self._stack = contextlib.ExitStack()
        self._team = self._stack.enter_context(open_team(self._worker, resources.workers, resources.ray))

    def begin(self) -> None:
        """The scale is measured on a few games, unless it comes with the network."""
        if self._settings.start_from is None:
            self._state["weights"] = _untrained(self._game, np.random.default_rng(self._seed))
            (outcome,) = self._team.map([self._task(FIRST_ROUND, 0.0, self._seed, learns=False)])
            self._scale = _measured_scale([outcome])
        else:
            stored = _read_start(self._game, self._settings.start_from, self._settings.mix_players)
            self._state["weights"], self._scale = sparse.join(self._game, stored)
        self._average[:] = self._state["weights"]

    def warm_up(self) -> None:
        self._team.map([self._task(1, 0.0, 0, learns=False)] * self._team.size)

    def _task(self, moves: int, elapsed: float, seed: int, learns: bool = True) -> Task:
        settings = self._settings
        exploring = max(1 - elapsed / settings.exploring, 0) ** 2
        temperature = settings.temperature + (settings.first_temperature - settings.temperature) * exploring
        rate = settings.learning_rate * math.sqrt(self._team.size) * (1 - (1 - LAST_RATE) * elapsed)
        lesson = Lesson(rate, settings.weight_decay, settings.batch_size, settings.epochs if learns else 0)
        style = Style(temperature, settings.td_lambda, settings.opening_moves, settings.hot_temperature)
        return Task(self._state, self._scale, style, lesson, moves, seed)

    def _rescale(self, scale: float) -> None:
        """Change the scale and keep the values, as PopArt does (van Hasselt and others, 2016)."""
        for weights in (self._state["weights"], self._average):
            weights[sparse.HEAD : sparse.FIRST_BIAS] *= self._scale / scale
        self._scale = float(np.float32(scale))

    def update(self, stopped: Callable[[], bool], elapsed: float) -> Update | None:
        """One round."""
        if stopped():
            return None
        moves = min(FIRST_ROUND << min(self._rounds, 32), LONGEST_ROUND)
        seeds = [derive_seed(self._seed, Purpose.TRAINING, n, self._rounds) for n in range(self._team.size)]
        outcomes = self._team.map([self._task(moves, elapsed, seed) for seed in seeds])
        samples = sum(outcome.samples for outcome in outcomes)
        require(samples, "this game has no position to learn from: it ends with its first move")

        self._state = {name: np.mean([each.state[name] for each in outcomes], axis=0) for name in KEPT}
        self._rounds += 1
        self._average += (self._state["weights"] - self._average) / (
            1 + self._settings.averaging * self._rounds
        )
        self._rescale(self._scale + SCALE_SHARE * (_measured_scale(outcomes) - self._scale))
        return Update(
            steps=sum(outcome.moves for outcome in outcomes),
            games=sum(outcome.games for outcome in outcomes),
            figures={"train/loss": sum(each.loss for each in outcomes) / samples, "games/scale": self._scale},
            chosen=np.sum([outcome.chosen for outcome in outcomes], axis=0),
        )

    def weights(self) -> Tensors:
        return sparse.split(self._game, self._average) | {"scale": np.array([self._scale], np.float32)}

    def state(self) -> Tensors:
        numbers = {"scale": self._scale, "rounds": self._rounds}
        return (
            self._state
            | {"average": self._average}
            | {k: np.array(v, np.float32) for k, v in numbers.items()}
        )

    def restore(self, state: Tensors) -> None:
        self._state = {name: state[name] for name in KEPT}
        self._average = state["average"]
        self._scale, self._rounds = float(state["scale"]), int(state["rounds"])

    def close(self) -> None:
        self._stack.close()


def _measured_scale(outcomes: list[Outcome]) -> float:
    """The mean distance of a final lead from the usual one."""
    deviations = np.concatenate([outcome.deviations for outcome in outcomes])
    return max(float(deviations.mean()), LEAST_SCALE)
