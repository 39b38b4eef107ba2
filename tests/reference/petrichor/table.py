"""The pieces on the table and what happens to them without anyone deciding."""

import json
from collections import Counter

WEATHERS = ("frost", "sun", "wind", "rain")
HONEY_CROPS = ("blueberry", "apple", "passion_fruit", "watermelon")
SOURCES = ("dice", "crops", "honey_crops", "voting_wins", "wheat", "honey")
NEUTRAL = 1
KEYS = (
    *("player", "points", "ending", "winners", "streams", "round", "first_player", "tiles", "bee", "dice"),
    *("votes", "voting_wins", "wheat", "honey", "pollen", "hands", "discards", "deck", "forecast_17"),
    *("forecast_18", "neutral", "phase", "actor", "part", "action", "source", "target", "colour", "count"),
    *("ant_moved", "passer", "selected", "waiting"),
)


def next_weather(weather):
    return WEATHERS[(WEATHERS.index(weather) + 1) % len(WEATHERS)]


def in_ring_order(cards):
    return sorted(cards, key=WEATHERS.index)


def box_cards(components, players):
    cards = components["cards"]
    extra = cards["five_player_copies"] if players == 5 else [0] * len(WEATHERS)
    return [w for w, a, b in zip(WEATHERS, cards["copies"], extra, strict=True) for _ in range(a + b)]


def solo_cards(components):
    return sorted(components["solo"]["deck"] + components["solo"]["bee_cards"])


def deal_size(components, players, is_first_player):
    cards = components["cards"]
    if players == 1:
        return cards["solo_deal"]
    return cards["two_player_first_deal"] if players == 2 and is_first_player else cards["deal"][players - 2]


def ranks(counts):
    """Map each colour of {colour: count} to its rank from 1. A tie slips itself and all below it."""
    result, rank = {}, 0
    for count in sorted(set(counts.values()), reverse=True):
        group = [colour for colour in counts if counts[colour] == count]
        rank += 1 if len(group) == 1 else 2
        result.update(dict.fromkeys(group, rank))
    return result


def paid(payouts, rank):
    return payouts[rank - 1] if rank <= len(payouts) else 0


def adjacent(cell, other):
    (row, column), (other_row, other_column) = (map(int, c.split(",")) for c in (cell, other))
    return abs(row - other_row) + abs(column - other_column) == 1


def left_over(box, seen):
    return list((Counter(box) - Counter(seen)).elements())


