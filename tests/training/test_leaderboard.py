import json

import bee_envs
from tools import leaderboard
from tools.leaderboard import Leaderboard, Sizes, write_leaderboard


def test_it_writes_the_measured_figures_and_carries_on_from_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(leaderboard, "TURN_MS", 1)
    page, board = tmp_path / "page.md", Leaderboard(tmp_path, Sizes(2, 2, 2), workers=1)
    page.write_text("before\n<!-- leaderboard: begin -->\nstale\n<!-- leaderboard: end -->\nafter\n")
    write_leaderboard(page, board, ["pollen"])
    text = page.read_text()
    (results,) = tmp_path.glob("pollen-2p-champion-greedy-*/results.json")
    result = json.loads(results.read_text())
    assert f"| Pollen | `champion` | `greedy` | 2 | {result['agents'][0]['win_rate']:.1%}" in text
    assert "stale" not in text and "`bee train pollen " in text and text.endswith("after\n")
    assert (tmp_path / "pictures" / "learning.png").stat().st_size
    write_leaderboard(page, board, ["pollen"])
    assert page.read_text() == text


def test_new_weights_are_not_given_old_results(tmp_path, monkeypatch):
    board, game = Leaderboard(tmp_path / "board", Sizes(2, 2, 2), workers=1), bee_envs.load("pollen")
    monkeypatch.setattr(leaderboard, "shipped_file", lambda *_: tmp_path / "weights")
    for weights in ("old", "old", "new"):
        (tmp_path / "weights").write_text(weights)
        board.table_row(game)
    assert len(list((tmp_path / "board").glob("*-champion-*"))) == 2
