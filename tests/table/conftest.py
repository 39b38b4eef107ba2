import contextlib
import itertools

import httpx
import pytest

from tests.table.support import launch, serving

WINDOW = {"viewport": {"width": 900, "height": 560}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="package")
def server():
    with serving() as (address, room):
        yield address, room


@pytest.fixture
def table(server):
    """The address and the room, which is empty and deals as a new one does."""
    room = server[1]
    for item in room.describe():
        room.close(item["key"])
    room._dealt = itertools.count()
    return server


@pytest.fixture
def api(table):
    with httpx.Client(base_url=f"{table[0]}/api", timeout=300, trust_env=False) as client:
        yield client


@pytest.fixture(scope="package")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        chromium = launch(playwright)
        if chromium is None:
            pytest.skip(
                "no Chromium: put one on PATH, set BEE_CHROMIUM, or run `playwright install chromium`"
            )
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def laptop(browser):
    """One window serves most tests, since opening one costs as much as twenty moves."""
    return browser.new_page(**WINDOW)


@pytest.fixture(scope="package")
def handset(browser):
    return browser.new_page(**PHONE)


@contextlib.contextmanager
def watched(page, address):
    """Fails if the page logs an error, or asks anything of another server."""
    faults = []
    listeners = {
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "pageerror": lambda error: faults.append(error),
        "request": lambda request: request.url.startswith(address) or faults.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    page.set_default_timeout(200_000)  # a first use compiles
    yield faults
    page.evaluate("location.protocol === 'http:' && [localStorage.clear(), sessionStorage.clear()]")
    page.goto("about:blank")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def faults(laptop, table):
    with watched(laptop, table[0]) as found:
        yield found


@pytest.fixture
def page(laptop, faults):
    return laptop


@pytest.fixture
def phone(handset, table):
    with watched(handset, table[0]):
        yield handset
