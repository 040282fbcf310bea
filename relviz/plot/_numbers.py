"""Numbers as text that reads well."""

import numpy as np


def number(value: float, digits: int = 3) -> str:
    """A number to that many significant digits, with a true minus sign. Years have no comma."""
    text = f"{value + 0:.{digits}g}"
    if 10**digits <= abs(value) + 0.5 < 1e7:
        text = f"{value:,.0f}" if abs(value) >= 9999.5 else f"{value:.0f}"
    return text.replace("-", "−")


def numbers(values: np.ndarray) -> list[str]:
    """Numbers to three significant digits, or to as many more as tell them apart."""
    for digits in range(3, 16):
        texts = [number(value, digits) for value in values]
        if len(set(texts)) == len(set(values)):
            break
    return texts


def percent(share: float) -> str:
    """A share as a percentage: whole, or to a tenth where it would round to 0 or 100.

    Parameters
    ----------
    share : float
        1 stands for 100 %.

    Returns
    -------
    str
        The number, a space that does not break, and the sign.

    Examples
    --------
    >>> from relviz import plot
    >>> plot.percent(0.254).split(), plot.percent(0.998).split()
    (['25', '%'], ['99.8', '%'])
    """
    value = 100 * share
    decimals = 1 if round(value, 0) in (0, 100) else 0
    return f"{round(value, decimals) + 0:g}\u00a0%".replace("-", "−")


def reading(value: float, unit: float = 1) -> str:
    """A coordinate to a hundredth of its variable's unit, or a little finer."""
    decimals = max(0, 2 - int(np.floor(np.log10(unit) + 0.3)))
    return f"{round(float(value), decimals) + 0:.{decimals}f}".replace("-", "−")


def subscript(index: int) -> str:
    """A whole number in Unicode's subscript digits."""
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
