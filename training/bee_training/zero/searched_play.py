"""Self-play in which a seat searches its whole turn, as `champion` does, instead of choosing move by move.

Where a turn has many steps the search finds better ones, so the network learns the values of better play.
A half-made turn on the searched line learns the value of the line's next move.
"""

from typing import NamedTuple

from bee_agents.networks.sparse import EVALUATOR, expected_lead
from bee_agents.search.beam import Line, Scope, TurnSpace, find_turns, new_turn_space
from bee_agents.search.moves import take_joined_step
from bee_envs.engine import Game, GameRules, GameState, bind, copy_record, jit, next_word, uniform
from bee_envs.engine.stepping import settle
from bee_training.zero.samples import History, Samples, draft, has_room
from bee_training.zero.self_play import (
    AT_RANDOM,
    CHOSEN,
    Player,
    keep_chosen,
    play_games,
    play_move,
    play_next,
)

#: The share of the moves that leave the searched line for the move with the highest value, after noise.
#: The search never plays an overrated half-made turn, so only these moves can correct its value.
STRAYING = 0.05

_find_turns = bind(find_turns, "find_turns", EVALUATOR)


class Searcher(NamedTuple):
    turns: TurnSpace
    scope: Scope


def new_searcher(game: Game, beam: int) -> Searcher:
    return Searcher(new_turn_space(game, beam), Scope(beam, 1, False, is_best_first=True))


@jit
def _follow(
    world: GameState,
    rules: GameRules,
    player: Player,
    samples: Samples,
    history: History,
    line: Line,
    taken: int,
) -> int:
    """Play the line's next move and keep its end as a sample. Returns how many of its steps are now taken."""
    network, chosen = player.networks[0], player.states[CHOSEN]
    copy_record(chosen, world)
    goes_on = True
    while goes_on and taken < line.length:
        samples.chosen[line.actions[taken]] += 1
        goes_on = take_joined_step(chosen, rules, line.actions[taken])
        taken += 1
    samples.totals[0].moves += 1
    if has_room(samples, network.features) and not chosen.is_over:
        value = expected_lead(chosen, rules, world.player, player.networks)
        draft(samples, network.features)
        keep_chosen(world, rules, player, samples, history, value, value)
    copy_record(world, chosen)
    settle(world, rules)
    return taken


@jit
def _play_searched_line(
    world: GameState,
    rules: GameRules,
    player: Player,
    temperature: float,
    samples: Samples,
    history: History,
    searcher: Searcher,
) -> None:
    """Play the best line to its end, or up to a move that strays from it."""
    if temperature < AT_RANDOM:
        beam = searcher.turns.beams[0]
        beam.rng[0] = next_word(player.rng, 0)
        _find_turns(world, rules, searcher.turns, searcher.scope, player.networks)
        line, taken = beam.best[0], 0
        while uniform(player.rng, 0) >= STRAYING:
            taken = _follow(world, rules, player, samples, history, line, taken)
            if taken == line.length:
                return
    play_move(world, rules, player, temperature, samples, history)


play_searched_games = bind(play_games, "play_searched_games", {play_next: _play_searched_line})
