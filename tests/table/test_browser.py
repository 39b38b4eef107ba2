"""The page, in real Chromium."""

import json
import re

import pytest

import bee_envs
from bee_app.table.session import Session
from bee_app.table.views import Step
from bee_envs.engine import State
from tests.table.support import PHONE, click_through, start_game

#: The default window costs twice the CPU time to paint.
SMALL = {"viewport": {"width": 900, "height": 560}}


def download(page, tmp_path):
    with page.expect_download() as pending:
        page.click("#download")
    pending.value.save_as(tmp_path / "replay.json")
    return bee_envs.Replay.load(tmp_path / "replay.json")


def settle(page):
    page.wait_for_selector("#table[aria-busy=false]")


def log(page):
    return page.locator("#log li > :nth-child(2)").all_inner_texts()


def open_game(page, table, name, players, **options):
    address, room = table
    key = room.deal(bee_envs.load(name, players=len(players), **options), players)
    page.goto(f"{address}/#game/{key}")
    settle(page)
    return room.find(key, Session)


@pytest.mark.parametrize("game", bee_envs.available_games())
def test_a_game_is_played_to_its_end_by_clicking_the_picture(open_page, table, tmp_path, game):
    page = open_page(SMALL)
    start_game(page, table[0], game, ["person", "random"])
    clicks = len(list(click_through(page)))
    replay = download(page, tmp_path)
    assert replay.ending and replay.check() is None and replay.players == ["person", "random"]
    assert clicks >= 4 and "Game over" in page.inner_text("#status")
    if replay.game.spec.score_sources:
        assert page.locator("#scores .total td").all_inner_texts() == [f"{s:g}" for s in replay.scores]


def record_pollen(page, address, tmp_path, rounds):
    """All that passes between the page and the server until the game's last answer, and the replay."""
    answers = []
    page.on("response", lambda answer: answers.append(answer))
    start_game(page, address, "pollen", ["person", "random"], old_sneaky_bee=True, rounds=rounds)
    list(click_through(page))
    traffic = [f"{a.url} {a.request.post_data} {a.headers}\n{a.text()}" for a in answers]
    return traffic, download(page, tmp_path)


def leaks(traffic, replay):
    """What the traffic holds that seat 0 may not know.

    Each view must be the one that the replay gives after all that seat 0 cannot know has been drawn afresh.
    """
    states, game, found = list(replay), replay.game, set()
    secret = [str(word) for word in (replay.seed, *states[0].to_dict()["streams"])] + [f"{replay.seed:x}"]
    found |= {"seed" for text in traffic for word in secret if word in text}
    views = [json.loads(text.partition("\n")[2]) for text in traffic if '"picture":' in text]
    assert len(views) > 20
    for view in views:
        state = states[view["log"][-1]["end"] if view["log"] else 0].resample(0, 1)
        told = [
            move.action if move.player == 0 else game.public_action_name(move.action)
            for move in replay.moves[: view["log"][-1]["end"] if view["log"] else 0]
        ]
        expected = {
            "picture": state.render("svg", 0),
            "scores": state.scores.tolist(),
            "sources": state.scores_by_source,
            "log": " · ".join(told),
            "moves": state.legal_names() if state.player == 0 else [],
        }
        sent = view | {
            "log": " · ".join(line["text"] for line in view["log"]),
            "moves": [move["name"] for move in view["moves"]],
        }
        found |= {key for key in expected if sent[key] != expected[key]}
        found |= view.keys() - expected.keys() - set(PUBLIC)
    others = [text for text in traffic if '"picture":' not in text]
    return found | {"cards" for text in others if re.search(r"bumblebee \w|face down", text, re.IGNORECASE)}


PUBLIC = (
    "title",
    "viewer",
    "mover",
    "head_start",
    "players",
    "revision",
    "ways",
    "way",
    "agent_moves",
    "no_undo",
)


def test_pollen_sends_no_hidden_card_and_no_seed(open_page, table, tmp_path):
    traffic, replay = record_pollen(open_page(SMALL), table[0], tmp_path, rounds=2)
    hidden = {replay.game.public_action_name(move.action) for move in replay.moves if move.player == 1}
    assert "give a card" in hidden and any("a card face down" in name for name in hidden)
    assert leaks(traffic, replay) == set()


