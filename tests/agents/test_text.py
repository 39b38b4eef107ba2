"""The text agent: what its prompts hold, how its replies are read, and what follows a bad one."""

import random

import pytest

import bee_envs
from bee_agents import ReplyCounts, TextAgent, read_move
from bee_envs import BadInputError, IllegalActionError
from tests.adapters.tables import every_game, table


class Scripted(TextAgent):
    def __init__(self, *replies, **settings):
        super().__init__(**settings)
        self.replies, self.prompts = list(replies), []

    def reply(self, prompt):
        self.prompts.append(prompt)
        return self.replies.pop(0)


def random_states(game, seed):
    state, dice = game.new_state(seed), random.Random(seed)
    while not state.is_over:
        action = dice.choice(state.legal_actions())
        yield state, action
        state.apply(action)


def first_state_with(name, move):
    games = (random_states(table(name), seed) for seed in range(20))
    return next(state for states in games for state, _ in states if move in state.legal_names())


def opening():
    """Queenz begins with `start gardener at` 0 to 23."""
    return table("queenz").new_state(0)


@pytest.mark.parametrize(
    "reply",
    [
        "start gardener at 12",
        '  "START  Gardener at 12."\r\n',
        "start_gardener_at_12",
        "ｓｔａｒｔ\xa0gardener at １２",
        "12",
        "at 12",
        "I would start gardener at 12, since row 3 is rich. 4 orchids lie there.",
        "I could start gardener at 1 or start gardener at 2.\n\n**Move:** `start gardener at 12`",
        "Move: start gardener at 1\nNo, wait. Final answer: 12",
        "Move: start gardener at 12 (better than start gardener at 1)",
        "Move: start gardener at 12\nReason for this move: start gardener at 1 is poor",
        "**Move:**\n```\nstart gardener at 12\n```",
        "start gardener at 12\nIt beats start gardener at 1.",
        '```json\n{"why": "start gardener at 1 is poor", "move": "start gardener at 12"}\n```',
        "<think>Move: start gardener at 1</think>start gardener at 12",
        "Not start gardener at 1. <answer>start gardener at 12</answer>",
        r"Not start gardener at 1, so \boxed{12}",
        "I cannot take 3 yet, so I start gardener at 12",
    ],
)
def test_a_reply_is_read_however_it_is_dressed(reply):
    assert opening().game.action_name(read_move(reply, opening())) == "start gardener at 12"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("", "not name"),
        ("I resign", "not name"),
        ("start gardener at 120", "not name"),
        ("start gardener at -1", "not name"),
        ("start gardener at 1.5", "not name"),
        ("Move: start gardener at 1 or 2", "not name"),
        ("Move: start gardener at 1 or start gardener at 2", "not name"),
        ("<think>start gardener at 1", "not name"),
        ("Maybe start gardener at 1, maybe start gardener at 2", "several"),
        ("start gardener at 1\nstart gardener at 2", "several"),
        ("I could start gardener at 1. Move: take 3", "'take 3' is not legal"),
        pytest.param("* " * 20_000, "not name", id="long"),
    ],
)
def test_a_reply_that_is_not_one_legal_move_is_refused(reply, cause):
    with pytest.raises(IllegalActionError, match=cause):
        read_move(reply, opening())


@pytest.mark.parametrize("reply", ["take 0+0", "take 0 and 1", "take 0, 1", "take 0+1+2+3"])
def test_a_longer_move_is_not_read_as_the_start_of_its_name(reply):
    state = first_state_with("queenz", "take 0")
    with pytest.raises(IllegalActionError):
        read_move(reply, state)


def test_a_bare_number_is_no_move_where_the_moves_are_of_several_kinds():
    state = first_state_with("pollen", "discard 3")
    with pytest.raises(IllegalActionError, match="not name"):
        read_move("3", state)


def test_after_a_label_a_long_name_may_lack_its_first_word():
    state = first_state_with("pollen", "place 3 face down in column 0")
    action = read_move("Move: 3 face down in column 0\n\nMake one", state)
    assert state.game.action_name(action) == "place 3 face down in column 0"
    with pytest.raises(IllegalActionError, match="not name"):
        read_move("Move: 3", state)


def test_coordinates_may_be_typeset():
    state = first_state_with("radioactive_bees", "place at 1,-2")
    for reply in ("Place at (1, −2)", "Move: (1,–2)"):
        assert state.game.action_name(read_move(reply, state)) == "place at 1,-2"


@every_game
def test_every_legal_move_is_read_as_itself(name):
    seen = set()
    for state, _ in random_states(table(name), 0):
        for action in set(state.legal_actions()) - seen:
            move = state.game.action_name(action)
            assert read_move(move, state) == read_move(f"Hm. Move: {move.title()}.", state) == action
            seen.add(action)
    assert len(seen) >= 7


def test_a_bad_reply_is_quoted_with_its_fault_and_asked_again():
    agent = Scripted(None, "take 3", "Move: 5")
    assert opening().game.action_name(agent.act(opening())) == "start gardener at 5"
    assert agent.reply_counts == ReplyCounts(replies=3, bad_replies=2, random_moves=0)
    assert agent.prompts[2].startswith(agent.prompts[0])
    assert "'take 3' is not legal" in agent.prompts[2] and "not legal" not in agent.prompts[1]


def test_once_the_retries_are_spent_the_seed_chooses_or_the_game_is_given_up():
    def moves(seed):
        agent = Scripted(*["no"] * 20, retries=1)
        agent.reset(opening().game, 1, seed)
        played = [agent.act(opening()) for _ in range(10)]
        assert agent.reply_counts == (20, 20, 10)
        return played

    assert moves(1) == moves(1) != moves(2)
    assert len(set(moves(1))) > 3 and set(moves(1)) <= set(opening().legal_actions())
    with pytest.raises(IllegalActionError, match="'never' could not be played"):
        Scripted("never", retries=0, forfeit=True).act(opening())


def test_mistakes_in_the_program_are_no_bad_replies():
    with pytest.raises(TypeError, match="must return text"):
        Scripted({"content": "5"}).act(opening())
    for settings, cause in [({"retries": -1}, "retries"), ({"retry": 1}, "retry"), ({"forfeit": 1}, "true")]:
        with pytest.raises(BadInputError, match=cause):
            Scripted(**settings)


def test_the_prompt_has_the_rules_the_view_the_latest_events_and_the_moves():
    state, agent = opening(), Scripted(history=2)
    agent.on_events([{"text": text} for text in ("First.", "Second.", "Third.")])
    prompt = agent.write_prompt(state)
    parts = [state.game.rules_text.strip(), state.render(), state.prompt(), "\n".join(state.legal_names())]
    assert all(part in prompt for part in parts) and prompt.startswith("You are Player 1 ")
    assert "(1 earlier event left out.)\nSecond.\nThird." in prompt and "First." not in prompt
    agent.reset(state.game, 1, 0)
    assert "Third." not in agent.write_prompt(state)
    unlisted = Scripted(list_moves=False).write_prompt(state)
    assert "start gardener at 0" in unlisted and "start gardener at 12" not in unlisted


@pytest.mark.parametrize("name", ["pollen", "petrichor", "queenz", "planet_bee"])
def test_a_prompt_is_the_same_whatever_is_hidden(name):
    agent, differed = Scripted(), 0
    for step, (state, _) in zip(range(30), random_states(bee_envs.load(name), 1), strict=False):
        world = state.resample(state.player, step)
        assert agent.write_prompt(world) == agent.write_prompt(state)
        differed += world.to_dict() != state.to_dict()
    assert differed
