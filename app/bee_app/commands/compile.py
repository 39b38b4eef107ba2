"""`bee compile`"""

import contextlib
import functools
from typing import Annotated, Any

import typer

import bee_agents
from bee_agents.networks.weights import shipped_file
from bee_app.shared import Workers, load_game
from bee_benchmarks.workers import check_workers, spread
from bee_envs.engine import Game, available_games, compile_seconds


def _use_engine(game: Game) -> None:
    from bee_envs.adapters.one_seat import OneSeatBatch

    state, batch = game.new_state(0), game.batch(1, seed=0)
    state.resample(0, 0).observe()
    game.playouts(1, seed=0)
    game.playouts(1, seed=0, state=state)
    batch.set_states(state)
    batch.resample(0)
    if game.spec.plane_layout:
        state.observe(observation="planes")
    if game.spec.features:
        state.features()
        game.batch(1, seed=0, observation="features").successors()
    batch.step([state.legal_actions()[0]])
    state.apply(state.legal_actions()[0])
    episodes = OneSeatBatch(game, 1, "random", None, "win", "raise")  # what Gymnasium's environments run on
    episodes.reset()
    episodes.step(episodes.masks().argmax(axis=1))


def _use_agents(game: Game) -> None:
    from bee_benchmarks.arena import run_arena

    trained = [("ppo", "ppo"), ("champion", "champion:simulations=0")]
    names = ["greedy:epsilon=0.5", "mcts:simulations=1", "mcts:simulations=1,estimate=false"]
    names += [name for agent, name in trained if shipped_file(agent, game.spec.original.name).is_file()]
    agents: list[Any] = [bee_agents.make(name, 0) for name in names]
    for agent in agents:
        batch = game.batch(1, seed=0, observe=False)
        agent.analyse(batch.state(0))  # it searches even where there is only one action
        agent.act_batch(batch)
    run_arena(game, ["random"], games=1)


def _use_training(game: Game) -> None:
    from bee_training.learner import Resources
    from bee_training.zero.learner import ZeroLearner, ZeroSettings

    if game.spec.features:
        with contextlib.closing(ZeroLearner(game, ZeroSettings(), 0, Resources(workers=1))) as learner:
            learner.warm_up()


def _compile(name: str, training: bool) -> float:
    """A kernel is compiled at its first call, so this does a little of everything. Returns the seconds."""
    game, before = load_game(name, None, None, None), compile_seconds()
    _use_engine(game)
    _use_agents(game)
    if training:
        _use_training(game)
    return compile_seconds() - before


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GAME]...", help="Every installed game unless given.", show_default=False),
    ] = None,
    training: Annotated[bool, typer.Option(help="Also compile what `bee train --algo zero` runs.")] = True,
    workers: Workers = None,
) -> None:
    """Compile games and their agents ahead of their first use, as for an image or a cluster."""
    names = list(dict.fromkeys(names or available_games()))
    for name in names:
        load_game(name, None, None, None)  # a wrong name is refused before any work
    processes = min(check_workers(workers, None), len(names))
    durations = spread(functools.partial(_compile, training=training), names, processes)
    for name, seconds in zip(names, durations, strict=True):
        print(f"{name}: compiled in {seconds:.0f} s" if seconds else f"{name}: already compiled", flush=True)
