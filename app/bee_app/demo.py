"""`python -m bee_app.demo GAME`: learn a game from nothing, play against `greedy`, and draw a game."""

import itertools
import sys
from pathlib import Path
from typing import Annotated

import typer

import bee_agents
import bee_envs
from bee_app.cli import main
from bee_app.commands.train import Steps
from bee_app.shared import GameName
from bee_envs.engine import fair_view
from bee_envs.support.files import write_text

MINUTES = 2
MATCH_GAMES = 400
#: The network and the turn search alone, so that the match shows what was learnt.
NO_SIMULATIONS = "simulations=0"


def _bee(*arguments: object) -> None:
    words = [str(argument) for argument in arguments]
    print("\n$ bee", *words, flush=True)
    if status := main(words):
        sys.exit(status)


def _draw_game(name: str, folder: Path) -> Path:
    state = bee_envs.load(name, players=2).new_state(seed=0)
    agents = [bee_agents.make(f"{folder}:{NO_SIMULATIONS}", seed=0), bee_agents.make("greedy", seed=0)]
    while not state.is_over:
        state.apply(agents[state.player].act(fair_view(state, state.turn)))
    write_text(folder / "game.svg", state.render("svg"))
    return folder / "game.svg"


def demo(
    name: GameName,
    steps: Steps = None,
    games: Annotated[int, typer.Option(min=1, help="The games of the last match.")] = MATCH_GAMES,
) -> None:
    """Train a two-player agent from nothing for two minutes, under runs/, and show what it has learnt."""
    folder = next(path for n in itertools.count(1) if not (path := Path("runs", f"demo-{n}")).exists())
    budget = ("--minutes", MINUTES) if steps is None else ("--steps", steps)
    _bee("train", name, "--algo", "zero", "--players", 2, *budget, "--out", folder)
    _bee("arena", name, f"{folder}:{NO_SIMULATIONS}", "greedy", "--games", games)
    print(f"\nA finished game of the new player (player 0) against greedy: {_draw_game(name, folder)}")


if __name__ == "__main__":
    typer.run(demo)
