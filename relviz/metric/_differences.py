"""The derivative of any posterior, by central differences."""

from typing import TYPE_CHECKING

import numpy as np

from relviz.equations import Array
from relviz.metric._paths import by_blocks, roots_at

if TYPE_CHECKING:
    from relviz.metric._posterior import Posterior

WIDE_STEP = 0.5  # in standard deviations, for a posterior that is flat between its jumps
PROBES = 64  # a point may take this many evaluations, to average away the noise of such jumps
TRIED_ROWS = 100


def central_differences(posterior: "Posterior", Z: Array, step: Array) -> tuple[Array, Array]:
    """p and ∇ log p = 2 ∇√p / √p, both averaged over the points that were probed."""
    shifts = _shifts(step)

    def slopes(rows: Array) -> Array:
        around, nudges = rows[:, None] + shifts, np.diag(step)  # (rows, shifts, features)
        low, high = np.minimum(posterior._limits[0], rows), np.maximum(posterior._limits[1], rows)
        probes = around[:, :, None] + np.array([nudges, -nudges])[:, None, None]
        probes = probes.clip(low[:, None, None], high[:, None, None])
        spans = np.einsum("nsdd->nd", probes[0] - probes[1])
        roots = roots_at(posterior, probes.reshape(-1, len(step))).reshape(-1, *probes.shape[:-1])
        rises = (roots[:, 0] - roots[:, 1]).sum(axis=2)  # (classes, rows, features)
        p = np.square(roots).mean(axis=(1, 3, 4))[..., None]
        rises = np.divide(2 * rises, spans * np.sqrt(p), out=0 * rises, where=spans * p > 0)
        return np.concatenate([p, rises], axis=2).swapaxes(0, 1)

    both = by_blocks(slopes, Z, 1 + posterior._block // (2 * shifts.size))
    return both[:, :, 0], both[:, :, 1:]


def _shifts(step: Array) -> Array:
    """Where, about a point, differences are taken. Wide ones are taken at several places."""
    pairs = PROBES // (4 * len(step)) if step.min() >= WIDE_STEP / 2 else 0
    if not pairs:
        return np.zeros((1, len(step)))
    shifts = np.random.default_rng(0).uniform(-1, 1, (pairs, len(step))) * step
    return np.vstack([shifts, -shifts])


def choose_step(posterior: "Posterior", Z: Array, small: float) -> Array:
    """`small` if the posterior is smooth, in that a step three times as long finds the same slopes.

    Otherwise each feature's `usual_gap`.
    """
    rng = np.random.default_rng(0)
    starts, ends = Z[rng.integers(len(Z), size=(2, TRIED_ROWS))]
    points = starts + rng.uniform(size=(TRIED_ROWS, 1)) * (ends - starts)
    near, far = (
        np.sqrt(p)[..., None] * gradients
        for step in np.outer([small, 3 * small], np.ones(Z.shape[1]))
        for p, gradients in [central_differences(posterior, points, step)]
    )
    if np.linalg.norm(near - far) < 0.1 * np.linalg.norm(far):
        return np.full(Z.shape[1], small)
    return np.array([usual_gap(column) for column in Z.T])


def usual_gap(column: Array) -> float:
    """The median gap between a feature's values, and at least `WIDE_STEP`."""
    gaps = np.diff(np.unique(column))
    return max(WIDE_STEP, float(np.median(gaps)) if gaps.size else 0)
