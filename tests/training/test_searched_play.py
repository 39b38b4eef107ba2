"""Self-play with a beam. A turn of Queenz has many steps, and a move of Radioactive Bees joins several."""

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


def play(game, beam, games):
    """The samples, and the seats' mean score in each game."""
    player = new_player(game, sparse.new_network(game, *sparse.join(game, shipped_weights("champion", game))))
    samples, style, scores = new_samples(game, 400 * games), Style(temperature=0.3, td_lambda=0.8), []
    spaces = new_records(History), 1, np.zeros(1), new_searcher(game, beam)
    for _ in range(games):
        game.compile(play_searched_games)(game.rules, player, style, samples, *spaces)
        scores.append(player.states["points"][WORLD].sum() / game.num_players)
    return samples, np.array(scores)


def test_a_wider_beam_plays_better_turns():
    narrow, wide = (play(GAME, beam, 60)[1] for beam in (1, 16))
    assert wide.mean() - narrow.mean() > 3 * np.sqrt((wide.var() + narrow.var()) / 60)


@pytest.mark.parametrize(("name", "joins_steps"), [("queenz", False), ("radioactive_bees", True)])
def test_every_move_but_the_last_is_a_sample_and_only_a_straying_one_gives_anything_away(name, joins_steps):
    game = bee_envs.load(name)
    samples, _ = play(game, 4, 20)
    totals = samples.totals[0]
    rows = samples.rows[: totals["rows"]]
    assert totals["rows"] == totals["moves"] - 20
    assert (samples.chosen.sum() > 1.2 * totals["moves"]) == joins_steps
    assert 0 < np.mean(rows["best"] > rows["played"]) < STRAYING
    # The network is already trained, so its values are right on average.
    targets = rows["banked"] + rows["target"] * shipped_weights("champion", game).tensors["scale"]
    assert np.mean(targets - rows["played"]) == pytest.approx(0, abs=1)


def test_the_setting_changes_what_is_learnt_and_a_seed_repeats(tmp_path):
    for name, beam in (("a", 4), ("b", 4), ("c", 2)):
        learn(tmp_path / name, 1, GAME, beam=beam)
    assert weights_in(tmp_path / "a") == weights_in(tmp_path / "b") != weights_in(tmp_path / "c")
