"""Pieces of text pictures."""

from collections.abc import Mapping

from bee_envs.engine import Scene
from bee_envs.placement import Cell


def headline(scene: Scene, task: str) -> str:
    """Who is to do `task`, or who has won."""
    view = scene.view
    if view["ending"] is None:
        return f"Player {view['player']} to {task}"
    if scene.config.players == 1:
        return "Game over: won" if view["winners"] else "Game over: lost"
    winners = " and ".join(map(str, view["winners"]))
    return (
        f"Game over: player {winners} wins"
        if len(view["winners"]) == 1
        else f"Game over: players {winners} tie"
    )


def hex_grid(labels: Mapping[Cell, str], width: int = 4) -> list[str]:
    """Lines of axial cells, each `width` (even) characters wide. A line starts with its first cell's q,r."""
    left = min(2 * q + r for q, r in labels)
    lines = []
    for row in sorted({r for _, r in labels}):
        columns = sorted(q for q, r in labels if r == row)
        line = ""
        for q in columns:
            line = line.ljust((2 * q + row - left) * width // 2) + labels[q, row].center(width)
        lines.append(f"{columns[0]:>3},{row:<3}{line}".rstrip())
    return lines
