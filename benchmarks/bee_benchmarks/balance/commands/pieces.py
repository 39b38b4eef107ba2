"""`run_pieces`: which of a game's cards, tiles, shapes or crops is too strong or too weak."""

from collections.abc import Sequence
from typing import Unpack

import bee_envs
from bee_benchmarks.arena.entrants import Entrant
from bee_benchmarks.balance.analyses import pieces
from bee_benchmarks.balance.analyses.pieces import Contrast
from bee_benchmarks.balance.experiment import Experiment, Forcing
from bee_benchmarks.balance.figures import Document, confirm
from bee_benchmarks.balance.lab import Lab, Running
from bee_benchmarks.balance.output.document import publish
from bee_benchmarks.balance.wording import Second
from bee_envs.engine import Game, PieceSet, require

#: Of one core, if as many pieces are flagged as can be.
SECONDS = 240
#: The largest this many flagged pieces play again, with this many times the games.
MOST_FLAGGED, FRESH_SCALE = 6, 2
FIRST_DEALS, FRESH_DEALS = range(2)
#: Each step of free play is counted in Python, so it has no more games than this unless they are asked for.
MOST_FREE_GAMES = 600


def _is_forced(piece_set: PieceSet) -> bool:
    return piece_set.force is not None and len(piece_set.pieces) > 1


def _heading(game: Game, piece_set: PieceSet) -> Document:
    is_lead = piece_set.is_held and game.num_players > 1
    return {
        "name": piece_set.name,
        "note": piece_set.note,
        "is_forced": _is_forced(piece_set),
        "is_held": is_lead,
        "measure": "its holder's lead" if is_lead else "a player's score",
    }


class Trial:
    """The experiments of one command. `size` is the games for each forced piece."""

    def __init__(self, lab: Lab, player: Entrant, piece_sets: Sequence[PieceSet]) -> None:
        self.lab, self.player, self.piece_sets = lab, player, piece_sets
        self.forced = {number: each for number, each in enumerate(piece_sets) if _is_forced(each)}
        count = sum(len(each.pieces) for each in self.forced.values())
        shares = 1 + count + 2 * FRESH_SCALE * min(count - len(self.forced), MOST_FLAGGED)
        self.size = lab.main_size(SECONDS / shares, player)
        lab.expected_seconds = shares * lab.experiment("", lab.game, [player], self.size).seconds

    def _forcing(self, name: str, number: int, chosen: Sequence[int], deals: int) -> Experiment:
        size = self.size * (FRESH_SCALE if deals == FRESH_DEALS else 1)
        forcing = Forcing(number, tuple(chosen))
        return self.lab.experiment(name, self.lab.game, [self.player], size, deals, forcing=forcing)

    def first_look(self, number: int) -> tuple[list[Contrast], list[Contrast]]:
        """Force each piece of a set on the same deals. Returns those that are flagged, and the others."""
        piece_set = self.piece_sets[number]
        experiments = [
            self._forcing(f"forced {piece_set.name} {piece}", number, [piece], FIRST_DEALS)
            for piece in range(len(piece_set.pieces))
        ]
        return pieces.screen(piece_set, self.lab.play(experiments))

    def play_again(self, flagged: Sequence[tuple[int, Contrast]]) -> None:
        """Each flagged piece against its peers, which share the fresh deals among them."""
        experiments = []
        for number, (piece, peers, _) in flagged:
            name = f"fresh {self.piece_sets[number].name} {piece}"
            experiments.append(self._forcing(name, number, [piece], FRESH_DEALS))
            experiments.append(self._forcing(f"{name} peers", number, peers, FRESH_DEALS))
        played = self.lab.play(experiments)
        fresh = [
            pieces.measure_effect(self.piece_sets[number], own, [peers])
            for (number, _), own, peers in zip(flagged, played[::2], played[1::2], strict=True)
        ]
        confirm([contrast.effect for _, contrast in flagged], fresh)

    def measure_again(self, set_name: str, name: str, peers: Sequence[str], second: Second) -> Document:
        lab, number = self.lab, [each.name for each in self.piece_sets].index(set_name)
        piece_set = self.piece_sets[number]
        piece = piece_set.pieces.index(name)
        sides = {"": (piece,), " peers": tuple(map(piece_set.pieces.index, peers))}
        own, others = lab.play(
            [
                lab.side_experiment(
                    f"second {set_name} {piece}{side}",
                    lab.game,
                    [second.player],
                    second.seconds,
                    deals=FRESH_DEALS,
                    forcing=Forcing(number, chosen),
                )
                for side, chosen in sides.items()
            ]
        )
        return pieces.measure_effect(piece_set, own, [others])

    def measure_effects(self) -> list[tuple[int, Contrast]]:
        """Every forced piece's effect, with the place of its set."""
        flagged: list[tuple[int, Contrast]] = []
        others: list[tuple[int, Contrast]] = []
        for number in self.forced:
            standing_out, rest = self.first_look(number)
            flagged += [(number, contrast) for contrast in standing_out]
            others += [(number, contrast) for contrast in rest]
        flagged.sort(key=lambda pair: pieces.size_of(pair[1]), reverse=True)
        self.play_again(flagged[:MOST_FLAGGED])
        return flagged + others

    def measure(self) -> Document:
        lab, effects = self.lab, self.measure_effects()
        size = lab.games or min(FRESH_SCALE * self.size, MOST_FREE_GAMES)
        (free,) = lab.play([lab.experiment("free play", lab.game, [self.player], size, counts_pieces=True)])
        found = [
            _heading(lab.game, each)
            | {"pieces": [pieces.measure_uses(free, each, piece) for piece in range(len(each.pieces))]}
            for each in self.piece_sets
        ]
        for number, (piece, peers, effect) in effects:
            against = [self.piece_sets[number].pieces[peer] for peer in peers]
            found[number]["pieces"][piece]["effect"] = effect | {"against": against}
        return {"agent": self.player.name, **free.heading(), "piece_sets": found}


def run_pieces(game: str | Game, **running: Unpack[Running]) -> Document:
    """What `bee balance pieces --json` prints. `games` is the number for each piece's first look."""
    lab = Lab("pieces", bee_envs.load(game), **running)
    piece_sets = list(lab.game.spec.box.piece_sets(lab.game.config))
    require(
        piece_sets,
        f"{lab.game.name} has no pieces to compare with these rules: its BoxGuide's piece_sets gives none",
    )
    with lab.open():
        trial = Trial(lab, lab.side_entrant, piece_sets)
        body = trial.measure()
        advice = "" if lab.school else " With --learn, players first learn these rules."
        return publish(lab, pieces.describe_pieces(body["piece_sets"], advice, trial.measure_again), body)
