"""The options and components of Queenz, their limits, and how they become its rules record."""

from typing import Annotated

from pydantic import Field, field_validator

from bee_envs.engine import Config, Name, Points, Schema, require, spell_out
from bee_envs.games.queenz.actions import (
    BEE_COUNTS,
    COLOURS,
    FIELD_SQUARES,
    MAX_FIELDS,
    MAX_GARDEN,
    MAX_REVEALS,
    SHAPES,
    token_names,
)
from bee_envs.games.queenz.state import (
    BLACK,
    MAX_BLACK,
    MAX_COPIES,
    MAX_DISPLAY,
    MAX_HIVES,
    MAX_ORCHIDS,
    MAX_SEATS,
    MAX_SUPPLY,
    QueenzRules,
)

OrchidCount = Annotated[int, Field(ge=0, le=MAX_ORCHIDS // COLOURS)]
Copies = Annotated[int, Field(ge=0, le=MAX_COPIES)]


class QueenzOptions(Schema):
    black_orchids: bool = Field(False, description="Play the Black Orchids variant.")


class QueenzComponents(Schema):
    colours: list[Name] = Field(min_length=COLOURS, max_length=COLOURS)
    orchids_per_colour: list[OrchidCount] = Field(min_length=BEE_COUNTS, max_length=BEE_COUNTS)
    black_orchid_tokens: int = Field(ge=0, le=MAX_BLACK)
    black_orchid_reveals: int = Field(ge=1, le=MAX_REVEALS)
    garden_size: int = Field(ge=3, le=MAX_GARDEN)
    supply_size: int = Field(ge=FIELD_SQUARES, le=MAX_SUPPLY)
    hives: int = Field(ge=0, le=MAX_HIVES)
    field_copies: list[Copies] = Field(min_length=SHAPES, max_length=SHAPES)
    flip_fields: bool
    display_size: int = Field(ge=1, le=MAX_DISPLAY)
    fields_to_end: int = Field(ge=1, le=MAX_FIELDS)
    refresh_points: Points
    diversity_points: list[Points] = Field(min_length=MAX_SEATS, max_length=MAX_SEATS)

    @field_validator("colours")
    @classmethod
    def _name_different_tokens(cls, colours: list[str]) -> list[str]:
        names = token_names(colours)
        require(len(set(names)) == len(names), "the names must differ, and none may be hive, blank or black")
        return colours


QueenzConfig = Config[QueenzOptions, QueenzComponents]


def box_of_tokens(config: QueenzConfig) -> list[int]:
    """Every token in play, sorted."""
    counts = config.components.orchids_per_colour * COLOURS
    orchids = spell_out(range(len(counts)), counts)
    return orchids + [BLACK] * config.components.black_orchid_tokens * config.options.black_orchids


def line_spaces(position: int, size: int) -> list[int]:
    """The garden spaces that a track position faces, from the top or the left."""
    side, along = divmod(position, size)
    line = along if side < 2 else size - 1 - along
    return [line * MAX_GARDEN + place if side % 2 else place * MAX_GARDEN + line for place in range(size)]


def most_orchids_held(config: QueenzConfig) -> int:
    """By one player who has yet to bloom the last field."""
    return (config.components.fields_to_end - 1) * FIELD_SQUARES + config.components.supply_size


def longest_game(config: QueenzConfig) -> int:
    """A take has at most four steps (with a black orchid and two queens), and a bloom eight."""
    takes = config.players * (most_orchids_held(config) + 1) + config.components.black_orchid_tokens
    return 1 + 4 * takes + 8 * config.players * config.components.fields_to_end


def fill_rules(config: QueenzConfig, rules: QueenzRules) -> None:
    box = config.components
    tokens = box_of_tokens(config)
    rules.tokens[: len(tokens)] = tokens
    rules.token_count = len(tokens)
    for position in range(4 * box.garden_size):
        rules.lines[position, : box.garden_size] = line_spaces(position, box.garden_size)
    rules.field_copies[:] = box.field_copies
    rules.diversity_points[:] = box.diversity_points
    rules.refresh_points = box.refresh_points
    rules.garden_size = box.garden_size
    rules.supply_size = box.supply_size
    rules.hives = box.hives
    rules.display_size = box.display_size
    rules.fields_to_end = box.fields_to_end
    rules.reveals = box.black_orchid_reveals
    rules.flip_fields = box.flip_fields
    rules.black_orchids = config.options.black_orchids
