"""The keys of a Petrichor position. `invariants` has what must hold between them."""

from typing import Annotated

from pydantic import Field

from bee_envs.engine import Position, Schema
from bee_envs.games.petrichor.actions import CELLS, MAX_FACE, MAX_SEATS, WEATHERS
from bee_envs.games.petrichor.components import MAX_AMOUNT, MAX_DICE, MAX_DROPS, MAX_POLLEN, Weather
from bee_envs.games.petrichor.state import MAX_CARDS, MAX_ROUNDS

Tally = Annotated[int, Field(ge=0, le=10_000_000)]
Tallies = Annotated[list[Tally], Field(max_length=MAX_SEATS)]
Pieces = Annotated[list[Annotated[int, Field(ge=0, le=MAX_DROPS)]], Field(max_length=MAX_SEATS)]
Pile = Annotated[list[Weather], Field(max_length=MAX_CARDS)]
Piles = Annotated[list[Pile], Field(max_length=MAX_SEATS)]


class TilePosition(Schema):
    cell: str
    crop: str
    drops: Pieces
    carried: Pieces
    cloud: Pieces
    thunder: bool
    developed: bool
    dormant: int = Field(ge=0, le=MAX_POLLEN)
    germinated: int = Field(ge=0, le=MAX_POLLEN)


class NeutralPosition(Schema):
    points: Tally
    deck: list[str] | None = None
    discards: list[str]


class PastRound(Schema):
    kept: Piles
    spent: Piles
    discards: Pile


class Memory(Schema):
    spent: Piles
    rounds: list[PastRound] = Field(max_length=MAX_ROUNDS - 1)


class PetrichorPosition(Position):
    round: int = Field(ge=1, le=MAX_ROUNDS)
    first_player: int
    tiles: list[TilePosition] = Field(max_length=CELLS)
    bee: str
    dice: list[Annotated[int, Field(ge=0, le=MAX_FACE)]] = Field(max_length=MAX_DICE)
    votes: dict[Weather, Pieces] = Field(min_length=WEATHERS)
    voting_wins: Tallies
    wheat: Tallies
    honey: Tallies
    pollen: Pieces
    hands: Piles
    discards: Pile
    deck: Pile | None = None
    forecast_17: int | None = None
    forecast_18: int | None = None
    neutral: NeutralPosition | None = None
    phase: str
    actor: int
    part: str | None = None
    action: str | None = None
    source: str | None = None
    target: str | None = None
    colour: int | None = None
    count: int = Field(0, ge=0, le=MAX_AMOUNT)
    ant_moved: bool = False
    passer: int | None = None
    selected: list[Weather] = Field(default_factory=list, max_length=WEATHERS)
    waiting: list[str] = Field(default_factory=list, max_length=CELLS)
    memory: Memory | None = None
