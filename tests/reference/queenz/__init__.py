"""Queenz in plain Python, written from the rulebook and the manual page, without sight of the jitted game."""

from tests.reference.queenz.box import deal
from tests.reference.queenz.model import EVENTS, Model

__all__ = ["EVENTS", "VARIANTS", "Model", "deal"]

VARIANTS = [
    {"players": 2},
    {"players": 3},
    {"players": 4},
    {"players": 2, "black_orchids": True, "head_start": [0, 2]},
    {"players": 3, "black_orchids": True, "head_start": [0, 0.5, 1]},
    {"players": 4, "black_orchids": True},
]
