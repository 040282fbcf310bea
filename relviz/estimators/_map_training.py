"""The three rules that train a self-organizing map. All in standard units."""

from collections.abc import Callable, Container, Iterator

import numpy as np

from relviz.equations._arrays import Array, Indices, blocks, squared_norms
from relviz.equations._geometry import Geometry, nearest_rows, tensor_diagonal
from relviz.equations._lattice import spread, unit_sums
from relviz.equations._paths import lengths_of
from relviz.estimators._history import MapUpdate

# A rule takes a block of samples and gives a function of (sample's place, x − m for every unit m,
# as columns) that returns the winner and the direction in which each unit moves.
Step = Callable[[int, Array], tuple[int, Array]]
Rule = Callable[[Array], Step]


def euclidean_rule(samples: Array) -> Step:
    """The nearest unit wins, and units move along x − m."""
    return lambda _, offsets: (np.einsum("du,du->u", offsets, offsets).argmin(), offsets)


def printed_rule(geometry: Geometry) -> Rule:
    """As in the paper: the winner by eq. 9, and units move along J(x)(x − m)."""

    def rule(samples: Array) -> Step:
        factors = geometry.field.factor(samples)

        def step(i: int, offsets: Array) -> tuple[int, Array]:
            moved = factors[i] @ offsets
            return int(squared_norms(moved).argmin()), factors[i].T @ moved

        return step

    return rule


def path_rule(geometry: Geometry, Z: Array) -> Rule:
    """The winner by path length, and units move along (J + λI)(x − m), scaled not to overshoot.

    The step is divided by tr J(x) + λ, or by its median where that is larger. Dividing by the
    largest instead would freeze a map on well separated classes, where J is a thin, high wall.
    """
    field, blend = geometry.field, geometry.blend
    typical = np.median(tensor_diagonal(field, Z).sum(axis=1))
    reach = 2 * np.linalg.norm(Z - Z.mean(axis=0), axis=1).max()

    def rule(samples: Array) -> Step:
        factors, fan = field.factor(samples), field.fan(samples, reach)
        bounds = np.maximum(np.square(factors).sum(axis=(1, 2)), typical) + blend
        factors, flats = factors / np.sqrt(bounds)[:, None, None], (blend / bounds).tolist()

        def step(i: int, offsets: Array) -> tuple[int, Array]:
            winner = lengths_of(fan(i, offsets), blend * squared_norms(offsets)).argmin()
            F = factors[i]
            return int(winner), F.T.dot(F.dot(offsets)) + flats[i] * offsets

        return step

    return rule


def train_online(
    Z: Array,
    start: Array,
    shape: tuple[int, int],
    rule: Rule,
    *,
    order: Indices,
    rates: Array,
    widths: Array,
    keep: Container[int],
    report: Callable[[float], None],
) -> Iterator[MapUpdate]:
    """Train on the rows in `order`, one at a time, and yield the steps in `keep`."""
    units, (height, length) = start.T.copy(), shape
    across, along = np.arange(1 - height, height), np.arange(1 - length, length)
    for block in blocks(len(order), max(4 * len(start), 10 * Z.shape[1])):
        samples = Z[order[block]]
        step = rule(samples)
        # α h for every lattice offset: a winner's neighbourhood is a window on it.
        falloff = -0.5 / widths[block, None] ** 2
        tall = rates[block, None] * np.exp(falloff * across**2)
        pulls = tall[:, :, None] * np.exp(falloff * along**2)[:, None, :]
        for i, x in enumerate(samples[:, :, None]):
            t = block.start + i
            before = units.T.copy() if t + 1 in keep else None
            winner, moves = step(i, x - units)
            top, left = divmod(len(start) - 1 - int(winner), length)
            moves *= pulls[i, top : top + height, left : left + length].ravel()
            units += moves
            if before is not None:
                where = int(order[t]), int(winner)
                yield MapUpdate(*where, float(rates[t]), float(widths[t]), before, units.T.copy())
        if not np.abs(units).max() < 1e9:
            raise ValueError(
                f"The map diverged by step {block.stop:,}: the step J(x)(x − m) overshoots "
                "wherever J is large. Use rule='online', which bounds it, or lower learning_rate."
            )
        report(block.stop / len(order))


def batch_epoch(
    Z: Array, codebook: Array, shape: tuple[int, int], width: float, geometry: Geometry | None
) -> Array:
    """Every unit moves to the mean of the rows, weighted by the neighbourhood of their winners."""
    winners = nearest_rows(Z, codebook) if geometry is None else geometry.nearest(Z, codebook)
    sums = unit_sums(winners, np.column_stack([Z, np.ones(len(Z))]), shape)
    totals, weights = np.hsplit(spread(sums, width).reshape(len(codebook), -1), [-1])
    return np.divide(totals, weights, out=codebook.copy(), where=weights > 1e-200)
