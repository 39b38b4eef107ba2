"""`bee games`"""

from typing import Any

import bee_envs
from bee_app.shared import AsJson, print_json, print_table


def _describe(game: bee_envs.Game) -> dict[str, Any]:
    return {
        "name": game.name,
        "version": game.version,
        "title": game.spec.title,
        "credit": game.spec.credit,
        "players": list(game.spec.players),
        "actions": game.num_actions,
        "observation_size": game.observation_size,
        "options": game.config.options.model_dump(),
    }


def command(as_json: AsJson = False) -> None:
    """List the installed games."""
    games = [_describe(bee_envs.load(name)) for name in bee_envs.available_games()]
    if as_json:
        print_json({"games": games})
        return
    rows = [
        (
            game["name"],
            "–".join(map(str, sorted({game["players"][0], game["players"][-1]}))),
            ", ".join(game["options"]),
            game["actions"],
            game["observation_size"],
        )
        for game in games
    ]
    print_table(("game", "players", "options", "actions", "observation"), rows, left=3)
