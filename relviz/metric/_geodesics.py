"""The minimal paths of section 4: first by way of the rows, then relaxed into a curve."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from relviz.equations import Array, Indices, squared_norms
from relviz.fitting import blocks
from relviz.metric._geometry import Geometry

MOST_NODES = 1000
NEIGHBOURS = 24
MOST_PAIRS = 600**2  # each is a curve to relax, at about a millisecond
SEGMENTS, TOLERANCE = 32, 1e-4  # of one curve, which rests when its energy falls by a smaller share
QUICK = 12, 1e-2  # the same two, for each of many curves
CHORDS = 12  # in which a segment is measured
ROUNDS = 30
STIFF_CLASSES = 6
TRIALS = 0.4 ** np.arange(5)  # shares of a Gauss-Newton step


class Graph:
    """Rows joined to their neighbours in the metric by straight paths.

    A point that is asked about joins the graph by edges of its own that no other route may use,
    so no route depends on what else was asked. Pickles of release 0.2.0 name this class.
    """

    def __init__(self, geometry: Geometry, rows: Array) -> None:
        self.geometry = geometry
        self.nodes = rows[np.random.default_rng(0).permutation(len(rows))[:MOST_NODES]]
        self._tree = KDTree(geometry.embed(self.nodes))
        edges = edge_matrix(*self.links(self.nodes), len(self.nodes))
        self.edges = edges.maximum(edges.T)

    def distances(self, A: Array, B: Array) -> Array:
        """The length of the shortest curve from every row of A to every row of B.

        Each pair is relaxed on its own, as a single geodesic is, but less finely. Among the rows
        of one table a way by a third row counts too, which gives the triangle inequality.
        """
        if len(A) * len(B) > MOST_PAIRS:
            raise ValueError(
                f"{len(A):,} x {len(B):,} geodesics would take too long: the limit is "
                f'{MOST_PAIRS:,}. Use a sample of the rows, or method="path".'
            )
        if len(A) > len(B):
            return self.distances(B, A).T
        distances, (exits, legs) = np.zeros((len(A), len(B))), self.links(B)
        for i, a in enumerate(A):
            others = np.arange(i + 1 if A is B else 0, len(B))  # the rest is mirrored
            for part in blocks(len(others), CHORDS * SEGMENTS, self.geometry.block):
                j = others[part]
                routes = self._routes(a, B[j], exits[j], legs[j])
                starts = [routes[:, [0, -1]], routes]
                distances[i, j] = _shortest_curves(self.geometry, starts, *QUICK, ROUNDS)[1]
        if A is B:
            distances += distances.T
            for via in distances:  # Floyd and Warshall's shortest paths
                np.minimum(distances, via[:, None] + via, out=distances)
        return distances

    def route(self, a: Array, b: Array) -> Array:
        """The corners of the shortest way from a to b through the nodes, ends included."""
        return self._routes(a, b[None], *self.links(b[None]))[0]

    def _routes(self, a: Array, B: Array, exits: Indices, legs: Array) -> Array:
        """The same to each row of B, given its `links`: (rows, corners, features)."""
        (reach,), (previous,) = self.search(a[None])
        points, home = np.vstack([self.nodes, a]), len(self.nodes)
        previous[previous < 0] = home  # so that a way of fewer corners waits at a
        stops = [exits[np.arange(len(B)), np.argmin(reach[exits] + legs, axis=1)]]
        while (stops[0] != home).any():
            stops.insert(0, previous[stops[0]])
        return np.hstack([points[np.transpose(stops)], B[:, None]])

    def search(self, Z: Array) -> tuple[Array, Indices]:
        """From each row, the distance to every node and the node before it on the way."""
        n, size = len(self.nodes), len(self.nodes) + len(Z)
        inner = self.edges.copy()
        inner.resize(n, size)
        graph = sparse.vstack([inner, edge_matrix(*self.links(Z), size)], format="csr")
        reach, previous = dijkstra(graph, indices=np.arange(n, size), return_predecessors=True)
        return reach[:, :n], previous

    def links(self, Z: Array) -> tuple[Indices, Array]:
        """Each row's neighbours among the nodes, and the lengths of the paths to them."""
        near = self.neighbours(Z)
        pairs = np.arange(len(Z)).repeat(near.shape[1]), near.ravel()
        return near, self.geometry.path_lengths(Z, self.nodes, pairs).reshape(near.shape)

    def neighbours(self, Z: Array) -> Indices:
        """The nodes that each row is joined to, (rows, neighbours)."""
        ranks = range(1, min(NEIGHBOURS, len(self.nodes)) + 1)
        return self._tree.query(self.geometry.embed(Z), ranks)[1]


