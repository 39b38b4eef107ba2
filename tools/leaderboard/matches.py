"""`Board`: plays the leaderboard's matches into a folder, and gives their tables."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from bee_benchmarks.arena import Result, Standing, run_arena, run_suite
from bee_benchmarks.arena.ladders import read_suite
from bee_benchmarks.pages import markdown_table
from bee_envs.engine import Game
from bee_envs.support.files import read_json, write_json
from tools.build_ladder import opening_turns
from tools.leaderboard.players import (
    CHAMPION,
    FIRST_CHAMPION,
    FIRST_PPO,
    GREEDY,
    MCTS,
    NETWORK,
    PPO,
    SEED,
    Player,
    fit_to_time,
)
from tools.measure_zero import train_afresh

#: How a best response is trained.
FROM_NOTHING = {"minutes": 10}
#: This one takes small steps and explores little, so that it keeps what the network knows.
FROM_A_COPY = {"minutes": 5, "start_from": "champion", "first_temperature": 0.02, "learning_rate": 2e-4}
TURN_MS = 10
#: The games in each kind of match, at full size.
LONG, SHORT, TABLE = 1000, 400, 120
#: The games whose larger tables need a longer match to tell the two champions apart.
CLOSE_AT_TABLES = ("queenz", "radioactive_bees")
PAIRS = [
    (CHAMPION, FIRST_CHAMPION, SHORT),
    (CHAMPION, GREEDY, LONG),
    (NETWORK, GREEDY, LONG),
    (PPO, GREEDY, LONG),
]
SOLO = [CHAMPION, NETWORK, PPO, GREEDY, FIRST_CHAMPION, FIRST_PPO]
WINS = "Wins (95% interval)"


def describe_wins(agent: Standing) -> str:
    if agent.repeats and agent.distinct_games == 1:
        return f"one game, {'won' if agent.win_rate else 'lost'}"
    note = f", from {agent.distinct_games} distinct games" if agent.repeats else ""
    return f"{agent.win_rate:.1%} ({100 * agent.ci_low:.1f}–{100 * agent.ci_high:.1f}{note})"


def _ms_a_game(match: Result) -> list[float]:
    return [(agent.ms_per_move or 0) * agent.moves / agent.seats for agent in match.agents]


def _time_ratio(match: Result) -> str:
    own_ms, other_ms = _ms_a_game(match)
    return f"{own_ms / other_ms:.2f}×"


def _share(match: Result) -> str:
    """The first agent's wins, also as a multiple of a fair share."""
    own, players = match.agents[0], sum(agent.seats for agent in match.agents) / match.games
    return f"{describe_wins(own)}, {own.win_rate * players:.2f}×"


def _cells(match: Result) -> list[str]:
    own, other = match.agents
    return [f"{match.games:,}", describe_wins(own), f"{own.mean_score:.1f} to {other.mean_score:.1f}"]


