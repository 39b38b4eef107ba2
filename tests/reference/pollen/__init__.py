"""Pollen in plain Python, written from docs/games/pollen.md and independent of the jitted game."""

from tests.reference.pollen.cards import deal
from tests.reference.pollen.model import Model

__all__ = ["EVENTS", "VARIANTS", "Model", "deal"]

EVENTS = (
    "hole repaired by a placement",
    "hole repaired by a move",
    "swap",
    "swap of equal cards",
    "vertical move",
    "far move",
    "face-down card moved",
    "foreign face-down card moved",
    "reveal",
    "foreign card revealed",
    "side full",
    "turn ended by an empty hand",
    "choice of Move card",
    "foreign Move card spent",
    "pass with room",
    "pass on a full side, a move possible",
    "pass on a full side, no move possible",
    "known card played",
    "first player shows hand",
    "second player shows hand",
    "hand shown with cards in the deck",
    "first player out",
    "second player out",
    "flower won on cards",
    "flower won by zeros alone",
    "flower tied",
    "flower empty",
    "game drawn",
)

VARIANTS = [
    {"players": 2},
    {"players": 2, "rounds": 1},
    {"players": 2, "young_osmia": True, "head_start": [0.0, 0.5]},
    {"players": 2, "old_sneaky_bee": True},
    {"players": 2, "rounds": 1, "young_osmia": True, "old_sneaky_bee": True, "head_start": [1.0, 0.0]},
]
