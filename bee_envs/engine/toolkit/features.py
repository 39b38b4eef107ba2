"""Features: what one seat knows, as a short list of active categories, for a network to learn from."""

import functools
import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from bee_envs.engine.toolkit.records import Bool, Float32s, Int32, Int32s, Record
from bee_envs.support.errors import require

MAX_FEATURES = 65_536


class Features(Record):
    """The active features of one position. Write to it with `activate`."""

    count: Int32
    overflowed: Bool  # more were activated than the game's `most_active`, and the later ones were dropped
    ids: Int32s
    amounts: Float32s
    observation: Any  # working space, in a game that has no features of its own


class FeatureGroup(NamedTuple):
    """A block of feature ids: one for each combination of places on its axes, the last axis fastest."""

    first: int
    axes: dict[str, int]


class FeatureSet:
    """A game's features, in named groups. Their number may not depend on the players, options or components.

    Args:
        most_active: No position has more active features than this.

    Example:
        >>> features = FeatureSet(most_active=40)
        >>> AREA = features.group("area", is_rival=2, size=12)
        >>> features.size, features.describe(15)
        (24, 'area(is_rival=1, size=3)')
    """

    def __init__(self, most_active: int) -> None:
        self.most_active = most_active
        self.groups: dict[str, FeatureGroup] = {}
        #: The number of ids.
        self.size = 0

    def group(self, name: str, /, **axes: int) -> tuple[int, ...]:
        """Add a group with the given length of each axis, and return the constant that `activate` takes."""
        require(name not in self.groups, f"there are two groups of features called {name!r}")
        require(
            axes and min(axes.values()) > 0, f"the features {name!r} need axes with a length of 1 or more"
        )
        first = self.size
        self.groups[name] = FeatureGroup(first, axes)
        self.size += math.prod(axes.values())
        require(self.size <= MAX_FEATURES, f"a game may have {MAX_FEATURES:,} features")
        return first, *axes.values()

    def describe(self, feature: int) -> str:
        """A feature's group, and its place on each axis."""
        require(0 <= feature < self.size, f"a feature's id is from 0 to {self.size - 1}, not {feature}")
        name, group = [pair for pair in self.groups.items() if pair[1].first <= feature][-1]
        places = np.unravel_index(feature - group.first, tuple(group.axes.values()))
        return f"{name}({', '.join(f'{axis}={at}' for axis, at in zip(group.axes, places, strict=True))})"


def observed_features(observation_size: int) -> FeatureSet:
    """The features of a game that has none of its own: the moment, and each number of the observation."""
    features = FeatureSet(most_active=observation_size + 1)
    features.group("moment", chance_pending=2, is_mover=2)
    features.group("observation", index=observation_size)
    return features


#: For `hooks.features`: the group of the moment, and the first id of the observation, at any size.
MOMENT = (0, 2, 2)
OBSERVED = observed_features(1).groups["observation"].first


@functools.cache
def features_record(most_active: int, observation: type[Record] | None) -> type[Record]:
    """`Features` at one game's size. It has room for the `observation` of a game that is learnt from that."""
    fields: dict[str, Any] = {
        "count": Int32,
        "overflowed": Bool,
        "ids": Annotated[Int32s, most_active],
        "amounts": Annotated[Float32s, most_active],
    }
    if observation:
        fields["observation"] = observation
    return type("Features", (Record,), {"__annotations__": fields})
