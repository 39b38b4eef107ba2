"""Gumbel AlphaZero (Danihelka and others, 2022) on planes, for hidden cards and any number of players.

Usage: `python gumbel_alphazero.py [GAME [PLAYERS [UPDATES [DEALS]]]]`. Needs torch. It ends with a match in
which it takes each seat of each deal in turn, and its untrained self has all the other seats.

Each search runs in a world that is drawn afresh from what the mover knows. A value has an entry for each
seat, and every node chooses by its own mover's entry, so no sign is ever flipped.
"""

import copy
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

import bee_envs
from bee_benchmarks.arena import rate_interval
from bee_envs.engine import Purpose

DEFAULTS = ["petrichor", "3", "24", "100"]
SLOTS, STEPS = 128, 32  # an update adds this many games' next steps to what the network learns from
HALVING = [(4, 1), (2, 2)]  # each phase of a search: how many actions are left, and the visits of each
SIMULATIONS = sum(actions * visits for actions, visits in HALVING)
C_VISIT, C_SCALE = 50, 0.1  # how far a search's values outweigh the policy
TD_LAMBDA = 0.9
REMEMBERED_UPDATES, MINIBATCHES, MINIBATCH, LEARNING_RATE = 4, 32, 256, 1e-3
POINTS = 20  # a lead of so many points is worth as much as the win itself
ILLEGAL = -1e9


