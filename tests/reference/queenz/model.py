"""The turns of Queenz, from placing the gardener to the final scoring."""

from collections import Counter
from copy import deepcopy
from itertools import combinations

from tests.reference.chance import shuffle
from tests.reference.queenz.box import (
    LETTER_OF,
    areas,
    around,
    bees,
    beside,
    box_of_fields,
    box_of_orchids,
    colour,
    draw,
    is_orchid,
    normalised,
    opening,
    outline,
)

AUTOMATIC_PHASES = ("orient", "lay", "fill", "keep", "queen")
BAG_STREAM = 1

EVENTS = (
    "three orchids taken",
    "queen swapped",
    "queen swapped for a queen",
    "black orchid taken",
    "black orchid revealed",
    "nothing to keep",
    "two queens kept",
    "arrow crossed",
    "arrow crossed to an empty line",
    "empty line",
    "bag ran out",
    "gardener slid",
    "gardener slid past the arrow",
    "last field on display",
    "field pile ran out",
    "two areas of one colour",
    "areas merged",
    "diversity token",
    "later diversity token",
    "blanks left",
    "all-blank field",
    "last field matched",
    "bee shared by hives",
    "tie broken by bees",
    "shared win",
)


def joined(numbers):
    return "+".join(map(str, numbers))


