"""Shortest paths (section 4 of the paper): by way of the data, then relaxed into a curve."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from relviz.equations import Array, Indices
from relviz.fitting import blocks
from relviz.metric._paths import embed, factors, listed_lengths, path_lengths

if TYPE_CHECKING:
    from relviz.metric._posterior import Posterior

MOST_NODES = 1000
NEIGHBOURS = 24
SEGMENTS = 32  # of a relaxed curve
MOST_DIRECTIONS = 16  # in which a curve may bend
ROUNDS = 30
TRIALS = 0.4 ** np.arange(5)  # shares of a Gauss-Newton step


class Graph:
    """Rows joined to their neighbours in the metric by straight paths.

    A point that is asked about joins the graph by edges of its own that no other route may use,
    so no answer depends on what else was asked.
    """

    def __init__(self, metric: "Posterior", rows: Array) -> None:
        self.metric = metric
        self.nodes = rows[np.random.default_rng(0).permutation(len(rows))[:MOST_NODES]]
        self._tree = KDTree(embed(metric, self.nodes))
        edges = edge_matrix(*self.links(self.nodes), len(self.nodes))
        self.edges = edges.maximum(edges.T)

    def distances(self, A: Array, B: Array) -> Array:
        """The best route from every row of A to every row of B: never longer than the straight."""
        if len(A) > len(B):
            return self.distances(B, A).T
        distances = path_lengths(self.metric, A, B)
        exits, last_legs = self.links(B)
        for rows in blocks(len(A), max(len(B), len(self.nodes))):
            reach = self.search(A[rows])[0]
            for node, leg in zip(exits.T, last_legs.T, strict=True):
                np.minimum(distances[rows], reach[:, node] + leg, out=distances[rows])
            if A is B:  # the two directions differ by rounding
                square = distances[rows, rows]
                distances[rows, rows] = np.minimum(square, square.T)
                distances[rows, : rows.start] = distances[: rows.start, rows].T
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
        k = min(NEIGHBOURS, len(self.nodes))
        near = self._tree.query(embed(self.metric, Z), range(1, k + 1))[1]
        rows = np.arange(len(Z)).repeat(k)
        return near, listed_lengths(self.metric, Z, self.nodes, rows, near.ravel()).reshape(-1, k)


def edge_matrix(near: Indices, lengths: Array, size: int) -> sparse.csr_matrix:
    """The edges from each node i to the nodes `near[i]`, in a graph of `size` nodes."""
    weights = np.maximum(lengths.ravel(), 1e-300)  # a zero would mean no edge
    starts = np.arange(0, near.size + 1, near.shape[1])
    return sparse.csr_matrix((weights, near.ravel(), starts), shape=(len(near), size))


def shortest_curve(
    metric: "Posterior", *routes: Array, rounds: int = ROUNDS
) -> tuple[Array, float]:
    """The shortest of the curves into which these routes relax, and its length."""
    curves = [_evenly(metric, corners) for corners in routes]
    curves += [_relaxed(metric, curve, rounds) for curve in curves]
    lengths = [_length(metric, curve) for curve in curves]
    return curves[np.argmin(lengths)], min(lengths)


def _length(metric: "Posterior", curve: Array) -> float:
    """The sum of short chords. Where J is taken over wide steps they are no shorter than those."""
    strides = np.linalg.norm(np.diff(curve, axis=0) / metric._step, axis=1).sum()
    places = np.linspace(0, SEGMENTS, 1 + int(np.clip(strides, 5, 5 * SEGMENTS)))
    return float(_chords(metric, _at(curve, places)).sum())


def _chords(metric: "Posterior", points: Array) -> Array:
    return np.linalg.norm(np.diff(embed(metric, points), axis=0), axis=1)


def _at(corners: Array, places: Array) -> Array:
    """Points on the line through `corners`, which lie at the places 0, 1, …"""
    legs = places.astype(int).clip(max=len(corners) - 2)
    return corners[legs] + (places - legs)[:, None] * np.diff(corners, axis=0)[legs]


def _evenly(metric: "Posterior", corners: Array) -> Array:
    """Points that cut the line through `corners` into `SEGMENTS` of equal length in the metric."""
    fine = np.linspace(0, len(corners) - 1, 16 * SEGMENTS)
    way = np.r_[0, _chords(metric, _at(corners, fine)).cumsum()]
    inner = np.interp(np.linspace(0, way[-1], SEGMENTS + 1)[1:-1], way, fine)
    return np.vstack([corners[0], _at(corners, inner), corners[-1]])


def _relaxed(metric: "Posterior", curve: Array, rounds: int) -> Array:
    """The curve after Gauss-Newton steps on Σ ‖e_{k+1} − e_k‖², where e is `embed`.

    That sum is least for the shortest curve, cut evenly. The derivative of e is (F, √λ I).
    """
    flat, n = np.sqrt(metric.blend_), SEGMENTS - 1
    seen = np.vstack([*factors(metric, curve), flat * (curve - curve[0])])
    basis = np.linalg.svd(seen, full_matrices=False)[2][:MOST_DIRECTIONS].T
    chain = 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)
    springs = np.kron(chain, np.ones((basis.shape[1],) * 2))
    low = np.minimum(metric._limits[0], curve.min(axis=0))
    high = np.maximum(metric._limits[1], curve.max(axis=0))
    chords = np.diff(embed(metric, curve), axis=0)
    for _ in range(rounds):
        slopes = np.hstack([factors(metric, curve[1:-1]) @ basis, [flat * basis] * n])
        pulls = np.einsum("ker,ke->kr", slopes, np.diff(chords, axis=0))
        columns = np.hstack([*slopes])
        hessian = springs * (columns.T @ columns)
        hessian += 1e-9 * hessian.diagonal().max() * np.eye(len(hessian))
        move = np.linalg.solve(hessian, pulls.ravel()).reshape(n, -1) @ basis.T
        trials = (curve + TRIALS[:, None, None] * np.pad(move, [(1, 1), (0, 0)])).clip(low, high)
        tried = np.diff(np.split(embed(metric, np.vstack(trials)), len(TRIALS)), axis=1)
        energies = np.square(tried).sum(axis=(1, 2))
        if energies.min() >= (1 - 1e-4) * np.square(chords).sum():
            break
        curve, chords = trials[energies.argmin()], tried[energies.argmin()]
    return curve