class Table:
    """Every key of the position is an attribute. Tiles stay dicts, and `at` finds them by cell."""

    def __init__(self, options, components, position):
        self.options, self.components = options, components
        self.players = options["players"]
        self.colours = range(max(self.players, 2))
        self.events = Counter()
        for key, value in json.loads(json.dumps({key: position[key] for key in KEYS})).items():
            setattr(self, key, value)
        self.at = {tile["cell"]: tile for tile in self.tiles}
        self.neighbours = {a: [b for b in self.at if adjacent(a, b)] for a in self.at}
        self.anthill = next((tile for tile in self.tiles if tile["crop"] == "anthill"), None)
        if self.deck is None:
            seen = [card for hand in self.hands for card in hand] + self.discards
            self.deck = left_over(box_cards(components, self.players), seen)
        if self.neutral and self.neutral["deck"] is None:
            self.neutral["deck"] = left_over(solo_cards(components), self.neutral["discards"])

    # What is where

    def crop(self, tile):
        """The tile's crop table, which is empty for the Anthill and the Lake."""
        return self.components["crops"].get(tile["crop"], {})

    def is_lake(self, cell):
        return self.at[cell]["crop"] == "lake"

    def is_neutral(self, colour):
        return self.players == 1 and colour == NEUTRAL

    def lying(self, tile, colour):
        return tile["drops"][colour] + tile["carried"][colour]

    def is_growing(self, tile):
        crop = self.crop(tile)
        drops = sum(tile["drops"]) + sum(tile["carried"])
        return bool(crop) and drops >= crop["drops"] and tile["germinated"] >= crop.get("pollen", 0)

    def supply(self, colour):
        used = sum(t["drops"][colour] + t["carried"][colour] + t["cloud"][colour] for t in self.tiles)
        return self.components["drops"] - used

    def liftable(self, colour, but=None):
        return sum(self.lying(tile, colour) for tile in self.tiles if tile["cell"] != but)

    def has_a_drop(self, colour):
        """In supply or liftable, which is to say anywhere but in a cloud."""
        return sum(tile["cloud"][colour] for tile in self.tiles) < self.components["drops"]

    def clouds_of(self, colour):
        return [tile["cell"] for tile in self.tiles if tile["cloud"][colour]]

    def cloudless(self):
        return [tile["cell"] for tile in self.tiles if not any(tile["cloud"])]

    def clouds_left(self):
        return self.components["clouds"]["count"] - sum(any(tile["cloud"]) for tile in self.tiles)

    def pollen_left(self):
        on_tiles = sum(tile["dormant"] + tile["germinated"] for tile in self.tiles)
        return self.components["pollen"]["tokens"] - on_tiles - sum(self.pollen)

    def has_marker(self, colour):
        return sum(self.votes[w][colour] for w in WEATHERS) < self.components["voting"]["markers"]

    # Moving pieces

    def score(self, colour, source, points):
        if self.is_neutral(colour):
            self.neutral["points"] += points
        else:
            self.points[colour][source] += points

    def land(self, tile, colour, drops=1):
        if tile["crop"] != "lake":
            tile["drops"][colour] += drops
        elif drops:
            self.events["drops sank in the lake"] += 1

    def take_drop(self, tile, colour, where="drops"):
        tile[where][colour] -= 1
        if tile["developed"] and not self.is_growing(tile):
            tile["developed"] = False
            self.events["developed crop fell short"] += 1

    def remove_cloud(self, tile):
        drops = tile["cloud"]
        tile["cloud"], tile["thunder"] = [0] * len(drops), False
        return drops

    def empty_cloud(self, tile):
        for colour, drops in enumerate(self.remove_cloud(tile)):
            self.land(tile, colour, drops)

    def check_cloud(self, tile):
        drops, clouds = sum(tile["cloud"]), self.components["clouds"]
        if drops >= clouds["overflow_at"]:
            self.events["overflow"] += 1
            self.empty_cloud(tile)
        elif drops >= clouds["thunder_at"]:
            tile["thunder"] = True
        elif drops == 0:
            self.remove_cloud(tile)

    def add_to_cloud(self, tile, colour, drops):
        tile["cloud"][colour] += min(drops, self.supply(colour))
        self.check_cloud(tile)

    def move_cloud(self, source, target):
        """The caller checks the cloud, since the Lake's drops come first."""
        if any(target["cloud"]):
            self.events["clouds merged"] += 1
        target["thunder"] = source["thunder"] or any(target["cloud"])
        for colour, drops in enumerate(self.remove_cloud(source)):
            target["cloud"][colour] += drops

    def rain_one(self, tile, colour):
        tile["cloud"][colour] -= 1
        self.land(tile, colour)
        self.check_cloud(tile)

    def lower_die(self, colour, steps):
        self.dice.remove(steps)
        self.dice = sorted([*self.dice, steps - 1])
        dice = self.components["dice"]
        self.score(colour, "dice", dice["harvest_points"] if steps == 1 else dice["step_points"])

    def discard(self, seat, card):
        self.hands[seat].remove(card)
        self.discards = in_ring_order([*self.discards, card])

    def load_ant(self, colour):
        self.anthill["drops"][colour] -= 1
        self.anthill["carried"][colour] += 1

    def load_ants(self):
        """Load as far as needs no choice. Return whether the First Player must pick a drop."""
        if self.anthill is None or not any(self.anthill["drops"]):
            return False
        empty = self.components["ants"] - sum(sum(tile["carried"]) for tile in self.tiles)
        spare = [colour for colour in self.colours for _ in range(self.anthill["drops"][colour])]
        if 0 < empty < len(spare) and len(set(spare)) > 1:
            return True
        for colour in spare[:empty]:
            self.load_ant(colour)
        return False

    # Asking

    def ask(self, phase, actor=None):
        if actor is not None:
            self.actor = actor
        self.phase = phase
        self.player = self.first_player if phase == "load" else self.actor

    def colour_names(self, counts):
        return {f"colour +{(c - self.player) % len(self.colours)}" for c in self.colours if counts[c]}

    def named_colour(self, name):
        return (self.player + int(name.removeprefix("colour +"))) % len(self.colours)
