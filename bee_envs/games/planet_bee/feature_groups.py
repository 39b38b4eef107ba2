"""The groups of Planet Bee's features, and the words for their axes. `features.py` says how they fit."""

from typing import NamedTuple

from bee_envs.engine import (
    FeatureSet,
    inline,
)
from bee_envs.games.planet_bee.actions import MAX_HAND, SPECIES
from bee_envs.games.planet_bee.state import (
    CARDS,
    COLOURS,
    DECK_SIZE,
    HABITAT,
    PHASES,
    PUDDLE,
    TREE,
    WORD_COUNT,
)

VIEWER, CHIEF_RIVAL, OTHER = range(3)
ROLES = 3
STAGES = 8
#: For groups with many ids, the stages are merged into these.
ERAS = 4
HARVESTS = 4
PLANT_CARDS = COLOURS * DECK_SIZE
#: What a hex in hand would do: begin something, add to it, make it count, or follow a like hex in the hand.
BEGINS, GROWS, COUNTS, FOLLOWS = range(4)
#: The sorts of hex: plant, flower, and each later word.
SORTS = WORD_COUNT - HABITAT + 2
#: A seat's holdings are one array, by word: plants, bees, empty homes, oxygen and water.
OXYGEN_HELD, WATER_HELD = TREE, PUDDLE

FEATURES = FeatureSet(most_active=192)
MOMENT = FEATURES.group("moment", waiting=2, phase=len(PHASES), chance_pending=2, tiles_held=MAX_HAND + 1)
TRACK = FEATURES.group("track", tiles_left=HARVESTS, spaces_left=10, rival_to_play=2)
RACE = FEATURES.group("race", tiles_left=HARVESTS, own_dark=9, rival_dark=9)
SUPPLY = FEATURES.group("short_supply", piece=SPECIES + 2, left=3, era=ERAS)
# Of every seat.
TEMPO = FEATURES.group("tempo", role=ROLES, stage=STAGES, to_play=2, tiles_left=HARVESTS)
DARK = FEATURES.group("dark_spaces", role=ROLES, left=16)
OXYGEN = FEATURES.group("oxygen", role=ROLES, stage=STAGES, tokens=11)
WATER = FEATURES.group("water", role=ROLES, stage=STAGES, tokens=11)
YIELD = FEATURES.group("yield", role=ROLES, of_bees=2, harvests=HARVESTS, stage=STAGES)
SOON = FEATURES.group("next_yield", role=ROLES, of_bees=2, is_harvested=2, spaces_left=8)
PAIR = FEATURES.group("plants_and_bees", role=ROLES, plants=12, bees=6)
PLANTS = FEATURES.group("plants", role=ROLES, harvests=HARVESTS, stage=STAGES)
BEES = FEATURES.group("bees", role=ROLES, harvests=HARVESTS, stage=STAGES)
CARD = FEATURES.group("objective", is_rival=2, card=len(CARDS), column=8, era=ERAS)
RIVAL_OPEN = FEATURES.group("rival_open_hexes", sort=SORTS, era=ERAS)
RIVAL_OFFER = FEATURES.group("most_bee_points_on_offer_to_rival", harvests=HARVESTS, era=ERAS)
# Of the viewer's dome.
SPACE = FEATURES.group("free_spaces", free=16, era=ERAS)
LINKS = FEATURES.group("free_pairs_a_space", free=8)
HOLES = FEATURES.group("lone_spaces", stage=STAGES)
FRONT = FEATURES.group("spaces_in_contact", stage=STAGES)
ICONS = FEATURES.group("icons", is_oxygen=2, in_contact=2, stage=STAGES)
BUD = FEATURES.group("lone_flower", stage=STAGES, targets=5, flowers=2)
BUD_YIELD = FEATURES.group("plants_for_lone_flower", harvests=HARVESTS, era=ERAS, targets=3)
PATCH = FEATURES.group("patch", card=PLANT_CARDS, size=7, targets=4, era=ERAS)
SPARE = FEATURES.group("spare_patches", card=PLANT_CARDS, spare=6, era=ERAS)
NEXT_COLUMN = FEATURES.group("next_column", is_shape=2, stage=STAGES, targets=4)
HOME = FEATURES.group("begun_home", species=SPECIES, size=3, targets=4, stage=STAGES)
SPARE_HOME = FEATURES.group("spare_habitat", species=SPECIES, size=3, harvests=HARVESTS, spare=3)
HOME_SITE = FEATURES.group("home_site", card=DECK_SIZE, species=SPECIES, outer=2, beside_animal=2, era=ERAS)
EMPTY_HOME = FEATURES.group("empty_home", species=SPECIES, oxygen_short=4, stage=STAGES)
BREATH = FEATURES.group("oxygen_beyond_homes", tokens=13, harvests=HARVESTS)
GROVE = FEATURES.group("grove", is_puddle=2, size=7, stage=STAGES)
GROVE_EDGE = FEATURES.group("grove_edge", is_puddle=2, size=4, targets=4, spare=3)
OFFER = FEATURES.group("target_with_hex_on_offer", sort=SORTS, counts=2, groups=3, era=ERAS)
# While the viewer lays tiles and buys animals.
HELD = FEATURES.group("hex_in_hand", sort=SORTS, effect=4, stage=STAGES)
PROMISE = FEATURES.group("promise_of_hex", sort=SORTS, effect=4, era=ERAS)
CLASH = FEATURES.group("targets_met_at_once", hexes=3, targets=4, missed=3, era=ERAS)
HELD_HEXES = FEATURES.group("hexes_in_hand", hexes=8, dark_left=9)
CHOSEN = FEATURES.group("chosen_tile", hexes=4, hexes_in_hand=7)
UNBOUGHT = FEATURES.group("animal_to_buy", species=SPECIES, holds_tiles=2, era=ERAS)


class Outlook(NamedTuple):
    """What most groups are crossed with."""

    stage: int
    era: int
    bee_harvests: int  # those that may still come, less one
    animal_harvests: int
    spaces_left: int  # on the Water track


@inline
def sort_of(word: int) -> int:
    return word // COLOURS if word < HABITAT else word - HABITAT + 2
