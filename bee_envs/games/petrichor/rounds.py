"""The rest of a round, once all have had their last turn: weather, harvest, pollen and clean-up."""

from bee_envs.engine import bit, count_bits, each_bit, has_bit, inline, jit, scratch, seat_after
from bee_envs.games.petrichor import field, neutral
from bee_envs.games.petrichor.actions import CELLS, FORECAST_17, WEATHERS
from bee_envs.games.petrichor.cards import deal_cards, hand_of, reshuffle_solo_cards, roll_dice
from bee_envs.games.petrichor.choices import ALL_WEATHERS, favourite_weathers
from bee_envs.games.petrichor.components import MAX_POLLEN
from bee_envs.games.petrichor.scoring import award_voting_wins, harvest_crops, highest, score_the_end
from bee_envs.games.petrichor.state import (
    CLEAN_UP,
    COUNTING,
    DECK_STREAM,
    DICE_STREAM,
    DOUBLE,
    DOWNPOUR,
    FORECAST,
    FREEZE,
    HARVEST,
    LOADING,
    NEUTRAL_STREAM,
    NOBODY,
    NOTHING,
    SELECTED_WEATHERS,
    SELECTING,
    SHIFT,
    SHORTAGE,
    SOURCE,
    TARGET,
    WEATHER_ENDS,
    PetrichorRules,
    PetrichorState,
)
from bee_envs.games.petrichor.turns import ask, begin_turn


@inline
def is_last_round(state: PetrichorState, rules: PetrichorRules) -> bool:
    return state.rounds_played == rules.rounds - 1


@inline
def weathers_to_resolve(state: PetrichorState, rules: PetrichorRules) -> int:
    return ALL_WEATHERS if is_last_round(state, rules) else state.selected


@inline
def pass_the_turn(state: PetrichorState, rules: PetrichorRules) -> None:
    following = seat_after(rules, state.actor)
    if following == state.passer:
        state.phase, state.passer = COUNTING, NOBODY
    else:
        begin_turn(state, following)


@inline
def places_from_first(state: PetrichorState, rules: PetrichorRules, seat: int) -> int:
    return seat_after(rules, seat, rules.players - state.first_player)


@jit
def offer_doubling(state: PetrichorState, rules: PetrichorRules, first_place: int) -> None:
    """To the next seat that can double, from this many places after the First Player."""
    for place in range(first_place, rules.players):
        seat = seat_after(rules, state.first_player, place)
        if state.colours[seat].present and field.has_drop(state.colours[seat]):
            ask(state, seat, TARGET)
            return
    if rules.players == 1:
        neutral.double_drops(state, rules)
    state.phase = WEATHER_ENDS


@jit
def offer_shift(state: PetrichorState, rules: PetrichorRules, place: int) -> None:
    """To the seat this many places after the First Player, who shifts last."""
    if place >= 0 and field.loose_cells(state, rules):
        ask(state, seat_after(rules, state.first_player, place), SOURCE)
    else:
        state.phase = WEATHER_ENDS


@inline
def begin_weather(state: PetrichorState, rules: PetrichorRules, weather: int) -> None:
    state.effect, state.actor = FREEZE + weather, state.first_player
    if state.effect == FREEZE:
        state.phase, state.thunder = WEATHER_ENDS, state.clouds
    elif state.effect == DOUBLE:
        offer_doubling(state, rules, 0)
    elif state.effect == SHIFT:
        if rules.players == 1:
            neutral.shift_human_drop(state, rules)
        offer_shift(state, rules, rules.players - 1)
    else:
        for cell in each_bit(state.thunder):
            field.empty_cloud(state, rules, cell)
        state.phase = LOADING


@jit
def end_round(state: PetrichorState, rules: PetrichorRules) -> None:
    state.effect = NOTHING
    if is_last_round(state, rules):
        score_the_end(state, rules)
    else:
        state.phase, state.chance_pending = CLEAN_UP, True


