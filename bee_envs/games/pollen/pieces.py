"""Pollen's objective cards, as the balance lab counts and forces them."""

from collections.abc import Iterator

from bee_envs.engine import PieceSet, Step, Use, listed
from bee_envs.games.pollen.components import PollenConfig
from bee_envs.games.pollen.state import OBJECTIVES, SEATS, PollenRules, PollenState


def _count_objectives(step: Step, rules: PollenRules) -> Iterator[Use]:
    before, after = step.before, step.after
    if after.is_over or after.first_player != before.first_player:
        for seat in range(SEATS):
            card = rules.objectives.tolist().index(before.seats[seat].objective)
            points = int(after.points[seat, OBJECTIVES]) - int(before.points[seat, OBJECTIVES])
            yield Use(card, offered=1, taken=points > 0, points=points)


def _force_objective(state: PollenState, rules: PollenRules, card: int, seat: int) -> bool:
    """The cards are dealt again for each round, so this is never finished."""
    own, rival = state.seats[seat], state.seats[1 - seat]
    if rival.objective == rules.objectives[card]:
        rival.objective = own.objective
    own.objective = rules.objectives[card]
    return False


def piece_sets(config: PollenConfig) -> Iterator[PieceSet]:
    box = config.components
    if config.options.young_osmia:
        return
    yield PieceSet(
        name="objective cards",
        pieces=[listed(box.flowers[column] for column in columns) for columns in box.objectives],
        note="A card is offered in each round that a player holds it, and taken if it pays. Its yield is its "
        "points in such a round. It is forced by giving it to one player in every round.",
        count=_count_objectives,
        is_dealt=True,
        force=_force_objective,
        is_held=True,
    )


def name_drawn(config: PollenConfig, draw: str, item: str) -> str:
    return listed(config.components.flowers[int(column)] for column in item.split("+"))
