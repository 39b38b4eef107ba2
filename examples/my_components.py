"""Play with your own components, and see what they change."""

from pathlib import Path

import bee_envs

standard = bee_envs.load("queenz")
mine = bee_envs.load("queenz", components=Path(__file__).with_name("my_components.toml"))

for key, component in mine.components.items():
    if component.changed:
        print(f"{key}: {standard.components[key].value} -> {component.value} ({component.provenance})")

for label, game in {"standard": standard, "mine": mine}.items():
    games = game.playouts(1000, seed=0)
    print(f"{label}: random games last {games.turns.mean():.1f} turns and score {games.scores.mean():.1f}")
