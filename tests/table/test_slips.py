"""No click plays what the player did not mean, and a shared screen keeps secrets. In real Chromium."""

import pytest

from bee_app.table import foresight
from tests.table.support import (
    centre,
    choice,
    double_click,
    play_until,
    played,
    session_of,
    settle,
    show,
    start_game,
)

TWO_PEOPLE = ["person", "person"]


def click(page, locator):
    page.mouse.click(*centre(locator))
    settle(page)


def legal(state, start):
    return [name for name in state.legal_names() if name.startswith(start)]


def test_a_move_card_is_discarded_only_after_a_question(page, table):
    session = session_of("pollen", ["person", "random"])
    play_until(session, lambda state: legal(state, "discard move") and legal(state, "move near"))
    before = played(show(page, table, session))
    click(page, choice(page, session, "discard move").first)
    assert played(session) == before
    click(page, page.locator("#offers button", has_text="discard move"))
    assert played(session)[len(before)] == "discard move"


def test_a_greyed_out_orchid_is_not_taken(page, table):
    def pair_and_other(state):
        takes = [set(name.split()[1].split("+")) for name in legal(state, "take")]
        for pair in (take for take in takes if len(take) == 2 and any(take < more for more in takes)):
            for (lone,) in (take for take in takes if len(take) == 1):
                if sum(lone in take for take in takes) == 1:
                    return [*sorted(pair), lone]
        return None

    session = play_until(session_of("queenz", TWO_PEOPLE), pair_and_other)
    before, (first, second, other) = played(show(page, table, session)), pair_and_other(session._state)
    for place in (first, second, other):
        click(page, choice(page, session, f"take {place}"))
    assert played(session) == before and page.locator(".picked").count() == 2
    assert "grey" in page.inner_text("#picking")
    click(page, page.locator("#offers button"))
    assert played(session)[len(before)] == f"take {first}+{second}"


def test_a_tile_that_fits_one_way_is_shown_before_it_is_placed(page, table):
    def placed_at_once(state):
        for name in legal(state, "tile"):
            after = state.copy()
            after.apply(name)
            if after.turn > state.turn:
                return name
        return None

    session = play_until(session_of("radioactive_bees", TWO_PEOPLE), placed_at_once)
    before, name = played(show(page, table, session)), placed_at_once(session._state)
    click(page, choice(page, session, name))
    assert played(session) == before and page.locator(".preview:visible").count() == 1
    page.keyboard.press("Escape")
    settle(page)
    click(page, choice(page, session, name))
    assert played(session) == before
    click(page, page.locator("#offers button"))
    assert played(session) == [*before, name]


def test_a_double_click_places_one_tile(page, table):
    def has_two_to_place(state):
        view = state.to_dict()
        return len(view["hand"]) == 2 and view["piece"] is not None and foresight.ways_to_hold(state)

    session = play_until(session_of("planet_bee", TWO_PEOPLE), has_two_to_place)
    show(page, table, session)
    double_click(page, *centre(page.locator("[data-actions]:has(.preview) > :first-child").first))
    assert len(session._state.to_dict()["hand"]) == 1


def test_a_double_click_fills_one_square(page, table):
    def can_fill_twice(state):
        if len(fills := legal(state, "fill")) < 3 or "fill hive" not in fills:
            return False
        after = state.copy()
        after.apply("fill hive")
        return "fill hive" in after.legal_names()

    session = play_until(session_of("queenz", TWO_PEOPLE), can_fill_twice)
    before = played(show(page, table, session))
    double_click(page, *centre(choice(page, session, "fill hive").first))
    assert played(session) == [*before, "fill hive"]


def test_closing_an_unfinished_game_asks_and_rows_can_be_told_apart(page, table):
    address, room = table
    room.add(session_of("queenz", TWO_PEOPLE))
    room.add(play_until(session_of("queenz", TWO_PEOPLE, black_orchids=True), lambda state: state.turn == 3))
    page.goto(address)
    row, questions = page.locator("#open li").nth(1), []
    page.once("dialog", lambda dialog: questions.append(dialog.message) or dialog.dismiss())
    row.locator("button").click()
    assert len(questions) == 1 and "unfinished after 3 turns" in questions[0] and len(room.describe()) == 2
    assert "Black orchids" in row.inner_text() and "3 turns" in row.inner_text()
    page.once("dialog", lambda dialog: dialog.accept())
    row.locator("button").click()
    row.wait_for(state="detached")
    assert [item["turns"] for item in room.describe()] == [0]


def test_the_first_hand_is_covered_and_so_is_one_after_a_reload(page, table):
    start_game(page, table[0], "pollen", TWO_PEOPLE)
    for _ in range(2):
        assert page.inner_html("#picture") == "" and "player 0" in page.inner_text("#handover")
        assert page.text_content("#moves summary") == "Moves by name (0)"
        page.click("#take-seat")
        page.wait_for_selector("#picture [data-actions]")
        page.reload()
        settle(page)


@pytest.mark.parametrize("players", [["person", "random"], ["random", "random"]])
def test_nothing_is_covered_unless_people_share_the_screen(players):
    assert session_of("pollen", players).view(cover=True)["viewer"] == 0


def test_a_double_tap_does_not_lift_the_cover(phone, table):
    def choose_a_card():
        session = show(phone, table, session_of("pollen", TWO_PEOPLE))
        if phone.is_visible("#take-seat"):
            phone.tap("#take-seat")
        parts = choice(phone, session, legal(session._state, "place")[-1].replace("column 4", "column 2"))
        parts.last.tap()
        return session, parts.first

    session, far_slot = choose_a_card()
    far_slot.tap()
    _, button_height = centre(phone.locator("#take-seat"))
    phone.goto("about:blank")

    session, far_slot = choose_a_card()
    x, y = centre(far_slot)
    phone.evaluate("(down) => scrollBy(0, down)", y - button_height)
    double_click(phone, x, button_height, touch=True)
    assert len(played(session)) == 1 and "far column 2" in played(session)[0]
    assert phone.inner_html("#picture") == "" and session.view()["viewer"] is None
    phone.tap("#take-seat")
    phone.wait_for_selector("#picture [data-actions]")
