"""The events of a turn, and of the drops, clouds, markers and dice that it moves."""

from bee_envs.engine import Narrator, Story, Watch, counted, has_bit, lowest_bit, seat_name
from bee_envs.games.petrichor import actions, cards, field, rules, scoring, turns
from bee_envs.games.petrichor.actions import (
    ANT,
    BEE_FLIGHT,
    BEE_STEP,
    BEES_POWER,
    DONE,
    FORECAST_18,
    PASS,
    RAIN,
    WEATHERS,
)
from bee_envs.games.petrichor.choices import is_bee_move
from bee_envs.games.petrichor.events.phrases import (
    cards_named,
    colour_name,
    drops_of,
    tell_rainfall,
    tell_score,
    tile_name,
    tile_place,
    weather_name,
    weather_place,
)
from bee_envs.games.petrichor.state import (
    BEE,
    DISCARDING,
    FIRST,
    FLIP,
    LIFT,
    LIMIT,
    NEUTRAL,
    NOBODY,
    SHIFT,
    TARGET,
    PetrichorRules,
    PetrichorState,
)

NARRATOR = Narrator()


def _tell_actor(story: Story, kind: str, deed: str, *cells: int) -> None:
    """A sentence about the seat whose turn it is."""
    story.tell(kind, f"{seat_name(story.state.actor)} {deed}.", map(tile_place, cells))


@NARRATOR.watch(rules.decide)
def _decide(story: Story, state: PetrichorState, _: PetrichorRules, action: int) -> None:
    if state.phase in (DISCARDING, LIMIT):
        why = " to meet the hand limit" if state.phase == LIMIT else ""
        _tell_actor(story, "discard", f"discards a {weather_name(action - actions.CARD)} card{why}")
    elif state.phase == TARGET and action == DONE:
        _tell_actor(
            story, "decline", "rains from no second cloud" if state.effect == RAIN else "doubles no drops"
        )


@NARRATOR.watch(turns.choose_from_menu)
def _choose(story: Story, state: PetrichorState, settings: PetrichorRules, action: int) -> None:
    deeds = {
        BEE_STEP: "chooses a Bee step as a second action",
        BEE_FLIGHT: f"pays {settings.flight_cost} honey for a Bee flight",
        BEES_POWER: f"pays {settings.power_cost} honey to use the Bees power",
        FORECAST_18: "steps the Bee with Forecast 18",
        ANT: "chooses to move an ant",
        DONE: "ends the turn",
    }
    if action < WEATHERS:
        part = "first" if state.part == FIRST else "second"
        _tell_actor(story, "choose", f"chooses {weather_name(action)} as a {part} action")
    elif action != PASS:
        _tell_actor(story, "choose", deeds[action])


@NARRATOR.watch(turns.stop_acting)
def _pass(story: Story, state: PetrichorState, _: PetrichorRules, action: int) -> Watch:
    if action != PASS:
        return
    is_first, first_player = state.passer == NOBODY, state.first_player
    call = yield
    hand = cards_named(discarded.args[2] for discarded in call.calls(cards.discard))
    _tell_actor(story, "pass", f"passes, and discards {hand}" if hand else "passes")
    if state.first_player != first_player:
        _tell_actor(story, "first_player", "becomes First Player")
    if is_first and story.config.players > 1:
        story.tell("last_turns", "Everyone else has one last turn in this round, with no second action.")


@NARRATOR.watch(turns.pay)
def _pay(story: Story, state: PetrichorState, pairs: int) -> Watch:
    call = yield
    _, weather, matching = call.calls(cards.discard)[0].args
    paid = [counted(matching, f"{weather_name(weather)} card")] if matching else []
    paid += [f"{2 * pairs} cards of any kind"] if pairs else []
    _tell_actor(story, "pay", f"pays with {' and '.join(paid)}")


@NARRATOR.watch(turns.choose_source)
def _choose_source(story: Story, state: PetrichorState, action: int) -> Watch:
    yield
    piece = {ANT: "an ant on", SHIFT: "to shift a drop from"}.get(state.effect, "the cloud over")
    _tell_actor(story, "choose", f"chooses {piece} {tile_name(story, state.source)}", state.source)


@NARRATOR.watch(turns.choose_colour)
def _choose_colour(story: Story, state: PetrichorState, colour: int) -> Watch:
    call = yield
    if state.effect == SHIFT:
        _tell_actor(story, "choose", f"chooses {drops_of(story, colour)}", state.source)
    else:
        tell_rainfall(story, f"{seat_name(state.actor)} makes it rain", call)


@NARRATOR.watch(turns.choose_target)
def _choose_target(story: Story, state: PetrichorState, _: PetrichorRules, cell: int) -> Watch:
    yield
    tile = tile_name(story, cell)
    if is_bee_move(state.effect):
        idle = "" if state.phase == BEE else ", where no Bee action is possible"
        _tell_actor(story, "bee", f"moves the Bee to {tile}{idle}", cell)
    elif state.effect == RAIN:
        _tell_actor(story, "choose", f"chooses a second cloud, over {tile}", cell)
    elif state.effect == ANT:
        home = ", which sends the drop home" if has_bit(state.lake, cell) else ""
        deed = f"moves an ant with a drop from {tile_name(story, state.source)} to {tile}{home}"
        _tell_actor(story, "ant", deed, state.source, cell)


