"""What every Petrichor position keeps to.

`check_position` reads the dict alone. `check_state` then asks the rules themselves whether the half-made turn
is one that they could have reached, and so can finish.
"""

from collections import Counter
from collections.abc import Sequence

from bee_envs.engine import count_bits, each_bit, has_bit, require, rest_of_box, spell_out, unknown
from bee_envs.games.petrichor import choices, field
from bee_envs.games.petrichor.actions import (
    ANT,
    BEE_FLIGHT,
    BEE_STEP,
    BEES_POWER,
    CELL_NAMES,
    FORECAST_18,
    RAIN,
    WEATHER_NAMES,
    WEATHERS,
)
from bee_envs.games.petrichor.cards import cost_of_action, count_cards, hand_of
from bee_envs.games.petrichor.components import (
    PetrichorConfig,
    card_copies,
    cells_of,
    colours_in,
    layout_of,
    solo_cards,
)
from bee_envs.games.petrichor.hidden import count_misfits
from bee_envs.games.petrichor.rounds import is_last_round, weathers_to_resolve
from bee_envs.games.petrichor.schema import NeutralPosition, PetrichorPosition, TilePosition
from bee_envs.games.petrichor.state import (
    CROP_NAMES,
    DISCARDING,
    DOUBLE,
    FORECAST,
    FREEZE,
    HARVEST,
    HONEY_CROPS,
    LIFT,
    LIMIT,
    LOAD,
    NOTHING,
    OPENING,
    PARTS,
    PAYING,
    PHASES,
    PICK_COLOUR,
    SELECTED_WEATHERS,
    SELECTING,
    SHIFT,
    SHORTAGE,
    SOURCE,
    TARGET,
    PetrichorRules,
    PetrichorState,
)
from bee_envs.games.petrichor.turns import drops_wanted

_BEE_STEPS = ("target", "bee", "lift", "load")
#: For each `action`, the parts of a turn and the phases that it can be under way in.
STEPS: dict[str | None, tuple[Sequence[str | None], Sequence[str]]] = {
    None: ((None, *PARTS), ("opening", "menu", "limit", "select", "shortage", "forecast", "over")),
    "frost": (PARTS[:2], ("pay", "card", "target", "lift", "load", "vote")),
    "sun": (PARTS[:2], ("pay", "card", "target", "lift", "load", "vote")),
    "wind": (PARTS[:2], ("pay", "card", "source", "target", "lift", "load", "vote")),
    "rain": (PARTS[:2], ("pay", "card", "source", "colour", "target", "load", "vote")),
    "bee step": (("second",), ("card", *_BEE_STEPS)),
    "bee flight": (("second",), ("card", *_BEE_STEPS)),
    "bees power": (("second",), _BEE_STEPS),
    "forecast 18": (("first", "again"), _BEE_STEPS),
    "ant": (PARTS, ("source", "target", "load")),
    "double": ((None,), ("target", "lift", "load")),
    "shift": ((None,), ("source", "colour", "target", "load")),
    "downpour": ((None,), ("load",)),
    "harvest": ((None,), ("load",)),
}


def deck_of(position: PetrichorPosition, config: PetrichorConfig) -> list[str]:
    box = spell_out(WEATHER_NAMES, card_copies(config))
    seen = [*position.discards, *(card for hand in position.hands for card in hand)]
    return rest_of_box("cards", box, seen, position.deck)


def solo_deck_of(neutral: NeutralPosition, config: PetrichorConfig) -> list[str]:
    return rest_of_box("solo cards", solo_cards(config), neutral.discards, neutral.deck)


def _check_name(what: str, name: str | None, names: Sequence[str]) -> None:
    if name is not None and name not in names:
        raise unknown(what, name, names)


def _check_tile(tile: TilePosition, config: PetrichorConfig) -> None:
    where, clouds, size = f"tile {tile.cell}:", config.components.clouds, sum(tile.cloud)
    _check_name("crop", tile.crop, CROP_NAMES)
    require(size < clouds.overflow_at, f"{where} a cloud of {clouds.overflow_at} drops overflows")
    require(tile.thunder or size < clouds.thunder_at, f"{where} a cloud of {size} drops is a thundercloud")
    require(size or not tile.thunder, f"{where} thunder needs a cloud")
    require(tile.crop != "lake" or not any(tile.drops + tile.carried), f"{where} no drop stays on the Lake")
    crop = config.components.crops.get(tile.crop)
    require(crop or not tile.dormant, f"{where} the Anthill and the Lake have no pollen")
    limit = crop.pollen_limit if crop else 0
    require(tile.germinated <= limit, f"{where} it holds at most {limit} germinated pollen")
    require(not tile.developed or (crop and crop.weather), f"{where} its crop waits for no weather")


