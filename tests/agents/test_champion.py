"""`champion`, and the weights that are shipped for it and for `ppo`."""

import contextlib
import dataclasses
import itertools
import json
import subprocess
import sys

import numpy as np
import pytest
import safetensors

import bee_agents
import bee_envs
from bee_agents.champion import default_settings
from bee_agents.networks.tuning import shipped_search
from bee_agents.networks.weights import SHIPPED, read_tensors, read_weights, shipped_file, write_tensors
from bee_agents.search.rollouts import RolloutSearch
from bee_benchmarks.arena.ladders import SUITES
from bee_envs import BadInputError
from bee_envs.engine import SearchHints, fair_view

GAMES = ["queenz", "radioactive_bees", "planet_bee", "pollen", "petrichor"]
QUICK = "champion:simulations=4,beam=4"


def released_file(name):
    return SUITES / "1" / f"{name}-champion.safetensors"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("agent", ["ppo", QUICK])
@pytest.mark.parametrize("name", GAMES)
def test_the_shipped_weights_are_small_and_play_every_player_count(name, agent):
    seconds = 0
    for path in SHIPPED.glob(f"{name}-{agent.partition(':')[0]}*"):
        with safetensors.safe_open(path, "numpy") as file:
            names, metadata = file.keys(), file.metadata()
            assert {file.get_slice(key).get_dtype() for key in names} == {"F16"}
        assert path.stat().st_size <= 3_000_000 and metadata["command"].startswith(f"bee train {name} ")
        seconds += json.loads(metadata["training"])["progress"]["seconds"]
    assert 0 < seconds < (30 if agent == "ppo" else 60) * 60
    for players in bee_envs.load(name).spec.players:
        batch, player = bee_envs.load(name, players=players).batch(1, 0, False), bee_agents.make(agent, 0)
        while not batch.done[0]:
            batch.step(player.act_batch(batch))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", GAMES)
def test_the_shipped_network_has_learnt_every_variant(name):
    game = bee_envs.load(name)
    has_own = shipped_file("champion", name, players=game.num_players).is_file()
    assert default_settings(game) == shipped_search(name, game.num_players if has_own else None)
    for options, players in itertools.product(game.spec.variant_options, game.spec.players):
        with contextlib.suppress(BadInputError):  # an option for solo alone
            bee_agents.make(QUICK).reset(game.replace(players=players, **options), 0, 0)


@pytest.mark.parametrize(("players", "file"), [(2, "petrichor-champion-2p"), (3, "petrichor-champion")])
def test_a_player_count_with_a_network_of_its_own_is_played_by_that(players, file):
    state = bee_envs.load("petrichor", players=players).new_state(0)
    by_name, by_path = (
        bee_agents.make(QUICK + path, 0) for path in ("", f",path={SHIPPED / file}.safetensors")
    )
    assert by_name.analyse(state) == by_path.analyse(state)


@pytest.mark.parametrize("name", ["pollen", "petrichor", "queenz"])
def test_it_plays_alike_whatever_is_hidden(name):
    state = bee_envs.load(name).new_state(3)
    seeing, blind = (bee_agents.make(QUICK, 5) for _ in range(2))
    for step in range(40):
        action = seeing.act(state)
        assert blind.act(fair_view(state, step)) == action
        state.apply(action)


def test_a_slot_plays_alike_in_any_batch():
    game, played = bee_envs.load("pollen"), []
    for seeds in ([7], [1, 2, 7]):
        batch, agent = game.batch(len(seeds), seeds), bee_agents.make(QUICK, 0)
        for _ in range(30):
            batch.step(agent.act_batch(batch))
        played.append(batch.state(len(seeds) - 1).to_dict())
    assert played[0] == played[1]