def edge_matrix(near: Indices, lengths: Array, size: int) -> sparse.csr_matrix:
    """The edges from each node i to the nodes `near[i]`, in a graph of `size` nodes."""
    weights = np.maximum(lengths.ravel(), np.finfo(float).tiny)  # a zero would mean no edge
    starts = np.arange(0, near.size + 1, near.shape[1])
    return sparse.csr_matrix((weights, near.ravel(), starts), shape=(len(near), size))


def shortest_curve(
    geometry: Geometry, routes: list[Array], rounds: int = ROUNDS
) -> tuple[Array, float]:
    """The shortest of the curves into which these routes relax, and its length."""
    found = (_shortest_curves(geometry, [r[None]], SEGMENTS, TOLERANCE, rounds) for r in routes)
    curves, lengths = min(found, key=lambda result: result[1])
    return curves[0], lengths.item()


def _shortest_curves(
    geometry: Geometry, starts: list[Array], segments: int, tolerance: float, rounds: int
) -> tuple[Array, Array]:
    """For each pair of ends, the curve into which its shortest start relaxes, and its length.

    Each of `starts` holds a route for every pair, (pairs, corners, features). A posterior that
    jumps has no true slope to follow, so there a route stays as it is.
    """
    cuts = [_cut_evenly(geometry, corners, segments) for corners in starts]
    curves, lengths = _shortest_of(geometry, cuts)
    if not geometry.is_smooth:
        return curves, lengths
    return _shortest_of(geometry, [curves, _relax(geometry, curves.copy(), tolerance, rounds)])


def _shortest_of(geometry: Geometry, rivals: list[Array]) -> tuple[Array, Array]:
    """For each pair of ends, the shortest of its curves, and that length."""
    lengths = np.array([_lengths(geometry, curves) for curves in rivals])
    return np.choose(lengths.argmin(axis=0)[:, None, None], rivals), lengths.min(axis=0)


def _lengths(geometry: Geometry, curves: Array) -> Array:
    """The sums of short chords. Where J is taken over wide steps they are no shorter than those."""
    segments = curves.shape[1] - 1
    strides = np.linalg.norm(np.diff(curves, axis=1) / geometry.step, axis=2).sum(axis=1)
    counts = strides.clip(5, CHORDS * segments).astype(int)[:, None]
    places = segments * np.minimum(np.arange(counts.max() + 1) / counts, 1)
    return _chords(geometry, _interpolate(geometry, curves, places)).sum(axis=1)


def _steps(geometry: Geometry, curves: Array) -> Array:
    """From each point of each curve to the next, as `embed` places them."""
    points = geometry.embed(curves.reshape(-1, curves.shape[-1]))
    return np.diff(points.reshape(*curves.shape[:-1], -1), axis=-2)


def _chords(geometry: Geometry, curves: Array) -> Array:
    """The length of each short step from one point to the next. Categories are √2 apart."""
    codes = curves[..., geometry.categories].round()
    switches = np.count_nonzero(np.diff(codes, axis=1), axis=2)
    return np.sqrt(squared_norms(_steps(geometry, curves).T).T + 2 * geometry.blend * switches)


def _interpolate(geometry: Geometry, corners: Array, places: Array) -> Array:
    """Points on each line through its `corners`, which lie at the places 0, 1, …"""
    lines = np.arange(len(corners))[:, None]
    legs = places.astype(int).clip(max=corners.shape[1] - 2)
    shares = (places - legs)[..., None]
    return geometry.between(corners[lines, legs], corners[lines, legs + 1], shares)


def _cut_evenly(geometry: Geometry, corners: Array, segments: int) -> Array:
    """Points that cut each line through its `corners` into segments of equal length."""
    fine = np.linspace(0, corners.shape[1] - 1, CHORDS * segments)
    ways = np.pad(
        _chords(geometry, _interpolate(geometry, corners, fine)), [(0, 0), (1, 0)]
    ).cumsum(axis=1)
    shares = np.linspace(0, 1, segments + 1)
    return _interpolate(
        geometry, corners, np.array([np.interp(shares * way[-1], way, fine) for way in ways])
    )


def _relax(geometry: Geometry, curves: Array, tolerance: float, rounds: int) -> Array:
    """The curves, moved by Gauss-Newton steps on the energy Σ ‖e_{k+1} − e_k‖², e being `embed`.

    The energy is least for the shortest curve, cut evenly.
    """
    low = np.minimum(geometry.limits[0], curves.min(axis=1, keepdims=True))
    high = np.maximum(geometry.limits[1], curves.max(axis=1, keepdims=True))
    live, steps = np.arange(len(curves)), _steps(geometry, curves)
    for _ in range(rounds):
        moves = np.pad(_moves(geometry, curves[live], steps), [(0, 0), (1, 1), (0, 0)])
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
