"""Reads what `tools/record_release.py` has recorded of each release."""

import json
from pathlib import Path

import pytest

RELEASES = sorted((Path(__file__).parents[1] / "fixtures").glob("release-*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
each_released_game = pytest.mark.parametrize(
    ("release", "game_id"),
    [
        pytest.param(folder, file.stem, id=f"{folder.name}-{file.stem}")
        for folder in RELEASES
        for file in sorted(folder.glob("*.pickle"))
    ],
)


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))
