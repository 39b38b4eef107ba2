"""From marked Python to cached machine code. Only this package imports `numba.core` and llvmlite."""
