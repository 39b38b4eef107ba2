"""The kinds of value that agents' settings take. Each agent declares its own as a pydantic model."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ValidationInfo

from bee_agents.search.barring import split_kinds
from bee_agents.search.beam import MAX_BEAM, MAX_CANDIDATES
from bee_agents.search.budget import MAX_SIMULATIONS
from bee_envs.engine import Schema, require
from bee_envs.support.checks import check_integer, validate
from bee_envs.support.errors import brief

_DAY_MS = 86_400_000


class AgentSettings(Schema):
    """Base of an agent's settings. None leaves a setting to the game, or to the weights."""

    @classmethod
    def checked(cls, agent: str, /, **given: Any) -> Self:
        """These settings, or an error that names the agent and the setting."""
        return validate(cls, given, agent)


def _integer(low: int, high: int) -> BeforeValidator:
    def check(value: Any, info: ValidationInfo) -> int | None:
        return None if value is None else check_integer(str(info.field_name), value, low, high)

    return BeforeValidator(check)


def _number(most: float, may_be_zero: bool = False) -> BeforeValidator:
    least = "from 0" if may_be_zero else "above 0"

    def check(value: Any, info: ValidationInfo) -> float | None:
        if value is None:
            return None
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        is_valid = is_number and 0 <= value <= most and (value > 0 or may_be_zero)
        require(is_valid, f"{info.field_name} must be a number {least}, up to {most:,}, not {brief(value)}")
        return float(value)

    return BeforeValidator(check)


def _flag(value: Any, info: ValidationInfo) -> bool:
    require(isinstance(value, bool), f"{info.field_name} must be true or false, not {brief(value)}")
    return value


Count = Annotated[int, _integer(0, 1_000_000)]
Width = Annotated[int | None, _integer(1, MAX_BEAM)]
Lines = Annotated[int | None, _integer(1, MAX_CANDIDATES)]
Simulations = Annotated[int | None, _integer(1, MAX_SIMULATIONS)]
SimulationsOrZero = Annotated[int | None, _integer(0, MAX_SIMULATIONS)]
Milliseconds = Annotated[float | None, _number(_DAY_MS)]
Positive = Annotated[float | None, _number(10_000)]
PositiveOrZero = Annotated[float | None, _number(10_000, may_be_zero=True)]
Share = Annotated[float | None, _number(1)]
Flag = Annotated[bool, BeforeValidator(_flag)]
Kinds = Annotated[list[str], BeforeValidator(split_kinds)]
