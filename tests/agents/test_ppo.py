"""The `ppo` agent over hand-made weights. Its agreement with torch is tested with the training."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy

import bee_agents
import bee_envs
from bee_agents.networks.weights import WEIGHTS_FILE, read_tensors, shipped_file, write_tensors, write_weights
from bee_agents.ppo import PpoAgent
from bee_envs import BadInputError

GAME = bee_envs.load("queenz")
TRUST = {"trust.weight": np.zeros((1, 12), np.float32), "trust.bias": np.ones(1, np.float32)}


def random_tensors(depth=2, width=12):
    rng, tensors = np.random.default_rng(0), {}
    names = [*(f"hidden.{n}" for n in range(depth)), "policy"]
    sizes = [GAME.observation_size, *[width] * depth, GAME.num_actions]
    for name, inputs, outputs in zip(names, sizes, sizes[1:], strict=False):
        tensors[f"{name}.weight"] = rng.normal(0, 0.2, (outputs, inputs)).astype(np.float32)
        tensors[f"{name}.bias"] = rng.normal(0, 0.5, outputs).astype(np.float32)
    return tensors


def make_run(folder, tensors):
    (folder / "run.json").write_text(json.dumps({"format_version": 1, "agent": "ppo"}))
    write_weights(folder / WEIGHTS_FILE, tensors, "ppo", GAME, "by hand")
    return folder


@pytest.fixture
def run(tmp_path):
    return make_run(tmp_path, random_tensors())


def positions():
    state, mover = GAME.new_state(seed=1), bee_agents.make("random", seed=1)
    while not state.is_over:
        yield state
        state.apply(mover.act(state))


def chances_by_numpy(tensors, depth, state):
    units = state.observe().astype(np.float64)
    for n in range(depth):
        units = np.maximum(tensors[f"hidden.{n}.weight"] @ units + tensors[f"hidden.{n}.bias"], 0)
    odds = np.exp(tensors["policy.weight"] @ units + tensors["policy.bias"])[state.legal_actions()]
    return dict(zip(state.legal_actions(), odds / odds.sum(), strict=True))


@pytest.mark.parametrize(("depth", "dtype"), [(1, np.float32), (2, np.float16), (3, np.float32)])
def test_it_computes_the_network_and_plays_its_likeliest_action(tmp_path, depth, dtype):
    tensors = {name: tensor.astype(dtype) for name, tensor in random_tensors(depth).items()}
    agent = bee_agents.make(make_run(tmp_path, tensors))
    for state in positions():
        expected, analysis = chances_by_numpy(tensors, depth, state), agent.analyse(state)
        assert dict(analysis) == pytest.approx(expected, abs=1e-5)
        assert agent.act(state) == analysis[0][0] == max(expected, key=expected.get)


def test_looking_ahead_changes_the_chances_but_sees_nothing_hidden(run, tmp_path_factory):
    plain = bee_agents.make(run)
    agent = bee_agents.make(make_run(tmp_path_factory.mktemp("ahead"), random_tensors() | TRUST))
    for state in positions():
        assert agent.analyse(state) == agent.analyse(state.resample(state.player, 1))
    assert any(agent.analyse(state) != plain.analyse(state) for state in positions())


def test_a_bare_name_plays_by_the_shipped_weights_of_each_game():
    agent = bee_agents.make("ppo")
    for name in ("queenz", "pollen"):
        state = bee_envs.load(name).new_state(seed=0)
        by_path = PpoAgent(shipped_file("ppo", name))
        assert agent.analyse(state) == by_path.analyse(state)
    with pytest.raises(BadInputError, match="no ppo weights are shipped for connect_four"):
        agent.act(bee_envs.load("connect_four").new_state(seed=0))


def test_a_batch_is_played_as_its_states_are(run):
    agent, batch = bee_agents.make(run), GAME.batch(6, seed=0)
    where = np.arange(6) != 2
    for _ in range(40):
        actions = agent.act_batch(batch, where)
        assert actions.tolist() == [agent.act(batch.state(i)) * int(where[i]) for i in range(6)]
        batch.step(actions, where)


def test_sampling_follows_the_probabilities_and_the_seed(run):
    state = GAME.new_state(seed=0)
    agents = [bee_agents.make(f"{run}:sample=true", seed) for seed in (1, 1, 2)]
    draws, again, others = ([agent.act(state) for _ in range(2000)] for agent in agents)
    assert draws == again != others
    for action, chance in agents[0].analyse(state):
        assert draws.count(action) / 2000 == pytest.approx(chance, abs=0.03)


@pytest.mark.parametrize("sample", [False, True])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_weights_that_overflow_still_give_legal_actions(tmp_path, sample):
    huge = {name: tensor * 1e30 for name, tensor in random_tensors().items()}
    agent = PpoAgent(make_run(tmp_path, huge), sample)
    assert all(agent.act(state) in state.legal_actions() for state in positions())


def test_it_plays_alike_when_pickled_and_in_a_process_without_torch(run):
    agent, state = bee_agents.make(run), GAME.new_state(seed=3)
    action = agent.act(state)
    assert pickle.loads(pickle.dumps(agent)).analyse(state) == agent.analyse(state)
    code = (
        "import sys; sys.modules['torch'] = None; import bee_agents, bee_envs;"
        "print(bee_agents.make(sys.argv[1]).act(bee_envs.load('queenz').new_state(3)))"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code, run])) == action


def play(run, game=GAME):
    return bee_agents.make(run).act(game.new_state(seed=0))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"game": "pollen"}, "trained for 'pollen-v0', not queenz-v0"),
        ({"game_version": "7"}, "trained for 'queenz-v7', not queenz-v0"),
        ({"format_version": "2"}, "format_version '2'"),
        ({"agent": "other"}, "weights of a ppo agent"),
        ({"options": "[oops"}, "does not give the game's options"),
    ],
)
def test_wrong_metadata_is_refused(run, changes, message):
    tensors, metadata = read_tensors(run / WEIGHTS_FILE)
    write_tensors(run / WEIGHTS_FILE, tensors, metadata | changes)
    with pytest.raises(BadInputError, match=message):
        play(run)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("hidden.0.weight", lambda tensor: tensor[:, :-1], "has the shape"),
        ("hidden.1.weight", lambda tensor: tensor[:-1], "has the shape"),
        ("hidden.0.bias", lambda tensor: tensor[None], "has the shape"),
        ("policy.bias", lambda tensor: tensor[:-1], "has the shape"),
        ("policy.weight", lambda tensor: tensor * np.nan, "not finite"),
        ("policy.weight", lambda tensor: tensor.astype(np.int32), "not float16 or float32"),
        ("policy.weight", None, "lacks the tensor"),
        ("hidden.0.bias", None, "lacks the tensor"),
        ("hidden.1.bias", None, "unknown tensor"),
        ("trust.weight", lambda tensor: tensor[:, :-1], "has the shape"),
        ("trust.bias", None, "unknown tensor"),
    ],
)
def test_wrong_tensors_are_refused(tmp_path, name, change, message):
    tensors = random_tensors() | TRUST
    tensor = tensors.pop(name)
    if change:
        tensors[name] = change(tensor)
    with pytest.raises(BadInputError, match=message):
        play(make_run(tmp_path, tensors))


def test_damaged_and_foreign_files_are_refused(run):
    file = run / WEIGHTS_FILE
    whole = file.read_bytes()
    for data in (b"", whole[:20], whole[:-1], pickle.dumps({})):
        file.write_bytes(data)
        with pytest.raises(BadInputError, match="cut short"):
            play(run)
    safetensors.numpy.save_file(random_tensors(), file)
    with pytest.raises(BadInputError, match="not written by `bee train`"):
        play(run)
    file.unlink()
    with pytest.raises(BadInputError, match="there is no file"):
        play(run)
    (run / "run.json").write_text(json.dumps({"format_version": 2, "agent": "ppo"}))
    with pytest.raises(BadInputError, match="format_version 2"):
        play(run)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 3}, r"with players=\[2\], so"),
        ({"black_orchids": True}, "with black_orchids=False, so"),
        ({"components": {"refresh_points": 3}}, "with other components, so"),
    ],
)
def test_other_options_and_components_warn(run, options, message):
    game = GAME.replace(**options)
    with pytest.warns(UserWarning, match=message):
        assert play(run, game) in game.new_state(seed=0).legal_actions()


@pytest.mark.filterwarnings("error")
def test_its_own_game_gives_no_warning(run):
    assert play(run, bee_envs.load("queenz")) == play(f"ppo:path={run / WEIGHTS_FILE}")


@pytest.mark.parametrize(
    ("name", "message"),
    [("ppo:path=3", "there is no file 3"), ("ppo:path=x,sample=2", "true or false")],
)
def test_bad_names_are_refused(name, message):
    with pytest.raises(BadInputError, match=message):
        bee_agents.make(name)


def test_a_path_that_is_no_text_is_refused():
    with pytest.raises(BadInputError, match="path must name"):
        PpoAgent(3)
