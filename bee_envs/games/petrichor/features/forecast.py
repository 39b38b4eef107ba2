"""What Petrichor's rules would pay if the round, or the game, ended with the table as it lies.

A heap is the drops of every colour in one word, a byte each, so that adding two heaps pours one on the other.
"""

from bee_envs.engine import Array, bit, count_bits, each_bit, has_bit, inline, jit, scratch
from bee_envs.games.petrichor.actions import MAX_SEATS, RAIN, WEATHERS
from bee_envs.games.petrichor.choices import ALL_WEATHERS
from bee_envs.games.petrichor.field import crop_at, crop_cells, is_growing
from bee_envs.games.petrichor.rounds import is_last_round
from bee_envs.games.petrichor.scoring import markers_on, rank_colours, ripe_points, standing_of, track_points
from bee_envs.games.petrichor.state import (
    CLEAN_UP,
    FORECAST,
    FREEZE,
    HARVEST,
    NOTHING,
    SELECTED_WEATHERS,
    SHORTAGE,
    Crop,
    PetrichorRules,
    PetrichorState,
    Tile,
)

BYTE = 255


@inline
def heap_of(colour: int, drops: int) -> int:
    return int(drops) << 8 * int(colour)


@inline
def drops_in(heap: int, colour: int) -> int:
    return heap >> 8 * int(colour) & BYTE


@inline
def size_of(heap: int) -> int:
    """The sum of the bytes, since no box has as many as 255 drops."""
    return heap % BYTE


@inline
def as_heap(drops: Array) -> int:
    return (
        int(drops[0]) | int(drops[1]) << 8 | int(drops[2]) << 16 | int(drops[3]) << 24 | int(drops[4]) << 32
    )


@inline
def landed_heap(tile: Tile) -> int:
    return as_heap(tile.drops) + as_heap(tile.carried)


@jit
def _rank_among_many(rules: PetrichorRules, heap: int, drops: int) -> int:
    heights = ties = 0
    for colour in range(rules.colours):
        height = bit(drops_in(heap, colour))
        ties |= heights & height
        heights |= height
    return count_bits(heights >> drops) + count_bits(ties >> drops) - 1


@inline
def rank_in(rules: PetrichorRules, heap: int, colour: int) -> int:
    """The colour's rank, as `rank_colours` gives it."""
    if rules.colours == 2:
        return int(drops_in(heap, 1 - colour) >= drops_in(heap, colour))
    return _rank_among_many(rules, heap, drops_in(heap, colour))


@inline
def points_from(crop: Crop, heap: int, colour: int, rank: int, pollen: int, is_ripe: bool) -> int:
    """What a growing crop pays a colour of this rank."""
    drops = drops_in(heap, colour)
    points = ripe_points(crop, rank, drops, pollen, heap == heap_of(colour, drops))
    return (points if is_ripe else crop.sprouting_points) * (drops > 0)


@inline
def has_round_ended(state: PetrichorState) -> bool:
    """Whether the weather and any harvest are past."""
    return state.effect == HARVEST or state.phase in (SHORTAGE, FORECAST, CLEAN_UP)


@inline
def weathers_to_come(state: PetrichorState, rules: PetrichorRules) -> int:
    """Those that the game's last round has yet to finish."""
    if is_last_round(state, rules) and state.effect >= FREEZE:
        return ALL_WEATHERS & -bit(state.effect - FREEZE)
    return ALL_WEATHERS


@inline
def will_ripen(state: PetrichorState, rules: PetrichorRules, cell: int, weathers: int) -> bool:
    """Whether a crop that grows once its cloud has fallen is developed after these weathers."""
    weather = crop_at(state, rules, cell).weather
    if weather == NOTHING or has_bit(state.developed, cell):
        return True
    return has_bit(weathers, weather) and (weather == RAIN or is_growing(state, rules, cell))