class Board:
    """Each match is played when its row is asked for. `shrink` divides the number of games in every one."""

    def __init__(self, games: Sequence[Game], folder: Path, workers: int | None, shrink: float = 1) -> None:
        self.games, self._folder, self._workers, self._shrink = games, folder, workers, shrink

    def _size(self, games: int) -> int:
        return math.ceil(games / self._shrink)

    def _place(self, game: Game, players: Sequence[Player], kind: object) -> Path:
        """New weights or search hints give a new place."""
        names = [f"{player.family}-{player.digest(game)}" for player in players]
        return self._folder / "-".join([game.name, f"{game.num_players}p", *names, str(kind)])

    def match(self, game: Game, players: Sequence[Player], games: int) -> Result:
        out, names = self._place(game, players, self._size(games)), [player.name(game) for player in players]
        openings = opening_turns(game) if game.num_players > 1 else 0
        result = run_arena(
            game, names, self._size(games), SEED, workers=self._workers, out=out, opening_turns=openings
        )
        print(out.name, describe_wins(result.agents[0]), flush=True)
        return result

    def pairs(self) -> Iterator[str]:
        rows = []
        for game in self.games:
            for player, other, games in PAIRS:
                match = self.match(game, [player, other], games)
                rows.append([game.spec.title, player.label, other.label, *_cells(match), _time_ratio(match)])
        yield markdown_table(("Game", "Player", "Against", "Games", WINS, "Mean scores", "Time a game"), rows)

    def headlines(self) -> Iterator[str]:
        """The README's table, from the matches of `pairs`."""
        rows = [
            [
                game.spec.title,
                *(describe_wins(self.match(game, pair, games).agents[0]) for *pair, games in PAIRS),
            ]
            for game in self.games
        ]
        yield markdown_table(
            ["Game", *(f"{one.label} against {other.label}" for one, other, _ in PAIRS)], rows
        )

    def _timed(self, game: Game, player: Player, turn_ms: float) -> tuple[Player, float]:
        path = self._place(game, [player], f"{turn_ms:g}ms.json")
        if not path.exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            write_json(path, fit_to_time(game, player, turn_ms))
        settings, turns = read_json(path)
        return player.changed(**settings), turns

    def timed(self) -> Iterator[str]:
        rows = []
        for game in self.games:
            champion, turns = self._timed(game, CHAMPION, TURN_MS)
            for other, turn_ms in ((FIRST_CHAMPION, TURN_MS), (MCTS, TURN_MS), (CHAMPION, TURN_MS / 4)):
                match = self.match(game, [champion, self._timed(game, other, turn_ms)[0]], SHORT)
                spent = " and ".join(f"{ms / turns:.1f}" for ms in _ms_a_game(match))
                rows.append([game.spec.title, other.label, *_cells(match), spent])
        yield markdown_table(("Game", "`champion` against", "Games", WINS, "Mean scores", "ms a turn"), rows)

    def _at(self, counts: range) -> list[Game]:
        return [game.replace(players=n) for game in self.games for n in game.spec.players if n in counts]

    def tables(self) -> Iterator[str]:
        rows = []
        for game in self._at(range(3, 100)):
            deals = math.ceil((SHORT if game.name in CLOSE_AT_TABLES else TABLE) / game.num_players)
            games = deals * game.num_players
            champions = self.match(game, (CHAMPION, FIRST_CHAMPION), games)
            others = [self.match(game, (player, GREEDY), games) for player in (NETWORK, PPO)]
            cells = [_share(champions), _time_ratio(champions), *map(_share, others)]
            rows.append([game.spec.title, str(game.num_players), str(champions.games), *cells])
        champion = "`champion` among first champions", "Its time a game"
        among_greedy = "Its network among `greedy`", "`ppo` among `greedy`"
        yield markdown_table(("Game", "Players", "Games", *champion, *among_greedy), rows)

    def solo(self) -> Iterator[str]:
        rows = []
        for game in self._at(range(1, 2)):
            match = self.match(game, SOLO, len(SOLO) * TABLE)
            for player, agent in zip(SOLO, match.agents, strict=True):
                interval = (
                    "" if agent.score_low is None else f" ({agent.score_low:.1f}–{agent.score_high:.1f})"
                )
                score = f"{agent.mean_score:.1f}{interval}"
                rows.append([game.spec.title, player.label, str(agent.seats), describe_wins(agent), score])
        yield markdown_table(("Game", "Player", "Games", WINS, "Mean score"), rows)

    def _rating(self, game: Game, player: Player) -> str:
        games = self._size(read_suite()["games"])
        out = self._place(game, [player], f"suite-{read_suite()['version']}-{games}")
        (found,) = run_suite(player.name(game), game.name, games, workers=self._workers, out=out).ratings
        return f"{found.rating:,.0f} ({found.ci_low:,.0f}–{found.ci_high:,.0f})"

    def ratings(self) -> Iterator[str]:
        """The rungs define the scale, so only other players have an interval."""
        rungs, players = ("first_legal", "greedy", "network", "champion"), (PPO, FIRST_PPO)
        rows = [
            [
                game.spec.title,
                *(f"{read_suite()['ratings'][game.id][rung]:,}" for rung in rungs),
                *(self._rating(game, player) for player in players),
            ]
            for game in self.games
        ]
        labels = "`first_legal`", "`greedy`", "The network", "`champion`", *(each.label for each in players)
        yield markdown_table(("Game", *labels), rows)

    def _response(self, game: Game, player: Player, training: Mapping[str, Any]) -> str:
        kind = "-".join(map(str, ["response", *training.values(), self._size(LONG)]))
        place = self._place(game, [player], kind)
        if not (place / "wins.json").exists():
            train_afresh(game, place / "run", opponent=player.name(game), **training)
            names = [f"{place / 'run'}:simulations=0", player.name(game)]
            # No random opening turns: the response has trained from the game's own start.
            match = run_arena(game, names, self._size(LONG), SEED, workers=self._workers)
            write_json(place / "wins.json", describe_wins(match.agents[0]))
        return str(read_json(place / "wins.json"))

    def exploitability(self) -> Iterator[str]:
        rows = [
            [
                game.spec.title,
                *(self._response(game, player, FROM_NOTHING) for player in (GREEDY, PPO, NETWORK)),
                self._response(game, NETWORK, FROM_A_COPY),
            ]
            for game in self.games
        ]
        against = "Against `greedy`", "Against `ppo`", "Against the network"
        yield markdown_table(("Game", *against, "Against the network, from a copy of it"), rows)
