"""Rulings, shortages and ties that random play seldom reaches."""

import pytest

import bee_envs
from tests.games.queenz.positions import COLOURS, bloom, count_orchids, offered, play, position, seat, tokens
from tests.reference.chance import shuffle

# Twenty orchids, few enough to lie in the garden with the bag empty.
SMALL_BOX = {"orchids_per_colour": [4, 0, 0, 0], "garden_size": 4, "fields_to_end": 1}
each_player_count = pytest.mark.parametrize("players", [2, 3, 4])


def load(players=2, black_orchids=False, **components):
    return bee_envs.load("queenz", players=players, black_orchids=black_orchids, components=components)


def finish(state):
    """Play out the last round with single takes, and return the final position."""
    while not state.is_over:
        state.apply(f"take {min(offered(state, 'take'))}")
    return state.to_dict()


# The garden


@pytest.mark.parametrize(("gardener", "places"), [(1, "02"), (8, "14"), (16, "02"), (21, "14")])
def test_places_count_from_the_top_or_the_left_on_every_side(gardener, places):
    state = position(load(), garden=". W2 / . / . Y2 . . P2", gardener=gardener)
    assert offered(state, "take") == set(places)


@pytest.mark.parametrize(("supply", "most"), [("W W W", 3), ("W W W W", 2), ("W W W W W", 1), ("W " * 6, 0)])
def test_the_supply_limits_a_take(supply, most):
    state = position(load(), seat(supply))
    assert {len(take.split("+")) for take in offered(state, "take")} == set(range(1, most + 1))


def test_a_take_can_empty_the_line_round_the_corner():
    data = play(position(load(), garden=". . . . . W", gardener=5), "take 0")
    assert (data["gardener"], data["points"][0]["refresh"]) == (6, 1)
    assert all(data["garden"][0])


def test_walking_past_an_empty_line_does_nothing():
    data = play(position(load(), garden="W W / . / Y"), "take 0+1")
    assert (data["gardener"], data["points"][0]["refresh"], count_orchids(data)) == (8, 0, 1)


def test_the_arrow_and_an_empty_line_pay_once():
    data = play(position(load(), garden="W Y P", gardener=23), "take 0+1+2")
    assert (data["gardener"], data["points"][0]["refresh"], count_orchids(data)) == (2, 1, 36)


def test_the_last_tokens_of_the_bag_fill_a_line_in_reading_order():
    seats = seat("W W Y Y P"), seat("B B R R")
    state = position(load(**SMALL_BOX), *seats, garden="W", bag="R B", dry=True)
    data = play(state, "take 0")
    assert data["garden"][1] == tokens("R B . .")
    assert (data["gardener"], data["points"][0]["refresh"], data["bag"]) == (5, 1, [])


def test_the_gardener_slides_past_lines_that_cannot_be_refilled():
    seats = seat("W W Y Y P"), seat("B B R R Y P")
    data = play(position(load(**SMALL_BOX), *seats, garden="W", dry=True), "take 0")
    assert (data["gardener"], data["points"][0]["refresh"]) == (6, 1)


def test_the_gardener_slides_after_the_arrow():
    seats = seat("W W W Y Y"), seat("Y Y P P P P")
    state = position(load(**SMALL_BOX), *seats, garden="W . B B / . . B B / . . R R / . . R R", gardener=15)
    data = play(state, "take 0")
    assert (data["gardener"], data["points"][0]["refresh"]) == (2, 1)


def test_a_slide_past_the_arrow_pays_and_refills_nothing():
    seats = seat("W W W Y Y"), seat("Y Y P P P P")
    state = position(load(**SMALL_BOX), *seats, garden=". / W", dry=True, gardener=14, display=["f"])
    data = play(state, "take 0")
    assert (data["gardener"], data["points"][0]["refresh"], data["display"]) == (0, 1, ["f"])


def test_a_low_field_pile_gives_what_it_has():
    game = load(fields_to_end=2, field_copies=[1, 2, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0])
    data = bloom(position(game, seat("W Y"), display=["x"]), "x", "W Y H H H")
    assert (data["display"], data["field_pile"], data["points"][0]["refresh"]) == (["f", "i", "i"], [], 1)


