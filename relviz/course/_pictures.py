"""A student's result drawn beside the right one."""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LARGEST = 1e6  # beyond this a result is better read than drawn


def side_by_side(
    kind: str | None, arguments: Sequence[ArrayLike], yours: object, right: object
) -> bytes:
    """A PNG, or nothing if there is no kind of picture or the student's result cannot be drawn."""
    if not (kind and isinstance(yours, np.ndarray) and isinstance(right, np.ndarray)):
        return b""
    if yours.shape != right.shape or yours.dtype != float or not (abs(yours) < LARGEST).all():
        return b""
    try:
        from matplotlib.figure import Figure
    except ImportError:  # in a page, where there is numpy alone
        return b""
    figure, file = Figure((5.6, 2.3), dpi=150, facecolor="white", layout="constrained"), BytesIO()
    axes = figure.subplots(1, 2, sharex=True, sharey=True)
    for ax, title, result in zip(axes, ("Yours", "Right"), (yours, right), strict=True):
        PAINTERS[kind](ax, arguments, result, right)
        ax.set_title(title)
    figure.savefig(file, format="png")
    return file.getvalue()


def _curves(ax: Axes, arguments: Sequence[ArrayLike], result: np.ndarray, _: np.ndarray) -> None:
    x = np.reshape(arguments[0], (len(result), -1))[:, 0]
    ax.plot(np.sort(x), result[x.argsort()])
    ax.set_xlabel("x")


def _moves(ax: Axes, arguments: Sequence[ArrayLike], result: np.ndarray, _: np.ndarray) -> None:
    before, after, x = (
        points[:, :2] for points in np.atleast_2d(arguments[0], result, arguments[1])
    )
    ax.plot(*before.T, "o-", color="grey", markerfacecolor="white")
    ax.plot(*after.T, "o-", color="#0072b2")
    ax.plot(*x.T, "X", markersize=9, color="#dc267f")
    for tail, tip in zip(before, after, strict=True):
        ax.annotate("", tip, tail, arrowprops={"arrowstyle": "->"})
    ax.margins(0.15)


def _table(ax: Axes, _: Sequence[ArrayLike], result: np.ndarray, right: np.ndarray) -> None:
    result, top = np.atleast_2d(result), 2 * abs(right).max()
    ax.imshow(result, cmap="RdBu", vmin=-top, vmax=top, alpha=0.7, aspect="auto")
    for (row, column), value in np.ndenumerate(result):
        ax.text(column, row, f"{value + 0:.3g}", ha="center", va="center")
    ax.set_axis_off()


PAINTERS = {"curves": _curves, "moves": _moves, "table": _table}
