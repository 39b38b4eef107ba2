"""`bee balance`"""

import contextlib
import functools
import inspect
import shlex
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bee_app.shared import (
    AsJson,
    ComponentsFile,
    GameName,
    OpeningTurns,
    Players,
    Ray,
    Seed,
    Settings,
    Workers,
    load_game,
    print_json,
    print_table,
    progress_bar,
    split_settings,
)
from bee_envs.engine import require
from bee_envs.support.folders import new_numbered_folder

if TYPE_CHECKING:
    from bee_benchmarks.balance.lab import Running

command = typer.Typer(help="Ask whether a game is fair, what matters in it, and what a number should be.")

HEADINGS = {"findings": "Findings", "observations": "Measured", "open_questions": "Still open"}
WIDTH = 100
#: A longer list of pieces that have no effects is left to the page.
MOST_ROWS = 20
RUNS = Path("runs", "balance")

Document = dict[str, Any]

Agent = Annotated[
    str | None,
    typer.Option(
        help="Who plays every seat; the shipped network, or else greedy, unless given.", show_default=False
    ),
]
Games = Annotated[
    int | None,
    typer.Option(help="Games in each main experiment; sized for the game unless given.", show_default=False),
]
Effort = Annotated[float, typer.Option(help="Multiply every default number of games by this.")]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Keep the results here, not under runs/balance. The same command carries on."
    ),
]
Learn = Annotated[
    bool, typer.Option("--learn", help="First train players for each rule set, and let them play.")
]
LearnSteps = Annotated[
    int | None,
    typer.Option(help="Each player's training; a million steps unless given.", show_default=False),
]
Metrics = Annotated[
    list[str] | None,
    typer.Option(
        "--metric", help="Test only this metric, such as seat.0 or FILE.py:FUNCTION. May be repeated."
    ),
]


class Session:
    """The arguments that all the commands share."""

    def __init__(
        self,
        kind: str,
        game_name: GameName,
        agent: Agent = None,
        games: Games = None,
        effort: Effort = 1,
        players: Players = None,
        settings: Settings = None,
        components: ComponentsFile = None,
        seed: Seed = 0,
        opening_turns: OpeningTurns = 0,
        workers: Workers = None,
        ray: Ray = None,
        out: Out = None,
        as_json: AsJson = False,
        learn: Learn = False,
        learn_steps: LearnSteps = None,
    ) -> None:
        from bee_benchmarks.arena.results.folder import game_as_stored, read_manifest

        self.load = functools.partial(load_game, players=players, settings=settings, components=components)
        self.game = game_as_stored(self.load(game_name), read_manifest(out))
        self.as_json, self.folder = as_json, out
        writes_anyway = kind == "tune" or learn or not (as_json or kind == "power")
        self._stem = f"{self.game.name}-{kind}" if out is None and writes_anyway else None
        self._given: Running = {"agent": agent, "games": games, "effort": effort, "seed": seed}
        self._given |= {"workers": workers, "ray": ray, "opening_turns": opening_turns}
        self._given["learn_steps"] = learn_steps
        if learn:
            from bee_training import train

            self._given["learn"] = train

    @contextlib.contextmanager
    def _own_folder(self) -> Iterator[None]:
        """Make a new folder, if one is wanted and none was given. A refusal leaves no empty one behind."""
        if self._stem is None:
            yield
            return
        made = [folder for folder in (RUNS, RUNS.parent) if not folder.exists()]
        self.folder = new_numbered_folder(RUNS, self._stem)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # it is not empty
                for folder in (self.folder, *made):
                    folder.rmdir()

    @contextlib.contextmanager
    def running(self) -> Iterator["Running"]:
        try:
            with self._own_folder(), progress_bar("Playing") as progress:
                yield self._given | {"out": self.folder, "progress": progress}
        except KeyboardInterrupt:
            if self.folder:
                print(
                    f"To carry on, run it again with --out {shlex.quote(str(self.folder))}", file=sys.stderr
                )
            raise

    def show(self, document: Document, print_more: Callable[[Document], None] | None = None) -> None:
        if self.as_json:
            print_json(document | {"folder": self.folder and str(self.folder)})
            return
        print(f"{document['title']}: {document['total_games']:,} games in all. Brackets hold 95% intervals.")
        _print_statements(document)
        if print_more:
            print_more(document)
        if self.folder:
            print(
                f"\nThe page is {self.folder / 'report.html'}, with results.json and results.csv beside it."
            )


