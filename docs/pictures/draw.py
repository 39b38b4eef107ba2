"""Draws the manual's pictures of the games: `python docs/pictures/draw.py`. Needs the `render` extra."""

import io
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from PIL import Image

import bee_agents
import bee_envs
from bee_envs.drawing import INK, PAPER
from bee_envs.drawing.pixels import to_png

FOLDER = Path(__file__).parent
CELL_WIDTH, CELL_HEIGHT, HEADING, GAP, COLUMNS = 500, 440, 54, 12, 3


class Sitting(NamedTuple):
    game: str
    players: int
    seed: int
    turn: int  # `greedy` plays this many turns
    panels: tuple[int, ...]  # those of its picture that go into games.png


SITTINGS = (
    Sitting("queenz", 2, 3, 27, (0, 3)),
    Sitting("radioactive_bees", 2, 1, 124, (0,)),
    Sitting("planet_bee", 2, 2, 16, (6,)),
    Sitting("pollen", 2, 4, 14, (1,)),
    Sitting("petrichor", 3, 1, 38, (0,)),
)


def position(sitting: Sitting) -> bee_envs.State:
    state = bee_envs.load(sitting.game, players=sitting.players).new_state(sitting.seed)
    agent = bee_agents.make("greedy", seed=0)
    while state.turn < sitting.turn:
        state.apply(agent.act(state))
    return state


def cell(panel: ElementTree.Element, left: float, top: float) -> str:
    """A panel, fitted into the cell with this corner."""
    del panel.attrib["transform"]
    width, height = CELL_WIDTH - 3 * GAP, CELL_HEIGHT - HEADING - 2 * GAP
    box = f'x="{left + GAP}" y="{top + HEADING}" width="{width}" height="{height}"'
    drawing = ElementTree.tostring(panel, "unicode")
    return f'<svg {box} viewBox="0 0 {panel.get("data-panel")}" overflow="visible">{drawing}</svg>'


def poster(states: list[bee_envs.State]) -> str:
    """Each game on a card, as the seat that is not to move sees it, so that nothing is outlined."""
    parts, used = [], 0
    for sitting, state in zip(SITTINGS, states, strict=True):
        picture = ElementTree.fromstring(state.render("svg", (state.player + 1) % sitting.players))
        panels = picture.findall(".//*[@data-panel]")
        left, top = GAP + used % COLUMNS * CELL_WIDTH, GAP + used // COLUMNS * CELL_HEIGHT
        size = f'width="{len(sitting.panels) * CELL_WIDTH - GAP}" height="{CELL_HEIGHT - GAP}"'
        parts.append(f'<rect x="{left}" y="{top}" {size} rx="16" fill="{PAPER}"/>')
        parts.append(f'<text x="{left + 18}" y="{top + 37}" font-size="26" font-weight="bold" fill="{INK}">')
        parts.append(f"{state.game.spec.title}</text>")
        parts += [cell(panels[index], left + n * CELL_WIDTH, top) for n, index in enumerate(sitting.panels)]
        used += len(sitting.panels)
    size = f'width="{COLUMNS * CELL_WIDTH + GAP}" height="{used // COLUMNS * CELL_HEIGHT + GAP}"'
    heading = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{picture.get("font-family")}">'
    return f'{heading}<rect {size} fill="#e6c66f"/>{"".join(parts)}</svg>'


if __name__ == "__main__":
    states = [position(sitting) for sitting in SITTINGS]
    for state in states:
        (FOLDER / f"{state.game.name}.svg").write_text(state.render("svg") + "\n", encoding="utf-8")
    image = Image.open(io.BytesIO(to_png(poster(states)))).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(FOLDER / "games.png", optimize=True)
