"""Geodesics where the posterior jumps: the shortest chains of straight paths by way of the rows."""

from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import floyd_warshall
from scipy.spatial.distance import cdist

from relviz.equations import Array
from relviz.metric._geodesics import ROUNDS, Graph, as_edges, chained
from relviz.metric._geometry import Geometry

NODES = 2000


class Chains(Graph):
    """A graph of many rows. There is no true slope to follow, so no route is relaxed.

    A table measures every edge, and one geodesic only those that could shorten it. Both find the
    same chain, but for one thing: to obey the triangle inequality, a square table must also go by
    way of its own rows, and these may be new.
    """

    def __init__(self, geometry: Geometry, rows: Array) -> None:
        self.geometry, self.nodes = geometry, np.random.default_rng(0).permutation(rows)[:NODES]
        self.measured = np.full((len(self.nodes),) * 2, np.inf)
        self.edges = as_edges(self.measured)

    def geodesic(self, ends: Array, rounds: int = ROUNDS) -> tuple[Array, float]:
        """Search from both ends, each half the way. No path is shorter than its chord."""
        geometry, nodes, links = self.geometry, self.nodes, self.links(ends)
        points, straight = geometry.embed(nodes), geometry.path_lengths(ends, ends)[0, 1]
        to_other_end = cdist(geometry.embed(ends[::-1]), points)
        while True:
            reaches, wanted = self.search(links)[0], np.zeros(self.measured.shape, bool)
            best = min(straight, reaches.sum(axis=0).min())
            for reach, rest in zip(reaches, to_other_end, strict=True):
                near = reach < np.minimum(best / 2, best - rest)
                hopes = reach[near, None] + cdist(points[near], points)
                wanted[near] |= hopes < np.minimum(reach, best - rest)
            i, j = np.nonzero(np.triu(wanted | wanted.T) & np.isinf(self.measured))
            if not i.size:
                return super().geodesic(ends)
            self.measured[i, j] = self.measured[j, i] = geometry.path_lengths(nodes, nodes, (i, j))
            self.edges = as_edges(self.measured)

    def distances(self, A: Array, B: Array) -> Array:
        legs = self.links(B)
        first = legs if A is B else self.links(A)
        reach = chained(first.copy(), first, self._ways)
        lengths = chained(self.geometry.path_lengths(B, A), legs, reach.T).T
        return floyd_warshall(as_edges(lengths), directed=False) if A is B else lengths

    @cached_property
    def _ways(self) -> Array:
        """The distances between all nodes."""
        return floyd_warshall(as_edges(self.geometry.path_lengths(self.nodes, self.nodes)))
