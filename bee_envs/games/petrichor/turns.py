"""The steps of a turn and of its effects. Each function takes one answer, and sets the next phase."""

from bee_envs.engine import end_turn, has_bit, inline, jit
from bee_envs.games.petrichor import actions, field
from bee_envs.games.petrichor.actions import (
    ANT,
    BEE_FLIGHT,
    BEE_STEP,
    BEES_POWER,
    DONE,
    FORECAST_18,
    FROST,
    PASS,
    RAIN,
    SUN,
    TILE,
    WEATHERS,
    WIND,
)
from bee_envs.games.petrichor.cards import cost_of_action, count_cards, discard, hand_of
from bee_envs.games.petrichor.choices import (
    ballots,
    bee_actions,
    is_bee_move,
    liftable_cells,
    pollen_to_collect,
    raining_cell,
)
from bee_envs.games.petrichor.scoring import lower_die, place_marker
from bee_envs.games.petrichor.state import (
    AFTER,
    AGAIN,
    BEE,
    DISCARDING,
    DOUBLE,
    FIRST,
    LIFT,
    LIMIT,
    LOADING,
    MENU,
    NOBODY,
    NOTHING,
    PAYING,
    PICK_COLOUR,
    SECOND,
    SHIFT,
    SOURCE,
    SUPPLYING,
    TARGET,
    TURN_ENDS,
    VOTE,
    PetrichorRules,
    PetrichorState,
)


@inline
def ask(state: PetrichorState, seat: int, phase: int) -> None:
    """Begin a turn, or a decision between turns."""
    end_turn(state, seat)
    state.actor, state.phase = seat, phase


@inline
def begin_turn(state: PetrichorState, seat: int) -> None:
    ask(state, seat, MENU)
    state.part = FIRST


@inline
def limit_hand(state: PetrichorState, rules: PetrichorRules) -> None:
    is_over_limit = count_cards(hand_of(state, state.actor).held) > rules.hand_limit
    state.phase = LIMIT if state.passer != NOBODY and is_over_limit else TURN_ENDS


@inline
def stop_acting(state: PetrichorState, rules: PetrichorRules, action: int) -> None:
    if action == PASS and state.passer == NOBODY:
        state.passer = state.actor
        for weather in range(WEATHERS):
            discard(state, weather, hand_of(state, state.actor).held[weather])
        if rules.players > 2:
            state.first_player = state.actor
    state.part, state.ant_moved = NOTHING, False
    limit_hand(state, rules)


@inline
def choose_from_menu(state: PetrichorState, rules: PetrichorRules, action: int) -> None:
    if action >= PASS:
        stop_acting(state, rules, action)
        return
    state.effect = action
    if action < WEATHERS:
        state.phase = PAYING
    elif action in (BEE_STEP, BEE_FLIGHT):
        state.colours[state.actor].honey -= rules.flight_cost * (action == BEE_FLIGHT)
        state.phase, state.count = DISCARDING, 1
    elif action == ANT:
        state.phase, state.ant_moved = SOURCE, True
    elif action == BEES_POWER:
        state.colours[state.actor].honey -= rules.power_cost
        state.phase = TARGET
    else:
        state.phase, state.forecast_18 = TARGET, NOBODY


@inline
def owe_cards(state: PetrichorState, cards: int) -> None:
    state.count = cards
    if cards:
        state.phase = DISCARDING
    else:
        state.phase = SOURCE if state.effect in (WIND, RAIN) else TARGET


@inline
def pay(state: PetrichorState, pairs: int) -> None:
    discard(state, state.effect, cost_of_action(state) - pairs)
    owe_cards(state, 2 * pairs)


@inline
def choose_source(state: PetrichorState, action: int) -> None:
    state.source = action - (actions.ANT_AT if state.effect == ANT else TILE)
    state.phase = PICK_COLOUR if state.effect in (RAIN, SHIFT) else TARGET


