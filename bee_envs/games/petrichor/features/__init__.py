"""Petrichor as features. All cells share their ids. The rival is the chief one, or in solo the neutral."""

from bee_envs.engine import Features, activate, bit, each_bit, inline, jit, scratch, stepping
from bee_envs.games.petrichor.actions import WEATHERS
from bee_envs.games.petrichor.features.forecast import (
    fill_margins,
    final_score,
    has_round_ended,
    weathers_to_come,
    will_ripen,
)
from bee_envs.games.petrichor.features.gains import BOTH_GAINS, Duel
from bee_envs.games.petrichor.features.groups import FEATURES, SOLO_LEAD, SOLO_LEADS
from bee_envs.games.petrichor.features.moment import moment_of
from bee_envs.games.petrichor.features.seats import seat_features, turn_features, vote_features
from bee_envs.games.petrichor.features.tiles import field_features
from bee_envs.games.petrichor.features.tokens import bee_features, race_features
from bee_envs.games.petrichor.state import (
    BEE,
    LIFT,
    NEUTRAL,
    PAYING,
    PICK_COLOUR,
    SOURCE,
    TARGET,
    PetrichorRules,
    PetrichorState,
)

__all__ = ["FEATURES", "banked", "features", "is_preparing"]


@inline
def is_preparing(state: PetrichorState, rules: PetrichorRules) -> bool:
    """An action is joined up to its effect, except where wild cards or lifts would multiply its forms."""
    if state.phase == LIFT:
        return state.count - state.colours[state.actor].supply == 1
    return state.phase in (PAYING, SOURCE, PICK_COLOUR, TARGET, BEE)


@jit
def banked(state: PetrichorState, rules: PetrichorRules, seat: int) -> float:
    """The seat's score if the last round's weather and harvest came now."""
    return final_score(state, rules, seat)


@jit
def features(state: PetrichorState, rules: PetrichorRules, player: int, out: Features) -> None:
    now = moment_of(state, rules, player)
    rival = NEUTRAL if rules.players == 1 else stepping.chief_rival(state, rules, player)
    margins, stakes, gains = scratch(WEATHERS), scratch(WEATHERS), scratch(BOTH_GAINS)
    fill_margins(state, rules, margins)
    weathers, ripe = 0, int(rules.cells)
    if now.rounds_left == 0:
        weathers, ripe = weathers_to_come(state, rules), 0
        for cell in each_bit(rules.cells):
            ripe |= will_ripen(state, rules, cell, weathers) * bit(cell)
    elif not has_round_ended(state):
        for weather in range(WEATHERS):
            weathers |= (margins[weather] > 0) * bit(weather)
    duel = Duel(player, rival, state.colours[player].wheat - state.colours[rival].wheat, ripe)
    field_features(state, rules, duel, now, weathers, stakes, gains, out)
    vote_features(state, rules, duel, now, margins, stakes, out)
    race_features(state, rules, duel, now, out)
    bee_features(state, rules, duel, now, out)
    turn_features(state, rules, player, now, gains, out)
    for is_rival in range(2):
        seat_features(state, rules, now, rival if is_rival else player, is_rival, gains, out)
    if rules.players == 1:
        lead = final_score(state, rules, player) - final_score(state, rules, NEUTRAL)
        activate(out, SOLO_LEAD, (now.outlook, int(lead * now.per_point + SOLO_LEADS / 2)))
