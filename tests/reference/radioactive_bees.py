"""Radioactive Bees in plain Python, written from the rulebook and the manual page alone."""

from collections import Counter
from copy import deepcopy
from functools import cache

from tests.reference.chance import below, shuffle

SHAPES = ("triangle", "angle", "line")
POWERS = ("freezer", "thief", "uploader", "downloader")
SOURCES = ("covered", "stolen", "rings", "queens", "start", "losses")
DEALS = {2: "two_colours", 3: "three_colours", 4: "four_colours"}

EVENTS = (
    *(f"{power} played" for power in POWERS),
    *(f"{power} covers a bee" for power in POWERS),
    "thief covers its player's own bee",
    "uploader makes a queen",
    "downloader removes a ring",
    "action tile below the duty layer",
    "action tile without a regular fit",
    "action tile supports a tile",
    "action tile lost unused",
    "pass",
    "seat skipped with tiles left",
    "seat skipped with no tiles left",
    "seat places after a skip or a pass",
    "gap filled below the top layer",
    "tile on the fourth layer",
    "tile on the fifth layer or higher",
    "bee one ring short of a queen covered",
    "solo loss cut off at zero",
    "several queens",
    "shared win",
    "solo win",
    "ending: queen",
    "ending: round_cap",
    "ending: out_of_points",
)

VARIANTS = [
    {"players": 2},
    {"players": 3},
    {"players": 4, "head_start": [0.0, 1.0, 2.5, -1.0]},
    {"players": 2, "action_tiles": True, "head_start": [0.5, 0.0]},
    {"players": 3, "action_tiles": True},
    {"players": 4, "action_tiles": True},
    {"players": 1},
    {"players": 1, "colours": 3, "hard_losses": True},
    {"players": 1, "colours": 2, "starting_score": 60, "head_start": [1.5]},
]


def board_cells(components):
    board = components["board"]
    span = range(-board["radius"], board["radius"] + 1)
    hexagon = [(q, r) for q in span for r in span if q + r in span]
    return tuple(map(tuple, board["cells"] or hexagon))


def colour_count(options):
    return options["colours"] if options["players"] == 1 else options["players"]


def tile_shapes(options, components):
    """The name of each tile's shape, by its number within a colour."""
    counts = components["deals"][DEALS[colour_count(options)]]
    return [shape for shape, count in zip(SHAPES, counts, strict=True) for _ in range(count)]


@cache
def laid(outline, rotation, anchor):
    """Where an outline's cells lie, in their listed order."""
    cells = [(q - outline[0][0], r - outline[0][1]) for q, r in outline]
    for _ in range(rotation):
        cells = [(-r, q + r) for q, r in cells]
    return tuple((q + anchor[0], r + anchor[1]) for q, r in cells)


@cache
def footprints(outline, board):
    """Each set of board cells that the outline can cover: a cell, the others, and its (rotation, anchor)s."""
    ways = {}
    for rotation in range(6):
        for anchor in board:
            cells = laid(outline, rotation, anchor)
            if all(cell in board for cell in cells):
                ways.setdefault(tuple(sorted(cells)), []).append((rotation, anchor))
    return [(cells[0], cells[1:], poses) for cells, poses in ways.items()]


@cache
def distinct_rotations(outline, contents):
    """The lowest rotation for each different pattern of cells and contents."""
    lowest = {}
    for rotation in range(6):
        cells = laid(outline, rotation, (0, 0))
        q0, r0 = min(cells)
        pattern = frozenset(zip([(q - q0, r - r0) for q, r in cells], contents, strict=True))
        lowest.setdefault(pattern, rotation)
    return set(lowest.values())


def deal_action_tiles(options, streams, stream):
    if not options["action_tiles"]:
        return []
    powers = list(POWERS)
    shuffle(streams, stream, powers)
    return powers[: options["players"]]


