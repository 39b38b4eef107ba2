"""The first page, in real Chromium."""

from tests.table.support import settle, start_game


def choose(page, game, players):
    page.click(f"#games label:has([value={game}])")
    page.select_option("#count", str(players))
    page.wait_for_selector("#start:enabled")


def offered(page):
    return page.locator("#options [name]").evaluate_all("(inputs) => inputs.map((input) => input.name)")


def test_the_set_up_is_named_at_the_table_and_remembered(page, table):
    start_game(page, table[0], "radioactive_bees", ["person", "random", "champion"], action_tiles=True)
    assert page.inner_text("#variant") == "Action tiles · Components: two rounds"
    assert page.inner_text("#cautions").startswith("champion was trained with ")
    page.click("nav a")
    page.reload()
    page.wait_for_selector("#seats select")
    assert page.is_checked("[value=radioactive_bees]") and page.is_checked("[name=action_tiles]")
    seats = [select.input_value() for select in page.locator("#seats select").all()]
    assert seats == ["person", "random", "champion"]
    assert "champion was trained with " in page.inner_text("#seats")


def test_no_option_is_lost_while_a_component_file_is_broken(page, faults, table):
    start_game(page, table[0], "queenz", ["person", "random"], black_orchids=True)
    page.route("**/choices", lambda route: route.fulfill(status=400, json={"error": "broken"}), times=1)
    page.click("nav a")
    page.wait_for_selector("#error")
    assert "400" in faults.pop()  # Chromium logs each refusal
    page.click("#start")
    page.wait_for_selector("#start:enabled, #table:visible")
    assert page.is_visible("#lobby") and page.is_checked("[name=black_orchids]")


def test_options_that_would_be_refused_are_not_offered(page, table):
    page.goto(table[0])
    choose(page, "petrichor", 2)
    page.check("[name=lake]")
    assert "taste_of_honey" not in offered(page)
    choose(page, "petrichor", 1)
    assert "taste_of_honey" in offered(page) and not {"lake", "anthill", "rounds"} & set(offered(page))
    page.click("#start")
    settle(page)
    assert page.inner_text("#variant") == ""


def test_an_error_names_an_option_as_its_field_does(page, faults, table):
    page.goto(table[0])
    choose(page, "planet_bee", 2)
    for name, text, start in [
        ("objectives", "3, 99", "“Objectives”, entry 2: this should be less"),
        ("head_start", "1, 2, 3", "“Head start” must be a list of 2 numbers"),
    ]:
        page.fill(f"[name={name}]", text)
        page.keyboard.press("Tab")
        assert page.wait_for_selector("#error").inner_text().startswith(start)
        assert "400" in faults.pop()  # Chromium logs each refusal
        page.fill(f"[name={name}]", "")
        with page.expect_response("**/agents"):
            page.keyboard.press("Tab")
