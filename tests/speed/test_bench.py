"""That the benchmark runs and reports rightly. No test depends on how fast anything is."""

import json
from xml.etree import ElementTree

import pytest

import bee_envs
from bee_app.cli import main
from bee_benchmarks.speed import Comparison, Fact, SpeedReport, placement
from bee_benchmarks.speed.mcts_match import play_match
from bee_envs.engine import kernel

REPORT = SpeedReport(
    [Comparison("Steps/s", "<game>", [2e6, 9e6, 4e6], "Peer", [1e6, 1e6, 1e6], aim=5)],
    [Fact("bytes", "<game>", 1912)],
)

BEGIN, END = "<!-- speed: begin -->", "<!-- speed: end -->"


def test_the_command_compares_with_open_spiel_and_with_cell_loops(capsys):
    assert main(["bench", "queenz", "--players", "2", "--rounds", "1", "--json"]) == 0
    rows = {row["peer"]: row for row in json.loads(capsys.readouterr().out)["comparisons"]}
    for peer in ("OpenSpiel C++ Connect Four", "our jitted cell loops"):
        assert rows[peer]["ratio"] == rows[peer]["ours"][0] / rows[peer]["theirs"][0]
    assert rows["Pgx Hex"]["ratio"] is None


def test_searches_that_disagree_are_not_timed(monkeypatch):
    @kernel
    def finds_nothing(squares, counts, shapes, grid, anchors):
        pass

    monkeypatch.setattr(placement, "by_cells", finds_nothing)
    with pytest.raises(AssertionError, match="different placements"):
        placement.placement_probes(bee_envs.load("queenz"))


def test_a_row_gives_the_median_ratio_and_its_spread():
    assert REPORT.comparisons[0].row()[3:] == ("4M", "1M", "4×", "2–9")


def test_only_the_marked_part_of_a_page_is_rewritten(tmp_path):
    page = tmp_path / "speed.md"
    page.write_text(f"```sh\nbefore\n```\n{BEGIN}\nstale\n{END}\nafter\n")
    REPORT.write_into(page)
    text = page.read_text(encoding="utf-8")
    assert text.startswith(f"```sh\nbefore\n```\n{BEGIN}") and text.endswith(f"{END}\nafter\n")
    assert "stale" not in text and "| <game> | 1.91k |" in text
    assert "<game>" in "".join(ElementTree.parse(tmp_path / "pictures" / "speed.svg").getroot().itertext())


def test_a_page_without_marks_is_refused_and_left_alone(tmp_path, capsys):
    page = tmp_path / "notes.md"
    page.write_text("mine")
    assert main(["bench", "queenz", "--write", str(page)]) == 2
    assert BEGIN in capsys.readouterr().err
    assert page.read_text() == "mine"


def test_a_match_is_played_to_its_end_on_both_boards():
    shares, times = play_match(bee_envs.load("connect_four"), 2, simulations=20)
    assert len(shares) == 2 and set(shares) <= {0, 0.5, 1}
    assert len(times) == 2
