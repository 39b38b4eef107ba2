"""`champion` with time to spare. The clock is a made-up one, on which every search takes one second."""

import time

import pytest

import bee_agents
import bee_envs
from bee_agents.search.rollouts import Breadth, RolloutSearch

RADIOACTIVE = bee_envs.load("radioactive_bees")
SHIPPED = Breadth(beam=16, candidates=8, rollout_beam=4, replies=1, rounds=3)
NARROWEST = Breadth(beam=8, candidates=8, rollout_beam=1, replies=1, rounds=2)
THREEFOLD = Breadth(beam=24, candidates=12, rollout_beam=3, replies=1, rounds=3)
SIXFOLD = Breadth(beam=48, candidates=16, rollout_beam=6, replies=1, rounds=4)
WIDEST = Breadth(beam=128, candidates=24, rollout_beam=16, replies=1, rounds=6)


@pytest.fixture
def breadths(monkeypatch):
    """That of each search so far."""
    found, run = [], RolloutSearch.run

    def run_briefly(search, roots, seed, budget, thorough):
        found.append(search._breadth)
        budget.simulations = 1
        return run(search, roots, seed, budget, thorough)

    monkeypatch.setattr(time, "perf_counter", lambda: float(len(found)))
    monkeypatch.setattr(RolloutSearch, "run", run_briefly)
    return found


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("ms=500", [NARROWEST]),
        ("ms=2500", [NARROWEST]),
        ("ms=4000", [NARROWEST, THREEFOLD, SIXFOLD]),
        ("ms=60000", [NARROWEST, WIDEST]),
        ("ms=4000,simulations=10", [SHIPPED]),
        ("ms=4000,beam=5", [SHIPPED._replace(beam=5)]),
        ("ms=4000,rounds=1", [SHIPPED._replace(rounds=1)]),
    ],
)
def test_spare_time_widens_the_search_unless_a_breadth_or_a_number_is_given(breadths, settings, expected):
    agent, state = bee_agents.make(f"champion:{settings}", 0), RADIOACTIVE.new_state(0)
    for _ in range(2):
        assert agent.analyse(state)[0][0] in state.legal_actions()
    assert breadths == 2 * expected


def test_a_game_with_luck_keeps_its_breadth(breadths):
    bee_agents.make("champion:ms=4000", 0).analyse(bee_envs.load("pollen").new_state(0))
    assert len(breadths) == 1


def test_the_widest_search_decides(breadths):
    state = RADIOACTIVE.new_state(0)
    spelt = ",".join(f"{name}={value}" for name, value in WIDEST._asdict().items())
    widened = bee_agents.make("champion:ms=60000", 0).analyse(state)
    assert widened == bee_agents.make(f"champion:simulations=1,{spelt}", 0).analyse(state)
    assert widened != bee_agents.make("champion:simulations=1", 0).analyse(state)
