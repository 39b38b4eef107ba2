import collections
import json

import numpy as np
import pytest

import bee_envs
from bee_benchmarks.balance import run_pieces
from bee_benchmarks.balance.experiment import Forcing
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.recorder import MeasureRecorder
from bee_envs.engine import BadInputError
from tests.arena.helpers import snapshot

OVERPAID_POLLEN = {"objectives": [[0, 1, 2], [1, 2, 3], [0, 1, 2, 3, 4], [2, 3, 4]], "objective_points": 3}


def pieces_of(document, name):
    (found,) = (each for each in document["piece_sets"] if each["name"] == name)
    return {piece["name"]: piece for piece in found["pieces"]}


def play(game, games, **options):
    lab = Lab("pieces", game, "random")
    return lab.play([lab.experiment("test", game, [lab.entrant], games, **options)])[0]


def watch_states(monkeypatch):
    """Every state in which a mover chooses, with the seat that a piece is forced on."""
    seen, see = [], MeasureRecorder.see

    def watching(self, actions, playing):
        seen.extend((self._batch.state(slot), self._forcer._seat) for slot in np.flatnonzero(playing))
        see(self, actions, playing)

    monkeypatch.setattr(MeasureRecorder, "see", watching)
    return seen


@pytest.mark.parametrize(
    ("name", "components", "headline"),
    [
        ("pollen", OVERPAID_POLLEN, "Objective cards: “dandelion, willow, lavender, clover and poppy”"),
        (
            "planet_bee",
            {"objectives.wheat_other_shape.points": [-2, 30, 80, 140]},
            "Wheat objectives: “card 3, wheat in its shape”",
        ),
        (
            "petrichor",
            {"crops.blueberry.points": [40, 32, 24, 16]},
            "Pollinated honey crops: “blueberry”",
        ),
    ],
)
def test_a_planted_overpaid_piece_is_the_first_finding(name, components, headline):
    document = run_pieces(bee_envs.load(name, components=components), agent="random", games=80)
    assert document["findings"][0]["headline"] == f"{headline} is stronger than the others"
    json.dumps(document, allow_nan=False)


def test_only_the_figure_from_fresh_deals_is_a_finding(tmp_path):
    game = bee_envs.load("pollen", components=OVERPAID_POLLEN)
    document = run_pieces(game, agent="random", games=100, out=tmp_path)
    (finding,) = document["findings"]  # the other cards do not look weak beside it
    effect = list(pieces_of(document, "objective cards").values())[2]["effect"]
    assert effect["deals"] == 100 and effect["value"] != effect["first_look"]["value"]
    assert f"{effect['value']:+.1f}" in finding["detail"]

    def seeds(pattern):
        files = tmp_path.glob(f"games/*-{pattern}/games.csv")
        return [{line.split(",")[2] for line in file.read_text().splitlines()[1:]} for file in files]

    first, fresh = seeds("forced-*"), seeds("fresh-*-2*")
    assert len(first) == 4 and all(each == first[0] for each in first)
    assert fresh[0] == fresh[1] and not fresh[0] & first[0]

    whole = snapshot(tmp_path)
    (rows,) = tmp_path.glob("games/*-fresh-objective-cards-2-peers/games.csv")
    rows.write_bytes(rows.read_bytes()[:-400])
    run_pieces(game, agent="random", games=100, out=tmp_path)
    assert snapshot(tmp_path) == whole


def test_a_piece_that_stood_out_by_luck_is_no_finding():
    game = bee_envs.load("pollen", components={"move_cards": 0}, rounds=1)
    document = run_pieces(game, agent="random", games=60, seed=2)
    assert any("first_look" in piece["effect"] for piece in pieces_of(document, "objective cards").values())
    assert document["findings"] == []
    assert "fresh deals did not confirm" in document["open_questions"][0]["detail"]


