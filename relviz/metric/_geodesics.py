"""The minimal paths of section 4: first by way of the rows, then relaxed into a curve."""

from math import isqrt

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra, floyd_warshall
from scipy.spatial.distance import cdist

from relviz.equations import Array, Indices
from relviz.fitting import blocks, check_size
from relviz.metric._curves import SEGMENTS, Effort, cut_evenly, relax
from relviz.metric._geometry import GAP, Geometry

NODES, MIXED = 240, 60
ROUNDS = 30
FINENESS = 5 * 2 ** np.arange(6)  # the numbers of segments in which a straight path may be measured
SLACK = 1.09  # a way is short enough if it is within this factor of its floor
DOUBT = 1.04  # a relaxed curve may be too long by this factor
CAUTION = 1.2  # a leg counts this much more in a floor, so no long way vouches for a short one
TINY = np.finfo(float).tiny  # the shortest edge, as a zero would mean no edge


class Graph:
    """A sample of the rows, each joined to every other by a straight path.

    Some nodes mix the cells of different rows, as two classes may touch only where no row lies.
    A point that is asked about joins the graph by edges of its own that no other route may use.
    Pickles of release 0.2.0 name this class.
    """

    has_shortcuts = True  # whether the straight path between the two ends is a route too
    effort = Effort(1e-4, 8)

    def __init__(self, geometry: Geometry, rows: Array) -> None:
        rng = np.random.default_rng(0)
        some = rng.permutation(rows)[:NODES]
        self.nodes = np.vstack([some, rng.permuted(some, axis=0)[:MIXED]])
        self.geometry = _refined(geometry, self.nodes)
        self.edges = as_edges(self.geometry.path_lengths(self.nodes, self.nodes))

    def links(self, Z: Array) -> Array:
        """The length of the edge from each row to each node. A node has its edges already."""
        check_size("The geodesics' edges", (3, len(Z), len(self.nodes)), "Ask about fewer rows.")
        lengths = np.where(cdist(Z, self.nodes) > 0, np.inf, 0)
        if (is_new := lengths.all(axis=1)).any():
            lengths[is_new] = self.geometry.path_lengths(Z[is_new], self.nodes)
        return lengths

    def search(self, links: Array) -> tuple[Array, Indices]:
        """From each row with these `links`, the distance to every node and the node before it."""
        n, size = len(self.nodes), len(self.nodes) + len(links)
        graph = sparse.vstack([self.edges, as_edges(links)])
        graph.resize(size, size)
        reach, previous = dijkstra(graph, indices=np.arange(n, size), return_predecessors=True)
        return reach[:, :n], previous[:, :n]

    def geodesic(self, ends: Array, rounds: int = ROUNDS) -> tuple[Array, float]:
        """The shortest curve between two points, and its length."""
        geometry, (a, b), links = self.geometry, ends[:, None], self.links(ends)
        reach, previous = self.search(links[:1])
        ways = reach + links[1]
        lines, lengths = [self._routes(a, b, ways, previous)], [ways.min()]
        if self.has_shortcuts:
            lines.append(ends[None])
            lengths.append(geometry.path_lengths(a, b).item())
        found = []
        for line, length in zip(lines, lengths, strict=True):
            if not geometry.is_smooth or (line == GAP).any():  # a jump is best left where it is
                found.append((cut_evenly(geometry, line)[0], np.array([length])))
            if geometry.is_smooth:
                found.append(relax(geometry, line, np.zeros(1), self.effort, rounds))
        curves, totals = map(np.concatenate, zip(*found, strict=True))
        return curves[totals.argmin()], float(totals.min())

    def distances(self, A: Array, B: Array) -> Array:
        """The length of the shortest way from every row of A to every row of B.

        Each pair has a way, straight or through the nodes, and a floor below which no way can be.
        If these are far apart, its route is relaxed, and in the worst cases its straight path too.
        The rows of A take turns, and what a turn finds narrows the gaps of the rows that are left.
        At last the ways are chained through A, which gives the triangle inequality.
        """
        n, ends = len(A), A if A is B else np.vstack([A, B])
        geometry, legs = self.geometry, self.links(ends)
        reach, previous = self.search(legs[:n])
        lengths = chained(geometry.path_lengths(A, ends), reach, legs.T)
        floors, width = _floors(geometry, A, ends), SEGMENTS * (A.shape[1] + geometry.n_outputs)
        for turn in blocks(n, 1, isqrt(n)):
            middles = [A[turn]]
            for is_straight, most in (False, None), (True, 2 * len(ends)):
                pairs = _widest_gaps(lengths, floors, turn)[:most]
                for part in blocks(len(pairs), width, geometry.batch):
                    i, j = pairs[part].T
                    routes = self._routes(A[i], ends[j], reach[i] + legs[j], previous[i])
                    lines = routes[:, [0, -1]] if is_straight else routes
                    goals = SLACK * floors[i, j]
                    curves, found = relax(geometry, lines, goals, self.effort, ROUNDS)
                    lengths[i, j] = np.minimum(lengths[i, j], found)
                    middles.append(curves[:, SEGMENTS // 2])
            i, j = _widest_gaps(lengths, floors, turn).T
            floors[i, j] = lengths[i, j] / DOUBT
            if turn.stop < n:
                # The middles of curves are good stops for other pairs between the same classes.
                stops = np.random.default_rng(0).permutation(np.vstack(middles))[: 2 * isqrt(n)]
                _narrow(lengths, floors, turn, geometry.path_lengths(stops, ends[turn.stop :]))
        within = floyd_warshall(as_edges(lengths[:, :n]), directed=False)
        return within if A is B else chained(lengths[:, n:], within, lengths[:, n:])

    def _routes(self, A: Array, B: Array, ways: Array, previous: Indices) -> Array:
        """The corners of the shortest way from each row of A through the nodes to its row of B.

        `ways` are its lengths by each last node, and `previous` is from the `search` of A.
        """
        each, n = np.arange(len(A)), len(self.nodes)
        stops = [ways.argmin(axis=1)]
        while (stops[0] < n).any():  # a way of fewer corners waits at its start
            before = previous[each, stops[0].clip(max=n - 1)]
            is_node = (stops[0] < n) & (before >= 0) & (before < n)
            stops.insert(0, np.where(is_node, before, n + each))
        return np.hstack([np.vstack([self.nodes, A])[np.transpose(stops)], B[:, None]])


def as_edges(lengths: Array) -> sparse.csr_matrix:
    """A graph with an edge wherever the length is finite."""
    return sparse.csr_matrix(np.where(lengths < np.inf, lengths + TINY, 0))


def chained(lengths: Array, first: Array, second: Array) -> Array:
    """`lengths`, lowered in place to first[i, k] + second[k, j] wherever a stop k offers less."""
    second = second.copy()  # which is also quicker, if it was transposed
    for row, legs in zip(lengths, first, strict=True):
        stops = legs < np.inf
        np.minimum(row, (legs[stops, None] + second[stops]).min(axis=0), out=row)
    return lengths


def _widest_gaps(lengths: Array, floors: Array, turn: slice) -> Indices:
    """The pairs of a turn whose way may be too long, the worst first: (pairs, 2)."""
    i, j = np.nonzero(np.triu(lengths[turn] > SLACK * floors[turn] + TINY, turn.start + 1))
    i += turn.start
    return np.column_stack([i, j])[(floors[i, j] / lengths[i, j]).argsort()]


def _narrow(lengths: Array, floors: Array, turn: slice, links: Array) -> None:
    """Narrow, in place, the gaps of the rows after a turn. Other stops have these `links` to them.

    By way of a row u of the turn, d(a, u) − d(u, b) ≤ d(a, b) ≤ d(a, u) + d(u, b).
    """
    rest, n = slice(turn.stop, None), len(lengths) - turn.stop
    legs = np.vstack([lengths[turn, rest], links])
    chained(lengths[rest, rest], legs.T[:n], legs)
    far, near = -floors[turn, rest], CAUTION * lengths[turn, rest]
    floors[rest, rest] = -chained(chained(-floors[rest, rest], far.T[:n], near), near.T[:n], far)


def _floors(geometry: Geometry, A: Array, B: Array) -> Array:
    """No way is shorter than one on which z goes straight, and √p by an arc of its sphere.

    Users compare with the "path" distance, so a floor is lowered until it asks for that length too.
    """
    chords = cdist(geometry.roots(A), geometry.roots(B))
    arcs = chords if geometry.gaussian else 2 * np.arcsin(chords / 2)
    floors = np.hypot(2 * arcs, np.sqrt(geometry.blend) * cdist(A, B))
    paths = geometry.with_stops(Geometry.stops).path_lengths(A, B)
    return np.minimum(floors, 1.015 * paths / SLACK, out=floors, where=paths > floors)


def _refined(geometry: Geometry, rows: Array) -> Geometry:
    """A copy whose straight paths have stops enough to miss nothing between these rows."""
    each = np.arange(len(rows))
    finer = [geometry.with_stops(np.linspace(0, 1, segments + 1)) for segments in FINENESS]
    lengths = [fine.path_lengths(rows, rows, (each, each - 1)) for fine in finer]
    return finer[np.all(lengths >= 0.96 * lengths[-1], axis=1).argmax()]
