"""`variant`: a game with a house rule, made by replacing some of its jitted functions."""

import dataclasses
import inspect
import re
from collections.abc import Mapping
from typing import Any

from bee_envs.engine.compiler.binding import Binding, Function, is_marked, reachable
from bee_envs.engine.events.story import Narrator
from bee_envs.engine.registry import find_spec
from bee_envs.engine.spec import GameSpec, HouseRule
from bee_envs.support.errors import brief, require, unknown

#: The hooks that decide how a game goes. The others only look at it.
RULE_HOOKS = ("set_up", "list_actions", "decide", "resolve_chance", "is_automatic")
#: The fields that a variant may set. Any other would part it from its original's records, boxes or weights.
OPEN_FIELDS = ("title", "longest_game", "lowest_score", "check_position", "rules_text", "prompt", "narrator")


def variant(
    game: str | GameSpec, /, *, name: str, rule: str, replace: Mapping[Function, Function], **fields: Any
) -> GameSpec:
    """A game with a house rule. Name the result `SPEC`, and its file is a game like any other.

    The replacements hold wherever the game calls those functions: in its rules, and also in its features,
    estimate, events and positions. The original game stays as it is.

    Args:
        game: The original, as for `load`.
        name: The variant's own name, which its results, replays and weights carry.
        rule: The house rule in a sentence or two, for the players.
        replace: Each of the game's jitted functions to replace, with a jitted function of the same arguments.
            A replacement may call the function that it replaces.
        **fields: New values for the `GameSpec` fields `title`, `longest_game`, `lowest_score`,
            `check_position`, `rules_text`, `prompt` and `narrator`.

    Raises:
        BadInputError: The name is the original's, a replacement does not fit, or the game never calls it.

    Example:
        >>> from bee_envs.engine import jit
        >>> from bee_envs.games.queenz import scoring
        >>> doubled = {scoring.hive_points: jit(lambda seat: 2 * scoring.hive_points(seat))}
        >>> variant("queenz", name="rich_hives", rule="Hives score double.", replace=doubled).original.name
        'queenz'
    """
    original = game if isinstance(game, GameSpec) else find_spec(game)
    _check_words(original, name, rule)
    _check_replacements(replace)
    for key in fields.keys() - set(OPEN_FIELDS):
        raise unknown("field of a variant", key, OPEN_FIELDS)

    binding = Binding(replace)
    words: dict[str, Any] = {"name": name, "title": f"{original.title} ({name})", "summary": rule}
    values = {key: binding.version(value) for key, value in (vars(original) | words | fields).items()}
    if values["narrator"]:
        values["narrator"] = _rebound(values["narrator"], binding)
    bound = {old: binding.version(old) for old in replace}
    untold = frozenset(() if "narrator" in fields else bound.values())
    spec = GameSpec(**values)
    _check_calls(spec, original, bound)
    return dataclasses.replace(spec, house_rule=HouseRule(original, rule, untold))


def _check_words(original: GameSpec, name: str, rule: str) -> None:
    require(
        original.house_rule is None,
        f"{original.name} is a variant already; make one variant of {original.original.name}",
    )
    require(
        isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*(?<!_v\d)", name),
        f"a variant's name is lower-case words joined by _, as in {original.name}_short, not {brief(name)}",
    )
    require(name != original.name, f"a variant needs a name of its own, not {name!r}")
    require(isinstance(rule, str) and rule.strip(), "rule must say in words what the house rule is")


def _check_replacements(replace: Mapping[Function, Function]) -> None:
    require(
        isinstance(replace, Mapping) and replace,
        "replace must be a dict from the game's functions to yours, as in {scoring.hive_points: hive_points}",
    )
    for old, new in replace.items():
        label = getattr(old, "__name__", brief(old))
        require(is_marked(old), f"{label} is not a jitted function, so it cannot be replaced")
        require(
            not old.__module__.startswith("bee_envs.engine."),
            f"{label} belongs to the engine; replace the game's own function that calls it",
        )
        require(is_marked(new), f"the replacement of {label} must be a function that is marked with @jit")
        require(new is not old, f"{label} is replaced by itself")
        wanted, given = (list(inspect.signature(each).parameters) for each in (old, new))
        require(len(given) == len(wanted), f"the replacement of {label} must take ({', '.join(wanted)})")


def _check_calls(spec: GameSpec, original: GameSpec, bound: Mapping[Function, Function]) -> None:
    """Refuse a variant that would play just as its original does."""
    before, after = reachable(original.hooks.values()), reachable(spec.hooks.values())
    for old, new in bound.items():
        is_called = old in before and new in after
        require(is_called, f"{original.name} never calls {old.__name__}, so replacing it changes nothing")
    in_rules = reachable(getattr(spec, hook) for hook in RULE_HOOKS)
    require(
        in_rules.intersection(bound.values()),
        f"the rules of {original.name} never call {' or '.join(old.__name__ for old in bound)}, which only "
        "what looks at the game does, so the variant would play by the same rules",
    )


def _rebound(narrator: Narrator, binding: Binding) -> Narrator:
    """The same watchers, on the variant's versions of the functions."""
    other = Narrator(round_of=binding.version(narrator.round_of))
    other.watchers = {
        binding.version(key): binding.version(value) for key, value in narrator.watchers.items()
    }
    return other