def _subcommand(function: Callable[..., None]) -> None:
    """Register a command that takes a `Session`'s arguments as well as its own."""
    (_, game, *shared), (_, *own) = (inspect.signature(f).parameters.values() for f in (Session, function))

    @functools.wraps(function)
    def run(**given: Any) -> None:
        ours = {parameter.name: given.pop(parameter.name) for parameter in own}
        function(Session(function.__name__, **given), **ours)

    parameters = [game, *own, *shared]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    # A range of values may begin with a minus sign.
    command.command(context_settings={"ignore_unknown_options": "values" in run.__annotations__})(run)


def _print_statements(document: Document) -> None:
    for key, heading in HEADINGS.items():
        if document[key]:
            print(f"\n{heading}")
        for said in document[key]:
            text = f"{said['headline']}. {said['detail']}"
            print(
                textwrap.fill(
                    text, WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
                )
            )


def _print_mechanics(document: Document) -> None:
    from bee_benchmarks.balance.analyses.mechanics import test_of
    from bee_benchmarks.balance.wording import say

    rows = [
        [
            result["name"],
            result["games"],
            say(result["wins"], True),
            say(result["forced"]),
            test_of(result)["verdict"],
        ]
        for result in document["mechanics"]["barred"]
    ]
    if rows:
        print()
        print_table(
            [f"{document['mechanics']['agent']} barred from", "games", "win rate", "forced uses", ""], rows
        )


def _print_pieces(document: Document) -> None:
    from bee_benchmarks.balance.wording import say

    for piece_set in document["piece_sets"]:
        if not piece_set["is_forced"] and len(piece_set["pieces"]) > MOST_ROWS:
            continue
        rows = [
            [
                piece["name"],
                say(piece["take_rate"], True) if piece["take_rate"] else "",
                say(piece["yield"]) if piece["yield"] else "",
                say(piece["effect"], signed=True) if piece["effect"] else "",
                "fresh deals" if "first_look" in (piece["effect"] or ()) else "",
            ]
            for piece in piece_set["pieces"]
        ]
        print()
        print_table([piece_set["name"], "taken when offered", "yield", "effect in points", ""], rows)


def _print_changes(document: Document) -> None:
    from bee_benchmarks.balance.wording import say

    rows = [
        [
            row["name"],
            *(say(row[key], row["is_share"], key == "change") for key in ("before", "after", "change")),
        ]
        for row in document["metrics"]
    ]
    print()
    print_table(["metric", "before", "after", "change"], rows)


def _print_traces(document: Document) -> None:
    from bee_benchmarks.balance.wording import say, typed

    traces = document["metrics"][:3]
    columns = ([say(place, trace["is_share"]) for place in trace["points"]] for trace in traces)
    print()
    rows = zip(map(typed, document["values"]), *columns, strict=True)
    print_table([document["key"], *(trace["name"] for trace in traces)], rows)


def _print_tuned(session: Session, document: Document) -> None:
    from bee_benchmarks.balance.wording import typed

    assert session.folder is not None
    flags = ["--components", str(session.folder / "components.toml")]
    for name, value in document["options"].items():
        flags += ["--set", f"{name}={typed(value)}"]
    print("\nBest values: " + ", ".join(f"{name}={typed(value)}" for name, value in document["best"].items()))
    print(f"To play with them, give: {shlex.join(flags)}")


