"""Tournaments between agents, with intervals, ratings and results on disk. See docs/arena.md."""

from bee_benchmarks.arena.intervals import rate_interval
from bee_benchmarks.arena.policy import Policy
from bee_benchmarks.arena.result import Result, Standing
from bee_benchmarks.arena.run import run_arena

__all__ = ["Policy", "Result", "Standing", "rate_interval", "run_arena"]
