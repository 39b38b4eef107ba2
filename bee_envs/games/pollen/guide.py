"""How to play Pollen, and what to do now."""

from bee_envs.engine import Scene, as_markdown, counted, listed
from bee_envs.games.pollen import actions
from bee_envs.games.pollen.actions import MAX_DEPTH
from bee_envs.games.pollen.board import holes_among
from bee_envs.games.pollen.components import PollenConfig
from bee_envs.games.pollen.state import SCORE_SOURCES

SUMMARY = "Two players bluff with hidden cards for the majority of insects on five flowers."


def sources_in_play(config: PollenConfig) -> tuple[str, ...]:
    return ("flowers",) if config.options.young_osmia else SCORE_SOURCES


def _objective(config: PollenConfig) -> str:
    if config.options.young_osmia:
        return "This is Young Osmia, so there are no objectives."
    box = config.components
    sizes = listed(sorted({len(columns) for columns in box.objectives}), "or")
    return (
        f"You also have a secret **objective** that names {sizes} of the flowers, marked with stars. "
        f"Each of those that you win scores {counted(box.objective_points, 'point')} more."
    )


def _gifts(config: PollenConfig) -> str:
    return f"""
### Old Sneaky Bee

Each round opens with both players secretly giving away {counted(config.components.gift_count, "card")},
to be shuffled into the other's deck. A card of the other species is **foreign** to you. It is played like any
other and counts for its own species, but you cannot discard it. If you can do nothing with your second action
point, you pass. If you can do nothing at the start of your turn, you show your hand and are out.
"""


def rules_text(config: PollenConfig) -> str:
    box, options = config.components, config.options
    set_of_cards = listed(
        f"{count} of value {value}" for value, count in enumerate(box.insect_cards) if count
    )
    directions = "in any direction" if box.vertical_moves else "sideways or diagonally"
    match = (
        "There are two rounds. Player 1 starts the second, with everything dealt afresh."
        if options.rounds == 2
        else "There is one round."
    )
    return f"""
### The aim

Player 0 has the Bees (B) and Player 1 the Bumblebees (U). You win a flower by having more insects than your
opponent in its column, and each flower scores {counted(box.flower_points, "point")}.
{_objective(config)}

### The cards and the board

Your deck has {counted(sum(box.insect_cards), "insect card")} ({set_of_cards or "none"})
and {counted(box.move_cards, "Move card")}. You hold {box.hand_size} at a time, unseen by your opponent.

The flowers are {listed(map(as_markdown, box.flowers))}. Each heads a column with
{counted(box.side_depth, "slot")} on your side, which is **near**, and as many on your opponent's,
which is **far**. A card that you place takes the empty slot closest to the flower.

### Your turn

Spend exactly 2 action points (AP), and then refill your hand as far as your deck allows.

| 1 AP | 2 AP |
|---|---|
| Place a card face up, near | Place a card face up, far |
| Discard a card | Place a card face down, near |
| Spend a Move card to move one of your cards a step, near | Do the same within the far side |
| | Turn up a face-down card of your opponent |

A step goes {directions}, to an empty slot or to swap two of your own cards. A **hole** is an empty slot
between a card and its flower. No turn may end with a hole.

### Scoring

A player who has no card left is **out**. If that is the round's first player, the other takes one last turn;
otherwise the round stops at once. All cards are then turned up. A flower goes to the species with more
insects in its column, both sides counted. On a tie it goes to the species with more cards there, and failing
that to nobody.

{match} The higher total wins, and equal totals are a draw.
{_gifts(config) if options.old_sneaky_bee else ""}"""


def prompt(scene: Scene) -> str:
    view, player = scene.view, scene.viewer
    if view["phase"] == "give":
        left = scene.config.components.gift_count - len(view["gifts"][player])
        return f"Choose a card to give to your opponent's deck ({left} still to give)."
    if view["phase"] == "spend":
        return "Choose the Move card that pays for this move."
    if actions.PASS in scene.legal:
        return "You hold only foreign cards, and none can be played: pass."
    if actions.SHOW_HAND in scene.legal:
        return "You hold only foreign cards, and none can be played: show your hand. You are then out."
    is_last = not view["hands"][1 - player] or view["hand_shown"][1 - player]
    last = "This is your last turn of the round. " if is_last else ""
    near = [laid["column"] * MAX_DEPTH + laid["depth"] for laid in view["board"] if laid["side"] == player]
    if holes_among(sum(1 << slot for slot in near)):
        return f"{last}Close the hole on your side with a card or a move: no turn may end with one."
    if view["action_points"] == 1:
        return f"{last}1 AP left: place a card face up on your side, discard, or move. All else costs 2 AP."
    return (
        f"{last}You have 2 AP. Choose a card in your hand to place or discard, or a card on the board to "
        "move or turn up. Moving needs a Move card."
    )
