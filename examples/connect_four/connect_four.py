"""Connect Four: a whole bee-envs game in one file. An action is a column.

Each player's discs are the bits of one integer, at `7 * column + row`:

     5 12 19 26 33 40 47
     4 11 18 25 32 39 46     Bits 6, 13, ... stay empty, so that no line
     3 10 17 24 31 38 45     runs from one column's top into the next.
     2  9 16 23 30 37 44
     1  8 15 22 29 36 43
     0  7 14 21 28 35 42
"""

from typing import Annotated, Any

from bee_envs.drawing import INK, PANEL, SEAT_COLOURS, Svg, headline
from bee_envs.engine import (
    Action,
    Array,
    Config,
    Float32s,
    GameRules,
    GameSpec,
    GameState,
    Int8,
    Int8s,
    Int64s,
    PlaneLayout,
    Position,
    Record,
    Relabelling,
    Scene,
    VectorPart,
    allow_each,
    bit,
    each_bit,
    end_game,
    end_turn,
    has_bit,
    inline,
    jit,
    require,
)

COLUMNS, ROWS = 7, 6
STRIDE = ROWS + 1
ALL_COLUMNS = 2**COLUMNS - 1
BOTH_SEATS = 0b11
ENDINGS = ("four_in_a_row", "board_full")
FOUR_IN_A_ROW, BOARD_FULL = range(2)
MARKS = "xo"  # by seat


class Board(GameState, players=2, actions=COLUMNS):
    discs: Annotated[Int64s, 2]  # by seat
    heights: Annotated[Int8s, COLUMNS]
    full_columns: Int8  # one bit a column


class View(Record):
    discs: Annotated[Float32s, 2, COLUMNS, ROWS]  # the observer's, then the opponent's
    seat: Annotated[Float32s, 2]


# The rules. Marked functions are compiled by Numba, and can still be called as plain Python.


@inline
def four_along(discs: int, step: int) -> int:
    """The discs that begin a line of four, whose cells are `step` bits apart."""
    pairs = discs & discs >> step
    return pairs & pairs >> 2 * step


@inline
def has_four(discs: int) -> bool:
    straight = four_along(discs, 1) | four_along(discs, STRIDE)
    return (straight | four_along(discs, STRIDE - 1) | four_along(discs, STRIDE + 1)) != 0


@inline
def drop(state: Board, seat: int, column: int) -> None:
    row = state.heights[column]
    state.discs[seat] |= bit(STRIDE * column + row)
    state.heights[column] = row + 1
    state.full_columns |= bit(column) * (row == ROWS - 1)


@inline
def list_actions(state: Board, rules: GameRules) -> None:
    allow_each(state, 0, ALL_COLUMNS & ~state.full_columns)


@inline
def decide(state: Board, rules: GameRules, column: int) -> None:
    seat = state.player
    drop(state, seat, column)
    if has_four(state.discs[seat]):
        end_game(state, FOUR_IN_A_ROW, bit(seat))
    elif state.full_columns == ALL_COLUMNS:
        end_game(state, BOARD_FULL, BOTH_SEATS)
    else:
        end_turn(state, 1 - seat)


