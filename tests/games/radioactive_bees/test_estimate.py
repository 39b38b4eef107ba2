"""What the estimate makes `greedy` do in plain cases."""

import bee_agents
from tests.games.radioactive_bees.positions import build, floor, load, strip_game


def test_greedy_does_not_pay_for_a_valuable_bee():
    state = build(strip_game(), floor((1, 9), (1, 10)), {(1, 9): [3]})
    greedy = bee_agents.make("greedy", 0)
    while state.turn == 0:
        state.apply(greedy.act(state))
    assert list(state.scores) == [0, 1]


def test_the_solo_prospect_follows_the_score_and_ignores_a_head_start():
    def prospect(**options):
        return bee_agents.make("greedy", 0).analyse(load(1, **options).new_state(0))[0][1]

    assert prospect(starting_score=40) < 0 < prospect(starting_score=80)
    assert prospect(head_start=[50]) == prospect()
