"""Builders of Petrichor positions, and short ways through a round."""

import bee_envs

WEATHERS = ("frost", "sun", "wind", "rain")
HONEY_CROPS = ("blueberry", "apple", "passion_fruit", "watermelon")
REGULAR_CROPS = ("grass", "cotton", "potato", "wheat", "corn", "coffee", "rice")
PROMOS = ("anthill", "lake")


def build(players=2, tiles=None, hand=(), options=None, components=None, **keys):
    """Seat 0's turn in round 2, on a field with no drops, clouds or pollen but those given.

    `tiles` maps a cell to its changed keys. Unnamed crops are filled in reading order: regular tiles, and
    last the honey tiles still needed. Naming the Anthill or the Lake switches it on.
    Colour lists may be short, and `votes` may leave weathers out. `hand` is seat 0's; other hands are empty.
    The dice are 3, 4 and 5, and the Bee is on 0,1.
    """
    tiles = tiles or {}
    named = [tile["crop"] for tile in tiles.values() if "crop" in tile]
    options = {**{promo: True for promo in PROMOS if promo in named}, **(options or {})}
    game = bee_envs.load("petrichor", players=players, components=components, **options)
    values, position = game.components.data, game.new_state(0).to_dict()

    def colour_list(numbers=()):
        return [*numbers, 0, 0, 0, 0, 0][: max(players, 2)]

    def spare(crops):
        return [c for c in crops for _ in range(values["crops"][c]["copies"] - named.count(c))]

    honey_tiles = sum(tile["crop"] in HONEY_CROPS for tile in position["tiles"])
    honey = spare(HONEY_CROPS)[: honey_tiles - sum(crop in HONEY_CROPS for crop in named)]
    fill = iter(spare(REGULAR_CROPS)[: len(position["tiles"]) - len(named) - len(honey)] + honey)
    for tile in position["tiles"]:
        given = tiles.get(tile["cell"], {})
        tile.update({key: colour_list(given.get(key, ())) for key in ("drops", "carried", "cloud")})
        tile["crop"] = given.get("crop") or next(fill)
        tile["thunder"] = given.get("thunder", sum(tile["cloud"]) >= values["clouds"]["thunder_at"])
        tile["developed"] = given.get("developed", False)
        tile["dormant"], tile["germinated"] = given.get("dormant", 0), given.get("germinated", 0)

    position.update(round=2, phase="menu", part="first", player=0, actor=0, bee="0,1", dice=[3, 4, 5])
    position.update(deck=None, hands=[list(hand)] + [[] for _ in range(players - 1)])
    position.update(forecast_17=None, forecast_18=None, honey=colour_list([2] * 5))
    for weather, markers in keys.pop("votes", {}).items():
        position["votes"][weather] = colour_list(markers)
    for key in ("voting_wins", "wheat", "honey", "pollen"):
        if key in keys:
            position[key] = colour_list(keys.pop(key))
    if players == 1:
        put_on_top(position["neutral"], keys.pop("neutral_card", "harvest"))
    position.update(keys)
    position["hands"] = [sorted(cards, key=WEATHERS.index) for cards in position["hands"]]
    return game.state_from_dict(position)


def put_on_top(neutral, card):
    neutral["deck"].remove(card)
    neutral["deck"].insert(0, card)


def second_action(players=2, tiles=None, hand=("frost",), **keys):
    """Seat 0 is about to choose its second action."""
    return build(players, tiles, hand, part="second", **keys)


def play(state, *names):
    for name in names:
        state.apply(name)
    return state


def legal(state):
    return set(state.legal_names())


def get(state, key):
    return state.to_dict()[key]


def tile(state, cell):
    return next(tile for tile in get(state, "tiles") if tile["cell"] == cell)


def tile_names(*cells):
    return {f"tile {cell}" for cell in cells}


def points(state, source):
    return [seat[source] for seat in get(state, "points")]


def pass_round(state):
    """Everyone passes, up to the first decision that is not a turn of this round."""
    this_round = get(state, "round")
    while get(state, "phase") == "menu" and get(state, "round") == this_round:
        state.apply("pass")
    return state


def end_round(state, weathers=("frost", "rain")):
    """Everyone passes, and ties go to these weathers. Frost and Rain ask nobody anything."""
    pass_round(state)
    while get(state, "phase") == "select":
        state.apply(next(f"select {w}" for w in (*weathers, *WEATHERS) if f"select {w}" in legal(state)))
    return state


def harvest(players=2, tiles=None, **keys):
    """The state after a round that ends in a harvest."""
    return end_round(build(players, tiles, dice=[0, 0, 0], **keys))


def finish(players=2, **keys):
    """The end of a game whose last round changes nothing."""
    state = end_round(build(players, round=4, **keys))
    assert state.is_over
    return state