@jit
def fill_margins(state: PetrichorState, rules: PetrichorRules, margins: Array) -> None:
    """By how many markers each weather is among those selected. At 0, the First Player would decide."""
    markers = scratch(WEATHERS)
    for weather in range(WEATHERS):
        markers[weather] = markers_on(state, rules, weather)
    second = max(
        min(max(markers[0], markers[1]), max(markers[2], markers[3])),
        max(min(markers[0], markers[1]), min(markers[2], markers[3])),
    )
    third = min(
        max(min(markers[0], markers[1]), min(markers[2], markers[3])),
        min(max(markers[0], markers[1]), max(markers[2], markers[3])),
    )
    for weather in range(WEATHERS):
        if has_bit(state.selected, weather):
            margins[weather] = rules.markers + 1
        elif count_bits(state.selected) == SELECTED_WEATHERS:
            margins[weather] = -rules.markers - 1
        else:
            margins[weather] = markers[weather] - (third if markers[weather] >= second else second)


@jit
def wins_after_vote(state: PetrichorState, rules: PetrichorRules, colour: int, margins: Array) -> int:
    """The colour's Voting Wins, with those from the weathers that would surely be selected now."""
    wins = int(state.colours[colour].voting_wins)
    if has_round_ended(state):
        return wins
    for weather in range(WEATHERS):
        votes, ahead, level = state.colours[colour].votes[weather], 0, 0
        for other in range(rules.colours):
            ahead += state.colours[other].votes[weather] > votes
            level += state.colours[other].votes[weather] == votes
        as_leader = (rules.leader_wins if level == 1 else 1) * (ahead == 0)
        wins += (as_leader + rules.runner_up_wins * (ahead == 1)) * (votes > 0) * (margins[weather] > 0)
    return wins


@inline
def honey_of(state: PetrichorState, rules: PetrichorRules, colour: int) -> int:
    return state.colours[colour].honey + rules.forecast_honey * (state.forecast_17 == colour)


@jit
def last_harvest(
    state: PetrichorState, rules: PetrichorRules, colour: int, wheat: Array, honey: Array
) -> int:
    """The colour's points from the last round's weather and harvest. Fills in everyone's tokens after it."""
    points, weathers = 0, weathers_to_come(state, rules)
    for other in range(rules.colours):
        wheat[other], honey[other] = state.colours[other].wheat, honey_of(state, rules, other)
    for cell in each_bit(crop_cells(state, rules)):
        tile, crop = state.tiles[cell], crop_at(state, rules, cell)
        if tile.landed + tile.cloud_size < crop.drops or tile.germinated < crop.pollen:
            continue
        heap, is_ripe = landed_heap(tile) + as_heap(tile.cloud), will_ripen(state, rules, cell, weathers)
        for other in range(rules.colours):
            if drops_in(heap, other):
                rank = rank_in(rules, heap, other)
                wheat[other] += crop.tokens[rank]
                honey[other] += crop.honey[rank]
                if other == colour:
                    points += points_from(crop, heap, colour, rank, tile.germinated, is_ripe)
    return points


@jit
def final_score(state: PetrichorState, rules: PetrichorRules, colour: int) -> float:
    """The colour's score if the last round's weather came now, and nobody doubled or shifted a drop."""
    if state.is_over:
        return standing_of(state, rules, colour)
    wheat, honey, ranks = scratch(MAX_SEATS), scratch(MAX_SEATS), scratch(MAX_SEATS)
    margins = scratch(WEATHERS)
    fill_margins(state, rules, margins)
    points = last_harvest(state, rules, colour, wheat, honey)
    points += track_points(rules, wins_after_vote(state, rules, colour, margins))
    most_wheat = 1
    for other in range(rules.colours):
        most_wheat = max(most_wheat, wheat[other])
    points += rules.wheat_bonus * (wheat[colour] == most_wheat)
    if rules.colours == 2:
        ranks[colour] = honey[1 - colour] >= honey[colour]
    else:
        rank_colours(honey, bit(rules.colours) - 1, ranks)
    return standing_of(state, rules, colour) + points + rules.honey_bonus[ranks[colour]]