@_subcommand
def report(
    session: Session,
    deep: Annotated[bool, typer.Option("--deep", help="Add the stronger agents and skill depth.")] = False,
    bar: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND", help="Bar only this kind of action, or several joined by +. May be repeated."
        ),
    ] = None,
    metrics: Annotated[
        list[str] | None,
        typer.Option("--metric", help="Also measure this, such as FILE.py:FUNCTION. May be repeated."),
    ] = None,
) -> None:
    """Seats, mechanics, openings, set-up draws, luck and the course of a game, on one page."""
    from bee_benchmarks.balance import run_report

    with session.running() as running:
        document = run_report(session.game, deep=deep, bar=bar or (), metrics=metrics or (), **running)
    session.show(document, _print_mechanics)


@_subcommand
def pieces(session: Session) -> None:
    """Which card, tile, shape or crop is too strong or too weak."""
    from bee_benchmarks.balance import run_pieces

    with session.running() as running:
        document = run_pieces(session.game, **running)
    session.show(document, _print_pieces)


@_subcommand
def compare(
    session: Session,
    other_name: Annotated[
        str | None,
        typer.Argument(metavar="[OTHER]", help="The second rule set's game, such as a variant's FILE.py."),
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="OPTION=VALUE", help="What the second rule set changes. May be repeated."
        ),
    ] = None,
    changed_file: Annotated[
        Path | None,
        typer.Option("--with-components", metavar="FILE", help="The second rule set's component file."),
    ] = None,
    metrics: Metrics = None,
) -> None:
    """Two rule sets on the same deals."""
    from bee_benchmarks.balance import run_compare
    from bee_benchmarks.balance.knobs import find_knob, turn

    other = (session.load(other_name) if other_name else session.game).replace(components=changed_file)
    values = {find_knob(other, key): value for key, value in split_settings(changes, "--with").items()}
    with session.running() as running:
        document = run_compare(session.game, turn(other, values), metrics=metrics or (), **running)
    session.show(document, _print_changes)


@_subcommand
def sweep(
    session: Session,
    key: Annotated[str, typer.Argument(help="An option or a component, or one entry such as head_start.1.")],
    values: Annotated[str, typer.Argument(help="LOW..HIGH, LOW..HIGH:STEP or A,B,C.")],
    metrics: Metrics = None,
) -> None:
    """One value over a range, with a plot."""
    from bee_benchmarks.balance import run_sweep

    with session.running() as running:
        document = run_sweep(session.game, key, values, metrics=metrics or (), **running)
    session.show(document, _print_traces)


@_subcommand
def tune(
    session: Session,
    vary: Annotated[list[str], typer.Option(metavar="KEY=VALUES", help="As in hives=0..5. May be repeated.")],
    target: Annotated[list[str], typer.Option(help="fair, turns=30 or share.hives<=20%. May be repeated.")],
    trials: Annotated[int, typer.Option(help="The most sets of values to try.")] = 24,
) -> None:
    """Search for values that meet a target, confirm them on fresh deals, and write a component file."""
    from bee_benchmarks.balance import run_tune

    space = {key: values for key, _, values in (text.partition("=") for text in vary)}
    require(all(space.values()) and len(space) == len(vary), "give each value once, as in: --vary hives=0..5")
    with session.running() as running:
        document = run_tune(session.game, space, target, trials=trials, **running)
    session.show(document, functools.partial(_print_tuned, session))


@_subcommand
def power(
    session: Session,
    difference: Annotated[
        float, typer.Option(help="The least that matters: 0.02 is 52% against 50%.")
    ] = 0.02,
    metric: Annotated[str, typer.Option(help="What is measured.")] = "seat.0",
    probability: Annotated[
        float, typer.Option("--power", help="The chance of finding such a difference.")
    ] = 0.8,
    comparisons: Annotated[int, typer.Option(help="How many tests it will be corrected among.")] = 1,
) -> None:
    """How many games a question needs."""
    from bee_benchmarks.balance import run_power

    with session.running() as running:
        document = run_power(
            session.game, difference, metric=metric, power=probability, comparisons=comparisons, **running
        )
    session.show(document)
