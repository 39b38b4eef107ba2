"""`Batch`, playouts and seeds."""

import copy
import pickle

import numpy as np
import pytest

import bee_envs
from bee_envs import BadInputError, IllegalActionError
from bee_envs.engine import Purpose, derive_seed, kernels, playouts, stepping
from bee_envs.engine.compiler.intrinsics import signed
from bee_envs.engine.toolkit.chance import combine
from bee_envs.engine.toolkit.header import STREAMS
from tests.engine.support import each_game


@pytest.fixture(scope="module")
def game():
    return bee_envs.load("queenz", players=3, head_start=[0, 0, 0.5])


def first_legal(batch):
    return batch.masks.argmax(axis=1)


def snapshot(batch):
    arrays = batch.records, batch.slots, batch.masks, batch.players, batch.observations, batch.final_scores
    return [array.tobytes() for array in arrays]


def deals(batch, episodes):
    """The seeds of each slot's first games, one row an episode."""
    rows = []
    for _ in range(episodes):
        rows.append(batch.seeds)
        batch.reset()
    return np.array(rows)


@pytest.mark.parametrize("observe", [True, False])
def test_slots_follow_single_states_across_autoresets(game, observe):
    batch = game.batch(3, seed=4, observe=observe)
    states, played = [game.new_state(seed) for seed in batch.seeds], [0] * 3
    while min(played) < 2:
        for slot, state in enumerate(states):
            assert batch.players[slot] == state.player
            assert np.array_equal(batch.observations[slot], state.observe())
            assert np.array_equal(batch.masks[slot], state.action_mask())
            assert np.array_equal(batch.scores[slot], state.scores)
        actions = first_legal(batch)
        returns, done = batch.step(actions)
        for slot, state in enumerate(states):
            state.apply(actions[slot])
            assert done[slot] == state.is_over and np.allclose(returns[slot], state.returns)
            if state.is_over:
                assert np.array_equal(batch.final_scores[slot], state.scores)
                played[slot] += 1
                assert batch.seeds[slot] == derive_seed(4, Purpose.PLAY, slot, played[slot])
                states[slot] = game.new_state(batch.seeds[slot])


def test_without_autoreset_a_finished_slot_waits(game):
    batch = game.batch(4, seed=0, autoreset=False)
    seeds, endings = batch.seeds, 0
    while not batch.done.all():
        endings += batch.step(first_legal(batch), where=~batch.done)[1]
    assert endings.tolist() == [1] * 4 and not batch.masks.any()
    assert np.array_equal(batch.seeds, seeds) and np.array_equal(batch.scores, batch.final_scores)
    with pytest.raises(IllegalActionError, match=r"slot 0: .*the game is over; reset it"):
        batch.step([0] * 4)
    batch.reset(where=[2])
    assert batch.done.tolist() == [True, True, False, True]


@pytest.mark.parametrize("where", [[3, 1], np.array([False, True, False, True])])
@pytest.mark.parametrize("only_chosen", [False, True])
def test_where_picks_slots(game, where, only_chosen):
    batch = game.batch(4, seed=0)
    expected = [batch.state(slot) for slot in range(4)]
    actions = np.array([-5, expected[1].legal_actions()[0], 10**6, expected[3].legal_actions()[1]])
    batch.step(actions[where] if only_chosen else actions, where=where)
    for slot in (1, 3):
        expected[slot].apply(actions[slot])
    assert [batch.state(slot).to_dict() for slot in range(4)] == [state.to_dict() for state in expected]


def test_bad_actions_change_no_slot(game):
    batch = game.batch(3, seed=0)
    before, (a, b, c), masked = snapshot(batch), first_legal(batch).tolist(), int(batch.masks[2].argmin())
    lasts = (
        masked,
        -1,
        c - game.num_actions,
        game.num_actions,
        2**32 + c,
        2**70,
        1.5,
        float(c),
        None,
        True,
        "0",
    )
    wrong_shapes = ([a, b], [[a], [b], [c]], [a, b, [c]], a, None, [])
    for actions in (*([a, b, last] for last in lasts), *wrong_shapes, np.array([a, b, 2**63], np.uint64)):
        with pytest.raises(IllegalActionError):
            batch.step(actions)
    assert snapshot(batch) == before


@pytest.mark.parametrize(
    "misuse",
    [
        lambda batch: batch.step(first_legal(batch), where=[3]),
        lambda batch: batch.step(first_legal(batch), where=[-1]),
        lambda batch: batch.step(first_legal(batch), where=[True, False]),
        lambda batch: batch.reset(where=[0.5]),
        lambda batch: batch.reset(seeds=[1, 2]),
        lambda batch: batch.reset(seeds=[1, 2, -3]),
        lambda batch: batch.reset(seeds=1.5),
        lambda batch: batch.observe(3),
        lambda batch: batch.observe([0, 1]),
        lambda batch: batch.state(3),
        lambda batch: batch.game.batch(0),
    ],
)
def test_other_misuse_is_refused(game, misuse):
    batch = game.batch(3, seed=0)
    before = snapshot(batch)
    with pytest.raises(BadInputError):
        misuse(batch)
    assert snapshot(batch) == before


