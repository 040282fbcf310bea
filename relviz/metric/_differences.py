"""The derivative of any posterior by central differences, and the choice of their step.

`roots` is a function from standardised rows to √p, (points, classes).
"""

from collections.abc import Callable

import numpy as np

from relviz.equations import Array, Indices
from relviz.fitting import CACHE
from relviz.metric._arrays import by_blocks

SMALL_STEP = 1e-3  # in standard deviations, for a smooth posterior
WIDE_STEP = 0.5  # for a posterior that is flat between its jumps
PROBES = 64  # a point may take this many evaluations, to average away the noise of such jumps
SEGMENTS = 100  # along each feature, on which jumps are sought
HALVINGS = 10  # to a thousandth of a standard deviation: any steeper rise counts as a jump
MOST_JUMPS = 0.02  # the share of its change that a smooth feature may make in jumps
FLAT = 1e-5  # a change in √p below this may be the rounding of a model in single precision

Roots = Callable[[Array], Array]


def central_differences(roots: Roots, Z: Array, step: Array, limits: Array) -> Array:
    """∇√p, (points, classes, features). No probe strays past the limits further than its row."""
    shifts, nudges = _shifts(step), np.diag(step)
    offsets = shifts[:, None, None] + [[nudges, -nudges]]  # (shifts, 2, features, features)

    def slopes(rows: Array) -> Array:
        rows = rows[:, None, None, None]
        probes = (rows + offsets).clip(np.minimum(limits[0], rows), np.maximum(limits[1], rows))
        values = roots(probes.reshape(-1, len(step))).reshape(*probes.shape[:-1], -1)
        rises = (values[:, :, 0] - values[:, :, 1]).sum(axis=1).mT  # (rows, classes, features)
        spans = np.einsum("nsdd->nd", probes[:, :, 0] - probes[:, :, 1])
        return rises / spans[:, None]

    return by_blocks(slopes, Z, 1 + 16 * CACHE // offsets.size)


def _shifts(step: Array) -> Array:
    """Where, about a point, differences are taken. Wide ones are taken at several places."""
    pairs = PROBES // (4 * len(step))
    if not pairs or step.min() < WIDE_STEP / 2:
        return np.zeros((1, len(step)))
    shifts = np.random.default_rng(0).uniform(-1, 1, (pairs, len(step))) * step
    return np.vstack([shifts, -shifts])


def choose_step(roots: Roots, Z: Array, small: float) -> Array:
    """For each feature, its `usual_gap` if the posterior jumps along it, and otherwise `small`.

    A segment along the feature is halved again and again, and a half is kept with a chance in
    proportion to its change. So a jump is found as often as it matters, however thin it is. In the
    end a smooth change is the same in both halves, and a jump is all in one.
    """
    rng, d = np.random.default_rng(0), Z.shape[1]
    starts = Z[rng.integers(len(Z), size=SEGMENTS)]
    ends = rng.permutation(np.quantile(Z, np.linspace(0, 1, SEGMENTS), axis=0, method="nearest"))

    def changes(features: Indices) -> Array:
        """How far √p changes along each feature, and how far it does so in jumps."""
        moved = features[:, None, None] == np.arange(d)

        def roots_at(values: Array) -> Array:  # (features, segments, 1) to (..., classes)
            points = np.where(moved, values, starts)
            return roots(points.reshape(-1, d)).reshape(len(features), SEGMENTS, -1)

        a, b = starts.T[features, :, None], ends.T[features, :, None]
        first, last = roots_at(a), roots_at(b)
        change = np.linalg.norm(last - first, axis=-1, keepdims=True)
        for _ in range(HALVINGS):
            middle = roots_at(half := (a + b) / 2)
            near, far = np.linalg.norm([middle - first, last - middle], axis=-1, keepdims=True)
            onward = rng.random(a.shape) * (near + far) < far
            a, b = np.where(onward, [half, b], [a, half])
            first, last = np.where(onward, [middle, last], [first, middle])
        is_jump = np.abs(near - far) > np.maximum((near + far) / 2, FLAT)
        return np.dstack([change, change * is_jump]).mean(axis=1)

    change, in_jumps = by_blocks(changes, np.arange(d), 1 + 16 * CACHE // starts.size).T
    jumps, flat = in_jumps > MOST_JUMPS * change, change < FLAT / SEGMENTS
    # A feature along which nothing was seen to change may have a rare jump, unless all is smooth.
    wide = jumps | (flat & (jumps.any() or flat.all()))
    return np.array([usual_gap(Z[:, j]) if wide[j] else small for j in range(d)])


def usual_gap(column: Array) -> float:
    """The median gap between a feature's values, and at least `WIDE_STEP`."""
    gaps = np.diff(np.unique(column))
    return max(WIDE_STEP, float(np.median(gaps)) if gaps.size else 0)
