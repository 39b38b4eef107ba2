import httpx
import pytest

from tests.table.support import LAPTOP, launch, serving


@pytest.fixture
def table():
    with serving() as (address, room):
        yield address, room


@pytest.fixture
def api(table):
    with httpx.Client(base_url=f"{table[0]}/api", timeout=300, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        chromium = launch(playwright)
        if chromium is None:
            pytest.skip(
                "no Chromium: put one on PATH, set BEE_CHROMIUM, or run `playwright install chromium`"
            )
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser, table):
    """Opens pages. The test fails if one logs an error or asks anything of another server."""
    pages, faults = [], []

    def open_page(device=LAPTOP, refusals=False):
        def note(message):
            if message.type == "error" and not (refusals and "status of 4" in message.text):
                faults.append(message.text)

        page = browser.new_page(**device)
        page.set_default_timeout(200_000)  # a first use compiles
        page.on("console", note)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(table[0]) or faults.append(request.url))
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
