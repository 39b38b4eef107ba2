"""The estimate of a Petrichor position: points in hand, and what field, votes, honey and cards promise."""

import numpy as np

from bee_envs.engine import Array, count_bits, has_bit, inline, jit, scratch
from bee_envs.games.petrichor.actions import ANT, CELLS, FORECAST_18, MAX_SEATS, WEATHERS
from bee_envs.games.petrichor.cards import cost_of_action, count_cards, hand_of
from bee_envs.games.petrichor.prospects import Outlook, best_gain, blend, clamp, field_lead
from bee_envs.games.petrichor.rounds import is_last_round
from bee_envs.games.petrichor.scoring import markers_on, standing_of, track_points
from bee_envs.games.petrichor.state import (
    AGAIN,
    DISCARDING,
    FIRST,
    FLIP,
    LIFT,
    MENU,
    NOBODY,
    NOTHING,
    OPENING,
    PAYING,
    SECOND,
    SELECTED_WEATHERS,
    PetrichorRules,
    PetrichorState,
)

# The weights were tuned by matches between narrow `greedy` searches.
#: A card that can still be played this round, one that is kept for the next, and each type in the hand.
CARD = 5.08
KEPT_CARD = 6.67
CARD_TYPE = 0.28
#: The fields of the `Outlook`, before the last round and at its very end.
SHARPNESS = 0.19
LAST_SHARPNESS = 0.28
SHORTFALL = 0.27
LAST_SHORTFALL = 0.41
RIPENING = 0.57
POLLEN = 0.61
#: How steeply the races for wheat and honey turn on one token, as a share of the bonus.
WHEAT = 0.7
HONEY = 0.62
#: How much one marker more changes the chance that a weather is selected, and that a colour leads on it.
SELECTION = 0.35
VOTE_LEAD = 0.5
#: The chance of a Voting Win from a tied lead, and that a weather left over is selected in a later round.
VOTE_TIE = 0.21
LEFT_OVER = 0.52
#: What a half-made turn is credited for a vote, a second action and an ant's move that are still to come.
VOTE_TO_COME = 2.19
SECOND_TO_COME = 1.45
ANT_TO_COME = 1.62
#: Added while an effect is under way, since its best outcome is only guessed.
DOUBT = 0.34


@inline
def is_action_phase(state: PetrichorState) -> bool:
    return state.part != NOTHING or state.passer != NOBODY or state.phase in (OPENING, FLIP)


@inline
def playable_cards(state: PetrichorState, rules: PetrichorRules, seat: int, cards: int) -> int:
    """How many of its cards a seat can still play this round."""
    if state.passer == NOBODY:
        return cards if is_action_phase(state) else 0
    if seat == state.actor:
        return min(cards, 1) if state.part == FIRST and state.effect in (NOTHING, ANT) else 0
    return min(cards, 1) * (
        (seat - state.actor) % rules.players < (state.passer - state.actor) % rules.players
    )


@inline
def cards_owed(state: PetrichorState, player: int) -> int:
    """The fewest that the actor has yet to pay, as far as `player` can tell."""
    if state.phase != PAYING:
        return state.count if state.phase == DISCARDING else 0
    cost = cost_of_action(state)
    return cost + max(cost - hand_of(state, player).held[state.effect], 0) * (player == state.actor)


@jit
def cards_worth(state: PetrichorState, rules: PetrichorRules, seat: int, cards: int) -> float:
    playable = playable_cards(state, rules, seat, cards)
    kept = 0 if is_last_round(state, rules) else min(cards - playable, rules.hand_limit)
    return CARD * playable + KEPT_CARD * kept


@inline
def lateness(state: PetrichorState, rules: PetrichorRules, player: int) -> float:
    """From 0 while the last round is still to come, to 1 once its actions are over."""
    if not is_last_round(state, rules):
        return 0.0
    if state.passer != NOBODY or not is_action_phase(state):
        return 1.0
    cards = 0
    for seat in range(rules.players):
        cards += count_cards(hand_of(state, seat).held)
    return clamp(1 - (cards - cards_owed(state, player)) / (rules.players * (rules.deal + rules.hand_limit)))


@inline
def outlook_of(state: PetrichorState, rules: PetrichorRules, player: int, late: float) -> Outlook:
    return Outlook(
        player,
        1 / (rules.colours - 1),
        blend(SHARPNESS, LAST_SHARPNESS, late),
        blend(SHORTFALL, LAST_SHORTFALL, late),
        RIPENING * (1 - late),
        WHEAT * rules.wheat_bonus,
        HONEY * rules.honey_bonus[0],
        POLLEN * (1 - late),
        is_last_round(state, rules),
    )


@inline
def race(lead: float, slope: float) -> float:
    """From -1/2 to 1/2: the share of a bonus that a lead promises, if a first token promises `slope`."""
    return lead * slope / (1 + 2 * abs(lead * slope))


