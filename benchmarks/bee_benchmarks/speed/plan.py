"""What a speed run measures, and against which peer."""

import importlib.util
import itertools
import statistics
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

import bee_envs
from bee_benchmarks.speed import ours, peers
from bee_benchmarks.speed.mcts_match import play_match
from bee_benchmarks.speed.placement import placement_probes
from bee_benchmarks.speed.report import Comparison, Fact, SpeedReport
from bee_benchmarks.speed.timing import Probe, interleave, on_cores
from bee_benchmarks.stats.intervals import rate_interval
from bee_envs import Game
from bee_envs.engine.observations import FEATURES, FLAT, PLANES
from bee_envs.support.checks import check_integer

#: The one game that the peers have too, and the one whose tableaus the placement search is timed on.
YARDSTICK, TABLEAUS = "connect_four", "queenz"
ROUND_SECONDS = 0.15
MATCH_GAMES = 400

SPIEL, SPIEL_MCTS = "OpenSpiel C++ Connect Four", "OpenSpiel C++ MCTSBot"
PGX_FOUR, PGX_HEX, ZOO = "Pgx Connect Four", "Pgx Hex", "PettingZoo Connect Four"
IMPORTS, LOOPS, ONE_THREAD = (
    "importing numba, gymnasium, pettingzoo",
    "our jitted cell loops",
    "our one thread",
)
FILL, PLAIN_STEPS = "our plain fill of the same bytes", "our plain batch step"
PLAYOUTS, BATCH_STEPS = "Playouts, decisions/s", f"Batch of {ours.BATCH:,}, steps/s"
PEERS: dict[str, Callable[[], Probe]] = {
    SPIEL: peers.open_spiel_playouts,
    SPIEL_MCTS: peers.open_spiel_simulations,
    PGX_FOUR: partial(peers.pgx_steps, "connect_four"),
    PGX_HEX: partial(peers.pgx_steps, "hex"),
    ZOO: peers.pettingzoo_steps,
}


class Row(NamedTuple):
    measure: str
    game: str
    probe: Probe
    peer: str
    aim: float | None  # the ratio that counts as good; it appears in the JSON only
    own_peer: Probe | None = None  # where the peer is code of ours, for this game


def label(game: Game) -> str:
    return f"{game.name}, {game.num_players}p"


def _batch_rows(game: Game, flat_steps: Probe) -> Iterator[Row]:
    """Each form of observation, two threads and a search, at the table whose observations are fullest."""
    name = label(game)
    yield Row(BATCH_STEPS, name, flat_steps, FILL, None, ours.plain_fill(game, FLAT))
    for form in (FEATURES, PLANES):
        measure, steps = f'Batch with "{form}", steps/s', ours.batch_steps(game, observation=form)
        yield Row(measure, name, steps, PGX_HEX, None)
        yield Row(measure, name, steps, FILL, None, ours.plain_fill(game, form))
    threaded = ours.batch_steps(game, threads=2)
    yield Row("Batch on two threads, steps/s", name, threaded, ONE_THREAD, 1.7, flat_steps)
    yield Row("Search in a batch, nodes/s", name, ours.search_nodes(game), PLAIN_STEPS, 1 / 1.3, flat_steps)


def _rows(game: Game) -> Iterator[Row]:
    name, aec = label(game), "AEC loop, steps/s"
    if game.name == YARDSTICK:
        yield Row("Playouts, moves/s", name, ours.playouts(game, count="steps"), SPIEL, 10)
        yield Row("MCTS, simulations/s", name, ours.simulations(game), SPIEL_MCTS, 8)
        yield Row(BATCH_STEPS, name, ours.batch_steps(game), PGX_FOUR, 5)
        yield Row(aec, name, ours.aec_probe(game), ZOO, 4)
    else:
        playouts, steps = ours.playouts(game), ours.batch_steps(game)
        yield Row(PLAYOUTS, name, playouts, SPIEL, 2)
        yield Row(BATCH_STEPS, name, steps, PGX_HEX, 1.5)
        yield Row(aec, name, ours.aec_probe(game), ZOO, 3)
        yield Row("Two threads, decisions/s", name, ours.playouts(game, threads=2), ONE_THREAD, 1.8, playouts)
        if game.num_players == max(game.spec.players):
            yield from _batch_rows(game, steps)


def _sizes(game: Game, decisions_a_second: float) -> Iterator[Fact]:
    played = game.playouts(2000, seed=0)
    games = decisions_a_second / played.decisions.mean()
    yield Fact("turns/s", label(game), games * played.turns.mean())
    yield Fact("games/s", label(game), games)
    yield Fact("bytes a state", label(game), game.state_dtype.itemsize)


