"""Arenas and speed benchmarks."""
