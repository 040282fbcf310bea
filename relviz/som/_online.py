"""Training one sample at a time, by `som_update` or by a function in its place."""

from collections.abc import Callable, Container, Iterator
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from relviz.equations import Array, Indices, lattice, neighborhood, som_update
from relviz.fitting import blocks, guarded
from relviz.som._rules import Rule

FAR = 1e6  # standard deviations from the data, at which a map has diverged


class MapUpdate(NamedTuple):
    """One step of a map. `before` and `after` are the whole codebook."""

    row: int
    winner: int
    rate: float
    width: float
    before: Array
    after: Array


class Diverged(ValueError):
    """The units left the data. `model` is the map at the last state that was recorded."""

    model: Any = None


def train_online(
    Z: Array,
    start: Array,
    shape: tuple[int, int],
    rule: Rule,
    function: Callable[..., Any] | None,
    *,
    order: Indices,
    rates: Array,
    widths: Array,
    keep: Container[int],
    report: Callable[[float], None],
) -> Iterator[MapUpdate]:
    """Train on the rows in `order`, and yield the updates whose step is in `keep`."""
    own = function and _own_step(function, shape, start.shape)
    # numpy is twice as quick on columns, and with a copy of x for every unit.
    units, x = np.asfortranarray(start), np.empty(start.shape, order="F")
    # Each winner's h is a window on that of the middle unit of a lattice twice the size.
    windows = [np.s_[r : r + shape[0], c : c + shape[1]] for r, c in np.ndindex(shape)][::-1]
    for block in blocks(len(order), max(4 * len(start), 10 * Z.shape[1])):
        samples = Z[order[block]]
        judge = rule(samples)
        down, across = (neighborhood((2 * n - 1, 1), n - 1, widths[block]) for n in shape)
        hills = np.einsum("tr,tc->trc", down, across)
        for i, rate in enumerate(rates[block].tolist()):
            step, before, x[...] = block.start + i + 1, units, samples[i]
            distances, J = judge(i, (x - units).T)
            winner = distances.argmin()
            h = hills[i][windows[winner]].ravel()
            if own:
                units = own(step, units, samples[i], rate, h, J, winner, float(widths[step - 1]))
                _check_near(units, step, function)
                report(step / len(order))
            else:
                units = som_update(units, x, rate, h, J)
            if step in keep:
                _check_near(units, step, function)
                row, width = int(order[step - 1]), float(widths[step - 1])
                yield MapUpdate(row, int(winner), rate, width, before, units)
        _check_near(units, block.stop, function)
        report(block.stop / len(order))


def _own_step(
    function: Callable[..., Any], shape: tuple[int, int], size: tuple[int, ...]
) -> Callable[..., Array]:
    """A user's function under guard, given the arguments that it asks for."""
    call, asked, places = guarded(function, size), signature(function), lattice(shape)
    as_in_the_lesson = list(asked.parameters)[3:5] == ["apart", "width"]
    takes_J, needs_J = _takes(asked, 5), not _takes(asked, 4)

    def step(
        t: int, units: Array, x: Array, rate: float, h: Array, J: Any, winner: int, width: float
    ) -> Array:
        if as_in_the_lesson:
            return call(t, units, x, rate, np.hypot(*(places - places[winner]).T), width)
        if J is None:
            return call(t, units, x, rate, h, *[np.eye(len(x))] if needs_J else [])
        return call(t, units, x, rate, h, *[np.eye(len(x)) @ J] if takes_J else [])

    return step


def _takes(asked: Any, count: int) -> bool:
    try:
        return bool(asked.bind(*range(count)))
    except TypeError:
        return False


def _check_near(units: Array, step: int, function: Callable[..., Any] | None) -> None:
    if not np.abs(units).max() < FAR:
        cause = (
            "your rule throws the units away from the data. Check its sign and its size."
            if function
            else "the step J(x)(x − m) overshoots wherever J is large. "
            "Use rule='online', which bounds it, or lower learning_rate."
        )
        raise Diverged(f"The map diverged by step {step:,}: {cause}")
