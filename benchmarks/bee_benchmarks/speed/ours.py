"""Probes of our own games."""

import itertools
import os
import subprocess
import sys
import time
from typing import Any

import numpy as np

import bee_agents
import bee_envs
from bee_agents.random import RandomAgent
from bee_benchmarks.speed.timing import Probe, on_cores
from bee_envs import Game
from bee_envs.engine import Batch
from bee_envs.engine.observations import FLAT
from bee_envs.engine.registry import game_file

BATCH = 1024
#: The steps of a warmed batch between two changes of the cores that it may use.
STEPS_A_CALL = 16
#: Each search is this long, for us and for the peer.
SIMULATIONS = 10_000
#: About this many steps make one call of playouts; ten times as many on threads, which start for each call.
PLAYOUT_STEPS = 400_000


def playouts(game: Game, threads: int = 1, count: str = "decisions") -> Probe:
    """Counts "decisions" (steps with a real choice) or "steps"."""
    games = int(PLAYOUT_STEPS * (10 if threads > 1 else 1) / game.playouts(100, seed=0).steps.mean())
    seeds = itertools.count()

    def probe() -> float:
        with on_cores(threads):
            return float(getattr(game.playouts(games, next(seeds), threads), count).sum())

    return probe


def _leave_opening(batch: Batch, agent: RandomAgent) -> None:
    """In the opening every game is alike."""
    for _ in range(int(batch.game.playouts(100, seed=0).steps.mean())):
        batch.step(agent.act_batch(batch))


def batch_steps(
    game: Game, size: int = BATCH, warm: bool = True, observation: str = FLAT, threads: int = 1
) -> Probe:
    """Random legal actions, checked and stepped, with every observation and mask written."""
    agent, steps = RandomAgent(0), STEPS_A_CALL if warm else 1
    with on_cores(threads):  # a thread keeps the cores that it started with
        batch = game.batch(size, seed=0, threads=threads, observation=observation)
        if warm:
            _leave_opening(batch, agent)

    def probe() -> float:
        with on_cores(threads):
            for _ in range(steps):
                batch.step(agent.act_batch(batch))
        return size * steps

    return probe


def plain_fill(game: Game, observation: str) -> Probe:
    """NumPy fills as many bytes as a batch's observations and masks have, which no step could outrun."""
    batch = game.batch(BATCH, seed=0, observation=observation)
    outputs = np.zeros(batch.observations.nbytes + batch.masks.nbytes, np.uint8)

    def probe() -> float:
        outputs.fill(1)
        return BATCH

    return probe


def search_nodes(game: Game) -> Probe:
    """As `batch_steps`, but each slot is first overwritten from another batch, as a search's nodes are."""
    parents, children, agent = game.batch(BATCH, seed=0), game.batch(BATCH, seed=1), RandomAgent(0)
    _leave_opening(parents, agent)
    sources, targets = np.random.default_rng(0).permutation(BATCH), np.arange(BATCH)

    def probe() -> float:
        children.copy_slots(sources, targets, parents)
        children.step(agent.act_batch(children))
        return len(children.observations)

    return probe


def aec_steps(env: Any) -> Probe:
    """The loop from PettingZoo's own documentation, for our environments and for theirs."""
    env.reset(seed=0)

    def probe() -> float:
        steps = 0
        env.reset()
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(env.action_space(agent).sample(observation["action_mask"]))
                steps += 1
        return steps

    return probe


def simulations(game: Game, count: int = SIMULATIONS) -> Probe:
    """Searches from the opening, with one random rollout a simulation."""
    agent, state = bee_agents.make(f"mcts:simulations={count},estimate=false", 0), game.new_state(0)

    def probe() -> float:
        agent.act(state)
        return count

    return probe


def process(code: str, **variables: str) -> Probe:
    """Runs Python code in a new process, which may keep its bytecode.

    pip writes the bytecode of the peers, and of our wheel, but not of an editable install.
    """
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables

    def probe() -> float:
        subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, env=environment)
        return 1

    return probe


def first_step_code(game: Game) -> str:
    name = str(game_file(game.spec) or game.name)
    return (
        f"import bee_envs; env = bee_envs.env({name!r}); env.reset(seed=0); "
        "env.step(env.last()[0]['action_mask'].argmax()); env.last()"
    )


def seconds_of(probe: Probe) -> float:
    started = time.perf_counter()
    probe()
    return time.perf_counter() - started


def aec_probe(game: Game) -> Probe:
    return aec_steps(bee_envs.env(game))
