"""Self-play with a beam, in Queenz, whose turns have many steps."""

import numpy as np
import pytest

import bee_envs
from bee_agents.networks import sparse
from bee_agents.networks.weights import shipped_weights
from bee_envs.engine import new_records
from bee_training.zero.samples import History, new_samples
from bee_training.zero.searched_play import STRAYING, new_searcher, play_searched_games
from bee_training.zero.self_play import WORLD, Style, new_player
from tests.training.test_zero import learn, weights_in

GAME = bee_envs.load("queenz")


def play(beam, games):
    """The samples, and the seats' mean score in each game."""
    player = new_player(GAME, sparse.new_network(GAME, *sparse.join(GAME, shipped_weights("champion", GAME))))
    samples, style, scores = new_samples(GAME, 200 * games), Style(temperature=0.3, td_lambda=0.8), []
    spaces = new_records(History), 1, np.zeros(1), new_searcher(GAME, beam)
    for _ in range(games):
        GAME.compile(play_searched_games)(GAME.rules, player, style, samples, *spaces)
        scores.append(player.states["points"][WORLD].sum() / GAME.num_players)
    return samples, np.array(scores)


def test_a_wider_beam_plays_better_turns():
    narrow, wide = (play(beam, 60)[1] for beam in (1, 16))
    assert wide.mean() - narrow.mean() > 3 * np.sqrt((wide.var() + narrow.var()) / 60)


def test_every_move_but_the_last_is_a_sample_and_only_a_straying_one_gives_anything_away():
    samples, _ = play(4, 20)
    totals = samples.totals[0]
    rows = samples.rows[: totals["rows"]]
    assert totals["rows"] == totals["moves"] - 20 and samples.chosen.sum() >= totals["moves"]
    assert 0 < np.mean(rows["best"] > rows["played"]) < STRAYING
    # The network is already trained, so its values are right on average.
    targets = rows["banked"] + rows["target"] * shipped_weights("champion", GAME).tensors["scale"]
    assert np.mean(targets - rows["played"]) == pytest.approx(0, abs=1)


def test_the_setting_changes_what_is_learnt_and_a_seed_repeats(tmp_path):
    for name, beam in (("a", 4), ("b", 4), ("c", 2)):
        learn(tmp_path / name, 1, GAME, beam=beam)
    assert weights_in(tmp_path / "a") == weights_in(tmp_path / "b") != weights_in(tmp_path / "c")
