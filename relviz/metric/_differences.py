"""The derivative of any posterior by central differences, and the choice of their step.

`roots` is a function from standardised rows to √p, (points, classes).
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations import Array, Indices
from relviz.fitting import CACHE
from relviz.metric._arrays import by_blocks

SMALL_STEP = 1e-3  # in standard deviations, for a smooth posterior
WIDE_STEP = 0.5  # for a posterior that is flat between its jumps
PROBES = 64  # a point may take this many evaluations, to average away the noise of such jumps
SEGMENTS = 100  # along each feature, on which jumps are sought
GROUPED = 2**14  # groups × features: on wide rows, jumps are sought along several features at once
MOST_JUMPS = 0.02  # the share of its change that a smooth feature may make in jumps
FLAT = 1e-5  # a change in √p below this may be the rounding of a model in single precision

Roots = Callable[[Array], Array]


def central_differences(
    roots: Roots, Z: Array, step: Array, limits: Array, free: ArrayLike, shifts: Array
) -> Array:
    """∇√p, (points, classes, features). It is zero in the cells of Z that are not `free`.

    It is the mean over these `shifts` of each point. No probe strays past the limits further than
    its row.
    """
    d = len(step)
    low = np.where(free, np.minimum(limits[0], Z), Z)[:, None]
    high = np.where(free, np.maximum(limits[1], Z), Z)[:, None]
    centers = Z[:, None] + shifts  # (points, shifts, features)
    ends = np.clip([centers + step, centers - step], low, high)
    centers = centers.clip(low, high)

    def rises(cells: Indices) -> Array:
        (point, feature), each = np.divmod(cells, d), np.arange(len(cells))
        probes = np.stack([centers[point]] * 2)  # (2, cells, shifts, features)
        probes[:, each, :, feature] = ends[:, point, :, feature]
        up, down = roots(probes.reshape(-1, d)).reshape(*probes.shape[:-1], -1)
        return (up - down).sum(axis=1)

    rise = by_blocks(rises, np.arange(Z.size), 8 * CACHE, len(shifts) * d).reshape(*Z.shape, -1)
    spans = (ends[0] - ends[1]).sum(axis=1)
    return rise.mT / np.where(spans > 0, spans, np.inf)[:, None]


def shifts_for(step: Array) -> Array:
    """Where, about a point, differences are taken. Wide ones are taken at several places."""
    pairs = PROBES // (4 * len(step))
    if not pairs or step.min() < WIDE_STEP / 2:
        return np.zeros((1, len(step)))
    shifts = np.random.default_rng(0).uniform(-1, 1, (pairs, len(step))) * step
    return np.vstack([shifts, -shifts])


def choose_step(roots: Roots, Z: Array, small: float, finest: Array | float = 2e-3) -> Array:
    """For each feature, its `usual_gap` if the posterior jumps along it, and otherwise `small`.

    A segment along the feature is halved until it is shorter than `finest`, and a half is kept with
    a chance in proportion to its change. So a jump is found as often as it matters, however thin it
    is. In the end a smooth change is the same in both halves, and a jump is all in one. A feature
    with a `finest` of infinity is left as it is.
    """
    rng, d = np.random.default_rng(0), Z.shape[1]
    starts = Z[rng.integers(len(Z), size=SEGMENTS)]
    ends = rng.permutation(np.quantile(Z, np.linspace(0, 1, SEGMENTS), axis=0, method="nearest"))
    groups = np.arange(d) % (1 + GROUPED // d)

    def changes(tried: Indices) -> Array:
        """How far √p changes along each group of features, and how far it does so in jumps."""
        way = ((tried[:, None, None] == groups) & np.isfinite(finest)) * (ends - starts)
        length = np.abs(way / finest).max(axis=-1, keepdims=True)  # (groups, segments, 1)

        def roots_at(share: Array) -> Array:
            return roots((starts + share * way).reshape(-1, d)).reshape(len(tried), SEGMENTS, -1)

        a, b = np.zeros(length.shape), np.ones(length.shape)
        first, last, is_jump = roots_at(a), roots_at(b), a > b
        change = np.linalg.norm(last - first, axis=-1, keepdims=True)
        while (halved := (b - a) * length > 1).any():
            middle = roots_at(half := (a + b) / 2)
            near, far = np.linalg.norm([middle - first, last - middle], axis=-1, keepdims=True)
            onward = rng.random(a.shape) * (near + far) < far
            a, b = np.where(onward, [half, b], [a, half])
            first, last = np.where(onward, [middle, last], [first, middle])
            lopsided = np.abs(near - far) > np.maximum((near + far) / 2, FLAT)
            is_jump = np.where(halved, lopsided, is_jump)
        return np.dstack([change, change * is_jump]).mean(axis=1)

    change, in_jumps = by_blocks(changes, np.unique(groups), 16 * CACHE, starts.size)[groups].T
    jumps, flat = in_jumps > MOST_JUMPS * change, change < FLAT / SEGMENTS
    # A feature along which nothing was seen to change may have a rare jump, unless all is smooth.
    wide = np.isfinite(finest) & (jumps | (flat & (jumps.any() or flat.all())))
    return np.array([usual_gap(Z[:, j]) if wide[j] else small for j in range(d)])


def usual_gap(column: Array) -> float:
    """The median gap between a feature's values, and at least `WIDE_STEP`."""
    gaps = np.diff(np.unique(column))
    return max(WIDE_STEP, float(np.median(gaps)) if gaps.size else 0)
