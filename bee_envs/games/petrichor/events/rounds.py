"""The events between rounds: weather, Voting Wins, harvest, clean-up and the final scoring."""

from bee_envs.engine import (
    Array,
    Call,
    Narrator,
    Story,
    Watch,
    counted,
    each_bit,
    has_bit,
    leaders,
    listed,
    ordinal,
    seat_name,
)
from bee_envs.games.petrichor import actions, cards, field, rounds, rules, scoring
from bee_envs.games.petrichor.events.phrases import (
    SOUTHERN_WINDS,
    cards_named,
    colour_name,
    tell_rainfall,
    tell_score,
    tile_name,
    tile_place,
    weather_name,
    weather_place,
)
from bee_envs.games.petrichor.state import (
    FROM_HONEY,
    FROM_WINS,
    NEUTRAL,
    NOTHING,
    SELECTING,
    PetrichorRules,
    PetrichorState,
)

NARRATOR = Narrator()

WEATHER_EFFECTS = (
    "every cloud becomes a thundercloud",
    "each player may double their drops in one cloud",
    "each player shifts a drop on the ground, if there is one, to a neighbouring tile",
    "every thundercloud empties",
)


@NARRATOR.watch(rules.decide_between_turns)
def _select(story: Story, state: PetrichorState, _: PetrichorRules, action: int) -> None:
    if state.phase == SELECTING:
        weather = action - actions.SELECT
        text = (
            f"{seat_name(state.player)} settles the tie between weathers in favour of "
            f"{weather_name(weather)}."
        )
        story.tell("select", text, [weather_place(weather)])


@NARRATOR.watch(rounds.count_markers)
def _count_markers(story: Story, state: PetrichorState, _: PetrichorRules) -> Watch:
    yield
    if state.phase == SELECTING:
        text = f"The vote on the weather is tied, so {seat_name(state.player)} decides as First Player."
        story.tell("tie", text)


@NARRATOR.watch(rounds.resolve_weather_from)
def _announce_weathers(story: Story, state: PetrichorState, settings: PetrichorRules, first: int) -> None:
    if first == 0:
        selected = list(each_bit(state.selected))
        text = f"{listed(map(weather_name, selected))} win the vote on the weather."
        if rounds.is_last_round(state, settings):
            text += " In this last round all four weathers happen."
        story.tell("weather", text, map(weather_place, selected))


@NARRATOR.watch(rounds.begin_weather)
def _begin_weather(story: Story, state: PetrichorState, _: PetrichorRules, weather: int) -> Watch:
    text = f"{weather_name(weather)} weather: {WEATHER_EFFECTS[weather]}."
    story.tell("weather", text, [weather_place(weather)])
    call = yield
    for emptied in call.own_calls(field.empty_cloud):
        tell_rainfall(story, "A thundercloud empties", emptied)


@NARRATOR.watch(rounds.end_weather)
def _develop(story: Story, state: PetrichorState, _: PetrichorRules) -> Watch:
    developed = state.developed
    call = yield
    with story.ahead_of(call):
        for asked in call.own_calls(field.is_growing):
            if asked.result and not has_bit(developed, asked.args[2]):
                text = f"The weather develops {tile_name(story, asked.args[2])}."
                story.tell("develop", text, [tile_place(asked.args[2])])


def _whose_pieces(story: Story) -> str:
    return f" {SOUTHERN_WINDS}' pieces carry the number {NEUTRAL}." if story.config.players == 1 else ""


@NARRATOR.watch(rounds.end_weather_phase)
def _end_weather_phase(story: Story, state: PetrichorState, _: PetrichorRules) -> Watch:
    number = state.rounds_played + 1
    text = "The most markers on each selected weather earn a Voting Win, which scores at the end of the game."
    story.stop(f"Voting Wins of round {number}", text + _whose_pieces(story))
    call = yield
    if not call.calls(scoring.harvest_crops):
        story.tell("no_harvest", "There is no harvest, since not every die shows the harvest icon.", ["dice"])


@NARRATOR.watch(scoring.award_voting_wins)
def _voting_wins(story: Story, state: PetrichorState, settings: PetrichorRules, weather: int) -> Watch:
    colours = state.colours[: settings.colours]
    before = [(own.voting_wins, own.votes[weather]) for own in colours]
    yield
    place, name, winners = weather_place(weather), weather_name(weather), []
    for colour, (wins, markers) in enumerate(before):
        if gained := colours[colour].voting_wins - wins:
            winners.append(f"P{colour}" + (f"×{gained}" if gained > 1 else ""))
            gain = f"{counted(gained, 'Voting Win')} with {counted(markers, 'marker')} on {name}"
            story.tell(
                "voting_win", f"{colour_name(story, colour)} gains {gain}, making {wins + gained}.", [place]
            )
    if not winners:
        story.tell("voting_win", f"Nobody has a marker on {name}, so it gives no Voting Win.", [place])
    story.label(place, f"Win: {' '.join(winners) or 'nobody'}")


@NARRATOR.watch(scoring.harvest_crops)
def _harvest(story: Story, state: PetrichorState, settings: PetrichorRules) -> Watch:
    why = (
        "this is the last round"
        if rounds.is_last_round(state, settings)
        else "every die shows the harvest icon"
    )
    text = f"Every growing tile is harvested, since {why}."
    story.stop(f"Harvest of round {state.rounds_played + 1}", text + _whose_pieces(story))
    call = yield
    paid = [paying.args[2] for paying in call.calls(scoring.pay_crop)]
    for cell in each_bit(field.crop_cells(state, settings)):
        if cell not in paid and state.tiles[cell].landed:
            crop = field.crop_at(state, settings, cell)
            needs = counted(crop.drops, "drop") + (
                f" and {crop.pollen} germinated pollen" if crop.pollen else ""
            )
            text = f"Nothing is harvested from {tile_name(story, cell)}, which needs {needs} to grow."
            story.tell("no_harvest", text, [tile_place(cell)])
            story.label(tile_place(cell), "not growing")


