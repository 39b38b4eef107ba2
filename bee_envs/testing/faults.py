"""How a check reports that a game breaks the contract."""


class ConformanceError(AssertionError):
    """A game breaks the engine's contract."""


def expect(condition: object, fault: str) -> None:
    """Raise `ConformanceError` with the message `fault`, unless `condition` holds."""
    if not condition:
        raise ConformanceError(fault)
