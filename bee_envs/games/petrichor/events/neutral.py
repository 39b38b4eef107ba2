"""The events of Southern Winds' cards, in the solo game."""

from bee_envs.engine import Array, Narrator, Story, Watch, counted
from bee_envs.games.petrichor import cards, field, neutral
from bee_envs.games.petrichor.events.phrases import (
    SOUTHERN_WINDS,
    score_neutral,
    tell_rainfall,
    tile_name,
    tile_place,
)
from bee_envs.games.petrichor.state import FLIP, NEUTRAL, SOLO_CARDS, PetrichorRules, PetrichorState

NARRATOR = Narrator()

_PLACES = [f"seat-{NEUTRAL}"]


@NARRATOR.watch(cards.remove_top)
def _show_card(story: Story, pile: Array, *_: object) -> None:
    if story.state.phase == FLIP:
        story.tell("flip", f'{SOUTHERN_WINDS} flips its "{SOLO_CARDS[pile[0]]}" card.', _PLACES)


@NARRATOR.watch(neutral.flip_card)
def _flip_card(story: Story, state: PetrichorState, _: PetrichorRules) -> Watch:
    points = state.neutral_points
    call = yield
    effects = (neutral.weather_action, neutral.bee_card, neutral.lower_lowest_die)
    if not any(effect.result for effect in call.inner if effect.function in effects):
        score_neutral(
            story, "blocked", state.neutral_points - points, "a card that it cannot carry out", _PLACES
        )


@NARRATOR.watch(neutral.weather_action)
def _rain(story: Story, *_: object) -> Watch:
    call = yield
    for fall in call.own_calls(field.rain_down):
        tell_rainfall(story, f"{SOUTHERN_WINDS} makes it rain", fall)


@NARRATOR.watch(neutral.bee_card)
def _bee_card(story: Story, state: PetrichorState, _: PetrichorRules, card: int) -> Watch:
    own = state.colours[NEUTRAL]
    honey, before = own.honey, [(tile.dormant, tile.germinated) for tile in state.tiles]
    call = yield
    if not call.result:
        return
    (dormant, germinated), places = before[state.bee], [tile_place(state.bee)]
    drops = counted(call.calls(field.take_from_supply)[0].result, "drop")
    text = f"{SOUTHERN_WINDS} moves the Bee to {tile_name(story, state.bee)}, and puts {drops} there."
    if dormant:
        text += " The tile's dormant pollen goes back to the box."
    if state.tiles[state.bee].germinated > germinated:
        text += " A pollen germinates."
    with story.ahead_of(call):
        story.tell("bee", text, places)
        if own.honey > honey:
            story.tell("collect", f"{SOUTHERN_WINDS} gains {own.honey - honey} honey.", _PLACES)