def deal(options, components, seed):
    """An opening position."""
    streams = [below([seed + k], 0, 2**32) for k in range(4)]
    start = options["starting_score"] if options["players"] == 1 else 0
    bees = [sum(components["shapes"][shape]["bees"]) for shape in tile_shapes(options, components)]
    return {
        "player": 0,
        "points": [dict.fromkeys(SOURCES, 0) | {"start": start} for _ in range(options["players"])],
        "ending": None,
        "winners": [],
        "streams": streams,
        "round": 1,
        "rings": [[[0] * count for count in bees] for _ in range(colour_count(options))],
        "board": [],
        "action_tiles": deal_action_tiles(options, streams, 0),
        "passes": 0,
        "chosen_tile": None,
        "chosen_rotation": None,
    }


class Model:
    """A piece is (colour, tile number or power). A bee is (colour, tile number, its index on the tile)."""

    def __init__(self, options, components, position):
        self.options = options
        self.components = components
        self.values = components["values"]
        self.queen_level = len(self.values["covered"])
        self.players = options["players"]
        self.solo = self.players == 1
        self.cells = board_cells(components)
        self.shapes = tile_shapes(options, components)
        self.outlines = {shape: tuple(map(tuple, components["shapes"][shape]["cells"])) for shape in SHAPES}
        self.outlines["action"] = tuple(map(tuple, components["action_tile"]["cells"]))
        self.footprints = {shape: footprints(outline, self.cells) for shape, outline in self.outlines.items()}
        self.events = Counter()

        position = deepcopy(position)
        self.player = position["player"]
        self.points = position["points"]
        self.ending = position["ending"]
        self.winners = position["winners"]
        self.streams = position["streams"]
        self.round = position["round"]
        self.rings = position["rings"]
        self.action_tiles = position["action_tiles"]
        self.passes = position["passes"]
        self.chosen_tile = position["chosen_tile"]
        self.chosen_rotation = position["chosen_rotation"]
        self.clear_board()
        for entry in sorted(position["board"], key=lambda entry: entry["layer"]):
            piece = entry["colour"], entry["tile"]
            self.lay(piece, entry["rotation"], tuple(entry["anchor"]))
            assert self.placed[piece][0] == entry["layer"]

    def position(self):
        board = sorted((*where, *piece) for piece, where in self.placed.items())
        return {
            "player": self.player,
            "points": [dict(points) for points in self.points],
            "ending": self.ending,
            "winners": list(self.winners),
            "streams": list(self.streams),
            "round": self.round,
            "rings": [[list(levels) for levels in tiles] for tiles in self.rings],
            "board": [
                {"colour": colour, "tile": tile, "layer": layer, "rotation": rotation, "anchor": list(anchor)}
                for layer, anchor, rotation, colour, tile in board
            ],
            "action_tiles": list(self.action_tiles),
            "passes": self.passes,
            "chosen_tile": self.chosen_tile,
            "chosen_rotation": self.chosen_rotation,
        }

    def check_setup(self):
        actual = self.position()
        for key, value in deal(self.options, self.components, 0).items():
            if key not in ("streams", "action_tiles"):
                assert actual[key] == value, key
        dealt = self.players if self.options["action_tiles"] else 0
        assert len(self.action_tiles) == len(set(self.action_tiles) & set(POWERS)) == dealt

    def scores(self):
        extra = self.options["head_start"] if self.ending else [0] * self.players
        return [sum(points.values()) + start for points, start in zip(self.points, extra, strict=True)]

    # The board

    def clear_board(self):
        self.placed = {}  # piece: (layer, anchor, rotation)
        self.height = dict.fromkeys(self.cells, 0)
        self.top_piece = dict.fromkeys(self.cells)
        self.top_bee = dict.fromkeys(self.cells)
        owned = self.shapes * len(self.rings) if self.solo else self.shapes
        self.hands = [dict(enumerate(owned)) for _ in range(self.players)]
        self.known_fits = {}
        self.skipped = set()  # only for the events

    def shape(self, piece):
        return "action" if piece[1] in POWERS else self.shapes[piece[1]]

    def bees_on(self, piece):
        """The bee, or None, on each cell of a piece."""
        if piece[1] in POWERS:
            return [None] * len(self.outlines["action"])
        flags = self.components["shapes"][self.shape(piece)]["bees"]
        return [(*piece, sum(flags[:i])) if flag else None for i, flag in enumerate(flags)]

    def level(self, bee):
        colour, tile, index = bee
        return self.rings[colour][tile][index]

    def add_rings(self, bee, count):
        colour, tile, index = bee
        self.rings[colour][tile][index] += count

    def lay(self, piece, rotation, anchor):
        self.placed[piece] = self.height[anchor] + 1, anchor, rotation
        cells = laid(self.outlines[self.shape(piece)], rotation, anchor)
        for cell, bee in zip(cells, self.bees_on(piece), strict=True):
            self.height[cell] += 1
            self.top_piece[cell] = piece
            self.top_bee[cell] = bee
        colour, tile = piece
        if self.solo:
            del self.hands[0][colour * len(self.shapes) + tile]
        elif tile not in POWERS:
            del self.hands[colour][tile]
        self.known_fits = {}

    def fits(self, shape):
        """{layer: [(rotation, anchor), ...]} for every layer on which the shape fits."""
        if shape not in self.known_fits:
            found = self.known_fits[shape] = {}
            height, top = self.height, self.top_piece
            for first, others, poses in self.footprints[shape]:
                below_first = height[first]
                for cell in others:
                    if height[cell] != below_first:
                        break
                else:
                    if below_first == 0 or any(top[cell] != top[first] for cell in others):
                        found.setdefault(below_first + 1, []).extend(poses)
        return self.known_fits[shape]

    # What the mover may do

    def piece(self, choice):
        """The piece that a tile action's number or power names."""
        if self.solo:
            return divmod(choice, len(self.shapes))
        return self.player, choice

    def hand(self):
        """{the number in its action: its shape} for the mover's unplaced regular tiles."""
        return self.hands[self.player]

    def duty_layer(self):
        return min((layer for shape in set(self.hand().values()) for layer in self.fits(shape)), default=None)

    def held_power(self):
        if self.action_tiles and (self.player, self.action_tiles[self.player]) not in self.placed:
            return self.action_tiles[self.player]
        return None

    def poses(self, shape):
        """Every (rotation, anchor) that the layer rules leave to the mover for a shape."""
        fits, duty = self.fits(shape), self.duty_layer()
        if shape != "action":
            return fits.get(duty, [])
        highest = min(fits, default=0) if duty is None else duty
        return [pose for layer in fits if layer <= highest for pose in fits[layer]]

    def tile_actions(self):
        duty = self.duty_layer()
        names = {f"tile {n}" for n, shape in self.hand().items() if duty in self.fits(shape)}
        if self.held_power() and self.poses("action"):
            names.add(self.held_power())
            if duty is None:
                names.add("pass")
        return names

    def legal_actions(self):
        if self.ending:
            return set()
        if self.chosen_tile is None:
            return self.tile_actions()
        piece = self.piece(self.chosen_tile)
        shape = self.shape(piece)
        poses = self.poses(shape)
        if self.chosen_rotation is None:
            contents = tuple(None if bee is None else self.level(bee) for bee in self.bees_on(piece))
            rotations = {k for k, _ in poses} & distinct_rotations(self.outlines[shape], contents)
            return {f"rotate {k}" for k in rotations}
        return {f"place at {q},{r}" for k, (q, r) in poses if k == self.chosen_rotation}

    # Playing

    def apply(self, name):
        words = name.split()
        if name == "pass":
            self.events["pass"] += 1
            self.skipped.add(self.player)
            self.passes += 1
            self.next_turn()
        elif name in POWERS:
            self.chosen_tile = name
        elif words[0] == "tile":
            self.chosen_tile = int(words[1])
        elif words[0] == "rotate":
            self.chosen_rotation = int(words[1])
        else:
            self.place(tuple(int(number) for number in words[2].split(",")))
        if self.chosen_tile is not None:
            choices = self.legal_actions()
            if len(choices) == 1:
                self.apply(choices.pop())

    def place(self, anchor):
        piece, rotation = self.piece(self.chosen_tile), self.chosen_rotation
        cells = laid(self.outlines[self.shape(piece)], rotation, anchor)
        self.count_placement(piece, cells)
        for bee in filter(None, (self.top_bee[cell] for cell in cells)):
            self.cover(bee, piece)
        self.lay(piece, rotation, anchor)
        self.chosen_tile = self.chosen_rotation = None
        self.passes = 0
        if self.solo and sum(self.points[0].values()) == 0:
            self.finish("out_of_points")
        else:
            self.next_turn()

    def cover(self, bee, piece):
        owner, level = bee[0], self.level(bee)
        colour, tile = piece
        value = self.values["covered"][level]
        self.note("bee one ring short of a queen covered", level == self.queen_level - 1)
        self.note(f"{tile} covers a bee", tile in POWERS)
        if self.solo:
            loss = self.components["solo"]["same_colour_loss" if owner == colour else "other_colour_loss"]
            if self.options["hard_losses"]:
                loss *= value
            left = sum(self.points[0].values())
            self.note("solo loss cut off at zero", 0 < left < loss)
            self.points[0]["losses"] -= min(loss, left)
        elif tile == "thief":
            self.note("thief covers its player's own bee", owner == colour)
            if owner != colour:
                self.points[colour]["stolen"] += value
        elif tile == "uploader":
            self.add_rings(bee, 1)
            self.note("uploader makes a queen", level + 1 == self.queen_level)
        elif tile == "downloader":
            if level > 0:
                self.add_rings(bee, -1)
                self.note("downloader removes a ring")
        elif tile != "freezer" and owner != colour:
            self.points[owner]["covered"] += value

    def next_turn(self):
        while self.passes < self.players:
            self.player = (self.player + 1) % self.players
            if self.duty_layer() or (self.held_power() and self.fits("action")):
                return
            self.note("seat skipped with tiles left" if self.hand() else "seat skipped with no tiles left")
            self.skipped.add(self.player)
            self.passes += 1
        self.end_round()

    def end_round(self):
        self.passes = 0
        for bee in filter(None, self.top_bee.values()):
            self.add_rings(bee, 1)
        for piece in enumerate(self.action_tiles):
            self.note("action tile lost unused", piece not in self.placed)
        queens = sum(levels.count(self.queen_level) for tiles in self.rings for levels in tiles)
        self.note("several queens", queens > 1)
        if queens:
            self.finish("queen")
        elif self.round == self.components["round_cap"]:
            self.finish("round_cap")
        else:
            self.clear_board()
            self.round += 1
            self.action_tiles = deal_action_tiles(self.options, self.streams, 1)
            self.player = (self.round - 1) % self.players

    def finish(self, ending):
        self.ending = ending
        self.player = 0
        self.note(f"ending: {ending}")
        if self.solo:
            self.winners = [0] if ending == "queen" else []
            self.note("solo win", ending == "queen")
            return
        for points, tiles in zip(self.points, self.rings, strict=True):
            for level in (level for levels in tiles for level in levels):
                if level == self.queen_level:
                    points["queens"] += self.values["queen"]
                else:
                    points["rings"] += self.values["final"][level]
        scores = self.scores()
        self.winners = [seat for seat, score in enumerate(scores) if score == max(scores)]
        self.note("shared win", len(self.winners) > 1)

    # Rare rules

    def note(self, event, happened=True):
        if happened:
            self.events[event] += 1

    def count_placement(self, piece, cells):
        layer = self.height[cells[0]] + 1
        self.note("tile on the fourth layer", layer == 4)
        self.note("tile on the fifth layer or higher", layer > 4)
        self.note("gap filled below the top layer", layer < max(self.height.values()))
        self.note("seat places after a skip or a pass", self.player in self.skipped)
        self.skipped.discard(self.player)
        if layer > 1:
            self.note("action tile supports a tile", any(self.top_piece[cell][1] in POWERS for cell in cells))
        if piece[1] in POWERS:
            duty = self.duty_layer()
            self.note(f"{piece[1]} played")
            self.note("action tile without a regular fit", duty is None)
            self.note("action tile below the duty layer", duty is not None and layer < duty)
