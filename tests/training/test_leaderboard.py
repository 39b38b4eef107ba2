import json

import pytest

import bee_envs
from bee_envs.engine import BadInputError
from tools.leaderboard import matches, players
from tools.leaderboard.__main__ import PARTS, write_leaderboard
from tools.leaderboard.matches import Board

POLLEN = bee_envs.load("pollen")


def marked(path, *names):
    marks = "".join(f"<!-- {name}: begin -->\nstale\n<!-- {name}: end -->\n" for name in names)
    path.write_text(f"before\n{marks}after\n")
    return path


def test_it_writes_the_measured_figures_and_carries_on_from_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(matches, "TURN_MS", 1)
    for training in (matches.FROM_NOTHING, matches.FROM_A_COPY):
        monkeypatch.setitem(training, "minutes", 0.001)
    page, readme = marked(tmp_path / "page.md", *PARTS), marked(tmp_path / "README.md", "strength")
    board = Board([POLLEN], tmp_path / "board", workers=1, shrink=500)
    write_leaderboard(page, board, PARTS, readme)
    text = page.read_text()
    (results,) = tmp_path.glob("board/pollen-2p-ppo-*-greedy-*/results.json")
    rate = f"{json.loads(results.read_text())['agents'][0]['win_rate']:.1%}"
    assert f"| Pollen | `ppo` | `greedy` | 2 | {rate}" in text and rate in readme.read_text()
    assert "stale" not in text and "`bee train pollen " in text and text.endswith("after\n")
    assert (tmp_path / "pictures" / "learning.png").stat().st_size
    responses = [json.loads(run.read_text())["settings"] for run in tmp_path.glob("board/*/run/run.json")]
    assert {(each["opponent"], each["start_from"]) for each in responses} == {
        ("greedy", None),
        ("ppo", None),
        ("champion:simulations=0", None),
        ("champion:simulations=0", "champion"),
    }
    write_leaderboard(page, board, PARTS)
    assert page.read_text() == text


def test_a_page_with_the_first_releases_marks_is_filled(tmp_path):
    page = marked(tmp_path / "page.md", "leaderboard")
    write_leaderboard(page, Board([POLLEN], tmp_path / "board", workers=1, shrink=500), PARTS)
    assert "| Pollen | `ppo` | `greedy` | 2 |" in page.read_text() and "stale" not in page.read_text()


def test_an_unknown_part_is_refused(tmp_path):
    with pytest.raises(BadInputError, match="did you mean 'pairs'"):
        write_leaderboard(marked(tmp_path / "page.md", *PARTS), Board([POLLEN], tmp_path, 1), ["pair"])


def test_new_weights_are_not_given_old_results(tmp_path, monkeypatch):
    board = Board([POLLEN], tmp_path / "board", workers=1)
    monkeypatch.setattr(players, "shipped_choice", lambda *_: tmp_path / "weights")
    for weights in ("old", "old", "new"):
        (tmp_path / "weights").write_text(weights)
        board.match(POLLEN, [players.NETWORK, players.GREEDY], 2)
    assert len(list((tmp_path / "board").glob("*-champion-*"))) == 2


def test_new_default_settings_are_not_given_old_results(monkeypatch):
    before = [player.digest(POLLEN) for player in (players.CHAMPION, players.FIRST_CHAMPION)]
    monkeypatch.setattr(players, "default_settings", lambda game: {"simulations": 3})
    assert players.CHAMPION.digest(POLLEN) != before[0]
    assert players.FIRST_CHAMPION.digest(POLLEN) == before[1]


def test_only_a_searcher_that_does_not_widen_is_narrowed_to_fit_its_time(monkeypatch):
    monkeypatch.setattr(players, "pace", lambda *_: (10.0, 30.0))
    widening, _ = players.fit_to_time(bee_envs.load("radioactive_bees"), players.CHAMPION, 1)
    narrowed, _ = players.fit_to_time(POLLEN, players.CHAMPION, 1)
    assert widening.keys() == {"ms"}
    assert (narrowed["beam"], narrowed["rounds"]) == (1, 1)
