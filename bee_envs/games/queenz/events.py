"""What happens in Queenz, in a player's words."""

from collections.abc import Iterable

from bee_envs.engine import (
    Array,
    Narrator,
    Story,
    Watch,
    award,
    count_bits,
    counted,
    each_bit,
    leaders,
    listed,
    lowest_bit,
    ordinal,
    seat_name,
)
from bee_envs.games.queenz import actions, garden, rules, scoring, tableau
from bee_envs.games.queenz.actions import COLOURS, LETTERS, MAX_GARDEN
from bee_envs.games.queenz.state import (
    BLACK,
    BLANK,
    DIVERSITY,
    DRAW_EVERYTHING,
    DRAW_FIELDS,
    DRAW_LINE,
    DRAW_REVEALS,
    HIVE,
    HIVES,
    HONEY,
    ORIENT,
    PLACE_GARDENER,
    QUEEN_BEES,
    TURN,
    QueenzRules,
    QueenzState,
    Seat,
)

NARRATOR = Narrator()

REFRESH_REASONS = {
    DRAW_EVERYTHING: "walking the gardener across the arrow",
    DRAW_LINE: "stopping the gardener at an empty line",
    DRAW_FIELDS: "blooming the last field on display",
}


def space_place(space: int) -> str:
    return f"garden-{space // MAX_GARDEN},{space % MAX_GARDEN}"


def square_place(player: int, square: int) -> str:
    return f"square-{player}-{square}"


def _squares(player: int, squares: int) -> list[str]:
    return [square_place(player, square) for square in each_bit(squares)]


def _colour(story: Story, colour: int) -> str:
    """With its article: "a pink"."""
    name = story.config.components.colours[colour]
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"


def _token(story: Story, token: int) -> str:
    if token in (HIVE, BLACK):
        return "a hive" if token == HIVE else "a black orchid"
    colour, bees = _colour(story, tableau.colour_of(token)), tableau.bees_on(token)
    if bees == QUEEN_BEES:
        return f"{colour} queen"
    return f"{colour} orchid with {bees} bees" if bees else f"{colour} orchid"


def _tokens(story: Story, tokens: Iterable[int]) -> str:
    return listed(_token(story, token) for token in sorted(tokens))


def _tell_mover(story: Story, kind: str, deed: str, places: Iterable[str] = ()) -> None:
    story.tell(kind, f"{seat_name(story.state.player)} {deed}.", places)


@NARRATOR.watch(rules.decide)
def _decide(story: Story, state: QueenzState, _: QueenzRules, action: int) -> None:
    if state.phase == PLACE_GARDENER:
        _tell_mover(story, "gardener", f"places the gardener at {action - actions.START}", ["gardener"])
    elif state.phase == TURN and action >= actions.CHOOSE_FIELD:
        _tell_mover(story, "field", f"takes the field {LETTERS[action - actions.CHOOSE_FIELD]} to bloom")
    elif state.phase == ORIENT:
        _tell_mover(story, "orient", f"turns the field to orientation {action - actions.ORIENT_FIELD}")


@NARRATOR.watch(tableau.lay_field)
def _lay(story: Story, seat: Seat, *_: object) -> Watch:
    yield
    places = _squares(story.state.player, tableau.newest_field(seat))
    _tell_mover(story, "lay", f"lays their {ordinal(seat.squares // actions.FIELD_SQUARES)} field", places)


@NARRATOR.watch(rules.take_orchids)
def _take(story: Story, state: QueenzState, settings: QueenzRules, seat: Seat, places: int) -> None:
    spaces = [settings.lines[state.gardener, place] for place in each_bit(places)]
    _tell_mover(story, "take", f"takes {_tokens(story, state.garden[spaces])}", map(space_place, spaces))


@NARRATOR.watch(rules.reveal_orchids)
def _reveal(story: Story, *_: object) -> Watch:
    call = yield
    revealed = _tokens(story, (drawn.result for drawn in call.own_calls(garden.draw_token)))
    with story.ahead_of(call):
        story.tell("reveal", f"The black orchid leaves the game, and reveals {revealed or 'an empty bag'}.")


@NARRATOR.watch(rules.keep_orchids)
def _keep(story: Story, state: QueenzState, _: QueenzRules, places: int) -> None:
    kept = _tokens(story, (state.revealed[place] for place in each_bit(places)))
    rest = ", and the rest go back into the bag" if count_bits(places) < state.revealed_count else ""
    _tell_mover(story, "keep", f"keeps {kept or 'nothing'}{rest}")


@NARRATOR.watch(rules.answer_queen)
def _answer_queen(story: Story, state: QueenzState, _: QueenzRules, seat: Seat, action: int) -> None:
    queen, square = _token(story, state.queens[0]), action - actions.SWAP
    if action == actions.LEAVE_QUEEN:
        _tell_mover(story, "queen", f"leaves {queen} in the supply")
    else:
        deed = f"puts {queen} on a field, and takes back {_token(story, seat.token[square])}"
        _tell_mover(story, "queen", deed, [square_place(state.player, square)])


