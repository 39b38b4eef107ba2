"""One worker's share of a round: it plays, and learns from its own games on its own copy of the network."""

from typing import NamedTuple

import numpy as np

from bee_agents.networks.sparse import WIDE, aligned_zeros, new_network, weight_count
from bee_agents.networks.weights import Tensors
from bee_envs.engine import Agent, Array, Game, Purpose, derive_seed, make_agent, signed
from bee_training.zero.best_response import SLOTS, play_against
from bee_training.zero.gradients import Lesson, Optimiser, learn
from bee_training.zero.samples import new_samples
from bee_training.zero.self_play import Style, new_player, play_itself

#: The moves that are played with one set of weights, and then learnt from.
CYCLE_MOVES = 8192
#: Room for the samples of a game that is under way when a cycle has enough. The rest of it is not learnt.
_LAST_GAME = 1024
#: The parts of an `Optimiser` that outlive a minibatch.
KEPT = ("weights", "means", "squares", "coverage")


class Task(NamedTuple):
    state: Tensors  # what `KEPT` names
    scale: float
    style: Style
    lesson: Lesson
    moves: int
    seed: int


class Outcome(NamedTuple):
    state: Tensors
    moves: int
    games: int
    samples: int
    loss: float  # the squared error, summed over the samples before they were learnt
    deviation: float  # how far the final leads lay from their player count's mean, summed over the games
    chosen: Array  # how often each action was played


def new_state(game: Game) -> Tensors:
    """Zeros for each of `KEPT`."""
    count = weight_count(game)
    return {name: np.zeros(count // WIDE if name == "coverage" else count, np.float32) for name in KEPT}


class Worker:
    """Called with a task. `shares` are those of the moves that each of the `games` gets."""

    def __init__(self, games: list[Game], shares: list[float], opponent: str | None) -> None:
        self._games, self._shares, self._opponent = games, shares, opponent
        self._is_ready = False

    def _make_room(self) -> None:
        game, count = self._games[0], weight_count(self._games[0])
        networks = new_network(game, np.zeros(count, np.float32), 1.0)
        self._player = new_player(game, networks)
        self._optimiser = Optimiser(
            weights=networks["weights"][0],
            means=aligned_zeros(count, np.float32),
            squares=aligned_zeros(count, np.float32),
            coverage=np.zeros(count // WIDE, np.float32),
            gradient=aligned_zeros(count, np.float32),
            is_touched=np.zeros(game.feature_set.size, np.bool_),
        )
        unfinished = len(self._games) * (SLOTS if self._opponent else 1)
        self._samples = new_samples(game, CYCLE_MOVES + unfinished * _LAST_GAME)
        self._agents: list[Agent] = [make_agent(self._opponent, 0) for _ in self._games if self._opponent]
        self._is_ready = True

    def _play(self, index: int, style: Style, moves: int, seed: int) -> Array:
        game = self._games[index]
        if not self._agents:
            return play_itself(game, self._player, style, self._samples, moves)
        opponent = self._agents[index]
        if hasattr(opponent, "reset"):
            opponent.reset(game, 0, seed)
        return play_against(game, opponent, self._player, style, self._samples, moves, seed)

    def __call__(self, task: Task) -> Outcome:
        if not self._is_ready:
            self._make_room()
        optimiser, samples, player = self._optimiser, self._samples, self._player
        for name in KEPT:
            getattr(optimiser, name)[:] = task.state[name]
        player.networks["scale"] = task.scale
        player.rng[0] = signed(task.seed)
        samples.chosen[:] = 0

        leads: list[list[Array]] = [[] for _ in self._games]
        moves, games, rows, loss = 0, 0, 0, 0.0
        cycles = -(-task.moves // CYCLE_MOVES)
        for cycle in range(cycles):
            samples.totals.fill(0)
            for index, share in enumerate(self._shares):
                seed = derive_seed(task.seed, Purpose.TRAINING, index, cycle)
                leads[index].append(
                    self._play(index, task.style, max(int(share * task.moves / cycles), 1), seed)
                )
            totals = samples.totals[0]
            order = np.arange(totals["rows"], dtype=np.int32)
            loss += self._games[0].compile(learn)(optimiser, samples, task.lesson, order, player.rng)
            moves += int(totals["moves"])
            games += int(totals["games"])
            rows += len(order)

        deviation = sum(float(np.abs(each - each.mean()).sum()) for each in map(np.concatenate, leads))
        state = {name: getattr(optimiser, name).copy() for name in KEPT}
        return Outcome(state, moves, games, rows, loss, deviation, samples.chosen.copy())
