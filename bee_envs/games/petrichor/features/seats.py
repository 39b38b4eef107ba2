"""The features of the seats: their votes, cards and drops, and the half-made turn."""

from bee_envs.engine import Array, Features, activate, bit, count_bits, has_bit, inline, jit
from bee_envs.games.petrichor.actions import BEE_STEP, WEATHERS
from bee_envs.games.petrichor.cards import hand_of
from bee_envs.games.petrichor.choices import is_bee_move
from bee_envs.games.petrichor.features.forecast import wins_after_vote
from bee_envs.games.petrichor.features.gains import DOUBLING, GAINS, Duel
from bee_envs.games.petrichor.features.groups import (
    ANTS,
    BALLOT,
    BARRED,
    BEST_GAIN,
    CARDS,
    CLOCK,
    DICE,
    DROPS,
    EFFECT,
    FORECASTS,
    GAIN,
    HANDS,
    HELD,
    LIFTING,
    PAID_GAIN,
    PAYABLE,
    STEP,
    VOTES,
    WEATHER,
    WEATHER_LEAD,
    WILD,
    WINS,
    WINS_LEAD,
)
from bee_envs.games.petrichor.features.moment import (
    HARVEST_NEAR,
    LAST_TURNS,
    NO_TURNS,
    Moment,
    cards_of,
    has_turn_left,
)
from bee_envs.games.petrichor.scoring import next_weather, track_points
from bee_envs.games.petrichor.state import (
    DISCARDING,
    LIFT,
    NOBODY,
    NOTHING,
    VOTE,
    PetrichorRules,
    PetrichorState,
)


@jit
def vote_features(
    state: PetrichorState,
    rules: PetrichorRules,
    duel: Duel,
    now: Moment,
    margins: Array,
    stakes: Array,
    out: Features,
) -> None:
    is_last, is_soon, player = now.rounds_left == 0, now.pace <= LAST_TURNS, duel.player
    ballots = 0
    if not now.is_waiting and NOTHING < state.effect < WEATHERS:
        ballots = bit(state.effect) | bit(next_weather(state.effect))
    for weather in range(WEATHERS):
        own, others = state.colours[player].votes[weather], 0
        for colour in range(rules.colours):
            others = max(others, state.colours[colour].votes[weather] * (colour != player))
        margin = margins[weather]
        standing = margin + 2 + (margin > 0 or (margin == 0 and state.first_player == player))
        activate(out, VOTES, (is_last, now.pace, standing, own - others + 3, min(own, others)))
        activate(out, WEATHER, (weather, standing, now.outlook))
        if stakes[weather] and not is_last:
            place = (weather, standing, now.outlook == HARVEST_NEAR, is_soon)
            activate(out, WEATHER_LEAD, place, stakes[weather] * now.per_point)
        if has_bit(ballots, weather):
            activate(out, BALLOT, (is_last, is_soon, standing, own - others + 2))
    lead = 0
    for is_rival in range(2):
        colour = duel.rival if is_rival else player
        wins = wins_after_vote(state, rules, colour, margins)
        activate(out, WINS, (is_rival, now.rounds_left, wins))
        points = track_points(rules, wins) - track_points(rules, state.colours[colour].voting_wins)
        lead += -points if is_rival else points
    activate(out, WINS_LEAD, (is_last, now.pace, now.is_waiting), lead * now.per_point)


@inline
def _means(
    state: PetrichorState, rules: PetrichorRules, colour: int, is_rival: int, action: int, cards: int
) -> int:
    """How a colour could pay for an action in its next turn. The neutral needs no cards."""
    if action == DOUBLING:
        return BARRED
    if action >= BEE_STEP:
        can_reach = action == BEE_STEP or state.colours[colour].honey >= rules.flight_cost
        return PAYABLE if state.passer == NOBODY and cards > 1 and can_reach else BARRED
    if colour >= rules.players or (cards > 0 and (is_rival or hand_of(state, colour).held[action] > 0)):
        return PAYABLE
    return WILD if cards > 1 else BARRED


@jit
def seat_features(
    state: PetrichorState,
    rules: PetrichorRules,
    now: Moment,
    colour: int,
    is_rival: int,
    gains: Array,
    out: Features,
) -> None:
    own, cards = state.colours[colour], cards_of(state, colour)
    has_turn = has_turn_left(state, rules, now, colour)
    is_open = state.passer == NOBODY and now.pace != NO_TURNS
    activate(out, CARDS, (is_rival, now.rounds_left, is_open, has_turn, cards))
    activate(out, DROPS, (is_rival, now.outlook, own.supply >> 1, count_bits(own.present)))
    if own.riding:
        can_move = colour == state.actor and state.part != NOTHING and not state.ant_moved
        activate(out, ANTS, (is_rival, now.outlook, count_bits(own.riding) - 1, can_move))
    if state.forecast_18 == colour:
        activate(out, FORECASTS, (is_rival, now.rounds_left))
    best = 0
    for action in range(GAINS):
        gain = gains[is_rival * GAINS + action]
        means = _means(state, rules, colour, is_rival, action, cards) if has_turn else BARRED
        if gain:
            activate(out, GAIN, (is_rival, action, means, now.outlook, now.is_waiting), gain * now.per_point)
        best = max(best, gain * (means == PAYABLE))
    activate(out, BEST_GAIN, (is_rival, now.stage, now.is_waiting, cards - 1), best * now.per_point)


@jit
def turn_features(
    state: PetrichorState, rules: PetrichorRules, player: int, now: Moment, gains: Array, out: Features
) -> None:
    """The time, the half-made turn, and the viewer's own cards."""
    is_last = now.rounds_left == 0
    activate(out, CLOCK, (now.rounds_left, now.pace, now.is_waiting, state.first_player == player))
    activate(out, DICE, (now.steps, rules.dice - state.dice[0], is_last, now.pace))
    activate(out, STEP, (state.phase, state.part + 1, now.is_waiting))
    if state.effect != NOTHING:
        activate(out, EFFECT, (state.effect, now.is_waiting, state.phase == VOTE, now.outlook))
    if state.phase == LIFT:
        cell = state.bee if is_bee_move(state.effect) else state.target
        activate(out, LIFTING, (state.tiles[cell].crop, state.count - 1))
    if state.phase == DISCARDING and not now.is_waiting:
        activate(out, PAID_GAIN, (state.effect, now.outlook), gains[state.effect] * now.per_point)
    if state.passer == NOBODY and now.pace != NO_TURNS:
        fewest = 0 if rules.players == 1 else cards_of(state, (player + 1) % rules.players)
        for steps in range(2, rules.players):
            fewest = min(fewest, cards_of(state, (player + steps) % rules.players))
        activate(out, HANDS, (is_last, now.is_waiting, cards_of(state, player), fewest))
    if not is_last or has_turn_left(state, rules, now, player):
        has_cloud = state.colours[player].present != 0
        for weather in range(WEATHERS):
            activate(out, HELD, (now.outlook, weather, hand_of(state, player).held[weather], has_cloud))
