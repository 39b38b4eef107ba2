"""Keeps the released `python -m bee_training.leaderboard` working in a clone, which has `tools/`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("tools.leaderboard", run_name="__main__")
