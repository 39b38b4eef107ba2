"""The records of Petrichor, and their capacities.

A set of cells, or of weathers, is a word with one bit each. A colour is a seat, or in solo the neutral.
"""

from typing import Annotated

from bee_envs.engine import Bool, GameRules, GameState, Int8, Int8s, Int16, Int16s, Int32, Int32s, Record
from bee_envs.games.petrichor.actions import (
    ACTION_COUNT,
    CELLS,
    MAX_FACE,
    MAX_SEATS,
    MENU_NAMES,
    PASS,
    WEATHERS,
)

MAX_ROUNDS = 6
MAX_COPIES = 20
MAX_EXTRA_COPIES = 4
MAX_CARDS = WEATHERS * (MAX_COPIES + MAX_EXTRA_COPIES)
MAX_FACES = 20
MAX_TRACK = 40
MAX_SOLO_CARDS = 24

NOBODY = NOTHING = -1
HUMAN, NEUTRAL = 0, 1
SELECTED_WEATHERS = 2

REGULAR_CROPS = ("grass", "cotton", "potato", "wheat", "corn", "coffee", "rice")
HONEY_CROPS = ("blueberry", "apple", "passion_fruit", "watermelon")
CROP_NAMES = (*REGULAR_CROPS, *HONEY_CROPS, "anthill", "lake")
FIRST_HONEY_CROP, ANTHILL, LAKE = len(REGULAR_CROPS), len(CROP_NAMES) - 2, len(CROP_NAMES) - 1

#: In alphabetical order, which is how they are sorted before a shuffle.
SOLO_CARDS = (
    *("bee honey", "bee vote", "frost", "frost next", "harvest", "rain", "rain next"),
    *("sun", "sun next", "wind", "wind next"),
)

PHASES = (
    *("opening", "menu", "pay", "card", "source", "colour", "target", "bee", "lift", "load", "vote"),
    *("limit", "select", "shortage", "forecast", "over"),
)
OPENING, MENU, PAYING, DISCARDING, SOURCE, PICK_COLOUR, TARGET, BEE, LIFT, LOAD, VOTE = range(11)
LIMIT, SELECTING, SHORTAGE, FORECAST, OVER = range(VOTE + 1, len(PHASES))
#: Two more phases wait for chance: the neutral's card, and the clean-up.
FLIP, CLEAN_UP = OVER + 1, OVER + 2
#: The rest ask nobody anything. `rules.carry_on` works through them before a step returns.
SUPPLYING, LOADING, TURN_ENDS, COUNTING, WEATHER_ENDS = range(CLEAN_UP + 1, CLEAN_UP + 6)
#: Their names, which only the position of a scoring stop can show.
PASSING_PHASES = ("flip", "clean-up", "supplying", "loading", "turn ends", "counting", "weather ends")

PARTS = ("first", "second", "again", "after")
FIRST, SECOND, AGAIN, AFTER = range(len(PARTS))

#: An effect begun from the menu has its action's id. `FREEZE + weather` is that weather's effect.
EFFECTS = (*MENU_NAMES[:PASS], "freeze", "double", "shift", "downpour", "harvest")
FREEZE, DOUBLE, SHIFT, DOWNPOUR, HARVEST = range(PASS, len(EFFECTS))

SCORE_SOURCES = ("dice", "crops", "honey_crops", "voting_wins", "wheat", "honey")
FROM_DICE, FROM_CROPS, FROM_HONEY_CROPS, FROM_WINS, FROM_WHEAT, FROM_HONEY = range(len(SCORE_SOURCES))

ENDINGS = ("last_round",)
LAST_ROUND = 0

DECK_STREAM, DICE_STREAM, NEUTRAL_STREAM = 1, 2, 3


class Tile(Record):
    landed: Int16  # loose and carried drops of all colours
    drops: Annotated[Int8s, MAX_SEATS]  # loose
    carried: Annotated[Int8s, MAX_SEATS]
    cloud: Annotated[Int8s, MAX_SEATS]
    cloud_size: Int8
    crop: Int8
    dormant: Int8
    germinated: Int8


class Colour(Record):
    present: Int32  # the cells whose cloud holds one of its drops
    loose: Int32  # the cells with one of its loose drops
    riding: Int32  # the cells where an ant carries one
    voting_wins: Int32
    wheat: Int32
    honey: Int32
    votes: Annotated[Int8s, WEATHERS]
    markers: Int8  # not yet placed
    supply: Int8  # drops
    pollen: Int8


