"""Kohonen's self-organizing map, in the Euclidean metric or in any other."""

from relviz.som._map import MapHistory, SelfOrganizingMap
from relviz.som._online import Diverged, MapUpdate
from relviz.som._rules import RULES

__all__ = ["RULES", "Diverged", "MapHistory", "MapUpdate", "SelfOrganizingMap"]
