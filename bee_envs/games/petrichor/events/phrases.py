"""The names of Petrichor's colours, tiles and cards, and sentences that parts of a round share."""

from collections.abc import Iterable

from bee_envs.engine import Call, Story, counted, has_bit, listed, seat_name
from bee_envs.games.petrichor import field
from bee_envs.games.petrichor.actions import CELL_NAMES, WEATHER_NAMES
from bee_envs.games.petrichor.state import CROP_NAMES, NEUTRAL, SCORE_SOURCES

SOUTHERN_WINDS = "Southern Winds"


def tile_place(cell: int) -> str:
    return f"tile-{CELL_NAMES[cell]}"


def weather_place(weather: int) -> str:
    return f"weather-{WEATHER_NAMES[weather]}"


def colour_name(story: Story, colour: int) -> str:
    return seat_name(colour) if colour < story.config.players else SOUTHERN_WINDS


def drops_of(story: Story, colour: int, count: int = 1) -> str:
    """As in "2 of Player 0's drops"."""
    owner = f"{seat_name(colour)}'s" if colour < story.config.players else f"{SOUTHERN_WINDS}'"
    return f"{'one' if count == 1 else count} of {owner} drops"


def tile_name(story: Story, cell: int) -> str:
    crop = CROP_NAMES[story.state.tiles[cell].crop]
    return f"the {crop.replace('_', ' ').capitalize()} at {CELL_NAMES[cell]}"


def weather_name(weather: int) -> str:
    return WEATHER_NAMES[weather].capitalize()


def cards_named(counts: Iterable[int]) -> str:
    """Cards counted by weather: "2 Sun cards and 1 Rain card"."""
    return listed(counted(n, f"{weather_name(weather)} card") for weather, n in enumerate(counts) if n)


def score_neutral(story: Story, source: str, points: int, reason: str, places: Iterable[str] = ()) -> None:
    """Southern Winds has no seat, so its points go under keys of their own."""
    text = f"{SOUTHERN_WINDS} scores {counted(points, 'point')} for {reason}."
    details = {"neutral": SOUTHERN_WINDS, "neutral_points": points, "source": source, "reason": reason}
    story.tell("neutral_score", text, places, **details)
    story.add_gain(f"seat-{NEUTRAL}", points)


def tell_score(story: Story, scored: Call, reason: str, places: Iterable[str] = ()) -> None:
    """Tell a call of `scoring.score`."""
    *_, colour, source, points = scored.args
    if colour < story.config.players:
        story.score(colour, source, points, reason, places)
    else:
        score_neutral(story, SCORE_SOURCES[source], points, reason, places)


def tell_rainfall(story: Story, opening: str, call: Call) -> None:
    """Tell the drops that fell from one cloud during `call`, in a sentence that begins with `opening`."""
    rained = [call] if call.function is field.rain_down else call.calls(field.rain_down)
    falls = [fall.args[1:] for fall in rained if fall.args[3]]
    cell = falls[0][0]
    drops = listed(drops_of(story, colour, count) for _, colour, count in falls)
    verb = "falls" if sum(count for *_, count in falls) == 1 else "fall"
    home = " The Lake sends every drop home." if has_bit(story.state.lake, cell) else ""
    story.tell("rain", f"{opening}: {drops} {verb} on {tile_name(story, cell)}.{home}", [tile_place(cell)])
