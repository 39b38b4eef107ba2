"""What each piece is worth: how it is used in free play, and what it changes when it is forced."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bee_benchmarks.balance.experiment import USES, Games, on_shared_deals
from bee_benchmarks.balance.figures import (
    ALPHA,
    HIGHER,
    MIN_DEALS,
    MIN_GROUP,
    UNPROVEN,
    Document,
    figure,
    interval_only,
    is_found,
    paired,
)
from bee_benchmarks.balance.wording import (
    FINDING,
    OBSERVATION,
    Recheck,
    Second,
    Statement,
    counted,
    listed,
    open_question,
    say,
)
from bee_envs.engine import Array, PieceSet

#: A piece that is taken at fewer of its offers than this has not shown what it is worth.
SELDOM = 0.02
MOST_NAMED = 6

#: Gives the effect for a second player, from the names of a set, of its piece and of that one's peers.
Remeasure = Callable[[str, str, Sequence[str], Second], Document]


class Contrast(NamedTuple):
    """A piece's effect beside some others of its set."""

    piece: int
    peers: tuple[int, ...]
    effect: Document


def measure_uses(games: Games, piece_set: PieceSet, piece: int) -> Document:
    offered, taken, paid = (games[f"{use}_{piece_set.name}_{piece}"].sum(axis=1) for use in USES)
    points = games.ratio(paid, offered if piece_set.is_dealt else taken)
    is_rare = np.count_nonzero(points.counts) < MIN_GROUP  # so that its spread is unknown
    earned = figure(points.mean, math.nan, math.nan) if is_rare else points.figure()
    return {
        "name": piece_set.pieces[piece],
        "offered": int(offered.sum()),
        "take_rate": games.ratio(taken, offered, is_rate=True).figure() if piece_set.count else None,
        "yield": earned if piece_set.count and piece_set.pays else None,
        "effect": None,
    }


def _of_holder(values: Array) -> Array:
    """From `values[deal, game, seat]`, those of the seat that the piece was forced on."""
    games = np.arange(values.shape[1])
    return values[:, games, games % values.shape[2]]


def _points(piece_set: PieceSet, games: Games) -> Array:
    """For each game: the holder's lead over the mean of the others, or else the mean of all the scores."""
    scores, seats = games["scores"], games.experiment.game.num_players
    if not piece_set.is_held or seats == 1:
        return scores.mean(axis=2)
    own = _of_holder(scores)
    return own - (scores.sum(axis=2) - own) / (seats - 1)


def _wins(piece_set: PieceSet, games: Games) -> Array:
    return _of_holder(games["wins"]) if piece_set.is_held else games["wins"][..., 0]


def measure_effect(piece_set: PieceSet, own: Games, peers: Sequence[Games]) -> Document:
    """The change in points, and in wins, from forcing the peers to forcing the piece, deal by deal."""
    own, *peers = on_shared_deals([own, *peers])

    def change(of_piece: Array, of_peers: Sequence[Array]) -> Document:
        before, after = own.mean(np.mean(of_peers, axis=0)), own.mean(of_piece)
        return paired(after, before) if piece_set.is_forced_out else paired(before, after)

    points, wins = (
        change(measure(piece_set, own), [measure(piece_set, games) for games in peers])
        for measure in (_points, _wins)
    )
    return points | {"p_adjusted": None, "verdict": UNPROVEN, "deals": own.deals, "wins": interval_only(wins)}


def size_of(contrast: Contrast) -> tuple[float, float]:
    """For sorting. Of two pieces that mirror each other, the stronger counts as the larger."""
    return round(abs(contrast.effect["value"]), 9), contrast.effect["value"]


def is_flagged(contrast: Contrast) -> bool:
    return contrast.effect["p_value"] is not None and contrast.effect["p_value"] < ALPHA


def screen(piece_set: PieceSet, played: Sequence[Games]) -> tuple[list[Contrast], list[Contrast]]:
    """A first look at each piece of a set, from its forced games. Returns those flagged, and the others.

    One overpaid piece would make all the others look weak. So the largest that stands out is put aside, and
    the rest are compared again without it.
    """
    left = list(range(len(played)))
    flagged: list[Contrast] = []
    while True:
        contrasts = []
        for piece in left:
            peers = tuple(other for other in left if other != piece)
            effect = measure_effect(piece_set, played[piece], [played[peer] for peer in peers])
            contrasts.append(Contrast(piece, peers, effect))
        largest = max(filter(is_flagged, contrasts), key=size_of, default=None)
        if largest is None:
            return flagged, contrasts
        flagged.append(largest)
        left.remove(largest.piece)
        if len(left) == 1:
            return flagged, [contrast for contrast in contrasts if contrast is not largest]


