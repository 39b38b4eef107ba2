"""Points for dice and crops, Voting Wins, and the final scoring."""

from bee_envs.engine import (
    Array,
    award,
    bit,
    count_bits,
    each_bit,
    end_game,
    has_bit,
    inline,
    jit,
    leaders,
    scratch,
    standing,
)
from bee_envs.games.petrichor.actions import MAX_SEATS, WEATHERS
from bee_envs.games.petrichor.field import clear_tile, crop_at, is_growing, is_honey_crop
from bee_envs.games.petrichor.state import (
    FROM_CROPS,
    FROM_DICE,
    FROM_HONEY,
    FROM_HONEY_CROPS,
    FROM_WHEAT,
    FROM_WINS,
    HUMAN,
    LAST_ROUND,
    MAX_TRACK,
    NOTHING,
    OVER,
    Crop,
    PetrichorRules,
    PetrichorState,
)


@inline
def score(state: PetrichorState, rules: PetrichorRules, colour: int, source: int, points: int) -> None:
    if colour < rules.players:
        award(state, colour, source, points)
    else:
        state.neutral_points += points


@inline
def standing_of(state: PetrichorState, rules: PetrichorRules, colour: int) -> float:
    return standing(state, rules, colour) if colour < rules.players else float(state.neutral_points)


@jit
def lower_die(state: PetrichorState, rules: PetrichorRules, colour: int, steps: int) -> None:
    state.dice[steps] -= 1
    state.dice[steps - 1] += 1
    score(state, rules, colour, FROM_DICE, rules.harvest_points if steps == 1 else rules.step_points)


@inline
def place_marker(state: PetrichorState, colour: int, weather: int) -> None:
    own = state.colours[colour]
    if own.markers:
        own.markers -= 1
        own.votes[weather] += 1


@inline
def next_weather(weather: int) -> int:
    return (weather + 1) & (WEATHERS - 1)


@inline
def markers_on(state: PetrichorState, rules: PetrichorRules, weather: int) -> int:
    markers = 0
    for colour in range(rules.colours):
        markers += state.colours[colour].votes[weather]
    return markers


@jit
def highest(counts: Array, among: int) -> int:
    """The members of the set `among` whose count is highest."""
    most, found = -1, 0
    for member in each_bit(among):
        if counts[member] > most:
            most, found = counts[member], bit(member)
        elif counts[member] == most:
            found |= bit(member)
    return found


@jit
def rank_colours(counts: Array, among: int, ranks: Array) -> None:
    """Rank a set of colours, from 0 for first place. A tie slips itself, and all behind it, one rank."""
    rank = -1
    while among:
        group = highest(counts, among)
        among &= ~group
        rank += min(count_bits(group), 2)
        for colour in each_bit(group):
            ranks[colour] = rank


@inline
def award_voting_wins(state: PetrichorState, rules: PetrichorRules, weather: int) -> None:
    votes, voters = scratch(MAX_SEATS), 0
    for colour in range(rules.colours):
        own = state.colours[colour]
        votes[colour], own.votes[weather] = own.votes[weather], 0
        own.markers += votes[colour]
        voters |= (votes[colour] > 0) * bit(colour)
    ahead = highest(votes, voters)
    is_sole = count_bits(ahead) == 1
    for colour in each_bit(ahead):
        state.colours[colour].voting_wins += rules.leader_wins if is_sole else 1
    for colour in each_bit(highest(votes, voters & ~ahead)):
        state.colours[colour].voting_wins += rules.runner_up_wins * is_sole


@inline
def ripe_points(crop: Crop, rank: int, drops: int, pollen: int, is_alone: bool) -> int:
    if is_alone and crop.lone_points != NOTHING:
        return crop.lone_points
    return crop.points[rank] + crop.points_per_drop * drops + crop.points_per_pollen[rank] * pollen


@inline
def pay_crop(state: PetrichorState, rules: PetrichorRules, cell: int) -> None:
    tile, crop = state.tiles[cell], crop_at(state, rules, cell)
    drops, ranks, growers = scratch(MAX_SEATS), scratch(MAX_SEATS), 0
    for colour in range(rules.colours):
        drops[colour] = tile.drops[colour] + tile.carried[colour]
        growers |= (drops[colour] > 0) * bit(colour)
    rank_colours(drops, growers, ranks)
    source = FROM_HONEY_CROPS if is_honey_crop(tile.crop) else FROM_CROPS
    is_ripe = crop.weather == NOTHING or has_bit(state.developed, cell)
    for colour in each_bit(growers):
        points = ripe_points(crop, ranks[colour], drops[colour], tile.germinated, growers == bit(colour))
        score(state, rules, colour, source, points if is_ripe else crop.sprouting_points)
        state.colours[colour].wheat += crop.tokens[ranks[colour]]
        state.colours[colour].honey += crop.honey[ranks[colour]]


@jit
def harvest_crops(state: PetrichorState, rules: PetrichorRules) -> None:
    for cell in each_bit(rules.cells):
        if is_growing(state, rules, cell):
            pay_crop(state, rules, cell)
            clear_tile(state, rules, cell)


@inline
def track_points(rules: PetrichorRules, wins: int) -> int:
    return rules.track[min(wins, MAX_TRACK - 1)]


@jit
def score_the_end(state: PetrichorState, rules: PetrichorRules) -> None:
    wins, wheat, honey, ranks = scratch(MAX_SEATS), scratch(MAX_SEATS), scratch(MAX_SEATS), scratch(MAX_SEATS)
    for colour in range(rules.colours):
        own = state.colours[colour]
        wins[colour], wheat[colour], honey[colour] = own.voting_wins, own.wheat, own.honey
    everyone = bit(rules.colours) - 1
    rank_colours(honey, everyone, ranks)
    for colour in range(rules.colours):
        score(state, rules, colour, FROM_WINS, track_points(rules, wins[colour]))
        score(state, rules, colour, FROM_HONEY, rules.honey_bonus[ranks[colour]])
    for colour in each_bit(highest(wheat, everyone)):
        score(state, rules, colour, FROM_WHEAT, rules.wheat_bonus if wheat[colour] else 0)
    if rules.players == 1:
        winners = bit(HUMAN) if standing(state, rules, HUMAN) > state.neutral_points else 0
    else:
        winners = leaders(state, rules, wins)
    state.phase, state.actor = OVER, 0
    end_game(state, LAST_ROUND, winners)
