"""The kinds of place where a run can end."""

from enum import Enum, auto
from typing import NamedTuple

from solverlab.methods.base import Vector


class Site(Enum):
    """What the ground is like at a point."""

    MINIMUM = auto()
    FLAT_MINIMUM = auto()  # Other points nearby are just as low.
    SLOPE = auto()
    MAXIMUM = auto()
    SADDLE = auto()  # In one variable, an inflection.
    PLATEAU = auto()
    ASYMPTOTE = auto()
    GAP = auto()  # A jump or a hole just where the minimum would be.
    PIT = auto()  # The value falls without limit toward a point.


class Finding(NamedTuple):
    """The kind of place where a run is, and the minimum close by, if one was located."""

    site: Site
    minimum: Vector | None = None

    @property
    def arrived(self) -> bool:
        return self.site in {Site.MINIMUM, Site.FLAT_MINIMUM}
