"""Decisions inside an effect. Each phase has `offer_<phase>` and `choose_<phase>`."""

from tests.reference.petrichor.table import HONEY_CROPS, WEATHERS, next_weather

PAYMENTS = ("pay no pair", "pay one pair", "pay two pairs")
BEE_MOVES = ("bee step", "bee flight", "bees power", "forecast 18")


def tile_names(cells):
    return {f"tile {cell}" for cell in cells}


def last_word(name):
    return name.rpartition(" ")[2]


class Turns:
    def offer_opening(self):
        return tile_names(self.cloudless())

    def choose_opening(self, name):
        self.add_to_cloud(self.at[last_word(name)], self.actor, 1)
        if self.actor > 0:
            self.ask("opening", self.actor - 1)
        else:
            self.begin_turn(self.first_player)

    # The parts of a turn

    def begin_turn(self, seat):
        self.part, self.ant_moved = "first", False
        self.ask("menu", seat)

    def offer_menu(self):
        seat, hand, honey = self.actor, self.hands[self.actor], self.components["honey"]
        names = {"pass" if self.part == "first" else "done"}
        if self.part in ("first", "second") and hand:
            names.update(action for action in WEATHERS if self.payments(action) and self.is_possible(action))
        if self.part == "second":
            if hand and self.bee_steps():
                names.add("bee step")
            if hand and self.honey[seat] >= honey["flight_cost"]:
                names.add("bee flight")
            if self.options["bees_power"] == seat and self.honey[seat] >= honey["power_cost"]:
                names.add("bees power")
        holds_forecast = self.part == "first" and self.forecast_18 == seat
        if (holds_forecast or self.part == "again") and self.bee_steps():
            names.add("forecast 18")
        if self.anthill and not self.ant_moved and self.ant_names():
            names.add("ant")
        return names

    def is_possible(self, action):
        if action in ("frost", "sun") and not self.has_a_drop(self.actor):
            return False
        return bool(self.frost_targets() if action == "frost" else self.clouds_of(self.actor))

    def choose_menu(self, name):
        if name in ("pass", "done"):
            if name == "pass" and self.passer is None:
                self.pass_first()
            self.end_turn()
            return
        self.action = name
        if name in WEATHERS:
            self.ask("pay")
        elif name == "ant":
            self.ant_moved = True
            self.ask("source")
        elif name == "forecast 18":
            self.events["forecast 18"] += 1
            self.forecast_18 = None
            self.ask("target")
        elif name == "bees power":
            self.events["bees power"] += 1
            self.honey[self.actor] -= self.components["honey"]["power_cost"]
            self.ask("target")
        else:
            if name == "bee flight":
                self.honey[self.actor] -= self.components["honey"]["flight_cost"]
            self.count = 1
            self.ask("card")

    def pass_first(self):
        self.passer = self.actor
        for card in list(self.hands[self.actor]):
            self.discard(self.actor, card)
        if self.players > 2:
            self.first_player = self.actor

    def next_part(self):
        if self.part == "first" and self.action == "forecast 18":
            self.part = "again"
        elif self.part == "first" and self.passer is None:
            self.part = "second"
        else:
            self.part = "after"
        self.action = None
        self.ask("menu")

    def end_turn(self):
        self.part, self.ant_moved = None, False
        if self.passer is not None and len(self.hands[self.actor]) > self.components["cards"]["hand_limit"]:
            self.ask("limit")
            return
        if self.neutral:
            self.play_neutral_card()
        seat = (self.actor + 1) % self.players
        if seat == self.passer:
            self.begin_weather()
        else:
            self.begin_turn(seat)

    # Cards

    def cost(self):
        return 1 if self.part == "first" else 2

    def payments(self, action):
        hand, cost = self.hands[self.actor], self.cost()
        return [p for p in range(cost + 1) if hand.count(action) >= cost - p and len(hand) >= cost + p]

    def offer_pay(self):
        return {PAYMENTS[pairs] for pairs in self.payments(self.action)}

    def choose_pay(self, name):
        pairs = PAYMENTS.index(name)
        for _ in range(self.cost() - pairs):
            self.discard(self.actor, self.action)
        self.count = 2 * pairs
        self.go_on_paying()

    def go_on_paying(self):
        if self.count:
            self.ask("card")
        else:
            self.ask("source" if self.action in ("wind", "rain") else "target")

    def offer_card(self):
        return {f"card {card}" for card in self.hands[self.actor]}

    def choose_card(self, name):
        self.discard(self.actor, last_word(name))
        self.count -= 1
        self.go_on_paying()

    offer_limit = offer_card

    def choose_limit(self, name):
        self.events["discard to the hand limit"] += 1
        self.discard(self.actor, last_word(name))
        self.end_turn()

    # Choosing where

    def frost_targets(self):
        if self.clouds_left():
            return self.cloudless()
        if self.players == 5:
            return [t["cell"] for t in self.tiles if any(t["cloud"]) and not t["cloud"][self.actor]]
        return []

    def wind_targets(self):
        reached = set(self.neighbours[self.source])
        frontier = list(reached) if self.is_lake(self.source) else []
        while frontier:
            cell = frontier.pop()
            if not any(self.at[cell]["cloud"]):
                new = set(self.neighbours[cell]) - reached - {self.source}
                reached |= new
                frontier.extend(new)
        return reached

    def bee_steps(self):
        return [cell for cell in self.neighbours[self.bee] if not self.is_lake(cell)]

    def ant_names(self, but=None):
        return {f"ant at {t['cell']}" for t in self.tiles if t["carried"][self.actor] and t["cell"] != but}

    def offer_source(self):
        if self.action == "ant":
            return self.ant_names()
        if self.action == "shift":
            return tile_names(tile["cell"] for tile in self.tiles if any(tile["drops"]))
        return tile_names(self.clouds_of(self.actor))

    def choose_source(self, name):
        self.source = last_word(name)
        self.ask("colour" if self.action in ("rain", "shift") else "target")

    def offer_colour(self):
        if self.action == "shift":
            return self.colour_names(self.at[self.source]["drops"])
        return self.colour_names(self.at[self.target or self.source]["cloud"])

    def choose_colour(self, name):
        if self.action == "shift":
            self.colour = self.named_colour(name)
            self.ask("target")
            return
        self.rain_one(self.at[self.target or self.source], self.named_colour(name))
        if self.target:
            self.end_effect()
        else:
            self.ask("target")

    def offer_target(self):
        match self.action:
            case "frost":
                return tile_names(self.frost_targets())
            case "sun":
                return tile_names(self.clouds_of(self.actor))
            case "wind":
                return tile_names(self.wind_targets())
            case "rain" | "double":
                return tile_names(set(self.clouds_of(self.actor)) - {self.source}) | {"done"}
            case "bee step" | "forecast 18":
                return tile_names(self.bee_steps())
            case "bee flight" | "bees power":
                return tile_names(cell for cell in self.at if not self.is_lake(cell))
            case _:
                return tile_names(self.neighbours[self.source])

    def choose_target(self, name):
        if name == "done":
            self.end_effect()
            return
        cell = last_word(name)
        if self.action in BEE_MOVES:
            self.move_bee(cell)
            return
        self.target = cell
        match self.action:
            case "frost":
                if not self.clouds_left():
                    self.events["frost with no cloud left"] += 1
                self.gather(1)
            case "sun":
                self.gather(self.components["clouds"]["sun_drops"])
            case "double":
                self.gather(self.at[cell]["cloud"][self.actor])
            case "wind":
                if cell not in self.neighbours[self.source]:
                    self.events["cloud blown far from the lake"] += 1
                if self.is_lake(cell):
                    self.events["cloud blown onto the lake"] += 1
                self.gather(self.components["lake_drops"] if self.is_lake(cell) else 0)
            case "rain":
                self.ask("colour")
            case "shift":
                self.take_drop(self.at[self.source], self.colour)
                self.land(self.at[cell], self.colour)
                self.end_effect()
            case "ant":
                self.take_drop(self.at[self.source], self.actor, "carried")
                if self.is_lake(cell):
                    self.events["ant walked into the lake"] += 1
                else:
                    self.at[cell]["carried"][self.actor] += 1
                self.end_effect()

    # The Bee

    def move_bee(self, cell):
        self.bee = cell
        if self.offer_bee():
            self.ask("bee")
        else:
            self.events["bee had nothing to do"] += 1
            self.end_effect()

    def pollen_to_collect(self):
        room = self.components["pollen"]["hold_limit"] - self.pollen[self.actor]
        return min(self.at[self.bee]["dormant"], room)

    def offer_bee(self):
        seat = self.actor
        drops = self.supply(seat) + self.liftable(seat, but=self.bee)
        most = min(self.components["pollen"]["spend_limit"], self.pollen[seat], drops)
        names = {"place 1 drop" if n == 1 else f"place {n} drops" for n in range(1, most + 1)}
        if self.pollen_to_collect():
            names.add("collect pollen")
        if self.crop(self.at[self.bee]).get("honey_yield"):
            names.add("collect honey")
        return names

    def choose_bee(self, name):
        tile = self.at[self.bee]
        if name.startswith("place"):
            self.gather(int(name.split()[1]))
            return
        if name == "collect honey":
            self.honey[self.actor] += self.crop(tile)["honey_yield"]
        else:
            taken = self.pollen_to_collect()
            tile["dormant"] -= taken
            self.pollen[self.actor] += taken
            if tile["dormant"]:
                self.events["pollen left behind by a full hand"] += 1
        self.end_effect()

    def spend_pollen(self, tile, spent):
        self.pollen[self.actor] -= spent
        self.land(tile, self.actor, spent)
        if tile["crop"] in HONEY_CROPS:
            tile["germinated"] = min(tile["germinated"] + spent, self.crop(tile)["pollen_limit"])

    # Adding drops, and lifting them first if the supply is short

    def gather(self, drops):
        self.count = drops
        if drops > self.supply(self.actor):
            self.events["drop supply ran short"] += 1
        self.lift_or_add()

    def barred_from_lifting(self):
        return self.bee if self.action in BEE_MOVES else None

    def lift_or_add(self):
        if self.supply(self.actor) < self.count and self.liftable(self.actor, self.barred_from_lifting()):
            self.ask("lift")
        else:
            self.add_drops()

    def offer_lift(self):
        but = self.barred_from_lifting()
        loose = (tile["cell"] for tile in self.tiles if tile["drops"][self.actor] and tile["cell"] != but)
        names = tile_names(loose) | self.ant_names(but)
        if self.action not in BEE_MOVES and self.supply(self.actor):
            names.add("done")
        return names

    def choose_lift(self, name):
        if name == "done":
            self.events["lift declined"] += 1
            self.add_drops()
            return
        from_ant = name.startswith("ant")
        self.events["lift from an ant" if from_ant else "lift"] += 1
        if self.action in BEE_MOVES:
            self.events["lift for the bee"] += 1
        self.take_drop(self.at[last_word(name)], self.actor, "carried" if from_ant else "drops")
        self.lift_or_add()

    def add_drops(self):
        if self.action in BEE_MOVES:
            self.spend_pollen(self.at[self.bee], self.count)
        else:
            if self.action == "wind":
                self.move_cloud(self.at[self.source], self.at[self.target])
            self.add_to_cloud(self.at[self.target], self.actor, self.count)
        self.end_effect()

    # After an effect

    def end_effect(self):
        self.source = self.target = self.colour = None
        self.count = 0
        if self.load_ants():
            self.ask("load")
        elif self.action in WEATHERS:
            self.begin_vote()
        elif self.action in BEE_MOVES:
            self.next_part()
        elif self.action == "ant":
            self.action = None
            self.ask("menu")
        elif self.action == "harvest":
            self.spread_pollen()
        elif self.action == "downpour":
            self.end_weather("rain")
        else:
            weather = "sun" if self.action == "double" else "wind"
            order = self.weather_order(weather)
            self.weather_turns(weather, order[order.index(self.actor) + 1 :])

    def offer_load(self):
        return self.colour_names(self.anthill["drops"])

    def choose_load(self, name):
        self.events["first player picked a drop for an ant"] += 1
        self.load_ant(self.named_colour(name))
        self.end_effect()

    def begin_vote(self):
        if not self.has_marker(self.actor):
            self.events["no vote marker left"] += 1
        if self.offer_vote():
            self.ask("vote")
        else:
            self.events["vote skipped"] += 1
            self.next_part()

    def offer_vote(self):
        names = {f"die {steps}" for steps in self.dice if steps}
        if self.has_marker(self.actor):
            names |= {f"vote {self.action}", f"vote {next_weather(self.action)}"}
        return names

    def choose_vote(self, name):
        if name.startswith("die"):
            self.lower_die(self.actor, int(last_word(name)))
        else:
            self.votes[last_word(name)][self.actor] += 1
        self.next_part()
