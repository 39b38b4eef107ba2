"""The parts of a prompt. Each is made from the rules, or from what the mover sees and was told."""

import re
from collections.abc import Sequence

from bee_envs.engine import Game, State, counted, seat_name

ANSWER_FORM = "Make one move. End your reply with a line that has `Move:` and then the name of that move."


def _section(title: str, *lines: str) -> str:
    return "\n".join([f"## {title}", "", *lines])


def _sample_moves(game: Game) -> list[str]:
    """One name of each form, where names that differ only in their numbers have the same form."""
    samples: dict[str, str] = {}
    for action in game.actions:
        samples.setdefault(re.sub(r"-?\d+", "0", action.name), action.name)
    return list(samples.values())


def _history(events: Sequence[str], most: int) -> list[str]:
    left_out = max(len(events) - most, 0)
    if left_out:
        return [f"({counted(left_out, 'earlier event')} left out.)", *events[left_out:]]
    return list(events) or ["Nothing yet."]


def compose_prompt(state: State, events: Sequence[str], history: int, list_moves: bool) -> str:
    """The mover's prompt. What changes least comes first, so that a model can reuse its work on that."""
    game, seat = state.game, state.player
    if list_moves:
        moves = ["These are the legal moves:", *state.legal_names()]
    else:
        moves = ["Moves have names like these, which need not be legal now:", *_sample_moves(game)]
    sections = [
        f"You are {seat_name(seat)} in a game of {game.spec.title} for {counted(game.num_players, 'player')}."
        " A turn may take several moves, and you are asked for one at a time.",
        _section("The rules", game.rules_text.strip()),
        _section("What has happened", *_history(events, history)) if history else "",
        _section("What you see", "```", state.render("ansi", seat), "```"),
        _section("Your move", state.prompt(seat), "", *moves, "", ANSWER_FORM),
    ]
    return "\n\n".join(filter(None, sections))
