"""Weather, harvest, clean-up and final scoring."""

from tests.reference.chance import below, shuffle
from tests.reference.petrichor.table import HONEY_CROPS, WEATHERS, deal_size, in_ring_order, paid, ranks
from tests.reference.petrichor.turns import last_word, tile_names

CARD_STREAM, DICE_STREAM = 1, 2


class Rounds:
    def is_last_round(self):
        return self.round == self.options["rounds"]

    # Weather

    def begin_weather(self):
        self.passer = None
        self.select_weathers()

    def most_voted(self):
        totals = {w: sum(self.votes[w]) for w in WEATHERS if w not in self.selected}
        return [w for w in totals if totals[w] == max(totals.values())]

    def select_weathers(self):
        while len(self.selected) < 2:
            tied = self.most_voted()
            if len(self.selected) + len(tied) > 2:
                self.ask("select", self.first_player)
                return
            self.selected = in_ring_order(self.selected + tied)
        self.resolve_first_of(WEATHERS)

    def offer_select(self):
        return {f"select {weather}" for weather in self.most_voted()}

    def choose_select(self, name):
        self.events["tie between weathers"] += 1
        self.selected = in_ring_order([*self.selected, last_word(name)])
        self.select_weathers()

    def resolve_first_of(self, weathers):
        weather = next((w for w in weathers if w in self.selected or self.is_last_round()), None)
        if weather is None:
            self.give_voting_wins()
        elif weather == "frost":
            for tile in self.tiles:
                tile["thunder"] = any(tile["cloud"])
            self.end_weather("frost")
        elif weather == "rain":
            for tile in self.tiles:
                if tile["thunder"]:
                    self.empty_cloud(tile)
            self.action, self.actor = "downpour", self.first_player
            self.end_effect()
        else:
            self.weather_turns(weather, self.weather_order(weather))

    def weather_order(self, weather):
        order = [(self.first_player + k) % len(self.colours) for k in self.colours]
        return order if weather == "sun" else order[::-1]

    def weather_turns(self, weather, colours):
        """Go through the colours that have yet to double or shift, up to the first with a decision."""
        for colour in colours:
            if self.is_neutral(colour):
                (self.neutral_doubles if weather == "sun" else self.neutral_shifts)()
            elif weather == "sun" and self.clouds_of(colour) and self.has_a_drop(colour):
                self.action = "double"
                self.ask("target", colour)
                return
            elif weather == "wind" and any(any(tile["drops"]) for tile in self.tiles):
                self.action = "shift"
                self.ask("source", colour)
                return
        self.end_weather(weather)

    def end_weather(self, weather):
        self.action = None
        for tile in self.tiles:
            if self.crop(tile).get("weather") == weather and self.is_growing(tile):
                tile["developed"] = True
        self.resolve_first_of(WEATHERS[WEATHERS.index(weather) + 1 :])

    def give_voting_wins(self):
        for weather in self.selected:
            for colour, wins in self.wins_from(self.votes[weather]).items():
                self.voting_wins[colour] += wins
            self.votes[weather] = [0 for _ in self.colours]
        self.selected = []
        if self.players == 2:
            self.first_player = 1 - self.first_player
        if self.is_last_round() or not any(self.dice):
            self.harvest()
        else:
            self.clean_up()

    def wins_from(self, markers):
        counts = sorted({count for count in markers if count}, reverse=True)
        groups = [[colour for colour in self.colours if markers[colour] == count] for count in counts]
        if not groups:
            self.events["selected weather had no marker"] += 1
            return {}
        if len(groups[0]) > 1:
            self.events["tie for a voting win"] += 1
        if len(groups[0]) > 1 or self.players < 5:
            return dict.fromkeys(groups[0], 1)
        leader_wins, runner_up_wins = self.components["voting"]["five_player_wins"]
        runners_up = groups[1] if len(groups) > 1 else []
        if len(runners_up) > 1:
            self.events["tie between runners-up"] += 1
        return {groups[0][0]: leader_wins, **dict.fromkeys(runners_up, runner_up_wins)}

    # Harvest

    def harvest(self):
        for tile in self.tiles:
            if self.is_growing(tile):
                self.score_tile(tile)
                if any(tile["carried"]):
                    self.events["ants harvested"] += 1
                tile["drops"], tile["carried"] = [0 for _ in self.colours], [0 for _ in self.colours]
                tile["developed"], tile["germinated"] = False, 0
        self.action, self.actor = "harvest", self.first_player
        self.end_effect()

    def score_tile(self, tile):
        crop = self.crop(tile)
        drops = {colour: self.lying(tile, colour) for colour in self.colours if self.lying(tile, colour)}
        sprouting = "weather" in crop and not tile["developed"]
        self.events["sprouting crop harvested" if sprouting else f"{tile['crop']} harvested"] += 1
        if len(set(drops.values())) < len(drops):
            self.events["tie on a crop"] += 1
        for colour, rank in ranks(drops).items():
            if sprouting:
                points = crop["sprouting_points"]
            elif tile["crop"] == "rice":
                points = crop["points_per_drop"] * drops[colour]
            elif tile["crop"] == "watermelon":
                points = paid(crop["points_per_pollen"], rank) * tile["germinated"]
            elif tile["crop"] == "corn" and len(drops) == 1:
                points = crop["lone_points"]
            else:
                points = paid(crop["points"], rank)
            self.score(colour, "honey_crops" if tile["crop"] in HONEY_CROPS else "crops", points)
            self.wheat[colour] += paid(crop.get("tokens", []), rank)
            self.honey[colour] += paid(crop.get("honey", []), rank)

    def spread_pollen(self):
        self.action = None
        groups = {}
        for tile in self.tiles:
            if self.crop(tile) and not self.is_last_round():
                groups.setdefault((tile["crop"] not in HONEY_CROPS, tile["dormant"]), []).append(tile)
        for _, group in sorted(groups.items()):
            if self.pollen_left() < len(group):
                self.events["pollen shortage"] += 1
                if self.pollen_left():
                    self.waiting = [tile["cell"] for tile in group]
                    self.ask("shortage", self.first_player)
                    return
                break
            for tile in group:
                tile["dormant"] += 1
        self.ask_for_forecast()

    def offer_shortage(self):
        return tile_names(self.waiting)

    def choose_shortage(self, name):
        self.events["first player picked a tile for pollen"] += 1
        self.at[last_word(name)]["dormant"] += 1
        self.waiting.remove(last_word(name))
        if not self.pollen_left():
            self.waiting = []
            self.ask_for_forecast()

    def ask_for_forecast(self):
        if self.forecast_17 is None:
            self.clean_up()
        else:
            self.ask("forecast", self.forecast_17)

    def offer_forecast(self):
        return {"forecast 17", "done"}

    def choose_forecast(self, name):
        if name == "forecast 17":
            self.events["forecast 17"] += 1
            self.honey[self.actor] += self.components["honey"]["forecast"]
            self.forecast_17 = None
        self.clean_up()

    # Clean-up and the end

    def clean_up(self):
        if self.is_last_round():
            self.end_game()
            return
        self.reroll_dice()
        self.deck, self.discards = in_ring_order(self.deck + self.discards), []
        shuffle(self.streams, CARD_STREAM, self.deck)
        for k in range(self.players):
            seat, size = (
                (self.first_player + k) % self.players,
                deal_size(self.components, self.players, k == 0),
            )
            self.hands[seat], self.deck = in_ring_order(self.hands[seat] + self.deck[:size]), self.deck[size:]
        if self.neutral:
            self.shuffle_neutral_deck()
        self.round += 1
        self.begin_turn(self.first_player)

    def reroll_dice(self):
        faces = self.components["dice"]["faces"]
        rolls = [faces[below(self.streams, DICE_STREAM, len(faces))] for _ in self.dice]
        kept = self.dice.count(0)
        if kept == len(self.dice):
            self.dice = sorted(rolls)
        elif self.components["dice"]["reroll_without_harvest"]:
            self.dice = sorted([0] * kept + rolls[: len(self.dice) - kept])

    def end_game(self):
        track = self.components["voting"]["points"]
        label = self.players + 1 if self.options["shifted_honey_table"] else max(self.players, 2)
        honey_row = self.components["honey"]["bonus"][label - 2]
        for colour, rank in ranks(dict(enumerate(self.honey))).items():
            self.score(colour, "voting_wins", track[min(self.voting_wins[colour], len(track) - 1)])
            self.score(colour, "honey", paid(honey_row, rank))
            if 0 < self.wheat[colour] == max(self.wheat):
                self.score(colour, "wheat", self.components["wheat_bonus"])
        if len(set(self.honey)) < len(self.honey):
            self.events["tie for honey"] += 1
        if max(self.wheat) and self.wheat.count(max(self.wheat)) > 1:
            self.events["tie for wheat"] += 1
        if max(self.voting_wins) >= len(track):
            self.events["voting wins past the track"] += 1
        self.ending = "last_round"
        self.ask("over", 0)
        self.winners = self.find_winners()

    def find_winners(self):
        scores = self.scores()
        if self.neutral:
            if scores[0] == self.neutral["points"]:
                self.events["solo tie lost"] += 1
            return [0] if scores[0] > self.neutral["points"] else []
        standings = list(zip(scores, self.voting_wins, strict=True))
        winners = [seat for seat, standing in enumerate(standings) if standing == max(standings)]
        if len(winners) > 1:
            self.events["shared win"] += 1
        elif scores.count(max(scores)) > 1:
            self.events["tie broken by voting wins"] += 1
        return winners

    def offer_over(self):
        return set()
