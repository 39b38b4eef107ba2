"""Intervals, ratings, sequential tests and corrections, each written once."""