def _quoted(names: Sequence[str]) -> str:
    more = [f"{len(names) - MOST_NAMED} more"] if len(names) > MOST_NAMED + 1 else []
    return listed([*(f"“{name}”" for name in (names[:MOST_NAMED] if more else names)), *more])


def _describe_finding(piece_set: Document, piece: Document, measure_again: Remeasure) -> Statement:
    effect, peers = piece["effect"], piece["effect"]["against"]
    rivals = "the others" if len(peers) == len(piece_set["pieces"]) - 1 else _quoted(peers)
    if len(peers) > 2 and rivals != "the others":
        rivals = f"{len(peers)} of the others"
    strength = "stronger" if effect["verdict"] == HIGHER else "weaker"
    headline = f"{piece_set['name'].capitalize()}: “{piece['name']}” is {strength} than {rivals}"
    detail = (
        f"On {counted(effect['deals'], 'fresh deal')}, it is worth {say(effect, signed=True)} points of "
        f"{piece_set['measure']} beside {'them' if peers[1:] else 'that one'}."
    )
    if piece["offered"]:
        detail += f" In free play it is taken at {say(piece['take_rate'], True)} of its offers"
        has_yield = piece["yield"] and piece["yield"]["value"] is not None
        detail += f", and yields {say(piece['yield'])} points." if has_yield else "."
    recheck = Recheck(
        effect, functools.partial(measure_again, piece_set["name"], piece["name"], peers), False
    )
    return Statement(FINDING, "pieces", headline, detail, recheck=recheck)


def _describe_uses(piece_set: Document, advice: str) -> Iterator[Statement]:
    name = piece_set["name"].capitalize()
    offered = [piece for piece in piece_set["pieces"] if piece["offered"] >= MIN_DEALS]
    if not piece_set["is_forced"] and len(offered) > 1:
        least, *_, most = sorted(offered, key=lambda piece: piece["take_rate"]["value"])
        detail = (
            f"They run from {say(least['take_rate'], True)} of offers for “{least['name']}” to "
            f"{say(most['take_rate'], True)} for “{most['name']}”. Such extremes are partly luck."
        )
        yield Statement(OBSERVATION, "pieces", f"{name}: how often they are taken", detail)
    elif seldom := [piece["name"] for piece in offered if piece["take_rate"]["value"] < SELDOM]:
        detail = (
            f"Fewer than {SELDOM:.0%} of the offers of {_quoted(seldom)} were taken. Either such a piece is "
            f"weak, or this player does not see its worth.{advice}"
        )
        yield Statement(OBSERVATION, "pieces", f"{name}: some are hardly used", detail)


def _describe_unproven(piece_set: Document) -> Iterator[Statement]:
    effects: Mapping[str, Document] = {piece["name"]: piece["effect"] for piece in piece_set["pieces"]}
    if not piece_set["is_forced"] or any(map(is_found, effects.values())):
        return
    detail = "No piece was shown to be worth more or less than the others."
    if replayed := [name for name, effect in effects.items() if "first_look" in effect]:
        detail += f" At first {_quoted(replayed)} stood out, but fresh deals did not confirm that."
    yield open_question("pieces", f"A difference among the {piece_set['name']}", detail)


def describe_pieces(piece_sets: Sequence[Document], advice: str, measure_again: Remeasure) -> list[Statement]:
    """The findings come first, and of those the largest. `advice` is for pieces that the player ignores."""
    found = [
        (each, piece) for each in piece_sets for piece in each["pieces"] if is_found(piece["effect"] or {})
    ]
    found.sort(key=lambda pair: -abs(pair[1]["effect"]["value"]))
    said = [_describe_finding(*pair, measure_again) for pair in found]
    for piece_set in piece_sets:
        said += [*_describe_uses(piece_set, advice), *_describe_unproven(piece_set)]
    return said
