"""The arguments and the output that commands share."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from bee_envs.engine import Game, GameSpec, require, unknown
from bee_envs.engine.components import default_components, fold_key, parse_value
from bee_envs.engine.registry import find_spec
from bee_envs.support.errors import brief

GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A name from `bee games`, or a FILE.py.", show_default=False)
]
Players = Annotated[int | None, typer.Option("--players", help="The number of players.", show_default=False)]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="OPTION=VALUE", help="Set an option or a component value. May be repeated."
    ),
]
ComponentsFile = Annotated[
    Path | None, typer.Option("--components", metavar="FILE", help="A component file, or a list as CSV.")
]
Seed = Annotated[int, typer.Option("--seed", help="The same seed gives the same games.")]
Workers = Annotated[
    int | None, typer.Option(help="Processes to play in; every core unless given.", show_default=False)
]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Ray cluster.")]
OpeningTurns = Annotated[
    int, typer.Option(metavar="N", help="Begin each deal with N random turns, so that games do not repeat.")
]
AsJson = Annotated[
    bool, typer.Option("--json", help="Print one JSON document; progress goes to standard error.")
]


def split_settings(settings: Sequence[str] | None, flag: str) -> dict[str, Any]:
    """The values of a repeated flag, by name."""
    values = {}
    for setting in settings or ():
        key, equals, text = setting.partition("=")
        require(equals, f"write {flag} as OPTION=VALUE, not {brief(setting)}")
        values[fold_key(key)] = parse_value(text.strip())
    return values


def options_and_values(
    spec: GameSpec, players: int | None, settings: Sequence[str] | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The game's options and the component values that `--players` and `--set` give."""
    keys = list(default_components(spec))
    option_names = [option for option in Game.option_names(spec) if option != "components"]
    options: dict[str, Any] = {}
    values: dict[str, Any] = {}
    for given, value in split_settings(settings, "--set").items():
        key = given.removeprefix("components.")
        if key not in option_names and key not in keys:
            raise unknown(f"{spec.name} option or component", key, [*option_names, *keys])
        (options if key in option_names else values)[key] = value
    if players is not None:
        require(options.setdefault("players", players) == players, "--players and --set players disagree")
    return options, values


def load_game(
    name: str, players: int | None, settings: Sequence[str] | None, components: Path | None
) -> Game:
    """The game that the shared arguments describe. `--set` overrides the component file."""
    spec = find_spec(name)
    box = default_components(spec).overlaid(components)
    options, values = options_and_values(spec, players, settings)
    label = f"{components} with --set" if components else "--set"
    return Game(spec, components=box.overlaid(values or None, label), **options)


def print_json(document: Any) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """Print rows as plain text, never as markup. The first `left` columns align left, the rest right."""
    table = Table(box=None, pad_edge=False)
    for index, column in enumerate(columns):
        table.add_column(Text(column), justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextlib.contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float, float], None]]:
    """Yields `report(done, total)`. The bar appears at the first report, so that a refusal stays one line."""
    console = Console(stderr=True)
    progress = Progress(console=console, transient=console.is_terminal, redirect_stdout=False)
    task = progress.add_task(description, total=None)

    def report(done: float, total: float) -> None:
        progress.update(task, completed=done, total=total)
        progress.start()

    try:
        yield report
    finally:
        if progress.live.is_started:
            progress.stop()
