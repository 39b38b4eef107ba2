"""What the page is told of a position and of a game's rules. It is all safe to show to the `viewer`."""

from typing import Any

from markdown_it import MarkdownIt

from bee_envs.engine import Game, State

Json = dict[str, Any]

#: Markup in the text stays text, and nothing in it can lead to another site.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image", "autolink"])


def describe_state(state: State, viewer: int | None) -> Json:
    """The public facts, and the viewer's picture and prompt if there is a viewer."""
    return {
        "title": state.game.spec.title,
        "viewer": viewer,
        "picture": None if viewer is None else state.render("svg", viewer),
        "prompt": None if viewer is None else state.prompt(viewer),
        "mover": None if state.is_over else state.player,
        "scores": state.scores.tolist(),
        "sources": state.scores_by_source,
        "sources_in_play": state.game.score_sources,
        "head_start": state.game.head_start,
    }


def describe_rules(game: Game) -> Json:
    """How to play, with this game's options and components, as HTML."""
    return {"title": game.spec.title, "html": _MARKDOWN.render(game.rules_text)}
