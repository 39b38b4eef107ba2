"""Measures the shipped agents for the manual: `python -m tools.leaderboard PAGE FOLDER [GAME...]`."""
