"""`--algo value`, on the plug-in Connect Four, which compiles quickly and has no estimate to lean on."""

import json

import numpy as np
import pytest
import torch
from PIL import Image

import bee_agents
import bee_envs
from bee_agents.networks.correction import EXTRAS, forget, new_valuer, run_network
from bee_agents.networks.weights import WEIGHTS_FILE, read_tensors
from bee_agents.search.beam import Scope
from bee_benchmarks.arena import run_arena
from bee_envs import BadInputError
from bee_envs.engine import kernel
from bee_training.runs import CHECKPOINT_FILE
from bee_training.ship import ship
from bee_training.trainer import train
from bee_training.value import learner
from bee_training.value.self_play import PLAYED, RIVAL, WIN_BONUS, SelfPlay, Style, Task

GAME = bee_envs.load("connect_four")
STYLE = Style(Scope(width=2, wanted=8, is_hasty=True), temperature=0.0, td_lambda=1.0, trust=1.0)


def learn(out, steps=1, **settings):
    return train(GAME, out, **{"algo": "value", "steps": steps, "workers": 1, "curve_games": 0, **settings})


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("value")
    learn(folder, 50_000, curve_games=20)
    return folder


def test_the_network_alone_learns_to_beat_the_untrained_one(trained, tmp_path):
    learn(tmp_path, learning_rate=1e-12)
    agents = [f"{folder}:simulations=0" for folder in (trained, tmp_path)]
    assert run_arena(GAME, agents, 200, opening_turns=4).agents[0].ci_low > 0.6


def test_the_folder_has_a_learning_curve(trained):
    run = json.loads((trained / "run.json").read_text())
    last = run["curve"][-1]
    assert (run["agent"], last["steps"]) == ("champion", run["progress"]["steps"])
    assert last["ci_low"] <= last["win_rate"] <= last["ci_high"] and 2 <= last["games"] <= 20
    assert run["curve"][0]["steps"] == 0
    assert Image.open(trained / "curve.png").width > 500


@kernel
def _value_each(valuer, inputs, estimates, values):
    forget(valuer)
    for row in range(len(values)):
        for index in range(inputs.shape[1]):
            valuer.inputs[0, index] = inputs[row, index]
        values[row] = run_network(valuer, estimates[row])


@pytest.mark.parametrize(("kind", "tolerance"), [(np.float32, 1e-4), (np.float16, 0.02)])
def test_jitted_values_match_torch(kind, tolerance):
    torch.manual_seed(0)
    network, dice = learner.ValueNetwork(GAME, 16), np.random.default_rng(0)
    for tensor in (*network.parameters(), network.centre, network.gain):
        torch.nn.init.normal_(tensor, std=0.2)
    shape = 50, GAME.observation_size + EXTRAS
    inputs = (dice.normal(size=shape) * (dice.random(shape) < 0.2)).astype(np.float32)
    estimates, values = dice.normal(size=50).astype(np.float32), np.zeros(50)
    weights = {name: array.astype(kind).astype(np.float32) for name, array in network.export().items()}
    GAME.compile(_value_each)(new_valuer(GAME, weights), inputs, estimates, values)
    expected = network(torch.from_numpy(inputs), torch.from_numpy(estimates)).detach().numpy()
    assert np.ptp(expected) > 1 and np.abs(values - expected).max() < tolerance


def test_calibration_makes_every_field_vary_alike():
    game = bee_envs.load("queenz")
    network = learner.ValueNetwork(game, 4)
    inputs = torch.randn(500, len(network.centre), generator=torch.Generator().manual_seed(0))
    inputs[:, :8] = 1  # the first field never varies
    network.calibrate(inputs)
    sizes = [int(np.prod(shape)) for shape in game.observation_fields.values()]
    variances = (inputs * network.gain).var(0)[: sum(sizes)].split(sizes)
    assert [float(field.sum()) for field in variances[1:]] == pytest.approx([1] * (len(sizes) - 1), abs=0.02)
    assert network.gain[:8].tolist() == [1] * 8


def test_with_a_lambda_of_one_and_no_network_a_target_is_the_result():
    weights = learner.ValueNetwork(GAME, 4).export()
    samples, games, chosen = SelfPlay([GAME], STYLE)(Task(0, 1, weights, pairs=1))
    bonus, targets = WIN_BONUS * weights["scale"][0], samples.targets[:, PLAYED]
    assert games == 1 and len(targets) >= 6 and chosen.sum() == len(targets) + 1
    # The winning move is no sample, so the last is the loser's.
    assert targets[::-1].tolist() == [bonus * (-1) ** (back + 1) for back in range(len(targets))]
    assert (samples.inputs[:, PLAYED] != samples.inputs[:, RIVAL]).any(axis=1).all()


def test_a_seed_repeats_and_resuming_restores_everything(tmp_path):
    for name in "ab":
        learn(tmp_path / name, 3000)
    first, second = (read_tensors(tmp_path / name / CHECKPOINT_FILE)[0] for name in "ab")
    assert all(np.array_equal(first[name], second[name]) for name in first) and first["updates"] == 3
    learn(tmp_path / "a", resume=True)
    later = read_tensors(tmp_path / "a" / CHECKPOINT_FILE)[0]
    assert later["updates"] == 4 and later["adam.value.bias.step"] > first["adam.value.bias.step"]
    assert np.array_equal(later["network.centre"], first["network.centre"])


def test_workers_play_the_same_first_games(tmp_path):
    for workers in (1, 2):
        learn(tmp_path / str(workers), workers=workers)
    one, two = (read_tensors(tmp_path / name / WEIGHTS_FILE)[0] for name in "12")
    assert one["value.weight"].any() and all(np.array_equal(one[name], two[name]) for name in one)


def test_shipping_halves_the_weights_and_keeps_how_they_were_made(trained, tmp_path):
    path = ship(trained, tmp_path)
    metadata = read_tensors(path)[1]
    assert path.name == "connect_four-champion.safetensors"
    assert path.stat().st_size < 0.6 * (trained / WEIGHTS_FILE).stat().st_size
    assert "algo='value'" in metadata["command"] and json.loads(metadata["training"])["curve"]
    assert bee_agents.make(f"champion:path={path}", 0).analyse(GAME.new_state(0))


def test_the_search_blocks_a_threat_without_any_training(tmp_path):
    learn(tmp_path, learning_rate=1e-12)
    for threat in range(6):
        state = GAME.new_state(0)
        for column in (threat, 6, threat, 6, threat):
            state.apply(column)
        assert bee_agents.make(f"{tmp_path}:simulations=60", 0).act(state) == threat


def test_weights_for_another_game_are_refused(trained):
    with pytest.raises(BadInputError, match="was trained for 'connect_four-v0', not pollen-v0"):
        bee_agents.make(trained).reset(bee_envs.load("pollen"), 0, 0)
