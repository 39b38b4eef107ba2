"""The interface that the comparison drives."""

import pickle

from tests.reference.petrichor.neutral import Neutral
from tests.reference.petrichor.rounds import Rounds
from tests.reference.petrichor.setup import check_opening
from tests.reference.petrichor.table import HONEY_CROPS, KEYS, WEATHERS, Table
from tests.reference.petrichor.turns import Turns

REGULAR_CROPS = ("grass", "cotton", "potato", "wheat", "corn", "coffee", "rice")
EVENTS = (
    "overflow",
    "clouds merged",
    "frost with no cloud left",
    "drop supply ran short",
    "lift",
    "lift from an ant",
    "lift for the bee",
    "lift declined",
    "developed crop fell short",
    "no vote marker left",
    "vote skipped",
    "discard to the hand limit",
    "bee had nothing to do",
    "pollen left behind by a full hand",
    "pollen shortage",
    "first player picked a tile for pollen",
    "bees power",
    "forecast 17",
    "forecast 18",
    "ants harvested",
    "ant walked into the lake",
    "first player picked a drop for an ant",
    "drops sank in the lake",
    "cloud blown onto the lake",
    "cloud blown far from the lake",
    "selected weather had no marker",
    "voting wins past the track",
    "sprouting crop harvested",
    *(f"{crop} harvested" for crop in REGULAR_CROPS + HONEY_CROPS),
    "tie between weathers",
    "tie for a voting win",
    "tie between runners-up",
    "tie on a crop",
    "tie for wheat",
    "tie for honey",
    "tie broken by voting wins",
    "shared win",
    "solo tie lost",
    *(f"neutral {effect} blocked" for effect in (*WEATHERS, "harvest", "bee")),
    "neutral deck ran out",
    "neutral had no vote marker",
    "neutral had no pollen to germinate",
    "taste of honey",
)

VARIANTS = [
    {"players": 1},
    {"players": 1, "taste_of_honey": True, "forecasts": True, "bees_power": 0, "shifted_honey_table": True},
    {"players": 2},
    {"players": 2, "rounds": 6, "anthill": True, "lake": True, "forecasts": True, "bees_power": 1},
    {"players": 3, "anthill": True, "shifted_honey_table": True, "head_start": [0.0, 1.0, 2.5]},
    {"players": 3, "lake": True, "forecasts": True},
    {"players": 4, "bees_power": 2},
    {"players": 4, "rounds": 6, "anthill": True, "lake": True, "shifted_honey_table": True},
    {"players": 5, "shifted_honey_table": True},
    {"players": 5, "rounds": 6, "anthill": True, "lake": True, "forecasts": True, "bees_power": 4},
]


class Model(Table, Turns, Rounds, Neutral):
    def check_setup(self):
        check_opening(self.options, self.components, self.position())

    def legal_actions(self):
        return getattr(self, f"offer_{self.phase}")()

    def apply(self, name):
        assert name in self.legal_actions(), f"{name!r} is not legal in phase {self.phase}"
        getattr(self, f"choose_{self.phase}")(name)
        while self.may_be_automatic() and len(names := self.legal_actions()) == 1:
            getattr(self, f"choose_{self.phase}")(names.pop())

    def may_be_automatic(self):
        if self.phase == "menu":
            return self.part != "first" and not (self.part == "second" and self.hands[self.actor])
        if self.phase == "source":
            return self.action != "shift"
        return self.phase in ("colour", "target", "bee", "lift", "vote")

    def position(self):
        # A deep copy, several times faster than copy.deepcopy.
        return pickle.loads(pickle.dumps({key: getattr(self, key) for key in KEYS}))

    def scores(self):
        head_start = self.options["head_start"] if self.ending else [0] * self.players
        return [sum(points.values()) + extra for points, extra in zip(self.points, head_start, strict=True)]
