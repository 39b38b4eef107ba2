import numpy as np
import pytest

import bee_envs
from bee_envs import BadInputError, seat_trajectories


def follow(players, rewards, done, step):
    """One step, followed forwards: its reward, its next step, whether it ends, and its outcome."""
    seat = players[step]
    end = next((later for later in range(step, len(done)) if done[later]), None)
    stop = len(done) if end is None else end + 1
    again = next((later for later in range(step + 1, stop) if players[later] == seat), -1)
    outcome = np.nan if end is None else rewards[step:stop, seat].sum()
    return (
        rewards[step : stop if again < 0 else again, seat].sum(),
        again,
        again < 0 and end is not None,
        outcome,
    )


@pytest.fixture(scope="module")
def steps():
    """Three seats in any order, with rewards at any time, and slots that sometimes rest."""
    rng = np.random.default_rng(0)
    players = rng.integers(-1, 3, (40, 5))
    moved = players >= 0
    return players, rng.integers(-3, 4, (40, 5, 3)) * moved[..., None], (rng.random((40, 5)) < 0.12) & moved


def test_each_step_leads_to_the_same_seats_next(steps):
    found = seat_trajectories(*steps)
    for step, slot in np.argwhere(steps[0] >= 0):
        got = [part[step, slot] for part in (found.rewards, found.next_steps, found.done, found.outcomes)]
        np.testing.assert_equal(got, follow(*(part[:, slot] for part in steps), step))
    assert not found.known[steps[0] < 0].any()


def test_episodes_share_out_the_steps_and_advantages_follow_them(steps):
    found, values = seat_trajectories(*steps), np.random.default_rng(1).random((40, 5))
    advantages, covered = found.advantages(values, gamma=0.9, gae_lambda=0.8), np.zeros((40, 5), int)
    for slot, seat, own in found.episodes():
        covered[own, slot] += 1
        assert set(steps[0][own, slot]) == {seat}
        errors = found.rewards[own, slot] + 0.9 * np.append(values[own[1:], slot], 0) - values[own, slot]
        errors[-1] *= found.done[own[-1], slot]
        expected = [errors[first:] @ 0.72 ** np.arange(len(own) - first) for first in range(len(own))]
        assert advantages[own, slot] == pytest.approx(expected, abs=1e-4)
    assert np.array_equal(covered, steps[0] >= 0)


def test_every_seat_of_a_batch_gets_its_own_return():
    batch, rows = bee_envs.load("pollen").batch(4, seed=0), []
    for _ in range(120):
        rows.append((batch.players.copy(), *batch.step(batch.masks.argmax(axis=1))))
    players, returns, done = map(np.array, zip(*rows, strict=True))
    found = seat_trajectories(players, returns, done)
    assert found.done.sum() == 2 * done.sum() > 0
    for slot, seat, own in found.episodes():
        if found.done[own[-1], slot]:
            end = own[-1] + done[own[-1] :, slot].argmax()
            assert set(found.outcomes[own, slot]) == {returns[end, slot, seat]}


def test_wrong_shapes_and_seats_are_refused(steps):
    players, rewards, done = steps
    for wrong in [(players.T, rewards, done), (players, rewards[..., 0], done), (players + 1, rewards, done)]:
        with pytest.raises(BadInputError):
            seat_trajectories(*wrong)
    with pytest.raises(BadInputError, match="values need the shape"):
        seat_trajectories(*steps).advantages([0])
