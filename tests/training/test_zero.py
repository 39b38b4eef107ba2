"""`--algo zero` as a user meets it. Connect Four is learnt from its observation, and Pollen from features."""

import dataclasses
import json
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

import bee_agents
import bee_envs
from bee_agents.networks.weights import (
    WEIGHTS_FILE,
    OtherRulesWarning,
    read_tensors,
    shipped_file,
    write_tensors,
)
from bee_benchmarks.arena import run_arena
from bee_envs import BadInputError
from bee_envs.engine import fair_view, jit
from bee_training import runs, trainer
from bee_training.learner import Resources
from bee_training.runs import CHECKPOINT_FILE
from bee_training.ship import ship
from bee_training.trainer import train
from bee_training.zero import learner

GAME = bee_envs.load("connect_four")
UNTRAINED = {"learning_rate": 1e-12}


def learn(out, steps=1, game=GAME, **settings):
    return train(game, out, **{"algo": "zero", "steps": steps, "workers": 1, "curve_games": 0, **settings})


def weights_in(folder, file=WEIGHTS_FILE):
    return b"".join(tensor.tobytes() for _, tensor in sorted(read_tensors(folder / file)[0].items()))


def win_rate(game, folder, opponent, games=300):
    return run_arena(game, [f"{folder}:simulations=0", opponent], games).agents[0]


def log_of(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def pollen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zero")
    learn(folder, 150_000, "pollen")
    return folder


def test_it_beats_its_untrained_self(pollen, tmp_path):
    learn(tmp_path, 1, "pollen", **UNTRAINED)
    assert win_rate("pollen", pollen, f"{tmp_path}:simulations=0").ci_low > 0.55


def test_a_game_without_features_is_learnt_from_its_observation(tmp_path):
    learn(tmp_path / "after", 300_000)
    learn(tmp_path / "before", **UNTRAINED)
    before, after = (win_rate(GAME, tmp_path / name, "greedy") for name in ("before", "after"))
    assert after.ci_low > before.ci_high


def test_a_game_without_features_explores_more_unless_told_otherwise(tmp_path):
    with_features, without = learn(tmp_path / "a", game="pollen"), learn(tmp_path / "b", td_lambda=0.9)
    assert without.settings["temperature"] > with_features.settings["temperature"]
    assert without.settings["td_lambda"] == 0.9


@pytest.mark.parametrize("setting", ["opening_moves", "hot_temperature"])
def test_random_openings_or_hot_seats_vary_a_game_that_would_repeat_itself(tmp_path, setting):
    def lengths(value):
        """The mean length of the first round's games, for several seeds of one network."""
        quiet = {"temperature": 0, "first_temperature": 0, "opening_moves": 0} | {setting: value}
        rounds = [
            learn(tmp_path / f"{value}-{seed}", seed=seed, start_from=str(start), **quiet).progress
            for seed in range(3)
        ]
        return {each.steps / each.games for each in rounds}

    start = tmp_path / "start"
    learn(start)
    assert (len(lengths(0)), len(lengths(8))) == (1, 3)


@pytest.mark.parametrize("settings", ["simulations=0", "simulations=8"])
def test_its_champion_plays_alike_whatever_is_hidden(pollen, settings):
    state = bee_envs.load("pollen").new_state(3)
    seeing, blind = (bee_agents.make(f"{pollen}:{settings}", 5) for _ in range(2))
    for step in range(40):
        action = seeing.act(state)
        assert blind.act(fair_view(state, step)) == action
        state.apply(action)


def test_simulations_block_a_threat_without_any_training(tmp_path):
    learn(tmp_path, **UNTRAINED)
    for threat in range(6):
        state = GAME.new_state(0)
        for column in (threat, 6, threat, 6, threat):
            state.apply(column)
        assert bee_agents.make(f"{tmp_path}:simulations=60", 0).act(state) == threat


@jit
def _misleading_estimate(state, rules, player):
    return 1000.0 * state.turn


def test_the_same_seed_gives_the_same_weights_whatever_the_estimate(tmp_path):
    with_estimate = bee_envs.load(dataclasses.replace(GAME.spec, estimate=_misleading_estimate))
    for name, game, seed in (("a", GAME, 0), ("b", with_estimate, 0), ("c", GAME, 1)):
        learn(tmp_path / name, 5000, game, seed=seed)
    assert GAME.spec.estimate is None
    assert weights_in(tmp_path / "a") == weights_in(tmp_path / "b") != weights_in(tmp_path / "c")


def test_two_workers_repeat_and_both_count(tmp_path):
    first, second = (learn(tmp_path / name, 4000, workers=2) for name in "ab")
    assert weights_in(tmp_path / "a") == weights_in(tmp_path / "b")
    assert first.progress.steps == second.progress.steps and log_of(tmp_path / "a")[0]["steps"] >= 2048


def test_a_killed_run_resumes_from_its_checkpoint_and_forgets_what_it_logged_later(tmp_path, monkeypatch):
    def kill(done, total):
        if done > 3000:
            raise SystemExit

    learn(tmp_path)
    saved, steps = weights_in(tmp_path, CHECKPOINT_FILE), runs.read_run(tmp_path).progress.steps
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 1e9)
    with pytest.raises(SystemExit):
        learn(tmp_path, 20_000, resume=True, progress=kill)
    assert weights_in(tmp_path, CHECKPOINT_FILE) == saved and log_of(tmp_path)[-1]["steps"] > steps + 3000
    with (tmp_path / "log.jsonl").open("a") as log:
        log.write('{"steps": 99')
    run = train("connect_four", tmp_path, resume=True, workers=1)
    logged = [line["steps"] for line in log_of(tmp_path)]
    assert run.progress.steps >= steps + 20_000 and logged == sorted(set(logged)) and logged[0] == steps
    assert read_tensors(tmp_path / CHECKPOINT_FILE)[0]["rounds"] == len(logged)


