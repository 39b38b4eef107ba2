"""Tournaments between agents, with intervals, ratings and results on disk. See docs/arena.md."""

from bee_benchmarks.arena.policy import Policy
from bee_benchmarks.arena.repeats import RepeatedGamesWarning
from bee_benchmarks.arena.results.folder import claim_folder
from bee_benchmarks.arena.results.result import Result, Standing
from bee_benchmarks.arena.run import run_arena
from bee_benchmarks.arena.seeds import MethodResult, run_suite_over_seeds
from bee_benchmarks.arena.suite import Rating, SuiteResult, run_suite
from bee_benchmarks.stats.intervals import rate_interval

__all__ = [
    "MethodResult",
    "Policy",
    "Rating",
    "RepeatedGamesWarning",
    "Result",
    "Standing",
    "SuiteResult",
    "claim_folder",
    "rate_interval",
    "run_arena",
    "run_suite",
    "run_suite_over_seeds",
]
