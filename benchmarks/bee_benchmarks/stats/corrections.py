"""Holm's correction for a family of tests (Holm, 1979)."""

from collections.abc import Sequence


def holm(p_values: Sequence[float]) -> list[float]:
    """The adjusted p-values, in the order given.

    If those below a level are rejected, any false rejection is at most that likely, even among related tests.
    """
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for rank, test in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min((len(p_values) - rank) * p_values[test], 1.0))
        adjusted[test] = highest
    return adjusted
