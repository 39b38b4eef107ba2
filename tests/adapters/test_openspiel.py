import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import bee_envs
from bee_envs import BadInputError, IllegalActionError
from bee_envs.adapters import openspiel
from bee_envs.engine import make_agent
from tests.adapters.tables import CLAIM, every_game, every_table, strict, table

pytestmark = strict
pyspiel = pytest.importorskip("pyspiel")


def dealt(game, seed, steps=0):
    state, rng = openspiel.load(game).new_initial_state(), np.random.default_rng(0)
    for byte in seed.to_bytes(8, "little"):
        state.apply_action(byte)
    for _ in range(steps):
        state.apply_action(rng.choice(state.legal_actions()))
    return state


@every_table
def test_random_sim_test_passes_with_serialisation(name, players):
    pyspiel.random_sim_test(openspiel.load(name, players=players), num_sims=1, serialize=True, verbose=False)


@every_table
def test_the_chance_nodes_spell_the_seed_and_a_history_replays(name, players):
    game = table(name, players)
    assert dealt(game, 2**63 + 5).game_state().to_dict() == game.new_state(2**63 + 5).to_dict()
    assert str(dealt(game, 1)) != str(dealt(game, 2))
    state = dealt(game, 1, steps=5)
    replayed = state.get_game().new_initial_state()
    for action in state.history():
        replayed.apply_action(action)
    assert str(replayed) == str(state)
    assert np.array_equal(state.observation_tensor(0), state.game_state().observe(0))


@every_table
def test_a_resample_keeps_the_players_view_and_no_trace_of_the_seed(name, players):
    state = dealt(table(name, players), 77, steps=6)
    for seat in range(players):
        other = state.resample_from_infostate(seat, np.random.default_rng(1).random)
        assert other.information_state_string(seat) == state.information_state_string(seat)
        assert other.observation_tensor(seat) == state.observation_tensor(seat)
        assert other.history() == [] and str(other) != str(state)
        again = other.resample_from_infostate(seat, np.random.default_rng(1).random)
        assert again.serialize() == other.serialize()


def test_no_view_shows_the_seed():
    game = bee_envs.load(CLAIM)
    assert dealt(game, 1).information_state_string(0) == dealt(game, 2).information_state_string(0)
    empty = openspiel.load(game).new_initial_state()
    assert empty.child(1).information_state_string(0) == empty.child(2).information_state_string(0)


@every_game
def test_copies_are_independent_and_keep_the_options(name):
    game = table(name, table(name).spec.players[-1])
    if game.spec.score_sources:
        game = game.replace(head_start=[1.5] * game.num_players)
    state = dealt(game, 3, steps=4)
    before = str(state)
    assert pyspiel.load_game(str(state.get_game())).game.settings() == game.settings()
    assert pickle.loads(pickle.dumps(state.get_game())).game.settings() == game.settings()
    for twin in (state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        assert (str(twin), twin.history()) == (before, state.history())
        twin.apply_action(twin.legal_actions()[0])
        assert str(state) == before != str(twin)


def test_a_pickled_state_opens_in_a_new_process_which_exits_cleanly():
    state = dealt(table("queenz", 3), 3, steps=4)
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer))"
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(state), capture_output=True)
    assert (done.returncode, done.stdout.decode().strip()) == (0, str(state)), done.stderr


def test_an_illegal_action_raises_and_changes_nothing():
    for state in (openspiel.load(CLAIM).new_initial_state(), dealt(CLAIM, 0)):
        before = str(state), state.history()
        with pytest.raises(IllegalActionError):
            state.apply_action(256)
        assert (str(state), state.history()) == before


@every_table
def test_the_ismcts_agent_repeats_and_cannot_peek(name, players):
    state = dealt(table(name, players), 5, steps=3).game_state()
    views = [state, state.resample(state.player, 1)]
    actions = [make_agent("openspiel_ismcts:simulations=4", seed=2).act(view) for view in views]
    assert actions[0] == actions[1] and actions[0] in state.legal_actions()


