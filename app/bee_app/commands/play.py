"""`bee play`"""

import contextlib
import functools
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bee_app.shared import Players, Settings, load_game
from bee_envs.engine import BadInputError, Components, Replay, available_games, make_agent, require
from bee_envs.engine.box.sheets import SUFFIXES
from bee_envs.engine.components import default_components
from bee_envs.engine.registry import find_spec
from bee_envs.support.errors import import_extra
from bee_envs.support.files import parse_toml, read_text

if TYPE_CHECKING:
    from bee_app.table.menu import Box, Menu
    from bee_app.table.room import Room


def command(
    name: Annotated[str | None, typer.Argument(metavar="[GAME]", help="The game to offer first.")] = None,
    players: Players = None,
    settings: Settings = None,
    components: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A component file to offer. May be repeated.")
    ] = None,
    agents: Annotated[
        list[str] | None, typer.Option("--agent", metavar="AGENT", help="An agent to offer. May be repeated.")
    ] = None,
    replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Open this replay.")] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed deals the same run of games.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="The port on 127.0.0.1.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Play in the browser, against agents or other people, and look through replays."""
    for module in ("fastapi", "markdown_it", "uvicorn"):
        import_extra(module, "web")
    from bee_app.table import server
    from bee_app.table.room import Room

    room, menu = Room(seed), _menu(name, players, settings, components or [], agents or [])
    page = "" if replay is None else f"#replay/{_open_replay(room, replay)}"
    with server.listen(port) as listener:
        address = f"http://{server.HOST}:{listener.getsockname()[1]}/{page}"
        print(f"The table is at {address} (Ctrl-C stops it)", flush=True)
        if not no_browser:  # in a thread, because a text browser does not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.new_server(server.build_app(menu, room)).run([listener])


def _menu(
    name: str | None, players: int | None, settings: list[str] | None, files: list[Path], agents: list[str]
) -> "Menu":
    from bee_app.table.menu import Box, Menu

    for agent in agents:
        make_agent(agent)  # a misnamed one is refused now, and not in the middle of the page
    if name is None:
        require(players is None and not settings, "--players and --set need a game: bee play GAME ...")
        return Menu(None, [box for file in files for box in _boxes_of(file)], agents)
    sources: Sequence[Path | None] = files or [None]
    games = {file: load_game(name, players, settings, file) for file in sources}

    def read(file: Path | None) -> Components:
        return load_game(name, players, settings, file).components

    boxes = [
        Box(str(file or "as set with --set"), game.components, functools.partial(read, file))
        for file, game in games.items()
        if file or any(component.changed for _, component in game.components.items())
    ]
    return Menu(games[sources[0]], boxes, agents)


def _boxes_of(file: Path) -> list["Box"]:
    """A component file, for each game that it fits."""
    from bee_app.table.menu import Box

    text = read_text(file)  # so that an unreadable file is refused as that
    if file.suffix.lower() not in SUFFIXES:
        parse_toml(text, file)
    boxes = []
    for name in available_games():
        read = functools.partial(default_components(find_spec(name)).overlaid, file)
        with contextlib.suppress(BadInputError):
            boxes.append(Box(str(file), read(), read))
    require(boxes, f"{file} fits no game; `bee components GAME --check {file}` says why")
    return boxes


def _open_replay(room: "Room", file: Path) -> str:
    from bee_app.table.review import Review

    replay = Replay.load(file)
    try:
        return room.add(Review(replay))
    except BadInputError as error:
        raise BadInputError(f"{file}: {error}") from None
