"""What both renderers take from matplotlib: ticks and colour maps."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from relviz.scenes._scene import Axis, Color


def ticks(axis: Axis, pixels: float) -> dict[float, str]:
    """The axis's own ticks, or round numbers with room for their labels."""
    if axis.ticks is not None:
        return dict(axis.ticks)
    low, high = sorted(axis.limits)
    places = np.array(MaxNLocator(max(2, int(pixels / 45)), steps=[1, 2, 5]).tick_values(low, high))
    exponent = int(np.floor(np.log10(places[1] - places[0]) + 1e-6))
    places = places[(low - 1e-6 * (high - low) <= places) & (places <= high + 1e-6 * (high - low))]
    return {place: _label(place, exponent).replace("-", "−") for place in places.tolist()}


def _label(value: float, exponent: int) -> str:
    """The value to the decimal place `exponent`, in scientific notation where that is shorter."""
    value = round(value, -exponent) + 0.0
    plain = f"{value:.{max(0, -exponent)}f}"
    short = np.format_float_scientific(value, trim="-", exp_digits=1).replace("+", "")
    return short if len(plain.lstrip("-")) > 5 and len(short) < len(plain) else plain


def colormap(colors: str | tuple[Color, ...]) -> Colormap:
    if isinstance(colors, str):
        return colormaps[colors]
    return LinearSegmentedColormap.from_list("ramp", colors)
