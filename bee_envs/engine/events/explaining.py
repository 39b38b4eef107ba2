"""Tells a step, a stop's picture, the prompt and the rules, with plain words for a game that has none."""

import functools
from typing import TYPE_CHECKING, Any

import numpy as np

from bee_envs.engine import stepping
from bee_envs.engine.events.story import Event, Narrator, Story
from bee_envs.engine.events.watching import WatchedRules
from bee_envs.engine.events.wording import as_markdown, counted, listed, seat_name
from bee_envs.engine.spec import GameSpec, Scene
from bee_envs.engine.toolkit.records import widen
from bee_envs.support.errors import require

if TYPE_CHECKING:
    from bee_envs.engine.game import Game
    from bee_envs.engine.state import State


@functools.cache
def _watched_rules(spec: GameSpec, narrator: Narrator) -> WatchedRules:
    return WatchedRules(spec.hooks, narrator.watchers)


@functools.cache
def _unwatched_rules(spec: GameSpec) -> WatchedRules:
    return WatchedRules(spec.hooks, {})


def _meets_house_rule(state: "State", action: int) -> bool:
    """Whether a step is carried out in part by a replacement that the narrator knows nothing of."""
    game, spec = state.game, state.game.spec
    if not spec.house_rule:
        return False
    story = Story(game, widen(spec.state, state.records), None)
    step = _unwatched_rules(spec).run(story, stepping.step, story.state, story.rules, action)
    deeds = [call for hook in (spec.decide, spec.resolve_chance) if hook for call in step.calls(hook)]
    return any(call.function is new or call.calls(new) for call in deeds for new in spec.house_rule.untold)


def explain(state: "State", action: int, viewer: int | None) -> list[Event]:
    """The events of a legal action. The ending, and a game without a narrator, need the compiled step.

    A step that meets a house rule is told plainly, since the narrator would give the original's reasons.
    """
    game, after = state.game, state.copy()
    after.apply(action)
    story = Story(game, widen(game.spec.state, state.records), viewer)
    meets_house_rule = _meets_house_rule(state, action)
    if game.spec.narrator and not meets_house_rule:
        rules = _watched_rules(game.spec, game.spec.narrator)
        rules.run(story, stepping.step, story.state, story.rules, action)
    if not story.events:
        _tell_plainly(story, state, action, after, meets_house_rule)
    if after.is_over:
        story.tell("end", outcome(after))
    return story.events


def _tell_plainly(story: Story, before: "State", action: int, after: "State", meets_house_rule: bool) -> None:
    """The move by its name, and the points by difference."""
    game = before.game
    name = game.action_name(action) if story.may_know(before.player) else game.public_action_name(action)
    story.tell("action", f"{seat_name(before.player)} plays: {name}.")
    if meets_house_rule and game.spec.house_rule:
        story.tell("house_rule", f"House rule: {game.spec.house_rule.text}")
    gained = after.records["points"][0] - before.records["points"][0]
    for seat, source in np.argwhere(gained):
        story.score(seat, source, gained[seat, source], game.spec.score_sources[source].replace("_", " "))


def outcome(state: "State") -> str:
    """Who has won a finished game, and with what."""
    game, winners = state.game, state.to_dict()["winners"]
    if game.num_players == 1:
        result = f"{seat_name(0)} {'wins' if winners else 'loses'}"
    elif len(winners) == 1:
        result = f"{seat_name(winners[0])} wins"
    else:
        result = f"{listed(map(seat_name, winners))} tie"
    if not game.spec.score_sources:
        return f"The game is over: {result}."
    scores = [
        f"{seat_name(seat)} has {counted(score, 'point')}" + (f" (head start {start:+g})" if start else "")
        for seat, (score, start) in enumerate(zip(state.scores, game.head_start, strict=True))
    ]
    return f"The game is over: {result}. {listed(scores)}."


def prompt(state: "State", viewer: int) -> str:
    """What `viewer` is to do, or else whom the game waits for, or how it ended."""
    game = state.game
    if state.is_over:
        return outcome(state)
    if viewer != state.player:
        return f"{seat_name(state.player)} is to play."
    if not game.spec.prompt:
        return "Choose a move."
    legal, scores = state.legal_actions(), state.scores.tolist()
    return game.spec.prompt(Scene(state.to_dict(viewer), viewer, legal, scores, game.config))


def scene_of_stop(game: "Game", event: Any, viewer: int) -> Scene:
    """What the picture of a scoring stop shows."""
    is_stop = isinstance(event, dict) and {"position", "title", "labels", "gains", "places"} <= event.keys()
    require(is_stop, "only a scoring stop, an event that has a position, can be drawn")
    position = event["position"]
    require(position.get("game") == game.name, f"this event is not one of {game.name}")
    scores = [float(sum(points.values())) for points in position["points"]]
    return Scene(position, viewer, [], scores, game.config, event)


def rules_text(game: "Game") -> str:
    """The game's own text, or else what its declaration says; then any house rule and head start."""
    spec = game.spec
    if spec.rules_text:
        text = spec.rules_text(game.config).strip()
    else:
        kinds = listed(as_markdown(kind.replace("_", " ")) for kind in game.action_kinds)
        about = as_markdown(f"{spec.title}. {spec.original.summary}")
        text = f"{about}\n\nThis game comes without a text of its rules. Its kinds of move are: {kinds}."
    if spec.house_rule:
        rule = as_markdown(spec.house_rule.text)
        text += f"\n\n### House rule\n\nThis overrides what is said above. {rule}"
    starts = [f"{start:+g} for {seat_name(seat)}" for seat, start in enumerate(game.head_start) if start]
    if starts:
        text += f"\n\n### Head start\n\nThe final scores are changed by {listed(starts)}."
    return text + "\n"
