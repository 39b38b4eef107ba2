"""Turns, harvests and endings."""

import random
from collections import Counter

from tests.reference.planet_bee import objectives
from tests.reference.planet_bee.geometry import (
    DIRECTIONS,
    as_cells,
    board_of,
    distinct_rotations,
    group_of,
    placed,
    plus,
)
from tests.reference.planet_bee.objectives import CARD_KEYS, DECK_OF, DECKS

PLANT_OF = {"yellow": "wheat", "red": "apple", "purple": "berries"}
HABITAT_OF = {"sheep": "fence", "rabbit": "log", "bird": "birdhouse"}
SOURCE_OF = {"sheep": "sheep", "rabbit": "rabbits", "bird": "birds"}
SOURCES = ("bees", *SOURCE_OF.values(), *(f"{deck}_objective" for deck in DECKS))
SPRING = ("spring", "spring")

EVENTS = (
    "ending: track",
    "ending: dome",
    "ending: stuck",
    "dome and track filled in one round",
    "track overflowed",
    "track filled twice in a round",
    "harvest: animals",
    "harvest: bees",
    "harvest: both",
    "forced pass",
    "pass with an animal on offer",
    "pile ran out",
    "part-filled group taken",
    "empty development tile in the row",
    "affordable group did not fit",
    "springs ran out",
    "spring as first tile",
    "choice of partner",
    "bees of a colour ran out",
    "flowers left without a bee",
    *(f"{species} supply ran out" for species in HABITAT_OF),
    *(f"top score on card {card}" for card in CARD_KEYS),
    "tie broken by tokens",
    "shared win",
)


class Dome:
    def __init__(self, data):
        self.water = data["water"]
        self.oxygen = data["oxygen"]
        self.hexes = {(q, r): word for q, r, word in data["hexes"]}
        self.bees = [as_cells(pair) for pair in data["bees"]]
        self.animals = [(as_cells(animal["cells"]), animal["species"]) for animal in data["animals"]]

    def to_dict(self):
        return {
            "water": self.water,
            "oxygen": self.oxygen,
            "hexes": [[q, r, word] for (q, r), word in sorted(self.hexes.items())],
            "bees": [as_lists(pair) for pair in sorted(self.bees)],
            "animals": [{"species": kind, "cells": as_lists(cells)} for cells, kind in sorted(self.animals)],
        }

    def cells_of(self, word):
        return {cell for cell, here in self.hexes.items() if here == word}

    def vacant(self, word):
        """The hexes of that kind that carry no bee or animal."""
        return self.cells_of(word).difference(*self.bees, *(cells for cells, _ in self.animals))

    def bees_of(self, colour):
        return sum(self.hexes[first] == colour for first, _ in self.bees)

    def animals_of(self, species):
        return sum(kind == species for _, kind in self.animals)


def as_lists(cells):
    return [list(cell) for cell in cells]


def read_tiles(entries):
    return [(entry["shape"], entry["tile"]) for entry in entries]


def write_tiles(tiles):
    return [{"shape": shape, "tile": tile} for shape, tile in tiles]


def box_of(components):
    return {s["name"]: [" ".join(tile.split()) for tile in s["tiles"]] for s in components["shapes"]}


def without(items, gone):
    return list((Counter(items) - Counter(gone)).elements())


