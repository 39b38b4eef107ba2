"""A plain-Python model of Petrichor with Honeybee, written from docs/games/petrichor.md.

table.py holds the pieces, turns.py the Action phase, rounds.py the rest of a round, neutral.py the solo
opponent, setup.py the opening deal, and model.py the interface.
"""

from tests.reference.petrichor.model import EVENTS, VARIANTS, Model
from tests.reference.petrichor.setup import deal

__all__ = ["EVENTS", "VARIANTS", "Model", "deal"]
