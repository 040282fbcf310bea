"""The minimal paths of section 4: first by way of the rows, then relaxed into a curve."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from relviz.equations import Array, Indices
from relviz.fitting import blocks
from relviz.metric._arrays import mirror
from relviz.metric._geometry import Geometry

MOST_NODES = 1000
NEIGHBOURS = 24
SEGMENTS = 32  # of a relaxed curve
MOST_DIRECTIONS = 16  # in which a curve may bend
ROUNDS = 30
TRIALS = 0.4 ** np.arange(5)  # shares of a Gauss-Newton step


class Graph:
    """Rows joined to their neighbours in the metric by straight paths.

    A point that is asked about joins the graph by edges of its own that no other route may use,
    so no answer depends on what else was asked. Pickles of release 0.2.0 name this class.
    """

    def __init__(self, geometry: Geometry, rows: Array) -> None:
        self.geometry = geometry
        self.nodes = rows[np.random.default_rng(0).permutation(len(rows))[:MOST_NODES]]
        self._tree = KDTree(geometry.embed(self.nodes))
        edges = edge_matrix(*self.links(self.nodes), len(self.nodes))
        self.edges = edges.maximum(edges.T)

    def distances(self, A: Array, B: Array) -> Array:
        """The best route from every row of A to every row of B: never longer than the straight."""
        if len(A) > len(B):
            return self.distances(B, A).T
        distances = self.geometry.path_lengths(A, B)
        exits, last_legs = self.links(B)
        for rows in blocks(len(A), max(len(B), len(self.nodes))):
            reach = self.search(A[rows])[0]
            for node, leg in zip(exits.T, last_legs.T, strict=True):
                np.minimum(distances[rows], reach[:, node] + leg, out=distances[rows])
        if A is B:  # the two directions differ by rounding
            mirror(distances)
        return distances

    def route(self, a: Array, b: Array) -> Array:
        """The corners of the shortest way from a to b through the nodes, ends included."""
        (reach,), (previous,) = self.search(a[None])
        (exits,), (last_legs,) = self.links(b[None])
        stops, node = [], exits[np.argmin(reach[exits] + last_legs)]
        while 0 <= node < len(self.nodes):
            stops.append(node)
            node = previous[node]
        return np.vstack([a, self.nodes[stops[::-1]], b])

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
    curves = [_cut_evenly(geometry, corners) for corners in routes]
    curves += [_relax(geometry, curve, rounds) for curve in curves]
    lengths = [_length(geometry, curve) for curve in curves]
    return curves[np.argmin(lengths)], min(lengths)


def _length(geometry: Geometry, curve: Array) -> float:
    """The sum of short chords. Where J is taken over wide steps they are no shorter than those."""
    strides = np.linalg.norm(np.diff(curve, axis=0) / geometry.step, axis=1).sum()
    places = np.linspace(0, SEGMENTS, 1 + int(np.clip(strides, 5, 5 * SEGMENTS)))
    return float(_chords(geometry, _interpolate(curve, places)).sum())


def _chords(geometry: Geometry, points: Array) -> Array:
    """The length of each short step from one point to the next."""
    return np.linalg.norm(np.diff(geometry.embed(points), axis=0), axis=1)


def _interpolate(corners: Array, places: Array) -> Array:
    """Points on the line through `corners`, which lie at the places 0, 1, …"""
    legs = places.astype(int).clip(max=len(corners) - 2)
    return corners[legs] + (places - legs)[:, None] * np.diff(corners, axis=0)[legs]


def _cut_evenly(geometry: Geometry, corners: Array) -> Array:
    """Points that cut the line through `corners` into `SEGMENTS` of equal length in the metric."""
    fine = np.linspace(0, len(corners) - 1, 16 * SEGMENTS)
    way = np.r_[0, _chords(geometry, _interpolate(corners, fine)).cumsum()]
    return _interpolate(corners, np.interp(np.linspace(0, way[-1], SEGMENTS + 1), way, fine))


def _relax(geometry: Geometry, curve: Array, rounds: int) -> Array:
    """The curve after Gauss-Newton steps on the energy Σ ‖e_{k+1} − e_k‖², where e is `embed`.

    The energy is least for the shortest curve, cut evenly. The derivative of e is (F, √λ I).
    """
    root_blend, n = np.sqrt(geometry.blend), SEGMENTS - 1  # the n inner points move
    # They move within the few directions in which p or the curve itself changes most.
    directions = np.vstack([*geometry.factors(curve), root_blend * (curve - curve[0])])
    basis = np.linalg.svd(directions, full_matrices=False)[2][:MOST_DIRECTIONS].T  # (features, r)
    chain = 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)
    springs = np.kron(chain, np.ones((basis.shape[1],) * 2))  # each point pulls its neighbours
    low = np.minimum(geometry.limits[0], curve.min(axis=0))
    high = np.maximum(geometry.limits[1], curve.max(axis=0))
    chords = np.diff(geometry.embed(curve), axis=0)
    for _ in range(rounds):
        slopes = np.hstack([geometry.factors(curve[1:-1]) @ basis, [root_blend * basis] * n])
        pulls = np.einsum("ker,ke->kr", slopes, np.diff(chords, axis=0))  # slopes: (n, e, r)
        columns = np.hstack([*slopes])
        hessian = springs * (columns.T @ columns)
        hessian += 1e-9 * hessian.diagonal().max() * np.eye(len(hessian))
        move = np.linalg.solve(hessian, pulls.ravel()).reshape(n, -1) @ basis.T
        # A line search: keep the share of the move that lowers the energy most.
        trials = (curve + TRIALS[:, None, None] * np.pad(move, [(1, 1), (0, 0)])).clip(low, high)
        tried = np.diff(np.split(geometry.embed(np.vstack(trials)), len(TRIALS)), axis=1)
        energies = np.square(tried).sum(axis=(1, 2))
        if energies.min() >= (1 - 1e-4) * np.square(chords).sum():
            break
        curve, chords = trials[energies.argmin()], tried[energies.argmin()]
    return curve
