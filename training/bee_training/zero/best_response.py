"""Games against a frozen opponent, which any agent can be. The network has one seat, and learns from that."""

from typing import Annotated

import numpy as np

from bee_agents.search.moves import MAX_JOINED
from bee_envs.adapters.opponents import Opponents
from bee_envs.engine import (
    Agent,
    Array,
    Float64,
    Float64s,
    Game,
    Int8,
    Int64s,
    Purpose,
    Record,
    kernel,
    lead_of,
    new_records,
)
from bee_training.zero.samples import NONE, History, Samples, write_targets
from bee_training.zero.self_play import Player, Style, choose_move

#: Games played side by side, which spreads Python's cost for each of the opponent's steps.
SLOTS = 32


class Table(Record):
    """The network's side of one game."""

    history: History
    move: Annotated[Int64s, MAX_JOINED]
    lead: Float64  # its final lead
    length: Int8  # of `move`
    taken: Int8
    seat: Int8


@kernel
def _act(
    states: Array,
    rules: Array,
    player: Player,
    style: Style,
    samples: Samples,
    tables: Array,
    actions: Int64s,
) -> None:
    """Write the network's action wherever it is to move. Once all games are over, write their targets."""
    playing = 0
    for i in range(len(states)):
        state, table = states[i], tables[i]
        playing += not state.is_over
        if state.is_over or state.player != table.seat:
            continue
        if table.taken == table.length:
            table.length = choose_move(state, rules[0], player, style.temperature, samples, table.history)
            table.taken = 0
            for index in range(table.length):
                table.move[index] = player.move[index]
        actions[i] = table.move[table.taken]
        table.taken += 1
    if playing == 0:
        for i in range(len(states)):
            scale = player.networks[0].scale
            write_targets(states[i], rules[0], samples, tables[i].history, scale, style.td_lambda)
            tables[i].lead = lead_of(states[i], rules[0], tables[i].seat)


def play_against(
    game: Game, opponent: Agent, player: Player, style: Style, samples: Samples, moves: int, seed: int
) -> Float64s:
    """Add games with about that many of the network's moves to the samples, and return its final leads."""
    act, leads = game.compile(_act), []
    slots = min(SLOTS, moves)
    batch = game.batch(slots, seed, autoreset=False, purpose=Purpose.TRAINING, observe=False)
    opponents, seats = Opponents(opponent, batch), np.arange(slots) % game.num_players
    last_move = samples.totals["moves"][0] + moves
    while True:
        tables = new_records(Table, slots)
        tables["history"]["last"] = NONE
        tables["seat"] = seats
        opponents.start(batch.select(None), seats)
        while not batch.done.all():
            is_waiting = ~batch.done & (batch.players != tables["seat"])
            actions = opponents.act(is_waiting, seats).astype(np.int64)
            act(batch.records, game.rules, player, style, samples, tables, actions)
            opponents.step(actions, ~batch.done, seats)
        act(batch.records, game.rules, player, style, samples, tables, np.zeros(slots, np.int64))
        leads.append(tables["lead"])
        if samples.totals["moves"][0] >= last_move or len(leads) * slots >= moves:
            return np.concatenate(leads)
        batch.reset()
