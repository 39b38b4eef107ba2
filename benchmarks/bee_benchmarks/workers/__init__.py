"""The one way to spread work: over this machine's cores, or over a Ray cluster."""

from bee_benchmarks.workers.child import WorkerLostError
from bee_benchmarks.workers.spreading import check_workers, spread
from bee_benchmarks.workers.team import open_team

__all__ = ["WorkerLostError", "check_workers", "open_team", "spread"]