def _crop_reason(story: Story, cell: int, ripe: Call, is_tied: bool) -> str:
    """Why a colour is paid, from its call of `ripe_points`."""
    crop, rank, drops, pollen, is_alone = ripe.args
    tile, held = tile_name(story, cell), counted(drops, "drop")
    if crop.weather != NOTHING and not has_bit(story.state.developed, cell):
        return f"being on {tile}, which is only sprouting without {weather_name(crop.weather)} weather"
    if is_alone and crop.lone_points != NOTHING:
        return f"being alone on {tile}"
    if crop.points_per_drop:
        return f"{held} on {tile}, at {crop.points_per_drop} each"
    reason = f"{ordinal(rank + 1)} place on {tile}, with {held}"
    if crop.points_per_pollen.any():
        reason += f", at {crop.points_per_pollen[rank]} for each of {pollen} germinated pollen"
    return reason + (" (a tie slips one place)" if is_tied else "")


@NARRATOR.watch(scoring.pay_crop)
def _pay_crop(story: Story, state: PetrichorState, _: PetrichorRules, cell: int) -> Watch:
    before = [(own.wheat, own.honey) for own in state.colours]
    call = yield
    payments = list(zip(call.calls(scoring.ripe_points), call.calls(scoring.score), strict=True))
    payments.sort(key=lambda payment: payment[0].args[1])
    ranks, place = [ripe.args[1] for ripe, _ in payments], tile_place(cell)
    for line, (ripe, scored) in enumerate(payments):
        colour, _source, points = scored.args[-3:]
        tell_score(story, scored, _crop_reason(story, cell, ripe, ranks.count(ripe.args[1]) > 1), [place])
        own, (wheat, honey) = state.colours[colour], before[colour]
        gains = {"wheat": own.wheat - wheat, "honey": own.honey - honey}
        if tokens := listed(f"{count} {token}" for token, count in gains.items() if count):
            story.tell("tokens", f"{colour_name(story, colour)} also gains {tokens} there.", [place])
        story.label(f"{place}-{line}", f"P{colour} +{points}")


@NARRATOR.watch(rounds.give_pollen)
def _give_pollen(story: Story, state: PetrichorState, cells: int) -> None:
    served = list(each_bit(cells))
    tiles = tile_name(story, served[0]) if len(served) == 1 else f"each of {len(served)} tiles"
    story.tell("pollen", f"A dormant pollen is put on {tiles}.", map(tile_place, served))


@NARRATOR.watch(rounds.answer_forecast)
def _answer_forecast(story: Story, state: PetrichorState, settings: PetrichorRules, action: int) -> None:
    played = f"plays Forecast 17 for {settings.forecast_honey} honey"
    deed = played if action == actions.FORECAST_17 else "keeps Forecast 17"
    story.tell("forecast", f"{seat_name(state.actor)} {deed}.")


@NARRATOR.watch(rounds.clean_up)
def _clean_up(story: Story, state: PetrichorState, _: PetrichorRules) -> Watch:
    call = yield
    dice = listed(steps or "the harvest icon" for steps, count in enumerate(state.dice) for _ in range(count))
    begins = f"Round {state.rounds_played + 1} begins, with {seat_name(state.first_player)} as First Player"
    with story.ahead_of(call):
        story.tell("round", f"{begins}. The dice show {dice}.", ["dice"])


@NARRATOR.watch(cards.deal_cards)
def _deal(story: Story, state: PetrichorState, *_: object) -> Watch:
    hands = [cards.hand_of(state, seat).held for seat in range(story.config.players)]
    kept = [hand.copy() for hand in hands]
    yield
    for seat, hand in enumerate(hands):
        dealt = hand - kept[seat]
        what = cards_named(dealt) if story.may_know(seat) and dealt.any() else counted(dealt.sum(), "card")
        story.tell("deal", f"{seat_name(seat)} is dealt {what}.")


@NARRATOR.watch(scoring.score_the_end)
def _score_the_end(story: Story, state: PetrichorState, settings: PetrichorRules) -> Watch:
    story.stop("Final scoring", "The game ends with points for Voting Wins, honey and wheat.")
    call = yield
    honey, _, ranks = call.calls(scoring.rank_colours)[0].args
    with story.ahead_of(call):
        for scored in sorted(call.calls(scoring.score), key=lambda scored: scored.args[3]):
            colour, source = scored.args[2:4]
            own = state.colours[colour]
            if source == FROM_WINS:
                reason = counted(own.voting_wins, "Voting Win")
            elif source == FROM_HONEY:
                is_tied = list(honey[: settings.colours]).count(own.honey) > 1
                slip = " (a tie slips one place)" if is_tied else ""
                reason = f"{ordinal(ranks[colour] + 1)} place in honey, with {own.honey}{slip}"
            elif own.wheat:
                reason = f"the most wheat, with {counted(own.wheat, 'token')}"
            else:
                continue
            tell_score(story, scored, reason, [f"seat-{colour}"])
    if settings.players == 1:
        total = counted(state.neutral_points, "point")
        story.tell("neutral_total", f"{SOUTHERN_WINDS} ends with {total}, and only a higher score beats it.")


@NARRATOR.watch(leaders)
def _break_tie(story: Story, state: PetrichorState, _: PetrichorRules, wins: Array) -> None:
    story.tie_break("the most Voting Wins", wins)