class Hand(Record):
    held: Annotated[Int8s, WEATHERS]  # once the round is over, what the seat kept
    spent: Annotated[Int8s, WEATHERS]  # its share of the discards


class Cards(Record):
    """One round's cards, counted by type. Earlier rounds stay, because they bound what a rival can hold."""

    hands: Annotated[list[Hand], MAX_SEATS]
    discards: Annotated[Int8s, WEATHERS]


class PetrichorState(GameState, players=MAX_SEATS, actions=ACTION_COUNT, score_sources=len(SCORE_SOURCES)):
    colours: Annotated[list[Colour], MAX_SEATS]
    # Sets of cells.
    clouds: Int32
    thunder: Int32
    developed: Int32
    anthill: Int32
    lake: Int32
    waiting: Int32  # tied for the last pollen
    neutral_points: Int32
    tiles: Annotated[list[Tile], CELLS]
    cards: Annotated[list[Cards], MAX_ROUNDS]
    deck: Annotated[Int8s, MAX_CARDS]  # next first; zero beyond `deck_count`
    deck_count: Int8
    solo_deck: Annotated[Int8s, MAX_SOLO_CARDS]  # likewise
    solo_deck_count: Int8
    solo_discards: Annotated[Int8s, len(SOLO_CARDS)]
    dice: Annotated[Int8s, MAX_FACE + 1]  # how many are each number of steps from the harvest icon
    rounds_played: Int8
    first_player: Int8
    passer: Int8
    bee: Int8
    box_pollen: Int8
    empty_ants: Int8
    forecast_17: Int8  # its holder, or NOBODY
    forecast_18: Int8
    selected: Int8  # a set of weathers
    # The half-made turn.
    phase: Int8
    actor: Int8
    part: Int8
    effect: Int8
    source: Int8
    target: Int8
    colour: Int8
    count: Int8
    ant_moved: Bool


class Crop(Record):
    """What a kind of tile needs and pays. The arrays go by rank, from 0 for first place."""

    points: Annotated[Int16s, MAX_SEATS]
    points_per_pollen: Annotated[Int16s, MAX_SEATS]
    tokens: Annotated[Int16s, MAX_SEATS]
    honey: Annotated[Int16s, MAX_SEATS]
    points_per_drop: Int16
    lone_points: Int16  # for a colour that is alone, or NOTHING if it is paid by rank
    sprouting_points: Int16
    drops: Int16
    pollen: Int8
    pollen_limit: Int8
    honey_yield: Int8
    weather: Int8  # that develops it, or NOTHING
    priority: Int8
    copies: Int8


class PetrichorRules(GameRules):
    cells: Int32
    neighbours: Annotated[Int32s, CELLS]
    crops: Annotated[list[Crop], len(CROP_NAMES)]
    track: Annotated[Int16s, MAX_TRACK]  # points by Voting Wins; its last entry fills the rest
    honey_bonus: Annotated[Int16s, MAX_SEATS]
    wheat_bonus: Int16
    step_points: Int16
    harvest_points: Int16
    blocked_points: Int16
    copies: Annotated[Int8s, WEATHERS]
    faces: Annotated[Int8s, MAX_FACES]
    face_count: Int8
    solo_cards: Annotated[Int8s, len(SOLO_CARDS)]  # copies of each
    colours: Int8
    rounds: Int8
    honey_tiles: Int8
    bee_start: Int8
    drops: Int8
    markers: Int8
    dice: Int8
    deal: Int8
    first_deal: Int8
    hand_limit: Int8
    clouds: Int8
    thunder_at: Int8
    overflow_at: Int8
    sun_drops: Int8
    lake_drops: Int8
    leader_wins: Int8  # for a sole leader
    runner_up_wins: Int8
    pollen: Int8
    hold_limit: Int8
    spend_limit: Int8
    start_honey: Int8
    flight_cost: Int8
    power_cost: Int8
    forecast_honey: Int8
    ants: Int8  # 0 without the Anthill
    bee_drops: Int8
    bee_honey: Int8
    bees_power: Int8  # its holder, or NOBODY
    reroll_without_harvest: Bool
    forecasts: Bool
    shifted_honey_table: Bool
    taste_of_honey: Bool
