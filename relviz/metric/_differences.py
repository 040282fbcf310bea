"""The derivative of any posterior, by central differences."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from relviz.equations import Array, Indices
from relviz.metric._paths import by_blocks, roots_at

if TYPE_CHECKING:
    from relviz.metric._posterior import Posterior

WIDE_STEP = 0.5  # in standard deviations, for a posterior that is flat between its jumps
PROBES = 64  # a point may take this many evaluations, to average away the noise of such jumps
SEGMENTS = 100  # along each feature, on which jumps are sought
HALVINGS = 10  # to a thousandth of a standard deviation: any steeper rise counts as a jump
MOST_JUMPS = 0.02  # the share of its change that a smooth feature may make in jumps
FLAT = 1e-5  # a change in √p below this may be the rounding of a model in single precision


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
    """For each feature, its `usual_gap` if the posterior jumps along it, and otherwise `small`.

    A feature along which nothing was seen to change may have a rare jump, unless all is smooth.
    """
    rng, d = np.random.default_rng(0), Z.shape[1]
    starts = Z[rng.integers(len(Z), size=SEGMENTS)]
    ends = rng.permutation(np.quantile(Z, np.linspace(0, 1, SEGMENTS), axis=0, method="nearest"))

    def along(features: Indices) -> Array:
        points, moved = np.tile(starts, (len(features), 1)), features.repeat(SEGMENTS)

        def roots(values: Array) -> Array:
            points[np.arange(len(points)), moved] = values
            return roots_at(posterior, points)

        found = _changes(roots, starts.T[features].ravel(), ends.T[features].ravel(), rng)
        return np.reshape(found, (2, -1, SEGMENTS)).mean(axis=2).T

    change, jumped = by_blocks(along, np.arange(d), 1 + posterior._block // SEGMENTS).T
    jumps, flat = jumped > MOST_JUMPS * change, change < FLAT / SEGMENTS
    wide = jumps | (flat & (jumps.any() or flat.all()))
    return np.array([usual_gap(Z[:, j]) if wide[j] else small for j in range(d)])


def _changes(roots: Callable[[Array], Array], a: Array, b: Array, rng: Any) -> tuple[Array, Array]:
    """How far √p changes from each a to its b, and an estimate of how far it does so in jumps.

    A segment is halved again and again, and a half is kept with a chance in proportion to its
    change. So a jump is found as often as it matters, however thin it is. In the end a smooth
    change is the same in both halves, and a jump is all in one.
    """
    first, last = roots(a), roots(b)
    change = np.linalg.norm(last - first, axis=0)
    for _ in range(HALVINGS):
        middle = roots(half := (a + b) / 2)
        near, far = np.linalg.norm([middle - first, last - middle], axis=1)
        onward = rng.random(len(a)) * (near + far) < far
        a, b = np.where(onward, [half, b], [a, half])
        first, last = np.where(onward, [middle, last], [first, middle])
    return change, change * (np.abs(near - far) > np.maximum((near + far) / 2, FLAT))


def is_smooth(posterior: "Posterior") -> bool:
    """Whether J is a true derivative along every feature, and not spread over a wide step."""
    return bool(np.max(posterior._step) < WIDE_STEP / 2)


def usual_gap(column: Array) -> float:
    """The median gap between a feature's values, and at least `WIDE_STEP`."""
    gaps = np.diff(np.unique(column))
    return max(WIDE_STEP, float(np.median(gaps)) if gaps.size else 0)
