"""What each phase offers."""

from bee_envs.engine import (
    Array,
    allow,
    allow_each,
    as_bits,
    bit,
    count_bits,
    each_bit,
    has_bit,
    inline,
    jit,
    scratch,
)
from bee_envs.games.petrichor import actions
from bee_envs.games.petrichor.actions import (
    ANT,
    BEE_FLIGHT,
    BEE_STEP,
    BEES_POWER,
    DONE,
    FORECAST_17,
    FORECAST_18,
    FROST,
    MAX_SEATS,
    PASS,
    RAIN,
    SUN,
    TILE,
    WEATHERS,
    WIND,
)
from bee_envs.games.petrichor.cards import (
    cost_of_action,
    count_cards,
    fewest_matching,
    hand_of,
    lowerable_dice,
)
from bee_envs.games.petrichor.field import crop_at, free_for_clouds, has_drop, loose_cells
from bee_envs.games.petrichor.scoring import highest, markers_on, next_weather
from bee_envs.games.petrichor.state import (
    AGAIN,
    BEE,
    DISCARDING,
    DOUBLE,
    FIRST,
    LIFT,
    LIMIT,
    LOAD,
    MENU,
    NOTHING,
    OPENING,
    PAYING,
    PICK_COLOUR,
    SECOND,
    SELECTING,
    SHIFT,
    SHORTAGE,
    SOURCE,
    TARGET,
    VOTE,
    PetrichorRules,
    PetrichorState,
)
from bee_envs.placement import adjacent_pieces, connected_pieces

ALL_WEATHERS = 2**WEATHERS - 1
AUTOMATIC_PHASES = as_bits((SOURCE, PICK_COLOUR, TARGET, BEE, LIFT, VOTE))


@inline
def is_automatic(state: PetrichorState, rules: PetrichorRules) -> bool:
    """Never where cards are chosen: to skip the question would tell the others what the hand holds."""
    if state.phase == MENU:
        return state.part > SECOND or (
            state.part == SECOND and not count_cards(hand_of(state, state.actor).held)
        )
    return has_bit(AUTOMATIC_PHASES, state.phase) and not (state.phase == SOURCE and state.effect == SHIFT)


@inline
def is_bee_move(effect: int) -> bool:
    return BEE_STEP <= effect <= FORECAST_18


@inline
def frost_targets(state: PetrichorState, rules: PetrichorRules) -> int:
    if rules.players == MAX_SEATS and count_bits(state.clouds) == rules.clouds:
        return state.clouds & ~state.colours[state.actor].present
    return free_for_clouds(state, rules)


@inline
def bee_steps(state: PetrichorState, rules: PetrichorRules) -> int:
    return rules.neighbours[state.bee] & ~state.lake


@inline
def useful_weathers(state: PetrichorState, rules: PetrichorRules) -> int:
    """The actions that would change something."""
    own = state.colours[state.actor]
    weathers = (own.present != 0) * (bit(SUN) | bit(WIND) | bit(RAIN))
    weathers |= (frost_targets(state, rules) != 0) * bit(FROST)
    return weathers if has_drop(own) else weathers & (bit(WIND) | bit(RAIN))


@inline
def types_with(hand: Array, least: int) -> int:
    types = 0
    for weather in range(WEATHERS):
        types |= (hand[weather] >= least) * bit(weather)
    return types


@inline
def menu(state: PetrichorState, rules: PetrichorRules) -> int:
    own, hand = state.colours[state.actor], hand_of(state, state.actor).held
    cards, can_step = count_cards(hand), bee_steps(state, rules) != 0
    offers = (own.riding != 0 and not state.ant_moved) * bit(ANT)
    if state.part <= SECOND:
        affordable = types_with(hand, fewest_matching(cost_of_action(state), cards))
        offers |= affordable & useful_weathers(state, rules)
    if state.part == FIRST:
        return offers | bit(PASS) | (can_step and state.forecast_18 == state.actor) * bit(FORECAST_18)
    if state.part == SECOND:
        offers |= (cards > 0 and can_step) * bit(BEE_STEP)
        offers |= (cards > 0 and own.honey >= rules.flight_cost) * bit(BEE_FLIGHT)
        offers |= (rules.bees_power == state.actor and own.honey >= rules.power_cost) * bit(BEES_POWER)
    return offers | bit(DONE) | (can_step and state.part == AGAIN) * bit(FORECAST_18)


@inline
def payments(state: PetrichorState) -> int:
    """A bit for each number of wild pairs that can pay for the action."""
    hand, cost, ways = hand_of(state, state.actor).held, cost_of_action(state), 0
    for pairs in range(cost + 1):
        ways |= (hand[state.effect] >= cost - pairs and count_cards(hand) >= cost + pairs) * bit(pairs)
    return ways


