"""`bee replay`"""

import itertools
from pathlib import Path
from typing import Annotated, Any

import typer

from bee_app.shared import AsJson, print_json, print_table, progress_bar
from bee_envs.drawing.pixels import write_gif
from bee_envs.engine import BadInputError, Event, require
from bee_envs.engine.registry import find_spec
from bee_envs.engine.replay import Divergence, Replay

DIVERGES = 1  # the exit status; 2 is a file that cannot be used at all


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay file.", show_default=False)],
    gif: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw it, a frame a turn.")] = None,
    seat: Annotated[
        int | None,
        typer.Option(
            help="The seat whose view the events and pictures show.",
            show_default="all events, and seat 0 in the GIF",
        ),
    ] = None,
    as_json: AsJson = False,
    game: Annotated[
        Path | None, typer.Option(metavar="FILE.py", help="The file of a game that is not installed.")
    ] = None,
) -> None:
    """Check a replay against today's rules, and tell what happened. The exit status is 1 if it diverges."""
    replay = Replay.load(file)
    if game:
        name = find_spec(game).name  # loading it lets the replay find it by that name
        require(name == replay.settings["game"], f"{file} is not a replay of {name}")
    try:
        divergence = replay.check()
    except BadInputError as error:
        raise BadInputError(f"{file}: {error}") from None
    if gif:
        require(not divergence, f"{file} {divergence}, so no GIF was written")
        require(gif.suffix.lower() == ".gif", f"--gif needs a name that ends in .gif, not {gif}")
        with progress_bar("Drawing") as report:
            write_gif(gif, _pictures(replay, seat or 0), report)
    events = [] if divergence else _events(replay, seat)
    if as_json:
        print_json(_document(replay, divergence) | {"events": events})
    else:
        _print(replay, divergence, events, seat)
    if divergence:
        raise typer.Exit(DIVERGES)


def _events(replay: Replay, seat: int | None) -> list[list[Event]]:
    """Each move's events."""
    return [state.explain(move.action, seat) for state, move in zip(replay, replay.moves, strict=False)]


def _pictures(replay: Replay, seat: int) -> list[str]:
    """The deal, the start of each later turn, and the end."""
    states = list(replay)
    shown = [after for before, after in itertools.pairwise(states[:-1]) if after.turn != before.turn]
    return [state.render("svg", seat) for state in dict.fromkeys([states[0], *shown, states[-1]])]


def _document(replay: Replay, divergence: Divergence | None) -> dict[str, Any]:
    return {
        **replay.settings,
        "seed": replay.seed,
        "players": replay.players,
        "moves": [move.model_dump(exclude_none=True) for move in replay.moves],
        "scores": replay.scores,
        "returns": replay.returns,
        "ending": replay.ending,
        "divergence": divergence and divergence._asdict(),
    }


def _print_moves(replay: Replay) -> None:
    moves = [
        (number, move.player, _printable(move.action), " ".join(f"{score:g}" for score in move.scores or ()))
        for number, move in enumerate(replay.moves, 1)
    ]
    print_table(["move", "seat", "action", "scores"], moves, left=3)


def _print_events(events: list[list[Event]]) -> None:
    """Each move's number stands beside its first event."""
    for number, told in enumerate(events, 1):
        for index, event in enumerate(told):
            print(f"{'' if index else number:>4}  {_printable(event['text'])}")


def _print(
    replay: Replay, divergence: Divergence | None, events: list[list[Event]], viewer: int | None
) -> None:
    print(f"{replay.game.id}, seed {replay.seed}\n")
    if divergence:
        _print_moves(replay)
    else:
        _print_events(events)
        *_, last = replay
        print(f"\n{last.render('ansi', viewer)}")
    print()
    names = replay.players or ["-"] * len(replay.scores)
    seats = [
        (seat, _printable(name), f"{replay.scores[seat]:g}", f"{replay.returns[seat]:+.3g}")
        for seat, name in enumerate(names)
    ]
    print_table(["seat", "player", "score", "return"], seats, left=2)
    if divergence:
        print(f"\nThe replay {divergence}")
    else:
        print(f"\nThe replay is valid: {len(replay.moves)} moves, ending: {replay.ending or 'not finished'}.")


def _printable(text: str) -> str:
    """Text from a file, with nothing that a terminal would obey."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
