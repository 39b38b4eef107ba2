"""The review of a component file: its mistakes or, if it has none, its counts and warnings."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from bee_envs.engine.box.checklist import Checklist, Finding, as_place
from bee_envs.engine.box.guide import Count
from bee_envs.engine.box.mistakes import find_mistakes
from bee_envs.engine.box.typed import Remark, TypedBox
from bee_envs.engine.events.wording import counted, listed
from bee_envs.engine.game import Game
from bee_envs.engine.options import check_options, check_players
from bee_envs.engine.spec import GameSpec
from bee_envs.support.errors import BadInputError

#: More mistakes than this are only counted, since finding a line takes time.
MAX_REMARKS = 300
TRIAL_GAMES = 400
#: A game has stuck if it has under this share of the turns that are usual with the game's own components.
SHORT = 0.25
#: A box is doubted if the share of its games that stick is this much above that of the game's own box.
TOO_OFTEN = 0.25


@dataclass
class Review:
    """`game` is None if there are mistakes. `more_mistakes` is the number of those that are not listed."""

    game: Game | None = None
    mistakes: list[Remark] = field(default_factory=list)
    more_mistakes: int = 0
    counts: list[Count] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)


def _in_order(remarks: Iterable[Remark]) -> list[Remark]:
    """The copies of a piece on one line are one remark."""
    return sorted(dict.fromkeys(remarks), key=lambda remark: (remark.file, not remark.line, remark.line))


def _refusal(typed: TypedBox, error: BadInputError) -> Finding:
    """What `fill_rules` raised, placed at the first component that it names."""
    message = str(error).removeprefix(f"{typed.components.source}: ")
    named = sorted((key for key in typed.components if key in message), key=message.index)
    return Finding(as_place(*named[:1]), message)


def _wrong_counts(counts: Iterable[Count]) -> Iterator[Finding]:
    for pieces, found, total, key, provenance in counts:
        if found != total:
            yield Finding(
                as_place(key), f"{pieces}: there are {found}, but the {provenance} total is {total}"
            )


def _sticking(game: Game, own: Game) -> Iterator[str]:
    """Random games with a box are compared with those with the game's `own` box."""
    tried, usual = (each.playouts(TRIAL_GAMES, seed=0) for each in (game, own))
    usual_turns = float(np.median(usual.turns))
    short = [np.mean(games.turns < SHORT * usual_turns) for games in (tried, usual)]
    if short[0] - short[1] >= TOO_OFTEN:
        longest = tried.turns[tried.turns < SHORT * usual_turns].max()
        yield (
            f"games stick at once: {short[0]:.0%} of random games are over within "
            f"{counted(longest, 'turn')}, where the game's own components give about {usual_turns:.0f}"
        )
        return
    for ending in game.spec.box.stuck_endings:
        stuck = [np.mean(games.endings == game.spec.endings.index(ending)) for games in (tried, usual)]
        if stuck[0] - stuck[1] >= TOO_OFTEN:
            yield (
                f"games stick: {stuck[0]:.0%} of random games have the ending {ending!r}, "
                f"against {stuck[1]:.0%} with the game's own components"
            )


def _with_players(players: Iterable[int]) -> str:
    numbers = list(players)
    return f"with {listed(numbers, 'or')} player{'s' * (numbers != [1])}"


def _trials(game: Game, typed: TypedBox, options: Mapping[str, Any]) -> Iterator[Finding]:
    """Try the box with each player count that the game's own components allow, unless one was chosen."""
    spec, refusals = game.spec, dict[Finding, list[int]]()
    for players in [game.num_players] if "players" in options else spec.players:
        with contextlib.suppress(BadInputError):
            own = Game(spec, **{**options, "players": players})
            for finding in find_mistakes(spec, players, own.config.options, typed.components.data):
                refusals.setdefault(finding, []).append(players)
            mine = own.replace(components=typed.components)
            if mine.rules.tobytes() != own.rules.tobytes():
                for message in _sticking(mine, own):
                    yield Finding((), f"{_with_players([players])}, {message}")
    for finding, counts in refusals.items():
        yield finding._replace(message=f"{finding.message}, so it cannot be played {_with_players(counts)}")


def review_box(spec: GameSpec, path: Path, settings: Mapping[str, Any], options: Mapping[str, Any]) -> Review:
    """Review a component file or a sheet, with the component values of `--set` and the game's options."""
    typed = TypedBox(spec, path, settings)
    players = check_players(spec, options.get("players"))
    variants = {name: value for name, value in options.items() if name not in ("players", "head_start")}
    findings = find_mistakes(spec, players, check_options(spec, variants), typed.components.data)
    if findings or typed.mistakes:
        mistakes = _in_order([*typed.mistakes, *map(typed.remark, findings[:MAX_REMARKS])])
        return Review(mistakes=mistakes, more_mistakes=len(findings[MAX_REMARKS:]))
    try:
        game = Game(spec, components=typed.components, **options)
    except BadInputError as error:
        return Review(mistakes=[typed.remark(_refusal(typed, error))])

    counts, doubts = list(spec.box.counts(game.config)), Checklist()
    spec.box.doubt(game.config, doubts)
    findings = [*_wrong_counts(counts), *doubts.findings, *_trials(game, typed, options)]
    return Review(game, counts=counts, warnings=_in_order(map(typed.remark, findings)))
