"""A `Policy` as the opponent of a vector environment."""

import numpy as np
import pytest

from bee_benchmarks.arena import Policy
from bee_envs import IllegalActionError
from tests.adapters.tables import table, vector
from tests.arena.user_agents import FirstPolicy


class Weighted(Policy):
    """Its probabilities depend on all of the observation."""

    def __init__(self):
        self.sizes = []

    def choose(self, observations, masks):
        self.sizes.append(len(masks))
        key = observations @ np.arange(observations.shape[1], dtype=np.float64)
        return np.where(masks, 1.1 + np.sin(key.round(3)[:, None] * np.arange(masks.shape[1])), np.nan)


class RowByRow(Weighted):
    def act(self, state):
        return super().act(state)


def play(opponent, steps=12, **options):
    env = vector(table("pollen"), 16, opponent=opponent, **options)
    masks = [env.reset(seed=0)[1]["action_mask"]]
    for _ in range(steps):
        masks.append(env.step(masks[-1].argmax(axis=1))[-1]["action_mask"])
    return np.array(masks)


def test_one_call_serves_every_waiting_slot_with_the_same_moves():
    together, singly = Weighted(), RowByRow()
    assert np.array_equal(play(together, seat=1), play(singly, seat=1))
    assert together.sizes[0] == 16 and min(together.sizes) > 0
    assert set(singly.sizes) == {1} and sum(together.sizes) == len(singly.sizes)


def test_it_gets_flat_observations_whatever_the_learner_gets():
    assert np.array_equal(play(Weighted(), observation="features"), play(Weighted()))


def test_a_policy_with_reset_still_follows_one_game():
    class Seated(FirstPolicy):
        def reset(self, game, seat, seed):
            self.seat = seat

        def choose(self, observations, masks):
            assert len(masks) == 1 and self.seat == 0
            return super().choose(observations, masks)

    assert np.array_equal(play(Seated(), 2, seat=1), play(FirstPolicy(), 2, seat=1))


@pytest.mark.parametrize(
    "answer",
    [
        lambda masks: masks.argmin(axis=1),
        lambda masks: masks.argmax(axis=1) + 0.5,
        lambda masks: masks.argmax(axis=1)[:1],
        lambda masks: masks * 0.0,
        lambda masks: None,
    ],
)
def test_a_wrong_answer_raises(answer):
    class Wrong(Policy):
        def choose(self, observations, masks):
            return answer(masks)

    with pytest.raises(IllegalActionError):
        play(Wrong(), seat=1)
