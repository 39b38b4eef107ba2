"""Our speed beside the peers', measured in one run."""

from bee_benchmarks.speed.plan import measure_speed
from bee_benchmarks.speed.report import Comparison, Fact, SpeedReport

__all__ = ["Comparison", "Fact", "SpeedReport", "measure_speed"]
