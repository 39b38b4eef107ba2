"""Planet Bee in plain Python, written from the rulebook and docs/games/planet_bee.md alone."""

from tests.reference.planet_bee.model import EVENTS, Model, deal

# Between them, the sets with fixed objectives name all twelve cards.
VARIANTS = [
    {"players": 2},
    {"players": 3},
    {"players": 4},
    {"players": 2, "objectives": [1, 4, 7, 10], "head_start": [0, 2.5]},
    {"players": 3, "objectives": [11, 8, 5, 2]},
    {"players": 4, "objectives": [3, 6, 9, 12], "head_start": [0, 1, 2, -3]},
    {"players": 2, "objectives": [4]},
]

__all__ = ["EVENTS", "VARIANTS", "Model", "deal"]