class Network(nn.Module):
    def __init__(self, game: bee_envs.Game, channels: int = 16, width: int = 128) -> None:
        super().__init__()
        self.split: Callable[[Any], tuple[Any, Any]] = game.planes.split  # it slices a tensor as well
        planes, rows, columns = game.planes.shape
        self.board = nn.Sequential(nn.Conv2d(planes, channels, 3, padding=1), nn.ReLU(), nn.Flatten())
        self.body = nn.Sequential(
            nn.Linear(channels * rows * columns + game.planes.vector_size, width), nn.ReLU()
        )
        self.policy = nn.Linear(width, game.num_actions)
        self.value = nn.Linear(width, game.num_players)

    def forward(
        self, observations: Tensor, masks: Tensor, movers: Tensor, scores: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The mover's logits, and the outcome that it expects for each seat."""
        planes, vector = self.split(observations.float())
        hidden = self.body(torch.cat([self.board(planes), vector.log1p()], dim=1))
        values = self.value(hidden)
        seats = values.shape[1]
        from_mover = (torch.arange(seats) - movers[:, None]) % seats  # as an observation counts them
        logits = self.policy(hidden).masked_fill(masks == 0, ILLEGAL)
        return logits, leads(scores) + values.gather(1, from_mover)


def leads(scores: Tensor) -> Tensor:
    return (scores - scores.mean(dim=1, keepdim=True)).float() / POINTS


def step(batch: bee_envs.Batch, actions: np.ndarray) -> tuple[Tensor, Tensor]:
    """Each seat's outcome, and which games ended. Points teach far sooner than wins alone, so both count."""
    returns, done = map(torch.tensor, batch.step(actions))
    return returns + leads(torch.tensor(batch.final_scores)), done


def inputs(batch: bee_envs.Batch) -> list[Tensor]:
    """What the network takes. They are copies, because a step overwrites the batch's arrays."""
    return [torch.tensor(array) for array in (batch.observations, batch.masks, batch.players, batch.scores)]


class Search:
    """A tree for each slot of a batch. Simulation k adds node k to every tree, in one call of the network."""

    def __init__(self, network: Network, game: bee_envs.Game, size: int) -> None:
        self.network = network
        self.rng = np.random.default_rng(0)
        self.trees = np.arange(size)
        self.leaves = game.batch(size, seed=0, autoreset=False, observation="planes")
        self.states = game.batch((SIMULATIONS + 1) * size, seed=0, autoreset=False, observe=False)
        nodes = SIMULATIONS + 1, size
        self.slots = np.arange(len(self.states)).reshape(nodes)
        self.movers = np.zeros(nodes, int)
        self.values = np.zeros((*nodes, game.num_players), np.float32)
        self.logits, self.visits, self.totals = np.zeros((3, *nodes, game.num_actions), np.float32)
        self.children = np.zeros((*nodes, game.num_actions), np.int16)  # 0 where there is none

    def __call__(self, batch: bee_envs.Batch) -> tuple[np.ndarray, Tensor]:
        """The action to play in each slot, and the improved policy that the network should learn."""
        self.leaves.copy_slots(self.trees, self.trees, origin=batch)
        self.leaves.resample(int(self.rng.integers(2**63)))  # from here on, nothing hidden is the real thing
        self.visits[:] = self.totals[:] = self.children[:] = 0
        self.evaluate(0)

        roots, node = np.zeros_like(self.trees), 0
        noise = self.rng.gumbel(size=self.logits[0].shape)
        ranked = np.argsort(-(noise + self.logits[0]), axis=1)
        legal = batch.masks.sum(axis=1)
        for left, visits in HALVING:
            for visit in range(left * visits):
                node += 1
                self.simulate(ranked[self.trees, visit % np.minimum(left, legal)], node)
            scores = np.take_along_axis(noise + self.improved_logits(roots), ranked[:, :left], axis=1)
            ranked = np.take_along_axis(ranked, np.argsort(-scores, axis=1), axis=1)
        return ranked[:, 0], torch.tensor(self.improved_logits(roots)).softmax(dim=1)

    def simulate(self, actions: np.ndarray, new_node: int) -> None:
        """Go down from the roots by these actions, add a node to each tree, and back up its values."""
        nodes, going, path = np.zeros_like(self.trees), np.ones(len(self.trees), bool), []
        while True:
            path.append((nodes[going], self.trees[going], actions[going]))
            children = self.children[nodes, self.trees, actions]
            going = children > 0
            if not going.any():
                break
            nodes = np.where(going, children, nodes)
            actions = np.where(going, self.select(nodes), actions)

        self.leaves.copy_slots(self.slots[nodes, self.trees], self.trees, origin=self.states)
        outcomes, done = (each.numpy() for each in step(self.leaves, actions))
        self.evaluate(new_node)
        self.values[new_node, done] = outcomes[done]
        self.children[nodes, self.trees, actions] = np.where(done, 0, new_node)  # an end has no node below it

        for nodes, trees, actions in path:
            self.visits[nodes, trees, actions] += 1
            self.totals[nodes, trees, actions] += self.values[new_node, trees, self.movers[nodes, trees]]

    @torch.no_grad()
    def evaluate(self, node: int) -> None:
        """Store the leaves as this node of their trees."""
        self.states.copy_slots(self.trees, self.slots[node], origin=self.leaves)
        self.movers[node] = self.leaves.players
        self.logits[node], self.values[node] = (out.numpy() for out in self.network(*inputs(self.leaves)))

    def select(self, nodes: np.ndarray) -> np.ndarray:
        """Below the root: the action whose share of the visits is furthest behind the improved policy."""
        visits = self.visits[nodes, self.trees]
        policy = torch.tensor(self.improved_logits(nodes)).softmax(dim=1).numpy()
        return (policy - visits / (1 + visits.sum(axis=1, keepdims=True))).argmax(axis=1)

    def improved_logits(self, nodes: np.ndarray) -> np.ndarray:
        """The logits plus the scaled action values. An action that has no visit gets the node's mean."""
        at = nodes, self.trees
        visits, totals = self.visits[at], self.totals[at]
        mean = (self.values[*at, self.movers[at]] + totals.sum(axis=1)) / (1 + visits.sum(axis=1))
        q = np.where(visits > 0, totals / np.maximum(visits, 1), mean[:, None])
        q -= q.min(axis=1, keepdims=True)
        q /= q.max(axis=1, keepdims=True) + 1e-6
        return self.logits[at] + (C_VISIT + visits.max(axis=1, keepdims=True)) * C_SCALE * q


@torch.no_grad()
def self_play(search: Search, batch: bee_envs.Batch) -> list[Tensor]:
    """Play on, and return the network's inputs and its two targets, with one row a decision."""
    steps = []
    for _ in range(STEPS):
        seen = inputs(batch)
        actions, policies = search(batch)
        outcomes, done = step(batch, actions)
        steps.append((seen, policies, outcomes, done, search.network(*inputs(batch))[1]))

    rows, targets = [], steps[-1][-1]
    for seen, policies, outcomes, done, next_values in reversed(steps):
        targets = torch.where(done[:, None], outcomes, next_values.lerp(targets, TD_LAMBDA))
        rows.append((*seen, policies, targets))
    return [torch.cat(column) for column in zip(*rows, strict=True)]


def train(network: Network, game: bee_envs.Game, updates: int) -> None:
    batch = game.batch(SLOTS, seed=0, observation="planes")
    search = Search(network, game, SLOTS)
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    recent: deque[list[Tensor]] = deque(maxlen=REMEMBERED_UPDATES)
    for _ in range(updates):
        recent.append(self_play(search, batch))
        columns = [torch.cat(column) for column in zip(*recent, strict=True)]
        for rows in torch.randint(len(columns[0]), (MINIBATCHES, MINIBATCH)):
            *seen, policies, targets = (column[rows] for column in columns)
            logits, values = network(*seen)
            optimiser.zero_grad()
            (nn.functional.cross_entropy(logits, policies) + (values - targets).square().mean()).backward()
            optimiser.step()


@torch.no_grad()
def match(network: Network, rival: Network, game: bee_envs.Game, deals: int) -> np.ndarray:
    """The network's share of the win, by deal and seat. Both sides draw from their policies, unsearched."""
    wins = np.zeros((deals, game.num_players))
    for seat in range(game.num_players):
        batch = game.batch(deals, seed=0, autoreset=False, purpose=Purpose.EVALUATION, observation="planes")
        while not batch.done.all():
            seen = inputs(batch)
            is_ours = torch.tensor(batch.players == seat)
            logits = torch.where(is_ours[:, None], network(*seen)[0], rival(*seen)[0])
            returns, done = batch.step(Categorical(logits=logits).sample().numpy(), where=~batch.done)
            wins[done, seat] = (returns[done, seat] * (game.num_players - 1) + 1) / game.num_players
    return wins


if __name__ == "__main__":
    name, players, updates, deals = sys.argv[1:] + DEFAULTS[len(sys.argv) - 1 :]
    if int(players) < 2:
        sys.exit("a match against its untrained self needs at least two players")
    torch.manual_seed(0)
    torch.set_num_threads(1)
    game = bee_envs.load(name, players=int(players))
    network = Network(game)
    untrained = copy.deepcopy(network)
    train(network, game, int(updates))

    wins = match(network, untrained, game, int(deals))
    rate, low, high = rate_interval(wins.sum(axis=1), np.full(len(wins), game.num_players))
    print(f"wins against its untrained self: {rate:.1%} ({low:.1%} to {high:.1%})")
