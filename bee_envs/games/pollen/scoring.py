"""Majorities on the flowers."""

from bee_envs.engine import Array, award, each_bit, has_bit, jit, scratch
from bee_envs.games.pollen.actions import COLUMNS, MAX_DEPTH
from bee_envs.games.pollen.board import occupied, turn_up
from bee_envs.games.pollen.cards import face_of, species_of
from bee_envs.games.pollen.state import FLOWERS, OBJECTIVES, SEATS, PollenRules, PollenState


@jit
def count_leads(state: PollenState, player: int, insects: Array, cards: Array) -> None:
    """Add up by how many insects and cards `player`'s species leads in each column, as far as it can see."""
    for owner in range(SEATS):
        side = state.seats[owner].side
        for slot in each_bit(occupied(side) & ~((owner != player) * side.face_down)):
            sign = 1 - 2 * (species_of(side.cards[slot]) != player)
            insects[slot // MAX_DEPTH] += sign * face_of(side.cards[slot])
            cards[slot // MAX_DEPTH] += sign


@jit
def score_round(state: PollenState, rules: PollenRules) -> None:
    for owner in range(SEATS):
        turn_up(state, owner, state.seats[owner].side.face_down)
    insects, cards = scratch(COLUMNS), scratch(COLUMNS)
    count_leads(state, 0, insects, cards)
    for column in range(COLUMNS):
        lead = insects[column] or cards[column]
        if lead:
            winner = int(lead < 0)
            award(state, winner, FLOWERS, rules.flower_points)
            if has_bit(state.seats[winner].objective, column):
                award(state, winner, OBJECTIVES, rules.objective_points)
