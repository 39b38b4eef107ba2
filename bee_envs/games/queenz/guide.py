"""How to play Queenz, and what to do now."""

from bee_envs.engine import Scene, as_markdown, counted, listed
from bee_envs.games.queenz import actions
from bee_envs.games.queenz.components import QueenzConfig
from bee_envs.games.queenz.state import BLANK, SCORE_SOURCES

SUMMARY = "Pick orchids from a shared garden, and plant them in large areas of one colour to make honey."


def sources_in_play(config: QueenzConfig) -> list[str]:
    box = config.components
    applies = {"refresh": box.refresh_points, "hives": box.hives, "diversity": any(box.diversity_points)}
    return [source for source in SCORE_SOURCES if applies.get(source, True)]


def _black_orchids(config: QueenzConfig) -> str:
    box = config.components
    return f"""
### Black Orchids

The bag also holds {counted(box.black_orchid_tokens, "black orchid")}. A black orchid is taken alone, and
leaves the game. You then reveal {counted(box.black_orchid_reveals, "token")} from the bag and keep one or
two, with or without bees but never black. The gardener walks one step.
"""


def rules_text(config: QueenzConfig) -> str:
    box = config.components
    turning = "Turn it or flip it" if box.flip_fields else "Turn it, without flipping it,"
    return f"""
### The aim

Plant orchids of one colour side by side to make honey, and put your hives among bees. The colours are
{listed(map(as_markdown, box.colours))}.

The garden is a {box.garden_size}×{box.garden_size} grid of orchids. A gardener walks clockwise round its
edge, always facing one row or column, which is his **line**. The last player chooses where he starts, and
then Player 0 plays. On your turn, either take orchids or bloom a field.

### Taking orchids

Your supply holds {box.supply_size} orchids. As far as it has room, take one of these from the line:

- any one orchid;
- two orchids without bees;
- three orchids without bees, in three different colours.

The gardener then walks one step for each. An orchid with exactly one bee is a **queen**. When you take her,
you may exchange her for an orchid on your fields, which scores nothing by itself.

### Blooming a field

Choose a field from the display. {turning} and lay it against your earlier fields. Cover all five of its
squares with orchids from your supply, or with hives, of which you have {box.hives} for the whole game.

An **area** is two or more orchids of one colour that are joined by their edges. Each area that reaches into
the new field scores 1 point for every orchid in it, old and new, and earns you that colour's honey pot. Your
fifth pot earns the top diversity token. The tokens score {listed(box.diversity_points)} at the end, in that
order.

### Refills

The garden and the display are refilled only by these events. Each is a **refresh**, and scores
{counted(box.refresh_points, "point")} for the player who causes it.

| Event | Refill |
|---|---|
| The gardener crosses the arrow at one corner | The whole garden, and the display up to {box.display_size} |
| Otherwise, he stops at an empty line | That line |
| The last field on display is bloomed | {counted(box.display_size, "new field")} |

### The end

Once someone has bloomed {counted(box.fields_to_end, "field")}, everyone else has one last turn, in which a
player who is short of pieces may leave squares blank. Then each hive scores 1 point for each bee on the eight
squares around it, and the diversity tokens are added. The most points win, and then the most bees on fields.
A remaining tie is shared.
{_black_orchids(config) if config.options.black_orchids else ""}"""


PROMPTS = {
    "gardener": "Choose where the gardener starts. Player 0 will take orchids from the line that he faces.",
    "orient": "Choose which way round the field lies.",
    "lay": "Choose a dot for the field's middle square. The field must share an edge with your others.",
    "fill": "Choose an orchid from your supply, or a hive, for the square marked with a question mark.",
    "keep": "Choose one or two of the revealed orchids to keep, as far as your supply has room.",
    "queen": (
        "You may exchange the queen for an orchid on your fields. Choose that orchid, or leave the queen."
    ),
}


def _turn_prompt(scene: Scene) -> str:
    room = scene.config.components.supply_size - len(scene.view["seats"][scene.viewer]["supply"])
    if not any(action < actions.CHOOSE_FIELD for action in scene.legal):
        return f"{'The garden is bare' if room else 'Your supply is full'}, so choose a field to bloom."
    take = (
        "Take from the gardener's line: any one orchid, two without bees, or three without bees in three "
        "colours."
    )
    if room < 3:
        take = (
            f"Take from the gardener's line: any one orchid{', or two without bees' if room == 2 else ''}. "
            f"You have room for {room}."
        )
    can_bloom = any(action >= actions.CHOOSE_FIELD for action in scene.legal)
    return (
        f"{take} "
        f"{'Or choose a field to bloom.' if can_bloom else 'A field needs five pieces, hives included.'}"
    )


def prompt(scene: Scene) -> str:
    last = "" if scene.view["ender"] is None else "This is your last turn. "
    if scene.view["phase"] == "turn":
        return last + _turn_prompt(scene)
    blank = (
        " You are short of pieces, so it may stay blank." if actions.FILL_WITH + BLANK in scene.legal else ""
    )
    return last + PROMPTS[scene.view["phase"]] + blank
