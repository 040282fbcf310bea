"""Kohonen's self-organizing map, in the Euclidean metric or in any other."""

from relviz.som._map import RULES, Diverged, MapHistory, SelfOrganizingMap
from relviz.som._online import MapUpdate

__all__ = ["RULES", "Diverged", "MapHistory", "MapUpdate", "SelfOrganizingMap"]
