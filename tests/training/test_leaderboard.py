import json

from bee_training import leaderboard
from bee_training.leaderboard import Leaderboard, Sizes, write_leaderboard


def test_it_writes_the_measured_figures_and_carries_on_from_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(leaderboard, "TURN_MS", 1)
    page, board = tmp_path / "page.md", Leaderboard(tmp_path, Sizes(2, 2, 2), workers=1)
    page.write_text("before\n<!-- leaderboard: begin -->\nstale\n<!-- leaderboard: end -->\nafter\n")
    write_leaderboard(page, board, ["pollen"])
    text = page.read_text()
    result = json.loads((tmp_path / "pollen-2p-champion-greedy" / "results.json").read_text())
    assert f"| Pollen | `champion` | `greedy` | 2 | {result['agents'][0]['win_rate']:.1%}" in text
    assert "stale" not in text and "`bee train pollen " in text and text.endswith("after\n")
    assert (tmp_path / "pictures" / "learning.png").stat().st_size
    write_leaderboard(page, board, ["pollen"])
    assert page.read_text() == text
