"""How far the round and the game have gone, and how soon the next harvest comes."""

from typing import NamedTuple

from bee_envs.engine import inline, jit
from bee_envs.games.petrichor.cards import count_cards, hand_of
from bee_envs.games.petrichor.features.forecast import has_round_ended, points_from
from bee_envs.games.petrichor.state import (
    ANTHILL,
    DISCARDING,
    FIRST,
    FLIP,
    MENU,
    NOBODY,
    NOTHING,
    OPENING,
    SELECTED_WEATHERS,
    PetrichorRules,
    PetrichorState,
)

#: How much of the round's actions is left: none, last turns only, one full turn of the smallest hand, more.
NO_TURNS, LAST_TURNS, FEW_TURNS, MANY_TURNS = range(4)
PACES = 4
FULL_TURN_CARDS = 3
FULL_TURN_ACTIONS = 2
#: The stages. In the last round, the stage is the pace. Before it, the dice say when the harvest comes.
HARVEST_NOW, HARVEST_DUE, HARVEST_A_TURN_AWAY = range(PACES, PACES + 3)
HARVEST_IN_REACH, HARVEST_LAST, HARVEST_LATER = range(PACES + 3, PACES + 6)
STAGES = HARVEST_LATER + 1
ENDING, LAST_ROUND, HARVEST_NEAR, HARVEST_FAR = range(4)
OUTLOOKS = 4


class Moment(NamedTuple):
    """When it is, from the viewer's side."""

    rounds_left: int
    pace: int
    steps: int  # that the dice lack for a harvest
    stage: int
    outlook: int
    is_waiting: bool
    per_point: float  # the amount that stands for one point


@inline
def cards_of(state: PetrichorState, seat: int) -> int:
    """Its cards, less those that it has yet to discard for an action."""
    is_paying = state.phase == DISCARDING and seat == state.actor
    return count_cards(hand_of(state, seat).held) - state.count * is_paying


@inline
def _richest_prize(rules: PetrichorRules) -> int:
    per_win = rules.track[-1] // (SELECTED_WEATHERS * rules.rounds)
    prize = max(rules.wheat_bonus, rules.honey_bonus[0], per_win, 1)
    for kind in range(ANTHILL):
        crop = rules.crops[kind]
        alone = points_from(crop, int(crop.drops), 0, 0, crop.pollen_limit, True)
        prize = max(prize, alone, crop.points[0], crop.points[1])
    return prize


@jit
def moment_of(state: PetrichorState, rules: PetrichorRules, player: int) -> Moment:
    rounds_left, steps, fewest = rules.rounds - 1 - state.rounds_played, 0, cards_of(state, player)
    for face in range(len(state.dice)):
        steps += face * state.dice[face]
    for seat in range(rules.players):
        fewest = min(fewest, cards_of(state, seat))
    if state.passer == NOBODY and state.part == NOTHING and state.phase not in (OPENING, FLIP):
        pace, reach = NO_TURNS, 0
    elif state.passer != NOBODY or fewest == 0:
        pace, reach = LAST_TURNS, int(rules.colours)
    else:
        pace, reach = FEW_TURNS + (fewest > FULL_TURN_CARDS), fewest + rules.colours
    if rounds_left == 0:
        stage, outlook = pace, ENDING if pace <= LAST_TURNS else LAST_ROUND
    elif steps > reach or has_round_ended(state):
        stage, outlook = HARVEST_LAST if rounds_left == 1 else HARVEST_LATER, HARVEST_FAR
    elif steps == 0:
        stage, outlook = HARVEST_NOW if pace <= LAST_TURNS else HARVEST_DUE, HARVEST_NEAR
    elif steps <= FULL_TURN_ACTIONS:
        stage, outlook = HARVEST_A_TURN_AWAY, HARVEST_NEAR
    else:
        stage, outlook = HARVEST_IN_REACH, HARVEST_FAR
    is_waiting = state.player != player or state.chance_pending
    return Moment(rounds_left, pace, steps, stage, outlook, is_waiting, 4 / _richest_prize(rules))


@inline
def has_turn_left(state: PetrichorState, rules: PetrichorRules, now: Moment, colour: int) -> bool:
    """Whether the colour can still begin an action in this round."""
    if state.passer == NOBODY or colour >= rules.players:
        return now.pace != NO_TURNS
    if colour == state.actor:
        return state.part == FIRST and state.phase == MENU
    return (colour - state.actor) % rules.players < (state.passer - state.actor) % rules.players
