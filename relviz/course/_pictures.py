"""A student's result drawn beside the right one."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from relviz.scenes._style import ACCENT, PALETTE

LARGEST = 1e6  # beyond this a result is better read than drawn


def beside(kind: str | None, arguments: Sequence[Any], yours: Any, right: np.ndarray) -> bytes:
    """A PNG, or nothing if there is no kind of picture or the student's result cannot be drawn."""
    drawable = isinstance(yours, np.ndarray) and yours.shape == right.shape
    if kind is None or not drawable or not (np.abs(yours) < LARGEST).all():
        return b""
    figure, file = Figure((5.6, 2.3), dpi=150, facecolor="white", layout="constrained"), BytesIO()
    axes = figure.subplots(1, 2, sharex=True, sharey=True)
    for ax, title, result in zip(axes, ("Yours", "Right"), (yours, right), strict=True):
        PAINTERS[kind](ax, arguments, result, right)
        ax.set_title(title)
    marks, names = axes[0].get_legend_handles_labels()
    if marks:
        figure.legend(marks, names, loc="outside right upper", fontsize="small", frameon=False)
    figure.savefig(file, format="png")
    return file.getvalue()


def _curves(ax: Axes, arguments: Sequence[Any], result: np.ndarray, _: np.ndarray) -> None:
    x = arguments[0]
    for j, column in enumerate(result.T):
        ax.plot(x, column, color=PALETTE[j])
    ax.plot(x, result.sum(axis=1), "k--", linewidth=1, label="sum")
    ax.set(xlabel="x", ylabel="responses")


def _moves(ax: Axes, arguments: Sequence[Any], result: np.ndarray, _: np.ndarray) -> None:
    before, after = np.atleast_2d(arguments[0], result)
    ax.plot(*before.T, "o-", color="#8a8a8a", markerfacecolor="white", label="before")
    ax.plot(*after.T, "o-", color=PALETTE[1], label="after")
    ax.plot(*arguments[1], "D", color=ACCENT, label="x")
    for tail, tip in zip(before, after, strict=True):
        ax.annotate("", tip, tail, arrowprops={"arrowstyle": "->", "shrinkA": 4, "shrinkB": 4})
    ax.margins(0.15)


def _table(ax: Axes, _: Sequence[Any], result: np.ndarray, right: np.ndarray) -> None:
    ax.imshow(result, cmap="Blues", vmin=0, vmax=2 * right.max(), aspect="auto")
    for (row, column), value in np.ndenumerate(result):
        color = "white" if value > 1.3 * right.max() else "black"
        ax.text(column, row, f"{value + 0:.3g}", ha="center", va="center", color=color)
    ax.set(xticks=[], yticks=[])


PAINTERS = {"curves": _curves, "moves": _moves, "table": _table}