def test_that_check_finds_a_leak(open_page, table, tmp_path, monkeypatch):
    view, to_dict = Session.view, State.to_dict
    with monkeypatch.context() as patch:
        patch.setattr(Session, "view", lambda self, way=None: view(self, way) | {"title": str(self._deal)})
        patch.setattr(Step, "name_for", lambda self, viewer: self.before.game.action_name(self.action))
        patch.setattr(State, "to_dict", lambda self, player=None: to_dict(self))
        traffic, replay = record_pollen(open_page(SMALL), table[0], tmp_path, rounds=1)
    assert leaks(traffic, replay) == {"seed", "log", "picture"}


def test_a_piece_previews_turns_and_is_placed_as_one_move(open_page, table):
    page = open_page()
    open_game(page, table, "radioactive_bees", ["person", "person"])
    page.locator("[data-actions]").first.click()
    place = page.locator("[data-actions]:has(.preview) > :first-child").nth(12)
    place.hover()
    shown = page.locator(".preview:visible")
    before = shown.inner_html()
    page.keyboard.press("r")
    settle(page)
    assert shown.inner_html() != before and log(page) == ["tile 0"]
    page.mouse.down()
    page.mouse.up()
    settle(page)
    assert re.fullmatch(r"tile 0 · rotate 1 · place at \S+", *log(page))
    page.reload()
    settle(page)
    assert len(log(page)) == 1 and "Player 1" in page.inner_text("#status")
    page.keyboard.press("u")
    settle(page)
    assert log(page) == ["tile 0"]


def test_on_a_phone_the_first_tap_tries_a_piece_and_a_button_turns_it(open_page, table):
    page = open_page(PHONE)
    open_game(page, table, "radioactive_bees", ["person", "person"])
    assert page.locator("#picture > svg").count() == 3
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator("[data-actions]").first.tap()
    page.tap("#turn")
    settle(page)
    place = page.locator("[data-actions] > :first-child").nth(12)
    place.tap()
    assert page.locator(".preview:visible").count() == 1 and log(page) == ["tile 0"]
    place.tap()
    settle(page)
    assert log(page)[0].startswith("tile 0 · rotate 1 · place at")


def test_the_keyboard_a_hint_and_the_handover(open_page, table):
    page = open_page()
    open_game(page, table, "pollen", ["person", "person"])
    page.keyboard.press("m")
    first = page.inner_text("#moves button")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    settle(page)
    page.keyboard.press("h")
    best = page.inner_text("#hints button span")
    page.click("#hints button")
    page.wait_for_selector("#handover")
    assert log(page) == [f"{first} · {best}"] and page.inner_html("#picture") == ""
    page.click("#take-seat")
    page.wait_for_selector("#picture [data-actions]")


def test_a_stale_move_is_explained_and_a_slow_answer_announced(open_page, table):
    page = open_page(refusals=True)
    session = open_game(page, table, "connect_four", ["person", "person"])
    session.move(0, None)  # as from another tab
    with session.lock:
        page.click("[data-actions='3']")
        assert "compiles" in page.wait_for_selector("#busy").inner_text()
    assert "has moved on" in page.wait_for_selector("#error").inner_text()
    settle(page)
    assert log(page) == ["column 0"] and page.is_hidden("#busy")


def test_a_replay_is_uploaded_stepped_scrubbed_charted_and_downloaded(open_page, table, tmp_path):
    names = ["<img src=x onerror=alert(1)>", "José"]
    replay = bee_envs.Replay.record(bee_envs.load("connect_four"), 5, [0, 1, 0, 1, 0, 1, 0], names)
    replay.save(tmp_path / "mine.json")
    page = open_page()
    page.goto(table[0])
    page.set_input_files("#upload", tmp_path / "mine.json")
    page.wait_for_selector("#chart-note:has-text('rough guide')")
    assert len(page.locator("#chart polyline").first.get_attribute("points").split()) == 8
    assert names[0] in page.inner_text("#players")
    page.click("#forward")
    page.keyboard.press("ArrowRight")
    page.wait_for_selector("#status:has-text('Step 2 of 7: column 1')")
    page.fill("#scrub", "7")
    page.wait_for_url("**/7")
    page.reload()
    page.wait_for_selector("#status:has-text('player 0 wins')")
    assert download(page, tmp_path) == replay
