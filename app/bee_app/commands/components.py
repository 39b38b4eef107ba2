"""`bee components`"""

import dataclasses
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from bee_app.shared import AsJson, ComponentsFile, GameName, Players, Settings, load_game, print_json
from bee_envs.engine import Game, require


def command(
    game_name: GameName,
    check: Annotated[Path | None, typer.Option(metavar="FILE", help="Check an edited file instead.")] = None,
    players: Players = None,
    settings: Settings = None,
    components: ComponentsFile = None,
    as_json: AsJson = False,
) -> None:
    """Print a game's component file to edit, or check an edited one."""
    require(not (check and components), "give the file to --check or to --components, not to both")
    game = load_game(game_name, players, settings, check or components)
    if as_json:
        entries = {key: dataclasses.asdict(component) for key, component in game.components.items()}
        print_json({"game": game.name, "components": entries})
    elif check:
        _print_changes(game)
    else:
        sys.stdout.buffer.write(game.components.to_toml().encode())  # TOML is UTF-8 on every system


def _print_changes(game: Game) -> None:
    changed = {key: component for key, component in game.components.items() if component.changed}
    players = f"{game.num_players} player{'s' * (game.num_players > 1)}"
    print(f"Valid for {game.name} with {players}. Values changed: {len(changed)}")
    for key, component in changed.items():
        print(f"  {key} = {json.dumps(component.value, ensure_ascii=False)} ({component.provenance})")
    if any(component.provenance == "assumed" for component in changed.values()):
        print("If a changed value is what your box has, put `corrected = true` in its table.")
