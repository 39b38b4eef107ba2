"""The tile shapes and action tiles of Radioactive Bees, as the balance lab counts and forces them."""

import functools
from collections.abc import Iterator, Sequence

from bee_envs.engine import PieceSet, Step, Use
from bee_envs.games.radioactive_bees.actions import CHOOSE_POWER, PASS, POWERS
from bee_envs.games.radioactive_bees.components import RadioactiveConfig, shapes_in_hand
from bee_envs.games.radioactive_bees.rules import first_tile
from bee_envs.games.radioactive_bees.state import (
    COVERED,
    FREEZER,
    LOSSES,
    NO_BEE,
    SHAPES,
    STOLEN,
    UNCHOSEN,
    RadioactiveRules,
    RadioactiveState,
)


def _tile_played(step: Step, rules: RadioactiveRules) -> int:
    """The tile that the step chooses, turns or places. UNCHOSEN for a pass."""
    if step.action >= PASS:
        return int(step.before.chosen_tile)
    if step.action >= CHOOSE_POWER:
        return FREEZER + step.action - CHOOSE_POWER
    return first_tile(rules, int(step.before.player)) + step.action


def _gain(step: Step) -> int:
    """What the covered bees pay the mover, less what they pay the others."""
    changes = (step.after.points - step.before.points).tolist()
    gains = [seat[COVERED] + seat[STOLEN] + seat[LOSSES] for seat in changes]
    return 2 * gains[step.before.player] - sum(gains)


def _count_shapes(shapes: Sequence[int], step: Step, rules: RadioactiveRules) -> Iterator[Use]:
    is_choosing = step.before.chosen_tile == UNCHOSEN
    if is_choosing:
        own_shapes = rules.shape_of[first_tile(rules, int(step.before.player)) :]
        for shape in set(own_shapes[step.legal[:CHOOSE_POWER].nonzero()].tolist()):
            yield Use(shapes.index(shape), offered=1)
    tile = _tile_played(step, rules)
    if UNCHOSEN < tile < FREEZER:
        yield Use(shapes.index(rules.shape_of[tile]), taken=is_choosing, points=_gain(step))


def _set_aside(
    shapes: Sequence[int], state: RadioactiveState, rules: RadioactiveRules, piece: int, seat: int
) -> bool:
    """Each round returns the tile to its owner, so this is never finished."""
    tile = int(rules.hands[seat] & rules.tiles_of_shape[shapes[piece]]).bit_length() - 1
    if state.unplaced >> tile & 1:
        state.unplaced &= ~(1 << tile)
        state.unplaced_bees[rules.colour_of[tile], 0] -= (state.levels[tile] != NO_BEE).sum()
    return False


def _count_powers(step: Step, rules: RadioactiveRules) -> Iterator[Use]:
    for power in step.legal[CHOOSE_POWER:PASS].nonzero()[0].tolist():
        yield Use(power, offered=1, taken=step.action == CHOOSE_POWER + power)
    tile = _tile_played(step, rules)
    if tile >= FREEZER:
        yield Use(tile - FREEZER, points=_gain(step))


def _force_power(state: RadioactiveState, rules: RadioactiveRules, power: int, seat: int) -> bool:
    """The action tiles are dealt again for each round, so this is never finished."""
    dealt = state.action_tiles
    dealt[dealt == FREEZER + power] = dealt[seat]
    dealt[seat] = FREEZER + power
    return False


def piece_sets(config: RadioactiveConfig) -> Iterator[PieceSet]:
    counting = (
        "It is offered at each turn in which it could be laid. Its yield is what the bees that it covers pay "
        "the mover, less what they pay the others."
    )
    shapes = sorted(set(shapes_in_hand(config)))
    yield PieceSet(
        name="tile shapes",
        pieces=[SHAPES[shape] for shape in shapes],
        note=f"A shape is forced out by setting aside one such tile of one player. {counting}",
        count=functools.partial(_count_shapes, shapes),
        force=functools.partial(_set_aside, shapes),
        is_held=True,
        is_forced_out=True,
    )
    if config.options.action_tiles:
        yield PieceSet(
            name="action tiles",
            pieces=POWERS,
            note=f"An action tile is forced by giving it to one player in every round. {counting}",
            count=_count_powers,
            force=_force_power,
            is_held=True,
        )
