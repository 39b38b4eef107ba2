"""Probes of the peers, each with the best settings that we know."""

import os
import random
import warnings
from typing import Any

from bee_benchmarks.speed.ours import BATCH, SIMULATIONS, aec_steps
from bee_benchmarks.speed.timing import Probe
from bee_envs.support.errors import import_extra

ROLLOUTS = 5_000
MAX_MEGABYTES = 1_000


def open_spiel_bot(
    simulations: int, rollouts: int = 1, solve: bool = False, seconds: float = -1, seed: int = 0
) -> Any:
    """OpenSpiel's C++ `MCTSBot` on its native Connect Four, with the exploration constant of its examples."""
    pyspiel = import_extra("pyspiel", "peers")
    game, evaluator = pyspiel.load_game("connect_four"), pyspiel.RandomRolloutEvaluator(rollouts, seed)
    return pyspiel.MCTSBot(
        game, evaluator, 2.0, simulations, MAX_MEGABYTES, solve, seed, False, max_wall_clock_time=seconds
    )


def open_spiel_opening() -> Any:
    return import_extra("pyspiel", "peers").load_game("connect_four").new_initial_state()


def open_spiel_playouts() -> Probe:
    """One simulation of many rollouts runs wholly in C++. Their mean length is measured apart."""
    opening, rng, moves, games = open_spiel_opening(), random.Random(0), 0, 5_000
    for _ in range(games):
        state = opening.clone()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
            moves += 1
    bot = open_spiel_bot(1, ROLLOUTS)

    def probe() -> float:
        bot.mcts_search(opening)
        return ROLLOUTS * moves / games

    return probe


def open_spiel_simulations() -> Probe:
    bot, opening = open_spiel_bot(SIMULATIONS), open_spiel_opening()
    return lambda: bot.mcts_search(opening).explore_count


def pgx_steps(name: str) -> Probe:
    """Sampling, stepping and resetting are one compiled call, which reuses its buffers."""
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    jax, pgx = import_extra("jax", "peers"), import_extra("pgx", "peers")
    env = pgx.make(name)
    step = jax.vmap(import_extra("pgx.experimental", "peers").auto_reset(env.step, env.init))

    def advance(states: Any, key: Any) -> tuple[Any, Any]:
        key, for_actions, for_steps = jax.random.split(key, 3)
        counts = states.legal_action_mask.cumsum(axis=1)  # one draw a game: cheaper than one an action
        drawn = jax.random.uniform(for_actions, (BATCH, 1)) * counts[:, -1:]
        return step(states, (counts > drawn).argmax(axis=1), jax.random.split(for_steps, BATCH)), key

    compiled, key = jax.jit(advance, donate_argnums=0), jax.random.PRNGKey(0)
    carried = jax.jit(jax.vmap(env.init))(jax.random.split(key, BATCH)), key

    def probe() -> float:
        nonlocal carried
        for _ in range(16):
            carried = compiled(*carried)
        jax.block_until_ready(carried)
        return 16 * BATCH

    return probe


def pettingzoo_steps() -> Probe:
    """PettingZoo's Connect Four, as its registry makes it."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    with warnings.catch_warnings(action="ignore"):
        import_extra("pygame", "peers")
        return aec_steps(import_extra("pettingzoo", "peers").make("aec", "classic/connect_four-v3"))
