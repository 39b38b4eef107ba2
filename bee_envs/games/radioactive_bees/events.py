"""What happens in Radioactive Bees, in a player's words."""

from collections import defaultdict
from collections.abc import Iterable

from bee_envs.engine import Narrator, Story, Watch, award, counted, listed, seat_name
from bee_envs.games.radioactive_bees import actions, board, rules, scoring
from bee_envs.games.radioactive_bees.actions import POWERS
from bee_envs.games.radioactive_bees.state import (
    FREEZER,
    LETTERS,
    LOSSES,
    OUT_OF_POINTS,
    QUEEN,
    ROUND_CAP,
    SHAPES,
    STOLEN,
    RadioactiveRules,
    RadioactiveState,
)
from bee_envs.placement import NO_LAYER, Cell, coordinates_of, covered, each_cell, load_cells

NARRATOR = Narrator(round_of=lambda state, settings: state.round_number)

ENDING_TEXTS = {
    QUEEN: "A mutant queen has emerged, so that was the last round.",
    ROUND_CAP: "No queen has emerged, and that was the last round allowed.",
    OUT_OF_POINTS: "No point is left, so the game ends at once.",
}


def cell_place(cell: Cell) -> str:
    return f"cell-{cell[0]},{cell[1]}"


def _places(cells: Iterable[int]) -> list[str]:
    return [cell_place(coordinates_of(cell)) for cell in cells]


def _at(cell: int) -> str:
    return "({},{})".format(*coordinates_of(cell))


def _owner(story: Story, colour: int) -> str:
    """Whose bees they are: "Player 1's", or in solo "colour B's"."""
    return f"{seat_name(colour)}'s" if story.config.players > 1 else f"colour {LETTERS[colour]}'s"


def _rings(level: int) -> str:
    return counted(level, "ring") if level else "no ring"


def _tile(story: Story, tile: int) -> str:
    if tile >= FREEZER:
        return f"the {POWERS[tile - FREEZER]}"
    number = tile - rules.first_tile(story.rules, story.state.player)
    return f"the {SHAPES[story.rules.shape_of[tile]]} {LETTERS[story.rules.colour_of[tile]]} {number}"


@NARRATOR.watch(rules.decide)
def _decide(story: Story, state: RadioactiveState, _: RadioactiveRules, action: int) -> Watch:
    who = seat_name(state.player)
    if action == actions.PASS:
        story.tell("pass", f"{who} passes, and keeps the action tile.")
    elif actions.ROTATE <= action < actions.PLACE_AT:
        story.tell("rotate", f"{who} turns it to rotation {action - actions.ROTATE}.")
    yield
    if action < actions.PASS:
        story.tell("choose", f"{who} picks up {_tile(story, state.chosen_tile)}.")


@NARRATOR.watch(rules.place_tile)
def _place_tile(story: Story, state: RadioactiveState, settings: RadioactiveRules, anchor: int) -> Watch:
    tile = state.chosen_tile
    footprint = board.piece_of(settings, settings.shape_of[tile], state.chosen_rotation).footprint
    cells = list(each_cell(covered(footprint, anchor)))
    call = yield
    text = (
        f"{seat_name(state.player)} lays {_tile(story, tile)} on {listed(map(_at, cells))}, at height "
        f"{state.layer[tile]}."
    )
    with story.ahead_of(call):
        story.tell("lay", text, _places(cells))


