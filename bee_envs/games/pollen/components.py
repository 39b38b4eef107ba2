"""The options and components of Pollen, their limits, and how they become its rules record."""

from typing import Annotated

from pydantic import Field

from bee_envs.engine import Config, Name, Points, Schema, as_bits
from bee_envs.games.pollen.actions import COLUMNS, MAX_DEPTH, STEPS, VALUES
from bee_envs.games.pollen.state import MAX_HAND, MAX_OBJECTIVES, MAX_SET, SEATS, PollenRules

Copies = Annotated[int, Field(ge=0, le=MAX_SET)]
Column = Annotated[int, Field(ge=0, lt=COLUMNS)]


class PollenOptions(Schema):
    rounds: int = Field(2, ge=1, le=2, description="Play one round, or the two-round match.")
    young_osmia: bool = Field(False, description="Play Young Osmia: no objectives.")
    old_sneaky_bee: bool = Field(False, description="Play Old Sneaky Bee: each round opens with gifts.")


class PollenComponents(Schema):
    insect_cards: list[Copies] = Field(min_length=VALUES, max_length=VALUES)
    move_cards: Copies
    hand_size: int = Field(ge=1, le=MAX_HAND)
    side_depth: int = Field(ge=1, le=MAX_DEPTH)
    flowers: list[Name] = Field(min_length=COLUMNS, max_length=COLUMNS)
    objectives: list[list[Column]] = Field(min_length=SEATS, max_length=MAX_OBJECTIVES)
    flower_points: Points
    objective_points: Points
    gift_count: int = Field(ge=1, le=MAX_SET)
    vertical_moves: bool


PollenConfig = Config[PollenOptions, PollenComponents]


def card_set(config: PollenConfig) -> list[int]:
    """How many cards of each face a player's set holds."""
    return [*config.components.insect_cards, config.components.move_cards]


def gifts_each(config: PollenConfig) -> int:
    return config.components.gift_count * config.options.old_sneaky_bee


def longest_game(config: PollenConfig) -> int:
    """A card costs two steps (placed, then revealed), or three with gifts (a move, a spend and a pass)."""
    steps = sum(card_set(config)) * (2 + config.options.old_sneaky_bee) + gifts_each(config) + 1
    return config.options.rounds * SEATS * steps


def fill_rules(config: PollenConfig, rules: PollenRules) -> None:
    box = config.components
    for origin, target in STEPS:
        is_vertical = origin // MAX_DEPTH == target // MAX_DEPTH
        if target % MAX_DEPTH < box.side_depth and (box.vertical_moves or not is_vertical):
            rules.steps[origin] |= 1 << target
    for columns in [] if config.options.young_osmia else box.objectives:
        rules.objectives[rules.objective_count] = as_bits(columns)
        rules.objectives_naming[columns] += 1
        rules.objective_count += 1
    rules.card_set[:] = card_set(config)
    rules.flower_points = box.flower_points
    rules.objective_points = box.objective_points
    rules.gift_count = gifts_each(config)
    rules.hand_size = box.hand_size
    rules.side_depth = box.side_depth
    rules.rounds = config.options.rounds
