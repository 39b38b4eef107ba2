"""`Menu`: all that the page may choose from. The page picks by name, and never names a path or code."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from bee_app.table.options import describe_options, open_choices
from bee_app.table.players import PERSON, try_agent
from bee_app.table.views import Json
from bee_envs.engine import Components, Game, available_agents, available_games, load, require, unknown
from bee_envs.engine.components import parse_value

STANDARD = "standard"


class Box(NamedTuple):
    """Components from the command line, under the name that the page shows."""

    label: str
    components: Components
    #: Gives them as their file has them now.
    read_again: Callable[[], Components] | None = None


class Form(BaseModel):
    """Base of what the page sends."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Setup(Form):
    """The page's form. Options are text, as `--set` takes them; an empty one keeps its default."""

    game: str
    players: int
    options: dict[str, str] = {}
    components: str = STANDARD


def _is_plug_in(game: Game) -> bool:
    return not game.spec.state.__module__.startswith("bee_envs.")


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

    def _boxes_for(self, name: str) -> dict[str, Box | None]:
        owner = self._games[name].components.game
        fitting = {box.label: box for box in self._boxes if box.components.game == owner}
        return {**fitting, STANDARD: None}

    def describe(self) -> Json:
        games = [
            {
                "name": name,
                "title": game.spec.title,
                "summary": game.spec.summary,
                "credit": game.spec.credit,
                "counts": list(game.spec.players),
                "players": game.num_players,
                "options": describe_options(game),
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
        box = boxes[setup.components]
        components = box and (box.read_again() if box.read_again else box.components)
        return Game(spec, setup.players, components, **options)

    def choices_for(self, setup: Setup) -> dict[str, list[bool | str]]:
        """The values that each option may take with this player count and these components."""
        return open_choices(self.game(setup.model_copy(update={"options": {}})))

    def agents_for(self, game: Game) -> list[Json]:
        """The agents that can play this game, each with a line on it, and with what it warns of."""
        tried = {name: try_agent(name, game) for name in self._agents}
        return [
            {"name": name, "description": seated.description, "cautions": seated.cautions}
            for name, seated in tried.items()
            if seated
        ]

    def players_for(self, game: Game) -> list[str]:
        """Who can take a seat in this game."""
        return [PERSON, *(agent["name"] for agent in self.agents_for(game))]

    def check_players(self, game: Game, players: Sequence[str]) -> None:
        require(len(players) == game.num_players, f"name {game.num_players} players, one a seat")
        for name in set(players) - {PERSON, *self._agents}:
            raise unknown("player", name, [PERSON, *self._agents])
