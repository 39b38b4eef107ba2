"""What happens in Petrichor, in a player's words."""

from bee_envs.engine import Narrator
from bee_envs.games.petrichor.events import neutral, rounds, turns

NARRATOR = Narrator(
    turns.NARRATOR,
    rounds.NARRATOR,
    neutral.NARRATOR,
    round_of=lambda state, settings: state.rounds_played + 1,
)
