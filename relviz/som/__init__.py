"""Kohonen's self-organizing map, in the Euclidean metric or in any other.

Read the loop in `_online.py` first, then `_batch.py`. All that depends on the metric is in
`_spaces.py`. `_map.py` checks the settings and records the states.
"""

from relviz.som._map import RULES, Diverged, MapHistory, SelfOrganizingMap
from relviz.som._online import MapUpdate

__all__ = ["RULES", "Diverged", "MapHistory", "MapUpdate", "SelfOrganizingMap"]