class Model:
    def __init__(self, options, components, position):
        self.options = options
        self.components = components
        self.players = options["players"]
        side = "four_players" if self.players == 4 else "two_or_three_players"
        self.board = board_of(tuple(components["dome"][side]))
        self.shapes = {shape["name"]: as_cells(shape["cells"]) for shape in components["shapes"]}
        self.shapes["spring"] = ((0, 0),)
        track = components["water_track"]
        covered = {2: track["covered_for_two"], 3: track["covered_for_three"], 4: 0}
        self.track_length = track["spaces"] - covered[self.players]
        self.events = Counter()
        self.offered = None  # the legal actions, kept until the next decision

        self.player = position["player"]
        self.points = [dict(points) for points in position["points"]]
        self.ending = position["ending"]
        self.winners = list(position["winners"])
        self.streams = list(position["streams"])
        self.objectives = list(position["objectives"])
        self.row = [read_tiles(slot) for slot in position["row"]]
        self.laid = {shape: list(tiles) for shape, tiles in position["laid"].items()}
        self.used_harvests = list(position["used_harvests"])
        self.track = position["track"]
        self.harvests_due = position["harvests_due"]
        self.passes = position["passes"]
        self.domes = [Dome(dome) for dome in position["domes"]]
        self.phase = position["phase"]
        self.hand = read_tiles(position["hand"])
        self.piece = position["piece"]
        self.animal = position["animal"]
        self.rotation = position["rotation"]
        self.flowers = list(as_cells(position["flowers"]))
        self.piles = {}
        for shape, tiles in box_of(components).items():
            pile = (position["piles"] or {}).get(shape)
            self.piles[shape] = without(tiles, self.drawn(shape)) if pile is None else list(pile)
        unused = without(components["harvest_tiles"], self.used_harvests)
        self.harvests = unused if position["harvests"] is None else list(position["harvests"])

    def position(self):
        return {
            "player": self.player,
            "points": [dict(points) for points in self.points],
            "ending": self.ending,
            "winners": list(self.winners),
            "streams": list(self.streams),
            "objectives": list(self.objectives),
            "row": [write_tiles(slot) for slot in self.row],
            "piles": {shape: list(pile) for shape, pile in self.piles.items()},
            "laid": {shape: sorted(tiles) for shape, tiles in self.laid.items()},
            "harvests": list(self.harvests),
            "used_harvests": sorted(self.used_harvests),
            "track": self.track,
            "harvests_due": self.harvests_due,
            "passes": self.passes,
            "domes": [dome.to_dict() for dome in self.domes],
            "phase": self.phase,
            "hand": write_tiles(self.hand),
            "piece": self.piece,
            "animal": self.animal,
            "rotation": self.rotation,
            "flowers": as_lists(self.flowers),
        }

    def scores(self):
        extra = self.options["head_start"] if self.ending else [0] * self.players
        return [sum(points.values()) + more for points, more in zip(self.points, extra, strict=True)]

    def check_setup(self):
        position = self.position()
        for key, value in opening(self.options, self.components).items():
            assert position[key] == value, key
        assert [DECK_OF[card] for card in self.objectives] == list(DECKS)
        assert set(self.options.get("objectives") or ()) <= set(self.objectives)
        assert sorted(self.harvests) == sorted(self.components["harvest_tiles"])
        assert [[shape for shape, _ in slot] for slot in self.row] == self.components["development_tiles"]
        for shape, tiles in box_of(self.components).items():
            assert sorted(self.piles[shape] + self.drawn(shape)) == sorted(tiles), shape
            filled = [tile is not None for slot in self.row for kind, tile in slot if kind == shape]
            assert filled == [i < len(tiles) for i in range(len(filled))], shape

    # What is where

    @property
    def dome(self):
        return self.domes[self.player]

    def drawn(self, shape):
        on_show = [tile for tiles in (*self.row, self.hand) for kind, tile in tiles if kind == shape and tile]
        return on_show + self.laid[shape]

    def springs_left(self):
        return self.components["springs"] - sum(len(dome.cells_of("spring")) for dome in self.domes)

    def bees_left(self, colour):
        return self.components["bees_per_colour"] - sum(dome.bees_of(colour) for dome in self.domes)

    def animals_left(self, species):
        return self.components["animals"][species]["supply"] - sum(d.animals_of(species) for d in self.domes)

    def group_at(self, slot):
        return [(shape, tile) for shape, tile in self.row[slot] if tile is not None]

    # Legal actions: each phase maps an action's name to the method that does it and its argument

    def legal_actions(self):
        return set(self.choices())

    def choices(self):
        if self.offered is None:
            self.offered = {} if self.ending else dict(getattr(self, f"{self.phase}_choices")())
        return self.offered

    def turn_choices(self):
        choices = {}
        for slot, cost in enumerate(self.components["slot_costs"]):
            if self.group_at(slot) and cost <= self.dome.water and self.fits(self.group_at(slot)):
                choices[f"take group {slot + 1}"] = (self.take_group, slot)
        if self.springs_left() and self.fits([SPRING]):
            choices["take spring"] = (self.take_spring,)
        return choices or {"pass": (self.pass_turn,)}

    def piece_choices(self):
        for piece, tile in enumerate(self.hand):
            if tile not in self.hand[:piece] and self.can_place(piece, None):
                yield f"piece {piece + 1}", (self.choose, piece, None)

    def rotation_choices(self):
        for rotation in self.rotations(self.piece, self.animal):
            if any(self.anchors(self.piece, self.animal, rotation)):
                yield f"rotation {rotation}", (self.rotate, rotation)

    def cell_choices(self):
        place = self.place_animal if self.animal else self.lay_tile
        for q, r in self.anchors(self.piece, self.animal, self.rotation):
            yield f"place at {q},{r}", (place, (q, r))

    def partner_choices(self):
        for direction, partner in self.partners(self.flowers[0]).items():
            yield f"pair {direction}", (self.pair, partner)

    def animal_choices(self):
        for species in HABITAT_OF:
            can_pay = self.dome.oxygen >= self.components["animals"][species]["cost"]
            if can_pay and self.animals_left(species) and self.can_place(None, species):
                yield f"buy {species}", (self.choose, None, species)
        yield "end turn", (self.end_turn,)

    def fits(self, tiles):
        return self.board.all_fit(set(self.dome.hexes), [self.shapes[shape] for shape, _ in tiles])

    def shape_and_words(self, piece, animal):
        """Of a tile in hand or of an animal: here and below, one of the two is None."""
        if animal:
            shape = as_cells(self.components["animals"][animal]["cells"])
            return shape, (animal,) * len(shape)
        shape, tile = self.hand[piece]
        return self.shapes[shape], tuple(tile.split())

    def rotations(self, piece, animal):
        return distinct_rotations(*self.shape_and_words(piece, animal))

    def anchors(self, piece, animal, rotation):
        shape, _ = self.shape_and_words(piece, animal)
        if animal:
            habitat = self.dome.vacant(HABITAT_OF[animal])
            return [cell for cell in habitat if habitat.issuperset(placed(shape, rotation, cell))]
        rest = [self.shapes[kind] for i, (kind, _) in enumerate(self.hand) if i != piece]
        return self.board.safe_anchors(set(self.dome.hexes), shape, rotation, rest)

    def can_place(self, piece, animal):
        return any(any(self.anchors(piece, animal, rotation)) for rotation in self.rotations(piece, animal))

    def partners(self, flower):
        free = self.dome.vacant(self.dome.hexes[flower])
        beside = {direction: plus(flower, step) for direction, step in DIRECTIONS.items()}
        return {direction: cell for direction, cell in beside.items() if flower in free and cell in free}

    # Playing

    def apply(self, name):
        self.decide(name)
        while self.phase != "turn" and len(self.choices()) == 1:
            self.decide(next(iter(self.choices())))

    def decide(self, name):
        if self.phase == "turn":
            self.note_groups_out_of_reach()
        if self.phase == "partner":
            self.note("choice of partner", len(self.choices()) > 1)
        method, *arguments = self.choices()[name]
        method(*arguments)
        self.offered = None

    def note(self, event, happened=True):
        if happened:
            self.events[event] += 1

    def note_groups_out_of_reach(self):
        for slot, cost in enumerate(self.components["slot_costs"]):
            if not self.group_at(slot):
                self.note("empty development tile in the row")
            elif cost <= self.dome.water and f"take group {slot + 1}" not in self.choices():
                self.note("affordable group did not fit")

    def take_group(self, slot):
        self.pay(self.components["slot_costs"][slot])
        self.hand = self.group_at(slot)
        spaces = self.row.pop(slot)
        self.note("part-filled group taken", len(self.hand) < len(spaces))
        self.row.append([(shape, self.draw(shape)) for shape, _ in spaces])
        self.phase = "piece"

    def pay(self, cost):
        self.dome.water -= cost
        self.track += cost
        while self.track >= self.track_length:
            self.track -= self.track_length
            self.note("track overflowed", self.track > 0)
            self.note("track filled twice in a round", self.harvests_due == 1)
            self.harvests_due = min(self.harvests_due + 1, len(self.harvests) + 1)

    def draw(self, shape):
        self.note("pile ran out", len(self.piles[shape]) == 1)
        return self.piles[shape].pop(0) if self.piles[shape] else None

    def take_spring(self):
        self.note("springs ran out", self.springs_left() == 1)
        self.note("spring as first tile", not self.dome.hexes)
        self.hand = [SPRING]
        self.phase = "piece"

    def pass_turn(self):
        self.note("forced pass")
        self.passes += 1
        self.phase = "animal"
        self.note("pass with an animal on offer", len(dict(self.animal_choices())) > 1)

    def choose(self, piece, animal):
        self.piece, self.animal = piece, animal
        self.phase = "rotation"

    def rotate(self, rotation):
        self.rotation = rotation
        self.phase = "cell"

    def lay_tile(self, anchor):
        shape, words = self.shape_and_words(self.piece, None)
        hexes = dict(zip(placed(shape, self.rotation, anchor), words, strict=True))
        kind, tile = self.hand.pop(self.piece)
        if kind != "spring":
            self.laid[kind].append(tile)
        self.piece = self.rotation = None
        self.dome.hexes.update(hexes)
        for cell in hexes:
            self.collect_income(cell)
        self.flowers = sorted(cell for cell, word in hexes.items() if word in PLANT_OF)
        self.look_at_flowers()

    def collect_income(self, cell):
        dome, income = self.dome, self.components["income"]
        word = dome.hexes[cell]
        if cell in self.board.water_icons:
            dome.water += income["water_icon"]
        if cell in self.board.oxygen_icons:
            dome.oxygen += income["oxygen_icon"]
        if word == "spring":
            dome.water += income["spring"]
        if word == "puddle":
            others = len(group_of(cell, dome.cells_of("puddle"))) - 1
            dome.water += income["puddle"] + others * income["connected_puddle"]
        if word == "tree":
            others = len(group_of(cell, dome.cells_of("tree"))) - 1
            dome.oxygen += income["tree"] + others * income["connected_tree"]

    def look_at_flowers(self):
        while self.flowers:
            if self.partners(self.flowers[0]):
                if self.bees_left(self.dome.hexes[self.flowers[0]]):
                    self.phase = "partner"
                    return
                self.note("flowers left without a bee")
            self.flowers.pop(0)
        self.phase = "piece" if self.hand else "animal"

    def pair(self, partner):
        self.dome.bees.append(tuple(sorted([self.flowers[0], partner])))
        self.note("bees of a colour ran out", not self.bees_left(self.dome.hexes[partner]))
        self.look_at_flowers()

    def place_animal(self, anchor):
        shape, _ = self.shape_and_words(None, self.animal)
        self.dome.oxygen -= self.components["animals"][self.animal]["cost"]
        self.dome.animals.append((tuple(sorted(placed(shape, self.rotation, anchor))), self.animal))
        self.note(f"{self.animal} supply ran out", not self.animals_left(self.animal))
        self.animal = self.rotation = None
        self.phase = "animal"

    # Rounds and scoring

    def end_turn(self):
        self.phase = "turn"
        self.player = (self.player + 1) % self.players
        if self.player == 0:
            self.end_round()

    def end_round(self):
        dome_filled = any(self.board.dark <= set(dome.hexes) for dome in self.domes)
        self.note("dome and track filled in one round", dome_filled and self.harvests_due)
        if self.harvests_due > len(self.harvests):
            self.ending = "track"
        elif dome_filled:
            self.ending = "dome"
        elif self.passes == self.players:
            self.ending = "stuck"
        for _ in range(self.harvests_due or (1 if self.ending else 0)):
            self.harvest()
        self.harvests_due = self.passes = 0
        if self.ending:
            self.note(f"ending: {self.ending}")
            self.score_objectives()
            self.find_winners()

    def harvest(self):
        kind = self.components["final_harvest"]
        if self.harvests:
            kind = self.harvests.pop(0)
            self.used_harvests.append(kind)
        self.note(f"harvest: {kind}")
        for dome, points in zip(self.domes, self.points, strict=True):
            if kind in ("bees", "both"):
                for colour, plant in PLANT_OF.items():
                    points["bees"] += dome.bees_of(colour) * len(dome.cells_of(plant))
            if kind in ("animals", "both"):
                for _, species in dome.animals:
                    points[SOURCE_OF[species]] += self.components["animals"][species]["points"]

    def score_objectives(self):
        for card in self.objectives:
            values = self.components["objectives"][CARD_KEYS[card]]
            top = len(values["points"]) - 1
            for dome, points in zip(self.domes, self.points, strict=True):
                count = objectives.count(card, values, dome, self.board.perimeter)
                points[f"{DECK_OF[card]}_objective"] += values["points"][min(count, top)]
                self.note(f"top score on card {card}", count >= top)

    def find_winners(self):
        scores = self.scores()
        leaders = [seat for seat, score in enumerate(scores) if score == max(scores)]
        tokens = {seat: self.domes[seat].water + self.domes[seat].oxygen for seat in leaders}
        self.winners = [seat for seat in leaders if tokens[seat] == max(tokens.values())]
        self.note("tie broken by tokens", len(self.winners) < len(leaders))
        self.note("shared win", len(self.winners) > 1)