@NARRATOR.watch(turns.do_bee_action)
def _collect(story: Story, state: PetrichorState, _: PetrichorRules, action: int) -> Watch:
    own = state.colours[state.actor]
    pollen, honey = own.pollen, own.honey
    yield
    if action < actions.PLACE:
        taken = f"{own.pollen - pollen} pollen" if own.pollen != pollen else f"{own.honey - honey} honey"
        _tell_actor(story, "collect", f"collects {taken} from {tile_name(story, state.bee)}", state.bee)


@NARRATOR.watch(turns.add_drops)
def _spend_pollen(story: Story, state: PetrichorState, _: PetrichorRules) -> Watch:
    if not is_bee_move(state.effect):
        return
    tile = state.tiles[state.bee]
    germinated = tile.germinated
    call = yield
    drops = counted(call.calls(field.take_from_supply)[0].result, "drop")
    deed = f"spends {state.count} pollen to put {drops} on {tile_name(story, state.bee)}"
    if tile.germinated > germinated:
        deed += f", where {tile.germinated - germinated} pollen germinates"
    _tell_actor(story, "pollinate", deed, state.bee)


@NARRATOR.watch(turns.find_drops)
def _run_short(story: Story, state: PetrichorState, _: PetrichorRules) -> Watch:
    yield
    if state.phase == LIFT:
        supply = state.colours[state.actor].supply
        _tell_actor(story, "short", f"needs {counted(state.count, 'drop')}, but has {supply} in the supply")


@NARRATOR.watch(turns.lift)
def _lift(story: Story, state: PetrichorState, _: PetrichorRules, action: int) -> None:
    if action == DONE:
        _tell_actor(story, "decline", "lifts no more drops")
        return
    is_carried, cell = divmod(action - actions.TILE, actions.CELLS)
    where = f"{'an ant on ' if is_carried else ''}{tile_name(story, cell)}"
    _tell_actor(story, "lift", f"lifts a drop from {where}", cell)


@NARRATOR.watch(field.feed_cloud)
def _feed_cloud(
    story: Story, state: PetrichorState, _: PetrichorRules, cell: int, colour: int, wanted: int
) -> Watch:
    is_new, was_thunder = not has_bit(state.clouds, cell), has_bit(state.thunder, cell)
    call = yield
    drops = counted(call.calls(field.take_from_supply)[0].result, "drop")
    tile, places = tile_name(story, cell), [tile_place(cell)]
    if wanted:
        deed = (
            f"makes a cloud with {drops} over {tile}" if is_new else f"adds {drops} to the cloud over {tile}"
        )
        story.tell("cloud", f"{colour_name(story, colour)} {deed}.", places)
    if call.calls(field.empty_cloud):
        tell_rainfall(story, "The cloud overflows", call)
    elif has_bit(state.thunder, cell) and not was_thunder:
        story.tell("thunder", f"The cloud over {tile} becomes a thundercloud.", places)


@NARRATOR.watch(field.move_cloud)
def _move_cloud(story: Story, state: PetrichorState, _: PetrichorRules, source: int, target: int) -> None:
    who = colour_name(story, NEUTRAL if state.phase == FLIP else state.actor)
    merging = ", where the two clouds merge into a thundercloud" if has_bit(state.clouds, target) else ""
    text = f"{who} blows the cloud from {tile_name(story, source)} to {tile_name(story, target)}{merging}."
    story.tell("blow", text, map(tile_place, (source, target)))


@NARRATOR.watch(field.shift_drop)
def _shift_drop(
    story: Story, state: PetrichorState, _: PetrichorRules, source: int, target: int, colour: int
) -> None:
    who = colour_name(story, state.actor if state.phase == TARGET else NEUTRAL)
    way = f"from {tile_name(story, source)} to {tile_name(story, target)}"
    home = ", which sends it home" if has_bit(state.lake, target) else ""
    text = f"{who} shifts {drops_of(story, colour)} {way}{home}."
    story.tell("shift", text, map(tile_place, (source, target)))


@NARRATOR.watch(field.load_ant)
def _load_ant(story: Story, state: PetrichorState, _: PetrichorRules, colour: int) -> None:
    text = f"An ant on the Anthill picks up {drops_of(story, colour)}."
    story.tell("ant", text, [tile_place(lowest_bit(state.anthill))])


@NARRATOR.watch(scoring.place_marker)
def _vote(story: Story, state: PetrichorState, colour: int, weather: int) -> Watch:
    votes = state.colours[colour].votes[weather]
    yield
    has_voted = state.colours[colour].votes[weather] > votes
    deed = "votes for" if has_voted else "has no marker left to vote for"
    story.tell(
        "vote", f"{colour_name(story, colour)} {deed} {weather_name(weather)}.", [weather_place(weather)]
    )


@NARRATOR.watch(scoring.lower_die)
def _lower_die(story: Story, state: PetrichorState, _: PetrichorRules, colour: int, steps: int) -> Watch:
    call = yield
    reason = f"lowering a die from {steps} to {steps - 1 or 'the harvest icon'}"
    tell_score(story, call.calls(scoring.score)[0], reason, ["dice"])