def test_the_ismcts_agent_finds_the_winning_move():
    state = bee_envs.load(CLAIM).new_state(0)
    assert {openspiel.IsmctsAgent(20, seed).act(state) for seed in range(5)} == {0}
    state.apply("claim")
    with pytest.raises(BadInputError, match="over"):
        openspiel.IsmctsAgent().act(state)
    with pytest.raises(BadInputError, match="simulations"):
        openspiel.IsmctsAgent(simulations=0)


@every_game
def test_the_stock_bot_plays_with_its_own_sampler(name):
    from open_spiel.python.algorithms import ismcts, mcts

    state = dealt(table(name), 5)
    evaluator = mcts.RandomRolloutEvaluator(max_length=5)
    bot = ismcts.ISMCTSBot(state.get_game(), evaluator, 2.0, 2 * len(state.legal_actions()))
    for _ in range(3):
        state.apply_action(bot.step(state))
    assert len(state.history()) == 8 + 3


def test_an_information_state_recalls_the_order_in_which_cards_came():
    """Two games that differ only in the order of two of seat 0's cards, played with the same moves."""
    game, pairs = table("pollen"), 0
    for seed in range(20):
        position = game.new_state(seed).to_dict()
        deck = position["decks"][0]
        first = openspiel.load(game).state_at(game.state_from_dict(position))
        deck[0], deck[2] = deck[2], deck[0]
        second = openspiel.load(game).state_at(game.state_from_dict(position))
        assert first.information_state_string(0) == second.information_state_string(0)
        differed = False
        while first.game_state().turn < 8 and (
            both := set(first.legal_actions()) & set(second.legal_actions())
        ):
            first, second = first.child(min(both)), second.child(min(both))
            looks_same = first.observation_string(0) == second.observation_string(0)
            differed |= not looks_same
            assert (first.information_state_string(0) != second.information_state_string(0)) == differed
            pairs += differed and looks_same
    assert pairs


def test_an_observer_that_is_not_offered_is_none_so_a_playthrough_can_be_made():
    from open_spiel.python.algorithms import generate_playthrough

    game = openspiel.load("connect_four")
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE)
    assert game.make_py_observer(public) is None
    text = generate_playthrough.playthrough(str(game), None, seed=0)
    assert "IsTerminal() = True" in text and "InformationStateString(0)" in text
    assert "InformationStateTensor" not in text


def test_the_registry_describes_each_game_as_it_is():
    openspiel.load("pollen")
    types = {kind.short_name: kind for kind in pyspiel.registered_games()}
    pollen, solo = types["bee_envs_pollen_v0"], types["bee_envs_radioactive_bees_v0"]
    assert (pollen.min_num_players, pollen.max_num_players, pollen.long_name) == (2, 2, "Pollen")
    assert pollen.utility == pyspiel.GameType.Utility.ZERO_SUM
    assert (solo.min_num_players, solo.utility) == (1, pyspiel.GameType.Utility.GENERAL_SUM)


def test_a_state_for_another_number_of_players_is_refused():
    with pytest.raises(BadInputError, match="has 3 players, but the game has 2"):
        openspiel.load("queenz").state_at(bee_envs.load("queenz", players=3).new_state(0))


def test_there_is_no_information_state_tensor_as_the_flag_says():
    state = dealt(table("pollen"), 0)
    assert not state.get_game().get_type().provides_information_state_tensor
    with pytest.raises(pyspiel.SpielError, match="no information-state tensor"):
        state.information_state_tensor(0)
    assert state.get_game().make_py_observer(pyspiel.IIGObservationType(perfect_recall=True)).tensor is None


def test_the_observation_tensor_may_be_the_features():
    game = pyspiel.load_game(str(openspiel.load("pollen", observation="features")))
    state = pickle.loads(pickle.dumps(game)).state_at(table("pollen").new_state(0))
    assert np.array_equal(state.observation_tensor(1), state.game_state().observe(1, "features"))
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