def opening(options, components):
    """The part of the opening position that chance has no say in."""
    seats = range(options["players"])
    water = components["starting_water"]
    return {
        "player": 0,
        "points": [dict.fromkeys(SOURCES, 0) for _ in seats],
        "ending": None,
        "winners": [],
        "laid": {shape["name"]: [] for shape in components["shapes"]},
        "used_harvests": [],
        "track": 0,
        "harvests_due": 0,
        "passes": 0,
        "domes": [{"water": water, "oxygen": 0, "hexes": [], "bees": [], "animals": []} for _ in seats],
        "phase": "turn",
        "hand": [],
        "piece": None,
        "animal": None,
        "rotation": None,
        "flowers": [],
    }


def deal(options, components, seed):
    rng = random.Random(seed)
    piles = {shape: rng.sample(tiles, len(tiles)) for shape, tiles in box_of(components).items()}
    cards = {deck: rng.choice(numbers) for deck, numbers in DECKS.items()}
    cards.update({DECK_OF[card]: card for card in options.get("objectives") or ()})
    row = [
        write_tiles((shape, piles[shape].pop(0) if piles[shape] else None) for shape in shapes)
        for shapes in components["development_tiles"]
    ]
    return {
        **opening(options, components),
        "streams": [rng.getrandbits(64) for _ in range(4)],
        "objectives": sorted(cards.values()),
        "row": row,
        "piles": piles,
        "harvests": rng.sample(components["harvest_tiles"], len(components["harvest_tiles"])),
    }
