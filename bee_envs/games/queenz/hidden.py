"""What nobody knows in Queenz: the order of the bag and of the pile of fields."""

from bee_envs.engine import SETUP_STREAM, inline, jit, shuffle, sort_small
from bee_envs.games.queenz.state import QueenzRules, QueenzState


@inline
def shuffle_piles(state: QueenzState) -> None:
    shuffle(state.streams, SETUP_STREAM, state.bag, state.bag_count)
    shuffle(state.streams, SETUP_STREAM, state.field_pile, state.field_pile_count)


@jit
def resample(state: QueenzState, rules: QueenzRules, player: int) -> None:
    sort_small(state.bag, state.bag_count)
    sort_small(state.field_pile, state.field_pile_count)
    shuffle_piles(state)
