"""One worker's share of a round: it plays, and learns from its own games on its own copy of the network."""

from typing import NamedTuple

import numpy as np

from bee_agents.networks.sparse import WIDE, aligned_zeros, new_network, weight_count
from bee_agents.networks.weights import Tensors
from bee_envs.engine import Agent, Array, Game, Purpose, derive_seed, make_agent, new_records, signed
from bee_training.zero.best_response import SLOTS, play_against
from bee_training.zero.gradients import Lesson, Optimiser, learn
from bee_training.zero.samples import History, new_samples
from bee_training.zero.searched_play import new_searcher, play_searched_games
from bee_training.zero.self_play import Style, new_player, play_games

#: The moves that are played with one set of weights, and then learnt from.
CYCLE_MOVES = 8192
#: The variants that each cycle draws, where there are any, and the moves that each adds, as a share of it.
VARIANTS_A_CYCLE, VARIANT_SHARE = 2, 0.08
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
    deviations: Array  # how far each final lead lay from its player count's mean, without the variants
    chosen: Array  # how often each action was played


def new_state(game: Game) -> Tensors:
    """Zeros for each of `KEPT`."""
    count = weight_count(game)
    return {name: np.zeros(count // WIDE if name == "coverage" else count, np.float32) for name in KEPT}


class Worker:
    """Called with a task. `shares` are those of the moves that each of the `games` gets.

    A variant is drawn in two steps: one of the lists in `variants`, and then one of its games.
    """

    def __init__(
        self,
        games: list[Game],
        shares: list[float],
        opponent: str | None,
        variants: list[list[Game]],
        beam: int = 0,
    ) -> None:
        self._games, self._shares, self._opponent, self._variants = games, shares, opponent, variants
        self._beam = beam
        self._is_ready = False

    def _make_room(self) -> None:
        game, count = self._games[0], weight_count(self._games[0])
        networks = new_network(game, np.zeros(count, np.float32), 1.0)
        self._player = new_player(game, networks)
        self._searcher = new_searcher(game, self._beam) if self._beam else 0
        self._optimiser = Optimiser(
            weights=networks["weights"][0],
            means=aligned_zeros(count, np.float32),
            squares=aligned_zeros(count, np.float32),
            coverage=np.zeros(count // WIDE, np.float32),
            gradient=aligned_zeros(count, np.float32),
            is_touched=np.zeros(game.feature_set.size, np.bool_),
        )
        drawn = VARIANTS_A_CYCLE if self._variants else 0
        unfinished = (len(self._games) + drawn) * (SLOTS if self._opponent else 1)
        self._samples = new_samples(
            game, int(CYCLE_MOVES * (1 + drawn * VARIANT_SHARE)) + unfinished * _LAST_GAME
        )
        self._agents: dict[Game, Agent] = {}
        self._is_ready = True

    def _play_itself(self, game: Game, style: Style, moves: int) -> Array:
        """Add games of about that many moves to the samples, and return the first seat's final leads."""
        play = game.compile(play_searched_games if self._beam else play_games)
        histories, leads = new_records(History), np.zeros(moves)
        games = play(game.rules, self._player, style, self._samples, histories, moves, leads, self._searcher)
        return leads[:games]

    def _play(self, game: Game, style: Style, about_moves: float, seed: int) -> Array:
        moves = max(int(about_moves), 1)
        if self._opponent is None:
            return self._play_itself(game, style, moves)
        if game not in self._agents:
            self._agents[game] = make_agent(self._opponent, 0)
        opponent = self._agents[game]
        if hasattr(opponent, "reset"):
            opponent.reset(game, 0, seed)
        return play_against(game, opponent, self._player, style, self._samples, moves, seed)

    def _play_variants(self, style: Style, moves: float, seed: int) -> None:
        rng = np.random.default_rng(seed)
        for _ in range(VARIANTS_A_CYCLE):
            games = self._variants[rng.integers(len(self._variants))]
            self._play(
                games[rng.integers(len(games))], style, VARIANT_SHARE * moves, int(rng.integers(2**63))
            )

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
                    self._play(self._games[index], task.style, share * task.moves / cycles, seed)
                )
            if self._variants:
                seed = derive_seed(task.seed, Purpose.TRAINING, len(self._games), cycle)
                self._play_variants(task.style, task.moves / cycles, seed)
            totals = samples.totals[0]
            order = np.arange(totals["rows"], dtype=np.int32)
            loss += self._games[0].compile(learn)(optimiser, samples, task.lesson, order, player.rng)
            moves += int(totals["moves"])
            games += int(totals["games"])
            rows += len(order)

        deviations = np.concatenate([np.abs(each - each.mean()) for each in map(np.concatenate, leads)])
        state = {name: getattr(optimiser, name).copy() for name in KEPT}
        return Outcome(state, moves, games, rows, loss, deviations, samples.chosen.copy())
