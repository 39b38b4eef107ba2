"""A run's folder: what it holds, that it repeats and resumes, and that nothing in it is ever lost."""

import json
import signal
import sys

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import bee_agents
import bee_envs
from bee_agents.networks.weights import WEIGHTS_FILE, read_tensors
from bee_envs import BadInputError
from bee_envs.engine import MissingExtraError, load_settings
from bee_training import runs, trainer
from bee_training.ppo import learner
from bee_training.runs import CHECKPOINT_FILE
from bee_training.trainer import train

ROLLOUT = 64
SMALL = {"n_envs": 8, "n_steps": 8, "batch_size": 32, "curve_games": 0}


def start(out, game="queenz", **arguments):
    return train(game, out, **{"steps": 2 * ROLLOUT, **SMALL, **arguments})


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def same_tensors(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[name], second[name]) for name in first)


def state_in(folder):
    return read_tensors(folder / CHECKPOINT_FILE)[0]


@pytest.fixture
def learners(monkeypatch):
    """For each learner, what it had at its first update: its state and its deals."""
    seen, update = {}, learner.PpoLearner.update

    def spy(learner, *arguments):
        deals = {seed for table in learner.env.tables for seed in table.batch.seeds.tolist()}
        seen.setdefault(learner, (learner.state(), deals))
        return update(learner, *arguments)

    monkeypatch.setattr(learner.PpoLearner, "update", spy)
    return seen.values()


def test_the_folder_describes_the_run(tmp_path):
    game = bee_envs.load("queenz", players=3, black_orchids=True)
    run = start(tmp_path, game, steps=ROLLOUT + 1, seed=2**64 - 1)
    stored = json.loads((tmp_path / "run.json").read_text())
    assert stored == run.model_dump()
    assert (stored["format_version"], stored["agent"], stored["progress"]["steps"]) == (1, "ppo", 2 * ROLLOUT)
    assert load_settings(stored["game"]).settings() == game.settings()
    metadata = read_tensors(tmp_path / WEIGHTS_FILE)[1]
    assert (metadata["format_version"], metadata["game"], metadata["game_version"]) == ("1", "queenz", "0")
    logs = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.step for event in logs.Scalars("train/value_loss")] == [ROLLOUT, 2 * ROLLOUT]


def test_a_seed_repeats_and_other_seeds_share_no_deals(tmp_path, learners):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        start(tmp_path / name, seed=seed)
    assert same_tensors(state_in(tmp_path / "a"), state_in(tmp_path / "b"))
    assert not same_tensors(state_in(tmp_path / "a"), state_in(tmp_path / "c"))
    a, b, c = (deals for _, deals in learners)
    assert a == b and not a & c


def test_resuming_keeps_the_network_and_the_optimiser_and_deals_afresh(tmp_path, learners):
    start(tmp_path, bee_envs.load("queenz", players=3), seed=5)
    saved = state_in(tmp_path)
    run = train("queenz", tmp_path, steps=ROLLOUT, resume=True)
    (_, first_deals), (restored, later_deals) = learners
    assert same_tensors(saved, restored) and not first_deals & later_deals
    assert saved["adam.table.step"] == 4 and state_in(tmp_path)["adam.table.step"] == 6
    assert (run.progress.steps, run.settings["seed"], run.game["options"]["players"]) == (3 * ROLLOUT, 5, 3)
    assert len(run.commands) == 2


def test_minutes_are_a_budget(tmp_path):
    reports = []
    run = start(tmp_path, steps=None, minutes=0.005, progress=lambda *report: reports.append(report))
    assert run.progress.seconds >= 0.3 and reports[-1] == (0.3, 0.3)


def test_ctrl_c_saves_and_resume_finishes(tmp_path):
    def interrupt(done, total):
        if done == 2 * ROLLOUT:
            signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        with pytest.raises(KeyboardInterrupt):
            start(tmp_path, steps=5 * ROLLOUT, progress=interrupt)
    finally:
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert runs.read_run(tmp_path).progress.steps == 2 * ROLLOUT
    assert train("queenz", tmp_path, resume=True).progress.steps == 5 * ROLLOUT


