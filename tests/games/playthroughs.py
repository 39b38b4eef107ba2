"""One stored game of each kind, in readable text, so that a change of rules shows as a diff.

python -m tests.games.playthroughs queenz     records it again
"""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np

import bee_envs
from tests.reference.chance import below
from tests.reference.compare import reference_for

SEED = 2019
PICTURE_EVERY = 40


def path_of(name):
    return Path(__file__).parent / name / "playthrough.txt"


def playthrough(name):
    """A random game of the variant with the most options, with scores, pictures and observation hashes."""
    options = max(
        reference_for(name).VARIANTS, key=lambda variant: (variant.get("players") != 1, len(variant))
    )
    game = bee_envs.load(name, **options).at_edition(1)  # so that a corrected box changes no move
    state, dice, lines = game.new_state(SEED), [SEED], [f"{game.id} {json.dumps(options)}, seed {SEED}"]
    for step in range(game.longest_game + 1):
        if step % PICTURE_EVERY == 0 or state.is_over:
            observed = hashlib.sha256(np.round(state.observe() * 1000).astype("<i2").tobytes()).hexdigest()[
                :12
            ]
            lines += ["", state.render("ansi"), f"Observation {observed}", ""]
        if state.is_over:
            break
        player, names, before = state.player, state.legal_names(), state.scores
        chosen = names[below(dice, 0, len(names))]
        state.apply(chosen)
        scored = "" if np.array_equal(before, state.scores) else f"  -> scores {state.scores.tolist()}"
        lines.append(f"{step + 1:>4}. player {player}: {chosen} (of {len(names)}){scored}")
    lines.append(
        f"Ending {state.ending}; returns {state.returns.round(3).tolist()}; {state.scores_by_source}"
    )
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for game_name in sys.argv[1:]:
        path_of(game_name).write_text(playthrough(game_name), encoding="utf-8")
