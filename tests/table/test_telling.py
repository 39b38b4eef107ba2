"""The rules, prompts, log and scoring stops that the table shows."""

import pytest

import bee_envs
from bee_app.table.review import Review
from bee_app.table.views import describe_rules
from bee_envs.engine import BadInputError
from tests.table.support import centre, choice, double_click, play_until, session_of, settle, show


def scores_next(state):
    """The first legal move that leads to a scoring stop."""
    for name in state.legal_names():
        if any("position" in event for event in state.explain(name)):
            return name
    return None


def play_by_name(page, name):
    page.keyboard.press("m")
    page.locator("#moves").get_by_role("button", name=name, exact=True).press("Enter")
    settle(page)


def sums(page):
    return page.locator("#sums strong").all_inner_texts()


def test_the_sums_of_each_stop_lead_to_the_scores_of_the_seat_and_of_southern_winds():
    session = play_until(session_of("petrichor", ["person"]), lambda state: False)
    view = session.view()
    own, neutral = session.stop(len(view["stops"]) - 1)["sums"]
    points = session._state.to_dict()["neutral"]["points"]
    assert own["before"] + own["gain"] == view["scores"][0] > 0
    assert (
        neutral["before"] + neutral["gain"] == sum(view["neutrals"]["Southern Winds"].values()) == points > 0
    )
    with pytest.raises(BadInputError, match="there is no scoring 99"):
        session.stop(99)


def test_names_from_a_component_file_stay_text_in_the_rules():
    flowers = ["<script>x()</script>", "[a](http://x.invalid)", "**b**", "c|d", "e"]
    html = describe_rules(bee_envs.load("pollen", components={"flowers": flowers}))["html"]
    assert all(name in html for name in ("&lt;script&gt;x()", *flowers[1:])) and "<h3>" in html
    assert "<script" not in html and "<a " not in html


def test_the_rules_prompt_log_and_score_rows_are_this_games(page, table):
    session = session_of("pollen", ["person", "random"], young_osmia=True)
    show(page, table, play_until(session, lambda state: state.turn >= 2))
    assert session._state.prompt(0) in page.inner_text("#status")
    assert page.locator("#scores tbody th").all_inner_texts() == ["Flowers", "Total"]
    assert page.locator("#log h3").all_inner_texts() == ["Round 1"]
    assert all(event["text"] in page.inner_text("#log") for event in session._steps[-1].events_for(0))
    page.click("#how-to-play")
    assert "Young Osmia" in page.wait_for_selector("#rules[open]").inner_text()
    page.keyboard.press("Escape")
    page.wait_for_selector("#rules", state="hidden")


def test_on_a_phone_the_last_move_is_marked_and_told(phone, table):
    session = show(phone, table, session_of("pollen", ["person", "person"]))
    phone.tap("#take-seat")
    name = next(name for name in session._state.legal_names() if name.endswith("near column 3"))
    for part in (choice(phone, session, name).last, choice(phone, session, name).first):
        part.tap()
    phone.locator("#offers button", has_text=name).tap()
    assert phone.wait_for_selector("#picture .mark").get_attribute("data-marks") == "slot-0-3-0"
    place = phone.locator("[data-place=slot-0-3-0]")
    assert centre(phone.locator(".mark")) == pytest.approx(centre(place), abs=1)
    assert "at the clover" in phone.inner_text("#last-move") and phone.is_visible("#last-move")


def test_the_table_stops_at_a_scoring_until_the_player_goes_on(page, table):
    session = show(page, table, session_of("pollen", ["random", "random"]))
    page.select_option("#pace", "0")
    page.wait_for_selector("#stop")
    scores, steps = [f"{score:g}" for score in session._state.scores], len(session._steps)
    for _ in range(2):
        assert page.text_content("#stop h2") == "Scoring of round 1" and sums(page) == scores
        assert "Player 1's objective is" in page.inner_text("#stop") and "round 1 of 2" in page.text_content(
            "#picture"
        )
        assert "Round 2 begins" in page.inner_text("#aftermath") and "random" in page.inner_text("#sums")
        page.reload()
        settle(page)
    page.locator("#reasons li", has_text="won by").first.hover()
    assert page.wait_for_selector("#picture .mark").get_attribute("data-marks").startswith("flower")
    assert len(session._steps) == steps and session.view()["agent_moves"]
    page.select_option("#pace", "paused")
    page.click("#go-on")
    page.click("#log button")
    page.wait_for_selector("#stop")
    assert sums(page) == scores


def test_a_double_click_skips_no_scoring(page, table):
    session = show(page, table, session_of("petrichor", ["person"]))
    play_until(session, lambda state: False)
    page.reload()
    page.wait_for_selector("#stop")
    double_click(page, *centre(page.locator("#go-on")))
    assert page.text_content("#stop h2") == session.stop(1)["title"] != session.stop(2)["title"]


def test_people_with_secrets_each_see_a_scoring_from_their_own_side(page, table):
    session = show(page, table, play_until(session_of("pollen", ["person", "person"]), scores_next))
    page.click("#take-seat")
    page.wait_for_selector("#picture [data-actions]")
    play_by_name(page, scores_next(session._state))
    own_side = page.text_content("#picture")
    assert page.is_visible("#stop") and session._state.player == 1
    page.click("#go-on")
    page.wait_for_selector("#picture [data-actions]")
    play_by_name(page, next(name for name in session._state.legal_names() if "face down" in name))
    page.wait_for_selector("#handover")
    assert page.inner_html("#picture") == "" and page.is_hidden("#stop")
    page.click("#take-seat")
    page.wait_for_selector("#stop")
    assert page.text_content("#picture") != own_side


def test_a_replay_has_the_same_stops(page, table, monkeypatch):
    address, room = table
    session = play_until(session_of("pollen", ["person", "random"]), lambda state: False)
    step = session.view()["stops"][0]
    monkeypatch.setattr(Review, "chances", lambda self, step: [0.5, 0.5])  # which spares a compile
    page.goto(f"{address}/#replay/{room.add(Review(session.replay()))}/{step - 1}")
    page.wait_for_selector(f"#status:has-text('Step {step - 1} of')")
    for key, place in [("Right", f"{step}/0/0"), ("Right", step), ("Left", f"{step}/0/0")]:
        page.keyboard.press(f"Arrow{key}")
        page.wait_for_url(f"**/{place}")
        assert page.is_visible("#stop") == (place != step)
    page.reload()
    page.wait_for_selector("#stop")
    assert sums(page) == [str(each["before"] + each["gain"]) for each in session.stop(0)["sums"]]
