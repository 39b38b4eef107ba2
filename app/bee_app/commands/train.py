"""`bee train`"""

import inspect
import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from bee_app.shared import (
    AsJson,
    ComponentsFile,
    GameName,
    Players,
    Ray,
    Settings,
    Workers,
    load_game,
    print_json,
    progress_bar,
    split_settings,
)
from bee_envs.engine import BadInputError
from bee_envs.engine.agents import RUN_FILE

Out = Annotated[Path, typer.Option(metavar="DIR", help="The run's folder: a new or an empty one.")]
Algo = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="zero learns from nothing, and is the best; ppo (the default); or value."
    ),
]
Minutes = Annotated[float | None, typer.Option(metavar="M", help="Train this long; 10 unless given.")]
Steps = Annotated[int | None, typer.Option(metavar="N", help="Train on this many decisions instead.")]
RunSeed = Annotated[
    int | None, typer.Option(metavar="S", help="0 unless given. With --steps, it gives the same player.")
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Finish the run in DIR, or train it for --minutes or --steps more.")
]
Opponent = Annotated[str | None, typer.Option(metavar="AGENT", help="For zero and ppo: a fixed opponent.")]
StartFrom = Annotated[
    str | None,
    typer.Option(
        metavar="RUN", help="For zero: begin with this run's network, or with champion's shipped one."
    ),
]
Tuning = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="NAME=VALUE", help="A setting of the algorithm. May be repeated."),
]
Device = Annotated[str, typer.Option(metavar="D", help="A torch device, such as cuda.")]


def _spell(context: typer.Context) -> str:
    """The command as it could be typed again. `sys.argv` is another program's when that calls `main`."""
    words = ["bee", "train", context.params["name"]]
    for option in context.command.params:
        value = context.params[str(option.name)]
        if option.opts[0].startswith("--") and value != option.default:
            for item in value if isinstance(value, list | tuple) else [value]:
                words += [option.opts[0]] if item is True else [option.opts[0], str(item)]
    return shlex.join(words)


def _algorithm_settings(tuning: list[str] | None) -> dict[str, Any]:
    from bee_training import train

    settings = split_settings(tuning, "--with")
    for name in settings.keys() & inspect.signature(train).parameters.keys():
        raise BadInputError(f"{name} is no setting of an algorithm, so --with cannot give it")
    return settings


def command(
    context: typer.Context,
    name: GameName,
    out: Out,
    algo: Algo = None,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: RunSeed = None,
    resume: Resume = False,
    opponent: Opponent = None,
    tuning: Tuning = None,
    device: Device = "cpu",
    workers: Workers = None,
    ray: Ray = None,
    players: Players = None,
    settings: Settings = None,
    components: ComponentsFile = None,
    as_json: AsJson = False,
    start_from: StartFrom = None,
) -> None:
    """Train a player. The run's folder then works as an agent anywhere."""
    from bee_training import train
    from bee_training.curve import describe_gain

    is_bare = players is None and not settings and components is None
    game = name if is_bare else load_game(name, players, settings, components)
    given: dict[str, Any] = {"seed": seed, "opponent": opponent, "start_from": start_from}
    if not (is_bare or resume):
        given["mix_players"] = players is None and "players" not in split_settings(settings, "--set")
    given |= _algorithm_settings(tuning)
    try:
        with progress_bar("Training") as progress:
            run = train(
                *(game, out),
                algo=algo,
                minutes=minutes,
                steps=steps,
                resume=resume,
                device=device,
                workers=workers,
                ray=ray,
                progress=progress,
                command=_spell(context),
                **{key: value for key, value in given.items() if value is not None},
            )
    except KeyboardInterrupt:
        if (out.expanduser() / RUN_FILE).exists():
            print(
                f"Stopped. Carry on with: bee train {shlex.join([name, '--out', str(out)])} --resume",
                file=sys.stderr,
            )
        raise
    if as_json:
        print_json({"out": str(out), **run.model_dump()})
    else:
        done = run.progress
        print(f"{out} has trained on {done.steps:,} steps of {done.games:,} games, in {done.seconds:.0f} s.")
        if len(run.curve) > 1:
            print(describe_gain(run.curve))
