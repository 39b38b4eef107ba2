"""`Room`: the games and replays that are open. They last until closed, or until the server stops."""

import itertools
import secrets
import threading
import time
from collections.abc import Sequence
from typing import TypeVar

from bee_app.table.review import Review
from bee_app.table.session import Session
from bee_app.table.views import Json
from bee_envs.engine import Game, Purpose, derive_seed, require
from bee_envs.engine.toolkit.seeds import check_seed

MAX_OPEN = 32

Item = TypeVar("Item", Session, Review)


class NotOpenError(LookupError):
    """No such game or replay is open."""


class Room:
    """With a `seed`, the k-th game is dealt the same in every run. Without, each deal is unpredictable."""

    def __init__(self, seed: int | None = None) -> None:
        self._seed = None if seed is None else check_seed(seed)
        self._dealt = itertools.count()
        self._open: dict[str, Session | Review] = {}
        self._opened_at: dict[str, float] = {}
        #: Tells this run of the server from others.
        self.run = secrets.token_hex(4)
        self._lock = threading.Lock()

    def add(self, item: Session | Review) -> str:
        with self._lock:
            full = f"{MAX_OPEN} games and replays are open, which is the limit; close one on the first page"
            require(len(self._open) < MAX_OPEN, full)
            key = secrets.token_hex(8)
            self._open[key] = item
            self._opened_at[key] = time.time()
            return key

    def deal(self, game: Game, players: Sequence[str], box: str | None = None) -> str:
        number = next(self._dealt)
        deal, luck = (
            derive_seed(check_seed(self._seed), purpose, 0, number)
            for purpose in (Purpose.PLAY, Purpose.AGENT)
        )
        return self.add(Session(game, players, deal, luck, box))

    def find(self, key: str, kind: type[Item]) -> Item:
        item = self._open.get(key)
        if not isinstance(item, kind):
            raise NotOpenError("this is no longer open: it was closed, or `bee play` was started again")
        return item

    def close(self, key: str) -> None:
        with self._lock:
            self._open.pop(key, None)
            self._opened_at.pop(key, None)

    def describe(self) -> list[Json]:
        with self._lock:
            return [
                {
                    "key": key,
                    "kind": "game" if isinstance(item, Session) else "replay",
                    "title": item.game.spec.title,
                    "players": item.players,
                    "variant": item.variant,
                    "opened_at": self._opened_at[key],
                    **item.progress(),
                }
                for key, item in self._open.items()
            ]
