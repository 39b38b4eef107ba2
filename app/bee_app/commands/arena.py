"""`bee arena`"""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bee_app.shared import (
    AsJson,
    ComponentsFile,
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
)
from bee_envs.engine import BadInputError, available_games, require
from bee_envs.engine.agents import parse_agent
from bee_envs.engine.components import fold_key

if TYPE_CHECKING:
    from bee_benchmarks.arena import MethodResult, Rating, Result, SuiteResult

COLUMNS = ("win rate", "95% interval", "Elo", "95% interval", "mean score", "ms a move")

Names = Annotated[
    list[str],
    typer.Argument(
        metavar="GAME AGENT...",
        help="A game, then agents: greedy, mcts:simulations=400, a run's folder, my_agent.py:MyAgent.",
        show_default=False,
    ),
]
Games = Annotated[
    int | None,
    typer.Option(
        help="The total (200 unless given), rounded up to whole rotations of seats.", show_default=False
    ),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep the results here. The same command carries on.")
]
Replays = Annotated[
    bool, typer.Option("--replays", help="Keep a replay of every game, not just the first ten.")
]
MoveTimeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="A user's agent that takes longer over a move forfeits.")
]
UntilDecided = Annotated[
    bool, typer.Option("--until-decided", help="Stop a match of two once a sequential test has a verdict.")
]
Suite = Annotated[
    bool,
    typer.Option(
        "--suite",
        help="Rate an agent, or several runs of a method, on fixed ladders. GAME is optional.",
    ),
]
SuiteVersion = Annotated[
    int | None,
    typer.Option(metavar="N", help="Play this version of the suite, not the newest.", show_default=False),
]


def _rate(rate: float, low: float, high: float) -> list[str]:
    return [f"{rate:.1%}", f"{low:.1%} to {high:.1%}"]


def _cells(result: "Result", number: int) -> list[str]:
    agent = result.agents[number]
    rate, interval = _rate(agent.win_rate, agent.ci_low, agent.ci_high)
    return [
        rate,
        "one game" if agent.repeats and agent.distinct_games == 1 else interval,
        f"{agent.rating:+.0f}",
        "anchor" if number == result.anchor else f"{agent.rating_low:+.0f} to {agent.rating_high:+.0f}",
        f"{agent.mean_score:.1f}",
        "" if agent.ms_per_move is None else f"{agent.ms_per_move:.3f}",
    ]


def _print_pairwise(result: "Result") -> None:
    print("\nHow often the row finished ahead of the column:")
    rows = [
        [f"{number} {agent.name}", *("" if share is None else f"{share:.1%}" for share in shares)]
        for number, (agent, shares) in enumerate(zip(result.agents, result.pairwise, strict=True), 1)
    ]
    print_table(["", *(str(number + 1) for number in range(len(rows)))], rows)


def _print_mistakes(result: "Result") -> None:
    for agent in result.agents:
        if agent.replies:
            share = f"{agent.bad_replies:,} of {agent.replies:,} ({agent.bad_replies / agent.replies:.1%})"
            asked = agent.replies - agent.bad_replies + agent.random_moves
            print(
                f"Bad replies by {agent.name} in {result.game}: {share}. "
                f"Moves played at random for it: {agent.random_moves:,} of {asked:,}."
            )
        if agent.forfeits:
            count = f"{agent.forfeits:,} of the {result.game} games"
            print(f"{agent.name} forfeited {count}. The first: {agent.first_forfeit}")


def _print_verdict(result: "Result") -> None:
    from bee_benchmarks.stats.sequential import ERROR_RATE, MARGIN

    first, second = (agent.name for agent in result.agents)
    verdicts = {
        "first": f"the first agent, {first}, is stronger",
        "second": f"the second agent, {second}, is stronger",
        "even": f"they are even, to within {0.5 - MARGIN:.0%} to {0.5 + MARGIN:.0%}",
        "undecided": "undecided; allow more --games",
    }
    if all(agent.repeats for agent in result.agents):
        verdicts["undecided"] = "undecided, since the games repeat"
    print(f"Sequential test, with error rates of at most {ERROR_RATE:.0%}: {verdicts[str(result.verdict)]}.")


def _print_result(result: "Result") -> None:
    print(result.headline())
    print_table(
        ["agent", *COLUMNS],
        ([agent.name, *_cells(result, number)] for number, agent in enumerate(result.agents)),
    )
    if len(result.agents) > 2:
        _print_pairwise(result)
    _print_mistakes(result)
    if result.verdict:
        _print_verdict(result)