@NARRATOR.watch(scoring.cover_bee)
def _cover_bee(
    story: Story, state: RadioactiveState, settings: RadioactiveRules, tile: int, cell: int
) -> Watch:
    colour, level = board.bee_on(state, settings, cell)
    call = yield
    bee, places = f"{_owner(story, colour)} bee at {_at(cell)}", _places([cell])
    _, new_level = board.bee_on(state, settings, cell)
    awards = call.calls(award)
    if awards and (colour != state.player or settings.players == 1):
        _, seat, source, points = awards[0].args
        if source == LOSSES:
            match = "its own" if colour == settings.colour_of[tile] else "another"
            reason = f"covering {bee}, which has {_rings(level)}, with a tile of {match} colour"
        elif source == STOLEN:
            reason = f"putting the thief on {bee}, which has {_rings(level)}"
        else:
            reason = f"their bee at {_at(cell)}, with {_rings(level)}, which {seat_name(state.player)} covers"
        story.score(seat, source, points, reason, places)
    elif new_level == settings.queen_level:
        story.tell(
            "queen",
            f"{_tile(story, tile).capitalize()} makes a mutant queen of {bee}, so this round is the last.",
            places,
        )
    elif new_level != level:
        story.tell(
            "rings", f"{_tile(story, tile).capitalize()} leaves {bee} with {_rings(new_level)}.", places
        )
    else:
        why = "it is their own" if awards else f"it is under {_tile(story, tile)}"
        story.tell("cover", f"Nobody scores for {bee}, since {why}.", places)


@NARRATOR.watch(rules.pass_the_turn)
def _skip(story: Story, *_: object) -> Watch:
    call = yield
    skipped = [asked.args[2] for asked in call.own_calls(board.highest_allowed) if asked.result == NO_LAYER]
    if skipped and not call.calls(rules.end_round):
        has, is_ = ("have", "are") if skipped[1:] else ("has", "is")
        story.tell("skip", f"{listed(map(seat_name, skipped))} {has} no tile that fits, and {is_} skipped.")


@NARRATOR.watch(rules.end_round)
def _end_round(story: Story, state: RadioactiveState, settings: RadioactiveRules) -> Watch:
    number = state.round_number
    text = f"Nobody places another tile, so round {number} ends. Every bee that can be seen gains a ring."
    if settings.players > 1:
        text += " Rings score when the bee is covered, and at the end of the game."
    story.stop(f"End of round {number}", text)
    visible, queens = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
    for cell in each_cell(load_cells(state.visible_bees)):
        colour, level = board.bee_on(state, settings, cell)
        is_queen = level + 1 == settings.queen_level
        visible[colour].append(cell)
        if is_queen:
            queens[colour].append(cell)
        story.label(cell_place(coordinates_of(cell)), "queen" if is_queen else "ring")
    for colour in range(settings.colours):
        cells = visible[colour]
        gain = "gains" if len(cells) <= 1 else "gain"
        story.tell(
            "rings", f"Of {_owner(story, colour)} bees, {len(cells) or 'none'} {gain} a ring.", _places(cells)
        )
    for colour, cells in sorted(queens.items()):
        made, bees = ("mutant queens", "bees") if cells[1:] else ("a mutant queen", "bee")
        text = f"That makes {made} of {_owner(story, colour)} {bees} at {listed(map(_at, cells))}."
        story.tell("queen", text, _places(cells))
    call = yield
    if call.calls(board.clear_board):
        begins = f"round {state.round_number} begins with {seat_name(state.player)}"
        story.tell("round", f"The tiles go back to their owners with their rings, and {begins}.")


@NARRATOR.watch(rules.resolve_chance)
def _deal(story: Story, state: RadioactiveState, settings: RadioactiveRules) -> Watch:
    yield
    for seat in range(settings.players):
        tile = _tile(story, state.action_tiles[seat]) if story.may_know(seat) else "a secret action tile"
        story.tell("deal", f"{seat_name(seat)} is dealt {tile}.")


@NARRATOR.watch(scoring.score_the_end)
def _score_the_end(story: Story, state: RadioactiveState, settings: RadioactiveRules, ending: int) -> Watch:
    if settings.players == 1:
        story.tell("ending", ENDING_TEXTS[ending])
        return
    story.stop("Final scoring", f"{ENDING_TEXTS[ending]} Every bee scores by its rings, on the board or not.")
    call = yield
    for seat in range(settings.players):
        for level, awarded in enumerate(each for each in call.calls(award) if each.args[1] == seat):
            *_, source, points = awarded.args
            count, is_queen = state.bees[seat, level], level == settings.queen_level
            bees = (
                counted(count, "mutant queen")
                if is_queen
                else f"{counted(count, 'bee')} with {_rings(level)}"
            )
            if points:
                story.score(
                    seat, source, points, f"{bees}, at {settings.final_value[level]} each", [f"seat-{seat}"]
                )
