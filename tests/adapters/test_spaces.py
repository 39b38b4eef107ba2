import numpy as np
import pytest
from gymnasium.spaces import Discrete

from bee_envs.adapters.spaces import Actions


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_masked_samples_are_those_of_discrete(size):
    ours, theirs, rng = Actions(size, seed=3), Discrete(size, seed=3), np.random.default_rng(0)
    for _ in range(300):
        mask = (rng.random(2 * size) < rng.random() ** 3).astype(np.int8)[::2]
        got, expected = ours.sample(mask), theirs.sample(mask)
        assert (got, type(got)) == (expected, type(expected))
    assert ours.sample() == theirs.sample()
    assert ours == theirs


@pytest.mark.parametrize(
    "mask",
    [
        [1, 0, 1],
        np.array([True, False, True]),
        np.array([1, 0, 1], np.uint8),
        np.array([1, 0], np.int8),
        np.array([[1], [0], [1]], np.int8),
        np.array([1, 0, 2], np.int8),
        np.array([1, 0, -1], np.int8),
    ],
)
def test_bad_masks_are_refused_as_discrete_refuses_them(mask):
    with pytest.raises(Exception) as expected:
        Discrete(3).sample(mask)
    with pytest.raises(expected.type) as got:
        Actions(3).sample(mask)
    assert str(got.value) == str(expected.value)
