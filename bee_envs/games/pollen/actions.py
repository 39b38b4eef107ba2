"""The action ids of Pollen, in blocks.

PLACE_NEAR + insect * 5 + column       place 3 in near column 2      insects 6 to 11 are foreign
PLACE_FACE_DOWN + insect * 5 + column  place foreign 0 face down in column 4
PLACE_FAR + insect * 5 + column        place 3 in far column 2
DISCARD + face                         discard 3, discard move
MOVE_NEAR + k, MOVE_FAR + k            move near 1,0 to 2,1          the k-th pair of neighbouring slots
REVEAL + slot                          reveal 4,0                    a slot is column * 3 + depth
GIVE + face                            give 3, give move
SPEND, SPEND + 1                       spend move, spend foreign move
PASS, SHOW_HAND                        pass, show hand
"""

from itertools import permutations, product

import numpy as np

from bee_envs.engine import Action

COLUMNS = 5
MAX_DEPTH = 3
SLOTS = COLUMNS * MAX_DEPTH

#: A card's face is its number of insects, or MOVE.
VALUES = 6
MOVE = VALUES
FACES = VALUES + 1
FACE_NAMES = (*map(str, range(VALUES)), "move")

STEPS = [
    (origin, target)
    for origin, target in permutations(range(SLOTS), 2)
    if abs(origin // MAX_DEPTH - target // MAX_DEPTH) <= 1
    and abs(origin % MAX_DEPTH - target % MAX_DEPTH) <= 1
]
STEP_TABLE = np.array(STEPS)
STEP_NUMBERS = np.zeros((SLOTS, SLOTS), np.int64)
STEP_NUMBERS[tuple(STEP_TABLE.T)] = range(len(STEPS))

PLACEMENTS = 2 * VALUES * COLUMNS
PLACE_NEAR = 0
PLACE_FACE_DOWN = PLACE_NEAR + PLACEMENTS
PLACE_FAR = PLACE_FACE_DOWN + PLACEMENTS
DISCARD = PLACE_FAR + PLACEMENTS
MOVE_NEAR = DISCARD + FACES
MOVE_FAR = MOVE_NEAR + len(STEPS)
REVEAL = MOVE_FAR + len(STEPS)
GIVE = REVEAL + SLOTS
SPEND = GIVE + FACES
PASS = SPEND + 2
SHOW_HAND = PASS + 1
ACTION_COUNT = SHOW_HAND + 1


def name_actions() -> list[Action]:
    insects = [f"{prefix}{value}" for prefix in ("", "foreign ") for value in range(VALUES)]
    placements = list(product(insects, range(COLUMNS)))
    slots = [f"{column},{depth}" for column, depth in product(range(COLUMNS), range(MAX_DEPTH))]
    steps = [f"{slots[origin]} to {slots[target]}" for origin, target in STEPS]
    return [
        *(Action(f"place {insect} in near column {c}", "place") for insect, c in placements),
        *(
            Action(
                f"place {insect} face down in column {c}",
                "face_down",
                f"place a card face down in column {c}",
            )
            for insect, c in placements
        ),
        *(Action(f"place {insect} in far column {c}", "place_far") for insect, c in placements),
        *(Action(f"discard {face}", "discard") for face in FACE_NAMES),
        *(Action(f"move near {step}", "move") for step in steps),
        *(Action(f"move far {step}", "move_far") for step in steps),
        *(Action(f"reveal {slot}", "reveal") for slot in slots),
        *(Action(f"give {face}", "give", "give a card") for face in FACE_NAMES),
        Action("spend move", "spend"),
        Action("spend foreign move", "spend"),
        Action("pass", "pass"),
        Action("show hand", "pass"),
    ]
