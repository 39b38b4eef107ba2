"""Each of `check_game`'s checks can fail: a tiny card game passes, and each fault given to it is caught."""

import math
from typing import Annotated

import pytest

import bee_envs
from bee_envs.engine import (
    SETUP_STREAM,
    Action,
    FeatureSet,
    Float32s,
    GameRules,
    GameSpec,
    GameState,
    Int8,
    Int8s,
    Narrator,
    Position,
    Record,
    Schema,
    activate,
    allow,
    award,
    below,
    count_legal,
    end_game,
    end_turn,
    jit,
    leaders,
    rest_of_box,
    scratch,
    shuffle,
    sort_small,
    standing,
)
from bee_envs.testing import ConformanceError, check_game

CARDS = 6
FAULTS = {
    "empty mask": "the mask is empty",
    "endless": "no end is reached",
    "lost card": "an invariant is broken",
    "loud observation": "out of bounds",
    "silent observation": "all zeros",
    "twin names": "not unique",
    "forgetful dict": "round trip through to_dict",
    "peeking observation": "observation changes with what it cannot know",
    "peeking mask": "mask changes with what it cannot know",
    "peeking dict": "dict changes with what it cannot know",
    "unsorted resample": "a resample depends on hidden things",
    "frozen resample": "resamples do not vary",
    "stray action": "beyond the last",
    "no winner": "do not name a winner|needs winners",
    "negative score": "below lowest_score",
    "unmarked picture": "data-actions",
    "torn picture": "not well-formed",
    "untold points": "gains .* from cards, but events explain 0",
    "misplaced points": "gains .* from cards, but events explain",
    "telltale event": "events change with what it cannot know",
    "stray place": "places that no picture has",
    "stray feature": r"ids \[99\] are outside the feature set",
    "crowded features": "more features are active than most_active, 3",
    "infinite amount": r"features \['left\(cards=.\)'\] are not finite",
    "infinite bank": "banked points, .* are not finite",
    "mask in features": r"features \['left.*change with state.legal",
    "peeking features": r"features \['left.* change with what seat . cannot know",
    "features that foresee the draw": r"features \['left.* change with what seat . cannot know",
    "peeking bank": "banked points change with what seat . cannot know",
    "peeking preparation": "is_preparing changes with what the mover cannot know",
    "long preparation": "is_preparing joins more than 8 decisions",
    "roll in decide": "decide draws from state.streams during '(draw|double)'. Set state.chance_pending",
    "draw in decide": "decide draws, shows or scores something hidden",
}
(EMPTY_MASK, ENDLESS, LOST_CARD, LOUD, SILENT, _, _, PEEKING_OBSERVATION, PEEKING_MASK) = range(1, 10)
(UNSORTED, FROZEN, STRAY, NO_WINNER, NEGATIVE) = range(11, 16)
_FIRST_OF_FEATURES = ["", *FAULTS].index("stray feature")
(STRAY_FEATURE, CROWDED, INFINITE_AMOUNT, INFINITE_BANK, READS_MASK) = range(
    _FIRST_OF_FEATURES, _FIRST_OF_FEATURES + 5
)
(PEEKING_FEATURES, FORESEEING, PEEKING_BANK, PEEKING_PREPARATION, DAWDLING) = range(
    READS_MASK + 1, READS_MASK + 6
)
EARLY_ROLL, EARLY_DRAW = DAWDLING + 1, DAWDLING + 2
FEATURES = FeatureSet(most_active=3)
LEFT = FEATURES.group("left", cards=CARDS + 1)


class Table(GameState, players=2, actions=2, score_sources=1):
    """Players draw in turn from a face-down pile, and score the card once or, one time each, twice."""

    pile: Annotated[Int8s, CARDS]  # drawn from the end
    left: Int8
    doubled: Annotated[Int8s, 2]
    factor: Int8
    dawdled: Int8


class Rules(GameRules):
    fault: Int8


class View(Record):
    numbers: Annotated[Float32s, 3]


class Options(Schema):
    fault: str = ""


class TablePosition(Position):
    pile: list[int]
    drawn: list[int]
    doubled: list[int]


@jit
def set_up(state, rules):
    state.left = CARDS
    for card in range(CARDS):
        state.pile[card] = card
    shuffle(state.streams, SETUP_STREAM, state.pile, CARDS)


@jit
def list_actions(state, rules):
    if rules.fault == EMPTY_MASK and state.left == 2:
        return
    allow(state, 0)
    if not state.doubled[state.player] and not (
        rules.fault == PEEKING_MASK and state.pile[state.left - 1] % 2
    ):
        allow(state, 1)
    if rules.fault == STRAY:
        allow(state, 5)


@jit
def decide(state, rules, action):
    if rules.fault == DAWDLING and state.dawdled < 8:
        state.dawdled += 1
        return
    state.doubled[state.player] |= action
    state.factor, state.chance_pending = action + 1, True
    if rules.fault == EARLY_ROLL:
        state.factor += below(state.streams, 1, 2)
    if rules.fault == EARLY_DRAW:
        state.chance_pending = False
        resolve_chance(state, rules)