@NARRATOR.watch(garden.move_gardener)
def _walk(story: Story, state: QueenzState, _: QueenzRules, steps: int) -> Watch:
    call = yield
    with story.ahead_of(call):
        story.tell(
            "gardener", f"The gardener walks {counted(steps, 'step')}, to {state.gardener}.", ["gardener"]
        )


@NARRATOR.watch(garden.slide_past_empty_lines)
def _slide(story: Story, state: QueenzState, _: QueenzRules) -> Watch:
    gardener = state.gardener
    yield
    if state.gardener != gardener:
        text = f"With the bag empty, the gardener walks on past the empty lines, to {state.gardener}."
        story.tell("gardener", text, ["gardener"])


@NARRATOR.watch(garden.earn_refresh)
def _earn_refresh(story: Story, state: QueenzState, _: QueenzRules, draw: int) -> Watch:
    call = yield
    _, player, source, points = call.calls(award)[0].args
    story.score(player, source, points, REFRESH_REASONS[draw])


@NARRATOR.watch(rules.resolve_chance)
def _refill(story: Story, state: QueenzState, _: QueenzRules) -> Watch:
    if state.draw == DRAW_REVEALS:
        return
    bag, pile = state.bag_count, state.field_pile_count
    call = yield
    with story.ahead_of(call):
        if state.bag_count < bag:
            story.tell("refill", f"The garden is refilled with {counted(bag - state.bag_count, 'orchid')}.")
        if state.field_pile_count < pile:
            story.tell(
                "refill", f"The display is refilled with {counted(pile - state.field_pile_count, 'field')}."
            )


@NARRATOR.watch(rules.fill_square)
def _fill(story: Story, state: QueenzState, settings: QueenzRules, seat: Seat, token: int) -> Watch:
    deed = "leaves a square blank" if token == BLANK else f"fills a square with {_token(story, token)}"
    _tell_mover(story, "fill", deed, [square_place(state.player, seat.filled)])
    ender = state.ender
    yield
    if state.ender != ender:
        fields = counted(settings.fields_to_end, "field")
        story.tell(
            "last_turns",
            f"{seat_name(state.ender)} has bloomed {fields}, so everyone else has one last turn.",
        )


@NARRATOR.watch(scoring.produce_honey)
def _produce_honey(story: Story, state: QueenzState, seat: Seat) -> Watch:
    player, pots, diversity = state.player, seat.pots, seat.diversity
    if not any(scoring.honey_from(seat, colour) for colour in range(COLOURS)):
        story.tell(
            "bloom",
            "The field blooms, but makes no honey: none of its orchids touches another of its colour.",
        )
        return
    text = f"{seat_name(player)}'s new field blooms, and the areas that reach into it make honey."
    story.stop(f"{seat_name(player)}'s field blooms", text)
    call = yield
    for found in call.calls(scoring.area_at):
        area, size = found.result, count_bits(found.result)
        if size > 1:
            story.score(
                player, HONEY, size, f"{_colour(story, found.args[1])} area of {size}", _squares(player, area)
            )
            story.label(square_place(player, lowest_bit(area)), f"+{size}")
    if new := [story.config.components.colours[colour] for colour in each_bit(seat.pots & ~pots)]:
        _tell_mover(story, "pots", f"earns the {listed(new)} honey {'pots' if new[1:] else 'pot'}")
    if seat.diversity != diversity:
        worth = counted(story.rules.diversity_points[seat.diversity], "point")
        _tell_mover(story, "diversity", f"has every honey pot, and takes a token worth {worth} at the end")


@NARRATOR.watch(scoring.score_the_end)
def _score_the_end(story: Story, state: QueenzState, _: QueenzRules) -> Watch:
    story.stop(
        "Final scoring", "Everyone has had a last turn. Each hive scores the bees on the squares around it."
    )
    call = yield
    with story.ahead_of(call):
        for player, hives in enumerate(call.calls(scoring.hive_points)):
            squares = each_bit(state.seats[player].hive_squares)
            for square, bees in zip(squares, hives.calls(scoring.bees_among), strict=True):
                reason = f"a hive with {counted(bees.result, 'bee')} around it"
                story.score(player, HIVES, bees.result, reason, [square_place(player, square)])
                story.label(square_place(player, square), f"+{bees.result}")
        for _, player, source, points in (awarded.args for awarded in call.calls(award)):
            if source == DIVERSITY:
                reason = f"being {ordinal(state.seats[player].diversity + 1)} to earn every honey pot"
                story.score(player, source, points, reason, [f"seat-{player}"])


@NARRATOR.watch(leaders)
def _break_tie(story: Story, state: QueenzState, _: QueenzRules, bees: Array) -> None:
    story.tie_break("the most bees on fields", bees)
