"""Slots that could be read two ways, shallow copies, threads and sizes beyond memory."""

import copy
import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import bee_envs
from bee_envs import BadInputError, IllegalActionError
from tests.engine.test_batch import first_legal, snapshot

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def game():
    return bee_envs.load("pollen")


@pytest.fixture
def restless():
    """Makes Python change threads as often as it can."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


def test_a_full_list_out_of_order_warns_and_is_read_as_one_value_a_slot(game):
    batch, where, seeds = game.batch(3, seed=0), [2, 0, 1], [10, 20, 30]
    with pytest.warns(UserWarning, match=r"every slot, out of order.*leave out where") as caught:
        batch.reset(where=where, seeds=seeds)
        batch.step(first_legal(batch), where=np.array(where))
    assert [warning.filename for warning in caught] == [__file__] * 2
    assert batch.seeds.tolist() == seeds
    batch.reset(seeds=np.asarray(seeds)[np.argsort(where)])
    assert batch.seeds[where].tolist() == seeds
    batch.reset(where=[0, 1, 2], seeds=seeds)
    batch.reset(where=where, seeds=7)


@pytest.mark.parametrize(
    ("where", "message"),
    [([1, 1], "slot 1 more than once$"), (np.array([0, 0, 1, 1], np.int8), r"slot 0 .*astype\(bool\)")],
)
def test_a_repeated_slot_is_refused(game, where, message):
    batch = game.batch(4, seed=0)
    before, actions = snapshot(batch), first_legal(batch)[where]
    for misuse in (
        lambda: batch.step(actions, where),
        lambda: batch.reset(where),
        lambda: batch.observe(0, where),
    ):
        with pytest.raises(BadInputError, match=message):
            misuse()
    assert snapshot(batch) == before


def test_a_small_mask_of_bytes_that_is_also_a_list_of_slots_warns(game):
    with pytest.warns(UserWarning, match="read as slot numbers"):
        game.batch(2).reset(np.array([0, 1], np.int8))


def through_read_only_buffers(batch):
    buffers = []
    data = pickle.dumps(batch, 5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer) for buffer in buffers])


@pytest.mark.parametrize("duplicate", [copy.copy, through_read_only_buffers])
def test_no_copy_shares_memory_with_the_original(game, duplicate):
    batch = game.batch(3, seed=0)
    before, other = snapshot(batch), duplicate(batch)
    other.step(first_legal(other))
    batch.select(None)[:] = False
    assert snapshot(batch) == before
    batch.step(first_legal(batch))
    assert snapshot(batch) == snapshot(other)


def test_threads_that_share_a_batch_play_only_legal_moves(game, restless):
    """Each thread's actions go stale when the other steps, so some are refused. None may get through."""
    batch = game.batch(64, seed=0)
    played = []

    def play(_):
        for _ in range(150):
            actions = first_legal(batch)
            try:
                batch.step(actions)
            except IllegalActionError:
                continue
            played.append(actions)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(play, range(2)))
    assert played
    for slot in range(64):
        state = batch.state(slot)
        assert game.state_from_dict(state.to_dict()).legal_actions() == state.legal_actions()
        assert np.array_equal(batch.masks[slot], state.action_mask())


def test_no_thread_steps_between_anothers_check_and_its_step(monkeypatch):
    """Two threads want the last cell of a column, and each is slow to go on after its check."""
    batch = bee_envs.load("connect_four").batch(1, seed=0)
    for _ in range(5):
        batch.step([0])
    advance = batch._advance

    def dawdle(*arguments):
        time.sleep(0.1)
        return advance(*arguments)

    monkeypatch.setattr(batch, "_advance", dawdle)
    with ThreadPoolExecutor(2) as pool:
        steps = [pool.submit(batch.step, [0]) for _ in range(2)]
    assert {type(step.exception()) for step in steps} == {type(None), IllegalActionError}


def test_threads_may_step_their_own_slots_of_one_batch(game, restless):
    shared, alone = game.batch(8, seed=0), game.batch(8, seed=0)

    def play(batch, where):
        for _ in range(100):
            batch.step(first_legal(batch), where)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(play, [shared] * 2, [range(4), range(4, 8)]))
    play(alone, None)
    assert snapshot(shared) == snapshot(alone)


@pytest.mark.parametrize("observe", [True, False])
def test_a_batchs_own_threads_change_no_result(game, observe):
    batches = [game.batch(7, seed=0, observe=observe, threads=threads) for threads in (1, 2, 9)]
    for step in range(80):
        where = None if step % 3 else [6, 1, 3]
        results = [batch.step(first_legal(batch), where) for batch in batches]
        for batch, result in zip(batches[1:], results[1:], strict=True):
            np.testing.assert_equal(result, results[0])
            assert snapshot(batch) == snapshot(batches[0])
    assert batches[0].final_scores.any()
    assert np.array_equal(batches[1].observe(1), batches[0].observe(1))


@pytest.mark.parametrize("size", [10**11, 10**30])
def test_a_size_beyond_memory_is_refused_in_one_line(game, size):
    for make in (game.batch, game.playouts):
        with pytest.raises(BadInputError, match="MB, which is more memory than there is"):
            make(size)
