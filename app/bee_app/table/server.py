"""The table's routes, and the server that listens for them. Needs the `web` extra."""

import contextlib
import os
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from bee_app.table.guard import Guard, refusal
from bee_app.table.menu import STANDARD, Form, Menu, Setup
from bee_app.table.review import Review, read_replay, replay_bytes
from bee_app.table.room import NotOpenError, Room
from bee_app.table.session import Session
from bee_app.table.views import Json, describe_rules
from bee_envs.drawing import SEAT_COLOURS
from bee_envs.engine import BadInputError, MissingExtraError, Replay

HOST = "127.0.0.1"
USUAL_PORT = 8642
#: The system's own table is not asked: on some Windows machines it calls a script plain text.
MEDIA_TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml"}


class StaleError(Exception):
    """A request that was made from an earlier view of the game."""


class NewGame(Setup):
    seats: list[str]


class Change(Form):
    revision: int


class Move(Change):
    action: int
    way: int | None = None
    preview: bool = False


class PageFiles(StaticFiles):
    """The page's own files, each with a fixed type."""

    def file_response(self, full_path: Any, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        response.headers["content-type"] = f"{MEDIA_TYPES[Path(full_path).suffix]}; charset=utf-8"
        return response


_STATUSES = {BadInputError: 400, MissingExtraError: 400, NotOpenError: 404, StaleError: 409}


def _download(replay: Replay) -> Response:
    disposition = f'attachment; filename="{replay.game.name}-replay.json"'
    return Response(replay_bytes(replay), 200, {"content-disposition": disposition}, "application/json")


def _lobby_routes(menu: Menu, room: Room) -> APIRouter:
    routes = APIRouter()

    @routes.get("/menu")
    def show_menu() -> Json:
        return menu.describe() | {"open": room.describe(), "colours": SEAT_COLOURS, "run": room.run}

    @routes.post("/players")
    def list_players(setup: Setup) -> list[str]:
        return menu.players_for(menu.game(setup))

    @routes.post("/agents")
    def describe_agents(setup: Setup) -> list[Json]:
        return menu.agents_for(menu.game(setup))

    @routes.post("/choices")
    def list_choices(setup: Setup) -> Json:
        return menu.choices_for(setup)

    @routes.post("/rules")
    def explain_rules(setup: Setup) -> Json:
        return describe_rules(menu.game(setup))

    @routes.post("/games")
    def start(form: NewGame) -> Json:
        game = menu.game(form)
        menu.check_players(game, form.seats)
        return {"key": room.deal(game, form.seats, None if form.components == STANDARD else form.components)}

    @routes.post("/replays")
    async def upload(request: Request) -> Json:
        data = await request.body()
        return {"key": await run_in_threadpool(lambda: room.add(Review(read_replay(data))))}

    @routes.post("/close/{key}")
    def close(key: str) -> Json:
        room.close(key)
        return {}

    return routes


def _game_routes(room: Room) -> APIRouter:
    routes = APIRouter(prefix="/games/{key}")

    @contextlib.contextmanager
    def at_table(key: str, change: Change | None = None) -> Iterator[Session]:
        session = room.find(key, Session)
        with session.lock:
            if change and change.revision != session.revision:
                raise StaleError("the game has moved on since this page showed it, so nothing was changed")
            yield session

    @routes.get("")
    def show(key: str, way: int | None = None, cover: bool = False) -> Json:
        with at_table(key) as session:
            return session.view(way, cover)

    @routes.get("/rules")
    def rules(key: str) -> Json:
        return describe_rules(room.find(key, Session).game)

    @routes.get("/stop")
    def stop(key: str, number: int, revision: int) -> Json:
        with at_table(key, Change(revision=revision)) as session:
            return session.stop(number)

    @routes.post("/move")
    def move(key: str, change: Move) -> Json:
        with at_table(key, change) as session:
            if change.preview and (preview := session.preview(change.action, change.way)):
                return preview
            session.move(change.action, change.way)
            return session.view()

    def add_change(name: str) -> None:
        @routes.post(f"/{name}")
        def make_change(key: str, change: Change) -> Json:
            with at_table(key, change) as session:
                getattr(session, name)()
                return session.view()

    for name in ("advance", "undo", "take_seat"):
        add_change(name)

    @routes.post("/hint")
    def hint(key: str, change: Change) -> list[Json]:
        with at_table(key, change) as session:
            return session.hint()

    @routes.post("/review")
    def review(key: str) -> Json:
        with at_table(key) as session:
            return {"key": room.add(Review(session.replay()))}

    @routes.get("/download")
    def download(key: str) -> Response:
        with at_table(key) as session:
            return _download(session.replay())

    return routes


def _replay_routes(room: Room) -> APIRouter:
    routes = APIRouter(prefix="/replays/{key}")

    @routes.get("")
    def show(key: str, step: int = 0, seat: int = 0) -> Json:
        return room.find(key, Review).view(step, seat)

    @routes.get("/rules")
    def rules(key: str) -> Json:
        return describe_rules(room.find(key, Review).game)

    @routes.get("/stop")
    def stop(key: str, number: int, seat: int = 0) -> Json:
        return room.find(key, Review).stop(number, seat)

    @routes.get("/chances")
    def chances(key: str, step: int) -> list[float]:
        return room.find(key, Review).chances(step)

    @routes.get("/download")
    def download(key: str) -> Response:
        return _download(room.find(key, Review).replay)

    return routes


def _refuse(request: Request, error: Any) -> Response:
    if isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        return refusal(400, f"the request cannot be used: {problem['loc'][-1]}: {problem['msg'].lower()}")
    return refusal(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), str(error))


def build_app(menu: Menu, room: Room) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)
    for kind in (*_STATUSES, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    for routes in (_lobby_routes(menu, room), _game_routes(room), _replay_routes(room)):
        app.include_router(routes, prefix="/api")
    app.mount("/", PageFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def listen(port: int | None) -> socket.socket:
    """A socket on loopback. Without a `port`: the usual one, or any other if that is taken."""
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise BadInputError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an ACK
    return listener


def new_server(app: FastAPI) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=1))
