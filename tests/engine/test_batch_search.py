"""Putting, copying and resampling slots; successors, keys and playouts from a state."""

import numpy as np
import pytest

import bee_envs
from bee_envs import BadInputError
from bee_envs.engine import Purpose, derive_seed
from tests.engine.support import each_game, mid_game, play_randomly

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def game():
    return bee_envs.load("pollen")


def assert_holds(batch, states):
    """The batch shows what these states show, and plays on as they do."""
    states = [state.copy() for state in states]
    for _ in range(3):
        assert [batch.state(slot).key() for slot in range(len(batch))] == [state.key() for state in states]
        assert batch.players.tolist() == [state.player for state in states]
        assert np.array_equal(batch.masks, [state.action_mask() for state in states])
        assert np.array_equal(
            batch.observations, [state.observe(None, batch.observation) for state in states]
        )
        for state, action in zip(states, actions := batch.masks.argmax(axis=1), strict=True):
            state.apply(action)
        batch.step(actions)


def states_of(batch):
    return [batch.state(slot) for slot in range(len(batch))]


@pytest.mark.parametrize("options", [{}, {"observe": False}, {"observation": "features", "threads": 2}])
def test_states_go_into_the_slots_that_are_named(game, options):
    a, b, c = (mid_game(game.replace(head_start=None), seed, steps=seed + 4) for seed in range(3))
    for states, where, expected in [
        ([a, b, c], None, [a, b, c]),
        ([a, b, c], [2, 0, 1], [b, c, a]),
        ([a, b], [2, 0], [b, None, a]),
        ([a, b, c], [False, True, False], [None, b, None]),
        (a, [0, 1], [a, a, None]),
        ([], [], [None] * 3),
    ]:
        batch = game.batch(3, seed=0, **options)
        before = states_of(batch)
        batch.set_states(states, where)
        assert_holds(batch, [new or old for new, old in zip(expected, before, strict=True)])


@pytest.mark.parametrize(
    ("sources", "targets", "order"),
    [
        ([0, 0], [3, 1], [0, 0, 2, 0]),
        (2, range(4), [2, 2, 2, 2]),
        (1, 3, [0, 1, 2, 1]),
        ([0, 1, 2], [1, 2, 3], [0, 0, 1, 2]),
        ([1, 0], [True, True, False, False], [1, 0, 2, 3]),
    ],
)
def test_every_source_is_read_before_any_target_is_written(game, sources, targets, order):
    batch = game.batch(4, seed=0)
    before, seeds = states_of(batch), batch.seeds
    batch.copy_slots(sources, targets)
    assert np.array_equal(batch.seeds, seeds)
    assert_holds(batch, [before[slot] for slot in order])


def test_a_copied_slot_that_does_not_step_is_still_observed(game):
    pool, batch = game.batch(5, seed=1, observe=False), game.batch(2, seed=0)
    batch.copy_slots([4, 3], [0, 1], origin=pool)
    stepped = pool.state(4)
    stepped.apply(stepped.legal_actions()[0])
    batch.step([pool.state(4).legal_actions()[0]], where=[0])
    assert_holds(batch, [stepped, pool.state(3)])


def test_a_finished_game_needs_a_batch_without_autoreset(game):
    end = mid_game(game, steps=None)
    batch = game.batch(2, seed=0, autoreset=False)
    batch.set_states(end, [1])
    assert batch.done.tolist() == [False, True] and not batch.masks[1].any()
    batch.resample(0)
    assert batch.state(1).key() == end.key()
    assert batch.successors().starts[1:].tolist() == [batch.masks[0].sum()] * 2
    with pytest.raises(BadInputError, match="autoreset=False"):
        game.batch(2).copy_slots(1, 0, origin=batch)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda batch: batch.set_states([batch.state(0)] * 2), "states for 3 chosen slots, not for 2"),
        (lambda batch: batch.set_states([batch.state(0)] * 2, [1, 1]), "slot 1 more than once"),
        (lambda batch: batch.set_states(batch.state(0).to_dict()), "expected a State"),
        (lambda batch: batch.set_states(bee_envs.load("connect_four").new_state(0)), "is of connect_four-v0"),
        (lambda batch: batch.set_states(batch.game.replace(head_start=[0, 1]).new_state(0)), "in head_start"),
        (lambda batch: batch.set_states(mid_game(batch.game, steps=None)), "autoreset=False"),
        (lambda batch: batch.copy_slots([0, 1], [2, 2]), "targets names slot 2 more than once"),
        (lambda batch: batch.copy_slots([0, 1], [2]), "2 sources for 1 targets"),
        (lambda batch: batch.copy_slots([3], [0]), "sources must be"),
        (lambda batch: batch.copy_slots(-1, [0]), "a source must be"),
        (lambda batch: batch.copy_slots([0], [-1]), "targets must be"),
        (
            lambda batch: batch.copy_slots(0, 0, bee_envs.load("connect_four").batch(1)),
            "the other batch is of",
        ),
        (lambda batch: batch.resample(-1), "a seed"),
        (lambda batch: batch.resample([1, 2]), "seeds for 3 chosen slots"),
        (lambda batch: batch.game.batch(1, observation="feature"), "did you mean 'features'"),
        (lambda batch: batch.game.batch(1, threads=0), "threads"),
        (lambda batch: batch.game.playouts(1, player=0), "needs a state"),
        (lambda batch: batch.game.split_features(batch.observations), "features are rows of"),
    ],
)
def test_misuse_is_refused_and_changes_nothing(game, misuse, message):
    batch = game.batch(3, seed=0)
    before = states_of(batch)
    with pytest.raises(BadInputError, match=message):
        misuse(batch)
    assert_holds(batch, before)


