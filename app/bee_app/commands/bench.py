"""`bee bench`"""

from pathlib import Path
from typing import Annotated

import typer

import bee_envs
from bee_app.shared import (
    AsJson,
    ComponentsFile,
    Players,
    Settings,
    load_game,
    print_json,
    print_table,
    progress_bar,
)
from bee_envs.support.errors import import_extra


def _games(
    names: list[str], players: int | None, settings: list[str] | None, file: Path | None
) -> list[bee_envs.Game]:
    """Each game as it was asked for, or else at its smallest and largest player counts."""
    games = [load_game(name, players, settings, file) for name in dict.fromkeys(names)]
    if players or settings:
        return games
    counts = [sorted({game.spec.players[0], game.spec.players[-1]}) for game in games]
    return [game.replace(players=count) for game, ends in zip(games, counts, strict=True) for count in ends]


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="By default, every game.")
    ] = None,
    peers: Annotated[bool, typer.Option("--peers", help="Time OpenSpiel, Pgx and PettingZoo too.")] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Add cold starts, growth, training and matches.")
    ] = False,
    rounds: Annotated[int, typer.Option(help="How many times to time each measure.")] = 5,
    write: Annotated[
        Path | None, typer.Option(metavar="PAGE", help="Rewrite the figures in this page.")
    ] = None,
    players: Players = None,
    settings: Settings = None,
    components: ComponentsFile = None,
    as_json: AsJson = False,
) -> None:
    """Measure the speed of the games on one core. Run it on a quiet machine."""
    from bee_benchmarks.pages import split_page
    from bee_benchmarks.speed import measure_speed

    games = _games(names or bee_envs.available_games(), players, settings, components)
    if write:
        split_page(write, "speed")  # refuse a wrong page before the work, not after it
    training = import_extra("bee_training.speed", "train").environment_share if full else lambda game: ()
    with progress_bar("Timing") as progress:
        report = measure_speed(games, peers, full, rounds, training, progress)
    if write:
        report.write_into(write)
    if as_json:
        print_json(report.to_dict())
        return
    print(report.machine_line())
    for columns, rows in report.tables():
        print()
        print_table(columns, rows, left=3 if "peer" in columns else 1)