def test_it_follows_its_plan_and_drops_one_that_was_overruled(monkeypatch):
    searches, run = [], RolloutSearch.run
    monkeypatch.setattr(
        RolloutSearch, "run", lambda *arguments: searches.append(run(*arguments)) or searches[-1]
    )
    state, agent = bee_envs.load("radioactive_bees").new_state(0), bee_agents.make(QUICK, 0)
    start, steps = state.copy(), []
    while state.turn == start.turn:
        steps.append(agent.act(state))
        state.apply(steps[-1])
    assert len(searches) == 1 and len(steps) > 1
    first = agent.act(start)
    start.apply(next(action for action in start.legal_actions() if action != first))
    assert agent.act(start) in start.legal_actions() and len(searches) == 3


def test_an_interrupted_search_leaves_no_plan_behind(monkeypatch):
    game, agent = bee_envs.load("pollen"), bee_agents.make(QUICK, 0)
    calls, run = itertools.count(), RolloutSearch.run

    def interrupt_the_last(*arguments):
        if next(calls) == 7:
            raise KeyboardInterrupt
        return run(*arguments)

    monkeypatch.setattr(RolloutSearch, "run", interrupt_the_last)
    with pytest.raises(KeyboardInterrupt):
        agent.act_batch(game.batch(8, seed=0))
    other = game.batch(8, seed=1)
    assert agent.act_batch(other).tolist() == bee_agents.make(QUICK, 0).act_batch(other).tolist()


def test_a_temperature_mixes_its_lines_by_their_values():
    game = bee_envs.load("pollen")
    state, batch = game.new_state(0), game.batch(400, seed=0)
    batch.set_states([state] * 400)

    def share_of_the_commonest(settings):
        actions = bee_agents.make(f"champion:simulations=0{settings}", 0).act_batch(batch)
        return np.bincount(actions).max() / len(actions)

    cold, warm, hot = (share_of_the_commonest(f",temperature={points}") for points in (1e-6, 0.05, 100))
    assert cold == pytest.approx(share_of_the_commonest(",temperature=0"), abs=0.1)  # ties fall at random
    assert cold > warm > hot and hot < 0.25
    with pytest.raises(BadInputError, match="temperature needs simulations=0"):
        bee_agents.make("champion:temperature=1")


def test_the_shipped_network_of_pollen_mixes_unless_it_is_told_not_to():
    game = bee_envs.load("pollen")

    def first_actions(settings):
        return bee_agents.make(f"champion:simulations=0{settings}", 0).act_batch(game.batch(200, 0)).tolist()

    stored = default_settings(game)["temperature"]
    assert first_actions("") == first_actions(f",temperature={stored}") != first_actions(",temperature=0")


def test_its_analysis_is_of_legal_actions():
    state = bee_envs.load("pollen").new_state(0)
    actions, values = zip(*bee_agents.make("champion", 0).analyse(state), strict=True)
    assert len(set(actions)) == len(actions) > 1 and set(actions) <= set(state.legal_actions())
    assert all(-1 < value < 1 for value in values)


def test_other_components_get_a_warning():
    game = bee_envs.load("queenz", components={"refresh_points": 3})
    with pytest.warns(UserWarning, match="other components"):
        bee_agents.make(QUICK).reset(game, 0, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tensors, metadata: metadata.update(game_version="1"), "trained for 'pollen-v1'"),
        (lambda tensors, metadata: tensors.pop("hidden.1.bias"), "shape"),
        (lambda tensors, metadata: tensors.update(scale=np.zeros(1, np.float32)), "above 0"),
    ],
)
def test_wrong_weights_are_refused(tmp_path, change, message):
    tensors, metadata = read_tensors(released_file("pollen"))
    change(tensors, metadata)
    write_tensors(tmp_path / "w.safetensors", tensors, metadata)
    with pytest.raises(BadInputError, match=message):
        bee_agents.make(f"champion:path={tmp_path / 'w.safetensors'}").reset(bee_envs.load("pollen"), 0, 0)


