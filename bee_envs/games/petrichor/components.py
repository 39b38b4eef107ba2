"""The options and components of Petrichor, their limits, and how they become its rules record."""

from typing import Annotated, Literal

from pydantic import Field

from bee_envs.engine import Config, Points, Schema, require, tally
from bee_envs.games.petrichor.actions import (
    CELLS,
    MAX_FACE,
    MAX_SEATS,
    MAX_SPEND,
    SIDE,
    WEATHER_NAMES,
    WEATHERS,
)
from bee_envs.games.petrichor.state import (
    ANTHILL,
    CROP_NAMES,
    LAKE,
    MAX_COPIES,
    MAX_EXTRA_COPIES,
    MAX_FACES,
    MAX_SOLO_CARDS,
    MAX_TRACK,
    NOBODY,
    NOTHING,
    SOLO_CARDS,
    Crop,
    PetrichorRules,
)

MAX_DROPS = 50
MAX_POLLEN = 100
MAX_AMOUNT = 20
MAX_DICE = 8
MAX_BEE_CARDS = 6
#: More drops than a tile can ever hold: the need of the Anthill and the Lake.
NEVER = MAX_SEATS * MAX_DROPS + 1
FIELD_NAMES = ("solo", "two", "three", "four", "five")

Weather = Literal["frost", "sun", "wind", "rain"]
Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
Positive = Annotated[int, Field(ge=1, le=MAX_AMOUNT)]
ByRank = Annotated[list[Points], Field(max_length=MAX_SEATS)]
ByWeather = Field(min_length=WEATHERS, max_length=WEATHERS)


class PetrichorOptions(Schema):
    rounds: Literal[4, 6] = Field(4, description="The short game or the long one.")
    anthill: bool = Field(False, description="The Anthill replaces a regular tile.")
    lake: bool = Field(False, description="The Lake replaces a regular tile.")
    bees_power: int | None = Field(None, description="The seat that holds the Bees power.")
    forecasts: bool = Field(False, description="Deal Forecast cards 17 and 18.")
    shifted_honey_table: bool = Field(False, description="Read the honey rows as for 1 to 5 players.")
    taste_of_honey: bool = Field(False, description="In solo, the neutral's Bee also collects honey.")


class CardBox(Schema):
    copies: Annotated[list[Annotated[int, Field(ge=0, le=MAX_COPIES)]], ByWeather]
    five_player_copies: Annotated[list[Annotated[int, Field(ge=0, le=MAX_EXTRA_COPIES)]], ByWeather]
    deal: list[Positive] = Field(min_length=MAX_SEATS - 1, max_length=MAX_SEATS - 1)
    two_player_first_deal: Positive
    solo_deal: Positive
    hand_limit: Amount


class CloudBox(Schema):
    count: int = Field(ge=2, le=CELLS)
    thunder_at: int = Field(ge=2, le=MAX_AMOUNT)
    overflow_at: int = Field(ge=2, le=MAX_AMOUNT)
    sun_drops: Positive


class DiceBox(Schema):
    count: int = Field(ge=1, le=MAX_DICE)
    faces: list[Annotated[int, Field(ge=0, le=MAX_FACE)]] = Field(min_length=1, max_length=MAX_FACES)
    step_points: Points
    harvest_points: Points
    reroll_without_harvest: bool


class VotingBox(Schema):
    markers: int = Field(ge=0, le=MAX_DROPS)
    points: list[Points] = Field(min_length=1, max_length=MAX_TRACK)
    five_player_wins: list[Amount] = Field(min_length=2, max_length=2)


class Layout(Schema):
    shape: list[Annotated[str, Field(pattern=r"^[#.]{1,4}$")]] = Field(min_length=1, max_length=SIDE)
    honey_tiles: int = Field(ge=0, le=CELLS)
    bee: list[Annotated[int, Field(ge=0, lt=SIDE)]] = Field(min_length=2, max_length=2)


class CropBox(Schema):
    """Each crop has only some of these keys in the component file, and no other can be added."""

    copies: int = Field(ge=0, le=CELLS)
    drops: Positive
    priority: float = Field(ge=-1000, le=1000)
    points: ByRank = Field(default_factory=list)
    points_per_pollen: ByRank = Field(default_factory=list)
    tokens: ByRank = Field(default_factory=list)
    honey: ByRank = Field(default_factory=list)
    points_per_drop: Points = 0
    lone_points: Points | None = None
    sprouting_points: Points = 0
    weather: Weather | None = None
    pollen: Amount = 0
    pollen_limit: Amount = 0
    honey_yield: Amount = 0


