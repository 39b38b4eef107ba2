"""The games as OpenSpiel games, and OpenSpiel's ISMCTS bot as an agent. Needs the `openspiel` extra."""

from typing import Any

import numpy as np

from bee_envs import engine
from bee_envs.engine import Game, Purpose, State, derive_seed, require
from bee_envs.engine.toolkit.seeds import check_seed
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import import_extra

__all__ = ["IsmctsAgent", "load"]

#: UCT's constant, for returns between -1 and 1.
_EXPLORATION = 2.0


def load(game: str | Game, observation: str = "flat", **options: Any) -> Any:
    """A game as a `pyspiel.Game`.

    Args:
        game: A game's name, or a `Game`.
        observation: The observation tensor: "flat", "features" or "planes", as in `State.observe`.
        **options: The game's own options, as `bee_envs.load` takes them.
    """
    return import_extra(f"{__name__}.bridge", "openspiel").bridge(engine.load(game, **options), observation)


class IsmctsAgent:
    """OpenSpiel's Python `ISMCTSBot`, with one random rollout a simulation.

    Args:
        simulations: For each decision; at least 2.
        seed: Makes its choices repeat.
    """

    def __init__(self, simulations: int = 100, seed: int | None = None) -> None:
        import_extra("pyspiel", "openspiel")
        # The bot's first simulation only opens the root.
        self.simulations = check_integer("simulations", simulations, 2)
        self._seed = check_seed(seed)
        self._draw_from(self._seed)

    def _draw_from(self, seed: int) -> None:
        self._random = np.random.RandomState(np.random.MT19937(seed))

    def reset(self, game: Game, seat: int, seed: int | None) -> None:
        """Begin a game, whose choices then depend on `seed` and not on the games before it."""
        self._draw_from(derive_seed(self._seed ^ check_seed(seed), Purpose.AGENT, seat))

    def act(self, state: State) -> int:
        """The action that the search chooses for the mover."""
        from open_spiel.python.algorithms import ismcts, mcts

        require(not state.is_over, "the game is over, so there is no action to choose")
        game, random = load(state.game), self._random
        evaluator = mcts.RandomRolloutEvaluator(1, random)
        bot = ismcts.ISMCTSBot(game, evaluator, _EXPLORATION, self.simulations, random_state=random)
        bot.set_resampler(lambda root, player: root.resample_from_infostate(player, random.random_sample))
        return int(bot.step(game.state_at(state)))
