"""Pieces of text pictures."""

from collections.abc import Mapping

from bee_envs.engine import Scene
from bee_envs.placement import Cell


def headline(scene: Scene, task: str) -> str:
    """One line: who is to act, as in "Player 1 to lay a tile", who has won, or which scoring this is.

    Args:
        scene: What is being drawn.
        task: What the mover is to do, such as "lay a tile".
    """
    view = scene.view
    if scene.stop:
        return scene.stop["title"]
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
    """Lay out a hex board as lines of text. Each line starts with the q,r of its first hex.

    Args:
        labels: The text for each hex (q, r). There must be at least one.
        width: The characters that a hex takes, which must be even.

    Example:
        >>> hex_grid({(0, 0): "a", (1, 0): "b", (0, 1): "c"})
        ['  0,0   a   b', '  0,1     c']
    """
    left = min(2 * q + r for q, r in labels)
    lines = []
    for row in sorted({r for _, r in labels}):
        columns = sorted(q for q, r in labels if r == row)
        line = ""
        for q in columns:
            line = line.ljust((2 * q + row - left) * width // 2) + labels[q, row].center(width)
        lines.append(f"{columns[0]:>3},{row:<3}{line}".rstrip())
    return lines
