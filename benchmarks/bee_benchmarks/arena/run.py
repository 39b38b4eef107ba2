"""`run_arena`: plays a tournament to its end."""

import contextlib
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence

import bee_envs
from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.arena.plan import MAX_GAMES, Plan
from bee_benchmarks.arena.referee import BATCH_SIZE, Played, Referee
from bee_benchmarks.arena.repeats import REPEATS_ADVICE, RepeatedGamesWarning, describe_repeats
from bee_benchmarks.arena.results.folder import FolderName, game_as_stored, read_manifest
from bee_benchmarks.arena.results.result import Result, summarise
from bee_benchmarks.arena.results.store import open_store
from bee_benchmarks.arena.results.tally import Tally
from bee_benchmarks.workers import check_workers, spread
from bee_envs.engine import Game, Purpose, require
from bee_envs.engine.agents import AgentLike
from bee_envs.engine.registry import find_spec
from bee_envs.engine.toolkit.seeds import check_seed

Progress = Callable[[int, int], None]

DEFAULT_GAMES = 200
#: Enough for the sequential test to reach a verdict nearly always.
DEFAULT_GAMES_UNTIL_DECIDED = 20_000
#: Replays that a results folder gets without being asked.
FIRST_REPLAYS = 10
#: A task should be long enough to hide its overhead, and short enough for progress, Ctrl-C and a kill.
TASK_SECONDS = 0.5
MAX_TASK_ROTATIONS = 4 * BATCH_SIZE


def play(
    referee: Referee, first: int = 0, workers: int | None = 1, ray: str | None = None
) -> Generator[Played, None, None]:
    """The games from `first` on, in order, in stretches whose length follows the speed of play."""
    plan, rotations = referee.plan, 1

    def stretches() -> Iterator[range]:
        start = first
        while start < plan.games:
            games = range(start, min(start + rotations * plan.rotation_games, plan.games))
            yield games
            start = games.stop

    with contextlib.closing(spread(referee, stretches(), workers, ray)) as results:
        for played in results:
            growth = min(TASK_SECONDS / max(played.seconds, 1e-6), 16)
            rotations = min(max(int(growth * len(played.rows) / plan.rotation_games), 1), MAX_TASK_ROTATIONS)
            yield played


def _warn_of_repeats(tally: Tally) -> None:
    plan = tally.plan
    varieties = {entrant.name: tally.counter.variety(number) for number, entrant in enumerate(plan.entrants)}
    said = [
        describe_repeats(name, found) for name, found in varieties.items() if found and found.is_repeating
    ]
    if said:
        advice = "" if plan.purpose is Purpose.SUITE else f". {REPEATS_ADVICE}"
        message = f"in {plan.game.name}, {', and '.join(said)}, so the intervals are widened{advice}"
        warnings.warn(message, RepeatedGamesWarning, stacklevel=4)


def run_plan(
    plan: Plan, workers: int | None, ray: str | None, out: FolderName | None, progress: Progress | None = None
) -> Result:
    """Play whatever `out` does not already hold."""
    check_workers(workers, ray)
    tally, report = Tally(plan), progress or (lambda done, total: None)
    with contextlib.ExitStack() as stack:
        referee = stack.enter_context(contextlib.closing(Referee(plan)))
        referee.seat_players()  # before a folder is made, so that a mistake leaves nothing behind
        store = None if out is None else stack.enter_context(open_store(out, plan))
        if store:
            tally.clock += store.read_clock()
            for played in store.read_rows():
                tally.add(played)
        reused = tally.games
        report(tally.games, plan.games)
        stretches = stack.enter_context(contextlib.closing(play(referee, tally.games, workers, ray)))
        while not tally.is_complete:
            played = tally.add(next(stretches))
            if store:
                store.add(played, tally.clock)
            report(tally.games, plan.games)
        result = summarise(tally, reused)
        if store:
            store.finish(result)
    _warn_of_repeats(tally)
    return result


def default_players(game: str, agents: int) -> int:
    """One seat for each agent, or the nearest number that the game allows."""
    allowed = find_spec(game).players
    return min(max(agents, allowed[0]), allowed[-1])


def count_replays(out: FolderName | None, replays: bool) -> int:
    require(out is not None or not replays, "replays need a folder to go in: give --out")
    return 0 if out is None else MAX_GAMES if replays else FIRST_REPLAYS


def _enter_all(agents: Sequence[AgentLike] | Mapping[str, AgentLike]) -> list[Entrant]:
    if isinstance(agents, Mapping):
        return [enter(agent, str(name)) for name, agent in agents.items()]
    require(isinstance(agents, list | tuple), "give the agents as a list, or as a dict by name")
    return [enter(agent) for agent in agents]


def run_arena(
    game: str | Game,
    agents: Sequence[AgentLike] | Mapping[str, AgentLike],
    games: int | None = None,
    seed: int = 0,
    *,
    workers: int | None = 1,
    ray: str | None = None,
    out: FolderName | None = None,
    replays: bool = False,
    move_timeout: float | None = None,
    until_decided: bool = False,
    progress: Progress | None = None,
    opening_turns: int = 0,
) -> Result:
    """Play every deal from every seat. A game given by name gets one seat for each agent, if it can.

    Args:
        game: a game's name, or a `Game` with its options and components.
        agents: names or objects. A dict gives them other names.
        games: the total, 200 unless given. It is rounded up to whole deals.
        seed: the same seed gives the same deals, and the same choices by agents that are given by name.
        workers: the processes to play in. None uses every core.
        ray: the address of a Ray cluster to play on.
        out: a folder for the results. The same call carries on in it.
        replays: keep a replay of every game in that folder, and not only of the first ten.
        move_timeout: the seconds after which a user's agent forfeits its game.
        until_decided: stop a match of two once a sequential test has a verdict.
        progress: called as `progress(done, total)` when games finish.
        opening_turns: begin each deal with this many random turns, so that games do not repeat.

    Raises:
        BadInputError: if an argument cannot be used, or `out` holds another command's results.
    """
    entrants, recorded = _enter_all(agents), count_replays(out, replays)
    if not isinstance(game, Game):
        game = bee_envs.load(game, players=default_players(game, len(entrants)))
    if games is None:
        games = DEFAULT_GAMES_UNTIL_DECIDED if until_decided else DEFAULT_GAMES
    game = game_as_stored(game, read_manifest(out))
    plan = Plan(
        game,
        entrants,
        games,
        check_seed(seed),
        move_timeout,
        recorded,
        until_decided,
        opening_turns=opening_turns,
    )
    return run_plan(plan, workers, ray, out, progress)
