"""`Component`: one value of a game's box, with its provenance."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

#: The version of component files.
FORMAT = 1
PROVENANCES = ("printed", "reported", "assumed")


@dataclass(frozen=True)
class Component:
    """One value of a game's box.

    Attributes:
        value: A number, a name, or a list or table of them.
        provenance: Where it comes from: "printed", "reported" or "assumed".
        note: What it means, and what its limits are.
        changed: Whether it differs from the value in the game's own file.
    """

    value: Any
    provenance: str
    note: str = ""
    changed: bool = False


#: Components by dotted key.
Entries = Mapping[str, Component]
