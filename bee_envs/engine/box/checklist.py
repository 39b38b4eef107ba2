"""`Checklist`: runs many checks, and keeps what each one finds with the place that it is about."""

import contextlib
import datetime
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bee_envs.support.checks import spelled
from bee_envs.support.errors import BadInputError

#: The way to a value in the tree of components, such as `("shapes", 1, "tiles", 4)`.
Place = tuple[str | int, ...]

#: Stands for a value that could not be read. TOML can spell it, and no component can hold it.
UNREAD = datetime.date.min


class UnreadError(Exception):
    """A check asked for a value that has a mistake of its own, so it has to wait until that is mended."""


class Origin(NamedTuple):
    """Where something was typed."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file


def as_place(*parts: str | int) -> Place:
    """The place of these parts, of which a dotted key counts as several."""
    return tuple(step for part in parts for step in (part.split(".") if isinstance(part, str) else [part]))


def labelled(key: str, message: str) -> str:
    """A message after the key that it is about, unless it names that key, or its table, itself."""
    subject = message.partition(" ")[0].rstrip(":")
    return (
        message
        if f"{key}.".startswith(f"{subject}.") or repr(key) in message or not key
        else f"{key}: {message}"
    )


class Finding(NamedTuple):
    place: Place
    message: str
    #: Other keys whose values may be the cause.
    causes: tuple[str, ...] = ()
    #: Given where the line is known already, as that of a sheet's row is.
    origin: Origin | None = None

    def __str__(self) -> str:
        return labelled(spelled(self.place), self.message)


class Checklist:
    """What the `check` and the `doubt` of a `BoxGuide` get, so that one failed check does not hide the next.

    Example:
        >>> from bee_envs.engine import require
        >>> checks = Checklist()
        >>> for card, points in enumerate([3, -1, -2]):
        ...     with checks.at("cards", card):
        ...         require(points >= 0, "it may not cost points")
        >>> [str(finding) for finding in checks.findings]
        ['cards[1]: it may not cost points', 'cards[2]: it may not cost points']
    """

    def __init__(self) -> None:
        #: What the checks found, in order.
        self.findings: list[Finding] = []
        #: The row of each place that came from a sheet.
        self.origins: dict[Place, Origin] = {}

    @contextlib.contextmanager
    def at(self, *place: str | int, causes: Sequence[str] = ()) -> Iterator[None]:
        """Keep a `BadInputError` that the `with` block raises, and go on after the block. Blocks may nest.

        A block is also left, with no finding, where it reads a component that has a mistake of its own.

        Args:
            *place: The component's key, and then the indices and keys that lead to the piece inside it.
            causes: Other keys whose values may be the cause. Their line is given if a file lacks the first.
        """
        try:
            yield
        except BadInputError as error:
            self.findings.append(Finding(as_place(*place), str(error), tuple(causes)))
        except UnreadError:
            pass