class PollenBox(Schema):
    tokens: int = Field(ge=0, le=MAX_POLLEN)
    hold_limit: Amount
    spend_limit: int = Field(ge=1, le=MAX_SPEND)


class HoneyBox(Schema):
    start: Amount
    flight_cost: Amount
    power_cost: Amount
    forecast: Amount
    bonus: list[ByRank] = Field(min_length=MAX_SEATS, max_length=MAX_SEATS)


class SoloBox(Schema):
    deck: list[
        Literal["frost", "frost next", "sun", "sun next", "wind", "wind next", "rain", "rain next", "harvest"]
    ] = Field(min_length=1, max_length=MAX_SOLO_CARDS - MAX_BEE_CARDS)
    bee_cards: list[Literal["bee honey", "bee vote"]] = Field(max_length=MAX_BEE_CARDS)
    blocked_points: Points
    bee_drops: Positive
    bee_honey: Amount


class PetrichorComponents(Schema):
    drops: int = Field(ge=1, le=MAX_DROPS)
    cards: CardBox
    clouds: CloudBox
    dice: DiceBox
    voting: VotingBox
    wheat_bonus: Points
    fields: dict[str, Layout]
    crops: dict[str, CropBox]
    pollen: PollenBox
    honey: HoneyBox
    ants: Positive
    lake_drops: Amount
    solo: SoloBox


PetrichorConfig = Config[PetrichorOptions, PetrichorComponents]


def colours_in(config: PetrichorConfig) -> int:
    return max(config.players, 2)


def layout_of(config: PetrichorConfig) -> Layout:
    return config.components.fields[FIELD_NAMES[config.players - 1]]


def cells_of(config: PetrichorConfig) -> list[int]:
    """The field's cells, in reading order."""
    rows = enumerate(layout_of(config).shape)
    return [row * SIDE + column for row, marks in rows for column, mark in enumerate(marks) if mark == "#"]


def card_copies(config: PetrichorConfig) -> list[int]:
    cards = config.components.cards
    pairs = zip(cards.copies, cards.five_player_copies, strict=True)
    return [copies + extra * (config.players == MAX_SEATS) for copies, extra in pairs]


def solo_cards(config: PetrichorConfig) -> list[str]:
    return sorted([*config.components.solo.deck, *config.components.solo.bee_cards])


def honey_bonus(config: PetrichorConfig) -> list[int]:
    """The final points for honey, by rank."""
    row = config.players - 1 if config.options.shifted_honey_table else colours_in(config) - 2
    return config.components.honey.bonus[row]


def longest_game(config: PetrichorConfig) -> int:
    """Every turn spends a card, but for each seat's last and for Forecast 18."""
    box, cards = config.components, sum(card_copies(config))
    loads = box.ants * config.options.anthill
    action = 10 + max(box.clouds.sun_drops, box.lake_drops, MAX_SPEND) + loads  # its cards are counted apart
    turn = 2 * action + 4 + loads
    weather = 2 + config.players * (5 + box.clouds.overflow_at + 2 * loads) + 2 * loads + CELLS + 1
    return config.players + config.options.rounds * (cards + (cards + config.players + 1) * turn + weather)


def _check_options(config: PetrichorConfig) -> None:
    options, solo = config.options, config.players == 1
    require(not solo or options.rounds == 4, "solo is played over 4 rounds")
    require(not solo or not (options.anthill or options.lake), "solo has no Anthill and no Lake")
    require(solo or not options.taste_of_honey, "taste_of_honey is for solo only")
    seats = range(config.players)
    require(options.bees_power in (None, *seats), f"bees_power must be a seat from 0 to {seats[-1]}, or None")


