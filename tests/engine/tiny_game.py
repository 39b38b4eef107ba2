"""A game of one move, for the tests of the compile cache, which copy it and edit the copy.

Its score has one decimal digit from each place that compiled code can come from.
"""

from pathlib import Path
from typing import Annotated

from bee_envs.engine import (
    Action,
    Float32,
    GameRules,
    GameSpec,
    GameState,
    Int32,
    Int64s,
    Record,
    Schema,
    allow,
    award,
    end_game,
    jit,
    scratch,
)
from bee_envs.placement.rows import mark

NAME = "tiny"
PADDING = 1  # moves the fields after it, so that two such games differ in layout
DIGIT = 100


class TinyState(GameState, players=1, actions=1, score_sources=1):
    padding: Annotated[Int64s, PADDING]
    total: Int32


class TinyRules(GameRules):
    bonus: Int32


class TinyView(Record):
    constant: Float32


class TinyComponents(Schema):
    bonus: int


@jit
def game_digit():
    return DIGIT


@jit
def list_actions(state, rules):
    allow(state, 0)


@jit
def decide(state, rules, action):
    rows = scratch(1)
    mark(rows, 0, 0)
    state.total = 1 + 10 * rows[0] + game_digit() + rules.bonus
    award(state, 0, 0, state.total)
    end_game(state, 0, 1)


def fill_rules(config, rules):
    rules.bonus = config.components.bonus


def nothing(*arguments):
    pass


SPEC = GameSpec(
    name=NAME,
    title="Tiny",
    players=range(1, 2),
    state=TinyState,
    rules=TinyRules,
    observation=TinyView,
    components=TinyComponents,
    components_file=Path(__file__).with_name("components.toml"),
    fill_rules=fill_rules,
    actions=lambda config: [Action("score", "score")],
    score_sources=("all",),
    endings=("scored",),
    longest_game=lambda config: 1,
    list_actions=list_actions,
    decide=decide,
    observe=nothing,
)
