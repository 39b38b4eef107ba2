"""`Menu`: all that the page may choose from. The page picks by name, and never names a path or code."""

import json
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ConfigDict

from bee_app.table.session import PERSON, seat_agent
from bee_app.table.views import Json
from bee_envs.engine import (
    BadInputError,
    Components,
    Game,
    MissingExtraError,
    available_agents,
    available_games,
    load,
    require,
    unknown,
)
from bee_envs.engine.components import parse_value

STANDARD = "standard"
HEAD_START = "Points added to each seat's final score, such as 0, 2.5."


class Box(NamedTuple):
    """Components from the command line, under the name that the page shows."""

    label: str
    components: Components


class Form(BaseModel):
    """Base of what the page sends."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Setup(Form):
    """The page's form. Options are text, as `--set` takes them; an empty one keeps its default."""

    game: str
    players: int
    options: dict[str, str] = {}
    components: str = STANDARD


def _describe_option(name: str, value: Any, description: str | None, choices: Sequence[Any] = ()) -> Json:
    """A bool stays one, for a tick box; any other value becomes the text that would be typed."""
    text = "" if value is None else value if isinstance(value, bool | str) else json.dumps(value)
    return {"name": name, "value": text, "description": description or "", "choices": list(map(str, choices))}


def _describe_options(game: Game) -> list[Json]:
    options = []
    for name, field in game.spec.options.model_fields.items():
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        options.append(_describe_option(name, game.options[name], field.description, choices))
    if game.spec.score_sources:
        points = game.head_start if any(game.head_start) else None
        options.append(_describe_option("head_start", points, HEAD_START))
    return options


def _is_plug_in(game: Game) -> bool:
    return not game.spec.state.__module__.startswith("bee_envs.")


def _can_play(agent: str, game: Game) -> bool:
    try:
        seat_agent(agent, game, 0, 0)
    except (BadInputError, MissingExtraError):
        return False
    return True


class Menu:
    """The installed games and agents, and what the command line adds. `first` is the game to offer first."""

    def __init__(
        self, first: Game | None = None, boxes: Sequence[Box] = (), agents: Sequence[str] = ()
    ) -> None:
        self._first = first
        self._boxes = boxes
        self._agents = list(dict.fromkeys([*agents, *available_agents()]))
        self._preferred = [*agents, "mcts"]
        self._games = {game.name: game for game in sorted(map(load, available_games()), key=_is_plug_in)}
        if first:
            self._games[first.name] = first

    def _boxes_for(self, name: str) -> dict[str, Components | None]:
        fitting = {box.label: box.components for box in self._boxes if box.components.game == name}
        return {**fitting, STANDARD: None}

    def describe(self) -> Json:
        games = [
            {
                "name": name,
                "title": game.spec.title,
                "credit": game.spec.credit,
                "counts": list(game.spec.players),
                "players": game.num_players,
                "options": _describe_options(game),
                "components": list(self._boxes_for(name)),
            }
            for name, game in self._games.items()
        ]
        return {"games": games, "first": self._first and self._first.name, "preferred": self._preferred}

    def game(self, setup: Setup) -> Game:
        if setup.game not in self._games:
            raise unknown("game", setup.game, self._games)
        spec, boxes = self._games[setup.game].spec, self._boxes_for(setup.game)
        if setup.components not in boxes:
            raise unknown("components", setup.components, boxes)
        names = [name for name in Game.option_names(spec) if name not in ("players", "components")]
        for name in setup.options.keys() - set(names):
            raise unknown(f"{spec.name} option", name, names)
        options = {name: parse_value(text.strip()) for name, text in setup.options.items() if text.strip()}
        return Game(spec, setup.players, boxes[setup.components], **options)

    def players_for(self, game: Game) -> list[str]:
        """Who can take a seat in this game."""
        return [PERSON, *(agent for agent in self._agents if _can_play(agent, game))]

    def check_players(self, game: Game, players: Sequence[str]) -> None:
        require(len(players) == game.num_players, f"name {game.num_players} players, one a seat")
        for name in set(players) - {PERSON, *self._agents}:
            raise unknown("player", name, [PERSON, *self._agents])
