"""The page, in real Chromium."""

import re

import pytest

import bee_envs
from bee_app.table.review import Review
from bee_app.table.session import Session
from tests.table.leaks import leaks
from tests.table.support import click_through, settle, start_game


def download(page, tmp_path):
    with page.expect_download() as pending:
        page.click("#download")
    pending.value.save_as(tmp_path / "replay.json")
    return bee_envs.Replay.load(tmp_path / "replay.json")


def log(session):
    return [line["text"] for line in session.view()["log"]]


def open_game(page, table, name, players, **options):
    address, room = table
    key = room.deal(bee_envs.load(name, players=len(players), **options), players)
    page.goto(f"{address}/#game/{key}")
    settle(page)
    return room.find(key, Session)


def play_to_the_end(page, address, tmp_path, game, opponent="random", **options):
    start_game(page, address, game, ["person", opponent], **options)
    clicks = click_through(page)
    replay = download(page, tmp_path)
    assert replay.ending and replay.check() is None and replay.players == ["person", opponent]
    assert clicks >= 3 and "Game over" in page.inner_text("#status")
    if replay.game.spec.score_sources:
        assert page.locator("#scores .total td").all_inner_texts() == [f"{s:g}" for s in replay.scores]
    return replay


@pytest.mark.parametrize("game", [name for name in bee_envs.available_games() if name != "pollen"])
def test_a_game_is_played_to_its_end_by_clicking_the_picture(page, table, tmp_path, game):
    play_to_the_end(page, table[0], tmp_path, game, "greedy" if game == "connect_four" else "random")


def test_pollen_is_played_to_its_end_and_sends_no_hidden_card_or_seed(page, table, tmp_path):
    answers = []
    page.on("response", record := lambda answer: answers.append(answer))
    replay = play_to_the_end(page, table[0], tmp_path, "pollen", old_sneaky_bee=True)
    page.remove_listener("response", record)
    told = {replay.game.public_action_name(move.action) for move in replay.moves if move.player == 1}
    assert "give a card" in told and any("a card face down" in name for name in told)
    traffic = [
        (f"{answer.url} {answer.request.post_data} {answer.headers}", answer.text())
        for answer in answers
        if not answer.url.endswith("/download")  # asked for after the end
    ]
    assert leaks(traffic, replay) == set()


def test_a_piece_previews_turns_and_is_placed_as_one_move(page, table):
    session = open_game(page, table, "radioactive_bees", ["person", "person"])
    page.locator("[data-actions]").first.click()
    place = page.locator("[data-actions]:has(.preview) > :first-child").nth(12)
    place.hover()
    shown = page.locator(".preview:visible")
    before = shown.inner_html()
    page.keyboard.press("r")
    settle(page)
    assert shown.inner_html() != before and log(session) == ["tile 0"]
    page.mouse.down()
    page.mouse.up()
    settle(page)
    assert re.fullmatch(r"tile 0 · rotate 1 · place at \S+", *log(session))
    page.reload()
    settle(page)
    assert page.locator("#log li").count() == 1 and "Player 1" in page.inner_text("#status")
    page.keyboard.press("u")
    settle(page)
    assert log(session) == ["tile 0"]


def test_on_a_phone_the_first_tap_tries_a_piece_and_a_button_turns_it(phone, table):
    page = phone
    session = open_game(page, table, "radioactive_bees", ["person", "person"])
    assert page.locator("#picture > svg").count() == 3
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator("[data-actions]").first.tap()
    page.tap("#turn")
    settle(page)
    place = page.locator("[data-actions] > :first-child").nth(12)
    place.tap()
    assert page.locator(".preview:visible").count() == 1 and log(session) == ["tile 0"]
    place.tap()
    settle(page)
    assert log(session)[0].startswith("tile 0 · rotate 1 · place at")


def test_the_keyboard_a_hint_and_the_handover(page, table):
    session = open_game(page, table, "pollen", ["person", "person"])
    page.click("#take-seat")
    page.wait_for_selector("#picture [data-actions]")
    page.keyboard.press("m")
    first = page.inner_text("#moves button")
    page.keyboard.press("Enter")
    settle(page)
    page.keyboard.press("h")
    best = page.inner_text("#hints button span")
    page.click("#hints button")
    page.wait_for_selector("#handover")
    assert log(session) == [f"{first} · {best}"] and page.inner_html("#picture") == ""
    assert page.inner_html("#log") == page.inner_html("#last-move") == ""
    page.click("#take-seat")
    page.wait_for_selector("#picture [data-actions]")


def test_a_stale_move_is_explained_and_a_slow_answer_announced(page, faults, table):
    session = open_game(page, table, "connect_four", ["person", "person"])
    session.move(0, None)  # as from another tab
    with session.lock:
        page.click("[data-actions='3']")
        assert "compiles" in page.wait_for_selector("#busy").inner_text()
    assert "has moved on" in page.wait_for_selector("#error").inner_text()
    settle(page)
    assert "column 0" in page.inner_text("#log") and len(log(session)) == 1 and page.is_hidden("#busy")
    assert "409" in faults.pop()  # Chromium logs each refusal


def test_a_replay_is_uploaded_stepped_scrubbed_charted_and_downloaded(page, table, tmp_path):
    names = ["<img src=x onerror=alert(1)>", "José"]
    replay = bee_envs.Replay.record(bee_envs.load("connect_four"), 5, [0, 1, 0, 1, 0, 1, 0], names)
    replay.save(tmp_path / "mine.json")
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


def test_the_replay_keeps_its_arrow_keys_and_its_seat(page, table):
    address, room = table
    replay = bee_envs.Replay.record(bee_envs.load("connect_four"), 5, [0, 1, 0])
    page.goto(f"{address}/#replay/{room.add(Review(replay))}")
    page.select_option("#seat", "1")
    page.focus("#seat")
    for key, step in (("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1)):
        page.keyboard.press(key)
        page.wait_for_url(f"**/{step}/1")
    page.reload()
    page.wait_for_selector("#status:has-text('Step 1 of 3')")
    assert page.input_value("#seat") == "1"


def test_the_game_goes_on_after_a_loss_of_connection(page, faults, table):
    session = open_game(page, table, "connect_four", ["person", "random"])
    page.select_option("#pace", "paused")
    page.click("[data-actions='3']")
    settle(page)
    page.route("**/api/**", lambda route: route.abort())
    page.select_option("#pace", "0")
    page.wait_for_selector("#status:has-text('connection is lost')")
    page.unroute("**/api/**")
    page.wait_for_selector("#picture [data-actions]")
    assert len(log(session)) == 2 and page.is_hidden("#error")
    assert all("ERR_FAILED" in fault for fault in faults)
    faults.clear()
