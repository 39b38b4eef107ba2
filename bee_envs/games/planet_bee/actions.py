"""The action ids of Planet Bee, in blocks.

TAKE_GROUP + slot            take group 3
TAKE_SPRING, PASS            take spring, pass
CHOOSE_PIECE + entry         piece 2           an entry of the hand
ROTATE + k                   rotation 4
PLACE_AT + index             place at -1,2     where the shape's first cell goes; see `hexboard`
PAIR + direction             pair south-west
BUY + species, END_TURN      buy rabbit, end turn
"""

from bee_envs.engine import Action
from bee_envs.placement import CELL_COUNT, COORDINATES, ROTATIONS

MAX_SLOTS = 8
MAX_HAND = 3
DIRECTIONS = ("east", "south-east", "south-west", "west", "north-west", "north-east")
SPECIES_NAMES = ("sheep", "rabbit", "bird")
SPECIES = len(SPECIES_NAMES)

TAKE_GROUP = 0
TAKE_SPRING = TAKE_GROUP + MAX_SLOTS
PASS = TAKE_SPRING + 1
CHOOSE_PIECE = PASS + 1
ROTATE = CHOOSE_PIECE + MAX_HAND
PLACE_AT = ROTATE + ROTATIONS
PAIR = PLACE_AT + CELL_COUNT
BUY = PAIR + len(DIRECTIONS)
END_TURN = BUY + SPECIES
ACTION_COUNT = END_TURN + 1

ACTIONS = (
    *(Action(f"take group {slot + 1}", "group") for slot in range(MAX_SLOTS)),
    Action("take spring", "spring"),
    Action("pass", "pass"),
    *(Action(f"piece {entry + 1}", "piece") for entry in range(MAX_HAND)),
    *(Action(f"rotation {k}", "rotation") for k in range(ROTATIONS)),
    *(Action(f"place at {q},{r}", "cell") for q, r in COORDINATES),
    *(Action(f"pair {direction}", "partner") for direction in DIRECTIONS),
    *(Action(f"buy {species}", species) for species in SPECIES_NAMES),
    Action("end turn", "end"),
)
