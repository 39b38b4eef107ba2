"""The tables, the opponents, the rewards and the teacher of self-play."""

import numpy as np
import pytest

import bee_agents
import bee_envs
from bee_training.ppo.self_play import open_table, share_slots
from bee_training.released_ppo.advised import AdvisedEnv
from bee_training.released_ppo.pool import Rivals
from bee_training.released_ppo.shaping import find_leads
from tests.adapters.tables import Prefers, pick
from tests.training.test_released_ppo import GAME, learner_of


@pytest.mark.parametrize(
    ("slots", "share", "expected"), [(100, 0.6, [20, 60, 20]), (3, 1, [1, 1, 1]), (9, 0, [4, 1, 4])]
)
def test_every_player_count_gets_a_slot(slots, share, expected):
    games = [bee_envs.load("queenz", players=players) for players in (2, 3, 4)]
    assert share_slots(games, games[1], slots, share) == expected
    with pytest.raises(bee_envs.BadInputError, match="at least 3"):
        share_slots(games, games[1], 2, share)


def test_a_table_opens_with_every_seat_at_many_stages():
    table = open_table(bee_envs.load("queenz", players=3), 64, seed=0)
    assert np.array_equal(table.batch.players, table.seats) and set(table.seats) == {0, 1, 2}
    assert len(set(table.batch.slots["steps"])) > 32


@pytest.mark.parametrize(("shaping", "weight"), [("none", 0), ("score", 1), ("estimate", 1)])
def test_a_games_rewards_add_up_to_its_return_and_its_change_in_lead(shaping, weight):
    table, rng = open_table(GAME, 1, seed=0), np.random.default_rng(0)
    env, games = AdvisedEnv([table], shaping), [[]]
    env.endings = []
    while len(games) < 4:
        _, rewards, dones, _ = env.step(pick(env.action_masks(), rng))
        games[-1].append(rewards[0])
        if dones[0]:
            payoff, score = env.endings[-1]
            final_lead = 2 * score - table.batch.final_scores.sum()
            if len(games) > 1:  # the first was joined part-way
                expected = payoff + weight * final_lead / GAME.spec.search.lead_scale
                assert sum(games[-1]) == pytest.approx(expected, abs=1e-4)
            games.append([*find_leads(table.batch, table.seats, shaping)])
    assert (np.count_nonzero(games[1]) > 10) == (shaping == "estimate")


def test_the_advice_is_best_for_what_greedy_plays():
    table, greedy = open_table(GAME, 200, seed=0), bee_agents.make("greedy", seed=0)
    advice = AdvisedEnv([table], "none").reset()[:, GAME.observation_size :]
    assert advice.max() == 0 and np.mean(advice[table.batch.masks == 1] < 0) > 0.8
    assert np.mean(advice[np.arange(200), greedy.act_batch(table.batch)] > -1e-3) > 0.98  # ties may part ways


def test_a_half_made_turn_is_judged_by_its_end():
    """After a rotation only the place is left to choose, so the narrowest search is exact."""
    game = bee_envs.load("radioactive_bees")
    table, greedy = open_table(game, 200, seed=0), bee_agents.make("greedy", seed=0)
    advice = AdvisedEnv([table], "none").reset()[:, game.observation_size :]
    best = greedy.act_batch(table.batch)
    turning = [slot for slot, action in enumerate(best) if game.action_name(action).startswith("rotate")]
    assert len(turning) > 20 and advice[turning].min() < -1
    assert advice[turning, best[turning]].min() > -1e-3


def test_the_searcher_and_the_snapshot_share_the_slots():
    batch, snapshot = open_table(GAME, 8, seed=0).batch, bee_agents.make("random", seed=0)
    actions = Rivals(snapshot, Prefers(), 0.25).act_batch(batch, np.ones(8, bool))
    assert actions.tolist() == [*batch.masks[:2].argmax(1), *snapshot.act_batch(batch)[2:]]


def test_a_named_opponent_plays_every_other_seat(tmp_path):
    (tmp_path / "leftist.py").write_text(
        "class Leftist:\n    def act(self, state):\n        return state.legal_actions()[0]\n"
    )
    game, name = bee_envs.load("connect_four"), f"{tmp_path / 'leftist.py'}:Leftist"
    for settings, is_alone in (({"opponent": name}, True), ({"searcher": name}, False)):
        (table,) = learner_of(game, **settings).env.tables
        table.reset()
        replies = table.batch.observations[table.seats == 1]
        assert (len(np.unique(replies, axis=0)) == 1) == is_alone