def _check_field(position: PetrichorPosition, config: PetrichorConfig) -> None:
    cells, crops = [CELL_NAMES[cell] for cell in cells_of(config)], [tile.crop for tile in position.tiles]
    require([tile.cell for tile in position.tiles] == cells, f"tiles must be, in order: {' '.join(cells)}")
    for tile in position.tiles:
        _check_tile(tile, config)
    for cell in (position.bee, position.source, position.target, *position.waiting):
        _check_name("cell", cell, cells)
    require(crops[cells.index(position.bee)] != "lake", "the Bee is never on the Lake")
    for name, crop in config.components.crops.items():
        require(crops.count(name) <= crop.copies, f"the box has {crop.copies} of {name}")
    for promo in ("anthill", "lake"):
        require(crops.count(promo) == getattr(config.options, promo), f"the {promo} is laid once, if chosen")
    honey_tiles = layout_of(config).honey_tiles
    require(sum(crop in HONEY_CROPS for crop in crops) == honey_tiles, f"{honey_tiles} tiles are honey tiles")


def _check_colours(position: PetrichorPosition, config: PetrichorConfig) -> None:
    colours, seats = colours_in(config), range(config.players)
    lists = [position.voting_wins, position.wheat, position.honey, position.pollen, *position.votes.values()]
    lists += [pieces for tile in position.tiles for pieces in (tile.drops, tile.carried, tile.cloud)]
    require(all(len(numbers) == colours for numbers in lists), f"a colour list must have {colours} numbers")
    for key in ("first_player", "actor", "passer", "forecast_17", "forecast_18"):
        require(getattr(position, key) in (None, *seats), f"{key} must be a seat")
    require(position.colour in (None, *range(colours)), f"colour must be from 0 to {colours - 1}")
    holders = {position.forecast_17, position.forecast_18}
    require(config.options.forecasts or holders == {None}, "this game has no forecasts")
    limit = config.components.pollen.hold_limit
    require(max(position.pollen) <= limit, f"a player holds at most {limit} pollen")
    require((position.neutral is not None) == (config.players == 1), "neutral is given exactly in solo")
    require(not position.neutral or not position.pollen[1], "the neutral holds no pollen")


def _check_cards(position: PetrichorPosition, config: PetrichorConfig) -> None:
    by_seat = [position.hands]
    deck_of(position, config)
    if position.neutral:
        solo_deck_of(position.neutral, config)
    if memory := position.memory:
        require(len(memory.rounds) < position.round, "memory has more rounds than have been played")
        rounds = [(memory.spent, position.discards), *((past.spent, past.discards) for past in memory.rounds)]
        for spent, discards in rounds:
            seen = Counter(card for pile in spent for card in pile)
            require(seen <= Counter(discards), "memory has spent cards that are not among the discards")
        by_seat += [spent for spent, _ in rounds] + [past.kept for past in memory.rounds]
    has_all_seats = all(len(piles) == config.players for piles in by_seat)
    require(has_all_seats, f"hands, and memory's spent and kept, must have {config.players} entries")


def _check_steps(position: PetrichorPosition) -> None:
    phase, action, part = position.phase, position.action, position.part
    _check_name("phase", phase, PHASES)
    _check_name("action", action, [name for name in STEPS if name])
    _check_name("part", part, PARTS)
    parts, phases = STEPS[action]
    require(phase in phases, f"phase {phase} does not go with action {action}")
    fits = part in parts and (action or (part is not None) == (phase == "menu"))
    require(fits, f"part {part} does not go with phase {phase} and action {action}")
    has_source = action in ("wind", "rain", "ant", "shift") and phase in ("colour", "target", "lift")
    has_target = phase == "lift" and action in ("frost", "sun", "wind", "double")
    may_have_target = (action, phase) == ("rain", "colour")
    for key, is_right in {
        "source": (position.source is not None) == has_source,
        "target": (position.target is not None) == has_target or may_have_target,
        "colour": (position.colour is not None) == ((action, phase) == ("shift", "target")),
        "count": bool(position.count) == (phase in ("card", "lift")),
        "ant_moved": position.ant_moved if action == "ant" else part is not None or not position.ant_moved,
        "passer": position.passer is not None if phase == "limit" else part or position.passer is None,
        "waiting": bool(position.waiting) == (phase == "shortage"),
        "ending": (position.ending is not None) == (phase == "over"),
    }.items():
        require(is_right, f"{key} does not go with phase {phase} and action {action}")
    deciding = position.first_player if phase == "load" else position.actor
    require(position.player == deciding, "player must be the actor, or in load the First Player")
    if position.passer is not None:
        require(position.passer != position.actor, "the first to pass has no more turns")
        require(not position.hands[position.passer], "the first to pass has no cards")
        require(part != "second", "there is no second action once anyone has passed")


def check_position(position: PetrichorPosition, config: PetrichorConfig) -> None:
    rounds, dice = config.options.rounds, config.components.dice.count
    require(position.round <= rounds, f"this game has {rounds} rounds")
    require(len(position.dice) == dice, f"this game has {dice} dice")
    _check_colours(position, config)
    _check_field(position, config)
    _check_cards(position, config)
    _check_steps(position)