def test_the_last_field_in_the_box_still_pays():
    game = load(fields_to_end=1, field_copies=[0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0])
    state = position(game, seat("W Y"), seat("", "aaaaa", "W Y P B R"), ender=1, display=["x"])
    data = bloom(state, "x", "W Y H H H")
    assert (data["display"], data["points"][0]["refresh"], data["phase"]) == ([], 1, "over")


# Fields


@pytest.mark.parametrize(("flip_fields", "total"), [(True, 63), (False, 41)])
def test_each_outline_is_offered_once(flip_fields, total):
    game = load(flip_fields=flip_fields)
    outlines = 0
    for letter in "filnptuvwxyz":
        state = position(game, seat("W Y"), display=[letter])
        state.apply(f"choose field {letter}")
        outlines += len(offered(state, "orient")) or 1  # x has one, which is taken automatically
    assert outlines == total


def test_a_field_shares_an_edge_and_the_tableau_shifts():
    state = position(load(), seat("W Y", "aaaaa", "W Y P B R"))
    play(state, "choose field i", "orient 0")
    assert offered(state, "lay") == {f"{x},{y}" for x in range(-4, 5) for y in (-1, 1)} | {"-5,0", "5,0"}
    squares = play(state, "lay at -4,-1")["seats"][0]["squares"]
    assert (squares[0], squares[5]) == ([4, 1, "white"], [0, 0, None])


def test_a_field_may_enclose_a_hole():
    state = position(load(), seat("W Y", "aaaaa", "W Y P B R"), display=["u"])
    play(state, "choose field u", "orient 0")
    assert "0,1" in offered(state, "lay")


def test_a_field_needs_five_pieces_before_the_last_round():
    assert not offered(position(load(), seat("W")), "choose")
    assert offered(position(load(), seat("W W")), "choose") == set("fitxy")


def test_hives_are_offered_with_a_full_supply():
    state = position(load(), seat("W W W W W W2"))
    state.apply("choose field x")
    assert offered(state, "fill") == {"white", "white+2", "hive"}


@pytest.mark.parametrize(
    ("old", "new", "points"),
    [
        ("W Y W Y W", "Y W Y W Y", 0),  # corners do not join
        ("Y P B R Y", "W H W H W", 0),  # hives break an area
        ("Y P B R Y", "W W H W W", 4),  # two areas of one colour
        ("W W Y W W", "P W W W P", 7),  # a merge scores once
        ("W W W Y Y", "P B P B Y2", 3),  # an area that does not grow scores nothing
    ],
)
def test_areas(old, new, points):
    state = position(load(), seat(new.replace("H", ""), "aaaaa", old))
    assert bloom(state, "i", new, at="0,1")["points"][0]["honey"] == points


@pytest.mark.parametrize(("players", "taken"), [(n, taken) for n in (2, 3, 4) for taken in range(n)])
def test_diversity_tokens_go_in_order_and_score_at_the_end(players, taken):
    shapes = ["aaaab/abbbb", "aaabb/aabbb", "aaaaa/bbbbb"]
    rivals = [seat("", shapes[i], "W W Y Y P / R R B B P", "W Y P B R", diversity=i) for i in range(taken)]
    mover = seat("R R", "aaaa./.abb./bbb..", "W W Y Y / . P P B / R W B", pots="W Y P B")
    state = position(load(players, fields_to_end=3), mover, *rivals, display=["f", "x"])
    data = bloom(state, "x", "R H R H H", at="4,-1")
    assert (data["seats"][0]["pots"], data["seats"][0]["diversity"]) == (COLOURS, taken)
    assert data["points"][0]["diversity"] == 0
    data = finish(state)
    values = [10, 6, 5, 4]
    expected = [values[taken], *values[:taken]] + [0] * (players - 1 - taken)
    assert [points["diversity"] for points in data["points"]] == expected


# Queens


