"""`train`: checks what is asked, sets up a new run or takes up a stored one, and starts the loop."""

import contextlib
import numbers
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from bee_benchmarks.workers import check_workers
from bee_envs.engine import BadInputError, Game, Purpose, derive_seed, load, load_settings, require, unknown
from bee_envs.support.checks import check_integer, plain, validate
from bee_envs.support.errors import brief, import_extra
from bee_training import runs
from bee_training.learner import Learner, Resources, player_counts
from bee_training.loop import Loop, Report
from bee_training.runs import Goal, Progress, Run


class Algorithm(NamedTuple):
    module: str
    learner: str
    uses_torch: bool


#: The first is the default.
ALGORITHMS = {
    "ppo": Algorithm("bee_training.ppo.learner", "PpoLearner", uses_torch=True),
    "value": Algorithm("bee_training.value.learner", "ValueLearner", uses_torch=True),
    "zero": Algorithm("bee_training.zero.learner", "ZeroLearner", uses_torch=False),
}
#: Any of these settings, given or stored, makes `ppo` the first release's learner.
RELEASED_PPO_SETTINGS = {"searcher", "search_share", "warm_start", "shaping", "lookahead", "width", "depth"}
RELEASED_PPO = Algorithm("bee_training.released_ppo.learner", "ReleasedLearner", uses_torch=True)
DEFAULT_MINUTES = 10
#: The most that a kill loses. A checkpoint is a few megabytes, so it takes a tiny share of this.
CHECKPOINT_SECONDS = 15.0


def train(
    game: str | Game,
    out: str | os.PathLike[str],
    *,
    algo: str | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    resume: bool = False,
    device: str = "cpu",
    workers: int | None = None,
    ray: str | None = None,
    progress: Report | None = None,
    command: str | None = None,
    **settings: Any,
) -> Run:
    """Train a player into the folder `out`, which then works as an agent. Returns what its `run.json` holds.

    `settings` are the algorithm's, such as `seed`, `opponent` and `start_from`. With `resume`, whatever is
    left out is the run's own, and `minutes` or `steps` is how much more to train. `progress(done, total)`
    follows updates.
    A game given by name is trained at every player count; a `Game` at its own, unless `mix_players` is set.
    """
    folder = Path(out).expanduser()
    _check_budget(minutes, steps)
    check_workers(workers, ray)
    given = plain({key: os.fspath(v) if isinstance(v, os.PathLike) else v for key, v in settings.items()})
    if resume:
        earlier = runs.read_run(folder)
        game, algo = _game_to_resume(folder, earlier, game), algo or earlier.algo
        defaults = earlier.settings
    else:
        runs.check_unused(folder)
        defaults = {"mix_players": isinstance(game, str)}
        earlier, game, algo = None, load(game), algo or next(iter(ALGORITHMS))
    require(algo == "zero" or "start_from" not in given, "start_from (--start-from) needs --algo zero")
    learner_type = _find_learner(algo, defaults | given)
    defaults = learner_type.settings_type.defaults_for(game) | defaults
    chosen = validate(learner_type.settings_type, defaults | given, f"{algo} settings")
    if earlier:
        runs.check_same(folder, {"algo": earlier.algo, **earlier.settings}, {"algo": algo, **given})

    with contextlib.ExitStack() as stack:
        if ALGORITHMS[algo].uses_torch:
            stack.enter_context(_using_torch(device, chosen.threads))
        # The steps done are part of the seed, so that a resumed run meets fresh deals.
        seed = derive_seed(chosen.seed, Purpose.TRAINING, index=earlier.progress.steps if earlier else 0)
        learner = learner_type(game, chosen, seed, Resources(device, workers, ray))
        stack.callback(learner.close)
        done = runs.restore(folder, earlier, learner) if earlier else None
        if done is None:
            learner.begin()
            done = Progress()
        call = {"algo": algo, "minutes": minutes, "steps": steps, "resume": resume, **given}
        run = Run(
            agent=learner.agent,
            algo=algo,
            game=game.settings(),
            settings=chosen.model_dump(),
            commands=[
                *(earlier.commands if earlier else []),
                _as_text(command or _describe_call(game, call)),
            ],
            goal=_goal(minutes, steps, done, earlier),
            progress=done,
            players=[other.num_players for other in player_counts(game, chosen)],
            curve=[point for point in earlier.curve if point.steps <= done.steps] if earlier else [],
        )
        require(
            run.goal.left(done) > 0, f"{folder} has finished: give --minutes or --steps to train it further"
        )
        with runs.holding(folder):
            if earlier:
                require(
                    runs.read_run(folder) == earlier, f"{folder} was changed by another process; try again"
                )
            else:
                runs.check_unused(folder)
            Loop(folder, run, game, learner, CHECKPOINT_SECONDS).learn(progress)
    return run


def _check_budget(minutes: Any, steps: Any) -> None:
    require(minutes is None or steps is None, "give --minutes or --steps, not both")
    if steps is not None:
        check_integer("steps", steps, 1, 10**15)
    if minutes is not None:
        valid = (
            isinstance(minutes, numbers.Real) and not isinstance(minutes, bool) and 0 < float(minutes) <= 1e6
        )
        require(valid, f"minutes must be a number above 0 and at most a million, not {brief(minutes)}")


def _goal(minutes: float | None, steps: int | None, done: Progress, earlier: Run | None) -> Goal:
    if steps is not None:
        return Goal(steps=done.steps + int(steps))
    if minutes is None and earlier:
        return earlier.goal
    return Goal(seconds=done.seconds + 60 * float(minutes or DEFAULT_MINUTES))


def _game_to_resume(folder: Path, run: Run, game: str | Game) -> Game:
    """A bare name stands for the run's own options and components."""
    if not isinstance(game, str):
        game = load(game).as_stored(run.game.get("components"))
    given = load(game).settings()
    compared = {key: given[key] for key in ("game", "version")} if isinstance(game, str) else given
    runs.check_same(folder, run.game, compared)
    return load_settings(run.game, folder / runs.RUN_FILE) if isinstance(game, str) else game


def _find_learner(algo: str, settings: dict[str, Any]) -> type[Learner]:
    if algo not in ALGORITHMS:
        raise unknown("algo", algo, ALGORITHMS)
    found = RELEASED_PPO if algo == "ppo" and RELEASED_PPO_SETTINGS & settings.keys() else ALGORITHMS[algo]
    return getattr(import_extra(found.module, "train"), found.learner)


def _describe_call(game: Game, arguments: dict[str, Any]) -> str:
    listed = "".join(f", {name}={value!r}" for name, value in arguments.items() if value is not None)
    return f"bee_training.train({game.name!r}, ...{listed})"


def _as_text(command: str) -> str:
    """A file's name in a command need not be valid Unicode, but metadata must be."""
    return command.encode("utf-8", "backslashreplace").decode()


@contextlib.contextmanager
def _using_torch(device: str, threads: int) -> Iterator[None]:
    import torch

    try:
        torch.zeros(1, device=device).cpu()  # SB3 would fall back on the processor in silence
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise BadInputError(f"torch cannot use the device {brief(device)}: {reason}") from None
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)
