"""The rules, and what each player knows."""

import copy
import json
from collections import Counter
from fractions import Fraction
from itertools import product

from tests.reference.chance import shuffle
from tests.reference.pollen.cards import (
    COLUMNS,
    SEATS,
    SPECIES,
    deal,
    face,
    full_set,
    has_hole,
    is_move,
    moved,
    owner,
    without,
)
from tests.reference.pollen.worlds import card_arrangements, gift_arrangements

PLAIN_KEYS = (
    *("player", "points", "ending", "winners", "round", "phase", "action_points"),
    *("hands", "decks", "discards", "objectives", "gifts", "known", "hand_shown"),
)


class Model:
    def __init__(self, options, components, position):
        self.options, self.components = options, components
        self.events = Counter()
        for key in PLAIN_KEYS:
            setattr(self, key, copy.deepcopy(position[key]))
        self.streams = list(position.get("streams", [0] * 4))
        self.sides = [{}, {}]
        for entry in position["board"]:
            piece = {key: entry[key] for key in ("card", "face_down", "played_by")}
            self.sides[entry["side"]][entry["column"], entry["depth"]] = piece
        for seat in SEATS:
            if self.decks[seat] is None:
                self.decks[seat] = without(self.cards_of(seat), self.drawn_by(seat))
        self.slots = list(product(COLUMNS, range(components["side_depth"])))
        self.neighbours = {
            (column, depth): [
                (c, d)
                for c, d in self.slots
                if max(abs(c - column), abs(d - depth)) == 1 and (c != column or components["vertical_moves"])
            ]
            for column, depth in self.slots
        }

    def cards_of(self, seat):
        received = [] if self.phase == "give" else self.gifts[1 - seat]
        return sorted(without(full_set(self.components, seat), self.gifts[seat]) + received)

    def drawn_by(self, seat):
        played = [p["card"] for side in self.sides for p in side.values() if p["played_by"] == seat]
        return self.hands[seat] + self.discards[seat] + played

    def check_setup(self):
        position, fresh = self.position(), deal(self.options, self.components, 0)
        for key in fresh.keys() - {"streams", "hands", "decks", "objectives"}:
            assert position[key] == fresh[key], key
        for seat in SEATS:
            assert len(self.hands[seat]) == len(fresh["hands"][seat])
            assert sorted(self.hands[seat] + self.decks[seat]) == full_set(self.components, seat)
        if self.options["old_sneaky_bee"]:
            assert self.decks == fresh["decks"]
        if self.options["young_osmia"]:
            assert self.objectives == [[], []]
        else:
            assert all(objective in self.components["objectives"] for objective in self.objectives)
            assert self.objectives[0] != self.objectives[1]

    def position(self):
        position = {key: getattr(self, key) for key in (*PLAIN_KEYS, "streams")}
        for key in ("hands", "discards", "gifts", "known"):
            position[key] = [sorted(cards) for cards in position[key]]
        position["board"] = [
            {"side": seat, "column": column, "depth": depth, **self.sides[seat][column, depth]}
            for seat in SEATS
            for column, depth in sorted(self.sides[seat])
        ]
        return json.loads(json.dumps(position))

    def scores(self):
        extra = self.options["head_start"] if self.ending else [0, 0]
        return [sum(self.points[seat].values()) + extra[seat] for seat in SEATS]

    # What may be done

    def label(self, card):
        return face(card) if owner(card) == self.player else f"foreign {face(card)}"

    def controls(self, piece):
        return self.player == (piece["played_by"] if piece["face_down"] else owner(piece["card"]))

    def openings(self, side):
        """The empty slot nearest each flower."""
        for column in COLUMNS:
            for depth in range(self.components["side_depth"]):
                if (column, depth) not in side:
                    yield column, depth
                    break

    def steps(self, side):
        """Every step and swap of the mover's cards on a side, holes or not."""
        for start, piece in side.items():
            if self.controls(piece):
                for end in self.neighbours[start]:
                    if end not in side or self.controls(side[end]):
                        yield start, end

    def can_move_cleanly(self, side):
        return any(not has_hole(moved(side, start, end)) for start, end in self.steps(side))

    def can_repair(self, side, hand):
        if not all(map(is_move, hand)) and any(not has_hole({*side, slot}) for slot in self.openings(side)):
            return True
        return any(map(is_move, hand)) and self.can_move_cleanly(side)

    def choices(self):
        """Each legal action's name, with its cost in action points, its method and that one's arguments."""
        me, hand = self.player, self.hands[self.player]
        if self.phase == "over":
            return {}
        if self.phase == "give":
            return {f"give {face(card)}": (0, self.give, card) for card in self.decks[me]}
        move_cards = [card for card in hand if is_move(card)]
        if self.phase == "spend":
            return {f"spend {self.label(card)}": (0, self.spend, card) for card in move_cards}

        near, far = self.sides[me], self.sides[1 - me]
        first = self.action_points == 2
        insects = {self.label(card): card for card in hand if not is_move(card)}
        found = {}
        for slot in self.openings(near):
            if not has_hole({*near, slot}):
                for label, card in insects.items():
                    found[f"place {label} in near column {slot[0]}"] = (1, self.place, card, me, slot, False)
                    if first:
                        name = f"place {label} face down in column {slot[0]}"
                        found[name] = (2, self.place, card, me, slot, True)
        if not has_hole(near):
            for card in hand:
                if owner(card) == me:
                    found[f"discard {face(card)}"] = (1, self.discard, card)
        if move_cards:
            rest = without(hand, move_cards[:1])
            for start, end in self.steps(near):
                after = moved(near, start, end)
                if not has_hole(after) or (first and self.can_repair(after, rest)):
                    found["move near {},{} to {},{}".format(*start, *end)] = (1, self.move, me, start, end)
        if first:
            for slot, (label, card) in product(self.openings(far), insects.items()):
                found[f"place {label} in far column {slot[0]}"] = (2, self.place, card, 1 - me, slot, False)
            for start, end in self.steps(far) if move_cards else ():
                if not has_hole(moved(far, start, end)):
                    found["move far {},{} to {},{}".format(*start, *end)] = (2, self.move, 1 - me, start, end)
            for slot, piece in far.items():
                if piece["face_down"]:
                    found["reveal {},{}".format(*slot)] = (2, self.reveal, piece)
        if found or has_hole(near):
            return found
        return {"show hand": (2, self.show_hand)} if first else {"pass": (1, self.lose_action_point)}

    def legal_actions(self):
        return set(self.choices())

    # Doing it

    def apply(self, name):
        cost, method, *arguments = self.choices()[name]
        giving = self.phase == "give"
        if cost and has_hole(self.sides[self.player]):
            self.events["hole repaired by a " + ("move" if method == self.move else "placement")] += 1
        self.action_points -= cost
        method(*arguments)
        if giving or self.phase == "spend":
            return
        if self.action_points == 0:
            self.end_turn()
        elif not self.hands[self.player]:
            self.events["turn ended by an empty hand"] += 1
            self.end_turn()

    def give(self, card):
        self.decks[self.player].remove(card)
        self.gifts[self.player].append(card)
        if len(self.gifts[self.player]) == self.components["gift_count"]:
            self.player = 1 - self.player
            if self.player == self.round - 1:
                for seat in SEATS:
                    self.decks[seat] += self.gifts[1 - seat]
                self.shuffle_and_draw()

    def play_openly(self, card):
        """A card leaves the hand in plain sight, and may be one that the opponent knew of."""
        self.hands[self.player].remove(card)
        if owner(card) != self.player:
            for fact in ("foreign move" if is_move(card) else "foreign insect", "foreign card"):
                if fact in self.known[self.player]:
                    self.known[self.player].remove(fact)
                    self.events["known card played"] += 1
                    break

    def place(self, card, side, slot, face_down):
        if face_down:
            self.hands[self.player].remove(card)
        else:
            self.play_openly(card)
        self.sides[side][slot] = {"card": card, "face_down": face_down, "played_by": self.player}
        self.events["side full"] += len(self.sides[side]) == len(self.slots)

    def discard(self, card):
        self.play_openly(card)
        self.discards[self.player].append(card)

    def move(self, side, start, end):
        piece, other = self.sides[side][start], self.sides[side].get(end)
        self.events["swap"] += other is not None
        self.events["swap of equal cards"] += other == piece
        self.events["vertical move"] += start[0] == end[0]
        self.events["far move"] += side != self.player
        self.events["face-down card moved"] += piece["face_down"]
        self.events["foreign face-down card moved"] += owner(piece["card"]) != self.player
        self.sides[side] = moved(self.sides[side], start, end)
        if self.options["old_sneaky_bee"]:
            self.phase = "spend"
        else:
            self.discard(f"{SPECIES[self.player]} move")

    def spend(self, card):
        self.events["choice of Move card"] += len(self.choices()) == 2
        self.events["foreign Move card spent"] += owner(card) != self.player
        self.discard(card)
        self.phase = "act"

    def reveal(self, piece):
        piece["face_down"] = False
        self.events["reveal"] += 1
        self.events["foreign card revealed"] += owner(piece["card"]) != piece["played_by"]

    def lose_action_point(self):
        me = self.player
        near, cards = self.sides[me], len(self.hands[me])
        if len(near) < len(self.slots):
            self.known[me] = ["foreign move"] * cards
            self.events["pass with room"] += 1
        elif self.can_move_cleanly(near):
            self.known[me] = ["foreign insect"] * cards
            self.events["pass on a full side, a move possible"] += 1
        else:
            self.known[me] += ["foreign card"] * (cards - len(self.known[me]))
            self.events["pass on a full side, no move possible"] += 1

    def show_hand(self):
        self.hand_shown[self.player] = True
        self.known[self.player] = []
        self.events[("first" if self.player == self.round - 1 else "second") + " player shows hand"] += 1
        self.events["hand shown with cards in the deck"] += bool(self.decks[self.player])

    def refill(self, seat):
        while self.decks[seat] and len(self.hands[seat]) < self.components["hand_size"]:
            self.hands[seat].append(self.decks[seat].pop(0))

    def is_out(self, seat):
        return not self.hands[seat] or self.hand_shown[seat]

    def end_turn(self):
        self.refill(self.player)
        first = self.round - 1
        if self.player == first or not any(map(self.is_out, SEATS)):
            self.player, self.action_points = 1 - self.player, 2
            return
        ending = "first player out" if self.is_out(first) else "second player out"
        self.events[ending] += 1
        self.score_round()
        if self.round < self.options["rounds"]:
            self.deal_second_round()
            return
        self.ending, self.phase, self.player, self.action_points = ending, "over", 0, 0
        scores = self.scores()
        self.winners = [seat for seat in SEATS if scores[seat] == max(scores)]
        self.events["game drawn"] += len(self.winners) == 2

    def score_round(self):
        for column in COLUMNS:
            values = [[], []]
            for side in self.sides:
                for slot, piece in side.items():
                    if slot[0] == column:
                        piece["face_down"] = False
                        values[owner(piece["card"])].append(int(face(piece["card"])))
            bees, bumblebees = ((sum(cards), len(cards)) for cards in values)
            if bees == bumblebees:
                self.events["flower tied" if values[0] else "flower empty"] += 1
                continue
            winner = 0 if bees > bumblebees else 1
            self.events["flower won on cards"] += bees[0] == bumblebees[0]
            self.events["flower won by zeros alone"] += sum(values[winner]) == 0
            self.points[winner]["flowers"] += self.components["flower_points"]
            if column in self.objectives[winner]:
                self.points[winner]["objectives"] += self.components["objective_points"]

    def deal_second_round(self):
        self.round, self.player = 2, 1
        self.sides, self.hand_shown = [{}, {}], [False, False]
        self.hands, self.discards, self.gifts, self.known = ([[], []] for _ in range(4))
        self.decks = [full_set(self.components, seat) for seat in SEATS]
        if not self.options["young_osmia"]:
            pile = list(self.components["objectives"])
            shuffle(self.streams, 1, pile)
            self.objectives = pile[:2]
        if self.options["old_sneaky_bee"]:
            self.phase, self.action_points = "give", 0
        else:
            self.shuffle_and_draw()

    def shuffle_and_draw(self):
        for seat in SEATS:
            self.decks[seat].sort()
            shuffle(self.streams, 2 + seat, self.decks[seat])
            self.refill(seat)
        self.phase, self.action_points = "act", 2

    # What a player knows

    def view(self, player):
        """The position with all that the player cannot see set to None."""
        view, other = self.position(), 1 - player
        del view["streams"]
        view["decks"] = [[None] * len(deck) for deck in self.decks]
        view["gifts"][other] = [None] * len(self.gifts[other])
        if not self.hand_shown[other]:
            view["hands"][other] = [None] * len(self.hands[other])
        if self.objectives[other] and not self.ending:
            view["objectives"][other] = None
        for entry in view["board"]:
            if entry["face_down"] and entry["side"] == other:
                entry["card"] = None
        return view

    def is_possible(self):
        """Whether the hidden cards agree with what was seen to happen to them."""
        if any(is_move(piece["card"]) for side in self.sides for piece in side.values()):
            return False
        for seat in SEATS:
            foreign = [card for card in self.hands[seat] if owner(card) != seat]
            moves, known = sum(map(is_move, foreign)), self.known[seat]
            if moves < known.count("foreign move") or len(foreign) - moves < known.count("foreign insect"):
                return False
            if len(foreign) < len(known):
                return False
        near, hand = self.sides[self.player], self.hands[self.player]
        if self.phase == "spend":
            if not any(map(is_move, hand)):
                return False
            hand = without(hand, [next(filter(is_move, hand))])
        return not has_hole(near) or self.can_repair(near, hand)

    def possible_worlds(self, player):
        """Every (position, probability) that fits the player's view: no "streams", exact Fractions.

        It reads the view alone and tries each arrangement of the physical cards, deck orders included,
        so it suits about seven unseen cards of the opponent's and three in the player's deck.
        """
        view, other = self.view(player), 1 - player
        objectives = [view["objectives"][other]]
        if objectives == [None]:
            objectives = without(self.components["objectives"], [view["objectives"][player]])
        deals = gift_arrangements if self.phase == "give" else card_arrangements
        weights = Counter()
        for world, ways in deals(view, self.components, player):
            weights[json.dumps(world)] += ways
        worlds = []
        for text, ways in weights.items():
            if Model(self.options, self.components, json.loads(text)).is_possible():
                for objective in objectives:
                    world = json.loads(text)
                    world["objectives"][other] = list(objective)
                    worlds.append((world, ways))
        total = sum(ways for _, ways in worlds)
        return [(world, Fraction(ways, total)) for world, ways in worlds]
