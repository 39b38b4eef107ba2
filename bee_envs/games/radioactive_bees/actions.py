"""The action ids of Radioactive Bees, in blocks.

CHOOSE_TILE + number     tile 7           counted from the mover's first tile
CHOOSE_POWER + power     thief
PASS                     pass
ROTATE + k               rotate 3
PLACE_AT + index         place at 2,-1    the anchor, by its index on the 91-cell hexagon
"""

from bee_envs.engine import Action
from bee_envs.placement import CELL_COUNT, COORDINATES

MAX_TILES = 48
POWERS = ("freezer", "thief", "uploader", "downloader")
ROTATIONS = 6

CHOOSE_TILE = 0
CHOOSE_POWER = CHOOSE_TILE + MAX_TILES
PASS = CHOOSE_POWER + len(POWERS)
ROTATE = PASS + 1
PLACE_AT = ROTATE + ROTATIONS
ACTION_COUNT = PLACE_AT + CELL_COUNT


def name_actions() -> list[Action]:
    return [
        *(Action(f"tile {number}", "tile") for number in range(MAX_TILES)),
        *(Action(name, name) for name in (*POWERS, "pass")),
        *(Action(f"rotate {k}", "rotate") for k in range(ROTATIONS)),
        *(Action(f"place at {q},{r}", "place") for q, r in COORDINATES),
    ]
