import csv
import shutil

import pytest

import bee_envs
from bee_benchmarks.balance import run_report, run_sweep
from bee_benchmarks.balance.output.document import to_csv

SCRIPT, FORMULA = "<script>alert(1)</script>", "=1+1"
NAMES = [SCRIPT, FORMULA, "$\\frac$", "{{ 7 * 7 }}", "蜂"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The names are shown as components, as an agent, and on a chart's axis."""
    folder = tmp_path_factory.mktemp("pages")
    game = bee_envs.load("pollen", components={"flowers": NAMES}, head_start=[2, 0])
    agent = type(FORMULA, (), {"act": lambda self, state: state.legal_actions()[-1]})()
    run_report(game, agent="random", games=800, out=folder / "report")
    run_sweep(
        game,
        "flowers.2",
        [NAMES[2], SCRIPT + "!"],
        metrics=["turns"],
        agent=agent,
        games=2,
        out=folder / "sweep",
    )
    return folder


def read_table(folder):
    with (folder / "results.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_table_holds_every_figure_with_its_interval_and_no_formula(folder):
    rows = read_table(folder / "report")
    figures = [row for row in rows if row["value"]]
    parts = {"seat_tables", "head_start", "mechanics", "draws", "openings", "course", "luck", "second_player"}
    assert {row["section"] for row in figures} == parts
    assert all(float(row["ci_low"]) <= float(row["value"]) <= float(row["ci_high"]) for row in figures)
    (flowers,) = (row["text"] for row in rows if row["item"] == "flowers" and row["section"] == "rests_on")
    assert SCRIPT in flowers and FORMULA in flowers
    texts = [row[key] for row in rows + read_table(folder / "sweep") for key in ("item", "text")]
    assert not [text for text in texts if text.startswith(("=", "+", "-", "@"))]


def test_text_that_begins_a_cell_is_guarded():
    draws = [{"name": FORMULA, "value": -1.0, "ci_low": -2.0, "ci_high": 0.0}]
    document = {"findings": [], "observations": [], "open_questions": [], "rests_on": [], "draws": draws}
    assert to_csv(document).splitlines()[1] == "draws,'=1+1,-1.0,-2.0,0.0,,,,"


def test_the_pages_work_offline_in_a_browser_and_names_stay_text(folder):
    playwright = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("no Chromium on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=path, args=quiet).new_page(offline=True)
        fetched, complaints = [], []
        page.on("request", lambda request: fetched.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        pages = [(folder / name / "report.html").as_uri() for name in ("sweep", "report")]
        for address in pages:
            page.goto(address)
            assert all(name in page.inner_text("body") for name in (SCRIPT, FORMULA, "{{ 7 * 7 }}", "蜂"))
            assert page.locator("script").count() == 0
            assert page.evaluate("document.images.length && [...document.images].every(i => i.naturalWidth)")
            for width in (1280, 360):
                page.set_viewport_size({"width": width, "height": 800})
                assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("h3").first.inner_text() == "Seat 0 is favoured with 2 players"
    assert [address for address in fetched if not address.startswith("data:")] == pages and not complaints
