"""A table on a free port of 127.0.0.1, and a player who uses nothing but the mouse."""

import contextlib
import os
import random
import shutil
import threading
from pathlib import Path

import bee_envs
from bee_app.table import server
from bee_app.table.menu import Box, Menu
from bee_app.table.room import Room

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]

#: Waits for the person's move, and gives where to click: a live element, or a button that completes a move.
_NEXT_CLICK = """async (luck) => {
  const $ = (selector) => document.querySelector(selector);
  const live = () => document.querySelectorAll("#offers button, [data-actions]:not(.picked, .ruled-out)");
  for (let waited = 0; $("#table").ariaBusy === "true" || !live().length; waited++) {
    if (!$("#error").hidden || waited > 20000) throw new Error($("#error").textContent || "no move came");
    if ($("#table").ariaBusy === "false" && !$("#review").hidden) return null;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  const target = $("#offers.floating button") ?? live()[Math.floor(luck * live().length)];
  target.scrollIntoView({ block: "nearest" });
  const box = (target.firstElementChild ?? target).getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2, turns: !$("#turn").hidden };
}"""


@contextlib.contextmanager
def serving():
    """Yields the table's address and its room."""
    # A whole game of Radioactive Bees costs as much as three of the others, so the first choice is shorter.
    short = bee_envs.load("radioactive_bees", components={"round_cap": 2}).components
    menu, room = Menu(boxes=[Box("two rounds", short)]), Room(seed=0)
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