def _cold_compile(game: Game) -> Fact:
    with tempfile.TemporaryDirectory() as cache:
        probe = ours.process(ours.first_step_code(game), NUMBA_CACHE_DIR=cache)
        return Fact("cold start", game.name, ours.seconds_of(probe), " s")


def _cost(make: Callable[[], Probe]) -> tuple[float, int]:
    """Seconds for one call of a probe, and the bytes that it holds."""
    tracemalloc.start()
    probe = make()
    probe()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return statistics.median(ours.seconds_of(probe) for _ in range(5)), held


def _growth(game: Game) -> Iterator[Fact]:
    """How time and memory grow. Both batches are timed over the same first steps."""
    for what, make, small, large in (
        ("batch ×100", partial(ours.batch_steps, game, warm=False), ours.BATCH, 100 * ours.BATCH),
        ("its last ×10", partial(ours.batch_steps, game, warm=False), 10 * ours.BATCH, 100 * ours.BATCH),
        ("simulations ×10", partial(ours.simulations, game), ours.SIMULATIONS // 5, 2 * ours.SIMULATIONS),
    ):
        make(small)()
        costs = [_cost(partial(make, size)) for size in (small, large)]
        yield Fact(f"{what}: time", game.name, costs[1][0] / costs[0][0], "×")
        yield Fact(f"{what}: memory", game.name, costs[1][1] / costs[0][1], "×")


def _matches(game: Game) -> Iterator[Fact]:
    for terms, budget in (("10 ms a move", {"ms": 10}), ("1,000 simulations a move", {"simulations": 1000})):
        shares, (our_ms, their_ms) = play_match(game, MATCH_GAMES, **budget)
        share, low, high = map(float, rate_interval(shares, np.ones(MATCH_GAMES)))
        times = f"we used {our_ms:.1f} ms a move, it {their_ms:.1f}"
        note = f"{low:.1%} to {high:.1%}, {MATCH_GAMES} games; {times}"
        yield Fact(f"our share of wins against {SPIEL_MCTS}", f"{game.name}, {terms}", 100 * share, "%", note)


def measure_speed(
    games: Sequence[Game],
    with_peers: bool = False,
    full: bool = False,
    rounds: int = 5,
    more_facts: Callable[[Game], Sequence[Fact]] = lambda game: (),
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> SpeedReport:
    """Time `games`. OpenSpiel's playouts are timed whenever it is installed, and every peer `with_peers`.

    `full` adds the slow measures: cold starts, growth with size, and matches against OpenSpiel's search.
    """
    rounds, firsts = (
        check_integer("rounds", rounds, 1, 1000),
        list({g.name: g for g in games[::-1]}.values())[::-1],
    )
    wanted = list(PEERS) if with_peers else [SPIEL] * bool(importlib.util.find_spec("pyspiel"))
    with on_cores(1):
        probes: dict[object, Probe] = {peer: PEERS[peer]() for peer in wanted}
        rows = [row for game in games for row in _rows(game)]
        order = list(dict.fromkeys((row.measure, row.peer) for row in rows))
        rows.sort(key=lambda row: (not row.game.startswith(YARDSTICK), order.index((row.measure, row.peer))))
        for game in firsts:
            if game.name == TABLEAUS:
                bitboards, probes[LOOPS] = placement_probes(bee_envs.load(TABLEAUS))
                rows.append(Row("Placement search, tableaus/s", game.name, bitboards, LOOPS, 20))
        if with_peers or full:
            probes[IMPORTS] = ours.process("import numba, gymnasium, pettingzoo")
            rows += [
                Row("Warm starts/s", g.name, ours.process(ours.first_step_code(g)), IMPORTS, 0.5)
                for g in firsts
            ]
        probes |= {probe: probe for row in rows for probe in (row.probe, row.own_peer) if probe}

        total, done = len(probes) * (rounds + 1) + 30 * full * len(firsts), itertools.count(1)
        rates = interleave(probes, rounds, ROUND_SECONDS, lambda: progress(next(done), total))
        comparisons = []
        for row in rows:
            theirs = rates.get(row.own_peer or row.peer, [])
            comparisons.append(Comparison(row.measure, row.game, rates[row.probe], row.peer, theirs, row.aim))

        facts: list[Fact] = []
        for game in games:
            rate = next(each.ours for each in comparisons if (each.game, each.peer) == (label(game), SPIEL))
            facts += [*_sizes(game, statistics.median(rate)), *more_facts(game)]
        for index, game in enumerate(firsts if full else (), 1):
            facts += [_cold_compile(game), *_growth(game)]
            facts += _matches(game) if with_peers and game.name == YARDSTICK else ()
            progress(total - 30 * (len(firsts) - index), total)
    return SpeedReport(comparisons, facts)