def test_a_queen_may_replace_any_orchid_but_no_hive_and_starts_no_chain():
    state = position(load(), seat("R R R R R", "aaaaa", "W1 H P1 B3 H"), garden="P1 / W")
    state.apply("take 0")
    assert set(state.legal_names()) == {"leave queen", *(f"swap queen with {n}" for n in (0, 2, 3))}
    data = play(state, "swap queen with 0")
    assert data["seats"][0] == seat("W1 R R R R R", "aaaaa", "P1 H P1 B3 H")
    assert (data["phase"], data["player"]) == ("turn", 1)


def test_a_queen_is_not_asked_about_without_a_field():
    data = play(position(load(), garden="P1 / W"), "take 0")
    assert (data["phase"], data["player"], data["seats"][0]["supply"]) == ("turn", 1, ["pink+1"])


def test_a_swap_that_breaks_an_area_keeps_its_pot():
    state = position(load(), seat("", "aaaaa", "W W P B R", pots="W"), garden="P1 / W")
    assert play(state, "take 0", "swap queen with 1")["seats"][0]["pots"] == ["white"]


# Black orchids


def test_a_black_orchid_is_taken_alone_and_needs_room():
    game = load(black_orchids=True)
    assert offered(position(game, garden="K K W Y"), "take") == {"0", "1", "2", "3", "2+3"}
    assert not offered(position(game, seat("W W W W W W"), garden="K"), "take")


def test_unkept_tokens_are_shuffled_back():
    state = position(load(black_orchids=True), garden="K / K", bag="W3 K R2")
    before = play(state, "take 0")
    assert (before["revealed"], before["steps"], before["black_discarded"]) == (tokens("W3 K R2"), 1, 1)
    assert offered(state, "keep") == {"0", "2", "0+2"}
    bag = before["bag"] + tokens("W3 K")
    shuffle(before["streams"], 1, bag)
    data = play(state, "keep 2")
    assert (data["bag"], data["streams"], data["seats"][0]["supply"]) == (bag, before["streams"], ["red+2"])
    assert (data["gardener"], data["points"][0]["refresh"]) == (7, 0)  # a lone black orchid is a line


def test_one_free_slot_keeps_one_token():
    state = position(load(black_orchids=True), seat("W W W W W"), garden="K", bag="Y P B")
    state.apply("take 0")
    assert offered(state, "keep") == {"0", "1", "2"}


def test_the_only_token_that_can_be_kept_is_kept_automatically():
    data = play(position(load(black_orchids=True), garden="K / W", bag="K Y2 K"), "take 0")
    assert (data["player"], data["seats"][0]["supply"], data["bag"].count("black")) == (1, ["yellow+2"], 2)


@pytest.mark.parametrize(("garden", "bag"), [("K K K / W", ""), ("K / W", "K K")])
def test_nothing_to_keep(garden, bag):
    seats = seat("W W Y Y P"), seat("B B R R Y P")
    state = position(load(black_orchids=True, **SMALL_BOX), *seats, garden=garden, bag=bag, dry=True)
    data = play(state, "take 0")
    assert (data["seats"][0], data["bag"]) == (seats[0], tokens(bag))
    assert (data["player"], data["gardener"], data["black_discarded"]) == (1, 5, 1)


def test_two_kept_queens_swap_in_reveal_order_before_the_gardener_walks():
    game = load(black_orchids=True)
    state = position(game, seat("", "aaaaa", "W Y P B R"), garden="K / W", bag="R1 P W1")
    assert play(state, "take 0", "keep 0+2")["queens"] == ["red+1", "white+1"]
    data = play(state, "swap queen with 2")
    assert (data["queens"], data["gardener"], data["steps"]) == (["white+1"], 6, 1)
    data = play(game.state_from_dict(data), "swap queen with 2")
    assert data["seats"][0] == seat("P R1", "aaaaa", "W Y W1 B R")
    assert data["gardener"] == 7


# The last round


