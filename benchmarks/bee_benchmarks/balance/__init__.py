"""The balance lab: a designer's questions, answered with intervals. See docs/balance.md."""

from bee_benchmarks.balance.compare import run_compare, run_sweep
from bee_benchmarks.balance.power import run_power
from bee_benchmarks.balance.report import run_report
from bee_benchmarks.balance.tune import run_tune

__all__ = ["run_compare", "run_power", "run_report", "run_sweep", "run_tune"]
