"""The minimal paths of section 4: first by way of the rows, then relaxed into a curve."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra, floyd_warshall
from scipy.spatial.distance import cdist

from relviz.equations import Array, Indices
from relviz.fitting import blocks
from relviz.metric._geometry import Geometry

NODES = 300
WORK = 10**7  # curves × stops × (features + classes) in one table: several seconds
PARTNERS = 100  # at most, for each row
SEGMENTS, TOLERANCE = 32, 1e-4  # of one curve, which rests when its energy falls by a smaller share
FEW_SEGMENTS, QUICK = 12, (1e-2, 12)  # the same two, and the rounds, for each of many curves
FINENESS = 5 * 2 ** np.arange(6)  # the numbers of segments in which a straight path may be measured
ROUNDS = 30
STIFF_CLASSES = 6
TRIALS = 0.4 ** np.arange(5)  # shares of a Gauss-Newton step
TINY = np.finfo(float).tiny  # the shortest edge, as a zero would mean no edge


class Graph:
    """A sample of the rows, each joined to every other by a straight path.

    A point that is asked about joins the graph by edges of its own that no other route may use.
    A posterior that jumps has no true slope to follow, so there no route is relaxed.
    Pickles of release 0.2.0 name this class.
    """

    has_shortcuts = True  # whether the straight path between the two ends is a route too

    def __init__(self, geometry: Geometry, rows: Array) -> None:
        self.nodes = np.random.default_rng(0).permutation(rows)[:NODES]
        self.geometry = _refined(geometry, self.nodes) if geometry.is_smooth else geometry
        self.edges = sparse.csr_matrix(self.links(self.nodes) + TINY)

    def links(self, Z: Array) -> Array:
        """The length of the edge from each row to each node."""
        return self.geometry.path_lengths(Z, self.nodes)

    def search(self, Z: Array) -> tuple[Array, Indices]:
        """From each row, the distance to every node and the node before it on the way."""
        n, size = len(self.nodes), len(self.nodes) + len(Z)
        graph = sparse.vstack([self.edges, sparse.csr_matrix(self.links(Z) + TINY)])
        graph.resize(size, size)
        reach, previous = dijkstra(graph, indices=np.arange(n, size), return_predecessors=True)
        return reach[:, :n], previous[:, :n]

    def geodesic(self, ends: Array, rounds: int = ROUNDS) -> tuple[Array, float]:
        """The shortest curve between two points, and its length."""
        geometry, (a, b) = self.geometry, ends[:, None]
        reach, previous = self.search(a)
        ways = reach + self.links(b)
        curves = [_cut_evenly(geometry, self._routes(a, b, ways, previous), SEGMENTS)]
        lengths = [ways.min()]
        if self.has_shortcuts:
            curves.append(_cut_evenly(geometry, ends[None], SEGMENTS))
            lengths.append(geometry.path_lengths(a, b).item())
        if geometry.is_smooth:
            curves += [_relax(geometry, curve.copy(), TOLERANCE, rounds) for curve in curves]
            lengths = _lengths(geometry, np.vstack(curves)).tolist()
        return curves[np.argmin(lengths)][0], float(min(lengths))

    def distances(self, A: Array, B: Array) -> Array:
        """The length of the shortest way from every row of A to every row of B.

        Each pair is joined straight and through the nodes, and some by a relaxed curve. These
        ways are then chained through the rows of A, which gives the triangle inequality.
        """
        if len(A) > len(B):
            return self.distances(B, A).T
        geometry, legs = self.geometry, self.links(B)
        reach, previous = self.search(A)
        lengths = _chained(geometry.path_lengths(A, B), reach, legs)
        if geometry.is_smooth:
            pairs = _pairs_to_relax(geometry, A, B)
            for part in blocks(len(pairs), len(geometry.stops), geometry.block):
                i, j = pairs[part].T
                routes = self._routes(A[i], B[j], reach[i] + legs[j], previous[i])
                curves = _relax(geometry, _cut_evenly(geometry, routes, FEW_SEGMENTS), *QUICK)
                lengths[i, j] = np.minimum(lengths[i, j], _lengths(geometry, curves))
        if A is B:
            return floyd_warshall(sparse.csr_matrix(lengths + TINY), directed=False)
        return _chained(lengths, self.distances(A, A), lengths.T.copy())

    def _routes(self, A: Array, B: Array, ways: Array, previous: Indices) -> Array:
        """The corners of the shortest way from each row of A through the nodes to its row of B.

        `ways` are its lengths by each last node, and `previous` is from the `search` of A.
        """
        each, n = np.arange(len(A)), len(self.nodes)
        stops = [ways.argmin(axis=1)]
        while (stops[0] < n).any():  # a way of fewer corners waits at its start
            before = previous[each, stops[0].clip(max=n - 1)]
            stops.insert(0, np.where((stops[0] < n) & (before < n), before, n + each))
        return np.hstack([np.vstack([self.nodes, A])[np.transpose(stops)], B[:, None]])


def _chained(lengths: Array, first: Array, second: Array) -> Array:
    """`lengths`, lowered in place to first[i, k] + second[j, k] wherever a stop k offers less."""
    for row, legs in zip(lengths, first, strict=True):
        np.minimum(row, (legs + second).min(axis=1), out=row)
    return lengths


def _pairs_to_relax(geometry: Geometry, A: Array, B: Array) -> Indices:
    """Each row of B with its nearest rows of A, and ever fewer of the further ones: (pairs, 2).

    There are as many as `WORK` pays for, which in a small table is all of them.
    """
    price = len(geometry.stops) * (A.shape[1] + geometry.n_outputs)
    k = min(len(A), PARTNERS, 4 + WORK // (price * len(B)))
    ranks = np.arange(k) + np.geomspace(1, len(A) - k + 1, k, endpoint=False).astype(int) - 1
    near = cdist(geometry.embed(B), geometry.embed(A)).argsort()[:, ranks]
    pairs = np.column_stack([near.ravel(), np.arange(len(B)).repeat(k)])
    return np.unique(np.sort(pairs), axis=0) if A is B else pairs


def _refined(geometry: Geometry, rows: Array) -> Geometry:
    """A copy whose straight paths have stops enough to miss nothing between these rows."""
    each = np.arange(len(rows))
    finer = [geometry.with_stops(np.linspace(0, 1, segments + 1)) for segments in FINENESS]
    lengths = [fine.path_lengths(rows, rows, (each, each - 1)) for fine in finer]
    return finer[np.all(lengths >= 0.96 * lengths[-1], axis=1).argmax()]


def _lengths(geometry: Geometry, corners: Array) -> Array:
    """The length of each line through its `corners`, (lines, corners, features)."""
    points = corners.reshape(-1, corners.shape[-1])
    starts = np.arange(len(points)).reshape(len(corners), -1)[:, :-1].ravel()
    legs = geometry.path_lengths(points, points, (starts, starts + 1))
    return legs.reshape(len(corners), -1).sum(axis=1)


def _steps(geometry: Geometry, curves: Array) -> Array:
    """From each point of each curve to the next, as `embed` places them."""
    points = geometry.embed(curves.reshape(-1, curves.shape[-1]))
    return np.diff(points.reshape(*curves.shape[:-1], -1), axis=-2)


def _interpolate(geometry: Geometry, corners: Array, places: Array) -> Array:
    """Points on each line through its `corners`, which lie at the places 0, 1, …"""
    lines = np.arange(len(corners))[:, None]
    legs = places.astype(int).clip(max=corners.shape[1] - 2)
    shares = (places - legs)[..., None]
    return geometry.between(corners[lines, legs], corners[lines, legs + 1], shares)


def _cut_evenly(geometry: Geometry, corners: Array, segments: int) -> Array:
    """Points that cut each line through its `corners` into segments of equal length."""
    fine = np.linspace(0, corners.shape[1] - 1, len(geometry.stops) * segments)
    chords = np.linalg.norm(_steps(geometry, _interpolate(geometry, corners, fine)), axis=2)
    ways, shares = np.pad(chords, [(0, 0), (1, 0)]).cumsum(axis=1), np.linspace(0, 1, segments + 1)
    places = [np.interp(shares * way[-1], way, fine) for way in ways]
    return _interpolate(geometry, corners, np.array(places))


def _relax(geometry: Geometry, curves: Array, tolerance: float, rounds: int) -> Array:
    """The curves, moved by Gauss-Newton steps on the energy Σ ‖e_{k+1} − e_k‖², e being `embed`.

    The energy is least for the shortest curve, cut evenly.
    """
    low = np.minimum(geometry.limits[0], curves.min(axis=1, keepdims=True))
    high = np.maximum(geometry.limits[1], curves.max(axis=1, keepdims=True))
    live, steps = np.arange(len(curves)), _steps(geometry, curves)
    for _ in range(rounds):
        moves = np.pad(_moves(geometry, curves[live], steps), [(0, 0), (1, 1), (0, 0)])
        moves *= geometry.numeric  # a category stays whole
        # A line search: keep the share of each move that lowers the energy most.
        trials = (curves[live] + np.multiply.outer(TRIALS, moves)).clip(low[live], high[live])
        tried = _steps(geometry, trials)  # (trials, curves, segments, e)
        energies = np.square(tried).sum(axis=(2, 3))
        enough = (1 - tolerance) * np.square(steps).sum(axis=(1, 2))
        better = np.flatnonzero(energies.min(axis=0) < enough)
        if not better.size:
            break
        best, live = (energies.argmin(axis=0)[better], better), live[better]
        curves[live], steps = trials[best], tried[best]
    return curves


def _moves(geometry: Geometry, curves: Array, steps: Array) -> Array:
    """The Gauss-Newton step of each inner point, (curves, points, features).

    The derivative of e is (F, √λ I). With T for the second difference along a curve, the Hessian is
    λT + FᵀTF. Woodbury's identity inverts it by a system in the classes, not the features.
    """
    inner, blend = curves[:, 1:-1], geometry.blend
    m, n, d = inner.shape
    F = geometry.factors(inner.reshape(-1, d)).reshape(m, n, -1, d)
    bends = np.diff(steps, axis=1)
    pulls = np.einsum("mncd,mnc->mnd", F, bends[..., :-d]) + np.sqrt(blend) * bends[..., -d:]
    # Only the few classes that change most along a curve stiffen it.
    busiest = np.square(F).sum(axis=(1, 3)).argsort()[:, None, -STIFF_CLASSES:, None]
    F = np.take_along_axis(F, busiest, axis=2)
    K = np.linalg.inv(2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1))  # T⁻¹
    rows, same = F.reshape(m, -1, d), np.eye(F.shape[2])
    system = np.kron(K, np.ones_like(same)) * (rows @ rows.mT) + blend * np.kron(K, same)
    held = np.linalg.solve(system, np.einsum("mncd,mnd->mnc", F, K @ pulls).reshape(m, -1, 1))
    return K @ (pulls - np.einsum("mncd,mnc->mnd", F, held.reshape(m, n, -1))) / blend
