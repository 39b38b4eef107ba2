"""A Queenz position as a dict, and the invariants that every position keeps."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, Strict

from bee_envs.engine import (
    Position,
    Schema,
    as_bits,
    each_bit,
    require,
    rest_of_box,
    shown_if,
    spell_out,
    tally,
    unknown,
)
from bee_envs.games.queenz.actions import (
    COLOURS,
    FIELD_SQUARES,
    LETTERS,
    MAX_GARDEN,
    MAX_SQUARES,
    ORIENTATIONS,
    OUTLINES,
    token_names,
)
from bee_envs.games.queenz.components import QueenzConfig, box_of_tokens, line_spaces
from bee_envs.games.queenz.state import (
    BLACK,
    EMPTY,
    LAY,
    MAX_BLACK,
    MAX_HIVES,
    NOBODY,
    ORIENT,
    PHASES,
    QUEEN_BEES,
    QueenzRules,
    QueenzState,
    Seat,
)
from bee_envs.games.queenz.tableau import add_square, add_to_supply, bees_on, put_token
from bee_envs.placement import SQUARE, to_corner

Coordinate = Annotated[int, Strict(), Field(ge=0, lt=MAX_SQUARES)]
Square = Annotated[tuple[Coordinate, Coordinate, str | None], Strict(False)]

LETTER_OF_OUTLINE = {
    tuple(map(tuple, outline)): letter
    for letter, outlines in zip(LETTERS, OUTLINES.tolist(), strict=True)
    for outline in outlines
}


class SeatPosition(Schema):
    supply: list[str]
    hives: int = Field(ge=0, le=MAX_HIVES)
    squares: list[Square] = Field(max_length=MAX_SQUARES)
    pots: list[str]
    diversity: int | None


class QueenzPosition(Position):
    phase: Literal["gardener", "turn", "orient", "lay", "fill", "keep", "queen", "over"]
    garden: list[list[str | None]]
    gardener: int | None
    bag: list[str] | None = None
    field_pile: list[str] | None = None
    display: list[str]
    seats: list[SeatPosition]
    field: str | None = None
    orientation: int | None = Field(None, ge=0, lt=ORIENTATIONS)
    revealed: list[str] = Field(default_factory=list)
    queens: list[str] = Field(default_factory=list, max_length=2)
    steps: int = Field(0, ge=0, le=1)
    black_discarded: int = Field(0, ge=0, le=MAX_BLACK)
    ender: int | None = None


def _names(config: QueenzConfig) -> list[str | None]:
    return [*token_names(config.components.colours), None]


def _or_none(value: int) -> int | None:
    return None if value == NOBODY else value


def _or_nobody(value: int | None) -> int:
    return NOBODY if value is None else value


def _seat_to_dict(seat: Seat, config: QueenzConfig) -> dict[str, Any]:
    names = _names(config)
    squares = zip(seat.x.tolist(), seat.y.tolist(), seat.token[: seat.squares].tolist(), strict=False)
    return {
        "supply": spell_out(names[: len(seat.supply)], seat.supply),
        "hives": seat.hives,
        "squares": [[x, y, names[token]] for x, y, token in squares],
        "pots": [config.components.colours[colour] for colour in each_bit(seat.pots)],
        "diversity": _or_none(seat.diversity),
    }


def to_dict(
    state: QueenzState, rules: QueenzRules, config: QueenzConfig, viewer: int | None
) -> dict[str, Any]:
    names, size = _names(config), config.components.garden_size
    bag = [names[token] for token in state.bag[: state.bag_count][::-1].tolist()]
    pile = [LETTERS[shape] for shape in state.field_pile[: state.field_pile_count][::-1].tolist()]
    rows = state.garden.reshape(MAX_GARDEN, MAX_GARDEN)[:size, :size].tolist()
    return {
        "phase": PHASES[state.phase],
        "garden": [[names[token] for token in row] for row in rows],
        "gardener": _or_none(state.gardener),
        "bag": shown_if(viewer is None, bag),
        "field_pile": shown_if(viewer is None, pile),
        "display": spell_out(LETTERS, state.display),
        "seats": [_seat_to_dict(seat, config) for seat in state.seats[: config.players]],
        "field": LETTERS[state.field] if state.phase in (ORIENT, LAY) else None,
        "orientation": state.orientation if state.phase == LAY else None,
        "revealed": [names[token] for token in state.revealed[: state.revealed_count]],
        "queens": [names[token] for token in state.queens[: state.queen_count]],
        "steps": state.steps,
        "black_discarded": state.black_discarded,
        "ender": _or_none(state.ender),
    }


def setup_draws(position: Mapping[str, Any]) -> dict[str, list[str]]:
    return {"first_display": position["display"]}


def _fields_of(seat: SeatPosition) -> list[str]:
    """The letter of each field in a tableau, which must be one that play could lay."""
    cells = [(x, y) for x, y, _ in seat.squares]
    require(len(cells) % FIELD_SQUARES == 0, "squares must come five to a field")
    require(len(set(cells)) == len(cells), "two squares lie in one place")
    require(not cells or to_corner(cells) == cells, "a tableau's least x and least y must be 0")
    letters = []
    for end in range(FIELD_SQUARES, len(cells) + 1, FIELD_SQUARES):
        outline = tuple(to_corner(cells[end - FIELD_SQUARES : end]))
        require(outline in LETTER_OF_OUTLINE, "each five squares must be a pentomino, in reading order")
        require(SQUARE.is_connected(cells[:end]), "each field must share an edge with an earlier one")
        letters.append(LETTER_OF_OUTLINE[outline])
    return letters


def _bag(position: QueenzPosition, config: QueenzConfig) -> list[str | None]:
    names = _names(config)
    seen = [token for row in position.garden for token in row if token is not None]
    seen += position.revealed + ["black"] * position.black_discarded
    for seat in position.seats:
        seen += seat.supply + [
            token for *_, token in seat.squares if token and token not in ("hive", "blank")
        ]
    return rest_of_box("orchids", [names[token] for token in box_of_tokens(config)], seen, position.bag)


def _field_pile(position: QueenzPosition, config: QueenzConfig) -> list[str]:
    box = spell_out(LETTERS, config.components.field_copies)
    seen = position.display + [letter for seat in position.seats for letter in _fields_of(seat)]
    return rest_of_box(
        "fields", box, seen + ([position.field] if position.field else []), position.field_pile
    )


def _check_seat(position: QueenzPosition, config: QueenzConfig, player: int) -> None:
    seat, box, names = position.seats[player], config.components, _names(config)
    tokens = [token for *_, token in seat.squares]
    for token in tokens:
        if token not in names or token == "black":
            raise unknown("token on a square", token, map(str, names[:BLACK]))
    require(len(seat.supply) <= box.supply_size, f"a supply holds at most {box.supply_size} orchids")
    require("black" not in seat.supply, "a black orchid cannot be in a supply")
    require(seat.hives + tokens.count("hive") == box.hives, f"each seat has {box.hives} hives, placed or not")
    require(len(set(seat.pots) & set(box.colours)) == len(seat.pots), "pots must be different colours")
    require((seat.diversity is not None) == (len(seat.pots) == COLOURS), "diversity goes with all five pots")

    is_mover = player == position.player and position.phase != "over"
    unfilled = tokens.count(None)
    require(
        (unfilled > 0) == (is_mover and position.phase == "fill"),
        "only the mover, in fill, has unfilled squares",
    )
    require(
        unfilled <= FIELD_SQUARES and None not in tokens[: len(tokens) - unfilled], "squares fill in order"
    )
    if is_mover and position.phase in ("orient", "lay", "fill") and position.ender is None:
        enough = len(seat.supply) + seat.hives >= (unfilled or FIELD_SQUARES)
        require(enough, "the mover has too few pieces for the field")

    has_played_last = position.ender is not None and (
        position.phase == "over"
        or (player - position.ender) % config.players < (position.player - position.ender) % config.players
    )
    bloomed = (len(tokens) - unfilled) // FIELD_SQUARES
    require(bloomed <= box.fields_to_end - (not has_played_last), f"seat {player} has too many fields")
    require(
        player != position.ender or bloomed == box.fields_to_end, "the ender must have bloomed every field"
    )


def _check_turn(position: QueenzPosition, config: QueenzConfig) -> None:
    phase, names, mover = position.phase, _names(config), position.seats[position.player]
    for key, phases in {
        "field": ("orient", "lay"),
        "revealed": ("keep",),
        "queens": ("queen",),
        "steps": ("keep", "queen"),
        "ending": ("over",),
    }.items():
        require(bool(getattr(position, key)) == (phase in phases), f"{key} is set exactly in phase {phases}")
    require((position.orientation is not None) == (phase == "lay"), "orientation is set exactly in phase lay")
    require(len(position.revealed) <= config.components.black_orchid_reveals, "too many tokens are revealed")
    for queen in position.queens:
        is_held = mover.supply.count(queen) >= position.queens.count(queen)
        require(is_held and bees_on(names.index(queen)) == QUEEN_BEES, "queens must be queens in the supply")
    if phase != "over":
        require(position.ender != position.player, "the ender has no more turns")
        require(
            position.display or phase in ("orient", "lay", "fill"), "the display is never empty between turns"
        )
    require(
        phase != "gardener" or position.ender is None, "the gardener is placed before anyone ends the game"
    )


def check_position(position: QueenzPosition, config: QueenzConfig) -> None:
    size = config.components.garden_size
    require([len(row) for row in position.garden] == [size] * size, f"the garden must be {size} by {size}")
    require(len(position.seats) == config.players, f"seats must have {config.players} entries")
    require(position.ender in (None, *range(config.players)), "ender must be a seat or null")
    require(len(position.display) <= config.components.display_size, "the display has too many fields")
    _bag(position, config)
    _field_pile(position, config)
    for player in range(config.players):
        _check_seat(position, config, player)
    taken = sorted(seat.diversity for seat in position.seats if seat.diversity is not None)
    require(taken == list(range(len(taken))), "diversity tokens are taken from the top, one a seat")
    _check_turn(position, config)

    require(
        (position.gardener is None) == (position.phase == "gardener"),
        "gardener is null only before he is placed",
    )
    if position.gardener is None:
        require(all(map(all, position.garden)), "the garden is full when the gardener is placed")
        return
    require(0 <= position.gardener < 4 * size, f"gardener must be from 0 to {4 * size - 1}")
    line = [
        position.garden[space // MAX_GARDEN][space % MAX_GARDEN]
        for space in line_spaces(position.gardener, size)
    ]
    may_be_empty = position.phase in ("keep", "queen", "over") or position.ender is not None
    require(any(line) or may_be_empty, "the gardener never stays at an empty line")


def _seat_from_dict(data: SeatPosition, seat: Seat, config: QueenzConfig) -> None:
    names = _names(config)
    for orchid in data.supply:
        add_to_supply(seat, names.index(orchid))
    for square, (x, y, token) in enumerate(data.squares):
        add_square(seat, x, y)
        put_token(seat, square, names.index(token))
        seat.filled += token is not None
    seat.hives = data.hives
    seat.pots = as_bits(map(config.components.colours.index, data.pots))
    seat.diversity = _or_nobody(data.diversity)


def from_dict(position: QueenzPosition, state: QueenzState, rules: QueenzRules, config: QueenzConfig) -> None:
    token = _names(config).index
    state.garden[:] = EMPTY
    for row, tokens in enumerate(position.garden):
        state.garden[row * MAX_GARDEN :][: len(tokens)] = list(map(token, tokens))
    bag, pile = _bag(position, config), _field_pile(position, config)
    state.bag[: len(bag)], state.bag_count = list(map(token, reversed(bag))), len(bag)
    state.field_pile[: len(pile)], state.field_pile_count = (
        list(map(LETTERS.index, reversed(pile))),
        len(pile),
    )
    state.display[:], state.display_count = tally(LETTERS, position.display), len(position.display)
    for data, seat in zip(position.seats, state.seats, strict=False):
        _seat_from_dict(data, seat, config)
        state.diversity_taken += data.diversity is not None
    state.gardener, state.ender = _or_nobody(position.gardener), _or_nobody(position.ender)
    state.black_discarded = position.black_discarded

    state.phase, state.steps = PHASES.index(position.phase), position.steps
    state.field = LETTERS.index(position.field) if position.field else 0
    state.orientation = position.orientation or 0
    state.revealed_count, state.queen_count = len(position.revealed), len(position.queens)
    state.revealed[: state.revealed_count] = list(map(token, position.revealed))
    state.queens[: state.queen_count] = list(map(token, position.queens))