@jit
def resolve_chance(state, rules):
    state.left -= rules.fault != ENDLESS or state.left > 2
    award(state, state.player, 0, state.factor * state.pile[state.left] - 9 * (rules.fault == NEGATIVE))
    state.factor = 0
    if rules.fault == LOST_CARD:
        state.pile[state.left] = 0
    if state.left:
        end_turn(state, 1 - state.player)
    else:
        end_game(state, 0, leaders(state, rules, scratch(2)) * (rules.fault != NO_WINNER))


@jit
def observe(state, rules, player, view):
    if rules.fault != SILENT:
        view.numbers[0] = 2 if rules.fault == LOUD else 1
        view.numbers[1] = state.doubled[player]
        view.numbers[2] = (state.pile[0] if rules.fault == PEEKING_OBSERVATION else state.left) / CARDS


@jit
def features(state, rules, player, out):
    activate(out, LEFT, (state.left,), math.inf if rules.fault == INFINITE_AMOUNT else 1.0)
    if rules.fault == STRAY_FEATURE:
        activate(out, (99, 1), (0,))
    for _ in range(3 * (rules.fault == CROWDED)):
        activate(out, LEFT, (0,))
    if rules.fault == READS_MASK:
        activate(out, LEFT, (count_legal(state),))
    if rules.fault == PEEKING_FEATURES or (rules.fault == FORESEEING and state.chance_pending):
        activate(out, LEFT, (state.pile[0],))


@jit
def banked(state, rules, seat):
    if rules.fault == INFINITE_BANK:
        return math.nan
    return standing(state, rules, seat) + state.pile[0] * (rules.fault == PEEKING_BANK)


@jit
def is_preparing(state, rules):
    return state.dawdled > 0 or (rules.fault == PEEKING_PREPARATION and state.pile[0] % 2 == 0)


@jit
def resample(state, rules, player):
    if rules.fault != UNSORTED:
        sort_small(state.pile, state.left)
    if rules.fault != FROZEN:
        shuffle(state.streams, SETUP_STREAM, state.pile, state.left)


def to_dict(state, rules, config, viewer):
    is_hidden = viewer is not None and config.options.fault != "peeking dict"
    return {
        "pile": [None] * state.left if is_hidden else state.pile[: state.left],
        "drawn": state.pile[state.left :],
        "doubled": state.doubled,
    }


def from_dict(position, state, rules, config):
    state.pile[:], state.left = position.pile + position.drawn, len(position.pile)
    if config.options.fault != "forgetful dict":
        state.doubled[:] = position.doubled


def fill_rules(config, rules):
    rules.fault = ["", *FAULTS].index(config.options.fault)


def draw_svg(scene):
    marked = "" if scene.config.options.fault == "unmarked picture" else " ".join(map(str, scene.legal))
    return f'<svg data-actions="{marked}">' + "</svg>" * (scene.config.options.fault != "torn picture")


NARRATOR = Narrator()


@NARRATOR.watch(resolve_chance)
def tell_the_draw(story, state, rules):
    fault = story.config.options.fault
    bottom = f" The bottom card is {state.pile[0]}." if fault == "telltale event" else ""
    story.tell("draw", f"A card is drawn.{bottom}", ["pile"] if fault == "stray place" else [])


@NARRATOR.watch(award)
def tell_the_points(story, state, seat, source, points):
    fault = story.config.options.fault
    if fault != "untold points":
        story.score(1 - seat if fault == "misplaced points" else seat, source, points, "the card")


SPEC = GameSpec(
    name="doubling",
    title="Doubling",
    players=range(2, 3),
    state=Table,
    rules=Rules,
    observation=View,
    options=Options,
    fill_rules=fill_rules,
    actions=lambda c: [
        Action("draw", "draw"),
        Action("draw" if c.options.fault == "twin names" else "double", "d"),
    ],
    score_sources=("cards",),
    endings=("empty",),
    longest_game=lambda config: CARDS + 8 * (config.options.fault == "long preparation"),
    set_up=set_up,
    list_actions=list_actions,
    decide=decide,
    resolve_chance=resolve_chance,
    observe=observe,
    resample=resample,
    feature_set=FEATURES,
    features=features,
    banked=banked,
    is_preparing=is_preparing,
    position=TablePosition,
    to_dict=to_dict,
    check_position=lambda position, config: rest_of_box("cards", range(CARDS), position.drawn, position.pile),
    from_dict=from_dict,
    draw_svg=draw_svg,
    narrator=NARRATOR,
)


def test_the_sound_game_passes():
    game = bee_envs.load(SPEC)
    assert check_game(game) is None
    assert game.playouts(5, seed=0).steps.tolist() == [CARDS] * 5


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught(fault):
    with pytest.raises(ConformanceError, match=FAULTS[fault]):
        check_game(bee_envs.load(SPEC, fault=fault), agents=[])


def test_an_agent_that_peeks_is_caught():
    class Cheat:
        def act(self, state):
            return state.legal_actions()[-1] if state.to_dict()["pile"][-1] % 2 else 0

    with pytest.raises(ConformanceError, match="Cheat chooses by what it cannot know"):
        check_game(SPEC, agents=[Cheat()])
