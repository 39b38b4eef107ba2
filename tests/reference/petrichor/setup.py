"""The opening position: making one, and checking one."""

import random
from collections import Counter

from tests.reference.petrichor.table import (
    HONEY_CROPS,
    NEUTRAL,
    SOURCES,
    WEATHERS,
    box_cards,
    deal_size,
    in_ring_order,
    solo_cards,
)

FIELD_NAMES = ("solo", "two", "three", "four", "five")


def field_of(options, components):
    """The field's table, and its cells in reading order."""
    field = components["fields"][FIELD_NAMES[options["players"] - 1]]
    rows = enumerate(field["shape"])
    return field, [f"{r},{c}" for r, row in rows for c, mark in enumerate(row) if mark == "#"]


def promos(options):
    return [name for name in ("anthill", "lake") if options[name]]


def box_tiles(components):
    return [name for name, crop in components["crops"].items() for _ in range(crop["copies"])]


def opening(options, components, crops, dice, hands, deck, forecasts, neutral_deck, neutral_cell, streams):
    """The opening position that follows from these draws."""
    players, colours = options["players"], max(options["players"], 2)
    field, cells = field_of(options, components)
    tiles = [
        {
            "cell": cell,
            "crop": crop,
            "drops": [0] * colours,
            "carried": [0] * colours,
            "cloud": [int(cell == neutral_cell and colour == NEUTRAL) for colour in range(colours)],
            "thunder": False,
            "developed": False,
            "dormant": int(crop not in ("anthill", "lake")),
            "germinated": 0,
        }
        for cell, crop in zip(cells, crops, strict=True)
    ]
    bee = cells.index("{},{}".format(*field["bee"]))
    honey = [components["honey"]["start"]] * players
    if players == 1:
        honey.append(sum(components["crops"][crop]["honey_yield"] for crop in crops if crop in HONEY_CROPS))
    return {
        "player": players - 1,
        "points": [dict.fromkeys(SOURCES, 0) for _ in range(players)],
        "ending": None,
        "winners": [],
        "streams": streams,
        "round": 1,
        "first_player": 0,
        "tiles": tiles,
        "bee": cells[(bee + 1) % len(cells) if crops[bee] == "lake" else bee],
        "dice": sorted(dice),
        "votes": {weather: [0] * colours for weather in WEATHERS},
        "voting_wins": [0] * colours,
        "wheat": [0] * colours,
        "honey": honey,
        "pollen": [0] * colours,
        "hands": [in_ring_order(hand) for hand in hands],
        "discards": [],
        "deck": deck,
        "forecast_17": forecasts[0],
        "forecast_18": forecasts[1],
        "neutral": {"points": 0, "deck": neutral_deck, "discards": []} if players == 1 else None,
        "phase": "opening",
        "actor": players - 1,
        **dict.fromkeys(("part", "action", "source", "target", "colour", "passer")),
        "count": 0,
        "ant_moved": False,
        "selected": [],
        "waiting": [],
    }


def deal(options, components, seed):
    rng, players = random.Random(seed), options["players"]

    def shuffled(items):
        return rng.sample(items, len(items))

    field, cells = field_of(options, components)
    box = shuffled(box_tiles(components))
    crops = [crop for crop in box if crop in HONEY_CROPS][: field["honey_tiles"]] + promos(options)
    crops += [crop for crop in box if crop not in HONEY_CROPS][: len(cells) - len(crops)]
    deck = shuffled(box_cards(components, players))
    hands = [[deck.pop() for _ in range(deal_size(components, players, s == 0))] for s in range(players)]
    holders = list(range(players)) if players > 1 else [0, None]
    return opening(
        options,
        components,
        crops=shuffled(crops),
        dice=rng.choices(components["dice"]["faces"], k=components["dice"]["count"]),
        hands=hands,
        deck=deck,
        forecasts=rng.sample(holders, 2) if options["forecasts"] else [None, None],
        neutral_deck=shuffled(solo_cards(components)),
        neutral_cell=rng.choice(cells) if players == 1 else None,
        streams=[rng.getrandbits(64) for _ in range(4)],
    )


def check_opening(options, components, position):
    players = options["players"]
    field, _ = field_of(options, components)
    crops = [tile["crop"] for tile in position["tiles"]]
    assert sum(crop in HONEY_CROPS for crop in crops) == field["honey_tiles"]
    assert Counter(crops) - Counter(box_tiles(components)) == Counter(promos(options))

    dice, hands, deck = position["dice"], position["hands"], position["deck"]
    assert len(dice) == components["dice"]["count"] and set(dice) <= set(components["dice"]["faces"])
    assert [len(hand) for hand in hands] == [deal_size(components, players, s == 0) for s in range(players)]
    assert in_ring_order(deck + [card for hand in hands for card in hand]) == box_cards(components, players)

    forecasts = [position["forecast_17"], position["forecast_18"]]
    if not options["forecasts"]:
        assert forecasts == [None, None]
    else:
        assert forecasts[0] != forecasts[1]
        assert set(forecasts) <= (set(range(players)) if players > 1 else {0, None})

    neutral_deck = neutral_cell = None
    if players == 1:
        neutral_deck = position["neutral"]["deck"]
        assert sorted(neutral_deck) == solo_cards(components)
        clouds = [tile["cell"] for tile in position["tiles"] if any(tile["cloud"])]
        assert len(clouds) == 1
        neutral_cell = clouds[0]

    draws = (crops, dice, hands, deck, forecasts, neutral_deck, neutral_cell, position["streams"])
    for key, value in opening(options, components, *draws).items():
        assert position[key] == value, f"{key}: {position[key]} should be {value}"
