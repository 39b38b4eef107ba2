"""Maintainers' scripts, run from a clone as `python -m tools.NAME`. They are not in the wheel."""