def _fill_crop(box: CropBox, crop: Crop, priorities: list[float]) -> None:
    for name in ("points", "points_per_pollen", "tokens", "honey"):
        values = getattr(box, name)
        getattr(crop, name)[: len(values)] = values
    for name in ("copies", "drops", "points_per_drop", "sprouting_points", "pollen", "pollen_limit"):
        setattr(crop, name, getattr(box, name))
    crop.honey_yield = box.honey_yield
    crop.lone_points = NOTHING if box.lone_points is None else box.lone_points
    crop.weather = NOTHING if box.weather is None else WEATHER_NAMES.index(box.weather)
    crop.priority = priorities.index(box.priority)


def _fill_crops(config: PetrichorConfig, rules: PetrichorRules) -> None:
    crops = config.components.crops
    priorities = sorted(crop.priority for crop in crops.values())
    for name, crop in zip(CROP_NAMES[:ANTHILL], rules.crops, strict=False):
        _fill_crop(crops[name], crop, priorities)
    for promo, is_used in ((ANTHILL, config.options.anthill), (LAKE, config.options.lake)):
        crop = rules.crops[promo]
        crop.copies, crop.drops, crop.weather, crop.lone_points = is_used, NEVER, NOTHING, NOTHING


def _fill_field(config: PetrichorConfig, rules: PetrichorRules) -> None:
    layout, cells = layout_of(config), cells_of(config)
    rules.bee_start, rules.honey_tiles = layout.bee[0] * SIDE + layout.bee[1], layout.honey_tiles
    for cell in cells:
        rules.cells |= 1 << cell
        for other in cells:
            if abs(cell // SIDE - other // SIDE) + abs(cell % SIDE - other % SIDE) == 1:
                rules.neighbours[cell] |= 1 << other


def _fill_cards(config: PetrichorConfig, rules: PetrichorRules) -> None:
    cards, solo = config.components.cards, config.components.solo
    rules.copies[:] = card_copies(config)
    rules.deal = cards.solo_deal if config.players == 1 else cards.deal[config.players - 2]
    rules.first_deal = cards.two_player_first_deal if config.players == 2 else rules.deal
    rules.hand_limit = cards.hand_limit
    if config.players == 1:
        rules.solo_cards[:] = tally(SOLO_CARDS, solo_cards(config))
    rules.blocked_points, rules.bee_drops = solo.blocked_points, solo.bee_drops
    rules.bee_honey = solo.bee_honey


def _fill_scoring(config: PetrichorConfig, rules: PetrichorRules) -> None:
    box = config.components
    rules.track[:] = box.voting.points[-1]
    rules.track[: len(box.voting.points)] = box.voting.points
    wins = box.voting.five_player_wins if config.players == MAX_SEATS else [1, 0]
    rules.leader_wins, rules.runner_up_wins = wins
    bonus = honey_bonus(config)
    rules.honey_bonus[: len(bonus)] = bonus
    rules.wheat_bonus = box.wheat_bonus
    rules.step_points, rules.harvest_points = box.dice.step_points, box.dice.harvest_points


def fill_rules(config: PetrichorConfig, rules: PetrichorRules) -> None:
    box, options = config.components, config.options
    _check_options(config)
    rules.colours, rules.rounds = colours_in(config), options.rounds
    rules.bees_power = NOBODY if options.bees_power is None else options.bees_power
    rules.forecasts, rules.taste_of_honey = options.forecasts, options.taste_of_honey
    rules.shifted_honey_table = options.shifted_honey_table
    rules.drops, rules.markers, rules.lake_drops = box.drops, box.voting.markers, box.lake_drops
    rules.ants = box.ants * options.anthill
    rules.clouds, rules.sun_drops = box.clouds.count, box.clouds.sun_drops
    rules.thunder_at, rules.overflow_at = box.clouds.thunder_at, box.clouds.overflow_at
    rules.dice, rules.reroll_without_harvest = box.dice.count, box.dice.reroll_without_harvest
    rules.faces[: len(box.dice.faces)], rules.face_count = box.dice.faces, len(box.dice.faces)
    rules.pollen, rules.hold_limit = box.pollen.tokens, box.pollen.hold_limit
    rules.spend_limit = box.pollen.spend_limit
    rules.start_honey, rules.forecast_honey = box.honey.start, box.honey.forecast
    rules.flight_cost, rules.power_cost = box.honey.flight_cost, box.honey.power_cost
    _fill_crops(config, rules)
    _fill_field(config, rules)
    _fill_cards(config, rules)
    _fill_scoring(config, rules)