@pytest.mark.parametrize(
    ("name", "options", "sources"),
    [
        ("pollen", {}, {"objective cards": ["objectives"]}),
        ("queenz", {"players": 3}, {"fields": ["honey"]}),
        (
            "planet_bee",
            {},
            {"apple objectives": ["apple_objective"], "animals": ["sheep", "rabbits", "birds"]},
        ),
        (
            "petrichor",
            {"rounds": 6, "anthill": True},
            {"regular crops": ["crops"], "honey crops": ["honey_crops"]},
        ),
        ("petrichor", {"players": 1}, {"regular crops": ["crops"]}),
        ("radioactive_bees", {"players": 1}, {"tile shapes": ["losses"]}),
    ],
)
def test_what_the_pieces_pay_adds_up_to_the_games_own_points(name, options, sources):
    games = play(bee_envs.load(name, **options), 12, counts_pieces=True)
    for piece_set in (each for each in games.experiment.piece_sets if each.name in sources):
        paid = sum(games[f"paid_{piece_set.name}_{piece}"] for piece in range(len(piece_set.pieces)))
        points = sum(games.points(source).sum(axis=2) for source in sources[piece_set.name])
        assert np.array_equal(paid, points)
    assert paid.any() or points.sum() == 0


def test_take_rates_agree_with_a_count_of_the_moves():
    class Counting:
        """Takes the first field on display whenever it may."""

        offered, taken = collections.Counter(), collections.Counter()

        def act(self, state):
            fields = [name for name in state.legal_names() if name.startswith("choose field")]
            self.offered.update(fields)
            self.taken.update(fields[:1])
            return state.game.action_id(fields[0]) if fields else state.legal_actions()[-1]

    lab = Lab("pieces", bee_envs.load("queenz"), Counting())
    (games,) = lab.play([lab.experiment("test", lab.game, [lab.entrant], 4, counts_pieces=True)])
    for piece, letter in enumerate("filnptuvwxyz"):
        assert games[f"offered_fields_{piece}"].sum() == Counting.offered[f"choose field {letter}"]
        assert games[f"taken_fields_{piece}"].sum() == Counting.taken[f"choose field {letter}"]
    assert Counting.taken.total() > 20


def is_cross(squares):
    cells = {(x, y) for x, y, _ in squares[:5]}
    return any({(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} < cells for x, y in cells)


@pytest.mark.parametrize(
    ("name", "options", "forcing", "holds"),
    [
        ("pollen", {}, (0, 9), lambda at, seat: at["objectives"][seat] == [2, 3, 4]),
        ("planet_bee", {}, (2, 2), lambda at, seat: at["objectives"][2] == 9),
        (
            "radioactive_bees",
            {"action_tiles": True},
            (1, 1),
            lambda at, seat: at["action_tiles"][seat] == "thief",
        ),
        ("queenz", {}, (0, 9), lambda at, seat: not (own := at["seats"][seat]["squares"]) or is_cross(own)),
    ],
)
def test_a_forced_piece_is_in_play_and_the_position_stays_legal(name, options, forcing, holds, monkeypatch):
    game, seen = bee_envs.load(name, **options), watch_states(monkeypatch)
    play(game, 4, forcing=Forcing(forcing[0], forcing[1:]))
    assert {seat for _, seat in seen} == {0, 1}
    for state, seat in seen[::5]:
        position = state.to_dict()
        assert holds(position, seat)
        assert game.state_from_dict(position).legal_actions() == state.legal_actions()


def test_a_piece_that_is_forced_out_is_never_played(monkeypatch):
    without_birds = play(bee_envs.load("planet_bee"), 20, forcing=Forcing(4, (2,)))
    assert (
        not without_birds.points("birds").any()
        and play(without_birds.experiment.game, 20).points("birds").any()
    )
    seen = watch_states(monkeypatch)
    play(bee_envs.load("radioactive_bees"), 2, forcing=Forcing(0, (0,)))
    offered = {(state.player == seat, name) for state, seat in seen for name in state.legal_names()}
    assert (True, "tile 2") not in offered and {(False, "tile 2"), (True, "tile 1")} <= offered


@pytest.mark.parametrize("name", ["queenz", "radioactive_bees"])
def test_the_other_games_name_their_pieces(name, tmp_path):
    document = run_pieces(bee_envs.load(name, players=3), agent="random", games=3, out=tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    (piece_set,) = document["piece_sets"]
    assert all(piece["name"] in page and piece["effect"]["deals"] == 1 for piece in piece_set["pieces"])
    assert document["findings"] == []


def test_a_game_without_pieces_is_refused():
    for game in ("connect_four", bee_envs.load("pollen", young_osmia=True)):
        with pytest.raises(BadInputError, match="no pieces to compare"):
            run_pieces(game)