@inline
def choose_colour(state: PetrichorState, colour: int) -> None:
    if state.effect == SHIFT:
        state.phase, state.colour = TARGET, colour
    else:
        field.rain_down(state, raining_cell(state), colour, 1)
        state.phase = TARGET if state.target == NOTHING else LOADING


@inline
def drops_wanted(state: PetrichorState, rules: PetrichorRules) -> int:
    """By an effect that feeds the cloud on its target."""
    if state.effect == FROST:
        return 1
    if state.effect == SUN:
        return rules.sun_drops
    if state.effect == DOUBLE:
        return state.tiles[state.target].cloud[state.actor]
    return rules.lake_drops * has_bit(state.lake, state.target)


@inline
def choose_target(state: PetrichorState, rules: PetrichorRules, cell: int) -> None:
    if is_bee_move(state.effect):
        state.bee = cell
        state.phase = BEE if bee_actions(state, rules) else LOADING
    elif state.effect == RAIN:
        state.phase, state.target = PICK_COLOUR, cell
    elif state.effect == SHIFT:
        field.shift_drop(state, rules, state.source, cell, state.colour)
        state.phase = LOADING
    elif state.effect == ANT:
        field.take_off_ant(state, rules, state.source, state.actor)
        field.put_on_ant(state, cell, state.actor)
        state.phase = LOADING
    else:
        state.phase, state.target = SUPPLYING, cell
        state.count = drops_wanted(state, rules)


@inline
def do_bee_action(state: PetrichorState, rules: PetrichorRules, action: int) -> None:
    own = state.colours[state.actor]
    state.phase = LOADING
    if action == actions.COLLECT_POLLEN:
        pollen = pollen_to_collect(state, rules, state.bee)
        own.pollen += pollen
        state.tiles[state.bee].dormant -= pollen
    elif action == actions.COLLECT_HONEY:
        own.honey += field.crop_at(state, rules, state.bee).honey_yield
    else:
        state.phase, state.count = SUPPLYING, action - actions.PLACE + 1


@jit
def add_drops(state: PetrichorState, rules: PetrichorRules) -> None:
    """Carry out an effect that takes drops from the supply, once any lifts are made."""
    own = state.colours[state.actor]
    if is_bee_move(state.effect):
        own.pollen -= state.count
        state.box_pollen += state.count
        field.germinate(state, rules, state.bee, state.count)
        field.land(state, state.bee, state.actor, field.take_from_supply(own, state.count))
    else:
        if state.effect == WIND:
            field.move_cloud(state, rules, state.source, state.target)
        field.feed_cloud(state, rules, state.target, state.actor, state.count)
    state.phase = LOADING


@inline
def find_drops(state: PetrichorState, rules: PetrichorRules) -> None:
    own = state.colours[state.actor]
    if own.supply < state.count and (own.loose | own.riding) & liftable_cells(state):
        state.phase = LIFT
    else:
        add_drops(state, rules)


@inline
def lift(state: PetrichorState, rules: PetrichorRules, action: int) -> None:
    if action == DONE:
        add_drops(state, rules)
        return
    if action < actions.ANT_AT:
        field.pick_up(state, rules, action - TILE, state.actor)
    else:
        field.take_off_ant(state, rules, action - actions.ANT_AT, state.actor)
    state.colours[state.actor].supply += 1
    state.phase = SUPPLYING


@inline
def return_to_menu(state: PetrichorState) -> None:
    if state.effect == FORECAST_18 and state.part == FIRST:
        state.part = AGAIN
    elif state.effect != ANT:
        state.part = SECOND if state.part == FIRST and state.passer == NOBODY else AFTER
    state.phase, state.effect = MENU, NOTHING


@inline
def finish_action(state: PetrichorState) -> None:
    if state.effect < WEATHERS and ballots(state):
        state.phase = VOTE
    else:
        return_to_menu(state)


@inline
def vote(state: PetrichorState, rules: PetrichorRules, action: int) -> None:
    if action < actions.DIE:
        place_marker(state, state.actor, action - actions.VOTE_FOR)
    else:
        lower_die(state, rules, state.actor, action - actions.DIE + 1)
    return_to_menu(state)
