"""What each game says of its steps and its rules. `check_game` adds the checks of places and secrets."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import bee_envs
from bee_envs.drawing import colour_fills
from bee_envs.drawing.colours import FILLS
from tests.reference.compare import second_box
from tools import write_rules
from tools.check_events import GAMES, check_one, variants


def steps(game, seed):
    """Each state of a random game, with the action that is played from it."""
    state, rng = game.new_state(seed), random.Random(seed)
    while not state.is_over:
        action = rng.choice(state.legal_actions())
        yield state.copy(), action
        state.apply(action)


def told(game, seed, player=None):
    return [event for state, action in steps(game, seed) for event in state.explain(action, player)]


def last_step(game, seed):
    *_, last = steps(game, seed)
    return last


@pytest.mark.parametrize("name", GAMES)
def test_every_step_is_told_and_every_point_explained(name):
    counts = check_one(variants(name)[-1], seed=0)
    assert counts["score"] > 0 and counts["scoring"] + counts["ending"] > 0 and counts["end"] == 1


@pytest.mark.parametrize("name", GAMES)
def test_a_stop_shows_the_scores_before_it_and_what_it_adds(name):
    game = bee_envs.load(name)
    state, action = last_step(game, seed=1)
    before = state.to_dict()
    events = state.explain(action, 0)
    assert state.to_dict() == before and json.loads(json.dumps(events)) == events
    stop = [event for event in events if "position" in event][-1]
    state.apply(action)
    picture = game.render_event(stop, 0)
    assert stop["title"] in picture and "data-actions" not in picture
    for seat, points in enumerate(stop["position"]["points"]):
        assert sum(points.values()) + stop["gains"].get(f"seat-{seat}", 0) == state.scores[seat]
    assert events[-1]["text"] == state.prompt()


def test_threads_are_told_the_same():
    game = bee_envs.load("pollen")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda seed: told(game, seed), range(4))) == [told(game, n) for n in range(4)]


def test_bad_input_is_refused():
    game = bee_envs.load("pollen")
    state = game.new_state(0)
    with pytest.raises(bee_envs.IllegalActionError):
        state.explain("pass")
    with pytest.raises(bee_envs.BadInputError, match="a seat must be"):
        state.explain(state.legal_actions()[0], 2)
    with pytest.raises(bee_envs.BadInputError, match="only a scoring stop"):
        game.render_event(state.explain(state.legal_actions()[0])[0])


def test_a_game_without_words_gets_plain_ones():
    game = bee_envs.load("connect_four")
    state = game.new_state(0)
    assert state.explain(3, 1) == [{"kind": "action", "text": "Player 0 plays: column 3."}]
    assert (state.prompt(), state.prompt(1)) == ("Choose a move.", "Player 0 is to play.")
    assert "Connect Four" in game.rules_text


def test_pollen_shows_the_first_rounds_board_and_objectives_but_no_hand():
    game = bee_envs.load("pollen")
    first = game.new_state(2).to_dict()
    position = next(event["position"] for event in told(game, 2, player=0) if "position" in event)
    assert position["round"] == 1 and position["objectives"] == first["objectives"]
    assert position["board"] and all(laid["card"] for laid in position["board"])
    assert not any(position["hands"][1] + position["decks"][0] + position["decks"][1])


@pytest.mark.parametrize(
    ("name", "options", "secret"),
    [
        ("petrichor", {}, "(Frost|Sun|Wind|Rain) card"),
        ("radioactive_bees", {"action_tiles": True}, "dealt the"),
    ],
)
def test_a_deal_is_named_only_to_its_owner(name, options, secret):
    """`check_game` seldom finds two worlds alike after a deal, since the viewer's own share changes too."""
    game = bee_envs.load(name, **options)
    for state, action in steps(game, 0):
        after = state.copy()
        after.apply(action)
        if after.to_dict()["round"] == 2:
            break
    for viewer in (0, 1):
        deals = [event["text"] for event in state.explain(action, viewer) if event["kind"] == "deal"]
        assert [bool(re.search(secret, text)) for text in deals] == [viewer == 0, viewer == 1]


def test_southern_winds_score_is_explained():
    game = bee_envs.load("petrichor", players=1)
    state, action = last_step(game, 3)
    state.apply(action)
    points = [event["neutral_points"] for event in told(game, 3) if event["kind"] == "neutral_score"]
    assert sum(points) == state.to_dict()["neutral"]["points"] > 0


def test_queenz_warns_of_the_last_turn():
    game = bee_envs.load("queenz")
    assert last_step(game, 0)[0].prompt().startswith("This is your last turn.")
    assert "last turn" not in game.new_state(0).prompt()


def test_planet_bee_promises_no_more_harvests_once_a_dome_is_full():
    game = bee_envs.load("planet_bee", components={"dome": {"two_or_three_players": ["l l", "l d l", "l l"]}})
    state = game.new_state(0)
    assert "3 more after it" in str(state)
    events = state.explain("take spring")
    state.apply("take spring")
    assert "last_round" in [event["kind"] for event in events]
    assert "Last round, as a dome is full" in str(state) and "more after it" not in str(state)
    assert state.prompt().startswith("This is your last turn.")


def test_renamed_colours_are_drawn_as_named():
    colours = ["green", "Dark Purple", "white", "sky", "pale green"]
    fills = colour_fills(colours)
    assert fills[:3] == [FILLS["green"], FILLS["purple"], FILLS["white"]] and len(set(fills)) == 5
    picture = bee_envs.load("queenz", components={"colours": colours}).new_state(0).render("svg")
    assert FILLS["green"] in picture and FILLS["purple"] in picture


@pytest.mark.parametrize("name", GAMES)
def test_the_manual_has_the_rules_text(name):
    """If this fails, run `python -m tools.write_rules`."""
    page = write_rules.PAGES / f"{name}.md"
    text = page.read_text(encoding="utf-8")
    assert " ".join(bee_envs.load(name).rules_text.split()) in " ".join(text.split())
    assert write_rules.written(page) == text


@pytest.mark.parametrize("name", GAMES)
def test_the_rules_text_follows_the_components(name):
    assert bee_envs.load(name, components=second_box(name)).rules_text != bee_envs.load(name).rules_text
    for game in variants(name):
        assert not re.search(r"[{}]|\bNone\b(?!\. \|)|\b1 (points|cards|drops)", game.rules_text)
        assert set(game.score_sources) <= set(game.spec.score_sources)


def test_the_rules_text_follows_the_options_and_keeps_names_as_text():
    flowers = ["<b>rose</b>", "a|b", "*c*", "d\n# e", "f"]
    game = bee_envs.load("pollen", young_osmia=True, head_start=[0, 2], components={"flowers": flowers})
    assert r"\<b\>rose\</b\>, a\|b, \*c\*, d \# e and f" in game.rules_text
    assert "no objectives" in game.rules_text and "+2 for Player 1" in game.rules_text
    assert game.score_sources == ("flowers",)
