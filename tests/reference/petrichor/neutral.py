"""Southern Winds, the solo opponent."""

from tests.reference.chance import shuffle
from tests.reference.petrichor.table import HONEY_CROPS, NEUTRAL, WEATHERS, next_weather

HUMAN = 0
NEUTRAL_STREAM = 3


class Neutral:
    """Each `neutral_<card>` carries out a card's effect and returns whether it could."""

    def best_first(self, cells):
        def number(cell):
            return self.crop(self.at[cell])["priority"], list(self.at).index(cell)

        return [self.at[cell] for cell in sorted(cells, key=number, reverse=True)]

    def wanted(self, cells):
        tiles = self.best_first(cells)
        return [t for t in tiles if not (self.is_growing(t) and t["drops"][NEUTRAL] > t["drops"][HUMAN])]

    def shuffle_neutral_deck(self):
        deck = sorted(self.neutral["deck"] + self.neutral["discards"])
        shuffle(self.streams, NEUTRAL_STREAM, deck)
        self.neutral.update(deck=deck, discards=[])

    def play_neutral_card(self):
        if not self.neutral["deck"]:
            self.events["neutral deck ran out"] += 1
            self.shuffle_neutral_deck()
        card = self.neutral["deck"].pop(0)
        self.neutral["discards"] = sorted([*self.neutral["discards"], card])
        effect, _, rider = card.partition(" ")
        if not getattr(self, f"neutral_{effect}")():
            self.events[f"neutral {effect} blocked"] += 1
            self.neutral["points"] += self.components["solo"]["blocked_points"]
        elif card == "bee honey":
            self.honey[NEUTRAL] += self.components["solo"]["bee_honey"]
        elif card == "bee vote":
            self.neutral_harvest()
            self.neutral_votes(min(WEATHERS, key=lambda weather: sum(self.votes[weather])))
        if effect in WEATHERS:
            self.neutral_votes(next_weather(effect) if rider == "next" else effect)

    def neutral_votes(self, weather):
        if self.has_marker(NEUTRAL):
            self.votes[weather][NEUTRAL] += 1
        else:
            self.events["neutral had no vote marker"] += 1

    def neutral_frost(self):
        tiles = self.wanted(self.cloudless()) or self.best_first(self.cloudless())
        if not (tiles and self.supply(NEUTRAL) and self.clouds_left()):
            return False
        self.add_to_cloud(tiles[0], NEUTRAL, 1)
        return True

    def neutral_sun(self):
        tiles = self.best_first(self.clouds_of(NEUTRAL))
        if not (tiles and self.supply(NEUTRAL)):
            return False
        self.add_to_cloud(tiles[0], NEUTRAL, self.components["clouds"]["sun_drops"])
        return True

    def neutral_wind(self):
        for tile in reversed(self.best_first(self.clouds_of(NEUTRAL))):
            if targets := self.wanted(self.neighbours[tile["cell"]]):
                self.move_cloud(tile, targets[0])
                self.check_cloud(targets[0])
                return True
        return False

    def neutral_rain(self):
        tiles = self.best_first(self.clouds_of(NEUTRAL))[:2]
        for tile in tiles:
            self.rain_one(tile, NEUTRAL)
        return bool(tiles)

    def neutral_harvest(self):
        if not any(self.dice):
            return False
        self.lower_die(NEUTRAL, min(steps for steps in self.dice if steps))
        return True

    def neutral_bee(self):
        tiles = self.wanted(cell for cell in self.at if cell != self.bee)
        if not (tiles and self.supply(NEUTRAL)):
            return False
        tile, crop = tiles[0], self.crop(tiles[0])
        self.bee, tile["dormant"] = tile["cell"], 0
        if tile["crop"] in HONEY_CROPS:
            if tile["germinated"] < crop["pollen_limit"]:
                if self.pollen_left():
                    tile["germinated"] += 1
                else:
                    self.events["neutral had no pollen to germinate"] += 1
            if self.options["taste_of_honey"]:
                self.events["taste of honey"] += 1
                self.honey[NEUTRAL] += crop["honey_yield"]
        self.land(tile, NEUTRAL, min(self.components["solo"]["bee_drops"], self.supply(NEUTRAL)))
        return True

    def neutral_doubles(self):
        if tiles := self.best_first(self.clouds_of(NEUTRAL)):
            tile = max(tiles, key=lambda tile: tile["cloud"][NEUTRAL])
            self.add_to_cloud(tile, NEUTRAL, tile["cloud"][NEUTRAL])

    def neutral_shifts(self):
        for tile in self.best_first(self.at):
            if self.is_growing(tile) and tile["drops"][HUMAN]:
                self.take_drop(tile, HUMAN)
                self.land(self.best_first(self.neighbours[tile["cell"]])[-1], HUMAN)
                return
