"""Petrichor's crops, as the balance lab counts and forces them."""

import functools
from collections.abc import Iterator, Sequence

from bee_envs.engine import PieceSet, Step, Use, each_bit
from bee_envs.games.petrichor.components import PetrichorConfig, cells_of, layout_of
from bee_envs.games.petrichor.events.phrases import tile_place
from bee_envs.games.petrichor.state import (
    CROP_NAMES,
    FORECAST,
    HONEY_CROPS,
    LOAD,
    NEUTRAL,
    REGULAR_CROPS,
    SHORTAGE,
    PetrichorRules,
    PetrichorState,
)

#: A step with a harvest runs on into the next round, unless it stops at one of these.
AFTER_HARVEST = (LOAD, SHORTAGE, FORECAST)


def _cells_with(crops: Sequence[int], state: PetrichorState, rules: PetrichorRules) -> list[int]:
    return [cell for cell in each_bit(rules.cells) if state.tiles[cell].crop in crops]


def _count_crops(crops: Sequence[int], step: Step, rules: PetrichorRules) -> Iterator[Use]:
    before, after = step.before, step.after
    if not (after.is_over or after.rounds_played != before.rounds_played or after.phase in AFTER_HARVEST):
        return
    events = step.explain()
    if not any(event.get("title", "").startswith("Harvest") for event in events):
        return
    payments = [event for event in events if event.get("source") in ("crops", "honey_crops")]
    for cell in _cells_with(crops, before, rules):
        paid = [event.get("points", 0) for event in payments if tile_place(cell) in event["places"]]
        yield Use(crops.index(before.tiles[cell].crop), offered=1, taken=bool(paid), points=sum(paid))


def _force_crop(
    crops: Sequence[int], state: PetrichorState, rules: PetrichorRules, piece: int, seat: int
) -> bool:
    tile = state.tiles[_cells_with(crops, state, rules)[0]]
    old, new = rules.crops[tile.crop], rules.crops[crops[piece]]
    tile.crop = crops[piece]
    if rules.players == 1:
        state.colours[NEUTRAL].honey += new.honey_yield - old.honey_yield
    return True


def _force_pollinated(
    crops: Sequence[int], state: PetrichorState, rules: PetrichorRules, piece: int, seat: int
) -> bool:
    tile, crop = state.tiles[_cells_with(crops, state, rules)[0]], rules.crops[crops[piece]]
    tile.germinated = min(max(crop.pollen, 1), crop.pollen_limit, state.box_pollen)
    state.box_pollen -= tile.germinated
    return _force_crop(crops, state, rules, piece, seat)


def _in_the_box(config: PetrichorConfig, names: Sequence[str]) -> list[int]:
    return [CROP_NAMES.index(name) for name in names if config.components.crops[name].copies]


def _crop_set(kind: str, crops: Sequence[int]) -> PieceSet:
    return PieceSet(
        name=f"{kind} crops",
        pieces=[CROP_NAMES[crop].replace("_", " ") for crop in crops],
        note="A tile is offered at each harvest, and taken if it is harvested. Its yield is what it then "
        f"pays to all the players. It is forced by putting it in place of the first {kind} tile in the "
        "field, even if the box has no copy left.",
        count=functools.partial(_count_crops, crops),
        force=functools.partial(_force_crop, crops),
    )


def piece_sets(config: PetrichorConfig) -> Iterator[PieceSet]:
    honey_tiles = layout_of(config).honey_tiles
    if len(cells_of(config)) > honey_tiles + config.options.anthill + config.options.lake:
        yield _crop_set("regular", _in_the_box(config, REGULAR_CROPS))
    if honey_tiles:
        crops = _in_the_box(config, HONEY_CROPS)
        as_dealt = _crop_set("honey", crops)
        yield as_dealt
        yield PieceSet(
            name="pollinated honey crops",
            pieces=as_dealt.pieces,
            note="A player who never collects pollen cannot show what a honey crop pays. So here it is also "
            "given the germinated pollen that it needs, and at least one, for its first harvest. This leaves "
            "out the work of bringing that pollen.",
            force=functools.partial(_force_pollinated, crops),
        )


def name_drawn(config: PetrichorConfig, draw: str, item: str) -> str:
    forms = {"dice": "a die that shows {}", "forecasts": "Forecast card {}"}
    return forms.get(draw, "{}").format(item.replace("_", " "))
