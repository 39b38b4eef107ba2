"""Self-play: each seat tries every move, and plays the one that the network values most, after some noise."""

from typing import Any, NamedTuple

import numpy as np

from bee_agents.networks.sparse import EVALUATOR, expected_lead
from bee_agents.search.beam import line_has_ended
from bee_agents.search.moves import MAX_JOINED, Walk, begin_walk, next_move
from bee_envs.engine import (
    Array,
    Float64s,
    Game,
    GameRules,
    GameState,
    Int64s,
    below,
    bind,
    bit,
    copy_record,
    has_bit,
    inline,
    jit,
    kernel,
    lead_of,
    new_records,
    next_word,
)
from bee_envs.engine.stepping import banked_lead, deal, settle
from bee_training.zero.samples import (
    History,
    Samples,
    begin_history,
    draft,
    final_lead,
    has_room,
    is_half_full,
    keep,
    write_targets,
)

#: Quantiles of the Gumbel distribution. The best of values with such noise is a draw from their softmax.
_GUMBEL = -np.log(-np.log((np.arange(2048) + 0.5) / 2048)).astype(np.float32)
#: A temperature at which values no longer matter.
AT_RANDOM = 1000.0

_next_move = bind(next_move, "next_move", EVALUATOR)


class Style(NamedTuple):
    """How the seats choose, and how far a target looks ahead."""

    temperature: float  # as a share of the network's scale
    td_lambda: float
    opening_moves: int = 0  # a game of self-play begins with up to this many random moves
    hot_temperature: float = 0.0  # in a game of self-play, a seat has this one instead half of the time


class Player(NamedTuple):
    """The network that plays, and its working space."""

    networks: Array
    walks: Array
    trail: Array
    states: Array  # the move being tried, the one that is chosen, and the game that is being played
    move: Int64s  # the chosen move's actions
    rng: Int64s


TRIED, CHOSEN, WORLD = range(3)


def new_player(game: Game, networks: Array) -> Player:
    move, rng = np.zeros(MAX_JOINED, np.int64), np.zeros(1, np.int64)
    return Player(networks, new_records(Walk), game.new_records(MAX_JOINED), game.new_records(3), move, rng)


@inline
def keep_chosen(
    world: GameState,
    rules: GameRules,
    player: Player,
    samples: Samples,
    history: History,
    best: float,
    played: float,
) -> None:
    """Keep the drafted sample, which is of the end of the move that was chosen in `world`."""
    chosen, sample = player.states[CHOSEN], keep(samples, history, world.player)
    sample.best, sample.played = best, played
    sample.banked = banked_lead(chosen, rules, world.player)
    sample.meets_luck = line_has_ended(chosen, world)


@jit
def choose_move(
    world: GameState, rules: GameRules, player: Player, temperature: float, samples: Samples, history: History
) -> int:
    """Choose the mover's move, keep its end as a sample, and return how many actions it has.

    A move stops before anything hidden is shown, so it can be tried on the real deal.
    """
    network, walk, seat = player.networks[0], player.walks[0], world.player
    tried, chosen = player.states[TRIED], player.states[CHOSEN]
    is_kept = has_room(samples, network.features)
    best = played = highest = -np.inf
    length = 0
    begin_walk(walk, world, MAX_JOINED)
    while _next_move(tried, world, rules, walk, player.trail):
        if tried.is_over:
            value = final_lead(tried, rules, seat, network.scale)
        else:
            value = expected_lead(tried, rules, seat, player.networks)
        best = max(best, value)
        noisy = value + temperature * network.scale * _GUMBEL[below(player.rng, 0, len(_GUMBEL))]
        if noisy > highest or length == 0:  # a network that has diverged must still finish its games
            highest, played, length = noisy, value, walk.depth + 1
            copy_record(chosen, tried)
            for depth in range(length):
                player.move[depth] = walk.forks[depth].action
            if is_kept:
                draft(samples, network.features)

    samples.totals[0].moves += 1
    for depth in range(length):
        samples.chosen[player.move[depth]] += 1
    if is_kept and not chosen.is_over:
        keep_chosen(world, rules, player, samples, history, best, played)
    return length


@inline
def play_move(
    world: GameState, rules: GameRules, player: Player, temperature: float, samples: Samples, history: History
) -> None:
    choose_move(world, rules, player, temperature, samples, history)
    copy_record(world, player.states[CHOSEN])
    settle(world, rules)


@inline
def play_next(
    world: GameState,
    rules: GameRules,
    player: Player,
    temperature: float,
    samples: Samples,
    history: History,
    searcher: Any,
) -> None:
    """Play one move. `searched_play` replaces this by a whole line, and `searcher` is its working space."""
    play_move(world, rules, player, temperature, samples, history)


@kernel
def play_games(
    rules: Array,
    player: Player,
    style: Style,
    samples: Samples,
    histories: Array,
    moves: int,
    leads: Float64s,
    searcher: Any,
) -> int:
    """Play whole games until they have that many moves. Returns their number, with seat 0's lead in each."""
    world, rule_set, history, totals = player.states[WORLD], rules[0], histories[0], samples.totals[0]
    games, last_move = 0, totals.moves + moves
    while games == 0 or (totals.moves < last_move and games < len(leads) and not is_half_full(samples)):
        deal(world, rule_set, next_word(player.rng, 0))
        begin_history(history)
        opening = below(player.rng, 0, style.opening_moves + 1) if style.opening_moves else 0
        hot_seats = 0
        if style.hot_temperature and rule_set.players > 1:
            hot_seats = below(player.rng, 0, bit(rule_set.players))
        while not world.is_over:
            temperature = style.temperature
            if opening > 0:
                temperature = AT_RANDOM
            elif has_bit(hot_seats, world.player):
                temperature = max(temperature, style.hot_temperature)
            play_next(world, rule_set, player, temperature, samples, history, searcher)
            opening -= 1
        write_targets(world, rule_set, samples, history, player.networks[0].scale, style.td_lambda)
        leads[games] = lead_of(world, rule_set, 0)
        games += 1
    return games