def _check_supplies(state: PetrichorState, rules: PetrichorRules) -> None:
    for colour, own in enumerate(state.colours[: rules.colours]):
        require(own.supply >= 0, f"colour {colour} has more than its {rules.drops} drops out")
        require(own.markers >= 0, f"colour {colour} has more than its {rules.markers} markers out")
    require(count_bits(state.clouds) <= rules.clouds, f"the box has {rules.clouds} clouds")
    require(state.box_pollen >= 0, f"the box has {rules.pollen} pollen")
    require(state.empty_ants >= 0, f"this game has {rules.ants} ants")
    for cell in each_bit(state.developed):
        require(field.is_growing(state, rules, cell), f"tile {CELL_NAMES[cell]} is developed but not growing")
    can_load = bool(state.empty_ants and field.loose_cells(state, rules) & state.anthill)
    may_wait = state.phase == LIFT or (state.effect == RAIN and state.source != NOTHING)
    require(can_load == (state.phase == LOAD) or may_wait, "empty ants have drops to load exactly in load")


def _can_begin(state: PetrichorState, rules: PetrichorRules) -> bool:
    """Whether an effect that has changed nothing yet has something to change."""
    own = state.colours[state.actor]
    if state.effect < WEATHERS:
        return has_bit(choices.useful_weathers(state, rules), state.effect)
    if state.effect in (BEE_STEP, FORECAST_18):
        return choices.bee_steps(state, rules) != 0
    return state.effect != DOUBLE or field.has_drop(own)


def _check_source(state: PetrichorState) -> None:
    own = state.colours[state.actor]
    if state.effect == SHIFT:
        cells = -1 if state.colour == NOTHING else state.colours[state.colour].loose
    elif state.effect == RAIN and (state.phase == TARGET or state.target != NOTHING):
        cells = -1  # its drop has already fallen
    else:
        cells = own.riding if state.effect == ANT else own.present
    require(has_bit(cells, state.source), "source has nothing that this action can move")


def _check_count(state: PetrichorState, rules: PetrichorRules) -> None:
    if state.phase == DISCARDING:
        most = 1 if state.effect in (BEE_STEP, BEE_FLIGHT) else 2 * cost_of_action(state)
        require(
            state.count <= min(most, count_cards(hand_of(state, state.actor).held)), "too many cards are owed"
        )
        return
    if choices.is_bee_move(state.effect):
        is_right = has_bit(choices.bee_actions(state, rules), 1 + state.count)
    else:
        is_right = state.count == drops_wanted(state, rules)
    require(is_right, "count is not a number of drops that this action can want")
    require(state.colours[state.actor].supply < state.count, "lift needs a supply that is short")


def _check_effect(state: PetrichorState, rules: PetrichorRules) -> None:
    has_rained = state.effect == RAIN and state.source != NOTHING
    if state.phase in (PAYING, DISCARDING, SOURCE, PICK_COLOUR, TARGET, LIFT) and not has_rained:
        require(_can_begin(state, rules), "the action has no drop or no target")
    require(state.effect != BEES_POWER or state.actor == rules.bees_power, "the actor has no Bees power")
    require(state.phase != PAYING or choices.payments(state), "the actor cannot pay for the action")
    if state.source != NOTHING:
        _check_source(state)
    if state.target != NOTHING:
        require(has_bit(choices.targets(state, rules), state.target), "the action cannot have that target")
    if state.count:
        _check_count(state, rules)


def _check_round(state: PetrichorState, rules: PetrichorRules) -> None:
    selected = count_bits(state.selected)
    if FREEZE <= state.effect < HARVEST:
        is_due = has_bit(weathers_to_resolve(state, rules), state.effect - FREEZE)
        require(selected == SELECTED_WEATHERS and is_due, "two weathers must be selected, and this one due")
    else:
        require(selected <= (state.phase == SELECTING), "too many weathers are selected for this phase")
    if state.phase == OPENING:
        to_place = state.colours[: state.actor + 1]
        is_fresh = count_bits(state.clouds) == rules.colours - len(to_place) and state.rounds_played == 0
        require(
            is_fresh and all(own.supply for own in to_place), "the opening has a cloud for each later seat"
        )
    if state.phase == LIMIT:
        require(
            count_cards(hand_of(state, state.actor).held) > rules.hand_limit, "the hand is within the limit"
        )
    if state.phase == SHORTAGE:
        is_short = 0 < state.box_pollen < count_bits(state.waiting) and not is_last_round(state, rules)
        require(is_short, "a shortage has some pollen, but not enough for the tiles waiting")
        require(not state.waiting & ~field.crop_cells(state, rules), "only crops wait for pollen")
    require(state.phase != FORECAST or state.forecast_17 == state.actor, "the actor has no Forecast 17")


def check_state(state: PetrichorState, rules: PetrichorRules) -> None:
    _check_supplies(state, rules)
    _check_effect(state, rules)
    _check_round(state, rules)
    require(not count_misfits(state, rules), "memory does not fit the cards; leave the key out to forget it")
