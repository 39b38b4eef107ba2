"""Typing in a box: what a game says of its pieces, their lists as CSV, and the review of a component file."""
