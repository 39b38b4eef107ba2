"""A Petrichor position as a dict, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

from bee_envs.engine import as_bits, each_bit, has_bit, shown_if, spell_out, tally
from bee_envs.games.petrichor import field
from bee_envs.games.petrichor.actions import CELL_NAMES, WEATHER_NAMES
from bee_envs.games.petrichor.components import PetrichorConfig
from bee_envs.games.petrichor.deal import fill_supplies, put_crop
from bee_envs.games.petrichor.invariants import check_state, deck_of, solo_deck_of
from bee_envs.games.petrichor.schema import Memory, PetrichorPosition, Piles, TilePosition
from bee_envs.games.petrichor.state import (
    CROP_NAMES,
    EFFECTS,
    HONEY_CROPS,
    NOBODY,
    NOTHING,
    PARTS,
    PASSING_PHASES,
    PHASES,
    REGULAR_CROPS,
    SOLO_CARDS,
    Cards,
    PetrichorRules,
    PetrichorState,
)

TALLIES = ("voting_wins", "wheat", "honey", "pollen")
#: Keys that hold a seat or a colour, or null, each in the field of the same name.
HOLDERS = ("first_player", "actor", "forecast_17", "forecast_18", "passer", "colour")
#: Keys that hold a name, or null: the field that holds its index, and the names.
NAMED: dict[str, tuple[str, Sequence[str]]] = {
    "bee": ("bee", CELL_NAMES),
    "phase": ("phase", PHASES + PASSING_PHASES),
    "part": ("part", PARTS),
    "action": ("effect", EFFECTS),
    "source": ("source", CELL_NAMES),
    "target": ("target", CELL_NAMES),
}


def _tile_to_dict(state: PetrichorState, colours: int, cell: int) -> dict[str, Any]:
    tile = state.tiles[cell]
    return {
        "cell": CELL_NAMES[cell],
        "crop": CROP_NAMES[tile.crop],
        "drops": tile.drops[:colours].tolist(),
        "carried": tile.carried[:colours].tolist(),
        "cloud": tile.cloud[:colours].tolist(),
        "thunder": has_bit(state.thunder, cell),
        "developed": has_bit(state.developed, cell),
        "dormant": int(tile.dormant),
        "germinated": int(tile.germinated),
    }


def _cards_to_dict(cards: Cards, players: int, viewer: int | None) -> dict[str, Any]:
    return {
        "kept": [
            shown_if(viewer in (None, seat), spell_out(WEATHER_NAMES, cards.hands[seat].held))
            for seat in range(players)
        ],
        "spent": [spell_out(WEATHER_NAMES, cards.hands[seat].spent) for seat in range(players)],
        "discards": spell_out(WEATHER_NAMES, cards.discards),
    }


def _neutral_to_dict(state: PetrichorState, viewer: int | None) -> dict[str, Any]:
    deck = [SOLO_CARDS[card] for card in state.solo_deck[: state.solo_deck_count]]
    return {
        "points": state.neutral_points,
        "deck": shown_if(viewer is None, deck),
        "discards": spell_out(SOLO_CARDS, state.solo_discards),
    }


def to_dict(
    state: PetrichorState, rules: PetrichorRules, config: PetrichorConfig, viewer: int | None
) -> dict[str, Any]:
    colours: Any = state.colours[: rules.colours]
    rounds = state.cards[: state.rounds_played + 1]
    *past, now = (_cards_to_dict(cards, config.players, viewer) for cards in rounds)
    holders = {key: getattr(state, key) for key in HOLDERS}
    named = {key: (getattr(state, name), names) for key, (name, names) in NAMED.items()}
    deck = [WEATHER_NAMES[card] for card in state.deck[: state.deck_count].tolist()]
    return {
        "round": state.rounds_played + 1,
        **{key: None if index == NOTHING else names[index] for key, (index, names) in named.items()},
        **{key: None if holder == NOBODY else holder for key, holder in holders.items()},
        "count": state.count,
        "ant_moved": state.ant_moved,
        "selected": [WEATHER_NAMES[weather] for weather in each_bit(state.selected)],
        "waiting": [CELL_NAMES[cell] for cell in each_bit(state.waiting)],
        "tiles": [_tile_to_dict(state, rules.colours, cell) for cell in each_bit(rules.cells)],
        "dice": spell_out(range(len(state.dice)), state.dice),
        "votes": dict(zip(WEATHER_NAMES, colours["votes"].T.tolist(), strict=True)),
        **{key: colours[key].tolist() for key in TALLIES},
        "hands": now["kept"],
        "discards": now["discards"],
        "deck": shown_if(viewer is None, deck),
        "neutral": _neutral_to_dict(state, viewer) if config.players == 1 else None,
        "memory": {"spent": now["spent"], "rounds": past},
    }


def setup_draws(position: Mapping[str, Any]) -> dict[str, list[str]]:
    tiles, holders = position["tiles"], {card: position[f"forecast_{card}"] for card in (17, 18)}
    return {
        "honey_tiles": [tile["crop"] for tile in tiles if tile["crop"] in HONEY_CROPS],
        "regular_tiles": [tile["crop"] for tile in tiles if tile["crop"] in REGULAR_CROPS],
        "dice": list(map(str, position["dice"])),
        "forecasts": [f"{card} to seat {seat}" for card, seat in holders.items() if seat is not None],
        "neutral_cloud": [tile["crop"] for tile in tiles if position["neutral"] and tile["cloud"][1]],
    }


def _tile_from_dict(data: TilePosition, state: PetrichorState) -> None:
    cell = CELL_NAMES.index(data.cell)
    put_crop(state, cell, CROP_NAMES.index(data.crop))
    for colour, (loose, carried, cloud) in enumerate(zip(data.drops, data.carried, data.cloud, strict=True)):
        state.colours[colour].supply -= loose + carried + cloud
        field.land(state, cell, colour, loose)
        field.join_cloud(state, cell, colour, cloud)
        for _ in range(carried):
            field.put_on_ant(state, cell, colour)
    state.thunder |= data.thunder << cell
    state.developed |= data.developed << cell
    state.tiles[cell].dormant, state.tiles[cell].germinated = data.dormant, data.germinated
    state.box_pollen -= data.dormant + data.germinated


def _fill_cards(cards: Cards, held: Piles, spent: Piles, discards: Sequence[str]) -> None:
    for hand, kept, played in zip(cards.hands, held, spent, strict=False):
        hand.held[:], hand.spent[:] = tally(WEATHER_NAMES, kept), tally(WEATHER_NAMES, played)
    cards.discards[:] = tally(WEATHER_NAMES, discards)


def _cards_from_dict(position: PetrichorPosition, state: PetrichorState, config: PetrichorConfig) -> None:
    memory = position.memory or Memory(spent=[[]] * config.players, rounds=[])
    _fill_cards(state.cards[state.rounds_played], position.hands, memory.spent, position.discards)
    for past, cards in zip(memory.rounds[::-1], state.cards[: state.rounds_played][::-1], strict=False):
        _fill_cards(cards, past.kept, past.spent, past.discards)
    deck = deck_of(position, config)
    state.deck[: len(deck)], state.deck_count = list(map(WEATHER_NAMES.index, deck)), len(deck)
    if position.neutral:
        deck = solo_deck_of(position.neutral, config)
        state.solo_deck[: len(deck)], state.solo_deck_count = list(map(SOLO_CARDS.index, deck)), len(deck)
        state.solo_discards[:] = tally(SOLO_CARDS, position.neutral.discards)
        state.neutral_points = position.neutral.points


def from_dict(
    position: PetrichorPosition, state: PetrichorState, rules: PetrichorRules, config: PetrichorConfig
) -> None:
    fill_supplies(state, rules)
    for tile in position.tiles:
        _tile_from_dict(tile, state)
    for colour, own in enumerate(state.colours[: rules.colours]):
        for key in TALLIES:
            setattr(own, key, getattr(position, key)[colour])
        for weather, markers in position.votes.items():
            own.votes[WEATHER_NAMES.index(weather)] = markers[colour]
            own.markers -= markers[colour]
    state.box_pollen -= sum(position.pollen)
    for steps in position.dice:
        state.dice[steps] += 1
    for key in HOLDERS:
        setattr(state, key, NOBODY if getattr(position, key) is None else getattr(position, key))
    for key, (name, names) in NAMED.items():
        setattr(
            state, name, NOTHING if getattr(position, key) is None else names.index(getattr(position, key))
        )
    state.rounds_played, state.count, state.ant_moved = position.round - 1, position.count, position.ant_moved
    state.selected = as_bits(map(WEATHER_NAMES.index, position.selected))
    state.waiting = as_bits(map(CELL_NAMES.index, position.waiting))
    _cards_from_dict(position, state, config)
    check_state(state, rules)
