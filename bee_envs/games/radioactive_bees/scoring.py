"""What happens to the bees beneath a new tile, and the score at the end."""

from bee_envs.engine import award, end_game, inline, jit, leaders, points_of, scratch
from bee_envs.games.radioactive_bees.board import bee_on, change_level
from bee_envs.games.radioactive_bees.state import (
    COVERED,
    DOWNLOADER,
    FREEZER,
    LOSSES,
    MAX_SEATS,
    QUEEN,
    QUEENS,
    RINGS,
    STOLEN,
    THIEF,
    UPLOADER,
    RadioactiveRules,
    RadioactiveState,
)


@inline
def solo_loss(rules: RadioactiveRules, level: int, is_same_colour: bool) -> int:
    loss = rules.same_colour_loss if is_same_colour else rules.other_colour_loss
    return loss * rules.covered_value[level] if rules.hard_losses else loss


@inline
def cover_bee(state: RadioactiveState, rules: RadioactiveRules, tile: int, cell: int) -> None:
    """Settle the bee on `cell`, which the mover's `tile` is about to cover."""
    owner, level = bee_on(state, rules, cell)
    value = rules.covered_value[level] * (owner != state.player)
    if rules.players == 1:
        loss = solo_loss(rules, level, owner == rules.colour_of[tile])
        award(state, 0, LOSSES, -min(loss, points_of(state, 0)))
    elif tile < FREEZER:
        award(state, owner, COVERED, value)
    elif tile == THIEF:
        award(state, state.player, STOLEN, value)
    elif tile == UPLOADER:
        change_level(state, rules, cell, 1)
    elif tile == DOWNLOADER and level > 0:
        change_level(state, rules, cell, -1)


@jit
def score_the_end(state: RadioactiveState, rules: RadioactiveRules, ending: int) -> None:
    if rules.players == 1:
        end_game(state, ending, 1 if ending == QUEEN else 0)
        return
    for seat in range(rules.players):
        for level in range(rules.queen_level + 1):
            source = QUEENS if level == rules.queen_level else RINGS
            award(state, seat, source, state.bees[seat, level] * rules.final_value[level])
    end_game(state, ending, leaders(state, rules, scratch(MAX_SEATS)))