@inline
def bonus_lead(state: PetrichorState, rules: PetrichorRules, player: int, late: float) -> float:
    """From the races for wheat and honey, against the strongest rival in each."""
    wheat = honey = own_honey = 0
    for colour in range(rules.colours):
        held = state.colours[colour].honey + rules.forecast_honey * (state.forecast_17 == colour)
        if colour == player:
            own_honey = held
        else:
            wheat, honey = max(wheat, state.colours[colour].wheat), max(honey, held)
    lead = rules.wheat_bonus * race(state.colours[player].wheat - wheat, WHEAT * (1 + late))
    return 2 * (lead + rules.honey_bonus[0] * race(own_honey - honey, HONEY * (1 + 2 * late)))


@inline
def add_expected_wins(state: PetrichorState, rules: PetrichorRules, wins: Array) -> None:
    markers = scratch(WEATHERS)
    for weather in range(WEATHERS):
        markers[weather] = markers_on(state, rules, weather)
    mean, later = (markers[0] + markers[1] + markers[2] + markers[3]) / WEATHERS, LEFT_OVER
    if is_last_round(state, rules):
        later = 0.0
    for weather in range(WEATHERS):
        chance = clamp(0.5 + SELECTION * (markers[weather] - mean))
        if count_bits(state.selected) == SELECTED_WEATHERS:
            chance = 1.0 if has_bit(state.selected, weather) else 0.0
        most = second = 0
        for colour in range(rules.colours):
            votes = state.colours[colour].votes[weather]
            most, second = max(most, votes), max(second, min(most, votes))
        for colour in range(rules.colours):
            votes = state.colours[colour].votes[weather]
            lead = votes - (second if votes == most else most)
            wins[colour] += blend(later, 1.0, chance) * clamp(VOTE_TIE + VOTE_LEAD * lead) * (votes > 0)


@inline
def holdings_lead(state: PetrichorState, rules: PetrichorRules, outlook: Outlook) -> float:
    """From points, Voting Wins, pollen and cards."""
    wins, lead = scratch(MAX_SEATS, np.float64), 0.0
    add_expected_wins(state, rules, wins)
    to_come = (rules.rounds - 1 - state.rounds_played) * SELECTED_WEATHERS / rules.colours
    for colour in range(rules.colours):
        own = state.colours[colour]
        expected = own.voting_wins + wins[colour] * rules.leader_wins + to_come
        whole = int(expected)
        worth = blend(track_points(rules, whole), track_points(rules, whole + 1), expected - whole)
        worth += standing_of(state, rules, colour) + outlook.pollen * own.pollen
        cards = count_cards(hand_of(state, colour).held)
        cards -= cards_owed(state, outlook.player) * (colour == state.actor)
        worth += cards_worth(state, rules, colour, cards)
        lead += worth if colour == outlook.player else -worth * outlook.rival
    for weather in range(WEATHERS):
        lead += CARD_TYPE * (hand_of(state, outlook.player).held[weather] > 0)
    return lead


@inline
def rest_of_turn(state: PetrichorState, rules: PetrichorRules, outlook: Outlook, leads: Array) -> float:
    """What the player's half-made turn should still bring."""
    own, gain = state.colours[state.actor], 0.0
    if NOTHING < state.effect <= FORECAST_18 and state.phase <= LIFT:
        gain += best_gain(state, rules, outlook, leads) + DOUBT
    if NOTHING < state.effect < WEATHERS:
        gain += VOTE_TO_COME
    if state.effect == ANT or (own.riding and not state.ant_moved):
        gain += ANT_TO_COME
    is_between = state.effect in (NOTHING, ANT)
    if state.part == FIRST and is_between:
        gain += VOTE_TO_COME
    has_second = state.part == FIRST or (is_between and state.part in (SECOND, AGAIN))
    if has_second and state.passer == NOBODY:
        cards = count_cards(hand_of(state, state.actor).held) - cards_owed(state, state.actor)
        gain += SECOND_TO_COME * min(cards, 2) / 2
    return gain


@jit
def estimate(state: PetrichorState, rules: PetrichorRules, player: int) -> float:
    """The lead over the mean of the other colours; in solo, over the neutral."""
    late, leads = lateness(state, rules, player), scratch(CELLS, np.float64)
    outlook = outlook_of(state, rules, player, late)
    lead = field_lead(state, rules, outlook, leads) + holdings_lead(state, rules, outlook)
    lead += bonus_lead(state, rules, player, late)
    has_begun = state.phase != MENU or state.part != FIRST or state.ant_moved
    if player == state.actor and state.part != NOTHING and has_begun:
        lead += rest_of_turn(state, rules, outlook, leads)
    return lead
