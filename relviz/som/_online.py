"""The map's training as in section 5 of the paper: one row at a time, in standard units."""

from collections.abc import Callable, Iterator
from inspect import signature
from typing import NamedTuple

import numpy as np

from relviz.equations import Array, Indices, lattice, neighborhood, som_update
from relviz.fitting import guarded
from relviz.som._spaces import FactoredMatrix, Space

Step = tuple[int, int, float, float, Array]  # a `MapUpdate` up to `before`, quick to make


class MapUpdate(NamedTuple):
    """One step of a map. `before` and `after` are the whole codebook."""

    row: int
    winner: int
    rate: float
    width: float
    before: Array
    after: Array


def train_online(
    Z: Array,
    units: Array,
    shape: tuple[int, int],
    space: Space,
    widths: Array,
    rates: Array,
    order: Indices,
    own_update: "OwnUpdate | None",
) -> Iterator[tuple[Array, Step]]:
    """Learn from one row at a time, in `order`. Yields the units, and the step that moved them.

    `units` are the paper's model vectors m_i, (units, features). `widths`, `rates` and `order` have
    an entry for each step. J is the metric at the step's row, or None if Euclidean.
    """
    units = np.asfortranarray(units)  # numpy is quicker along the units than along the features
    matrices, left = space.step_matrices(Z, order), len(order)
    levels = space.levels(Z)
    votes = {column: 1.0 * (units[:, [column]] == codes) for column, codes in levels.items()}
    for row, rate, width, J in zip(
        order.tolist(), rates.tolist(), widths.tolist(), matrices, strict=True
    ):
        x, before = Z[row], units
        # 1. Find the winner.
        winner = space.winner(x, units, J)
        # 2. Weigh its neighbours on the lattice.
        h = neighborhood(shape, winner, width)
        # 3. Move the units towards x.
        if own_update:
            units = own_update(units, x, rate, h, J, winner, width)
        else:
            units = som_update(units, x, rate, h, J)  # type: ignore[arg-type]
        for column, codes in levels.items():  # the same step moves a unit's votes for a category
            votes[column] = som_update(votes[column], x[column] == codes, rate, h)
            units[:, column] = votes[column].argmax(axis=1)
        left -= 1
        if left % len(Z) == 0:  # after each epoch's worth of steps, and after the last
            units = space.with_every_class(Z, units)
        yield units, (row, winner, rate, width, before)


class OwnUpdate:
    """A user's function in the place of `som_update`, given the arguments that it asks for."""

    def __init__(
        self, function: Callable[..., Array], shape: tuple[int, int], n_features: int
    ) -> None:
        self.places, self.step = lattice(shape), 0
        self.call = guarded(function, (len(self.places), n_features))
        # The lesson's exercise is (codebook, x, rate, apart, width): it works out h for itself.
        self.as_in_the_lesson = list(signature(function).parameters)[3:5] == ["apart", "width"]
        self.takes_J, self.needs_J = _accepts(function, 5), not _accepts(function, 4)

    def __call__(
        self,
        units: Array,
        x: Array,
        rate: float,
        h: Array,
        J: FactoredMatrix | None,
        winner: int,
        width: float,
    ) -> Array:
        self.step += 1
        if self.as_in_the_lesson:
            apart = np.linalg.norm(self.places - self.places[winner], axis=1)
            return self.call(self.step, units, x, rate, apart, width)
        if self.takes_J and (J or self.needs_J):
            identity = np.eye(len(x))
            return self.call(self.step, units, x, rate, h, identity @ J if J else identity)
        return self.call(self.step, units, x, rate, h)


def _accepts(function: Callable[..., Array], n_arguments: int) -> bool:
    try:
        return bool(signature(function).bind(*range(n_arguments)))
    except TypeError:
        return False
