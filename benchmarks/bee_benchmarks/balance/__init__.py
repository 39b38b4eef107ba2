"""The balance lab: a designer's questions, answered with intervals. See docs/balance.md."""

from bee_benchmarks.balance.commands.compare import run_compare, run_sweep
from bee_benchmarks.balance.commands.pieces import run_pieces
from bee_benchmarks.balance.commands.power import run_power
from bee_benchmarks.balance.commands.report import run_report
from bee_benchmarks.balance.commands.tune import run_tune

__all__ = ["run_compare", "run_pieces", "run_power", "run_report", "run_sweep", "run_tune"]