@jit
def targets(state: PetrichorState, rules: PetrichorRules) -> int:
    effect, present = state.effect, state.colours[state.actor].present
    if effect == FROST:
        return frost_targets(state, rules)
    if effect in (SUN, DOUBLE):
        return present
    if effect == RAIN:
        return present & ~bit(state.source)
    if effect in (BEE_STEP, FORECAST_18):
        return bee_steps(state, rules)
    if is_bee_move(effect):
        return rules.cells & ~state.lake
    if effect == WIND and has_bit(state.lake, state.source):
        path = connected_pieces(rules.neighbours, rules.cells & ~state.clouds | state.lake, state.lake)
        return adjacent_pieces(rules.neighbours, path) & ~state.lake
    return rules.neighbours[state.source]


@inline
def liftable_cells(state: PetrichorState) -> int:
    return ~bit(state.bee) if is_bee_move(state.effect) else -1


@inline
def pollen_to_collect(state: PetrichorState, rules: PetrichorRules, cell: int) -> int:
    return min(state.tiles[cell].dormant, rules.hold_limit - state.colours[state.actor].pollen)


@jit
def bee_actions(state: PetrichorState, rules: PetrichorRules) -> int:
    """A bit for each Bee action that is possible, from `collect pollen` on."""
    own = state.colours[state.actor]
    most, drops = min(rules.spend_limit, own.pollen), own.supply
    if drops < most:
        for cell in each_bit((own.loose | own.riding) & liftable_cells(state)):
            drops += state.tiles[cell].drops[state.actor] + state.tiles[cell].carried[state.actor]
    offers = (pollen_to_collect(state, rules, state.bee) > 0) * bit(0)
    offers |= (crop_at(state, rules, state.bee).honey_yield > 0) * bit(1)
    return offers | (bit(min(most, drops)) - 1) * bit(2)


@inline
def ballots(state: PetrichorState) -> int:
    """A bit for each vote that is possible, from `vote frost` on: the dice follow the weathers."""
    weathers = bit(state.effect) | bit(next_weather(state.effect))
    return (state.colours[state.actor].markers > 0) * weathers | lowerable_dice(state) * bit(WEATHERS)


@jit
def favourite_weathers(state: PetrichorState, rules: PetrichorRules) -> int:
    """Those with most markers, of the ones not yet selected."""
    markers = scratch(WEATHERS)
    for weather in range(WEATHERS):
        markers[weather] = markers_on(state, rules, weather)
    return highest(markers, ALL_WEATHERS & ~state.selected)


@inline
def colour_after(rules: PetrichorRules, seat: int, steps: int) -> int:
    return seat + steps - rules.colours if seat + steps >= rules.colours else seat + steps


@inline
def raining_cell(state: PetrichorState) -> int:
    return state.source if state.target == NOTHING else state.target


@inline
def allow_colours(state: PetrichorState, rules: PetrichorRules) -> None:
    cells = state.anthill if state.phase == LOAD else bit(raining_cell(state))
    is_raining, offers = state.phase != LOAD and state.effect == RAIN, 0
    for steps in range(rules.colours):
        other = state.colours[colour_after(rules, state.player, steps)]
        offers |= ((other.present if is_raining else other.loose) & cells != 0) * bit(steps)
    allow_each(state, actions.COLOUR, offers)


@inline
def allow_sources(state: PetrichorState, rules: PetrichorRules) -> None:
    own = state.colours[state.actor]
    if state.effect == ANT:
        allow_each(state, actions.ANT_AT, own.riding)
    else:
        allow_each(state, TILE, loose_cells(state, rules) if state.effect == SHIFT else own.present)


@inline
def allow_lifts(state: PetrichorState) -> None:
    own = state.colours[state.actor]
    allow_each(state, TILE, own.loose & liftable_cells(state))
    allow_each(state, actions.ANT_AT, own.riding & liftable_cells(state))
    if own.supply and not is_bee_move(state.effect):
        allow(state, DONE)


@jit
def list_actions(state: PetrichorState, rules: PetrichorRules) -> None:
    phase = state.phase
    if phase == MENU:
        allow_each(state, FROST, menu(state, rules))
    elif phase in (DISCARDING, LIMIT):
        allow_each(state, actions.CARD, types_with(hand_of(state, state.actor).held, 1))
    elif phase == PAYING:
        allow_each(state, actions.PAY, payments(state))
    elif phase == TARGET:
        allow_each(state, TILE, targets(state, rules))
        if state.effect in (RAIN, DOUBLE):
            allow(state, DONE)
    elif phase == VOTE:
        allow_each(state, actions.VOTE_FOR, ballots(state))
    elif phase == SOURCE:
        allow_sources(state, rules)
    elif phase in (PICK_COLOUR, LOAD):
        allow_colours(state, rules)
    elif phase == BEE:
        allow_each(state, actions.COLLECT_POLLEN, bee_actions(state, rules))
    elif phase == LIFT:
        allow_lifts(state)
    elif phase == SELECTING:
        allow_each(state, actions.SELECT, favourite_weathers(state, rules))
    elif phase == OPENING:
        allow_each(state, TILE, rules.cells & ~state.clouds)
    elif phase == SHORTAGE:
        allow_each(state, TILE, state.waiting)
    else:
        allow_each(state, FROST, bit(FORECAST_17) | bit(DONE))
