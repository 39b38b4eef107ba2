"""`bee arena`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bee_app.shared import (
    AsJson,
    ComponentsFile,
    Players,
    Seed,
    Settings,
    load_game,
    print_json,
    print_table,
    progress_bar,
)
from bee_envs.engine import require
from bee_envs.engine.components import fold_key

if TYPE_CHECKING:
    from bee_benchmarks.arena import Result, Standing

Names = Annotated[
    list[str],
    typer.Argument(
        metavar="GAME AGENT...",
        help="A game, then agents: greedy, mcts:simulations=400, a training run's folder, my_agent.py:MyAgent.",
        show_default=False,
    ),
]
Games = Annotated[
    int | None,
    typer.Option(
        help="The total (200 unless given), rounded up to whole rotations of seats.", show_default=False
    ),
]
Workers = Annotated[
    int | None, typer.Option(help="Processes to play in; every core unless given.", show_default=False)
]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Ray cluster.")]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep the results here. The same command carries on.")
]
Replays = Annotated[
    bool, typer.Option("--replays", help="Keep a replay of every game, not just the first ten.")
]
MoveTimeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="A user's agent that takes longer over a move forfeits.")
]
UntilDecided = Annotated[
    bool, typer.Option("--until-decided", help="Stop a match of two once a sequential test has a verdict.")
]


def _cells(agent: "Standing") -> list[str]:
    return [
        agent.name,
        f"{agent.win_rate:.1%}",
        f"{agent.ci_low:.1%} to {agent.ci_high:.1%}",
        f"{agent.rating:+.0f}",
        f"{agent.rating_low:+.0f} to {agent.rating_high:+.0f}",
        f"{agent.mean_score:.1f}",
        "" if agent.ms_per_move is None else f"{agent.ms_per_move:.3f}",
    ]


def _print_result(result: "Result") -> None:
    print(f"{result.game}, {result.players} players: {result.games:,} games on {result.deals:,} deals")
    columns = ("agent", "win rate", "95% interval", "Elo", "95% interval", "mean score", "ms a move")
    print_table(columns, map(_cells, result.agents))


def command(
    names: Names,
    players: Players = None,
    games: Games = None,
    seed: Seed = 0,
    workers: Workers = None,
    ray: Ray = None,
    out: Out = None,
    replays: Replays = False,
    move_timeout: MoveTimeout = 60,
    until_decided: UntilDecided = False,
    settings: Settings = None,
    components: ComponentsFile = None,
    as_json: AsJson = False,
) -> None:
    """Play agents against each other, every deal from every seat."""
    from bee_benchmarks.arena.run import default_players, run_arena

    name, *agents = names
    require(agents, "name a game and then at least one agent, as in: bee arena GAME greedy random")
    if players is None and all(
        fold_key(setting.partition("=")[0]) != "players" for setting in settings or ()
    ):
        players = default_players(name, len(agents))
    game = load_game(name, players, settings, components)
    with progress_bar("Playing") as progress:
        result = run_arena(
            *(game, agents, games, seed),
            workers=workers,
            ray=ray,
            out=out,
            replays=replays,
            move_timeout=move_timeout,
            until_decided=until_decided,
            progress=progress,
        )
    if as_json:
        print_json(result.to_dict())
    else:
        _print_result(result)