@jit
def observe(state: Board, rules: GameRules, player: int, view: View) -> None:
    view.seat[player] = 1
    for seat in range(2):
        for cell in each_bit(state.discs[seat]):
            view.discs[seat ^ player, cell // STRIDE, cell % STRIDE] = 1


# Positions: how a state is written as a dict, checked, and read back.


class BoardPosition(Position):
    board: list[str]  # rows from the top, of "x", "o" and "."


def _mark_at(state: Board, cell: int) -> str:
    return next((MARKS[seat] for seat in range(2) if has_bit(state.discs[seat], cell)), ".")


def _stacks(board: list[str]) -> list[str]:
    """Each column's marks, from the bottom up to its highest disc."""
    return ["".join(column).rstrip(".") for column in zip(*reversed(board), strict=True)]


def _discs_of(stacks: list[str], mark: str) -> int:
    cells = ((column, row, found) for column, stack in enumerate(stacks) for row, found in enumerate(stack))
    return sum(bit(STRIDE * column + row) for column, row, found in cells if found == mark)


def to_dict(state: Board, rules: GameRules, config: Config, viewer: int | None) -> dict[str, Any]:
    rows = ([_mark_at(state, STRIDE * column + row) for column in range(COLUMNS)] for row in range(ROWS))
    return {"board": ["".join(row) for row in rows][::-1]}


def check_position(position: BoardPosition, config: Config) -> None:
    board = position.board
    require([len(row) for row in board] == [COLUMNS] * ROWS, f"board must be {ROWS} rows of {COLUMNS} marks")
    stacks = _stacks(board)
    discs = "".join(stacks)
    require(set(discs) <= set(MARKS), "board must hold only x, o and ., with no disc above an empty cell")
    mover = discs.count("x") - discs.count("o")
    require(mover in (0, 1), "x must have as many discs as o, or one more")
    winners = [seat for seat in range(2) if has_four(_discs_of(stacks, MARKS[seat]))]
    require(mover not in winners, "only the player who moved last can have four in a row")
    if winners:
        result = ENDINGS[FOUR_IN_A_ROW], winners
    elif len(discs) == COLUMNS * ROWS:
        result = ENDINGS[BOARD_FULL], [0, 1]
    else:
        require(position.ending is None, "the game on this board has not ended")
        require(position.player == mover, f"player must be {mover} on this board")
        return
    require((position.ending, sorted(position.winners)) == result, f"ending and winners must be {result}")


def from_dict(position: BoardPosition, state: Board, rules: GameRules, config: Config) -> None:
    for column, stack in enumerate(_stacks(position.board)):
        for mark in stack:
            drop(state, MARKS.index(mark), column)


# Planes, for convolutional networks, are optional.


def plane_layout(config: Config, at: dict[str, Array]) -> PlaneLayout:
    images = {column: COLUMNS - 1 - column for column in range(COLUMNS)}
    cells = {(row, column): (row, images[column]) for row in range(ROWS) for column in images}
    return PlaneLayout(
        rows=ROWS,
        columns=COLUMNS,
        planes=["own disc", "rival disc"],
        vector={"seat": VectorPart.scaled(at["seat"])},
        action_cells={column: (0, column) for column in range(COLUMNS)},
        symmetries=lambda: [Relabelling("mirror", cells=cells, actions=images)],
    )


@jit
def write_planes(view: View, rules: GameRules, planes: Array) -> None:
    for place in range(2):
        for column in range(COLUMNS):
            for height in range(ROWS):
                planes[place, ROWS - 1 - height, column] = view.discs[place, column, height] > 0


# Pictures are optional.


def draw_text(scene: Scene) -> str:
    rows = (" ".join(row) for row in [*scene.view["board"], map(str, range(COLUMNS))])
    return "\n".join([f"Connect Four. {headline(scene, 'drop a disc')}", *rows])


def draw_svg(scene: Scene) -> str:
    svg = Svg(scene)
    for column in range(COLUMNS):
        with svg.at(16 + 60 * column, 48), svg.choice(column):  # a click on the column plays it
            svg.rect(1, 0, 58, 60 * ROWS, PANEL, rx=8)
            for row, marks in enumerate(scene.view["board"]):
                mark, y = marks[column], 30 + 60 * row
                svg.circle(30, y, 24, "white" if mark == "." else SEAT_COLOURS[MARKS.index(mark)], stroke=INK)
                svg.text(30, y, "" if mark == "." else MARKS.index(mark), 20, "middle")
    return svg.finish(32 + 60 * COLUMNS, 64 + 60 * ROWS, "Connect Four", "drop a disc")


SPEC = GameSpec(
    name="connect_four",
    title="Connect Four",
    summary="Drop discs into columns, and be the first to have four in a row.",
    credit="Howard Wexler and Ned Strongin",
    players=range(2, 3),
    state=Board,
    observation=View,
    actions=lambda config: [Action(f"column {column}", "drop") for column in range(COLUMNS)],
    endings=ENDINGS,
    longest_game=lambda config: COLUMNS * ROWS,
    list_actions=list_actions,
    decide=decide,
    observe=observe,
    plane_layout=plane_layout,
    write_planes=write_planes,
    position=BoardPosition,
    to_dict=to_dict,
    check_position=check_position,
    from_dict=from_dict,
    draw_text=draw_text,
    draw_svg=draw_svg,
)