def _print_ratings(ratings: list["Rating"], version: int) -> None:
    if ratings:
        print()
        rows = (
            [each.game, f"{each.rating:.0f}", f"{each.ci_low:.0f} to {each.ci_high:.0f}"] for each in ratings
        )
        print_table(["game", f"rating in suite {version}", "95% interval"], rows)


def _print_score(subject: str, result: "SuiteResult | MethodResult") -> None:
    _print_ratings(result.ratings, result.suite)
    score, interval = _rate(result.score, result.ci_low, result.ci_high)
    scope = "suite" if result.is_full else "part of suite"
    print(f"{subject} scores {score} ({interval}) on {scope} {result.suite}")


def _print_suite(result: "SuiteResult") -> None:
    rows = ([match.game, match.agents[1].name, *_cells(match, 0)] for match in result.matches)
    print_table(["game", "opponent", *COLUMNS], rows, left=2)
    for match in result.matches:
        _print_mistakes(match)
    _print_score(result.agent, result)


def _print_method(result: "MethodResult") -> None:
    for run in result.runs:
        _print_suite(run)
        print()
    print("The intervals below are over the runs.")
    _print_score(f"The mean of {len(result.runs)} runs", result)


def _print_work(matches: list["Result"], as_json: bool) -> None:
    reused = sum(match.games_reused for match in matches)
    played = sum(match.games for match in matches) - reused
    print(
        f"Games played now: {played:,}. Reused from the results folder: {reused:,}.",
        file=sys.stderr if as_json else sys.stdout,
    )


def _is_agent(name: str) -> bool:
    """An installed game's name is a game, even beside a run's folder of that name."""
    if re.sub(r"_v\d+$", "", fold_key(name)) in available_games():
        return False
    try:
        parse_agent(name)
    except BadInputError:
        return False
    return True


def _run_suite(names: list[str], games: int | None, options: dict[str, Any], as_json: bool) -> None:
    from bee_benchmarks.arena import run_suite, run_suite_over_seeds

    game, agents = (names[0], names[1:]) if names[1:] and not _is_agent(names[0]) else (None, names)
    if agents[1:]:
        with progress_bar("Playing") as progress:
            method = run_suite_over_seeds(agents, game, games, progress=progress, **options)
        print_json(method.to_dict()) if as_json else _print_method(method)
        runs = method.runs
    else:
        with progress_bar("Playing") as progress:
            runs = [run_suite(agents[0], game, games, progress=progress, **options)]
        print_json(runs[0].to_dict()) if as_json else _print_suite(runs[0])
    _print_work([match for run in runs for match in (*run.probes, *run.matches)], as_json)


def _count_players(names: list[str], players: int | None, settings: list[str] | None) -> int | None:
    """One for each agent, unless `--players` or `--set players` says otherwise."""
    from bee_benchmarks.arena.run import default_players

    require(names[1:], "name a game and then at least one agent, as in: bee arena GAME greedy random")
    is_set = any(fold_key(setting.partition("=")[0]) == "players" for setting in settings or ())
    return players if is_set or players is not None else default_players(names[0], len(names) - 1)


def command(
    names: Names,
    players: Players = None,
    games: Games = None,
    seed: Seed = 0,
    workers: Workers = None,
    ray: Ray = None,
    out: Out = None,
    replays: Replays = False,
    move_timeout: MoveTimeout = 60,
    until_decided: UntilDecided = False,
    opening_turns: OpeningTurns = 0,
    suite: Suite = False,
    suite_version: SuiteVersion = None,
    settings: Settings = None,
    components: ComponentsFile = None,
    as_json: AsJson = False,
) -> None:
    """Play agents against each other, every deal from every seat."""
    from bee_benchmarks.arena import run_arena

    options: dict[str, Any] = {"workers": workers, "ray": ray, "out": out}
    options |= {"replays": replays, "move_timeout": move_timeout}
    if suite or suite_version is not None:
        require(
            players is None and not (seed or settings or components or until_decided or opening_turns),
            "the suite is fixed, so it takes no --players, --seed, --set, --components, --until-decided "
            "or --opening-turns",
        )
        _run_suite(names, games, options | {"version": suite_version}, as_json)
        return
    game = load_game(names[0], _count_players(names, players, settings), settings, components)
    options |= {"until_decided": until_decided, "opening_turns": opening_turns}
    with progress_bar("Playing") as progress:
        result = run_arena(game, names[1:], games, seed, progress=progress, **options)
    print_json(result.to_dict()) if as_json else _print_result(result)
    _print_work([result], as_json)
