"""A table on a free port of 127.0.0.1, and a player who uses nothing but the mouse."""

import contextlib
import os
import random
import shutil
import threading
import time
from pathlib import Path

import bee_envs
from bee_app.table import server
from bee_app.table.menu import Box, Menu
from bee_app.table.room import Room
from bee_app.table.session import Session

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]

#: Waits for the person's move, and gives where to click: a live element, or a button that completes a move.
_NEXT_CLICK = """async (luck) => {
  const $ = (selector) => document.querySelector(selector);
  const clickable = ".stopped #go-on, #offers button, [data-actions]:not(.picked, .ruled-out)";
  const live = () => document.querySelectorAll(clickable);
  for (let waited = 0; $("#table").ariaBusy === "true" || !live().length; waited++) {
    if (!$("#error").hidden || waited > 20000) throw new Error($("#error").textContent || "no move came");
    if ($("#table").ariaBusy === "false" && $("#review").checkVisibility()) return null;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  const target = $("#offers.floating button") ?? live()[Math.floor(luck * live().length)];
  target.scrollIntoView({ block: "nearest" });
  const box = (target.firstElementChild ?? target).getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2, turns: $("#turn").checkVisibility() };
}"""


@contextlib.contextmanager
def serving(menu=None):
    """Yields the table's address and its room."""
    # A whole game of Radioactive Bees costs as much as three of the others, so the first choice is shorter.
    short = bee_envs.load("radioactive_bees", components={"round_cap": 2}).components
    menu, room = menu or Menu(boxes=[Box("two rounds", short)]), Room(seed=0)
    with server.listen(0) as listener:
        running = server.new_server(server.build_app(menu, room))
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}", room
        finally:
            running.should_exit = True
            thread.join()


def launch(playwright):
    """Chromium from BEE_CHROMIUM, from PATH or from Playwright's own folder; None if there is none."""
    names = [os.environ.get("BEE_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
    return playwright.chromium.launch(executable_path=path, args=FLAGS) if Path(path).is_file() else None


def settle(page):
    page.wait_for_selector("#table[aria-busy=false]")


def session_of(name, players, deal=1, luck=2, **options):
    return Session(bee_envs.load(name, players=len(players), **options), players, deal, luck)


def play(session, word):
    """The first legal move with `word` in its name."""
    view = session.view()
    session.move(next(move["action"] for move in view["moves"] if word in move["name"]), view["way"])


def play_until(session, is_wanted, seed=0):
    """Play at random in every seat, to the end or until `is_wanted(state)` at a person's move."""
    dice = random.Random(seed)
    while not (state := session._state).is_over:
        if session._is_for_another_person:
            session.take_seat()
        if not session._viewer_moves:
            session.advance()
        elif is_wanted(state):
            break
        else:
            way = dice.choice(list(session._ways) or [None])
            session.move(dice.choice(session._held(way).legal_actions()), way)
    return session


def played(session):
    return [session.game.action_name(step.action) for step in session._steps]


def show(page, table, session):
    address, room = table
    page.goto(f"{address}/#game/{room.add(session)}")
    settle(page)
    return session


def choice(page, session, name):
    """The elements of the picture that stand for an action."""
    return page.locator(f"[data-actions~='{session.game.action_id(name)}']")


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_click(page, x, y, touch=False):
    """Two clicks stamped 220 ms apart. However slow the machine, the second meets the answer to the first."""
    device, start = page.context.new_cdp_session(page), time.time()
    for timestamp in (start, start + 0.22):
        if touch:
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                event = {"type": kind, "touchPoints": points, "timestamp": timestamp}
                device.send("Input.dispatchTouchEvent", event)
        else:
            page.mouse.move(x, y)
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
                device.send("Input.dispatchMouseEvent", event | {"timestamp": timestamp})
        page.evaluate("new Promise(requestAnimationFrame)")
        settle(page)
    device.detach()


def start_game(page, address, game, seats, **ticks):
    """Fill in the first page as a person would."""
    page.goto(address)
    page.click(f"#games label:has([value={game}])")
    page.select_option("#count", str(len(seats)))
    for name, value in ticks.items():
        page.set_checked(f"#options [name={name}]", value)
    page.wait_for_selector("#start:enabled")
    for seat, name in enumerate(seats):
        page.locator("#seats select").nth(seat).select_option(name)
    page.click("#start")
    settle(page)
    if set(seats) != {"person"}:
        page.select_option("#pace", "0")


def click_through(page):
    """Click the picture at random until the end, and turn some pieces by key. Counts the clicks."""
    dice, clicks = random.Random(0), 0
    while spot := page.evaluate(_NEXT_CLICK, dice.random()):
        if spot["turns"] and dice.random() < 0.1:
            page.keyboard.press("r")
        else:
            page.mouse.click(spot["x"], spot["y"])
            clicks += 1
    return clicks
