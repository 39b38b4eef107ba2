"""How to play Radioactive Bees, and what to do now."""

from bee_envs.engine import Scene, counted, listed, ordinal
from bee_envs.games.radioactive_bees import actions
from bee_envs.games.radioactive_bees.components import RadioactiveConfig, shapes_in_hand
from bee_envs.games.radioactive_bees.state import ACTION_SHAPE, SHAPES

SUMMARY = "Stack hex tiles so that rivals must cover your bees, while the bees left on top grow in value."

ACTION_TILES = """
### Action tiles

Each round you draw a secret action tile, which you may lay in place of a turn's tile, at the height that you
must use or any lower one. If only your action tile fits, you may pass. The owners of the bees directly
beneath it score nothing.

| Action tile | Effect on the bees beneath it |
|---|---|
| Freezer | None. |
| Thief | You score the value of those that belong to opponents. |
| Uploader | Each gains a ring, your own too. This can make a queen. |
| Downloader | Each that has a ring loses one, your own too. |
"""


def sources_in_play(config: RadioactiveConfig) -> tuple[str, ...]:
    if config.players == 1:
        return "start", "losses"
    return (
        ("covered", "stolen", "rings", "queens")
        if config.options.action_tiles
        else ("covered", "rings", "queens")
    )


def _by_rings(values: list[int]) -> str:
    return f"{listed(values, 'or')} for a bee with {listed(range(len(values)), 'or')} rings"


def _solo_scoring(config: RadioactiveConfig) -> str:
    box, options = config.components, config.options
    hard = f" That loss is multiplied by {_by_rings(box.values.covered)}." if options.hard_losses else ""
    return (
        f"You start with {counted(options.starting_score, 'point')}. Each bee that you cover costs you "
        f"{box.solo.other_colour_loss}, or {box.solo.same_colour_loss} if the tile is of the bee's own "
        f"colour.{hard}"
    )


def rules_text(config: RadioactiveConfig) -> str:
    box, shapes = config.components, shapes_in_hand(config)
    tiles = listed(
        counted(shapes.count(shape), SHAPES[shape]) for shape in range(ACTION_SHAPE) if shape in shapes
    )
    if config.players == 1:
        aim = "Raise a mutant queen before your points run out."
        hand = (
            f"You lay the tiles of {config.options.colours} colours, in any order. Each colour has {tiles}."
        )
        covering = _solo_scoring(config)
        end = "You win if a queen emerges while you still have points, and lose at once if you reach 0."
    else:
        aim = "Make your opponents cover your bees, and keep your other bees on top so that they gain rings."
        hand = f"You own {tiles} of one colour."
        covering = (
            f"When you cover an opponent's bee, **its owner** scores: {_by_rings(box.values.covered)}. "
            "Covering your own bee scores nothing."
        )
        end = (
            f"Every bee then scores, on the board or not: {_by_rings(box.values.final)}, and "
            f"{box.values.queen} for a queen. The most points win, and a tie is shared."
        )
    return f"""
### The aim

{aim}

### Your turn

{hand}
Lay one tile, turned as you like but never flipped. It goes on the bare board, or level on top of two or more
other tiles. You must use the lowest height at which any tile of yours fits. If none fits, you are skipped.

{covering}

### The end of a round

A round ends when nobody places any more. Every bee that can still be seen gains a **ring**, and keeps it for
good. The tiles go back to their owners, and the next player starts a new round on the empty board.

### The end of the game

A bee's {ordinal(len(box.values.covered))} ring makes it a **mutant queen**, and that round is the last. The
game also stops after {counted(box.round_cap, "round")}.
{end}
{ACTION_TILES if config.options.action_tiles else ""}"""


def prompt(scene: Scene) -> str:
    view = scene.view
    if view["chosen_rotation"] is not None:
        return (
            "Choose where the tile's marked hex goes. Only the places at a height that you may use are "
            "offered."
        )
    if view["chosen_tile"] is not None:
        return "Choose which way round the tile lies. Only the ways that fit are offered."
    if actions.PASS in scene.legal:
        return "None of your regular tiles fits. Lay your action tile, or pass and keep it."
    return (
        "Choose an outlined tile. You must use the lowest height at which any of yours fits, so the others "
        "have to wait."
    )