def test_a_larger_table_gets_fewer_simulations_except_with_released_weights():
    games = [bee_envs.load("petrichor", players=players) for players in (1, 2, 3, 4, 5)]
    assert [default_settings(game)["simulations"] for game in games] == [44, 46, 30, 22, 18]
    released = read_weights(released_file("petrichor"), "champion")
    assert {default_settings(game, released)["simulations"] for game in games} == {110}


def test_the_weights_carry_the_default_settings_and_given_ones_come_first(tmp_path):
    game, path = bee_envs.load("pollen"), tmp_path / "w.safetensors"
    tensors, metadata = read_tensors(released_file("pollen"))
    write_tensors(path, tensors, metadata | {"search": '{"simulations": 0, "candidates": 1}'})
    state = game.new_state(0)
    assert len(bee_agents.make(f"champion:path={path}", 0).analyse(state)) == 1
    assert len(bee_agents.make(f"champion:path={path},candidates=8", 0).analyse(state)) > 1
    write_tensors(path, tensors, metadata | {"search": '{"beam": 0}'})
    with pytest.raises(BadInputError, match=r"w\.safetensors: its search.*beam must be"):
        bee_agents.make(f"champion:path={path}").act(state)


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("queenz", (80, 128, 8, 4, 4, 2, 0.9)),
        ("radioactive_bees", (16, None, 16, 8, 8, 4, 0.5)),
        ("planet_bee", (28, 128, 6, 4, 4, 2, 0.7)),
        ("pollen", (110, 128, 8, 2, 4, 2, 0.8)),
        ("petrichor", (110, 32, 8, 2, 4, 2, 0.9)),
    ],
)
def test_the_released_settings_serve_weights_without_any(name, released):
    game = bee_envs.load(name)
    stored = dataclasses.replace(read_weights(released_file(name), "champion"), search={})
    names = "simulations", "beam", "candidates", "rollout_beam", "replies", "rounds", "trust"
    expected = dict(zip(names, released, strict=True)) | {"beam": released[1] or game.spec.search.beam}
    assert default_settings(game, stored) == expected


def test_a_plug_ins_released_hints_still_count():
    spec = bee_envs.load("connect_four").spec
    game = bee_envs.load(
        dataclasses.replace(spec, search=SearchHints(champion_simulations=7, champion_trust=0.25))
    )
    stored = dataclasses.replace(read_weights(released_file("pollen"), "champion"), search={})
    assert default_settings(game, stored).items() >= {"simulations": 7, "trust": 0.25}.items()
    assert default_settings(game) == default_settings(game, stored)


def test_an_edited_hint_comes_before_the_weights_settings():
    spec = bee_envs.load("pollen").spec
    hints = dataclasses.replace(spec.search, champion_trust=0.25, champion_rollout_beam=6)
    weights = read_weights(released_file("pollen"), "champion")
    edited = default_settings(bee_envs.load(dataclasses.replace(spec, search=hints)), weights)
    assert edited == default_settings(bee_envs.load(spec), weights) | {
        "trust": 0.25,
        "rollout_beam": 6,
        "replies": 6,
    }


def test_a_game_without_weights_is_told_how_to_get_them():
    with pytest.raises(BadInputError, match="bee train connect_four --algo zero"):
        bee_agents.make("champion").act(bee_envs.load("connect_four").new_state(0))


@pytest.mark.parametrize("setting", ["simulations=-1", "ms=0", "beam=0", "replies=33", "rounds=no"])
def test_bad_settings_are_named(setting):
    with pytest.raises(BadInputError, match=f"^champion: {setting.partition('=')[0]} must be"):
        bee_agents.make(f"champion:{setting}")


def test_both_learners_play_without_torch():
    code = (
        "import sys; sys.modules['torch'] = None; import bee_agents, bee_envs\n"
        "state = bee_envs.load('pollen').new_state(0)\n"
        "for name in ('ppo', 'champion'): state.apply(bee_agents.make(name).act(state))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