@pytest.mark.parametrize(("fatal_write", "steps_kept"), [(1, 0), (3, ROLLOUT)])
def test_a_crash_inside_a_checkpoint_leaves_the_one_before(tmp_path, monkeypatch, fatal_write, steps_kept):
    writes, write = iter(range(1, 99)), runs.write_tensors

    def failing_write(path, *arguments):
        if next(writes) == fatal_write:
            path.with_name(f".123.{path.name}").write_bytes(b"half a file")
            raise SystemExit
        write(path, *arguments)

    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(runs, "write_tensors", failing_write)
    with pytest.raises(SystemExit):
        start(tmp_path, steps=5 * ROLLOUT)
    assert bee_agents.make(tmp_path).analyse(bee_envs.load("queenz").new_state(0))
    assert train("queenz", tmp_path, steps=ROLLOUT, resume=True).progress.steps == steps_kept + ROLLOUT
    assert not list(tmp_path.glob(".123.*"))


def test_a_run_can_be_the_opponent(tmp_path):
    start(tmp_path / "first")
    start(tmp_path / "second", opponent=tmp_path / "first")
    assert not same_tensors(state_in(tmp_path / "first"), state_in(tmp_path / "second"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"algo": "dqn"}, "unknown algo 'dqn'; choose from: ppo, value"),
        ({"minutes": 1}, "not both"),
        ({"steps": 0}, "steps must be"),
        *(({"steps": None, "minutes": bad}, "minutes must be") for bad in (0, np.nan, np.inf, "1")),
        ({"workers": 0}, "workers must be"),
        ({"seed": -1}, "seed"),
        ({"opponent": "nobody"}, "unknown agent"),
        ({"device": "abacus"}, "cannot use the device"),
        ({"device": "cuda:99"}, "cannot use the device"),
        ({"n_epoch": 3}, "did you mean 'n_epochs'"),
        ({"batch_size": 63}, "must divide"),
        ({"resume": True}, "no run to resume"),
    ],
)
def test_bad_arguments_create_nothing(tmp_path, arguments, message):
    with pytest.raises(BadInputError, match=message):
        start(tmp_path / "run", **arguments)
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named_and_creates_nothing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sb3_contrib", None)
    for module in ("ppo.learner", "ppo.policy"):
        monkeypatch.delitem(sys.modules, f"bee_training.{module}")
    with pytest.raises(MissingExtraError, match="'train' extra"):
        start(tmp_path / "run")
    assert not list(tmp_path.iterdir())


def test_refusals_change_nothing(tmp_path):
    run = tmp_path / "run"
    start(run)
    before = contents(tmp_path)
    more = {"resume": True, "steps": 1}
    for game, out, arguments, message in [
        ("queenz", run, {}, "already holds a run"),
        ("queenz", tmp_path, {}, "holds other files"),
        ("queenz", run / "run.json", {}, "is not a folder"),
        ("queenz", run, {"resume": True}, "has finished"),
        ("queenz", run, more | {"seed": 1}, "its seed is 0, not 1"),
        ("queenz", run, more | {"opponent": "greedy"}, "its opponent is None"),
        ("pollen", run, more, "its game is 'queenz'"),
        (bee_envs.load("queenz", players=3), run, more, "its players is 2, not 3"),
        (bee_envs.load("queenz", components={"refresh_points": 3}), run, more, "its refresh_points is"),
    ]:
        with pytest.raises(BadInputError, match=message):
            train(game, out, **arguments)
    with runs.holding(run), pytest.raises(BadInputError, match="another process"):
        train("queenz", run, **more)
    assert contents(tmp_path) == before


def test_a_damaged_checkpoint_is_refused_and_the_weights_are_kept(tmp_path):
    start(tmp_path)
    checkpoint = tmp_path / CHECKPOINT_FILE
    checkpoint.write_bytes(checkpoint.read_bytes()[:-8])
    before = contents(tmp_path)
    with pytest.raises(BadInputError, match="cut short"):
        train("queenz", tmp_path, steps=1, resume=True)
    assert contents(tmp_path) == before
