"""The flow of Petrichor. A turn returns to its menu after each of:

frost, sun ─ pay ─ cards ─ target ─ lifts ───────────────────┬─ load ─ vote
wind ─ pay ─ cards ─ source ─ target ─ lifts                 │
rain ─ pay ─ cards ─ source ─ colour ─ (target ─ colour) ────┘
bee move ─ card ─ target ─ bee action ─ lifts ─┬─ load
ant ─ source ─ target ─────────────────────────┘

After the last turns come: select ─ each weather ─ Voting Wins ─ (harvest ─ pollen ─ forecast) ─ clean-up.
"""

from bee_envs.engine import bit, inline, jit
from bee_envs.games.petrichor import actions, field, neutral, rounds, turns
from bee_envs.games.petrichor.actions import DONE, TILE
from bee_envs.games.petrichor.cards import discard
from bee_envs.games.petrichor.choices import colour_after
from bee_envs.games.petrichor.state import (
    BEE,
    CLEAN_UP,
    COUNTING,
    DISCARDING,
    FLIP,
    FREEZE,
    LIFT,
    LIMIT,
    LOAD,
    LOADING,
    MENU,
    NOTHING,
    OPENING,
    PAYING,
    PICK_COLOUR,
    SELECTING,
    SHORTAGE,
    SOURCE,
    SUPPLYING,
    TARGET,
    TURN_ENDS,
    VOTE,
    PetrichorRules,
    PetrichorState,
)


@inline
def finish_effect(state: PetrichorState, rules: PetrichorRules) -> None:
    """Ants load after each whole effect, and the First Player may have to pick for them."""
    state.source = state.target = state.colour = NOTHING
    state.count = 0
    if state.empty_ants and not field.load_ants(state, rules):
        state.phase, state.player = LOAD, state.first_player
    elif state.effect < FREEZE:
        state.player = state.actor
        turns.finish_action(state)
    else:
        rounds.finish_round_effect(state, rules)


@jit
def carry_on(state: PetrichorState, rules: PetrichorRules) -> None:
    """Work through the phases that ask nobody anything."""
    while state.phase > CLEAN_UP:
        if state.phase == LOADING:
            finish_effect(state, rules)
        elif state.phase == SUPPLYING:
            turns.find_drops(state, rules)
        elif state.phase == TURN_ENDS and rules.players == 1:
            state.phase, state.chance_pending = FLIP, True
        elif state.phase == TURN_ENDS:
            rounds.pass_the_turn(state, rules)
        elif state.phase == COUNTING:
            rounds.count_markers(state, rules)
        else:
            rounds.end_weather(state, rules)


@jit
def decide_between_turns(state: PetrichorState, rules: PetrichorRules, action: int) -> None:
    if state.phase == SELECTING:
        state.selected |= bit(action - actions.SELECT)
        state.phase = COUNTING
    elif state.phase == OPENING:
        field.feed_cloud(state, rules, action - TILE, state.actor, 1)
        if state.actor:
            turns.ask(state, state.actor - 1, OPENING)
        else:
            turns.begin_turn(state, state.first_player)
    elif state.phase == LOAD:
        field.load_ant(state, rules, colour_after(rules, state.player, action - actions.COLOUR))
        state.phase = LOADING
    elif state.phase == SHORTAGE:
        rounds.settle_shortage(state, rules, action - TILE)
    else:
        rounds.answer_forecast(state, rules, action)


@jit
def decide(state: PetrichorState, rules: PetrichorRules, action: int) -> None:
    phase = state.phase
    if phase == MENU:
        turns.choose_from_menu(state, rules, action)
    elif phase == DISCARDING:
        discard(state, action - actions.CARD, 1)
        turns.owe_cards(state, state.count - 1)
    elif phase == PAYING:
        turns.pay(state, action - actions.PAY)
    elif phase == TARGET and action == DONE:
        state.phase = LOADING
    elif phase == TARGET:
        turns.choose_target(state, rules, action - TILE)
    elif phase == VOTE:
        turns.vote(state, rules, action)
    elif phase == SOURCE:
        turns.choose_source(state, action)
    elif phase == PICK_COLOUR:
        turns.choose_colour(state, colour_after(rules, state.player, action - actions.COLOUR))
    elif phase == BEE:
        turns.do_bee_action(state, rules, action)
    elif phase == LIFT:
        turns.lift(state, rules, action)
    elif phase == LIMIT:
        discard(state, action - actions.CARD, 1)
        turns.limit_hand(state, rules)
    else:
        decide_between_turns(state, rules, action)
    if state.phase > CLEAN_UP:
        carry_on(state, rules)


@jit
def resolve_chance(state: PetrichorState, rules: PetrichorRules) -> None:
    if state.phase == CLEAN_UP:
        rounds.clean_up(state, rules)
    else:
        neutral.flip_card(state, rules)
        rounds.pass_the_turn(state, rules)
        carry_on(state, rules)