@pytest.mark.parametrize("points", [1, 30])
def test_the_scale_is_measured(points, tmp_path):
    """With this much noise the run's games are as good as random, whatever it has learnt."""
    game = bee_envs.load("pollen", components={"flower_points": points, "objective_points": points})
    learn(tmp_path, 60_000, game, temperature=10, first_temperature=10)
    batch, agent = game.batch(2000, 0, False), bee_agents.make("random", 0)
    while not batch.done.all():
        batch.step(agent.act_batch(batch), where=~batch.done)
    leads = batch.records["points"].sum(axis=2) @ [1, -1]
    scale = read_tensors(tmp_path / WEIGHTS_FILE)[0]["scale"][0]
    assert scale == pytest.approx(np.abs(leads - leads.mean()).mean(), rel=0.2)


def test_a_game_without_points_has_a_scale_of_one(tmp_path):
    learn(tmp_path)
    assert read_tensors(tmp_path / WEIGHTS_FILE)[0]["scale"] == 1


class Leftmost:
    def act(self, state):
        return state.legal_actions()[0]

    def act_batch(self, batch, where):
        return batch.masks.argmax(axis=1)


def test_an_opponent_is_exploited(tmp_path):
    opponent = f"{__file__}:Leftmost"
    learn(tmp_path / "before", **UNTRAINED)
    run = learn(tmp_path / "after", 20_000, opponent=opponent)
    before, after = (win_rate(GAME, tmp_path / name, opponent, 2).win_rate for name in ("before", "after"))
    assert run.settings["opponent"] == opponent and after == 1 > before
    assert run.progress.steps / run.progress.games < 8  # only its own moves count


def test_it_starts_from_a_run_under_other_components_and_needs_that_run_no_longer(pollen, tmp_path):
    source = shutil.copytree(pollen, tmp_path / "source")
    game = bee_envs.load("pollen", components={"flower_points": 3, "hand_size": 2})
    learn(tmp_path / "next", 1, game, start_from=source, **UNTRAINED)
    first, second = (read_tensors(folder / WEIGHTS_FILE)[0] for folder in (source, tmp_path / "next"))
    assert second["second.weight"] == pytest.approx(first["second.weight"], abs=1e-6)
    assert second["head.weight"] * second["scale"] == pytest.approx(
        first["head.weight"] * first["scale"], abs=1e-4
    )
    shutil.rmtree(source)
    assert len(train("pollen", tmp_path / "next", steps=1, resume=True, workers=1).commands) == 2


def test_it_starts_only_from_its_own_kind_and_game(pollen, tmp_path):
    value_run = Path(__file__).parents[1] / "fixtures" / "run-1-value"
    for source, message in [
        (pollen, "trained for 'pollen-v0', not connect_four-v0"),
        (value_run, "not trained by --algo zero"),
        ("champion", "no network is shipped for connect_four"),
    ]:
        with pytest.raises(BadInputError, match=message):
            learn(tmp_path / "run", start_from=source)
    assert not list(tmp_path.iterdir())