class Model:
    """Each key of the position is an attribute. Each action's first word names the method that plays it."""

    def __init__(self, options, components, position):
        self.options, self.components = options, components
        self.size = components["garden_size"]
        self.events = Counter()
        self.keys = [key for key in position if key not in ("game", "version", "turn")]
        for key in self.keys:
            setattr(self, key, deepcopy(position[key]))
        if self.bag is None:
            self.bag = list((box_of_orchids(options, components) - self.orchids_in_sight()).elements())
        if self.field_pile is None:
            self.field_pile = list((box_of_fields(components) - self.fields_in_sight()).elements())

    def position(self):
        return {key: deepcopy(getattr(self, key)) for key in self.keys}

    def scores(self):
        totals = [sum(points.values()) for points in self.points]
        if self.phase != "over":
            return totals
        return [total + extra for total, extra in zip(totals, self.options["head_start"], strict=True)]

    def check_setup(self):
        for key, value in opening(self.options, self.components).items():
            assert getattr(self, key) == value, key
        assert [len(row) for row in self.garden] == [self.size] * self.size
        assert all(token is not None for row in self.garden for token in row)
        assert self.orchids_in_sight() + Counter(self.bag) == box_of_orchids(self.options, self.components)
        fields = box_of_fields(self.components)
        assert self.fields_in_sight() + Counter(self.field_pile) == fields
        assert self.display == sorted(self.display)
        assert len(self.display) == min(self.components["display_size"], fields.total())

    def orchids_in_sight(self):
        tokens = [token for row in self.garden for token in row if token]
        tokens += self.revealed + ["black"] * self.black_discarded
        for seat in self.seats:
            tokens += seat["supply"] + [token for _, _, token in seat["squares"] if is_orchid(token)]
        return Counter(tokens)

    def fields_in_sight(self):
        letters = self.display + ([self.field] if self.field else [])
        for seat in self.seats:
            cells = [(x, y) for x, y, _ in seat["squares"]]
            letters += [LETTER_OF[normalised(cells[i : i + 5])] for i in range(0, len(cells), 5)]
        return Counter(letters)

    @property
    def seat(self):
        return self.seats[self.player]

    def room(self):
        return self.components["supply_size"] - len(self.seat["supply"])

    def pieces(self):
        return len(self.seat["supply"]) + self.seat["hives"]

    def unfilled(self):
        return [square for square in self.seat["squares"] if square[2] is None]

    def line(self):
        """The (row, column) of each space that the gardener faces."""
        side, offset = divmod(self.gardener, self.size)
        index = offset if side < 2 else self.size - 1 - offset
        return [(index, i) if side % 2 else (i, index) for i in range(self.size)]

    def line_is_empty(self):
        return all(self.garden[row][column] is None for row, column in self.line())

    def count(self, event, happened=True):
        if happened:
            self.events[event] += 1

    # What may be done

    def legal_actions(self):
        return set() if self.phase == "over" else set(getattr(self, f"{self.phase}_choices")())

    def gardener_choices(self):
        return [f"start gardener at {position}" for position in range(4 * self.size)]

    def turn_choices(self):
        line = [self.garden[row][column] for row, column in self.line()]
        plain = [place for place, token in enumerate(line) if is_orchid(token) and bees(token) == 0]
        takes = [(place,) for place, token in enumerate(line) if token]
        takes += combinations(plain, 2)
        takes += [places for places in combinations(plain, 3) if len({line[i] for i in places}) == 3]
        yield from (f"take {joined(places)}" for places in takes if len(places) <= self.room())
        if self.pieces() >= 5 or self.ender is not None:
            yield from (f"choose field {letter}" for letter in self.display)

    def orient_choices(self):
        outlines = [outline(self.field, k) for k in range(8 if self.components["flip_fields"] else 4)]
        return [f"orient {outlines.index(cells)}" for cells in outlines]

    def lay_choices(self):
        covered = {(x, y) for x, y, _ in self.seat["squares"]}
        if not covered:
            return ["lay at 0,0"]
        shape = outline(self.field, self.orientation)
        border = {other for cell in covered for other in beside(*cell)}
        touching = {(x - dx, y - dy) for x, y in border for dx, dy in shape}
        overlapping = {(x - dx, y - dy) for x, y in covered for dx, dy in shape}
        return [f"lay at {x},{y}" for x, y in touching - overlapping]

    def fill_choices(self):
        yield from (f"fill {token}" for token in self.seat["supply"])
        if self.seat["hives"]:
            yield "fill hive"
        if len(self.unfilled()) > self.pieces():
            yield "fill blank"

    def keep_choices(self):
        indices = [i for i, token in enumerate(self.revealed) if token != "black"]
        counts = [count for count in (1, 2) if count <= self.room()]
        return [f"keep {joined(kept)}" for count in counts for kept in combinations(indices, count)]

    def queen_choices(self):
        squares = enumerate(self.seat["squares"])
        return ["leave queen", *(f"swap queen with {i}" for i, (_, _, token) in squares if is_orchid(token))]

    def apply(self, name):
        assert name in self.legal_actions(), name
        verb, *_, argument = name.split()
        getattr(self, verb)(argument)
        if self.phase in AUTOMATIC_PHASES and len(choices := self.legal_actions()) == 1:
            self.apply(choices.pop())

    # Taking orchids

    def start(self, position):
        self.gardener, self.player, self.phase = int(position), 0, "turn"

    def take(self, places):
        tokens = []
        for place in places.split("+"):
            row, column = self.line()[int(place)]
            tokens.append(self.garden[row][column])
            self.garden[row][column] = None
        self.steps = len(tokens)
        self.count("three orchids taken", len(tokens) == 3)
        if tokens == ["black"]:
            self.reveal()
        else:
            self.receive(tokens)

    def reveal(self):
        self.black_discarded += 1
        self.revealed = draw(self.bag, self.components["black_orchid_reveals"])
        self.phase = "keep"
        self.count("black orchid taken")
        self.count("black orchid revealed", "black" in self.revealed)
        if not self.keep_choices():
            self.count("nothing to keep")
            self.keep("")

    def keep(self, indices):
        chosen = [int(index) for index in indices.split("+") if index]
        kept = [self.revealed[i] for i in chosen]
        self.bag += [token for i, token in enumerate(self.revealed) if i not in chosen]
        self.revealed = []
        shuffle(self.streams, BAG_STREAM, self.bag)
        self.receive(kept)

    def receive(self, tokens):
        self.add_to_supply(tokens)
        self.queens = [token for token in tokens if bees(token) == 1]
        self.count("two queens kept", len(self.queens) == 2)
        self.ask_queen_or_walk()

    def add_to_supply(self, tokens):
        self.seat["supply"] += tokens
        self.seat["supply"].sort(key=lambda t: (self.components["colours"].index(colour(t)), bees(t)))

    def leave(self, _):
        self.queens.pop(0)
        self.ask_queen_or_walk()

    def swap(self, index):
        queen, square = self.queens.pop(0), self.seat["squares"][int(index)]
        self.count("queen swapped")
        self.count("queen swapped for a queen", bees(square[2]) == 1)
        self.seat["supply"].remove(queen)
        self.add_to_supply([square[2]])
        square[2] = queen
        self.ask_queen_or_walk()

    def ask_queen_or_walk(self):
        if self.queens:
            self.phase = "queen"
        else:
            self.walk()
            self.end_turn()

    def walk(self):
        laps, self.gardener = divmod(self.gardener + self.steps, 4 * self.size)
        self.steps = 0
        if laps:
            self.count("arrow crossed to an empty line", self.line_is_empty())
            self.pay_refresh("arrow crossed")
            self.refill_spaces([(row, column) for row in range(self.size) for column in range(self.size)])
            self.refill_display()
        elif self.line_is_empty():
            self.pay_refresh("empty line")
            self.refill_spaces(self.line())
        self.count("gardener slid", self.line_is_empty())
        while self.line_is_empty():
            assert any(any(row) for row in self.garden), "no orchid is left to take"
            self.gardener = (self.gardener + 1) % (4 * self.size)
            self.count("gardener slid past the arrow", self.gardener == 0)

    def pay_refresh(self, event):
        self.count(event)
        self.points[self.player]["refresh"] += self.components["refresh_points"]

    def refill_spaces(self, spaces):
        empty = [(row, column) for row, column in spaces if self.garden[row][column] is None]
        self.count("bag ran out", len(self.bag) < len(empty))
        for (row, column), token in zip(empty, draw(self.bag, len(empty)), strict=False):
            self.garden[row][column] = token

    def refill_display(self):
        missing = self.components["display_size"] - len(self.display)
        self.count("field pile ran out", len(self.field_pile) < missing)
        self.display = sorted(self.display + draw(self.field_pile, missing))

    # Blooming a field

    def choose(self, letter):
        self.display.remove(letter)
        self.field, self.phase = letter, "orient"

    def orient(self, k):
        self.orientation, self.phase = int(k), "lay"

    def lay(self, corner):
        corner_x, corner_y = map(int, corner.split(","))
        new = [[corner_x + x, corner_y + y, None] for x, y in outline(self.field, self.orientation)]
        squares = self.seat["squares"] + new
        left, top = min(x for x, _, _ in squares), min(y for _, y, _ in squares)
        self.seat["squares"] = [[x - left, y - top, token] for x, y, token in squares]
        self.field, self.orientation, self.phase = None, None, "fill"

    def fill(self, token):
        if token == "hive":
            self.seat["hives"] -= 1
        elif token != "blank":
            self.seat["supply"].remove(token)
        self.unfilled()[0][2] = token
        if not self.unfilled():
            self.bloom()

    def bloom(self):
        blanks = sum(token == "blank" for _, _, token in self.seat["squares"])
        self.count("blanks left", blanks > 0)
        self.count("all-blank field", blanks == 5)
        self.make_honey()
        if not self.display:
            self.pay_refresh("last field on display")
            self.refill_display()
        if len(self.seat["squares"]) == 5 * self.components["fields_to_end"]:
            self.count("last field matched", self.ender is not None)
            if self.ender is None:
                self.ender = self.player
        self.end_turn()

    def make_honey(self):
        seat = self.seat
        new = {(x, y) for x, y, _ in seat["squares"][-5:]}
        earlier = [area for _, area in areas(seat["squares"][:-5])]
        made = []
        for shade, area in areas(seat["squares"]):
            if len(area) >= 2 and area & new:
                self.points[self.player]["honey"] += len(area)
                self.count("areas merged", sum(part <= area for part in earlier) > 1)
                made.append(shade)
        self.count("two areas of one colour", len(set(made)) < len(made))
        seat["pots"] = [shade for shade in self.components["colours"] if shade in seat["pots"] + made]
        if seat["pots"] == self.components["colours"] and seat["diversity"] is None:
            seat["diversity"] = sum(other["diversity"] is not None for other in self.seats)
            self.count("later diversity token" if seat["diversity"] else "diversity token")

    # The end

    def end_turn(self):
        self.player, self.phase = (self.player + 1) % len(self.seats), "turn"
        if self.player == self.ender:
            self.end_game()

    def end_game(self):
        self.player, self.phase, self.ending = 0, "over", "last_field"
        bees_on_fields = []
        for seat, points in zip(self.seats, self.points, strict=True):
            bees_at = {(x, y): bees(token) for x, y, token in seat["squares"] if bees(token)}
            hives = [(x, y) for x, y, token in seat["squares"] if token == "hive"]
            visited = [cell for hive in hives for cell in around(*hive) if cell in bees_at]
            self.count("bee shared by hives", len(set(visited)) < len(visited))
            points["hives"] = sum(bees_at[cell] for cell in visited)
            if seat["diversity"] is not None:
                points["diversity"] = self.components["diversity_points"][seat["diversity"]]
            bees_on_fields.append(sum(bees_at.values()))
        scores = self.scores()
        ranks = list(zip(scores, bees_on_fields, strict=True))
        self.winners = [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]
        self.count("tie broken by bees", scores.count(max(scores)) > len(self.winners))
        self.count("shared win", len(self.winners) > 1)
