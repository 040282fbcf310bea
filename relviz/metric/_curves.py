"""Lines through corners, (lines, corners, features): measured, cut evenly, and relaxed."""

from typing import NamedTuple

import numpy as np

from relviz.equations import Array
from relviz.metric._geometry import Geometry

SEGMENTS = 32
STIFF_CLASSES = 6
TRIALS = 0.4 ** np.arange(5)  # shares of a Gauss-Newton step


class Effort(NamedTuple):
    """When a curve that is being relaxed may rest."""

    tolerance: float  # the least change of its length, as a share
    setbacks: int  # the most rounds without a gain


def cut_evenly(geometry: Geometry, corners: Array) -> tuple[Array, Array]:
    """Points that cut each line into `SEGMENTS` of equal length, and the length of each line."""
    m, n, _ = corners.shape
    # In all, a line is measured at several times as many points as a straight path needs.
    shares = np.linspace(0, 1, 5 + SEGMENTS * len(geometry.stops) // (8 * (n - 1)))
    fine = geometry.between(corners[:, :-1, None], corners[:, 1:, None], shares[:, None])
    chords = np.linalg.norm(_steps(geometry, fine), axis=-1).reshape(m, -1)
    ways = np.pad(chords, [(0, 0), (1, 0)]).cumsum(axis=1)
    # The corners lie at the places 0, 1, …
    marks, even = np.linspace(0, n - 1, ways.shape[1]), np.linspace(0, 1, SEGMENTS + 1)
    places = np.array([np.interp(even * way[-1], way, marks) for way in ways])
    lines, legs = np.arange(m)[:, None], places.astype(int).clip(max=n - 2)
    before, after = corners[lines, legs], corners[lines, legs + 1]
    return geometry.between(before, after, (places - legs)[..., None]), ways[:, -1]


def relax(
    geometry: Geometry, corners: Array, goals: Array, effort: Effort, rounds: int
) -> tuple[Array, Array]:
    """The shortest curve that is found from each line, and its length.

    Each round is a Gauss-Newton step on the energy Σ ‖e_{k+1} − e_k‖², e being `embed`, which is
    least for the shortest curve, cut evenly. The energy sees only the corners, which could slide
    off a narrow class, so the curve is then measured and cut anew. If it has not gained, its next
    steps are halved. It rests as soon as it is as short as its goal.
    """
    low = np.minimum(geometry.limits[0], corners.min(axis=1, keepdims=True))
    high = np.maximum(geometry.limits[1], corners.max(axis=1, keepdims=True))
    curves = cut_evenly(geometry, corners)[0]
    even, last = cut_evenly(geometry, curves)
    live, lengths, setbacks = np.arange(len(curves)), last.copy(), np.zeros(len(curves))
    for _ in range(rounds):
        moves = np.pad(_moves(geometry, even), [(0, 0), (1, 1), (0, 0)])
        moves *= geometry.numeric / 2 ** setbacks[live, None, None]  # a category stays whole
        # A line search: keep the share of each move that lowers the energy most.
        trials = (even + np.multiply.outer(TRIALS, moves)).clip(low[live], high[live])
        energies = np.square(_steps(geometry, trials)).sum(axis=(2, 3))
        moved = trials[energies.argmin(axis=0), np.arange(len(live))]
        even, found = cut_evenly(geometry, moved)
        better = found < lengths[live]
        curves[live[better]], lengths[live[better]] = moved[better], found[better]
        setbacks[live] += ~better
        going = np.abs(found - last) > effort.tolerance * found
        going &= (found > goals[live]) & (setbacks[live] < effort.setbacks)
        live, even, last = live[going], even[going], found[going]
        if not live.size:
            break
    return curves, lengths


def _steps(geometry: Geometry, curves: Array) -> Array:
    """From each point of each curve to the next, as `embed` places them."""
    points = geometry.embed(curves.reshape(-1, curves.shape[-1]))
    return np.diff(points.reshape(*curves.shape[:-1], -1), axis=-2)


def _moves(geometry: Geometry, curves: Array) -> Array:
    """The Gauss-Newton step of each inner point, (curves, points, features).

    The derivative of e is (F, √λ I). With T for the second difference along a curve, the Hessian is
    λT + FᵀTF. Woodbury's identity inverts it by a system in the classes, not the features.
    """
    inner, blend = curves[:, 1:-1], geometry.blend
    m, n, d = inner.shape
    F = geometry.factors(inner.reshape(-1, d)).reshape(m, n, -1, d)
    bends = np.diff(_steps(geometry, curves), axis=1)
    pulls = np.einsum("mncd,mnc->mnd", F, bends[..., :-d]) + np.sqrt(blend) * bends[..., -d:]
    # Only the few classes that change most along a curve stiffen it.
    busiest = np.square(F).sum(axis=(1, 3)).argsort()[:, None, -STIFF_CLASSES:, None]
    F = np.take_along_axis(F, busiest, axis=2)
    K = np.linalg.inv(2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1))  # T⁻¹
    rows, same = F.reshape(m, -1, d), np.eye(F.shape[2])
    system = np.kron(K, np.ones_like(same)) * (rows @ rows.mT) + blend * np.kron(K, same)
    held = np.linalg.solve(system, np.einsum("mncd,mnd->mnc", F, K @ pulls).reshape(m, -1, 1))
    return K @ (pulls - np.einsum("mncd,mnc->mnd", F, held.reshape(m, n, -1))) / blend