def test_each_slot_is_resampled_as_its_state_would_be(game):
    state, batch = mid_game(game), game.batch(4, seed=0)
    worlds = [state.resample(state.player, derive_seed(5, Purpose.RESAMPLE, slot)) for slot in range(3)]
    assert len({world.key() for world in [state, *worlds]}) == 4
    batch.set_states(state)
    batch.resample(5, where=[0, 1, 2])
    assert_holds(batch, [*worlds, state])
    batch.set_states(state)
    batch.resample([8, 9], where=[3, 1])
    assert_holds(batch, [state, state.resample(state.player, 9), state, state.resample(state.player, 8)])


def test_features_rows_hold_the_states_features(game):
    state = mid_game(game)
    for seat in range(2):
        ids, amounts = game.split_features(state.observe(seat, "features"))
        wanted_ids, wanted_amounts = state.features(seat)
        count = len(wanted_ids)
        assert ids[:count].tolist() == wanted_ids.tolist() and np.array_equal(amounts[:count], wanted_amounts)
        assert count > 0 and not ids[count:].any() and not amounts[count:].any()


def test_successors_are_what_each_action_leads_to():
    """Connect Four has no chance, so a successor is the whole step."""
    game = bee_envs.load("connect_four")
    batch, endings = game.batch(6, seed=0, threads=2), 0
    rng = np.random.default_rng(0)
    for _ in range(12):
        batch.step((rng.random(batch.masks.shape) * batch.masks).argmax(axis=1))
        found = batch.successors(where=[0, 2, 3, 5])
        assert np.array_equal(np.diff(found.starts), batch.masks.sum(axis=1) * batch.select([0, 2, 3, 5]))
        for slot in (0, 2, 3, 5):
            rows = range(*found.starts[slot : slot + 2])
            assert found.actions[rows].tolist() == batch.state(slot).legal_actions()
            for row in rows:
                after, mover = batch.state(found.slots[row]), batch.players[slot]
                after.apply(found.actions[row])
                assert np.array_equal(found.features[row], after.observe(mover, "features"))
                assert (found.done[row], found.returns[row]) == (after.is_over, after.returns[mover])
        endings += found.done.sum()
        assert not found.moves_again.any()
    assert endings and len(batch.successors(where=[])) == 0


def test_successors_show_nothing_hidden_and_change_nothing(game):
    batch, rng, again = game.batch(8, seed=0), np.random.default_rng(0), 0
    for step in range(40):
        before, found = batch.records.tobytes(), batch.successors()
        assert batch.records.tobytes() == before
        batch.resample(step)
        np.testing.assert_equal(vars(batch.successors()), vars(found))
        for row in np.flatnonzero(found.moves_again)[:2]:
            after = batch.state(found.slots[row])
            mover = after.player
            after.apply(found.actions[row])
            assert after.player == mover and np.array_equal(
                found.features[row], after.observe(mover, "features")
            )
            assert found.leads[row] == pytest.approx(after.banked[mover] - after.banked[1 - mover])
            again += 1
        batch.step((rng.random(batch.masks.shape) * batch.masks).argmax(axis=1))
    assert again


@each_game
def test_keys_are_equal_for_equal_positions_and_for_equal_knowledge(name):
    game = bee_envs.load(name)
    state, seen = game.new_state(0), set()
    for step in range(10):
        assert game.state_from_dict(state.to_dict()).key() == state.key()
        for seat in range(2):
            other = state.resample(seat, step)
            assert other.key(seat) == state.key(seat) and other.key() != state.key()
        seen |= {state.key(), state.key(0), state.key(1)}
        play_randomly(state, step, steps=1)
    assert len(seen) == 30


def test_two_orders_of_moves_give_one_key():
    game = bee_envs.load("connect_four")
    states = [game.new_state(0), game.new_state(0)]
    for state, moves in zip(states, ([0, 1, 2, 3], [2, 3, 0, 1]), strict=True):
        for move in moves:
            state.apply(move)
    assert states[0].key() == states[1].key()


def test_playouts_go_on_from_a_state(game):
    moves = play_randomly(game.new_state(3))
    state = game.new_state(3)
    for move in moves[:-1]:
        state.apply(move)
    before, ends = state.key(), [state.copy() for _ in state.legal_actions()]
    for end, action in zip(ends, state.legal_actions(), strict=True):
        end.apply(action)
    result = game.playouts(200, seed=0, state=state)
    assert state.key() == before
    last_moves = result.steps == 1
    assert set(map(tuple, result.scores[last_moves])) == {tuple(end.scores) for end in ends if end.is_over}
    finished = mid_game(game, steps=None)
    result = game.playouts(2, state=finished)
    assert not result.steps.any() and np.array_equal(result.scores, [finished.scores] * 2)


def test_playouts_for_a_seat_depend_only_on_what_it_knows(game):
    state = mid_game(game)
    for seat in range(2):
        fair = vars(game.playouts(50, seed=0, state=state, player=seat))
        other = state.resample(seat, 1)
        np.testing.assert_equal(vars(game.playouts(50, 0, threads=2, state=other, player=seat)), fair)
        assert not np.array_equal(*(game.playouts(50, 0, state=each).scores for each in (state, other)))