@inline
def end_weather_phase(state: PetrichorState, rules: PetrichorRules) -> None:
    for weather in each_bit(state.selected):
        award_voting_wins(state, rules, weather)
    state.selected = 0
    if rules.players == 2:
        state.first_player = 1 - state.first_player
    if state.dice[0] == rules.dice or is_last_round(state, rules):
        harvest_crops(state, rules)
        state.phase, state.effect, state.actor = LOADING, HARVEST, state.first_player
    else:
        end_round(state, rules)


@jit
def resolve_weather_from(state: PetrichorState, rules: PetrichorRules, first: int) -> None:
    for weather in range(first, WEATHERS):
        if has_bit(weathers_to_resolve(state, rules), weather):
            begin_weather(state, rules, weather)
            return
    end_weather_phase(state, rules)


@jit
def count_markers(state: PetrichorState, rules: PetrichorRules) -> None:
    while count_bits(state.selected) < SELECTED_WEATHERS:
        with_next = state.selected | favourite_weathers(state, rules)
        if count_bits(with_next) > SELECTED_WEATHERS:
            ask(state, state.first_player, SELECTING)
            return
        state.selected = with_next
    resolve_weather_from(state, rules, 0)


@jit
def end_weather(state: PetrichorState, rules: PetrichorRules) -> None:
    weather = state.effect - FREEZE
    for cell in each_bit(rules.cells):
        if field.crop_at(state, rules, cell).weather == weather and field.is_growing(state, rules, cell):
            state.developed |= bit(cell)
    resolve_weather_from(state, rules, weather + 1)


@jit
def offer_forecast(state: PetrichorState, rules: PetrichorRules) -> None:
    state.waiting = 0
    if state.forecast_17 == NOBODY:
        end_round(state, rules)
    else:
        ask(state, state.forecast_17, FORECAST)


@inline
def answer_forecast(state: PetrichorState, rules: PetrichorRules, action: int) -> None:
    if action == FORECAST_17:
        state.colours[state.actor].honey += rules.forecast_honey
        state.forecast_17 = NOBODY
    end_round(state, rules)


@inline
def give_pollen(state: PetrichorState, cells: int) -> None:
    for cell in each_bit(cells):
        state.tiles[cell].dormant += 1
    state.box_pollen -= count_bits(cells)
    state.waiting &= ~cells


@jit
def spread_pollen(state: PetrichorState, rules: PetrichorRules) -> None:
    """Honey tiles come first, then those with less pollen. The First Player splits a group."""
    claims = scratch(CELLS)
    state.waiting = 0 if is_last_round(state, rules) else field.crop_cells(state, rules)
    for cell in each_bit(state.waiting):
        tile = state.tiles[cell]
        claims[cell] = (1 + field.is_honey_crop(tile.crop)) * MAX_POLLEN - tile.dormant
    while state.waiting and state.box_pollen:
        group = highest(claims, state.waiting)
        if count_bits(group) > state.box_pollen:
            state.waiting = group
            ask(state, state.first_player, SHORTAGE)
            return
        give_pollen(state, group)
    offer_forecast(state, rules)


@inline
def settle_shortage(state: PetrichorState, rules: PetrichorRules, cell: int) -> None:
    give_pollen(state, bit(cell))
    if state.box_pollen == 0:
        offer_forecast(state, rules)


@jit
def finish_round_effect(state: PetrichorState, rules: PetrichorRules) -> None:
    """Once the ants have loaded."""
    if state.effect == DOUBLE:
        offer_doubling(state, rules, places_from_first(state, rules, state.actor) + 1)
    elif state.effect == SHIFT:
        offer_shift(state, rules, places_from_first(state, rules, state.actor) - 1)
    elif state.effect == DOWNPOUR:
        state.phase = WEATHER_ENDS
    else:
        state.effect = NOTHING
        spread_pollen(state, rules)


@jit
def clean_up(state: PetrichorState, rules: PetrichorRules) -> None:
    kept = state.cards[state.rounds_played].hands
    state.rounds_played += 1
    for seat in range(rules.players):
        for weather in range(WEATHERS):
            hand_of(state, seat).held[weather] = kept[seat].held[weather]
    roll_dice(state, rules, DICE_STREAM)
    deal_cards(state, rules, DECK_STREAM)
    reshuffle_solo_cards(state, rules, NEUTRAL_STREAM)
    begin_turn(state, state.first_player)