def test_observe_takes_a_seat_for_each_slot(game):
    batch = game.batch(3, seed=0)
    seen = batch.observe([2, 0, 1], where=[0, 2])
    assert np.array_equal(seen[0], batch.state(0).observe(2)) and not seen[1].any()
    assert np.array_equal(seen[2], batch.observe(1)[2])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_copies_continue_identically_and_independently(game, duplicate):
    batch = game.batch(2, seed=0)
    batch.step(first_legal(batch))
    before, other = snapshot(batch), duplicate(batch)
    for _ in range(game.longest_game):
        other.step(first_legal(other))
    assert snapshot(batch) == before
    for _ in range(game.longest_game):
        batch.step(first_legal(batch))
    assert snapshot(batch) == snapshot(other)


def test_no_two_slots_episodes_seeds_or_purposes_share_a_deal(game):
    batches = [game.batch(64, seed, purpose=purpose) for seed in (0, 1, None, None) for purpose in Purpose]
    seeds = np.array([deals(batch, 3) for batch in batches])
    assert len(np.unique(seeds)) == seeds.size
    assert len({str(batches[0].state(slot).to_dict()["bag"]) for slot in range(64)}) == 64


def test_a_slots_own_seed_decides_all_its_games(game):
    together, alone = deals(game.batch(3, seed=[1, 2**64 - 1, 3]), 3), deals(game.batch(1, seed=[3]), 3)
    assert together[0].tolist() == [1, 2**64 - 1, 3]
    assert np.array_equal(together[:, 2:], alone)


def test_a_seeded_reset_forgets_the_past(game):
    batch = game.batch(3, seed=0)
    batch.step(first_legal(batch))
    batch.reset(seeds=9)
    assert snapshot(batch) == snapshot(game.batch(3, seed=9))
    batch.reset(where=[2, 0], seeds=[20, 10])
    assert batch.seeds.tolist() == [10, derive_seed(9, Purpose.PLAY, 1), 20]


def test_derived_seeds_are_fixed_for_good():
    """Published results name their seeds. These numbers are from splitmix64 written out in plain integers."""

    def mix(word):
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        return word ^ word >> 31

    assert mix(0x9E3779B97F4A7C15) == 0xE220A8397B1DCDAF  # the generator's first output for seed 0
    word = 2**64 - 1
    for part in (2, 3, 4):
        word = mix((mix((word + 0x9E3779B97F4A7C15) % 2**64) + part) % 2**64)
    assert derive_seed(2**64 - 1, Purpose.EVALUATION, 3, 4) == word


@each_game
def test_playouts_do_not_depend_on_threads_or_chunks(name, monkeypatch):
    game = bee_envs.load(name)
    expected = vars(game.playouts(60, seed=3))
    monkeypatch.setattr(playouts, "CHUNK_STEPS", 700)
    for threads in (1, 2, 5):
        np.testing.assert_equal(vars(game.playouts(60, seed=3, threads=threads)), expected)
    assert not np.array_equal(game.playouts(60, seed=4).returns, expected["returns"])


def test_playouts_play_the_games_that_a_batch_deals(game):
    result, batch = game.playouts(4, seed=6), game.batch(4, seed=6)
    for slot, seed in enumerate(batch.seeds.tolist()):
        state, choices = batch.state(slot), []
        dice = np.array([combine(signed(seed), Purpose.AGENT + STREAMS)])
        while not state.is_over:
            choices.append(len(state.legal_actions()))
            state.apply(stepping.random_action(state.records[0], dice, 0))
        assert np.array_equal(result.scores[slot], state.scores)
        assert np.allclose(result.returns[slot], state.returns)
        counts = result.steps[slot], result.decisions[slot], result.turns[slot]
        assert counts == (len(choices), sum(count > 1 for count in choices), state.turn)
        assert game.spec.endings[result.endings[slot]] == state.ending


def test_playouts_check_their_arguments(game):
    assert game.playouts(0).scores.shape == (0, 3)
    for arguments in ({"games": -1}, {"games": 1.5}, {"games": 1, "threads": 0}, {"games": 1, "seed": -1}):
        with pytest.raises(BadInputError):
            game.playouts(**arguments)


def test_a_kernel_is_compiled_for_one_signature_only(game):
    batch = pickle.loads(pickle.dumps(game.replace(players=2, head_start=None).batch(2, seed=0)))
    for dtype in (np.int16, np.uint32, np.int64):
        batch.step(first_legal(batch).astype(dtype))
    assert len(game.compile(kernels.advance_each).signatures) == 1