def test_champion_names_the_shipped_network_even_beside_a_run_of_that_name(tmp_path, monkeypatch):
    shipped = shipped_file("champion", "pollen")
    monkeypatch.chdir(tmp_path)
    learn("champion", 1, "pollen")
    with pytest.warns(UserWarning, match=r"write \./champion"):
        learn("next", 1, "pollen", start_from="champion", **UNTRAINED)
    first, second = (read_tensors(path)[0] for path in (shipped, tmp_path / "next" / WEIGHTS_FILE))
    assert second["second.weight"] == pytest.approx(first["second.weight"], abs=1e-6)


@pytest.mark.parametrize(("mix_players", "players"), [(False, 2), (True, None)])
def test_a_shipped_network_is_carried_on_and_shipped_for_the_counts_that_are_trained(
    mix_players, players, tmp_path
):
    learn(tmp_path / "run", 1, "petrichor", start_from="champion", mix_players=mix_players, **UNTRAINED)
    start = shipped_file("champion", "petrichor", players=players)
    shipped = ship(tmp_path / "run", tmp_path)
    first, second = (read_tensors(path)[0] for path in (start, shipped))
    assert shipped.name == start.name
    assert second["second.weight"] == pytest.approx(first["second.weight"], abs=1e-6)


def test_a_run_that_diverges_in_its_last_update_keeps_its_checkpoint(tmp_path):
    learn(tmp_path, **UNTRAINED)
    start = weights_in(tmp_path)
    with pytest.raises(BadInputError, match="has diverged"):
        learn(tmp_path / "next", start_from=tmp_path, learning_rate=1, weight_decay=10, epochs=100)
    assert weights_in(tmp_path / "next") == start


def test_stored_weights_outlive_a_new_group_of_features_but_not_a_changed_one(pollen, tmp_path):
    tensors, metadata = read_tensors(pollen / WEIGHTS_FILE)
    group, path = next(name for name in tensors if name.startswith("features.")), tmp_path / "w.safetensors"
    state = bee_envs.load("pollen").new_state(0)
    write_tensors(path, {name: tensor for name, tensor in tensors.items() if name != group}, metadata)
    assert bee_agents.make(f"champion:path={path},simulations=0").act(state) in state.legal_actions()
    write_tensors(path, tensors | {group: tensors[group][1:]}, metadata)
    with pytest.raises(BadInputError, match="has the shape"):
        bee_agents.make(f"champion:path={path}").act(state)


def test_one_network_learns_and_plays_every_player_count(tmp_path):
    run = learn(tmp_path, 2000, "radioactive_bees")
    moved = np.abs(read_tensors(tmp_path / WEIGHTS_FILE)[0]["first.players"]).max(axis=1) > 1e-6
    assert run.players == [1, 2, 3, 4] and moved.tolist() == [True] * 4 + [False] * 3
    for players in run.players:
        batch = bee_envs.load("radioactive_bees", players=players).batch(1, 0, False)
        agent = bee_agents.make(f"{tmp_path}:simulations=0", 0)
        while not batch.done[0]:
            batch.step(agent.act_batch(batch))


def test_it_trains_and_plays_on_a_plain_install(tmp_path):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'tensorboard', 'matplotlib']))\n"
        "from bee_app.cli import main\n"
        "sys.exit(main(sys.argv[1:]))"
    )
    words = "train connect_four --algo zero --steps 1 --workers 1 --with curve_games=2 --out run"
    done = subprocess.run(
        [sys.executable, "-c", code, *words.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and "before training" in done.stdout, done.stderr
    assert not {"curve.png", "tensorboard"} & {path.name for path in (tmp_path / "run").iterdir()}


def test_mixed_variants_are_played_and_then_bring_no_warning(tmp_path):
    sneaky = bee_envs.load("pollen", old_sneaky_bee=True)
    gifts = [number for number, action in enumerate(sneaky.actions) if action.kind == "give"]
    for mixes in (False, True):
        settings = learner.ZeroSettings(mix_variants=mixes)
        trainer = learner.ZeroLearner(bee_envs.load("pollen"), settings, 0, Resources(workers=1))
        trainer.begin()
        assert any(trainer.update(bool, 0.0).chosen[gifts].any() for _ in range(5)) == mixes
    train("pollen", tmp_path, algo="zero", steps=1, curve_games=0, workers=1, mix_variants=True)
    agent = bee_agents.make(str(tmp_path))
    with warnings.catch_warnings(action="error"):
        agent.reset(sneaky, 0, 0)
    with pytest.warns(OtherRulesWarning, match="other components"):
        agent.reset(sneaky.replace(components={"move_cards": 0}), 0, 0)
