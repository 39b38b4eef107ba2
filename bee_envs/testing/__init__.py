"""The conformance kit, for our games and for other people's: `check_game` and the checks that it runs."""

from bee_envs.testing.conformance import CLOSE_LOOKS, FOLLOW, SEARCHERS, check_game
from bee_envs.testing.faults import ConformanceError

__all__ = ["CLOSE_LOOKS", "FOLLOW", "SEARCHERS", "ConformanceError", "check_game"]