@each_player_count
def test_everyone_else_has_one_turn_after_the_last_field(players):
    seats = [seat("W Y") for _ in range(players)]
    state = position(load(players, fields_to_end=1), *seats, player=1)
    for turn, letter in enumerate("fitx"[:players]):
        assert (state.is_over, state.player) == (False, (1 + turn) % players)
        assert bloom(state, letter, "W Y H H H")["ender"] == 1
    assert state.is_over
    assert state.legal_names() == []


def last_turn(mover, **keys):
    """Seat 0 has the last turn of a game that ends at two fields."""
    ender = seat("", "aaaab/abbbb", "W Y P B R / Y P B R W")
    return position(load(fields_to_end=2), mover, ender, ender=1, **keys)


def test_blanks_go_anywhere_but_only_as_many_as_are_missing():
    state = last_turn(seat("W"))
    state.apply("choose field x")
    assert offered(state, "fill") == {"white", "hive", "blank"}
    state.apply("fill blank")
    assert offered(state, "fill") == {"white", "hive"}


def test_no_blanks_for_a_player_with_five_pieces():
    state = last_turn(seat("W W"))
    state.apply("choose field x")
    assert offered(state, "fill") == {"white", "hive"}


def test_an_all_blank_field_makes_no_honey_and_can_earn_the_last_field_point():
    state = last_turn(seat("", "aaaaa", "H H H W Y"), display=["x"])
    data = bloom(state, "x", ". . . . .", at="0,1")
    assert data["points"][0] == {"honey": 0, "refresh": 1, "hives": 0, "diversity": 0}
    assert (data["winners"], len(data["display"])) == ([0], 5)


def test_a_queen_and_the_arrow_still_count_in_the_last_turn():
    state = last_turn(seat("", "aaaaa", "H W H Y P"), garden="R1", gardener=23)
    data = play(state, "take 0", "swap queen with 1")
    assert data["points"][0] == {"honey": 0, "refresh": 1, "hives": 2, "diversity": 0}


# Ties


def final_round(bees, honey, head_start=None):
    """Play out a game in which each seat's fields hold `bees`, and only seat 0 has bees in its supply."""
    players = len(bees)
    options = {"head_start": head_start} if head_start else {}
    game = bee_envs.load("queenz", players=players, components={"fields_to_end": 2}, **options)
    shapes = ["aaaaa", "aaaaa", "aaaa/a", "aaaa/a"]
    seats = [
        seat("R3" if i == 0 else "", shapes[i], f"{'WYPB'[i]}{bees[i] or ''} R W Y P / B")
        for i in range(players)
    ]
    seats[-1] = seat("", "aaabb/aabbb", f"B{bees[-1] or ''} R W Y P / R W Y P B")
    state = position(game, *seats, garden="W / W / W / W", honey=honey, ender=players - 1, display=["f"])
    finish(state)
    return state


@each_player_count
def test_points_come_before_bees(players):
    state = final_round([0] + [3] * (players - 1), honey=[5] + [4] * (players - 1))
    assert state.to_dict()["winners"] == [0]


@each_player_count
def test_bees_on_fields_break_a_tie_and_bees_in_the_supply_do_not(players):
    state = final_round([0] * (players - 1) + [1], honey=[4] * players)
    assert list(state.scores) == [4] * players
    assert state.to_dict()["winners"] == [players - 1]


@pytest.mark.parametrize(("players", "tied"), [(n, tied) for n in (2, 3, 4) for tied in range(2, n + 1)])
def test_level_bees_share_the_win(players, tied):
    losers = players - tied
    state = final_round([2] * tied + [3] * losers, honey=[4] * tied + [2] * losers)
    assert state.to_dict()["winners"] == list(range(tied))
    share = (players / tied - 1) / (players - 1)
    assert list(state.returns) == pytest.approx([share] * tied + [-1 / (players - 1)] * losers)


@pytest.mark.parametrize(("extra", "winner"), [(1.5, 1), (2, 0), (2.5, 0)])
def test_a_head_start_counts_before_the_tie_break(extra, winner):
    state = final_round([1, 0], honey=[2, 4], head_start=[extra, 0])
    assert list(state.scores) == [2 + extra, 4]
    assert state.to_dict()["winners"] == [winner]
