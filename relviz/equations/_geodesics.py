"""Shortest paths through the data (section 4 of the paper), by Dijkstra's algorithm."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from relviz.equations._arrays import Array, Indices, blocks
from relviz.equations._geometry import Geometry

MOST_NODES = 1000
NEIGHBOURS = 24


class Graph:
    """Rows joined to their neighbours by straight paths.

    A point that is asked about joins the graph by edges of its own that no other route may use,
    so no answer depends on what else was asked.
    """

    def __init__(self, geometry: Geometry, rows: Array) -> None:
        self.geometry = geometry
        self.nodes = rows[np.random.default_rng(0).permutation(len(rows))[:MOST_NODES]]
        self._embedded = geometry.embed(self.nodes)
        edges = self._edges(*self._links(self.nodes), len(self.nodes))
        self.edges = edges.maximum(edges.T)

    def distances(self, A: Array, B: Array) -> Array:
        """The geodesic from every row of A to every row of B: never longer than the straight."""
        if len(A) > len(B):
            return self.distances(B, A).T
        distances = self.geometry.path(A, B)
        exits, last_legs = self._links(B)
        for rows in blocks(len(A), max(len(B), len(self.nodes))):
            reach = self._search(A[rows])[0]
            for node, leg in zip(exits.T, last_legs.T, strict=True):
                np.minimum(distances[rows], reach[:, node] + leg, out=distances[rows])
            if A is B:  # the two directions differ by rounding
                square = distances[rows, rows]
                distances[rows, rows] = np.minimum(square, square.T)
                distances[rows, : rows.start] = distances[: rows.start, rows].T
        return distances

    def route(self, a: Array, b: Array) -> tuple[Array, float]:
        """The nodes that the geodesic from a to b passes, in order, and its length."""
        straight = float(self.geometry.path(a[None], b[None])[0, 0])
        (reach,), (previous,) = self._search(a[None])
        (exits,), (last_legs,) = self._links(b[None])
        lengths = reach[exits] + last_legs
        if straight <= lengths.min():
            return self.nodes[:0], straight
        stops = [exits[lengths.argmin()]]
        while previous[stops[-1]] < len(self.nodes):
            stops.append(previous[stops[-1]])
        return self.nodes[stops[::-1]], float(lengths.min())

    def _links(self, Z: Array) -> tuple[Indices, Array]:
        """Each row's neighbours among the nodes, and the lengths of the paths to them."""
        k = min(NEIGHBOURS, len(self.nodes))
        near = np.empty((len(Z), k), dtype=np.intp)
        for rows in blocks(len(Z), len(self.nodes)):
            bounds = cdist(self.geometry.embed(Z[rows]), self._embedded, "sqeuclidean")
            near[rows] = np.argpartition(bounds, k - 1, axis=1)[:, :k]
        lengths = self.geometry.pairs(Z, self.nodes, np.arange(len(Z)).repeat(k), near.ravel())
        return near, lengths.reshape(near.shape)

    def _search(self, Z: Array) -> tuple[Array, Indices]:
        """From each row, the distance to every node and the node before it on the way."""
        n, size = len(self.nodes), len(self.nodes) + len(Z)
        inner = self.edges.copy()
        inner.resize(n, size)
        graph = sparse.vstack([inner, self._edges(*self._links(Z), size)], format="csr")
        return dijkstra(graph, indices=np.arange(n, size), return_predecessors=True)

    @staticmethod
    def _edges(near: Indices, lengths: Array, size: int) -> sparse.csr_matrix:
        weights = np.maximum(lengths.ravel(), 1e-300)  # a zero would mean no edge
        starts = np.arange(0, near.size + 1, near.shape[1])
        return sparse.csr_matrix((weights, near.ravel(), starts), shape=(len(near), size))
