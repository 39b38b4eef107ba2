import numpy as np
import pytest

import bee_envs
from bee_benchmarks.arena import Policy, run, run_arena
from bee_envs.engine import BadInputError
from bee_envs.engine.replay import Replay
from tests.arena.helpers import read_rows
from tests.arena.user_agents import First, FirstPolicy, UniformPolicy, named


def test_each_way_to_fail_forfeits_one_game_and_the_run_goes_on(tmp_path, monkeypatch):
    monkeypatch.setenv("FAULT_LOG", str(tmp_path / "log"))
    (tmp_path / "log").touch()
    result = run_arena("queenz", [named("Faulty"), "random"], 12, move_timeout=3, out=tmp_path / "out")
    rows = read_rows(tmp_path / "out")
    assert all(row["ending"] != "forfeit" and not row["forfeit_reason"] for row in rows[::2])
    causes = "ZeroDivisionError", "is not legal", "not None", "SystemExit: =1+1 bye", "status 3", "timed out"
    for row, cause in zip(rows[1::2], causes, strict=True):
        assert cause in row["forfeit_reason"]
        assert (row["ending"], row["forfeit_seat"], row["win_0"], row["win_1"]) == ("forfeit", "1", "1", "0")
    assert [agent.forfeits for agent in result.agents] == [6, 0]
    assert result.agents[0].first_forfeit == "raised ZeroDivisionError: division by zero"
    assert Replay.load(tmp_path / "out/replays/000001.json").check() is None


def test_an_agent_gains_nothing_in_its_other_seats_by_forfeiting():
    class Quitter:
        def act(self, state):
            raise RuntimeError

    result = run_arena(bee_envs.load("queenz", players=3), ["random", Quitter()], 6)
    assert [agent.win_rate for agent in result.agents] == [1, 0]


def test_an_agent_that_cannot_start_is_refused():
    with pytest.raises(BadInputError, match=r"cannot enter .*Unbuildable.*status 4"):
        run_arena("queenz", [named("Unbuildable"), "random"])


def test_a_stateful_agent_gives_the_same_rows_on_any_workers(tmp_path, monkeypatch):
    run_arena("pollen", [named("Noisy"), "random"], 12, out=tmp_path / "one")
    monkeypatch.setattr(run, "MAX_TASK_ROTATIONS", 1)
    result = run_arena("pollen", [named("Noisy"), "random"], 12, out=tmp_path / "two", workers=2)
    assert read_rows(tmp_path / "one") == read_rows(tmp_path / "two") and not result.agents[0].forfeits


def test_an_agent_sees_only_resamples_and_cannot_touch_the_game(tmp_path):
    class Spy:
        def __init__(self):
            self.views, self.seeds = [], []

        def reset(self, game, seat, seed):
            self.seeds.append(seed)

        def act(self, state):
            self.views.append(state.copy())
            action = state.legal_actions()[0]
            state.apply(action)
            return action

        def act_batch(self, batch, where):
            raise AssertionError("the real batch was handed over")

    spy = Spy()
    assert run_arena("queenz", [spy, "random"], 2, out=tmp_path).agents[0].forfeits == 0
    replays = [Replay.load(path) for path in sorted((tmp_path / "replays").iterdir())]
    truths = [s for seat in (0, 1) for s in replays[seat] if s.player == seat and not s.is_over]
    assert len(set(spy.seeds)) == 2 and replays[0].seed not in spy.seeds
    for view, truth in zip(spy.views, truths, strict=True):
        assert view.to_dict(view.player) == truth.to_dict(truth.player)
        assert not set(view.records["streams"][0]) & set(truth.records["streams"][0])


def test_each_seat_of_one_agent_has_an_instance_of_its_own():
    class Seated(First):
        def reset(self, game, seat, seed):
            self.seat = seat

        def act(self, state):
            assert state.player == self.seat
            return super().act(state)

    result = run_arena(bee_envs.load("queenz", players=4), ["random", Seated()], 8)
    assert result.agents[1].forfeits == 0


def test_a_policy_is_called_in_batches_and_plays_as_the_same_agent_would(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "TASK_SECONDS", 1000)
    sizes = []

    class Counting(FirstPolicy):
        def choose(self, observations, masks):
            assert observations.shape == (len(masks), bee_envs.load("pollen").observation_size)
            sizes.append(len(masks))
            return super().choose(observations, masks)

    for name, agent in {"object": Counting(), "file": named("FirstPolicy"), "agent": First()}.items():
        run_arena("pollen", {"mine": agent, "random": "random"}, 40, out=tmp_path / name)
    assert read_rows(tmp_path / "object") == read_rows(tmp_path / "file") == read_rows(tmp_path / "agent")
    assert max(sizes) > 1


def test_a_policy_of_probabilities_repeats_and_follows_them(tmp_path, monkeypatch):
    result = run_arena("pollen", [UniformPolicy(), "random"], 100, out=tmp_path / "long")
    monkeypatch.setattr(run, "MAX_TASK_ROTATIONS", 3)
    run_arena("pollen", [UniformPolicy(), "random"], 100, out=tmp_path / "short")
    assert read_rows(tmp_path / "long") == read_rows(tmp_path / "short")
    assert 0.35 < result.agents[0].win_rate < 0.65 and not result.agents[0].forfeits
    state, policy = bee_envs.load("pollen").new_state(0), UniformPolicy()
    assert {policy.act(state) for _ in range(2000)} == set(state.legal_actions())


def test_a_policy_that_fails_on_one_row_forfeits_that_game_alone():
    game = bee_envs.load("queenz")
    cursed = game.batch(20, seed=0, purpose=bee_envs.engine.Purpose.EVALUATION).observations[7].copy()

    class Allergic(FirstPolicy):
        def choose(self, observations, masks):
            assert not (observations == cursed).all(axis=1).any()
            return super().choose(observations, masks)

    assert run_arena(game, [Allergic(), "random"], 40).agents[0].forfeits == 1


@pytest.mark.parametrize("answer", [0.5, None, np.full(365, np.nan), np.zeros(365), np.ones(3), -1])
def test_a_policy_that_answers_nonsense_forfeits(answer):
    class Nonsense(Policy):
        def choose(self, observations, masks):
            return [answer] * len(masks)

    agent = run_arena("pollen", [Nonsense(), "random"], 6).agents[0]
    assert agent.forfeits == 6 and agent.first_forfeit.startswith("illegal move")
