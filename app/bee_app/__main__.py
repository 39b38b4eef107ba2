"""Runs the `bee` command as `python -m bee_app`."""

import sys

from bee_app.cli import main

if __name__ == "__main__":
    sys.exit(main())
